"""What every view of a Table does, and the views of short ones."""

from collections.abc import Hashable
from functools import partial
from itertools import product

from PySide6.QtCore import QItemSelectionModel, QModelIndex, QSize, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QAbstractButton, QAbstractItemView, QFrame, QHeaderView, QSizePolicy, QTableView

from engine.findings import Cell, Table
from engine.formatting import truncate
from engine.gestures import CellClick, CellEdit
from engine.palette import Tone
from gui.theme import qcolour
from gui.widgets.flat import PADDING, FlatHeader
from gui.widgets.tables.cell_painter import CellPainter
from gui.widgets.tables.table_model import EMPTY, TableModel
from gui.widgets.text import context_menu, menu_text

_NARROWEST_NAME = 50
WIDEST_GAP = 320
"""In a wide panel, the eye would lose the row between a name and its numbers."""
_BAR_POLICIES = {True: Qt.ScrollBarPolicy.ScrollBarAlwaysOn, False: Qt.ScrollBarPolicy.ScrollBarAlwaysOff}
_TAB_STEPS = {QAbstractItemView.CursorAction.MoveNext: 1, QAbstractItemView.CursorAction.MovePrevious: -1}


class TableView(QTableView):
    """Reports clicks, typing, copying and exporting."""

    gestured = Signal(object, str, object)
    export_requested = Signal(str)
    report_requested = Signal(str, object)
    filter_requested = Signal(str)
    copy_requested = Signal(object, object, object, bool)
    """The table, its rows and columns, and whether the headers go along."""

    def __init__(self, *, picks_rows: bool = False) -> None:
        """With `picks_rows`, a row's first cell acts for all of it, and is strong where the row is picked."""
        super().__init__()
        self._picks_rows = picks_rows
        self.cells = TableModel(self)
        self.keeps_selection = False
        self.painter = CellPainter(self.cells, self)
        self.titles = FlatHeader(self)
        self.setHorizontalHeader(self.titles)
        self.setModel(self.cells)
        self.setItemDelegate(self.painter)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setShowGrid(False)
        self.setCornerButtonEnabled(False)
        for corner in self.findChildren(QAbstractButton):
            corner.setAccessibleName("Corner")
        self.setMouseTracking(True)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setHighlightSections(False)
            # A header that shares the selection walks every selected row each time it is painted.
            header.setSelectionModel(QItemSelectionModel(self.cells, self))
        self.clicked.connect(self._act)
        self.cells.cell_edited.connect(self._edit)

    @property
    def table(self) -> Table:
        return self.cells.table

    def show_table(self, table: Table | None) -> None:
        """Shows a table. None hides the view."""
        self.setVisible(table is not None)
        if table is None:
            self.let_go()
        else:
            self.setAccessibleName(table.title)
            self._fill(table)

    def _fill(self, table: Table) -> None:
        """Gives the model a table, and fits the rows and columns to it."""
        raise NotImplementedError

    def let_go(self) -> None:
        """A table can keep a whole data set in memory."""
        self.cells.show_table(EMPTY, range(0), range(0))

    def copy(self) -> None:
        """The selection, or the whole table if there is none."""
        selection = self.selectionModel().selection()
        spans = [selection.at(place) for place in range(selection.count())]
        if spans:
            rows = range(min(span.top() for span in spans), max(span.bottom() for span in spans) + 1)
            columns = range(min(span.left() for span in spans), max(span.right() for span in spans) + 1)
            self.copy_requested.emit(self.table, rows, columns, len(rows) == self.table.row_count > 1)
        else:
            self.copy_all()

    def copy_all(self) -> None:
        """Asks for the whole table to be copied, with its headers."""
        self.copy_requested.emit(
            self.table, range(self.table.row_count), range(len(self.table.headers)), True
        )

    def export(self) -> None:
        """Asks for the table to be exported."""
        self.export_requested.emit(self.table.key)

    def _add_to_report(self, table: Table, row: int | None) -> None:
        """A result that came while the menu was open may have put another finding in that row."""
        now = self.table
        if row is None or (
            table.sentence_of
            and now.sentence_of
            and row < now.row_count
            and table.sentence_of(row) == now.sentence_of(row)
        ):
            self.report_requested.emit(table.key, row)

    def start_typing(self) -> None:
        """Starts typing in the first cell that takes it."""
        self.setFocus()
        for index in self._editable()[:1]:
            self.setCurrentIndex(index)
            self._act(index)

    def _editable(self) -> list[QModelIndex]:
        places = product(
            range(0 if self.table.batches else self.table.row_count), range(len(self.table.headers))
        )
        return [self.cells.index(*place) for place in places if self.cells.cell(*place).editable]

    def moveCursor(
        self, action: QAbstractItemView.CursorAction, modifiers: Qt.KeyboardModifier
    ) -> QModelIndex:
        """Tab goes from one count to the next."""
        step = _TAB_STEPS.get(action)
        if step and self.currentIndex() in (cells := self._editable()):
            return cells[(cells.index(self.currentIndex()) + step) % len(cells)]
        return super().moveCursor(action, modifiers)

    def _scroll_down_if(self, scrolls: bool) -> int:
        """Shows or hides the upright scroll bar, and gives the width that it takes."""
        self.setVerticalScrollBarPolicy(_BAR_POLICIES[scrolls])
        return self.verticalScrollBar().sizeHint().width() if scrolls else 0

    def _scroll_across_if(self, scrolls: bool) -> int:
        """Shows or hides the other scroll bar, and gives the height that it takes."""
        self.setHorizontalScrollBarPolicy(_BAR_POLICIES[scrolls])
        return self.horizontalScrollBar().sizeHint().height() if scrolls else 0

    def _header_width(self, column: int) -> int:
        return self.fontMetrics().horizontalAdvance(self.table.headers[column].text) + 2 * PADDING + 2

    def _acting_cell(self, index: QModelIndex) -> Cell:
        return self.cells.cell(index.row(), 0 if self._picks_rows else index.column())

    def _visible_rows(self) -> range:
        last = self.rowAt(self.viewport().height())
        return range(max(self.rowAt(0), 0), self.table.row_count if last < 0 else last + 1)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self._picks_rows:
            width = self.titles.length() - self.titles.offset()
            ink = qcolour(Tone.ACCENT, 0.14)
            with QPainter(self.viewport()) as painter:
                for row in (row for row in self._visible_rows() if self.cells.cell(row, 0).strong):
                    painter.fillRect(0, self.rowViewportPosition(row), width, self.rowHeight(row), ink)

    def _act(self, index: QModelIndex) -> None:
        cell = self._acting_cell(index)
        selection = self.selectionModel().selection()
        if self._picks_rows and any(selection.at(place).height() > 1 for place in range(selection.count())):
            return  # A range is being selected, to copy.
        if cell.editable:
            if self.state() != QAbstractItemView.State.EditingState:
                self.edit(index)
        elif cell.action:
            if not self.keeps_selection:
                self.clearSelection()
            label = "editing a cell" if self.keeps_selection else "the selection"
            self.gestured.emit(CellClick(cell.action), label, None)

    def _edit(self, action: Hashable, text: str) -> None:
        self.gestured.emit(CellEdit(action, text), "typing in a table", None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_editing = self.state() == QAbstractItemView.State.EditingState
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter) and not is_editing:
            if self.currentIndex().isValid():
                self._act(self.currentIndex())
            event.setAccepted(self.table.batches is None)
        else:
            row = self.currentIndex().row()
            super().keyPressEvent(event)
            if self._picks_rows and self.currentIndex().row() != row:
                self._act(self.currentIndex())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        cell = self._acting_cell(index) if index.isValid() else None
        cursors = Qt.CursorShape
        shape = cursors.IBeamCursor if cell and cell.editable else cursors.PointingHandCursor
        self.viewport().setCursor(shape if cell and cell.action else cursors.ArrowCursor)
        super().mouseMoveEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction("&Copy", self.copy)
        menu.addAction("Copy the &whole table", self.copy_all)
        menu.addAction("&Export table…", self.export)
        menu.addSeparator()
        # The menu key has no place of its own, and means the current cell.
        is_by_key = event.reason() is QContextMenuEvent.Reason.Keyboard
        index = self.currentIndex() if is_by_key else self.indexAt(event.pos())
        add = partial(self._add_to_report, self.table)
        if self.table.sentence_of and index.isValid():
            menu.addAction("&Add this row to report", partial(add, index.row()))
            menu.addAction("Add the &table to report", partial(add, None))
        else:
            menu.addAction("&Add to report", partial(add, None))
        condition_of = self.table.condition_of
        if condition_of and index.isValid() and (condition := condition_of(index.row(), index.column())):
            menu.addSeparator()
            menu.addAction(
                menu_text(f"Only {truncate(condition)}"), lambda: self.filter_requested.emit(condition)
            )
        menu.popup(event.globalPos())


