"""Compares models by their losses on the same rows, and names a winner only if chance would not."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from engine.arrays import Floats
from engine.evaluation.uncertainty.delong import holm
from engine.evaluation.uncertainty.intervals import Interval, Z, deviate, student, two_sided_p
from engine.evaluation.uncertainty.means import Mean, Units, is_zero_or_one, mean_of
from engine.progress import Progress, no_progress

RISK = 0.05
"""Of telling any two equal models apart."""
_WIDENING = 1.75
"""For each unit of skewness. Johnson's correction gives about 0.75, but a sample understates a tail."""


@dataclass(frozen=True)
class LossDifference:
    """The first model's mean loss less the second's, and its test if there can be one."""

    first: int
    second: int
    difference: float
    interval: Interval | None = None
    p: float | None = None
    """Two-sided, for this pair alone."""
    p_holm: float | None = None
    """Allowing for every pair that the verdict might have rested on. None for any other pair."""

    def reversed(self) -> "LossDifference":
        """The second less the first."""
        interval = self.interval and (-self.interval[1], -self.interval[0])
        return replace(
            self, first=self.second, second=self.first, difference=-self.difference, interval=interval
        )


@dataclass(frozen=True)
class LossComparison:
    """Each model's mean loss, each pair's difference, and how the best stands. Models go by position."""

    means: tuple[Mean, ...]
    pairs: tuple[LossDifference, ...]
    """In the order of `itertools.combinations`."""
    best: int
    """The one that was chosen beforehand, or else the first with the least mean loss."""

    def between(self, first: int, second: int) -> LossDifference:
        """The first's loss less the second's."""
        pair = next(each for each in self.pairs if {each.first, each.second} == {first, second})
        return pair if pair.first == first else pair.reversed()

    @property
    def beaten(self) -> list[int]:
        """The rivals that are shown to be worse than the best."""
        return self._rivals(1)

    @property
    def tied(self) -> list[int]:
        """The rivals that cannot be told apart from it."""
        return self._rivals(0)

    @property
    def ahead(self) -> list[int]:
        """The rivals that are shown to be better, as they can be if it was chosen on other rows."""
        return self._rivals(-1)

    @property
    def told_apart(self) -> bool:
        """Whether the best has rivals, and beats them all."""
        return 0 < len(self.beaten) == len(self.means) - 1

    def _rivals(self, sign: int) -> list[int]:
        gaps = [self.between(each, self.best) for each in range(len(self.means)) if each != self.best]
        return [
            gap.first
            for gap in gaps
            if sign == (0 if gap.p_holm is None or gap.p_holm >= RISK else np.sign(gap.difference))
        ]


def compare_losses(
    losses: Sequence[Floats], units: Units, chosen: int | None = None, progress: Progress = no_progress
) -> LossComparison:
    """`losses` has each model's loss on each row. `chosen` is a model that was picked on other rows.

    If these rows pick the best, any pair might have been the one to stand out, so all pairs are allowed for.

    >>> wrong = [np.array([1.0] * errors + [0.0] * (60 - errors)) for errors in (12, 11, 30)]
    >>> found = compare_losses(wrong, Units.of(60))
    >>> found.best, found.tied, found.beaten, found.told_apart
    (1, [0], [2], False)
    """
    means = tuple(mean_of(each, units) for each in losses)
    are_rates = all(map(is_zero_or_one, losses))
    places = list(combinations(range(len(losses)), 2))
    pairs: list[LossDifference] = []
    for a, b in places:
        progress(len(pairs) / len(places))
        if means[a].interval is None or means[b].interval is None:
            pairs.append(LossDifference(a, b, means[a].value - means[b].value))
        else:
            both = (losses[a], losses[b]), (means[a].value, means[b].value)
            pairs.append(LossDifference(a, b, *_tested(*both, units, are_rates)))
    family = [
        place
        for place, pair in enumerate(pairs)
        if pair.p is not None and chosen in (None, pair.first, pair.second)
    ]
    for place, p in zip(family, holm([pairs[each].p or 0.0 for each in family]), strict=True):
        pairs[place] = replace(pairs[place], p_holm=p)
    best = min(range(len(means)), key=lambda each: means[each].value) if chosen is None else chosen
    return LossComparison(means, tuple(pairs), best)


def _tested(
    losses: tuple[Floats, Floats], means: tuple[float, float], units: Units, are_rates: bool
) -> tuple[float, Interval, float]:
    """The paired t test, widened for skew, or, where every difference has one size, McNemar's exact test."""
    parts = units.parts(losses[0] - losses[1])
    difference = units.total(parts)
    above, below = (units.total(each.astype(np.float64)) for each in (parts > 0, parts < 0))
    if not above + below:
        return 0.0, _of_signs(0, 0, units.size, 1.0 if are_rates else 0.0), 1.0
    sizes = np.abs(parts)
    step = float(sizes.max())
    if not np.any((sizes > 0) & (sizes < step * (1 - 1e-9))):
        interval = _of_signs(above, below, units.size, step * units.size)
        return step * (above - below), interval, _sign_test(above, below)
    error, _ = units.spread(parts)
    # A model whose loss rests on rare, large errors looks better in a sample that has too few of them.
    skewness = _skewness(losses, means, units)
    downward = error * (1 + _WIDENING * max(-skewness, 0))
    upward = error * (1 + _WIDENING * max(skewness, 0))
    p = two_sided_p(deviate(difference, downward if difference > 0 else upward), units.freedom)
    # However large they are, a handful of differences can all fall one way by chance.
    p = min(max(p, 2 * 0.5 ** (above + below)), 1.0)
    quantile = student(units.freedom)
    return difference, (difference - quantile * downward, difference + quantile * upward), p


def _skewness(losses: tuple[Floats, Floats], means: tuple[float, float], units: Units) -> float:
    """That of the mean difference, were the losses scaled to equal means. It lies from −1 to 1."""
    if min(means) <= 0:
        return 0.0
    parts = units.parts(losses[0] / means[0] - losses[1] / means[1])
    squares = parts * parts
    variance = units.total(squares)
    # Losses in proportion leave only rounding.
    return float(units.total(squares * parts) / variance**1.5) if variance > 1e-24 else 0.0


def _sign_test(above: float, below: float) -> float:
    from scipy.special import betainc

    return min(1.0, 2 * float(betainc(max(above, below), min(above, below) + 1, 0.5)))


def _of_signs(above: float, below: float, cases: float, size: float) -> Interval:
    """Bonett and Price's interval: Wald's, with one more case on each side."""
    up, down = ((each + 1) / (cases + 2) for each in (above, below))
    reach = Z * math.sqrt((up + down - (up - down) ** 2) / (cases + 2))
    return size * max(-1.0, up - down - reach), size * min(1.0, up - down + reach)
