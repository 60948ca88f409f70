"""Gives each row of another file the nearest centre."""

import numpy as np

from engine.analyses.clustering.clusters import partition_of
from engine.analyses.clustering.computation import cluster_inputs
from engine.analyses.clustering.feature_space import FeatureSpace, space_of
from engine.analyses.clustering.selection import with_clusters
from engine.analyses.common.annotations import Annotated
from engine.arrays import frozen
from engine.data.dataset import Dataset
from engine.data.feature_columns import check_scale, has, holds_percentages
from engine.data.numeric_columns import finite_numbers
from engine.data.values.dates import dates_in
from engine.formatting import join_words, plural, quoted
from engine.learning.clustering import kmeans
from engine.progress import Progress, no_progress, part
from engine.project.project import Project
from engine.refusal import Refusal


def with_nearest_centres(project: Project, new: Dataset, progress: Progress = no_progress) -> Annotated:
    """The new rows, each with its cluster under the open file's scaling."""
    inputs = cluster_inputs(project, ())
    if inputs is None:
        raise Refusal("Open a table to cluster its rows.")
    if inputs.spec.linkage:
        raise Refusal("A hierarchy describes its own rows, and cannot assign others. Use k-means.")
    space = space_of(inputs.dataset, inputs.space, progress=part(progress, 0, 0.3))
    _check_columns(inputs.dataset, space, new)
    centres = partition_of(space, inputs.spec, progress=part(progress, 0.3, 1)).centres
    values = np.column_stack([finite_numbers(new, name) for name in space.names])
    is_whole = ~np.isnan(values).any(axis=1)
    numbers = np.full(new.rows, np.nan)
    numbers[is_whole] = kmeans.nearest(space.points_at(values[is_whole]), centres) + 1
    assigned = int(is_whole.sum())
    outcome = f"Assigned {plural(assigned, 'row')} to the nearest centre."
    if assigned < new.rows:
        outcome += f" Left without a cluster, for a missing value: {plural(new.rows - assigned, 'row')}."
    return Annotated(with_clusters(new, frozen(numbers)), outcome)


def _check_columns(own: Dataset, space: FeatureSpace, new: Dataset) -> None:
    if lacking := [quoted(name) for name in space.names if not has(new, name)]:
        raise Refusal(
            f"{quoted(new.source.name)} lacks {join_words(lacking)}, which the clusters are made from."
        )
    for name in space.names:
        if (name in space.dates) != bool(dates_in(new.column(name))) and new.column(name).missing < new.rows:
            raise Refusal(f"The column {quoted(name)} holds dates in only one of the two files.")
        check_scale(new.column(name), new, had_percentages=holds_percentages(own.column(name)))
