"""How sure an AUC is, and whether two differ (DeLong, DeLong and Clarke-Pearson, 1988).

A case's placement is the share of the other class that it is ranked rightly against, with a tie as half.
The AUC is the mean placement of either class, and its variance comes from their spreads.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.evaluation.curve import Curve
from engine.evaluation.tally import Tally
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.intervals import (
    MIN_CASES,
    Interval,
    Z,
    deviate,
    falling_through,
    student,
    two_sided_p,
)
from engine.progress import Progress, no_progress


@dataclass(frozen=True)
class AucIntervals:
    """An AUC's 95% interval, as DeLong gave it and on the logit scale."""

    delong: Interval
    """AUC ± 1.96 standard errors, cut at 0 and 1, as pROC gives it."""
    logit: Interval
    """The one to lead with: it keeps its coverage where the AUC is high."""
    standard_error: float


@dataclass(frozen=True)
class AucComparison:
    """The difference between two models' AUCs on the same cases, and its test."""

    first: int
    second: int
    difference: float | None
    interval: Interval | None = None
    z: float | None = None
    p: float | None = None
    p_holm: float | None = None


def holm(ps: Sequence[float]) -> list[float]:
    """p-values adjusted for making all these tests.

    >>> [round(p, 3) for p in holm([0.04, 0.01, 0.03])]
    [0.06, 0.03, 0.06]
    """
    adjusted = [0.0] * len(ps)
    floor = 0.0
    for rank, position in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        floor = adjusted[position] = max(floor, min(1.0, (len(ps) - rank) * ps[position]))
    return adjusted


def _placements(scores: Floats, other: Tally) -> Floats:
    """Twice the other class's cases above each score, with a tie as half: whole numbers, so exact."""
    order = np.argsort(scores)
    placements = np.empty(len(scores))
    placements[order] = np.add(*other.above_and_at_least(scores[order]))
    return placements


def _spread(own: Tally, other: Tally) -> tuple[float, float]:
    """One class's part of the AUC's variance, and the degrees of freedom of that estimate."""
    values, at_least = own.distinct()
    weights = None if len(values) == own.total else -np.diff(at_least, append=0).astype(np.float64)
    squares = np.add(*other.above_and_at_least(values)).astype(np.float64)
    squares -= np.average(squares, weights=weights)
    squares *= squares
    second, fourth = (float(np.average(each, weights=weights)) for each in (squares, squares * squares))
    kurtosis = fourth / second**2 if second else 3
    freedom = (own.total - 1) * min(1.0, 2 / max(kurtosis - 1, 1e-9))
    return second / (own.total - 1) / (2 * other.total) ** 2, max(freedom, 1.0)


def _without_spread(auc: float, pos: float, neg: float) -> Interval:
    """Newcombe's score interval. A perfect ranking has no spread to go by, yet is not certain."""

    def score(truth: float) -> float:
        others = (pos + neg) / 2 - 1
        shape = 1 + others * ((1 - truth) / (2 - truth) + truth / (1 + truth))
        return (auc - truth) / math.sqrt(max(truth * (1 - truth) * shape / (pos * neg), 1e-300))

    return falling_through(score, Z, 0, auc), falling_through(score, -Z, auc, 1)


def auc_intervals(curve: Curve) -> AucIntervals | None:
    """The intervals of a curve's AUC, for equal, independent cases. None if a class is too small."""
    if min(curve.effective_cases) < MIN_CASES:
        return None
    parts = [_spread(curve.positives, curve.negatives), _spread(curve.negatives, curve.positives)]
    variance = sum(own for own, _ in parts)
    # Satterthwaite's degrees of freedom: a few badly ranked cases can carry most of the variance.
    freedom = variance**2 / sum(own**2 / degrees for own, degrees in parts) if variance else 1
    return _intervals(curve, variance, freedom, Z)


