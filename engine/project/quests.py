"""A subgroup search on a project's columns: for a class, for a mean, or for a model's errors."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.data.candidates import Candidate, Flaw, survey
from engine.data.classes import classes_in, conventional_positive
from engine.data.conditions import Condition, attribute_of
from engine.data.dataset import Dataset, NumberColumn
from engine.data.roles import Roles
from engine.data.target import Target, counts_in, no_target, target_of
from engine.formatting import clipped, listed, plural, quoted
from engine.memo import kept_with_owner
from engine.mining.discovery import Discovery, discover
from engine.mining.population import Population, Quality
from engine.mining.shuffles import conjunctions
from engine.mining.subgroup_search import Aim
from engine.progress import Progress, part, unwatched
from engine.project.pattern_settings import Search
from engine.project.project import Project
from engine.refusal import Refusal, Remedy

MOST_CONDITIONS = 5000
_MOST_CELLS = 1_500_000_000
"""Rows times conditions."""
_USUAL_DEPTH = 3
_MOST_KEPT = 6
_MOST_NAMED = 4
_EASY_WORK = 3e11
_MOST_WORK = 2e13
_MOST_CLASSES = 12
"""A column of more numbers than this is searched by its mean."""


@dataclass(frozen=True, eq=False)
class Quest:
    """What is looked for, and where."""

    dataset: Dataset
    key: Hashable
    """It tells this quest from any other on the data set."""
    subject: str
    """The target in words."""
    values: Floats
    """By row: 1 or 0 for a class. NaN leaves a row out."""
    is_binary: bool
    counts: Ints | None
    candidates: tuple[Candidate, ...]
    ignore_case: bool | None
    verb: str = "have"
    """It joins cases to the subject."""

    def features(self, search: Search) -> list[str]:
        return [each.name for each in self.candidates if uses(search, each)]

    @cached_property
    def rows(self) -> Ints:
        return np.flatnonzero(~np.isnan(self.values) & (True if self.counts is None else self.counts > 0))

    def tally(self, chosen: Mask) -> tuple[float, float]:
        """The cases among some rows, and the target's sum over them."""
        rows = self.rows[chosen[self.rows]]
        weights = np.ones(len(rows)) if self.counts is None else self.counts[rows]
        return float(weights.sum()), float(weights @ self.values[rows])

    def covered(self, conditions: Sequence[Condition]) -> Mask:
        covered: Mask = np.logical_and.reduce(
            [
                np.ones(self.dataset.rows, dtype=bool),
                *(each.rows_in(self.dataset, self.ignore_case) for each in conditions),
            ]
        )
        return covered


@dataclass(frozen=True)
class Found:
    conditions: tuple[Condition, ...]
    cases: int
    mean: float
    """For a class, its share."""
    quality: float
    p: float | None
    """None for a subgroup that no search found."""
    typed: str = ""

    @property
    def name(self) -> str:
        return self.typed or " and ".join(each.readable for each in self.conditions)


@dataclass(frozen=True, eq=False)
class Outcome:
    found: tuple[Found, ...]
    population: Population | None
    centre: float
    spread: float
    """They turn a number's values into the population's."""
    notes: tuple[str, ...]

    def judged(self, quest: Quest, search: Search, rows: Mask) -> Found | None:
        """Any rows as a subgroup."""
        cases, total = quest.tally(rows)
        if not cases or self.population is None:
            return None
        sums = (total - cases * self.centre) / self.spread
        return Found(
            (), round(cases), total / cases, _quality(self.population, search, self.spread, cases, sums), None
        )


def uses(search: Search, candidate: Candidate) -> bool:
    return candidate.name in search.named or not (candidate.flaw or candidate.name in search.dropped)


def target_name(project: Project) -> str | None:
    dataset, name = project.own_dataset, project.subgroups.target
    return name if dataset and name in dataset.names else project.roles.label or project.roles.target


