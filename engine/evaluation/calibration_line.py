"""The calibration slope and intercept, and observed over expected (Van Calster and others, 2019)."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Mask
from engine.evaluation.curve import Curve
from engine.evaluation.tally import Tally
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.intervals import Interval, Z, student

_MAX_POINTS = 100_000
"""A larger class is fitted by the means of runs of its sorted scores."""
_MAX_STEPS = 50
_CONVERGED = 1e-10


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% interval."""

    value: float
    interval: Interval | None


@dataclass(frozen=True)
class CalibrationLine:
    """A calibrated model has a slope of 1, an intercept of 0 and a ratio of 1. None is undefined."""

    slope: Estimate | None
    """Of the logistic regression of the class on logit p. Below 1, the probabilities are too extreme."""
    intercept: Estimate | None
    """With logit p as an offset. Below 0, the probabilities are too high."""
    observed_over_expected: Estimate | None


def calibration_line(curve: Curve, scores: Floats, design: Design | None) -> CalibrationLine:
    """The three figures of a model of probabilities. `scores` are by row, and only a design needs them.

    A probability of exactly 0 or 1 has no logit, and counts only in the ratio.
    """
    if not curve.nobody.table.has_both_classes:
        return CalibrationLine(None, None, None)
    shift = 0 if curve.sign > 0 else 1
    (x1, w1), (x0, w0) = (_logits(tally, shift) for tally in (curve.positives, curve.negatives))
    rows = None
    if design is not None:
        rows = _Rows(design, [curve.sign * scores[each] + shift for each in design.rows])
    ratio = _observed_over_expected(curve, shift, rows)
    if not (len(x1) and len(x0)):
        return CalibrationLine(None, None, ratio)
    x = np.concatenate((x1, x0))
    y = np.arange(len(x)) < len(x1)
    weights = np.concatenate((w1, w0))
    # Where the classes do not overlap, the slope runs off to infinity.
    overlaps = x1[0] < x0[-1] and x0[0] < x1[-1]
    return CalibrationLine(
        _fit(x, y, weights, rows, has_slope=True) if overlaps else None,
        _fit(x, y, weights, rows, has_slope=False),
        ratio,
    )


class _Rows:
    """The probabilities and the logits of a design's rows, by class."""

    def __init__(self, design: Design, probabilities: list[Floats]) -> None:
        self.design = design
        self.probabilities = probabilities
        self.has_logit = [(each > 0) & (each < 1) for each in probabilities]
        self.logits = [
            _logit(np.where(known, each, 0.5))
            for each, known in zip(probabilities, self.has_logit, strict=True)
        ]
        self.freedom = sum(design.effective_cases()) - 1 if design.groups is None else design.group_count - 1

    def reach(self, influences: list[Floats]) -> float | None:
        """Half the width of an interval, from each row's influence on the figure: the sandwich estimate."""
        first, second = (self.design.noise(side, own) for side, own in enumerate(influences))
        units = np.concatenate((first, second)) if self.design.groups is None else first + second
        if self.freedom < 1:
            return None
        return student(self.freedom) * math.sqrt(units @ units * (self.freedom + 1) / self.freedom)


def _logit(probabilities: Floats) -> Floats:
    return np.log(probabilities / (1 - probabilities))


def _logistic(logits: Floats) -> Floats:
    return np.asarray((1 + np.tanh(logits / 2)) / 2)


def _logits(tally: Tally, shift: int) -> tuple[Floats, Floats]:
    """One class's finite logits, ascending, and the mass of each."""
    probabilities = tally.scores + shift if shift else tally.scores
    first = probabilities.searchsorted(0, "right")
    stop = probabilities.searchsorted(1)
    logits = _logit(probabilities[first:stop])
    before = None if tally.before is None else tally.before[first : stop + 1]
    edges = np.append(np.arange(0, len(logits), _run_length(len(logits))), len(logits))
    totals = np.diff(edges if before is None else before[edges]).astype(np.float64)
    if len(totals) == len(logits):
        return logits, totals
    return np.add.reduceat(
        logits if before is None else logits * np.diff(before), edges[:-1]
    ) / totals, totals


def _run_length(points: int) -> int:
    return 1 if points <= _MAX_POINTS else 4 * points // _MAX_POINTS


def _fit(x: Floats, y: Mask, weights: Floats, rows: _Rows | None, *, has_slope: bool) -> Estimate | None:
    """The slope or else the intercept, by Newton's method. A step is halved until it gains."""

    def terms(logits: Floats) -> Floats:
        return np.array([np.ones(len(logits)), logits] if has_slope else [np.ones(len(logits))])

    def linear(coefficients: Floats, logits: Floats) -> Floats:
        return np.asarray(coefficients[0] + logits * (coefficients[1] if has_slope else 1))

    def deviance(coefficients: Floats) -> float:
        return float(weights @ np.logaddexp(0, np.where(y, -1, 1) * linear(coefficients, x)))

    matrix = terms(x)
    coefficients = np.zeros(len(matrix))
    least = deviance(coefficients)
    for _ in range(_MAX_STEPS):
        fitted = _logistic(linear(coefficients, x))
        covariance = np.linalg.pinv(matrix * (weights * fitted * (1 - fitted)) @ matrix.T)
        step = covariance @ (matrix @ (weights * (y - fitted)))
        while np.abs(step).max() > _CONVERGED and (reached := deviance(coefficients + step)) > least * (
            1 + 1e-14
        ):
            step /= 2
        if np.abs(step).max() <= _CONVERGED:
            break
        coefficients += step
        least = reached
    else:
        return None
    value = float(coefficients[-1])
    reach: float | None = Z * math.sqrt(covariance[-1, -1])
    if rows is not None:
        reach = rows.reach(
            [
                covariance[-1] @ terms(logits) * (truth - _logistic(linear(coefficients, logits))) * known
                for truth, logits, known in zip((1, 0), rows.logits, rows.has_logit, strict=True)
            ]
        )
    return Estimate(value, (value - reach, value + reach) if reach else None)


def _observed_over_expected(curve: Curve, shift: int, rows: _Rows | None) -> Estimate | None:
    """Its interval is that of a ratio of two sums, on the log scale."""
    observed = curve.positives.total
    sums = np.zeros((2, 2))
    for side, tally in enumerate((curve.positives, curve.negatives)):
        for scores, masses in tally.blocks():
            own = scores + shift
            weighted = own if masses is None else own * masses
            sums[side] += weighted.sum(), (weighted * own).sum()
    expected, squares = sums.sum(axis=0).tolist()
    if expected <= 0:
        return None
    ratio = observed / expected
    if rows is None:
        residuals = observed - 2 * ratio * sums[0, 0] + ratio**2 * squares
        reach: float | None = Z * math.sqrt(max(residuals, 0)) / observed
    else:
        influences = [
            (truth - ratio * own) / observed for truth, own in zip((1, 0), rows.probabilities, strict=True)
        ]
        reach = rows.reach(influences)
    return Estimate(ratio, (ratio * math.exp(-reach), ratio * math.exp(min(reach, 700))) if reach else None)
