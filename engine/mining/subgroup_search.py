"""The exact best conjunctions, by branch and bound. The last two conditions are tried all at once."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.mining.population import Population, Quality
from engine.mining.tallies import tally_for
from engine.progress import Progress, no_progress

_ROUNDING = 1e-9


class Direction(Enum):
    """Whether a higher target is sought, a lower one, or either."""

    BOTH = "both"
    HIGHER = "higher"
    LOWER = "lower"

    def merit(self, signed: Floats) -> Floats:
        """A signed quality, turned so that more is better."""
        return np.abs(signed) if self is Direction.BOTH else signed if self is Direction.HIGHER else -signed


@dataclass(frozen=True)
class SearchGoal:
    """What a search ranks by, how deep it goes, and what it passes over."""

    measure: Quality = Quality.WRACC
    direction: Direction = Direction.BOTH
    depth: int = 3
    least_surprise: float = 0
    """Of the subgroup against the population."""
    least_gain: float = 0
    """The surprise that each condition must add to the subgroup without it."""


@dataclass(frozen=True)
class Conjunction:
    """Conditions by their numbers, with the cases, the target's sum and the quality under them."""

    conditions: tuple[int, ...]
    cases: float
    sum: float
    quality: float


def best_subgroups(
    population: Population, goal: SearchGoal, most: int, progress: Progress = no_progress
) -> list[Conjunction]:
    """Best first. Of equals, the one with fewer conditions, then the higher, then the larger."""
    search = _Search(population, goal, most, progress)
    search.visit((), search.tally.everything, np.arange(len(population.kinds)))
    return search.best()


