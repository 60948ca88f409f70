"""The cases and the target's sum under each condition, or each two, within a subgroup."""

import math
from collections.abc import Callable
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.mining.bits import Bits, count_bits
from engine.mining.population import Population

_CELLS_PER_BLOCK = 8192
_WORDS_PER_STEP = 60_000
_MAX_FOR_BITS = 300
"""Of conditions. With more, matrix products repay the gathering of their operands."""
_MIN_CELLS_FOR_BINS = 20_000
_CONDITIONS_FOR_BINS = 8
"""For each attribute, on average. Histograms cost by the attribute, and the other ways by the condition."""
_MAX_BINS = 40
"""So that three bins fit in 16 bits."""
_TALLIES_KEPT = 20_000_000


class ConditionTally(Protocol):
    """A subgroup is `within`, in a form that only its tally knows."""

    everything: NDArray[Any]

    def narrowed(self, within: NDArray[Any], condition: int) -> NDArray[Any]:
        """The part of `within` that also meets a condition."""

    def singles(self, within: NDArray[Any], options: Ints) -> Floats:
        """Six rows: cases, sum, the excess that lies above and below the mean, and their squares per case."""

    def pairs(self, within: NDArray[Any], options: Ints) -> tuple[Floats, Floats]:
        """The cases and the target's sum under each two of the options, within a part."""


def tally_for(population: Population, tick: Callable[[], None]) -> ConditionTally:
    """The quickest way of counting for a population: by histograms, by bitsets or by products of matrices."""
    cells = len(population.cases)
    conditions = len(population.kinds)
    bins = [each.meets.shape[1] for each in population.attributes]
    if (
        cells >= _MIN_CELLS_FOR_BINS
        and conditions >= _CONDITIONS_FOR_BINS * len(bins)
        and max(bins) <= _MAX_BINS
    ):
        return _ByBins(population, tick)
    is_plain = population.is_binary and population.counts is None
    is_small = conditions <= _MAX_FOR_BITS and len(population.values) <= 4 * cells
    return _ByBits(population, tick) if is_plain and is_small else _ByProducts(population, tick)


def _facts(population: Population) -> Floats:
    """The six rows of `singles`, by cell."""
    excess = population.excess(population.cases, population.sums)
    sides = [np.maximum(side * excess, 0) for side in (1, -1)]
    return np.array(
        [population.cases, population.sums, *sides, *(each**2 / population.cases for each in sides)]
    )


