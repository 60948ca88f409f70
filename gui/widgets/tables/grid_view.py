"""Shows a Table whose first column names its rows. The names stay put while the rest scrolls."""

from collections.abc import Collection

from PySide6.QtCore import QItemSelectionModel, QRect, QSize, Qt
from PySide6.QtGui import QFont, QFontMetrics, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QSizePolicy, QStyleOptionViewItem, QWidget

from engine.findings import TOTAL, Table
from engine.gestures import CellEdit
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.flat import PADDING, FlatHeader
from gui.widgets.tables.cell_painter import CellPainter
from gui.widgets.tables.table_model import Index
from gui.widgets.tables.table_view import TableView

# Widths are in letters.
_WIDEST_NAME = 22
_WIDEST_TITLE = 15
_NARROWEST_NAME = 12
_NARROWEST_CELL = 3.5
_USUAL_CELL = 4.5
_ROWS_MEASURED = 12
_MAX_SQUEEZED = 22
"""A larger square scrolls however narrow its columns are."""
_MIN_LETTERS = 4
_MAX_COMPARED = 200
_SHORT_TITLE = 6
_ZOOMS = (2, 1.7, 1.45, 1.25, 1.1, 1, 0.9, 0.8)
_TALLEST_ROW = 8
"""In lines of the usual type."""


class GridPainter(CellPainter):
    """Its type can change size, and its zeros are faint, so that the other numbers stand out."""

    def use_font(self, font: QFont) -> None:
        """Paints and measures in this font."""
        self._fonts = {False: font, True: scaled(font, bold=True)}
        self._metrics = {strong: QFontMetrics(own) for strong, own in self._fonts.items()}

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        cell = self._model.cell(index.row(), index.column())
        is_blank = cell.muted and cell.value == 0 and not (cell.editable or cell.selected or cell.frame)
        painter.setOpacity(0.5 if is_blank else 1)
        super().paint(painter, option, index)
        painter.setOpacity(1)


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
        room = rect.adjusted(2, 0, -PADDING, 0)
        text = self.labels[section] if section < len(self.labels) else ""
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, room.width())
        painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, shown)


