"""The rows that the nearest neighbours are found among: a target over two features."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.analyses.neighbours.settings import Pattern
from engine.arrays import Floats, Ints
from engine.cache import kept_with_owner
from engine.data.dataset import Dataset
from engine.data.numeric_columns import (
    case_rows,
    columns_of,
    finite_numbers,
    measured,
    number_names,
    numbers_by_likeness,
    target_of,
)
from engine.data.values.classes import classes_in
from engine.formatting import clipped, plural, quoted
from engine.learning.neighbours.cubes import Cubes
from engine.learning.neighbours.knn import Neighbours
from engine.learning.regression.truths import plane_sample
from engine.learning.row_samples import nameless, some_rows
from engine.project.project import Project
from engine.refusal import Refusal

MOST_CLASSES = 20
MOST_SAMPLED = 2000
_GENERATED = 200


@dataclass(frozen=True, eq=False)
class Plane:
    places: Floats
    """A row for each case that has all three values."""
    targets: Floats
    classes: tuple[str, ...]
    """Empty if the target is a number."""
    names: tuple[str, str, str]
    """Across, up, and the target."""
    seed: int
    left_out: int = 0
    rows: Ints | None = None
    """Each case's row in the data. None for generated points."""

    @cached_property
    def sampled(self) -> Ints:
        """The rows that are drawn and judged."""
        columns = list(self.places.T)
        targets = nameless(self.targets.astype(np.int64), columns) if self.classes else self.targets
        return some_rows((*columns, targets), MOST_SAMPLED, self.seed)


@dataclass(frozen=True)
class Choice:
    """The columns in use, with the defaults filled in."""

    target: str
    as_classes: bool
    across: str | None
    up: str | None


def source_of(project: Project) -> Pattern | str:
    view, dataset = project.neighbours, project.own_dataset
    wanted = (view.target, target_of(project), project.roles.label)
    target = next((name for name in wanted if dataset and name and name in dataset.names), None)
    return view.pattern or target or Pattern.CLASSES


def recipe(project: Project) -> Hashable:
    """All that a plane depends on. It takes no work."""
    view, source = project.neighbours, source_of(project)
    chosen = (
        project.own_dataset,
        project.roles,
        project.regression.predictions,
        view.as_classes,
        view.across,
        view.up,
    )
    return source, None if isinstance(source, Pattern) else chosen, project.resampling.seed


def choice_of(project: Project) -> Choice | None:
    """None for generated points."""
    view, dataset, target = project.neighbours, project.own_dataset, source_of(project)
    if dataset is None or isinstance(target, Pattern):
        return None
    numbers = number_names(project)
    as_classes = target not in numbers or (
        target == project.roles.label if view.as_classes is None else view.as_classes
    )
    across, up = (name if name in numbers and name != target else None for name in (view.across, view.up))
    up = None if up == across else up
    if across is None or up is None:
        ranked: tuple[str, ...] = ()
        with suppress(Refusal):  # `plane_of` says what is wrong with the target.
            ranked = ranked_features(dataset, target, as_classes, project.roles.ignore_case)
        last = _no_features(project)
        spare = (name for name in sorted(ranked, key=lambda name: name in last) if name not in (across, up))
        across, up = across or next(spare, None), up or next(spare, None)
    return Choice(target, as_classes, across, up)


def plane_of(project: Project) -> Plane:
    source, dataset, seed = source_of(project), project.own_dataset, project.resampling.seed
    if dataset is None or (choice := choice_of(project)) is None:
        return _generated(Pattern(source), seed)
    return _plane(dataset, choice, project.roles.ignore_case, project.roles.count, seed)


@kept_with_owner(size=2)
def neighbours_in(plane: Plane, scaled: bool) -> Neighbours:
    return Neighbours(plane.places, plane.targets, len(plane.classes), scaled=scaled)


