"""The Data panel: the rows themselves, each with the decision made about it."""

from engine.analyses.common import wording
from engine.analyses.common.actions import RowAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.column_summaries import summary_table
from engine.analyses.common.row_table import RowTable
from engine.analyses.common.row_verdicts import VERDICT_TEXTS, judge_of, verdict_cell
from engine.analyses.rows.computation import RowsResult, compute_rows, rows_inputs
from engine.findings import Action, Cell, EmptyState, Finding
from engine.formatting import plural
from engine.gestures import CellClick, Gesture, HeaderClick
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.rows import RowSettings, Sorting


def possible_cells(project: Project) -> dict[int, list[Cell]]:
    """All that the verdicts' columns can show, by position."""
    if project.settings(RowSettings).sums_up or judge_of(project) is None:
        return {}
    return {
        1 + verdict: [verdict_cell(verdict, code) for code in range(len(texts))]
        for verdict, texts in enumerate(VERDICT_TEXTS)
    }


def present(project: Project, result: RowsResult | None) -> Finding:
    """The rows that pass, each with its decision; or a summary of each column over them."""
    if result is None or project.dataset is None:
        return Finding(
            empty_state=EmptyState("Open a file to see its rows.", (Action.OPEN_FILE, Action.OPEN_EXAMPLE))
        )
    dataset = result.dataset
    judge = judge_of(project)
    if result.summaries is not None:
        table = summary_table(dataset, result.summaries)
    else:
        added = frozenset(dataset.columns).difference(project.dataset.columns)
        table = RowTable(dataset, judge, result.order, project.roles.all_classes, added).table(
            result.sorted_by
        )
    shown = plural(dataset.rows, "sampled row" if dataset.is_sample else "row")
    if result.kept is not None:
        shown = f"{result.kept:,} of {shown}"
    elif dataset.is_sample and dataset.remote:
        shown = f"A random sample: {dataset.rows:,} of {plural(dataset.remote.rows, 'row')}"
    if result.description:
        shown += f": {result.description}"
    elif judge and project.decision and project.decision.current:
        shown += f", by {wording.current_rule(project, project.decision.current)}"
    headline = " ".join((f"{shown}.", *result.notes)) if result.notes else shown
    return Finding(headline, notes=() if project.evaluation_set else dataset.notes, tables=(table,))


def respond(project: Project, result: RowsResult | None, gesture: Gesture) -> Project:
    """A click on a line picks its row. Clicks on one header sort up, then down, then not at all."""
    settings = project.settings(RowSettings)
    match gesture:
        case CellClick(RowAction(row)):
            return ClassSettings.row.set(project, row)
        case HeaderClick(name) if not settings.sums_up and project.dataset:
            if settings.sorting is None or settings.sorting.column != name:
                return RowSettings.sorting.set(project, Sorting(name))
            return RowSettings.sorting.set(
                project, None if settings.sorting.descending else Sorting(name, descending=True)
            )
    return project


ANALYSIS = Analysis(
    key="data",
    title="Data",
    inputs=rows_inputs,
    compute=compute_rows,
    present=present,
    respond=respond,
    is_quick=lambda inputs: inputs is None or inputs.is_quick,
    in_report=lambda project: False,
)
