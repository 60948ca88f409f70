"""The regions of a plot that straight lines bound."""

from collections.abc import Sequence
from fractions import Fraction
from typing import TypeVar

Corner = tuple[float, float]
Number = TypeVar("Number", float, Fraction)


def cut(
    corners: Sequence[tuple[Number, Number]], across: Number, up: Number, bound: Number
) -> list[tuple[Number, Number]]:
    """The part of a convex polygon in which across·x + up·y ≤ bound.

    >>> cut([(0, 0), (2, 0), (0, 2)], 1, 0, 1)
    [(0, 0), (1.0, 0.0), (1.0, 1.0), (0, 2)]
    """
    kept = []
    for place, (x, y) in enumerate(corners):
        next_x, next_y = corners[(place + 1) % len(corners)]
        before = across * x + up * y - bound
        after = across * next_x + up * next_y - bound
        if before <= 0:
            kept.append((x, y))
        if min(before, after) < 0 < max(before, after):
            share = before / (before - after)
            kept.append((x + (next_x - x) * share, y + (next_y - y) * share))
    return kept