def compare_aucs(
    curves: Sequence[Curve],
    scores: Sequence[Floats],
    positive: Mask,
    negative: Mask,
    counts: Ints | None,
    progress: Progress = no_progress,
) -> list[AucComparison]:
    """The paired test for every two models, in order. They must be scored on the same rows."""
    pairs = list(combinations(range(len(curves)), 2))
    if not pairs or min(curves[0].effective_cases) < MIN_CASES:
        return _untested(curves)
    variances = np.zeros(len(pairs))
    pos = curves[0].positives.total
    neg = curves[0].negatives.total
    for side, (rows, cases, others) in enumerate(((positive, pos, neg), (negative, neg, pos))):
        placements: list[Floats] = []
        for curve, own in zip(curves, scores, strict=True):
            progress((side + len(placements) / len(curves)) / 2)
            placements.append(
                _placements(np.compress(rows, own) * curve.sign, (curve.negatives, curve.positives)[side])
            )
        weights = None if counts is None else counts[rows].astype(np.float64)
        for position, (a, b) in enumerate(pairs):
            progress((side + 1) / 2)
            gaps = placements[a] - placements[b]
            gaps -= np.average(gaps, weights=weights)
            variances[position] += np.average(gaps * gaps, weights=weights) / (cases - 1) / (2 * others) ** 2
    return _tested(curves, [(variance, None) for variance in variances.tolist()])


def aucs_under_design(
    curves: Sequence[Curve], scores: Sequence[Floats], design: Design, progress: Progress = no_progress
) -> tuple[list[AucIntervals | None], list[AucComparison]]:
    """Each AUC's intervals and every paired test, where the rows come in groups or have weights."""
    if min(curves[0].effective_cases) < MIN_CASES:
        return [None] * len(curves), _untested(curves)
    residuals: list[tuple[Floats, Floats]] = []
    for curve, own in zip(curves, scores, strict=True):
        progress(len(residuals) / len(curves))
        above, below = (
            _placements(own[rows] * curve.sign, other) / (2 * other.total)
            for rows, other in zip(design.rows, (curve.negatives, curve.positives), strict=True)
        )
        residuals.append((-design.residuals(0, above), design.residuals(1, below)))
    intervals: list[AucIntervals | None] = []
    for curve, both in zip(curves, residuals, strict=True):
        variance, freedom = design.spread(*both)
        intervals.append(_intervals(curve, variance, freedom, student(freedom)))
    spreads = []
    for first, second in combinations(residuals, 2):
        progress(1)
        spreads.append(design.spread(first[0] - second[0], first[1] - second[1]))
    return intervals, _tested(curves, spreads)


def _intervals(curve: Curve, variance: float, freedom: float, quantile: float) -> AucIntervals:
    auc = curve.auc or 0
    error = math.sqrt(variance)
    delong = max(0.0, auc - quantile * error), min(1.0, auc + quantile * error)
    if not error or not 0 < auc < 1:
        return AucIntervals(delong, _without_spread(auc, *curve.effective_cases), error)
    centre = math.log(auc / (1 - auc))
    reach = student(freedom) * error / (auc * (1 - auc))
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in (centre - reach, centre + reach))
    return AucIntervals(delong, (low, high), error)


def _untested(curves: Sequence[Curve]) -> list[AucComparison]:
    return [
        AucComparison(a, b, None if first.auc is None or second.auc is None else first.auc - second.auc)
        for (a, first), (b, second) in combinations(enumerate(curves), 2)
    ]


def _tested(curves: Sequence[Curve], spreads: Sequence[tuple[float, float | None]]) -> list[AucComparison]:
    """From each difference's variance, and its degrees of freedom unless it is taken as normal."""
    tested = []
    for pair, (variance, freedom) in zip(_untested(curves), spreads, strict=True):
        difference = pair.difference or 0.0
        error = math.sqrt(variance)
        reach = error * (Z if freedom is None else student(freedom))
        z = deviate(difference, error)
        tested.append(
            replace(pair, interval=(difference - reach, difference + reach), z=z, p=two_sided_p(z, freedom))
        )
    adjusted = holm([each.p or 0.0 for each in tested])
    return [replace(each, p_holm=p) for each, p in zip(tested, adjusted, strict=True)]
