"""Rows known by their content, so that the order of the file does not matter to a sample or a fold."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import blocks, sort_in_place
from engine.progress import Progress, no_progress

Prints = NDArray[np.uint64]
_ODD = np.uint64(0x9E3779B97F4A7C15)
_SHIFT = np.uint64(29)


def fingerprints(
    columns: Iterable[NDArray[np.generic]], rows: int, progress: Progress = no_progress
) -> Prints:
    """A number for each row that is the same for rows of the same content."""
    prints = np.zeros(rows, dtype=np.uint64)
    for done, column in enumerate(columns):
        progress(1 - 1 / (done + 1))
        for block in blocks(rows, 8):
            values = np.add(column[block], 0.0, dtype=np.float64)
            values[np.isnan(values)] = np.nan  # NaN and zero have several bit patterns.
            own = prints[block]
            own ^= values.view(np.uint64)
            for _ in range(2):
                own ^= own >> _SHIFT
                own *= _ODD
    return prints


def order_by(*keys: Prints, progress: Progress = no_progress) -> Ints:
    """The stable order of rows by the first key, then by the next, and so on.

    NumPy sorts numbers more quickly than it orders them, so each row's place rides in the low bits.

    >>> order_by(np.array([7, 2**63, 7, 5], np.uint64), np.array([1, 0, 0, 9], np.uint64)).tolist()
    [3, 2, 0, 1]
    """
    low_bits = np.uint64(2 ** len(keys[0]).bit_length() - 1)
    packed = keys[0] & ~low_bits
    packed |= np.arange(len(packed), dtype=np.uint64)
    sort_in_place(packed, progress)
    tied = np.flatnonzero((packed[1:] ^ packed[:-1]) <= low_bits)
    packed &= low_bits
    order = packed.view(np.int64)
    if any(np.any(key[order[tied]] != key[order[tied + 1]]) for key in keys):
        is_tied = np.zeros(len(order), dtype=bool)
        is_tied[tied] = is_tied[tied + 1] = True
        rows = order[is_tied]
        order[is_tied] = rows[np.lexsort([key[rows] for key in reversed(keys)])]
    return order


def some_of(prints: Prints, most: int, seed: int, progress: Progress = no_progress) -> Ints:
    """At most `most` rows, drawn by their fingerprints."""
    order = order_by(prints, progress=progress)
    return order[np.random.default_rng(seed).choice(len(order), min(most, len(order)), replace=False)]


def nameless(classes: Ints, columns: Iterable[Floats]) -> Floats:
    """Classes numbered by the rows that they hold, whatever they are called."""
    sums = np.zeros(classes.max() + 1, dtype=np.uint64)
    np.add.at(sums, classes, fingerprints(columns, len(classes)))
    return np.asarray(sums.argsort().argsort()[classes], dtype=np.float64)
