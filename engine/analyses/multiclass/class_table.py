"""The contingency table of many classes, from a model or as typed, and its measures."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import class_grids
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_grids import MOST_PRINTED, Counted, cell_under, count_cell, count_text
from engine.evaluation.confusion import Confusion
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import amount, clipped, fixed, percent, plural
from engine.gestures import CellClick, CellEdit, Click, Gesture
from engine.project import edits
from engine.project.models.multiclass import Judged, contest_of, current_classifier, judged
from engine.project.project import Project
from engine.project.settings.multiclass import TEXTBOOK_TABLE, ClassCell, ClassTable
from engine.typed import parse_count

COUNTS = "class counts"
NO_MODEL = Need(
    "Train a model, or choose a column of predicted classes or of each class's scores.",
    (Offer.TRAIN, Offer.CHOOSE_COLUMNS),
)

_MOST_CONFUSIONS = 5
_NEVER_PREDICTED = "the class is never predicted"
_NO_CASES = "the class has no cases"


def analyse(project: Project) -> Finding:
    contest, model, view = contest_of(project), shown_model(project), project.class_view
    if contest and not contest.models and not view.shows_typed:
        return Finding(invitation=NO_MODEL)
    if contest and model:
        name, classes, table = clipped(model.model.name), contest.classes, model.table
    else:
        name, classes, table = "The typed table", view.table.classes, typed_confusion(view.table)
    chosen = project.row_view.cell
    selected = chosen if chosen and model and not chosen.by_bayes else None
    counted = Counted(
        COUNTS, f"{view.shares.value}: {name}", classes, table, view.shares, model is None, selected
    )
    errors = table.commonest_errors(_MOST_CONFUSIONS)
    return Finding(
        _headline(name, classes, table, errors),
        notes=tuple(_notes(project, model)),
        charts=(counted.heat_map(),) if len(classes) > MOST_PRINTED else (),
        tables=(
            counted.grid(),
            _per_class(classes, table, model),
            _overall(table, model),
            *_confusions(counted, errors),
        ),
    )


def respond(project: Project, gesture: Gesture) -> Project:
    contest = contest_of(project)
    match gesture:
        case CellEdit(action, text):
            row, column = map(int, action.split()[-2:])
            return class_edits.set_count(project, row, column, parse_count(text))
        case CellClick(action) if contest:
            row, column = map(int, action.split()[-2:])
        case Click() if contest and shown_model(project):
            row, column = cell_under(gesture.at, len(contest.classes))
        case _:
            return project
    return select_cell(project, ClassCell(contest.classes[row], contest.classes[column]))


def select_cell(project: Project, cell: ClassCell) -> Project:
    return edits.select_rows(project, cell=None if cell == project.row_view.cell else cell)


def shown_model(project: Project) -> Judged | None:
    """None while the typed table is on show."""
    contest, model = contest_of(project), current_classifier(project)
    return judged(contest)[model.name] if contest and model and not project.class_view.shows_typed else None


def table_options(project: Project) -> tuple[list[tuple[str, str | None]], str | None]:
    """What can be shown, and what is."""
    contest, shown = contest_of(project), shown_model(project)
    names: list[tuple[str, str | None]] = [
        (each.name, each.name) for each in (contest.models if contest else ())
    ]
    is_waiting = contest is not None and not contest.models and not project.class_view.shows_typed
    return [*names, ("Typed table", None)], shown.model.name if shown else "" if is_waiting else None


@lru_cache(maxsize=2)
def typed_confusion(table: ClassTable) -> Confusion:
    return Confusion(np.array(table.counts, dtype=np.float64))


def _headline(name: str, classes: Sequence[str], table: Confusion, errors: list[tuple[int, int]]) -> str:
    if not table.total:
        return f"{name} has no cases yet."
    right = f"{name} is right on {percent(table.accuracy)} of {plural(table.total, 'case')}."
    if not errors:
        return right
    actual, predicted = errors[0]
    is_as_common = table.counts == table.counts[actual, predicted]
    others = int(is_as_common.sum() - is_as_common.trace()) - 1
    tie = f", tied with {plural(others, 'other confusion')}" if others else ""
    return f"{right} It most often takes {clipped(classes[actual])} for {clipped(classes[predicted])}{tie}."


def _per_class(classes: Sequence[str], table: Confusion, model: Judged | None) -> Table:
    areas = model.areas if model else None
    measures = [
        (
            Header("Precision", True, "Right, of those predicted as this class"),
            table.precisions,
            percent,
            _NEVER_PREDICTED,
        ),
        (Header("Recall", True, "Right, of the cases of this class"), table.recalls, percent, _NO_CASES),
        (Header("F1", True, "2·TP / (2·TP + FP + FN)"), table.f1s, fixed, "the class does not occur"),
    ]
    if areas:
        measures.append(
            (
                Header("AUC", True, "Of this class against the rest"),
                areas.against_the_rest,
                fixed,
                "a side has no cases",
            )
        )
    rows = [
        [
            Cell(name),
            count_cell(float(table.actual[place])),
            *(number_cell(values[place], write, undefined_when=why) for _, values, write, why in measures),
        ]
        for place, name in enumerate(classes)
    ]
    for title, weighted in (("Macro average", False), ("Weighted average", True)):
        hint = f"Over the classes that have cases, each counted {'by its size' if weighted else 'once'}"
        means = [
            number_cell(
                table.average(values, weighted=weighted), write, undefined_when=f"for one, {why}", strong=True
            )
            for _, values, write, why in measures
        ]
        rows.append([Cell(title, hint=hint, strong=True), Cell(""), *means])
    headers = [Header("Class"), Header("Cases", True), *(header for header, *_ in measures)]
    return Table.of("per class", "Each class", headers, rows)


def _overall(table: Confusion, model: Judged | None) -> Table:
    one_class = "every case, or every prediction, is of one class"
    rows = [
        (
            "Accuracy",
            "The share of cases on the diagonal",
            number_cell(table.accuracy, percent, undefined_when="there are no cases"),
        ),
        (
            "Kappa",
            "(accuracy − chance agreement) / (1 − chance agreement)",
            number_cell(table.kappa, fixed, undefined_when=one_class),
        ),
        (
            "MCC",
            "The correlation of truth and prediction, for many classes",
            number_cell(table.mcc, fixed, undefined_when=one_class),
        ),
    ]
    if model and model.areas:
        hand_till = number_cell(model.areas.hand_till, fixed, undefined_when="only one class has cases")
        rows.append(("Hand–Till AUC", "The mean AUC over all pairs of classes", hand_till))
        for name, formula, value in zip(
            ("Squared error", "Log loss"),
            ("The mean of ½·Σᵢ(pᵢ − [class is i])²", "The mean of −ln p(true class)"),
            model.errors,
            strict=True,
        ):
            rows.append(
                (name, formula, number_cell(value, amount, undefined_when="the scores are not probabilities"))
            )
    cells = [[Cell(name, hint=formula), value] for name, formula, value in rows]
    return Table(
        "class measures",
        "All classes",
        (Header("Measure"), Header("Value", True)),
        len(cells),
        lambda r, c: cells[r][c],
        prints_hints=True,
    )


def _confusions(counted: Counted, errors: list[tuple[int, int]]) -> list[Table]:
    table, classes = counted.table, counted.classes
    rows = [
        [
            Cell(
                f"{classes[row]} → {classes[column]}",
                action="" if counted.is_typed else f"{COUNTS} {row} {column}",
            ),
            count_cell(float(table.counts[row, column])),
            number_cell(table.counts[row, column] / table.actual[row], percent),
        ]
        for row, column in errors
    ]
    kinds = np.count_nonzero(table.counts) - np.count_nonzero(table.counts.diagonal())
    headers = [
        Header("Actual → predicted" + f": the top {len(rows)} of {kinds:,}" * bool(kinds > len(rows))),
        Header("Cases", True),
        Header("Of class", True, "As a share of the actual class"),
    ]
    return [Table.of("confusions", "Commonest confusions", headers, rows)] if rows else []


def _notes(project: Project, model: Judged | None) -> list[str]:
    contest = contest_of(project)
    if contest is None or model is None:
        has_two = project.dataset is not None and contest is None
        return ["The open data are not of many classes, so this table is typed."] * has_two
    tied = f"Tied among t classes, and counted as 1/t for each: {count_text(float(model.ties))} of the cases."
    own = [each for each in project.learned if each.name == model.model.name]
    return [*contest.notes, *[tied] * bool(model.ties), *class_grids.cascade_notes(project, own)]


def is_reported(project: Project) -> bool:
    contest = contest_of(project)
    is_the_example = project.example is not None and project.dataset is None and not project.tables
    return bool(contest and contest.models) or project.class_view.table != TEXTBOOK_TABLE or is_the_example


ANALYSIS = Analysis(
    "class table",
    "Contingency, k classes",
    analyse,
    respond,
    groundwork=class_grids.groundwork,
    in_report=is_reported,
    suits_the_data=lambda project: project.roles.all_classes,
    uses_evidence=False,
)
