"""The contingency table of any number of classes. Rows are actual and columns predicted."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats


@dataclass(frozen=True, eq=False)
class Confusion:
    """
    >>> table = Confusion(np.array([[15.0, 2, 3], [7, 15, 8], [2, 3, 45]]))
    >>> table.accuracy, table.recalls
    (0.75, [0.75, 0.5, 0.9])
    """

    counts: Floats
    """A case that is tied among t classes adds 1/t to each."""

    @cached_property
    def actual(self) -> Floats:
        # The shares of tied cases sum to whole numbers but for rounding error. Weights need not.
        sums = self.counts.sum(axis=1)
        is_whole = np.isclose(sums, sums.round(), rtol=1e-12, atol=0)
        return np.asarray(np.where(is_whole, sums.round(), sums))

    @cached_property
    def predicted(self) -> Floats:
        return np.asarray(self.counts.sum(axis=0))

    @cached_property
    def total(self) -> float:
        return math.fsum(self.actual)

    @property
    def accuracy(self) -> float | None:
        return _share(float(np.trace(self.counts)), self.total)

    @cached_property
    def recalls(self) -> list[float | None]:
        return list(map(_share, self.counts.diagonal().tolist(), self.actual.tolist()))

    @cached_property
    def precisions(self) -> list[float | None]:
        return list(map(_share, self.counts.diagonal().tolist(), self.predicted.tolist()))

    @cached_property
    def f1s(self) -> list[float | None]:
        return list(
            map(_share, (2 * self.counts.diagonal()).tolist(), (self.actual + self.predicted).tolist())
        )

    def average(self, values: Sequence[float | None], *, weighted: bool) -> float | None:
        """Over the classes that have cases. Undefined if it is for any of them."""
        pairs = [
            (value, size if weighted else 1)
            for value, size in zip(values, self.actual.tolist(), strict=True)
            if size
        ]
        if any(value is None for value, _ in pairs):
            return None
        return _share(
            math.fsum((value or 0) * weight for value, weight in pairs), sum(weight for _, weight in pairs)
        )

    @property
    def kappa(self) -> float | None:
        return _share(self._agreement, float(self.actual @ (self.total - self.predicted)))

    @property
    def mcc(self) -> float | None:
        """Gorodkin's, for many classes."""
        spreads = [float(sizes @ (self.total - sizes)) for sizes in (self.actual, self.predicted)]
        return _share(self._agreement, math.sqrt(max(spreads[0], 0)) * math.sqrt(max(spreads[1], 0)))

    def cost(self, costs: Floats) -> float | None:
        """Per case."""
        return _share(float(np.sum(self.counts * costs)), self.total)

    def commonest_errors(self, most: int) -> list[tuple[int, int]]:
        """The (actual, predicted) cells with the most errors, largest first."""
        errors = np.where(np.eye(len(self.counts), dtype=bool), 0, self.counts).ravel()
        order = np.argsort(-errors, kind="stable")[:most]
        return [divmod(int(place), len(self.counts)) for place in order if errors[place]]

    @property
    def _agreement(self) -> float:
        """Beyond chance, times the total squared."""
        return float(np.trace(self.counts) * self.total - self.actual @ self.predicted)


def _share(part: float, whole: float) -> float | None:
    return part / whole if whole else None