def target_values(project: Project) -> tuple[str, ...]:
    """The classes that can be looked for. Empty for a column of many numbers."""
    dataset, name = project.own_dataset, target_name(project)
    if dataset is None or name is None:
        return ()
    column = dataset.column(name)
    if isinstance(column, NumberColumn) and len(np.unique(column.values[:100_000])) > _MOST_CLASSES:
        return ()
    return classes_in(column, project.roles.ignore_case).names


def has_mean(project: Project) -> bool:
    dataset, name = project.own_dataset, target_name(project)
    return (
        dataset is not None
        and name is not None
        and isinstance(dataset.column(name), NumberColumn)
        and len(target_values(project)) != 2
    )


def target_value(project: Project) -> str | None:
    """None for the mean, or if the class has yet to be chosen."""
    values, roles = target_values(project), project.roles
    positive = roles.positive if target_name(project) == roles.label else None
    return next(
        (
            each
            for each in (project.subgroups.value, positive, conventional_positive(values))
            if each in values
        ),
        None,
    )


def quest_of(project: Project) -> Quest:
    dataset, name, roles = project.own_dataset, target_name(project), project.own_roles
    if dataset is None or name is None:
        raise Refusal("Choose a column whose classes or mean may differ between subgroups.")
    column, value = dataset.column(name), target_value(project)
    if value is not None:
        target = target_of(
            dataset, Roles(name, value, count=roles.count, rest_negative=True, ignore_case=roles.ignore_case)
        )
        values, counts = np.where(target.codes < 0, np.nan, target.codes), target.counts
        subject = f"{clipped(name)} = {clipped(value)}"
    elif isinstance(column, NumberColumn) and has_mean(project):
        counts, target = (
            counts_in(dataset.column(roles.count), dataset)[0] if roles.count else None,
            no_target(dataset),
        )
        values, subject = np.where(np.isfinite(column.values), column.values, np.nan), clipped(name)
    else:
        classes = classes_in(column, roles.ignore_case)
        if not classes.names:
            raise Refusal(f"The column {quoted(name)} is empty. Choose another.")
        raise Refusal(
            f"Which class of {quoted(name)} is of interest: {classes.described('or')}?", Remedy.POSITIVE
        )
    candidates = candidates_beside(dataset, target, (name, roles.count, roles.basket), roles.model_columns)
    return Quest(
        dataset,
        (name, value, roles),
        subject,
        values,
        value is not None,
        counts,
        candidates,
        roles.ignore_case,
    )


def quest_groundwork(project: Project) -> Hashable:
    view = project.subgroups
    return project.own_dataset and (
        project.own_dataset,
        project.roles,
        view.target,
        view.value,
        view.search,
        project.resampling.seed,
    )


def candidates_beside(
    dataset: Dataset, target: Target, taken: Collection[str | None], scores: Collection[str]
) -> tuple[Candidate, ...]:
    columns = tuple(each for each in dataset.columns if each.name not in taken)
    return tuple(
        replace(each, flaw=Flaw.SCORE) if each.name in scores else each
        for each in survey(target, columns, dataset.settled)
    )


def outcome_of(quest: Quest, search: Search, seed: int, progress: Progress = unwatched) -> Outcome:
    kept, key = _outcomes(quest.dataset), (quest.key, search, seed)
    if (outcome := kept.get(key)) is None:
        outcome = kept[key] = _pursue(quest, search, seed, progress)
        for old in list(kept)[:-_MOST_KEPT]:
            kept.pop(old, None)
    return outcome


@kept_with_owner(size=1)
def _outcomes(dataset: Dataset) -> dict[Hashable, Outcome]:
    return {}


