"""A small feature tree whose questions are put to the features as they are, so that people can read them."""

from dataclasses import dataclass
from decimal import ROUND_FLOOR, Context, Decimal
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Ints, Mask
from engine.learning.features import Encoder, Features
from engine.learning.folds import Cases


@dataclass(frozen=True)
class NodeTest:
    """The question at a node: is a feature this category, missing, or at most this number."""

    kind: Literal["at most", "is missing", "is"]
    column: int
    """Among the numbers or, for `is`, among the categories."""
    value: float = 0
    missing_says: bool | None = None
    """For `at most`. None if no case here lacks the number."""

    def asked_of(self, features: Features, rows: Ints) -> Mask:
        """The answer for each of the rows."""
        if self.kind == "is":
            return np.asarray(features.categories[rows, self.column] == self.value)
        values = features.numbers[rows, self.column]
        if self.kind == "is missing":
            return np.asarray(np.isnan(values))
        return np.asarray(~(values > self.value) if self.missing_says else values <= self.value)


@dataclass(frozen=True)
class Fork:
    """A node's question, and the subtree or the leaf for each answer."""

    question: NodeTest
    yes: "Fork | None"
    no: "Fork | None"
    """None is a leaf."""


def grow(cases: Cases, most_leaves: int, most_depth: int, least_leaf: int, seed: int) -> Fork | None:
    """The most telling splits first."""
    from sklearn.tree import DecisionTreeClassifier

    encoder = Encoder.fitted(cases.features, for_trees=True)
    matrix = encoder.matrix(cases.features).astype(np.float32)
    grown = DecisionTreeClassifier(
        max_leaf_nodes=most_leaves,
        max_depth=most_depth,
        min_samples_leaf=least_leaf,
        min_impurity_decrease=1e-12,
        random_state=seed % 2**32,
    )
    nodes: Any = grown.fit(matrix, cases.classes).tree_
    numbers = cases.features.numbers
    flags = [NodeTest("is missing", column) for column in encoder.gappy.tolist()]
    flags += [
        NodeTest("is", column, code) for column, own in enumerate(encoder.levels) for code in own.tolist()
    ]

    def fork(node: int, rows: Ints) -> Fork | None:
        if nodes.children_left[node] < 0:
            return None
        column = int(nodes.feature[node])
        is_low = matrix[rows, column] <= nodes.threshold[node]
        low = fork(nodes.children_left[node], rows[is_low])
        high = fork(nodes.children_right[node], rows[~is_low])
        if column >= numbers.shape[1]:
            return Fork(flags[column - numbers.shape[1]], high, low)
        values = numbers[rows, column]
        gaps = np.isnan(values)
        below = values[is_low & ~gaps]
        above = values[~is_low & ~gaps]
        if not len(below) or not len(above):
            return Fork(NodeTest("is missing", column), *((high, low) if len(below) else (low, high)))
        missing_says = bool(is_low[gaps][0]) if gaps.any() else None
        return Fork(NodeTest("at most", column, _between(below.max(), above.min()), missing_says), low, high)

    return fork(0, np.arange(len(cases)))


def leaves_of(tree: Fork | None, features: Features) -> NDArray[np.int16]:
    """Each row's leaf, counted with yes before no."""
    leaves = np.zeros(len(features), dtype=np.int16)

    def sort(node: Fork | None, rows: Ints, first: int) -> int:
        if node is None:
            leaves[rows] = first
            return first + 1
        says_yes = node.question.asked_of(features, rows)
        return sort(node.no, rows[~says_yes], sort(node.yes, rows[says_yes], first))

    sort(tree, np.arange(len(features)), 0)
    return leaves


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