class ShortTable(TableView):
    """As tall as its rows and as wide as its panel."""

    def __init__(
        self,
        row_height: float = 1,
        *,
        picks_rows: bool = False,
        most_rows: int | None = None,
        spare: str = "",
        narrowest_name: int = _NARROWEST_NAME,
    ) -> None:
        """Past `most_rows` it scrolls. The column headed `spare` gives way where names would be cut."""
        super().__init__(picks_rows=picks_rows)
        self._most_rows = most_rows
        self._spare = spare
        self._narrowest_name = narrowest_name
        self._needed: list[int] = []
        self.verticalHeader().setDefaultSectionSize(
            round(self.verticalHeader().defaultSectionSize() * row_height)
        )
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def _fill(self, table: Table) -> None:
        if not self.isVisible():
            # One that lies in closed Details would slow every drag, so it is measured when it shows.
            self.cells.show_table(table, range(0), range(0))
            self._needed = []
            return
        rows = range(table.row_count)
        columns = range(len(table.headers))
        changed = self.cells.show_table(table, rows, columns)
        if not self._needed:
            changed = None
        if changed is None:
            self._needed = [self._header_width(column) for column in columns]
        before = list(self._needed)
        # Columns only widen, so they stand still during a drag.
        for row, column in [(r, c) for r in rows for c in columns] if changed is None else changed:
            self._needed[column] = max(
                self._needed[column], self.painter.width_of(self.cells.cell(row, column))
            )
        if changed is None or self._needed != before or (changed and sum(self._needed) > self.width()):
            self._fit()
        if self._picks_rows:
            self.viewport().update()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not self._needed:
            self._fill(self.table)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason):
            self.clearSelection()

    def _width_of(self, column: int, *, captioned: bool) -> int:
        cells = (self.cells.cell(row, column) for row in range(self.table.row_count))
        return max(
            [
                self._header_width(column),
                *(self.painter.width_of(cell, captioned=captioned) for cell in cells),
            ]
        )

    def _fit(self) -> None:
        if not self._needed or not self.table.headers:
            return
        shown_rows = min(self.table.row_count, self._most_rows or self.table.row_count)
        room = self.width() - self._scroll_down_if(shown_rows < self.table.row_count)
        name, *others = self._needed
        if sum(others) + min(name, self._narrowest_name) > room:
            others = [self._width_of(column, captioned=False) for column in range(1, len(self._needed))]
        if self._spare and name + sum(others) > room:
            headers = self.table.headers[1:]
            others = [
                0 if each.text == self._spare else width for width, each in zip(others, headers, strict=True)
            ]
        extra = min(max(room - name - sum(others), 0) // len(self._needed), 28)
        others = [width and width + extra for width in others]
        narrowest = min(name, self._narrowest_name)
        if narrowest + sum(others) > room:
            # The table scrolls anyway, so a shorter name gains nothing.
            narrowest = max(narrowest, min(name, room // 3))
        name = max(min(room - sum(others), name + WIDEST_GAP), narrowest)
        for column, width in enumerate([name, *others]):
            self.setColumnHidden(column, not width)
            if width:
                self.setColumnWidth(column, width)
        bar = self._scroll_across_if(name + sum(others) > room)
        rows = shown_rows * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(self.horizontalHeader().sizeHint().height() + rows + bar)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() < event.oldSize().width() and sum(self._needed) > self.width():
            # Room kept for values that have gone goes back to the names.
            self._needed = [
                self._width_of(column, captioned=True) for column in range(len(self.table.headers))
            ]
        self._fit()


class TickList(TableView):
    """Names with tick boxes, and a remark on each. It scrolls, since there may be thousands."""

    def __init__(self) -> None:
        super().__init__()
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def _fill(self, table: Table) -> None:
        self.cells.show_table(table, range(0), range(0))
        self.viewport().update()

    def sizeHint(self) -> QSize:
        return QSize(200, 7 * self.verticalHeader().defaultSectionSize())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()
