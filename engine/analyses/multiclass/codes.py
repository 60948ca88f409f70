"""The Output codes panel: a code to edit and check, to decode with, and to compare once trained."""

from collections.abc import Mapping
from dataclasses import replace

from engine.analyses.common.actions import GridAction, ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import code_decoding, edits
from engine.analyses.multiclass.class_grids import MAX_PRINTED, cascade_notes, leaders, square
from engine.analyses.multiclass.code_columns import CodeResult, columns_table, compute_codes, title_of
from engine.charts import Axis, Chart, Heat, LegendEntry
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import Real, fixed, join_words, percent, plural, trimmed, truncate
from engine.gestures import CellClick, CellEdit, Gesture
from engine.learning.classification.code_checks import Checked, Defect, Fault, check
from engine.learning.classification.codes import MAX_CODED_CLASSES, Code, Scheme
from engine.palette import Ink, Tone
from engine.progress import Progress
from engine.project.models.class_comparison import (
    ClassComparison,
    ComparisonInputs,
    comparison_inputs,
    is_quick_comparison,
)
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

_PLUS: Ink = Tone.ACCENT
_MINUS: Ink = 4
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
        return _comparison(project, result.comparison if result else None)
    tables = (
        [grid_of(code), columns_table(project, result, code)]
        if tab is CodeTab.CODE
        else [_distances(code, checked)]
    )
    is_wide = tab is CodeTab.CODE and code.width > MAX_PRINTED
    return Finding(
        _headline(code, checked),
        notes=tuple(_notes(code, checked)),
        charts=((_picture(code),) if is_wide else ()),
        tables=tuple(tables),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """Every tab that has something to say."""
    result = ANALYSIS.result(project, progress)
    settings = project.settings(ClassSettings)
    tabs = [
        CodeTab.COMPARE,
        CodeTab.CODE,
        CodeTab.DISTANCES,
        *([CodeTab.DECODE] if settings.word or settings.row is not None else []),
    ]
    parts = {tab: present(ClassSettings.code_tab.set(project, tab), result) for tab in tabs}
    if code := code_of(project):
        # On paper no chooser says which of the codes is being described.
        name = SCHEME_NAMES[code.scheme] if code.scheme else "The edited code"
        for tab in (CodeTab.CODE, CodeTab.DISTANCES):
            parts[tab] = replace(parts[tab], headline=f"{name}: {parts[tab].headline}")
    found = Finding.joined(list(parts.values()))
    return replace(found, headline="".join(found.sentences[:1]), sentences=found.sentences[1:])


def respond(project: Project, result: CodeResult | None, gesture: Gesture) -> Project:
    """A click or a key changes a sign, and a click on a trained code looks at it."""
    match gesture:
        case CellClick(ModelAction(name)):
            return edits.choose_classifier(project, name)
        case CellClick(GridAction(row, column)):
            return edits.set_sign(project, row, column)
        case CellEdit(GridAction(row, column), key):
            return edits.set_sign(project, row, column, SIGN_KEYS[key])
    return project


def grid_of(code: Code) -> Table:
    """It is also the code's file, so its first column holds the bare names."""
    faults = check(code).faults
    rows, columns = (
        {
            place: each
            for each in reversed(faults)
            if each.defect.is_of_rows == of_rows
            for place in each.places
        }
        for of_rows in (True, False)
    )

    def cell(row: int, column: int) -> Cell:
        if column == 0:
            return Cell(code.classes[row], ordinal=None if code.classes[row] == str(row + 1) else row + 1)
        sign = int(code.signs[row, column - 1])
        found = [each for each in (rows.get(row), columns.get(column - 1)) if each]
        return Cell(
            ("−1", "0", "+1")[sign + 1],
            sign,
            " ".join([*(_worded(code, each) for each in found), "Click to change it, or press +, − or 0."]),
            strong=bool(sign),
            muted=not sign,
            action=GridAction(row, column - 1),
            tint=0.3 * abs(sign),
            fill=_PLUS if sign > 0 else _MINUS,
            frame=None
            if not found
            else Tone.ALERT
            if any(each.defect.is_fatal for each in found)
            else Tone.MUTED,
        )

    titles = (
        Header(title_of(code, column), True, title_of(code, column, by_name=True), centred=True)
        for column in range(code.width)
    )
    return Table(
        GRID,
        _title(code),
        (Header("Class"), *titles),
        len(code.classes),
        cell,
        in_report=code.width <= MAX_PRINTED,
    )


def _title(code: Code) -> str:
    return f"The code: {SCHEME_NAMES[code.scheme].lower() if code.scheme else 'edited'}"


def _headline(code: Code, checked: Checked) -> str:
    if not checked.is_valid:
        defects = dict.fromkeys(each.defect.value for each in checked.faults if each.defect.is_fatal)
        return f"This code is not valid: it has {join_words(list(defects))}."
    if checked.survives < 0:
        holds = "A vote can tie or go wrong even with no wrong model."
    else:
        holds = (
            "A vote survives "
            f"{plural(checked.survives, 'wrong model') if checked.survives else 'no wrong model'}."
        )
    size = plural(code.width, "binary model")
    return f"{size}, with words at least {trimmed(checked.least_distance)} apart. {holds}"


def _notes(code: Code, checked: Checked) -> list[str]:
    notes = [_worded(code, each) for each in checked.faults[:_MAX_FAULTS]]
    if (more := len(checked.faults) - _MAX_FAULTS) > 0:
        notes.append(f"{plural(more, 'more fault')} marked.")
    if code.scheme is Scheme.ASYMMETRIC:
        notes.append("Each column has its opposite, as this scheme intends.")
    return notes


def _worded(code: Code, fault: Fault) -> str:
    is_of_rows = fault.defect.is_of_rows
    names = join_words(
        [truncate(code.classes[place]) if is_of_rows else str(place + 1) for place in fault.places]
    )
    return {
        Defect.EQUAL_ROWS: f"Classes {names} have the same word.",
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
        marks=(Heat("signs", 0.7 * code.signs.astype(float), _PLUS, _MINUS),),
        legend=(LegendEntry("+1", _PLUS, "bar"), LegendEntry("−1", _MINUS, "bar")),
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

    return square("distances", "Distances between the words", "Class", code.classes, cell)


def _comparison(project: Project, comparison: ClassComparison | None) -> Finding:
    settings = project.settings(ClassSettings)
    if comparison is None or not project.data.multiclass_models:
        text = "Train a learner through two or more codes, and compare them here."
        return Finding(
            invitation=EmptyState(text, () if comparison else (Action.OPEN_FILE, Action.OPEN_EXAMPLE))
        )
    rows = []
    colours = {model.name: colour for colour, model in enumerate(comparison.multiclass_set.models)}
    current = comparison.current(settings.model)
    for each in project.data.multiclass_models:
        own = comparison.plain[each.name]
        checked = each.code and check(each.code)
        is_current = current is not None and current.name == each.name
        rows.append(
            [
                Cell(
                    each.name,
                    hint=f"{each.name}. Click to look at it, and to edit its code.",
                    swatch=colours[each.name],
                    strong=is_current,
                    action=ModelAction(each.name),
                ),
                number_cell(own.table.accuracy, percent),
                number_cell(own.auc, fixed, undefined_when="only one class has cases"),
                *(
                    [
                        number_cell(each.code.width),
                        number_cell(checked.least_distance, trimmed),
                        number_cell(max(checked.survives, 0)),
                    ]
                    if each.code and checked
                    else [Cell("no code", muted=True), Cell(""), Cell("")]
                ),
            ]
        )
    headers = [
        Header("Model"),
        Header("Accuracy", True),
        Header("AUC", True, "Hand and Till's"),
        Header("Models", True, "The code's columns"),
        Header("Apart", True, "The least distance between two words"),
        Header("Survives", True, "The wrong models that a vote always puts right"),
    ]
    coded, direct = (
        {
            each.name: comparison.plain[each.name].table.accuracy
            for each in project.data.multiclass_models
            if (each.code is not None) == has_code
        }
        for has_code in (True, False)
    )
    ways = {settings.decoding.for_code(each.code) for each in project.data.multiclass_models if each.code}
    way = next(iter(ways)) if len(ways) == 1 else settings.decoding
    others = " Codes without a cascade go by exponential loss." if len(ways) > 1 else ""
    return Finding(
        _winners(coded, direct),
        notes=(
            *([f"Decoded by {code_decoding.name_of(way)}.{others}"] if ways else []),
            *cascade_notes(comparison, comparison.plain),
        ),
        tables=(Table.of("codes compared", "Codes side by side", headers, rows),),
    )


def _winners(coded: Mapping[str, Real | None], direct: Mapping[str, Real | None]) -> str:
    sentences = ["No code has been trained yet."]
    if coded:
        names, tied, accuracy = leaders(coded)
        lead = "The most accurate codes are" if tied else "The most accurate code is"
        sentences = [
            f"{lead if len(coded) > 1 else 'The one code so far is'} {names}, at {percent(accuracy)}."
        ]
    if direct:
        names, tied, accuracy = leaders(direct)
        sentences.append(f"With no code, {names} {'reach' if tied else 'reaches'} {percent(accuracy)}.")
    return " ".join(sentences)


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
