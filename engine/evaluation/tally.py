"""One class's scores, sorted, so that every later question is a binary search."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, frozen

_SEARCH_BLOCK = 2048
_SUM_BLOCK = 32_768


@dataclass(frozen=True, eq=False)
class Tally:
    """Sorted scores, with the cases that come before each."""

    scores: Floats
    """Ascending."""
    before: Ints | None = None
    """Where rows carry counts: the cases before each score, then their total."""

    @classmethod
    def of(cls, scores: Floats, counts: Ints | None = None) -> "Tally":
        """Sorts `scores` in place where it can, so pass a copy."""
        if counts is None:
            scores.sort()
            return cls(frozen(scores))
        # A row that stands for no case must not become a threshold.
        scores = scores[counts > 0]
        counts = counts[counts > 0]
        order = np.argsort(scores)
        return cls(frozen(scores[order]), frozen(np.concatenate(([0], np.cumsum(counts[order])))))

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
        left = self._search_sorted(ascending)
        at_least = self.cases_from(left)
        if not len(self.scores):
            return at_least, at_least
        tied = np.flatnonzero(self.scores.take(left, mode="clip") == ascending)
        if not len(tied):
            return at_least, at_least
        above = at_least.copy()
        above[tied] = self.above(ascending[tied])
        return above, at_least

    def _search_sorted(self, ascending: Floats) -> Ints:
        # Each block searches only its own stretch of the scores, which fits the processor's cache.
        found = np.empty(len(ascending), dtype=np.int64)
        bounds = [*self.scores.searchsorted(ascending[::_SEARCH_BLOCK]).tolist(), len(self.scores)]
        for block, start in enumerate(range(0, len(ascending), _SEARCH_BLOCK)):
            here = slice(start, start + _SEARCH_BLOCK)
            low = bounds[block]
            high = bounds[block + 1]
            np.add(self.scores[low:high].searchsorted(ascending[here]), low, out=found[here])
        return found
