"""Subgroup discovery: the search, less what chance would also find and what repeats a better subgroup."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.dependence import Dependence
from engine.mining.mean_gaps import MeanGaps
from engine.mining.novelty import Strata
from engine.mining.population import Population, Quality
from engine.mining.shuffles import ALPHA, Chance, Family, chance_of, chi_squared_at, conjunctions
from engine.mining.subgroup_search import Conjunction, Direction, SearchGoal, best_subgroups
from engine.progress import Progress, no_progress, part

_MAX_FOLDED = 5000
_FEW_PAIRS = 50_000
_ORDINARY = chi_squared_at(0.005)
"""Cases that are less surprising than this may be shed from a subgroup."""
_FAR_STRONGER = 1.5
_EASY_WORK = 3e11
_MAX_WORK = 2e13


@dataclass(frozen=True, eq=False)
class Discovery:
    """The subgroups with their p-values, and what was hidden on the way."""

    subgroups: tuple[Conjunction, ...]
    ps: tuple[float, ...]
    chance: Chance
    folded: int
    """How many were too like a listed one."""
    correlations: tuple[float, ...]
    """Within each kind of unit."""
    unconfirmed: tuple[Conjunction, ...] = ()
    """Their ranks stand out, or their rows taken one by one, but their means are not shown to."""


def discover(
    population: Population,
    goal: SearchGoal,
    most: int,
    seed: int,
    *,
    prunes: bool,
    units: Sequence[Ints] = (),
    weights: Floats | None = None,
    searches: int = 1,
    progress: Progress = no_progress,
) -> Discovery:
    """The best subgroups. For a number, or under weights, the mean must stand out as well.

    Each of `units` gives, by row, a patient or the like. `weights` are the rows' masses in a mean.
    `searches` is the number of searches that share one level of 5%.
    """
    ranked = population.by_rank()
    progress(0)
    dependences = [Dependence.of(ranked, each) for each in units]
    alike = sorted((each for each in dependences if each.correlation), key=_design_effect, reverse=True)
    families = _families(ranked, goal.depth)
    chance = chance_of(
        families, goal.direction, seed, part(progress, 0, 0.6), alike[0].units if alike else None
    )
    chance = replace(chance, searches=searches)
    means = None
    if weights is not None or not population.is_binary:
        means = MeanGaps.of(population, weights, [each.units for each in alike])
    test = _Test(ranked, chance, tuple(alike), means)
    correlations = tuple(each.correlation for each in dependences)
    rest = part(progress, 0.6, 1)
    if prunes:
        listed, folded, unconfirmed = _standing_out(test, families, goal, most, rest)
        listed = [_measured(population, goal, each.conditions) for each in listed]
        listed.sort(key=lambda each: order_of(each.quality, is_binary=population.is_binary))
    else:
        listed = _each_pair_once(population, goal, best_subgroups(population, goal, 2 * most, rest))[:most]
        folded = 0
        unconfirmed = []
    ps = []
    for each in listed:
        progress(1)
        ps.append(test.p(ranked.cover(each.conditions)))
    return Discovery(tuple(listed), tuple(ps), chance, folded, correlations, tuple(unconfirmed))


def order_of(quality: float, *, is_binary: bool) -> tuple[bool, float]:
    """The key that sorts the best first. Those with more of a class come before those with less."""
    return is_binary and quality < 0, -float(np.float32(abs(quality)))


def _design_effect(dependence: Dependence) -> float:
    sizes = dependence.sizes
    return dependence.correlation * float(sizes @ sizes / sizes.sum() - 1)


def _families(population: Population, depth: int) -> list[Family]:
    """A tail joins at most one other condition, and none where that would add much to the work."""
    if not population.is_tail.any():
        return [(population, depth)]
    coarse = population.without_tails
    has_pairs = conjunctions(population, 2) <= max(conjunctions(coarse, depth) / 4, _FEW_PAIRS)
    reach = min(depth, 2 if has_pairs else 1)
    return [(population, reach), (coarse, depth)] if reach < depth else [(population, depth)]


def _measured(population: Population, goal: SearchGoal, conditions: tuple[int, ...]) -> Conjunction:
    cover = population.cover(conditions)
    cases = population.cases @ cover
    sums = population.sums @ cover
    return Conjunction(
        conditions, float(cases), float(sums), float(population.quality(goal.measure, cases, sums))
    )


@dataclass(frozen=True, eq=False)
class _Test:
    ranked: Population
    chance: Chance
    dependences: tuple[Dependence, ...]
    """The first is that of the groups that were shuffled, if any were."""
    means: MeanGaps | None

    def inflation(self, cover: Mask) -> float:
        others = self.dependences[self.chance.group_sums is not None :]
        return max([self.chance.inflation(self.ranked, cover), *(each.inflation(cover) for each in others)])

    def surprise(self, cover: Mask) -> float:
        """Signed, and as if the rows were independent."""
        ranked = self.ranked
        whole = ranked.total, ranked.sums.sum()
        return float(ranked.surprise(ranked.cases @ cover, ranked.sums @ cover, *whole))

    def p_of_mean(self, cover: Mask) -> float:
        """That it differs the way that the ranks do, held to the bar of the whole search."""
        if self.means is None:
            return 0.0
        deviate = np.sign(self.surprise(cover)) * self.means.deviate(cover)
        return self.chance.p(max(deviate, 0) ** 2)

    def p(self, cover: Mask) -> float:
        return max(self.chance.p(self.surprise(cover) / self.inflation(cover)), self.p_of_mean(cover))


def _standing_out(
    test: _Test, families: Sequence[Family], goal: SearchGoal, most: int, progress: Progress
) -> tuple[list[Conjunction], int, list[Conjunction]]:
    """The subgroups, how many were too like them, and those whose means do not bear them out."""
    ranked = test.ranked
    least = test.chance.least_surprise
    # A condition is one of many that could have been added.
    gain = chi_squared_at(ALPHA / max(2 * len(families[-1][0].kinds), 1))
    pool = _pool(families, replace(goal, least_surprise=least, least_gain=gain), part(progress, 0, 0.75))
    listed = list[Conjunction]()
    unconfirmed = list[Conjunction]()
    folded = 0
    strata = Strata(ranked)
    for done, subgroup in enumerate(_in_turn(ranked, pool)):
        progress(0.75 + 0.25 * done / len(pool))
        if len(listed) == most or len(unconfirmed) > 2 * most:
            break
        cover = ranked.cover(subgroup.conditions)
        if not strata.is_news(cover, subgroup.quality, least):
            folded += 1
            continue
        surprise = abs(test.surprise(cover))
        # Moulton's factor is a quick estimate of the inflation, which saves most of the exact ones.
        if any(2 * surprise < least * each.inflation(cover) for each in test.dependences):
            continue
        if surprise < least * (inflation := test.inflation(cover)):
            continue
        if not strata.is_news(cover, subgroup.quality, least * inflation):
            folded += 1
            continue
        tight = _tightened(test, subgroup.conditions, has_tails=len(subgroup.conditions) <= families[0][1])
        own = ranked.cover(tight)
        if test.p(own) <= ALPHA and strata.is_news(own, subgroup.quality, least):
            subgroup = _measured(ranked, goal, tight)
            cover = own
        (listed if test.p_of_mean(cover) <= ALPHA else unconfirmed).append(subgroup)
        strata.split(cover)
    return listed, folded, unconfirmed


def _pool(families: Sequence[Family], goal: SearchGoal, progress: Progress) -> list[Conjunction]:
    """The best of each family, in the first one's numbers for the conditions."""
    population, reach = families[0]
    pool = best_subgroups(population, replace(goal, depth=reach), _MAX_FOLDED, part(progress, 0, 0.1))
    for coarse, _ in families[1:]:
        places = np.flatnonzero(~population.is_tail).tolist()
        pool += [
            replace(each, conditions=tuple(places[own] for own in each.conditions))
            for each in best_subgroups(coarse, goal, _MAX_FOLDED, part(progress, 0.1, 1))
            if len(each.conditions) > reach
        ]
    return sorted(pool, key=lambda each: -np.float32(abs(each.quality)))


