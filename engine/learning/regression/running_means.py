"""k nearest neighbours along one number. Points that tie for the last places share them equally."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.learning.regression.points import Points, Predict
from engine.progress import Progress, no_progress, part
from engine.sorting import stable_order

_ROUNDING = 4 * np.finfo(np.float64).eps
"""0.1 and 0.3 are equally far from 0.2, though not as floats."""


@dataclass(frozen=True, eq=False)
class _RunningSums:
    """Sorted x, with the mass and the sum of y − middle before each."""

    x: Floats
    masses: Floats
    sums: Floats
    middle: float

    def around(self, at: Floats, k: int) -> tuple[Floats, Floats, Floats]:
        """The mass and the sum of the k nearest, and how much of a place the very nearest point takes."""
        low = max(int(self.x.searchsorted(at.min())) - k, 0)
        near = self.x[low : self.x.searchsorted(at.max()) + k]
        first = (near[: len(near) - k] + near[k:]).searchsorted(2 * at)
        reach = np.maximum(at - near[first], near[first + k - 1] - at)
        slack = _ROUNDING * (np.abs(at) + reach)
        # Searching only the stretch within reach keeps a long file in the processor's cache.
        low = int(self.x.searchsorted((at - reach - slack).min()))
        near = self.x[low : self.x.searchsorted((at + reach + slack).max(), "right")]
        start = near.searchsorted(at - reach - slack)
        end = near.searchsorted(at + reach + slack, "right")
        inner_start = np.maximum(near.searchsorted(at - reach + slack, "right"), start)
        inner_end = np.maximum(near.searchsorted(at + reach - slack), inner_start)
        inner = inner_end - inner_start
        shares = (k - inner) / (end - start - inner)

        def total(running: Floats) -> Floats:
            within = running[inner_end] - running[inner_start]
            return np.asarray(within + shares * (running[end] - running[start] - within))

        return total(self.masses[low:]), total(self.sums[low:]), np.where(inner > 0, 1, shares)


@dataclass(frozen=True, eq=False)
class RunningMean:
    """The weighted mean of the k nearest points, to be called at any x."""

    running: _RunningSums
    k: int
    parameters: None = None

    @property
    def is_unique(self) -> bool:
        return self.k <= len(self.running.x)

    @np.errstate(divide="ignore", invalid="ignore")
    def __call__(self, x: Floats) -> Floats:
        """Its value at each x."""
        masses, sums, _ = self.running.around(x, min(self.k, len(self.running.x)))
        return self.running.middle + sums / masses


class RunningMeans:
    """The fits for any k."""

    def __init__(self, points: Points, progress: Progress = no_progress) -> None:
        self._points = points
        self.order = stable_order(points.x, progress=part(progress, 0, 0.7))
        ordered = points.take(self.order, part(progress, 0.7, 0.9))
        middle = points.mean_y()
        masses, sums = np.zeros((2, len(points) + 1))
        progress(0.9)
        np.cumsum(ordered.weights, out=masses[1:])
        np.cumsum((ordered.y - middle) * ordered.weights, out=sums[1:])
        self._running = _RunningSums(ordered.x, masses, sums, middle)

    def curve(self, k: int) -> RunningMean:
        """The running mean of k neighbours."""
        return RunningMean(self._running, k)

    def curves(self, ks: Sequence[int]) -> Callable[[Floats], Floats]:
        """For any x, a row of values for each k."""
        return lambda x: np.array([self.curve(k)(x) for k in ks])

    def held_out(self, ks: Sequence[int], progress: Progress = no_progress) -> Predict:
        """The value at each point, without that point. Undefined if there are too few."""
        return lambda places: np.array([self._without_each(self._points.take(places), k) for k in ks])

    @np.errstate(divide="ignore", invalid="ignore")
    def _without_each(self, own: Points, k: int) -> Floats:
        if k >= len(self._points):
            return np.full(len(own), np.nan)
        middle = self._running.middle
        masses, sums, shares = self._running.around(own.x, k + 1)
        own_masses = shares * own.weights
        return middle + (sums - own_masses * (own.y - middle)) / (masses - own_masses)
