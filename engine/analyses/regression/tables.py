"""The Regression panel's tables of models."""

from dataclasses import replace

import numpy as np

from engine.analyses.regression.actions import RegressorAction
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.computation import Regressions
from engine.analyses.regression.equations import equation
from engine.analyses.regression.faults import fault_of
from engine.analyses.regression.regressors import Regressor, Standings
from engine.analyses.regression.settings import SANDBOX_SIDE
from engine.analyses.regression.verdict import MEANINGS, bias_text, judged_rows, p_text
from engine.evaluation.regression_errors import RegressionErrors
from engine.findings import Cell, Header, Table, interval_cell, number_cell
from engine.formatting import Real, fixed, format_number, p_value, truncate
from engine.learning.regression.curve_fits import FittedCurve
from engine.learning.regression.steps import FOLDS, LEAVES_ONE_OUT_UP_TO

_Column = tuple[Header, list[Cell]]
_CROSS_VALIDATION = (
    f"Each point is left out in turn. Steps on more than {LEAVES_ONE_OUT_UP_TO} points use {FOLDS} folds."
)
_PAIRED = "By a paired test of the squared errors, allowing for the number of models (Holm)"
_UNSETTLED = "without one of the points, the others do not determine the fit"


def summary_table(
    models: Regressions,
    regressors: list[Regressor],
    standings: Standings | None,
    inks: list[int],
    current: int | None,
) -> Table:
    """The models side by side, each with its verdict."""
    cases = models.cases
    columns = (_textbook_columns if cases.is_sandbox else _error_columns)(cases, regressors)
    verdicts = [_verdict_cell(models, each, standings) for each in regressors]
    # On screen a fit keeps the column, so that the table stands still under the slider.
    if any(each.text for each in verdicts) or (current is not None and regressors[0].fit):
        columns.append((Header("Verdict", hint=_PAIRED), verdicts))
    rows = [
        [
            Cell(
                each.name,
                hint=f"{each.name}. Click to look at it.",
                swatch=inks[place],
                action=RegressorAction(place),
                strong=place == current,
            ),
            *(cells[place] for _, cells in columns),
        ]
        for place, each in enumerate(regressors)
    ]
    title = f"Models of {truncate(cases.y_name)}, on {judged_rows(cases)}"
    return Table.of("regressors", title, [Header("Model"), *(header for header, _ in columns)], rows)


def comparisons_table(standings: Standings | None) -> Table | None:
    """Each rival's paired test against the leader. None if there is no rival."""
    if standings is None or len(standings.models) < 2:
        return None
    gaps = [(each, standings.gap(each)) for each in standings.models if each is not standings.leader]
    rows = [
        [
            Cell(rival.name),
            number_cell(gap.difference),
            interval_cell(gap.interval),
            number_cell(gap.p_holm, p_value, undefined_when="there are too few observations"),
        ]
        for rival, gap in gaps
    ]
    leader = truncate(standings.leader.name, 30)
    headers = [
        Header("Model"),
        Header("Extra MSE", True, f"Its MSE less that of {leader}, on the same rows"),
        Header("95% interval", True, "For this pair alone"),
        Header("p", True, _PAIRED),
    ]
    return Table.of("comparisons", f"Paired tests against {leader}", headers, rows)


def errors_table(cases: RegressionCases, regressors: list[Regressor]) -> Table:
    """Each model's errors, in training and held out."""
    rows = [
        [
            Cell(f"{each.name}, {kind}" if len(regressors) > 1 else kind.capitalize()),
            *(_cell(errors, name) for name in MEANINGS),
        ]
        for each in regressors
        for kind, errors in (
            *([("training", each.training)] if each.model else []),
            *([("validation", each.tuning)] if cases.choosing is not None else []),
            (cases.holdout.part or ("cross-validated" if each.model else "all rows"), each.validation),
        )
    ]
    title = "Errors of every model" if len(regressors) > 1 else f"Errors of {truncate(regressors[0].name)}"
    headers = [Header("Errors"), *(Header(name, True, hint) for name, hint in MEANINGS.items())]
    return Table.of("errors", title, headers, rows)


def equations_table(cases: RegressionCases, regressors: list[Regressor]) -> Table:
    """Each fitted model's equation."""
    rows = [
        [Cell(each.name), _parameters_cell(each), Cell(equation(cases, each))]
        for each in regressors
        if each.model
    ]
    return Table.of(
        "equations", "Equations", [Header("Model"), Header("Parameters", True), Header("Equation")], rows
    )


