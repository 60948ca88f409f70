"""A project's clusters: by k-means, by centres placed by hand, or by cutting a hierarchy."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np

from engine.analyses.clustering.feature_space import FeatureSpace, space_key, space_of
from engine.analyses.clustering.settings import MOST_CLUSTERS, ClusterView, Method, Placed
from engine.analyses.rows.added_columns import CLUSTER
from engine.arrays import Floats, Ints, frozen
from engine.data.dataset import Dataset, NumberColumn, unused_name
from engine.data.feature_columns import check_scale, has, holds_percentages
from engine.data.numeric_columns import finite_numbers
from engine.data.values.dates import dates_in
from engine.formatting import listed, quoted
from engine.learning.clustering import kmeans
from engine.learning.clustering.hierarchy import Hierarchy, hierarchy_of
from engine.learning.clustering.scores import silhouettes
from engine.progress import Progress, part, unwatched
from engine.project.project import Project
from engine.refusal import Refusal

MOST_TRIED = 10


@dataclass(frozen=True, eq=False)
class Partition:
    """Clusters are numbered from the largest down, unless their centres were placed by hand."""

    centres: Floats
    labels: Ints
    """By point. It is −1 outside the sample of a hierarchy."""
    sizes: Ints
    scatters: Floats
    means: Floats
    """NaN for a cluster that is empty."""

    @property
    def k(self) -> int:
        return len(self.centres)

    @property
    def scatter(self) -> float:
        return float(self.scatters.sum())


@dataclass(frozen=True)
class Trial:
    """One number of clusters, tried on the sample."""

    k: int
    scatter_left: float
    """As a share of the scatter around one centre."""
    silhouette: float | None


def groundwork(project: Project) -> Hashable:
    return project.own_dataset and (project.own_dataset, space_key(project), _settings(project.clusters))


def placed_in(space: FeatureSpace, view: ClusterView) -> Placed | None:
    """The centres that were placed by hand, while they apply."""
    placed = view.placed if view.method is Method.K_MEANS else None
    fits = placed and placed.features == space.names and len(placed.centres) <= len(space.points)
    return placed if fits else None


def tree_of(space: FeatureSpace, view: ClusterView, progress: Progress = unwatched) -> Hierarchy:
    def make() -> Hierarchy:
        return hierarchy_of(space.sampled, space.weights[space.sample], view.linkage, progress)

    return space.shelf.keep("tree", view.linkage, make, 4)


def clusters_in(tree: Hierarchy, view: ClusterView) -> int:
    return min(view.k if view.cut is None else tree.clusters_at(view.cut), tree.points, MOST_CLUSTERS)


def partition_of(space: FeatureSpace, view: ClusterView, progress: Progress = unwatched) -> Partition:
    return space.shelf.keep("partition", _settings(view), lambda: _partition(space, view, progress), 4)


def kept_centres(space: FeatureSpace, view: ClusterView) -> Floats | None:
    """None if it would take a pass over the rows to know them."""
    if (placed := placed_in(space, view)) and not placed.steps:
        return space.points_at(np.array(placed.centres))
    centres: Floats | None = space.shelf.find("centres", _settings(view))
    return centres


def cut_of(space: FeatureSpace, tree: Hierarchy, k: int) -> Partition:
    labels, weights = tree.labels(k), space.weights[space.sample]
    centres = kmeans.means_of(space.sampled, weights, labels, k)
    return _tallied(space.sampled, weights, *_largest_first(weights, centres, labels))


def silhouettes_of(
    space: FeatureSpace, partition: Partition, progress: Progress = unwatched
) -> Floats | None:
    """For the points of the sample."""

    def make() -> list[Floats | None]:
        return [silhouettes(space.sampled, space.sample_weights, partition.labels[space.sample], progress)]

    return space.shelf.keep("silhouettes", partition, make)[0]


def trials_key(view: ClusterView) -> Hashable:
    return view.method is Method.HIERARCHY and view.linkage


def trials_of(space: FeatureSpace, view: ClusterView, progress: Progress = unwatched) -> tuple[Trial, ...]:
    def make() -> tuple[Trial, ...]:
        points, weights, most = space.sampled, space.sample_weights, min(MOST_TRIED, len(space.sample))
        tried: list[tuple[float, float | None]] = []
        for k in range(1, most + 1):
            own = part(progress, (k - 1) / most, k / most)
            if view.method is Method.HIERARCHY:
                labels = tree_of(space, view, own).labels(k)
            else:
                labels = kmeans.nearest(points, _start(space, k, part(own, 0, 0.7)))
            scatter = kmeans.scatters(
                points, weights, labels, kmeans.means_of(points, weights, labels, k)
            ).sum()
            widths = silhouettes(points, weights, labels, part(own, 0.7, 1))
            tried.append((scatter, None if widths is None else float(np.average(widths, weights=weights))))
        return tuple(Trial(k, left / (tried[0][0] or 1), width) for k, (left, width) in enumerate(tried, 1))

    return space.shelf.keep("trials", trials_key(view), make, 5)


def row_clusters(project: Project, progress: Progress = unwatched) -> Floats:
    """Each row's cluster, counted from 1. NaN if it is in none."""
    space, dataset = space_of(project, part(progress, 0, 0.3)), project.dataset
    partition = partition_of(space, project.clusters, part(progress, 0.3, 1))
    assert dataset is not None

    def make() -> Floats:
        numbers = np.full(dataset.rows, np.nan)
        numbers[space.rows] = np.append(np.arange(1, partition.k + 1), np.nan)[partition.labels[space.places]]
        return frozen(numbers)

    return space.shelf.keep("rows", partition, make, 2)