def cubes_of(project: Project) -> tuple[Cubes, int] | None:
    """In all of the data's features that are numbers, and the number of rows that have them all."""
    dataset, source = project.own_dataset, source_of(project)
    apart = _no_features(project) | ({source} if isinstance(source, str) else set())
    return _cubes(dataset, frozenset(apart), project.resampling.seed) if dataset else None


def _no_features(project: Project) -> set[str]:
    roles = project.roles
    return {*roles.model_columns, *project.regression.predictions, *filter(None, (roles.count, roles.label))}


@kept_with_owner(size=2)
def _generated(pattern: Pattern, seed: int) -> Plane:
    classes = ("below", "above") if pattern is Pattern.CLASSES else ()
    places, targets = plane_sample(_GENERATED, seed, has_classes=bool(classes))
    return Plane(places, targets, classes, ("x₁", "x₂", "side" if classes else "y"), seed)


def _targets(
    dataset: Dataset, name: str, as_classes: bool, ignore_case: bool | None
) -> tuple[Floats, tuple[str, ...]]:
    if not as_classes:
        return measured(dataset, name), ()
    classes = classes_in(dataset.column(name), ignore_case)
    if len(classes.names) > MOST_CLASSES:
        raise Refusal(
            f"{quoted(name)} has {len(classes.names):,} classes, and a map shows up to {MOST_CLASSES}. "
            "Choose another column to predict."
        )
    return np.where(classes.codes < 0, np.nan, classes.codes.astype(np.float64)), classes.names


@kept_with_owner(size=2)
def ranked_features(
    dataset: Dataset, target: str, as_classes: bool, ignore_case: bool | None
) -> tuple[str, ...]:
    values = _targets(dataset, target, as_classes, ignore_case)[0]
    return numbers_by_likeness(dataset, target, values, as_classes=as_classes)


@kept_with_owner(size=1)
def _plane(dataset: Dataset, choice: Choice, ignore_case: bool | None, count: str | None, seed: int) -> Plane:
    targets, classes = _targets(dataset, choice.target, choice.as_classes, ignore_case)
    if choice.across is None or choice.up is None:
        raise Refusal(
            f"A map takes two columns of numbers besides {quoted(choice.target)}. "
            "Choose another thing to predict."
        )
    names = choice.across, choice.up, choice.target
    table = np.column_stack((*(measured(dataset, name) for name in names[:2]), targets))
    gaps = np.isnan(table)
    for name, is_empty in zip(names, gaps.all(axis=0), strict=True):
        if is_empty:
            raise Refusal(f"{quoted(name)} has no values. Choose another column.")
    rows, left_out = case_rows(dataset, count, ~gaps.any(axis=1))
    table = table[rows]
    if len(table) < 2:
        raise Refusal(
            f"Neighbours take at least 2 rows that have all three columns, "
            f"and the data has {plural(len(table), 'such row')}."
        )
    for name, spread in zip(names, np.ptp(table, axis=0), strict=True):
        if not spread:
            raise Refusal(f"{quoted(name)} is the same in every row that is used. Choose another column.")
    return Plane(
        table[:, :2],
        table[:, 2],
        classes,
        (clipped(names[0], 30), clipped(names[1], 30), clipped(names[2], 30)),
        seed,
        left_out,
        rows,
    )


@kept_with_owner(size=2)
def _cubes(dataset: Dataset, apart: frozenset[str], seed: int) -> tuple[Cubes, int] | None:
    columns, complete = [], np.ones(dataset.rows, dtype=bool)
    for each in (
        each for each in columns_of(dataset) if each.is_number and not each.flaw and each.name not in apart
    ):
        with suppress(Refusal):  # It cannot be a feature.
            columns.append(finite_numbers(dataset, each.name))
            complete &= ~np.isnan(columns[-1])
    if not columns or not len(rows := np.flatnonzero(complete)):
        return None
    drawn = rows[some_rows([column[rows] for column in columns], MOST_SAMPLED, seed)]
    table = np.column_stack([column[drawn] for column in columns])
    varies = np.ptp(table, axis=0) > 0
    return (Cubes(table[:, varies]), len(rows)) if varies.any() else None
