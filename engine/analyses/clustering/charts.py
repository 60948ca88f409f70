"""Charts that help to choose clusters and to read them."""

from collections.abc import Sequence

import numpy as np

from engine.analyses.clustering.cluster_map import symbol_of
from engine.analyses.clustering.clusters import ElbowPoint, best_elbow_point
from engine.analyses.clustering.descriptions import LabelComparison
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.traits import standing
from engine.arrays import Floats, Ints
from engine.charts import (
    Area,
    Axis,
    Chart,
    Dots,
    Label,
    LegendEntry,
    Line,
    Mark,
    PointHandle,
    Scale,
    VLineHandle,
)
from engine.formatting import fixed, percent, plural, truncate
from engine.learning.clustering.partitions import Partition
from engine.palette import Tone

HOW_MANY = "k"
MAX_PROFILED = 10

_MAX_IN_A_LEGEND = 16
_BLADE_POINTS = 200


def elbow_charts(elbow: Sequence[ElbowPoint], k: int) -> tuple[Chart, Chart]:
    """The inertia and the silhouette against the number of clusters."""
    across = Axis("Clusters", 1, max(len(elbow), 2), Scale.COUNT, zooms=False)
    rule = VLineHandle(
        HOW_MANY,
        "number of clusters",
        f"{plural(k, 'cluster')}. Drag it, or use the arrow keys.",
        k,
        Tone.TEXT,
    )
    ks = np.arange(1.0, len(elbow) + 1)
    explained = np.array([1 - each.inertia_left for each in elbow])
    widths = np.array([each.silhouette or 0 for each in elbow])
    best = best_elbow_point(elbow)
    marked = (
        [PointHandle("best", "best", "", best.k, best.silhouette or 0, Tone.ACCENT, "diamond")]
        if best
        else []
    )
    return (
        Chart(
            "scatter-by-k",
            "Variance explained against the number of clusters",
            across,
            Axis("Variance explained", 0, 1, Scale.SHARE, zooms=False),
            _curve(ks, explained),
            (rule,),
            hint="Look for the elbow, after which more clusters gain little.",
            caption=f"It rises to {explained[-1]:.0%} with {plural(len(elbow), 'cluster')}.",
        ),
        Chart(
            "silhouette-by-k",
            "Mean silhouette against the number of clusters",
            across,
            Axis("Mean silhouette", min(widths.min(), 0), max(widths.max(), 0.1), padding=0.1, zooms=False),
            _curve(ks[1:], widths[1:]),
            (*marked, rule),
            hint="The diamond marks the highest. One cluster has no silhouette.",
            caption=f"The silhouette is highest with {best.k} clusters." if best else "One cluster has none.",
        ),
    )


def silhouette_chart(space: FeatureSpace, labels: Ints, widths: Floats) -> Chart:
    """A blade for each cluster, with its rows from the best placed down."""
    weights = space.sample_weights / space.sample_weights.sum()
    marks = list[Mark]()
    start = 0.0
    held = np.unique(labels).tolist()
    gap = 0.1 / len(held)
    for cluster in held:
        own = np.flatnonzero(labels == cluster)
        own = own[np.argsort(-widths[own], kind="stable")]
        kept = np.unique(np.linspace(0, len(own) - 1, _BLADE_POINTS).round().astype(int))
        edges = start - np.append(0, np.cumsum(weights[own])[kept])
        x = np.concatenate(([0], np.repeat(widths[own[kept]], 2), [0]))
        marks.append(Area(f"blade {cluster}", x, np.repeat(edges, 2), cluster, 0.8))
        marks.append(
            Label(f"number {cluster}", 1, (start + edges[-1]) / 2, str(cluster + 1), cluster, "right")
        )
        start = edges[-1] - gap
    mean = float(weights @ widths)
    bottom = start + gap
    marks.append(Line("mean", np.full(2, mean), np.array([bottom, 0]), Tone.TEXT, 1.2, "dashed"))
    return Chart(
        "silhouettes",
        "The silhouette of each row",
        Axis("Silhouette", min(widths.min(), 0), 1),
        Axis("Rows, by cluster", bottom, 0, padding=0.03, zooms=False, names=("",)),
        tuple(marks),
        hint=f"Dashes mark the mean, {fixed(mean)}. A row below 0 is nearer to another cluster.",
        caption=f"The mean silhouette is {fixed(mean, 2)}, and {percent(weights[widths < 0].sum())} of the "
        f"{space.noun}s are nearer to another cluster than to their own.",
    )


