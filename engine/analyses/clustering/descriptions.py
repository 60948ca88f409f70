"""What each cluster is: in conditions from the subgroup search, and against the classes of a label."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

import numpy as np

from engine.analyses.clustering.computation import Partition
from engine.analyses.clustering.feature_space import FeatureSpace, candidates_of
from engine.arrays import Ints
from engine.cache import kept_with_owner
from engine.data.conditions import Condition, attribute_of
from engine.data.dataset import Dataset
from engine.data.numeric_columns import columns_of
from engine.data.values.classes import classes_in
from engine.formatting import quoted, shortest
from engine.mining.population import Attribute, Population, Quality
from engine.mining.subgroup_search import Aim, Direction, Subgroup, best_subgroups
from engine.progress import Progress, part, unwatched
from engine.project.project import Project
from engine.refusal import Refusal

MOST_CLASSES = 30
_MOST_CONDITIONS = 1500
_LOOKED_AT = 5000
_DECILES = 9
_MOST_FOR_THREE = 150
"""Past this many conditions, a description has at most two."""
_AS_GOOD = 0.92
"""Fewer conditions are preferred if they reach this share of the best quality."""


@dataclass(frozen=True)
class Description:
    conditions: tuple[Condition, ...]
    recall: float
    """The share of the cluster that meets them."""
    precision: float
    """The share of those that meet them that is in the cluster."""

    @property
    def text(self) -> str:
        """Two bounds on a number read as one range."""
        floors = {each.column: each for each in self.conditions if each.test == ">"}
        ranged = {each.column for each in self.conditions if each.test == "<="} & set(floors)
        return " and ".join(
            f"{floors[each.column].value} < {each.readable}" if each.column in ranged else each.readable
            for each in self.conditions
            if each.column not in ranged or each.test == "<="
        )


@dataclass(frozen=True, eq=False)
class Comparison:
    column: str
    classes: tuple[str, ...]
    table: Ints
    """Cases, by cluster and class."""
    unlabelled: int


def descriptions_of(
    project: Project, space: FeatureSpace, partition: Partition, progress: Progress = unwatched
) -> tuple[Description | None, ...]:
    """They are searched for in the sample, and measured on every row that has a cluster."""
    return space.shelf.keep("descriptions", partition, lambda: _describe(project, space, partition, progress))


def label_of(project: Project) -> str | None:
    dataset, name = project.own_dataset, project.clusters.label
    return name if dataset and name in dataset.names else project.roles.label


def label_options(project: Project) -> list[str]:
    dataset, chosen = project.own_dataset, label_of(project)
    return (
        [name for name in dataset.names if name == chosen or name in _class_columns(dataset)]
        if dataset
        else []
    )


@kept_with_owner(size=1)
def _class_columns(dataset: Dataset) -> frozenset[str]:
    """Those whose first rows have few enough values."""
    return frozenset(
        each.name
        for each in dataset.columns
        if len(each.arrow(slice(_LOOKED_AT)).unique()) <= MOST_CLASSES + 1
    )


def comparison_of(project: Project, space: FeatureSpace, partition: Partition) -> Comparison:
    dataset, name = project.own_dataset, label_of(project)
    if dataset is None or name is None:
        raise Refusal("Choose a column of classes to compare the clusters with.")
    classes = classes_in(dataset.column(name), project.roles.ignore_case)
    if not 0 < (width := len(classes.names)) <= MOST_CLASSES:
        raise Refusal(
            f"The column {quoted(name)} has {width:,} values. Choose one of 1 to {MOST_CLASSES} classes."
        )

    def make() -> Comparison:
        cells = (partition.labels[space.places] + 1) * (width + 1) + classes.codes[space.rows] + 1
        counts = np.bincount(cells, space.counts, (partition.k + 1) * (width + 1)).astype(np.int64)
        table = counts.reshape(-1, width + 1)[1:]
        return Comparison(name, classes.names, table[:, 1:], int(table[:, 0].sum()))

    return space.shelf.keep("comparison", (partition, name), make)


def _describe(
    project: Project, space: FeatureSpace, partition: Partition, progress: Progress
) -> tuple[Description | None, ...]:
    dataset = project.own_dataset
    assert dataset is not None
    searched, attributes, conditions = space.shelf.keep(
        "conditions", None, lambda: _conditions(project, dataset, space, part(progress, 0, 0.2))
    )
    labels, found = partition.labels[space.places], list[Description | None]()
    counts = None if space.counts is None else space.counts[searched]
    for cluster in range(partition.k):
        own = part(progress, 0.2 + 0.8 * cluster / partition.k, 0.2 + 0.8 * (cluster + 1) / partition.k)
        own(0)
        is_in, best = labels[searched] == cluster, None
        if conditions and is_in.any() and not is_in.all():
            best = _best(Population.of(attributes, is_in.astype(np.float64), counts, is_binary=True), own)
        if best is None:
            found.append(None)
            continue
        chosen = tuple(conditions[place] for place in sorted(best.conditions))
        meets = np.logical_and.reduce([each.rows_in(dataset, project.roles.ignore_case) for each in chosen])
        met = np.bincount((labels + 1) * meets[space.rows], space.counts, partition.k + 1)[1:]
        found.append(
            Description(chosen, met[cluster] / partition.sizes[cluster], met[cluster] / max(met.sum(), 1))
        )
    return tuple(found)


def _best(population: Population, progress: Progress) -> Subgroup | None:
    deepest = 3 if len(population.kinds) <= _MOST_FOR_THREE else 2
    found = [
        each
        for depth in range(1, deepest + 1)
        for each in best_subgroups(
            population,
            Aim(Quality.CHI_SQUARED, Direction.HIGHER, depth),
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


def _conditions(
    project: Project, dataset: Dataset, space: FeatureSpace, progress: Progress
) -> tuple[Ints, list[Attribute], list[Condition]]:
    """On the features first, and then on the other columns that describe the rows."""
    roles, is_drawn = project.own_roles, np.zeros(len(space.points), dtype=bool)
    is_drawn[space.sample] = True
    searched = np.flatnonzero(is_drawn[space.places])
    counts = None if space.counts is None else space.counts[searched]
    taken = {*space.names, roles.label, roles.count, *roles.model_columns}
    others = [*candidates_of(project), *(each for each in columns_of(dataset) if not each.is_number)]
    names = [*space.names, *(each.name for each in others if not each.flaw and each.name not in taken)]
    attributes, conditions = list[Attribute](), list[Condition]()
    for done, name in enumerate(names):
        progress(done / len(names))
        if len(conditions) >= _MOST_CONDITIONS:
            break
        # A column that cannot be read is refused only as a feature.
        with suppress(Refusal):
            attribute, own = attribute_of(
                dataset.column(name), dataset, space.rows[searched], counts, roles.ignore_case
            )
            attributes += [attribute] * bool(own)
            conditions += _rounded(own)
    return searched, attributes, conditions
