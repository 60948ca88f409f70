"""Clusters a feature space: by k-means, by centres placed by hand, or by cutting a hierarchy."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.settings import MAX_CLUSTERS, ClusterSettings, InitialCentres, Method
from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.learning.clustering import kmeans
from engine.learning.clustering.hierarchy import Hierarchy, Linkage, hierarchy_of
from engine.learning.clustering.partitions import Partition, RowLabels, cluster_sums
from engine.learning.clustering.scores import mean_silhouette, silhouettes
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

MAX_TRIED = 10


@dataclass(frozen=True)
class ElbowPoint:
    """One number of clusters, tried on the sample."""

    k: int
    inertia_left: float
    """As a share of the inertia around one centre."""
    silhouette: float | None
    error: float = 0
    """The standard error of that mean."""


@dataclass(frozen=True)
class ClusterSpec:
    """All that the clusters of a feature space depend on."""

    k: int
    linkage: Linkage | None = None
    """None for k-means."""
    cut: float | None = None
    initial_centres: InitialCentres | None = None
    chooses_k: bool = False
    """By the silhouette. `with_k` then gives k its value."""

    @classmethod
    def of(cls, settings: ClusterSettings) -> "ClusterSpec":
        """The settings that the chosen method heeds."""
        k = settings.k or 1
        if settings.method is Method.HIERARCHY:
            return cls(
                k, settings.linkage, settings.cut, chooses_k=settings.k is None and settings.cut is None
            )
        return cls(k, initial_centres=settings.initial_centres, chooses_k=settings.k is None)


def cut_of(space: FeatureSpace, tree: Hierarchy, k: int) -> Partition:
    """The partition that a cut into k clusters leaves, largest cluster first."""
    labels = tree.labels(k)
    weights = space.sample_weights
    centres = kmeans.means_of(space.sampled, weights, labels, k)
    sums = cluster_sums(space.sampled, weights, space.point_cases[space.sample], centres, labels)
    return Partition.of(centres, labels, sums).largest_first()


def initial_centres_in(space: FeatureSpace, spec: ClusterSpec) -> InitialCentres | None:
    """The centres that were placed by hand, while they apply."""
    placed = spec.initial_centres
    applies = placed and placed.features == space.names and len(placed.centres) <= len(space.points)
    return placed if applies else None


def clusters_in(tree: Hierarchy, spec: ClusterSpec) -> int:
    """How many clusters a hierarchy is cut into."""
    return min(spec.k if spec.cut is None else tree.clusters_at(spec.cut), tree.points, MAX_CLUSTERS)


@weak_lru_cache(size=len(Linkage))
def hierarchy_in(space: FeatureSpace, linkage: Linkage, *, progress: Progress = no_progress) -> Hierarchy:
    """The hierarchy of the space's sample."""
    return hierarchy_of(space.sampled, space.sample_weights, linkage, progress)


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
    if placed := initial_centres_in(space, spec):
        start = space.points_at(np.array(placed.centres))
        centres, labels = kmeans.lloyd(points, weights, start, part(progress, 0, 0.5), placed.steps)
    else:
        start = _start(space, min(spec.k, len(points)), progress=part(progress, 0, 0.3))
        centres, labels = kmeans.lloyd(points, weights, start, part(progress, 0.3, 0.5))
    if space.has_every_point:
        found = Partition.of(
            centres, labels, cluster_sums(points, weights, space.point_cases, centres, labels)
        )
    else:
        found = _on_all_rows(space, centres, labels, part(progress, 0.5, 1))
    return found if placed else found.largest_first()


def _on_all_rows(space: FeatureSpace, centres: Floats, labels: Ints, progress: Progress) -> Partition:
    """Gives every row the nearest of the centres that were fitted to a sample."""
    row_labels = np.full(len(space.is_used), -1, dtype=np.int8)

    def sums(rows: Ints) -> Floats:
        points = space.row_points(rows)
        row_labels[rows] = own = kmeans.nearest(points, centres)
        return cluster_sums(points, space.row_masses[rows], space.row_cases[rows], centres, own)

    return Partition.of(centres, labels, space.over_rows(sums, max(centres.shape), progress), row_labels)


@weak_lru_cache(size=3)
def silhouettes_of(
    space: FeatureSpace, partition: Partition, *, progress: Progress = no_progress
) -> Floats | None:
    """The silhouette of each point of the sample. None with one cluster."""
    labels = partition.labels[space.sample]
    return silhouettes(space.sampled, space.sample_weights, space.case_weights, [labels], progress)[0]


@weak_lru_cache(size=1 + len(Linkage))
def elbow_points(
    space: FeatureSpace, linkage: Linkage | None, *, progress: Progress = no_progress
) -> tuple[ElbowPoint, ...]:
    """The inertia and the mean silhouette of the sample in each number of clusters."""
    points = space.sampled
    weights = space.sample_weights
    ks = range(1, min(MAX_TRIED, len(space.sample)) + 1)
    if linkage:
        tree = hierarchy_in(space, linkage, progress=part(progress, 0, 0.8))
        labelings = [tree.labels(k) for k in ks]
    else:

        def labels_for(k: int) -> Ints:
            share = 0.8 * (k - 1) / len(ks)
            return kmeans.nearest(points, _start(space, k, progress=part(progress, share, share)))

        labelings = in_parallel(labels_for, ks, part(progress, 0, 0.8))
    inertias = [
        kmeans.inertias(points, weights, labels, kmeans.means_of(points, weights, labels, k)).sum()
        for k, labels in enumerate(labelings, start=1)
    ]
    widths = silhouettes(points, weights, space.case_weights, labelings, part(progress, 0.8, 1))
    return tuple(
        ElbowPoint(k, inertia / (inertias[0] or 1), mean_silhouette(own, weights), _error(own, space))
        for k, (inertia, own) in enumerate(zip(inertias, widths, strict=True), start=1)
    )


def _error(widths: Floats | None, space: FeatureSpace) -> float:
    if widths is None:
        return 0
    weights = space.sample_weights
    squares = (widths - np.average(widths, weights=weights)) ** 2
    return float(np.sqrt(weights * space.case_weights @ squares) / weights.sum())


def best_elbow_point(elbow: Sequence[ElbowPoint]) -> ElbowPoint | None:
    """The number of clusters with the highest silhouette. None if none has one."""
    scored = [each for each in elbow if each.silhouette is not None]
    return max(scored, key=lambda each: each.silhouette or 0, default=None)


def with_k(space: FeatureSpace, spec: ClusterSpec, progress: Progress = no_progress) -> ClusterSpec:
    """With k chosen, if that was left open: the least that the silhouette cannot tell from the best."""
    if not spec.chooses_k:
        return spec
    if initial_centres := initial_centres_in(space, spec):
        return replace(spec, k=len(initial_centres.centres))
    elbow = elbow_points(space, spec.linkage, progress=progress)
    if (best := best_elbow_point(elbow)) is None:
        return spec
    enough = (best.silhouette or 0) - best.error
    return replace(
        spec, k=next(each.k for each in elbow if each.silhouette is not None and each.silhouette >= enough)
    )


@weak_lru_cache(size=2)
def row_labels(space: FeatureSpace, partition: Partition) -> RowLabels:
    """Each row's cluster."""
    if partition.row_labels is not None:
        return partition.row_labels
    return np.append(partition.labels, -1).astype(np.int8)[space.places]


@weak_lru_cache(size=MAX_CLUSTERS)
def _start(space: FeatureSpace, k: int, *, progress: Progress) -> Floats:
    return kmeans.best_centres(space.sampled, space.sample_weights, k, space.seed, progress)
