"""The Contingency panel: the 2×2 table at the threshold or as typed, and its measures."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.actions import TypedTableAction
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.parts import part_name
from engine.analyses.common.row_verdicts import validation_on_show
from engine.analyses.common.wording import OUTCOME_NAMES
from engine.analyses.decision.decision import COST_FORMULA
from engine.analyses.decision.selection import OutcomeSelection
from engine.computation import has_few_rows
from engine.data.evaluation_set import ModelScores
from engine.evaluation import measures
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.curve import Point
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.findings import Cell, Finding, Header, Table, interval_cell, number_cell
from engine.formatting import Real, case_count, fixed, format_number, join_words, percent, truncate
from engine.gestures import CellClick, CellEdit, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.decision import OperatingPoint
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, TypedTable
from engine.typed import parse_count

_OUTCOME_TERMS = {
    Outcome.TP: "True positives",
    Outcome.FN: "False negatives",
    Outcome.FP: "False positives",
    Outcome.TN: "True negatives",
}
IntervalInputs = tuple[ModelScores, Point, Design] | None


def respond(project: Project, result: SampledTable | None, gesture: Gesture) -> Project:
    """A click on a count selects its rows, and typing changes a typed table."""
    typed = project.shown_table
    match gesture:
        case CellClick(TypedTableAction(name)):
            return edits.show_table(project, name)
        case CellClick(OutcomeSelection() as selection):
            return edits.switch_selection(project, selection)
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


def inputs(project: Project) -> IntervalInputs:
    """The point whose intervals are shown, if groups or weights make those take a pass over the rows."""
    project = project.on_test_rows
    rows = project.evaluation_set
    current = project.decision.current if project.decision else None
    if project.shown_table or not (rows and rows.design and current and current.candidate.scored):
        return None
    return current.candidate.scored, current.point, rows.design


def compute(inputs: IntervalInputs, progress: Progress) -> SampledTable | None:
    """Sums each group's cells."""
    return inputs[0].sampled(*inputs[1:]) if inputs else None


def present(project: Project, sampled: SampledTable | None) -> Finding:
    """The counts at the operating point or as typed, and their measures."""
    typed = project.shown_table
    current = project.decision.current if project.decision else None
    if typed:
        counts = typed.counts
        tables = [
            _counts(project, typed.name, counts, is_typed=True),
            _measures(project, typed.name, counts, SampledTable(counts)),
        ]
    elif current:
        tables = _at_the_point(project, current, sampled)
    else:
        return needs_scores(project, "to see the counts and their measures", or_table=True)
    if project.typed_tables:
        tables.append(_typed_tables(project))
    return Finding(notes=tuple(_notes(project, typed)), tables=tuple(tables))


def other_views(project: Project, progress: Progress) -> Finding:
    """The operating point's table if a typed one is on show, and the best point's if that is another."""
    decision = project.on_validation_rows.decision
    if not (decision and decision.models and decision.best):
        return Finding()
    live = edits.select_rows(edits.show_table(project, None), None)
    views = [live] if project.shown_table else []
    if not decision.is_at_best:
        views.append(edits.back_to_best(live))
    tables = [each for view in views for each in ANALYSIS.run(view, progress).tables if each.key != "typed"]
    return Finding(tables=tuple(tables))


def _at_the_point(project: Project, current: OperatingPoint, sampled: SampledTable | None) -> list[Table]:
    """With test rows, their figures stand beside those of the validation rows that are being dragged on."""
    name = wording.current_rule(project, current)
    tested = project.on_test_rows
    assert tested.decision is not None
    assert tested.decision.current is not None
    counts = tested.decision.current.point.table
    if inputs(project) is None:
        sampled = SampledTable(counts)
    own = _counts(project, name, current.point.table, is_typed=False)
    if tested is project:
        return [own, _measures(project, name, counts, sampled)]
    beside = replace(_counts(tested, name, counts, is_typed=False), key="test counts")
    return [own, beside, _measures(tested, name, counts, sampled, current.point.table)]


