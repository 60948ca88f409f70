"""A fitted model's prediction at typed values of its features."""

import numpy as np
import pyarrow as pa

from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.regressors import Regressor
from engine.data.dataset import TextColumn
from engine.data.numeric_columns import in_years
from engine.data.values.dates import typed_period
from engine.formatting import quoted
from engine.learning.regression.linear_terms import Columns, LinearFit
from engine.refusal import Refusal
from engine.typed import parse_finite


def predict_at(values: dict[str, str], cases: RegressionCases, regressor: Regressor) -> float | None:
    """The prediction for one case, from the text of each feature. None where equally good fits disagree."""
    model = regressor.model
    if not isinstance(model, LinearFit):
        assert model is not None
        x = np.array([_number(cases, cases.x_name, values[cases.x_name])])
        is_settled = model.is_unique or model.parameters is None or (cases.x is not None and x[0] in cases.x)
        return float(model(x)[0]) if is_settled else None
    assert cases.design is not None
    design = cases.design
    codes = []
    for (name, categories), known in zip(design.categories.items(), model.levels, strict=True):
        codes.append(categories.codes_in(_as_column(values[name])))
        if codes[-1][0] not in known:
            raise Refusal(f"no row that was fitted has {quoted(values[name])} in {quoted(name)}.")
    row = Columns([np.array([_number(cases, name, values[name])]) for name in design.numbers], codes)
    return float(model(row)[0]) if model.determines(row)[0] else None


def _number(cases: RegressionCases, name: str, text: str) -> float:
    if name not in cases.dates:
        return parse_finite(text)
    if (period := typed_period(text)) is None:
        raise Refusal(f"{quoted(name)} holds dates, so give one as 2024-03-31. {quoted(text)} is not that.")
    return float(in_years(np.array(period[0])))


def _as_column(text: str) -> TextColumn:
    return TextColumn("", pa.chunked_array([[text]]))
