"""Random rows, drawn so that the order of the file does not matter."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints


def fingerprints(columns: Iterable[Floats]) -> NDArray[np.uint64]:
    """A number for each row that follows from its values alone, by SplitMix64's mixing."""
    mixed = np.zeros(1, dtype=np.uint64)
    for column in columns:
        mixed = (mixed + np.uint64(0x9E3779B97F4A7C15)) ^ (column + 0.0).view(np.uint64)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
            mixed = (mixed ^ (mixed >> np.uint64(shift))) * np.uint64(factor)
    return mixed


def some_rows(columns: Iterable[Floats], most: int, seed: int) -> Ints:
    """Up to `most`, without replacement and in random order."""
    order = np.argsort(fingerprints(columns))
    return order[np.random.default_rng(seed).choice(len(order), min(most, len(order)), replace=False)]


def nameless(classes: Ints, columns: Iterable[Floats]) -> Floats:
    """Classes numbered by the rows that they hold, whatever they are called."""
    sums = np.zeros(classes.max() + 1, dtype=np.uint64)
    np.add.at(sums, classes, fingerprints(columns))
    return np.asarray(sums.argsort().argsort()[classes], dtype=np.float64)
