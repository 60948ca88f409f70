"""One class's scores, sorted, so that every later question is a binary search."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine.arrays import AnyArray, Floats, Ints, Mask, frozen
from engine.progress import Progress, no_progress
from engine.sorting import Order, sort_in_place, sorted_with_order

_SEARCH_BLOCK = 2048
_SUM_BLOCK = 32_768


@dataclass(frozen=True, eq=False)
class Tally:
    """Sorted scores, with the cases that come before each."""

    scores: Floats
    """Ascending."""
    before: Ints | None = None
    """Where rows carry counts: the cases before each score, then their total."""
    order: Order | None = None
    """Where models are to be paired: each score's place among the class's rows that count for any case."""

    @classmethod
    def of(
        cls,
        scores: Floats,
        counts: Ints | None = None,
        progress: Progress = no_progress,
        *,
        keeps_order: bool = False,
    ) -> "Tally":
        """Sorts `scores` in place where it can, so pass a copy."""
        if counts is None and not keeps_order:
            sort_in_place(scores, progress)
            return cls(frozen(scores))
        if counts is not None and not counts.all():
            # A row that stands for no case must not become a threshold.
            scores = scores[counts > 0]
            counts = counts[counts > 0]
        ascending, order = sorted_with_order(scores, progress)
        before = None if counts is None else frozen(np.concatenate(([0], np.cumsum(counts.take(order)))))
        return cls(frozen(ascending), before, frozen(order) if keeps_order else None)

    def by_row(self, values: AnyArray) -> AnyArray:
        """A value for each score, put back into the order of the rows."""
        assert self.order is not None
        found: AnyArray = np.empty_like(values)
        found[self.order] = values
        return found

    @property
    def total(self) -> int:
        return len(self.scores) if self.before is None else int(self.before[-1])

    def blocks(self) -> Iterator[tuple[Floats, Ints | None]]:
        """The scores and any counts, in pieces that fit the processor's cache."""
        for start in range(0, len(self.scores), _SUM_BLOCK):
            stop = start + _SUM_BLOCK
            yield (
                self.scores[start:stop],
                None if self.before is None else np.diff(self.before[start : stop + 1]),
            )

    def cases_from(self, positions: Ints) -> Ints:
        """How many cases lie at or after each position."""
        return self.total - (positions if self.before is None else self.before[positions])

    def at_least(self, thresholds: Floats) -> Ints:
        """The cases whose score is at or above each threshold."""
        return self.cases_from(self.scores.searchsorted(thresholds))

    def above(self, thresholds: Floats) -> Ints:
        """The cases whose score is above each threshold."""
        return self.cases_from(self.scores.searchsorted(thresholds, "right"))

    def ranked(self, ranks: Ints) -> Floats:
        """The scores of the cases with these ranks, where rank 1 is the highest."""
        places = self.total - ranks
        return self.scores[places if self.before is None else self.before.searchsorted(places, "right") - 1]

    def bisected(self, is_past: Callable[[Floats], Mask], searches: int) -> Ints:
        """Several binary searches at once. Each finds the first score that it calls past, or else the end."""
        low = np.zeros(searches, dtype=np.int64)
        high = np.full(searches, len(self.scores))
        while np.any(low < high):
            middle = np.minimum((low + high) // 2, len(self.scores) - 1)
            past = is_past(self.scores[middle])
            low = np.where(past, low, middle + 1)
            high = np.where(past, middle, high)
        return low

    def distinct(self, start: int = 0, stop: int | None = None) -> tuple[Floats, Ints]:
        """Each distinct score in a slice, ascending, with the number of cases at or above it."""
        scores = self.scores[start:stop]
        first = np.ones(len(scores), dtype=bool)
        np.not_equal(scores[1:], scores[:-1], out=first[1:])
        positions = np.flatnonzero(first)
        values = scores if len(positions) == len(scores) else scores[positions]
        return values, self.cases_from(positions + start if start else positions)

    def above_and_at_least(self, ascending: Floats) -> tuple[Ints, Ints]:
        """`above` and `at_least` for millions of sorted thresholds. One array serves both if none ties."""
        left = _search_sorted(self.scores, ascending)
        at_least = self.cases_from(left)
        if not len(self.scores):
            return at_least, at_least
        tied = np.flatnonzero(self.scores.take(left, mode="clip") == ascending)
        if not len(tied):
            return at_least, at_least
        above = at_least.copy()
        above[tied] = self.above(ascending[tied])
        return above, at_least


def _search_sorted(scores: Floats, ascending: Floats, side: Literal["left", "right"] = "left") -> Ints:
    """As `scores.searchsorted(ascending)`."""
    if side == "left" and len(ascending) > 2 * len(scores):
        # The answer only steps up at each score, and those are fewer to look for.
        steps = _search_sorted(ascending, scores, "right")
        return np.repeat(np.arange(len(scores) + 1), np.diff(steps, prepend=0, append=len(ascending)))
    # Each block searches only its own stretch of the scores, which fits the processor's cache.
    found = np.empty(len(ascending), dtype=np.int64)
    bounds = [*scores.searchsorted(ascending[::_SEARCH_BLOCK], side).tolist(), len(scores)]
    for block, start in enumerate(range(0, len(ascending), _SEARCH_BLOCK)):
        here = slice(start, start + _SEARCH_BLOCK)
        low = bounds[block]
        high = bounds[block + 1]
        np.add(scores[low:high].searchsorted(ascending[here], side), low, out=found[here])
    return found
