"""The rows as points to cluster: their dimensions, how those are scaled, and a sample."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analyses.clustering.customers import SKEWED
from engine.analyses.clustering.features import SpaceInputs, chosen_features
from engine.analyses.clustering.levels import MAX_LEVELS, Levels
from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.limits import MAX_CLUSTER_FEATURES
from engine.data.numeric_columns import LARGEST, finite_numbers
from engine.data.rows.row_facts import counts_in, weights_in
from engine.data.values.dates import dates_in
from engine.formatting import join_words, plural, quoted, truncate
from engine.learning.clustering.distinct_points import distinct_rows, sample_of
from engine.learning.row_samples import fingerprints
from engine.learning.sums import summed
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal
from engine.threads import in_parallel

MAX_PAIRED = 3000
"""The most points among which every distance is taken."""
MAX_FITTED = 250_000
"""The most points that k-means moves its centres among."""
_MAX_FITTED_CELLS = 8_000_000
_MAX_LEVEL_CELLS = 100_000_000
"""Rows times levels."""


@dataclass(frozen=True, eq=False)
class FeatureValues:
    """Some rows' features, as their columns have them. They are spread into dimensions only as needed."""

    columns: Sequence[NDArray[Any]]
    """Numbers, or places among a category's levels."""
    widths: Sequence[int | None]
    """A category's number of levels."""

    def at(self, rows: Ints | slice) -> Floats:
        """By row and dimension."""
        parts = [
            own[rows] if width is None else own[rows] == np.arange(width, dtype=np.int8)[:, None]
            for own, width in zip(self.columns, self.widths, strict=True)
        ]
        return np.ascontiguousarray(np.vstack(parts, dtype=np.float64).T)


@dataclass(frozen=True, eq=False)
class FeatureSpace:
    """The distinct rows as weighted points, and the way back to the rows and their units."""

    names: tuple[str, ...]
    """Of the dimensions: a number has one, and a category one for each of its levels."""
    sources: tuple[str, ...]
    """Each dimension's column."""
    levels: Mapping[str, Levels]
    """By category."""
    is_logged: Mask
    dates: frozenset[str]
    noun: str
    """What is clustered."""
    origin: Floats
    units: Floats
    """A point is (values − origin)/units, after any logarithm."""
    mean: Floats
    deviations: Floats
    """These two are over all rows, as points."""

    values: FeatureValues
    """After any logarithm."""
    is_used: Mask
    row_cases: Floats
    row_masses: Floats
    """These three are by row. The masses of the rows that are used add up to their cases."""
    places: NDArray[np.int32]
    """Each row's point, or −1."""
    gaps: tuple[str, ...]
    """What rows were left out for."""

    distinct: int
    points: Floats
    """By point and dimension: all the distinct ones, or as many as k-means is fitted to."""
    weights: Floats
    point_cases: Floats
    sample: Ints
    sample_weights: Floats
    """The points among which every distance is taken. Their weights add up to their cases."""
    seed: int

    @property
    def is_sampled(self) -> bool:
        return len(self.sample) < self.distinct

    @property
    def has_every_point(self) -> bool:
        return len(self.points) == self.distinct

    @cached_property
    def columns(self) -> tuple[str, ...]:
        """The features."""
        return tuple(dict.fromkeys(self.sources))

    @cached_property
    def is_level(self) -> Mask:
        return np.array([each in self.levels for each in self.sources])

    @cached_property
    def cases(self) -> int:
        return round(float(self.row_cases.sum(where=self.is_used)))

    @cached_property
    def sampled(self) -> Floats:
        return self.points[self.sample]

    @cached_property
    def case_weights(self) -> Floats:
        """At each point of the sample, the weight of one case: more if it stands for other points too."""
        least = self.sample_weights.min() if self.is_sampled else 0
        return np.maximum(self.sample_weights / self.point_cases[self.sample], least)

    def row_points(self, rows: Ints) -> Floats:
        """Some of the rows that are used, as points."""
        points = self.values.at(rows)
        points -= self.origin
        points /= self.units
        return points

    def over_rows(self, term: Callable[[Ints], Floats], width: int, progress: Progress) -> Floats:
        """The sum of a term for each block of the rows that are used. It takes `width` numbers for a row."""
        wanted = [block for block in blocks(len(self.is_used), width) if self.is_used[block].any()]
        return summed(lambda block: term(np.flatnonzero(self.is_used[block]) + block.start), wanted, progress)

    def points_at(self, values: Floats) -> Floats:
        """Values in the features' own units, as points of this space."""
        return (np.where(self.is_logged, _logarithm(values), values) - self.origin) / self.units

    def values_at(self, points: Floats) -> Floats:
        """Points of this space, in the features' own units."""
        values = points * self.units + self.origin
        logs = values[..., self.is_logged]
        values[..., self.is_logged] = np.sign(logs) * np.expm1(np.abs(logs))
        return values


