"""Subgroup discovery: the search, less what chance would also find and what repeats a better subgroup."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Ints, Mask
from engine.mining.dependence import Dependence
from engine.mining.population import Population, Quality
from engine.mining.shuffles import ALPHA, Chance, chance_of, chi_squared_at, conjunctions
from engine.mining.subgroup_search import Conjunction, Direction, SearchGoal, best_subgroups
from engine.progress import Progress, no_progress, part

_MAX_FOLDED = 5000
_OVERLAP = 0.7


@dataclass(frozen=True, eq=False)
class Discovery:
    """The subgroups with their p-values, and how many near-copies were folded into them."""

    subgroups: tuple[Conjunction, ...]
    ps: tuple[float, ...]
    chance: Chance
    folded: int
    correlations: tuple[float, ...]
    """Within each kind of unit."""


def discover(
    population: Population,
    goal: SearchGoal,
    most: int,
    seed: int,
    *,
    prunes: bool,
    units: Sequence[Ints] = (),
    progress: Progress = no_progress,
) -> Discovery:
    """Each of `units` gives, by row, a patient or the like. A number is tested by its ranks."""
    ranked = population.by_rank()
    chance = chance_of(ranked, goal.depth, goal.direction, seed, part(progress, 0, 0.6))
    test = _Test(population, ranked, tuple(Dependence.of(ranked, each) for each in units))
    if prunes:
        listed, folded = _standing_out(test, goal, most, chance, part(progress, 0.6, 1))
    else:
        found = best_subgroups(population, goal, 2 * most, part(progress, 0.6, 1))
        listed = _each_pair_once(population, goal, found)[:most]
        folded = 0
    searched = ranked if prunes else population  # Its table of conditions is made already.
    ps = tuple(chance.p(test.surprise(searched.cover(each.conditions))) for each in listed)
    return Discovery(tuple(listed), ps, chance, folded, tuple(each.correlation for each in test.dependences))


@dataclass(frozen=True, eq=False)
class _Test:
    population: Population
    ranked: Population
    dependences: tuple[Dependence, ...]

    def inflation(self, cover: Mask) -> float:
        return max((each.inflation(cover) for each in self.dependences if each.correlation), default=1.0)

    def surprise(self, cover: Mask) -> float:
        """Unsigned. There is none if the ranks point one way and the mean the other."""
        ranked = self.ranked
        cases = self.ranked.cases[cover].sum()
        signed = ranked.surprise(cases, ranked.sums[cover].sum(), ranked.total, ranked.sums.sum())
        way = np.sign(self.population.excess(cases, self.population.sums[cover].sum()))
        return max(float(way * signed), 0) / self.inflation(cover)


def _standing_out(
    test: _Test, goal: SearchGoal, most: int, chance: Chance, progress: Progress
) -> tuple[list[Conjunction], int]:
    """Best first, and how many near-copies were folded into them."""
    population = test.population
    ranked = test.ranked
    least = chance.least_surprise
    # A condition is one of many that could have been added.
    gain = chi_squared_at(ALPHA / max(2 * len(ranked.kinds), 1))
    strict = replace(goal, least_surprise=least, least_gain=gain)
    pool = best_subgroups(ranked, strict, _MAX_FOLDED, part(progress, 0, 0.75))
    listed = list[Conjunction]()
    folded = 0
    strata = _Strata(ranked)
    for done, subgroup in enumerate(pool):
        progress(0.75 + 0.25 * done / len(pool))
        if len(listed) == most:
            break
        cover = ranked.cover(subgroup.conditions)
        if listed and not strata.is_news(cover, subgroup.quality, least):
            folded += 1
        elif test.surprise(cover) < least:
            continue
        elif listed and not strata.is_news(cover, subgroup.quality, least * test.inflation(cover)):
            folded += 1
        else:
            sums = population.sums[cover].sum()
            quality = population.quality(goal.measure, np.array(subgroup.cases), sums)
            listed.append(replace(subgroup, sum=float(sums), quality=float(quality)))
            strata.split(cover)
    return sorted(listed, key=lambda each: -np.float32(abs(each.quality))), folded


class _Strata:
    """The cells, parted by which of the listed subgroups they are in."""

    def __init__(self, population: Population) -> None:
        self.population = population
        self.places = np.zeros(len(population.cases), dtype=np.int64)
        self.covers: list[Mask] = []

    def split(self, cover: Mask) -> None:
        self.covers.append(cover)
        self.places = np.unique(2 * self.places + cover, return_inverse=True)[1]
        self.cases, self.sums = (
            np.bincount(self.places, each).astype(np.float64)
            for each in (self.population.cases, self.population.sums)
        )

    def is_news(self, cover: Mask, sign: float, least_surprise: float) -> bool:
        """Whether a subgroup stands out among rows that the listed ones treat alike, and copies none."""
        population = self.population
        places = self.places[cover]
        cases, sums = (
            np.bincount(places, each[cover], len(self.cases)).astype(np.float64)
            for each in (population.cases, population.sums)
        )
        deviates = population.surprise(cases, sums, self.cases, self.sums)
        # Stouffer's sum, with each stratum weighed by how much it could tell.
        spread = self.sums * (self.cases - self.sums) / self.cases**2 if population.is_binary else 1
        weights = np.sqrt(cases * (self.cases - cases) / self.cases * spread)
        combined = np.sign(sign) * weights @ (np.sign(deviates) * np.sqrt(np.abs(deviates)))
        if combined <= 0 or combined**2 < least_surprise * (weights @ weights):
            return False
        return all(
            population.cases[cover & other].sum() < _OVERLAP * population.cases[cover | other].sum()
            for other in self.covers
        )


def _each_pair_once(
    population: Population, goal: SearchGoal, subgroups: list[Conjunction]
) -> list[Conjunction]:
    """A symmetric measure rates a subgroup and its complement alike. The higher of the two stays."""
    if goal.direction is not Direction.BOTH or goal.measure is Quality.PRECISION:
        return subgroups
    higher = {(~population.cover(each.conditions)).tobytes() for each in subgroups if each.quality > 0}
    return [
        each
        for each in subgroups
        if each.quality > 0 or population.cover(each.conditions).tobytes() not in higher
    ]


_EASY_WORK = 3e11
_MAX_WORK = 2e13


def easy_depth(population: Population, wanted: int) -> int:
    """The greatest depth, up to the wanted one, at which a search ends soon."""
    return next((depth for depth in range(wanted, 1, -1) if _work(population, depth) <= _EASY_WORK), 1)


def is_within_reach(population: Population, depth: int) -> bool:
    """Whether a search of this depth ends in any time that a user would wait."""
    return _work(population, depth) <= _MAX_WORK


def _work(population: Population, depth: int) -> float:
    return conjunctions(population, depth) * (len(population.cases) / (1 << max(depth - 2, 0)) + 300)
