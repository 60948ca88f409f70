"""An axis on which chosen whole numbers stand evenly, such as 10, 20, 50 and 100."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.charts import Axis, Pointer


@dataclass(frozen=True)
class SteppedAxis:
    """
    >>> degrees = SteppedAxis((1, 4, 16))
    >>> degrees.place(2), degrees.nearest(2.4), degrees.between(2.0), degrees.step(5, -1), degrees.step(5, 3)
    (1.0, 16, 8, 4, 16)
    """

    values: tuple[int, ...]

    @property
    def places(self) -> Floats:
        return np.arange(0.5, len(self.values), dtype=np.float64)

    def axis(self, label: str) -> Axis:
        """The chart's axis, with a tick for each value."""
        names = tuple(f"{value:,}" for value in self.values)
        return Axis(label, 0, len(names), padding=0, zooms=False, names=names)

    def place(self, value: float) -> float:
        """In proportion to the logarithm between two values, and on the last value beyond it."""
        logs = np.log2(np.maximum([value, *self.values], 0.5))
        return float(np.interp(logs[0], logs[1:], self.places))

    def nearest(self, place: float) -> int:
        """The value whose stretch of the axis holds a place."""
        return self.values[min(max(math.floor(place), 0), len(self.values) - 1)]

    def between(self, place: float) -> int:
        """The whole number at a place, interpolated on a logarithmic scale."""
        return round(2 ** float(np.interp(place, self.places, np.log2(self.values))))

    def step(self, value: int, steps: int) -> int:
        """The value that lies some steps above or below another."""
        onward = [each for each in self.values[:: 1 if steps > 0 else -1] if (each - value) * steps > 0]
        return onward[: abs(steps)][-1] if onward else value


def dropped(pointer: Pointer, x: Axis, y: Axis | None = None) -> tuple[float, float]:
    """A dragged place, within the axes and with no more digits than a pixel tells apart."""

    def on(axis: Axis | None, value: float, per_pixel: float) -> float:
        rounded = round(value, -math.floor(math.log10(per_pixel))) if 0 < per_pixel < math.inf else value
        return float(min(max(rounded, axis.low), axis.high) if axis else value) + 0.0

    return on(x, pointer.x, pointer.x_per_pixel), on(y, pointer.y, pointer.y_per_pixel)


def round_step(wanted: float) -> float:
    """The largest of 1, 2 and 5 times a power of ten that is no more than this.

    >>> round_step(0.031), round_step(700)
    (0.02, 500.0)
    """
    exponent = math.floor(math.log10(max(wanted, 1e-300)))
    steps = [float(f"{digit}e{exponent}") for digit in (1, 2, 5)]
    return max((step for step in steps if step <= wanted), default=steps[0])


def nudged(value: float, steps: int, axis: Axis) -> float:
    """About a hundredth of the axis a step."""
    if not steps:
        return value
    step = round_step((axis.high - axis.low) / 100)
    moved = round(value + steps * step, 3 - math.floor(math.log10(step)))
    return float(min(max(moved, axis.low), axis.high)) + 0.0
