"""The Subgroups panel: conjunctions of conditions under which a class or a mean stands out."""

from collections import Counter
from dataclasses import replace

from engine.analyses.common.actions import FeatureAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import columns_table
from engine.analyses.subgroups import charts
from engine.analyses.subgroups.bars import BarRow, bar_chart, row_under
from engine.analyses.subgroups.complement import complement_table, key_figures
from engine.analyses.subgroups.computation import (
    SubgroupResult,
    TargetOptions,
    compute_subgroups,
    subgroup_inputs,
)
from engine.analyses.subgroups.selection import SubgroupSelection
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings
from engine.analyses.subgroups.tables import in_words, lift_text, subgroups_table, value_text
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask
from engine.charts import Chart, LegendEntry
from engine.findings import Action, EmptyState, Finding
from engine.formatting import percent, plural, truncate
from engine.gestures import CellClick, Click, Gesture
from engine.mining.shuffles import ALPHA
from engine.mining.subgroup_search import Direction
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

DIRECTION_NAMES = {Direction.HIGHER: "higher", Direction.LOWER: "lower", Direction.BOTH: "higher or lower"}
BARS = "subgroup bars"
_MAX_BARS = 10
_MIN_TO_DOMINATE = 4
_NEARLY_EVERY = 0.8


