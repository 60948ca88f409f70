"""A model's exact coverage curve.

A case is flagged when score ≥ threshold. Where lower is positive, the tallies hold the negated scores,
and every threshold that enters or leaves is on the user's own scale.
"""

from dataclasses import dataclass, replace
from decimal import ROUND_FLOOR, Context, Decimal
from fractions import Fraction
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.evaluation.contingency import Contingency, WeightedContingency
from engine.evaluation.hull import Hull, upper_hull, widened
from engine.evaluation.tally import Tally
from engine.progress import Progress, no_progress, part

_STRETCH = 2048
_MAX_EXACT = 100_000
"""Past this many scores, products that overflow 64 bits are summed as floats."""


@dataclass(frozen=True, slots=True)
class Point:
    """An operating point."""

    threshold: float | None
    """The last score that is flagged, or None when nobody is."""
    table: Contingency


@dataclass(frozen=True, eq=False)
class Binning:
    """Of a curve whose scores were counted in bins. Each bin stands at its least score."""

    highs: Floats
    """The greatest score in each, ascending as the tallies are."""
    unranked_pairs: float
    """The pairs of a positive and a negative that share a bin of several scores, and so count as tied."""


@dataclass(frozen=True, eq=False)
class Curve:
    """A model's sorted scores by class, with its AUC and its convex hull."""

    positives: Tally
    negatives: Tally
    sign: int
    """1 where higher is positive, −1 where lower is."""
    auc: float | None
    hull: Hull
    milestones: Floats
    """Every few thousandth score of a positive, ascending."""
    wrong_pairs_from: Floats
    """The wrongly ranked pairs among the positives at or above each milestone, with a tie as half."""
    false_alarms: tuple[NDArray[Any], NDArray[Any]]
    """At each distinct score of a positive, ascending: the negatives above it, and at or above it."""
    unit: float = 1
    """The mass of one case in the tallies, which is 1 unless the rows have weights."""
    kish: tuple[float, float] | None = None
    """With groups or weights, the effective size of each class."""
    stakes: "Curve | None" = None
    """Where costs come from a column: the curve with each row weighed by its cost too."""
    binning: Binning | None = None

    @property
    def auc_bound(self) -> float:
        """The most that the AUC of the rows themselves can differ by."""
        pairs = self.positives.total * self.negatives.total
        return self.binning.unranked_pairs / (2 * pairs) if self.binning and pairs else 0.0

    @property
    def effective_cases(self) -> tuple[float, float]:
        """How many independent positives and negatives the rows are worth, at the least."""
        return self.kish or (self.positives.total, self.negatives.total)

    @property
    def nobody(self) -> Point:
        cells = 0, self.positives.total, 0, self.negatives.total
        is_plain = self.unit == 1 and self.stakes is None
        return Point(None, Contingency(*cells) if is_plain else WeightedContingency(*cells, self.unit))

    def at(self, threshold: float | None) -> Point:
        """The point that any threshold gives, named by the last score that it flags."""
        if threshold is None:
            return self.nobody
        cut = np.array([self.sign * threshold])
        lowest = self._next_up(cut[0], inclusive=True)
        if lowest is None:
            return self.nobody
        tp = int(self.positives.at_least(cut)[0])
        fp = int(self.negatives.at_least(cut)[0])
        table = self.nobody.table.with_flagged(tp, fp)
        if self.stakes is not None and isinstance(table, WeightedContingency):
            table = replace(table, stakes=self.stakes.at(threshold).table)
        return Point(self.sign * lowest + 0.0, table)

    def corner(self, index: int) -> Point:
        """The point at one corner of the hull."""
        fp = self.hull.fp[index]
        tp = self.hull.tp[index]
        lasts = [
            float(tally.ranked(np.array([rank]))[0])
            for tally, rank in ((self.positives, tp), (self.negatives, fp))
            if rank
        ]
        return self.at(self.sign * min(lasts)) if lasts else self.nobody

    def looser(self, point: Point) -> Point | None:
        """The next point that flags more, if there is one."""
        if point.threshold is None:
            tops = [float(tally.scores[-1]) for tally in self.tallies if len(tally.scores)]
            below = max(tops, default=None)
        else:
            below = self._next_down(self.sign * point.threshold)
        return None if below is None else self.at(self.sign * below)

    def stricter(self, point: Point) -> Point | None:
        """The next point that flags fewer, if there is one."""
        if point.threshold is None:
            return None
        above = self._next_up(self.sign * point.threshold, inclusive=False)
        return self.nobody if above is None else self.at(self.sign * above)

    @weak_lru_cache(size=32)
    def rounded(self, threshold: float) -> float:
        """A short number that flags the same cases as this score does: 0.358 for 0.35812974."""
        cut = self.sign * threshold
        exact = Decimal(repr(cut))
        if not exact.is_finite() or len(exact.normalize().as_tuple().digits) <= 6:
            return threshold
        below = self._next_down(cut)
        if self.binning and below is not None:
            below = float(self.binning.highs[self.binning.highs.searchsorted(below)])
        for digits in range(max(3, exact.adjusted() + 1), 17):
            short = float(Context(prec=digits, rounding=ROUND_FLOOR).plus(exact))
            if below is None or short > below:
                return self.sign * short
        return threshold

    def best_within(self, fp: int) -> Point:
        """The point with the most true positives that has at most `fp` false alarms."""
        if fp >= self.negatives.total:
            tp = self.positives.total
        else:
            tp = int(self.positives.above(self.negatives.ranked(np.array([fp + 1])))[0])
        return self.at(self.sign * float(self.positives.ranked(np.array([tp]))[0])) if tp else self.nobody

    @property
    def tallies(self) -> tuple[Tally, Tally]:
        """The positives are side 0, and the negatives side 1."""
        return self.positives, self.negatives

    def ordered(self, side: int, scores: Floats, rows: Mask | Ints) -> Tally:
        """One class's rows, sorted, with their order. `rows` must leave out those that count for no case."""
        own = self.tallies[side]
        return own if own.order is not None else Tally.of(scores[rows] * self.sign, keeps_order=True)

    def _next_up(self, cut: float, *, inclusive: bool) -> float | None:
        found = [
            float(tally.scores[place])
            for tally in self.tallies
            if (place := tally.scores.searchsorted(cut, "left" if inclusive else "right")) < len(tally.scores)
        ]
        return min(found, default=None)

    def _next_down(self, cut: float) -> float | None:
        found = [
            float(tally.scores[place - 1])
            for tally in self.tallies
            if (place := tally.scores.searchsorted(cut))
        ]
        return max(found, default=None)


