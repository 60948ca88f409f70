"""95% intervals for a table's rates, and for what is made of them."""

import math
from collections.abc import Callable
from fractions import Fraction
from statistics import NormalDist

from engine.evaluation.contingency import Contingency

Interval = tuple[float, float]

Z = NormalDist().inv_cdf(0.975)
MIN_CASES = 2
"""Of each class. With fewer there are no intervals."""
ROUGH_BELOW = 30


def has_intervals(table: Contingency) -> bool:
    """Whether both classes have enough cases for an interval."""
    return min(table.pos, table.neg) >= MIN_CASES


def wilson(hits: float, cases: int) -> Interval | None:
    """Wilson's score interval for a proportion.

    >>> [round(end, 4) for end in wilson(81, 263)]
    [0.2553, 0.3662]
    """
    if not cases:
        return None
    centre = (hits + Z**2 / 2) / (cases + Z**2)
    reach = Z * math.sqrt(max(0, hits * (cases - hits)) / cases + Z**2 / 4) / (cases + Z**2)
    return 0.0 if hits <= 0 else centre - reach, 1.0 if hits >= cases else centre + reach


def sum_of_rates(*terms: tuple[float, float, int]) -> Interval:
    """The interval of Σ weight·hits/cases over independent proportions, from their Wilson intervals.

    Each side adds the parts' own reaches in quadrature (Zou and Donner's method of variance recovery).
    """
    total = 0.0
    down = []
    up = []
    for weight, hits, cases in terms:
        low, high = wilson(hits, cases) or (0, 0)
        share = hits / (cases or 1)
        total += weight * share
        down.append(weight * (share - low))
        up.append(weight * (high - share))
    return max(0.0, total - math.hypot(*down)), total + math.hypot(*up)


def ratio_of_rates(hits: int, cases: int, other_hits: int, other_cases: int) -> Interval | None:
    """Koopman's score interval for (hits/cases) / (other_hits/other_cases). It holds with zero counts too.

    >>> [round(end, 2) for end in ratio_of_rates(36, 40, 16, 80)]
    [2.94, 7.15]
    """
    if not cases or not other_cases or not hits + other_hits:
        return None

    def score(log_ratio: float) -> float:
        ratio = math.exp(log_ratio)
        linear = ratio * (cases + other_hits) + hits + other_cases
        both = hits + other_hits
        root = math.sqrt(max(0, linear**2 - 4 * ratio * (cases + other_cases) * both))
        other = 2 * both / (linear + root)
        variance = ratio * other * (1 - ratio * other) / cases + ratio**2 * other * (1 - other) / other_cases
        return (hits / cases - ratio * other_hits / other_cases) / math.sqrt(max(variance, 1e-300))

    low = math.exp(falling_through(score, Z, -45, 45)) if hits else 0.0
    return low, math.exp(falling_through(score, -Z, -45, 45)) if other_hits else math.inf


def live_precision(table: Contingency, prevalence: Fraction) -> Interval | None:
    """At a given prevalence only tpr/fpr is uncertain, so Wilson's interval on TP/(TP+FP) would be wrong."""
    return _posterior(ratio_of_rates(table.tp, table.pos, table.fp, table.neg), prevalence)


def live_npv(table: Contingency, prevalence: Fraction) -> Interval | None:
    """The interval of the negative predictive value at another prevalence."""
    return _posterior(ratio_of_rates(table.tn, table.neg, table.fn, table.pos), 1 - prevalence)


def falling_through(function: Callable[[float], float], level: float, low: float, high: float) -> float:
    """Where a falling function passes a level, by bisection."""
    for _ in range(36):
        middle = (low + high) / 2
        low, high = (middle, high) if function(middle) > level else (low, middle)
    return (low + high) / 2


def _posterior(likelihood_ratios: Interval | None, prior: Fraction) -> Interval | None:
    if likelihood_ratios is None:
        return None
    low, high = (ratio * float(prior / (1 - prior)) for ratio in likelihood_ratios)
    return low / (1 + low), 1.0 if math.isinf(high) else high / (1 + high)