def with_clusters(dataset: Dataset, numbers: Floats) -> Dataset:
    return replace(dataset, columns=(NumberColumn(unused_name(CLUSTER, dataset), numbers), *dataset.columns))


def assigned(project: Project, new: Dataset, progress: Progress = unwatched) -> Floats:
    """The nearest centre to each row of another file, under the open file's scaling."""
    if project.clusters.method is not Method.K_MEANS:
        raise Refusal("A hierarchy describes its own rows, and cannot assign others. Use k-means.")
    space = space_of(project, part(progress, 0, 0.3))
    if lacking := [quoted(name) for name in space.names if not has(new, name)]:
        raise Refusal(f"{quoted(new.source.name)} lacks {listed(lacking)}, which the clusters are made from.")
    for name in space.names:
        if (name in space.dates) != bool(dates_in(new.column(name))) and new.column(name).missing < new.rows:
            raise Refusal(f"The column {quoted(name)} holds dates in only one of the two files.")
        had_percentages = project.dataset is not None and holds_percentages(project.dataset.column(name))
        check_scale(new.column(name), new, had_percentages=had_percentages)
    centres = partition_of(space, project.clusters, part(progress, 0.3, 1)).centres
    values = np.column_stack([finite_numbers(new, name) for name in space.names])
    is_whole, numbers = ~np.isnan(values).any(axis=1), np.full(new.rows, np.nan)
    numbers[is_whole] = kmeans.nearest(space.points_at(values[is_whole]), centres) + 1
    return frozen(numbers)


def _settings(view: ClusterView) -> Hashable:
    return (view.k, view.placed) if view.method is Method.K_MEANS else (view.k, view.linkage, view.cut)


def _start(space: FeatureSpace, k: int, progress: Progress) -> Floats:
    def make() -> Floats:
        return kmeans.best_centres(space.sampled, space.sample_weights, k, space.seed, progress)

    return space.shelf.keep("start", k, make, MOST_CLUSTERS)


def _partition(space: FeatureSpace, view: ClusterView, progress: Progress) -> Partition:
    points, weights = space.points, space.weights
    if view.method is Method.HIERARCHY:
        tree = tree_of(space, view, progress)
        cut, labels = cut_of(space, tree, clusters_in(tree, view)), np.full(len(points), -1)
        labels[space.sample] = cut.labels
        return replace(cut, labels=labels)
    if placed := placed_in(space, view):
        start = space.points_at(np.array(placed.centres))
        centres, labels = kmeans.settled(points, weights, start, progress, placed.steps)
    else:
        start = _start(space, min(view.k, len(points)), part(progress, 0, 0.4))
        centres, labels = _largest_first(
            weights, *kmeans.settled(points, weights, start, part(progress, 0.4, 1))
        )
    # A drag starts from these at every step, however many partitions it leaves behind.
    space.shelf.keep("centres", _settings(view), lambda: centres, 1000)
    return _tallied(points, weights, centres, labels)


def _largest_first(weights: Floats, centres: Floats, labels: Ints) -> tuple[Floats, Ints]:
    order = np.lexsort((*centres.T[::-1], -np.bincount(labels, weights, len(centres))))
    return centres[order], np.argsort(order)[labels]


def _tallied(points: Floats, weights: Floats, centres: Floats, labels: Ints) -> Partition:
    k = len(centres)
    return Partition(
        centres,
        labels,
        np.bincount(labels, weights, k).round().astype(np.int64),
        kmeans.scatters(points, weights, labels, centres),
        kmeans.means_of(points, weights, labels, k),
    )
