"""How sure an AUC is, and whether two differ (DeLong, DeLong and Clarke-Pearson, 1988).

A case's placement is the share of the other class that it is ranked rightly against, with a tie as half.
The AUC is the mean placement of either class, and its variance comes from their spreads.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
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
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel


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


def _placements(own: Tally, other: Tally) -> Floats:
    """Twice the other class's cases above each score, with a tie as half: whole numbers, so exact."""
    return np.asarray(np.add(*other.above_and_at_least(own.scores), dtype=np.float64))


def _own_placements(curve: Curve, side: int) -> Floats:
    """Those of a curve's own rows. Where each is one case, the curve has done the searching already."""
    own, other = curve.tallies[side], curve.tallies[1 - side]
    if own.before is not None:
        return _placements(own, other)
    cases = -np.diff(curve.positives.distinct()[1], append=0)
    if side == 0:
        return np.repeat(np.add(*curve.false_alarms, dtype=np.float64), cases)
    # From the top down, a positive counts once for a negative that ties with it, and twice for all below.
    steps = np.bincount(np.concatenate(curve.false_alarms), np.tile(cases, 2), own.total + 1)
    return np.cumsum(steps[:-1], dtype=np.float64)[::-1]


def _mean(values: Floats, weights: Floats | None) -> float:
    return float(values.sum() / len(values) if weights is None else (values * weights).sum() / weights.sum())


def _spread(placements: Floats, curve: Curve, side: int) -> tuple[float, float]:
    """One class's part of the AUC's variance, and the degrees of freedom of that estimate."""
    own, other = curve.tallies[side], curve.tallies[1 - side]
    weights = None if own.before is None else np.diff(own.before).astype(np.float64)
    powers = placements - _mean(placements, weights)
    second = _mean(np.square(powers, out=powers), weights)
    fourth = _mean(np.square(powers, out=powers), weights)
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
    return _from_spreads(curve, [_spread(_own_placements(curve, side), curve, side) for side in (0, 1)])


def _from_spreads(curve: Curve, spreads: Sequence[tuple[float, float]]) -> AucIntervals:
    variance = sum(own for own, _ in spreads)
    # Satterthwaite's degrees of freedom: a few badly ranked cases can carry most of the variance.
    freedom = variance**2 / sum(own**2 / degrees for own, degrees in spreads) if variance else 1
    return _intervals(curve, variance, freedom, Z)


def aucs_of_cases(
    curves: Sequence[Curve],
    scores: Sequence[Floats],
    classes: tuple[Mask, Mask],
    counts: Ints | None,
    progress: Progress = no_progress,
) -> tuple[list[AucIntervals | None], list[AucComparison]]:
    """Each AUC's intervals and every paired test, for equal, independent cases that all the models score."""
    if len(curves) == 1 or min(curves[0].effective_cases) < MIN_CASES:
        return list(map(auc_intervals, curves)), _untested(curves)
    (of_positives, first), (of_negatives, second) = (
        _of_class(curves, scores, side, rows, counts, part(progress, side / 2, (side + 1) / 2))
        for side, rows in enumerate(classes)
    )
    intervals: list[AucIntervals | None] = [
        _from_spreads(curve, spreads)
        for curve, *spreads in zip(curves, of_positives, of_negatives, strict=True)
    ]
    return intervals, _tested(curves, [(a + b, None) for a, b in zip(first, second, strict=True)])


def _of_class(
    curves: Sequence[Curve],
    scores: Sequence[Floats],
    side: int,
    rows: Mask,
    counts: Ints | None,
    progress: Progress,
) -> tuple[list[tuple[float, float]], list[float]]:
    """Each model's `_spread`, and the class's part of the variance of each pair's difference."""
    weights = None
    if counts is not None:
        rows = rows & (counts > 0)
        weights = counts[rows].astype(np.float64)

    def placed(model: int) -> tuple[tuple[float, float], Floats]:
        placements = _own_placements(curves[model], side)
        ordered = curves[model].ordered(side, scores[model], rows)
        return _spread(placements, curves[model], side), ordered.by_row(placements)

    spreads, by_row = zip(*in_parallel(placed, range(len(curves)), part(progress, 0, 0.9)), strict=True)
    divisor = (curves[0].tallies[side].total - 1) * (2 * curves[0].tallies[1 - side].total) ** 2
    variances = []
    gaps = np.empty_like(by_row[0])
    # From the covariances it would be quicker, but two models that are nearly one would lose every digit.
    for first, second in combinations(by_row, 2):
        progress(0.9)
        np.subtract(first, second, out=gaps)
        gaps -= _mean(gaps, weights)
        variances.append(_mean(np.square(gaps, out=gaps), weights) / divisor)
    return list(spreads), variances


def aucs_under_design(
    curves: Sequence[Curve], scores: Sequence[Floats], design: Design, progress: Progress = no_progress
) -> tuple[list[AucIntervals | None], list[AucComparison]]:
    """Each AUC's intervals and every paired test, where the rows come in groups or have weights."""
    if min(curves[0].effective_cases) < MIN_CASES:
        return [None] * len(curves), _untested(curves)

    def of_class(model: int, side: int) -> Floats:
        own = curves[model].ordered(side, scores[model], design.rows[side])
        other = curves[model].tallies[1 - side]
        return design.residuals(side, own.by_row(_placements(own, other)) / (2 * other.total))

    residuals = in_parallel(
        lambda model: (-of_class(model, 0), of_class(model, 1)), range(len(curves)), progress
    )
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
    pairs = _untested(curves)
    zs = [
        deviate(pair.difference or 0.0, math.sqrt(own)) for pair, (own, _) in zip(pairs, spreads, strict=True)
    ]
    ps = [two_sided_p(z, freedom) for z, (_, freedom) in zip(zs, spreads, strict=True)]
    tested = []
    for pair, (variance, freedom), z, p, adjusted in zip(pairs, spreads, zs, ps, holm(ps), strict=True):
        difference = pair.difference or 0.0
        reach = math.sqrt(variance) * (Z if freedom is None else student(freedom))
        interval = difference - reach, difference + reach
        tested.append(AucComparison(pair.first, pair.second, pair.difference, interval, z, p, adjusted))
    return tested
