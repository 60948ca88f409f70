"""What marks each cluster out: its most telling features, and its rate of a label."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.clustering.clusters import row_labels
from engine.analyses.clustering.descriptions import MAX_CLASSES, class_masses
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.arrays import Floats, Ints
from engine.data.dataset import Dataset
from engine.data.feature_columns import is_numeric
from engine.data.numeric_columns import finite_numbers
from engine.data.roles import Roles
from engine.data.values.classes import classes_in, conventional_positive
from engine.data.values.dates import date_text, dates_in
from engine.formatting import format_number, quoted, truncate
from engine.learning.clustering.partitions import Partition
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

_MAX_TRAITS = 4
_LEAST_GAP = 0.3
"""In standard deviations."""
_LEAST_GAP_IN_SHARE = 0.1
_LEAST_RELATIVE_GAP = 0.2
_FEW_NUMBERS = 12


@dataclass(frozen=True)
class Trait:
    """A feature's mean in a cluster and overall, or the share that has one value of a category."""

    name: str
    value: float
    overall: float
    is_share: bool = False
    is_date: bool = False

    @property
    def text(self) -> str:
        name = truncate(self.name, 40)
        is_higher = self.value > self.overall
        if self.is_share:
            return f"{name} ({self.value:.0%} vs {self.overall:.0%})"
        if self.is_date:
            day = date_text(self.value // 86_400 * 86_400)
            return f"{'late' if is_higher else 'early'} {name} (around {day})"
        # Enough digits to show the gap.
        digits = 2 + max(
            0, int(np.log10(max(abs(self.value), abs(self.overall)) / abs(self.value - self.overall)))
        )
        own, overall = (format_number(each, min(digits, 15)) for each in (self.value, self.overall))
        return f"{'high' if is_higher else 'low'} {name} ({own} vs {overall})"


@dataclass(frozen=True)
class LabelRates:
    """For each cluster, the share of one class of a label, or its commonest class, or a number's mean."""

    title: str
    values: tuple[float | None, ...]
    is_share: bool = True
    commonest: tuple[str, ...] = ()
    """By cluster, where no class is the one of interest."""


def standing(space: FeatureSpace, partition: Partition) -> Floats:
    """Each cluster's means, in standard deviations from the mean of all."""
    return (partition.means - space.mean) / np.where(space.deviations > 0, space.deviations, 1)


def traits_of(dataset: Dataset, space: FeatureSpace, partition: Partition) -> tuple[tuple[Trait, ...], ...]:
    """For each cluster, the few features in which it lies furthest from the mean, and one for a category."""
    gaps = np.nan_to_num(standing(space, partition))
    is_telling = np.where(
        space.is_level, partition.means - space.mean >= _LEAST_GAP_IN_SHARE, np.abs(gaps) >= _LEAST_GAP
    )
    means = space.values_at(np.vstack((partition.means, space.mean)))
    for place in np.flatnonzero(space.is_logged).tolist():
        means[:, place] = _means(finite_numbers(dataset, space.names[place]), space, partition)
    found = []
    for cluster, own in enumerate(np.abs(gaps) * is_telling):
        by_column: dict[str, Trait] = {}
        for place in np.argsort(-own, kind="stable")[: np.count_nonzero(own)].tolist():
            name = space.names[place]
            value, overall = means[[cluster, -1], place].tolist()
            # A mean of logarithms can stand out where the mean itself hardly does.
            least = _LEAST_RELATIVE_GAP * abs(overall) if space.is_logged[place] else 0
            if (value - overall) * np.sign(gaps[cluster, place]) > least:
                trait = Trait(name, value, overall, bool(space.is_level[place]), name in space.dates)
                by_column.setdefault(space.sources[place], trait)
        found.append(tuple(by_column.values())[:_MAX_TRAITS])
    return tuple(found)


def label_rates(
    dataset: Dataset, name: str, roles: Roles, space: FeatureSpace, partition: Partition, progress: Progress
) -> LabelRates:
    """Among the rows that have the label."""
    column = dataset.column(name)
    if is_numeric(column, dataset.settled) and not dates_in(column):
        values = finite_numbers(dataset, name)
        if len(np.unique(values[:100_000])) > _FEW_NUMBERS:
            return LabelRates(
                f"Mean {truncate(name, 20)}",
                _defined(_means(values, space, partition, progress)[:-1]),
                is_share=False,
            )
    classes = classes_in(column, roles.ignore_case)
    if not 0 < len(classes.names) <= MAX_CLASSES:
        raise Refusal(f"The column {quoted(name)} has too many values, or none, to give a rate.")
    masses = class_masses(classes, space, partition, progress)[:, 1:]
    totals = masses.sum(axis=1, keepdims=True)
    shares = masses / np.where(totals > 0, totals, np.nan)
    rarer = classes.names[int(np.argmin(classes.sizes))] if len(classes.names) == 2 else None
    wanted = roles.positive if name == roles.label else None, conventional_positive(classes.names), rarer
    if positive := next((each for each in wanted if each in classes.names), None):
        return LabelRates(
            f"{truncate(name, 20)} = {truncate(positive, 12)}",
            _defined(shares[:, classes.names.index(positive)]),
        )
    return LabelRates(
        f"Commonest {truncate(name, 16)}",
        _defined(shares.max(axis=1)),
        commonest=tuple(classes.names[place] for place in masses.argmax(axis=1)),
    )


def _defined(values: Floats) -> tuple[float | None, ...]:
    return tuple(None if np.isnan(each) else each for each in values.tolist())


def _means(
    values: Floats, space: FeatureSpace, partition: Partition, progress: Progress = no_progress
) -> Floats:
    """By cluster, and then overall. NaN where no row has a value."""
    labels = row_labels(space, partition)

    def totals(rows: Ints) -> Floats:
        known = rows[~np.isnan(values[rows])]
        weights = space.row_masses[known]
        own = labels[known] + 1
        return np.array(
            [np.bincount(own, each, partition.k + 1) for each in (weights * values[known], weights)], float
        )

    sums, masses = (np.append(each[1:], each.sum()) for each in space.over_rows(totals, 1, progress))
    return np.asarray(sums / np.where(masses > 0, masses, np.nan))
