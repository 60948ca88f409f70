"""Frequent itemsets by Eclat on packed bitsets, many candidates to each NumPy call.

Items are ranked from the rarest up, and a set only grows by items that are commoner than its first. So all
sets that start with one item live in that item's baskets alone, and their bitsets are as short as its count.

A common item that is in every basket of a set is a perfect extension: it changes no count from there on. The
search leaves it out, and the sets that hold it are written down at the end.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from engine.arrays import Ints
from engine.mining.baskets import Baskets, Places
from engine.mining.bits import Bits, count_bits, runs
from engine.mining.pairs import COMMON_ITEMS, PairIndex
from engine.progress import Progress, no_progress

_WORDS_PER_STEP = 40_000
"""So that a step's operands stay in the processor's cache."""
_WORDS_PER_BATCH = 600_000
_WORDS_PER_CANDIDATE = 8
"""What a candidate costs besides its bitset."""


class TooMany(Exception):
    """The search went past its budget."""


@dataclass(frozen=True)
class Budget:
    """The most itemsets and work that a search may take."""

    itemsets: int
    work: float
    """In words of 64 baskets, so that the same input always stops at the same place."""


@dataclass(frozen=True, eq=False)
class Level:
    """The frequent itemsets of one size, with their counts."""

    items: Places
    """A row for each set, with its items in no particular order."""
    counts: Ints


@dataclass(frozen=True, eq=False)
class _Sets:
    """Sets of one size, each a smaller one and one more item. Those with the same parent stand together."""

    parents: Ints
    """Their places among all the sets of their size that the search has found."""
    lasts: Ints
    """The further item's rank."""
    counts: Ints

    def take(self, places: Ints) -> "_Sets":
        return _Sets(self.parents[places], self.lasts[places], self.counts[places])


def frequent_itemsets(
    baskets: Baskets, least: int, budget: Budget, longest: int | None = None, progress: Progress = no_progress
) -> list[Level]:
    """By size, from single items up. Raises `TooMany` past the budget."""
    frequent = np.flatnonzero(baskets.sizes >= least)
    if not len(frequent):
        return []
    ranked = frequent[np.argsort(baskets.sizes[frequent], kind="stable")].astype(np.int32)
    search = _Search(baskets, ranked, least, budget, longest, progress)
    if longest != 1:
        search.run()
    return search.levels()


