"""The baskets that hold chosen itemsets, as bits, for counting them by stratum or by customer."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from engine.arrays import Ints
from engine.cache import weak_lru_cache
from engine.mining.baskets import Baskets, Places
from engine.mining.bits import Bits, count_bits
from engine.mining.itemsets import Itemsets
from engine.mining.numbering import order_of_keys
from engine.progress import Progress, no_progress, part

EVERY_BASKET = -1
"""In place of an itemset's number: the empty set."""
_WORDS_PER_BATCH = 100_000
_WORDS_KEPT = 16_000_000


class Bitsets:
    """Each basket has a seat, which is its bit in the row of every itemset."""

    def __init__(self, itemsets: Itemsets, seats: Ints) -> None:
        self._itemsets = itemsets
        self.words = words = int(seats.max(initial=0)) // 64 + 1

        def packed(taken: Ints) -> Bits:
            held = np.zeros(64 * words, dtype=bool)
            held[taken] = True
            return np.packbits(held).view(np.uint64)

        self._everything = packed(seats)
        self._of_item = lru_cache(_WORDS_KEPT // words)(
            lambda item: packed(seats[itemsets.baskets.of_item(item)])
        )

    def of(self, numbers: Places | Ints) -> Bits:
        """A row for each itemset."""
        bits = np.tile(self._everything, (len(numbers), 1))
        for own, members in self._itemsets.members_of(numbers):
            items, places = np.unique(members, return_inverse=True)
            singles = np.stack([self._of_item(item) for item in items.tolist()])
            bits[own] = np.bitwise_and.reduce(singles[places.reshape(members.shape).T])
        return bits

    def in_batches(self, numbers: Places | Ints, progress: Progress) -> Iterator[tuple[slice, Bits]]:
        """The same, a few at a time, each with its places among the numbers."""
        step = max(1, _WORDS_PER_BATCH // self.words)
        for start in range(0, len(numbers), step):
            progress(start / len(numbers))
            yield slice(start, start + step), self.of(numbers[start : start + step])


def count_baskets(itemsets: Itemsets, numbers: Ints, progress: Progress = no_progress) -> Ints:
    """How many baskets hold each of these itemsets, counted afresh."""
    counts = np.empty(len(numbers), dtype=np.int64)
    for own, bits in Bitsets(itemsets, np.arange(itemsets.baskets.count)).in_batches(numbers, progress):
        counts[own] = count_bits(bits)
    return counts


@weak_lru_cache(size=1)
def by_customer(baskets: Baskets, *, progress: Progress) -> tuple[Ints, Ints]:
    """The order in which each customer's baskets stand together, and each basket's seat in it."""
    assert baskets.groups is not None
    return order_of_keys(baskets.groups, progress)


def count_groups(itemsets: Itemsets, numbers: Places | Ints, progress: Progress = no_progress) -> Ints:
    """How many customers have a basket that holds each of these itemsets."""
    groups = itemsets.baskets.groups
    if groups is None:
        return itemsets.counts[numbers]
    order, seats = by_customer(itemsets.baskets, progress=part(progress, 0, 0))
    by_seat = groups[order]
    distinct, places = np.unique(numbers.astype(np.int64), return_inverse=True)
    counts = np.empty(len(distinct), dtype=np.int64)
    for own, bits in Bitsets(itemsets, seats).in_batches(distinct, progress):
        octets = bits.view(np.uint8).ravel()
        used = np.flatnonzero(octets != 0)
        held = np.flatnonzero(np.unpackbits(octets[used]).view(bool))
        rows, taken = np.divmod(8 * used[held >> 3] + (held & 7), 64 * bits.shape[1])
        is_new = np.diff(rows * len(groups) + by_seat[taken], prepend=-1) != 0
        counts[own] = np.bincount(rows[is_new], minlength=len(bits))
    return counts[places]
