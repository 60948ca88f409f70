"""The Subgroups panel: conjunctions of conditions under which a class or a mean stands out."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from engine.analyses.common.analysis import QUICK_ROWS, Analysis
from engine.analyses.common.feature_lists import FEATURE, clicked, columns_table
from engine.analyses.rules import edits as pattern_edits
from engine.analyses.rules.settings import RowPattern, SubgroupView
from engine.analyses.subgroups import charts as subgroup_plot
from engine.analyses.subgroups import computation as subgroup_targets
from engine.analyses.subgroups.computation import quest_of
from engine.analyses.subgroups.search import outcome_of
from engine.analyses.subgroups.tables import in_words, subgroups_table
from engine.analyses.subgroups.tasks import Found, Outcome, Quest
from engine.arrays import Mask
from engine.data.row_filters import matching_rows
from engine.data.values.classes import classes_in
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import clipped, percent, plural
from engine.gestures import CellClick, Click, Gesture
from engine.mining.subgroup_search import Direction
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

DIRECTION_NAMES = {Direction.BOTH: "Higher or lower", Direction.HIGHER: "Higher", Direction.LOWER: "Lower"}

_MOST_CLASSES_SHOWN = 12


def analyse(project: Project) -> Finding:
    view = project.subgroups
    if project.dataset is None:
        return Finding(
            need=Need("Open a table to find subgroups that stand out.", (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE))
        )
    if project.dataset.settled.lines:
        text = "Subgroups need a table with a column to explain. These baskets hold only items."
        return Finding(need=Need(text, (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    try:
        quest = quest_of(project)
    except Refusal as refusal:
        return Finding(invitation=Need(str(refusal), ()))
    columns = columns_table(quest.candidates, view.search)
    try:
        outcome = outcome_of(quest, view.search, project.resampling.seed)
    except Refusal as refusal:
        return Finding(tables=(columns,), invitation=Need(str(refusal), ()))
    shown, picked = listed_subgroups(project, quest, outcome), picked_subgroup(project, quest, outcome)
    tables = [subgroups_table("subgroups", "Subgroups", quest, shown, picked, view.search.measure), columns]
    tables += [_distribution(project, quest, picked)] if picked else []
    no_match = (
        ["No row meets the typed conditions."] if view.typed and not any(each.typed for each in shown) else []
    )
    return Finding(
        _headline(quest, outcome, view),
        notes=(*no_match, *outcome.notes, *_left_out(quest)),
        charts=(subgroup_plot.plot_of(outcome, shown, picked, view.search.measure, quest.subject),)
        if outcome.population and shown
        else (),
        tables=tuple(tables),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    if not isinstance(gesture, Click | CellClick):
        return project
    quest, search = quest_of(project), project.subgroups.search
    if isinstance(gesture, CellClick) and gesture.action.startswith(FEATURE):
        return pattern_edits.switch_feature(project, clicked(quest.candidates, gesture.action))
    outcome = outcome_of(quest, search, project.resampling.seed)
    shown = listed_subgroups(project, quest, outcome)
    if isinstance(gesture, CellClick):
        found: Found | None = shown[int(gesture.action.split()[-1])]
    else:
        found = (
            subgroup_plot.subgroup_under(outcome.population, shown, gesture.at)
            if outcome.population
            else None
        )
    if found is None:
        return project
    picked, pattern = (
        pattern_edits.set_subgroups("picked", project, found.conditions),
        project.row_view.pattern,
    )
    return open_rows(picked) if pattern and not pattern.items else picked


def prepare(project: Project, progress: Progress) -> None:
    with suppress(Refusal):
        outcome_of(quest_of(project), project.subgroups.search, project.resampling.seed, progress)


def listed_subgroups(project: Project, quest: Quest, outcome: Outcome) -> list[Found]:
    """A typed one comes first."""
    view, typed = project.subgroups, None
    with suppress(Refusal):
        typed = (
            outcome.judged(quest, view.search, matching_rows(view.typed, quest.dataset))
            if view.typed
            else None
        )
    return [*([replace(typed, typed=view.typed)] if typed else []), *outcome.found]


def picked_subgroup(project: Project, quest: Quest, outcome: Outcome) -> Found | None:
    shown = listed_subgroups(project, quest, outcome)
    return next(
        (each for each in shown if each.conditions == project.subgroups.picked), shown[0] if shown else None
    )


def picked_text(finding: Finding) -> str:
    """The picked subgroup's conditions, in a form that can be typed over."""
    table = finding.table("subgroups")
    return next((row[0].hint for row in table.rows() if row[0].strong), "") if table else ""


