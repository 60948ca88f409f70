"""Clusters a feature space: by k-means, by centres placed by hand, or by cutting a hierarchy."""

from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.settings import MAX_CLUSTERS, ClusterSettings, InitialCentres, Method
from engine.arrays import Floats, frozen
from engine.cache import weak_lru_cache
from engine.learning.clustering import kmeans
from engine.learning.clustering.hierarchy import Hierarchy, Linkage, hierarchy_of
from engine.learning.clustering.partitions import Partition, largest_first, tally_clusters
from engine.learning.clustering.scores import mean_silhouette, silhouettes
from engine.progress import Progress, no_progress, part

MAX_TRIED = 10


@dataclass(frozen=True)
class ElbowPoint:
    """One number of clusters, tried on the sample."""

    k: int
    inertia_left: float
    """As a share of the scatter around one centre."""
    silhouette: float | None


@dataclass(frozen=True)
class ClusterSpec:
    """All that the clusters of a feature space depend on."""

    k: int
    linkage: Linkage | None = None
    """None for k-means."""
    cut: float | None = None
    initial_centres: InitialCentres | None = None

    @classmethod
    def of(cls, settings: ClusterSettings) -> "ClusterSpec":
        """The settings that the chosen method heeds."""
        if settings.method is Method.HIERARCHY:
            return cls(settings.k, settings.linkage, settings.cut)
        return cls(settings.k, initial_centres=settings.initial_centres)


def cut_of(space: FeatureSpace, tree: Hierarchy, k: int) -> Partition:
    """The partition that a cut into k clusters leaves, largest cluster first."""
    labels = tree.labels(k)
    weights = space.weights[space.sample]
    centres = kmeans.means_of(space.sampled, weights, labels, k)
    return tally_clusters(space.sampled, weights, *largest_first(weights, centres, labels))


def initial_centres_in(space: FeatureSpace, spec: ClusterSpec) -> InitialCentres | None:
    """The centres that were placed by hand, while they apply."""
    initial_centres = spec.initial_centres
    fits = (
        initial_centres
        and initial_centres.features == space.names
        and len(initial_centres.centres) <= len(space.points)
    )
    return initial_centres if fits else None


def clusters_in(tree: Hierarchy, spec: ClusterSpec) -> int:
    """How many clusters a hierarchy is cut into."""
    return min(spec.k if spec.cut is None else tree.clusters_at(spec.cut), tree.points, MAX_CLUSTERS)


@weak_lru_cache(size=len(Linkage))
def hierarchy_in(space: FeatureSpace, linkage: Linkage, *, progress: Progress = no_progress) -> Hierarchy:
    """The hierarchy of the space's sample."""
    return hierarchy_of(space.sampled, space.weights[space.sample], linkage, progress)


@weak_lru_cache(size=4)
def partition_of(space: FeatureSpace, spec: ClusterSpec, *, progress: Progress = no_progress) -> Partition:
    """The cluster of every point."""
    points = space.points
    weights = space.weights
    if spec.linkage:
        tree = hierarchy_in(space, spec.linkage, progress=progress)
        cut = cut_of(space, tree, clusters_in(tree, spec))
        labels = np.full(len(points), -1)
        labels[space.sample] = cut.labels
        return replace(cut, labels=labels)
    if initial_centres := initial_centres_in(space, spec):
        start = space.points_at(np.array(initial_centres.centres))
        centres, labels = kmeans.lloyd(points, weights, start, progress, initial_centres.steps)
    else:
        start = _start(space, min(spec.k, len(points)), progress=part(progress, 0, 0.4))
        centres, labels = largest_first(
            weights, *kmeans.lloyd(points, weights, start, part(progress, 0.4, 1))
        )
    return tally_clusters(points, weights, centres, labels)


@weak_lru_cache(size=3)
def silhouettes_of(
    space: FeatureSpace, partition: Partition, *, progress: Progress = no_progress
) -> Floats | None:
    """The silhouette of each point of the sample. None with one cluster."""
    return silhouettes(space.sampled, space.sample_weights, partition.labels[space.sample], progress)


@weak_lru_cache(size=1 + len(Linkage))
def elbow_points(
    space: FeatureSpace, linkage: Linkage | None, *, progress: Progress = no_progress
) -> tuple[ElbowPoint, ...]:
    """The inertia and the mean silhouette of the sample in each number of clusters."""
    points = space.sampled
    weights = space.sample_weights
    most = min(MAX_TRIED, len(space.sample))
    tried: list[tuple[float, float | None]] = []
    for k in range(1, most + 1):
        own = part(progress, (k - 1) / most, k / most)
        if linkage:
            labels = hierarchy_in(space, linkage, progress=own).labels(k)
        else:
            labels = kmeans.nearest(points, _start(space, k, progress=part(own, 0, 0.7)))
        inertia = kmeans.inertias(points, weights, labels, kmeans.means_of(points, weights, labels, k)).sum()
        tried.append(
            (inertia, mean_silhouette(silhouettes(points, weights, labels, part(own, 0.7, 1)), weights))
        )
    return tuple(ElbowPoint(k, left / (tried[0][0] or 1), width) for k, (left, width) in enumerate(tried, 1))


@weak_lru_cache(size=2)
def row_clusters(space: FeatureSpace, partition: Partition, rows: int) -> Floats:
    """Each row's cluster, counted from 1. NaN if it is in none."""
    numbers = np.full(rows, np.nan)
    numbers[space.rows] = np.append(np.arange(1, partition.k + 1), np.nan)[partition.labels[space.places]]
    return frozen(numbers)


@weak_lru_cache(size=MAX_CLUSTERS)
def _start(space: FeatureSpace, k: int, *, progress: Progress) -> Floats:
    return kmeans.best_centres(space.sampled, space.sample_weights, k, space.seed, progress)