def _textbook_columns(cases: RegressionCases, regressors: list[Regressor]) -> list[_Column]:
    """For points placed by hand: how near a fit comes to them, and how it does away from them."""

    def write(value: Real) -> str:
        return f"{float(value):.4f}" if 1e-3 <= abs(float(value)) < 1e4 else format_number(value)

    def beyond(model: object) -> Cell:
        if isinstance(model, FittedCurve) and model.is_unique:
            return number_cell(float(model(np.array([SANDBOX_SIDE]))[0]), write)
        return number_cell(None, undefined_when="there is no unique fit")

    return [
        (
            Header("Parameters", True, f"There should be far fewer than the {judged_rows(cases)}."),
            [*map(_parameters_cell, regressors)],
        ),
        (
            Header("Training SSE", True, "The sum of squared errors, on the points that it was fitted to"),
            [number_cell(each.training.sse if each.training else None, write) for each in regressors],
        ),
        (
            Header("CV MSE", True, f"The cross-validated mean squared error. {_CROSS_VALIDATION}"),
            [
                number_cell(
                    each.validation.mse if each.validation else None, write, undefined_when=_UNSETTLED
                )
                for each in regressors
            ],
        ),
        (
            Header(f"y at {SANDBOX_SIDE:g}", True, "What it predicts at the right-hand end of the plot"),
            [beyond(each.model) for each in regressors],
        ),
    ]


def _error_columns(cases: RegressionCases, regressors: list[Regressor]) -> list[_Column]:
    def column(name: str) -> _Column:
        return Header(name, True, MEANINGS[name]), [_cell(each.validation, name) for each in regressors]

    intervals = Header("95% interval", True, "Of the RMSE. Two may overlap though a paired test parts them.")
    columns = [column("RMSE"), (intervals, _interval_cells(regressors))]
    if not any(each.model for each in regressors):
        return [*columns, column("MAE"), column("Bias"), column("R²")]
    training = [_cell(each.training, "RMSE") if each.model else Cell("") for each in regressors]
    held_out = Header(
        f"{cases.holdout.part.capitalize() or 'CV'} RMSE", True, "On rows that the fit did not see"
    )
    return [
        (Header("Training RMSE", True, "On the rows that it was fitted to"), training),
        (held_out, columns[0][1]),
        columns[1],
        column("R²"),
    ]


def _interval_cells(regressors: list[Regressor]) -> list[Cell]:
    """The whiskers share a scale, which a wild model runs off."""
    known = {
        each: (interval[0], each.validation.rmse, interval[1])
        for each in regressors
        if (interval := each.intervals.rmse) and each.validation
    }
    low = min((ends[0] for ends in known.values()), default=0)
    highs = [ends[2] for ends in known.values()] or [0]
    width = min(max(highs), 3 * min(highs)) - low
    cells = [interval_cell(each.intervals.rmse) for each in regressors]
    for place, each in enumerate(regressors):
        if each in known and len(known) > 1 and width > 0:
            start, middle, end = (min((value - low) / width, 1) for value in known[each])
            cells[place] = replace(cells[place], whisker=(start, middle, end))
    return cells


def _verdict_cell(models: Regressions, own: Regressor, standings: Standings | None) -> Cell:
    if fault := fault_of(models, own):
        return Cell(fault[0].value, hint=fault[1])
    if standings is None or own not in standings.models or len(standings.models) < 2:
        return Cell("")
    comparison = standings.comparison
    if own is standings.leader:
        if comparison.told_apart:
            return Cell("best", hint="Every other model is worse by more than chance.", strong=True)
        if models.cases.choosing is not None:
            return Cell("chosen", hint="It has the least error on the validation rows.")
        return Cell("lowest" if own.model else "tied", hint="It has the least error, but that may be chance.")
    place = standings.models.index(own)
    word = "worse" if place in comparison.beaten else "better" if place in comparison.ahead else "tied"
    p = standings.gap(own).p_holm
    return Cell(word, hint="" if p is None else f"Against {truncate(standings.leader.name)}, {p_text(p)}.")


def _parameters_cell(regressor: Regressor) -> Cell:
    parameters = regressor.model.parameters if regressor.model else None
    return Cell("none", muted=True) if parameters is None else number_cell(parameters)


def _cell(errors: RegressionErrors | None, name: str) -> Cell:
    why = "the target does not vary" if errors else _UNSETTLED
    if errors is None or name == "R²":
        return number_cell(errors.r2 if errors else None, fixed, undefined_when=why)
    if name == "Bias":
        return number_cell(errors.bias, lambda value: bias_text(value, errors.rmse))
    return number_cell({"MSE": errors.mse, "RMSE": errors.rmse, "MAE": errors.mae}[name])
