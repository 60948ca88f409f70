"""Rows known by their content, so that the order of the file does not matter to a sample or a fold."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.progress import Progress, no_progress
from engine.sorting import stable_order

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


def some_of(prints: Prints, most: int, seed: int, progress: Progress = no_progress) -> Ints:
    """At most `most` rows, drawn by their fingerprints."""
    order = stable_order(prints, progress=progress)
    return order[np.random.default_rng(seed).choice(len(order), min(most, len(order)), replace=False)]


def nameless(classes: Ints, columns: Iterable[Floats]) -> Floats:
    """Classes numbered by the rows that they hold, whatever they are called."""
    sums = np.zeros(classes.max() + 1, dtype=np.uint64)
    np.add.at(sums, classes, fingerprints(columns, len(classes)))
    return np.asarray(sums.argsort().argsort()[classes], dtype=np.float64)
