"""`isoline cluster`: groups the rows by k-means, or by a hierarchy."""

from argparse import Namespace
from dataclasses import replace
from functools import partial

import numpy as np

from engine.analyses.clustering import analysis as clusters
from engine.analyses.clustering.assignment import with_nearest_centres
from engine.analyses.clustering.computation import ClusterResult, cluster_inputs, compute_clusters, of_lines
from engine.analyses.clustering.customers import buyer_noun, customers_in, is_a_till
from engine.analyses.clustering.descriptions import label_of
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab, Method
from engine.arrays import Floats
from engine.commands.options import chosen, column_name, named_and_dropped, parsed, seeded
from engine.commands.reading import read_given, read_like, with_row_roles_given
from engine.commands.result import as_float
from engine.commands.results.clustering import Clustering
from engine.data.dataset import Dataset
from engine.data.feature_columns import has
from engine.data.import_preview import suggested_baskets
from engine.data.roles import Roles
from engine.export.files import save_new_rows, save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.findings import Finding
from engine.learning.clustering.hierarchy import Linkage
from engine.learning.clustering.scores import adjusted_rand, mean_silhouette
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.report import ReportSettings
from engine.refusal import Refusal, accepted, attempt


def run(given: Namespace) -> Clustering:
    """Clusters the rows, and writes them or another file's with their clusters if that is asked for."""
    project = _project(given)
    tabs = [ClusterTab.PROFILES]
    if given.label:
        tabs.append(ClusterTab.LABEL)
    if given.try_k:
        tabs.append(ClusterTab.CHOICE)
    result, finding = _clustered(project, tabs)
    if given.assign is not None:
        assigned = with_nearest_centres(project, read_like(given.assign, project, given))
        finding = replace(finding, notes=(*finding.notes, save_new_rows(project, assigned, given.out)))
    elif given.out and (table := finding.table("clustered")):
        save_table(project, table, given.out)
    return _result(project, result, finding)


def result_for(project: Project) -> Clustering:
    """A saved project's clusters, against its label if it has one."""
    tabs = [ClusterTab.PROFILES, *([ClusterTab.LABEL] if label_of(project) else [])]
    return _result(project, *_clustered(project, tabs))


def _clustered(project: Project, tabs: list[ClusterTab]) -> tuple[ClusterResult, Finding]:
    result = compute_clusters(cluster_inputs(project, tabs), no_progress)
    if result is None:
        raise Refusal("There are no rows to cluster.")
    found = accepted(result.found)
    if found.rates is None:
        accepted(found.comparison)  # Before any file is written.
    return result, clusters.present(project, result, tabs)


def _result(project: Project, result: ClusterResult, finding: Finding) -> Clustering:
    found = accepted(result.found)
    comparison = None if isinstance(found.comparison, Refusal) else found.comparison
    space = found.space
    partition = found.partition
    rows = int(np.count_nonzero(of_lines(found.row_labels, result.customers) >= 0))
    return Clustering(
        project=project,
        findings=lambda: [finding],
        rows=rows,
        left_out=result.inputs.dataset.left_out(rows),
        unit=space.noun,
        features=space.columns,
        sizes=partition.sizes.tolist(),
        scatter=partition.inertia,
        silhouette=mean_silhouette(found.silhouettes, space.sample_weights),
        centre_values=[_centre(space, each) for each in space.values_at(partition.centres)],
        traits=[
            [{"feature": each.name, "mean": each.value, "overall": each.overall} for each in own]
            for own in found.traits
        ],
        rates=found.rates.values if found.rates and not found.rates.commonest else None,
        descriptions=[
            {
                "conditions": sorted(map(str, each.conditions)),
                "recall": each.recall,
                "precision": each.precision,
            }
            if each
            else None
            for each in found.descriptions
        ],
        table=[dict(zip(comparison.classes, own, strict=True)) for own in comparison.table.tolist()]
        if comparison
        else [],
        adjusted_rand=as_float(adjusted_rand(comparison.table)) if comparison else None,
        trials=[
            {"k": each.k, "scatter_left": each.inertia_left, "silhouette": each.silhouette}
            for each in found.elbow
        ],
        verdict=finding.headline,
        notes=finding.notes,
    )


def _centre(space: FeatureSpace, values: Floats) -> list[float | str | None]:
    """By feature. A category has its commonest value."""
    own = [values[np.array(space.sources) == name] for name in space.columns]
    return [
        space.levels[name].values[each.argmax()] if name in space.levels else float(each[0])
        for name, each in zip(space.columns, own, strict=True)
    ]


def _project(given: Namespace) -> Project:
    k = parsed("--k", given.k, ClusterSettings.k.parse)
    if given.out:
        format_of(given.out, TABLE_FORMATS)
    if given.assign is not None and not given.out:
        raise Refusal("--assign needs a file to write the rows to. Name one with --out.")
    project = seeded(Project(), given)
    dataset = read_given(given)
    till = _till_roles(given, dataset)
    table = customers_in(dataset, till).table if till else dataset
    label = column_name(table, given.label)
    roles = till or with_row_roles_given(
        given, dataset, Roles(label, ignore_case=given.ignore_case), given.features
    )
    named, dropped = named_and_dropped(given, table, roles)
    settings = ClusterSettings(
        method=Method.HIERARCHY if given.linkage else Method.K_MEANS,
        k=k,
        scales=not given.no_scale,
        named=named,
        dropped=dropped,
        linkage=chosen({each.value: each for each in Linkage}, given.linkage or "ward", "linkage"),
        label=label if till else None,
        adds_column=True,
    )
    report = project.settings(ReportSettings).with_section("rules", is_wanted=False)
    return replace(project, data=Data(dataset, roles)).with_settings(settings, *([report] if till else []))


def _till_roles(given: Namespace, dataset: Dataset) -> Roles | None:
    """Those of a till export, unless the options are about its lines."""
    roles = None if given.plain or given.count or given.weight else suggested_baskets(dataset)
    if roles is None or not is_a_till(roles):
        return None
    roles = replace(
        roles,
        group=column_name(dataset, given.group) or roles.group,
        time=column_name(dataset, given.time),
        ignore_case=given.ignore_case,
    )
    names = [*given.features, *given.drop, *filter(None, [given.label])]
    customers = attempt(partial(customers_in, dataset, roles))
    if any(
        has(dataset, name) and (isinstance(customers, Refusal) or not has(customers.table, name))
        for name in names
    ):
        return None
    given.taken.append(
        f"Clustered the till export's {buyer_noun(roles)}s. To cluster its rows, give --plain."
    )
    return roles
