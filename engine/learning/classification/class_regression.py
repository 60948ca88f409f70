"""Classification by least squares on one number: k fits to 0/1 targets, against one fit to class codes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints

STEPS = 12
"""Of a step function, each with as many cases."""


@dataclass(frozen=True, eq=False)
class ClassFits:
    """The fitted lines, as a function that gives their values at any x."""

    codes: Floats
    """Of the classes, one apart and centred: −1, 0 and 1 for three."""
    at: Callable[[Floats], Floats]
    """The k fits at each x, and last the fit to the codes."""

    def merits(self, x: Floats) -> tuple[Floats, Floats]:
        """For each way, how much each class is favoured: by its own fit, or by its code's nearness."""
        fitted = self.at(x).round(9)
        return fitted[:, :-1], -np.abs(fitted[:, -1:] - self.codes).round(9)


def fit_classes(x: Floats, classes: Ints, class_count: int, cases: Floats, degree: int | None) -> ClassFits:
    """A polynomial in x or, with no degree, a step function, whose least-squares levels are plain means."""
    codes = np.linspace(1 - class_count, class_count - 1, class_count, dtype=np.float64) / np.float64(2)
    if degree is None:
        distinct = np.unique(x)
        cuts = (
            distinct
            if len(distinct) <= STEPS
            else np.unique(np.quantile(x, np.arange(STEPS) / STEPS, method="inverted_cdf", weights=cases))
        )

        def step_of(new: Floats) -> Ints:
            return np.maximum(cuts.searchsorted(new, "right") - 1, 0)

        sizes = np.bincount(step_of(x) * class_count + classes, cases, len(cuts) * class_count).reshape(
            len(cuts), -1
        )
        shares = sizes / sizes.sum(axis=1, keepdims=True)
        levels = np.column_stack((shares, shares @ codes))
        return ClassFits(codes, lambda new: levels[step_of(new)])
    middle = x.min() / 2 + x.max() / 2
    half = (x.max() / 2 - x.min() / 2) or 1

    def terms(new: Floats) -> Floats:
        return np.polynomial.chebyshev.chebvander((new - middle) / half, degree).astype(np.float64)

    own = terms(x)
    sums = np.array([np.bincount(classes, term * cases, class_count) for term in own.T])
    weights = np.linalg.lstsq(own.T @ (own * cases[:, None]), sums, rcond=1e-12)[0]
    weights = np.column_stack((weights, weights @ codes))
    return ClassFits(codes, lambda new: terms(new) @ weights)
