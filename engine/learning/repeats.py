"""Cases whose features are the same: copies that must not straddle folds, or cells of a small table."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.folds import Cases
from engine.learning.row_samples import fingerprints

MIN_IN_A_CELL = 100
_MIN_VALUES = 20
_PURE = 0.9


def cells_of(cases: Cases) -> tuple[Ints, Ints]:
    """Each case's cell, and each cell's size."""
    prints = fingerprints([*cases.features.numbers.T, *cases.features.categories.T], len(cases))
    _, cells, sizes = np.unique(prints, return_inverse=True, return_counts=True)
    return cells, sizes


def are_copies(cases: Cases, cells: Ints, sizes: Ints) -> bool:
    """Repeats that agree in a number of many values, and in their class too, are one case written again.

    Other repeats are different cases that happen to look alike, and a model may fairly learn from them.
    """
    class_sizes = np.bincount(cases.classes)
    # The commonest class would agree by chance.
    is_telling = (sizes[cells] > 1) & (
        (class_sizes[cases.classes] < class_sizes.max()) | (np.ptp(class_sizes) == 0)
    )
    if not is_telling.any():
        return False
    _, alike, same = np.unique(
        cells * cases.class_count + cases.classes, return_inverse=True, return_counts=True
    )
    if np.mean((same[alike] == sizes[cells])[is_telling]) < _PURE:
        return False
    return any(len(np.unique(column[:100_000])) >= _MIN_VALUES for column in cases.features.numbers.T)


def even_out(scores: Floats, cases: Cases, cells: Ints, sizes: Ints) -> None:
    """Gives the rows of a large cell their mean score, in place.

    Only the folds set them apart, and a threshold between them could not be kept on new rows.
    """
    is_large = sizes[cells] >= MIN_IN_A_CELL
    rows = cases.rows[is_large]
    own = cells[is_large]
    for column in scores.T if len(rows) else ():
        column[rows] = np.bincount(own, column[rows])[own] / sizes[own]
