"""Rows of features, and their encoding. An encoder learns only from the rows that it is fitted on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.progress import Progress, no_progress

Codes = NDArray[np.int32]

MAX_LEVELS = 100
"""A category's rarer values are taken together."""
_LARGEST_ENCODED = 1e30
"""Within the 32-bit floats of scikit-learn's trees."""
_ROWS_FOR_SPREAD = 10_000
_MAX_SIDE_BY_SIDE = 100
"""Blocks get no shorter for more columns than this, or the loop over them would take all the time."""


@dataclass(frozen=True, eq=False)
class Features:
    """A matrix of numbers and a matrix of category codes, with a row for each case."""

    numbers: Floats
    """Rows by columns, with NaN for missing."""
    categories: Codes
    """Rows by columns. Missing is 0, a value like any other."""

    def __len__(self) -> int:
        return len(self.numbers)

    def __getitem__(self, rows: Ints | slice) -> "Features":
        return Features(self.numbers[rows], self.categories[rows])

    @classmethod
    def of_numbers(cls, numbers: Floats) -> "Features":
        """Features that are all numbers."""
        return cls(numbers, np.empty((len(numbers), 0), dtype=np.int32))

    @property
    def columns(self) -> "FeatureColumns":
        return FeatureColumns(tuple(self.numbers.T), tuple(self.categories.T), len(self))


@dataclass(frozen=True, eq=False)
class FeatureColumns:
    """Features as a data set holds them, an array for each. Only the rows that are asked for are copied."""

    numbers: tuple[Floats, ...]
    categories: tuple[Codes, ...]
    rows: int

    def __len__(self) -> int:
        return self.rows

    def __getitem__(self, rows: Ints | slice) -> Features:
        return self.take(np.arange(*rows.indices(self.rows)) if isinstance(rows, slice) else rows)

    def take(self, rows: Ints, progress: Progress = no_progress) -> Features:
        """Some of the rows, as matrices."""
        numbers = np.empty((len(rows), len(self.numbers)))
        categories = np.empty((len(rows), len(self.categories)), dtype=np.int32)
        for block in blocks(len(rows), min(len(self.numbers), _MAX_SIDE_BY_SIDE)):
            progress(block.start / len(rows))
            for place, values in enumerate(self.numbers):
                numbers[block, place] = values[rows[block]]
            for place, codes in enumerate(self.categories):
                categories[block, place] = codes[rows[block]]
        return Features(numbers, categories)

    @property
    def widest_encoding(self) -> int:
        """The most columns that an encoder can make of them."""
        levels = sum(min(int(each.max(initial=0)) + 1, MAX_LEVELS) for each in self.categories)
        return len(self.numbers) + sum(bool(np.isnan(each).any()) for each in self.numbers) + levels


