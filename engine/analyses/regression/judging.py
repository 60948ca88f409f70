"""Finds several models' errors, in one pass over their predictions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.predictors import Predictions
from engine.analyses.regression.regressors import ErrorIntervals, Regressor
from engine.analyses.regression.settings import Fit
from engine.analyses.regression.tallies import Tally, error_sums, tally
from engine.arrays import Floats
from engine.evaluation.uncertainty.means import mean_of
from engine.learning.regression.curve_fits import FittedCurve
from engine.learning.regression.linear_terms import LinearFit
from engine.progress import Progress, part

_MAX_BINS = 15


@dataclass(frozen=True, eq=False)
class Unjudged:
    """A model whose errors are yet to be found. Imported predictions have only a name."""

    name: str
    model: FittedCurve | LinearFit | None = None
    fit: Fit | None = None


def judged(
    cases: RegressionCases, unjudged: Sequence[Unjudged], predictions: Predictions, progress: Progress
) -> list[Regressor]:
    """Several models with their errors, from their predictions of the cases."""
    holdout = cases.holdout
    sums_of = partial(error_sums, cases)
    tally_of = partial(tally, cases, _bin_edges(cases, unjudged, part(progress, 0, 0)))
    training = None
    if unjudged[0].model:
        training = predictions.fitted.summed(sums_of, np.ones(len(cases.y), bool), part(progress, 0, 0.2))
    held_out: Tally | None = None
    choosing = np.zeros((3, len(unjudged)))
    for done, make in enumerate(predictions.rounds):
        ends = 0.2 + 0.8 * np.array([done, done + 1]) / len(predictions.rounds)
        step = part(progress, *ends.tolist())
        predictor = make(part(step, 0, 0.2))
        if own := predictor.summed(tally_of, holdout.is_judged, part(step, 0.2, 1)):
            held_out = held_out + own if held_out else own
        if holdout.is_choosing is not None:
            choosing += _or_zero(predictor.summed(sums_of, holdout.is_choosing, part(step, 1, 1)))
    assert held_out is not None
    are_validated = ~np.isnan(held_out.errors[1].sum(axis=1) + choosing[1])
    # A fit that cannot be validated is drawn by its fitted values.
    fitted = None
    if not are_validated.all():
        fitted = predictions.fitted.summed(tally_of, holdout.is_judged, part(progress, 1, 1))
    regressors = []
    for place, each in enumerate(unjudged):
        progress(1)
        shown = held_out if are_validated[place] or fitted is None else fitted
        errors = cases.judged.errors(shown.errors[:, place].sum(axis=1))
        validation = errors if are_validated[place] else None
        losses, intervals = _losses(cases, shown.errors[:, place] if errors.sse else None)
        masses, predicted, actual = shown.bins[:, place, shown.bins[0, place] > 0]
        is_missed = (shown.misses.sizes[place] > 0) & bool(errors.sse)
        regressors.append(
            Regressor(
                name=each.name,
                training=None if training is None else cases.every.errors(training[:, place]),
                validation=validation,
                tuning=cases.choosing.errors(choosing[:, place])
                if validation and cases.choosing
                else validation,
                intervals=intervals if validation else ErrorIntervals(),
                losses=losses if validation else None,
                drawn=shown.drawn[place],
                means=(predicted / masses, actual / masses),
                worst=(shown.misses.cases[place, is_missed], shown.misses.predicted[place, is_missed]),
                model=each.model,
                fit=each.fit,
            )
        )
    return regressors


def _bin_edges(cases: RegressionCases, unjudged: Sequence[Unjudged], progress: Progress) -> Floats:
    """For each model, quantiles of its values at the drawn cases."""
    bins = min(_MAX_BINS, max(1, round(cases.judged.size**0.5 / 2)))
    quantiles = np.arange(1, bins) * len(cases.drawn) // bins
    edges = []
    for each in unjudged:
        progress(0)
        if each.model is None:
            values = cases.imported[each.name][cases.drawn]
        elif isinstance(each.model, LinearFit):
            assert cases.design is not None
            values = each.model(cases.design.columns[cases.drawn])
        else:
            values = each.model(cases.points.x[cases.drawn])
        edges.append(np.sort(values)[quantiles])
    return np.array(edges)


def _or_zero(sums: Floats | None) -> Floats | float:
    return 0.0 if sums is None else sums


def _losses(cases: RegressionCases, sums: Floats | None) -> tuple[Floats, ErrorIntervals]:
    """From each unit's sums of the three error terms. None if the predictions are exact."""
    evidence = cases.holdout.evidence
    if sums is None:
        return np.zeros(len(evidence.masses)), ErrorIntervals()
    losses, absolute, signed = (each / evidence.masses for each in sums)
    mse = mean_of(losses, evidence.units).interval
    return losses, ErrorIntervals(
        rmse=mse and (math.sqrt(mse[0]), math.sqrt(mse[1])),
        mae=mean_of(absolute, evidence.units).interval,
        bias=mean_of(signed, evidence.units, is_signed=True).interval,
    )
