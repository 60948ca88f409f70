"""Cells of rows that meet the same conditions, and the measures of a subgroup of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask, weights_of
from engine.mining.numbering import numbered
from engine.mining.rarity import Rarity
from engine.progress import Progress, no_progress, part


@dataclass(frozen=True, eq=False)
class Attribute:
    """A column as bins, and the conditions that can be put to it."""

    bins: NDArray[np.int16]
    meets: Mask
    """By condition and bin."""
    kinds: Ints
    """Two conditions of one kind never go together. A number has two kinds: its bounds."""
    tails: int = 0
    """So many conditions, the last, pick out a number's tails."""

    def without_tails(self) -> "Attribute":
        """Bins that only the tails told apart become one."""
        if not self.tails:
            return self
        meets, merged = np.unique(self.meets[: -self.tails], axis=1, return_inverse=True)
        return Attribute(merged.astype(np.int16)[self.bins], meets, self.kinds[: -self.tails])


class Quality(Enum):
    """The measures that subgroups can be ranked by."""

    WRACC = "WRAcc"
    AVERAGE_RECALL = "average recall"
    CHI_SQUARED = "chi-squared"
    PRECISION = "precision"


@dataclass(frozen=True, eq=False)
class Population:
    """The cases in each cell, with the target's sum and its sum of squares."""

    attributes: tuple[Attribute, ...]
    """With a bin for each cell."""
    cases: Floats
    sums: Floats
    """Of the target: 0 or 1 for a class, and for a number its standard deviations from the mean."""
    squares: Floats
    is_binary: bool
    values: Floats
    cells: Ints
    counts: Ints | None
    """These three are by row."""

    @classmethod
    def of(
        cls,
        attributes: Sequence[Attribute],
        values: Floats,
        counts: Ints | None,
        progress: Progress = no_progress,
        *,
        is_binary: bool,
    ) -> "Population":
        """Groups the rows into cells."""
        keys = np.zeros(len(values), dtype=np.int64)
        size = 1
        for each in attributes:
            progress(0)
            if size * each.meets.shape[1] > 2**62:
                size, keys = numbered(keys, part(progress, 0, 0))
            keys *= each.meets.shape[1]
            keys += each.bins
            size *= each.meets.shape[1]
        size, cells = numbered(keys, progress)
        members = np.empty(size, dtype=np.int64)  # A row of each cell.
        members[cells] = np.arange(len(cells))
        tallies = []
        for power in (0, 1, 2):
            progress(1)
            terms = values**power if counts is None else counts * values**power
            tallies.append(np.bincount(cells, terms).astype(np.float64))
        cases, sums, squares = tallies
        own = tuple(replace(each, bins=each.bins[members]) for each in attributes)
        return cls(own, cases, sums, squares, is_binary, values, cells, counts)

    @classmethod
    def undivided(cls, total: float, mean: float, variance: float, *, is_binary: bool) -> "Population":
        """One cell and no rows: enough to measure any subgroup, and small enough to keep."""
        cases, sums, squares = total * np.array([[1], [mean], [variance + mean**2]])
        sums = sums.round(6)  # A class's is a whole number, so that equal measures come out equal.
        return cls((), cases, sums, squares, is_binary, np.empty(0), np.empty(0, dtype=np.int64), None)

    def by_rank(self) -> "Population":
        """With a number's normal scores in place of its values. Tied values share the mean of theirs."""
        if self.is_binary:
            return self
        from scipy.special import ndtri

        weights = weights_of(self.counts, len(self.values))
        places = np.unique(self.values, return_inverse=True)[1]
        shares = np.bincount(places, weights) / self.total
        densities = np.exp(-(ndtri(np.clip(np.cumsum(shares[:-1]), 0, 1)) ** 2) / 2)
        scores = -np.diff(densities, prepend=0, append=0) / shares
        values = (scores / (float(shares @ scores**2) ** 0.5 or 1))[places]
        sums, squares = (
            np.bincount(self.cells, weights * values**power).astype(np.float64) for power in (1, 2)
        )
        return replace(self, sums=sums, squares=squares, values=values)

    @cached_property
    def total(self) -> float:
        return float(self.cases.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.sums.sum()) / self.total

    @cached_property
    def variance(self) -> float:
        return max(float(self.squares.sum()) / self.total - self.mean**2, 0)

    @cached_property
    def owners(self) -> list[tuple[int, int]]:
        """For each condition, its attribute and its place there."""
        return [(place, own) for place, each in enumerate(self.attributes) for own in range(len(each.meets))]

    @cached_property
    def kinds(self) -> Ints:
        return np.concatenate(
            [
                np.empty(0, dtype=np.int64),
                *(2 * place + each.kinds for place, each in enumerate(self.attributes)),
            ]
        )

    @cached_property
    def is_tail(self) -> Mask:
        """By condition."""
        return np.array(
            [
                own >= len(each.meets) - each.tails
                for each in self.attributes
                for own in range(len(each.meets))
            ],
            dtype=bool,
        )

    @cached_property
    def without_tails(self) -> "Population":
        """The same cells, and the other conditions in their order."""
        return replace(self, attributes=tuple(each.without_tails() for each in self.attributes))

    @cached_property
    def table(self) -> Mask:
        """By cell and condition."""
        return np.column_stack(
            [
                np.empty((len(self.cases), 0), dtype=bool),
                *(each.meets.T[each.bins] for each in self.attributes),
            ]
        )

    def cover(self, conditions: Sequence[int]) -> Mask:
        """The cells that meet all of the conditions."""
        cover = np.ones(len(self.cases), dtype=bool)
        for condition in conditions:
            place, own = self.owners[condition]
            cover &= self.attributes[place].meets[own].take(self.attributes[place].bins)
        return cover

    def excess(self, cases: Floats, sums: Floats) -> Floats:
        """The sum beyond what the mean would give, times the total. For a class it is a whole number."""
        return sums * self.total - cases * float(self.sums.sum())

    def quality(self, measure: Quality, cases: Floats, sums: Floats) -> Floats:
        """Signed: above 0 where the target is higher than in the population.

        For a number, WRAcc is the coverage times the gap in means, and precision is that gap.
        """
        excess = self.excess(cases, sums)
        total = self.total
        match measure:
            case Quality.WRACC:
                return excess / total**2
            case Quality.AVERAGE_RECALL:
                return excess / (2 * total**2 * (self.variance or 1))
            case Quality.PRECISION:
                return excess / (total * np.maximum(cases, 1))
        return (
            np.sign(excess)
            * excess**2
            / (total * (self.variance or 1) * np.maximum(cases * (total - cases), 1))
        )

    def surprise(
        self, cases: Floats, sums: Floats, all_cases: Floats | float, all_sums: Floats | float
    ) -> Floats:
        """How unlike the rest of a wider group a part of it is: signed, and near χ² on one degree by chance.

        It is the likelihood ratio's G, which unlike χ² does not overrate a few rare cases or outliers.
        For a number it never exceeds the squared z, on which the search's bounds rest.
        """
        rest = all_cases - cases
        excess = sums * all_cases - cases * all_sums
        whole = self._fit(np.asarray(all_cases), np.asarray(all_sums))
        size = 2 * np.maximum(self._fit(cases, sums) + self._fit(rest, all_sums - sums) - whole, 0)
        if not self.is_binary:
            size = np.minimum(
                size, excess**2 / (np.maximum(all_cases * cases * rest, 1) * (self.variance or 1))
            )
        return np.asarray(np.sign(excess) * size)

    def _fit(self, cases: Floats, sums: Floats) -> Floats:
        """The log-likelihood of a group's targets under its own mean, but for a term that cancels."""
        if self.is_binary:
            return _xlogx(sums) + _xlogx(cases - sums) - _xlogx(cases)
        return cases * self._rarity.rate(sums / np.maximum(cases, 1))

    @cached_property
    def _rarity(self) -> Rarity:
        return Rarity.of(self.values, self.counts)


def _xlogx(counts: Floats) -> Floats:
    return np.asarray(counts * np.log(np.maximum(counts, 1)))


def mean_and_deviation(values: Floats, weights: Floats | None) -> tuple[float, float]:
    """The mean and the standard deviation, without overflow. A deviation of 0 is given as 1."""
    size = float(max(values.max(), -values.min()))
    gaps = values / size
    centre = float(np.average(gaps, weights=weights))
    gaps -= centre
    gaps *= gaps
    return centre * size, float(np.average(gaps, weights=weights)) ** 0.5 * size or 1.0
