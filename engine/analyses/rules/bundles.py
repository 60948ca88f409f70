"""Folds rules into rows, which have both directions, and rows about the same items into bundles."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from engine.arrays import Ints, Mask
from engine.mining.baskets import Places
from engine.mining.rules import Rules
from engine.progress import Progress


@dataclass(frozen=True, eq=False)
class Listing:
    """Rules by number in the order shown, each with a label for its row and one for its bundle."""

    numbers: Ints
    rows: Ints
    bundles: Ints

    def among(self, kept: Mask) -> "Listing":
        """Only the rules at the marked places."""
        if self.rows is self.bundles:
            return flat(self.numbers[kept])
        return Listing(self.numbers[kept], self.rows[kept], self.bundles[kept])

    @cached_property
    def row_starts(self) -> Ints:
        """The place of each row's first rule."""
        return np.flatnonzero(np.diff(self.rows, prepend=-1))

    @cached_property
    def bundle_starts(self) -> Ints:
        """The place of each bundle's first rule."""
        return np.flatnonzero(np.diff(self.bundles, prepend=-1))


def flat(order: Ints) -> Listing:
    """Each rule on a row of its own."""
    places = np.arange(len(order))
    return Listing(order, places, places)


def folded(rules: Rules, best_first: Ints, order: Ints, progress: Progress) -> Listing:
    """The rules of `order`, with each row and bundle where its first rule stands. A sort splits none."""
    wholes, labels = _bundles(rules, best_first, progress)
    bundles = _first_places(labels[wholes.searchsorted(rules.wholes[order])])
    progress(1)
    sides = np.minimum(rules.bodies[order], rules.heads[order])
    rows = _first_places(rules.wholes[order].astype(np.int64) << 32 | sides)
    shown = np.lexsort((rows, bundles))
    return Listing(order[shown], rows[shown], bundles[shown])


def _bundles(rules: Rules, best_first: Ints, progress: Progress) -> tuple[Places, Ints]:
    """The itemsets, each with its bundle: the first whose best rule has two of its items, or a new one."""
    wholes, firsts = np.unique(rules.wholes[best_first], return_index=True)
    members: list[list[int]] = [[]] * len(wholes)
    for own, items in rules.itemsets.members_of(wholes):
        for place, each in zip(own.tolist(), np.sort(items).tolist(), strict=True):
            members[place] = each
    leaders: dict[tuple[int, int], int] = {}
    labels = firsts.copy()
    for place in np.argsort(firsts).tolist():
        progress(0)
        pairs = list(combinations(members[place], 2))
        if earlier := [leaders[pair] for pair in pairs if pair in leaders]:
            labels[place] = min(earlier)
        else:
            leaders |= dict.fromkeys(pairs, int(firsts[place]))
    return wholes, labels


def _first_places(labels: Ints) -> Ints:
    """
    >>> _first_places(np.array([7, 3, 7])).tolist()
    [0, 1, 0]
    """
    _, firsts, places = np.unique(labels, return_index=True, return_inverse=True)
    return firsts[places]
