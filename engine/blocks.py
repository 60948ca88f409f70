"""Cuts long arrays into pieces that fit the processor's cache, and between which work can be cancelled."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints
from engine.progress import Progress

_CELLS_PER_BLOCK = 250_000


def blocks(rows: int, columns: int = 1) -> list[slice]:
    """Slices of the rows, each small enough to work on at once.

    >>> blocks(5000, columns=100)
    [slice(0, 2500, None), slice(2500, 5000, None)]
    """
    step = max(1, _CELLS_PER_BLOCK // max(1, columns))
    return [slice(start, start + step) for start in range(0, rows, step)]


def take_rows(matrix: NDArray[Any], rows: Ints, progress: Progress) -> NDArray[Any]:
    """`matrix[rows]`, block by block."""
    taken = np.empty((len(rows), matrix.shape[1]), dtype=matrix.dtype)
    for block in blocks(*taken.shape):
        progress(block.start / len(rows))
        taken[block] = matrix.take(rows[block], axis=0)
    return taken
