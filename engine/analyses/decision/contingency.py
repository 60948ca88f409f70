"""The Contingency panel: the 2×2 table at the threshold or as typed, and its measures."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.actions import TypedTableAction
from engine.analyses.common.analysis import Analysis, needs_scores, no_inputs, no_result
from engine.analyses.common.wording import OUTCOME_NAMES
from engine.analyses.decision.decision import COST_FORMULA
from engine.analyses.decision.selection import OutcomeSelection
from engine.evaluation import measures
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.uncertainty import intervals
from engine.findings import Cell, Finding, Header, Table, interval_cell, number_cell
from engine.formatting import Real, fixed, format_number, join_words, percent, truncate
from engine.gestures import CellClick, CellEdit, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, TypedTable
from engine.typed import parse_count

_OUTCOME_TERMS = {
    Outcome.TP: "True positives",
    Outcome.FN: "False negatives",
    Outcome.FP: "False positives",
    Outcome.TN: "True negatives",
}


def present(project: Project, result: None) -> Finding:
    """The counts at the operating point or as typed, and their measures."""
    typed = project.shown_table
    current = project.decision.current if project.decision else None
    if typed:
        name = typed.name
        counts = typed.counts
    elif current:
        name = wording.current_rule(project, current)
        counts = current.point.table
    else:
        return needs_scores(project, "to see the counts and their measures", or_table=True)
    tables = [_counts(project, name, counts, typed is not None), _measures(project, counts)]
    if project.typed_tables:
        tables.append(_typed_tables(project))
    return Finding(notes=tuple(_notes(project, typed)), tables=tuple(tables))


def other_views(project: Project, progress: Progress) -> Finding:
    """The recommended point's own table, if the panel is showing another."""
    decision = project.decision
    if not (decision and decision.models and decision.best) or (
        decision.is_at_best and not project.shown_table
    ):
        return Finding()
    best = decision.best
    name = f"{wording.rule(best.candidate, best.point)}, as recommended"
    measured = replace(_measures(project, best.point.table), title=f"Measures for {name}")
    return Finding(
        tables=(_counts(edits.select_rows(project, None), name, best.point.table, False), measured)
    )


def respond(project: Project, result: None, gesture: Gesture) -> Project:
    """A click on a count selects its rows, and typing changes a typed table."""
    typed = project.shown_table
    match gesture:
        case CellClick(TypedTableAction(name)):
            return edits.show_table(project, name)
        case CellClick(Outcome() as outcome) if typed is None:
            return edits.switch_selection(project, OutcomeSelection(outcome))
        case CellEdit(Outcome() as edited, text) if typed:
            counts = Contingency(
                *(parse_count(text) if each is edited else typed.counts[each] for each in Outcome)
            )
            return edits.change_table(project, typed.name, replace(typed, counts=counts))
    return project


def live_title(project: Project) -> str | None:
    """What the table that follows the threshold is called, if there is one."""
    current = project.decision.current if project.decision and project.evaluation_set else None
    return wording.current_rule(project, current) if current else None


def _counts(project: Project, name: str, counts: Contingency, is_typed: bool) -> Table:
    def cell(outcome: Outcome) -> Cell:
        use = "Click to type another count." if is_typed else "Click to see these rows."
        return Cell(
            f"{counts[outcome]:,}",
            counts[outcome],
            f"{_OUTCOME_TERMS[outcome]} ({OUTCOME_NAMES[outcome]}). {use}",
            caption=outcome.name,
            strong=True,
            action=outcome,
            editable=is_typed,
            selected=not is_typed and project.selection == OutcomeSelection(outcome),
        )

    def margin(total: int) -> Cell:
        return Cell(f"{total:,}", total, muted=True)

    positive, negative = wording.class_names(project.evaluation_set)
    rows = [
        [Cell(positive), cell(Outcome.TP), cell(Outcome.FN), margin(counts.pos)],
        [Cell(negative), cell(Outcome.FP), cell(Outcome.TN), margin(counts.neg)],
        [Cell("Total", muted=True), margin(counts.flagged), margin(counts.passed), margin(counts.total)],
    ]
    headers = [Header("Actual"), Header("Flagged", True), Header("Not flagged", True), Header("Total", True)]
    return Table.of("counts", f"Counts for {truncate(name, 120)}", headers, rows)


def _measures(project: Project, counts: Contingency) -> Table:
    def row(measure: measures.Measure) -> list[Cell]:
        write = percent if measure.is_share else _plain
        value = measure.of(counts)
        formula = measure.formula
        has_interval = measure.interval and value is not None and intervals.has_intervals(counts)
        return [
            Cell(measure.name, hint=formula),
            number_cell(value, write, undefined_when=measure.undefined_when, hint=formula),
            interval_cell(measure.interval(counts), write) if measure.interval and has_interval else Cell(""),
        ]

    shown = []
    live = project.settings(CostSettings).prevalence
    if project.decision:
        name = "Cost per case, live" if live else "Cost per case"
        cost = partial(_cost, project)
        shown.append(measures.Measure("cost", name, COST_FORMULA, cost, measures.ONE_CLASS, is_share=False))
    for measure in measures.MEASURES:
        shown += measures.here_and_live(measure, live)
    hint = "For a threshold fixed in advance. Wilson's for a share, and Koopman's for a ratio of rates."
    headers = [Header("Measure"), Header("Value", True), Header("95%", True, hint)]
    return replace(Table.of("measures", "Measures", headers, list(map(row, shown))), prints_hints=True)


def _plain(value: Real) -> str:
    return fixed(value) if 0.1 <= value <= 1 else format_number(value)


def _cost(project: Project, counts: Contingency) -> Fraction | None:
    costs = project.decision.costs if project.decision else None
    return costs.cost(counts) if costs and costs.can_price(counts) else None


def _dominators(project: Project, typed: TypedTable) -> str:
    decision = project.decision
    placed = (
        next((table for table in decision.tables if table.name == typed.name), None) if decision else None
    )
    return (
        join_words([truncate(other.name) for other in decision.dominators(placed)])
        if decision and placed
        else ""
    )


def _typed_tables(project: Project) -> Table:
    first_colour = len(project.evaluation_set.models) if project.evaluation_set else 0
    rows = [
        [
            Cell(
                typed.name,
                hint=f"Dominated by {better}." if (better := _dominators(project, typed)) else "",
                caption="dominated" if better else "",
                swatch=colour,
                strong=typed is project.shown_table,
                action=TypedTableAction(typed.name),
            ),
            *(number_cell(typed.counts[outcome]) for outcome in Outcome),
            number_cell(_cost(project, typed.counts), undefined_when=measures.ONE_CLASS),
        ]
        for colour, typed in enumerate(project.typed_tables, start=first_colour)
    ]
    headers = [
        Header("Table"),
        *(Header(outcome.name, True, _OUTCOME_TERMS[outcome]) for outcome in Outcome),
        Header("Cost", True, f"Per case: {COST_FORMULA}"),
    ]
    return Table.of("typed", "Typed tables", headers, rows)


def _notes(project: Project, typed: TypedTable | None) -> list[str]:
    if typed is None:
        return []
    if not typed.counts.has_both_classes:
        return [f"{truncate(typed.name)} lacks a class, so it has no place on the canvas."]
    better = _dominators(project, typed)
    return (
        [f"{truncate(typed.name)} is dominated by {better}: no worse in either rate, better in one."]
        if better
        else []
    )


ANALYSIS = Analysis(
    key="contingency",
    title="Contingency",
    inputs=no_inputs,
    compute=no_result,
    present=present,
    respond=respond,
    selections=(OutcomeSelection,),
    other_views=other_views,
)
