"""Tables and heat maps with a row and a column for each class, and what the panels of many classes share."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.common.actions import GridAction
from engine.analyses.multiclass.selection import ClassCell
from engine.arrays import Floats
from engine.charts import Axis, Card, Chart, Heat, Pointer, Readout
from engine.evaluation.confusion import Confusion
from engine.findings import TOTAL, Cell, Header, Table
from engine.formatting import UNDEFINED, Real, format_number, join_words, percent, truncate
from engine.palette import Tone
from engine.project.models.class_comparison import ClassComparison
from engine.project.settings.multiclass import Shares

MAX_PRINTED = 12
"""More columns than this do not fit a page, so a report has the heat map instead."""


@dataclass(frozen=True, eq=False)
class Counted:
    """A contingency table as it is to be shown."""

    key: str
    title: str
    classes: tuple[str, ...]
    table: Confusion
    shares: Shares = Shares.COUNTS
    is_typed: bool = False
    selected: ClassCell | None = None
    by_bayes: bool = False

    def action(self, row: int, column: int) -> GridAction | ClassCell | None:
        """What a count stands for: its rows, or the place to type another."""
        if not self.is_typed:
            return ClassCell(self.classes[row], self.classes[column], self.by_bayes)
        return GridAction(row, column) if self.shares is Shares.COUNTS else None

    def values(self) -> Floats:
        """NaN where a share is undefined."""
        table = self.table
        wholes = {
            Shares.COUNTS: np.ones(1),
            Shares.OF_ROW: table.actual[:, None],
            Shares.OF_COLUMN: table.predicted,
        }
        whole = wholes[self.shares]
        return np.asarray(table.counts / np.where(whole > 0, whole, np.nan))

    def heat(self) -> Floats:
        """From −1 to 1, with errors below 0. Each kind has its own scale, or no error would ever show."""
        values = np.nan_to_num(self.values())
        is_right = np.eye(len(self.classes), dtype=bool)
        errors = max(values[~is_right].max(initial=0), values.max() / 5) or 1
        return np.where(is_right, values / (values[is_right].max() or 1), -values / errors)

    def grid(self) -> Table:
        """The counts as a table, with their totals."""
        size = len(self.classes)
        table = self.table
        values = self.values()
        heat = self.heat()

        def cell(row: int, column: int) -> Cell:
            if column == 0:
                return Cell(self.classes[row]) if row < size else Cell(TOTAL, muted=True)
            column -= 1
            if size in (row, column):
                total = (
                    table.actual[row]
                    if row < size
                    else table.predicted[column]
                    if column < size
                    else table.total
                )
                return replace(count_cell(float(total)), muted=True)
            count = float(table.counts[row, column])
            value = float(values[row, column])
            names = (self.classes[row], self.classes[column])
            can_edit = self.is_typed and self.shares is Shares.COUNTS
            use = (
                "Click to type another count."
                if can_edit
                else ""
                if self.is_typed
                else "Click to see these rows."
            )
            return replace(
                count_cell(count) if self.shares is Shares.COUNTS else _share_cell(value),
                hint=f"{truncate(names[0])} taken for {truncate(names[1])}: {count_text(count)}. {use}",
                strong=row == column,
                muted=not count,
                action=self.action(row, column),
                editable=can_edit,
                selected=self.selected is not None
                and (self.selected.actual, self.selected.predicted) == names,
                tint=0.4 * abs(float(heat[row, column])),
                fill=Tone.ACCENT if row == column else Tone.ALERT,
            )

        headers = (
            Header("Actual \\ predicted"),
            *(Header(name, True) for name in self.classes),
            Header(TOTAL, True),
        )
        return Table(self.key, self.title, headers, size + 1, cell, in_report=size <= MAX_PRINTED)

    def heat_map(self) -> Chart:
        """The counts as a chart, for more classes than a table shows well."""
        size = len(self.classes)
        chosen = self.selected
        marker: tuple[Card, ...] = ()
        if chosen and chosen.actual in self.classes and chosen.predicted in self.classes:
            x = self.classes.index(chosen.predicted)
            y = size - 1 - self.classes.index(chosen.actual)
            marker = (Card("selected", x, y, x + 1, y + 1, (), Tone.TEXT, 0.6, "selected"),)
        return Chart(
            f"{self.key} map",
            self.title,
            Axis("Predicted", 0, size, padding=0, names=self.classes),
            Axis("Actual", 0, size, padding=0, names=self.classes[::-1]),
            marks=(Heat("cells", self.heat(), Tone.ACCENT, Tone.ALERT),),
            handles=marker,
            aspect=1,
            hint="Blue is right and red wrong. Scroll to zoom.",
            readout=partial(_readout, self),
        )


def cascade_notes(comparison: ClassComparison, names: Iterable[str]) -> list[str]:
    """How these models do by their cascades, which is often much better than by their nearest words."""
    return [
        f"By its cascade, {truncate(name)} is right on {percent(accuracy)} of cases."
        for name in names
        if (accuracy := comparison.cascade_accuracies.get(name))
    ]


def leaders(merits: Mapping[str, Real | None]) -> tuple[str, bool, Real | None]:
    """The names with the highest merit, whether they are several, and that merit.

    >>> leaders({"tree": 0.9, "knn": None, "forest": 0.9})
    ('tree and forest', True, 0.9)
    """
    best = max(merits.values(), key=lambda merit: merit or 0)
    names = [truncate(name) for name, merit in merits.items() if merit == best]
    return join_words(names, most=3), len(names) > 1, best


def square(
    key: str, title: str, corner: str, classes: Sequence[str], cell: Callable[[int, int], Cell]
) -> Table:
    """A table with a row and a column for each class."""
    headers = (Header(corner), *(Header(name, True) for name in classes))

    def with_names(row: int, column: int) -> Cell:
        return cell(row, column - 1) if column else Cell(classes[row])

    return Table(key, title, headers, len(classes), with_names, in_report=len(classes) <= MAX_PRINTED)


def count_text(count: float) -> str:
    """A count that may hold shares of tied cases."""
    return f"{int(count):,}" if count.is_integer() else f"{count:,.2f}".rstrip("0")


def count_cell(count: float) -> Cell:
    """The cell of a count that may hold shares of tied cases."""
    return Cell(count_text(count), int(count) if count.is_integer() else count)


def cell_under(pointer: Pointer, size: int) -> tuple[int, int]:
    """The row and the column of a heat map that are nearest to the pointer."""
    row, column = (min(max(int(place), 0), size - 1) for place in (size - pointer.y, pointer.x))
    return row, column


def _share_cell(share: float) -> Cell:
    return Cell(UNDEFINED) if share != share else Cell(percent(share), share)


def _readout(counted: Counted, pointer: Pointer) -> Readout:
    row, column = cell_under(pointer, len(counted.classes))
    names = [truncate(counted.classes[place]) for place in (row, column)]
    count = counted.table.counts[row, column]
    return Readout(
        f"{names[0]} taken for {names[1]}: {format_number(count)}.", is_clickable=not counted.is_typed
    )
