"""Tables of any length, of which only the rows on screen are worked out."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView

from engine.findings import Cell, Table
from engine.formatting import truncate
from engine.gestures import HeaderClick
from gui.theme import scaled
from gui.widgets.flat import PADDING
from gui.widgets.tables.table_view import WIDEST_GAP, TableView

_WIDEST_COLUMN = 260
_NARROWEST_TEXT = 130
_ROWS_MEASURED = 30


class LongTable(TableView):
    """Only the rows on screen are ever asked for."""

    def __init__(self, *, sortable: bool, picks_rows: bool = False) -> None:
        super().__init__(picks_rows=picks_rows)
        self._measured: set[int] = set()
        self.possible_cells: Mapping[int, Sequence[Cell]] = {}
        """By column: cells to leave room for, though the first rows may lack them."""
        self.setAlternatingRowColors(True)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        header = self.horizontalHeader()
        header.setSectionsClickable(sortable)
        header.setSortIndicatorShown(sortable)
        if not sortable:
            self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        header.sectionPressed.disconnect()
        header.sectionEntered.disconnect()
        header.sectionClicked.connect(self._sort)
        self.horizontalScrollBar().valueChanged.connect(self._measure)

    def _fill(self, table: Table) -> None:
        before = self.table
        left = self.horizontalScrollBar().value()
        widths = [self.columnWidth(column) for column in self._measured]
        if self.cells.show_table(table, self._visible_rows(), self._visible_columns()) is None:
            if table.headers == before.headers and table.batches and before.row_count:
                for column, width in zip(self._measured, widths, strict=True):
                    self.setColumnWidth(column, width)
                self.horizontalScrollBar().setValue(left)
            else:
                self._measured.clear()
            self._measure()
        if table.sorted_by != before.sorted_by:
            self.scrollToTop()
        self._mark_sorting()

    def minimumSizeHint(self) -> QSize:
        return QSize(120, 60)

    def _mark_sorting(self) -> None:
        column, descends = self.table.sorted_by or (-1, False)
        order = Qt.SortOrder.DescendingOrder if descends else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(column, order)

    def _sort(self, column: int) -> None:
        self._mark_sorting()
        self.gestured.emit(HeaderClick(self.table.headers[column].text), "sorting", None)

    def _visible_columns(self) -> range:
        last = self.columnAt(self.viewport().width())
        return range(max(self.columnAt(0), 0), len(self.table.headers) if last < 0 else last + 1)

    def _measure(self) -> None:
        """Fits columns to their first rows only as they come into view, since there may be thousands."""
        first = max(self.columnAt(0), 0)
        count = self.table.row_count
        rows = [*range(min(count, _ROWS_MEASURED)), *range(max(count - 1, 0), count)]
        for column in range(first, min(first + 50, len(self.table.headers))):
            if column not in self._measured:
                self._measured.add(column)
                cells = [
                    *(self.table.cell(row, column) for row in rows),
                    *self.possible_cells.get(column, ()),
                ]
                widths = [self.painter.width_of(cell) + 8 for cell in cells]
                self.setColumnWidth(
                    column, min(max([self._header_width(column) + 16, *widths]), _WIDEST_COLUMN)
                )


class PickList(LongTable):
    """Rows to pick from. The leading texts share the width that the first `in_sight` columns leave."""

    def __init__(self, in_sight: int) -> None:
        super().__init__(sortable=True, picks_rows=True)
        self._in_sight = in_sight
        self._wanted: list[int] = []

    def _fill(self, table: Table) -> None:
        first_rows = self._first_texts()
        super()._fill(table)
        if (texts := self._first_texts()) != first_rows and texts:
            advance = QFontMetrics(scaled(self.font(), bold=True)).horizontalAdvance
            self._wanted = [
                max(map(advance, column)) + 2 * PADDING + 8 for column in zip(*texts, strict=True)
            ]
            self._fit()
        self.viewport().update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _first_texts(self) -> list[list[str]]:
        columns = range(next((place for place, each in enumerate(self.table.headers) if each.numeric), 0))
        rows = range(min(self.table.row_count, _ROWS_MEASURED))
        return [[truncate(self.cells.cell(row, column).text, 200) for column in columns] for row in rows]

    def _fit(self) -> None:
        if not self._wanted or not self.table.headers:
            return
        others = [self.columnWidth(column) for column in range(len(self._wanted), len(self.table.headers))]
        width = self.width() - self.verticalScrollBar().sizeHint().width()
        wanted = sum(self._wanted)
        # The texts end where a column does, so that no number is cut in half.
        rooms = [width - sum(others[:count]) for count in range(len(others) + 1)]
        rooms = rooms[self._in_sight - len(self._wanted) :]
        room = min((each for each in rooms if each >= wanted), default=rooms[0])
        room = min(room, wanted + WIDEST_GAP)
        # A short text gets all that it needs, and the longest takes the rest.
        for done, (own, column) in enumerate(
            sorted((own, column) for column, own in enumerate(self._wanted))
        ):
            left = len(self._wanted) - done
            width = room * own // wanted if room >= wanted else min(own, max(room // left, _NARROWEST_TEXT))
            self.setColumnWidth(column, width)
            room = room - width
            wanted = wanted - own
