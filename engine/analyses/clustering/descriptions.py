"""What each cluster is: in conditions from the subgroup search, and against the classes of a label."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from engine.analyses.clustering.clusters import row_labels
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.features import SpaceInputs, profiles_of
from engine.analyses.clustering.settings import ClusterSettings
from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.data.condition_text import conjunction_text
from engine.data.conditions import Condition, attribute_of
from engine.data.dataset import Dataset, NumberColumn
from engine.data.values.classes import Classes, classes_in
from engine.formatting import quoted, shortest
from engine.learning.clustering.partitions import Partition
from engine.mining.population import Attribute, Population, Quality
from engine.mining.subgroup_search import Conjunction, Direction, SearchGoal, best_subgroups
from engine.progress import Progress, no_progress, part
from engine.project.project import Project
from engine.refusal import Refusal

MAX_CLASSES = 30
_MAX_CONDITIONS = 1500
_LOOKED_AT = 5000
_MAX_SEARCHED = 100_000
_COUNT_OF_A_MEAN_WEIGHT = 8
_DECILES = 9
_MAX_FOR_THREE = 150
"""Past this many conditions, a description has at most two."""
_AS_GOOD = 0.92
"""Fewer conditions are preferred if they reach this share of the best quality."""


@dataclass(frozen=True)
class Description:
    """Conditions that pick out a cluster, and how well they do."""

    conditions: tuple[Condition, ...]
    recall: float
    """The share of the cluster that meets them."""
    precision: float
    """The share of those that meet them that is in the cluster."""
    text: str


@dataclass(frozen=True, eq=False)
class LabelComparison:
    """The cases by cluster and by the class of a label."""

    column: str
    classes: tuple[str, ...]
    table: Ints
    """Cases, by cluster and class. Any sampling weights are scaled to a mean of 1."""
    unlabelled: int


def label_of(project: Project) -> str | None:
    """The column that clusters are compared with: the chosen one, or else the data's label."""
    dataset = project.data.own_dataset
    name = project.settings(ClusterSettings).label
    return name if dataset and name in dataset.names else project.roles.label or project.roles.target


@weak_lru_cache(size=1)
def class_columns(dataset: Dataset) -> frozenset[str]:
    """The columns to compare clusters with: of numbers, or with few values in their first rows."""
    return frozenset(
        each.name
        for each in dataset.columns
        if isinstance(each, NumberColumn) or len(each.arrow(slice(_LOOKED_AT)).unique()) <= MAX_CLASSES + 1
    )


def compare_with_label(
    dataset: Dataset,
    name: str | None,
    ignore_case: bool | None,
    space: FeatureSpace,
    partition: Partition,
    progress: Progress,
) -> LabelComparison:
    """Counts the cases by cluster and by the classes of a column."""
    if name is None:
        raise Refusal("Choose a column of classes to compare the clusters with.")
    classes = classes_in(dataset.column(name), ignore_case)
    if not 0 < (width := len(classes.names)) <= MAX_CLASSES:
        raise Refusal(
            f"The column {quoted(name)} has {width:,} values. Choose one of 1 to {MAX_CLASSES} classes."
        )
    table = class_masses(classes, space, partition, progress).round().astype(np.int64)
    return LabelComparison(name, classes.names, table[:, 1:], int(table[:, 0].sum()))


def class_masses(classes: Classes, space: FeatureSpace, partition: Partition, progress: Progress) -> Floats:
    """By cluster: the mass that has no class, and then that of each."""
    labels = row_labels(space, partition)
    width = len(classes.names) + 1

    def masses(rows: Ints) -> Floats:
        cells = (labels[rows].astype(np.int64) + 1) * width + classes.codes[rows] + 1
        return np.bincount(cells, space.row_masses[rows], (partition.k + 1) * width).astype(np.float64)

    return space.over_rows(masses, 1, progress).reshape(-1, width)[1:]


