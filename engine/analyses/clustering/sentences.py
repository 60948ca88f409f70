"""The clusters in sentences, and what was left out or sampled on the way."""

from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from engine.analyses.clustering.clusters import (
    MAX_TRIED,
    ClusterSpec,
    ElbowPoint,
    best_elbow_point,
    initial_centres_in,
)
from engine.analyses.clustering.computation import ClusterResult, Clusters
from engine.analyses.clustering.dendrogram import LINKAGE_NAMES, cut_height, left_by_cut
from engine.analyses.clustering.descriptions import LabelComparison
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.settings import MAX_CLUSTERS
from engine.analyses.clustering.traits import LabelRates
from engine.findings import Finding, KeyFigure
from engine.formatting import fixed, format_number, join_words, percent, plural, truncate
from engine.learning.clustering.hierarchy import Hierarchy
from engine.learning.clustering.kmeans import MAX_STEPS, restarts_for
from engine.learning.clustering.partitions import Partition, inertia_around_the_mean
from engine.learning.clustering.scores import adjusted_rand, mean_silhouette, purity

_OVERLAP = 0.25
_STRUCTURE = (
    (0.7, ", which are well apart"),
    (0.5, ", which are fairly well apart"),
    (_OVERLAP, ", but they are only weakly apart"),
    (-2, ", but they overlap"),
)
_CLAIMS_A_GAP = 0.5
_NEARLY_ALL = 0.9
_HARDLY_ANY = 0.01


def summary(
    space: FeatureSpace,
    spec: ClusterSpec,
    tree: Hierarchy | None,
    partition: Partition,
    judged: Clusters | None = None,
) -> Finding:
    """The headline, the subhead and the key figures. Unless the clusters are `judged`, it is quick."""
    mean = mean_silhouette(judged.silhouettes, space.sample_weights) if judged else None
    verdict = _verdict(judged, mean) if judged and mean is not None else ""
    explained = variance_explained(space, partition, is_of_sample=tree is not None)
    sizes = partition.sizes
    extremes = dict.fromkeys(f"{size:,}" for size in (sizes.min(), sizes.max()))
    figures = (
        KeyFigure(
            str(partition.k),
            "clusters" if partition.k > 1 else "cluster",
            f"of {' to '.join(extremes)}",
            "Their number, and the least and the greatest size.",
        ),
        KeyFigure(
            percent(explained),
            "variance explained",
            "",
            "1 − the sum of squares within the clusters over the total sum of squares.",
        ),
        KeyFigure(
            fixed(mean, 2) if judged else "…",
            "mean silhouette",
            "",
            "Near 1, rows are far closer to their own cluster than the next. Near 0, the clusters overlap.",
        ),
    )
    return Finding(
        f"{_lead(space, spec, tree, partition.k)} {plural(partition.k, 'cluster')}{verdict}.",
        subhead="" if explained is None else f"The clusters explain {explained:.0%} of the variance.",
        key_figures=figures,
    )


def range_of_rates(rates: LabelRates | None, names: Sequence[str]) -> str:
    """The clusters with the highest and the lowest rate of the label."""
    if rates is None or rates.commonest:
        return ""
    known = sorted(
        (value, name) for value, name in zip(rates.values, names, strict=True) if value is not None
    )
    if not known or known[0][0] == known[-1][0]:
        return ""
    write = percent if rates.is_share else format_number
    low, high = (f"{write(value)} in {truncate(name, 30)}" for value, name in (known[0], known[-1]))
    return f"{'The rate of ' if rates.is_share else ''}{rates.title} runs from {low} to {high}."


def advice_on_k(found: Clusters) -> str:
    """Where the silhouette chose k, and even so the clusters overlap, any other k is as fair a choice."""
    mean = mean_silhouette(found.silhouettes, found.space.sample_weights)
    if not found.spec.chooses_k or found.best or mean is None or mean > _OVERLAP:
        return ""
    return "Type a larger k for finer segments."


def variance_explained(space: FeatureSpace, partition: Partition, *, is_of_sample: bool) -> float | None:
    """None if nothing varies. Centres that are placed badly explain less than nothing."""
    if is_of_sample:
        total = inertia_around_the_mean(space.sampled, space.sample_weights)
    else:
        total = space.cases * float(space.deviations @ space.deviations)
    return round(1 - partition.inertia / total, 12) + 0.0 if total > 0 else None


def _lead(space: FeatureSpace, spec: ClusterSpec, tree: Hierarchy | None, k: int) -> str:
    if tree and spec.linkage:
        lead = f"{LINKAGE_NAMES[spec.linkage]}, cut at {format_number(cut_height(tree, spec))}, gives"
        if (left := left_by_cut(tree, spec)) > k:
            return f"{lead} {left:,} clusters. The limit is {MAX_CLUSTERS}, so they are merged into"
        return lead
    if (initial_centres := initial_centres_in(space, spec)) is None:
        return f"k-means parts the {plural(space.cases, space.noun)} into"
    if initial_centres.steps == MAX_STEPS:
        return "Your centres converge to"
    if initial_centres.steps:
        return f"After {plural(initial_centres.steps, 'step')}, your centres give"
    return "Your centres give"


def tightness(found: Clusters) -> list[str]:
    """The sum of squares, and for centres that were placed by hand the best that k-means finds."""
    inertia = found.partition.inertia
    sentences = [f"The within-cluster sum of squares is {format_number(inertia, 4)}."]
    if best := found.best:
        is_same = abs(best.inertia - inertia) <= 1e-9 * best.inertia
        sentences.append(
            f"k-means alone reaches {'the same' if is_same else format_number(best.inertia, 4)}."
        )
    return sentences


