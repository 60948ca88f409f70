"""Linear models under any convex loss, all by one descent, which can be cancelled at every block of rows."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.evaluation.losses import Loss
from engine.learning.folds import Labels
from engine.learning.sums import summed
from engine.progress import Progress, part
from engine.threads import BLAS

PENALTY = 1.0
"""Of ½·|w|², against the sum of the losses. It keeps the weights finite where the classes separate."""
_HINGE_BENDS = (1.0, 0.1, 0.01, 0.001)
"""The hinge's corner is rounded over these widths in turn, since the search needs a gradient."""
_STEEPEST = 30.0
_CLOSELY = {"maxiter": 1000, "ftol": 1e-11, "gtol": 1e-7}
_AS_SCIKIT_LEARN = {"maxiter": 5000, "maxls": 50, "ftol": 64 * float(np.finfo(float).eps), "gtol": 1e-4}

Sloped = Callable[[Floats], tuple[Floats, Floats]]
"""A loss and its slope at each margin."""
OutputLoss = Callable[[Floats, Ints], tuple[Floats, Floats]]
"""From the outputs, lines by cases, and the classes: each case's loss, and its slope in each output."""


def fit_scorer(loss: Loss, matrix: Floats, labels: Labels, progress: Progress) -> tuple[Floats, float]:
    """The weights and the offset with the least Σ L(y·(w·x + b)) + ½·PENALTY·|w|²."""
    line = np.zeros((1, matrix.shape[1] + 1))
    stages = _stages(loss)
    for done, sloped in enumerate(stages):
        step = part(progress, done / len(stages), (done + 1) / len(stages))
        line = _descend(partial(_of_margins, sloped), line, matrix, labels, PENALTY, _CLOSELY, step)
    return line[0, :-1], float(line[0, -1])


def fit_logistic(
    matrix: Floats, labels: Labels, penalty: float, progress: Progress
) -> Callable[[Floats], Floats]:
    """Logistic regression by the steps of scikit-learn's, whose own cannot be cancelled."""
    is_seen = np.bincount(labels.classes, minlength=labels.class_count) > 0
    seen = Labels((np.cumsum(is_seen) - 1)[labels.classes], int(is_seen.sum()), labels.weights)
    start = np.zeros((1 if seen.class_count == 2 else seen.class_count, matrix.shape[1] + 1))
    lines = _descend(_log_loss, start, matrix, seen, penalty, _AS_SCIKIT_LEARN, progress)

    def predict(new: Floats) -> Floats:
        probabilities = np.zeros((len(new), len(is_seen)))
        probabilities[:, is_seen] = np.exp(_log_probabilities(_outputs(lines, new))).T
        return probabilities

    return predict


def _descend(
    loss: OutputLoss,
    start: Floats,
    matrix: Floats,
    labels: Labels,
    penalty: float,
    options: dict[str, float],
    progress: Progress,
) -> Floats:
    """The lines with the least weighted loss, by L-BFGS. Each has its weights, and last its offset."""
    from scipy.optimize import minimize

    shares = np.ones(len(matrix)) if labels.sample_weight is None else labels.sample_weight

    def objective(flat: Floats) -> tuple[float, Floats]:
        lines = flat.reshape(start.shape)

        def of_block(block: slice) -> Floats:
            losses, slopes = loss(_outputs(lines, matrix[block]), labels.classes[block])
            slopes *= shares[block]
            return np.append(
                losses @ shares[block], np.column_stack((slopes @ matrix[block], slopes.sum(axis=1)))
            )

        sums = summed(of_block, blocks(*matrix.shape), part(progress, 0, 0))
        total = sums[0] + penalty * np.sum(lines[:, :-1] ** 2) / 2
        gradient = sums[1:].reshape(start.shape)
        gradient[:, :-1] += penalty * lines[:, :-1]
        return float(total) / len(matrix), gradient.ravel() / len(matrix)

    with BLAS.on_one_thread():
        found: Floats = minimize(objective, start.ravel(), method="L-BFGS-B", jac=True, options=options).x
    return found.reshape(start.shape)


def _outputs(lines: Floats, matrix: Floats) -> Floats:
    return np.asarray(lines[:, :-1] @ matrix.T + lines[:, -1:])


def _log_probabilities(outputs: Floats) -> Floats:
    """Classes by cases. A single output is the log-odds of the second of two classes."""
    logs = np.vstack((np.zeros_like(outputs), outputs)) if len(outputs) == 1 else outputs
    logs = logs - logs.max(axis=0)
    return np.asarray(logs - np.log(np.exp(logs).sum(axis=0)))


def _log_loss(outputs: Floats, classes: Ints) -> tuple[Floats, Floats]:
    logs = _log_probabilities(outputs)
    is_own = classes == np.arange(len(logs))[:, None]
    return -(logs * is_own).sum(axis=0), (np.exp(logs) - is_own)[-len(outputs) :]


def _of_margins(sloped: Sloped, outputs: Floats, classes: Ints) -> tuple[Floats, Floats]:
    signs = 2.0 * classes - 1
    losses, slopes = sloped(signs * outputs[0])
    return losses, (slopes * signs)[None]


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