def _measures(
    project: Project,
    name: str,
    counts: Contingency,
    sampled: SampledTable | None,
    chosen_on: Contingency | None = None,
) -> Table:
    """`sampled` is None while its intervals are still being worked out."""

    def row(measure: measures.Measure, before: measures.Value) -> list[Cell]:
        write = percent if measure.is_share else _plain
        value = measure.of(counts)
        formula = measure.formula
        interval = Cell("")
        if measure.interval and value is not None and sampled is None:
            interval = Cell("…", muted=True)
        elif measure.interval and value is not None and sampled and sampled.has_intervals:
            interval = interval_cell(measure.interval(sampled), write)
        cells = [Cell(measure.name, hint=formula)]
        if chosen_on:
            cells.append(
                replace(number_cell(before, write, undefined_when=measure.undefined_when), muted=True)
            )
        return [
            *cells,
            number_cell(value, write, undefined_when=measure.undefined_when, hint=formula),
            interval,
        ]

    rows = []
    live = project.settings(CostSettings).prevalence
    if project.decision:
        title = "Cost per case, live" if live else "Cost per case"
        cost = measures.Measure(
            "cost", title, COST_FORMULA, partial(_cost, project), measures.ONE_CLASS, is_share=False
        )
        rows.append(row(cost, _cost(project.on_validation_rows, chosen_on) if chosen_on else None))
    for measure in measures.MEASURES:
        rows += [
            row(each, each.of(chosen_on) if chosen_on else None)
            for each in measures.here_and_live(measure, live)
        ]
    hint = "For a threshold fixed in advance. Wilson's for a share, and Koopman's for a ratio of rates."
    values = (
        [Header("Valid.", True, "On the validation rows"), Header("Test", True)]
        if chosen_on
        else [Header("Value", True)]
    )
    headers = [Header("Measure"), *values, Header("95%", True, hint)]
    on_rows = ", on the test rows" if project.is_on_test_rows and not project.shown_table else ""
    return replace(
        Table.of("measures", f"Measures for {truncate(name, 120)}{on_rows}", headers, rows), prints_hints=True
    )


def _counts(project: Project, name: str, counts: Contingency, *, is_typed: bool) -> Table:
    judged = project.data.evaluation_set
    part = "" if is_typed else part_name(project)
    has_rows = (
        not part or project.is_on_test_rows or (judged is not None and validation_on_show(judged) is not None)
    )

    def cell(outcome: Outcome) -> Cell:
        selection = OutcomeSelection(outcome, project.is_on_test_rows)
        use = "Click to type another count." if is_typed else "Click to see these rows." if has_rows else ""
        cases = counts.cases(counts[outcome])
        return Cell(
            case_count(cases),
            cases,
            f"{_OUTCOME_TERMS[outcome]} ({OUTCOME_NAMES[outcome]}). {use}".strip(),
            caption=outcome.name,
            strong=True,
            action=outcome if is_typed else selection if has_rows else None,
            editable=is_typed,
            selected=not is_typed and project.selection == selection,
        )

    def margin(total: int) -> Cell:
        return Cell(case_count(counts.cases(total)), counts.cases(total), muted=True)

    positive, negative = wording.class_names(project.evaluation_set)
    rows = [
        [Cell(positive), cell(Outcome.TP), cell(Outcome.FN), margin(counts.pos)],
        [Cell(negative), cell(Outcome.FP), cell(Outcome.TN), margin(counts.neg)],
        [Cell("Total", muted=True), margin(counts.flagged), margin(counts.passed), margin(counts.total)],
    ]
    corner = part.split()[0].capitalize() if part else "Actual"
    headers = [Header(corner), Header("Flagged", True), Header("Not flagged", True), Header("Total", True)]
    return Table.of(
        "counts", f"Counts for {truncate(name, 120)}{f', on the {part}' if part else ''}", headers, rows
    )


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
        weight = project.roles.weight if project.evaluation_set else None
        return [f"The counts are weighted by {truncate(weight)}, scaled to a mean of 1."] if weight else []
    if not typed.counts.has_both_classes:
        return [f"{truncate(typed.name)} lacks a class, so it has no place on the canvas."]
    better = _dominators(project, typed)
    return (
        [f"{truncate(typed.name)} is dominated by {better}: no worse in either rate, better in one."]
        if better
        else []
    )


ANALYSIS: Analysis[IntervalInputs, SampledTable | None] = Analysis(
    key="contingency",
    title="Contingency",
    inputs=inputs,
    compute=compute,
    is_quick=lambda inputs: inputs is None or has_few_rows(len(inputs[0].scores)),
    present_early=lambda project, last: present(project, None),
    present=present,
    respond=respond,
    selections=(OutcomeSelection,),
    other_views=other_views,
)
