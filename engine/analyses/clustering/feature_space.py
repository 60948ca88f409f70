"""The rows as points to cluster: which columns are features, how they are scaled, and a sample."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.analyses.rows.added_columns import CLUSTER
from engine.arrays import Floats, Ints
from engine.cache import Shelf, shelf_of
from engine.data.column_profiles import Candidate, Flaw
from engine.data.dataset import Dataset, folded
from engine.data.limits import MOST_CLUSTER_FEATURES
from engine.data.numeric_columns import LARGEST, columns_of, finite_numbers
from engine.data.target import counts_in
from engine.data.values.dates import dates_in
from engine.formatting import clipped, listed, plural, quoted
from engine.learning.clustering.distinct_points import distinct_points, principal_axes, sample_of
from engine.progress import Progress, unwatched
from engine.project.project import Project
from engine.refusal import Refusal

MOST_PAIRED = 3000
"""The most points among which every distance is taken."""


@dataclass(frozen=True, eq=False)
class FeatureSpace:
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
    shelf: Shelf = field(default_factory=Shelf)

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
        return (values - self.origin) / self.units

    def values_at(self, points: Floats) -> Floats:
        return points * self.units + self.origin


def candidates_of(project: Project) -> list[Candidate]:
    """The columns of numbers, but for the label and the count."""
    dataset, roles = project.own_dataset, project.own_roles
    scores = {*roles.model_columns, *project.regression.predictions}
    return [
        replace(each, flaw=Flaw.SCORE)
        if each.name in scores or _holds_clusters(each.name)
        else each.as_a_measure()
        for each in (columns_of(dataset) if dataset else ())
        if each.is_number
        and each.name not in (roles.label, roles.target, roles.count, roles.basket, roles.item)
    ]


def space_key(project: Project) -> Hashable:
    view = project.clusters
    chosen = view.named, view.dropped, project.own_roles, project.regression.predictions
    return chosen, view.scales, project.resampling.seed


def space_of(project: Project, progress: Progress = unwatched) -> FeatureSpace:
    dataset = project.own_dataset
    if dataset is None:
        raise Refusal("Open a table to cluster its rows.")
    return shelf_of(dataset).keep("space", space_key(project), lambda: _build(project, dataset, progress), 2)


def kept_space(project: Project) -> FeatureSpace | None:
    """None if it has yet to be worked out."""
    dataset = project.own_dataset
    space: FeatureSpace | None = shelf_of(dataset).find("space", space_key(project)) if dataset else None
    return space


def _holds_clusters(name: str) -> bool:
    """As in a file that Isoline exported."""
    return folded(name).removeprefix("isoline ") == folded(CLUSTER)


def _build(project: Project, dataset: Dataset, progress: Progress) -> FeatureSpace:
    candidates, count = candidates_of(project), project.own_roles.count
    names = tuple(each.name for each in candidates if project.clusters.uses(each))
    if not candidates:
        raise Refusal("Clustering takes a column of numbers besides the label, and this table has none.")
    if not names:
        flawed = [f"{clipped(each.name)} is {each.flaw.value}" for each in candidates if each.flaw]
        raise Refusal(f"No column is a feature{': ' * bool(flawed)}{listed(flawed)}. Choose at least one.")
    if len(names) > MOST_CLUSTER_FEATURES:
        most = f"{MOST_CLUSTER_FEATURES:,}"
        raise Refusal(f"{len(names):,} features are past the limit of {most} for clustering. Choose fewer.")
    columns, gaps, is_whole = list[Floats](), [], np.ones(dataset.rows, dtype=bool)
    for name in names:
        progress(len(columns) / len(names) / 2)
        columns.append(finite_numbers(dataset, name))
        if (is_gap := np.isnan(columns[-1])).any():
            is_whole &= ~is_gap
            gaps.append(f"{clipped(name)} in {plural(int(is_gap.sum()), 'row')}")
    counts = counts_in(dataset.column(count), dataset)[0] if count else None
    if count and counts is not None and not counts.all():
        is_whole &= counts > 0
        gaps.append(f"a count above 0 in {plural(int(np.sum(counts == 0)), 'row')}")
    if not len(rows := np.flatnonzero(is_whole)):
        raise Refusal(
            f"No row has every feature. Missing: {listed(gaps) or 'all rows'}. Choose other features."
        )
    values, places = distinct_points([own[rows] for own in columns] if gaps else columns)
    progress(0.8)
    counts = None if counts is None else counts[rows]
    weights = np.bincount(places, counts).astype(np.float64)
    # The origin is a value of the data, so that whole numbers stay whole.
    first = np.sort(values[:, :MOST_PAIRED], axis=1)
    origin = first[:, first.shape[1] // 2]
    values -= origin[:, None]
    shares = weights / weights.sum()
    mean = values @ shares
    deviations = np.sqrt([(own - middle) ** 2 @ shares for own, middle in zip(values, mean, strict=True)])
    for place in np.flatnonzero(deviations < 1 / LARGEST):
        if values[place].any():
            raise Refusal(
                f"The column {quoted(names[place])} varies by less than {1 / LARGEST:g}. "
                "Give it a smaller unit."
            )
    units = np.where(project.clusters.scales & (deviations > 0), deviations, 1)
    values /= units[:, None]
    return FeatureSpace(
        names,
        frozenset(name for name in names if dates_in(dataset.column(name))),
        origin,
        units,
        values.T,
        weights,
        mean / units,
        deviations / units,
        rows,
        places,
        counts,
        *sample_of(weights, MOST_PAIRED, project.resampling.seed),
        project.resampling.seed,
        tuple(gaps),
    )
