"""Conditions on columns, as subgroups and the items of a table are made of."""

import math
from dataclasses import dataclass
from decimal import ROUND_CEILING, Context, Decimal
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.data.dataset import Column, Dataset
from engine.data.feature_columns import is_numeric, numbers_of
from engine.data.rows.filter_language import spelled
from engine.data.values.categories import categories_in, settled_categories
from engine.data.values.dates import date_text, dates_in
from engine.formatting import shortest
from engine.mining.population import Attribute

MAX_VALUES = 200
"""Of a category, the commonest."""


@dataclass(frozen=True)
class Condition:
    """A test of one column: against a category, against a cut, or for a missing value."""

    column: str
    test: Literal["=", "<=", ">", "is missing", "is not missing"]
    value: str = ""
    number: float | None = None

    def __str__(self) -> str:
        return self.readable if self._is_about_gaps else f"{self.column}{self.test}{self.value}"

    @property
    def _is_about_gaps(self) -> bool:
        return self.test.endswith("missing")

    @property
    def readable(self) -> str:
        return f"{self.column} {self.test.replace('<=', '≤')} {self.value}".rstrip()

    @property
    def as_typed(self) -> str:
        test = f"{spelled(self.column)} {self.test}"
        return test if self._is_about_gaps else f"{test} {spelled(self.value)}"

    def rows_in(self, dataset: Dataset, ignore_case: bool | None) -> Mask:
        """The rows that meet it."""
        column = dataset.column(self.column)
        if self._is_about_gaps:
            is_number = is_numeric(column, dataset.settled)
            gaps = (
                np.isnan(numbers_of(column, dataset))
                if is_number
                else categories_in(column, ignore_case).codes == 0
            )
            return np.asarray(gaps == (self.test == "is missing"))
        if self.number is None:
            own = categories_in(column, ignore_case)
            return np.asarray(own.codes == (own.names.index(self.value) if self.value in own.names else -1))
        values = numbers_of(column, dataset)
        return values <= self.number if self.test == "<=" else values > self.number


def attribute_of(
    column: Column,
    dataset: Dataset,
    rows: Ints,
    counts: Ints | None,
    ignore_case: bool | None,
    *,
    with_gaps: bool = False,
) -> tuple[Attribute, list[Condition]]:
    """Numbers are cut at their deciles among these rows. A missing value meets only `is missing`."""
    if is_numeric(column, dataset.settled):
        values = numbers_of(column, dataset)[rows]
        cuts = quantile_cuts(values, 10, counts)
        places = np.arange(len(cuts) + 2)
        at_most = places <= np.arange(len(cuts))[:, None]
        meets = np.vstack((at_most, ~at_most & (places <= len(cuts))))
        kinds = np.repeat([0, 1], len(cuts))
        tests: tuple[Literal["<=", ">"], ...] = ("<=", ">")
        conditions = [
            Condition(column.name, test, cut_text(column, cut), cut)
            for test in tests
            for cut in cuts.tolist()
        ]
        if with_gaps and 0 < np.count_nonzero(np.isnan(values)) < len(values):
            # Or what the gaps do would be put down to a threshold.
            meets = np.vstack((meets, places > len(cuts), places <= len(cuts)))
            kinds = np.append(kinds, (0, 1))
            conditions += [Condition(column.name, "is missing"), Condition(column.name, "is not missing")]
        return Attribute(binned(values, cuts), meets, kinds), conditions
    own = settled_categories(column, ignore_case)
    sizes = np.bincount(own.codes[rows], counts, len(own.names))
    is_offered = (sizes > 0) & (sizes < sizes.sum()) & (with_gaps | (np.arange(len(sizes)) > 0))
    if is_offered.sum() > MAX_VALUES:
        is_offered &= sizes > np.sort(sizes[is_offered])[-MAX_VALUES - 1]
    codes = np.flatnonzero(is_offered)
    # The commonest first, so that a value's spelling hardly ever sets the order.
    codes = codes[np.argsort(-sizes[codes], kind="stable")]
    bins = np.full(len(sizes), len(codes), dtype=np.int16)
    bins[codes] = np.arange(len(codes))
    attribute = Attribute(
        bins[own.codes[rows]],
        np.eye(len(codes), len(codes) + 1, dtype=bool),
        np.zeros(len(codes), dtype=np.int64),
    )
    return attribute, [
        Condition(column.name, "=", own.names[code]) if code else Condition(column.name, "is missing")
        for code in codes
    ]


def quantile_cuts(values: Floats, parts: int, counts: Ints | None = None) -> Floats:
    """Values of the data, each with something above it. With few distinct values, all of them.

    A value of many digits gives way to a shorter number that parts the same values.

    >>> quantile_cuts(np.array([0.4550356656, 0.4572, 3.1415, 4]), 4).tolist()
    [0.456, 0.4572, 3.1415]
    """
    is_there = ~np.isnan(values)
    distinct, sizes = np.unique(values[is_there], return_counts=True)
    cuts = np.arange(len(distinct) - 1)
    if len(distinct) > parts:
        if counts is not None:
            sizes = np.bincount(distinct.searchsorted(values[is_there]), counts[is_there])
        reached = np.cumsum(sizes)
        cuts = np.unique(
            np.minimum((reached * parts).searchsorted(reached[-1] * np.arange(1, parts)), cuts[-1])
        )
    return np.array(list(map(_shortened, distinct[cuts].tolist(), distinct[cuts + 1].tolist())))


def _shortened(value: float, above: float) -> float:
    if not math.isfinite(value) or value.is_integer() or float(f"{value:.6g}") == value:
        return value
    shorter = (float(Context(digits, ROUND_CEILING).plus(Decimal(value))) for digits in range(3, 17))
    return next((each for each in shorter if each < above), value)


def binned(values: Floats, cuts: Floats) -> NDArray[np.int16]:
    """Up to and with each cut, then above the last, then missing."""
    return np.where(np.isnan(values), len(cuts) + 1, cuts.searchsorted(values)).astype(np.int16)


def cut_text(column: Column, cut: float) -> str:
    """A cut as it is written: a date or a number."""
    return date_text(cut) if dates_in(column) else shortest(cut)
