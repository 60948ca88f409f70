"""How good a clustering is: by its own distances, and against known classes."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.clustering.kmeans import distance_blocks, squared_distances
from engine.progress import Progress, no_progress
from engine.threads import in_parallel


def silhouettes(
    points: Floats, weights: Floats, own: Floats, labelings: Sequence[Ints], progress: Progress = no_progress
) -> list[Floats | None]:
    """(b − a)/max(a, b), from a case's mean distance a within its cluster and b to the next nearest.

    `own` is the weight of one case at each point. Several clusterings share one pass over the distances.
    It is 0 for a case alone in its cluster, and undefined with fewer than two clusters.

    >>> found = silhouettes(np.array([[0.0], [2], [9]]), np.ones(3), np.ones(3), [np.array([0, 0, 1])])
    >>> (63 * found[0]).round(9).tolist()
    [49.0, 45.0, 0.0]
    """
    labelings = [np.unique(each, return_inverse=True)[1] for each in labelings]
    members = [(each[:, None] == np.arange(each.max() + 1)) * weights[:, None] for each in labelings]
    stacked = np.hstack(members)

    def distance_sums(block: slice) -> Floats:
        return np.asarray(np.sqrt(squared_distances(points[block], points)) @ stacked)

    sums = np.vstack(in_parallel(distance_sums, distance_blocks(points), progress))
    parts = np.split(sums, np.cumsum([each.shape[1] for each in members])[:-1], axis=1)
    return [
        _widths(own_sums, held.sum(axis=0), own, labels) if labels.any() else None
        for own_sums, held, labels in zip(parts, members, labelings, strict=True)
    ]


def _widths(sums: Floats, masses: Floats, own: Floats, labels: Ints) -> Floats:
    """From each point's summed distances to each cluster."""
    every = np.arange(len(labels))
    others = masses[labels] - own
    has_others = others > 1e-9 * own
    within = sums[every, labels] / np.where(has_others, others, 1)
    sums[every, labels] = np.inf
    between = (sums / masses).min(axis=1)
    return np.where(has_others, (between - within) / np.maximum(np.maximum(within, between), 1e-300), 0)


def adjusted_rand(table: Ints) -> Fraction | None:
    """The agreement of two groupings on pairs of cases: 0 by chance, 1 if they are the same.

    Undefined where chance alone makes them agree, as when each has one group.

    >>> adjusted_rand(np.array([[2, 0, 0], [0, 1, 1]]))
    Fraction(4, 7)
    """

    def pairs(counts: Ints) -> int:
        return sum(count * (count - 1) // 2 for count in counts.ravel().tolist())

    both = pairs(table)
    down = pairs(table.sum(axis=1))
    across = pairs(table.sum(axis=0))
    every = pairs(table.sum(keepdims=True))
    room = every * (down + across) - 2 * down * across
    return Fraction(2 * (every * both - down * across), room) if room else None


def mean_silhouette(widths: Floats | None, weights: Floats) -> float | None:
    """The weighted mean of the points' silhouettes, if they have any."""
    return None if widths is None else float(np.average(widths, weights=weights))


def purity(table: Ints) -> float:
    """The share of cases in their cluster's commonest class, from the counts by cluster and class."""
    return float(table.max(axis=1).sum() / table.sum())
