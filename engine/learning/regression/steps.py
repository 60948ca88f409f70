"""The step functions of least squared error, by dynamic programming."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.regression.points import Points, Predict
from engine.progress import Progress, no_progress, part
from engine.sorting import stable_order

MAX_PLACES = 1000
"""With more distinct x than this, a step can end only at this many of their quantiles."""
LEAVES_ONE_OUT_UP_TO = 20
FOLDS = 10


@dataclass(frozen=True, eq=False)
class Staircase:
    """One fitted step function, to be called at any x."""

    edges: Floats
    """Halfway between two points. An edge belongs to the step on its left."""
    levels: Floats
    parameters: int

    @property
    def is_unique(self) -> bool:
        return 2 * len(self.levels) - 1 == self.parameters

    def __call__(self, x: Floats) -> Floats:
        """Its value at each x."""
        return np.asarray(self.levels[self.edges.searchsorted(x)])


class _Optimum:
    """The best ways to part sorted points into each number of steps up to one."""

    def __init__(self, points: Points, steps: int, progress: Progress) -> None:
        progress(0)
        x = points.x
        starts = np.flatnonzero(x[1:] != x[:-1]) + 1
        if len(starts) >= MAX_PLACES:
            starts = starts[np.linspace(0, len(starts) - 1, MAX_PLACES - 1).round().astype(np.int64)]
        left = x[starts - 1]
        right = x[starts]
        self._edges = np.minimum(left + (right - left) / 2, np.nextafter(right, left))
        self._middle = points.mean_y()
        progress(0.5)
        self._masses, self._sums = (
            np.append(0, np.add.reduceat(each, np.append(0, starts)).cumsum())
            for each in (points.weights, (points.y - self._middle) * points.weights)
        )
        # The least squared error is the greatest sum over the steps of sum² / mass.
        masses, sums = (each[:, None] - each for each in (self._masses, self._sums))
        gains = np.divide(sums**2, masses, out=np.full(sums.shape, -np.inf), where=masses > 0)
        best = gains[:, 0]
        self._starts = [np.zeros(len(gains), dtype=np.int64)]
        for _ in range(min(steps, int(np.count_nonzero(np.diff(self._masses)))) - 1):
            totals = gains + best
            self._starts.append(totals.argmax(axis=1))
            best = totals[np.arange(len(totals)), self._starts[-1]]

    def curve(self, steps: int) -> Staircase:
        ends = [len(self._masses) - 1]
        for starts in reversed(self._starts[:steps]):
            ends.insert(0, int(starts[ends[0]]))
        levels = self._middle + np.diff(self._sums[ends]) / np.diff(self._masses[ends])
        return Staircase(self._edges[np.array(ends)[1:-1] - 1], levels, 2 * steps - 1)


class Staircases:
    """The fits for every number of steps up to one."""

    def __init__(self, points: Points, steps: int, progress: Progress = no_progress) -> None:
        self._x = points.x
        # Complex numbers sort by their real part, and then by the other.
        self.order = stable_order(points.x, points.y, progress=part(progress, 0, 0.7))
        self._ordered = points.take(self.order, part(progress, 0.7, 0.9))
        self._optimum = _Optimum(self._ordered, steps, part(progress, 0.9, 1))

    def curve(self, steps: int) -> Staircase:
        """The best fit with a number of steps."""
        return self._optimum.curve(steps)

    def curves(self, steps: Sequence[int]) -> Callable[[Floats], Floats]:
        """For any x, a row of values for each number of steps."""
        curves = [self.curve(each) for each in steps]
        return lambda x: np.array([curve(x) for curve in curves])

    def held_out(self, steps: Sequence[int], progress: Progress = no_progress) -> Predict:
        """By leave-one-out for a few points, else by ten folds that are dealt along x."""
        size = len(self._x)
        count = size if size <= LEAVES_ONE_OUT_UP_TO else FOLDS
        dealt = np.tile(np.arange(count, dtype=np.int8), size // count + 1)[:size]
        folds = np.empty_like(dealt)
        folds[self.order] = dealt
        curves = []
        for fold in range(count if size > 1 else 0):
            own = part(progress, fold / count, (fold + 1) / count)
            others = _Optimum(
                self._ordered.take(dealt != fold, part(own, 0, 0.5)), max(steps), part(own, 0.5, 1)
            )
            curves.append([others.curve(each) for each in steps])

        def predict(places: Ints) -> Floats:
            predicted = np.full((len(steps), len(places)), np.nan)
            for fold, own_curves in enumerate(curves):
                scored = np.flatnonzero(folds[places] == fold)
                x = self._x[places[scored]]
                for row, curve in zip(predicted, own_curves, strict=True):
                    if curve.is_unique:
                        row[scored] = curve(x)
            return predicted

        return predict
