"""The Contingency panel's tables: the counts, their measures, and the typed tables side by side."""

from dataclasses import replace
from fractions import Fraction
from functools import cache, partial

from engine.analyses.common import wording
from engine.analyses.common.actions import TypedTableAction
from engine.analyses.common.parts import part_name
from engine.analyses.common.row_verdicts import validation_on_show
from engine.analyses.common.wording import OUTCOME_NAMES
from engine.analyses.decision.decision import COST_FORMULA
from engine.analyses.decision.selection import OutcomeSelection
from engine.evaluation import measures
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.findings import Cell, Header, Table, interval_cell, number_cell
from engine.formatting import Real, case_count, fixed, format_number, join_words, percent, truncate
from engine.palette import Tone
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, TypedTable

_MAIN = ("recall", "precision", "specificity", "fpr", "accuracy", "average_recall", "cost")
_OUTCOME_TERMS = {
    Outcome.TP: "True positives",
    Outcome.FN: "False negatives",
    Outcome.FP: "False positives",
    Outcome.TN: "True negatives",
}


def counts_table(project: Project, name: str, counts: Contingency, *, is_typed: bool) -> Table:
    """The four counts and their totals. A count can be typed over, or else clicked for its rows."""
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
            tint=0.16,
            fill=Tone.ACCENT if outcome in (Outcome.TP, Outcome.TN) else Tone.ALERT,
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
        "counts",
        f"Confusion matrix for {truncate(name, 120)}{f', on the {part}' if part else ''}",
        headers,
        rows,
    )


def measures_tables(
    project: Project,
    name: str,
    counts: Contingency,
    sampled: SampledTable | None,
    chosen_on: Contingency | None = None,
) -> list[Table]:
    """The main measures, and all of them. `sampled` is None while its intervals are being worked out."""

    def row(measure: measures.Measure, before: measures.Value) -> list[Cell]:
        write = percent if measure.is_share else _plain
        value = measure.of(counts)
        formula = measure.formula
        interval = Cell("")
        if measure.interval and value is not None and sampled is None:
            interval = Cell("…", muted=True)
        elif measure.interval and value is not None and sampled and sampled.has_intervals:
            ends = measure.interval(sampled)
            whisker = (ends[0], float(value), ends[1]) if ends and measure.is_share else None
            interval = replace(interval_cell(ends, write), whisker=whisker, muted=True)
        cells = [Cell(wording.measure_name(measure), hint=formula)]
        if chosen_on:
            cells.append(
                replace(number_cell(before, write, undefined_when=measure.undefined_when), muted=True)
            )
        return [
            *cells,
            number_cell(value, write, undefined_when=measure.undefined_when, hint=formula),
            interval,
        ]

    # A row is worked out when it is first shown, since most lie in Details during a drag.
    rows = []
    main = {}
    live = project.settings(CostSettings).prevalence
    if project.decision:
        title = "Cost per case, live" if live else "Cost per case"
        cost = measures.Measure(
            "cost", title, COST_FORMULA, partial(_cost, project), measures.ONE_CLASS, is_share=False
        )
        before = _cost(project.on_validation_rows, chosen_on) if chosen_on else None
        rows.append(cache(partial(row, cost, before)))
        main["cost"] = rows[-1]
    for measure in measures.MEASURES:
        rows += [
            cache(partial(row, each, each.of(chosen_on) if chosen_on else None))
            for each in measures.here_and_live(measure, live)
        ]
        main[measure.key] = rows[-1]
    hint = "For a threshold fixed in advance. Wilson's for a share, and Koopman's for a ratio of rates."
    values = (
        [Header("Validation", True, "On the validation rows"), Header("Test", True)]
        if chosen_on
        else [Header("Value", True)]
    )
    headers = [Header("Measure"), *values, Header("95%", True, hint)]
    on_rows = ", on the test rows" if project.is_on_test_rows and not project.shown_table else ""
    whole = Table(
        "measures",
        f"Measures for {truncate(name, 120)}{on_rows}",
        tuple(headers),
        len(rows),
        lambda place, column: rows[place]()[column],
    )
    few = Table.of(
        "main measures",
        f"Main measures{on_rows}",
        [
            headers[0],
            *headers[-2:],
            Header("0 to 100%", hint="The estimate and its 95% interval", centred=True),
        ],
        [_with_whisker(main[key]()) for key in _MAIN if key in main],
    )
    return [replace(few, in_report=False), replace(whole, prints_hints=True)]


def typed_tables_table(project: Project) -> Table:
    """Each typed table's counts and cost."""
    first_colour = len(project.evaluation_set.models) if project.evaluation_set else 0
    rows = [
        [
            Cell(
                typed.name,
                hint=f"Dominated by {better}." if (better := dominators_of(project, typed)) else "",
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


def dominators_of(project: Project, typed: TypedTable) -> str:
    """The names of whatever reaches a better point than a typed table's."""
    decision = project.decision
    placed = (
        next((table for table in decision.tables if table.name == typed.name), None) if decision else None
    )
    return (
        join_words([truncate(other.name) for other in decision.dominators(placed)])
        if decision and placed
        else ""
    )


def _with_whisker(row: list[Cell]) -> list[Cell]:
    """A measure's name, its value and its interval, and then the interval drawn."""
    name, *_, value, interval = row
    drawn = Cell(
        "", hint=f"95% interval: {interval.text}" if interval.whisker else "", whisker=interval.whisker
    )
    return [name, replace(value, strong=True), replace(interval, whisker=None), drawn]


def _plain(value: Real) -> str:
    return fixed(value) if 0.1 <= value <= 1 else format_number(value)


def _cost(project: Project, counts: Contingency) -> Fraction | None:
    costs = project.decision.costs if project.decision else None
    return costs.cost(counts) if costs and costs.can_price(counts) else None
