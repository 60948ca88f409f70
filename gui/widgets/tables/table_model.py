"""The model that serves a Table's cells to Qt."""

from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)

from engine.findings import Cell, Header, Table
from engine.formatting import truncate
from gui.widgets.text import tooltip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole

_MAX_CELLS_KEPT = 5000
LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_PLAIN = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
_EDITABLE = _PLAIN | Qt.ItemFlag.ItemIsEditable

EMPTY = Table.of("", "", (), ())


class TableModel(QAbstractTableModel):
    """Holds a table, and the cells that were asked for."""

    cell_edited = Signal(object, str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.table = EMPTY
        self._seen: dict[tuple[int, int], Cell] = {}

    def cell(self, row: int, column: int) -> Cell:
        """One cell, which is worked out once."""
        if (cell := self._seen.get((row, column))) is None:
            if len(self._seen) > _MAX_CELLS_KEPT:
                self._seen.clear()
            cell = self._seen[row, column] = self.table.cell(row, column)
        return cell

    def show_table(self, table: Table, rows: range, columns: range) -> list[tuple[int, int]] | None:
        """Announces only those of these visible cells that changed, and returns them. None after a reset."""
        seen = self._seen
        self._seen = {}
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
            return tooltip(cell.hint or (truncate(cell.text, 1000) if len(cell.text) > 14 else ""))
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
            return alignment(header)
        return tooltip(header.hint or header.text) if role == Role.ToolTipRole else None

    def _row_name(self, row: int) -> str:
        cell = self.cell(row, 0) if row < self.table.row_count else Cell("")
        return cell.text if cell.ordinal is None else f"{cell.ordinal}  {cell.text}"


def alignment(header: Header) -> Qt.AlignmentFlag:
    """How a column's cells are aligned."""
    return Qt.AlignmentFlag.AlignCenter if header.centred else RIGHT if header.numeric else LEFT
