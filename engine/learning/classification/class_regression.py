"""Classification by least squares on one number: k fits to 0/1 targets, against one fit to class codes."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.evaluation.tally import Tally
from engine.progress import Progress, no_progress, part

STEPS = 12
"""Of a step function, each with as many cases."""


@dataclass(frozen=True, eq=False)
class ClassFits:
    """The fitted lines, as a function that gives their values at any x."""

    codes: Floats
    """Of the classes, one apart and centred: −1, 0 and 1 for three."""
    at: Callable[[Floats], Floats]
    """The k fits at each x, and last the fit to the codes."""

    def own_merits(self, x: Floats) -> Floats:
        """How much each class is favoured by its own fit."""
        return self.at(x)[:, :-1].round(9)

    def code_merits(self, x: Floats) -> Floats:
        """How much each class is favoured by its code's nearness to the one fit."""
        return -np.abs(self.at(x)[:, -1].round(9) - self.codes[:, None]).round(9).T


def fit_classes(
    x: Floats,
    classes: NDArray[np.integer],
    class_count: int,
    masses: Ints | None,
    degree: int | None,
    progress: Progress = no_progress,
) -> ClassFits:
    """A polynomial in x or, with no degree, a step function, whose least-squares levels are plain means."""
    terms = _steps(x, masses, part(progress, 0, 0)) if degree is None else _polynomials(x, degree)
    size = len(terms(x[:1]))
    products = np.zeros((size, size))
    sums = np.zeros((size, class_count))
    for block in blocks(len(x), size):
        progress(block.start / len(x))
        own = terms(x[block])
        weighted = own if masses is None else own * masses[block]
        products += weighted @ own.T
        sums += weighted @ (np.arange(class_count)[:, None] == classes[block]).T
    weights = np.linalg.lstsq(products, sums, rcond=1e-12)[0]
    codes: Floats = np.arange(class_count, dtype=np.float64) - (class_count - 1) / 2
    lines = np.vstack((weights.T, weights @ codes))
    return ClassFits(codes, lambda new: (lines @ terms(new)).T)


def _steps(x: Floats, masses: Ints | None, progress: Progress) -> Callable[[Floats], Floats]:
    """A 0/1 term for each step, by cases."""
    tally = Tally.of(x.copy(), masses, progress)
    if np.count_nonzero(tally.scores[1:] != tally.scores[:-1]) < STEPS:
        cuts = tally.distinct()[0]
    else:
        below = -(-np.arange(STEPS) * tally.total // STEPS)
        cuts = np.unique(tally.ranked(tally.total + 1 - np.maximum(below, 1)))
    edges = np.array([-np.inf, *cuts[1:], np.inf])[:, None]
    return lambda new: ((new >= edges[:-1]) & (new < edges[1:])).astype(np.float64)


def _polynomials(x: Floats, degree: int) -> Callable[[Floats], Floats]:
    """Chebyshev's, by cases."""
    middle = x.min() / 2 + x.max() / 2
    half = (x.max() / 2 - x.min() / 2) or 1
    return lambda new: np.polynomial.chebyshev.chebvander((new - middle) / half, degree).T
