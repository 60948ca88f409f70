"""Shows a Table whose first column names its rows. The names stay put while the rest scrolls."""

from collections.abc import Collection

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QWidget

from engine.findings import Table
from engine.gestures import CellEdit
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING
from gui.widgets.table_view import TableView

_WIDEST_NAME = 150
_WIDEST_TITLE = 110
_ROWS_MEASURED = 12


class RowNames(QHeaderView):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.fillRect(rect, qcolour(Tone.PAPER))
        painter.setPen(qcolour(Tone.TEXT))
        room = rect.adjusted(PADDING, 0, 0, 0)
        text = self.model().headerData(section, self.orientation()) or ""
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, shown)


class GridTable(TableView):
    def __init__(self, *, most_rows: int = 12, keys: Collection[str] = ()) -> None:
        """Each of `keys` is reported as an edit of the current cell."""
        super().__init__()
        self._most_rows, self._keys = most_rows, keys
        self._needed: list[int] = []
        self._titles: list[int] = []
        self.titles.lines, self.titles.padding = 2 if keys else 1, 2
        self.titles.setFont(scaled(self.font(), 0.88))
        self.setVerticalHeader(RowNames(self))
        self.verticalHeader().show()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setMinimumSectionSize(1)
        self.setCornerButtonEnabled(False)
        self.setSelectionMode(
            QAbstractItemView.SelectionMode.SingleSelection if keys else self.selectionMode()
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.keeps_selection = bool(keys)
        self._corner = QWidget(self)
        self._corner.setAutoFillBackground(True)
        self._corner.setBackgroundRole(self.viewport().backgroundRole())

    @property
    def place(self) -> tuple[int, int] | None:
        """The current cell, counted without the names."""
        index = self.currentIndex()
        return (index.row(), max(index.column() - 1, 0)) if index.isValid() else None

    def go_to(self, row: int, column: int) -> None:
        last_row, last_column = self.table.row_count - 1, len(self.table.headers) - 2
        self.setCurrentIndex(
            self.cells.index(min(max(row, 0), last_row), 1 + min(max(column, 0), last_column))
        )

    def show_table(self, table: Table | None) -> None:
        self.setVisible(table is not None)
        if table is None:
            self.let_go()
            return
        place = self.place
        self.setAccessibleName(table.title)
        was_reset = self.cells.show_table(table, range(0), range(0)) is None
        if was_reset:
            self.setColumnHidden(0, True)
            self._titles = [min(self._title_width(each.text), _WIDEST_TITLE) for each in table.headers]
            if place and self.keeps_selection:
                self.go_to(*place)
        # The diagonal and the totals hold the longest numbers.
        columns, last = range(1, min(len(table.headers), _ROWS_MEASURED)), table.row_count - 1
        probes = [
            (row, column)
            for column in (*columns, len(table.headers) - 1)
            for row in {0, min(column - 1, last), last}
        ]
        widest = max(self.painter.width_of(table.cell(*probe)) for probe in probes)
        self._needed = [max(widest, 34)] * len(table.headers)
        names = [self.cells.headerData(row, Qt.Orientation.Vertical) for row in range(table.row_count)]
        self.verticalHeader().setFixedWidth(
            min(max(map(self.fontMetrics().horizontalAdvance, names)) + 2 * PADDING, _WIDEST_NAME)
        )
        self._fit()
        self.viewport().update()
        self.verticalHeader().viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if event.text() in self._keys and index.isValid() and index.column():
            action = self.cells.cell(index.row(), index.column()).action
            self.gestured.emit(CellEdit(action, event.text()), "editing the code", None)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self.minimumHeight())

    def _title_width(self, title: str) -> int:
        return max(map(self.titles.fontMetrics().horizontalAdvance, self.titles.lines_of(title))) + PADDING

    def _fit(self) -> None:
        """Titles are cut short before anything has to scroll, unless it has to anyway."""
        if len(self._needed) < 2 or len(self._needed) != len(self.table.headers):
            return
        scrolls_down = self.table.row_count > self._most_rows
        room = (
            self.width()
            - self.verticalHeader().minimumWidth()
            - scrolls_down * self.verticalScrollBar().sizeHint().width()
        )
        even = room // (len(self._needed) - 1)
        widths = [
            max(needed, title) for needed, title in zip(self._needed[1:], self._titles[1:], strict=True)
        ]
        if sum(widths) <= room:
            spare = min((room - sum(widths)) // len(widths), 30)
            widths = [width + spare for width in widths]
        elif even >= self._needed[1] and not self._keys:
            widths = [even] * len(widths)
        for column, width in enumerate(widths, start=1):
            self.setColumnWidth(column, width)
        overflows, policies = sum(widths) > room, Qt.ScrollBarPolicy
        self.setHorizontalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if overflows else policies.ScrollBarAlwaysOff
        )
        self.setVerticalScrollBarPolicy(
            policies.ScrollBarAlwaysOn if scrolls_down else policies.ScrollBarAlwaysOff
        )
        top = self.horizontalHeader().sizeHint().height()
        rows = min(self.table.row_count, self._most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(top + rows + overflows * self.horizontalScrollBar().sizeHint().height())
        self._corner.setGeometry(0, 0, self.verticalHeader().minimumWidth(), top)
        self._corner.raise_()
