"""The expected squared error of a learner, split by fitting it to many samples."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.learning.regression.curve_fits import Form, family_of
from engine.learning.regression.points import Points
from engine.progress import Progress

_FARTHEST = 1e140
"""A wild fit is held here, so that its square stays finite."""


@dataclass(frozen=True, eq=False)
class ErrorParts:
    """At each x. The two add up to the fits' mean squared distance from the targets."""

    mean: Floats
    squared_bias: Floats
    """It includes the noise where the targets are noisy."""
    variance: Floats


def split(predictions: Floats, targets: Floats, counted: Mask | None = None) -> ErrorParts:
    """`predictions` has a row for each fit and a column for each target. Each column needs one that counts.

    >>> parts = split(np.array([[0.2], [0.4], [0.9]]), np.array([0.7]))
    >>> round(parts.squared_bias.item() * 25, 9), round(parts.variance.item() * 150, 9)
    (1.0, 13.0)
    """
    counted = np.ones(predictions.shape, dtype=bool) if counted is None else counted
    mean = predictions.mean(axis=0, where=counted)
    return ErrorParts(mean, (targets - mean) ** 2, ((predictions - mean) ** 2).mean(axis=0, where=counted))


class Ensemble:
    """One form fitted to each of many samples, for every complexity up to `most`."""

    def __init__(self, form: Form, samples: Sequence[Points], most: int, progress: Progress) -> None:
        self._families = []
        for number, points in enumerate(samples):
            progress(number / len(samples))
            self._families.append(family_of(form, points, most))

    def predictions(self, complexity: int, x: Floats) -> Floats:
        """A row for each sample."""
        values = np.array([family.curve(complexity)(x) for family in self._families])
        return np.asarray(np.clip(np.nan_to_num(values, nan=_FARTHEST), -_FARTHEST, _FARTHEST))

    def not_unique(self, complexity: int) -> int:
        """The samples that have too few points for it."""
        return sum(not family.curve(complexity).is_unique for family in self._families)


def bootstrap(
    points: Points, size: int, samples: int, seed: int, groups: Ints | None = None
) -> tuple[list[Points], Mask]:
    """Samples drawn with replacement, and for each of them the rows that it lacks.

    Groups are drawn whole until the sample is full, and it lacks only the rows of other groups.
    """
    units = np.arange(len(points)) if groups is None else np.unique(groups, return_inverse=True)[1]
    sizes = np.bincount(units)
    in_order = np.argsort(units, kind="stable")
    starts = np.cumsum(sizes) - sizes
    drawn = []
    for number in range(samples):
        picks = np.random.default_rng((seed, number)).integers(len(sizes), size=size)
        picks = picks[: np.cumsum(sizes[picks]).searchsorted(size) + 1]
        own = sizes[picks]
        places = np.repeat(starts[picks] - (np.cumsum(own) - own), own) + np.arange(own.sum())
        drawn.append(in_order[places[:size]])
    unseen = np.array([np.bincount(units[rows], minlength=len(sizes))[units] == 0 for rows in drawn])
    return [points.take(rows) for rows in drawn], unseen
