"""What can be wrong with a fit: too few points, no unique fit, or overfitting."""

from enum import Enum

from engine.analyses.regression.computation import Regressions
from engine.analyses.regression.regressors import Regressor, best_of
from engine.analyses.regression.verdict import error_of, measure_of, opening
from engine.formatting import format_number, plural, truncate
from engine.learning.regression.curve_fits import Form

_CLEARLY_LESS = 0.95
_WIDE_GAP = 1.5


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
    name = opening(regressor)
    training = regressor.training
    validation = regressor.tuning
    points = plural(len(cases.y), "point")
    if model is None or training is None:
        return None
    if not model.is_unique and model.parameters is None:
        return (
            FitFault.TOO_FEW_POINTS,
            f"{name} needs more neighbours than the {points}, so it uses them all.",
        )
    if not model.is_unique:
        why = (
            f"{truncate(cases.x_name)} has too few distinct values"
            if fit
            else "some of its terms are collinear"
        )
        return (
            FitFault.NOT_UNIQUE,
            f"{name} has no unique fit, since {why}. One of the equally good fits is shown.",
        )
    if validation is None:
        has_a_parameter_each = model.parameters == len(cases.y) > 1
        if training.sse == 0 and (has_a_parameter_each or (fit and fit.form is Form.STEPS)):
            return (
                FitFault.OVERFITS,
                f"{name} overfits: "
                f"with {plural(model.parameters or 0, 'parameter')} it would match any {points}.",
            )
        return (
            FitFault.NOT_VALIDATED,
            f"{name} cannot be validated, since a single point determines a part of it.",
        )
    if fit is None:
        if validation.mse <= _WIDE_GAP * training.mse:
            return None
        return (
            FitFault.OVERFITS,
            f"{name} overfits: its RMSE is {format_number(training.rmse)} in training, "
            f"but {format_number(validation.rmse)} on held-out rows.",
        )
    sign = -1 if fit.form is Form.NEIGHBOURS else 1
    ladder = models.ladders[fit.form]
    best = best_of(
        [each for each in ladder if each.fit and sign * (each.fit.complexity - fit.complexity) < 0]
    )
    if best is None or best.tuning is None or best.tuning.mse >= _CLEARLY_LESS * validation.mse:
        return None
    return FitFault.OVERFITS, (
        f"{name} overfits: the simpler {best.name} does better on held-out points, "
        f"with an {measure_of(cases)} of "
        f"{format_number(error_of(cases, best.tuning))} "
        f"against {format_number(error_of(cases, validation))}."
    )
