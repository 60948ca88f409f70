"""Rows of one patient or customer are alike, so they tell less than as many independent rows."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask, weights_of
from engine.mining.population import Population


@dataclass(frozen=True, eq=False)
class Dependence:
    """The units that rows belong to, and the target's correlation within them."""

    units: Ints
    weights: Floats
    cells: Ints
    """These three are by row."""
    sizes: Floats
    """By unit."""
    correlation: float
    """Of the target between two cases of one unit, by the analysis of variance."""

    @classmethod
    def of(cls, population: Population, units: Ints) -> "Dependence":
        """Estimates the correlation within units, by analysis of variance."""
        units = np.unique(units, return_inverse=True)[1]
        total = population.total
        weights = weights_of(population.counts, len(units))
        sizes, sums = (
            np.bincount(units, each).astype(np.float64) for each in (weights, weights * population.values)
        )
        correlation = 0.0
        count = len(sizes)
        if 1 < count < total:
            between = float(np.sum((sums - sizes * population.mean) ** 2 / sizes))
            within = max(total * population.variance - between, 0) / (total - count)
            between = between / (count - 1)
            usual = (total - float(sizes @ sizes) / total) / (count - 1)
            correlation = max(between - within, 0) / ((between + (usual - 1) * within) or 1)
        return cls(units, weights, population.cells, sizes, correlation)

    def inflation(self, cover: Mask) -> float:
        """Moulton's factor: how many times its usual variance a subgroup's gap from the rest has."""
        inside = np.bincount(self.units, self.weights * cover[self.cells], len(self.sizes))
        share = inside.sum() / self.sizes.sum()
        clumping = np.sum((inside - share * self.sizes) ** 2) / (inside.sum() * (1 - share) or 1)
        return max(1.0, 1 + self.correlation * (float(clumping) - 1))
