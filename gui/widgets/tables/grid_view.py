"""Shows a Table whose first column names its rows. The names stay put while the rest scrolls."""

from collections.abc import Collection

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QWidget

from engine.findings import TOTAL, Table
from engine.gestures import CellEdit
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING, FlatHeader
from gui.widgets.tables.table_view import TableView

_WIDEST_NAME = 150
_WIDEST_TITLE = 110
_ROWS_MEASURED = 12
_NARROWEST_NAME = 90
_NARROWEST_CELL = 26
_USUAL_CELL = 34
_MAX_SQUEEZED = 14
"""A larger square scrolls however narrow its columns are."""
_MIN_LETTERS = 4


class ColumnTitles(FlatHeader):
    """The titles above the grid."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.stand_ins: dict[str, str] = {}
        """What is painted in place of a title."""

    def lines_of(self, title: str) -> list[str]:
        return super().lines_of(self.stand_ins.get(title, title))


class RowNames(QHeaderView):
    """The names beside the grid."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Vertical, parent)
        self.setSectionsClickable(True)
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.labels: list[str] = []

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        painter.fillRect(rect, qcolour(Tone.PAPER))
        painter.setPen(qcolour(Tone.TEXT))
        room = rect.adjusted(PADDING, 0, 0, 0)
        text = self.labels[section] if section < len(self.labels) else ""
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, shown)


class GridTable(TableView):
    """A grid that scrolls both ways."""

    def __init__(self, *, most_rows: int = 12, keys: Collection[str] = ()) -> None:
        """Each of `keys` is reported as an edit of the current cell."""
        super().__init__()
        self._most_rows = most_rows
        self._keys = keys
        self._needed: list[int] = []
        self._titles: list[int] = []
        self._names: list[str] = []
        self.titles = self.column_titles = ColumnTitles(self)
        self.setHorizontalHeader(self.titles)
        self.titles.setHighlightSections(False)
        self.titles.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.titles.lines = 2 if keys else 1
        self.titles.padding = 2
        self.titles.setFont(scaled(self.font(), 0.88))
        self.row_names = RowNames(self)
        self.setVerticalHeader(self.row_names)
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
        """Moves to a cell, or to the nearest that there is."""
        last_row = self.table.row_count - 1
        last_column = len(self.table.headers) - 2
        self.setCurrentIndex(
            self.cells.index(min(max(row, 0), last_row), 1 + min(max(column, 0), last_column))
        )

    def show_table(self, table: Table | None) -> None:
        """Shows a table. None hides the view."""
        self.setVisible(table is not None)
        if table is None:
            self.let_go()
            return
        place = self.place
        self.setAccessibleName(table.title)
        was_reset = self.cells.show_table(table, range(0), range(0)) is None
        if was_reset:
            self.setColumnHidden(0, True)
            self.column_titles.stand_ins = {}
            self._titles = [min(self._title_width(each.text), _WIDEST_TITLE) for each in table.headers]
            if place and self.keeps_selection:
                self.go_to(*place)
        self._names = [self.cells.headerData(row, Qt.Orientation.Vertical) for row in range(table.row_count)]
        self._needed = self._cell_widths()
        self._fit()
        self.viewport().update()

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

    @property
    def _is_small_square(self) -> bool:
        return not self._keys and self.table.row_count <= _MAX_SQUEEZED

    def _cell_widths(self) -> list[int]:
        """For each column, the names' too."""
        rows = self.table.row_count
        columns = len(self.table.headers)
        width_of = self.painter.width_of
        if self._is_small_square:
            return [
                max(_NARROWEST_CELL, *(width_of(self.cells.cell(row, column)) for row in range(rows)))
                for column in range(columns)
            ]
        # The diagonal, the totals and what was just typed hold the longest numbers.
        probes = [
            (row, column)
            for column in (*range(1, min(columns, _ROWS_MEASURED)), columns - 1)
            for row in {0, min(column, rows) - 1, rows - 1}
        ]
        if place := self.place:
            probes.append((place[0], place[1] + 1))
        return [max(_USUAL_CELL, *(width_of(self.cells.cell(*probe)) for probe in probes))] * columns

    def _names_width(self, names: list[str]) -> int:
        return max(map(self.fontMetrics().horizontalAdvance, names)) + 2 * PADDING

    def _squeezed(self, names: list[str], room: int) -> tuple[int, list[int]]:
        """The width of the names, and of each column. Long names give way to the numbers."""
        needed = self._needed[1:]
        wanted = min(self._names_width(names), _WIDEST_NAME + 20)
        margin = min(wanted, max(room - sum(needed), _NARROWEST_NAME))
        widths = list(needed)
        for _ in range(room - margin - sum(needed)):
            widths[widths.index(min(widths))] += 1
        return margin, widths

    def _can_be_told_apart(self, titles: list[str], widths: list[int]) -> bool:
        cut = [
            self.titles.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideRight, width - 2 * self.titles.padding
            )
            for title, width in zip(titles, widths, strict=False)
        ]
        stems = [short.removesuffix("…") for short, title in zip(cut, titles, strict=True) if short != title]
        return all(
            len(stem) >= _MIN_LETTERS and sum(title.startswith(stem) for title in titles) == 1
            for stem in stems
        )

    def _fit(self) -> None:
        """Before a small square scrolls it cuts its titles short, or numbers its classes."""
        if len(self._needed) < 2 or len(self._needed) != len(self.table.headers):
            return
        scrolls_down = self.table.row_count > self._most_rows
        room = self.width() - scrolls_down * self.verticalScrollBar().sizeHint().width()
        names = self._names
        numbers = dict[str, str]()
        margin = min(self._names_width(names), _WIDEST_NAME)
        usual = max(_USUAL_CELL, *self._needed[1:])
        widths = [max(usual, title) for title in self._titles[1:]]
        if margin + sum(widths) <= room:
            spare = min((room - margin - sum(widths)) // len(widths), 30)
            widths = [width + spare for width in widths]
        elif self._is_small_square:
            margin, widths = self._squeezed(names, room)
            classes = [each.text for each in self.table.headers[1:] if each.text != TOTAL]
            if not self._can_be_told_apart(classes, widths):
                numbers = {name: str(number) for number, name in enumerate(classes, start=1)}
                names = [f"{numbers[name]}  {name}" if name in numbers else name for name in names]
                margin, widths = self._squeezed(names, room)
        room -= margin
        self.column_titles.stand_ins = numbers
        self.row_names.labels = names
        self.row_names.setFixedWidth(margin)
        for header in (self.titles, self.row_names):
            header.viewport().update()
        for column, width in enumerate(widths, start=1):
            self.setColumnWidth(column, width)
        overflows = sum(widths) > room
        policies = Qt.ScrollBarPolicy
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
