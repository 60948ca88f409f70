"""Upper convex hulls of ROC points, decided in integers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints

_BLOCK = 32


@dataclass(frozen=True, eq=False)
class Hull:
    """The corners of one curve's hull, from flagging nobody to flagging everybody."""

    fp: tuple[int, ...]
    tp: tuple[int, ...]


@dataclass(frozen=True)
class JointCorner:
    """A corner of several models' joint hull, and the models that reach it."""

    fp: int
    tp: int
    """Counts on a scale common to all the hulls."""
    owners: tuple[int, ...]
    """The positions of the hulls that reach this corner."""


def widened(counts: Ints, largest_product: int) -> NDArray[Any]:
    """The counts, as Python integers if their products could overflow 64 bits."""
    return counts if largest_product < 2**62 else counts.astype(object)


def upper_hull(x: Ints, y: Ints) -> Ints:
    """The positions of the hull's corners, for points in which neither x nor y ever falls.

    >>> upper_hull(np.array([0, 1, 2, 3, 4]), np.array([0, 2, 2, 3, 4])).tolist()
    [0, 1, 4]
    """
    kept = _near_hull(x, y) if len(x) > 64 * _BLOCK else np.arange(len(x))
    largest = int(x[-1]) * int(y[-1])
    while len(kept) > 64:
        dx = np.diff(widened(x[kept], largest))
        dy = np.diff(widened(y[kept], largest))
        bends = np.concatenate(([True], dy[:-1] * dx[1:] > dy[1:] * dx[:-1], [True]))
        kept = kept[bends]
        if len(kept) > 0.9 * len(bends):
            break
    return kept[_chain(x[kept].tolist(), y[kept].tolist())]


def _near_hull(x: Ints, y: Ints) -> Ints:
    """Drops each block of points whose best conceivable point lies under a coarse hull."""
    starts = np.arange(0, len(x), _BLOCK)
    coarse = starts[upper_hull(x[starts], y[starts])]
    ends = np.minimum(starts + _BLOCK - 1, len(x) - 1)
    # The margin of one case covers the rounding in interp.
    live = y[ends] + 1 >= np.interp(x[starts], x[coarse], y[coarse])
    live[0] = live[-1] = True
    live[x[starts] == x[0]] = True
    kept: Ints = (starts[live, None] + np.arange(_BLOCK)).ravel()
    return kept[kept < len(x)]


def _chain(x: Sequence[int], y: Sequence[int]) -> list[int]:
    """Andrew's monotone chain."""
    corners: list[int] = []
    for new in range(len(x)):
        while len(corners) > 1:
            first, middle = corners[-2:]
            if (y[middle] - y[first]) * (x[new] - x[middle]) > (y[new] - y[middle]) * (x[middle] - x[first]):
                break
            corners.pop()
        corners.append(new)
    return corners


@lru_cache(maxsize=8)
def joint_hull(hulls: tuple[Hull, ...]) -> tuple[JointCorner, ...]:
    """The hull of several hulls in ROC space. Each needs both classes; their totals may differ."""
    neg = math.lcm(*(hull.fp[-1] for hull in hulls))
    pos = math.lcm(*(hull.tp[-1] for hull in hulls))
    owners: dict[tuple[int, int], list[int]] = {}
    for owner, hull in enumerate(hulls):
        across = neg // hull.fp[-1]
        up = pos // hull.tp[-1]
        for fp, tp in zip(hull.fp, hull.tp, strict=True):
            owners.setdefault((fp * across, tp * up), []).append(owner)
    points = sorted(owners)
    corners = _chain([fp for fp, _ in points], [tp for _, tp in points])
    return tuple(JointCorner(*points[corner], tuple(owners[points[corner]])) for corner in corners)
