"""Cases whose features are the same: copies that must not straddle folds, or cells of a small table."""

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.folds import Cases
from engine.learning.row_samples import fingerprints
from engine.progress import Progress, part
from engine.sorting import stable_order

MIN_IN_A_CELL = 100
_MIN_VALUES = 20
_PURE = 0.9
_LOOKED_AT = 100_000


def cells_of(cases: Cases, progress: Progress) -> tuple[Ints, Ints]:
    """Each case's cell, and each cell's size."""
    prints = fingerprints([*cases.features.numbers.T, *cases.features.categories.T], len(cases), progress)
    order = stable_order(prints, progress=part(progress, 1, 1))
    ascending = prints[order]
    cells = np.zeros(len(cases), dtype=np.int64)
    cells[order[1:]] = np.cumsum(ascending[1:] != ascending[:-1])
    progress(1)
    return cells, np.bincount(cells)


def are_copies(cases: Cases, cells: Ints, sizes: Ints) -> bool:
    """Repeats that agree in a number of many values, and in their class too, are one case written again.

    Other repeats are different cases that happen to look alike, and a model may fairly learn from them.
    """
    numbers = cases.features.numbers[:_LOOKED_AT]
    if sizes.max() == 1 or not any(len(np.unique(column)) >= _MIN_VALUES for column in numbers.T):
        return False
    class_sizes = np.bincount(cases.classes)
    # The commonest class would agree by chance.
    is_rarer = (class_sizes < class_sizes.max()) | (np.ptp(class_sizes) == 0)
    telling = cells[(sizes > 1)[cells] & is_rarer[cases.classes]]
    some_class = np.empty(len(sizes), dtype=np.int16)
    some_class[cells] = cases.classes
    is_pure = np.ones(len(sizes), dtype=bool)
    is_pure[cells[some_class[cells] != cases.classes]] = False
    return bool(len(telling) and is_pure[telling].mean() >= _PURE)


def even_out(scores: Floats, cases: Cases, cells: Ints, sizes: Ints) -> None:
    """Gives the rows of a large cell their mean score, in place.

    Only the folds set them apart, and a threshold between them could not be kept on new rows.
    """
    is_large = (sizes >= MIN_IN_A_CELL)[cells]
    rows = cases.rows[is_large]
    own = cells[is_large]
    for column in scores.T if len(rows) else ():
        column[rows] = np.bincount(own, column[rows])[own] / sizes[own]
