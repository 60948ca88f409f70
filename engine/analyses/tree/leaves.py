"""A feature tree, and the probabilities and ranks of its leaves."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine.analyses.tree.settings import TreeSettings
from engine.arrays import Floats
from engine.evaluation.estimates import estimates


@dataclass(frozen=True)
class Branch:
    """A question, with a subtree or a leaf for each answer."""

    question: str
    answers: tuple[str, str]
    children: tuple["Branch | int", "Branch | int"]
    """A number is a leaf's place, from the left."""


@dataclass(frozen=True, eq=False)
class FeatureTree:
    """A tree, with the counts in its leaves and the leaf of each row."""

    root: Branch | int
    paths: tuple[str, ...]
    counts: tuple[tuple[int, int], ...]
    """Each leaf's positives and negatives."""
    leaves: NDArray[np.int16]
    """For each row on show, its leaf; or −1 if the row is left out."""
    least_leaf: int = 0
    is_typed: bool = False
    """It is the spam tree, whose figures the user may type over."""

    @property
    def totals(self) -> tuple[int, int]:
        return sum(pos for pos, _ in self.counts), sum(neg for _, neg in self.counts)


def leaf_probabilities(settings: TreeSettings, tree: FeatureTree) -> list[Fraction | None]:
    """Of the positive class. Undefined for an empty leaf, unless it is smoothed or typed."""
    pos, neg = tree.totals
    prior = Fraction(pos, pos + neg) if settings.prior is None else settings.prior
    found = [
        estimates(counts, settings.smoothing, settings.m, (prior, 1 - prior))[0] for counts in tree.counts
    ]
    if tree.is_typed:
        return [own if typed is None else typed for own, typed in zip(found, settings.typed, strict=True)]
    return found


def leaf_ranks(settings: TreeSettings, tree: FeatureTree) -> list[int]:
    """1 for the most probably positive. Tied leaves share a rank, and any without a probability is last."""
    values = [-1 if each is None else each for each in leaf_probabilities(settings, tree)]
    return [sorted(set(values), reverse=True).index(value) + 1 for value in values]


def leaf_segment(settings: TreeSettings, tree: FeatureTree, leaf: int) -> tuple[Floats, Floats]:
    """The false alarms and the positives caught at both ends of a leaf's stretch of the coverage curve."""
    ranks = leaf_ranks(settings, tree)
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    reached = np.cumsum([(0, 0), *(tree.counts[each] for each in order)], axis=0, dtype=np.float64)
    tp, fp = reached[order.index(leaf) :][:2].T
    return fp, tp
