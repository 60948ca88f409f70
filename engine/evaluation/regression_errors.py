"""How far predicted numbers are from the actual ones."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

_ROUNDING = 1e-13


@dataclass(frozen=True)
class RegressionErrors:
    """The sum and the mean of squared errors, the mean absolute error, and R²."""

    sse: float
    mse: float
    mae: float
    r2: float | None
    """None if the actual values do not vary."""

    @property
    def rmse(self) -> float:
        return float(self.mse**0.5)


def regression_errors(
    actual: Floats, predicted: Floats, variance: float, weights: Floats | None = None
) -> RegressionErrors:
    """`variance` is that of `actual`. Any weights have a mean of 1. Errors of mere rounding count as none.

    >>> regression_errors(np.array([1.0, 3]), np.array([1.0, 2]), 1)
    RegressionErrors(sse=1.0, mse=0.5, mae=0.5, r2=0.5)
    """
    errors = np.abs(actual - predicted)
    is_exact = errors.max() <= _ROUNDING * variance**0.5 + 4 * np.spacing(abs(actual[0]))
    with np.errstate(over="ignore"):
        weighted = errors if weights is None else errors * weights
        sse, mae = (0.0, 0.0) if is_exact else (float(weighted @ errors), float(weighted.mean()))
    return RegressionErrors(
        sse, sse / len(errors), mae, 1 - sse / len(errors) / variance if variance else None
    )


def conditional_means(x: Floats, y: Floats, edges: Floats) -> tuple[Floats, Floats]:
    """The mean x and the mean y between each two edges, and beyond the outer ones."""
    bins = edges.searchsorted(x)
    sizes = np.bincount(bins)
    mean_x, mean_y = (np.bincount(bins, each)[sizes > 0] / sizes[sizes > 0] for each in (x, y))
    return mean_x, mean_y
