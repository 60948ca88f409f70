"""How far predicted numbers are from the actual ones."""

import math
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

_ROUNDING = 1e-13


@dataclass(frozen=True)
class RegressionErrors:
    """The sum and the mean of squared errors, the mean absolute error, R² and the mean error."""

    sse: float
    mse: float
    mae: float
    r2: float | None
    """None if the actual values do not vary."""
    bias: float
    """The mean of predicted − actual."""

    @property
    def rmse(self) -> float:
        return float(self.mse**0.5)


@dataclass(frozen=True)
class Actuals:
    """What errors are set against: the number of some cases, their mass, and their mean and variance."""

    size: int
    mass: float
    mean: float
    variance: float

    def errors(self, sums: Floats) -> RegressionErrors:
        """From the sums of the three `error_terms` over those cases. Errors of mere rounding count as none.

        >>> Actuals(2, 2, 2, 1).errors(np.sum(error_terms(np.array([0.0, -1]), np.ones(2)), axis=1))
        RegressionErrors(sse=1.0, mse=0.5, mae=0.5, r2=0.5, bias=-0.5)
        """
        mse, mae, bias = (each / self.mass for each in sums.tolist())
        if mse**0.5 <= _ROUNDING * self.variance**0.5 + 4 * math.ulp(self.mean):
            mse = mae = bias = 0.0
        r2 = 1 - mse / self.variance if self.variance else None
        return RegressionErrors(sse=mse * self.size, mse=mse, mae=mae, r2=r2, bias=bias)


def error_terms(misses: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The weighted squared, absolute and signed errors, from predicted − actual."""
    signed = misses * weights
    return signed * misses, np.abs(signed), signed


def binned_sums(x: Floats, y: Floats, weights: Floats, edges: Floats) -> Floats:
    """The mass, and the weighted sums of x and of y, between each two edges and beyond the outer ones.

    `x` and `edges` have a row for each model, of at most 127 edges. The sums are by kind, model and bin.
    """
    bins = np.zeros(x.shape, dtype=np.int8)
    for edge in edges.T:  # With so few edges, this is quicker than a search.
        bins += (x > edge[:, None]).view(np.int8)
    weighted_y = y * weights
    sums = [
        [np.bincount(own_bins, each, edges.shape[1] + 1) for each in (weights, own * weights, weighted_y)]
        for own_bins, own in zip(bins.astype(np.intp), x, strict=True)
    ]
    return np.array(sums, dtype=np.float64).swapaxes(0, 1)
