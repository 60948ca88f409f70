"""Subgroup discovery: the search, less what chance would also find and what repeats a better subgroup."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Mask
from engine.mining.population import Population, Quality
from engine.mining.shuffles import ALPHA, Chance, chance_of, chi_squared_at
from engine.mining.subgroup_search import Aim, Direction, Subgroup, best_subgroups
from engine.progress import Progress, part, unwatched

_MOST_FOLDED = 5000
_OVERLAP = 0.7


@dataclass(frozen=True, eq=False)
class Discovery:
    subgroups: tuple[Subgroup, ...]
    chance: Chance
    folded: int

    def p(self, population: Population, subgroup: Subgroup) -> float:
        own = np.array(subgroup.cases), np.array(subgroup.sum)
        return self.chance.p(float(population.surprise(*own, population.total, population.sums.sum())))


def discover(
    population: Population, aim: Aim, most: int, seed: int, *, prunes: bool, progress: Progress = unwatched
) -> Discovery:
    chance = chance_of(population, aim.depth, aim.direction, seed, part(progress, 0, 0.6))
    if not prunes:
        found = best_subgroups(population, aim, 2 * most, part(progress, 0.6, 1))
        return Discovery(tuple(_each_pair_once(population, aim, found)[:most]), chance, 0)
    # A condition is one of many that could have been added.
    gain = chi_squared_at(ALPHA / max(2 * len(population.kinds), 1))
    strict = replace(aim, least_surprise=chance.least_surprise, least_gain=gain)
    pool = best_subgroups(population, strict, _MOST_FOLDED, part(progress, 0.6, 0.9))
    listed, folded, strata = list[Subgroup](), 0, _Strata(population)
    for done, subgroup in enumerate(pool):
        progress(0.9 + 0.1 * done / len(pool))
        if len(listed) == most:
            break
        cover = population.cover(subgroup.conditions)
        if listed and not strata.is_news(cover, subgroup.quality, chance.least_surprise):
            folded += 1
        else:
            listed.append(subgroup)
            strata.split(cover)
    return Discovery(tuple(listed), chance, folded)


class _Strata:
    """The cells, parted by which of the listed subgroups they are in."""

    def __init__(self, population: Population) -> None:
        self.population, self.places = population, np.zeros(len(population.cases), dtype=np.int64)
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
        population, places = self.population, self.places[cover]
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


def _each_pair_once(population: Population, aim: Aim, subgroups: list[Subgroup]) -> list[Subgroup]:
    """A symmetric measure rates a subgroup and its complement alike. The higher of the two stays."""
    if aim.direction is not Direction.BOTH or aim.measure is Quality.PRECISION:
        return subgroups
    higher = {(~population.cover(each.conditions)).tobytes() for each in subgroups if each.quality > 0}
    return [
        each
        for each in subgroups
        if each.quality > 0 or population.cover(each.conditions).tobytes() not in higher
    ]