@weak_lru_cache(size=3)
def descriptions_of(
    dataset: Dataset,
    inputs: SpaceInputs,
    space: FeatureSpace,
    partition: Partition,
    *,
    progress: Progress = no_progress,
) -> tuple[Description | None, ...]:
    """A few conditions for each cluster. They are searched for in the sample, and measured on every row."""
    searched, counts = _searched_rows(space, is_weighted=inputs.roles.weight is not None)
    attributes, conditions = _conditions(dataset, inputs, space, progress=part(progress, 0, 0.2))
    labels = row_labels(space, partition)

    def described(cluster: int, progress: Progress) -> Description | None:
        progress(0)
        is_in = labels[searched] == cluster
        if not conditions or is_in.all() or not is_in.any():
            return None
        best = _best(Population.of(attributes, is_in.astype(np.float64), counts, is_binary=True), progress)
        if best is None:
            return None
        chosen = tuple(conditions[place] for place in sorted(best.conditions))
        meets = labels >= 0
        for each in chosen:
            meets &= each.rows_in(dataset, inputs.roles.ignore_case)
        progress(1)
        is_own = labels == cluster
        hits, met, whole = (_mass(space, rows) for rows in (meets & is_own, meets, is_own))
        return Description(
            chosen, hits / whole, hits / met if met else 0.0, conjunction_text(chosen, dataset)
        )

    ends = np.linspace(0.2, 1, partition.k + 1).tolist()
    return tuple(described(each, part(progress, ends[each], ends[each + 1])) for each in range(partition.k))


def _mass(space: FeatureSpace, rows: Mask) -> float:
    return float(np.einsum("i,i", space.row_masses, rows))


@weak_lru_cache(size=1)
def _searched_rows(space: FeatureSpace, *, is_weighted: bool) -> tuple[Ints, Ints]:
    """The rows at the points of the sample, and whole numbers in proportion to what each stands for."""
    is_drawn = np.zeros(len(space.points) + 1, dtype=bool)
    is_drawn[space.sample] = True
    rows = np.flatnonzero(is_drawn[space.places])
    if len(rows) > _MAX_SEARCHED:
        rows = np.random.default_rng(space.seed).choice(rows, _MAX_SEARCHED, replace=False)
    counts = space.row_cases[rows]
    if is_weighted:
        raised = np.zeros(len(space.points))
        raised[space.sample] = space.sample_weights
        places = space.places[rows]
        masses = space.row_masses[rows]
        masses = masses * raised[places] / np.bincount(places, masses)[places]
        counts = np.ceil(_COUNT_OF_A_MEAN_WEIGHT * masses / masses.mean() - 1e-9)
    return rows, counts.astype(np.int64)


def _best(population: Population, progress: Progress) -> Conjunction | None:
    deepest = 3 if len(population.kinds) <= _MAX_FOR_THREE else 2
    found = [
        each
        for depth in range(1, deepest + 1)
        for each in best_subgroups(
            population,
            SearchGoal(Quality.CHI_SQUARED, Direction.HIGHER, depth),
            1,
            part(progress, (depth - 1) / deepest, depth / deepest),
        )
    ]
    return next((each for each in found if each.quality >= _AS_GOOD * found[-1].quality), None)


def _rounded(conditions: list[Condition]) -> list[Condition]:
    """A column's deciles, rounded up to a tenth of the least gap between them or finer."""
    cuts = np.unique([each.number for each in conditions if each.number is not None])
    if len(cuts) < _DECILES or not np.isfinite(cuts).all() or np.abs(cuts).max() > 1e15:
        return conditions
    step = Decimal(10) ** min(Decimal(np.diff(cuts).min()).adjusted() - 1, 0)

    def round_up(each: Condition) -> Condition:
        if each.value != shortest(each.number or 0.0):
            return each  # A date.
        number = float(math.ceil(Decimal(each.value) / step) * step)
        return replace(each, value=shortest(number), number=number)

    return list(map(round_up, conditions))


@weak_lru_cache(size=1)
def _conditions(
    dataset: Dataset, inputs: SpaceInputs, space: FeatureSpace, *, progress: Progress
) -> tuple[list[Attribute], list[Condition]]:
    """On the features first, and then on the other columns that describe the rows."""
    roles = inputs.roles
    searched, counts = _searched_rows(space, is_weighted=roles.weight is not None)
    taken = {*space.columns, roles.label, *roles.row_columns, *roles.model_columns, *inputs.set_aside}
    others = profiles_of(dataset, inputs)
    names = [*space.columns, *(each.name for each in others if not each.exclusion and each.name not in taken)]
    attributes = list[Attribute]()
    conditions = list[Condition]()
    for done, name in enumerate(names):
        progress(done / len(names))
        if len(conditions) >= _MAX_CONDITIONS:
            break
        # A column that cannot be read is refused only as a feature.
        with suppress(Refusal):
            attribute, own = attribute_of(dataset.column(name), dataset, searched, counts, roles.ignore_case)
            if own:
                attributes.append(attribute)
            conditions += _rounded(own)
    return attributes, conditions
