"""k-NN as a learner: each class's share of the nearest cases."""

from collections.abc import Callable
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.folds import Labels

_MAX_FEATURES_IN_A_TREE = 15
"""With more, it is quicker to take every distance, which BLAS does."""
_TERMS_PER_BATCH = 50_000_000
"""Of distances: about a fifth of a second's worth."""
_HAIR = 1e-9

Search = Callable[[Floats], tuple[Floats, Ints]]
"""For each new row, the distances and the places of its neighbours."""


def fit_neighbours(neighbours: int, matrix: Floats, labels: Labels) -> Callable[[Floats], Floats]:
    """The function that gives each new row's votes."""
    return partial(_votes, _search(min(neighbours, len(matrix)), matrix), labels)


def searches_per_batch(neighbours: int, cases: int, features: int) -> int:
    """How many rows to score between two chances to cancel."""
    if features > _MAX_FEATURES_IN_A_TREE:
        terms = cases * (features + 30) // 50
    else:
        # Each further feature doubles the part of a k-d tree that a search visits.
        terms = features * min(cases, max(40, 8 * neighbours) * 2**features)
    return max(1, _TERMS_PER_BATCH // max(1, terms))


def _search(neighbours: int, matrix: Floats) -> Search:
    if matrix.shape[1] > _MAX_FEATURES_IN_A_TREE:
        from sklearn.neighbors import NearestNeighbors

        search: Search = NearestNeighbors(n_neighbors=neighbours, algorithm="brute").fit(matrix).kneighbors
        return search
    # Unlike scikit-learn's tree, SciPy's lets other threads run while it is built.
    from scipy.spatial import KDTree

    return partial(KDTree(matrix, leafsize=30).query, k=range(1, neighbours + 1), workers=-1)


def _votes(search: Search, labels: Labels, new: Floats) -> Floats:
    """Among many classes, a tie leans by a hair to the class that is nearer."""
    distances, rows = search(new)
    weights = np.ones(rows.shape) if labels.sample_weight is None else labels.sample_weight[rows]
    size = labels.class_count
    if size > 2:
        weights *= 1 + _HAIR / (1 + distances)
    cells = np.arange(len(new))[:, None] * size + labels.classes[rows]
    votes = np.bincount(cells.ravel(), weights.ravel(), len(new) * size).reshape(len(new), size)
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))
