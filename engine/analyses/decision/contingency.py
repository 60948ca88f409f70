"""The Contingency panel: the 2×2 table at the threshold or as typed, and its measures."""

from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.common.actions import TypedTableAction
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.decision.contingency_tables import (
    counts_table,
    dominators_of,
    measures_tables,
    typed_tables_table,
)
from engine.analyses.decision.selection import OutcomeSelection
from engine.computation import has_few_rows
from engine.data.evaluation_set import ModelScores
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.curve import Point
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.findings import Finding, Table
from engine.formatting import case_count, truncate
from engine.gestures import CellClick, CellEdit, Gesture
from engine.progress import Progress
from engine.project import edits
from engine.project.decision import OperatingPoint
from engine.project.project import Project
from engine.project.settings.decision import TypedTable
from engine.typed import parse_count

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
            counts_table(project, typed.name, counts, is_typed=True),
            *measures_tables(project, typed.name, counts, SampledTable(counts)),
        ]
    elif current:
        tables = _at_the_point(project, current, sampled)
        tested = project.on_test_rows.decision
        counts = (tested.current or current).point.table if tested else current.point.table
    else:
        return needs_scores(project, "to see the counts and their measures", or_table=True)
    if project.typed_tables:
        tables.append(typed_tables_table(project))
    subject = "On the test rows, the rule" if project.has_test_rows else "The rule"
    if typed:
        subject = truncate(typed.name)
    return Finding(
        _headline(project, subject, counts), notes=tuple(_notes(project, typed)), tables=tuple(tables)
    )


def other_views(project: Project, progress: Progress) -> Finding:
    """The operating point's table if a typed one is on show, and the best point's if that is another."""
    decision = project.on_validation_rows.decision
    if not (decision and decision.models and decision.best):
        return Finding()
    live = edits.select_rows(edits.show_table(project, None), None)
    views = [live] if project.shown_table else []
    if not decision.is_at_best:
        views.append(edits.back_to_best(live))
    tables = [
        each
        for view in views
        for each in ANALYSIS.run(view, progress).tables
        if each.key != "typed" and each.in_report
    ]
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
    own = counts_table(project, name, current.point.table, is_typed=False)
    if tested is project:
        return [own, *measures_tables(project, name, counts, sampled)]
    beside = replace(counts_table(tested, name, counts, is_typed=False), key="test counts")
    return [own, beside, *measures_tables(tested, name, counts, sampled, current.point.table)]


def _headline(project: Project, subject: str, counts: Contingency) -> str:
    positive, _ = wording.class_names(project.evaluation_set)
    cases = f"cases with {positive}" if " = " in positive else f"{positive} cases"
    caught, alarms = wording.flagged_counts(counts)
    return (
        f"{subject} catches {caught} of {case_count(counts.cases(counts.pos))} {cases}, "
        f"and raises {alarms} false alarm{'' if alarms == '1' else 's'}."
    )


def _notes(project: Project, typed: TypedTable | None) -> list[str]:
    if typed is None:
        weight = project.roles.weight if project.evaluation_set else None
        return [f"The counts are weighted by {truncate(weight)}, scaled to a mean of 1."] if weight else []
    if not typed.counts.has_both_classes:
        return [f"{truncate(typed.name)} lacks a class, so it cannot be plotted."]
    if better := dominators_of(project, typed):
        return [f"{truncate(typed.name)} is dominated by {better}: no worse in either rate, better in one."]
    return []


ANALYSIS: Analysis[IntervalInputs, SampledTable | None] = Analysis(
    key="contingency",
    title="Contingency table",
    takes_counts=True,
    inputs=inputs,
    compute=compute,
    is_quick=lambda inputs: inputs is None or has_few_rows(len(inputs[0].scores)),
    present_early=lambda project, last: present(project, None),
    present=present,
    respond=respond,
    selections=(OutcomeSelection,),
    other_views=other_views,
)
