"""The Regression panel's tables, and its verdict on each fit."""

from collections.abc import Sequence
from enum import Enum

from engine.analyses.common.actions import GridAction
from engine.analyses.regression.actions import PredictionsAction, RegressorAction, SandboxPoint, TermAction
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.computation import Regressions, Regressor
from engine.analyses.regression.equations import equation
from engine.analyses.regression.settings import RegressionSettings
from engine.data.column_profiles import ColumnProfile
from engine.evaluation.regression_errors import RegressionErrors
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import fixed, format_number, plural, shortest, truncate
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.steps import FOLDS, LEAVES_ONE_OUT_UP_TO
from engine.project.project import Project

_CLEARLY_LESS = 0.95
_WIDE_GAP = 1.5
_MEASURES = (
    ("MSE", "mse", "The mean squared error"),
    ("RMSE", "rmse", "The root of the mean squared error, in the target's own unit"),
    ("MAE", "mae", "The mean absolute error"),
    ("R²", "r2", "1 − MSE ÷ the target's variance. Predicting the mean gives 0."),
)
_HELD_OUT = (
    f"By leave-one-out. For steps on more than {LEAVES_ONE_OUT_UP_TO} points, by {FOLDS} folds. "
    "Imported predictions are taken as they are."
)


class FitFault(Enum):
    """What can be wrong with a fit, in a word or two."""

    TOO_FEW_POINTS = "too few points"
    NOT_UNIQUE = "no unique fit"
    OVERFITS = "overfits"
    NOT_VALIDATED = "not validated"


def fault_of(models: Regressions, regressor: Regressor) -> tuple[FitFault, str] | None:
    """What is wrong with a fit, if anything is, with a sentence that says why."""
    cases = models.cases
    model = regressor.model
    fit = regressor.fit
    name = _opening(regressor.name)
    training = regressor.training
    validation = regressor.validation
    points = plural(len(cases.y), "point")
    if model is None or training is None:
        return None
    if not model.is_unique and model.parameters is None:
        return (
            FitFault.TOO_FEW_POINTS,
            f"{name} wants more neighbours than the {points}, so it takes them all.",
        )
    if not model.is_unique:
        why = (
            f"{truncate(cases.x_name)} has too few distinct values"
            if fit
            else "some of its terms follow from the others"
        )
        return (
            FitFault.NOT_UNIQUE,
            f"{name} has no unique fit, since {why}. One of the many equally good is shown.",
        )
    if validation is None:
        if (training.sse == 0 and model.parameters == len(cases.y) > 1) or (
            training.sse == 0 and fit and fit.form is Form.STEPS
        ):
            return (
                FitFault.OVERFITS,
                f"{name} overfits: "
                f"with {plural(model.parameters or 0, 'parameter')} it would match any {points}.",
            )
        return (
            FitFault.NOT_VALIDATED,
            f"{name} cannot be validated, since some point is all that settles a part of it.",
        )
    if fit is None:
        if validation.mse <= _WIDE_GAP * training.mse:
            return None
        return (
            FitFault.OVERFITS,
            f"{name} overfits: its RMSE is {format_number(training.rmse)} in training, "
            f"but {format_number(validation.rmse)} on new points.",
        )
    sign = -1 if fit.form is Form.NEIGHBOURS else 1
    best = best_of(
        [
            each
            for each in models.ladders[fit.form]
            if each.fit and sign * (each.fit.complexity - fit.complexity) < 0
        ]
    )
    if best is None or best.validation is None or best.validation.mse >= _CLEARLY_LESS * validation.mse:
        return None
    return FitFault.OVERFITS, (
        f"{name} overfits: the simpler {best.name} does better on new points, with an RMSE of "
        f"{format_number(best.validation.rmse)} against {format_number(validation.rmse)}."
    )


def best_of(regressors: list[Regressor]) -> Regressor | None:
    """On held-out cases. Of equals, the first."""
    errors = {place: each.validation.mse for place, each in enumerate(regressors) if each.validation}
    return regressors[min(errors, key=errors.__getitem__)] if errors else None


