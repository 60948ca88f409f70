"""How surprising a subgroup the whole search finds by chance, when the target is shuffled over the cases."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import NormalDist
from typing import Literal

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.conjunction_sums import Singles, sums_under_conjunctions, work_of
from engine.mining.group_shuffles import sums_by_whole_groups
from engine.mining.population import Population
from engine.mining.subgroup_search import Direction
from engine.progress import Progress

ALPHA = 0.05
SHUFFLES = (199, 99)
"""The first that the work allows."""
_MAX_WORK = 1.2e10
_MAX_VALUES = 10_000_000

Family = tuple[Population, int]
"""The conjunctions of up to so many of a population's conditions."""


@dataclass(frozen=True, eq=False)
class Chance:
    """By shuffling if there are `greatest`, and otherwise by Bonferroni's bound over `tries` subgroups."""

    greatest: Floats | None
    """The greatest surprise in each shuffle, ascending."""
    tries: float
    group_sums: Singles | None = None
    """Where groups were shuffled whole: by cell, its sum in each shuffle and in the data, and its cases."""
    searches: int = 1
    """So many searches share the 5%."""

    @property
    def least_surprise(self) -> float:
        """What a subgroup needs for p ≤ 5%."""
        if self.greatest is None:
            return chi_squared_at(ALPHA / self.searches / self.tries)
        beaten = max(int(ALPHA / self.searches * (len(self.greatest) + 1) + 1e-9), 1)
        return float(self.greatest[-beaten]) * (1 + 1e-5) + 1e-9

    def p(self, surprise: float) -> float:
        """The chance that the whole search finds as great a surprise in shuffled data."""
        if self.greatest is None:
            return min(1.0, self.searches * self.tries * math.erfc(math.sqrt(abs(surprise) / 2)) / 2)
        as_great = 1 + int(np.sum(self.greatest * (1 + 1e-5) + 1e-9 > abs(surprise)))
        return min(1.0, self.searches * as_great / (1 + len(self.greatest)))

    def inflation(self, population: Population, cover: Mask) -> float:
        """How many times its usual variance a subgroup's sum has, as whole groups are shuffled."""
        if self.group_sums is None:
            return 1.0
        sums = cover.astype(np.float32)[None] @ self.group_sums
        return float(_inflations(_chi_squared(population, sums[:, -1].astype(np.float64), sums[:, :-1]))[0])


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
    families: Sequence[Family],
    direction: Direction,
    seed: int,
    progress: Progress,
    groups: Ints | None = None,
) -> Chance:
    """The greatest surprise of each shuffle or, where shuffling costs too much, a Bonferroni bound.

    The families share their cells. `groups` numbers each row's group, if those are to be shuffled whole.
    """
    population = families[0][0]
    sides = 2 if direction is Direction.BOTH else 1
    tries = max(1.0, sides * sum(conjunctions(*each) for each in families))
    shuffles = _shuffles_within_reach(families, is_by_case=groups is not None or not population.is_binary)
    if not shuffles:
        return Chance(None, tries)
    random = np.random.default_rng(seed)
    drawn = (
        _shuffled_sums(population, random)
        if groups is None
        else sums_by_whole_groups(population, groups, random)
    )
    cells = len(population.cases)
    along = [population.cases] if groups is None else [population.sums, population.cases]
    sums = np.empty((cells, shuffles + len(along)), dtype=np.float32)
    for place, column in enumerate(chain(islice(drawn, shuffles), along)):
        progress(0)
        sums[:, place] = column
    greatest = np.zeros(sums.shape[1] - 1)
    done = 0
    for each, depth in families:
        for own in sums_under_conjunctions(each.attributes, depth, sums):
            done += len(own)
            progress(done * sides / tries)
            _raise(greatest, population, direction, own, by_groups=groups is not None)
    return Chance(np.sort(greatest[:shuffles]), tries, None if groups is None else sums)


def _shuffles_within_reach(families: Sequence[Family], *, is_by_case: bool) -> int:
    cells = len(families[0][0].cases)
    total = families[0][0].total
    if total >= 2**24:  # Beyond, single precision would not count exactly.
        return 0
    work = sum(work_of(each.attributes, depth, cells, _MAX_WORK / min(SHUFFLES)) for each, depth in families)
    drawn = total if is_by_case else cells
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


def _raise(
    greatest: Floats, population: Population, direction: Direction, sums: Singles, *, by_groups: bool
) -> None:
    """Raises each shuffle's record to the greatest surprise among some subgroups.

    G is at most twice χ², which takes no logarithms, so few of the sums need it worked out. Under groups
    each subgroup's G is divided by its own inflation, or those that follow the groups would drown the rest.
    """
    whole = population.total, float(population.sums.sum())
    sums = sums[_may_beat(float(greatest.min()), population, direction, sums)]
    cases = sums[:, -1].astype(np.float64)
    bounds = _chi_squared(population, cases, sums[:, :-1])
    inflations = _inflations(bounds) if by_groups else np.ones(len(cases))
    if by_groups:
        bounds /= inflations[:, None].astype(np.float32)
    reach = 2.01 if population.is_binary else 1.01
    rows, shuffles = np.divmod(np.flatnonzero(bounds > (greatest / reach).astype(np.float32)), len(greatest))
    surprises = population.surprise(cases[rows], sums[rows, shuffles].astype(np.float64), *whole)
    np.maximum.at(greatest, shuffles, direction.merit(surprises) / inflations[rows])


def _may_beat(record: float, population: Population, direction: Direction, sums: Singles) -> Mask:
    """The subgroups whose most extreme shuffle is more surprising than a record."""
    cases = sums[:, -1].astype(np.float64)
    whole = population.total, float(population.sums.sum())
    ends = {Direction.HIGHER: (np.max,), Direction.LOWER: (np.min,), Direction.BOTH: (np.max, np.min)}[
        direction
    ]
    extremes = np.array([end(sums[:, :-1], axis=1) for end in ends], dtype=np.float64)
    return np.asarray(direction.merit(population.surprise(cases, extremes, *whole)).max(axis=0) > record)


def _chi_squared(population: Population, cases: Floats, sums: Singles) -> Singles:
    """By subgroup and shuffle."""
    spreads = (
        np.maximum(cases * (population.total - cases), 1) / population.total * (population.variance or 1)
    )
    squares: Singles = sums - (cases * population.mean).astype(np.float32)[:, None]
    squares *= squares
    squares *= (1 / spreads).astype(np.float32)[:, None]
    return squares


def _inflations(chi_squared: Singles) -> Floats:
    """The data counts as one of the shuffles, which keeps the test exact."""
    return np.asarray(np.maximum(chi_squared.mean(axis=1), 1), dtype=np.float64)
