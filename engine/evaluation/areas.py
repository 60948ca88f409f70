"""Areas other than the whole AUC: a part of it, and the area under precision and recall."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve


@dataclass(frozen=True)
class PartialAuc:
    """The area over a range of specificity, as it is and as McClish standardised it."""

    raw: float
    standardised: float | None
    """McClish's: ½ on the diagonal and 1 at best. None below the diagonal, where it has no meaning."""


def partial_auc(curve: Curve, low: Fraction, high: Fraction) -> PartialAuc | None:
    """The area under the ROC curve between two false alarm rates."""
    if curve.auc is None or low >= high:
        return None
    raw = _area_up_to(curve, high) - _area_up_to(curve, low)
    least = float((high * high - low * low) / 2)
    most = float(high - low)
    return PartialAuc(raw, (1 + (raw - least) / (most - least)) / 2 if raw >= least * (1 - 1e-12) else None)


@weak_lru_cache(size=4)
def _area_up_to(curve: Curve, fpr: Fraction) -> float:
    """Each positive adds the false alarms by which its own place on the curve lies left of the edge."""
    positives = curve.positives
    negatives = curve.negatives
    edge = float(fpr * negatives.total)
    if not edge:
        return 0.0
    last = negatives.ranked(np.array([int(np.ceil(edge))]))
    # The positives from a milestone up are already summed, so this stays quick at any size.
    milestone = int(curve.milestones.searchsorted(last[0], "right"))
    is_past = milestone < len(curve.milestones)
    stop = (
        int(positives.scores.searchsorted(curve.milestones[milestone])) if is_past else len(positives.scores)
    )
    above = int(positives.cases_from(np.array([stop]))[0])
    area = above * edge - (float(curve.wrong_pairs_from[milestone]) if is_past else 0)

    values, at_least = positives.distinct(int(positives.scores.searchsorted(last[0])), stop)
    cases = -np.diff(at_least, append=above)
    start, end = (counts.astype(np.float64) for counts in negatives.above_and_at_least(values))
    cut_short = (edge - start) ** 2 / (2 * np.maximum(end - start, 1))
    area += float(cases @ np.where(end > edge, cut_short, edge - (start + end) / 2))
    return area / positives.total / negatives.total


@weak_lru_cache(size=2)
def average_precision(curve: Curve, prevalence: Fraction | None = None) -> float | None:
    """The mean over the positives of the precision at each one's score: a sum of steps, not of trapezoids."""
    pos = curve.positives.total
    neg = curve.negatives.total
    if not pos or (prevalence is not None and not neg):
        return None
    _, tp = curve.positives.distinct()
    _, fp = curve.false_alarms
    weight = 1.0 if prevalence is None else float((1 - prevalence) * pos / (prevalence * neg))
    return float(np.sum(-np.diff(tp, append=0) * (tp / (tp + weight * fp))) / pos)
