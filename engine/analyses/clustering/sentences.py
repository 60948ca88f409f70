"""The clusters in sentences, and what was left out or sampled on the way."""

from collections.abc import Sequence

import numpy as np

from engine.analyses.clustering.charts import best_trial
from engine.analyses.clustering.computation import Partition, Trial, placed_in, tree_of
from engine.analyses.clustering.dendrogram import LINKAGE_NAMES, cut_height, left_by_cut
from engine.analyses.clustering.descriptions import Comparison
from engine.analyses.clustering.feature_space import FeatureSpace, candidates_of
from engine.analyses.clustering.settings import MOST_CLUSTERS, ClusterView, Method
from engine.arrays import Floats
from engine.data.numeric_columns import columns_of
from engine.formatting import amount, clipped, fixed, listed, percent, plural
from engine.learning.clustering.gaps import touching_pair
from engine.learning.clustering.kmeans import MOST_STEPS, restarts_for
from engine.learning.clustering.scores import adjusted_rand
from engine.project.project import Project

_STRUCTURE = (
    (0.7, "well apart"),
    (0.5, "fairly well apart"),
    (0.25, "only weakly apart"),
    (-2, "hardly apart"),
)
_CLAIMS_A_GAP = 0.5
_NEARLY_ALL, _HARDLY_ANY = 0.9, 0.01


def headline(space: FeatureSpace, view: ClusterView, partition: Partition) -> str:
    sizes, k = [f"{size:,}" for size in partition.sizes.tolist()], partition.k
    found = f"{plural(k, 'cluster')} of {listed(sizes, 6)} {space.noun}{'s' * (sizes != ['1'])}"
    if k > 6:
        found = (
            f"{k} clusters of {partition.sizes.min():,} to {plural(int(partition.sizes.max()), space.noun)}"
        )
    if view.method is Method.HIERARCHY:
        tree = tree_of(space, view)
        lead = f"{LINKAGE_NAMES[view.linkage]}, cut at {amount(cut_height(tree, view))}, gives"
        if (left := left_by_cut(tree, view)) > k:
            lead = f"{lead} {left:,} clusters. The limit is {MOST_CLUSTERS}, so they are merged into"
    elif placed := placed_in(space, view):
        steps = "settled" if placed.steps == MOST_STEPS else f"after {plural(placed.steps, 'step')}"
        lead = f"Your centres{f', {steps},' * bool(placed.steps)} give"
    else:
        lead = "k-means finds"
    return f"{lead} {found}, with a scatter of {amount(partition.scatter, 4)}."


def quality(
    space: FeatureSpace,
    view: ClusterView,
    partition: Partition,
    widths: Floats | None,
    best: Partition | None,
) -> list[str]:
    """`best` is that of k-means, where the centres were placed by hand."""
    sentences = []
    if (total := _total_scatter(space, view)) > 0:
        share = percent(round(partition.scatter / total, 12))
        sentences.append(
            f"Scatter is the sum of squared distances to the centres: {share} of that around one."
        )
    if best:
        is_same = abs(best.scatter - partition.scatter) <= 1e-9 * best.scatter
        sentences.append(f"k-means alone reaches {'the same' if is_same else amount(best.scatter, 4)}.")
    if widths is not None:
        mean = float(np.average(widths, weights=space.sample_weights))
        sentences.append(f"The mean silhouette is {fixed(mean)}, {_verdict(space, partition, mean)}.")
    return sentences


def _verdict(space: FeatureSpace, partition: Partition, mean: float) -> str:
    """A few outliers give a high mean, and so does any cut through an even spread."""
    *_, second, largest = sorted(partition.sizes.tolist())
    total = int(partition.sizes.sum())
    if largest >= _NEARLY_ALL * total and second <= max(1, _HARDLY_ANY * total):
        return (
            f"but one cluster holds all but {total - largest:,} of the {plural(total, space.noun)}: "
            "the rest may be outliers rather than groups"
        )
    if mean > _CLAIMS_A_GAP and (pair := touching_pair(space, partition)):
        return f"but there is no clear gap between clusters {pair[0] + 1} and {pair[1] + 1}"
    return f"so the clusters are {next(words for least, words in _STRUCTURE if mean > least)}"