class _Search:
    def __init__(self, population: Population, goal: SearchGoal, most: int, progress: Progress) -> None:
        self.population = population
        self.goal = goal
        self.most = most
        self.progress = progress
        self.found: list[tuple[Ints, Floats, Floats, Floats]] = []
        self.floor = 0.0
        self.waiting = 0
        self.share = 0.0
        self.tally = tally_for(population, lambda: progress(self.share))
        self.pairs_under = lru_cache(maxsize=8)(self._pairs_under)

    def visit(self, prefix: tuple[int, ...], within: NDArray[Any], options: Ints) -> None:
        """`options` are the conditions that may still be added, each only after those before it."""
        self.progress(self.share)
        facts = self.tally.singles(within, options)
        left = self.goal.depth - len(prefix)
        self._offer(prefix, options[:, None], facts[0], facts[1])
        if left == 1:
            return
        bounds = self._bounds(facts)
        order = np.argsort(-bounds, kind="stable")
        order = order[(bounds[order] > 0) & (bounds[order] >= self.floor)]
        options = options[order]
        bounds = bounds[order]
        kinds = self.population.kinds[options]
        if left == 2:
            cases, sums = self.tally.pairs(within, options)
            first, second = np.nonzero(np.triu((kinds[:, None] != kinds) & (cases > 0), 1))
            self._offer(
                prefix,
                np.column_stack((options[first], options[second])),
                cases[first, second],
                sums[first, second],
            )
            return
        for place, condition in enumerate(options.tolist()):
            if bounds[place] < self.floor:
                break
            self.share = self.share if prefix else 1 - (1 - place / len(options)) ** left
            later = (np.arange(len(options)) > place) & (kinds != kinds[place]) & (bounds >= self.floor)
            if later.any():
                self.visit((*prefix, condition), self.tally.narrowed(within, condition), options[later])

    def best(self) -> list[Conjunction]:
        self._trim()
        return [
            Conjunction(tuple(own for own in conditions if own >= 0), *numbers)
            for part in self.found
            for conditions, *numbers in zip(*(each.tolist() for each in part), strict=True)
        ]

    def _bounds(self, facts: Floats) -> Floats:
        """The most that any part of each subgroup can reach: 0 if none can be surprising enough."""
        population = self.population
        goal = self.goal
        cases, sums = facts[:2]
        total = population.total
        variance = population.variance or 1
        bounds = np.zeros(len(cases))
        for side, (excess, squares) in ((1, facts[2::2]), (-1, facts[3::2])):
            # By Cauchy and Schwarz, excess² / cases is at most the sum of that over the cells.
            chi_squared = squares / (total * variance * np.maximum(total - cases, 1))
            reach = {
                Quality.WRACC: excess / total**2,
                Quality.AVERAGE_RECALL: excess / (2 * total**2 * variance),
                Quality.CHI_SQUARED: chi_squared,
                Quality.PRECISION: np.where(excess > 0, math.inf, 0),
            }[goal.measure]
            pure = sums if side > 0 else cases - sums
            surprise = (
                np.abs(population.surprise(pure, pure * (side > 0), total, population.sums.sum()))
                if population.is_binary
                else chi_squared
            )
            is_wanted = (goal.direction.merit(np.array(float(side))) > 0) & (
                surprise * (1 + _ROUNDING) >= goal.least_surprise
            )
            bounds = np.maximum(bounds, np.where(is_wanted, reach * (1 + _ROUNDING), 0))
        return bounds

    def _pairs_under(self, conditions: tuple[int, ...]) -> tuple[Floats, Floats]:
        within = reduce(self.tally.narrowed, conditions, self.tally.everything)
        return self.tally.pairs(within, np.arange(len(self.population.kinds)))

    def _offer(self, prefix: tuple[int, ...], added: Ints, cases: Floats, sums: Floats) -> None:
        population = self.population
        goal = self.goal
        quality = population.quality(goal.measure, cases, sums)
        merit = goal.direction.merit(quality)
        kept = np.flatnonzero(
            (merit > _ROUNDING * 1e-3) & (merit >= self.floor) & (cases > 0) & (cases < population.total)
        )
        if goal.least_surprise:
            kept = kept[
                np.abs(population.surprise(cases[kept], sums[kept], population.total, population.sums.sum()))
                >= goal.least_surprise
            ]
        conditions = np.column_stack((np.tile(np.array(prefix, dtype=np.int64), (len(kept), 1)), added[kept]))
        if goal.least_gain and conditions.shape[1] > 1 and len(kept):
            each_adds = self._each_adds(conditions, cases[kept], sums[kept], np.sign(quality[kept]))
            kept = kept[each_adds]
            conditions = conditions[each_adds]
        if len(kept):
            padded = np.pad(
                np.sort(conditions), ((0, 0), (0, goal.depth - conditions.shape[1])), constant_values=-1
            )
            self.found.append((padded, cases[kept], sums[kept], quality[kept]))
            self.waiting += len(kept)
            if self.waiting >= self.most:
                self._trim()

    def _each_adds(self, conditions: Ints, cases: Floats, sums: Floats, signs: Floats) -> Mask:
        """All but the last two conditions are the same in every row."""
        adds = np.ones(len(conditions), dtype=bool)
        for dropped in range(conditions.shape[1]):
            others = np.delete(conditions, dropped, axis=1)
            wider = (
                each[others[:, max(0, others.shape[1] - 2)], others[:, -1]]
                for each in self.pairs_under(tuple(others[0, :-2].tolist()))
            )
            adds &= signs * self.population.surprise(cases, sums, *wider) >= self.goal.least_gain
        return adds

    def _trim(self) -> None:
        if not self.found:
            return
        conditions, cases, sums, quality = (np.concatenate(each) for each in zip(*self.found, strict=True))
        merit = self.goal.direction.merit(quality)
        order = np.lexsort(
            (
                *conditions.T[::-1],
                -cases,
                quality < 0,
                (conditions >= 0).sum(axis=1),
                -merit.astype(np.float32),
            )
        )[: self.most]
        self.found = [(conditions[order], cases[order], sums[order], quality[order])]
        self.waiting = 0
        if len(order) == self.most:
            self.floor = float(merit[order].min()) * (1 - 1e-6)
