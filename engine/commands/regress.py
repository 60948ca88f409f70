"""`isoline regress`: a fit of a number, and other models' predictions of it."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace

from engine.analyses.regression import analysis as regression
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.computation import Regressions
from engine.analyses.regression.edits import parse_powers
from engine.analyses.regression.equations import equation
from engine.analyses.regression.faults import FitFault, fault_of
from engine.analyses.regression.prediction import predict_at
from engine.analyses.regression.regressors import Regressor, Standings
from engine.analyses.regression.settings import MAX_POWER, Fit, RegressionSettings, Term
from engine.commands.columns import (
    answers_given,
    complete_roles,
    say_models,
    suggested_column,
    suggested_models,
)
from engine.commands.options import check_at_most_one, column_names, parsed, seeded, whole
from engine.commands.reading import read_given
from engine.commands.result import Json
from engine.commands.results.regression import Regression
from engine.data.dataset import Dataset
from engine.data.feature_columns import is_numeric
from engine.data.roles import Roles
from engine.data.shapes.columns import columns_for
from engine.data.suggestions.suggest import suggest_label
from engine.evaluation.regression_errors import RegressionErrors
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import join_words, plural, quoted, trimmed
from engine.learning.regression.curve_fits import Form
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal, Remedy, accepted

_FORMS = {"degree": Form.POLYNOMIAL, "steps": Form.STEPS, "neighbours": Form.NEIGHBOURS}


def run(given: Namespace) -> Regression:
    """Fits the features and judges the imported predictions."""
    check_at_most_one(given, "degree", "powers", "steps", "neighbours")
    if given.at and not given.features:
        raise Refusal("Give --feature to fit from.")
    project = seeded(Project(), given)
    dataset = read_given(given, pivots=not given.features)
    features = column_names(dataset, given.features)
    roles = _roles(given, dataset)
    predicted = roles.predicted_numbers
    target = roles.target or ""
    if target in (*features, *predicted):
        raise Refusal(f"The column {quoted(target)} is the target, so it cannot predict itself.")
    settings = replace(_fits(given, dataset, features), target=target, predictions=predicted)
    roles = complete_roles(given, dataset, roles, features)
    project = replace(project, data=Data(dataset, roles)).with_settings(settings)
    return result_for(project, [(text, _values(text, features)) for text in given.at])


def result_for(project: Project, places: Sequence[tuple[str, dict[str, str]]] = ()) -> Regression:
    """Judges a project's regressions, and predicts by the first at each (text, features' values)."""
    project = regression.on_own_data(project)
    result = regression.ANALYSIS.result(project)
    settings = project.settings(RegressionSettings)
    models = accepted(result.models)
    finding = regression.every_model(project, result)
    cases = models.cases
    regressors = models.regressors(settings.fits)
    if not regressors:
        raise Refusal("The project has no regression. Open it, and add a fit.")
    predictions = [_predicted(values, cases, regressors[0]) for _, values in places]
    rows = [
        [Cell(text), number_cell(value, trimmed)]
        for (text, _), value in zip(places, predictions, strict=True)
    ]
    table = Table.of("predictions", "Predictions", [Header("At"), Header(cases.y_name, True)], rows)
    figures = [_model_json(models, each) for each in regressors]
    standings = models.standings(regressors)
    return Regression(
        project=project,
        findings=lambda: [replace(finding, tables=(*finding.tables, table)) if rows else finding],
        rows=len(cases.y) if regressors[0].model else cases.judged.size,
        left_out=project.dataset.left_out(len(cases.y)) if project.dataset else 0,
        predictions=predictions,
        models=figures,
        verdict=finding.headline,
        leader=standings.leader.name if standings else None,
        told_apart=standings is not None and standings.comparison.told_apart,
        comparisons=_comparisons_json(standings) if standings else [],
        notes=[*filter(None, [finding.subhead]), *finding.sentences, *finding.notes],
        **figures[0],
    )


def _roles(given: Namespace, dataset: Dataset) -> Roles:
    if given.target is None:
        found = suggest_label(dataset)
        target = suggested_column(given, found, found.roles.target, "the number to predict", Remedy.TARGET)
    else:
        target = dataset.column(given.target).name
    predicted = dict.fromkeys(each.name for name in given.predicted for each in columns_for(dataset, name))
    roles = replace(answers_given(given), target=target, predicted_numbers=tuple(predicted))
    if given.features or predicted:
        return roles
    roles = suggested_models(given, dataset, roles)
    if not roles.predicted_numbers:
        raise Refusal("Give --feature to fit from, or --predicted to judge.")
    say_models(given, roles)
    return roles


def _values(text: str, features: tuple[str, ...]) -> dict[str, str]:
    words = text.split(";" if ";" in text else ",") if len(features) > 1 else [text]
    if len(words) != len(features):
        raise Refusal(
            f"--at takes {plural(len(features), 'value')}, for {join_words([*map(quoted, features)])}. "
            f"{quoted(text)} has {len(words)}."
        )
    return dict(zip(features, map(str.strip, words), strict=True))


def _fits(given: Namespace, dataset: Dataset, features: tuple[str, ...]) -> RegressionSettings:
    asked = [(name, getattr(given, name)) for name in _FORMS if getattr(given, name) is not None]
    option, text = asked[0] if asked else ("degree", "1")
    form = _FORMS[option]
    if len(features) == 1 and is_numeric(dataset.column(features[0]), dataset.settled) and not given.powers:
        complexity = whole(f"--{option}", text, form.complexities[0], form.complexities[-1])
        return RegressionSettings(feature=features[0], fits=(Fit(form, complexity),))
    if form is not Form.POLYNOMIAL:
        raise Refusal(f"--{option} takes one --feature, which must be a number.")
    degree = whole("--degree", text, 1, MAX_POWER)
    powers = dict.fromkeys(features, tuple(range(1, degree + 1)))
    for each in given.powers:
        name, _, typed = each.rpartition("=")
        column = dataset.column(name) if name else None
        if (
            column is None
            or column.name not in powers
            or not is_numeric(column, dataset.settled)
            or not typed.strip()
        ):
            raise Refusal(
                "--powers takes a --feature that is a number, and its powers, as in x=1,4. "
                f"{quoted(each)} is not that."
            )
        powers[column.name] = parsed("--powers", typed, parse_powers)
    return RegressionSettings(fits=(), terms=tuple(Term(*each) for each in powers.items()))


def _model_json(models: Regressions, regressor: Regressor) -> Json:
    model = regressor.model
    fault = fault_of(models, regressor)
    held_out = _errors_json(regressor.validation)
    intervals = {f"{name}_ci": ends and list(ends) for name, ends in asdict(regressor.intervals).items()}
    return {
        "name": regressor.name,
        "parameters": model.parameters if model else None,
        "unique": model.is_unique if model else None,
        "overfits": fault is not None and fault[0] is FitFault.OVERFITS,
        "equation": equation(models.cases, regressor) or None,
        **(_errors_json(regressor.training) or held_out or {}),
        **(dict.fromkeys(intervals) if model else intervals),
        "cross_validated": {**held_out, **intervals} if model and held_out else None,
    }


def _comparisons_json(standings: Standings) -> list[Json]:
    return [
        {
            "a": standings.models[pair.first].name,
            "b": standings.models[pair.second].name,
            "difference": pair.difference,
            "difference_ci": pair.interval and list(pair.interval),
            "p": pair.p,
            "p_holm": pair.p_holm,
        }
        for pair in standings.comparison.pairs
    ]


def _errors_json(errors: RegressionErrors | None) -> Json | None:
    return {**asdict(errors), "rmse": errors.rmse} if errors else None


def _predicted(values: dict[str, str], cases: RegressionCases, regressor: Regressor) -> float | None:
    try:
        return predict_at(values, cases, regressor)
    except Refusal as refusal:
        raise Refusal(f"--at: {refusal}") from None
