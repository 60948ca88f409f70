"""Points parted into clusters, with each cluster's size and inertia."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.learning.clustering import kmeans

RowLabels = NDArray[np.int8]
"""Each row's cluster, counted from 0. It is −1 for a row in none."""


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters are numbered from the largest down, unless their centres were placed by hand."""

    centres: Floats
    labels: Ints
    """By point. It is −1 outside the sample of a hierarchy."""
    sizes: Ints
    """In cases."""
    masses: Floats
    """The same, under any sampling weights."""
    inertias: Floats
    means: Floats
    """NaN for a cluster that is empty."""
    row_labels: RowLabels | None = None
    """Where the points are a sample, and every row was given its nearest centre."""

    @classmethod
    def of(
        cls, centres: Floats, labels: Ints, sums: Floats, row_labels: RowLabels | None = None
    ) -> "Partition":
        """From the `cluster_sums` of all that it holds."""
        sizes, masses, inertias = sums.T[:3]
        means = sums[:, 3:] / np.where(masses > 0, masses, np.nan)[:, None]
        return cls(centres, labels, sizes.round().astype(np.int64), masses, inertias, means, row_labels)

    @property
    def k(self) -> int:
        return len(self.centres)

    @property
    def inertia(self) -> float:
        return float(self.inertias.sum())

    def largest_first(self) -> "Partition":
        """The same clusters, numbered from the largest down."""
        order = np.lexsort((*self.centres.T[::-1], -self.masses))
        numbers = np.append(np.argsort(order), -1)
        return Partition(
            centres=self.centres[order],
            labels=numbers[self.labels],
            sizes=self.sizes[order],
            masses=self.masses[order],
            inertias=self.inertias[order],
            means=self.means[order],
            row_labels=None if self.row_labels is None else numbers.astype(np.int8)[self.row_labels],
        )


def cluster_sums(points: Floats, weights: Floats, cases: Floats, centres: Floats, labels: Ints) -> Floats:
    """A row for each cluster: its cases, its mass, its inertia, and then the weighted sum of its points."""
    masses, sums = kmeans.totals_of(points, weights, labels, len(centres))
    inertias = kmeans.inertias(points, weights, labels, centres)
    return np.column_stack((np.bincount(labels, cases, len(centres)), masses, inertias, sums))


def inertia_around_the_mean(points: Floats, weights: Floats) -> float:
    """The weighted sum of squared distances to one centre."""
    return float(weights @ ((points - weights @ points / weights.sum()) ** 2).sum(axis=1))
