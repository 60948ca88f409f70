"""Losses of the margin z = y·score, with y = ±1. Each is 1 at z = 0."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve
from engine.evaluation.score_scales import ScoreScale


class Loss(Enum):
    """The five losses."""

    ZERO_ONE = "0–1"
    HINGE = "hinge"
    LOGISTIC = "logistic"
    EXPONENTIAL = "exponential"
    SQUARED = "squared"

    @property
    def key(self) -> str:
        return self.name.lower()

    @property
    def formula(self) -> str:
        return _FORMULAS[self]

    def at(self, margins: Floats) -> Floats:
        """
        >>> [round(float(loss.at(np.array([-1.0]))[0]), 3) for loss in Loss]
        [1.0, 2.0, 1.895, 2.718, 4.0]
        """
        with np.errstate(over="ignore"):
            match self:
                case Loss.ZERO_ONE:
                    return (margins <= 0).astype(np.float64)
                case Loss.HINGE:
                    return np.maximum(1 - margins, 0)
                case Loss.LOGISTIC:
                    nats: Floats = np.maximum(-margins, 0) + np.log1p(np.exp(-np.abs(margins)))
                    return nats / math.log(2)
                case Loss.EXPONENTIAL:
                    return np.exp(-margins)
                case Loss.SQUARED:
                    return np.square(1 - margins)


_FORMULAS = {
    Loss.ZERO_ONE: "1 if z ≤ 0, else 0",
    Loss.HINGE: "max(0, 1 − z)",
    Loss.LOGISTIC: "log₂(1 + exp(−z))",
    Loss.EXPONENTIAL: "exp(−z)",
    Loss.SQUARED: "(1 − z)²",
}


@dataclass(frozen=True)
class MeanLosses:
    """The mean of each loss, and the cases whose margin is infinite."""

    means: dict[Loss, float]
    infinite_margins: int
    """Cases on which the model is certain, rightly or wrongly."""


@weak_lru_cache(size=2)
def mean_losses(curve: Curve, scale: ScoreScale) -> MeanLosses:
    """The mean of each loss over a model's cases."""
    total = curve.positives.total + curve.negatives.total
    means = dict.fromkeys(Loss, 0.0)
    infinite = 0
    with np.errstate(over="ignore"):
        for side, tally in ((1, curve.positives), (-1, curve.negatives)):
            for scores, cases in tally.blocks():
                margins = side * scale.centred(scores)
                infinite += round(weighted_sum(np.isinf(margins).astype(np.float64), cases))
                for loss in Loss:
                    means[loss] += weighted_sum(loss.at(margins), cases)
    return MeanLosses({loss: whole / total for loss, whole in means.items()}, infinite)


def weighted_sum(values: Floats, cases: Ints | None) -> float:
    """The sum of values, each counted for its cases."""
    return float(np.sum(values if cases is None else values * cases))


def cases_up_to(curve: Curve, scale: ScoreScale, margins: Floats) -> Ints:
    """How many cases have each margin or less."""
    positives = curve.positives.total - curve.positives.above(scale.held_at(margins))
    return positives + curve.negatives.at_least(scale.held_at(-margins))


def margin_range(curve: Curve, scale: ScoreScale, tail: float) -> tuple[float, float]:
    """The finite margins without a share `tail` at each end of each class. It always holds 0."""
    found = [np.zeros(1)]
    for side, tally in ((1, curve.positives), (-1, curve.negatives)):
        if tally.total:
            ranks = 1 + (np.linspace(tail, 1 - tail, 50) * (tally.total - 1)).round().astype(np.int64)
            found.append(side * scale.centred(tally.ranked(ranks)))
    margins = np.concatenate(found)
    margins = margins[np.abs(margins) < 1e100]
    return float(margins.min()), float(margins.max())


def row_margins(held: Floats, positive: Mask, negative: Mask, scale: ScoreScale) -> Floats:
    """Each row's margin, from scores in which higher is positive. A row of neither class has NaN."""
    held = np.where(positive | negative, held, np.nan)
    return np.asarray(np.where(positive, 1, -1) * scale.centred(held) + 0.0)


def costliest_first(margins: Floats, loss: Loss, most: int) -> Ints:
    """The places of the `most` margins with the greatest loss and of their ties, from the greatest down.

    >>> costliest_first(np.array([0.5, -2.0, 0.0, -2.0]), Loss.HINGE, 1).tolist()
    [1, 3]
    """
    # The margin still tells rows apart where their losses are equal or have overflowed.
    badness = np.abs(1 - margins) if loss is Loss.SQUARED else -margins
    kept = np.arange(len(margins))
    if len(margins) > most:
        kept = np.flatnonzero(badness >= np.partition(badness, -most)[-most])
    return kept[np.argsort(-badness[kept], kind="stable")]