class GridTable(TableView):
    """A grid that scrolls both ways."""

    def __init__(self, *, most_rows: int = 12, keys: Collection[str] = ()) -> None:
        """Each of `keys` is reported as an edit of the current cell."""
        super().__init__()
        self._most_rows = most_rows
        self._keys = keys
        self._usual_font = self.font()
        self._zoom = 1.0
        self._widest_cell = self._letters(2 * _USUAL_CELL)
        self._grown: tuple[object, QSize] = None, QSize()
        self.painter.deleteLater()
        self.painter = self._grid_painter = GridPainter(self.cells, self)
        self.setItemDelegate(self.painter)
        self._needed: list[int] = []
        self._titles: list[int] = []
        self._names: list[str] = []
        self.titles = self.column_titles = ColumnTitles(self)
        self.setHorizontalHeader(self.titles)
        self.titles.setHighlightSections(False)
        self.titles.setSelectionModel(QItemSelectionModel(self.cells, self))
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

    def _fill(self, table: Table) -> None:
        place = self.place
        is_small = table.row_count * len(table.headers) <= _MAX_COMPARED
        rows, columns = (range(each if is_small else 0) for each in (table.row_count, len(table.headers)))
        changed = self.cells.show_table(table, rows, columns)
        if is_small and changed == []:
            return  # A drag beside it changes nothing here.
        if changed is None:
            self.setColumnHidden(0, True)
            self.column_titles.stand_ins = {}
            firsts = (each.text for each in table.headers[:_ROWS_MEASURED])
            self.titles.lines = 1 + any(" vs " in each and len(each) > _SHORT_TITLE for each in firsts)
            self._measure_titles()
            if place and self.keeps_selection:
                self.go_to(*place)
        self._names = [self.cells.headerData(row, Qt.Orientation.Vertical) for row in range(table.row_count)]
        self._needed = self._cell_widths()
        self._fit()
        self.viewport().update()

    def grow_into(self, room: QSize) -> QSize:
        """Takes the largest type and cells that fit, and gives the size that it then needs."""
        at = room, self.table.headers, self._names
        if self._grown[0] == (*at, self._needed):
            return self._grown[1]
        rows = self.table.row_count
        line = QFontMetrics(self._usual_font).height()
        # Long titles give way before the numbers shrink.
        widths = [
            min(each, 2 * needed) for each, needed in zip(self._usual_widths(), self._needed[1:], strict=True)
        ]
        across = (self._names_width(self._names) + sum(widths)) / self._zoom
        down = line * (1.5 * rows + self.titles.lines)
        largest = min(room.width() / across, room.height() / down)
        # Type is made smaller than usual only if that saves scrolling.
        self._use_zoom(next((each for each in _ZOOMS if each <= largest), self._least_zoom))
        below = room.height() - self.titles.sizeHint().height()
        if self._names_width(self._names) + sum(self._needed[1:]) > room.width():
            below -= self.horizontalScrollBar().sizeHint().height()
        width = (room.width() - self._names_width(self._names)) // (len(self.table.headers) - 1)
        tallest = min(_TALLEST_ROW * line, max(width, 2 * line))
        height = max(min(below // rows, tallest), self.fontMetrics().height() + 2)
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(height)
        self._most_rows = max(below // height, 1)
        self._widest_cell = max(round(1.7 * height), self._letters(12))
        self.resize(room.width(), self.height())
        self._fit()
        bar = self._scroll_down_if(rows > self._most_rows)
        size = QSize(min(self.row_names.width() + self.titles.length() + bar, room.width()), self.height())
        self._grown = (*at, self._needed), size
        return size

    @property
    def _least_zoom(self) -> float:
        return _ZOOMS[-1] if self._is_small_square else 1

    def _use_zoom(self, zoom: float) -> None:
        if zoom != self._zoom:
            self._zoom = zoom
            self.setFont(font := scaled(self._usual_font, zoom))
            self.titles.setFont(scaled(font, 0.88))
            self.row_names.setFont(font)
            self._grid_painter.use_font(font)
            self._measure_titles()
            self._needed = self._cell_widths()

    def _letters(self, count: float) -> int:
        return round(count * self.fontMetrics().horizontalAdvance("x"))

    def _measure_titles(self) -> None:
        widest = self._letters(_WIDEST_TITLE)
        self._titles = [min(self._title_width(each.text), widest) for each in self.table.headers]

    def _usual_widths(self) -> list[int]:
        """Alike for all columns, but where a title needs more."""
        usual = max(self._letters(_USUAL_CELL), *self._needed[1:])
        return [max(usual, title) for title in self._titles[1:]]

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
            narrowest = self._letters(_NARROWEST_CELL)
            return [
                max(narrowest, *(width_of(self.cells.cell(row, column)) for row in range(rows)))
                for column in range(columns)
            ]
        # The diagonal, the totals and what was just typed hold the longest numbers.
        probes = [
            (row, column)
            for column in (*range(1, min(columns, _ROWS_MEASURED)), columns - 2, columns - 1)
            for row in {0, min(column, rows) - 1, rows - 2, rows - 1}
        ]
        if place := self.place:
            probes.append((place[0], place[1] + 1))
        widest = max(width_of(self.cells.cell(*probe)) for probe in probes)
        return [max(self._letters(_USUAL_CELL), widest)] * columns

    def _names_width(self, names: list[str]) -> int:
        widest = max(map(self.fontMetrics().horizontalAdvance, names))
        return min(widest + 2 * PADDING, self._letters(_WIDEST_NAME))

    def _squeezed(self, names: list[str], room: int) -> tuple[int, list[int]]:
        """The width of the names, and of each column. Long names give way to the numbers."""
        needed = self._needed[1:]
        margin = min(self._names_width(names), max(room - sum(needed), self._letters(_NARROWEST_NAME)))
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
        room = self.width() - self._scroll_down_if(self.table.row_count > self._most_rows)
        names = self._names
        numbers = dict[str, str]()
        margin = self._names_width(names)
        widths = self._usual_widths()
        if margin + sum(widths) <= room:
            even = min((room - margin) // len(widths), max(self._widest_cell, *widths))
            spare = (room - margin - sum(widths)) // len(widths)
            widths = [even if even >= max(widths) else width + spare for width in widths]
        elif self._is_small_square:
            margin, widths = self._squeezed(names, room)
        if self._is_small_square:
            named = set(names) - {TOTAL}
            classes = [each.text for each in self.table.headers[1:] if each.text in named]
            if not self._can_be_told_apart(classes, widths):
                numbers = {name: str(number) for number, name in enumerate(classes, start=1)}
                names = [f"{numbers[name]}  {name}" if name in numbers else name for name in names]
                margin, widths = self._squeezed(names, min(room, margin + sum(widths)))
        room -= margin
        self.column_titles.stand_ins = numbers
        self.row_names.labels = names
        self.row_names.setFixedWidth(margin)
        for header in (self.titles, self.row_names):
            header.viewport().update()
        for column, width in enumerate(widths, start=1):
            self.setColumnWidth(column, width)
        bar = self._scroll_across_if(sum(widths) > room)
        top = self.horizontalHeader().sizeHint().height()
        rows = min(self.table.row_count, self._most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(top + rows + bar)
        self.updateGeometries()
        self._corner.setGeometry(0, 0, self.verticalHeader().minimumWidth(), top)
        self._corner.raise_()
