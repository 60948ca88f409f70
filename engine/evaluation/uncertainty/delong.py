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
from engine.evaluation.uncertainty.intervals import Interval, Z, falling_through, has_intervals
from engine.progress import Progress, no_progress


@dataclass(frozen=True)
class AucIntervals:
    """An AUC's 95% interval, as DeLong gave it and on the logit scale."""

    delong: Interval
    """AUC ± 1.96 standard errors, cut at 0 and 1, as pROC gives it."""
    logit: Interval
    """The one to lead with: it keeps its coverage where the AUC is high."""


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


def auc_intervals(curve: Curve) -> AucIntervals | None:
    """The intervals of a curve's AUC. None if a class is too small."""
    auc = curve.auc
    totals = curve.nobody.table
    if auc is None or not has_intervals(totals):
        return None
    parts = [_spread(curve.positives, curve.negatives), _spread(curve.negatives, curve.positives)]
    error = math.sqrt(sum(variance for variance, _ in parts))
    delong = max(0.0, auc - Z * error), min(1.0, auc + Z * error)
    if not error or not 0 < auc < 1:
        return AucIntervals(delong, _without_spread(auc, totals.pos, totals.neg))
    # Satterthwaite's degrees of freedom: a few badly ranked cases can carry most of the variance.
    freedom = error**4 / sum(variance**2 / own for variance, own in parts)
    centre = math.log(auc / (1 - auc))
    reach = _student(freedom) * error / (auc * (1 - auc))
    low, high = ((1 + math.tanh(end / 2)) / 2 for end in (centre - reach, centre + reach))
    return AucIntervals(delong, (low, high))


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
    aucs = [curve.auc for curve in curves if curve.auc is not None]
    if not aucs:
        return [AucComparison(a, b, None) for a, b in pairs]
    differences = [aucs[a] - aucs[b] for a, b in pairs]
    if not pairs or not has_intervals(curves[0].nobody.table):
        return [
            AucComparison(a, b, difference) for (a, b), difference in zip(pairs, differences, strict=True)
        ]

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

    errors = np.sqrt(variances).tolist()
    zs = [
        d / e if e else math.copysign(math.inf, d) if d else 0.0
        for d, e in zip(differences, errors, strict=True)
    ]
    ps = [math.erfc(abs(z) / math.sqrt(2)) for z in zs]
    return [
        AucComparison(a, b, difference, (difference - Z * error, difference + Z * error), z, p, adjusted)
        for (a, b), difference, error, z, p, adjusted in zip(
            pairs, differences, errors, zs, ps, holm(ps), strict=True
        )
    ]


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


def _student(freedom: float) -> float:
    """Student's 97.5% point, by the Cornish-Fisher expansion. SciPy would take 0.7 s to import."""
    terms = (
        (Z**3 + Z) / 4,
        (5 * Z**5 + 16 * Z**3 + 3 * Z) / 96,
        (3 * Z**7 + 19 * Z**5 + 17 * Z**3 - 15 * Z) / 384,
        (79 * Z**9 + 776 * Z**7 + 1482 * Z**5 - 1920 * Z**3 - 945 * Z) / 92160,
    )
    return Z + sum(term / freedom**power for power, term in enumerate(terms, start=1))


def _without_spread(auc: float, pos: int, neg: int) -> Interval:
    """Newcombe's score interval. A perfect ranking has no spread to go by, yet is not certain."""

    def score(truth: float) -> float:
        others = (pos + neg) / 2 - 1
        shape = 1 + others * ((1 - truth) / (2 - truth) + truth / (1 + truth))
        return (auc - truth) / math.sqrt(max(truth * (1 - truth) * shape / (pos * neg), 1e-300))

    return falling_through(score, Z, 0, auc), falling_through(score, -Z, auc, 1)
