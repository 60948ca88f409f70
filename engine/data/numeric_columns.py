"""A data set's columns as plain finite numbers, for regression, neighbours and clustering."""

from contextlib import suppress

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.data.column_profiles import ColumnProfile, ExclusionReason, screen_features
from engine.data.dataset import Dataset
from engine.data.feature_columns import numbers_of
from engine.data.rows.row_facts import counts_in
from engine.data.target import no_target
from engine.data.values.classes import classes_in
from engine.data.values.dates import dates_in
from engine.formatting import quoted
from engine.learning.features import shared_variance
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

LARGEST = 1e100
"""Squares, and sums of them, must not overflow."""
MAX_POINTS = 20_000_000
"""Each case of a count column is fitted as a point of its own."""
MAX_MAPPED_CLASSES = 20
_LOOKED_AT = 20_000
_FEW_VALUES = 12
_SECONDS_IN_A_YEAR = 31_556_952


@weak_lru_cache(size=1)
def columns_of(dataset: Dataset, *, progress: Progress = no_progress) -> tuple[ColumnProfile, ...]:
    """Which are numbers, and which are no features unless they are named."""
    return screen_features(no_target(dataset), dataset.columns, dataset.settled, progress=progress)


@weak_lru_cache(size=8)
def finite_numbers(dataset: Dataset, name: str) -> Floats:
    """NaN where a cell is missing or infinite."""
    values = numbers_of(dataset.column(name), dataset)
    is_large = (values > LARGEST) | (values < -LARGEST)
    if not is_large.any():
        return values
    if np.isfinite(values[is_large]).any():
        raise Refusal(f"The column {quoted(name)} has a number past {LARGEST:g}. Give it a larger unit.")
    return np.where(is_large, np.nan, values)


def measured(dataset: Dataset, name: str) -> Floats:
    """Its finite numbers, with dates in years."""
    values = finite_numbers(dataset, name)
    return in_years(values) if dates_in(dataset.column(name)) else values


def in_years(seconds: Floats) -> Floats:
    """Seconds since 1970, as years with a fraction."""
    return 1970 + seconds / _SECONDS_IN_A_YEAR


def case_rows(dataset: Dataset, count: str | None, is_whole: Mask) -> tuple[Ints, int]:
    """The row of each case among the whole rows, and how many rows are left out for a missing value."""
    if count is None:
        rows = np.flatnonzero(is_whole)
        return rows, dataset.rows - len(rows)
    counts, uncounted = counts_in(dataset.column(count), dataset)
    rows = np.flatnonzero(is_whole & ~uncounted)
    if (cases := int(counts[rows].sum())) > MAX_POINTS:
        raise Refusal(
            f"{quoted(count)} counts {cases:,} cases, which is past the limit of {MAX_POINTS:,} for a fit. "
            "Give that column another role."
        )
    return np.repeat(rows, counts[rows]), dataset.rows - len(rows)


def numbers_by_likeness(
    dataset: Dataset, target: str, values: Floats, *, as_classes: bool, progress: Progress = no_progress
) -> tuple[str, ...]:
    """The other columns of numbers, by the share of variance that each has in common with the target."""
    stride = max(1, dataset.rows // _LOOKED_AT)
    ranked = []
    y = values[::stride]
    for each in columns_of(dataset, progress=progress):
        progress(1)
        if not each.is_number or each.name == target:
            continue
        with suppress(Refusal):  # It is refused when it is chosen.
            x = finite_numbers(dataset, each.name)[::stride]
            both = ~(np.isnan(x) | np.isnan(y))
            shared = shared_variance(x[both], y[both], as_classes) * both.mean() if both.any() else 0
            shared /= 1 if len(np.unique(x)) > _FEW_VALUES else 2  # Rows hide one another on so few lines.
            ranked.append((each.exclusion not in (None, ExclusionReason.TIMES), -round(shared, 9), each.name))
    return tuple(name for _, _, name in sorted(ranked))


def number_names(dataset: Dataset | None) -> list[str]:
    """The names of the columns that hold numbers or dates."""
    return [each.name for each in columns_of(dataset) if each.is_number] if dataset else []


def target_values(
    dataset: Dataset, name: str, as_classes: bool, ignore_case: bool | None
) -> tuple[Floats, tuple[str, ...]]:
    """A target as numbers or as class codes, with NaN for what is missing; and the classes' names."""
    if not as_classes:
        return measured(dataset, name), ()
    classes = classes_in(dataset.column(name), ignore_case)
    if len(classes.names) > MAX_MAPPED_CLASSES:
        raise Refusal(
            f"{quoted(name)} has {len(classes.names):,} classes, and a map shows up to {MAX_MAPPED_CLASSES}. "
            "Choose another column to predict."
        )
    return np.where(classes.codes < 0, np.nan, classes.codes.astype(np.float64)), classes.names


@weak_lru_cache(size=2)
def ranked_features(
    dataset: Dataset,
    target: str,
    as_classes: bool,
    ignore_case: bool | None,
    *,
    progress: Progress = no_progress,
) -> tuple[str, ...]:
    """The columns of numbers, from the one that goes most with a target."""
    values = target_values(dataset, target, as_classes, ignore_case)[0]
    return numbers_by_likeness(dataset, target, values, as_classes=as_classes, progress=progress)