def open_rows(project: Project) -> Project:
    quest = quest_of(project)
    picked = picked_subgroup(
        project, quest, outcome_of(quest, project.subgroups.search, project.resampling.seed)
    )
    return (
        edits.select_rows(
            project, pattern=RowPattern(picked.name, conditions=picked.conditions, typed=picked.typed)
        )
        if picked
        else project
    )


def target_options(project: Project) -> tuple[list[str], list[tuple[str, str | None]]]:
    """The columns, and what can be looked for in the chosen one."""
    dataset = project.own_dataset
    try:
        values = subgroup_targets.target_values(project)
    except Refusal:
        values = ()
    mean: list[tuple[str, str | None]] = [("its mean", None)] if subgroup_targets.has_mean(project) else []
    return [name for name in (dataset.names if dataset else ()) if name != project.roles.count], [
        *((name, name) for name in values),
        *mean,
    ]


def _headline(quest: Quest, outcome: Outcome, view: SubgroupView) -> str:
    if outcome.population is None:
        return f"Nothing can stand out, since {quest.subject} does not vary."
    if not outcome.found:
        return (
            "No subgroup stands out from chance."
            if view.search.prunes
            else "No subgroup differs from the rest."
        )
    return in_words(quest, outcome.found[0])


def _left_out(quest: Quest) -> list[str]:
    rows = int(np.isnan(quest.values).sum())
    return [*quest.dataset.notes, *[f"Left out for a missing value: {plural(rows, 'row')}."] * bool(rows)]


def _distribution(project: Project, quest: Quest, found: Found) -> Table:
    inside: Mask = (
        matching_rows(found.typed, quest.dataset) if found.typed else quest.covered(found.conditions)
    )
    parts = inside, ~inside, np.ones(len(inside), dtype=bool)
    tallies = [quest.tally(each) for each in parts]
    rows = [[Cell("Cases"), *(number_cell(round(cases)) for cases, _ in tallies)]]
    if quest.is_binary and (name := subgroup_targets.target_name(project)):
        classes = classes_in(quest.dataset.column(name), quest.ignore_case)
        for place in sorted(np.argsort(classes.sizes)[-_MOST_CLASSES_SHOWN:].tolist()):
            shares = [
                quest.tally(each & (classes.codes == place))[0] / cases if cases else None
                for each, (cases, _) in zip(parts, tallies, strict=True)
            ]
            rows.append(
                [
                    Cell(classes.names[place]),
                    *(
                        replace(number_cell(share, percent, undefined_when="it has no cases"), bar=share)
                        for share in shares
                    ),
                ]
            )
    else:
        rows.append(
            [
                Cell("Mean"),
                *(
                    number_cell(total / cases if cases else None, undefined_when="it has no cases")
                    for cases, total in tallies
                ),
            ]
        )
    headers = [
        Header(clipped(subgroup_targets.target_name(project) or "", 10)),
        Header("Subgroup", True),
        Header("Complement", True),
        Header("All", True),
    ]
    return Table.of("distribution", f"Where {clipped(found.name, 120)}", headers, rows)


def _is_reported(project: Project) -> bool:
    """Once the user has touched it, or where a class has no model to report on."""
    return project.subgroups != SubgroupView() or (project.sample is None and bool(project.roles.positive))


ANALYSIS = Analysis(
    "subgroups",
    "Subgroups",
    analyse,
    respond,
    is_slow=lambda project: project.dataset is not None and project.dataset.rows > QUICK_ROWS,
    groundwork=subgroup_targets.quest_groundwork,
    prepare=prepare,
    in_report=_is_reported,
    uses_evidence=False,
)