def _pursue(quest: Quest, search: Search, seed: int, progress: Progress) -> Outcome:
    rows, dataset = quest.rows, quest.dataset
    values, counts = quest.values[rows], None if quest.counts is None else quest.counts[rows]
    if not len(rows) or values.min() == values.max():
        return Outcome((), None, 0, 1, ())
    centre, spread = (0.0, 1.0) if quest.is_binary else _standard(values, counts)
    made = []
    for name in sorted(quest.features(search), key=str.casefold):
        progress(0)
        made.append(attribute_of(dataset.column(name), dataset, rows, counts, quest.ignore_case))
    conditions = [each for _, own in made for each in own]
    if len(conditions) > MOST_CONDITIONS or len(conditions) * len(rows) > _MOST_CELLS:
        raise Refusal(
            f"{len(conditions):,} conditions on {len(rows):,} rows are past the limit of {MOST_CONDITIONS:,} "
            f"conditions and {_MOST_CELLS:,} cells. Choose fewer columns, or take a sample."
        )
    population = Population.of(
        [attribute for attribute, own in made if own],
        (values - centre) / spread,
        counts,
        is_binary=quest.is_binary,
    )
    if not conditions:
        return Outcome((), population, centre, spread, ("No column offers a condition.",))
    depth, notes = _depth(population, search)
    aim = Aim(search.measure, search.direction, depth)
    discovery = discover(
        population, aim, search.top, seed, prunes=search.prunes, progress=part(progress, 0.05, 1)
    )
    found = [
        Found(
            tuple(sorted((conditions[place] for place in each.conditions), key=str)),
            round(each.cases),
            centre + spread * each.sum / each.cases,
            _quality(population, search, spread, each.cases, each.sum),
            discovery.chance.p(
                float(
                    population.surprise(
                        np.array(each.cases), np.array(each.sum), population.total, population.sums.sum()
                    )
                )
            ),
        )
        for each in discovery.subgroups
    ]
    return Outcome(tuple(found), population, centre, spread, (*notes, *_notes(quest, search, discovery)))


def _standard(values: Floats, counts: Ints | None) -> tuple[float, float]:
    size = float(np.abs(values).max())
    centre = float(np.average(values / size, weights=counts))
    return centre * size, float(
        np.average((values / size - centre) ** 2, weights=counts)
    ) ** 0.5 * size or 1.0


def _quality(population: Population, search: Search, spread: float, cases: float, sums: float) -> float:
    """In the target's own units, where the measure has any."""
    has_units = search.measure in (Quality.WRACC, Quality.PRECISION)
    return float(population.quality(search.measure, np.array(cases), np.array(sums))) * (
        spread if has_units else 1
    )


def _depth(population: Population, search: Search) -> tuple[int, list[str]]:
    def work(depth: int) -> float:
        return conjunctions(population, depth) * (len(population.cases) / (1 << max(depth - 2, 0)) + 300)

    if search.depth is None:
        depth = next((each for each in range(_USUAL_DEPTH, 1, -1) if work(each) <= _EASY_WORK), 1)
        return depth, [
            f"With so many rows and conditions, the depth is {depth}. Type another to go further."
        ] * (depth < _USUAL_DEPTH)
    if work(search.depth) > _MOST_WORK:
        raise Refusal(
            f"A depth of {search.depth} is past the limit of the search on these data. Go less deep, "
            "or choose fewer columns."
        )
    return search.depth, []


def _notes(quest: Quest, search: Search, discovery: Discovery) -> list[str]:
    greatest = discovery.chance.greatest
    by_flaw: dict[Flaw, list[str]] = {}
    for each in quest.candidates:
        if each.flaw and not uses(search, each):
            by_flaw.setdefault(each.flaw, []).append(clipped(each.name))
    skipped = [
        f"{listed(names) if len(names) <= _MOST_NAMED else plural(len(names), 'column')} ({flaw.value})"
        for flaw, names in by_flaw.items()
    ]
    how = (
        "Bonferroni's bound, since shuffling would take too long"
        if greatest is None
        else f"{len(greatest)} shuffles"
    )
    notes = [f"p allows for the whole search, by {how}."]
    notes += [
        f"Folded into better subgroups: {plural(discovery.folded, 'near-copy', 'near-copies')}."
    ] * bool(discovery.folded)
    return notes + [f"Not searched: {'; '.join(skipped)}."] * bool(skipped)
