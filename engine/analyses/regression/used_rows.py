"""The rows that a fit or a map takes its cases from, with their counts and their sampling weights."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.data.dataset import Dataset
from engine.data.numeric_columns import case_rows
from engine.data.roles import Roles
from engine.data.rows.row_facts import groups_of, weights_in
from engine.formatting import plural, truncate
from engine.learning.row_samples import fingerprints, some_of
from engine.progress import Progress, part


@dataclass(frozen=True, eq=False)
class UsedRows:
    """A row with a count gives that many cases, one after another."""

    rows: Ints | slice
    """Each case's row. A slice where the cases are the rows, so that a column needs no copy."""
    weights: Floats
    """By case, with a mean of 1."""
    roles: Roles
    missing: int = 0
    weightless: int = 0
    """These two count the rows that are left out."""

    @classmethod
    def of(cls, dataset: Dataset, roles: Roles, is_whole: Mask) -> "UsedRows":
        """Those among the whole rows that have a count and a weight above 0, where there are such roles."""
        weights = None if roles.weight is None else weights_in(dataset.column(roles.weight), dataset)[0]
        is_used = is_whole if weights is None else is_whole & (weights > 0)
        weightless = int(np.count_nonzero(is_whole) - np.count_nonzero(is_used))
        rows: Ints | slice = slice(None)
        size = dataset.rows
        left_out = 0
        if roles.count is not None or not is_used.all():
            rows, left_out = case_rows(dataset, roles.count, is_used)
            size = len(rows)
        own = (
            np.broadcast_to(1.0, size)
            if weights is None or not size
            else weights[rows] / weights[rows].mean()
        )
        return cls(rows, own, roles, left_out - weightless, weightless)

    def __len__(self) -> int:
        return len(self.weights)

    def rows_of(self, cases: Ints) -> Ints:
        """The rows of some cases."""
        return cases if isinstance(self.rows, slice) else self.rows[cases]

    def groups_of(self, dataset: Dataset, cases: Ints) -> Ints | None:
        """The groups of some cases, if the rows have any."""
        groups = groups_of(dataset, self.roles.group)
        return None if groups is None else groups[self.rows_of(cases)]

    def sample(self, columns: Sequence[Floats], most: int, seed: int, progress: Progress) -> Ints:
        """At most `most` cases in random order, drawn by their values in some columns."""
        prints = fingerprints(columns, len(columns[0]), part(progress, 0, 0.4))[self.rows]
        if self.roles.weight is not None:
            progress(0.4)
            # Rounded, so that neither the scale of the weights nor their order matters.
            prints ^= fingerprints([(self.weights / self.weights.max()).astype(np.float32)], len(self))
        return some_of(prints, most, seed, part(progress, 0.4, 1))

    def notes(self, gappy: str = "") -> list[str]:
        """What was left out, counted or weighted. `gappy` names the columns that lack values."""
        notes = []
        if self.missing:
            where = f" in {gappy}" if gappy else ""
            notes.append(f"Left out for a missing or infinite value{where}: {plural(self.missing, 'row')}.")
        if self.roles.count:
            notes.append(f"A row stands for as many cases as {truncate(self.roles.count)} says.")
        if self.roles.weight:
            notes.append(f"Rows are weighted by {truncate(self.roles.weight)}.")
        if self.weightless:
            notes.append(f"Left out for a weight of 0 or none: {plural(self.weightless, 'row')}.")
        return notes


def roles_beside(roles: Roles, named: Sequence[str | None]) -> Roles:
    """The rows' roles. A column that the user fits from, or to, keeps no role but the count."""
    taken = set(named) - {roles.count}
    return roles.of_rows().renamed(lambda name: None if name in taken else name)
