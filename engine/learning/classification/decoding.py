"""From the outputs of a code's models to a class."""

import math
from dataclasses import dataclass
from enum import Enum

import numpy as np

from engine.arrays import Floats, Mask
from engine.evaluation.class_scores import least
from engine.evaluation.losses import Loss
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.codes import Code

_LARGEST_LOSS = 1e300
"""Kept finite, so that it adds nothing for a class that a column leaves out."""


class DecodingRule(Enum):
    """How outputs are compared with the classes' words."""

    VOTING = "voting"
    LOSS = "loss"
    CASCADE = "cascade"


@dataclass(frozen=True)
class Decoding:
    """A rule, and the loss that it uses if it uses one."""

    rule: DecodingRule = DecodingRule.LOSS
    loss: Loss = Loss.EXPONENTIAL
    """It also settles a tied vote."""

    def for_code(self, code: Code) -> "Decoding":
        """Only a code of fixed order has a cascade."""
        return (
            Decoding(DecodingRule.LOSS, self.loss)
            if self.rule is DecodingRule.CASCADE and not cascade_order(code)
            else self
        )


def vote_distances(code: Code, outputs: Floats) -> Floats:
    """Σⱼ(1 − cⱼwⱼ)/2, for each row of outputs and each class. Only an output's sign counts.

    >>> vote_distances(Code(("a", "b", "c"), ("++0", "-0+", "0--")), np.ones((1, 3))).tolist()
    [[0.5, 1.5, 2.5]]
    """
    return np.asarray((code.width - np.sign(outputs) @ code.signs.T) / 2)


def loss_distances(code: Code, outputs: Floats, loss: Loss) -> Floats:
    """Σⱼ L(cⱼ·scoreⱼ), in which a 0 of the code costs L(0) = 1."""
    signs = code.signs.T
    plus, minus = (np.minimum(loss.at(side * outputs), _LARGEST_LOSS) for side in (1, -1))
    sums: Floats = plus @ (signs > 0) + minus @ (signs < 0) + (signs == 0).sum(axis=0)
    return np.where(sums >= _LARGEST_LOSS, np.inf, sums)


def winners(code: Code, decoding: Decoding, outputs: Floats) -> Mask:
    """The classes that come first for each row. A tie is left only where the scores are level too."""
    if decoding.rule is DecodingRule.CASCADE and (order := cascade_order(code)):
        says_yes = np.column_stack((outputs >= 0, np.ones(len(outputs), dtype=bool)))
        return np.asarray(np.eye(len(order), dtype=bool)[np.array(order)[says_yes.argmax(axis=1)]])
    by_loss = None if decoding.rule is DecodingRule.VOTING else loss_distances(code, outputs, decoding.loss)
    leading = least(vote_distances(code, outputs) if by_loss is None else by_loss)
    # The 0–1 loss and the hinge are flat in places, and the logistic loss is not.
    for loss in dict.fromkeys((decoding.loss, Loss.LOGISTIC)):
        tied = np.flatnonzero(leading.sum(axis=1) > 1)
        leading[tied] &= least(np.where(leading[tied], loss_distances(code, outputs[tied], loss), np.inf))
    return leading


def class_scores(code: Code, outputs: Floats) -> Floats:
    """Each class's share of the likelihood, were the models independent. They are not, so it only ranks."""
    distances = np.minimum(loss_distances(code, outputs, Loss.LOGISTIC), _LARGEST_LOSS) * math.log(2)
    likelihoods = np.exp(distances.min(axis=1, keepdims=True) - distances)
    return np.asarray(likelihoods / likelihoods.sum(axis=1, keepdims=True))
