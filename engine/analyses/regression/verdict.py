"""Which model predicts best, whether that is more than chance, and the figures that stand beside it."""

import math

from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.regressors import Regressor, Standings
from engine.evaluation.regression_errors import RegressionErrors
from engine.evaluation.uncertainty.intervals import Interval
from engine.findings import KeyFigure
from engine.formatting import Real, fixed, format_number, join_words, p_value, plural, span, truncate

MEANINGS = {
    "MSE": "The mean squared error",
    "RMSE": "The root of the mean squared error, in the target's own unit",
    "MAE": "The mean absolute error",
    "Bias": "The mean of predicted − actual. Above 0, the predictions are too high on average.",
    "R²": "1 − MSE ÷ the target's variance. Predicting the mean gives 0.",
}
_MAX_NAMED = 3


def verdict_of(cases: RegressionCases, standings: Standings | None) -> tuple[str, str]:
    """The headline, and a line on the evidence for it."""
    target = truncate(cases.y_name, 40)
    rows = judged_rows(cases)
    if standings is None:
        return f"With {rows}, no model of {target} can be cross-validated.", ""
    leader = standings.leader
    errors = leader.validation
    assert errors is not None
    if errors.r2 is None:
        return f"There is nothing to predict, since {target} does not vary.", ""
    name = opening(leader)
    source = f" from {truncate(cases.x_name, 40)}" if leader.fit else ""
    if all(each.validation and (each.validation.r2 or 0) <= 0 for each in standings.models):
        if len(standings.models) == 1:
            return f"{name} predicts {target}{source} no better than its mean does.", f"Judged on {rows}."
        return f"No model predicts {target} better than its mean does.", _evidence(cases, standings)
    if len(standings.models) == 1:
        return (
            f"{name} predicts {target}{source} with an {measure_of(cases)} of "
            f"{format_number(error_of(cases, errors))}.",
            f"{'Cross-validated' if leader.model and not cases.holdout.part else 'Judged'} on {rows}.",
        )
    comparison = standings.comparison
    if ahead := standings.among(comparison.ahead):
        headline = (
            f"The validation rows chose {_name(leader)}, but {_name(ahead[0])} does better on the test rows."
        )
    elif tied := standings.among(comparison.tied):
        headline = f"No clear winner: {rows} cannot tell {_name(leader)} from {_names(tied, 'or')}."
    else:
        second = standings.among(comparison.beaten)[0]
        headline = f"{name} predicts {target}{source} best, with {_against(cases, leader, second)}."
    return headline, _evidence(cases, standings)


def key_figures(cases: RegressionCases, own: Regressor, *, is_leader: bool) -> tuple[KeyFigure, ...]:
    """A fit has its training error beside its held-out one. Any model but the headline's is named."""

    def figure(value: str, name: str, hint: str, interval: str = "") -> KeyFigure:
        if not is_leader:
            return KeyFigure(value, name, _name(own), hint)
        if not interval:
            return KeyFigure(value, name, "", hint)
        return KeyFigure(value, name, interval, f"{hint.rstrip('.')}. Under it is its 95% interval.")

    errors = own.validation
    held_out = cases.holdout.part or "cross-validated"
    unseen = "on points that the fit did not see"
    if own.training and cases.is_sandbox:
        return (
            figure(
                format_number(own.training.mse), "training MSE", f"{MEANINGS['MSE']}, on the fitted points"
            ),
            figure(
                format_number(errors.mse if errors else None),
                f"{held_out} MSE",
                f"{MEANINGS['MSE']}, {unseen}",
            ),
        )
    rmse = format_number(errors.rmse if errors else None)
    r2 = figure(fixed(errors.r2 if errors else None), "R²", MEANINGS["R²"])
    if own.training:
        return (
            figure(
                format_number(own.training.rmse), "training RMSE", f"{MEANINGS['RMSE']}, on the fitted rows"
            ),
            figure(rmse, f"{held_out} RMSE", f"{MEANINGS['RMSE']}, {unseen}", _span(own.intervals.rmse)),
            r2,
        )
    assert errors is not None
    bias = " to ".join(bias_text(end, errors.rmse) for end in own.intervals.bias or ())
    return (
        figure(rmse, "RMSE", MEANINGS["RMSE"], _span(own.intervals.rmse)),
        figure(format_number(errors.mae), "MAE", MEANINGS["MAE"], _span(own.intervals.mae)),
        figure(bias_text(errors.bias, errors.rmse), "bias", MEANINGS["Bias"], bias),
        r2,
    )


