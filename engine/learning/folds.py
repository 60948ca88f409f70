"""Puts cases in an order, and in folds, that follow from their content and a seed but not from the file."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.learning.features import Features
from engine.learning.row_samples import fingerprints

Round = tuple[Ints, Ints]
"""The places of the cases that a model learns from, and of those that it then scores."""


@dataclass(frozen=True, eq=False)
class Cases:
    """What is learned from. A row with a count is here that many times."""

    rows: Ints
    features: Features
    classes: Ints
    class_count: int
    groups: Ints | None = None
    class_weights: Floats | None = None
    """With sampling weights, the mean weight of each class."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, places: Ints) -> "Cases":
        groups = None if self.groups is None else self.groups[places]
        return replace(
            self,
            rows=self.rows[places],
            features=self.features[places],
            classes=self.classes[places],
            groups=groups,
        )


def shuffled_cases(
    features: Features, classes: Ints, class_count: int, counts: Ints | None, groups: Ints | None, seed: int
) -> Cases:
    """The rows whose class is not −1."""
    rows = np.flatnonzero(classes >= 0)
    if counts is not None:
        rows = np.repeat(rows, counts[rows])
    cases = Cases(np.arange(len(classes)), features, classes.astype(np.int64), class_count, groups)
    # A value's frequency stands in for its name, which only settles what is still level.
    sizes = [
        np.bincount(column[rows], minlength=column.max() + 1)[column] for column in features.categories.T
    ]
    class_sizes = np.bincount(classes[rows], minlength=class_count)[classes]
    plain = fingerprints([*features.numbers.T, *sizes, class_sizes], len(classes))
    keys = [plain]
    if groups is not None:
        # Likewise a group is known by its members.
        members = np.zeros(groups.max() + 1, dtype=np.uint64)
        np.add.at(members, groups[rows], plain[rows])
        keys.insert(0, members[groups])
    keys.insert(0, fingerprints([*features.categories.T, classes], len(classes)))
    order = rows[np.lexsort([key[rows] for key in keys])]
    return cases[order[np.random.default_rng(seed).permutation(len(order))]]


def deal(cases: Cases, folds: int) -> Ints:
    """Each case's fold. Every fold gets its share of each class, and a group is never split."""
    rarity = _rarity(cases)
    if cases.groups is None:
        dealt = np.empty(len(cases), dtype=np.int64)
        dealt[np.argsort(rarity, kind="stable")] = np.arange(len(cases)) % folds
        return dealt
    _, first, groups, sizes = np.unique(
        cases.groups, return_index=True, return_inverse=True, return_counts=True
    )
    # A group goes by its rarest class, and the largest are dealt first, to and fro.
    rarest = np.full(len(sizes), cases.class_count)
    np.minimum.at(rarest, groups, rarity)
    of_rarest = np.bincount(groups, rarity == rarest[groups])
    turn = np.empty(len(sizes), dtype=np.int64)
    turn[np.lexsort((first, -sizes, -of_rarest, rarest))] = np.arange(len(sizes))
    lap, seat = np.divmod(turn, folds)
    # A class in few groups goes straight round, so that no two of them meet at the turn.
    is_back = (lap % 2 == 1) & (np.bincount(rarest)[rarest] > folds)
    return np.where(is_back, folds - 1 - seat, seat)[groups]


def _rarity(cases: Cases) -> NDArray[np.int16]:
    """Each case's class, numbered from the smallest up rather than by name."""
    first = np.zeros(cases.class_count, dtype=np.int64)
    first[cases.classes[::-1]] = np.arange(len(cases))[::-1]
    order = np.lexsort((first, np.bincount(cases.classes, minlength=cases.class_count)))
    return np.argsort(order).astype(np.int16)[cases.classes]


def rounds_of(folds: Ints) -> list[Round]:
    """Each fold is scored by a model of all the others."""
    return [
        (np.flatnonzero(folds != each), np.flatnonzero(folds == each))
        for each in np.flatnonzero(np.bincount(folds))
    ]


def forward_rounds(times: Floats, groups: Ints | None, folds: int) -> list[Round]:
    """Each stretch of time but the first is scored by a model of the earlier ones. NaN is in no stretch.

    With groups a stretch is scored in two halves, each by a model that has seen none of that half's groups.

    >>> [(a.tolist(), b.tolist()) for a, b in forward_rounds(np.array([3.0, 1, 2, 1]), None, 5)]
    [([1, 3], [2]), ([1, 2, 3], [0])]
    """
    known = np.sort(times[~np.isnan(times)])
    later = known[known > known[:1].sum()]
    if not len(later):
        return []
    starts = np.unique(np.maximum(known[np.arange(1, folds + 1) * len(known) // (folds + 1)], later[0]))
    rounds = []
    for start, stop in zip(starts, [*starts[1:], np.nan], strict=True):
        earlier = times < start
        scored = (times >= start) & ~(times >= stop)
        if groups is None:
            rounds.append((np.flatnonzero(earlier), np.flatnonzero(scored)))
            continue
        present = np.unique(groups[scored])
        for half in (present[::2], present[1::2]):
            is_in = np.isin(groups, half)
            rounds.append((np.flatnonzero(earlier & ~is_in), np.flatnonzero(scored & is_in)))
    return [(learn, scored) for learn, scored in rounds if len(learn) and len(scored)]
