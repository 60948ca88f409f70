"""The cases and the target's sum under each condition, or each two, within a subgroup."""

from collections.abc import Callable
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.mining.bits import Bits
from engine.mining.population import Population

_CELLS_PER_BLOCK = 8192
_WORDS_PER_STEP = 60_000
_MAX_FOR_BITS = 300
"""Of conditions. With more, matrix products repay the gathering of their operands."""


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
    """The quicker way of counting for a population: by bitsets, or by products of matrices."""
    is_plain = population.is_binary and population.counts is None
    is_small = len(population.kinds) <= _MAX_FOR_BITS and len(population.values) <= 4 * len(population.cases)
    return _ByBits(population, tick) if is_plain and is_small else _ByProducts(population, tick)


class _ByProducts:
    """For any target. A subgroup is the numbers of its cells."""

    def __init__(self, population: Population, tick: Callable[[], None]) -> None:
        self.population = population
        self.tick = tick
        self.everything = np.arange(len(population.cases))
        self.kind: type[np.floating] = (
            np.float32 if population.is_binary and population.total < 2**24 else np.float64
        )
        excess = population.excess(population.cases, population.sums)
        sides = [np.maximum(side * excess, 0) for side in (1, -1)]
        self.facts = np.column_stack(
            (population.cases, population.sums, *sides, *(each**2 / population.cases for each in sides))
        )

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
        ones = np.bitwise_count(bits)
        positives, negatives = (
            each.sum(axis=-1, dtype=np.uint32).astype(np.float64)
            for each in (ones[..., : self.positive_words], ones[..., self.positive_words :])
        )
        return positives + negatives, positives


def _blocks(cells: Ints) -> list[Ints]:
    return [cells[start : start + _CELLS_PER_BLOCK] for start in range(0, len(cells), _CELLS_PER_BLOCK)]
