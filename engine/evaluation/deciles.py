"""What a credit reviewer asks of a score: its deciles, KS and Gini."""

import math
from fractions import Fraction

import numpy as np

from engine.arrays import Floats, Mask
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve, Point


def gini(curve: Curve) -> float | None:
    """2 · AUC − 1."""
    return None if curve.auc is None else 2 * curve.auc - 1


@weak_lru_cache(size=1)
def kolmogorov_smirnov(curve: Curve) -> float | None:
    """The greatest lead of the true positive rate over the false positive rate."""
    fp, tp = np.array((curve.hull.fp, curve.hull.tp), dtype=np.float64)
    return float(np.max(tp / tp[-1] - fp / fp[-1])) if fp[-1] and tp[-1] else None


@weak_lru_cache(size=2)
def deciles(curve: Curve, prevalence: Fraction) -> list[Point]:
    """The points that first flag a tenth of live cases, two tenths and so on. Ties make some merge."""
    tallies = curve.tallies
    weights = [
        share / (tally.total or 1) for share, tally in zip((prevalence, 1 - prevalence), tallies, strict=True)
    ]
    # In whole numbers, since fractions are slow and floats would misjudge an exact tenth.
    whole = 10 * math.lcm(*(each.denominator for each in weights))
    wanted = np.array([whole // 10 * tenths for tenths in range(1, 11)], dtype=object)

    def falls_short(cuts: Floats) -> Mask:
        flagged = sum(
            int(weight * whole) * tally.at_least(cuts).astype(object)
            for weight, tally in zip(weights, tallies, strict=True)
        )
        return np.asarray(flagged < wanted)

    strictest = np.full(len(wanted), -np.inf)
    for tally in (each for each in tallies if len(each.scores)):
        places = tally.bisected(falls_short, len(wanted))
        strictest = np.where(places, np.maximum(strictest, tally.scores[places - 1]), strictest)
    return [curve.at(curve.sign * cut) for cut in dict.fromkeys(strictest.tolist())]
