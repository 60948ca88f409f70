"""The Clusters panel's tables."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine.analyses.clustering.charts import best_trial, standing, telling_features
from engine.analyses.clustering.computation import Partition, Trial, with_clusters
from engine.analyses.clustering.descriptions import Comparison, Description
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.rows import analysis as rows
from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.values.dates import date_text
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import amount, clipped, fixed, percent
from engine.palette import Tone
from engine.project.project import Project

CLUSTER = "cluster "
COORDINATE = "coordinate "
TRIAL = "trial "
MOST_LISTED = 60

_SILHOUETTE = (
    "The mean of (b − a)/max(a, b): a is a row's mean distance within its cluster, and b to the next"
)
_LAST_DATE = 2e11


def clusters_table(
    space: FeatureSpace,
    partition: Partition,
    descriptions: Sequence[Description | None],
    widths: Floats | None,
    opened: int | None,
) -> Table:
    labels, lines = partition.labels[space.sample], []
    for cluster, (size, found) in enumerate(zip(partition.sizes.tolist(), descriptions, strict=True)):
        own, number = labels == cluster, cluster + 1
        width = (
            float(np.average(widths[own], weights=space.sample_weights[own]))
            if widths is not None and own.any()
            else None
        )
        text = (
            found.text
            if found
            else "empty"
            if not size
            else "all"
            if size == partition.sizes.sum()
            else "no description"
        )
        why = (
            "the sample has none of its rows"
            if size and widths is not None
            else "it takes two clusters with rows"
        )
        lines.append(
            [
                Cell(
                    f"{number}: {text}",
                    hint=f"{text}. Click for the cluster's rows.",
                    swatch=cluster,
                    strong=number == opened,
                    action=f"{CLUSTER}{cluster}",
                ),
                number_cell(size),
                *(
                    number_cell(share, percent, undefined_when="there is no description")
                    for share in ((found.recall, found.precision) if found else (None, None))
                ),
                number_cell(width, fixed, undefined_when=why),
            ]
        )
    headers = [
        Header(
            "Cluster, roughly", hint="The subgroup of up to three conditions that is most like the cluster"
        ),
        Header(f"{space.noun.capitalize()}s", True),
        Header("Recall", True, "The share of the cluster that meets the description"),
        Header("Precision", True, "Of the rows that meet the description, the share that is in the cluster"),
        Header("Silhouette", True, _SILHOUETTE),
    ]
    return Table.of("clusters", "Clusters", headers, lines)


def profiles_table(space: FeatureSpace, partition: Partition, *, can_move: bool) -> Table:
    features, gaps = (
        telling_features(space, partition, MOST_LISTED),
        np.nan_to_num(standing(space, partition)),
    )
    values, lines = space.values_at(np.vstack((partition.centres, space.mean))).tolist(), []
    for place in features:
        is_date = space.names[place] in space.dates
        cells = [
            _value_cell(own[place], is_date, space.deviations[place] * space.units[place]) for own in values
        ]
        for cluster, gap in enumerate(gaps[:, place].tolist()):
            cells[cluster] = replace(
                cells[cluster], tint=min(abs(gap) / 6, 0.35), fill=Tone.ACCENT if gap > 0 else Tone.ALERT
            )
            if can_move and not is_date:
                hint, action = "Type to move this centre.", f"{COORDINATE}{cluster} {place}"
                cells[cluster] = replace(cells[cluster], hint=hint, action=action, editable=True)
        lines.append([Cell(space.names[place]), *cells])
    lines.append(
        [Cell("Scatter", muted=True), *map(number_cell, (*partition.scatters.tolist(), partition.scatter))]
    )
    headers = [
        Header("Centre of cluster" if can_move else "Mean in cluster"),
        *(Header(str(n + 1), True) for n in range(partition.k)),
        Header("All", True),
    ]
    cut_short = f": the {MOST_LISTED} features that differ most" * (len(features) < len(space.names))
    return Table.of("centres", f"{'Centres' if can_move else 'Means'}{cut_short}", headers, lines)


def trials_table(trials: Sequence[Trial]) -> Table:
    best = best_trial(trials)
    lines = [
        [
            Cell(str(each.k), each.k, action=f"{TRIAL}{each.k}"),
            number_cell(each.scatter_left, percent),
            number_cell(each.silhouette, fixed, undefined_when="it takes two clusters", strong=each is best),
        ]
        for each in trials
    ]
    headers = [
        Header("Clusters"),
        Header("Scatter left", True, "As a share of the scatter around one centre"),
        Header("Silhouette", True, _SILHOUETTE),
    ]
    return Table.of("how-many", "Each number of clusters", headers, lines)


def comparison_table(comparison: Comparison) -> Table:
    lines = [
        [
            Cell(str(cluster + 1), action=f"{CLUSTER}{cluster}", hint="Click for the cluster's rows."),
            *(
                replace(number_cell(n, strong=0 < n == max(own)), tint=0.3 * n / max(sum(own), 1))
                for n in own
            ),
        ]
        for cluster, own in enumerate(comparison.table.tolist())
    ]
    headers = [Header("Cluster"), *(Header(clipped(name, 20), True, name) for name in comparison.classes)]
    return Table.of("against-label", f"Clusters against {clipped(comparison.column)}", headers, lines)


def rows_table(dataset: Dataset, numbers: Floats) -> Table:
    """For export."""
    table = rows.analyse(Project(with_clusters(dataset, numbers))).tables[0]
    return replace(table, key="clustered", title="Rows with their clusters", in_report=False)


def _value_cell(value: float, is_date: bool, deviation: float) -> Cell:
    """With enough digits to tell the clusters apart."""
    if is_date and abs(value) < _LAST_DATE:
        return Cell(date_text(value // 86_400 * 86_400 if deviation > 10 * 86_400 else value))
    further = int(np.clip(np.log10(abs(value) / deviation), 0, 12)) if value and deviation else 0
    return number_cell(
        0.0 if abs(value) < 1e-12 * deviation else value, lambda each: amount(each, 3 + further)
    )
