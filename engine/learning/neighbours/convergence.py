"""k-NN and a polynomial on ever larger samples of a known function, with the time that each takes."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

import numpy as np

from engine.arrays import Floats
from engine.learning.regression.points import Points
from engine.learning.regression.polynomials import Polynomials
from engine.learning.regression.running_means import RunningMeans
from engine.learning.regression.truths import GRID, Truth

TIMED_QUERIES = 100
MAX_DOTS = 1000
_TRIES = 3
_LONG_ENOUGH = 0.02

Result = TypeVar("Result")


@dataclass(frozen=True, eq=False)
class TimedFit:
    """A fit's curve, its distance from the truth, and the time that it took."""

    curve: Floats
    """Along the grid."""
    distance: float
    """The root of its mean squared distance from E[y | x]."""
    seconds_to_fit: float
    seconds_to_predict: float


@dataclass(frozen=True, eq=False)
class LearnerComparison:
    """The fits to one sample."""

    size: int
    k: int
    x: Floats
    y: Floats
    """The first points of the sample."""
    lazy: TimedFit
    """k-NN that only keeps the points, and looks through them all for each prediction."""
    indexed: TimedFit
    """k-NN that sorts them first. It predicts the same."""
    polynomial: TimedFit


def growing_k(size: int) -> int:
    """The square root grows without end while k/N falls to 0, which is what k-NN needs.

    >>> growing_k(10), growing_k(10_000)
    (3, 100)
    """
    return round(math.sqrt(size))


def scan(x: Floats, y: Floats, k: int, queries: Floats) -> Floats:
    """For x that never tie."""
    return np.array([y[np.abs(x - query).argpartition(k - 1)[:k]].mean() for query in queries])


def distance(curve: Floats, truth: Truth) -> float:
    """The root mean squared distance of a curve from the truth, over 0 to 1."""
    return math.sqrt(np.trapezoid(np.clip(curve - truth.at(GRID), -1e100, 1e100) ** 2, GRID))


@lru_cache(maxsize=8)
def least_distance(truth: Truth, degree: int) -> float:
    """Of any polynomial of this degree, however much data there is."""
    if truth.degree is not None and degree >= truth.degree:
        return 0.0
    x = (np.arange(4000) + 0.5) / 4000
    return distance(Polynomials(Points.unweighted(x, truth.at(x)), degree).curve(degree)(GRID), truth)


@lru_cache(maxsize=512)
def compare_learners(truth: Truth, noise: float, size: int, degree: int, seed: int) -> LearnerComparison:
    """It is kept, so that the times do not change while they are on screen."""
    x, y = truth.sample(noise, size, seed)
    queries = np.linspace(0, 1, TIMED_QUERIES)
    polynomial, fitting = _timed(lambda: Polynomials(Points.unweighted(x, y), degree).curve(degree))
    curve = polynomial(GRID)
    formed = TimedFit(curve, distance(curve, truth), fitting, _timed(lambda: polynomial(queries))[1])
    dots = x[:MAX_DOTS].copy(), y[:MAX_DOTS].copy()
    return LearnerComparison(size, growing_k(size), *dots, *_neighbours(truth, noise, size, seed), formed)


@lru_cache(maxsize=512)
def _neighbours(truth: Truth, noise: float, size: int, seed: int) -> tuple[TimedFit, TimedFit]:
    x, y = truth.sample(noise, size, seed)
    k = growing_k(size)
    queries = np.linspace(0, 1, TIMED_QUERIES)
    kept, keeping = _timed(lambda: (x.copy(), y.copy()))
    means, sorting = _timed(lambda: RunningMeans(Points.unweighted(x, y)).curve(k))
    curve = means(GRID)
    return (
        TimedFit(curve, distance(curve, truth), keeping, _timed(lambda: scan(*kept, k, queries))[1]),
        TimedFit(curve, distance(curve, truth), sorting, _timed(lambda: means(queries))[1]),
    )


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    """The quickest of a few tries."""
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if len(times) == _TRIES or sum(times) > _LONG_ENOUGH:
            return result, min(times)
