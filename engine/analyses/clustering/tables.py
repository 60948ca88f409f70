"""The Clusters panel's tables."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from engine.analyses.clustering.actions import Centre, ChooseK, Rename
from engine.analyses.clustering.charts import telling_features
from engine.analyses.clustering.clusters import ElbowPoint, best_elbow_point
from engine.analyses.clustering.computation import Clusters
from engine.analyses.clustering.descriptions import Description, LabelComparison
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.selection import ClusterSelection, with_clusters
from engine.analyses.clustering.traits import LabelRates, standing
from engine.analyses.common.row_table import RowTable, row_headers
from engine.arrays import Floats
from engine.data.dataset import Dataset
from engine.data.values.dates import date_text
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import fixed, format_number, percent, plural, truncate
from engine.learning.clustering.partitions import Partition, RowLabels
from engine.palette import Tone
from engine.terms import term

MAX_LISTED = 60

_SILHOUETTE = (
    "The mean of (b − a)/max(a, b): a is a row's mean distance within its cluster, and b to the next"
)
_DESCRIPTION = "The subgroup of up to three conditions that is most like the cluster"
_LAST_DATE = 2e11


def clusters_table(found: Clusters, names: Sequence[str], opened: int | None) -> Table:
    """A row for each cluster: its name, its size, its traits and its rate of the label."""
    noun = found.space.noun
    sizes = found.partition.sizes.tolist()
    shares = (found.partition.masses / found.partition.masses.sum()).tolist()
    traits = [
        "; ".join(each.text for each in own) or ("near the average in every feature" if size else "empty")
        for own, size in zip(found.traits, sizes, strict=True)
    ]
    rates = [_rate_cell(found.rates, cluster) for cluster in range(len(sizes))] if found.rates else []
    lines = []
    for cluster, size in enumerate(sizes):
        rows = ClusterSelection(cluster + 1)
        lines.append(
            [
                Cell(
                    names[cluster],
                    hint=f"Cluster {cluster + 1}. Click to type a name.",
                    swatch=cluster,
                    strong=True,
                    action=Rename(cluster),
                    editable=True,
                ),
                number_cell(size),
                number_cell(shares[cluster], percent),
                Cell(
                    traits[cluster],
                    hint=f"{traits[cluster]}. Click for the cluster's rows.",
                    strong=cluster + 1 == opened,
                    action=rows,
                ),
                *rates[cluster : cluster + 1],
            ]
        )
    headers = [
        Header("Name", hint="Click a name to change it"),
        Header(f"{noun.capitalize()}s", True),
        Header("Share", True),
        Header(
            "Traits (here vs overall)", hint="The means and shares in which the cluster differs most from all"
        ),
        *(
            [Header(found.rates.title, True, "Among those of the cluster that have a value")]
            if found.rates
            else []
        ),
    ]

    def sentence(row: int) -> str:
        rate = f" {found.rates.title}: {rates[row].text}." if found.rates else ""
        return f"{names[row]} has {plural(sizes[row], noun)} ({percent(shares[row])}): {traits[row]}.{rate}"

    return replace(Table.of("clusters", "Clusters", headers, lines), sentence_of=sentence)


def _rate_cell(rates: LabelRates, cluster: int) -> Cell:
    value = rates.values[cluster]
    cell = number_cell(
        value, percent if rates.is_share else format_number, undefined_when="no row has a value"
    )
    if rates.commonest and value is not None:
        return Cell(f"{truncate(rates.commonest[cluster], 14)}, {cell.text}")
    highest = max((each for each in rates.values if each is not None), default=None)
    return replace(cell, strong=value is not None and value == highest and len(rates.values) > 1)


def descriptions_table(
    space: FeatureSpace,
    partition: Partition,
    descriptions: Sequence[Description | None],
    widths: Floats | None,
) -> Table:
    """How well a few conditions pick out each cluster, and its silhouette."""
    labels = partition.labels[space.sample]
    sizes = partition.sizes.tolist()
    lines = []
    for cluster, (size, found) in enumerate(zip(sizes, descriptions, strict=True)):
        own = labels == cluster
        width = None
        if widths is not None and own.any():
            width = float(np.average(widths[own], weights=space.sample_weights[own]))
        why = (
            "the sample has none of its rows"
            if size and widths is not None
            else "it takes two clusters with rows"
        )
        lines.append(
            [
                Cell(
                    f"{cluster + 1}: {_described(found, size, sum(sizes))}",
                    swatch=cluster,
                    action=ClusterSelection(cluster + 1),
                ),
                *(
                    number_cell(share, percent, undefined_when="there is no description")
                    for share in ((found.recall, found.precision) if found else (None, None))
                ),
                number_cell(width, fixed, undefined_when=why),
            ]
        )
    headers = [
        Header("Closest rule", hint=_DESCRIPTION),
        Header(term("Recall"), True, "The share of the cluster that meets the rule"),
        Header(term("Precision"), True, "Of the rows that meet the rule, the share that is in the cluster"),
        Header("Silhouette", True, _SILHOUETTE),
    ]
    return Table.of("descriptions", "A rule for each cluster", headers, lines)


def _described(found: Description | None, size: int, total: int) -> str:
    if found:
        return found.text
    if not size:
        return "empty"
    return "all" if size == total else "no description"


def profiles_table(space: FeatureSpace, partition: Partition, *, can_move: bool) -> Table:
    """Each cluster's mean in the features that differ most. With `can_move` they can be typed over."""
    features = telling_features(space, partition, MAX_LISTED)
    gaps = np.nan_to_num(standing(space, partition))
    values = space.values_at(np.vstack((partition.centres, space.mean))).tolist()
    lines = []
    for place in features:
        is_date = space.names[place] in space.dates
        cells = [
            _value_cell(own[place], is_date, space.deviations[place] * space.units[place]) for own in values
        ]
        if space.is_level[place]:
            cells = [number_cell(round(own[place], 9) + 0.0, percent) for own in values]
        elif space.is_logged[place]:
            cells = [number_cell(own[place]) for own in values]
        for cluster, gap in enumerate(gaps[:, place].tolist()):
            cells[cluster] = replace(
                cells[cluster], tint=min(abs(gap) / 6, 0.35), fill=Tone.ACCENT if gap > 0 else Tone.ALERT
            )
            if can_move and not is_date and not space.is_level[place]:
                hint = "Type to move this centre."
                action = Centre(cluster, place)
                cells[cluster] = replace(cells[cluster], hint=hint, action=action, editable=True)
        lines.append([Cell(space.names[place]), *cells])
    lines.append(
        [
            Cell("Sum of squares", muted=True),
            *map(number_cell, (*partition.inertias.tolist(), partition.inertia)),
        ]
    )
    headers = [
        Header("Centre of cluster" if can_move else "Mean in cluster"),
        *(Header(str(n + 1), True) for n in range(partition.k)),
        Header("All", True),
    ]
    cut_short = f": the {MAX_LISTED} features that differ most" if len(features) < len(space.names) else ""
    return Table.of("centres", f"{'Centres' if can_move else 'Means'}{cut_short}", headers, lines)


