"""The numbers that a project's regressions are about: a target, and a column to plot it against."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.cache import kept_with_owner
from engine.data.column_profiles import Candidate, Flaw, survey
from engine.data.dataset import Dataset
from engine.data.feature_columns import numbers_of
from engine.data.target import counts_in, no_target
from engine.data.values.dates import dates_in
from engine.formatting import quoted
from engine.project.project import Project
from engine.refusal import Refusal

LARGEST = 1e100
"""Squares, and sums of them, must not overflow."""
MOST_POINTS = 20_000_000
"""Each case of a count column is fitted as a point of its own."""
_LOOKED_AT = 20_000
_FEW_VALUES = 12
_SECONDS_IN_A_YEAR = 31_556_952


@dataclass(frozen=True, eq=False)
class Points:
    """The cases that have both numbers, finite."""

    x: Floats
    y: Floats
    x_name: str
    y_name: str
    left_out: int
    """In rows."""


@kept_with_owner(size=1)
def columns_of(dataset: Dataset) -> tuple[Candidate, ...]:
    """Which are numbers, and which are no features unless they are named."""
    return survey(no_target(dataset), dataset.columns, dataset.settled)


def number_names(project: Project) -> list[str]:
    dataset = project.own_dataset
    return [each.name for each in columns_of(dataset) if each.is_number] if dataset else []


@kept_with_owner(size=8)
def finite_numbers(dataset: Dataset, name: str) -> Floats:
    """NaN where a cell is missing or infinite."""
    values = numbers_of(dataset.column(name), dataset)
    values = np.where(np.isinf(values), np.nan, values) if np.isinf(values).any() else values
    if np.any(np.abs(values) > LARGEST):
        raise Refusal(f"The column {quoted(name)} has a number past {LARGEST:g}. Give it a larger unit.")
    return values


def measured(dataset: Dataset, name: str) -> Floats:
    """Its finite numbers, with dates in years."""
    values = finite_numbers(dataset, name)
    return in_years(values) if dates_in(dataset.column(name)) else values


def in_years(seconds: Floats) -> Floats:
    return 1970 + seconds / _SECONDS_IN_A_YEAR


def case_rows(dataset: Dataset, count: str | None, is_whole: Mask) -> tuple[Ints, int]:
    """The row of each case among the whole rows, and how many rows are left out for a missing value."""
    if count is None:
        rows = np.flatnonzero(is_whole)
        return rows, dataset.rows - len(rows)
    counts, uncounted = counts_in(dataset.column(count), dataset)
    rows = np.flatnonzero(is_whole & ~uncounted)
    if (cases := int(counts[rows].sum())) > MOST_POINTS:
        raise Refusal(
            f"{quoted(count)} counts {cases:,} cases, which is past the limit of {MOST_POINTS:,} for a fit. "
            "Give that column another role."
        )
    return np.repeat(rows, counts[rows]), dataset.rows - len(rows)


def target_of(project: Project) -> str | None:
    dataset, name = project.own_dataset, project.regression.target
    return name if dataset and name in dataset.names else None


def feature_of(project: Project) -> str | None:
    dataset, target, view = project.own_dataset, target_of(project), project.regression
    if dataset is None or target is None:
        return None
    if view.feature in dataset.names and view.feature != target:
        return view.feature
    return _closest_to(dataset, target, (*view.predictions, project.roles.count))


def points_of(project: Project) -> Points | None:
    """From the data, never the sandbox. None until a target is chosen that has a number beside it."""
    dataset, target, feature = project.own_dataset, target_of(project), feature_of(project)
    return _points(dataset, feature, target, project.roles.count) if dataset and target and feature else None


@kept_with_owner(size=2)
def _points(dataset: Dataset, feature: str, target: str, count: str | None) -> Points:
    x, y = measured(dataset, feature), measured(dataset, target)
    rows, left_out = case_rows(dataset, count, ~(np.isnan(x) | np.isnan(y)))
    return Points(x[rows], y[rows], feature, target, left_out)


@kept_with_owner(size=2)
def _closest_to(dataset: Dataset, target: str, taken: tuple[str | None, ...]) -> str | None:
    ranked = numbers_by_likeness(dataset, target, finite_numbers(dataset, target), as_classes=False)
    return next((name for name in ranked if name not in taken), None)


def numbers_by_likeness(
    dataset: Dataset, target: str, values: Floats, *, as_classes: bool
) -> tuple[str, ...]:
    """The other columns of numbers, by the share of variance that each has in common with the target."""
    stride, ranked = max(1, dataset.rows // _LOOKED_AT), []
    y = values[::stride]
    for each in (each for each in columns_of(dataset) if each.is_number and each.name != target):
        with suppress(Refusal):  # It is refused when it is chosen.
            x = finite_numbers(dataset, each.name)[::stride]
            both = ~(np.isnan(x) | np.isnan(y))
            shared = _in_common(x[both], y[both], as_classes) * both.mean() if both.any() else 0
            shared /= 1 if len(np.unique(x)) > _FEW_VALUES else 2  # Rows hide one another on so few lines.
            ranked.append((each.flaw not in (None, Flaw.TIMES), -round(shared, 9), each.name))
    return tuple(name for _, _, name in sorted(ranked))


def _in_common(x: Floats, targets: Floats, as_classes: bool) -> float:
    if not np.ptp(x) or not np.ptp(targets):
        return 0
    x = (x - x.mean()) / np.ptp(x)
    if as_classes:
        codes = targets.astype(np.int64)
        return float((np.bincount(codes, x) ** 2 / np.maximum(np.bincount(codes), 1)).sum() / (x @ x))
    y = (targets - targets.mean()) / np.ptp(targets)
    return float((x @ y) ** 2 / (x @ x) / (y @ y))
