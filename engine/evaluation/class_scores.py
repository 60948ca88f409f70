"""From one score for each class to choices, areas and errors. A class's scores are one array."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.evaluation.confusion import Confusion
from engine.evaluation.losses import weighted_sum
from engine.evaluation.tally import Tally
from engine.progress import Progress, no_progress, part
from engine.sorting import sorted_with_order
from engine.threads import in_parallel

Codes = NDArray[np.int16]

TIED = -2
_ROWS_PER_SORT = 500_000
_ROUNDING = 1e-12
"""Sums of floats that differ by less than this share may be equal in exact arithmetic."""


@dataclass(frozen=True, eq=False)
class Choices:
    """The class chosen for each row: −1 for none, or `TIED`."""

    classes: Codes
    class_count: int
    tied_rows: Ints
    tied_among: Mask
    """For each tied row, the classes that share first place."""

    @classmethod
    def without_ties(cls, classes: Codes, class_count: int) -> "Choices":
        """The choices of a model that names one class for each row."""
        return cls(classes, class_count, np.empty(0, dtype=np.int64), np.empty((0, class_count), dtype=bool))

    def at(self, row: int) -> list[int]:
        """The classes that are chosen for a row: one, several that tie, or none."""
        if self.classes[row] != TIED:
            return [int(self.classes[row])] if self.classes[row] >= 0 else []
        return np.flatnonzero(self.tied_among[self.tied_rows.searchsorted(row)]).tolist()

    def rows_of(self, place: int) -> Mask:
        """The rows for which a class is chosen, alone or in a tie."""
        chosen: Mask = self.classes == place
        chosen[self.tied_rows[self.tied_among[:, place]]] = True
        return chosen

    def table(self, truth: Codes, counts: Ints | None) -> Confusion:
        """The confusion matrix. A tied case is shared equally among its classes."""
        size = self.class_count
        # Shifted, so that the rows with no class, no choice or a tie have cells too, which are then cut off.
        width = size - TIED
        cells = (truth.astype(np.int32) - TIED) * width + (self.classes - TIED)
        table = np.bincount(cells, counts, width * width).reshape(width, width)[-TIED:, -TIED:] * 1.0
        weights = (1 if counts is None else counts[self.tied_rows]) / self.tied_among.sum(axis=1)
        for place in np.flatnonzero(self.tied_among.any(axis=0)):
            own = self.tied_among[:, place] & (truth[self.tied_rows] >= 0)
            table[:, place] += np.bincount(truth[self.tied_rows[own]], weights[own], size)
        whole = table.round()
        return Confusion(np.where(np.abs(table - whole) < 1e-6, whole, table))

    def losses(self, rows: Ints, truth: Codes, costs: Floats) -> Floats:
        """The cost of the choice for some rows of the classes `truth`. A tie costs its classes' mean."""
        chosen = self.classes[rows]
        losses = costs[truth, np.maximum(chosen, 0)]
        tied = np.flatnonzero(chosen == TIED)
        for block in blocks(len(tied), self.class_count):
            among = self.tied_among[self.tied_rows.searchsorted(rows[own := tied[block]])]
            losses[own] = (costs[truth[own]] * among).sum(axis=1) / among.sum(axis=1)
        return losses

    def tied_cases(self, truth: Codes, counts: Ints | None) -> int:
        """How many labelled cases are tied among classes."""
        rows = self.tied_rows[truth[self.tied_rows] >= 0]
        return len(rows) if counts is None else int(counts[rows].sum())


def choose(
    columns: Sequence[Floats],
    class_count: int,
    leaders: Callable[[Floats], Mask],
    progress: Progress = no_progress,
) -> Choices:
    """`leaders` marks the winners in a block of rows. A row with a missing score has none."""
    size = len(columns[0])
    classes = np.empty(size, dtype=np.int16)
    places = np.arange(class_count, dtype=np.int16)
    tied_among = [np.empty((0, class_count), dtype=bool)]
    for rows in blocks(size, max(len(columns), class_count)):
        progress(rows.start / size)
        block = side_by_side(columns, rows)
        is_missing = np.isnan(block).any(axis=1)
        block[is_missing] = 0
        leading = leaders(block)
        is_tied = (leading.sum(axis=1, dtype=np.int16) > 1) & ~is_missing
        classes[rows] = np.where(is_missing, -1, np.where(is_tied, TIED, (leading * places).max(axis=1)))
        tied_among.append(leading[is_tied])
    return Choices(classes, class_count, np.flatnonzero(classes == TIED), np.concatenate(tied_among))


