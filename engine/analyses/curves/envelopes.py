"""The frames whose horizontal axis is the cost ratio: cost curves and net benefit.

An operating point is a line here, and a model is the envelope of its points' lines.
"""

from bisect import bisect_right
from dataclasses import dataclass
from weakref import ref

import numpy as np

from engine.analyses.curves.frames import Frame, Places, Stops
from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.charts import Axis, Scale, Viewport
from engine.evaluation.curve import Curve, Point
from engine.evaluation.hull import Hull
from engine.evaluation.net_benefit import net_benefit, rates_at_probabilities, shifted

_GRID = 400
_DEEPEST = 1000
_STEEPEST = 1e30


@dataclass(frozen=True)
class EnvelopeFrame(Frame):
    """A plane in which each operating point is a line, and a model is the best of its lines."""

    @property
    def right(self) -> float:
        return 1

    def x_at(self, slopes: Floats) -> Floats:
        """Where the isometrics with these ROC slopes lie."""
        raise NotImplementedError

    def slope_at(self, x: Floats) -> Floats:
        """The ROC slope that each x stands for."""
        raise NotImplementedError

    def height(self, fpr: Floats | float, tpr: Floats | float, x: Floats) -> Floats:
        """The height at x of the line of an operating point with these rates."""
        raise NotImplementedError

    def position(self, slope: float) -> float:
        """The x of an ROC slope, kept within the plot."""
        return min(float(self.x_at(np.array([min(slope, _STEEPEST)]))[0]), self.right)

    def grid(self, viewport: Viewport | None) -> Floats:
        """Evenly spaced values of x over what is visible."""
        left, right = viewport.x if viewport else (0, self.right)
        return np.linspace(max(left, 0), min(right, self.right), _GRID)

    def trace(self, curve: Curve, viewport: Viewport | None) -> Places:
        """The envelope of a model's lines."""
        return self.stops(curve, viewport)[:2]

    def envelope(self, fpr: Floats, tpr: Floats, viewport: Viewport | None) -> tuple[Floats, Floats, Ints]:
        """The envelope of a hull's corners, and which corner gives each place on it."""
        slopes = _slopes(fpr, tpr)
        bends = self.x_at(slopes[:: 1 + len(slopes) // _GRID])
        x = np.unique(np.concatenate((self.grid(viewport), bends[bends <= self.right])))
        corners: Ints = (-slopes).searchsorted(-self.slope_at(x))
        return x, self.height(fpr[corners], tpr[corners], x), corners

    def stops(self, curve: Curve, viewport: Viewport | None) -> Stops:
        """The envelope's vertices, each with the operating point that is best there."""
        x, y, corners = self.envelope(*_hull_rates(curve.hull), viewport)
        return x, y, lambda index: curve.corner(int(corners[index]))

    def place(self, curve: Curve, point: Point, slope: float) -> tuple[float, float]:
        """On the point's own line, where that comes nearest to the envelope and to the current costs."""
        hull = curve.hull
        table = point.table
        slopes = [_STEEPEST, *_slopes(*_hull_rates(hull)).tolist(), 0.0]
        corner = bisect_right(hull.fp, table.fp) - 1
        is_corner = (hull.fp[corner], hull.tp[corner]) == (table.fp, table.tp)
        flattest = slopes[corner + 1] if is_corner or table.fp else _STEEPEST
        x = self.position(min(max(slope, flattest), slopes[corner] if is_corner else flattest))
        return x, float(self.height(*table.rates, np.array([x]))[0])

    def baselines(self) -> dict[str, Places]:
        """The lines of flagging nobody and of flagging everybody."""
        x = np.unique(np.concatenate((np.linspace(0, self.right, _GRID + 1), [min(0.5, self.right)])))
        return {"Flag nobody": (x, self.height(0, 0, x)), "Flag everybody": (x, self.height(1, 1, x))}


@dataclass(frozen=True)
class CostFrame(EnvelopeFrame):
    """Drummond and Holte's cost curves."""

    @property
    def title(self) -> str:
        return "Cost curves"

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        """The probability cost, and the normalised expected cost."""
        return (
            Axis("Probability cost (the misses' share of the total cost)", 0, 1, Scale.SHARE),
            Axis("Normalised expected cost", 0, 0.5, Scale.SHARE),
        )

    def x_at(self, slopes: Floats) -> Floats:
        """The probability cost of each ROC slope."""
        return 1 / (1 + slopes)

    def slope_at(self, x: Floats) -> Floats:
        """The ROC slope of each probability cost."""
        return (1 - x) / np.maximum(x, 1 / _STEEPEST)

    def height(self, fpr: Floats | float, tpr: Floats | float, x: Floats) -> Floats:
        """The normalised expected cost of these rates."""
        return x * (1 - tpr) + (1 - x) * fpr


@dataclass(frozen=True)
class BenefitFrame(EnvelopeFrame):
    """Vickers and Elkin's decision curves."""

    prevalence: float
    probabilities: frozenset[ref[Curve]]
    """The models that give probabilities. Any other is drawn at its best threshold for each x.

    A frame is a key of the caches, so it must keep no curve alive.
    """
    chosen_on: tuple[tuple[ref[Curve], ref[Curve]], ...] = ()
    """On test rows: each other model's curve, and the one on which its thresholds are chosen."""
    odds_ratio: float = 1
    """From the odds in these rows to those in live use."""
    reaches: float = 0
    """An x that must be in sight."""
    depth: float = 0.1
    """How far the plot goes below 0, as a share of the prevalence."""

    @property
    def title(self) -> str:
        return "Decision curves"

    @property
    def right(self) -> float:
        return min(0.99, max(25 * self.prevalence, self.reaches))

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        """The threshold probability, and the net benefit."""
        return (
            Axis("Threshold probability", 0, self.right, Scale.SHARE),
            Axis("Net benefit per case", -self.depth * self.prevalence, self.prevalence),
        )

    def x_at(self, slopes: Floats) -> Floats:
        """The threshold probability of each ROC slope."""
        return slopes * self.prevalence / (slopes * self.prevalence + 1 - self.prevalence)

    def slope_at(self, x: Floats) -> Floats:
        """The ROC slope of each threshold probability."""
        return x / (1 - x) * (1 - self.prevalence) / self.prevalence

    def height(self, fpr: Floats | float, tpr: Floats | float, x: Floats) -> Floats:
        """The net benefit of these rates."""
        return np.maximum(net_benefit(fpr, tpr, x, self.prevalence), -_DEEPEST * self.prevalence)

    def stops(self, curve: Curve, viewport: Viewport | None) -> Stops:
        """The decision curve: the scores cut at each probability if they are ones, or else the envelope."""
        if chooser := self._chooser(curve):
            return self._at_chosen_thresholds(curve, chooser, viewport)
        if not self.is_probability(curve):
            return super().stops(curve, viewport)
        x = self.grid(viewport)
        cuts = shifted(x, 1 / self.odds_ratio)
        scores = cuts if curve.sign > 0 else 1 - cuts
        return (
            x,
            self.height(*rates_at_probabilities(curve, cuts), x),
            lambda index: curve.at(float(scores[index])),
        )

    def place(self, curve: Curve, point: Point, slope: float) -> tuple[float, float]:
        """Where an operating point lies on the decision curve."""
        if self.is_probability(curve):
            x = min(self.threshold_probability(curve, point), self.right)
        elif self._chooser(curve):
            x = self.position(slope)
        else:
            return super().place(curve, point, slope)
        return x, float(self.height(*point.table.rates, np.array([x]))[0])

    def is_probability(self, curve: Curve) -> bool:
        """Whether a model flags from the threshold probability itself."""
        return ref(curve) in self.probabilities

    def _chooser(self, curve: Curve) -> Curve | None:
        return next((chooser() for own, chooser in self.chosen_on if own() is curve), None)

    def _at_chosen_thresholds(self, curve: Curve, chooser: Curve, viewport: Viewport | None) -> Stops:
        x, _, corners = self.envelope(*_hull_rates(chooser.hull), viewport)
        # A corner ends at the last positive that it catches, but for the one that flags everybody.
        caught = np.array(chooser.hull.tp)[corners]
        cuts = chooser.positives.ranked(np.maximum(caught, 1))
        cuts = np.where(corners == len(chooser.hull.tp) - 1, -np.inf, cuts)
        fpr, tpr = (
            np.where(corners > 0, each.at_least(cuts) / each.total, 0)
            for each in (curve.negatives, curve.positives)
        )
        return (
            x,
            self.height(fpr, tpr, x),
            lambda index: curve.at(chooser.corner(int(corners[index])).threshold),
        )

    def threshold_probability(self, curve: Curve, point: Point) -> float:
        """The live probability that a model of probabilities flags from, at one of its points."""
        if point.threshold is None:
            return 1
        own = np.clip([point.threshold if curve.sign > 0 else 1 - point.threshold], 0, 1)
        return float(shifted(own, self.odds_ratio)[0])


@weak_lru_cache(size=1)
def _hull_rates(hull: Hull) -> Places:
    fp, tp = np.array((hull.fp, hull.tp), dtype=np.float64)
    return fp / fp[-1], tp / tp[-1]


def _slopes(fpr: Floats, tpr: Floats) -> Floats:
    return np.minimum(np.diff(tpr) / np.maximum(np.diff(fpr), 1e-300), _STEEPEST)
