"""The geometry that the canvas's marks, read-out and gestures share."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.charts import Axis, Pointer, Scale, Viewport
from engine.evaluation.contingency import Contingency
from engine.evaluation.curve import Curve, Point
from engine.evaluation.thinning import Outline, Span, outline
from engine.project.decision import Contender, Decision
from engine.project.settings import Space

OPERATING_POINT = "point"
COST_LINE = "cost"
COMPARED_LINE = "compared"
TABLE = "table:"
MODEL = "model:"

MOST_LOPSIDED = 10
"""Past this class ratio, equal scales would leave the coverage plot too thin to read."""


@dataclass(frozen=True)
class Frame:
    """The plot's size in its own units: 1 by 1 in ROC space, Neg by Pos in coverage space."""

    space: Space
    width: int
    height: int

    @classmethod
    def of(cls, space: Space, totals: Contingency) -> "Frame":
        return cls(space, 1, 1) if space is Space.ROC else cls(space, totals.neg, totals.pos)

    @property
    def has_equal_scales(self) -> bool:
        return max(self.width, self.height) <= MOST_LOPSIDED * min(self.width, self.height)

    @property
    def aspect(self) -> float:
        if self.has_equal_scales:
            return self.height / self.width
        return 0.5 if self.width > self.height else 2

    def axes(self, positive: str, negative: str) -> tuple[Axis, Axis]:
        if self.space is Space.ROC:
            return (
                Axis(f"False alarm rate ({negative})", 0, 1, Scale.SHARE),
                Axis(f"Recall ({positive})", 0, 1, Scale.SHARE),
            )
        return (
            Axis(f"False alarms ({negative})", 0, self.width, Scale.COUNT),
            Axis(f"Caught ({positive})", 0, self.height, Scale.COUNT),
        )

    def place(self, table: Contingency) -> tuple[float, float]:
        fpr, tpr = table.rates
        return fpr * self.width, tpr * self.height

    def places(self, curve: Curve, points: Outline) -> tuple[Floats, Floats]:
        across, up = self.width / curve.negatives.total, self.height / curve.positives.total
        return points.fp.astype(np.float64) * across, points.tp.astype(np.float64) * up

    def rates(self, pointer: Pointer) -> tuple[float, float]:
        return pointer.x / self.width, pointer.y / self.height

    def spans(self, viewport: Viewport | None) -> tuple[Span, Span]:
        if viewport is None:
            return (0, 1), (0, 1)
        (left, right), (bottom, top) = viewport.x, viewport.y
        return (left / self.width, right / self.width), (bottom / self.height, top / self.height)

    def outline(self, curve: Curve, viewport: Viewport | None) -> Outline:
        return outline(curve, *self.spans(viewport))

    def pixels_to(self, table: Contingency, pointer: Pointer) -> float:
        x, y = self.place(table)
        return math.hypot((x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel)

    def nearest(self, curve: Curve, pointer: Pointer) -> tuple[Point, float]:
        """The curve's real point that is nearest on screen, and the distance in pixels to the drawn line."""
        points = self.outline(curve, pointer.viewport)
        x, y = self.places(curve, points)
        x, y = (x - pointer.x) / pointer.x_per_pixel, (y - pointer.y) / pointer.y_per_pixel
        dx, dy = np.diff(x), np.diff(y)
        along = np.clip(-(x[:-1] * dx + y[:-1] * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
        to_line = np.hypot(x[:-1] + along * dx, y[:-1] + along * dy).min()
        return points.point(curve, int(np.hypot(x, y).argmin())), float(to_line)

    def model_under(
        self, decision: Decision, pointer: Pointer, reach: float
    ) -> tuple[Contender, Point] | None:
        found = []
        for model in decision.models:
            if not model.hidden:
                point, to_line = self.nearest(model.curve, pointer)
                distance = self.pixels_to(point.table, pointer) if has_one_point(model.curve) else to_line
                if distance <= reach:
                    found.append((distance, model.colour, model, point))
        return min(found)[2:] if found else None


def has_one_point(curve: Curve) -> bool:
    """Two scores give one point between flagging nobody and everybody."""
    return len(outline(curve, (0, 1), (0, 1)).fp) == 3