def summary_table(
    models: Regressions, regressors: list[Regressor], inks: list[int], current: int | None
) -> Table:
    """Each model's size, held-out error and verdict."""
    cases = models.cases
    best = best_of(regressors)
    rows = []
    for place, each in enumerate(regressors):
        fault = fault_of(models, each)
        parameters = each.model.parameters if each.model else None
        rows.append(
            [
                Cell(
                    each.name,
                    hint=each.name,
                    swatch=inks[place],
                    action=RegressorAction(place),
                    strong=place == current,
                ),
                Cell("none" if each.model else "unknown", muted=True)
                if parameters is None
                else number_cell(parameters),
                _cell(each.validation, "rmse", strong=each is best),
                Cell(fault[0].value, hint=fault[1])
                if fault
                else Cell("best" if each is best and len(regressors) > 1 else ""),
            ]
        )
    headers = [
        Header("Model"),
        Header("Parameters", True, f"There should be far fewer than the {plural(len(cases.y), 'point')}."),
        Header("RMSE", True, f"On held-out points. {_HELD_OUT}"),
        Header("Verdict"),
    ]
    return Table.of(
        "regressors", f"Models of {truncate(cases.y_name)}, on {plural(len(cases.y), 'point')}", headers, rows
    )


def errors_table(key: str, regressors: list[Regressor]) -> Table:
    """Each model's errors, in training and in validation."""
    rows = [
        [
            Cell(f"{each.name}, {kind}" if len(regressors) > 1 else kind.capitalize()),
            *(_cell(errors, field) for _, field, _ in _MEASURES),
        ]
        for each in regressors
        for kind, errors in (
            (("training", each.training), ("cross-validated", each.validation))
            if each.model
            else (("as imported", each.validation),)
        )
    ]
    first = Header("Errors" if len(regressors) > 1 else truncate(regressors[0].name, 24), hint=_HELD_OUT)
    title = "Errors of every model" if len(regressors) > 1 else f"Errors of {truncate(regressors[0].name)}"
    return Table.of(key, title, [first, *(Header(name, True, hint) for name, _, hint in _MEASURES)], rows)


def equations_table(cases: RegressionCases, regressors: list[Regressor]) -> Table:
    """Each fitted model's equation."""
    rows = [[Cell(each.name), Cell(equation(cases, each))] for each in regressors if each.model]
    return Table.of("equations", "Equations", [Header("Model"), Header("Equation")], rows)


def columns_table(settings: RegressionSettings, profiles: Sequence[ColumnProfile]) -> Table:
    """The data's columns, to tick as terms of the linear regression or as predictions."""
    columns = [each for each in profiles if each.name != settings.target]
    powers = {each.column: each.powers for each in settings.terms}

    def cell(row: int, place: int) -> Cell:
        name = columns[row].name
        is_number = columns[row].is_number
        exclusion = columns[row].exclusion
        if place == 0:
            hint = (
                f"{name}. "
                f"Click to {'take it out of' if name in powers else 'put it into'} the linear regression."
            )
            return Cell(name, hint=hint, action=TermAction(name), checked=name in powers)
        if place == 1:
            return Cell(
                exclusion.value if exclusion else "a number" if is_number else "a category", muted=True
            )
        if not is_number:
            return Cell("")
        if place == 2:
            return Cell(
                ", ".join(map(str, powers.get(name, ()))),
                hint="Type its powers, such as 1, 2.",
                action=TermAction(name),
                editable=True,
            )
        return Cell(
            "",
            hint=f"Judge {name} as a model's predictions.",
            action=PredictionsAction(name),
            checked=name in settings.predictions,
        )

    headers = (
        Header("In the linear regression"),
        Header("Is"),
        Header("Its powers there"),
        Header("Holds predictions"),
    )
    return Table("regression columns", "Columns", headers, len(columns), cell, in_report=False)


def points_table(project: Project) -> Table:
    """The sandbox's points, to be typed over, with an empty row for a new one."""
    points = project.settings(RegressionSettings).sandbox

    def cell(row: int, place: int) -> Cell:
        if row == len(points):
            return Cell("Add a point", action=SandboxPoint(row), muted=True) if place == 2 else Cell("")
        if place == 2:
            return Cell("Remove", action=SandboxPoint(row), muted=True)
        return Cell(
            shortest(points[row][place]), points[row][place], action=GridAction(row, place), editable=True
        )

    return Table(
        "regression columns",
        "Points",
        (Header("x", True), Header("y", True), Header("")),
        len(points) + 1,
        cell,
        in_report=False,
    )


def _cell(errors: RegressionErrors | None, field: str, *, strong: bool = False) -> Cell:
    why = (
        "the target does not vary"
        if errors
        else "without some point, the others do not settle its prediction"
    )
    return number_cell(
        getattr(errors, field, None),
        fixed if field == "r2" else format_number,
        undefined_when=why,
        strong=strong,
    )


def _opening(name: str) -> str:
    return name[:1].upper() + name[1:]
