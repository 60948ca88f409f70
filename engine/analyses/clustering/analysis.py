"""The Clusters panel: k-means, which can assign new rows, and a hierarchy, which describes these."""

from collections.abc import Sequence
from dataclasses import replace

from engine.analyses.clustering import charts, cluster_map, dendrogram, sentences, tables
from engine.analyses.clustering.clusters import ClusterSpec, clusters_in, cut_of, partition_of
from engine.analyses.clustering.computation import (
    ClusterInputs,
    ClusterResult,
    Clusters,
    cluster_inputs,
    compute_clusters,
)
from engine.analyses.clustering.descriptions import LabelComparison, label_of
from engine.analyses.clustering.features import CLUSTER
from engine.analyses.clustering.gestures import known_centres, respond, same_space, shown_k
from engine.analyses.clustering.names import names_of, typed_names
from engine.analyses.clustering.selection import ClusterSelection, cluster_column
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab, Method, has_used_clusters
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import columns_table
from engine.data.options import Kind
from engine.findings import Action, EmptyState, Finding
from engine.progress import Progress, no_progress
from engine.project.project import Project
from engine.refusal import Refusal

METHOD_NAMES = {Method.K_MEANS: "k-means", Method.HIERARCHY: "hierarchical clustering"}


def present(
    project: Project, result: ClusterResult | None, tabs: Sequence[ClusterTab] | None = None
) -> Finding:
    """The clusters, with the charts and tables of the tab on show unless other tabs are named."""
    settings = project.settings(ClusterSettings)
    dataset = project.dataset
    if dataset is None or result is None:
        text = "Open a table to find the rows that are alike."
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    columns = columns_table(result.profiles, settings)
    found = result.found
    if isinstance(found, Refusal):
        if not columns.row_count and not result.inputs.space.by_customer:
            return Finding(
                empty_state=EmptyState(
                    str(found), (Action.OPEN_FILE, Action.CHOOSE_COLUMNS, Action.OPEN_EXAMPLE)
                )
            )
        return Finding(tables=(columns,), invitation=EmptyState(str(found), ()))
    selection = project.selection
    opened = selection.number if isinstance(selection, ClusterSelection) else None
    names = names_of(settings, found.space, found.partition)
    parts = [_tab(found, names, tab) for tab in ([settings.shown_tab] if tabs is None else tabs)]
    summary = sentences.summary(found.space, found.spec, found.hierarchy, found.partition, found)
    evidence = summary.subhead, sentences.range_of_rates(found.rates, names), sentences.advice_on_k(found)
    return replace(
        summary,
        subhead=" ".join(filter(None, evidence)),
        sentences=tuple(sentences.tightness(found)),
        notes=(*sentences.notes(result, found), *(note for each in parts for note in each.notes)),
        charts=tuple(chart for each in parts for chart in each.charts),
        tables=(
            tables.clusters_table(found, names, opened),
            *(table for each in parts for table in each.tables),
            tables.descriptions_table(found.space, found.partition, found.descriptions, found.silhouettes),
            columns,
            tables.rows_table(
                result.table if result.customers else dataset,
                found.row_labels,
                typed_names(settings, found.space, found.partition),
            ),
        ),
        asides=tuple(aside for each in parts for aside in each.asides),
        invitation=parts[0].invitation if len(parts) == 1 else None,
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """The map or the dendrogram, and the profiles."""
    tabs = [ClusterTab.MAP, ClusterTab.PROFILES]
    if project.settings(ClusterSettings).method is Method.HIERARCHY:
        tabs[0] = ClusterTab.DENDROGRAM
    return with_tabs(project, tabs, progress)


def other_views(project: Project, progress: Progress) -> Finding:
    """The charts and tables of the tabs that the report's section leaves out."""
    tabs = [ClusterTab.CHOICE, ClusterTab.SILHOUETTES, ClusterTab.LABEL]
    if project.settings(ClusterSettings).method is Method.HIERARCHY:
        tabs.insert(0, ClusterTab.MAP)
    finding = with_tabs(project, tabs, progress)
    own = tuple(each for each in finding.tables if each.key in ("how-many", "against-label"))
    return Finding(sentences=finding.asides, charts=finding.charts, tables=own)


def with_tabs(project: Project, tabs: Sequence[ClusterTab], progress: Progress = no_progress) -> Finding:
    """The finding with several tabs at once."""
    return present(project, compute_clusters(cluster_inputs(project, tabs), progress), tabs)


def sketch(project: Project, last: ClusterResult | None) -> Finding | None:
    """What can follow a drag from the last result: the charts, and the headline if it is quick."""
    settings = project.settings(ClusterSettings)
    spec = ClusterSpec.of(settings)
    found = same_space(project, last)
    if last is None or found is None or spec.linkage is not last.inputs.spec.linkage:
        return None
    space = found.space
    if spec.chooses_k:
        spec = replace(spec, k=found.partition.k)
    if settings.shown_tab is ClusterTab.CHOICE and found.elbow:
        return Finding(charts=charts.elbow_charts(found.elbow, shown_k(project, last)))
    if settings.shown_tab is ClusterTab.DENDROGRAM and (tree := found.hierarchy):
        cut = cut_of(space, tree, clusters_in(tree, spec))
        chart = dendrogram.dendrogram(space, tree, spec, found.leaf_names)
        return replace(sentences.summary(space, spec, tree, cut), charts=(chart,))
    centres = known_centres(project, last) if settings.shown_tab is ClusterTab.MAP else None
    if centres is None:
        return None
    said = Finding() if space.is_sampled else sentences.summary(space, spec, None, partition_of(space, spec))
    return replace(said, charts=(cluster_map.regions_chart(space, found.projection, centres),))


def label_options(project: Project, result: ClusterResult) -> list[str]:
    """The columns that the clusters can be compared with."""
    return [name for name in result.table.names if name == label_of(project) or name in result.class_columns]


def _tab(found: Clusters, names: Sequence[str], tab: ClusterTab) -> Finding:
    spec = found.spec
    space = found.space
    partition = found.partition
    tree = found.hierarchy
    labels = partition.labels[space.sample]
    match tab:
        case ClusterTab.MAP:
            chart = (
                cluster_map.dots_chart(space, found.projection, labels, partition.centres)
                if tree
                else cluster_map.regions_chart(space, found.projection, partition.centres)
            )
            return Finding(
                notes=tuple(cluster_map.map_notes(space, found.projection, has_regions=tree is None)),
                charts=(chart,),
            )
        case ClusterTab.DENDROGRAM if tree:
            return Finding(charts=(dendrogram.dendrogram(space, tree, spec, found.leaf_names),))
        case ClusterTab.CHOICE:
            return Finding(
                charts=charts.elbow_charts(found.elbow, spec.k if spec.cut is None else partition.k),
                tables=(tables.elbow_table(found.elbow),),
                asides=tuple(sentences.choice(found.elbow)),
            )
        case ClusterTab.SILHOUETTES:
            if found.silhouettes is None:
                return Finding(invitation=EmptyState("Silhouettes take at least two clusters with rows.", ()))
            return Finding(charts=(charts.silhouette_chart(space, labels, found.silhouettes),))
        case ClusterTab.PROFILES:
            return Finding(
                charts=(charts.profile_chart(space, partition, names),),
                tables=(tables.profiles_table(space, partition, can_move=tree is None),),
            )
    if not isinstance(found.comparison, LabelComparison):
        return Finding(invitation=EmptyState(str(found.comparison), ()))
    return Finding(
        charts=(charts.classes_chart(found.comparison, space.noun),),
        tables=(tables.comparison_table(found.comparison),),
        asides=tuple(sentences.agreement(space, found.comparison)),
    )


ANALYSIS: Analysis[ClusterInputs | None, ClusterResult | None] = Analysis(
    key="clusters",
    title="Clusters",
    inputs=cluster_inputs,
    compute=compute_clusters,
    present=present,
    respond=respond,
    settings=(ClusterSettings,),
    selections=(ClusterSelection,),
    added_columns=cluster_column,
    added_names=lambda project: {CLUSTER: Kind.NUMBER},
    in_report=lambda project: has_used_clusters(project) or isinstance(project.selection, ClusterSelection),
    for_report=for_report,
    other_views=other_views,
)
