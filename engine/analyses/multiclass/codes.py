"""The Output codes panel: a code to edit and check, to decode with, and to compare once trained."""

from collections.abc import Mapping
from dataclasses import replace

from engine.analyses.common.analysis import Analysis
from engine.analyses.multiclass import class_grids, code_decoding
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_grids import MOST_PRINTED, cascade_notes, leaders, square
from engine.analyses.multiclass.code_columns import columns_table, title_of
from engine.analyses.scoring.score_types import MODEL
from engine.charts import Axis, Chart, Heat, LegendEntry
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import Real, clipped, fixed, listed, percent, plural, trimmed
from engine.gestures import CellClick, CellEdit, Gesture
from engine.learning.classification.code_checks import Checked, Defect, Fault, check
from engine.learning.classification.codes import MOST_CODED_CLASSES, Code, Scheme
from engine.learning.classification.decoding import Rule
from engine.palette import Ink, Tone
from engine.project.models.multiclass import code_of, contest_of, current_classifier, judged
from engine.project.project import Project
from engine.project.settings.multiclass import ClassView, CodeTab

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
_MOST_FAULTS = 4


def analyse(project: Project) -> Finding:
    if (code := code_of(project)) is None:
        text = f"An output code takes a label of 2 to {MOST_CODED_CLASSES} classes."
        return Finding(need=Need(text, (Offer.CHOOSE_COLUMNS, Offer.OPEN_EXAMPLE)))
    checked, tab = check(code), project.class_view.code_tab
    if tab is CodeTab.DECODE:
        return code_decoding.analyse(project, code)
    if tab is CodeTab.COMPARE:
        return _comparison(project)
    tables = (
        [grid_of(code), columns_table(project, code)] if tab is CodeTab.CODE else [_distances(code, checked)]
    )
    is_wide = tab is CodeTab.CODE and code.width > MOST_PRINTED
    return Finding(
        _headline(code, checked),
        notes=tuple(_notes(code, checked)),
        charts=(_picture(code),) * is_wide,
        tables=tuple(tables),
    )


def for_report(project: Project) -> Finding:
    view = project.class_view
    tabs = [
        CodeTab.COMPARE,
        CodeTab.CODE,
        CodeTab.DISTANCES,
        *[CodeTab.DECODE] * bool(view.word or view.row is not None),
    ]
    parts = [analyse(class_edits.set_view("code_tab", project, each)) for each in tabs]
    if code := code_of(project):
        # On paper no chooser says which of the codes is being described.
        own, name = (
            _headline(code, check(code)),
            SCHEME_NAMES[code.scheme] if code.scheme else "The edited code",
        )
        parts = [replace(each, headline=f"{name}: {own}") if each.headline == own else each for each in parts]
    found = Finding.joined(parts)
    return replace(found, headline="".join(found.sentences[:1]), sentences=found.sentences[1:])


def respond(project: Project, gesture: Gesture) -> Project:
    match gesture:
        case CellClick(action) if action.startswith(MODEL):
            return class_edits.choose_classifier(project, action.removeprefix(MODEL))
        case CellClick(action):
            row, column = map(int, action.split())
            return class_edits.set_sign(project, row, column)
        case CellEdit(action, key):
            row, column = map(int, action.split())
            return class_edits.set_sign(project, row, column, SIGN_KEYS[key])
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
            action=f"{row} {column - 1}",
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
        in_report=code.width <= MOST_PRINTED,
    )


def _title(code: Code) -> str:
    return f"The code: {SCHEME_NAMES[code.scheme].lower() if code.scheme else 'edited'}"


def _headline(code: Code, checked: Checked) -> str:
    if not checked.is_valid:
        defects = dict.fromkeys(each.defect.value for each in checked.faults if each.defect.is_fatal)
        return f"This code is not valid: it has {listed(list(defects))}."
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
    notes = [_worded(code, each) for each in checked.faults[:_MOST_FAULTS]]
    if (more := len(checked.faults) - _MOST_FAULTS) > 0:
        notes.append(f"{plural(more, 'more fault')} marked.")
    if code.scheme is Scheme.ASYMMETRIC:
        notes.append("Each column has its opposite, as this scheme intends.")
    return notes


def _worded(code: Code, fault: Fault) -> str:
    is_of_rows = fault.defect.is_of_rows
    names = listed([clipped(code.classes[place]) if is_of_rows else str(place + 1) for place in fault.places])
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
            number_cell(distance, trimmed, strong=is_least, hint="Σⱼ(1 − cⱼc′ⱼ)/2"), tint=0.15 * is_least
        )

    return square("distances", "Distances between the words", "Class", code.classes, cell)


def _comparison(project: Project) -> Finding:
    contest, current, view = contest_of(project), current_classifier(project), project.class_view
    if contest is None or not project.learned:
        text = "Train a learner through two or more codes, and compare them here."
        return Finding(invitation=Need(text, () if contest else (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)))
    rows, colours = [], {model.name: colour for colour, model in enumerate(contest.models)}
    for each in project.learned:
        own, checked = judged(contest)[each.name], each.code and check(each.code)
        is_current = current is not None and current.name == each.name
        rows.append(
            [
                Cell(
                    each.name,
                    hint=f"{each.name}. Click to look at it, and to edit its code.",
                    swatch=colours[each.name],
                    strong=is_current,
                    action=MODEL + each.name,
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
            each.name: judged(contest)[each.name].table.accuracy
            for each in project.learned
            if (each.code is not None) == has_code
        }
        for has_code in (True, False)
    )
    others = " Codes without a cascade go by exponential loss." * (view.decoding.rule is Rule.CASCADE)
    return Finding(
        _winners(coded, direct),
        notes=(
            f"Decoded by {code_decoding.name_of(view.decoding)}.{others}",
            *cascade_notes(project, project.learned),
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
    view = project.class_view
    return any(each.code for each in project.learned) or (view.code, view.word) != (
        ClassView.code,
        ClassView.word,
    )


ANALYSIS = Analysis(
    "codes",
    "Output codes",
    analyse,
    respond,
    groundwork=class_grids.groundwork,
    in_report=_is_reported,
    suits_the_data=lambda project: project.roles.all_classes,
    uses_evidence=False,
    for_report=for_report,
)
