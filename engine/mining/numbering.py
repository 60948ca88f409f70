"""Long arrays sorted and numbered, in pieces so that Cancel is heard between them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.blocks import blocks
from engine.progress import Progress, no_progress, part

_SORTED_AT_ONCE = 1_000_000
_ORDERED_AT_ONCE = 50_000


def distinct_of(keys: NDArray[Any], progress: Progress = no_progress) -> NDArray[Any]:
    """Ascending. It sorts `keys` in place, and takes no NaN."""
    _sort(keys, progress)
    is_new = np.ones(len(keys), dtype=bool)
    is_new[1:] = keys[1:] != keys[:-1]
    return keys[is_new]


def numbered(keys: NDArray[Any], progress: Progress = no_progress) -> tuple[int, Ints]:
    """How many keys are distinct, and each one's place among those.

    >>> numbered(np.array([70, -2, 70, 5]))
    (3, array([2, 0, 2, 1]))
    """
    distinct = distinct_of(keys.copy(), part(progress, 0, 0.5))
    places = np.empty(len(keys), dtype=np.int64)
    for block in blocks(len(keys)):
        progress(0.5 + 0.5 * block.start / len(keys))
        places[block] = distinct.searchsorted(keys[block])
    return len(distinct), places


def order_of_keys(keys: Ints, progress: Progress = no_progress) -> tuple[Ints, Ints]:
    """The stable order of keys from 0 to 2³¹, and each one's place in it.

    >>> order_of_keys(np.array([7, 0, 7, 5]))
    (array([1, 3, 0, 2]), array([2, 0, 3, 1]))
    """
    order = keys << 32 | np.arange(len(keys))
    _sort(order, progress)
    order &= 0xFFFFFFFF
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return order, places


def lexical_order(keys: Sequence[NDArray[Any]], progress: Progress) -> Ints:
    """The stable order of rows by the first key, then by the next, and so on. It takes no NaN.

    >>> lexical_order([np.array([1, 0, 1]), np.array([0.5, 9, 0.1])], no_progress).tolist()
    [1, 2, 0]
    """

    def ordered(rows: Ints, keys: Sequence[NDArray[Any]]) -> Ints:
        progress(0)
        if not keys:
            return rows
        if len(rows) <= _ORDERED_AT_ONCE:
            return rows[np.lexsort([key[rows] for key in reversed(keys)])]
        own = keys[0][rows]
        pivot = np.partition(own, len(own) // 2)[len(own) // 2]
        sides = (own < pivot, keys), (own == pivot, keys[1:]), (own > pivot, keys)
        return np.concatenate([ordered(rows[is_there], left) for is_there, left in sides])

    return ordered(np.arange(len(keys[0])), keys)


def _sort(keys: NDArray[Any], progress: Progress) -> None:
    progress(0)
    if len(keys) <= _SORTED_AT_ONCE:
        keys.sort()
    elif np.any(keys[1:] < keys[:-1]):
        middle = len(keys) // 2
        keys.partition(middle)
        _sort(keys[:middle], part(progress, 0, 0.5))
        _sort(keys[middle:], part(progress, 0.5, 1))
