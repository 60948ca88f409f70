"""The mean squared error as a function of two parameters: a line's, and a sine's."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.learning.regression.points import Points
from engine.learning.sums import moments
from engine.progress import Progress, no_progress

FREQUENCIES = (0.2, 4.0)
PHASES = (-math.pi, math.pi)
_FLAT = 1e-9
_ROUNDING = 1e-14


class Stationary(Enum):
    """What a place with no gradient is."""

    GLOBAL_MINIMUM = "global minimum"
    LOCAL_MINIMUM = "local minimum"
    GLOBAL_MAXIMUM = "global maximum"
    LOCAL_MAXIMUM = "local maximum"
    SADDLE = "saddle"


@dataclass(frozen=True)
class Slope:
    """The error at a place, with its gradient and its two principal curvatures."""

    value: float
    gradient: tuple[float, float]
    curvatures: tuple[float, float]
    """The Hessian's eigenvalues, the lesser first."""


@dataclass(frozen=True)
class Bowl:
    """Of the line a + b (x − origin). Five moments of the points settle it, so no row is visited again."""

    mean_x: float
    """From the origin."""
    variance_x: float
    lowest: tuple[float, float]
    least: float
    variance_y: float

    @classmethod
    def of(cls, points: Points, origin: float, progress: Progress = no_progress) -> "Bowl | None":
        """None unless x varies."""
        means, covariances = moments((points.x, points.y), points.weights, progress)
        (variance_x, covariance), (_, variance_y) = covariances.tolist()
        if not variance_x:
            return None
        mean_x = float(means[0]) - origin
        slope = covariance / variance_x
        least = variance_y - slope * covariance
        lowest = float(means[1]) - slope * mean_x, slope
        return cls(mean_x, variance_x, lowest, least if least > _ROUNDING * variance_y else 0.0, variance_y)

    def at(self, a: float, b: float) -> Slope:
        """The error and its derivatives at an intercept and a slope."""
        turn = b - self.lowest[1]
        lift = a - self.lowest[0] + turn * self.mean_x
        trace = 2 * (1 + self.mean_x**2 + self.variance_x)
        greater = trace / 2 * (1 + math.sqrt(max(1 - 16 * self.variance_x / trace / trace, 0)))
        return Slope(
            self.least + lift * lift + turn * turn * self.variance_x,
            (2 * lift, 2 * (lift * self.mean_x + turn * self.variance_x)),
            (4 * self.variance_x / greater, greater),
        )

    def excess(self, a: Floats, b: Floats) -> Floats:
        """The error above the least."""
        turn = b - self.lowest[1]
        return (a - self.lowest[0] + turn * self.mean_x) ** 2 + turn**2 * self.variance_x

    def contour(self, excess: float) -> tuple[Floats, Floats]:
        """The ellipse on which the error is this much above the least."""
        angles = np.linspace(0, 2 * math.pi, 121)
        turn = np.sin(angles) * math.sqrt(excess / self.variance_x)
        return self.lowest[0] + np.cos(angles) * math.sqrt(excess) - turn * self.mean_x, self.lowest[1] + turn


@dataclass(frozen=True, eq=False)
class Wave:
    """Of sin(frequency × x + phase). A place has those two along its last axis."""

    x: Floats
    y: Floats

    def values(self, places: Floats) -> Floats:
        """The error at each (frequency, phase)."""
        return np.asarray(np.mean((np.sin(self._angles(places)) - self.y) ** 2, axis=-1))

    def gradients(self, places: Floats) -> Floats:
        """The error's gradient at each (frequency, phase)."""
        angles = self._angles(places)
        return np.asarray(2 * (np.sin(angles) - self.y) * np.cos(angles) @ self._inner / len(self.x))

    def hessians(self, places: Floats) -> Floats:
        """The error's second derivatives at each (frequency, phase)."""
        angles = self._angles(places)
        weights = 2 * (np.cos(2 * angles) + self.y * np.sin(angles)) / len(self.x)
        return np.asarray(np.einsum("...n,ni,nj->...ij", weights, self._inner, self._inner))

    def at(self, frequency: float, phase: float) -> Slope:
        """The error and its derivatives at one frequency and phase."""
        place = np.array([frequency, phase])
        across, up = self.gradients(place).tolist()
        lesser, greater = np.linalg.eigvalsh(self.hessians(place)).tolist()
        return Slope(float(self.values(place)), (across, up), (lesser, greater))

    def descent(self, frequency: float, phase: float) -> Floats:
        """The places that gradient descent goes through."""
        path = [np.array([frequency, phase])]
        for _ in range(150):
            path.append(path[-1] - 0.12 * self.gradients(path[-1]))
        return np.array(path)

    @cached_property
    def stationary(self) -> list[tuple[float, float, Stationary]]:
        """Lowest first. Newton's method starts from a grid, and the Hessian names what it finds."""
        places = np.stack(np.meshgrid(np.linspace(*FREQUENCIES, 24), np.linspace(*PHASES, 14)), -1).reshape(
            -1, 2
        )
        for _ in range(40):
            steps = np.linalg.solve(self.hessians(places), self.gradients(places)[..., None])[..., 0]
            places = places - np.clip(steps, -0.3, 0.3)
        places[:, 1] = (places[:, 1] + math.pi) % (2 * math.pi) - math.pi
        is_inside = (places[:, 0] > FREQUENCIES[0]) & (places[:, 0] < FREQUENCIES[1])
        places = places[is_inside & (np.abs(self.gradients(places)).max(axis=1) < _FLAT)]
        places = places[np.unique(places.round(5), axis=0, return_index=True)[1]]
        places = places[np.argsort(self.values(places))]
        rising = (np.linalg.eigvalsh(self.hessians(places)) > 0).sum(axis=1).tolist()
        kinds = [(Stationary.LOCAL_MAXIMUM, Stationary.SADDLE, Stationary.LOCAL_MINIMUM)[n] for n in rising]
        kinds[0] = Stationary.GLOBAL_MINIMUM
        kinds[-1] = Stationary.GLOBAL_MAXIMUM
        return [(a, b, kind) for (a, b), kind in zip(places.tolist(), kinds, strict=True)]

    @cached_property
    def _inner(self) -> Floats:
        """The gradient of each point's angle."""
        return np.column_stack((self.x, np.ones(len(self.x))))

    def _angles(self, places: Floats) -> Floats:
        return places @ self._inner.T


def example_wave() -> Wave:
    """Noisy points around sin(2x + 1)."""
    x = np.linspace(-3, 3, 25)
    return Wave(x, np.sin(2 * x + 1) + np.random.default_rng(1).normal(0, 0.15, len(x)))