class _ByBins:
    """For a few numbers and many cells. A subgroup is the numbers of its conditions.

    Subgroups that differ only in their last cut share one histogram, by the bins of that cut's attribute.
    """

    def __init__(self, population: Population, tick: Callable[[], None]) -> None:
        self.population = population
        self.tick = tick
        self.everything = np.empty(0, dtype=np.int64)
        self.facts = _facts(population)
        self.starts = np.cumsum([0, *(len(each.meets) for each in population.attributes)])
        size = max(each.meets.shape[1] for each in population.attributes) * len(population.kinds) ** 2
        self.by_bin = lru_cache(max(2, _TALLIES_KEPT // size))(self._by_bin)

    def narrowed(self, within: Ints, condition: int) -> Ints:
        return np.append(within, condition)

    def singles(self, within: Ints, options: Ints) -> Floats:
        return self._under(within, 1)[:, options]

    def pairs(self, within: Ints, options: Ints) -> tuple[Floats, Floats]:
        cases, sums = self._under(within, 2)[:, options[:, None], options]
        return cases, sums

    def _under(self, within: Ints, further: int) -> Floats:
        if not len(within):
            return np.asarray(self.by_bin((), 0, further).sum(axis=0))
        place, own = self.population.owners[within[-1]]
        by_bin = self.by_bin(tuple(within[:-1].tolist()), place, further)
        return np.asarray(by_bin[self.population.attributes[place].meets[own]].sum(axis=0))

    def _by_bin(self, conditions: tuple[int, ...], place: int, further: int) -> Floats:
        """Under some conditions: by an attribute's bin, by fact, and by each of one or two further ones."""
        attributes = self.population.attributes
        cells = np.flatnonzero(self.population.cover(conditions))
        facts = self.facts[: 6 if further == 1 else 2].take(cells, axis=1)
        bins = [each.bins.take(cells).astype(np.uint16) for each in attributes]
        widths = [each.meets.shape[1] for each in attributes]
        tallies = np.empty((widths[place], len(facts), *[self.starts[-1]] * further))
        for others in combinations_with_replacement(range(len(attributes)), further):
            self.tick()
            shape = [widths[each] for each in (place, *others)]
            keys = bins[place]
            for each in others:
                keys = keys * widths[each] + bins[each]
            wide = keys.astype(np.int64)
            cube = np.stack([np.bincount(wide, each, math.prod(shape)).reshape(shape) for each in facts], 1)
            for each in others:
                cube = np.moveaxis(cube, 2, -1) @ attributes[each].meets.T
            spans = [slice(self.starts[each], self.starts[each + 1]) for each in others]
            tallies[:, :, *spans] = cube
            tallies[:, :, *reversed(spans)] = cube.swapaxes(2, -1)
        return tallies


class _ByProducts:
    """For any target. A subgroup is the numbers of its cells."""

    def __init__(self, population: Population, tick: Callable[[], None]) -> None:
        self.population = population
        self.tick = tick
        self.everything = np.arange(len(population.cases))
        self.kind: type[np.floating] = (
            np.float32 if population.is_binary and population.total < 2**24 else np.float64
        )
        self.facts = _facts(population).T.copy()

    def narrowed(self, within: Ints, condition: int) -> Ints:
        return np.asarray(within[self.population.table[within, condition]])

    def singles(self, within: Ints, options: Ints) -> Floats:
        return sum(
            (self.facts[block].T @ self.population.table[block][:, options] for block in _blocks(within)),
            np.zeros((6, len(options))),
        )

    def pairs(self, within: Ints, options: Ints) -> tuple[Floats, Floats]:
        population = self.population
        size = len(options)
        cases = np.zeros((size, size))
        sums = np.zeros((size, size))
        for block in _blocks(within):
            self.tick()
            meets: NDArray[np.floating] = population.table[block][:, options].astype(self.kind)
            for tally, weights in ((cases, population.cases[block]), (sums, population.sums[block])):
                own = meets if weights.all() else meets[weights != 0]
                is_plain = bool(np.all(weights[weights != 0] == 1))
                tally += own.T @ (own if is_plain else own * weights[weights != 0, None].astype(self.kind))
        return cases, sums


class _ByBits:
    """For a class. A subgroup is a bit for each row, with the positives in words of their own."""

    def __init__(self, population: Population, tick: Callable[[], None]) -> None:
        self.tick = tick
        sides = [population.cells[population.values == value] for value in (1, 0)]
        words = [-(-len(cells) // 64) for cells in sides]
        packed = np.zeros((len(population.kinds), 8 * sum(words)), dtype=np.uint8)
        first = 0
        for each in population.attributes:
            for start, cells in zip((0, 8 * words[0]), sides, strict=True):
                own = np.packbits(each.meets.take(each.bins[cells], axis=1), axis=1)
                packed[first : first + len(own), start : start + own.shape[1]] = own
            first += len(each.meets)
        self.bits = packed.view(np.uint64)
        self.positive_words = words[0]
        self.everything = ~np.zeros(sum(words), dtype=np.uint64)
        self.above = len(sides[1])
        self.below = len(sides[0])

    def narrowed(self, within: Bits, condition: int) -> Bits:
        return np.asarray(within & self.bits[condition])

    def singles(self, within: Bits, options: Ints) -> Floats:
        cases, sums = self._counted(self.bits[options] & within)
        above = sums * self.above
        below = (cases - sums) * self.below
        return np.array([cases, sums, above, below, above * self.above, below * self.below])

    def pairs(self, within: Bits, options: Ints) -> tuple[Floats, Floats]:
        own = self.bits[options] & within
        tallies = np.zeros((2, len(options), len(options)))
        step = max(1, _WORDS_PER_STEP // max(own.size, 1))
        for start in range(0, len(own), step):
            self.tick()
            tallies[:, start : start + step, start:] = self._counted(
                own[start : start + step, None] & own[start:]
            )
        cases, sums = np.maximum(tallies, tallies.swapaxes(1, 2))
        return cases, sums

    def _counted(self, bits: Bits) -> tuple[Floats, Floats]:
        positives = count_bits(bits[..., : self.positive_words]).astype(np.float64)
        negatives = count_bits(bits[..., self.positive_words :])
        return positives + negatives, positives


def _blocks(cells: Ints) -> list[Ints]:
    return [cells[start : start + _CELLS_PER_BLOCK] for start in range(0, len(cells), _CELLS_PER_BLOCK)]
