"""k nearest neighbours along one number. Points that tie for the last places share them equally."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

_ROUNDING = 4 * np.finfo(np.float64).eps
"""0.1 and 0.3 are equally far from 0.2, though not as floats."""


class RunningMeans:
    """The fits for any k."""

    def __init__(self, x: Floats, y: Floats) -> None:
        self._order = np.argsort(x, kind="stable")
        self._x = x[self._order]
        self._y = y
        self._middle = float(y.mean())
        self._sums = np.concatenate(([0], np.cumsum(y[self._order] - self._middle)))

    def __len__(self) -> int:
        return len(self._x)

    def curve(self, k: int) -> "RunningMean":
        """The running mean of k neighbours."""
        return RunningMean(self, k)

    def fitted(self, k: int) -> Floats:
        """Its value at each of the points."""
        return np.asarray(self._at_own_points(min(k, len(self)))[0])

    def held_out(self, k: int) -> Floats | None:
        """Its value at each point, without that point. None if there are too few."""
        if k >= len(self):
            return None
        means, own_shares = self._at_own_points(k + 1)
        return np.asarray(means + (means - self._y) * own_shares / (1 - own_shares))

    def around(self, at: Floats, k: int) -> tuple[Floats, Floats]:
        """The means, and the share that the very nearest point has in each."""
        x = self._x
        sums = self._sums
        first = (x[: len(x) - k] / 2 + x[k:] / 2).searchsorted(at)
        reach = np.maximum(at - x[first], x[first + k - 1] - at)
        slack = _ROUNDING * (np.abs(at) + reach)
        start = x.searchsorted(at - reach - slack)
        end = x.searchsorted(at + reach + slack, "right")
        inner_start = np.maximum(x.searchsorted(at - reach + slack, "right"), start)
        inner_end = np.maximum(x.searchsorted(at + reach - slack), inner_start)
        inner = inner_end - inner_start
        inner_sum = sums[inner_end] - sums[inner_start]
        tied_mean = (sums[end] - sums[start] - inner_sum) / (end - start - inner)
        means = self._middle + (inner_sum + (k - inner) * tied_mean) / k
        return means, 1 / np.where(inner > 0, k, end - start)

    def _at_own_points(self, k: int) -> Floats:
        placed = np.empty((2, len(self)))
        placed[:, self._order] = self.around(self._x, k)
        return placed


@dataclass(frozen=True, eq=False)
class RunningMean:
    """The mean of the k nearest points, to be called at any x."""

    points: RunningMeans
    k: int
    parameters: None = None

    @property
    def is_unique(self) -> bool:
        return self.k <= len(self.points)

    def __call__(self, x: Floats) -> Floats:
        """Its value at each x."""
        return self.points.around(x, min(self.k, len(self.points)))[0]
