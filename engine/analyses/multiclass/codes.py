"""The Output codes panel: a code to edit and check, to decode with, and to compare once trained."""

from dataclasses import replace

from engine.analyses.common.actions import GridAction, ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import code_comparison, code_decoding, edits
from engine.analyses.multiclass.class_grids import MAX_PRINTED, square
from engine.analyses.multiclass.code_columns import (
    MINUS,
    PLUS,
    CodeResult,
    class_cells,
    column_headers,
    columns_table,
    compute_codes,
    sign_cell,
)
from engine.charts import Axis, Chart, Heat, LegendEntry
from engine.findings import Action, Cell, EmptyState, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import join_words, plural, trimmed, truncate
from engine.gestures import CellClick, CellEdit, Gesture
from engine.learning.classification.code_checks import Checked, Defect, Fault, check
from engine.learning.classification.codes import MAX_CODED_CLASSES, Code, Scheme
from engine.palette import Tone
from engine.progress import Progress
from engine.project.models.class_comparison import ComparisonInputs, comparison_inputs, is_quick_comparison
from engine.project.models.multiclass import code_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings, CodeTab

SCHEME_NAMES = {
    Scheme.ONE_VS_REST: "One-vs-rest",
    Scheme.FIXED_ORDER: "One-vs-rest, fixed order",
    Scheme.ONE_VS_ONE: "One-vs-one",
    Scheme.ASYMMETRIC: "One-vs-one, asymmetric",
    Scheme.EXHAUSTIVE: "Exhaustive",
    Scheme.DENSE: "Random, dense",
    Scheme.SPARSE: "Random, sparse",
}
SIGN_KEYS = {"+": 1, "=": 1, "1": 1, "-": -1, "0": 0}
GRID = "code"

_HOW_TO_EDIT = "Click to change it, or press +, − or 0."
_DISTANCE = "Between the two closest code words: Σⱼ(1 − cⱼc′ⱼ)/2, so a 0 counts ½"
_CORRECTS = "How many binary models can be wrong while voting still finds the right class"
_MAX_FAULTS = 4


