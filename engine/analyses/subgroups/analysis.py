"""The Subgroups panel: conjunctions of conditions under which a class or a mean stands out."""

from dataclasses import replace

from engine.analyses.common.actions import FeatureAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.feature_lists import columns_table
from engine.analyses.subgroups import charts
from engine.analyses.subgroups.computation import (
    Distribution,
    SubgroupResult,
    TargetOptions,
    compute_subgroups,
    subgroup_inputs,
    target_name,
)
from engine.analyses.subgroups.selection import SubgroupSelection
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings
from engine.analyses.subgroups.tables import in_words, subgroups_table
from engine.analyses.subgroups.tasks import SearchResult, Subgroup, SubgroupTask
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import percent, plural, truncate
from engine.gestures import CellClick, Click, Gesture
from engine.mining.subgroup_search import Direction
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

DIRECTION_NAMES = {Direction.BOTH: "Higher or lower", Direction.HIGHER: "Higher", Direction.LOWER: "Lower"}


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
    tables = [subgroups_table("subgroups", "Subgroups", task, shown, picked, search.measure), columns]
    if picked and result.distribution:
        tables.append(_distribution(target_name(project) or "", picked, result.distribution))
    notes = [*outcome.notes, *task.dataset.notes]
    if project.settings(SubgroupSettings).typed and not any(each.typed for each in shown):
        notes.insert(0, "No row meets the typed conditions.")
    if result.missing_rows:
        notes.append(f"Left out for a missing value: {plural(result.missing_rows, 'row')}.")
    has_plot = outcome.population and shown
    return Finding(
        _headline(task, outcome, search),
        notes=tuple(notes),
        charts=(charts.plot_of(outcome, shown, picked, search.measure, task.subject),) if has_plot else (),
        tables=tuple(tables),
    )


def respond(project: Project, result: SubgroupResult | None, gesture: Gesture) -> Project:
    """A click ticks a feature, or picks a subgroup in the list or on the plot."""
    match gesture:
        case CellClick(FeatureAction(profile)):
            return project.with_settings(project.settings(SearchSettings).switched(profile))
        case CellClick(Subgroup() as found):
            return _pick(project, found)
        case Click(at) if result and isinstance(result.outcome, SearchResult) and result.outcome.population:
            clicked = charts.subgroup_under(result.outcome.population, result.listed, at)
            return _pick(project, clicked) if clicked else project
    return project


def picked_text(found: Subgroup | None) -> str:
    """A subgroup's conditions, in a form that can be typed over."""
    return (found.typed or " and ".join(each.as_typed for each in found.conditions)) if found else ""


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
    values: list[tuple[str, str | None]] = [(name, name) for name in options.classes]
    if options.has_mean:
        values.append(("its mean", None))
    return [name for name in (dataset.names if dataset else ()) if name != project.roles.count], values


def _pick(project: Project, found: Subgroup) -> Project:
    """If a subgroup's rows are on show, they follow."""
    picked = SubgroupSettings.picked.set(project, found.conditions)
    return open_rows(picked, found) if isinstance(project.selection, SubgroupSelection) else picked


def _headline(task: SubgroupTask, outcome: SearchResult, search: SearchSettings) -> str:
    if outcome.population is None:
        return f"Nothing can stand out, since {task.subject} does not vary."
    if not outcome.found:
        return (
            "No subgroup stands out from chance." if search.prunes else "No subgroup differs from the rest."
        )
    return in_words(task, outcome.found[0])


def _distribution(target: str, found: Subgroup, distribution: Distribution) -> Table:
    why = "it has no cases"
    rows = [[Cell("Cases"), *(number_cell(round(cases)) for cases in distribution.cases)]]
    for name, shares in distribution.shares.items():
        rows.append(
            [
                Cell(name),
                *(replace(number_cell(share, percent, undefined_when=why), bar=share) for share in shares),
            ]
        )
    if not distribution.shares:
        rows.append([Cell("Mean"), *(number_cell(mean, undefined_when=why) for mean in distribution.means)])
    headers = [
        Header(truncate(target, 10)),
        Header("Subgroup", True),
        Header("Complement", True),
        Header("All", True),
    ]
    return Table.of("distribution", f"Where {truncate(found.name, 120)}", headers, rows)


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
