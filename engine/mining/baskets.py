"""Baskets of items, as the pairs (basket, item)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints, Mask, frozen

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

    @classmethod
    def of(
        cls, count: int, names: Iterable[str], baskets: NDArray[np.integer], items: NDArray[np.integer]
    ) -> "Baskets":
        """The baskets of pairs in any order, which may repeat."""
        keys = items.astype(np.int64) << 32
        keys |= baskets
        keys.sort()
        keys = keys[np.append(True, keys[1:] != keys[:-1])[: len(keys)]]
        return cls(count, tuple(names), frozen(keys.astype(np.int32)), frozen((keys >> 32).astype(np.int32)))

    @cached_property
    def starts(self) -> Ints:
        return self.items.searchsorted(np.arange(len(self.names) + 1, dtype=np.int32))

    @cached_property
    def sizes(self) -> Ints:
        """How many baskets hold each item."""
        return np.diff(self.starts)

    def holding(self, items: Iterable[int]) -> Mask:
        """The baskets that have all of these."""
        held = np.ones(self.count, dtype=bool)
        for item in items:
            own = np.zeros(self.count, dtype=bool)
            own[self.baskets[self.starts[item] : self.starts[item + 1]]] = True
            held &= own
        return held

    def without(self, items: Iterable[int]) -> "Baskets":
        """The same baskets, with some items taken out."""
        kept = ~np.isin(self.items, list(items))
        return self if kept.all() else Baskets(self.count, self.names, self.baskets[kept], self.items[kept])
