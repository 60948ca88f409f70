"""A learner fitted to many samples, with its error in parts: overall, and at any x."""

import math
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats, Mask
from engine.learning.regression.bias_variance import Ensemble, ErrorParts, split
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.points import Points
from engine.learning.regression.truths import GRID, Truth

_NEAR_SHARE = 0.1
_MIN_NEAR = 5
_NEGLIGIBLE = 0.03
"""As a share of the variance of y."""


@dataclass(frozen=True, eq=False)
class ManyFits:
    """Of one complexity."""

    curves: Floats
    """A row for each fit, along the grid."""
    parts: ErrorParts
    """Along the grid for a known function, and otherwise at each judged row."""
    not_unique: int


@dataclass(frozen=True)
class Errors:
    """The three parts of the expected squared error."""

    squared_bias: float
    """On data it includes the noise."""
    variance: float
    noise: float

    @property
    def total(self) -> float:
        return self.squared_bias + self.variance + self.noise


@dataclass(frozen=True, eq=False)
class Spot:
    """What the fits do at one x."""

    x: float
    predictions: Floats
    expected: float
    """The truth, or the mean of the rows nearby."""
    errors: Errors
    near: Floats | None = None
    """The x of those rows."""


@dataclass(frozen=True, eq=False)
class Experiment:
    """Many samples, and their fits at each complexity as they are asked for."""

    form: Form
    size: int
    complexities: tuple[int, ...]
    """Those that are compared."""
    ensemble: Ensemble
    grid: Floats
    points: Points
    """The first sample of a known function, or the rows that are judged."""
    truth: Truth | None = None
    noise: float = 0
    unseen: Mask | None = None
    """For each fit, the judged rows that were not in its sample."""
    _outcomes: dict[int, ManyFits] = field(default_factory=dict)

    def outcome(self, complexity: int) -> ManyFits:
        """The fits at one complexity."""
        if (known := self._outcomes.get(complexity)) is None:
            if self.truth:
                curves = self.ensemble.predictions(complexity, self.grid)
                parts = split(curves, self.truth.at(self.grid))
            else:
                both = self.ensemble.predictions(complexity, np.concatenate((self.grid, self.points.x)))
                curves = both[:, : len(self.grid)].copy()
                parts = split(both[:, len(self.grid) :], self.points.y, self.unseen)
            known = self._outcomes[complexity] = ManyFits(curves, parts, self.ensemble.not_unique(complexity))
        return known

    def overall(self, complexity: int) -> Errors:
        """The parts of the error at one complexity, averaged over x."""
        parts = self.outcome(complexity).parts
        # The trapezoid rule: the grid's ends, where fits are wildest, stand for half a step each.
        bias, variance = (
            float(
                np.trapezoid(each, self.grid) if self.truth else np.average(each, weights=self.points.weights)
            )
            for each in (parts.squared_bias, parts.variance)
        )
        return Errors(bias, variance, self.noise**2)

    def on_grid(self, x: float) -> float:
        """The place on the grid that is nearest to x."""
        return float(self.grid[np.abs(self.grid - x).argmin()])

    def bias_is_lost(self, complexity: int) -> bool:
        """The mean of n fits strays by variance/n, which passes for bias². Whether that matters here."""
        fits = len(self.outcome(complexity).curves) if self.unseen is None else self.unseen.sum(axis=0).mean()
        return bool(self.overall(complexity).variance / fits > _NEGLIGIBLE * self.points.y.var() > 0)

    def spot(self, complexity: int, x: float) -> Spot:
        """The fits' predictions and the parts of the error at one x."""
        outcome = self.outcome(complexity)
        (places,) = np.nonzero(self.grid == x)
        at = np.array([x])
        values = outcome.curves[:, places[:1]] if len(places) else self.ensemble.predictions(complexity, at)
        if self.truth:
            parts = split(values, expected := self.truth.at(at))
            errors = Errors(parts.squared_bias.item(), parts.variance.item(), self.noise**2)
            return Spot(x, values[:, 0], expected.item(), errors)
        gaps = np.abs(self.points.x - x)
        last = min(max(_MIN_NEAR, round(_NEAR_SHARE * len(gaps))), len(gaps)) - 1
        near = gaps <= np.partition(gaps, last)[last] * (1 + 1e-12)
        parts = outcome.parts
        bias, variance, mean = (
            float(np.average(each[near], weights=self.points.weights[near]))
            for each in (parts.squared_bias, parts.variance, self.points.y)
        )
        return Spot(x, values[:, 0], mean, Errors(bias, variance, 0), self.points.x[near])


def round_grid(low: float, high: float) -> Floats:
    """A drag stops only here, where the fits are already worked out, so the values have few digits."""
    places = -math.floor(math.log10(high - low) - math.log10(len(GRID)))
    inner = [round(each, places) for each in np.linspace(low, high, len(GRID)).tolist()]
    return np.unique([low, *(each + 0.0 for each in inner if low < each < high), high])
