"""The list in which each column is given its kind and its role."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from engine.data.dataset import TextColumn
from engine.data.import_preview import ImportPreview
from engine.data.options import Kind
from engine.data.roles import Role
from gui.widgets.fields import Chooser
from gui.widgets.text import tooltip

_KINDS = [(kind.value.capitalize(), kind) for kind in Kind]
_ROLES = [
    ("Other", Role.OTHER),
    ("Label", Role.LABEL),
    ("Score: higher is positive", Role.HIGHER),
    ("Score: lower is positive", Role.LOWER),
    ("Predicted class", Role.PREDICTION),
    ("Score of one class", Role.CLASS_SCORE),
    ("Count of cases", Role.COUNT),
    ("Split: train, validation, test", Role.SPLIT),
    ("Group, such as a patient", Role.GROUP),
    ("Sampling weight", Role.WEIGHT),
    ("Time", Role.TIME),
]


class ColumnList(QTableWidget):
    """A row for each column, with a chooser for its kind and its role."""

    role_chosen = Signal(str, Role)
    kind_chosen = Signal(str, Kind)

    def __init__(self, *, can_change_kinds: bool) -> None:
        super().__init__(0, 3)
        self._can_change_kinds = can_change_kinds
        self._preview: ImportPreview | None = None
        self._names: list[str] = []
        self.choosers: dict[int, tuple[Chooser, Chooser]] = {}
        self.setAccessibleName("Columns")
        self.setHorizontalHeaderLabels(["Column", "Kind", "Role"])
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for column, options in ((1, _KINDS), (2, _ROLES)):
            self.setColumnWidth(
                column, max(self.fontMetrics().horizontalAdvance(text) for text, _ in options) + 38
            )
        self.verticalScrollBar().valueChanged.connect(self._fill)

    def show_preview(self, preview: ImportPreview) -> None:
        """Shows a preview's columns."""
        self._preview = preview
        if preview.dataset.names != self._names:
            self._names = preview.dataset.names
            self.choosers.clear()
            self.setRowCount(0)
            self.setRowCount(len(self._names))
            for row, name in enumerate(self._names):
                item = QTableWidgetItem(name)
                item.setToolTip(tooltip(name))
                self.setItem(row, 0, item)
        self._fill()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill()

    def _fill(self) -> None:
        """Rows get their choosers as they come into view, so thousands of columns open at once."""
        if self._preview is None:
            return
        first = max(self.rowAt(0), 0)
        for row in range(first, min(first + 60, len(self._names))):
            name = self._names[row]
            column = self._preview.dataset.columns[row]
            if row not in self.choosers:
                kind, role = self.choosers[row] = Chooser(f"Kind of {name}"), Chooser(f"Role of {name}")
                kind.setToolTip(tooltip("In a category, 1 and 1.0 are one value. In text, they are two."))
                kind.setEnabled(self._can_change_kinds)
                kind.chosen.connect(partial(self.kind_chosen.emit, name))
                role.chosen.connect(partial(self.role_chosen.emit, name))
                self.setCellWidget(row, 1, kind)
                self.setCellWidget(row, 2, role)
            kind, role = self.choosers[row]
            kind.offer(
                _KINDS, Kind.TEXT if isinstance(column, TextColumn) and column.is_exact else column.kind
            )
            role.offer(_ROLES, self._preview.roles.of(name))
            if item := self.item(row, 0):
                font = item.font()
                font.setBold(self._preview.roles.of(name) is not Role.OTHER)
                item.setFont(font)
