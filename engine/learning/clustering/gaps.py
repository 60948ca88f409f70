"""Whether the rows thin out between clusters. A silhouette can be high though they do not."""

import numpy as np

from engine.arrays import Floats, Ints

_NEIGHBOURS = 3
_BETWEEN = (1 / 3, 1 / 2, 2 / 3)
_REACH = 1 / 6
"""These two are shares of the way from one mean to the other."""


def touching_pair(points: Floats, weights: Floats, labels: Ints, means: Floats) -> tuple[int, int] | None:
    """The first two neighbouring clusters with no clear gap between them, counted from 0."""
    held = np.unique(labels)
    for one in held.tolist():
        others = held[held != one]
        nearest = others[np.argsort(((means[others] - means[one]) ** 2).sum(axis=1), kind="stable")]
        for other in nearest[:_NEIGHBOURS].tolist():
            own = (labels == one) | (labels == other)
            way = means[other] - means[one]
            along = (points[own] - means[one]) @ way / (way @ way or 1)
            if not _thins_out(along, weights[own]):
                return min(one, other), max(one, other)
    return None


def _thins_out(along: Floats, weights: Floats) -> bool:
    """Whether some stretch between the means, at 0 and 1, has under half the cases of the one around either.

    Within a single hump no stretch is thinner than both ends, however skewed it is.
    """
    first, second, *between = (weights[np.abs(along - at) <= _REACH].sum() for at in (0, 1, *_BETWEEN))
    return bool(min(between) < min(first, second) / 2)