def present(project: Project, result: CodeResult | None) -> Finding:
    """The tab on show: the code, its distances, a decoded word, or the trained codes side by side."""
    if (code := code_of(project)) is None:
        text = f"An output code takes a label of 2 to {MAX_CODED_CLASSES} classes."
        return Finding(empty_state=EmptyState(text, (Action.CHOOSE_COLUMNS, Action.OPEN_EXAMPLE)))
    checked = check(code)
    tab = project.settings(ClassSettings).code_tab
    if tab is CodeTab.DECODE:
        return code_decoding.present(project, result, code)
    if tab is CodeTab.COMPARE:
        return code_comparison.present(project, result)
    columns = columns_table(project, result, code)
    is_wide = tab is CodeTab.CODE and code.width > MAX_PRINTED
    return replace(
        _described(code, checked),
        notes=tuple(_notes(code, checked)),
        charts=((_picture(code),) if is_wide else ()),
        tables=(grid_of(code), columns) if tab is CodeTab.CODE else (_distances(code, checked),),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """Every tab that has something to say. Trained codes lead, or else a decoded word."""
    result = ANALYSIS.result(project, progress)
    settings = project.settings(ClassSettings)
    tabs = [
        *([CodeTab.COMPARE] if any(each.code for each in project.data.multiclass_models) else []),
        *([CodeTab.DECODE] if settings.word or settings.row is not None else []),
        CodeTab.CODE,
        CodeTab.DISTANCES,
    ]
    first, *others = (present(ClassSettings.code_tab.set(project, tab), result) for tab in tabs)
    said = {first.headline, first.subhead, ""}
    sentences = (f"{each.subhead} {each.headline}" for each in others if each.headline not in said)
    joined = Finding.joined([first, *others])
    return replace(
        first,
        sentences=tuple(dict.fromkeys(sentences)),
        notes=joined.notes,
        charts=joined.charts,
        tables=joined.tables,
    )


def respond(project: Project, result: CodeResult | None, gesture: Gesture) -> Project:
    """A click or a key changes a sign, and a click on a trained code looks at it."""
    match gesture:
        case CellClick(ModelAction(name)):
            return edits.choose_classifier(project, name)
        case CellClick(code_decoding.OutputAction(column)):
            return code_decoding.flip_output(project, result, column)
        case CellClick(GridAction(row, column)):
            return edits.set_sign(project, row, column)
        case CellEdit(GridAction(row, column), key):
            return edits.set_sign(project, row, column, SIGN_KEYS[key])
    return project


def grid_of(code: Code) -> Table:
    """It is also the code's file, so its first column holds the bare names."""
    rows: dict[int, Fault] = {}
    columns: dict[int, Fault] = {}
    for fault in check(code).faults:
        for place in fault.places:
            (rows if fault.defect.is_of_rows else columns).setdefault(place, fault)
    names = class_cells(code)

    def cell(row: int, column: int) -> Cell:
        if column == 0:
            return names[row]
        found = [each for each in (rows.get(row), columns.get(column - 1)) if each]
        is_fatal = any(each.defect.is_fatal for each in found)
        return replace(
            sign_cell(int(code.signs[row, column - 1])),
            hint=" ".join([*(_worded(code, each) for each in found), _HOW_TO_EDIT]),
            action=GridAction(row, column - 1),
            frame=Tone.ALERT if is_fatal else Tone.MUTED if found else None,
        )

    return Table(
        GRID,
        _title(code),
        (Header("Class"), *column_headers(code)),
        len(code.classes),
        cell,
        in_report=code.width <= MAX_PRINTED,
    )


def _title(code: Code) -> str:
    return f"Code matrix: {_name(code).lower()}"


def _name(code: Code) -> str:
    return SCHEME_NAMES[code.scheme] if code.scheme else "Edited code"


def _described(code: Code, checked: Checked) -> Finding:
    """What the code corrects, or else why it is not valid."""
    fatal = [each for each in checked.faults if each.defect.is_fatal]
    if fatal:
        defects = dict.fromkeys(each.defect.value for each in fatal)
        headline = f"This code is not valid: it has {join_words(list(defects))}."
        return Finding(headline, subhead=_worded(code, fatal[0]))
    errors = max(checked.survives, 0)
    subhead = f"{_name(code)}: {plural(code.width, 'binary model')} for {len(code.classes)} classes."
    if checked.survives < 0:
        subhead += " A vote can tie or go wrong even if every model is right."
    return Finding(
        f"This code corrects {plural(errors, 'error') if errors else 'no errors'}.",
        subhead=subhead,
        key_figures=(
            KeyFigure(f"{code.width:,}", "binary models", hint="One for each column of the code"),
            KeyFigure(trimmed(checked.least_distance), "minimum distance", hint=_DISTANCE),
            KeyFigure(f"{errors:,}", "errors corrected", hint=_CORRECTS),
        ),
    )


def _notes(code: Code, checked: Checked) -> list[str]:
    notes = [_worded(code, each) for each in checked.faults[:_MAX_FAULTS]]
    if (more := len(checked.faults) - _MAX_FAULTS) > 0:
        notes.append(f"{plural(more, 'more fault')} outlined in the matrix.")
    if code.scheme is Scheme.ASYMMETRIC:
        notes.append("Each column has its opposite, as this scheme intends.")
    return notes


def _worded(code: Code, fault: Fault) -> str:
    is_of_rows = fault.defect.is_of_rows
    names = join_words(
        [truncate(code.classes[place]) if is_of_rows else str(place + 1) for place in fault.places]
    )
    return {
        Defect.EQUAL_ROWS: f"Classes {names} have the same code word.",
        Defect.UNUSED_CLASS: f"Class {names} is in no column.",
        Defect.ONE_SIDED: f"Column {names} needs both a + and a −.",
        Defect.UNOPPOSED: f"No column sets {names} against each other.",
        Defect.REPEATED: f"Columns {names} are the same.",
        Defect.OPPOSITE: f"Columns {names} are each other's opposites.",
    }[fault.defect]


def _picture(code: Code) -> Chart:
    return Chart(
        "code picture",
        _title(code),
        Axis("Column", 0, code.width, padding=0, names=tuple(str(place + 1) for place in range(code.width))),
        Axis("Class", 0, len(code.classes), padding=0, names=code.classes[::-1]),
        marks=(Heat("signs", 0.7 * code.signs.astype(float), PLUS, MINUS),),
        legend=(LegendEntry("+1", PLUS, "bar"), LegendEntry("−1", MINUS, "bar")),
        caption=(
            f"Each of the {code.width:,} columns is a binary model, which tells its +1 classes from its −1 "
            "classes and leaves the others out."
        ),
    )


def _distances(code: Code, checked: Checked) -> Table:
    def cell(row: int, column: int) -> Cell:
        if row == column:
            return Cell("")
        distance = float(checked.distances[row, column])
        is_least = distance == checked.least_distance
        return replace(
            number_cell(distance, trimmed, strong=is_least, hint="Σⱼ(1 − cⱼc′ⱼ)/2"),
            tint=0.15 if is_least else 0,
        )

    return square("distances", "Distances between code words", "Class", code.classes, cell)


def _is_reported(project: Project) -> bool:
    settings = project.settings(ClassSettings)
    return (
        any(each.code for each in project.data.multiclass_models)
        or settings.code is not None
        or bool(settings.word)
    )


ANALYSIS: Analysis[ComparisonInputs | None, CodeResult | None] = Analysis(
    key="codes",
    title="Output codes",
    inputs=comparison_inputs,
    compute=compute_codes,
    present=present,
    respond=respond,
    is_quick=is_quick_comparison,
    in_report=_is_reported,
    suits_the_data=lambda project: project.roles.all_classes,
    for_report=for_report,
)
