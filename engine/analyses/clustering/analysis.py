"""The Clusters panel: k-means, which can assign new rows, and a hierarchy, which describes these."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.analyses.clustering import charts as cluster_charts
from engine.analyses.clustering import cluster_map
from engine.analyses.clustering import computation as clustering
from engine.analyses.clustering import dendrogram as cluster_dendrogram
from engine.analyses.clustering import sentences as cluster_words
from engine.analyses.clustering import tables as cluster_tables
from engine.analyses.clustering.computation import (
    Partition,
    partition_of,
    placed_in,
    silhouettes_of,
    tree_of,
    trials_of,
)
from engine.analyses.clustering.descriptions import comparison_of, descriptions_of, label_of, label_options
from engine.analyses.clustering.feature_space import FeatureSpace, candidates_of, kept_space, space_of
from engine.analyses.clustering.gestures import respond
from engine.analyses.clustering.settings import ClusterTab, ClusterView, Method
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import columns_table
from engine.charts import Chart
from engine.data.column_profiles import Flaw
from engine.data.numeric_columns import columns_of
from engine.findings import Finding, Need, Offer, Table
from engine.formatting import shortest
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal

METHOD_NAMES = {Method.K_MEANS: "Predictive: k-means", Method.HIERARCHY: "Descriptive: hierarchy"}


def analyse(project: Project, tabs: Sequence[ClusterTab] | None = None) -> Finding:
    """With the charts and tables of the tab on show, unless other tabs are named."""
    view, dataset = project.clusters, project.dataset
    if dataset is None:
        text = "Open a table with columns of numbers to find the rows that are alike."
        return Finding(need=Need(text, (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    columns = features_table(project)
    try:
        space = space_of(project)
    except Refusal as refusal:
        if not columns.row_count:
            return Finding(
                need=Need(str(refusal), (Offer.OPEN_FILE, Offer.CHOOSE_COLUMNS, Offer.OPEN_EXAMPLE))
            )
        return Finding(tables=(columns,), invitation=Need(str(refusal), ()))
    partition = partition_of(space, view)
    widths, descriptions = silhouettes_of(space, partition), descriptions_of(project, space, partition)
    best = partition_of(space, replace(view, placed=None)) if placed_in(space, view) else None
    parts = [_tab(project, space, partition, tab) for tab in ([view.shown_tab] if tabs is None else tabs)]
    return Finding(
        cluster_words.headline(space, view, partition),
        tuple(cluster_words.quality(space, view, partition, widths, best)),
        (*cluster_words.notes(project, space, partition), *(note for each in parts for note in each.notes)),
        tuple(chart for each in parts for chart in each.charts),
        (
            cluster_tables.clusters_table(space, partition, descriptions, widths, project.row_view.cluster),
            *(table for each in parts for table in each.tables),
            columns,
            cluster_tables.rows_table(dataset, clustering.row_clusters(project)),
        ),
        asides=tuple(aside for each in parts for aside in each.asides),
        invitation=parts[0].invitation if len(parts) == 1 else None,
    )


def sketch(project: Project) -> Finding | None:
    """What can follow a drag without a pass over the rows: the charts, and the headline if it is quick.

    None if even that has to wait for `prepare`.
    """
    view, space = project.clusters, kept_space(project)
    if space is None or space.shelf.find("plane", None) is None:
        return None
    if view.shown_tab is ClusterTab.CHOICE:
        trials = space.shelf.find("trials", clustering.trials_key(view))
        return trials and Finding(charts=cluster_charts.trial_charts(trials, view.k))
    if view.shown_tab is ClusterTab.DENDROGRAM and (tree := space.shelf.find("tree", view.linkage)):
        cut = clustering.cut_of(space, tree, clustering.clusters_in(tree, view))
        return Finding(cluster_words.headline(space, view, cut), charts=(_dendrogram(project, space),))
    centres = clustering.kept_centres(space, view) if view.shown_tab is ClusterTab.MAP else None
    if centres is None:
        return None
    headline = "" if space.is_sampled else cluster_words.headline(space, view, partition_of(space, view))
    return Finding(headline, charts=(cluster_map.regions_chart(space, centres),))


def prepare(project: Project, progress: Progress) -> None:
    view = project.clusters
    with suppress(Refusal):
        space = space_of(project, part(progress, 0, 0.15))
        partition = partition_of(space, view, part(progress, 0.15, 0.5))
        if placed_in(space, view):
            partition_of(space, replace(view, placed=None), part(progress, 0.5, 0.55))
        silhouettes_of(space, partition, part(progress, 0.55, 0.6))
        descriptions_of(project, space, partition, part(progress, 0.6, 0.7))
        cluster_map.plane_of(space)
        label_options(project)
        if view.shown_tab is ClusterTab.CHOICE:
            trials_of(space, view, part(progress, 0.7, 1))


def groundwork(project: Project) -> Hashable:
    tab = project.clusters.shown_tab
    further = tab is ClusterTab.CHOICE, tab is ClusterTab.LABEL and label_of(project)
    return project.dataset and (clustering.groundwork(project), further)


def features_table(project: Project) -> Table:
    return columns_table(candidates_of(project), project.clusters)


def cut_text(project: Project) -> str:
    """Empty while k sets the cut."""
    return "" if project.clusters.cut is None else shortest(project.clusters.cut)


def is_placed(project: Project) -> bool:
    """Whether the centres on show were placed by hand."""
    space = kept_space(project)
    return bool(space and placed_in(space, project.clusters))


def _tab(project: Project, space: FeatureSpace, partition: Partition, tab: ClusterTab) -> Finding:
    view, labels = project.clusters, partition.labels[space.sample]
    is_k_means = view.method is Method.K_MEANS
    match tab:
        case ClusterTab.MAP:
            chart = (
                cluster_map.regions_chart(space, partition.centres)
                if is_k_means
                else cluster_map.dots_chart(space, labels, partition.centres)
            )
            return Finding(notes=tuple(cluster_map.map_notes(space, has_regions=is_k_means)), charts=(chart,))
        case ClusterTab.DENDROGRAM:
            return Finding(charts=(_dendrogram(project, space),))
        case ClusterTab.CHOICE:
            trials = trials_of(space, view)
            return Finding(
                charts=cluster_charts.trial_charts(trials, view.k),
                tables=(cluster_tables.trials_table(trials),),
                asides=tuple(cluster_words.choice(trials)),
            )
        case ClusterTab.SILHOUETTES:
            if (widths := silhouettes_of(space, partition)) is None:
                return Finding(invitation=Need("Silhouettes take at least two clusters with rows.", ()))
            return Finding(charts=(cluster_charts.silhouette_chart(space, labels, widths),))
        case ClusterTab.PROFILES:
            return Finding(
                charts=(cluster_charts.profile_chart(space, partition),),
                tables=(cluster_tables.profiles_table(space, partition, can_move=is_k_means),),
            )
    try:
        comparison = comparison_of(project, space, partition)
    except Refusal as refusal:
        return Finding(invitation=Need(str(refusal), ()))
    return Finding(
        charts=(cluster_charts.classes_chart(comparison, space.noun),),
        tables=(cluster_tables.comparison_table(comparison),),
        asides=tuple(cluster_words.agreement(space, comparison)),
    )


def _dendrogram(project: Project, space: FeatureSpace) -> Chart:
    names = space.shelf.keep("leaves", None, lambda: _leaf_names(project, space))
    return cluster_dendrogram.dendrogram(space, tree_of(space, project.clusters), project.clusters, names)


def _leaf_names(project: Project, space: FeatureSpace) -> tuple[str, ...]:
    """For few points: each one's first row, by its id or its line, and how many more there are."""
    dataset = project.own_dataset
    if dataset is None or len(space.points) > cluster_dendrogram.MOST_NAMED:
        return ()
    ids = [dataset.column(each.name) for each in columns_of(dataset) if each.flaw is Flaw.ID]
    _, firsts, sizes = np.unique(space.places, return_index=True, return_counts=True)
    return tuple(
        (ids[0].text_at(row) if ids else dataset.place(row)) + f" +{size - 1}" * (size > 1)
        for row, size in zip(space.rows[firsts].tolist(), sizes.tolist(), strict=True)
    )


def _is_used(project: Project) -> bool:
    return project.clusters != ClusterView() or project.row_view.cluster is not None


ANALYSIS = Analysis(
    "clusters",
    "Clusters",
    analyse,
    respond,
    groundwork=groundwork,
    prepare=prepare,
    in_report=_is_used,
    uses_evidence=False,
    for_report=lambda project: analyse(project, project.clusters.tabs),
)
