"""Sorts scores and says where each came from, in about half the time of `np.argsort`."""

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats

Order = NDArray[np.int32]


def sorted_with_order(scores: Floats) -> tuple[Floats, Order]:
    """The scores ascending, and the place that each had. They may be infinite, but not NaN.

    Each score's place takes over its last bits, so one sort of whole numbers moves both. The few scores
    that differ only in those bits are then put right.

    >>> sorted_with_order(np.array([2.0, -1.0, np.inf, -3.0]))[1].tolist()
    [3, 1, 0, 2]
    """
    last_bits = (1 << len(scores).bit_length()) - 1
    keys = scores.view(np.int64) & ~last_bits
    if len(keys) and keys.min() < 0:
        # A negative float's bits grow as it falls.
        keys ^= (keys >> 63) & (np.iinfo(np.int64).max & ~last_bits)
    keys |= np.arange(len(scores), dtype=np.int32)
    keys.sort()
    order = keys.astype(np.int32)
    order &= last_bits
    ascending = scores.take(order)

    shared = np.unique(keys[np.flatnonzero(ascending[1:] < ascending[:-1])] & ~last_bits)
    starts = keys.searchsorted(shared)
    sizes = keys.searchsorted(shared | last_bits, "right") - starts
    places = np.repeat(starts + sizes - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    mended = places[np.argsort(ascending[places])]
    ascending[places] = ascending[mended]
    order[places] = order[mended]
    return ascending, order
