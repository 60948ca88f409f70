"""`isoline regress`: a fit of a number, and other models' predictions of it."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np
import pyarrow as pa

from engine.analyses.regression import analysis as regression
from engine.analyses.regression import tables as regression_tables
from engine.analyses.regression.cases import Cases, cases_of
from engine.analyses.regression.computation import Regressor, regressors_of
from engine.analyses.regression.edits import parse_powers
from engine.analyses.regression.equations import equation
from engine.analyses.regression.settings import MOST_POWER, Fit, RegressionView, Term
from engine.cli.output import Json, as_json, as_text
from engine.cli.reading import read_given
from engine.cli.values import column_names, parsed, seeded, whole
from engine.data.dataset import Dataset, TextColumn
from engine.data.feature_columns import is_numeric
from engine.data.numeric_columns import in_years
from engine.data.roles import Roles
from engine.data.values.dates import dates_in
from engine.evaluation.regression_errors import Misfit
from engine.export.files import save_report
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import listed, plural, quoted, trimmed
from engine.learning.features import Features
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.linear_terms import LinearFit
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_finite

_FORMS = {"degree": Form.POLYNOMIAL, "steps": Form.STEPS, "neighbours": Form.NEIGHBOURS}


def run(given: Namespace) -> str:
    if not given.feature and (given.at or not given.predicted):
        raise Refusal(
            f"Give a --feature to fit from{'' if given.at else ', or a --predicted column to judge'}."
        )
    project, dataset = seeded(Project(), given), read_given(given)
    features, predicted = column_names(dataset, given.feature), column_names(dataset, given.predicted)
    target = dataset.column(given.target).name
    if target in (*features, *predicted):
        raise Refusal(f"The column {quoted(target)} is the target, so it cannot predict itself.")
    view = replace(_fits(given, dataset, features), target=target, predictions=predicted)
    project = replace(
        project, dataset=dataset, bare_roles=Roles(ignore_case=given.ignore_case), regression=view
    )
    cases, first = cases_of(project), regressors_of(project)[0]
    return present(project, given, [(text, _predicted(text, features, cases, first)) for text in given.at])


def present(project: Project, given: Namespace, predictions: Sequence[tuple[str, float | None]] = ()) -> str:
    finding = regression.for_report(project)
    cases, regressors = cases_of(project), regressors_of(project)
    if given.report:
        save_report(project, given.report)
    if not given.json or not regressors:
        rows = [[Cell(text), number_cell(value, trimmed)] for text, value in predictions]
        table = Table.of("predictions", "Predictions", [Header("At"), Header(cases.y_name, True)], rows)
        return as_text([replace(finding, tables=(*finding.tables, *[table] * bool(rows)))])
    dataset, models = project.dataset, [_model_json(cases, each) for each in regressors]
    return as_json(
        {
            "rows": len(cases.y),
            "left_out": dataset.left_out(len(cases.y))
            if dataset and not project.regression.in_sandbox
            else 0,
            **models[0],
            "predictions": [value for _, value in predictions],
            "models": models,
            "verdict": finding.headline,
            "notes": [*finding.sentences, *finding.notes],
        }
    )


def _fits(given: Namespace, dataset: Dataset, features: tuple[str, ...]) -> RegressionView:
    asked = [(name, getattr(given, name)) for name in _FORMS if getattr(given, name) is not None]
    option, text = asked[0] if asked else ("degree", "1")
    form = _FORMS[option]
    if len(features) == 1 and is_numeric(dataset.column(features[0]), dataset.settled) and not given.powers:
        complexity = whole(f"--{option}", text, form.complexities[0], form.complexities[-1])
        return RegressionView(feature=features[0], fits=(Fit(form, complexity),))
    if form is not Form.POLYNOMIAL:
        raise Refusal(f"--{option} takes one --feature, which must be a number.")
    degree = whole("--degree", text, 1, MOST_POWER)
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
    return RegressionView(fits=(), terms=tuple(Term(*each) for each in powers.items()))


def _predicted(text: str, features: tuple[str, ...], cases: Cases, regressor: Regressor) -> float | None:
    """None where equally good fits disagree."""
    words = text.split(";" if ";" in text else ",") if len(features) > 1 else [text]
    if len(words) != len(features):
        raise Refusal(
            f"--at takes {plural(len(features), 'value')}, for {listed([*map(quoted, features)])}. "
            f"{quoted(text)} has {len(words)}."
        )
    cells, model = dict(zip(features, map(str.strip, words), strict=True)), regressor.model
    if not isinstance(model, LinearFit):
        assert model is not None
        x = np.array([_number(cases, cases.x_name, text)])
        is_settled = model.is_unique or model.parameters is None or (cases.x is not None and x[0] in cases.x)
        return float(model(x)[0]) if is_settled else None
    assert cases.design is not None
    layout, codes = cases.design.layout, []
    for (name, categories), known in zip(layout.categories.items(), model.levels, strict=True):
        codes.append(categories.codes_in(_as_column(cells[name]))[0])
        if codes[-1] not in known:
            raise Refusal(f"--at: no row that was fitted has {quoted(cells[name])} in {quoted(name)}.")
    row = Features(
        np.array([[_number(cases, name, cells[name]) for name in layout.numbers]]),
        np.array([codes], dtype=np.int32),
    )
    return float(model(row)[0]) if model.determines(row)[0] else None


def _number(cases: Cases, name: str, text: str) -> float:
    if name not in cases.dates:
        return parsed("--at", text, parse_finite)
    if (dates := dates_in(_as_column(text))) is None or dates.is_ambiguous:
        raise Refusal(
            f"--at: {quoted(name)} holds dates, so give one as 2024-03-31. {quoted(text)} is not that."
        )
    return float(in_years(dates.seconds)[0])


def _as_column(text: str) -> TextColumn:
    return TextColumn("--at", pa.chunked_array([[text.strip()]]))


def _model_json(cases: Cases, regressor: Regressor) -> Json:
    model, fault = regressor.model, regression_tables.fault_of(cases, regressor)
    return {
        "name": regressor.name,
        "parameters": model.parameters if model else None,
        "unique": model.is_unique if model else None,
        "overfits": fault is not None and fault[0] == "overfits",
        "equation": equation(cases, regressor) or None,
        **(_errors_json(regressor.training or regressor.validation) or {}),
        "cross_validated": _errors_json(regressor.validation) if model else None,
    }


def _errors_json(errors: Misfit | None) -> Json | None:
    return {**asdict(errors), "rmse": errors.rmse} if errors else None
