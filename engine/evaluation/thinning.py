"""A few thousand real points of a curve: enough to draw it, or to find the one under the pointer."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, frozen
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve, Point
from engine.evaluation.tally import Tally

POINTS_PER_CLASS = 600

Span = tuple[float, float]


@dataclass(frozen=True, eq=False)
class Outline:
    """Points in order along a curve, from flagging nobody to flagging everybody."""

    thresholds: Floats
    """NaN for the first."""
    fp: Ints
    tp: Ints

    def point(self, curve: Curve, index: int) -> Point:
        """The operating point at one of its positions."""
        return curve.at(float(self.thresholds[index])) if index else curve.nobody


@weak_lru_cache(size=3)
def outline(curve: Curve, fpr: Span, tpr: Span) -> Outline:
    """Points so close together, within these ranges of the rates, that none between them would show.

    Where the ranges hold few cases, every point is there.
    """
    marks = [_spread(curve.negatives, fpr), _spread(curve.positives, tpr)]
    corner_ranks = np.array(curve.hull.tp[:: 1 + len(curve.hull.tp) // POINTS_PER_CLASS])
    marks.append(curve.positives.ranked(corner_ranks[corner_ranks > 0]))
    cuts = np.unique(np.concatenate(marks))[::-1]
    return Outline(
        frozen(np.concatenate(([np.nan], curve.sign * cuts))),
        frozen(np.concatenate(([0], curve.negatives.at_least(cuts)))),
        frozen(np.concatenate(([0], curve.positives.at_least(cuts)))),
    )


def whole_outline(curve: Curve) -> Outline:
    """The outline of a curve from end to end."""
    return outline(curve, (0, 1), (0, 1))


def _spread(tally: Tally, span: Span) -> Floats:
    """Scores at evenly spaced ranks within a range of rates, and the lowest of all."""
    if not tally.total:
        return np.empty(0)
    low, high = np.clip([np.floor(span[0] * tally.total), np.ceil(span[1] * tally.total) + 1], 1, tally.total)
    ranks = np.append(np.linspace(low, high, POINTS_PER_CLASS).round().astype(np.int64), tally.total)
    return tally.ranked(ranks)