@dataclass(frozen=True, eq=False)
class Encoder:
    """Gives the scaled numbers, then a flag for each that has gaps, then a 0/1 column for each level."""

    lows: Floats
    highs: Floats
    """What infinite values become."""
    fills: Floats
    centres: Floats
    spreads: Floats
    gappy: Ints
    levels: tuple[Codes, ...]

    @classmethod
    def fitted(
        cls, features: Features, *, for_trees: bool = False, progress: Progress = no_progress
    ) -> "Encoder":
        """Scales by the standard deviation, or for trees by a spread that no outlier can blow up."""
        described = []
        levels = []
        for values in features.numbers.T:
            progress(0)
            described.append(_describe(np.ascontiguousarray(values), for_trees))
        for codes in features.categories.T:
            progress(0)
            levels.append(_common_levels(codes))
        lows, highs, fills, centres, spreads, gaps = np.array(described).reshape(-1, 6).T
        return cls(lows, highs, fills, centres, spreads, np.flatnonzero(gaps), tuple(levels))

    def numbers(self, features: Features) -> Floats:
        """The numbers, with gaps filled and scaled as in training."""
        values = features.numbers
        if not np.isfinite(values).all():
            ends = np.where(values > 0, self.highs, self.lows)
            values = np.where(np.isnan(values), self.fills, np.where(np.isinf(values), ends, values))
        with np.errstate(over="ignore"):
            scaled = values - self.centres
            scaled /= self.spreads
        return np.clip(scaled, -_LARGEST_ENCODED, _LARGEST_ENCODED, out=scaled)

    def gaps(self, features: Features) -> NDArray[np.bool_]:
        """Where numbers are missing, in the columns that had gaps in training."""
        return np.isnan(features.numbers[:, self.gappy])

    def places(self, features: Features) -> Codes:
        """Each category's position among its levels, or one past the end for any other value."""
        found = np.empty_like(features.categories)
        for column, levels in enumerate(self.levels):
            codes = features.categories[:, column]
            lookup = np.full(max(codes.max(initial=0), levels.max(initial=0)) + 1, len(levels), np.int32)
            lookup[levels] = np.arange(len(levels))
            found[:, column] = lookup[codes]
        return found

    def matrix(
        self, features: Features, dtype: type = np.float64, progress: Progress = no_progress
    ) -> NDArray[Any]:
        """The whole encoding: the numbers, their gaps, and a column for each level."""
        numbers = len(self.fills)
        *starts, width = np.cumsum([numbers + len(self.gappy), *map(len, self.levels)]).tolist()
        # With nothing to go by, one empty column lets every learner give the classes' shares.
        matrix = np.zeros((len(features), max(width, 1)), dtype=dtype)
        for block in blocks(len(features), min(width, _MAX_SIDE_BY_SIDE)):
            progress(block.start / len(features))
            own = features[block]
            encoded = matrix[block]
            encoded[:, :numbers] = self.numbers(own)
            encoded[:, numbers : numbers + len(self.gappy)] = self.gaps(own)
            for start, places, levels in zip(starts, self.places(own).T, self.levels, strict=True):
                rows = np.flatnonzero(places < len(levels))
                encoded[rows, start + places[rows]] = 1
        return matrix


def _describe(values: Floats, for_trees: bool) -> tuple[float, ...]:
    is_finite = np.isfinite(values)
    finite = values if is_finite.all() else values[is_finite]
    has_gaps = finite is not values and bool(np.isnan(values).any())
    if not len(finite):
        return -1, 1, 0, 0, 1, has_gaps
    low = float(finite.min())
    high = float(finite.max())
    # Squares of the values themselves could overflow.
    size = max(abs(low), abs(high)) or 1.0
    shrunk = finite / size
    fill = float(np.median(shrunk)) * size
    if low == high:
        return low, high, low, low, size, has_gaps
    if for_trees and len(distinct := np.unique(shrunk[:: 1 + len(shrunk) // _ROWS_FOR_SPREAD])) > 1:
        return low, high, fill, fill, float(np.median(np.diff(distinct)) / 2 * size) or size, has_gaps
    return low, high, fill, float(shrunk.mean()) * size, float(shrunk.std()) * size or size, has_gaps


def _common_levels(codes: Codes) -> Codes:
    """Values seen twice or more, the commonest first. Their spelling settles neither a cut nor the order."""
    sizes = np.bincount(codes)
    too_rare = max(1, np.sort(sizes)[-MAX_LEVELS - 1] if len(sizes) > MAX_LEVELS else 0)
    first_rows = first_places(codes, len(sizes))
    kept = np.flatnonzero(sizes > too_rare)
    return kept[np.lexsort((first_rows[kept], -sizes[kept]))].astype(np.int32)


def first_places(codes: NDArray[np.integer], count: int) -> Ints:
    """Where each of `count` codes first occurs, or 0 if it never does."""
    first = np.zeros(count, dtype=np.int64)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first


def shared_variance(x: Floats, targets: Floats, as_classes: bool) -> float:
    """The share of the variance of x that the targets account for: r², or η² if they are classes' codes."""
    if not np.ptp(x) or not np.ptp(targets):
        return 0
    x = (x - x.mean()) / np.ptp(x)
    if as_classes:
        codes = targets.astype(np.int64)
        return float((np.bincount(codes, x) ** 2 / np.maximum(np.bincount(codes), 1)).sum() / (x @ x))
    y = (targets - targets.mean()) / np.ptp(targets)
    return float((x @ y) ** 2 / (x @ x) / (y @ y))
