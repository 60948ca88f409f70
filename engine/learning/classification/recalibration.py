"""Maps from any score, in which higher is positive, to a probability."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.blocks import blocks
from engine.evaluation.calibration import isotonic
from engine.evaluation.curve import build_curve
from engine.learning.folds import Labels
from engine.progress import Progress

Recalibration = Callable[[Floats], Floats]

_MAX_STEPS = 100
_MASS_OF_A_CASE = 2**24
"""Curves take weights as whole numbers."""


def fit_isotonic(scores: Floats, labels: Labels, progress: Progress) -> Recalibration:
    """A step of one class alone gets half a case of the other, so that no new case is held impossible."""
    positive = labels.classes == 1
    masses = None
    negative_case, positive_case = labels.class_weights
    if labels.sample_weight is not None:
        masses = np.ceil(labels.sample_weight * _MASS_OF_A_CASE).astype(np.int64)
        negative_case, positive_case = labels.class_weights * _MASS_OF_A_CASE
    progress(0)
    steps = isotonic(build_curve(scores, positive, ~positive, masses))
    rates = steps.rates
    smoothed = (steps.positives + positive_case / 2) / (steps.cases + (positive_case + negative_case) / 2)
    if len(rates) > 1:
        rates[0] = rates[0] or min(smoothed[0], rates[1] / 2)
        rates[-1] = rates[-1] if rates[-1] < 1 else max(smoothed[-1], (1 + rates[-2]) / 2)
    return lambda new: rates[steps.places(new)]


def fit_platt(scores: Floats, labels: Labels, progress: Progress) -> Recalibration:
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

    progress(0)
    x = scaled(scores)
    progress(0)
    targets, masses = _softened(labels)
    share = np.average(targets, weights=masses)
    line = np.array([0.0, np.log(share / (1 - share))])
    loss, step = _newton(line, x, targets, masses, progress)
    for _ in range(_MAX_STEPS):
        if np.abs(step).max() < 1e-7 * (1 + np.abs(line).max()):
            break
        tried, next_step = _newton(line - step, x, targets, masses, progress)
        if tried <= loss:
            line, loss, step = line - step, tried, next_step
        else:
            step = step / 2
    return lambda new: _logistic(line[0] * np.clip(scaled(new), -1e100, 1e100) + line[1])


def _softened(labels: Labels) -> tuple[Floats, Floats]:
    """Each case's target and mass. In a class of n, 1/(n + 2) of each case goes over to the other."""
    moved = 1 / (np.bincount(labels.classes, minlength=2) + 2)
    kept = (1 - moved)[labels.classes]
    if labels.sample_weight is not None:
        kept *= labels.sample_weight
    masses = kept + (moved * labels.class_weights[::-1])[labels.classes]
    return np.where(labels.classes == 1, kept, masses - kept) / masses, masses


def _newton(
    line: Floats, x: Floats, targets: Floats, masses: Floats, progress: Progress
) -> tuple[float, Floats]:
    """The log loss of a line, and Newton's step from it."""
    loss = 0.0
    gradient = np.zeros(2)
    hessian = 1e-12 * len(x) * np.eye(2)
    for block in blocks(len(x), 4):
        progress(0)
        here = x[block]
        odds = line[0] * here + line[1]
        fitted = _logistic(odds)
        errors = (fitted - targets[block]) * masses[block]
        weights = fitted * (1 - fitted) * masses[block]
        losses = np.maximum(odds, 0) + np.log1p(np.exp(-np.abs(odds))) - targets[block] * odds
        loss += losses @ masses[block]
        gradient += errors @ here, errors.sum()
        hessian += [[weights @ here**2, both := weights @ here], [both, weights.sum()]]
    return loss, np.linalg.solve(hessian, gradient).astype(np.float64)


def _logistic(odds: Floats) -> Floats:
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-odds)))
