"""The step functions of least squared error, by dynamic programming."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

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


class Staircases:
    """The best for every number of steps up to one."""

    def __init__(self, x: Floats, y: Floats, steps: int) -> None:
        order = np.lexsort((y, x))
        self._order = order
        self._x = x[order]
        self._y = y[order]
        self._most = steps
        self._folds: list[tuple[Ints, Staircases]] = []
        starts = np.flatnonzero(np.diff(self._x)) + 1
        if len(starts) >= MAX_PLACES:
            starts = starts[np.linspace(0, len(starts) - 1, MAX_PLACES - 1).round().astype(np.int64)]
        self._bounds = np.concatenate(([0], starts, [len(x)]))
        self._middle = float(y.mean())
        self._sums = np.concatenate(([0], np.cumsum(self._y - self._middle)))[self._bounds]
        # The least squared error is the greatest sum over the steps of sum² / size.
        sizes, sums = (each[:, None] - each for each in (self._bounds, self._sums))
        gains = np.where(sizes > 0, sums**2 / np.maximum(sizes, 1), -np.inf)
        best = gains[:, 0]
        self._starts = [np.zeros(len(gains), dtype=np.int64)]
        for _ in range(min(steps, len(starts) + 1) - 1):
            totals = gains + best
            self._starts.append(totals.argmax(axis=1))
            best = totals[np.arange(len(totals)), self._starts[-1]]

    def curve(self, steps: int) -> Staircase:
        """The best fit with a number of steps."""
        ends = [len(self._bounds) - 1]
        for starts in reversed(self._starts[:steps]):
            ends.insert(0, int(starts[ends[0]]))
        bounds = self._bounds[ends]
        left = self._x[bounds[1:-1] - 1]
        right = self._x[bounds[1:-1]]
        edges = np.minimum(left + (right - left) / 2, np.nextafter(right, left))
        return Staircase(edges, self._middle + np.diff(self._sums[ends]) / np.diff(bounds), 2 * steps - 1)

    def fitted(self, steps: int) -> Floats:
        """That fit's value at each of the points."""
        return self._in_given_order(self.curve(steps)(self._x))

    def held_out(self, steps: int) -> Floats | None:
        """By leave-one-out for a few points, else by ten folds that are dealt along x."""
        size = len(self._x)
        predicted = np.empty(len(self._x))
        if size < 2:
            return None
        if not self._folds:
            count = size if size <= LEAVES_ONE_OUT_UP_TO else FOLDS
            rows = [np.arange(first, size, count) for first in range(count)]
            self._folds = [
                (own, Staircases(np.delete(self._x, own), np.delete(self._y, own), self._most))
                for own in rows
            ]
        for own, others in self._folds:
            if not (curve := others.curve(steps)).is_unique:
                return None
            predicted[own] = curve(self._x[own])
        return self._in_given_order(predicted)

    def _in_given_order(self, values: Floats) -> Floats:
        placed = np.empty(len(values))
        placed[self._order] = values
        return placed
