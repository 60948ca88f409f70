"""Baskets of items, as the pairs (basket, item)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask, frozen
from engine.blocks import blocks
from engine.mining.numbering import distinct_of
from engine.progress import Progress, no_progress

Places = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Baskets:
    """The distinct pairs of a basket and an item, sorted by item."""

    count: int
    """Those with no item count too."""
    names: tuple[str, ...]
    baskets: Places
    items: Places
    """Ordered by item and then by basket, and no pair twice."""
    groups: Ints | None = None
    """Each basket's customer, numbered from 0, if that is known."""
    columns: Ints | None = None
    """Each item's column, if the baskets are the rows of a table."""
    short_names: Mapping[str, str] = field(default_factory=dict)
    """For the items that read better under another name, as `tea` does for `tea=t`."""
    calendar_items: Mask | None = None
    """In a table: those that only say when a row happened, as `month=jan` does."""

    @classmethod
    def of(
        cls,
        count: int,
        names: Iterable[str],
        baskets: NDArray[np.integer],
        items: NDArray[np.integer],
        *,
        progress: Progress = no_progress,
    ) -> "Baskets":
        """The baskets of pairs in any order, which may repeat."""
        keys = items.astype(np.int64) << 32
        keys |= baskets
        keys = distinct_of(keys, progress)
        progress(1)
        owners = keys.astype(np.int32)
        keys >>= 32
        return cls(count, tuple(names), frozen(owners), frozen(keys.astype(np.int32)))

    @cached_property
    def starts(self) -> Ints:
        return self.items.searchsorted(np.arange(len(self.names) + 1, dtype=np.int32))

    @cached_property
    def sizes(self) -> Ints:
        """How many baskets hold each item."""
        return np.diff(self.starts)

    @cached_property
    def lengths(self) -> Ints:
        """How many items each basket holds."""
        return np.bincount(self.baskets, minlength=self.count)

    def sums_by_item(self, values: Floats, progress: Progress) -> Floats:
        """For each item, the sum of a value over its baskets."""
        sums = np.zeros(len(self.names))
        for block in blocks(len(self.items)):
            progress(block.start / len(self.items))
            np.add.at(sums, self.items[block], values.take(self.baskets[block]))
        return sums

    def label(self, name: str) -> str:
        """An item's name as it is shown."""
        return self.short_names.get(name, name)

    def of_item(self, item: int) -> Places:
        """The baskets that hold it."""
        return self.baskets[self.starts[item] : self.starts[item + 1]]

    def holding(self, items: Iterable[int]) -> Mask:
        """The baskets that have all of these."""
        held = np.ones(self.count, dtype=bool)
        for item in items:
            own = np.zeros(self.count, dtype=bool)
            own[self.of_item(item)] = True
            held &= own
        return held

    def without(self, items: Iterable[int]) -> "Baskets":
        """The same baskets, with some items taken out."""
        is_kept = np.ones(len(self.names), dtype=bool)
        is_kept[list(items)] = False
        return self._keeping(is_kept.repeat(self.sizes))

    def around(self, item: int) -> "Baskets":
        """The same baskets, with only what is bought beside an item."""
        return self._keeping(self.holding([item])[self.baskets] & (self.items != item))

    def _keeping(self, kept: Mask) -> "Baskets":
        return self if kept.all() else replace(self, baskets=self.baskets[kept], items=self.items[kept])
