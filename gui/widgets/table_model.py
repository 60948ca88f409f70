"""Shows a Table to Qt: the model that serves its cells, and the delegate that paints them."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QPointF,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
    QWidget,
)

from engine.findings import Cell, Header, Table
from engine.formatting import clipped
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING
from gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_SWATCH_WIDTH = 14
_TICK_WIDTH = 20
_MOST_CELLS_KEPT = 5000
_LONGEST_SHOWN = 300
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable

EMPTY = Table.of("", "", (), ())


class TableModel(QAbstractTableModel):
    cell_edited = Signal(str, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = EMPTY
        self._seen: dict[tuple[int, int], Cell] = {}

    def cell(self, row: int, column: int) -> Cell:
        if (cell := self._seen.get((row, column))) is None:
            if len(self._seen) > _MOST_CELLS_KEPT:
                self._seen.clear()
            cell = self._seen[row, column] = self.table.cell(row, column)
        return cell

    def show_table(self, table: Table, rows: range, columns: range) -> list[tuple[int, int]] | None:
        """Announces only those of these visible cells that changed, and returns them. None after a reset."""
        seen, self._seen = self._seen, {}
        if (table.headers, table.row_count) != (self.table.headers, self.table.row_count):
            self.beginResetModel()
            self.table = table
            self.endResetModel()
            return None
        self.table = table
        changed = [(r, c) for r in rows for c in columns if seen.get((r, c)) != self.cell(r, c)]
        for row, column in changed:
            index = self.createIndex(row, column)
            self.dataChanged.emit(index, index)
        return changed

    def rowCount(self, parent: Index | None = None) -> int:
        return self.table.row_count

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.table.headers)

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_edit = (
            self.table.batches is None and index.isValid() and self.cell(index.row(), index.column()).editable
        )
        return _EDITABLE if can_edit else _PLAIN

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index.row(), index.column())
        if role in (Role.DisplayRole, Role.EditRole):
            return cell.text
        if role == Role.ToolTipRole:
            return tooltip(cell.hint or (clipped(cell.text, 1000) if len(cell.text) > 14 else ""))
        if role == Role.CheckStateRole and cell.checked is not None:
            return Qt.CheckState.Checked if cell.checked else Qt.CheckState.Unchecked
        return cell.hint if role == Role.AccessibleDescriptionRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        cell = self.cell(index.row(), index.column())
        if cell.editable and value != cell.text:
            self.cell_edited.emit(cell.action, value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            name = self._row_name(section) if role in (Role.DisplayRole, Role.ToolTipRole) else None
            return tooltip(name) if name and role == Role.ToolTipRole else name
        if section >= len(self.table.headers):
            return None
        header = self.table.headers[section]
        if role == Role.DisplayRole:
            return header.text
        if role == Role.TextAlignmentRole:
            return _alignment(header)
        return tooltip(header.hint or header.text) if role == Role.ToolTipRole else None

    def _row_name(self, row: int) -> str:
        cell = self.cell(row, 0) if row < self.table.row_count else Cell("")
        return cell.text if cell.ordinal is None else f"{cell.ordinal}  {cell.text}"


class CellPainter(QStyledItemDelegate):
    """Paints a cell in one call. Qt's own delegate would ask the model seven questions for each."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self._fonts = {False: parent.font(), True: scaled(parent.font(), bold=True)}
        self._metrics = {strong: QFontMetrics(font) for strong, font in self._fonts.items()}
        self._small: QFont = scaled(parent.font(), 0.8)
        self._small_metrics = QFontMetrics(self._small)

    def width_of(self, cell: Cell, *, captioned: bool = True) -> int:
        text = self._metrics[cell.strong].horizontalAdvance(clipped(cell.text, _LONGEST_SHOWN))
        return (
            text
            + 2 * PADDING
            + 2
            + captioned * self._caption_width(cell)
            + _SWATCH_WIDTH * (cell.swatch is not None)
            + _TICK_WIDTH * (cell.checked is not None)
        )

    def _caption_width(self, cell: Cell) -> int:
        return self._small_metrics.horizontalAdvance(cell.caption) + PADDING if cell.caption else 0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column = index.column()
        cell, header = self._model.cell(index.row(), column), self._model.table.headers[column]
        numeric = header.numeric
        rect, state = option.rect, option.state
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, qcolour(Tone.PAPER))  # Over the style's own, which is too dark to read on.
        if cell.tint:
            painter.fillRect(rect.adjusted(1, 1, -1, -1), qcolour(cell.fill, round(cell.tint, 2)))
        if cell.bar is not None:
            bar = QRect(rect.left() + PADDING, rect.bottom() - 2, rect.width() - 2 * PADDING, 2)
            painter.fillRect(bar, qcolour(Tone.GRID))
            painter.fillRect(bar.adjusted(0, 0, round((cell.bar - 1) * bar.width()), 0), qcolour(Tone.ACCENT))
        is_button = bool(cell.action) and numeric
        if is_button:
            is_hovered = bool(state & QStyle.StateFlag.State_MouseOver)
            tint = (
                0.3
                if cell.selected
                else 0.16
                if is_hovered
                else 0
                if cell.editable or cell.tint or cell.muted
                else 0.07
            )
            is_framed = cell.editable or cell.selected
            painter.setPen(
                qcolour(Tone.ACCENT if cell.selected else Tone.FAINT) if is_framed else Qt.PenStyle.NoPen
            )
            painter.setBrush(qcolour(Tone.ACCENT, tint))
            painter.drawRect(rect.adjusted(1, 1, -2, -2))
        if state & QStyle.StateFlag.State_Selected:
            painter.fillRect(rect, qcolour(Tone.ACCENT, 0.16))
        is_current = header.centred and state & QStyle.StateFlag.State_Selected
        if is_current or cell.frame is not None:
            painter.setPen(QPen(qcolour(Tone.TEXT if is_current or cell.frame is None else cell.frame), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(rect.adjusted(2, 2, -2, -2))
        room = rect.adjusted(PADDING, 0, -PADDING, 0)
        if cell.checked is not None:
            _paint_tick(painter, option, room, cell.checked)
            room.adjust(_TICK_WIDTH, 0, 0, 0)
        if cell.swatch is not None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(qcolour(cell.swatch))
            painter.drawEllipse(QPointF(room.left() + 4.5, rect.center().y() + 1), 4.5, 4.5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            room.adjust(_SWATCH_WIDTH, 0, 0, 0)
        # A count matters more than its caption.
        has_caption = bool(cell.caption) and (not numeric or self.width_of(cell) <= rect.width())
        if has_caption:
            painter.setFont(self._small)
            painter.setPen(qcolour(Tone.MUTED))
            painter.drawText(room, _LEFT if numeric else _RIGHT, cell.caption)
        width = room.width() - has_caption * self._caption_width(cell)
        text = self._metrics[cell.strong].elidedText(
            clipped(cell.text, _LONGEST_SHOWN),
            Qt.TextElideMode.ElideLeft if header.keeps_ends else Qt.TextElideMode.ElideRight,
            width,
        )
        painter.setFont(self._fonts[cell.strong])
        is_faded = cell.muted or not state & QStyle.StateFlag.State_Enabled
        painter.setPen(qcolour(Tone.FAINT if cell.stale else Tone.MUTED if is_faded else Tone.TEXT))
        painter.drawText(room, _alignment(header), text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = QLineEdit(parent)
        editor.setAlignment(_RIGHT)
        editor.setAccessibleName(
            self._model.cell(index.row(), index.column()).caption
            or self._model.table.headers[index.column()].text
        )
        return editor


def _alignment(header: Header) -> Qt.AlignmentFlag:
    return Qt.AlignmentFlag.AlignCenter if header.centred else _RIGHT if header.numeric else _LEFT


def _paint_tick(painter: QPainter, option: QStyleOptionViewItem, room: QRect, is_checked: bool) -> None:
    box = QStyleOptionButton()
    box.rect, box.palette = (
        QRect(room.left(), room.center().y() - 6, 14, 14),
        option.palette,
    )
    box.state = QStyle.StateFlag.State_Enabled | (
        QStyle.StateFlag.State_On if is_checked else QStyle.StateFlag.State_Off
    )
    option.widget.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
