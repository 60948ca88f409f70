"""Paints a table's cells."""

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionButton,
    QStyleOptionViewItem,
    QWidget,
)

from engine.findings import Cell, Header
from engine.formatting import truncate
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING
from gui.widgets.tables.table_model import LEFT, RIGHT, Index, TableModel, alignment

_SWATCH_WIDTH = 14
_TICK_WIDTH = 20
_LONGEST_SHOWN = 300
_KEYBOARD = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange


class CellPainter(QStyledItemDelegate):
    """Paints a cell in one call. Qt's own delegate would ask the model seven questions for each."""

    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(parent)
        self._model = model
        self.elision = Qt.TextElideMode.ElideRight
        self._fonts = {False: parent.font(), True: scaled(parent.font(), bold=True)}
        self._metrics = {strong: QFontMetrics(font) for strong, font in self._fonts.items()}
        self._small: QFont = scaled(parent.font(), 0.8)
        self._small_metrics = QFontMetrics(self._small)

    def width_of(self, cell: Cell, *, captioned: bool = True) -> int:
        """The width that a cell needs, in pixels."""
        if cell.whisker and not cell.text:
            return self._metrics[False].horizontalAdvance("0" * 12)
        text = self._metrics[cell.strong].horizontalAdvance(truncate(cell.text, _LONGEST_SHOWN))
        return (
            text
            + 2 * PADDING
            + 2
            + (self._caption_width(cell) if captioned else 0)
            + (0 if cell.swatch is None else _SWATCH_WIDTH)
            + (0 if cell.checked is None else _TICK_WIDTH)
        )

    def _caption_width(self, cell: Cell) -> int:
        return self._small_metrics.horizontalAdvance(cell.caption) + PADDING if cell.caption else 0

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        column = index.column()
        cell = self._model.cell(index.row(), column)
        header = self._model.table.headers[column]
        numeric = header.numeric
        rect = option.rect
        state = option.state
        _paint_ground(painter, rect, state, cell, header)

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
        # A count or a name matters more than its caption.
        has_caption = bool(cell.caption) and self.width_of(cell) <= rect.width()
        if has_caption:
            painter.setFont(self._small)
            painter.setPen(qcolour(Tone.MUTED))
            painter.drawText(room, LEFT if numeric else RIGHT, cell.caption)
        width = room.width() - (self._caption_width(cell) if has_caption else 0)
        text = self._metrics[cell.strong].elidedText(
            truncate(cell.text, _LONGEST_SHOWN),
            Qt.TextElideMode.ElideLeft if header.keeps_ends else self.elision,
            width,
        )
        painter.setFont(self._fonts[cell.strong])
        is_faded = cell.muted or not state & QStyle.StateFlag.State_Enabled
        painter.setPen(qcolour(Tone.FAINT if cell.stale else Tone.MUTED if is_faded else Tone.TEXT))
        painter.drawText(room, alignment(header), text)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)  # Qt's own widens to hold what is typed.
        assert isinstance(editor, QLineEdit)
        editor.setAlignment(RIGHT)
        editor.setAccessibleName(
            self._model.cell(index.row(), index.column()).caption
            or self._model.table.headers[index.column()].text
        )
        return editor


def _paint_ground(
    painter: QPainter, rect: QRect, state: QStyle.StateFlag, cell: Cell, header: Header
) -> None:
    """All that lies behind and around the text."""
    if state & QStyle.StateFlag.State_Selected:
        painter.fillRect(rect, qcolour(Tone.PAPER))  # Over the style's own, which is too dark to read on.
    if cell.tint:
        painter.fillRect(rect.adjusted(1, 1, -1, -1), qcolour(cell.fill, round(cell.tint, 2)))
    if cell.bar is not None:
        bar = QRect(rect.left() + PADDING, rect.bottom() - 2, rect.width() - 2 * PADDING, 2)
        painter.fillRect(bar, qcolour(Tone.GRID))
        painter.fillRect(bar.adjusted(0, 0, round((cell.bar - 1) * bar.width()), 0), qcolour(Tone.ACCENT))
    if cell.whisker is not None:
        _paint_whisker(painter, rect, cell)
    is_button = bool(cell.action) and header.numeric
    if is_button:
        resting = 0 if cell.editable or cell.tint or cell.muted else 0.07
        tint = 0.3 if cell.selected else 0.16 if state & QStyle.StateFlag.State_MouseOver else resting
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
    if state & _KEYBOARD == _KEYBOARD:
        painter.setPen(qcolour(Tone.ACCENT))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(rect.adjusted(0, 0, -1, -1))


def _paint_whisker(painter: QPainter, rect: QRect, cell: Cell) -> None:
    """Across the middle of a cell with no text, and otherwise under the text."""
    assert cell.whisker is not None
    left = rect.left() + PADDING
    width = rect.width() - 2 * PADDING
    y = rect.bottom() - 2 if cell.text else rect.center().y()
    low, estimate, high = (left + round(width * min(max(share, 0), 1)) for share in cell.whisker)
    ink = qcolour(Tone.FAINT if cell.stale else Tone.ACCENT)
    painter.fillRect(left, y, width, 1, qcolour(Tone.GRID))
    painter.fillRect(low, y - 1, max(high - low, 1), 2, ink)
    reach = 2 if cell.text else 4
    painter.fillRect(estimate - 1, y - reach, 3, 2 * reach, ink)


def _paint_tick(painter: QPainter, option: QStyleOptionViewItem, room: QRect, is_checked: bool) -> None:
    box = QStyleOptionButton()
    box.rect = QRect(room.left(), room.center().y() - 6, 14, 14)
    box.palette = QApplication.palette("QCheckBox")  # type: ignore[call-overload]
    box.state = QStyle.StateFlag.State_Enabled | (
        QStyle.StateFlag.State_On if is_checked else QStyle.StateFlag.State_Off
    )
    option.widget.style().drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorCheckBox, box, painter)
