"""Least-squares polynomials in a basis orthogonal on the points, so x may be a year or a timestamp."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

_NOTHING_NEW = 1e-12
_PINNED = 1e-9
"""A point whose leverage is this close to 1 cannot be predicted without itself."""


@dataclass(frozen=True, eq=False)
class Polynomial:
    """One fitted polynomial, to be called at any x."""

    centre: float
    scale: float
    recurrence: Floats
    """Column j gives t × basis[j] in terms of basis[0 … j + 1], where t = (x − centre) / scale."""
    weights: Floats
    parameters: int
    """As asked for. With too few distinct x there are fewer weights: the fit of lowest degree."""

    @property
    def is_unique(self) -> bool:
        return len(self.weights) == self.parameters

    def __call__(self, x: Floats) -> Floats:
        """Its value at each x."""
        t = (x - self.centre) / self.scale
        basis = np.ones((len(self.weights), len(x)))
        with np.errstate(over="ignore", invalid="ignore"):
            for j in range(len(basis) - 1):
                earlier = self.recurrence[: j + 1, j] @ basis[: j + 1]
                basis[j + 1] = (t * basis[j] - earlier) / self.recurrence[j + 1, j]
            return np.asarray(self.weights @ basis)

    def coefficients(self, origin: float = 0) -> Floats:
        """Of the powers of x − origin, from the constant up."""
        t = np.array([origin - self.centre, 1]) / self.scale
        size = len(self.weights)
        basis = np.eye(size)
        for j in range(size - 1):
            product = np.convolve(t, basis[j, : j + 1])
            earlier = self.recurrence[: j + 1, j] @ basis[: j + 1]
            basis[j + 1] = (np.pad(product, (0, size - len(product))) - earlier) / self.recurrence[j + 1, j]
        return np.asarray(self.weights @ basis)


class Polynomials:
    """The fits of every degree up to one, by Arnoldi's process (Brubeck, Nakatsukasa and Trefethen, 2021)."""

    def __init__(self, x: Floats, y: Floats, degree: int) -> None:
        distinct, self._places, counts = np.unique(x, return_inverse=True, return_counts=True)
        self._y = y
        self._shares = counts / len(x)
        self._centre = float(distinct[len(distinct) // 2])
        self._scale = float(np.abs(distinct - self._centre).max()) or 1.0
        t = (distinct - self._centre) / self._scale
        size = min(degree + 1, len(distinct))
        basis = np.ones((size, len(t)))
        self._recurrence = np.zeros((size, size))
        for j in range(size - 1):
            new = t * basis[j]
            before = np.sqrt(self._shares @ new**2)
            for _ in range(2):  # Once leaves too much of the earlier ones when x has outliers.
                overlap = basis[: j + 1] @ (self._shares * new)
                new -= overlap @ basis[: j + 1]
                self._recurrence[: j + 1, j] += overlap
            length = self._recurrence[j + 1, j] = np.sqrt(self._shares @ new**2)
            if length <= _NOTHING_NEW * before:
                basis = basis[: j + 1]
                break
            basis[j + 1] = new / length
        self._basis = basis
        middle = float(y.mean())
        self._weights = basis @ np.bincount(self._places, y - middle) / len(x)
        self._weights[0] += middle

    def curve(self, degree: int) -> Polynomial:
        """The fit of one degree."""
        return Polynomial(
            self._centre, self._scale, self._recurrence, self._weights[: degree + 1], degree + 1
        )

    def fitted(self, degree: int) -> Floats:
        """The fit's value at each of the points."""
        return np.asarray((self._weights[: degree + 1] @ self._basis[: degree + 1])[self._places])

    def held_out(self, degree: int) -> Floats | None:
        """What the fit to the other points predicts of each. None if one of those fits is not unique."""
        basis = self._basis[: degree + 1]
        leverages = np.einsum("ij,ij->j", basis, basis)[self._places] / len(self._y)
        if len(basis) <= degree:
            return None
        return left_out(self._y, self.fitted(degree), leverages)


def left_out(y: Floats, fitted: Floats, leverages: Floats) -> Floats | None:
    """Leave-one-out predictions of any least-squares fit, without fitting again."""
    return None if leverages.max() > 1 - _PINNED else y - (y - fitted) / (1 - leverages)


def origin_for(x: Floats) -> float:
    """0, or a round number among x that lie so far from 0 that an equation's terms would all but cancel.

    >>> origin_for(np.array([1.0, 8])), origin_for(np.array([2001.0, 2007]))
    (0.0, 2004.0)
    """
    middle = float(x.min() / 2 + x.max() / 2)
    width = float(np.ptp(x))
    return round(middle, -math.floor(math.log10(width))) if 0 < 3 * width < abs(middle) else 0.0
