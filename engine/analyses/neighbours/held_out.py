"""How well the map's k-NN does on rows that it is not shown."""

from engine.analyses.neighbours.computation import PredictionMap
from engine.findings import KeyFigure
from engine.formatting import format_number, percent


def verdict(found: PredictionMap, k: int, *, is_unchosen: bool) -> str:
    """What it was judged on. `is_unchosen` says that any generated points only stand in for open data."""
    data = found.data
    if data.rows is None:
        advice = " Choose a column to predict, to map your data." if is_unchosen else ""
        return f"These points are generated.{advice}"
    size = len(found.model)
    if size < data.available:
        return (
            f"Neighbours come from a random {size:,} of the {data.available:,} rows. {_validation(found, k)}"
        )
    return _validation(found, k)


def _validation(found: PredictionMap, k: int) -> str:
    rows = len(found.data.sampled)
    size = len(found.model)
    if found.held_out is None:
        return f"With only {f'{size} rows' if k >= size else 'one group'}, {k}-NN cannot be cross-validated."
    if found.data.groups is not None:
        return f"Cross-validated on {rows:,} rows, in folds that keep each group together."
    which = "a random" if rows < size else "the"
    return f"Cross-validated by leaving out each of {which} {rows:,} rows in turn."


def key_figures(found: PredictionMap) -> tuple[KeyFigure, ...]:
    """Its accuracy or its RMSE, beside that of a guess that ignores the features."""
    if found.held_out is None:
        return ()
    own, plain = found.held_out
    if found.data.classes:
        return (
            KeyFigure(
                percent(own), "accuracy", "cross-validated", "The share of held-out rows predicted rightly"
            ),
            KeyFigure(
                percent(plain), "baseline", "largest class", "The accuracy of always naming the largest class"
            ),
        )
    return (
        KeyFigure(
            format_number(own), "RMSE", "cross-validated", "The root mean squared error of held-out rows"
        ),
        KeyFigure(format_number(plain), "baseline", "the mean", "The RMSE of always predicting the mean"),
    )
