"""A linear scorer under any convex loss, all by one method, so that only the loss sets them apart."""

import math
from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.evaluation.losses import Loss
from engine.progress import Progress

PENALTY = 1.0
"""Of ½·|w|², against the sum of the losses. It keeps the weights finite where the classes separate."""
_HINGE_BENDS = (1.0, 0.1, 0.01, 0.001)
"""The hinge's corner is rounded over these widths in turn, since the search needs a gradient."""
_STEEPEST = 30.0

Sloped = Callable[[Floats], tuple[Floats, Floats]]
"""A loss and its slope at each margin."""


def fit_scorer(loss: Loss, matrix: Floats, signs: Floats, progress: Progress) -> tuple[Floats, float]:
    """The weights and the offset with the least Σ L(y·(w·x + b)) + ½·PENALTY·|w|²."""
    from scipy.optimize import minimize

    def objective(line: Floats, sloped: Sloped, share: float) -> tuple[float, Floats]:
        progress(share)
        weights = line[:-1]
        losses, slopes = sloped(signs * (matrix @ weights + line[-1]))
        pulls = slopes * signs
        gradient = np.append(pulls @ matrix + PENALTY * weights, pulls.sum())
        return (losses.sum() + PENALTY * weights @ weights / 2) / len(signs), gradient / len(signs)

    line = np.zeros(matrix.shape[1] + 1)
    stages = _stages(loss)
    for done, sloped in enumerate(stages):
        options = {"maxiter": 1000, "ftol": 1e-11, "gtol": 1e-7}
        line = minimize(objective, line, (sloped, done / len(stages)), "L-BFGS-B", True, options=options).x
    return line[:-1], float(line[-1])


def _stages(loss: Loss) -> list[Sloped]:
    match loss:
        case Loss.HINGE:
            return [_rounded_hinge(bend) for bend in _HINGE_BENDS]
        case Loss.LOGISTIC:
            return [lambda z: (loss.at(z), (np.tanh(z / 2) - 1) / (2 * math.log(2)))]
        case Loss.EXPONENTIAL:
            return [_exponential]
    return [lambda z: (loss.at(z), 2 * (z - 1))]


def _rounded_hinge(bend: float) -> Sloped:
    def sloped(margins: Floats) -> tuple[Floats, Floats]:
        slopes = np.clip((1 - margins) / bend, 0, 1)
        return slopes * (1 - margins - slopes * bend / 2), -slopes

    return sloped


def _exponential(margins: Floats) -> tuple[Floats, Floats]:
    """Far past any margin that a best line could have, it goes on straight, so no trial step overflows."""
    heights = np.exp(np.minimum(-margins, _STEEPEST))
    return heights * (1 + np.maximum(-margins - _STEEPEST, 0)), -heights
