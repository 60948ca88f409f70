"""A feature tree, the part of it that is drawn, and the probabilities and ranks of its leaves."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.analyses.tree.settings import TreeSettings
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.evaluation.estimates import Smoothing, estimates


@dataclass(frozen=True)
class Subtree:
    """A node by the conditions that lead to it, with the places of the leaves under it."""

    path: str
    leaves: range


@dataclass(frozen=True, eq=False)
class Branch:
    """A question, with a branch or a leaf for each answer."""

    subtree: Subtree
    question: str
    answers: tuple[str, str]
    children: tuple["Branch | int", "Branch | int"]
    """A number is a leaf's place, from the left."""
    gain: float = 0
    """The impurity that the question removes."""


@dataclass(frozen=True, eq=False)
class FeatureTree:
    """A tree, with the counts in its leaves and the leaf of each row."""

    root: Branch | int
    paths: tuple[str, ...]
    counts: tuple[tuple[int, int], ...]
    """Each leaf's positives and negatives, by mass."""
    leaves: NDArray[np.int32]
    """For each row on show, its leaf; or −1 if the row is left out."""
    least_leaf: int = 0
    trained: tuple[Fraction, ...] | None = None
    """The probability that the model gives in each leaf. None for the spam tree, which is typed."""
    weights: tuple[Fraction, Fraction] = (Fraction(1), Fraction(1))
    """The mean mass of a positive case, and of a negative one."""
    unit: float = 1
    """The mean mass of any case, which is 1 unless the rows have weights."""

    @property
    def totals(self) -> tuple[int, int]:
        return sum(pos for pos, _ in self.counts), sum(neg for _, neg in self.counts)

    def cases(self, mass: int) -> float:
        """A mass as the number of cases to show."""
        return mass if self.unit == 1 else mass / self.unit

    def subtree(self, node: Branch | int) -> Subtree:
        """A branch's subtree, or a leaf as one."""
        return Subtree(self.paths[node], range(node, node + 1)) if isinstance(node, int) else node.subtree

    def leaves_at(self, path: str) -> range | None:
        """The leaves under the node with this path, if there is one."""
        waiting = [self.root]
        while waiting:
            node = waiting.pop()
            if self.subtree(node).path == path:
                return self.subtree(node).leaves
            if isinstance(node, Branch):
                waiting += node.children
        return None


@dataclass(frozen=True, eq=False)
class TreeTop:
    """The part of a tree that is drawn. Its own leaves are the places of its `tips`."""

    root: Branch | int
    tips: tuple[Subtree, ...]


@weak_lru_cache(size=1)
def top_of(tree: FeatureTree, most_tips: int, most_depth: int) -> TreeTop:
    """Opens the most telling question first, until there are enough tips."""
    opened: set[Branch] = set()
    closed = {tree.root: 1} if isinstance(tree.root, Branch) else {}
    while closed and len(opened) + 1 < most_tips:
        opened.add(best := max(closed, key=lambda branch: branch.gain))
        if (depth := closed.pop(best)) < most_depth:
            closed |= {child: depth + 1 for child in best.children if isinstance(child, Branch)}
    tips: list[Subtree] = []

    def cut(node: Branch | int) -> Branch | int:
        if isinstance(node, Branch) and node in opened:
            return replace(node, children=(cut(node.children[0]), cut(node.children[1])))
        tips.append(tree.subtree(node))
        return len(tips) - 1

    return TreeTop(cut(tree.root), tuple(tips))


def estimated(settings: TreeSettings, tree: FeatureTree, smoothing: Smoothing) -> list[Fraction | None]:
    """Each leaf's probability of the positive class. Undefined for an empty leaf, unless it is smoothed."""
    pos, neg = tree.totals
    up, down = tree.weights
    share = Fraction(pos, pos + neg) if settings.prior is None else settings.prior
    # Smoothing adds cases as they were sampled, so the weights are taken out before it and put back after.
    prior = share * down / (share * down + (1 - share) * up)

    @cache  # Thousands of small leaves have few different counts.
    def estimate(counts: tuple[int, int]) -> Fraction | None:
        p = estimates((counts[0] / up, counts[1] / down), smoothing, settings.m, (prior, 1 - prior))[0]
        return p and p * up / (p * up + (1 - p) * down)

    return list(map(estimate, tree.counts))


def leaf_probabilities(settings: TreeSettings, tree: FeatureTree) -> list[Fraction | None]:
    """As the model gives them, as smoothed in another way, or as typed."""
    if tree.trained is not None and settings.chosen_smoothing is None:
        return list(tree.trained)
    found = estimated(settings, tree, settings.smoothing)
    if tree.trained is None:
        return [own if typed is None else typed for own, typed in zip(found, settings.typed, strict=True)]
    return found


def leaf_ranks(settings: TreeSettings, tree: FeatureTree) -> list[int]:
    """1 for the most probably positive. Tied leaves share a rank, and any without a probability is last."""
    values = [-1 if each is None else each for each in leaf_probabilities(settings, tree)]
    ranks = {value: rank for rank, value in enumerate(sorted(set(values), reverse=True), start=1)}
    return [ranks[value] for value in values]


def leaf_segment(settings: TreeSettings, tree: FeatureTree, leaf: int) -> tuple[Floats, Floats]:
    """The false alarms and the positives caught at both ends of a leaf's stretch of the coverage curve."""
    ranks = leaf_ranks(settings, tree)
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    reached = np.cumsum([(0, 0), *(tree.counts[each] for each in order)], axis=0, dtype=np.float64)
    tp, fp = reached[order.index(leaf) :][:2].T
    return fp / tree.unit, tp / tree.unit
