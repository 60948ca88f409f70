"""The figures of a rule on each of some slices, for a plot and for a table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.analyses.common.forest_plot import Estimate, Series
from engine.analyses.in_use.settings import Figure
from engine.charts import Scale
from engine.data.slices import Assessment
from engine.evaluation.costs import Costs
from engine.evaluation.uncertainty.intervals import Proportion, wilson
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import Real, case_count, fixed, format_number, join_words, percent, span
from engine.project.project import Project
from engine.project.score_types import live_odds_ratio, scale_of
from engine.terms import term

FEW_CASES = 20
"""A rate on fewer is too rough to tell anything by."""


@dataclass(frozen=True)
class SliceMeasure:
    """One figure: its name, how it is found, and how it is written."""

    key: str
    name: str
    hint: str
    of: Callable[[Assessment], Estimate | None]
    write: Callable[[Real], str] = percent

    @property
    def scale(self) -> Scale:
        return Scale.SHARE if self.write is percent else Scale.NUMBER


def joint_name(columns: Sequence[SliceMeasure]) -> str:
    """`Recall and false alarm rate`."""
    first, *rest = (each.name for each in columns)
    return join_words([first, *(name if name[:2].isupper() else name.lower() for name in rest)])


def rate(proportion: Proportion) -> Estimate | None:
    """With Wilson's interval."""
    hits, cases = proportion
    return Estimate(hits / cases, wilson(hits, cases), cases < FEW_CASES) if cases else None


def columns_of(project: Project, model: str) -> dict[Figure, list[SliceMeasure]]:
    """What each tab plots. Only probabilities have a calibration."""
    decision, scored = project.decision, project.data.model(model)
    assert decision is not None
    assert scored is not None
    costs, odds_ratio = decision.costs, live_odds_ratio(project)
    is_probability = scale_of(project, scored).is_probability
    recall = SliceMeasure("recall", term("Recall"), "TP / (TP + FN)", lambda each: rate(each.recall))
    fpr = SliceMeasure("fpr", term("False alarm rate"), "FP / (FP + TN)", lambda each: rate(each.fpr))
    hint = "TP / (TP + FP), in these rows"
    precision = SliceMeasure("precision", term("Precision"), hint, lambda each: rate(each.precision))
    hint = "The share of the cases that are flagged"
    flagged = SliceMeasure("flagged", "Flagged", hint, lambda each: rate(each.flagged))
    hint = "The share of the labelled cases that are positive"
    prevalence = SliceMeasure("prevalence", "Prevalence", hint, lambda each: rate(each.prevalence))
    cost = SliceMeasure(
        "cost", "Cost", "Per case", lambda each: _cost(each, costs, odds_ratio), format_number
    )
    hint = "Observed over expected positives. 1 is calibrated."
    calibration = SliceMeasure("observed_over_expected", "O/E", hint, _calibration, format_number)
    return {
        Figure.ERROR_RATES: [recall, fpr],
        Figure.PRECISION: [precision],
        Figure.FLAGGED: [flagged, prevalence],
        Figure.AUC: [SliceMeasure("auc", "AUC", "The area under the ROC curve", _auc, fixed)],
        Figure.COST: [cost],
        Figure.CALIBRATION: [calibration] if is_probability else [],
    }


def series_of(columns: Sequence[SliceMeasure], slices: Sequence[Assessment]) -> list[Series]:
    """The first column is drawn as circles, and the second as squares."""
    return [
        Series(
            column.name,
            [column.of(each) for each in slices],
            [place] * len(slices),
            "square" if place else "circle",
        )
        for place, column in enumerate(columns)
    ]


def reading(columns: Sequence[SliceMeasure], each: Assessment) -> str:
    """A slice's plotted figures, for the read-out."""
    parts = [
        f"{column.name} {column.write(found.value)}"
        + (f" ({span(found.interval, column.write)})" if found.interval else "")
        for column in columns
        if (found := column.of(each))
    ]
    return f"{each.slice.name}: {', '.join(parts) or 'undefined'}."


def slice_table(
    key: str,
    title: str,
    noun: str,
    slices: Sequence[Assessment],
    columns: dict[Figure, list[SliceMeasure]],
    name_cell: Callable[[int], Cell],
) -> Table:
    """Every figure of every slice, each with its interval on hover."""
    listed = [column for own in columns.values() for column in own]

    def cell(row: int, place: int) -> Cell:
        each = slices[row]
        if place < 2:
            return number_cell(each.table.cases(each.slice.mass), case_count) if place else name_cell(row)
        column = listed[place - 2]
        if (found := column.of(each)) is None:
            return number_cell(None, undefined_when="it lacks the cases for that")
        hint = f"95% interval: {span(found.interval, column.write)}" if found.interval else ""
        return Cell(column.write(found.value), found.value, hint, muted=found.is_rough)

    headers = (Header(noun), Header("Cases", True), *(Header(each.name, True, each.hint) for each in listed))
    return Table(key, title, headers, len(slices), cell)


def psi_text(psi: Real | None) -> str:
    """Its digits past the second mean nothing.

    >>> psi_text(0.314), psi_text(0.000004)
    ('0.31', '< 0.01')
    """
    return "< 0.01" if psi is not None and psi < 0.01 else fixed(psi, 2, ceiling=0)


def is_small(each: Assessment) -> bool:
    """Whether either class has too few cases to tell by."""
    return min(each.recall[1], each.fpr[1]) < FEW_CASES


def _auc(each: Assessment) -> Estimate | None:
    auc = each.slice.model.curve.auc
    return None if auc is None else Estimate(auc, each.slice.auc_interval, is_small(each))


def _cost(each: Assessment, costs: Costs, odds_ratio: float) -> Estimate | None:
    cost = each.cost(costs, odds_ratio)
    return None if cost is None else Estimate(cost, each.cost_interval(costs, odds_ratio), is_small(each))


def _calibration(each: Assessment) -> Estimate | None:
    observed, expected = rate(each.prevalence), each.slice.mean_score
    if not (observed and observed.interval and expected):
        return None
    if (expected := expected if each.slice.model.curve.sign > 0 else 1 - expected) <= 0:
        return None
    low, high = (end / expected for end in observed.interval)
    return Estimate(observed.value / expected, (low, high), is_small(each))
