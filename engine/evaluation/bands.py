"""Chow's rule: pass, review or flag, by two thresholds. A review is taken to be always right."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Ints
from engine.evaluation.costs import Costs
from engine.evaluation.curve import Curve, Point

_NEAR = 1e-12
_MAX_TIES = 200


@dataclass(frozen=True)
class Bands:
    """Cases are reviewed from one point, and flagged from another that is at least as strict."""

    review: Point
    flag: Point

    @classmethod
    def at(cls, curve: Curve, review_from: float | None, flag_from: float | None) -> "Bands":
        """The bands that two thresholds make on a curve, where each keeps its own value."""
        return cls(*(Point(each, curve.at(each).table) for each in (review_from, flag_from)))

    @property
    def reviewed(self) -> int:
        """The mass between the two."""
        return self.review.table.flagged - self.flag.table.flagged

    def share_reviewed(self, prevalence: Fraction) -> Fraction:
        """Of live cases."""
        loose, strict = self.review.table, self.flag.table
        return prevalence * Fraction(loose.tp - strict.tp, loose.pos or 1) + (1 - prevalence) * Fraction(
            loose.fp - strict.fp, loose.neg or 1
        )

    def cost(self, costs: Costs, review: Fraction) -> Fraction:
        """Per live case: the misses that pass, the false alarms that are flagged, and the reviews."""
        loose, strict = self.review.table.at_stake, self.flag.table.at_stake
        return (
            costs.of_nobody * Fraction(loose.fn, loose.pos or 1)
            + costs.of_everybody * Fraction(strict.fp, strict.neg or 1)
            + review * self.share_reviewed(costs.prevalence)
        )


def dearest_useful_review(costs: Costs) -> Fraction:
    """From this cost on, no case is worth reviewing, if every error of a kind costs the same."""
    whole = costs.miss + costs.false_alarm
    return costs.miss * costs.false_alarm / whole if whole else Fraction(0)


def best_bands(curve: Curve, costs: Costs, review: Fraction, most_reviewed: Fraction | None) -> Bands:
    """The cheapest bands within a cap on the share reviewed. Of equals, those with the fewest reviews."""
    cuts = _cuts(curve, is_free=most_reviewed is None)
    tpr, fpr = _rates(curve, cuts)
    caught, alarms = _rates(curve.stakes, cuts) if curve.stakes else (tpr, fpr)
    scale = max(costs.of_nobody, costs.of_everybody, review) or 1
    per_miss, per_alarm, per_review = (
        float(each / scale) for each in (costs.of_nobody, costs.of_everybody, review)
    )
    share = float(costs.prevalence) * tpr + float(1 - costs.prevalence) * fpr
    # The cost is one part that depends on the looser threshold, and one that depends on the stricter.
    of_loose = per_miss * (1 - caught) + per_review * share
    of_strict = per_alarm * alarms - per_review * share
    strictest = share.searchsorted(share - float(1 if most_reviewed is None else most_reviewed) - _NEAR)
    totals = of_loose + _least_in_windows(of_strict, strictest)
    most = totals.min() + _NEAR
    pairs = [
        (
            loose,
            strictest[loose]
            + np.flatnonzero(of_loose[loose] + of_strict[strictest[loose] : loose + 1] <= most)[-1],
        )
        for loose in np.flatnonzero(totals <= most)[:_MAX_TIES]
    ]
    places = min(pairs, key=lambda pair: round(float(share[pair[0]] - share[pair[1]]), 12))
    return Bands(*(curve.at(curve.sign * float(cuts[place - 1]) if place else None) for place in places))


def _cuts(curve: Curve, *, is_free: bool) -> Floats:
    """Descending, as the tallies hold them. With no cap and even costs, both ends lie on the hull."""
    if is_free and curve.stakes is None:
        corners = (curve.corner(index).threshold for index in range(1, len(curve.hull.fp)))
        return np.array([curve.sign * each for each in corners if each is not None])
    return np.unique(np.concatenate((curve.positives.scores, curve.negatives.scores)))[::-1]


def _rates(curve: Curve, cuts: Floats) -> tuple[Floats, Floats]:
    """From flagging nobody on."""
    tpr, fpr = (
        np.append(0, tally.above_and_at_least(cuts[::-1])[1][::-1] / (tally.total or 1))
        for tally in (curve.positives, curve.negatives)
    )
    return tpr, fpr


def _least_in_windows(values: Floats, firsts: Ints) -> Floats:
    """For each place, the least value from its `firsts` up to itself.

    >>> _least_in_windows(np.array([3.0, 1, 4, 5, 9]), np.array([0, 0, 1, 2, 2])).tolist()
    [3.0, 1.0, 1.0, 4.0, 4.0]
    """
    if not firsts.any():
        return np.minimum.accumulate(values)
    places = np.arange(len(values))
    levels = np.frexp(places - firsts + 1)[1] - 1
    found = np.empty(len(values))
    least = values  # Over the 2^level values that start at each place.
    for level in range(levels.max() + 1):
        here = np.flatnonzero(levels == level)
        found[here] = np.minimum(least[firsts[here]], least[here + 1 - 2**level])
        least = np.minimum(least[: -(2**level)], least[2**level :])
    return found