class _Search:
    def __init__(
        self,
        baskets: Baskets,
        ranked: Places,
        least: int,
        budget: Budget,
        longest: int | None,
        progress: Progress,
    ) -> None:
        self.baskets = baskets
        self.ranked = ranked
        self.least = least
        self.budget = budget
        self.longest = longest
        self.progress = progress
        self.first_common = max(len(ranked) - COMMON_ITEMS, 0)
        # These three are by size.
        self.found = defaultdict[int, list[_Sets]](list)
        self.perfect = defaultdict[int, list[_Sets]](list)
        self.totals = defaultdict[int, int](int, {1: len(ranked)})
        self.work = 0.0
        self.share = 0.0

    def run(self) -> None:
        index = PairIndex(self.baskets, self.ranked, self.least, self.progress)
        for ranks in index.batches():
            self.share = ranks.start / len(self.ranked)
            self._spend(index.work(ranks))
            firsts, seconds, counts, bits = index.pairs(ranks)
            order = np.lexsort((counts, firsts))
            pairs = _Sets(firsts, seconds, counts).take(order)
            self._accept(2, pairs, self.baskets.sizes[self.ranked[pairs.parents]], bits, order)

    def _spend(self, work: float) -> None:
        self.progress(self.share)
        self.work += work
        if self.work > self.budget.work:
            raise TooMany

    def _accept(self, size: int, sets: _Sets, parent_counts: Ints, bits: Bits, rows: Ints) -> None:
        """Records frequent sets, whose bitsets are in those rows, and goes on from them."""
        is_perfect = (sets.counts == parent_counts) & (sets.lasts >= self.first_common)
        if is_perfect.any():
            self.perfect[size].append(sets.take(is_perfect.nonzero()[0]))
            others = (~is_perfect).nonzero()[0]
            sets = sets.take(others)
            rows = rows[others]
        first_place = self.totals[size]
        self.found[size].append(sets)
        self.totals[size] += len(rows)
        if len(rows) and sum(self.totals.values()) > self.budget.itemsets:
            raise TooMany
        if size != self.longest and len(rows) > 1:
            self._grow(size, sets, first_place, bits, rows)

    def _grow(self, size: int, sets: _Sets, first_place: int, bits: Bits, rows: Ints) -> None:
        """Joins each set to its later siblings: depth first, a batch at a time, so that memory is bounded."""
        words = bits.shape[1]
        families = sets.parents - sets.parents[0]
        places = np.arange(len(rows))
        siblings = np.bincount(families).cumsum()[families] - places - 1
        reach = siblings.cumsum()
        step = max(1, _WORDS_PER_BATCH // (words + 2))
        cuts = reach.searchsorted(np.arange(step, reach[-1], step), "right").tolist()
        for start, stop in pairwise([0, *cuts, len(rows)]):
            left = places[start:stop].repeat(siblings[start:stop])
            if not len(left):
                continue
            self._spend(len(left) * (words + _WORDS_PER_CANDIDATE))
            right = runs(places[start:stop] + 1, siblings[start:stop])
            both, counts = _intersect(bits, rows[left], rows[right])
            kept = (counts >= self.least).nonzero()[0]
            parents = left[kept]
            joined = _Sets(parents + first_place, sets.lasts[right[kept]], counts[kept])
            self._accept(size + 1, joined, sets.counts[parents], both, kept)

    def levels(self) -> list[Level]:
        """Each level starts with the sets that the search found, so their places hold."""
        levels = [Level(self.ranked[:, None], self.baskets.sizes[self.ranked])]
        # For each set of the last level, a bit for each perfect extension that it may still take.
        extensions = np.zeros(len(self.ranked), dtype=np.uint64)
        while len(levels) != self.longest:
            self.progress(1)
            size = len(levels) + 1
            for each in self.perfect[size]:
                np.add.at(extensions, each.parents, (1 << (each.lasts - self.first_common)).view(np.uint64))
            count = self.totals[size] + int(np.bitwise_count(extensions).sum())
            if not count:
                break
            if count + sum(len(each.counts) for each in levels) > self.budget.itemsets:
                raise TooMany
            pieces = [(each, extensions[each.parents]) for each in self.found[size]]
            pieces += self._extended(levels[-1], extensions)
            parents = np.concatenate([sets.parents for sets, _ in pieces])
            items = np.empty((count, size), dtype=np.int32)
            items[:, :-1] = levels[-1].items.take(parents, axis=0)
            items[:, -1] = self.ranked.take(np.concatenate([sets.lasts for sets, _ in pieces]))
            levels.append(Level(items, np.concatenate([sets.counts for sets, _ in pieces])))
            extensions = np.concatenate([own for _, own in pieces])
        return levels

    def _extended(self, level: Level, extensions: Bits) -> list[tuple[_Sets, Bits]]:
        """Each set with each of its perfect extensions, and the later ones that are then left to it."""
        pieces = []
        parents = np.arange(len(extensions))
        while len(going := (extensions != 0).nonzero()[0]):
            parents = parents[going]
            own = extensions[going]
            extensions = own & (own - 1)
            lowest = np.bitwise_count((own ^ extensions) - 1).astype(np.int64)
            pieces.append((_Sets(parents, lowest + self.first_common, level.counts[parents]), extensions))
        return pieces


def _intersect(bits: Bits, left: Ints, right: Ints) -> tuple[Bits, Ints]:
    both = np.empty((len(left), bits.shape[1]), dtype=np.uint64)
    counts = np.empty(len(left), dtype=np.int64)
    step = max(1, _WORDS_PER_STEP // bits.shape[1])
    for start in range(0, len(left), step):
        here = slice(start, start + step)
        own = bits.take(left[here], axis=0, out=both[here], mode="clip")
        own &= bits.take(right[here], axis=0, mode="clip")
        counts[here] = count_bits(own)
    return both, counts
