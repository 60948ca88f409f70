"""Rows as distinct, weighted points, in an order that owes nothing to the rows' own."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.row_samples import fingerprints


def distinct_points(columns: Sequence[Floats]) -> tuple[Floats, Ints]:
    """The points, by feature and point; and each row's place among them.

    They are sorted by a hash of their values, which takes one sort however many features there are.

    >>> points, places = distinct_points([np.array([1.0, 6, 1])])
    >>> points.shape, points[0, places].tolist()
    ((1, 2), [1.0, 6.0, 1.0])
    """
    keys = fingerprints(columns, len(columns[0]))
    order = np.argsort(keys)
    points = np.empty((len(columns), len(keys)))
    is_new = np.zeros(len(keys), dtype=bool)
    is_new[0] = True
    for own, column in zip(points, columns, strict=True):
        np.take(column, order, out=own, mode="clip")
        is_new[1:] |= own[1:] != own[:-1]
    places = np.empty(len(keys), dtype=np.int64)
    places[order] = np.cumsum(is_new) - 1
    return points if is_new.all() else points[:, is_new], places


def sample_of(weights: Floats, most: int, seed: int) -> tuple[Ints, Floats]:
    """The places of at most `most` points, and weights under which they stand for all.

    This is priority sampling: a point that holds many of the rows is sure to be drawn.
    """
    if len(weights) <= most:
        return np.arange(len(weights)), weights
    priorities = weights / (1 - np.random.default_rng(seed).random(len(weights)))
    bar = np.partition(priorities, -most - 1)[-most - 1]
    places = np.flatnonzero(priorities > bar)
    return places, np.maximum(weights[places] / bar, 1)


def principal_axes(points: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean, the two unit vectors along which the points vary most, and their shares of the variance."""
    mean = weights @ points / weights.sum()
    centred = points - mean
    variances, vectors = np.linalg.eigh(centred.T * weights @ centred)
    axes = vectors[:, :-3:-1].T
    # An eigenvector's sign is arbitrary, so its largest part is made positive.
    signs = np.sign(axes[[0, 1], np.abs(axes).round(9).argmax(axis=1)])
    return mean, axes * signs[:, None], np.maximum(variances[:-3:-1], 0) / (variances.sum() or 1)


def centre_in_place(values: Floats, weights: Floats, looked_at: int) -> tuple[Floats, Floats, Floats]:
    """Moves each feature's values to an origin. Returns that, and their mean and standard deviation from it.

    The origin is the median of the first points: a value of the data, so that whole numbers stay whole.
    """
    first = np.sort(values[:, :looked_at], axis=1)
    origin = first[:, first.shape[1] // 2]
    values -= origin[:, None]
    shares = weights / weights.sum()
    mean = values @ shares
    return (
        origin,
        mean,
        np.sqrt([(own - middle) ** 2 @ shares for own, middle in zip(values, mean, strict=True)]),
    )
