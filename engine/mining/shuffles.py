"""How surprising a subgroup the whole search finds by chance, when the target is shuffled over the cases."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, islice
from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.mining.population import Attribute, Population
from engine.mining.subgroup_search import Direction
from engine.progress import Progress

ALPHA = 0.05
SHUFFLES = (199, 99)
"""The first that the work allows."""
_MAX_WORK = 1.2e10
_MAX_CUBE = 100_000
_MAX_VALUES = 10_000_000

Singles = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Chance:
    """By shuffling if there are `greatest`, and otherwise by Bonferroni's bound over `tries` subgroups."""

    greatest: Floats | None
    """The greatest surprise in each shuffle, ascending."""
    tries: float

    @property
    def least_surprise(self) -> float:
        """What a subgroup needs for p ≤ 5%."""
        if self.greatest is None:
            return chi_squared_at(ALPHA / self.tries)
        return float(self.greatest[-round(ALPHA * (len(self.greatest) + 1))]) * (1 + 1e-5) + 1e-9

    def p(self, surprise: float) -> float:
        """The chance that the whole search finds as great a surprise in shuffled data."""
        if self.greatest is None:
            return min(1.0, self.tries * math.erfc(math.sqrt(abs(surprise) / 2)) / 2)
        return (1 + int(np.sum(self.greatest * (1 + 1e-5) + 1e-9 > abs(surprise)))) / (1 + len(self.greatest))


def chi_squared_at(p: float) -> float:
    """The square of the normal deviate that has `p` beyond it on one side."""
    return NormalDist().inv_cdf(max(min(p, 0.5), 1e-300)) ** 2


def conjunctions(population: Population, depth: int) -> float:
    """How many there are."""
    ways = np.zeros(depth + 1)
    ways[0] = 1
    for size in np.bincount(population.kinds):
        ways[1:] += size * ways[:-1].copy()
    return float(ways[1:].sum())


def chance_of(
    population: Population, depth: int, direction: Direction, seed: int, progress: Progress
) -> Chance:
    """The greatest surprise of each shuffle or, where shuffling costs too much, a Bonferroni bound."""
    tries = max(1.0, conjunctions(population, depth) * (2 if direction is Direction.BOTH else 1))
    shuffles = _shuffles_within_reach(population, depth)
    if not shuffles:
        return Chance(None, tries)
    from scipy.sparse import csc_array

    cells = len(population.cases)
    sums = np.empty((cells, shuffles + 1), dtype=np.float32)
    sums[:, -1] = population.cases  # They go along as one more column.
    for done, drawn in enumerate(islice(_shuffled_sums(population, np.random.default_rng(seed)), shuffles)):
        progress(0)
        sums[:, done] = drawn
    greatest = np.zeros(shuffles)
    combinations = list(_combinations(population.attributes, depth))
    ones = np.ones(cells, dtype=np.float32)
    starts = np.arange(cells + 1, dtype=np.int32)
    for done, own in enumerate(combinations):
        progress(done / len(combinations))
        shape = [each.meets.shape[1] for each in own]
        places = np.ravel_multi_index([each.bins for each in own], shape).astype(np.int32)
        cube = csc_array((ones, places, starts), shape=(math.prod(shape), cells)) @ sums
        _raise(greatest, population, direction, _under_conditions(cube, own))
    return Chance(np.sort(greatest), tries)


def _combinations(attributes: Sequence[Attribute], depth: int) -> Iterator[tuple[Attribute, ...]]:
    """A number can stand twice, for its two bounds."""
    room = [len(np.unique(each.kinds)) for each in attributes]
    for places in combinations_with_replacement(range(len(attributes)), min(depth, sum(room))):
        if all(places.count(place) <= room[place] for place in places):
            yield tuple(attributes[place] for place in places)


def _shuffles_within_reach(population: Population, depth: int) -> int:
    cells = len(population.cases)
    work = 0.0
    if (
        math.comb(len(population.attributes), min(depth, len(population.attributes))) > 50_000
        or population.total >= 2**24
    ):
        return 0
    for own in islice(_combinations(population.attributes, depth), 200_000):
        cube = math.prod(len(each.meets) + 1 for each in own)
        work += cells + 4 * cube + 1000 if cube <= _MAX_CUBE else math.inf
    drawn = cells if population.is_binary else population.total
    return next((each for each in SHUFFLES if each * work <= _MAX_WORK and each * drawn <= _MAX_VALUES), 0)


def _shuffled_sums(population: Population, random: "np.random.Generator") -> Iterator[Floats]:
    """For each cell, without end."""
    sizes = population.cases.astype(np.int64)
    if population.is_binary:
        method: Literal["count", "marginals"] = "count" if population.total < 10 * len(sizes) else "marginals"
        while True:
            drawn = random.multivariate_hypergeometric(sizes, round(population.sums.sum()), method=method)
            yield drawn.astype(np.float64)
    values = np.sort(
        population.values if population.counts is None else np.repeat(population.values, population.counts)
    )
    starts = np.cumsum(sizes) - sizes
    while True:
        yield np.add.reduceat(random.permutation(values), starts)


def _under_conditions(cube: Singles, attributes: Sequence[Attribute]) -> Singles:
    """From a row for each combination of bins to one for each combination of conditions, or of none.

    Many small products stay on one thread. One large one would stall whenever a core is busy.
    """
    columns = cube.shape[1]
    cube = cube.reshape(*(each.meets.shape[1] for each in attributes), columns)
    for each in attributes:
        meets = np.vstack((each.meets, np.ones(each.meets.shape[1], dtype=bool))).astype(np.float32)
        cube = meets @ np.moveaxis(cube, 0, -2)
    return cube.reshape(-1, columns)


def _raise(greatest: Floats, population: Population, direction: Direction, sums: Singles) -> None:
    """Only a subgroup whose most extreme shuffle beats some shuffle's record needs a closer look."""
    cases = sums[:, -1].astype(np.float64)
    sums = sums[:, :-1]
    whole = population.total, float(population.sums.sum())
    extremes = (
        direction.merit(population.surprise(cases, each.astype(np.float64), *whole))
        for each in (sums.max(axis=1), sums.min(axis=1))
    )
    close = np.flatnonzero(np.maximum(*extremes) > greatest.min())
    # G is at most twice χ², which takes no logarithms, so few of their shuffles need it worked out.
    cases = cases[close]
    sums = sums[close]
    spreads = np.maximum(cases * (whole[0] - cases), 1) / whole[0] * (population.variance or 1)
    bounds = (sums - (cases * population.mean)[:, None]) ** 2 * (2.001 / spreads)[:, None]
    rows, shuffles = np.nonzero(bounds > greatest)
    surprises = population.surprise(cases[rows], sums[rows, shuffles].astype(np.float64), *whole)
    np.maximum.at(greatest, shuffles, direction.merit(surprises))
