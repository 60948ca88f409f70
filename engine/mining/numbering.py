"""Long arrays sorted and numbered, in pieces so that Cancel is heard between them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.blocks import blocks
from engine.progress import Progress, no_progress, part
from engine.sorting import sort_in_place, stable_order


def distinct_of(keys: NDArray[Any], progress: Progress = no_progress) -> NDArray[Any]:
    """Ascending. It sorts `keys` in place, and takes no NaN."""
    sort_in_place(keys, progress)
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
    """The stable order of some keys, and each one's place in it.

    >>> order_of_keys(np.array([7, 0, 7, 5]))
    (array([1, 3, 0, 2]), array([2, 0, 3, 1]))
    """
    order = stable_order(keys, progress=progress)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return order, places
