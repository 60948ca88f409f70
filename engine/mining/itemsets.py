"""Frequent itemsets, numbered from the smallest up, with a way from any of them to its subsets."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints, Mask
from engine.cache import weak_lru_cache
from engine.mining.baskets import Baskets, Places
from engine.mining.eclat import Budget, Level, TooMany, frequent_itemsets
from engine.progress import Progress, no_progress, part

Keys = NDArray[np.uint64]

BUDGET = Budget(itemsets=2_000_000, work=4e9)


@dataclass(frozen=True, eq=False)
class Itemsets:
    """The frequent itemsets of some baskets, size by size."""

    baskets: Baskets
    least: int
    levels: list[Level]
    complete_up_to: int | None = None
    """The size past which the search stopped short, if it did."""

    def __len__(self) -> int:
        return int(self.starts[-1])

    @cached_property
    def starts(self) -> Ints:
        """The number of each level's first set, and then their total."""
        return np.cumsum([0, *(len(level.counts) for level in self.levels)])

    @cached_property
    def counts(self) -> Ints:
        return np.concatenate([np.empty(0, dtype=np.int64), *(level.counts for level in self.levels)])

    @cached_property
    def sizes(self) -> NDArray[np.int8]:
        return np.repeat(np.arange(1, len(self.levels) + 1, dtype=np.int8), np.diff(self.starts))

    def items_of(self, number: int) -> list[int]:
        """The items of the itemset with a number."""
        size = int(self.sizes[number])
        return [int(item) for item in self.levels[size - 1].items[number - self.starts[size - 1]]]

    def members_of(self, numbers: Places | Ints) -> Iterator[tuple[Ints, Places]]:
        """For each size: which of these sets have it, and their items. A number below 0 is passed over."""
        sizes = np.where(numbers < 0, 0, self.sizes[numbers])
        for size in np.flatnonzero(np.bincount(sizes)).tolist():
            if size:
                own = np.flatnonzero(sizes == size)
                yield own, self.levels[size - 1].items[numbers[own] - self.starts[size - 1]]

    def names_of(self, number: int) -> list[str]:
        """The sorted names of its items."""
        return sorted(self.baskets.names[item] for item in self.items_of(number))

    def having(self, item: int) -> Mask:
        """The itemsets that hold an item."""
        return self.having_any(np.arange(len(self.baskets.names)) == item)

    def having_any(self, items: Mask) -> Mask:
        """The itemsets that hold any of the marked items."""
        return np.concatenate(
            [np.empty(0, dtype=bool), *(items[level.items].any(axis=1) for level in self.levels)]
        )

    @cached_property
    def index(self) -> "Index":
        return Index(self)


@weak_lru_cache(size=1)
def closed_and_maximal(itemsets: Itemsets, *, progress: Progress = no_progress) -> tuple[Mask, Mask]:
    """No superset is as frequent; and no superset is frequent at all."""
    closed = np.ones(len(itemsets), dtype=bool)
    maximal = np.ones(len(itemsets), dtype=bool)
    index = itemsets.index
    for start, level in zip(itemsets.starts[1:], itemsets.levels[1:], strict=False):
        keys = index.keys[start : start + len(level.counts)]
        for items in level.items.T:
            progress(start / len(itemsets))
            subsets = index.find(keys - index.item_keys[items])
            maximal[subsets] = False
            closed[subsets[itemsets.counts[subsets] == level.counts]] = False
    return closed, maximal


class Index:
    """A set's key is the sum of random keys of its items, so a subset's is one subtraction away."""

    def __init__(self, itemsets: Itemsets) -> None:
        random = np.random.default_rng(0)
        self._bits = max(4, (4 * len(itemsets)).bit_length())
        while True:
            self.item_keys: Keys = random.integers(0, 2**64, len(itemsets.baskets.names), dtype=np.uint64)
            sums = [self.item_keys[level.items].sum(axis=1, dtype=np.uint64) for level in itemsets.levels]
            self.keys: Keys = np.concatenate([np.empty(0, dtype=np.uint64), *sums])
            # Distinct keys make every look-up exact, since each subset of a frequent set is here.
            if np.all(np.diff(np.sort(self.keys))):
                break
        self._seats = np.full(2**self._bits + 1024, -1, dtype=np.int32)
        waiting = np.arange(len(self.keys), dtype=np.int32)
        seats = self._first_seats(self.keys)
        while len(waiting):
            is_free = self._seats[seats] < 0
            self._seats[seats[is_free]] = waiting[is_free]
            is_left = self._seats[seats] != waiting
            waiting = waiting[is_left]
            seats = seats[is_left] + 1

    def find(self, keys: Keys) -> Places:
        """The numbers of sets that are known to be frequent."""
        seats = self._first_seats(keys)
        found: Places = self._seats.take(seats)
        wrong = np.flatnonzero(self.keys.take(found) != keys)
        while len(wrong):
            seats[wrong] += 1
            found[wrong] = self._seats[seats[wrong]]
            wrong = wrong[self.keys[found[wrong]] != keys[wrong]]
        return found

    def _first_seats(self, keys: Keys) -> Ints:
        return (keys >> np.uint64(64 - self._bits)).view(np.int64)


def mine(
    baskets: Baskets,
    least: int,
    progress: Progress = no_progress,
    budget: Budget = BUDGET,
    longest: int | None = None,
) -> Itemsets:
    """All of them or, past the budget, all up to the greatest size that fits."""
    try:
        return Itemsets(
            baskets, least, frequent_itemsets(baskets, least, budget, longest, part(progress, 0, 0.6))
        )
    except TooMany:
        pass
    fits = 1
    fails = longest
    levels = frequent_itemsets(baskets, least, budget, 1)
    while fails is None or fails - fits > 1:
        # Sizes double until one fails, and then the gap is halved.
        size = 2 * fits if fails is None else (fits + fails) // 2
        try:
            levels = frequent_itemsets(baskets, least, budget, size, part(progress, 0.6, 1))
            fits = size
        except TooMany:
            fails = size
    return Itemsets(baskets, least, levels, fits)


def least_count_within(
    baskets: Baskets, floor: int, budget: Budget, progress: Progress, longest: int | None = None
) -> Itemsets | None:
    """Halves the count, and then the last step, for as long as all itemsets fit the budget."""
    counts = [floor]
    found = None
    while counts[-1] < baskets.sizes.max(initial=0):
        counts.append(min(2 * counts[-1], int(baskets.sizes.max())))

    def tried(least: int) -> Itemsets | None:
        try:
            return Itemsets(
                baskets, least, frequent_itemsets(baskets, least, budget, longest, part(progress, 0, 0))
            )
        except TooMany:
            return None

    for least in reversed(counts):
        if (deeper := tried(least)) is None:
            for _ in range(2):
                if found is not None and found.least - least > 1:
                    middle = (found.least + least) // 2
                    deeper = tried(middle)
                    found, least = (found, middle) if deeper is None else (deeper, least)
            break
        found = deeper
    return found