def elbow_table(elbow: Sequence[ElbowPoint]) -> Table:
    """The inertia and the silhouette at each number of clusters."""
    best = best_elbow_point(elbow)
    lines = [
        [
            Cell(str(each.k), each.k, action=ChooseK(each.k)),
            number_cell(round(1 - each.inertia_left, 12), percent),
            number_cell(each.silhouette, fixed, undefined_when="it takes two clusters", strong=each is best),
        ]
        for each in elbow
    ]
    headers = [
        Header("Clusters"),
        Header("Variance explained", True, "1 − the sum of squares within the clusters over the total"),
        Header("Silhouette", True, _SILHOUETTE),
    ]
    return Table.of("how-many", "Each number of clusters", headers, lines)


def comparison_table(comparison: LabelComparison) -> Table:
    """The cases by cluster and class."""
    lines = [
        [
            Cell(
                str(cluster + 1), action=ClusterSelection(cluster + 1), hint="Click for the cluster's rows."
            ),
            *(
                replace(number_cell(n, strong=0 < n == max(own)), tint=0.3 * n / max(sum(own), 1))
                for n in own
            ),
        ]
        for cluster, own in enumerate(comparison.table.tolist())
    ]
    headers = [Header("Cluster"), *(Header(truncate(name, 20), True, name) for name in comparison.classes)]
    return Table.of("against-label", f"Clusters against {truncate(comparison.column)}", headers, lines)


def rows_table(dataset: Dataset, labels: RowLabels, names: Sequence[str]) -> Table:
    """For export. The added columns are as long as the data, so they are made only then."""
    whole = cache(lambda: RowTable(with_clusters(dataset, labels, names), None, None))
    return Table(
        "clustered",
        "Rows with their clusters",
        row_headers(with_clusters(dataset, labels[:0], names), False),
        dataset.rows,
        lambda row, column: whole().cell(row, column),
        lambda: whole().batches(),
        in_report=False,
    )


def _value_cell(value: float, is_date: bool, deviation: float) -> Cell:
    """With enough digits to tell the clusters apart."""
    if is_date and abs(value) < _LAST_DATE:
        return Cell(date_text(value // 86_400 * 86_400 if deviation > 10 * 86_400 else value))
    further = int(np.clip(np.log10(abs(value) / deviation), 0, 12)) if value and deviation else 0
    return number_cell(
        0.0 if abs(value) < 1e-12 * deviation else value, lambda each: format_number(each, 3 + further)
    )
