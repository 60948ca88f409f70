"""k-means on distinct, weighted points.

Distances come from differences. scikit-learn takes them from dot products, which lose the gaps between
large numbers such as timestamps, and it cannot be cancelled.
"""

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.progress import Progress, no_progress, part

MAX_STEPS = 500
_RESTART_CELLS = 200_000
"""Points times centres times restarts."""
_DIFFERENCES_TO_A_CELL = 100
"""Distances take time rather than memory, so their blocks are this much larger."""
_MIN_RESTARTS = 10
_MAX_RESTARTS = 200
_REFINED = 5
_SETTLES_EXACTLY = 20_000
_TOLERANCE = 1e-4
"""With more points than that, the centres rest once their squared shift is this share of the variance."""


def squared_distances(these: Floats, those: Floats) -> Floats:
    """The squared Euclidean distance from each of these points to each of those."""
    from scipy.spatial.distance import cdist

    return np.asarray(cdist(these, those, "sqeuclidean"))


def distance_blocks(points: Floats) -> list[slice]:
    """Blocks of the points, each of whose distances to all of them are quickly taken."""
    return blocks(len(points), max(len(points), points.size // _DIFFERENCES_TO_A_CELL))


def nearest(points: Floats, centres: Floats) -> Ints:
    """Each point's nearest centre. A tie goes to the first.

    >>> nearest(np.array([[1.7e9 + 2]]), np.array([[0], [3], [10]]) + 1.7e9).tolist()
    [1]
    """
    return _nearest(points, centres)[0]


def totals_of(points: Floats, weights: Floats, labels: Ints, k: int) -> tuple[Floats, Floats]:
    """Each cluster's mass, and the weighted sum of its points."""
    from scipy.sparse import csc_array

    members = csc_array((weights, labels, np.arange(len(labels) + 1)), shape=(k, len(labels)))
    return np.bincount(labels, weights, k).astype(np.float64), members @ points


def means_of(points: Floats, weights: Floats, labels: Ints, k: int) -> Floats:
    """NaN for a cluster with no points."""
    masses, sums = totals_of(points, weights, labels, k)
    return sums / np.where(masses > 0, masses, np.nan)[:, None]


def inertias(points: Floats, weights: Floats, labels: Ints, centres: Floats) -> Floats:
    """For each cluster, the sum of squared distances to its centre."""
    offsets = points - centres[labels]
    squares = np.einsum("ij,ij->i", offsets, offsets)
    return np.bincount(labels, weights * squares, len(centres)).astype(np.float64)


def restarts_for(points: int, k: int) -> int:
    """How many starts k-means is given: fewer as the work grows."""
    return min(max(_RESTART_CELLS // (points * k), _MIN_RESTARTS), _MAX_RESTARTS)


def best_centres(
    points: Floats, weights: Floats, k: int, seed: int, progress: Progress = no_progress
) -> Floats:
    """The least inertia of many runs from k-means++ starts. For a few thousand points, and at least k."""
    random = np.random.default_rng(seed)
    runs = _starts(points, weights, k, restarts_for(len(points), k), random, part(progress, 0, 0))
    labels = np.full((len(runs), len(points)), -1)
    totals = np.zeros(len(runs))
    moving = np.arange(len(runs))
    weighted = np.vstack((weights, points.T * weights))
    for step in range(MAX_STEPS):
        before = totals[moving]
        for block in blocks(len(moving), k * points.size // _DIFFERENCES_TO_A_CELL):
            progress(step / (step + 15))
            own = moving[block]
            squares = squared_distances(runs[own].swapaxes(0, 1).reshape(-1, points.shape[1]), points)
            labels[own], least = _least(squares.reshape(k, len(own), -1))
            totals[own] = least @ weights
        # A run that creeps is left to the refinement, if it is among the best.
        has_moved = np.abs(before - totals[moving]) > _TOLERANCE * totals[moving]
        if not len(moving := moving[has_moved]):
            break
        for cluster in range(k):
            progress(step / (step + 15))
            sums = (labels[moving] == cluster) @ weighted.T
            is_held = sums[:, 0] > 0
            runs[moving[is_held], cluster] = sums[is_held, 1:] / sums[is_held, :1]
    found = []
    for run in np.unique(totals, return_index=True)[1][: _REFINED if len(runs) > 50 else 1]:
        centres, own = lloyd(points, weights, runs[run], part(progress, 1, 1))
        centres, own = _refined(points, weights, centres, own, progress)
        found.append((inertias(points, weights, own, centres).sum(), centres))
    return min(found, key=lambda each: each[0])[1]


def lloyd(
    points: Floats, weights: Floats, centres: Floats, progress: Progress = no_progress, steps: int = MAX_STEPS
) -> tuple[Floats, Ints]:
    """Lloyd's steps until the centres rest, and each point's nearest centre then.

    A point is looked at again only once the centres have moved far enough to change its mind. A centre
    with no points moves to the point that is served worst.
    """
    k = len(centres)
    spent = 0.0
    labels, margins = _nearest(points, centres, lambda _: progress(0))
    rest = _TOLERANCE * points[:_SETTLES_EXACTLY].var(axis=0).mean() if len(points) > _SETTLES_EXACTLY else 0
    for step in range(steps):
        share = step / (step + 15)
        progress(share)
        masses, sums = totals_of(points, weights, labels, k)
        moved = np.where(masses[:, None] > 0, sums / np.maximum(masses, 1e-300)[:, None], centres)
        if is_short := not masses.all():
            moved[masses.argmin()] = points[((points - moved[labels]) ** 2).sum(axis=1).argmax()]
        shifts = ((moved - centres) ** 2).sum(axis=1)
        centres = moved
        spent += np.sqrt(np.sort(shifts)[-2:]).sum()
        doubtful = np.flatnonzero(margins <= spent * (1 + 1e-9))
        own, margin = _nearest(points[doubtful], centres, part(progress, share, share))
        margins[doubtful] = margin + spent
        has_changed = (own != labels[doubtful]).any()
        labels[doubtful] = own
        if not is_short and (not has_changed or shifts.sum() <= rest):
            break
    return centres, labels


def _least(squares: Floats) -> tuple[Ints, Floats]:
    """Along the first axis, where `argmin` is slow."""
    least = squares.min(axis=0)
    labels = np.zeros(squares.shape[1:], dtype=np.uint8)
    is_open = np.ones(least.shape, dtype=bool)
    for own in squares[:-1]:
        is_open &= own != least
        labels += is_open
    return labels.astype(np.int64), least


def _nearest(points: Floats, centres: Floats, progress: Progress = no_progress) -> tuple[Ints, Floats]:
    """Also how much further the second nearest is."""
    labels = np.empty(len(points), dtype=np.int64)
    margins = np.empty(len(points))
    for block in blocks(len(points), max(centres.shape)):
        progress(block.start / len(points))
        squares = squared_distances(centres, points[block])
        own, least = _least(squares)
        squares[own, np.arange(len(own))] = np.inf
        labels[block] = own
        margins[block] = np.sqrt(squares.min(axis=0)) - np.sqrt(least)
    return labels, margins


def _starts(
    points: Floats, weights: Floats, k: int, runs: int, random: "np.random.Generator", progress: Progress
) -> Floats:
    """By run, centre and feature. Each next centre is the better of two, drawn by squared distance."""
    starts = np.empty((runs, k, points.shape[1]))
    least = np.full((runs, len(points)), np.inf)
    every = np.arange(runs)
    for place in range(k):
        progress(place / k)
        reached = np.cumsum(weights * (least if place else np.ones_like(least)), axis=1)
        draws = (1 - random.random((2 if place else 1, runs, 1))) * reached[:, -1:]
        drawn = (reached < draws).sum(axis=2)
        squares = np.minimum(
            least, squared_distances(points[drawn.ravel()], points).reshape(*drawn.shape, -1)
        )
        better = (squares @ weights).argmin(axis=0)
        starts[:, place] = points[drawn[better, every]]
        least = squares[better, every]
    return starts


def _refined(
    points: Floats, weights: Floats, centres: Floats, labels: Ints, progress: Progress
) -> tuple[Floats, Ints]:
    """Hartigan's moves of one point at a time, which lower the inertia where Lloyd's steps are stuck."""
    every = np.arange(len(points))
    k = len(centres)
    for _ in range(_RESTART_CELLS // (5 * len(points))):
        progress(1)
        masses = np.bincount(labels, weights, k)
        squares = squared_distances(centres, points)
        left = masses[labels] - weights
        is_alone = left <= 1e-9 * masses[labels]
        saved = np.where(is_alone, 0, masses[labels] / np.where(is_alone, 1, left)) * squares[labels, every]
        added = masses[:, None] / (masses[:, None] + weights) * squares
        added[labels, every] = np.inf
        gains = weights * (saved * (1 - 1e-12) - added.min(axis=0))
        if gains[point := gains.argmax()] <= 0:
            break
        labels[point] = added[:, point].argmin()
        centres = means_of(points, weights, labels, k)
    return centres, labels
