"""Scores from models that did not learn from the cases that they score."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.learning.classification.estimators import Model
from engine.learning.features import FeatureColumns, Features
from engine.learning.folds import Cases, Round
from engine.progress import Progress, part

Fitter = Callable[[Cases, Progress], Model]

_FITTING_SHARE = 0.85


def out_of_fold(fit: Fitter, cases: Cases, rounds: Sequence[Round], rows: int, progress: Progress) -> Floats:
    """Scores by row, NaN where no round scores it. A row of several cases gets the mean of theirs."""
    sums = sizes = np.empty(0)
    has_repeats = np.bincount(cases.rows).max() > 1
    for done, (learned, held_out) in enumerate(rounds):
        step = part(progress, done / len(rounds), (done + 1) / len(rounds))
        model = fit(cases.take(learned, part(step, 0, 0)), part(step, 0, _FITTING_SHARE))
        own, first, repeats = _each_row_once(cases.rows[held_out], has_repeats=has_repeats)
        scores = predict(model, cases.features[held_out[first]], part(step, _FITTING_SHARE, 1))
        if not done:
            sums = np.zeros((rows, scores.shape[1]))
            sizes = np.zeros((rows, 1))
        for block in blocks(*scores.shape):
            step(1)
            sums[own[block]] += scores[block] * repeats[block, None]
            sizes[own[block]] += repeats[block, None]
    with np.errstate(invalid="ignore"):
        sums /= sizes
    return sums


def predict(model: Model, features: Features | FeatureColumns, progress: Progress) -> Floats:
    """A model's scores for any number of rows, batch by batch."""
    batches = []
    for start in range(0, len(features), model.rows_per_batch):
        progress(start / len(features))
        batches.append(model(features[start : start + model.rows_per_batch]))
    return np.concatenate(batches)


def _each_row_once(rows: Ints, *, has_repeats: bool) -> tuple[Ints, Ints, Ints]:
    """The rows, the place of each one's first case, and its number of cases."""
    if has_repeats:
        return np.unique(rows, return_index=True, return_counts=True)
    return rows, np.arange(len(rows)), np.ones(len(rows), dtype=np.int64)