def telling_features(space: FeatureSpace, partition: Partition, most: int) -> list[int]:
    """Those in which the clusters differ most, in the file's order."""
    between = partition.masses @ np.nan_to_num(standing(space, partition)) ** 2
    return sorted(np.argsort(-between, kind="stable")[:most].tolist())


def profile_chart(space: FeatureSpace, partition: Partition, names: Sequence[str]) -> Chart:
    """A row for each feature, named inside the plot, where there is room for a long name."""
    features = telling_features(space, partition, MAX_PROFILED)
    gaps = standing(space, partition)[:, features]
    y = -np.arange(len(features), dtype=np.float64)
    held = np.flatnonzero(partition.sizes).tolist()
    low = min(np.nanmin(gaps), -1)
    high = max(np.nanmax(gaps), 1)
    marks: list[Mark] = [Line("all", np.zeros(2), np.array([0.5, y[-1] - 0.5]), Tone.FAINT, 1.2, "dashed")]
    for place, level in zip(features, y.tolist(), strict=True):
        marks.append(Line(f"row {place}", np.array([low, high]), np.full(2, level), Tone.GRID, 1))
        marks.append(
            Label(
                f"name {place}",
                low - 0.04 * (high - low),
                level,
                truncate(space.names[place], 24),
                Tone.TEXT,
                "left",
            )
        )
    for cluster in held:
        marks.append(Line(f"line {cluster}", gaps[cluster], y, cluster, 1.5, opacity=0.6))
        marks.append(Dots(f"dots {cluster}", gaps[cluster], y, cluster, 9, symbol_of(cluster)))
    title = f"The {len(y)} that differ most" if len(y) < len(space.names) else ""
    return Chart(
        "profiles",
        "The clusters' profiles",
        Axis(
            "Standard deviations from the overall mean",
            low - 0.65 * (high - low),
            high,
            padding=0.03,
            zooms=False,
        ),
        Axis(title, y[-1] - 0.5, 0.5, padding=0, zooms=False, names=("",)),
        tuple(marks),
        legend=tuple(LegendEntry(names[n], n, symbol_of(n)) for n in held[:_MAX_IN_A_LEGEND]),
        caption="How far each cluster's mean lies from the overall mean. The clusters differ most in "
        f"{truncate(space.names[telling_features(space, partition, 1)[0]])}.",
    )


def classes_chart(comparison: LabelComparison, noun: str) -> Chart:
    """A stacked bar for each cluster, of the label's classes."""
    tops = np.cumsum(comparison.table, axis=1).astype(np.float64)
    k = len(comparison.table)
    marks = [
        Area(
            f"bar {cluster} {place}",
            cluster + np.array([0.15, 0.85, 0.85, 0.15]),
            tops[cluster, place] - np.array([1, 1, 0, 0]) * comparison.table[cluster, place],
            place,
            0.85,
        )
        for cluster, place in np.argwhere(comparison.table).tolist()
    ]
    return Chart(
        "cluster-classes",
        f"{truncate(comparison.column)} in each cluster",
        Axis("Cluster", 0, k, padding=0, zooms=False, names=tuple(str(n + 1) for n in range(k))),
        Axis(f"{noun.capitalize()}s", 0, max(tops.max(), 1), Scale.COUNT, zooms=False),
        tuple(marks),
        legend=tuple(LegendEntry(name, place, "bar") for place, name in enumerate(comparison.classes)),
        caption=f"The {noun}s of each cluster, by their {truncate(comparison.column)}.",
    )


def _curve(x: Floats, y: Floats) -> tuple[Mark, ...]:
    return (Line("curve", x, y, Tone.ACCENT), Dots("dots", x, y, Tone.ACCENT, 7)) if len(x) else ()