def measure_of(cases: RegressionCases) -> str:
    """Data has a unit, which the RMSE keeps. Points placed by hand go by the textbook's MSE."""
    return "MSE" if cases.is_sandbox else "RMSE"


def error_of(cases: RegressionCases, errors: RegressionErrors) -> float:
    """The figure that `measure_of` names."""
    return errors.mse if cases.is_sandbox else errors.rmse


def judged_rows(cases: RegressionCases) -> str:
    """`398 rows`, `90 test rows` or `5 points`."""
    noun = "point" if cases.is_sandbox else "case" if cases.has_counts else "row"
    return plural(cases.judged.size, f"{cases.holdout.part} {noun}".strip())


def opening(regressor: Regressor) -> str:
    """Its name at the start of a sentence. A column's name stays as it is."""
    name = _name(regressor)
    return name[:1].upper() + name[1:] if regressor.model else name


def bias_text(bias: Real, rmse: float) -> str:
    """With its sign, and to the places that the RMSE has, so that rounding does not pass for a bias.

    >>> bias_text(0.0512, 2.81), bias_text(-1e-15, 2.81)
    ('+0.05', '0')
    """
    if not 1e-7 <= rmse < 1e15:
        return format_number(bias)
    places = max(0, 2 - math.floor(math.log10(rmse)))
    return f"{float(bias):+,.{places}f}" if round(bias, places) else "0"


def p_text(p: float) -> str:
    """
    >>> p_text(0.4123), p_text(1e-9)
    ('p = 0.41', 'p < 0.0001')
    """
    text = p_value(p)
    return f"p {text}" if text.startswith("<") else f"p = {text}"


def _evidence(cases: RegressionCases, standings: Standings) -> str:
    comparison = standings.comparison
    leader = standings.leader
    ahead, tied, beaten = map(standings.among, (comparison.ahead, comparison.tied, comparison.beaten))
    rival = (ahead or tied or beaten)[0]
    p = standings.gap(rival).p_holm
    test = "too few to test" if p is None else f"paired test, {p_text(p)}"
    chosen = cases.choosing is not None
    if not ahead and not tied:
        how = "Chosen on the validation rows, and confirmed" if chosen else "The lead is more than chance"
        return f"{how} on {judged_rows(cases)} ({test})."
    start = f"{opening(leader)}, the validation rows' choice," if chosen and not ahead else opening(leader)
    worse = f" Clearly worse: {_names(beaten, 'and')}." if beaten else ""
    return f"{start} has {_against(cases, leader, rival)} ({test}).{worse}"


def _against(cases: RegressionCases, own: Regressor, rival: Regressor) -> str:
    first, second = (error_of(cases, each.validation) if each.validation else None for each in (own, rival))
    digits = next((n for n in range(3, 11) if format_number(first, n) != format_number(second, n)), 3)
    return (
        f"an {measure_of(cases)} of {format_number(first, digits)}, "
        f"against {format_number(second, digits)} for {_name(rival)}"
    )


def _span(interval: Interval | None) -> str:
    return span(interval) if interval else ""


def _name(regressor: Regressor) -> str:
    return truncate(regressor.name, 30)


def _names(regressors: list[Regressor], joint: str) -> str:
    return join_words([*map(_name, regressors)], most=_MAX_NAMED, joint=joint)
