"""The rows as points to cluster: which columns are features, how they are scaled, and a sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analyses.clustering.settings import ClusterSettings
from engine.analyses.regression.settings import RegressionSettings
from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.data.column_profiles import ColumnProfile, with_role_exclusions
from engine.data.dataset import Dataset, normalize_name
from engine.data.limits import MAX_CLUSTER_FEATURES
from engine.data.numeric_columns import LARGEST, columns_of, finite_numbers
from engine.data.roles import Roles
from engine.data.rows.row_facts import counts_in
from engine.data.values.dates import dates_in
from engine.formatting import join_words, plural, quoted, truncate
from engine.learning.clustering.distinct_points import (
    centre_in_place,
    distinct_points,
    principal_axes,
    sample_of,
)
from engine.progress import Progress, no_progress
from engine.project.project import Project
from engine.project.settings.feature_choice import FeatureChoice
from engine.refusal import Refusal

CLUSTER = "Cluster"
MAX_PAIRED = 3000
"""The most points among which every distance is taken."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """The distinct rows as weighted points, and the way back to the rows and their units."""

    names: tuple[str, ...]
    dates: frozenset[str]
    origin: Floats
    units: Floats
    """A point is (values − origin)/units."""
    points: Floats
    """Distinct, by point and feature."""
    weights: Floats
    """The cases at each point."""
    mean: Floats
    deviations: Floats
    """These two are of the points."""
    rows: Ints
    places: Ints
    """For each of those rows, its point."""
    counts: Ints | None
    """And its cases."""
    sample: Ints
    sample_weights: Floats
    seed: int
    gaps: tuple[str, ...]
    """What rows were left out for."""

    @property
    def is_sampled(self) -> bool:
        return len(self.sample) < len(self.points)

    @property
    def noun(self) -> str:
        return "row" if self.counts is None else "case"

    @cached_property
    def cases(self) -> int:
        return round(float(self.weights.sum()))

    @cached_property
    def sampled(self) -> Floats:
        return np.ascontiguousarray(self.points[self.sample])

    @cached_property
    def components(self) -> tuple[Floats, Floats, Floats]:
        return principal_axes(self.points, self.weights)

    def points_at(self, values: Floats) -> Floats:
        """Values in the features' own units, as points of this space."""
        return (values - self.origin) / self.units

    def values_at(self, points: Floats) -> Floats:
        """Points of this space, in the features' own units."""
        return points * self.units + self.origin


@dataclass(frozen=True)
class SpaceInputs:
    """All that the feature space depends on, beside the data set."""

    roles: Roles
    predictions: tuple[str, ...]
    features: FeatureChoice
    scales: bool
    seed: int


def space_inputs(project: Project) -> SpaceInputs:
    """What a project's feature space takes."""
    settings = project.settings(ClusterSettings)
    return SpaceInputs(
        project.data.own_roles,
        project.settings(RegressionSettings).predictions,
        settings.features,
        settings.scales,
        project.seed,
    )


def profiles_of(dataset: Dataset, inputs: SpaceInputs) -> list[ColumnProfile]:
    """The columns of numbers, but for the label and the count."""
    roles = inputs.roles
    scores = {*roles.model_columns, *inputs.predictions}
    scores |= set(filter(_holds_clusters, dataset.names))
    return [
        each.as_a_measure()
        for each in with_role_exclusions(columns_of(dataset), roles, scores)
        if each.is_number
        and each.name not in (roles.label, roles.target, roles.count, roles.basket, roles.item)
    ]


@weak_lru_cache(size=2)
def space_of(dataset: Dataset, inputs: SpaceInputs, *, progress: Progress = no_progress) -> FeatureSpace:
    """The complete rows as distinct, scaled points. It refuses if there are none, or no features."""
    profiles = profiles_of(dataset, inputs)
    count = inputs.roles.count
    names = tuple(each.name for each in profiles if inputs.features.uses(each))
    if not profiles:
        raise Refusal("Clustering takes a column of numbers besides the label, and this table has none.")
    if not names:
        excluded = [f"{truncate(each.name)} is {each.exclusion.value}" for each in profiles if each.exclusion]
        raise Refusal(
            f"No column is a feature{': ' if excluded else ''}{join_words(excluded)}. Choose at least one."
        )
    if len(names) > MAX_CLUSTER_FEATURES:
        most = f"{MAX_CLUSTER_FEATURES:,}"
        raise Refusal(f"{len(names):,} features are past the limit of {most} for clustering. Choose fewer.")
    columns = list[Floats]()
    gaps = []
    is_whole = np.ones(dataset.rows, dtype=bool)
    for name in names:
        progress(len(columns) / len(names) / 2)
        columns.append(finite_numbers(dataset, name))
        if (is_gap := np.isnan(columns[-1])).any():
            is_whole &= ~is_gap
            gaps.append(f"{truncate(name)} in {plural(int(is_gap.sum()), 'row')}")
    counts = counts_in(dataset.column(count), dataset)[0] if count else None
    if count and counts is not None and not counts.all():
        is_whole &= counts > 0
        gaps.append(f"a count above 0 in {plural(int(np.sum(counts == 0)), 'row')}")
    if not len(rows := np.flatnonzero(is_whole)):
        raise Refusal(
            f"No row has every feature. Missing: {join_words(gaps) or 'all rows'}. Choose other features."
        )
    values, places = distinct_points([own[rows] for own in columns] if gaps else columns)
    progress(0.8)
    counts = None if counts is None else counts[rows]
    weights = np.bincount(places, counts).astype(np.float64)
    origin, mean, deviations = centre_in_place(values, weights, MAX_PAIRED)
    for place in np.flatnonzero(deviations < 1 / LARGEST):
        if values[place].any():
            raise Refusal(
                f"The column {quoted(names[place])} varies by less than {1 / LARGEST:g}. "
                "Give it a smaller unit."
            )
    units = np.where(inputs.scales & (deviations > 0), deviations, 1)
    values /= units[:, None]
    sample, sample_weights = sample_of(weights, MAX_PAIRED, inputs.seed)
    return FeatureSpace(
        names=names,
        dates=frozenset(name for name in names if dates_in(dataset.column(name))),
        origin=origin,
        units=units,
        points=values.T,
        weights=weights,
        mean=mean / units,
        deviations=deviations / units,
        rows=rows,
        places=places,
        counts=counts,
        sample=sample,
        sample_weights=sample_weights,
        seed=inputs.seed,
        gaps=tuple(gaps),
    )


def _holds_clusters(name: str) -> bool:
    """As in a file that Isoline exported."""
    return normalize_name(name).removeprefix("isoline ") == normalize_name(CLUSTER)
