"""Runs a quest's subgroup search: on all rows where that is quick, and otherwise on a sample of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.analyses.rules.settings import Search
from engine.analyses.subgroups.tasks import Outcome, Quest
from engine.arrays import Floats, Ints
from engine.cache import shelf_of
from engine.data.column_profiles import Flaw
from engine.data.conditions import Condition, attribute_of
from engine.data.feature_columns import is_numeric, numbers_of
from engine.data.values.categories import categories_in
from engine.formatting import clipped, listed, plural
from engine.learning.features import Codes
from engine.learning.row_samples import fingerprints, some_of
from engine.mining.discovery import Discovery, discover
from engine.mining.population import Population, Quality
from engine.mining.shuffles import conjunctions
from engine.mining.subgroup_search import Aim
from engine.progress import Progress, part, unwatched
from engine.refusal import Refusal

MOST_CONDITIONS = 5000
_MOST_CELLS = 1_500_000_000
"""Rows times conditions."""
MOST_SEARCHED = 200_000
"""More rows than this are sampled, unless they fall into few cells."""
_FEW_CELLS = 20_000
_USUAL_DEPTH = 3
_MOST_KEPT = 6
_MOST_NAMED = 4
_EASY_WORK = 3e11
_MOST_WORK = 2e13


def outcome_of(quest: Quest, search: Search, seed: int, progress: Progress = unwatched) -> Outcome:
    return shelf_of(quest.dataset).keep(
        "subgroups", (quest.key, search, seed), lambda: _pursue(quest, search, seed, progress), _MOST_KEPT
    )


def _pursue(quest: Quest, search: Search, seed: int, progress: Progress) -> Outcome:
    values, counts = _cases(quest, quest.rows)
    if not len(values) or values.min() == values.max():
        return Outcome((), None, 0, 1, ())
    centre, spread = (0.0, 1.0) if quest.is_binary else _standard(values, counts)
    whole = Population.undivided((values - centre) / spread, counts, is_binary=quest.is_binary)
    outcome = Outcome((), whole, centre, spread, ())

    rows = _sample(quest, search, seed, part(progress, 0, 0.1))
    population, conditions = _population(quest, search, outcome, rows, part(progress, 0.1, 0.15))
    fits = len(conditions) * len(values) <= _MOST_CELLS
    if len(rows) < len(values) and len(population.cases) <= _FEW_CELLS and fits:
        rows = quest.rows
        population, conditions = _population(quest, search, outcome, rows, part(progress, 0.15, 0.2))
    if not conditions:
        return replace(outcome, notes=("No column offers a condition.",))

    depth, notes = _depth(population, search)
    aim = Aim(search.measure, search.direction, depth)
    units = [_units(quest, name, rows) for name in quest.units]
    discovery = discover(
        population,
        aim,
        search.top,
        seed,
        prunes=search.prunes,
        units=units,
        progress=part(progress, 0.2, 0.9),
    )
    found, is_sampled = [], len(rows) < len(values)
    for done, each in enumerate(discovery.subgroups):
        progress(0.9 + 0.1 * done / len(discovery.subgroups))
        own = tuple(sorted((conditions[place] for place in each.conditions), key=str))
        figures = (
            outcome.judged(quest, search, quest.covered(own))
            if is_sampled
            else outcome.measured(search, each.cases, each.sum)
        )
        assert figures is not None
        found.append(replace(figures, conditions=own, p=discovery.ps[done]))
    if is_sampled:
        found.sort(key=lambda each: -float(search.direction.merit(np.array(each.quality))))
        notes.append(
            f"The search and p use a random {len(rows):,} of the {len(values):,} rows. "
            "The other figures use all."
        )
    return replace(outcome, found=tuple(found), notes=(*notes, *_notes(quest, search, discovery)))


def _cases(quest: Quest, rows: Ints) -> tuple[Floats, Ints | None]:
    return quest.values[rows], None if quest.counts is None else quest.counts[rows]


def _units(quest: Quest, name: str, rows: Ints) -> Ints:
    """A row without one is a unit of its own."""
    codes = categories_in(quest.dataset.column(name), True).codes[rows].astype(np.int64)
    return np.where(codes > 0, codes, -1 - np.arange(len(rows)))


def _sample(quest: Quest, search: Search, seed: int, progress: Progress) -> Ints:
    """A rare class keeps its rows under the measures whose order does not depend on its share."""
    if len(rows := quest.rows) <= MOST_SEARCHED:
        return rows
    names, dataset = sorted(quest.features(search), key=str.casefold), quest.dataset

    def contents() -> Iterator[Floats | Codes]:
        yield quest.values
        for done, name in enumerate(names):
            progress(done / len(names))
            column = dataset.column(name)
            is_number = is_numeric(column, dataset.settled)
            yield numbers_of(column, dataset) if is_number else categories_in(column, quest.ignore_case).codes

    prints, sides = fingerprints(contents(), dataset.rows), [rows]
    if quest.is_binary and search.measure in (Quality.WRACC, Quality.AVERAGE_RECALL):
        sides = sorted((rows[quest.values[rows] == value] for value in (0, 1)), key=len)
    drawn: list[Ints] = []
    for done, own in enumerate(sides):
        room = (MOST_SEARCHED - sum(map(len, drawn))) // (len(sides) - done)
        drawn.append(own[some_of(prints[own], room, seed)])
    return np.sort(np.concatenate(drawn))


def _population(
    quest: Quest, search: Search, scale: Outcome, rows: Ints, progress: Progress
) -> tuple[Population, list[Condition]]:
    (values, counts), dataset, made = _cases(quest, rows), quest.dataset, []
    for done, name in enumerate(names := sorted(quest.features(search), key=str.casefold)):
        progress(done / len(names))
        made.append(
            attribute_of(
                dataset.column(name), dataset, rows, counts, quest.ignore_case, with_gaps=search.prunes
            )
        )
        if sum(len(own) for _, own in made) > MOST_CONDITIONS:
            raise Refusal(
                f"The {len(names):,} columns give more than the limit of {MOST_CONDITIONS:,} conditions. "
                "Choose fewer columns."
            )
    attributes, standard = [each for each, own in made if own], (values - scale.centre) / scale.spread
    population = Population.of(attributes, standard, counts, is_binary=quest.is_binary)
    return population, [each for _, own in made for each in own]


def _standard(values: Floats, counts: Ints | None) -> tuple[float, float]:
    size = float(np.abs(values).max())
    centre = float(np.average(values / size, weights=counts))
    return centre * size, float(
        np.average((values / size - centre) ** 2, weights=counts)
    ) ** 0.5 * size or 1.0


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
        if each.flaw and not search.uses(each):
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
    notes = [f"p allows for the whole search, by {how}." + " It tests the ranks." * (not quest.is_binary)]
    alike = [clipped(name) for name, own in zip(quest.units, discovery.correlations, strict=True) if own > 0]
    notes += [
        f"It also allows for the likeness of rows that share their {listed(alike, joint='or')}."
    ] * bool(alike)
    notes += [
        f"Each counted case is taken to have its row's very {quest.subject}. If that is an average, "
        "p is too small."
    ] * (quest.counts is not None and not quest.is_binary)
    notes += [
        f"Folded into better subgroups: {plural(discovery.folded, 'near-copy', 'near-copies')}."
    ] * bool(discovery.folded)
    return notes + [f"Not searched: {'; '.join(skipped)}."] * bool(skipped)
