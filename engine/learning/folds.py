"""Puts cases in an order, and in folds, that follow from their content and a seed but not from the file."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import take_rows
from engine.learning.features import FeatureColumns, Features, first_places
from engine.learning.row_samples import fingerprints
from engine.progress import Progress, no_progress, part
from engine.sorting import stable_order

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
    weights: Floats | None = None
    """Sampling weights, all above 0."""

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: Ints, progress: Progress = no_progress) -> "Cases":
        """Some of the cases."""
        numbers = take_rows(self.features.numbers, places, progress)
        categories = take_rows(self.features.categories, places, part(progress, 1, 1))
        return replace(
            self,
            rows=self.rows[places],
            features=Features(numbers, categories),
            classes=self.classes[places],
            groups=None if self.groups is None else self.groups[places],
            weights=None if self.weights is None else self.weights[places],
        )

    @property
    def labels(self) -> "Labels":
        return Labels(self.classes, self.class_count, self.weights)


@dataclass(frozen=True, eq=False)
class Labels:
    """The classes of the cases that a learner is fitted to, and any sampling weights."""

    classes: Ints
    class_count: int
    weights: Floats | None = None

    @cached_property
    def sample_weight(self) -> Floats | None:
        """Scaled to a mean of 1, so that a penalty holds as it does without. None if they are all alike."""
        if self.weights is None or not np.ptp(self.weights):
            return None
        return self.weights / float(self.weights.mean())

    @cached_property
    def class_weights(self) -> Floats:
        """The mean weight in each class. A case that smoothing adds weighs this, or a rare class that was
        sampled more often would swamp the rest.
        """
        sizes = np.bincount(self.classes, minlength=self.class_count)
        sums = np.bincount(self.classes, self.sample_weight, self.class_count)
        return np.where(sizes > 0, sums / np.maximum(sizes, 1), 1)


def shuffled_rows(
    features: FeatureColumns,
    classes: NDArray[np.integer],
    counts: Ints | None,
    groups: Ints | None,
    weights: Floats | None,
    seed: int,
    most: int | None = None,
    progress: Progress = no_progress,
) -> Ints:
    """The rows whose class is not −1, each as often as its count says; or a sample of `most` of those."""
    rows = np.flatnonzero(classes >= 0)
    if counts is not None:
        rows = np.repeat(rows, counts[rows])
    # A value's frequency stands in for its name, which only settles what is still level.
    named = (*features.categories, classes)
    sizes = (np.bincount(each[rows], minlength=each.max() + 1)[each] for each in named)
    keys = [fingerprints(chain(features.numbers, sizes), len(classes), part(progress, 0, 0.5))[rows]]
    if groups is not None:
        # Likewise a group is known by its members.
        members = np.zeros(groups.max() + 1, dtype=np.uint64)
        np.add.at(members, groups[rows], keys[0])
        keys.append(members[groups[rows]])
    keys.append(fingerprints(named, len(classes), part(progress, 0.5, 0.6))[rows])
    if weights is not None:
        keys.append(weights[rows].view(np.uint64))  # Positive floats are in the order of their bits.
    order = stable_order(*keys, progress=part(progress, 0.6, 0.9))
    random = np.random.default_rng(seed)
    if most is not None and most < len(order):
        return rows[order[random.choice(len(order), most, replace=False)]]
    rows = rows[order]
    progress(0.9)
    random.shuffle(rows)
    return rows


def deal(cases: Cases, folds: int) -> Ints:
    """Each case's fold. Every fold gets its share of each class, and a group is never split."""
    rarity = _rarity(cases)
    if cases.groups is None:
        dealt = np.empty(len(cases), dtype=np.int64)
        dealt[np.argsort(rarity, kind="stable")] = np.arange(len(cases)) % folds
        return dealt
    sizes = np.bincount(cases.groups)
    groups: Ints = (np.cumsum(sizes > 0) - 1)[cases.groups]
    sizes = sizes[sizes > 0]
    first = first_places(groups, len(sizes))
    # A group goes by its rarest class, and the largest are dealt first, to and fro.
    rarest = np.full(len(sizes), cases.class_count, dtype=np.int16)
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
    first = first_places(cases.classes, cases.class_count)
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
