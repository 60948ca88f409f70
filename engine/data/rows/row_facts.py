"""What each row stands for: its group, its mass and its time."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, TextColumn, normalize_name
from engine.data.feature_columns import has
from engine.data.roles import Roles
from engine.data.values.categories import categories_in
from engine.data.values.dates import dates_in
from engine.data.values.kinds import numbers_in
from engine.evaluation.contingency import MAX_CASES
from engine.formatting import quoted
from engine.refusal import Refusal, Remedy

_TOTAL_MASS = 2**49
"""Below `MAX_CASES`, so that every sum of masses is exact as a float."""
_MAX_DECIMALS = 6
_TRIED_FIRST = 1000


@dataclass(frozen=True, eq=False)
class Masses:
    """What each row weighs, from its count and its weight."""

    values: Ints | None
    """Whole numbers. None if every row weighs 1."""
    counts: Ints | None
    gaps: dict[str, Mask]
    """The rows that lack a count or a weight, by column."""
    is_weighted: bool = False

    def unit(self, rows: Mask) -> float:
        """The mass of one case among some rows, where the weights are scaled to a mean of 1."""
        if self.values is None or not self.is_weighted:
            return 1
        kept = rows & (self.values > 0)
        cases = np.count_nonzero(kept) if self.counts is None else self.counts[kept].sum()
        return float(self.values[kept].sum() / cases) if cases else 1

    def total(self, rows: Mask) -> int:
        """The mass of the marked rows."""
        return int(np.count_nonzero(rows) if self.values is None else self.values[rows].sum())


def masses_of(dataset: Dataset, roles: Roles) -> Masses:
    """The rows' masses. It refuses a count or a weight that cannot be one."""
    counts = None
    gaps = {}
    if roles.count is not None:
        counts, gaps[roles.count] = counts_in(dataset.column(roles.count), dataset)
    if roles.weight is None:
        return Masses(counts, counts, gaps)
    weights, gaps[roles.weight] = weights_in(dataset.column(roles.weight), dataset)
    return Masses(frozen(whole_masses(weights if counts is None else weights * counts)), counts, gaps, True)


def weights_in(column: Column, dataset: Dataset) -> tuple[Floats, Mask]:
    """The weights, and the rows that have none."""
    values = numbers_in(column, dataset)
    is_weight = (values >= 0) & (values <= 1e100)
    return _checked(values, is_weight, "A weight is a finite number that is not negative", column, dataset)


def whole_masses(weights: Floats) -> Ints:
    """Whole numbers in the weights' proportions: exactly if those are simple, or else to 15 digits.

    >>> whole_masses(np.array([0.5, 10, 0])).tolist(), whole_masses(np.array([1 / 3, 2 / 3])).tolist()
    ([1, 20, 0], [1, 2])
    """
    if not weights.any():
        return np.zeros(len(weights), dtype=np.int64)
    relative = weights / weights[weights > 0].min()
    for base in (relative, weights):
        for scale in 10.0 ** np.arange(_MAX_DECIMALS + 1):
            if _are_whole(base[:_TRIED_FIRST] * scale) and _are_whole(scaled := base * scale):
                masses = np.round(scaled).astype(np.int64)
                return np.asarray(masses // np.gcd.reduce(masses))
    return np.asarray(np.ceil(weights * (_TOTAL_MASS / weights.sum())), dtype=np.int64)


def groups_of(dataset: Dataset, name: str | None) -> Ints | None:
    """Each row's group in a column, numbered in the order of their names. A row with none is its own."""
    return None if name is None else _groups(dataset.column(name))


def times_of(dataset: Dataset, name: str | None) -> Floats | None:
    """When each row happened, from a column of dates or of numbers. NaN is missing."""
    if name is None:
        return None
    column = dataset.column(name)
    return dates.checked(column) if (dates := dates_in(column)) else numbers_in(column, dataset)


def counts_in(column: Column, dataset: Dataset) -> tuple[Ints, Mask]:
    """The counts, and the rows that have none."""
    values = numbers_in(column, dataset)
    is_count = (values >= 0) & (values <= MAX_CASES) & (values == np.floor(values))
    rule = f"A count is a whole number from 0 to {MAX_CASES:,}"
    values, gaps = _checked(values, is_count, rule, column, dataset)
    if values.sum() > MAX_CASES:
        raise Refusal(f"The counts in {quoted(column.name)} add up to more than the limit of {MAX_CASES:,}.")
    return frozen(values.astype(np.int64)), gaps


def seen_in(known: Dataset, new: Dataset, name: str) -> Mask:
    """The rows of a new data set whose value in a column occurs in a known one too."""
    if not (has(known, name) and has(new, name)):
        return np.zeros(new.rows, dtype=bool)
    before, now = (categories_in(each.column(name), True) for each in (known, new))
    seen = set(map(normalize_name, before.names[1:]))
    return np.array([False, *(normalize_name(each) in seen for each in now.names[1:])])[now.codes]


def _checked(values: Floats, fits: Mask, rule: str, column: Column, dataset: Dataset) -> tuple[Floats, Mask]:
    """The values, with 0 where one is missing or is left out for breaking the rule; and those rows."""
    is_wrong = ~(fits | np.isnan(values))
    if is_wrong.any() and not dataset.options.leave_out_bad_rows:
        row = int(is_wrong.argmax())
        raise Refusal(
            f"{rule}, but {dataset.place(row)} has {column.text_at(row)} "
            f"in the column {quoted(column.name)}.",
            Remedy.LEAVE_OUT,
        )
    return np.where(fits, values, 0), ~fits


def _are_whole(values: Floats) -> bool:
    return bool(values.sum() <= _TOTAL_MASS and np.allclose(values, np.round(values), rtol=1e-13, atol=0))


@weak_lru_cache(size=1)
def _groups(column: Column) -> Ints:
    encoded = pc.dictionary_encode(column.arrow()).combine_chunks()
    names = encoded.dictionary
    if isinstance(column, TextColumn) and not column.is_exact:
        names = pc.utf8_lower(names)
    numbers = np.append(pc.rank(names, tiebreaker="dense").to_numpy().astype(np.int64) - 1, -1)
    groups: Ints = numbers[encoded.indices.cast(pa.int64()).fill_null(-1).to_numpy()]
    lone = np.flatnonzero(groups < 0)
    groups[lone] = numbers.max() + 1 + np.arange(len(lone))
    return frozen(groups)
