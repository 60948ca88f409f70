"""How rare a mean is among random draws from a population: Cramér's rate function.

The normal curve takes one outlier for a sensation. This knows the population's own tails.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, weights_of

_TILTS = np.geomspace(1e-5, 1e4, 300)
_BINS_PER_FOLD = 100
_FINEST = 0.01
"""Bins are even within this many standard deviations of the mean, and widen in step beyond."""


@dataclass(frozen=True, eq=False)
class Rarity:
    """n draws reach a mean with a chance of at most exp(−n · rate). The rate's slope is the tilt."""

    means: Floats
    tilts: Floats
    rates: Floats

    @classmethod
    def of(cls, values: Floats, counts: Ints | None) -> "Rarity":
        """The values are in standard deviations."""
        weights = weights_of(counts, len(values))
        bins = np.floor(_BINS_PER_FOLD * np.arcsinh(values / _FINEST)).astype(np.int64)
        sizes, sums = (np.bincount(bins - bins.min(), each) for each in (weights, weights * values))
        sizes, levels = sizes[sizes > 0], sums[sizes > 0] / sizes[sizes > 0]
        tilts = np.concatenate((-_TILTS[::-1], [0], _TILTS))
        exponents = np.outer(tilts, levels)
        tilted = sizes * np.exp(exponents - exponents.max(axis=1, keepdims=True))
        means = np.maximum.accumulate((tilted * levels).sum(axis=1) / tilted.sum(axis=1))
        areas = np.append(0, np.cumsum(np.diff(means) * (tilts[1:] + tilts[:-1]) / 2))
        return cls(means, tilts, areas - areas[len(_TILTS)])

    def rate(self, means: Floats) -> Floats:
        """The tilt is straight between the knots, so the rate is convex, as the true one is."""
        means = np.clip(means, self.means[0], self.means[-1])
        knot = self.means.searchsorted(means, "right") - 1
        slope = (self.tilts[knot] + np.interp(means, self.means, self.tilts)) / 2
        return np.asarray(self.rates[knot] + (means - self.means[knot]) * slope)
