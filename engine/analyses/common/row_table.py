"""A data set's rows as a table, with each row's line and the decision made about it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from engine.analyses.common.actions import RowAction
from engine.analyses.common.row_verdicts import VERDICT_TEXTS, VERDICTS, Judge, verdict_cell
from engine.arrays import Ints
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.rows.filter_language import spelled
from engine.data.rows.row_filters import equality
from engine.data.values.exported_cells import ExportedColumn
from engine.findings import Cell, Header, Table
from engine.formatting import trimmed

_BATCH_ROWS = 100_000
_BATCH_CELLS = 5_000_000
_PICK_HINT = "Click to see this row's risks, and to decode its outputs."


@dataclass(frozen=True, eq=False)
class RowTable:
    """Columns in order: the line, the two verdicts if there is a model, then the data's own."""

    dataset: Dataset
    judge: Judge | None
    order: Ints | None
    has_pickable_lines: bool = False
    rounded: frozenset[Column] = frozenset()
    """Those that Isoline worked out for this view. The data's own are shown as they are."""
    shows_values: bool = False
    """What each cell was read as, in place of its text."""

    @property
    def first_own(self) -> int:
        return 1 + len(VERDICT_TEXTS) if self.judge else 1

    def __len__(self) -> int:
        return self.dataset.rows if self.order is None else len(self.order)

    def cell(self, position: int, column: int) -> Cell:
        """One cell, by the row's position in the order shown."""
        row = position if self.order is None else int(self.order[position])
        if column == 0:
            line = Cell(str(place := int(self.dataset.places[row])), place, muted=True)
            return replace(line, action=RowAction(row), hint=_PICK_HINT) if self.has_pickable_lines else line
        if self.judge and column < self.first_own:
            return verdict_cell(column - 1, int(self.judge.codes(slice(row, row + 1))[0]))
        own = self.dataset.columns[column - self.first_own]
        if isinstance(own, NumberColumn) and own in self.rounded and not np.isnan(own.values[row]):
            return Cell(trimmed(value := float(own.values[row])), value)
        return Cell(own.text_at(row)) if self.shows_values else _as_it_came(own, row)

    def condition_of(self, position: int, column: int) -> str:
        """The filter that keeps the rows with this cell's value."""
        row = position if self.order is None else int(self.order[position])
        if column >= self.first_own:
            return equality(self.dataset.columns[column - self.first_own], row)
        name = row_headers(self.dataset, self.judge is not None)[column].text
        return f"{spelled(name)} = {spelled(self.cell(position, column).text)}" if column else ""

    def batches(self) -> Iterator[list[Any]]:
        """All rows in order, as batches of Arrow columns, for export."""
        columns = [ExportedColumn(column, self.dataset, self.order) for column in self.dataset.columns]
        step = max(1, min(_BATCH_ROWS, _BATCH_CELLS // len(columns)))
        for start in range(0, len(self), step):
            here = slice(start, start + step)
            rows = here if self.order is None else self.order[here]
            verdicts = (
                [pa.array(texts).take(self.judge.codes(rows)) for texts in VERDICT_TEXTS]
                if self.judge
                else []
            )
            own = [column.cells(start, start + step) for column in columns]
            yield [pa.array(self.dataset.places[rows]), *verdicts, *own]

    def table(self, sorted_by: tuple[int, bool] | None = None) -> Table:
        """The table, whose cells are made on demand."""
        return Table(
            "rows",
            "Rows with their decisions" if self.judge else "Rows",
            row_headers(self.dataset, self.judge is not None),
            len(self),
            self.cell,
            self.batches,
            sorted_by,
            condition_of=self.condition_of,
        )


@weak_lru_cache(size=2)
def row_headers(dataset: Dataset, has_verdicts: bool) -> tuple[Header, ...]:
    """Isoline's own columns give way if the data has one of the same name."""
    taken = {name.casefold() for name in dataset.names}
    added = [dataset.place_word.capitalize(), *(VERDICTS if has_verdicts else ())]
    added = [f"Isoline {name.lower()}" if name.casefold() in taken else name for name in added]
    return (
        *(Header(name, numeric=position == 0) for position, name in enumerate(added)),
        *(Header(column.name, isinstance(column, NumberColumn)) for column in dataset.columns),
    )


def preview(dataset: Dataset) -> Table:
    """The values as they were read, so that a wrong decimal mark or missing word shows."""
    rows = RowTable(dataset, None, None, shows_values=True)
    return Table("rows", "Rows", row_headers(dataset, False), len(rows), rows.cell, rows.batches)


def plain_table(dataset: Dataset) -> Table:
    """Every row as it came, with nothing but its line beside it."""
    return RowTable(dataset, None, None).table()


def _as_it_came(column: Column, row: int) -> Cell:
    value = column.text_at(row)
    written = column.written_at(row).strip()
    if not written or written == value:
        return Cell(value)
    if not value:
        return Cell(written, hint="Missing", muted=True)
    return Cell(written, hint=f"Read as {value}")
