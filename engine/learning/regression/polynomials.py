"""Least-squares polynomials in a basis orthogonal on the points, so x may be a year or a timestamp."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.learning.regression.points import Points, Predict
from engine.learning.sums import summed
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

_NOTHING_NEW = 1e-12
_PINNED = 1e-9
"""A point whose leverage is this close to 1 cannot be predicted without itself."""
_LONE = 0.99
"""The leverage from which the recurrence loses digits at an x."""
_NODES_OF_EACH_KIND = 500
_WORST_CONDITION = 1e12


@dataclass(frozen=True, eq=False)
class Basis:
    """A polynomial of each degree from 0, in t = (x − centre) / scale."""

    centre: float
    scale: float
    recurrence: Floats
    """Column j gives t × basis[j] in terms of basis[j − 1], basis[j] and basis[j + 1]."""
    lone_x: Floats
    lone_values: Floats
    """The basis at those x, which lie so far from the rest that the recurrence cannot reach them."""

    @classmethod
    def orthogonal_on(cls, x: Floats, masses: Floats, degree: int) -> "Basis":
        """By Arnoldi's process (Brubeck, Nakatsukasa and Trefethen, 2021). x is distinct and sorted."""
        shares = masses / masses.sum()
        centre = float(x[len(x) // 2])
        scale = float(np.abs(x - centre).max()) or 1.0
        t = (x - centre) / scale
        values = np.ones((min(degree + 1, len(x)), len(x)))
        recurrence = np.zeros((len(values), len(values)))
        for j in range(len(values) - 1):
            new = t * values[j]
            before = np.sqrt(shares @ new**2)
            for _ in range(2):  # Once leaves too much of the earlier ones when x has outliers.
                overlap = values[: j + 1] @ (shares * new)
                new -= overlap @ values[: j + 1]
                recurrence[: j + 1, j] += overlap
            length = recurrence[j + 1, j] = np.sqrt(shares @ new**2)
            if length <= _NOTHING_NEW * before:
                values = values[: j + 1]
                break
            values[j + 1] = new / length
        is_lone = shares * (values**2).sum(axis=0) > _LONE
        return cls(centre, scale, recurrence, x[is_lone], values[:, is_lone])

    def __len__(self) -> int:
        return len(self.lone_values)

    @np.errstate(over="ignore", invalid="ignore")
    def at(self, x: Floats, size: int) -> Floats:
        """A row for each of the first polynomials."""
        t = (x - self.centre) / self.scale
        values = np.empty((size, len(x)))
        values[0] = 1
        for j in range(size - 1):
            new = np.subtract(t, self.recurrence[j, j], out=values[j + 1])
            if j:
                new *= values[j]
                new -= self.recurrence[j - 1, j] * values[j - 1]
            new *= 1 / self.recurrence[j + 1, j]
        for lone, known in zip(self.lone_x.tolist(), self.lone_values.T, strict=True):
            values[:, x == lone] = known[:size, None]
        return values

    def in_powers(self, origin: float, size: int) -> Floats:
        """The same rows, over the powers of x − origin from the constant up."""
        t = np.array([origin - self.centre, 1]) / self.scale
        rows = np.eye(size)
        for j in range(size - 1):
            product = np.convolve(t, rows[j, : j + 1])
            earlier = self.recurrence[: j + 1, j] @ rows[: j + 1]
            rows[j + 1] = (np.pad(product, (0, size - len(product))) - earlier) / self.recurrence[j + 1, j]
        return rows


@dataclass(frozen=True, eq=False)
class Polynomial:
    """One fitted polynomial, to be called at any x."""

    basis: Basis
    multiples: Floats
    """Of the basis."""
    parameters: int
    """As asked for. With too few distinct x there are fewer multiples: the fit of lowest degree."""

    @property
    def is_unique(self) -> bool:
        return len(self.multiples) == self.parameters

    def __call__(self, x: Floats) -> Floats:
        """Its value at each x."""
        with np.errstate(over="ignore", invalid="ignore"):
            return self.multiples @ self.basis.at(x, len(self.multiples))

    def coefficients(self, origin: float = 0) -> Floats:
        """Of the powers of x − origin, from the constant up."""
        return self.multiples @ self.basis.in_powers(origin, len(self.multiples))


class Polynomials:
    """The fits of every degree up to one.

    The basis is made on a few nodes that stand for the points. On all of those it is nearly orthogonal, so
    the normal equations lose no digits, and nothing is kept for each point.
    """

    order = None

    def __init__(self, points: Points, degree: int, progress: Progress = no_progress) -> None:
        self._points = points
        self._mass = points.weights.sum()
        nodes = in_parallel(
            lambda block: _nodes(*np.unique(points.x[block], return_counts=True)),
            blocks(len(points)),
            part(progress, 0, 0.3),
        )
        every, counts = np.hstack(nodes)
        distinct, places = np.unique(every, return_inverse=True)
        x, masses = _nodes(distinct, np.bincount(places, counts))
        self._basis = Basis.orthogonal_on(x, masses, degree)
        middle = points.mean_y()

        def products(block: slice) -> Floats:
            values = self._basis.at(points.x[block], len(self._basis))
            weighted = values * (points.weights[block] / self._mass)
            return np.column_stack((weighted @ values.T, weighted @ (points.y[block] - middle)))

        sums = summed(products, blocks(len(points), len(self._basis)), part(progress, 0.3, 1))
        size = len(sums)
        while np.linalg.cond(sums[:size, :size]) > _WORST_CONDITION:
            size -= 1
        self._whitening = np.tril(np.linalg.inv(np.linalg.cholesky(sums[:size, :size])))
        gains = self._whitening @ sums[:size, -1]
        self._multiples = np.cumsum(gains[:, None] * self._whitening, axis=0)
        self._multiples[:, 0] += middle

    def curve(self, degree: int) -> Polynomial:
        """The fit of one degree."""
        size = min(degree + 1, len(self._multiples))
        return Polynomial(self._basis, self._multiples[size - 1, :size], degree + 1)

    def curves(self, degrees: Sequence[int]) -> Callable[[Floats], Floats]:
        """For any x, a row of values for each degree."""
        size = min(max(degrees) + 1, len(self._multiples))
        multiples = self._multiples[np.minimum(degrees, size - 1), :size]

        @np.errstate(over="ignore", invalid="ignore")
        def at(x: Floats) -> Floats:
            # A high degree that overflows must not spoil the lower ones, as 0 × ∞ would.
            values = self._basis.at(x, size)
            return multiples @ (values if np.isfinite(values[-1]).all() else np.nan_to_num(values))

        return at

    def held_out(self, degrees: Sequence[int], progress: Progress = no_progress) -> Predict:
        """What the fits to the other points predict of each. Undefined where such a fit is not unique."""
        points = self._points
        size = len(self._multiples)
        multiples = self._multiples[np.minimum(degrees, size - 1)]
        is_used = np.greater_equal.outer(degrees, np.arange(size)).astype(np.float64)
        multiples[np.greater_equal(degrees, size)] = np.nan

        def predict(places: Ints) -> Floats:
            values = self._basis.at(points.x[places], size)
            squares = self._whitening @ values
            squares *= squares
            squares *= points.weights[places] / self._mass
            return left_out(points.y[places], multiples @ values, is_used @ squares)

        return predict


def _nodes(distinct: Floats, masses: Floats | Ints) -> Floats:
    """Sorted x, over their masses. Of many, only those at quantiles and beside the widest gaps."""
    if len(distinct) <= 3 * _NODES_OF_EACH_KIND:
        return np.array([distinct, masses])
    widest = np.argpartition(np.diff(distinct), -_NODES_OF_EACH_KIND)[-_NODES_OF_EACH_KIND:]
    reached = np.cumsum(masses)
    quantiles = reached.searchsorted(np.linspace(0, reached[-1], _NODES_OF_EACH_KIND))
    kept = np.unique(np.concatenate((quantiles, widest, widest + 1)))
    return np.array([distinct[kept], np.add.reduceat(masses, kept)])


def left_out(y: Floats, fitted: Floats, leverages: Floats) -> Floats:
    """Leave-one-out predictions of any least-squares fit, without fitting again. NaN is undefined."""
    room = 1 - leverages
    if room.min() < _PINNED:
        room[room < _PINNED] = np.nan
    predicted = fitted - y
    predicted /= room
    predicted += y
    return predicted


def origin_for(x: Floats) -> float:
    """0, or a round number among x that lie so far from 0 that an equation's terms would all but cancel.

    >>> origin_for(np.array([1.0, 8])), origin_for(np.array([2001.0, 2007]))
    (0.0, 2004.0)
    """
    low = float(x.min())
    high = float(x.max())
    middle = low / 2 + high / 2
    return round(middle, -math.floor(math.log10(high - low))) if 0 < 3 * (high - low) < abs(middle) else 0.0
