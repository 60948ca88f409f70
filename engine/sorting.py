"""Sorts long arrays on all cores, in pieces between which Cancel is heard. None of it takes NaN."""

from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from engine.arrays import AnyArray, Ints
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

Order = NDArray[np.int32]

_SORTED_AT_ONCE = 1_000_000


def sort_in_place(values: NDArray[Any], progress: Progress = no_progress) -> None:
    """As `values.sort()`."""
    pieces = [values]
    while len(pieces[0]) > _SORTED_AT_ONCE:
        pieces = [half for halves in in_parallel(_halves, pieces, part(progress, 0, 0)) for half in halves]
    in_parallel(np.ndarray.sort, pieces, progress)


def _halves(values: NDArray[Any]) -> list[NDArray[Any]]:
    values.partition(len(values) // 2)
    return np.split(values, [len(values) // 2])


def sorted_with_order(values: AnyArray, progress: Progress = no_progress) -> tuple[AnyArray, Order]:
    """The values ascending, and the place that each had. Equal ones keep their order.

    Each value's place takes over its last bits, so one sort of whole numbers moves both, in half the time
    of `np.argsort`. The few values that differ only in those bits are then put right.

    >>> sorted_with_order(np.array([2.0, -1.0, np.inf, -3.0]))[1].tolist()
    [3, 1, 0, 2]
    """
    last_bits = (1 << len(values).bit_length()) - 1
    keys = _as_whole_numbers(values)
    keys &= ~last_bits
    keys |= np.arange(len(values), dtype=np.int32)
    sort_in_place(keys, progress)
    order = keys.astype(np.int32)
    order &= last_bits
    ascending = cast(AnyArray, values.take(order))
    progress(1)

    shared = np.unique(keys[np.flatnonzero(ascending[1:] < ascending[:-1])] & ~last_bits)
    starts = keys.searchsorted(shared)
    sizes = keys.searchsorted(shared | last_bits, "right") - starts
    places = np.repeat(starts + sizes - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    mended = places[np.argsort(ascending[places], kind="stable")]
    ascending[places] = ascending[mended]
    order[places] = order[mended]
    return ascending, order


def _as_whole_numbers(values: NDArray[Any]) -> Ints:
    """A new array that never falls where the values rise, and that differs in its first bits."""
    if values.dtype.kind == "f" or not len(values):
        keys: Ints = np.add(values, 0.0, dtype=np.float64).view(np.int64)
        if keys.min(initial=0) < 0:
            # A negative float's bits grow as it falls.
            keys ^= (keys >> 63) & np.iinfo(np.int64).max
        return keys
    least = int(values.min())
    room = 63 - (int(values.max()) - least).bit_length()
    above = values.astype(np.uint64)
    above -= np.uint64(least % 2**64)
    return np.asarray(above << np.uint64(room) if room >= 0 else above >> np.uint64(1)).view(np.int64)


def stable_order(*keys: NDArray[Any], progress: Progress = no_progress) -> Ints:
    """The order of rows by the first key, then by the next, and last by their places.

    >>> stable_order(np.array([1, 0, 1]), np.array([0.5, 9, 0.1])).tolist()
    [1, 2, 0]
    """
    first, *others = keys
    ascending, order = sorted_with_order(first, progress)
    if others:
        is_tied = np.append(ascending[1:] == ascending[:-1], False)[: len(order)]
        is_tied[1:] |= is_tied[:-1].copy()
        rows = order[is_tied]
        rows = rows[stable_order(*(key[rows] for key in others), progress=part(progress, 1, 1))]
        order[is_tied] = rows[stable_order(first[rows], progress=part(progress, 1, 1))]
    return order.astype(np.int64)
