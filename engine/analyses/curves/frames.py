"""A frame places operating points in a plane. In these, a point's two rates fix its place."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.common.many_models import drawn_models
from engine.arrays import Floats
from engine.charts import Axis, Pointer, Scale, Viewport
from engine.evaluation.contingency import Contingency
from engine.evaluation.curve import Curve, Point
from engine.evaluation.thinning import Outline, Span, outline, whole_outline
from engine.formatting import truncate
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.settings.curves import Space
from engine.terms import term

MAX_LOPSIDED = 10
"""Past this class ratio, equal scales would leave the coverage plot too thin to read."""
NEAR_ORIGIN = 1e-12

Places = tuple[Floats, Floats]
Stops = tuple[Floats, Floats, Callable[[int], Point]]
"""The places to which the operating point can be dragged, and the point that each stands for."""


@dataclass(frozen=True)
class Frame:
    """A frame never depends on the costs, so the marks drawn in it can be kept through a drag."""

    space: Space

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def aspect(self) -> float | None:
        return None

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        """The horizontal and the vertical axis, named for the two classes."""
        raise NotImplementedError

    def trace(self, curve: Curve, viewport: Viewport | None) -> Places:
        """The line that stands for a model."""
        raise NotImplementedError

    def stops(self, curve: Curve, viewport: Viewport | None) -> Stops:
        """The places along that line where a threshold can rest, each with its operating point."""
        raise NotImplementedError

    def place(self, curve: Curve, point: Point, slope: float) -> tuple[float, float]:
        """`slope` is that of the current cost isometric in ROC space."""
        raise NotImplementedError

    def baselines(self) -> dict[str, Places]:
        """What can be had with no model, by name."""
        raise NotImplementedError

    def shows_as_point(self, curve: Curve) -> bool:
        """Whether a model is drawn as one point, and not as a line."""
        return False

    def nearest(self, curve: Curve, pointer: Pointer) -> tuple[Point, float]:
        """The curve's real point that is nearest on screen, and the distance in pixels to what is drawn."""

        def in_pixels(x: Floats, y: Floats) -> Places:
            return (x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel

        stop_x, stop_y, point_at = self.stops(curve, pointer.viewport)
        distances = np.hypot(*in_pixels(stop_x, stop_y))
        point = point_at(int(distances.argmin()))
        if self.shows_as_point(curve):
            return point, float(distances[1])
        x, y = in_pixels(*self.trace(curve, pointer.viewport))
        dx = np.diff(x)
        dy = np.diff(y)
        along = np.clip(-(x[:-1] * dx + y[:-1] * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
        return point, float(np.hypot(x[:-1] + along * dx, y[:-1] + along * dy).min())

    def model_under(
        self, decision: Decision, pointer: Pointer, reach: float
    ) -> tuple[Candidate, Point] | None:
        """The visible model within `reach` pixels of the pointer, and its nearest point."""
        found = [(model, *self.nearest(model.curve, pointer)) for model in drawn_models(decision)]
        nearest = min(found, key=lambda each: each[2], default=None)
        return nearest[:2] if nearest and nearest[2] <= reach else None


@dataclass(frozen=True)
class RateFrame(Frame):
    """A plane in which a pair of rates is one point."""

    def project(self, fpr: Floats, tpr: Floats) -> Places:
        """The places of pairs of rates."""
        raise NotImplementedError

    def spans(self, viewport: Viewport | None) -> tuple[Span, Span]:
        """Ranges of the two rates that hold all that is visible."""
        raise NotImplementedError

    def along(self, fpr: Floats, tpr: Floats) -> Places:
        """A stretch of a ROC curve as it runs here."""
        return self.project(fpr, tpr)

    def trace(self, curve: Curve, viewport: Viewport | None) -> Places:
        """The curve, thinned to what is visible."""
        return self.along(*rates_of(curve, outline(curve, *self.spans(viewport))))

    def stops(self, curve: Curve, viewport: Viewport | None) -> Stops:
        """The thinned curve's points."""
        points = outline(curve, *self.spans(viewport))
        return *self.project(*rates_of(curve, points)), partial(points.point, curve)

    def place(self, curve: Curve, point: Point, slope: float) -> tuple[float, float]:
        """Where an operating point lies. The slope plays no part."""
        return self.place_of(point.table)

    def place_of(self, table: Contingency) -> tuple[float, float]:
        """Where a contingency table lies."""
        x, y = self.project(*np.array(table.rates)[:, None])
        return float(x[0]), float(y[0])

    def baselines(self) -> dict[str, Places]:
        """The line of chance."""
        return {"Chance": self.along(np.array([0.0, 1.0]), np.array([0.0, 1.0]))}

    def shows_as_point(self, curve: Curve) -> bool:
        """Two scores give one point between flagging nobody and everybody."""
        return len(whole_outline(curve).fp) == 3


@dataclass(frozen=True)
class RocFrame(RateFrame):
    """1 by 1 in ROC space, and Neg by Pos in coverage space."""

    width: float = 1
    height: float = 1
    amounts: tuple[str | None, str | None] = (None, None)
    """The columns by which the positives and the negatives are weighed, if they are."""

    @property
    def title(self) -> str:
        return f"{self.space.value} curves, by value" if any(self.amounts) else f"{self.space.value} curves"

    @property
    def has_equal_scales(self) -> bool:
        return max(self.width, self.height) <= MAX_LOPSIDED * min(self.width, self.height)

    @property
    def aspect(self) -> float:
        if self.has_equal_scales:
            return self.height / self.width
        return 0.5 if self.width > self.height else 2

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        """False alarms across and cases caught upwards, as rates or as counts."""
        if self.space is Space.ROC:
            positive, negative = (
                f"{name}, by {truncate(amount)}" if amount else name
                for name, amount in zip((positive, negative), self.amounts, strict=True)
            )
            return Axis(f"{term('False alarm rate')} ({negative})", 0, 1, Scale.SHARE), _recall_axis(positive)
        return (
            Axis(f"False positives ({negative})", 0, self.width, Scale.COUNT),
            Axis(f"True positives ({positive})", 0, self.height, Scale.COUNT),
        )

    def project(self, fpr: Floats, tpr: Floats) -> Places:
        """The rates, scaled to the plot's sides."""
        return fpr * self.width, tpr * self.height

    def rates(self, pointer: Pointer) -> tuple[float, float]:
        """The false and the true positive rate under the pointer."""
        return pointer.x / self.width, pointer.y / self.height

    def spans(self, viewport: Viewport | None) -> tuple[Span, Span]:
        """The visible ranges of the false and the true positive rate."""
        if viewport is None:
            return (0, 1), (0, 1)
        left, right = viewport.x
        bottom, top = viewport.y
        return (left / self.width, right / self.width), (bottom / self.height, top / self.height)


@dataclass(frozen=True)
class PrevalenceFrame(RateFrame):
    """Precision, gain or lift, at the live prevalence."""

    prevalence: float
    highest_lift: float = 1

    @property
    def title(self) -> str:
        return (
            f"{term('Precision')} and {term('recall')}"
            if self.space is Space.PRECISION
            else f"{self.space.value} curves"
        )

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        """The axes of the precision-recall, gain or lift chart."""
        if self.space is Space.PRECISION:
            return _recall_axis(positive), Axis(term("Precision"), 0, 1, Scale.SHARE)
        up = (
            _recall_axis(positive)
            if self.space is Space.GAIN
            else Axis("Lift over chance", 0, self.highest_lift)
        )
        return Axis("Share of cases flagged", 0, 1, Scale.SHARE), up

    def project(self, fpr: Floats, tpr: Floats) -> Places:
        """With nobody flagged, precision and lift are undefined. That point is put on the floor."""
        flagged = self.prevalence * tpr + (1 - self.prevalence) * fpr
        if self.space is Space.GAIN:
            return flagged, tpr
        lift = np.divide(tpr, flagged, out=np.zeros(len(tpr)), where=flagged > 0)
        if self.space is Space.PRECISION:
            return tpr, lift * self.prevalence
        return flagged, np.minimum(lift, 1.04 * self.highest_lift)

    def along(self, fpr: Floats, tpr: Floats) -> Places:
        """Between two thresholds the counts change evenly, and precision does not.

        Joining precisions by a straight line would promise too much (Davis and Goadrich, 2006).
        """
        across = np.diff(fpr)
        up = np.diff(tpr)
        pieces = np.where((across > 0) & (across + up > 0.01), 24, 1)
        stretch = np.repeat(np.arange(len(pieces)), pieces)
        firsts = np.cumsum(pieces) - pieces
        share = (np.arange(len(stretch)) - firsts[stretch] + 1) / pieces[stretch]
        stretch = np.append(0, stretch)
        share = np.append(NEAR_ORIGIN, share**3)
        return self.project(fpr[stretch] + share * across[stretch], tpr[stretch] + share * up[stretch])

    def spans(self, viewport: Viewport | None) -> tuple[Span, Span]:
        """Ranges of the false and the true positive rate that hold all that is visible."""
        if viewport is None:
            return (0, 1), (0, 1)
        left, right = viewport.x
        p = self.prevalence
        if self.space is Space.PRECISION:
            return (0, 1), (left, right)
        return ((left - p) / (1 - p), right / (1 - p)), viewport.y if self.space is Space.GAIN else (0, 1)


def rates_of(curve: Curve, points: Outline) -> Places:
    """The false and the true positive rates of an outline's points."""
    return points.fp / curve.negatives.total, points.tp / curve.positives.total


def pixels_between(place: tuple[float, float], pointer: Pointer) -> float:
    """The distance on screen from a place to the pointer."""
    return math.hypot(
        (place[0] - pointer.x) / pointer.x_per_pixel, (place[1] - pointer.y) / pointer.y_per_pixel
    )


def _recall_axis(positive: str) -> Axis:
    return Axis(f"{term('Recall')} ({positive})", 0, 1, Scale.SHARE)