def _in_turn(population: Population, pool: list[Conjunction]) -> Iterator[Conjunction]:
    """For a class, those with more of it come first, unless they may only mirror one with far less."""
    higher = [each for each in pool if each.quality > 0 or not population.is_binary]
    lower = [each for each in pool if each.quality < 0 and population.is_binary]

    def greatest_surprise(subgroups: list[Conjunction]) -> float:
        cases, sums = np.array([(each.cases, each.sum) for each in subgroups]).T
        return float(np.abs(population.surprise(cases, sums, population.total, population.sums.sum())).max())

    if higher and lower and greatest_surprise(lower[:1]) > _FAR_STRONGER * greatest_surprise(higher):
        yield lower.pop(0)
    yield from higher
    yield from lower


def _tightened(test: _Test, conditions: tuple[int, ...], *, has_tails: bool) -> tuple[int, ...]:
    """Each cut moves inwards to where the subgroup is most surprising, if what it sheds is ordinary.

    WRAcc hardly minds ordinary cases, so by itself it would often report a small subgroup diluted.
    """
    ranked = test.ranked
    chosen = list(conditions)
    for place, condition in enumerate(conditions):
        cover = ranked.cover(chosen)
        owner, own = ranked.owners[condition]
        attribute = ranked.attributes[owner]
        first = condition - own
        is_narrower = (attribute.kinds == attribute.kinds[own]) & np.all(
            attribute.meets <= attribute.meets[own], axis=1
        )
        options = np.flatnonzero(
            is_narrower & (has_tails | ~ranked.is_tail[first : first + len(is_narrower)])
        )
        bins = attribute.bins[cover]
        by_bin = [
            np.bincount(bins, each[cover], attribute.meets.shape[1]) for each in (ranked.cases, ranked.sums)
        ]
        cases, sums = np.asarray(by_bin @ attribute.meets[options].T, dtype=np.float64)
        whole = ranked.total, ranked.sums.sum()
        sign = np.sign(test.surprise(cover))
        shed = ranked.surprise(
            ranked.cases @ cover - cases, ranked.sums @ cover - sums, whole[0] - cases, whole[1] - sums
        )
        surprises = np.where(sign * shed < _ORDINARY, sign * ranked.surprise(cases, sums, *whole), 0)
        if surprises.max() > abs(test.surprise(cover)) * (1 + 1e-9):
            chosen[place] = first + int(options[surprises.argmax()])
    return tuple(sorted(chosen))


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


def easy_depth(population: Population, wanted: int) -> int:
    """The greatest depth, up to the wanted one, at which a search ends soon."""
    return next((depth for depth in range(wanted, 1, -1) if _work(population, depth) <= _EASY_WORK), 1)


def is_within_reach(population: Population, depth: int) -> bool:
    """Whether a search of this depth ends in any time that a user would wait."""
    return _work(population, depth) <= _MAX_WORK


def _work(population: Population, depth: int) -> float:
    return conjunctions(population, depth) * (len(population.cases) / (1 << max(depth - 2, 0)) + 300)
