"""The rows that the nearest neighbours are found among: a target over two features."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analyses.neighbours.settings import NeighbourSettings, Pattern
from engine.analyses.regression.columns import set_aside_in, target_of
from engine.analyses.regression.settings import RegressionSettings
from engine.analyses.regression.used_rows import UsedRows, roles_beside
from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.numeric_columns import (
    columns_of,
    finite_numbers,
    measured,
    number_names,
    ranked_features,
    target_values,
)
from engine.data.roles import Roles
from engine.formatting import plural, quoted, truncate
from engine.learning.neighbours.cubes import Cubes
from engine.learning.neighbours.knn import Neighbours
from engine.learning.regression.truths import plane_sample
from engine.learning.row_samples import nameless
from engine.progress import Progress, part
from engine.project.project import Project
from engine.refusal import Refusal

MAX_SEARCHED = 200_000
"""The most cases that neighbours come from. A cell of the map holds twenty of them."""
MAX_SAMPLED = 2000
GROUP_FOLDS = 5
_GENERATED = 200


@dataclass(frozen=True, eq=False)
class NeighbourData:
    """Places on a plane, each with a number or a class to predict."""

    places: Floats
    """A row for each case that has all three values, or for a sample of those, in random order."""
    targets: Floats
    weights: Floats
    classes: tuple[str, ...]
    """Empty if the target is a number."""
    names: tuple[str, str, str]
    """Across, up, and the target."""
    available: int
    """The cases that these were drawn from."""
    notes: tuple[str, ...] = ()
    rows: Ints | None = None
    """Each case's row in the data. None for generated points."""
    groups: Ints | None = None
    """Each case's group, if the rows have them."""

    @cached_property
    def sampled(self) -> Ints:
        """The rows that are drawn and judged."""
        return np.arange(min(len(self.targets), MAX_SAMPLED))

    @cached_property
    def ranges(self) -> list[tuple[float, float]]:
        """The least and the greatest value of each feature."""
        return [(float(values.min()), float(values.max())) for values in self.places.T]

    @cached_property
    def median(self) -> list[float]:
        """The median of each feature."""
        return [float(each) for each in np.median(self.places, axis=0)]

    @cached_property
    def mean_target(self) -> float:
        """The mean of a target that is a number."""
        return float(np.average(self.targets, weights=self.weights))


@dataclass(frozen=True)
class ColumnChoice:
    """The columns in use, with the defaults filled in."""

    target: str
    as_classes: bool
    across: str | None
    up: str | None


@dataclass(frozen=True)
class DataSource:
    """A column of the data to predict, and what settles the two features."""

    dataset: Dataset
    roles: Roles
    other_roles: frozenset[str]
    """These columns are features only if there are no others."""
    set_aside: frozenset[str]
    target: str
    as_classes: bool | None
    across: str | None
    up: str | None


def source_of(project: Project) -> Pattern | str:
    """The name of the column to predict, or the pattern that is generated instead."""
    settings = project.settings(NeighbourSettings)
    dataset = project.data.own_dataset
    wanted = (settings.target, target_of(project), project.roles.label)
    target = next((name for name in wanted if dataset and name and name in dataset.names), None)
    return settings.pattern or target or Pattern.CLASSES


@weak_lru_cache(size=2)
def neighbours_in(data: NeighbourData, scaled: bool) -> Neighbours:
    """The data, ready to be searched for neighbours."""
    return Neighbours(data.places, data.targets, data.weights, len(data.classes), scaled=scaled)


@weak_lru_cache(size=1)
def group_folds(data: NeighbourData, scaled: bool, *, progress: Progress) -> list[tuple[Ints, Neighbours]]:
    """For each fold of whole groups: its sampled rows, and the other folds' rows to search."""
    assert data.groups is not None
    folds = np.unique(data.groups, return_inverse=True)[1] % GROUP_FOLDS
    found = []
    for fold in np.unique(folds[data.sampled]):
        progress(fold / GROUP_FOLDS)
        if (others := folds != fold).any():
            known = data.places[others], data.targets[others], data.weights[others]
            model = Neighbours(*known, len(data.classes), scaled=scaled)
            found.append((data.sampled[folds[data.sampled] == fold], model))
    return found


@weak_lru_cache(size=2)
def cubes_in(
    dataset: Dataset, roles: Roles, apart: frozenset[str], seed: int, *, progress: Progress
) -> tuple[Cubes, list[str]] | None:
    """The cubes in all of the other features that are numbers, and notes on their rows."""
    columns = []
    is_whole = np.ones(dataset.rows, dtype=bool)
    for each in columns_of(dataset, progress=part(progress, 0, 0)):
        progress(0)
        if each.is_number and not each.exclusion and each.name not in apart:
            with suppress(Refusal):  # It cannot be a feature.
                columns.append(finite_numbers(dataset, each.name))
                is_whole &= ~np.isnan(columns[-1])
    if not columns or not len(used := UsedRows.of(dataset, roles, is_whole)):
        return None
    cases = used.sample(columns, MAX_SAMPLED, seed, progress)
    table = np.column_stack([column[used.rows_of(cases)] for column in columns])
    if not (varies := np.ptp(table, axis=0) > 0).any():
        return None
    notes = used.notes()
    if len(cases) < len(used):
        notes.insert(0, f"It is measured on a random {len(cases):,} of the {len(used):,} rows.")
    return Cubes(table[:, varies], used.weights[cases]), notes