@weak_lru_cache(size=2)
def space_of(dataset: Dataset, inputs: SpaceInputs, *, progress: Progress = no_progress) -> FeatureSpace:
    """The complete rows as distinct, scaled points. It refuses if there are none, or no features."""
    features = chosen_features(dataset, inputs)
    chosen = [each.name for each in features]
    cases, masses, gaps = _cases_and_masses(dataset, inputs)
    categories = [each.name for each in features if not each.is_number]
    levels = _levels(dataset, categories, inputs.roles.ignore_case, masses, part(progress, 0, 0.05))
    logged = SKEWED if inputs.noun and inputs.scales else frozenset()
    columns = list[NDArray[Any]]()
    is_used = masses > 0
    for name in chosen:
        progress(0.05 + 0.05 * len(columns) / len(chosen))
        own = levels[name].places() if name in levels else finite_numbers(dataset, name)
        columns.append(_logarithm(own) if name in logged else own)
        if (is_gap := np.isnan(own)).any():
            is_used &= ~is_gap
            gaps.append(f"{truncate(name)} in {plural(int(is_gap.sum()), inputs.noun or 'row')}")
    if not is_used.any():
        raise Refusal(
            f"No row has every feature. Missing: {join_words(gaps) or 'all rows'}. Choose other features."
        )
    if gaps or inputs.roles.weight:
        masses = masses * is_used
        masses *= cases.sum(where=is_used) / masses.sum()
    by_column = {name: levels[name].names if name in levels else [name] for name in chosen}
    sources = tuple(name for name, own in by_column.items() for _ in own)
    values = FeatureValues(columns, widths_of(chosen, levels))
    prints = fingerprints(columns, dataset.rows, part(progress, 0.1, 0.3))
    most = min(MAX_FITTED, _MAX_FITTED_CELLS // len(sources))
    found = distinct_rows(prints, masses, cases, most, inputs.seed, part(progress, 0.3, 0.7))
    points = np.vstack(
        in_parallel(lambda block: values.at(found.firsts[block]), blocks(len(found.firsts), len(sources)))
    )
    progress(0.7)
    # The median of the first points is a value of the data, so whole numbers stay whole.
    origin = np.sort(points[:MAX_PAIRED], axis=0)[min(len(points), MAX_PAIRED) // 2]
    points -= origin
    shares = found.weights / found.weights.sum()
    mean = shares @ points
    progress(0.7)
    # Another seed, or the points that were drawn by luck would be drawn again.
    sample, sample_weights = sample_of(found.weights, MAX_PAIRED, inputs.seed + (len(points) < found.total))
    unscaled = FeatureSpace(
        names=tuple(name for own in by_column.values() for name in own),
        sources=sources,
        levels=levels,
        is_logged=np.array([name in logged for name in sources]),
        dates=frozenset(name for name in chosen if name not in levels and dates_in(dataset.column(name))),
        noun=inputs.noun or ("case" if inputs.roles.count else "row"),
        origin=origin,
        units=np.ones(len(sources)),
        mean=mean,
        deviations=np.sqrt(shares @ (points - mean) ** 2),
        values=values,
        is_used=is_used,
        row_cases=cases,
        row_masses=masses,
        places=found.places,
        gaps=tuple(gaps),
        distinct=found.total,
        points=points,
        weights=found.weights,
        point_cases=found.cases,
        sample=sample,
        sample_weights=sample_weights * (found.cases[sample].sum() / sample_weights.sum()),
        seed=inputs.seed,
    )
    if not unscaled.has_every_point:
        unscaled = _measured_on_all_rows(unscaled, part(progress, 0.7, 1))
    progress(1)
    return _scaled(unscaled, standardises=inputs.scales)


def widths_of(names: Sequence[str], levels: Mapping[str, Levels]) -> list[int | None]:
    """The number of levels of each feature that is a category."""
    return [len(levels[name].values) if name in levels else None for name in names]


def _cases_and_masses(dataset: Dataset, inputs: SpaceInputs) -> tuple[Floats, Floats, list[str]]:
    """By row; and words for the rows that have none."""
    roles = inputs.roles
    gaps = []
    cases = np.broadcast_to(1.0, dataset.rows)
    if roles.count:
        cases = counts_in(dataset.column(roles.count), dataset)[0].astype(np.float64)
        if not cases.all():
            gaps.append(f"a count above 0 in {plural(int(np.sum(cases == 0)), 'row')}")
    if not roles.weight:
        return cases, cases, gaps
    weights = weights_in(dataset.column(roles.weight), dataset)[0]
    if not weights.all():
        gaps.append(f"a weight above 0 in {plural(int(np.sum(weights == 0)), 'row')}")
    return cases, cases * weights, gaps


def _levels(
    dataset: Dataset, names: Sequence[str], ignore_case: bool | None, masses: Floats, progress: Progress
) -> dict[str, Levels]:
    """A table that is very long or very wide has fewer levels for each category."""
    room = min(MAX_CLUSTER_FEATURES, _MAX_LEVEL_CELLS // max(dataset.rows, 1)) // max(len(names), 1)
    levels: dict[str, Levels] = {}
    for name in names:
        progress(len(levels) / len(names))
        levels[name] = Levels.of(dataset.column(name), ignore_case, masses, min(max(room, 2), MAX_LEVELS))
    return levels


def _measured_on_all_rows(space: FeatureSpace, progress: Progress) -> FeatureSpace:
    """With their mean and their deviations, in place of the sample's."""

    def sums(rows: Ints) -> Floats:
        offsets = space.values.at(rows)
        offsets -= space.origin + space.mean
        masses = space.row_masses[rows]
        return np.array([masses @ offsets, masses @ np.square(offsets, out=offsets)])

    shift, squares = space.over_rows(sums, len(space.names), progress) / space.cases
    return replace(space, mean=space.mean + shift, deviations=np.sqrt(np.maximum(squares - shift**2, 0)))


def _scaled(space: FeatureSpace, *, standardises: bool) -> FeatureSpace:
    for place in np.flatnonzero(space.deviations < 1 / LARGEST):
        if space.points[:, place].any():
            raise Refusal(
                f"The column {quoted(space.names[place])} varies by less than {1 / LARGEST:g}. "
                "Give it a smaller unit."
            )
    # Levels stay 0 and 1. Scaled, a rare value would lie so far out as to be a cluster by itself.
    units = np.where(standardises & ~space.is_level & (space.deviations > 0), space.deviations, 1)
    return replace(
        space,
        units=units,
        points=space.points / units,
        mean=space.mean / units,
        deviations=space.deviations / units,
    )


def _logarithm(values: NDArray[Any]) -> Floats:
    return np.asarray(np.sign(values) * np.log1p(np.abs(values)))
