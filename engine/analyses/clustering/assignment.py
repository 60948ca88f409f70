"""Gives each row of another file the nearest centre."""

from collections.abc import Sequence

import numpy as np

from engine.analyses.clustering.computation import cluster_inputs, gathered, partition_rows
from engine.analyses.clustering.customers import customers_in
from engine.analyses.clustering.feature_space import FeatureSpace, FeatureValues, widths_of
from engine.analyses.clustering.names import typed_names
from engine.analyses.clustering.selection import with_clusters
from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.common.annotations import Annotated
from engine.blocks import blocks
from engine.data.dataset import Dataset
from engine.data.feature_columns import check_scale, has, holds_percentages
from engine.data.numeric_columns import finite_numbers
from engine.data.roles import Roles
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
    own, customers = gathered(inputs)
    if customers:
        new = _customers_of(new, inputs.space.roles)
    space, partition = partition_rows(own, part(progress, 0, 0.7))
    _check_columns(own.dataset, space, new)
    columns = [
        space.levels[name].places(new.column(name)) if name in space.levels else finite_numbers(new, name)
        for name in space.columns
    ]
    features = FeatureValues(columns, widths_of(space.columns, space.levels))
    labels = np.full(new.rows, -1, dtype=np.int8)
    for block in blocks(new.rows, len(space.names)):
        progress(0.7 + 0.3 * block.start / new.rows)
        values = features.at(block)
        is_whole = ~np.isnan(values).any(axis=1)
        labels[block][is_whole] = kmeans.nearest(space.points_at(values[is_whole]), partition.centres)
    assigned = int(np.count_nonzero(labels >= 0))
    noun = customers.noun if customers else "row"
    outcome = f"Assigned {plural(assigned, noun)} to the nearest centre."
    if assigned < new.rows:
        outcome += f" Left without a cluster, for a missing value: {plural(new.rows - assigned, noun)}."
    names = typed_names(project.settings(ClusterSettings), space, partition)
    return Annotated(with_clusters(new, labels, names), outcome)


def _customers_of(new: Dataset, roles: Roles) -> Dataset:
    needed = filter(None, (roles.basket, roles.item, roles.item_list, roles.quantity, roles.group))
    _check_has(new, list(needed))
    return customers_in(
        new, roles.renamed(lambda name: new.column(name).name if has(new, name) else None)
    ).table


def _check_has(new: Dataset, names: Sequence[str]) -> None:
    if lacking := [quoted(name) for name in names if not has(new, name)]:
        raise Refusal(
            f"{quoted(new.source.name)} lacks {join_words(lacking)}, which the clusters are made from."
        )


def _check_columns(own: Dataset, space: FeatureSpace, new: Dataset) -> None:
    _check_has(new, space.columns)
    for name in (each for each in space.columns if each not in space.levels):
        if (name in space.dates) != bool(dates_in(new.column(name))) and new.column(name).missing < new.rows:
            raise Refusal(f"The column {quoted(name)} holds dates in only one of the two files.")
        check_scale(new.column(name), new, had_percentages=holds_percentages(own.column(name)))