def choice(trials: Sequence[Trial]) -> list[str]:
    if (best := best_trial(trials)) is None:
        return []
    return [
        f"From 2 to {len(trials)} clusters, the silhouette is highest at {best.k}: {fixed(best.silhouette)}."
    ]


def agreement(space: FeatureSpace, comparison: Comparison) -> list[str]:
    name, table = clipped(comparison.column), comparison.table
    if not table.any():
        return [f"No {space.noun} with a cluster has a value of {name}."]
    index, purity = adjusted_rand(table), table.max(axis=1).sum() / table.sum()
    worth = (
        "undefined, since chance alone would agree fully"
        if index is None
        else f"{fixed(index)} (0 by chance, 1 if the same)"
    )
    sentences = [
        f"Against {name}, the adjusted Rand index is {worth}, and {percent(purity)} "
        "are of their cluster's commonest class."
    ]
    sentences += [f"That leaves out {plural(comparison.unlabelled, space.noun)} with no {name}."] * bool(
        comparison.unlabelled
    )
    return sentences + [f"{name} is also a feature, which flatters the match."] * (
        comparison.column in space.names
    )


def notes(project: Project, space: FeatureSpace, partition: Partition) -> list[str]:
    view, dataset = project.clusters, project.own_dataset
    assert dataset is not None
    said = _shortfall(space, view, partition)
    if left_out := dataset.rows - len(space.rows):
        said.append(f"Left out for a missing value: {plural(left_out, 'row')} ({listed(space.gaps)}).")
    how = "each scaled to a standard deviation of 1" if view.scales else "in their own units"
    dates = ", with dates in seconds" * bool(space.dates and not view.scales)
    said.append(f"Features, {how}{dates}: {listed([clipped(name, 30) for name in space.names])}.")
    unused = [
        f"{clipped(c.name, 30)} ({c.flaw.value})"
        for c in candidates_of(project)
        if c.flaw and not view.uses(c)
    ]
    unused += [f"{clipped(project.roles.label or '', 30)} (the label)"] * bool(project.roles.label)
    unused += [
        f"{clipped(each.name, 30)} ({each.flaw.value if each.flaw else 'a category'})"
        for each in columns_of(dataset)
        if not each.is_number and each.name != project.roles.label
    ]
    said += [f"Not features: {listed(unused, 5)}."] * bool(unused)
    return [*said, *_method(space, view, partition), *dataset.notes]


def _total_scatter(space: FeatureSpace, view: ClusterView) -> float:
    if view.method is Method.K_MEANS:
        return space.cases * float(space.deviations @ space.deviations)
    weights = space.weights[space.sample]
    return float(weights @ ((space.sampled - weights @ space.sampled / weights.sum()) ** 2).sum(axis=1))


def _shortfall(space: FeatureSpace, view: ClusterView, partition: Partition) -> list[str]:
    k, said = partition.k, []
    if view.k > len(space.points):
        exist = f"{plural(len(space.points), 'distinct point')} exist{'s' * (len(space.points) == 1)}"
        said.append(f"Only {exist}, so there cannot be {view.k} clusters.")
    if view.method is Method.HIERARCHY:
        tree = tree_of(space, view)
        low, high = tree.gap(k)
        if (wanted := left_by_cut(tree, view)) > k:
            said.append(
                f"That cut leaves {wanted:,} clusters. These are the top {MOST_CLUSTERS}, which is the limit."
            )
        elif high - low <= 1e-12 * high:
            said.append(
                f"Merges tie at {amount(high)}, so no cut leaves exactly {k} clusters. These are one way."
            )
    return said


def _method(space: FeatureSpace, view: ClusterView, partition: Partition) -> list[str]:
    sample = f"a sample of {len(space.sample):,} of the {len(space.points):,} distinct points"
    if view.method is Method.HIERARCHY:
        outside = plural(space.cases - int(partition.sizes.sum()), space.noun)
        return [
            f"The hierarchy is of {sample}, so {outside} have no cluster. k-means takes all."
        ] * space.is_sampled
    said = [f"These are the best of {restarts_for(len(space.sample), partition.k)} starts."] * (
        not placed_in(space, view)
    )
    uses_it = f"The starts, silhouettes, search for descriptions and trials of k use {sample}."
    return said + [uses_it] * space.is_sampled
