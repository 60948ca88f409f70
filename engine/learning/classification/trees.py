"""The tree learner's model, with its questions put to the features as they are, for people to read."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Literal

import numpy as np

from engine.arrays import Ints
from engine.learning.classification.estimators import encoded_for, fit_estimator
from engine.learning.classification.learners import Hyperparameters, Learner
from engine.learning.features import Features
from engine.learning.folds import Cases
from engine.progress import Progress, part


@dataclass(frozen=True)
class NodeTest:
    """The question at a node: is a feature this category, missing, or at most this number."""

    kind: Literal["at most", "is missing", "is"]
    column: int
    """Among the numbers or, for `is`, among the categories."""
    value: float = 0
    missing_says: bool | None = None
    """For `at most`. None if no case here lacks the number."""


@dataclass(frozen=True)
class Fork:
    """A node's question, and the subtree or the leaf for each answer."""

    question: NodeTest
    yes: "Fork | int"
    no: "Fork | int"
    """A number is a leaf."""
    gain: float
    """The impurity that the question removes."""


@dataclass(frozen=True, eq=False)
class GrownTree:
    """A tree, and the function that gives the number of each row's leaf."""

    root: Fork | int
    leaves_of: Callable[[Features], Ints]


def grow(settings: Hyperparameters, cases: Cases, seed: int, progress: Progress) -> GrownTree:
    """The very tree that the learner fits to these cases."""
    encoder, matrix = encoded_for(Learner.TREE, cases.features, part(progress, 0, 0))
    fitted = fit_estimator(Learner.TREE, settings, matrix, cases.labels, seed, progress)
    nodes = fitted.tree_
    impurities = nodes.impurity * nodes.weighted_n_node_samples
    numbers = cases.features.numbers
    flags = [NodeTest("is missing", column) for column in encoder.gappy.tolist()]
    flags += [
        NodeTest("is", column, code) for column, own in enumerate(encoder.levels) for code in own.tolist()
    ]

    def fork(node: int, rows: Ints) -> Fork | int:
        left, right = int(nodes.children_left[node]), int(nodes.children_right[node])
        if left < 0:
            return node
        progress(1)
        column = int(nodes.feature[node])
        is_low = matrix[rows, column] <= nodes.threshold[node]
        low = fork(left, rows[is_low])
        high = fork(right, rows[~is_low])
        gain = float(impurities[node] - impurities[left] - impurities[right])
        if column >= numbers.shape[1]:
            return Fork(flags[column - numbers.shape[1]], high, low, gain)
        values = numbers[rows, column]
        gaps = np.isnan(values)
        below = values[is_low & ~gaps]
        above = values[~is_low & ~gaps]
        if not len(below):
            return Fork(NodeTest("is missing", column), low, high, gain)
        if not len(above):
            return Fork(NodeTest("is missing", column), high, low, gain)
        missing_says = bool(is_low[gaps][0]) if gaps.any() else None
        question = NodeTest("at most", column, _between(below.max(), above.min()), missing_says)
        return Fork(question, low, high, gain)

    root = fork(0, np.arange(len(cases)))
    return GrownTree(root, lambda features: nodes.apply(encoder.matrix(features, np.float32)))


def _between(low: float, high: float) -> float:
    """A short number from `low` up to, but not reaching, `high`.

    >>> _between(22, 24), _between(0.1234, 0.1301), _between(3, 4)
    (23.0, 0.126, 3.0)
    """
    if not np.isfinite([low, high]).all():
        return float(low)
    middle = Decimal(repr(float(low / 2 + high / 2)))
    for digits in range(max(1, middle.adjusted() + 1), 17):
        if low <= (short := float(Context(prec=digits, rounding=ROUND_FLOOR).plus(middle))) < high:
            return short
    return float(low)
