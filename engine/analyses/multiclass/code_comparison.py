"""The trained output codes side by side, with the models that need none."""

from engine.analyses.multiclass import class_verdict, code_decoding
from engine.analyses.multiclass.class_grids import cascade_notes
from engine.analyses.multiclass.code_columns import CodeResult
from engine.findings import Action, Cell, EmptyState, Finding, Header, Table, interval_cell, number_cell
from engine.formatting import fixed, join_words, percent, trimmed, truncate
from engine.learning.classification.code_checks import check
from engine.learning.classification.codes import Code
from engine.project.models.class_comparison import ClassComparison
from engine.project.models.class_standing import Standing
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings


def present(project: Project, result: CodeResult | None) -> Finding:
    """A row for each trained model."""
    settings = project.settings(ClassSettings)
    if result is None or not project.data.multiclass_models:
        text = "Train a learner through two or more codes, and compare them here."
        return Finding(invitation=EmptyState(text, () if result else (Action.OPEN_FILE, Action.OPEN_EXAMPLE)))
    comparison = result.comparison
    rows = []
    colours = {model.name: colour for colour, model in enumerate(comparison.multiclass_set.models)}
    current = comparison.current(settings.model)
    for each in project.data.multiclass_models:
        own = comparison.plain[each.name]
        rows.append(
            [
                class_verdict.model_cell(each.name, colours[each.name], current.name if current else ""),
                number_cell(own.table.accuracy, percent),
                interval_cell(comparison.accuracy(each.name).interval, percent),
                number_cell(own.auc, fixed, undefined_when="only one class has cases"),
                *_code_cells(each.code),
            ]
        )
    headers = [
        Header("Model"),
        Header("Accuracy", True),
        Header("95% interval", True),
        Header("AUC", True, "Hand and Till's"),
        Header("Binary models", True, "The code's columns"),
        Header("Minimum distance", True, "Between the two closest code words"),
        Header("Errors corrected", True, "How many binary models can be wrong while voting is still right"),
    ]
    direct = [each.name for each in project.data.multiclass_models if each.code is None]
    ways = {settings.decoding.for_code(each.code) for each in project.data.multiclass_models if each.code}
    way = next(iter(ways)) if len(ways) == 1 else settings.decoding
    others = f" Codes without a cascade go by {settings.decoding.loss.value} loss." if len(ways) > 1 else ""
    return Finding(
        _verdict(comparison, result.standing),
        subhead=_without_a_code(comparison, direct),
        notes=(
            *([f"Decoded by {code_decoding.name_of(way)}.{others}"] if ways else []),
            *cascade_notes(comparison, comparison.plain),
        ),
        tables=(Table.of("codes compared", "Codes side by side", headers, rows),),
    )


def _code_cells(code: Code | None) -> list[Cell]:
    if code is None:
        return [Cell("no code", muted=True), Cell(""), Cell("")]
    checked = check(code)
    return [
        number_cell(code.width),
        number_cell(checked.least_distance, trimmed),
        number_cell(max(checked.survives, 0)),
    ]


def _verdict(comparison: ClassComparison, standing: Standing | None) -> str:
    if standing is None:
        return "No code has been trained yet."
    losses = standing.losses
    name = truncate(standing.best)
    accuracy = percent(comparison.plain[standing.best].table.accuracy)
    if len(standing.names) == 1:
        return f"The one code so far is {name}, at {accuracy}."
    if losses.told_apart:
        return f"The most accurate code is {name}, at {accuracy}."
    rivals = class_verdict.names_of(standing, [*losses.ahead, *losses.tied])
    return f"No code is a clear winner: {name}, at {accuracy}, is not shown to beat {rivals}."


def _without_a_code(comparison: ClassComparison, names: list[str]) -> str:
    accuracies = [
        f"{truncate(name)} reaches {percent(comparison.plain[name].table.accuracy)}"
        for name in sorted(names, key=lambda name: -(comparison.plain[name].table.accuracy or 0))
    ]
    return f"With no code, {join_words(accuracies, most=3)}." if names else ""
