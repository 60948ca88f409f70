"""Rows as distinct, weighted points, in an order that owes nothing to the rows' own."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.learning.row_samples import Prints
from engine.learning.sums import summed
from engine.progress import Progress, no_progress, part
from engine.sorting import stable_order

_LOOKED_AT_FOR_EACH = 8


@dataclass(frozen=True, eq=False)
class DistinctRows:
    """Equal rows as one point. Of very many points, a sample that stands for them all."""

    firsts: Ints
    """A row at each point."""
    weights: Floats
    cases: Floats
    """These two are by point. In a sample, a point's weight is also that of those that it stands for."""
    places: NDArray[np.int32]
    """Each row's point, or −1."""
    total: int
    """The points, in the sample or not."""


def distinct_rows(
    prints: Prints, masses: Floats, counts: Floats, most: int, seed: int, progress: Progress = no_progress
) -> DistinctRows:
    """At most `most` points, from each row's fingerprint, mass and cases. A row of no mass is at none.

    >>> found = distinct_rows(np.array([1, 6, 1, 9], np.uint64), np.array([1.0, 1, 2, 0]), np.ones(4), 9, 0)
    >>> found.weights.tolist(), found.cases.tolist(), found.places.tolist()
    ([3.0, 1.0], [2.0, 1.0], [0, 1, 0, -1])
    """
    order = stable_order(prints, progress=part(progress, 0, 0.3))
    progress(0.3)
    if not masses.all():
        order = order[(masses > 0)[order]]
    progress(0.4)
    is_new = np.ones(len(order), dtype=bool)
    for block in blocks(len(order)):
        own = prints[order[block.start : block.stop + 1]]
        is_new[1:][block] = own[1:] != own[:-1]
    starts = np.flatnonzero(is_new)
    progress(0.5)
    weights = masses[order]
    progress(0.6)
    weights = np.add.reduceat(weights, starts)
    progress(0.7)
    kept, weights = sample_of(weights, most, seed)
    progress(0.9)
    numbers = np.full(len(starts), -1, dtype=np.int32)
    numbers[kept] = np.arange(len(kept))
    places = np.full(len(prints), -1, dtype=np.int32)
    cases = np.zeros(len(kept))
    passed = -1
    for block in blocks(len(order)):
        progress(0.9)
        points = passed + np.cumsum(is_new[block])
        passed = points[-1]
        is_kept = numbers[points] >= 0
        rows = order[block][is_kept]
        places[rows] = numbers[points[is_kept]]
        np.add.at(cases, places[rows], counts[rows])
    return DistinctRows(order[starts[kept]], weights, cases, places, len(starts))


def sample_of(weights: Floats, most: int, seed: int) -> tuple[Ints, Floats]:
    """The places of at most `most` points, and weights under which they stand for all.

    This is priority sampling: a point that holds many of the rows is sure to be drawn.
    """
    if len(weights) <= most:
        return np.arange(len(weights)), weights
    priorities = np.random.default_rng(seed).random(len(weights))
    np.divide(weights, np.subtract(1, priorities, out=priorities), out=priorities)
    # Only those above the bar of the first few can be among the highest.
    first_few = priorities[: _LOOKED_AT_FOR_EACH * (most + 1)]
    high = priorities[priorities >= np.partition(first_few, -most - 1)[-most - 1]]
    bar = np.partition(high, -most - 1)[-most - 1]
    places = np.flatnonzero(priorities > bar)
    return places, np.maximum(weights[places], bar)


def principal_axes(
    points: Floats, weights: Floats, progress: Progress = no_progress
) -> tuple[Floats, Floats, Floats]:
    """The mean, the two unit vectors along which the points vary most, and their shares of the variance."""
    from scipy.linalg import eigh

    mean = weights @ points / weights.sum()

    def products(block: slice) -> Floats:
        centred = (points[block] - mean) * np.sqrt(weights[block, None])
        return np.asarray(centred.T @ centred)

    scatter = summed(products, blocks(*points.shape), progress)
    variances, vectors = eigh(scatter, subset_by_index=(len(scatter) - 2, len(scatter) - 1))
    axes = vectors[:, :-3:-1].T
    # An eigenvector's sign is arbitrary, so its largest part is made positive.
    signs = np.sign(axes[[0, 1], np.abs(axes).round(9).argmax(axis=1)])
    return mean, axes * signs[:, None], np.maximum(variances[:-3:-1], 0) / (np.trace(scatter) or 1)
