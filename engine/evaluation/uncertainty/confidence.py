"""Targets that hold on new cases: each is tightened until meeting it on these rows shows that it is met."""

import math
from bisect import bisect_left
from dataclasses import replace
from fractions import Fraction

from engine.cache import weak_lru_cache
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Constraints, Criterion, Objective, best_for
from engine.evaluation.curve import Curve

_MAX_ROUNDS = 100
_STEPS_IN_A_SHARE = 10**9
_LOOKS_ALONG_A_CURVE = 2
"""Precision can cross its bound more than once as the threshold falls, so its risk is divided by this."""
_GROWTHS = (1.5, 2, 3, 5, 10, 20, 50, 100, 1000)


def allowed_errors(cases: float, rate: float, risk: float) -> int:
    """The most errors that show the true rate of errors to be below `rate`. −1 if even none would not.

    That is the greatest m with P(Binomial(cases, rate) ≤ m) ≤ risk (Tong, Feng and Li, 2018).

    >>> [allowed_errors(cases, 0.1, 0.05) for cases in (28, 29, 50, 100, 200)]
    [-1, 0, 1, 4, 12]
    """
    from scipy.special import betaincc

    errors = range(math.ceil(cases))
    return bisect_left(errors, True, key=lambda m: betaincc(m + 1, cases - m, rate) > risk) - 1


@weak_lru_cache(size=2)
def tightened(
    curve: Curve, targets: Constraints, prevalence: Fraction, risk: float, sizes: tuple[float, float]
) -> Constraints | None:
    """What a point must meet on these rows for `targets` to hold on new cases, but for a `risk`.

    `sizes` are the effective positives and negatives. None if those are too few.
    """
    positives, negatives = sizes
    risk /= sum(each is not None for each in vars(targets).values())
    p = float(prevalence)
    cases = 1 / (p**2 / positives + (1 - p) ** 2 / negatives)
    miss_rate = None if targets.min_recall is None else 1 - targets.min_recall
    try:
        miss_rate = _shown(miss_rate, positives, risk)
        return Constraints(
            min_recall=None if miss_rate is None else 1 - miss_rate,
            min_precision=_shown_precision(
                curve, targets.min_precision, prevalence, risk / _LOOKS_ALONG_A_CURVE, sizes
            ),
            max_fpr=_shown(targets.max_fpr, negatives, risk),
            max_flagged=_shown(targets.max_flagged, cases, risk),
        )
    except _TooFew:
        return None


@weak_lru_cache(size=1)
def growth_needed(
    curve: Curve, targets: Constraints, prevalence: Fraction, risk: float, sizes: tuple[float, float]
) -> float | None:
    """About how many times these rows would show the targets to be met, if the rates stayed as they are."""
    for growth in _GROWTHS:
        if (
            stricter := tightened(curve, targets, prevalence, risk, (growth * sizes[0], growth * sizes[1]))
        ) and best_for(curve, by_targets(stricter, prevalence)):
            return growth
    return None


class _TooFew(Exception):
    """The rows cannot show that a target is met."""


def _shown(rate: Fraction | None, cases: float, risk: float) -> Fraction | None:
    """The greatest rate of errors on these cases that shows the true one to be at most `rate`."""
    if rate is None or rate == 1:
        return rate
    if (errors := allowed_errors(cases, float(rate), risk)) < 0:
        raise _TooFew
    return errors / Fraction(cases)


def _shown_precision(
    curve: Curve, target: Fraction | None, prevalence: Fraction, risk: float, sizes: tuple[float, float]
) -> Fraction | None:
    """Among the flagged, the false alarms are binomial. The fewer are flagged, the purer they must be.

    So the target rises until the loosest threshold that meets it also passes that test.
    """
    if not target or prevalence == 1:
        return target
    positives, negatives = sizes
    # How many live cases each positive stands for, over how many each negative does.
    worth = float(prevalence / (1 - prevalence)) * negatives / positives
    false_share = float(1 - target) * worth / (float(1 - target) * worth + float(target))
    asked = Constraints(min_precision=target)
    for _ in range(_MAX_ROUNDS):
        if (loosest := best_for(curve, by_targets(asked, prevalence))) is None:
            break
        fpr, tpr = loosest.point.table.rates
        flagged = tpr * positives + fpr * negatives
        allowed = allowed_errors(flagged, false_share, risk)
        if allowed < 0:
            break
        if fpr * negatives <= allowed * (1 + 1e-12):
            return asked.min_precision
        precision = (flagged - allowed) * worth / ((flagged - allowed) * worth + allowed)
        asked = replace(
            asked, min_precision=Fraction(math.ceil(precision * _STEPS_IN_A_SHARE), _STEPS_IN_A_SHARE)
        )
    raise _TooFew


def by_targets(targets: Constraints, prevalence: Fraction) -> Criterion:
    """The criterion that goes by the targets alone, whatever the costs."""
    return Criterion(Costs(Fraction(1), Fraction(1), prevalence), Objective.TARGET, targets)