def present(project: Project, result: SubgroupResult | None) -> Finding:
    """The subgroups as a list and a plot, and the target within the picked one."""
    if project.dataset is None:
        return Finding(
            empty_state=EmptyState(
                "Open a table to find subgroups that stand out.", (Action.OPEN_FILE, Action.OPEN_EXAMPLE)
            )
        )
    if result is None:
        text = "Subgroups need a table with a column to explain. These baskets hold only items."
        return Finding(empty_state=EmptyState(text, (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    task = result.task
    outcome = result.outcome
    search = project.settings(SearchSettings)
    if isinstance(task, Refusal):
        return Finding(invitation=EmptyState(str(task), ()))
    columns = columns_table(task.profiles, search)
    if isinstance(outcome, Refusal):
        return Finding(tables=(columns,), invitation=EmptyState(str(outcome), ()))
    shown = result.listed
    picked = result.picked
    notes = [*outcome.notes, *task.dataset.notes]
    asides = tuple(filter(None, [outcome.unconfirmed]))
    if project.settings(SubgroupSettings).typed and not any(each.typed for each in shown):
        notes.insert(0, "No row meets the typed conditions.")
    if result.missing_rows:
        notes.append(f"Left out for a missing value: {plural(result.missing_rows, 'row')}.")
    if picked is None or result.distribution is None:
        return _nothing_found(task, outcome, search, Finding(notes=tuple(notes), tables=(columns,)))
    return Finding(
        headline=_headline(task, picked),
        subhead=_subhead(outcome, picked, search),
        key_figures=key_figures(task, picked),
        caveats=_caveats(outcome),
        asides=asides,
        notes=tuple(notes),
        charts=(_bars(task, result), charts.coverage_plot(task, outcome, shown, picked, search.measure)),
        tables=(
            subgroups_table("subgroups", "Subgroups", task, shown, picked, search.measure),
            columns,
            complement_table(outcome, picked, result.distribution),
        ),
    )


def respond(project: Project, result: SubgroupResult | None, gesture: Gesture) -> Project:
    """A click ticks a feature, or picks a subgroup in the list or on the plot."""
    match gesture:
        case CellClick(FeatureAction(profile)):
            return project.with_settings(project.settings(SearchSettings).switched(profile))
        case CellClick(Subgroup() as found):
            return _pick(project, found)
        case Click(at, chart) if result and result.picked:
            assert isinstance(result.task, SubgroupTask)
            assert isinstance(result.outcome, SearchResult)
            if chart == BARS and (row := row_under(_bar_rows(result.task, result), at)):
                return respond(project, result, CellClick(row.action))
            if chart != BARS and (population := result.outcome.population):
                return respond(
                    project, result, CellClick(charts.subgroup_under(population, result.listed, at))
                )
    return project


def dominant_column(outcome: SearchResult | Refusal) -> tuple[str, int] | None:
    """A column that is in nearly every subgroup, and in how many."""
    if isinstance(outcome, Refusal) or len(outcome.found) < _MIN_TO_DOMINATE:
        return None
    uses = Counter(name for each in outcome.found for name in sorted({own.column for own in each.conditions}))
    name, count = uses.most_common(1)[0]
    return (name, count) if count >= _NEARLY_EVERY * len(outcome.found) and len(uses) > 1 else None


def open_rows(project: Project, found: Subgroup | None) -> Project:
    """Shows a subgroup's rows in the Data panel."""
    return (
        edits.select_rows(project, SubgroupSelection(found.name, found.conditions, found.typed))
        if found
        else project
    )


def target_options(
    project: Project, options: TargetOptions
) -> tuple[list[str], list[tuple[str, str | None]]]:
    """The columns, and what can be looked for in the chosen one."""
    dataset = project.data.own_dataset
    values: list[tuple[str, str | None]] = [(f"= {name}", name) for name in options.classes]
    if options.has_mean:
        values.append(("on average", None))
    return [name for name in (dataset.names if dataset else ()) if name != project.roles.count], values


def _pick(project: Project, found: Subgroup) -> Project:
    """If a subgroup's rows are on show, they follow."""
    picked = SubgroupSettings.picked.set(project, found.conditions)
    return open_rows(picked, found) if isinstance(project.selection, SubgroupSelection) else picked


def _could_be_chance(found: Subgroup) -> bool:
    return found.p is not None and found.p > ALPHA


def _headline(task: SubgroupTask, found: Subgroup) -> str:
    return in_words(task, found) + (" That could be chance." if _could_be_chance(found) else "")


def _subhead(outcome: SearchResult, picked: Subgroup, search: SearchSettings) -> str:
    if picked.typed:
        return "You typed this subgroup, so it is not tested against chance."
    count = len(outcome.found)
    if not search.prunes:
        return f"{plural(count, 'subgroup')} listed, whether or not chance could explain them."
    if count == 1 == search.top:
        return "It stands out from chance."
    if count == 1:
        return "It is the only subgroup that stands out from chance."
    said = f"{count}{' or more' if count == search.top else ''} subgroups stand out from chance."
    if dominant := dominant_column(outcome):
        name, uses = dominant
        return f"{said} {'All' if uses == count else uses} of these rest on {truncate(name, 30)}."
    return said


def _nothing_found(
    task: SubgroupTask, outcome: SearchResult, search: SearchSettings, rest: Finding
) -> Finding:
    if outcome.population is None:
        headline = f"Nothing can stand out, since {task.subject} does not vary."
        return replace(rest, headline=headline, invitation=EmptyState("Choose another column or class.", ()))
    overall = value_text(task, task.mean)
    cases = plural(round(task.whole.cases), "case")
    advice = "Tick Show all, under Details, to see the closest." if search.prunes else "Try other features."
    headline = (
        "No subgroup stands out from chance." if search.prunes else "No subgroup differs from the rest."
    )
    subhead = f"Over {cases}, the mean {task.subject} is {overall}."
    if task.is_binary:
        subhead = f"Of {cases}, {overall} have {task.subject}."
    elif outcome.unconfirmed:
        headline = f"No subgroup's mean {task.subject} stands out from chance."
    subhead = outcome.unconfirmed or subhead
    return replace(rest, headline=headline, subhead=subhead, invitation=EmptyState(advice, ()))


def _caveats(outcome: SearchResult) -> tuple[str, ...]:
    if (dominant := dominant_column(outcome)) is None:
        return ()
    return (
        f"Nearly every subgroup rests on {truncate(dominant[0])}. If that is only known after the outcome, "
        "they cannot be used to predict it.",
    )


def _bar_rows(task: SubgroupTask, result: SubgroupResult) -> list[BarRow]:
    """The page of the list that has the picked subgroup."""
    assert result.picked is not None
    first = result.listed.index(result.picked) // _MAX_BARS * _MAX_BARS
    rows = []
    for each in result.listed[first : first + _MAX_BARS]:
        figures = (
            f"{value_text(task, each.mean)} {'of' if task.is_binary else 'on average, over'} {each.cases:,}"
        )
        if task.is_binary:
            figures += f" · lift {lift_text(task.lift(each))} · captures {percent(task.captured(each))}"
        rows.append(
            BarRow(
                each.name + (" (could be chance)" if _could_be_chance(each) else ""),
                each.mean,
                figures,
                complement=task.mean_outside(each),
                ink=0 if each.mean > task.mean else 1,
                sentence=in_words(task, each),
                action=each,
                is_picked=each == result.picked,
            )
        )
    return rows


def _bars(task: SubgroupTask, result: SubgroupResult) -> Chart:
    rows = _bar_rows(task, result)
    measure = f"share with {task.subject}" if task.is_binary else f"mean {task.subject}"
    inks = sorted({int(each.ink != 0) for each in rows})
    names = ("Higher", "Lower") if len(inks) > 1 else ("Subgroup",) * 2
    more = f" The table has all {len(result.listed)}." if len(rows) < len(result.listed) else ""
    return bar_chart(
        BARS,
        "The subgroups and their complements",
        rows,
        measure[0].upper() + measure[1:],
        base=None if task.is_binary else task.mean,
        legend=[LegendEntry(names[ink], ink, "bar") for ink in inks],
        caption=f"The {measure} in each subgroup, and in grey among all the other cases. "
        f"Overall it is {value_text(task, task.mean)}.",
        hint=f"Click a subgroup for its figures.{more}",
    )


def _is_reported(project: Project) -> bool:
    """Once the user has touched it, or where a class has no model to report on."""
    is_touched = project.has_changed(SubgroupSettings) or project.has_changed(SearchSettings)
    return is_touched or (project.evaluation_set is None and bool(project.roles.positive))


ANALYSIS = Analysis(
    key="subgroups",
    title="Subgroups",
    inputs=subgroup_inputs,
    compute=compute_subgroups,
    present=present,
    respond=respond,
    settings=(SubgroupSettings, SearchSettings),
    selections=(SubgroupSelection,),
    in_report=_is_reported,
)