def build_curve(
    scores: Floats,
    positive: Mask,
    negative: Mask,
    counts: Ints | None = None,
    *,
    lower: bool = False,
    keeps_order: bool = False,
    progress: Progress = no_progress,
) -> Curve:
    """The curve of the rows in either mask. Their scores may be infinite, but not NaN.

    `keeps_order` saves a second sort where the model is to be paired with others, or resampled.

    >>> scores, spam = np.array([-1.0, -1, 1, 1, 2, 2]), np.array([True, False] * 3)
    >>> tree = build_curve(scores, spam, ~spam, counts=np.array([20, 40, 10, 5, 20, 5]))
    >>> tree.auc, tree.hull.fp, tree.hull.tp
    (0.71, (0, 5, 10, 50), (0, 20, 30, 50))
    """

    def tally(rows: Mask) -> Tally:
        own = np.compress(rows, scores)
        if lower:
            np.negative(own, out=own)
        return Tally.of(
            own,
            None if counts is None else np.compress(rows, counts),
            part(progress, 0, 0),
            keeps_order=keeps_order,
        )

    positives = tally(positive)
    negatives = tally(negative)
    progress(0)
    values, tp = positives.distinct()
    fp_above, fp = negatives.above_and_at_least(values)
    pos = positives.total
    neg = negatives.total
    # Each stretch's wrongly ranked pairs, twice over so that a tie is a whole number.
    twice_wrong = _twice_wrong(tp, fp_above, fp, neg)
    auc = float(1 - Fraction(sum(twice_wrong), 2 * pos * neg)) if pos and neg else None
    wrong_from = np.array(list(accumulate(reversed(twice_wrong)))[::-1], dtype=np.float64) / 2
    hull = _hull(tp, fp, pos, neg)
    at_least = fp.astype(np.int32 if neg < 2**31 else np.int64)
    return Curve(
        positives=positives,
        negatives=negatives,
        sign=-1 if lower else 1,
        auc=auc,
        hull=hull,
        milestones=values[::_STRETCH].copy(),
        wrong_pairs_from=wrong_from,
        false_alarms=(at_least if fp_above is fp else fp_above.astype(at_least.dtype), at_least),
    )


def curve_of_table(table: Contingency) -> Curve:
    """A table as a model that scores 1 where it flags and 0 elsewhere."""
    positive = np.array([True, True, False, False])
    counts = np.array([table.tp, table.fn, table.fp, table.tn])
    return build_curve(np.array([1.0, 0.0, 1.0, 0.0]), positive, ~positive, counts)


def _twice_wrong(tp: Ints, fp_above: Ints, fp: Ints, neg: int) -> list[int]:
    if not len(tp):
        return []
    pos = int(tp[0])
    starts = np.arange(0, len(tp), _STRETCH)
    if len(tp) == pos and pos * neg < 2**62:
        sums = np.add.reduceat(fp, starts) + np.add.reduceat(fp_above, starts)
    elif pos * neg >= 2**62 and len(tp) > _MAX_EXACT:
        sums = np.add.reduceat(-np.diff(tp, append=0).astype(np.float64) * (fp + fp_above), starts)
    else:
        cases = widened(-np.diff(tp, append=0), pos * neg)
        sums = np.add.reduceat(cases * widened(fp + fp_above, pos * neg), starts)
    return [int(each) for each in sums]


def _hull(tp: Ints, fp: Ints, pos: int, neg: int) -> Hull:
    # Only a point at a positive's score can be a corner, besides the two ends.
    inner = len(tp) - 1 - upper_hull(fp[::-1], tp[::-1]) if len(tp) else np.arange(0)
    points = list(
        dict.fromkeys([(0, 0), *zip(fp[inner].tolist(), tp[inner].tolist(), strict=True), (neg, pos)])
    )
    x, y = np.array(points).T
    corners = upper_hull(x, y)
    return Hull(tuple(x[corners].tolist()), tuple(y[corners].tolist()))
