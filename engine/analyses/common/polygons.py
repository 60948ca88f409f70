"""The regions of a plot that straight lines bound."""

from collections.abc import Sequence
from itertools import pairwise

Corner = tuple[float, float]


def cut(corners: Sequence[Corner], across: float, up: float, bound: float) -> list[Corner]:
    """The part of a convex polygon in which across·x + up·y ≤ bound.

    >>> cut([(0, 0), (2, 0), (0, 2)], 1, 0, 1)
    [(0, 0), (1.0, 0.0), (1.0, 1.0), (0, 2)]
    """
    kept = []
    for (x, y), (next_x, next_y) in pairwise([*corners, *corners[:1]]):
        before = across * x + up * y - bound
        after = across * next_x + up * next_y - bound
        if before <= 0:
            kept.append((x, y))
        if min(before, after) < 0 < max(before, after):
            share = before / (before - after)
            kept.append((x + (next_x - x) * share, y + (next_y - y) * share))
    return kept
