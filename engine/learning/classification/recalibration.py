"""Maps from any score, in which higher is positive, to a probability."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Mask
from engine.evaluation.calibration import isotonic
from engine.evaluation.curve import build_curve
from engine.progress import Progress

Recalibration = Callable[[Floats], Floats]

_MAX_STEPS = 100
_BLOCK = 65_536


def fit_isotonic(scores: Floats, positive: Mask, progress: Progress) -> Recalibration:
    """A step of one class alone gets half a case of the other, so that no new case is held impossible."""
    steps = isotonic(build_curve(scores, positive, ~positive))
    rates = steps.rates
    halves = 0.5 / (steps.cases + 1)
    if len(rates) > 1:
        rates[0] = rates[0] or min(halves[0], rates[1] / 2)
        rates[-1] = rates[-1] if rates[-1] < 1 else max(1 - halves[-1], (1 + rates[-2]) / 2)
    return lambda new: rates[steps.places(new)]


def fit_platt(scores: Floats, positive: Mask, progress: Progress) -> Recalibration:
    """A logistic curve, by Newton's method on Platt's softened targets, which keep it finite."""
    finite = scores[np.isfinite(scores)]
    low, high = (finite.min(), finite.max()) if len(finite) else (0.0, 0.0)
    size = max(abs(low), abs(high)) or 1.0
    centre = float(np.mean(finite / size)) if len(finite) else 0.0
    spread = (float(np.std(finite / size)) if len(finite) else 0.0) or 1.0
    ends = (low / size - centre) / spread - 1, (high / size - centre) / spread + 1

    def scaled(values: Floats) -> Floats:
        """An infinite score lies one spread beyond the finite ones."""
        with np.errstate(over="ignore"):
            return np.nan_to_num((values / size - centre) / spread, neginf=ends[0], posinf=ends[1])

    pos = int(positive.sum())
    x = scaled(scores)
    targets = np.where(positive, (pos + 1) / (pos + 2), 1 / (len(scores) - pos + 2))
    line = np.array([0.0, np.log(targets.mean() / (1 - targets.mean()))])
    loss, step = _newton(line, x, targets)
    for _ in range(_MAX_STEPS):
        progress(0)
        if np.abs(step).max() < 1e-7 * (1 + np.abs(line).max()):
            break
        tried, next_step = _newton(line - step, x, targets)
        line, loss, step = (line - step, tried, next_step) if tried <= loss else (line, loss, step / 2)
    return lambda new: _logistic(line[0] * np.clip(scaled(new), -1e100, 1e100) + line[1])


def _newton(line: Floats, x: Floats, targets: Floats) -> tuple[float, Floats]:
    """The log loss of a line, and Newton's step from it."""
    loss = 0.0
    gradient = np.zeros(2)
    hessian = 1e-12 * len(x) * np.eye(2)
    for start in range(0, len(x), _BLOCK):
        here = x[start : start + _BLOCK]
        wanted = targets[start : start + _BLOCK]
        odds = line[0] * here + line[1]
        fitted = _logistic(odds)
        errors = fitted - wanted
        weights = fitted * (1 - fitted)
        loss += np.sum(np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - wanted * odds)
        gradient += errors @ here, errors.sum()
        hessian += [[weights @ here**2, both := weights @ here], [both, weights.sum()]]
    return loss, np.linalg.solve(hessian, gradient).astype(np.float64)


def _logistic(odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-odds)))