def map_source(project: Project) -> Pattern | DataSource:
    """What a project's map is made from."""
    settings = project.settings(NeighbourSettings)
    dataset = project.data.own_dataset
    source = source_of(project)
    if dataset is None or isinstance(source, Pattern):
        return Pattern(source)
    return DataSource(
        dataset,
        project.data.own_roles,
        other_roles(project),
        set_aside_in(project),
        source,
        settings.as_classes,
        settings.across,
        settings.up,
    )


def other_roles(project: Project) -> frozenset[str]:
    """The columns that have another role."""
    roles = project.data.own_roles
    return frozenset(
        {
            *roles.model_columns,
            *project.settings(RegressionSettings).predictions,
            *filter(None, (*roles.row_columns, roles.label)),
        }
    )


def choice_of(source: DataSource) -> ColumnChoice:
    """The columns in use, with the defaults filled in."""
    target = source.target
    numbers = number_names(source.dataset)
    as_classes = target not in numbers or (
        target == source.roles.label if source.as_classes is None else source.as_classes
    )
    across, up = (name if name in numbers and name != target else None for name in (source.across, source.up))
    up = None if up == across else up
    if across is None or up is None:
        ranked: tuple[str, ...] = ()
        with suppress(Refusal):  # `neighbour_data_of` says what is wrong with the target.
            ranked = ranked_features(source.dataset, target, as_classes, source.roles.ignore_case)
        spare = (
            name
            for name in sorted(ranked, key=lambda name: name in source.other_roles)
            if name not in (across, up, *source.set_aside)
        )
        across = across or next(spare, None)
        up = up or next(spare, None)
    return ColumnChoice(target, as_classes, across, up)


def neighbour_data_of(source: Pattern | DataSource, seed: int, progress: Progress) -> NeighbourData:
    """The cases of the map. It refuses if the data cannot make one."""
    if isinstance(source, Pattern):
        return _generated(source, seed)
    progress(0)
    choice = choice_of(source)
    roles = roles_beside(source.roles, [choice.target, choice.across, choice.up])
    return _plane(source.dataset, choice, roles, seed, progress=progress)


@weak_lru_cache(size=2)
def _generated(pattern: Pattern, seed: int) -> NeighbourData:
    classes = ("below", "above") if pattern is Pattern.CLASSES else ()
    places, targets = plane_sample(_GENERATED, seed, has_classes=bool(classes))
    names = "x₁", "x₂", "side" if classes else "y"
    return NeighbourData(places, targets, np.ones(_GENERATED), classes, names, _GENERATED)


@weak_lru_cache(size=1)
def _plane(
    dataset: Dataset, choice: ColumnChoice, roles: Roles, seed: int, *, progress: Progress
) -> NeighbourData:
    progress(0.1)
    targets, classes = target_values(dataset, choice.target, choice.as_classes, roles.ignore_case)
    if choice.across is None or choice.up is None:
        raise Refusal(
            f"A map takes two columns of numbers besides {quoted(choice.target)}. "
            "Choose another thing to predict."
        )
    names = choice.across, choice.up, choice.target
    features = [measured(dataset, name) for name in names[:2]]
    is_whole = np.ones(dataset.rows, dtype=bool)
    for name, values in zip(names, (*features, targets), strict=True):
        progress(0.2)
        if (is_gap := np.isnan(values)).all():
            raise Refusal(f"{quoted(name)} has no values. Choose another column.")
        is_whole &= ~is_gap
    used = UsedRows.of(dataset, roles, is_whole)
    if len(used) < 2:
        raise Refusal(
            f"Neighbours take at least 2 rows that have all three columns, "
            f"and the data has {plural(len(used), 'such row')}."
        )
    keys = targets
    if classes:
        codes = np.where(is_whole, targets, len(classes)).astype(np.int64)
        progress(0.3)
        keys = nameless(codes, features)
    cases = used.sample((*features, keys), MAX_SEARCHED, seed, part(progress, 0.4, 1))
    progress(1)
    rows = used.rows_of(cases)
    table = np.column_stack([each[rows] for each in (*features, targets)])
    for name, spread in zip(names, np.ptp(table, axis=0), strict=True):
        if not spread:
            raise Refusal(f"{quoted(name)} is the same in every row that is used. Choose another column.")
    return NeighbourData(
        places=table[:, :2],
        targets=table[:, 2],
        weights=used.weights[cases],
        classes=classes,
        names=(truncate(names[0], 30), truncate(names[1], 30), truncate(names[2], 30)),
        available=len(used),
        notes=tuple(used.notes()),
        rows=rows,
        groups=used.groups_of(dataset, cases),
    )
