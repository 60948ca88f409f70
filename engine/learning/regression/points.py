"""Weighted points along one x."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.progress import Progress, no_progress

Predict = Callable[[Ints], Floats]
"""For the places of some points, a row of predictions for each of several models. NaN is undefined."""


@dataclass(frozen=True, eq=False)
class Points:
    """There is at least one. All values are finite, and the weights are above 0."""

    x: Floats
    y: Floats
    weights: Floats

    @classmethod
    def unweighted(cls, x: Floats, y: Floats) -> "Points":
        """Points that count alike."""
        return cls(x, y, np.broadcast_to(1.0, len(x)))

    def __len__(self) -> int:
        return len(self.x)

    def take(self, places: Ints | Mask, progress: Progress = no_progress) -> "Points":
        """Some of the points, or all in another order."""
        columns: list[Floats] = []
        for each in (self.x, self.y, self.weights):
            progress(len(columns) / 3)
            columns.append(each[places])
        return Points(*columns)

    def mean_y(self) -> float:
        """Weighted."""
        return float(self.weights @ self.y / self.weights.sum())