def choice(elbow: Sequence[ElbowPoint]) -> list[str]:
    """Which number of clusters has the highest silhouette."""
    if (best := best_elbow_point(elbow)) is None:
        return []
    return [
        f"From 2 to {len(elbow)} clusters, the silhouette is highest at {best.k}: {fixed(best.silhouette)}."
    ]


def agreement(space: FeatureSpace, comparison: LabelComparison) -> list[str]:
    """How well the clusters match the label."""
    name = truncate(comparison.column)
    table = comparison.table
    if not table.any():
        return [f"No {space.noun} with a cluster has a value of {name}."]
    index = adjusted_rand(table)
    worth = (
        "undefined, since chance alone would agree fully"
        if index is None
        else f"{fixed(index)} (0 by chance, 1 if the same)"
    )
    sentences = [
        f"Against {name}, the adjusted Rand index is {worth}, and {percent(purity(table))} "
        "are of their cluster's commonest class."
    ]
    if comparison.unlabelled:
        sentences.append(f"That leaves out {plural(comparison.unlabelled, space.noun)} with no {name}.")
    if comparison.column in space.columns:
        sentences.append(f"{name} is also a feature, which flatters the match.")
    return sentences


def notes(result: ClusterResult, found: Clusters) -> list[str]:
    """What was left out, scaled or sampled on the way."""
    inputs = result.inputs.space
    space = found.space
    label = inputs.roles.label
    said = _shortfall(space, found.spec, found.hierarchy, found.partition)
    if found.spec.chooses_k and not initial_centres_in(space, found.spec):
        said.append(
            f"k is the least, up to {MAX_TRIED}, with a silhouette within a standard error of the best."
        )
    said += result.customers.notes if result.customers else ()
    if left_out := result.table.rows - int(np.count_nonzero(space.is_used)):
        noun = space.noun if result.customers else "row"
        said.append(f"Left out for a missing value: {plural(left_out, noun)} ({join_words(space.gaps)}).")
    said += _features(space, scales=inputs.scales)
    unused = [
        f"{truncate(each.name, 30)} ({each.exclusion.value})"
        for each in result.profiles
        if each.exclusion and not inputs.features.uses(each)
    ]
    if label:
        unused.append(f"{truncate(label, 30)} (the label)")
    if unused:
        said.append(f"Not features: {join_words(unused, 5)}.")
    if inputs.roles.weight:
        said.append(f"Rows are weighted by {truncate(inputs.roles.weight)}, in all but the sizes.")
    return [*said, *_method(space, found.spec, found.partition), *result.inputs.dataset.notes]


def _features(space: FeatureSpace, *, scales: bool) -> list[str]:
    def listed(names: Iterable[str]) -> str:
        return join_words([truncate(name, 30) for name in names])

    said = []
    if numbers := [name for name in space.columns if name not in space.levels]:
        how = "each scaled to a standard deviation of 1" if scales else "in their own units"
        dates = ", with dates in seconds" if space.dates and not scales else ""
        said.append(f"Features, {how}{dates}: {listed(numbers)}.")
    if space.is_logged.any():
        said.append(f"On a log scale, to tame big buyers: {listed(compress(space.names, space.is_logged))}.")
    if space.levels:
        said.append(f"Categories, as a 0 or 1 for each value: {listed(space.levels)}.")
    return said


def _verdict(found: Clusters, mean: float) -> str:
    """A few outliers give a high mean, and so does any cut through an even spread."""
    space = found.space
    partition = found.partition
    *_, second, largest = sorted(partition.sizes.tolist())
    total = int(partition.sizes.sum())
    if largest >= _NEARLY_ALL * total and second <= max(1, _HARDLY_ANY * total):
        return f", but one holds all but {total - largest:,} of the {space.noun}s: the rest may be outliers"
    if mean > _CLAIMS_A_GAP and (pair := found.touching):
        return f", but there is no clear gap between clusters {pair[0] + 1} and {pair[1] + 1}"
    return next(words for least, words in _STRUCTURE if mean > least)


def _shortfall(
    space: FeatureSpace, spec: ClusterSpec, tree: Hierarchy | None, partition: Partition
) -> list[str]:
    k = partition.k
    said = []
    if spec.cut is None and spec.k > len(space.points):
        exist = f"{plural(len(space.points), 'distinct point')} exist{'s' if len(space.points) == 1 else ''}"
        said.append(f"Only {exist}, so there cannot be {spec.k} clusters.")
    if tree:
        low, high = tree.gap(k)
        if (wanted := left_by_cut(tree, spec)) > k:
            said.append(
                f"That cut leaves {wanted:,} clusters. These are the top {MAX_CLUSTERS}, which is the limit."
            )
        elif high - low <= 1e-12 * high:
            said.append(
                f"Merges tie at {format_number(high)}, so no cut leaves exactly {k} clusters. "
                "These are one way."
            )
    return said


def _method(space: FeatureSpace, spec: ClusterSpec, partition: Partition) -> list[str]:
    sample = f"a sample of {len(space.sample):,} of the {space.distinct:,} distinct points"
    said = []
    if spec.linkage:
        if space.is_sampled:
            outside = plural(space.cases - int(partition.sizes.sum()), space.noun)
            said.append(f"The hierarchy is of {sample}, so {outside} have no cluster. k-means takes all.")
        return said
    if not initial_centres_in(space, spec):
        said.append(f"k-means kept the best of {restarts_for(len(space.sample), partition.k)} starts.")
    if space.is_sampled:
        said.append(f"The starts, silhouettes, search for descriptions and trials of k use {sample}.")
    if not space.has_every_point:
        said.append(
            f"The centres and the map are fitted to {len(space.points):,} points, drawn at random. "
            f"Every {space.noun} then goes to its nearest centre, and counts in the figures."
        )
    return said