def side_by_side(columns: Sequence[Floats], rows: Ints | slice) -> Floats:
    """Some rows, by columns. Each column stays in one piece, which makes sums along a short row quick."""
    return np.array([column[rows] for column in columns]).T


def own_scores(scores: Floats, classes: Codes) -> Floats:
    """Each row's score for its own class."""
    return scores[np.arange(len(scores)), classes]


def highest(scores: Floats) -> Mask:
    """For each row of scores, the classes that have its highest."""
    return np.asarray(scores == scores.max(axis=1, keepdims=True))


def least(sums: Floats, sizes: Floats | None = None) -> Mask:
    """The least of computed sums, whose terms add up to at most `sizes` without their signs."""
    lowest = sums.min(axis=1, keepdims=True)
    slack = np.abs(lowest) if sizes is None else np.take_along_axis(sizes, sums.argmin(axis=1)[:, None], 1)
    return np.asarray(sums <= lowest + _ROUNDING * slack)


def bayes_leaders(costs: Floats, posteriors: Floats) -> Mask:
    """The classes A with the least risk Σᵢ cost(i, A)·P(i | x).

    >>> bayes_leaders(np.array([[0.0, 1, 6], [2, 0, 1], [9, 3, 0]]), np.array([[0.7, 0.1, 0.2]])).tolist()
    [[False, True, False]]
    """
    return least(posteriors @ costs, np.abs(posteriors) @ np.abs(costs))


@dataclass(frozen=True)
class Areas:
    """Each class's AUC against the rest, and Hand and Till's mean over pairs."""

    against_the_rest: list[float | None]
    hand_till: float | None
    """The mean over ordered pairs of classes of how well one's score ranks it above the other."""


def areas(
    columns: Sequence[Floats], truth: Codes, counts: Ints | None, progress: Progress = no_progress
) -> Areas:
    """The AUCs of one column of scores for each class."""
    sizes = np.bincount(truth + 1, counts, len(columns) + 1)[1:] * 1.0
    each: list[float | None] = [None] * len(columns)
    present = np.flatnonzero(sizes)
    if len(present) < 2:
        return Areas(each, None)
    pairs = 0.0
    for done, place in enumerate(present.tolist()):
        step = part(progress, done / len(present), (done + 1) / len(present))
        others = present[present != place]
        beaten = _pairs_won(columns, place, truth, counts, step)[others]
        each[place] = float(beaten.sum() / sizes[place] / sizes[others].sum())
        pairs += float(np.sum(beaten / sizes[others]) / sizes[place])
    return Areas(each, pairs / (len(present) * (len(present) - 1)))


def _pairs_won(
    columns: Sequence[Floats], place: int, truth: Codes, counts: Ints | None, progress: Progress
) -> Floats:
    """Against each other class, the pairs in which one class's case has the higher score. A tie is half."""
    scores = columns[place]
    mine = np.flatnonzero(truth == place)
    own = Tally.of(scores[mine], None if counts is None else counts[mine], part(progress, 0, 0))

    def won_in(start: int) -> Floats:
        classes = truth[start : start + _ROWS_PER_SORT]
        rows = start + np.flatnonzero((classes >= 0) & (classes != place))
        ascending, order = sorted_with_order(scores[rows])
        rows = rows[order]
        above, at_least = own.above_and_at_least(ascending)
        halves = 0.5 if counts is None else counts[rows] / 2
        return np.bincount(truth[rows], (above + at_least) * halves, len(columns)).astype(np.float64)

    return np.asarray(np.sum(in_parallel(won_in, range(0, len(truth), _ROWS_PER_SORT), progress), axis=0))


def squared_error_and_log_loss(
    columns: Sequence[Floats], truth: Codes, counts: Ints | None, progress: Progress = no_progress
) -> tuple[float, float]:
    """The means of ½·Σᵢ(pᵢ − [class is i])² and of −ln p(class)."""
    is_used = truth >= 0 if counts is None else (truth >= 0) & (counts > 0)
    squares = logs = 0.0
    for block in blocks(len(truth), len(columns)):
        progress(block.start / len(truth))
        rows = block.start + np.flatnonzero(is_used[block])
        scores = side_by_side(columns, rows)
        cases = None if counts is None else counts[rows]
        is_true = (np.arange(len(columns))[:, None] == truth[rows]).T
        squares += weighted_sum(np.square(scores - is_true).sum(axis=1), cases)
        with np.errstate(divide="ignore"):
            logs -= weighted_sum(np.log(np.maximum(own_scores(scores, truth[rows]), 0)), cases)
    total = int(np.count_nonzero(is_used) if counts is None else counts[is_used].sum())
    return squares / 2 / total, logs / total
