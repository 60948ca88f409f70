"""`isoline cluster`: groups the rows by k-means, or by a hierarchy."""

from argparse import Namespace
from dataclasses import asdict, replace

import numpy as np

from engine.analyses.annotations import with_nearest_centres
from engine.analyses.clustering import analysis as clusters
from engine.analyses.clustering import computation as clustering
from engine.analyses.clustering.descriptions import comparison_of, descriptions_of
from engine.analyses.clustering.feature_space import FeatureSpace, space_of
from engine.analyses.clustering.settings import MOST_CLUSTERS, ClusterTab, ClusterView, Method
from engine.cli.output import Json, as_json, as_text
from engine.cli.reading import read_given, read_like
from engine.cli.values import column_name, named_and_dropped, seeded, whole
from engine.data.dataset import Dataset
from engine.data.feature_columns import is_numeric
from engine.data.roles import Roles
from engine.export.files import save_new_rows, save_report, save_table
from engine.export.formats import TABLE_FORMATS, format_of
from engine.formatting import quoted
from engine.learning.clustering.hierarchy import Linkage
from engine.learning.clustering.scores import adjusted_rand
from engine.project.project import Project
from engine.refusal import Refusal


def run(given: Namespace) -> str:
    project = _project(given)
    space = space_of(project)
    partition = clustering.partition_of(space, project.clusters)
    if given.label:
        comparison_of(project, space, partition)  # A label that cannot be compared is refused at once.
    tabs = [ClusterTab.PROFILES, *[ClusterTab.LABEL] * bool(given.label), *[ClusterTab.CHOICE] * given.try_k]
    finding, outcome = clusters.analyse(project, tabs), []
    if given.assign:
        outcome.append(
            save_new_rows(
                project, with_nearest_centres(project, read_like(given.assign, project, given)), given.out
            )
        )
    elif given.out and (table := finding.table("clustered")):
        save_table(project, table, given.out)
    if given.report:
        save_report(project, given.report)
    finding = replace(finding, notes=(*finding.notes, *outcome))
    if not given.json:
        return as_text([finding])
    return as_json(
        {**_json(project, space, partition, given), "verdict": finding.headline, "notes": finding.notes}
    )


def _project(given: Namespace) -> Project:
    k = whole("--k", given.k, 1, MOST_CLUSTERS)
    if given.out:
        format_of(given.out, TABLE_FORMATS)
    if given.assign and not given.out:
        raise Refusal("--assign needs a file to write the rows to. Name one with --out.")
    project, dataset = seeded(Project(), given), read_given(given)
    label, count = column_name(dataset, given.label), column_name(dataset, given.count)
    roles = Roles(label, count=count, ignore_case=given.ignore_case)
    named, dropped = named_and_dropped(given, dataset, roles)
    _check_numeric(dataset, named)
    view = ClusterView(
        Method.HIERARCHY if given.linkage else Method.K_MEANS,
        k,
        not given.no_scale,
        named=named,
        dropped=dropped,
        linkage=Linkage(given.linkage or "ward"),
        adds_column=True,
    )
    return replace(project, dataset=dataset, bare_roles=roles, clusters=view)


def _check_numeric(dataset: Dataset, named: frozenset[str]) -> None:
    for name in sorted(named):
        if not is_numeric(dataset.column(name), dataset.settled):
            raise Refusal(
                f"The column {quoted(name)} is a category, and distances take numbers. "
                "Compare the clusters with it by --label."
            )


def _json(project: Project, space: FeatureSpace, partition: clustering.Partition, given: Namespace) -> Json:
    dataset, widths = project.dataset, clustering.silhouettes_of(space, partition)
    assert dataset is not None
    rows = int(np.count_nonzero(partition.labels[space.places] >= 0))
    result: Json = {
        "rows": rows,
        "left_out": dataset.left_out(rows),
        "features": space.names,
        "sizes": partition.sizes.tolist(),
        "scatter": partition.scatter,
        "silhouette": None if widths is None else float(np.average(widths, weights=space.sample_weights)),
        "centres": space.values_at(partition.centres).tolist(),
        "descriptions": [
            each
            and {
                "conditions": sorted(map(str, each.conditions)),
                "recall": each.recall,
                "precision": each.precision,
            }
            for each in descriptions_of(project, space, partition)
        ],
    }
    if given.label:
        found = comparison_of(project, space, partition)
        result["table"] = [dict(zip(found.classes, own, strict=True)) for own in found.table.tolist()]
        result["adjusted_rand"] = adjusted_rand(found.table)
    if given.try_k:
        result["trials"] = [asdict(each) for each in clustering.trials_of(space, project.clusters)]
    return result
