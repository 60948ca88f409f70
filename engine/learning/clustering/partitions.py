"""Points parted into clusters, with each cluster's size and inertia."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.clustering import kmeans


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters are numbered from the largest down, unless their centres were placed by hand."""

    centres: Floats
    labels: Ints
    """By point. It is −1 outside the sample of a hierarchy."""
    sizes: Ints
    inertias: Floats
    means: Floats
    """NaN for a cluster that is empty."""

    @property
    def k(self) -> int:
        return len(self.centres)

    @property
    def inertia(self) -> float:
        return float(self.inertias.sum())


def largest_first(weights: Floats, centres: Floats, labels: Ints) -> tuple[Floats, Ints]:
    """The centres and the labels, numbered from the largest cluster down."""
    order = np.lexsort((*centres.T[::-1], -np.bincount(labels, weights, len(centres))))
    return centres[order], np.argsort(order)[labels]


def tally_clusters(points: Floats, weights: Floats, centres: Floats, labels: Ints) -> Partition:
    """The partition of labelled points, with each cluster's size, inertia and mean."""
    k = len(centres)
    return Partition(
        centres,
        labels,
        np.bincount(labels, weights, k).round().astype(np.int64),
        kmeans.inertias(points, weights, labels, centres),
        kmeans.means_of(points, weights, labels, k),
    )


def inertia_around_the_mean(points: Floats, weights: Floats) -> float:
    """The weighted sum of squared distances to one centre."""
    return float(weights @ ((points - weights @ points / weights.sum()) ** 2).sum(axis=1))
