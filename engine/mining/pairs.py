"""The frequent pairs of items, each with a bitset over the baskets of its rarer item.

As in LCM (Uno, Kiyomi and Arimura 2005), a basket holds the commonest items as bits and the others as a list.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from engine.arrays import Ints
from engine.mining.baskets import Baskets, Places
from engine.mining.bits import Bits, count_bits, runs
from engine.progress import Progress

COMMON_ITEMS = 64
_WORK_PER_BATCH = 200_000
_ITEMS_PER_REPORT = 200
_CELLS_PER_SORTED_PAIR = 30
"""Where a tally would be emptier than this, the pairs are sorted instead."""
_EACH_BIT = (1 << np.arange(8, dtype=np.uint8))[:, None, None]


class Pairs(NamedTuple):
    """Pairs by their items' ranks."""

    firsts: Ints
    seconds: Ints
    counts: Ints
    bits: Bits


class PairIndex:
    """The frequent items' occurrences, by rank and by basket. The rarest item has the rank 0."""

    def __init__(self, baskets: Baskets, ranked: Places, least: int, progress: Progress) -> None:
        self._least = least
        self._progress = progress
        self._sizes = baskets.sizes[ranked]
        self._starts = np.append(0, np.cumsum(self._sizes))
        self._baskets = baskets.baskets.take(runs(baskets.starts[ranked], self._sizes)).astype(np.int64)
        self._rare = rare = max(len(ranked) - COMMON_ITEMS, 0)
        spans = [slice(*each) for each in pairwise(self._starts.tolist())]

        # Eight common items to a byte. The last basket is an empty one, for padding.
        self._bytes = np.zeros((-(-len(spans[rare:]) // 8), baskets.count + 1), dtype=np.uint8)
        for place, span in enumerate(spans[rare:]):
            progress(0)
            self._bytes[place // 8][self._baskets[span]] |= 1 << place % 8

        # A basket lists its rare items from the commonest down, so an item's partners are those before it.
        lengths = np.zeros(baskets.count, dtype=np.int64)
        self._partners = np.empty(self._starts[rare], dtype=np.int64)
        for done, span in enumerate(reversed(spans[:rare])):
            if done % _ITEMS_PER_REPORT == 0:
                progress(0)
            own = self._baskets[span]
            self._partners[span] = before = lengths[own]
            lengths[own] = before + 1
        self._list_starts = np.cumsum(lengths) - lengths
        self._lists = np.empty(len(self._partners), dtype=np.int32)
        places = self._list_starts.take(self._baskets[: len(self._partners)]) + self._partners
        progress(0)
        self._lists[places] = np.repeat(np.arange(rare, dtype=np.int32), self._sizes[:rare])
        self._pair_counts = np.zeros(len(ranked), dtype=np.int64)
        self._pair_counts[:rare] = np.add.reduceat(self._partners, self._starts[:rare])

    def batches(self) -> Iterator[range]:
        """Runs of ranks whose bitsets are of about the same length."""
        words = -(-self._sizes // 64)
        work = np.cumsum(self._sizes + self._pair_counts * (1 + words // self._least))
        start = 0
        while start < len(words) - 1:
            alike = words.searchsorted(1.4 * words[start] + 3, "right")
            stop = int(min(alike, work.searchsorted(work[start] + _WORK_PER_BATCH)))
            yield range(start, stop)
            start = stop

    def work(self, ranks: range) -> int:
        """What it takes to find their pairs, in words of bits."""
        own = slice(ranks.start, ranks.stop)
        return int(4 * (self._sizes[own].sum() + self._pair_counts[own].sum()))

    def pairs(self, ranks: range) -> Pairs:
        """The frequent pairs whose rarer item has one of these ranks."""
        words = -(-int(self._sizes[ranks[-1]]) // 64)
        found = self._with_common_items(ranks, words)
        if ranks.start >= self._rare:
            return found
        others = self._with_rare_items(range(ranks.start, min(ranks.stop, self._rare)), words)
        return Pairs._make(map(np.concatenate, zip(others, found, strict=True)))

    def _with_common_items(self, ranks: range, words: int) -> Pairs:
        seats = np.full((len(ranks), 64 * words), self._bytes.shape[1] - 1)
        is_taken = np.arange(64 * words) < self._sizes[ranks.start : ranks.stop, None]
        seats[is_taken] = self._baskets[self._starts[ranks.start] : self._starts[ranks.stop]]
        first_byte = max(ranks.start - self._rare, 0) // 8
        packed = []
        for own in self._bytes[first_byte:]:
            self._progress(ranks.start / len(self._sizes))
            packed.append(np.packbits(own.take(seats) & _EACH_BIT, bitorder="little"))
        bits = np.concatenate(packed).view("<u8").reshape(-1, words)
        counts = count_bits(bits)
        seconds, firsts = np.divmod(np.arange(len(bits)), len(ranks))
        firsts += ranks.start
        seconds += self._rare + 8 * first_byte
        kept = np.flatnonzero((counts >= self._least) & (seconds > firsts))
        return Pairs(firsts[kept], seconds[kept], counts[kept], bits.take(kept, axis=0))

    def _with_rare_items(self, ranks: range, words: int) -> Pairs:
        """Counts the pairs that occur, which in sparse data is far quicker than trying them all."""
        own = slice(self._starts[ranks.start], self._starts[ranks.stop])
        partners = self._partners[own]
        width = self._rare - ranks.start
        cells = np.repeat(np.arange(len(ranks)) * width - ranks.start, self._pair_counts[ranks])
        cells += self._lists.take(runs(self._list_starts.take(self._baskets[own]), partners))
        self._progress(ranks.start / len(self._sizes))
        met = None
        if len(ranks) * width > _CELLS_PER_SORTED_PAIR * len(cells):
            met, cells = np.unique(cells, return_inverse=True)
        tallies = np.bincount(cells)
        is_frequent = tallies >= self._least
        frequent = np.flatnonzero(is_frequent)
        firsts, seconds = np.divmod(frequent if met is None else met[frequent], width)
        firsts += ranks.start
        counts = tallies[frequent]

        self._progress(ranks.start / len(self._sizes))
        hits = np.flatnonzero(is_frequent.take(cells))
        tallies[frequent] = np.arange(len(frequent))
        rows = tallies.take(cells[hits])
        seats = np.repeat(np.arange(own.start, own.stop), partners)[hits] - self._starts[firsts][rows]
        self._progress(ranks.start / len(self._sizes))
        bits = np.zeros((len(frequent), words), dtype=np.uint64)
        np.add.at(bits.ravel(), rows * words + (seats >> 6), (1 << (seats & 63)).view(np.uint64))
        return Pairs(firsts, seconds + ranks.start, counts, bits)
