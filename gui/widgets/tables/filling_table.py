"""A table whose rows share the panel's height, and whose long texts wrap."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QFontMetrics, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QSizePolicy, QStyle, QStyleOptionViewItem, QWidget

from engine.findings import Table
from engine.formatting import truncate
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING
from gui.widgets.tables.cell_painter import CellPainter
from gui.widgets.tables.table_model import LEFT, Index, TableModel
from gui.widgets.tables.table_view import TableView

_WRAPS = LEFT | Qt.TextFlag.TextWordWrap
_LONGEST_SHOWN = 300
_JOINT = "; "
"""What it joins gets a line each, where there is room."""
_ROWS_MEASURED = 100
_MAX_PADDING = 5
"""In lines, beside each column."""


class _WrappingPainter(CellPainter):
    def __init__(self, model: TableModel, parent: QWidget) -> None:
        super().__init__(model, parent)
        self.fonts = {False: parent.font(), True: scaled(parent.font(), bold=True)}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._model.cell(index.row(), index.column())
        rect = QRect(option.rect)
        if cell.bar is not None:
            # A bar stays just under its number, however tall the row is.
            margin = max(rect.height() - round(1.6 * option.fontMetrics.height()), 0) // 2
            option = QStyleOptionViewItem(option)
            option.rect = rect.adjusted(0, margin, 0, -margin)
        if self._model.table.headers[index.column()].numeric or (
            self.width_of(cell) <= rect.width() and _JOINT not in cell.text
        ):
            super().paint(painter, option, index)
        else:
            painter.fillRect(rect, qcolour(Tone.PAPER))
            if option.state & QStyle.StateFlag.State_Selected:
                painter.fillRect(rect, qcolour(Tone.ACCENT, 0.16))
            room = rect.adjusted(PADDING, 1, -PADDING, -1)
            if cell.swatch is not None:
                painter.fillRect(room.left(), room.top() + 5, 6, room.height() - 10, qcolour(cell.swatch))
                room.adjust(2 * PADDING + 2, 0, 0, 0)
            metrics = QFontMetrics(self.fonts[cell.strong])
            text = truncate(cell.text, _LONGEST_SHOWN)
            if (
                metrics.boundingRect(room, _WRAPS, listed := text.replace(_JOINT, "\n")).height()
                <= room.height()
            ):
                text = listed
            while len(text) > 10 and metrics.boundingRect(room, _WRAPS, text).height() > room.height():
                text = truncate(text, len(text) - 4)
            painter.setFont(self.fonts[cell.strong])
            painter.setPen(qcolour(Tone.MUTED if cell.muted else Tone.TEXT))
            painter.drawText(room, _WRAPS, text)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, qcolour(Tone.GRID))

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        editor = super().createEditor(parent, option, index)
        assert isinstance(editor, QLineEdit)
        editor.setAlignment(LEFT)
        return editor


class FillingTable(TableView):
    """For a few rows that are a panel's answer. More than fit will scroll."""

    def __init__(self, *, least_lines: float, most_lines: float, picks_rows: bool = False) -> None:
        """A row is from `least_lines` to `most_lines` high."""
        super().__init__(picks_rows=picks_rows)
        self._least_lines = least_lines
        self._most_lines = most_lines
        self._needed: list[int] = []
        self.painter = _WrappingPainter(self.cells, self)
        self.setItemDelegate(self.painter)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def _fill(self, table: Table) -> None:
        self.cells.show_table(table, range(0), range(0))
        rows = range(min(table.row_count, _ROWS_MEASURED))
        self._needed = [
            max(
                [
                    self._header_width(column),
                    *(self.painter.width_of(self.cells.cell(row, column)) for row in rows),
                ]
            )
            for column in range(len(table.headers))
        ]
        self._fit()
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return self.minimumSizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Numbers get the width that they need. The texts share the rest, by the roots of their lengths."""
        headers = self.table.headers
        if not headers:
            return
        line = self.fontMetrics().height()
        height = (self.height() - self.titles.sizeHint().height()) // max(self.table.row_count, 1)
        self.verticalHeader().setDefaultSectionSize(
            round(min(max(height, self._least_lines * line), self._most_lines * line))
        )
        spare = (self.viewport().width() - sum(self._needed)) // (len(headers) + 1)
        widths = [own + min(max(spare, line // 2), _MAX_PADDING * line) for own in self._needed]
        texts = [column for column, header in enumerate(headers) if not header.numeric]
        room = self.viewport().width() - sum(widths) + sum(widths[column] for column in texts)
        for done, column in enumerate(texts := sorted(texts, key=widths.__getitem__), start=1):
            share = room * widths[column] ** 0.5 / sum(widths[other] ** 0.5 for other in texts[done - 1 :])
            widths[column] = max(round(share if done == len(texts) else min(share, widths[column])), 4 * line)
            room -= widths[column]
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)
