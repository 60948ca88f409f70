"""A ranking's pairs of one positive and one negative: ranked rightly, tied, or ranked wrongly."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.evaluation.contingency import ratio
from engine.evaluation.curve import Curve, build_curve
from engine.evaluation.hull import widened
from engine.evaluation.thinning import Span, outline


@dataclass(frozen=True)
class Pairs:
    """How many pairs are ranked rightly, tied and ranked wrongly."""

    right: float
    tied: float
    wrong: float
    """Whole numbers, unless the rows have weights."""

    @property
    def total(self) -> float:
        return self.right + self.tied + self.wrong

    @property
    def error(self) -> Fraction | None:
        """A tie counts as half an error, so this is 1 − AUC."""
        return ratio(Fraction(2 * self.wrong + self.tied), Fraction(2 * self.total))

    @property
    def accuracy(self) -> Fraction | None:
        return None if self.error is None else 1 - self.error


@weak_lru_cache(size=1)
def pairs_of(curve: Curve) -> Pairs:
    """
    >>> pairs_of(curve_of_groups([(20, 5), (10, 5), (20, 40)]))
    Pairs(right=1300, tied=950, wrong=250)
    """
    total = curve.positives.total * curve.negatives.total
    _, at_least = curve.positives.distinct()
    above, level = curve.false_alarms
    if curve.unit != 1 or curve.binning:
        shares = -np.diff(at_least, append=0) / curve.unit**2
        below, tied = float(shares @ above), float(shares @ (level - above))
        # Sharing a bin is no tie. Half of those pairs are taken as wrong.
        unranked = curve.binning.unranked_pairs / curve.unit**2 if curve.binning else 0
        below, tied = below + unranked / 2, max(tied - unranked, 0)
        return Pairs(total / curve.unit**2 - below - tied, tied, below)
    above, level, cases = (widened(each, total) for each in (above, level, -np.diff(at_least, append=0)))
    wrong = int(np.dot(cases, above))
    not_right = int(np.dot(cases, level))
    return Pairs(total - not_right, not_right - wrong, wrong)


def curve_of_groups(groups: Sequence[tuple[int, int]], scores: Sequence[float] | None = None) -> Curve:
    """Groups of tied (positives, negatives). Without scores, they are ranked from the top down."""
    ranks = np.arange(len(groups), 0, -1) if scores is None else scores
    positive = np.tile([True, False], len(groups))
    counts = np.array(groups, dtype=np.int64).ravel()
    return build_curve(np.repeat(np.array(ranks, dtype=np.float64), 2), positive, ~positive, counts)


def tie_bounds(curve: Curve, fpr: Span, tpr: Span) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
    """The coverage curve with every tie broken for the worse, and for the better. Tied pairs lie between."""
    points = outline(curve, fpr, tpr)
    cuts = curve.sign * points.thresholds[1:]
    fp_before = curve.negatives.above(cuts)
    tp_before = curve.positives.above(cuts)
    fp = points.fp[1:]
    tp = points.tp[1:]

    def path(*corners: Ints) -> Floats:
        return np.append(0.0, np.column_stack(corners).ravel())

    worse = path(fp_before, fp, fp), path(tp_before, tp_before, tp)
    better = path(fp_before, fp_before, fp), path(tp_before, tp, tp)
    return worse, better
