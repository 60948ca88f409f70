"""Probabilities from counts, the squared error of a probability vector, and the Bayes threshold."""

import math
from collections.abc import Sequence
from enum import Enum
from fractions import Fraction

from engine.evaluation.contingency import ratio
from engine.evaluation.costs import Costs


class Smoothing(Enum):
    """How counts become a probability."""

    NONE = "none"
    LAPLACE = "Laplace"
    M_ESTIMATE = "m-estimate"


def estimates(
    counts: Sequence[int | Fraction], smoothing: Smoothing, m: Fraction, priors: Sequence[Fraction]
) -> list[Fraction | None]:
    """nᵢ/n, (nᵢ + 1)/(n + k) or (nᵢ + m·πᵢ)/(n + m). Undefined where the divisor is 0.

    >>> estimates([20, 5], Smoothing.LAPLACE, Fraction(0), [])
    [Fraction(7, 9), Fraction(2, 9)]
    """
    if smoothing is Smoothing.M_ESTIMATE:
        added = [m * prior for prior in priors]
    else:
        added = [Fraction(smoothing is Smoothing.LAPLACE)] * len(counts)
    total = sum(counts) + sum(added)
    return [ratio(count + more, total) for count, more in zip(counts, added, strict=True)]


def squared_error(probabilities: Sequence[Fraction], true_class: int) -> Fraction:
    """½·Σᵢ(pᵢ − [i is the true class])²

    >>> float(squared_error([Fraction(7, 10), Fraction(1, 10), Fraction(2, 10)], 0))
    0.07
    """
    return sum(((p - (place == true_class)) ** 2 for place, p in enumerate(probabilities)), Fraction(0)) / 2


def bayes_threshold(costs: Costs, calibrated_at: Fraction) -> Fraction | None:
    """The probability from which flagging is no dearer than not. None if both errors are free.

    The probabilities hold where a share `calibrated_at` is positive, which need not be the live share.

    >>> half = Fraction(1, 2)
    >>> bayes_threshold(Costs(Fraction(10**6), Fraction(100), half), half)
    Fraction(1, 10001)
    """
    alarms = costs.of_everybody * calibrated_at
    misses = costs.of_nobody * (1 - calibrated_at)
    return ratio(alarms, alarms + misses)


def log_ratio(probability: Fraction) -> float:
    """log₂ of the odds.

    >>> log_ratio(Fraction(1, 3)), log_ratio(Fraction(1))
    (-1.0, inf)
    """
    if probability in (0, 1):
        return math.inf if probability else -math.inf
    odds = probability / (1 - probability)
    return math.log2(odds.numerator) - math.log2(odds.denominator)


def mean_squared_error(
    counts: Sequence[tuple[int, int]], probabilities: Sequence[Fraction | None]
) -> Fraction:
    """The Brier score of groups of (positives, negatives), each with one probability unless it is empty.

    >>> mean_squared_error([(3, 1), (0, 0)], [Fraction(3, 4), None])
    Fraction(3, 16)
    """
    squares = (
        pos * (1 - p) ** 2 + neg * p**2
        for (pos, neg), p in zip(counts, probabilities, strict=True)
        if p is not None
    )
    return sum(squares, Fraction(0)) / sum(map(sum, counts))
