"""Runs a task's subgroup search: on all rows where that is quick, and otherwise on a sample of them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from engine.analyses.subgroups.settings import SearchSettings
from engine.analyses.subgroups.tails import with_tails
from engine.analyses.subgroups.tasks import SearchResult, SubgroupTask, Tally
from engine.arrays import Floats, Ints, Mask
from engine.data.column_profiles import ExclusionReason
from engine.data.condition_text import conjunction_text
from engine.data.conditions import Condition, attribute_of
from engine.data.feature_columns import is_numeric, numbers_of
from engine.data.values.categories import categories_in
from engine.formatting import join_words, plural, truncate
from engine.learning.features import Codes
from engine.learning.row_samples import Prints, fingerprints, some_of
from engine.mining.discovery import Discovery, discover, easy_depth, is_within_reach, order_of
from engine.mining.population import Population, Quality, mean_and_deviation
from engine.mining.subgroup_search import SearchGoal
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal

MAX_CONDITIONS = 5000
_MAX_CELLS = 1_500_000_000
"""Rows times conditions."""
MAX_SEARCHED = 200_000
"""More rows than this are sampled, unless they fall into few cells."""
_FEW_CELLS = 20_000
_MAX_TESTED_BY_ROW = 1_000_000
"""Few cells save nothing where the tests go through the rows: for a number, or under weights or groups."""
_SHARES = 8
_USUAL_DEPTH = 3
_MAX_NAMED = 4


def search_subgroups(
    task: SubgroupTask, search: SearchSettings, seed: int, progress: Progress = no_progress
) -> SearchResult:
    """Finds the best subgroups, each with a p that allows for the whole search."""
    progress(0)
    used = np.flatnonzero(task.is_used)
    outcome = _overall(task, used, part(progress, 0, 0))
    if outcome.population is None:
        return outcome
    rows = _sample(task, used, search, seed, part(progress, 0, 0.1))
    population, conditions = _population(task, search, outcome, rows, part(progress, 0.1, 0.15))
    if len(rows) < len(used) and _can_take_all(task, population, len(used)):
        rows = used
        population, conditions = _population(task, search, outcome, rows, part(progress, 0.15, 0.2))
    if not conditions:
        return replace(outcome, notes=("No column varies, so there is nothing to search.",))

    depth, notes = _depth(population.without_tails, search)
    goal = SearchGoal(search.measure, search.direction, depth)
    units = [_units(task, name, rows) for name in task.units]
    discovery = discover(
        population,
        goal,
        search.top,
        seed,
        prunes=search.prunes,
        units=units,
        weights=_weights(task, rows),
        searches=task.searches,
        progress=part(progress, 0.2, 0.9),
    )
    found = []
    is_sampled = len(rows) < len(used)
    is_remeasured = is_sampled or task.weights is not None or task.holds_averages
    for done, (each, p) in enumerate(zip(discovery.subgroups, discovery.ps, strict=True)):
        progress(0.9 + 0.1 * done / len(discovery.subgroups))
        own = tuple(sorted((conditions[place] for place in each.conditions), key=str))
        if is_remeasured:
            tally = task.tally(task.covered(own))
        else:
            tally = Tally(each.cases, each.cases, each.cases * outcome.centre + each.sum * outcome.spread)
        if tally.mass:
            text = conjunction_text(own, task.dataset)
            found.append(replace(outcome.measured(search, tally), conditions=own, p=p, text=text))
    if is_remeasured:
        found.sort(key=lambda each: order_of(each.quality, is_binary=task.is_binary and search.prunes))
    if is_sampled:
        notes.append(
            f"The search and p use a random {len(rows):,} of the {len(used):,} rows. "
            "The other figures use all."
        )
    return replace(
        outcome,
        found=tuple(found),
        notes=(*notes, *_notes(task, search, discovery)),
        unconfirmed=_unconfirmed(task, discovery, conditions),
    )


def _overall(task: SubgroupTask, rows: Ints, progress: Progress) -> SearchResult:
    """All cases as one population, with no subgroup yet."""
    progress(0)
    values = task.values.take(rows)
    if not len(values) or values.min() == values.max():
        return SearchResult((), None, 0, 1, ())
    progress(0)
    cases = task.whole.cases
    if task.is_binary:
        whole = Population.undivided(cases, task.mean, task.mean * (1 - task.mean), is_binary=True)
        return SearchResult((), whole, 0, 1, ())
    centre, spread = mean_and_deviation(values, None if task.masses is None else task.masses[rows])
    return SearchResult((), Population.undivided(cases, 0, 1, is_binary=False), centre, spread, ())


def _can_take_all(task: SubgroupTask, sample: Population, rows: int) -> bool:
    """Whether all rows fall into cells so few that they are as quick to search as the sample."""
    is_by_cell = task.is_binary and task.weights is None and not task.units
    fits = np.count_nonzero(~sample.is_tail) * rows <= _MAX_CELLS
    return bool(fits and len(sample.cases) <= _FEW_CELLS and (is_by_cell or rows <= _MAX_TESTED_BY_ROW))


def _unconfirmed(task: SubgroupTask, discovery: Discovery, conditions: list[Condition]) -> str:
    if not discovery.unconfirmed:
        return ""
    first = discovery.unconfirmed[0]
    way = "higher" if first.quality > 0 else "lower"
    where = conjunction_text([conditions[place] for place in first.conditions], task.dataset)
    if task.is_binary:
        claim = f"a {way} share of the rows {task.verb} {task.subject}, but not clearly so under the weights"
    else:
        claim = f"{task.subject} tends to rank {way}, but its mean is not shown to differ"
    return f"Where {truncate(where, 120)}, {claim}."


def _cases(task: SubgroupTask, rows: Ints) -> tuple[Floats, Ints | None]:
    """The targets, and the pieces of evidence that each row stands for."""
    return task.values[rows], None if task.counts is None or task.holds_averages else task.counts[rows]


def _weights(task: SubgroupTask, rows: Ints) -> Floats | None:
    """What weighs in a mean without being evidence."""
    weights = None if task.weights is None else task.weights[rows]
    if task.counts is None or not task.holds_averages:
        return weights
    return task.counts[rows] * (np.ones(len(rows)) if weights is None else weights)


def _units(task: SubgroupTask, name: str, rows: Ints) -> Ints:
    """A row without one is a unit of its own."""
    codes = categories_in(task.dataset.column(name), True).codes[rows].astype(np.int64)
    return np.where(codes > 0, codes, -1 - np.arange(len(rows)))


def _sample(task: SubgroupTask, rows: Ints, search: SearchSettings, seed: int, progress: Progress) -> Ints:
    """A rare class keeps its rows under the measures whose order does not depend on its share."""
    if len(rows) <= MAX_SEARCHED:
        return rows
    names = sorted(task.features(search), key=str.casefold)
    dataset = task.dataset

    def contents() -> Iterator[Floats | Codes]:
        yield task.values
        for done, name in enumerate(names):
            progress(done / len(names))
            column = dataset.column(name)
            is_number = is_numeric(column, dataset.settled)
            yield numbers_of(column, dataset) if is_number else categories_in(column, task.ignore_case).codes

    prints = fingerprints(contents(), dataset.rows)
    sides = [task.is_used]
    if task.is_binary and search.measure in (Quality.WRACC, Quality.AVERAGE_RECALL):
        sides = sorted((task.is_used & (task.values == each) for each in (0, 1)), key=np.count_nonzero)
    drawn: list[Ints] = []
    for done, own in enumerate(sides):
        room = (MAX_SEARCHED - sum(map(len, drawn))) // (len(sides) - done)
        drawn.append(_drawn(own, prints, room, seed, part(progress, 1, 1)))
    return np.sort(np.concatenate(drawn))


def _drawn(among: Mask, prints: Prints, most: int, seed: int, progress: Progress) -> Ints:
    """A simple random sample. Each share of the fingerprints gives its part, so that no sort is long."""
    shares = (prints >> 56).astype(np.uint8) % _SHARES
    pieces = []
    for share in range(_SHARES):
        progress(share / _SHARES)
        pieces.append(np.flatnonzero(among & (shares == share)))
    sizes = list(map(len, pieces))
    counts = np.random.default_rng(seed).multivariate_hypergeometric(sizes, min(most, sum(sizes)))
    drawn = []
    for rows, count in zip(pieces, counts.tolist(), strict=True):
        progress(1)
        drawn.append(rows[some_of(prints[rows], count, seed)])
    return np.concatenate(drawn)


def _population(
    task: SubgroupTask, search: SearchSettings, scale: SearchResult, rows: Ints, progress: Progress
) -> tuple[Population, list[Condition]]:
    values, counts = _cases(task, rows)
    dataset = task.dataset
    per_column = []
    for done, name in enumerate(names := sorted(task.features(search), key=str.casefold)):
        progress(done / len(names) / 2)
        column = dataset.column(name)
        attribute, own = attribute_of(
            column, dataset, rows, counts, task.ignore_case, with_gaps=search.prunes
        )
        if search.prunes and is_numeric(column, dataset.settled):
            progress(done / len(names) / 2)
            attribute, own = with_tails(attribute, own, column, numbers_of(column, dataset)[rows], counts)
        per_column.append((attribute, own))
        if sum(len(own) - each.tails for each, own in per_column) > MAX_CONDITIONS:
            raise Refusal(
                f"The {len(names):,} columns give more than the limit of {MAX_CONDITIONS:,} conditions. "
                "Choose fewer columns."
            )
    attributes = [each for each, own in per_column if own]
    standard = (values - scale.centre) / scale.spread
    population = Population.of(attributes, standard, counts, part(progress, 0.5, 1), is_binary=task.is_binary)
    return population, [each for _, own in per_column for each in own]


def _depth(population: Population, search: SearchSettings) -> tuple[int, list[str]]:
    if search.depth is None:
        depth = easy_depth(population, _USUAL_DEPTH)
        note = f"On data this large, the depth is {depth}. Type a greater one to search further."
        return depth, [note] if depth < _USUAL_DEPTH else []
    if not is_within_reach(population, search.depth):
        raise Refusal(
            f"A depth of {search.depth} is past the limit of the search on these data. Go less deep, "
            "or choose fewer columns."
        )
    return search.depth, []


def _notes(task: SubgroupTask, search: SearchSettings, discovery: Discovery) -> list[str]:
    greatest = discovery.chance.greatest
    by_exclusion: dict[ExclusionReason, list[str]] = {}
    for each in task.profiles:
        if each.exclusion and not search.uses(each):
            by_exclusion.setdefault(each.exclusion, []).append(truncate(each.name))
    skipped = [
        f"{join_words(names) if len(names) <= _MAX_NAMED else plural(len(names), 'column')} "
        f"({exclusion.value})"
        for exclusion, names in by_exclusion.items()
    ]
    how = "Bonferroni's bound, since shuffling would take too long"
    if greatest is not None:
        how = f"{len(greatest)} shuffles"
    if discovery.chance.group_sums is not None:
        how += " of whole groups"
    notes = [f"p allows for the whole search, by {how}."]
    if not task.is_binary:
        notes[0] += " Both the ranks and the mean must stand out."
    alike = [truncate(name) for name, own in zip(task.units, discovery.correlations, strict=True) if own > 0]
    if alike:
        notes.append(f"Rows that share their {join_words(alike, joint='or')} are not taken as independent.")
    if task.holds_averages:
        notes.append(f"{task.subject} may be an average, so the counts weight it, and p takes each row once.")
    if task.weights is not None:
        notes.append(
            "The shares and the means are weighted, and must stand out both with and without the weights."
        )
    if discovery.folded:
        notes.append(f"{plural(discovery.folded, 'similar subgroup')} hidden.")
    return notes + ([f"Not searched: {'; '.join(skipped)}."] if skipped else [])
