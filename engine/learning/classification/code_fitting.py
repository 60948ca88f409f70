"""Fits a binary learner to each column of an output code."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import take_rows
from engine.evaluation.score_scales import ScoreType
from engine.learning.classification.codes import Signs
from engine.learning.classification.estimators import Model, encoded_for, fit, fit_encoded, rows_per_batch
from engine.learning.classification.learners import Hyperparameters, Learner, settled
from engine.learning.features import Features
from engine.learning.folds import Cases, Labels
from engine.progress import Progress, part

_LEAST_PROBABILITY = 1e-9
"""One certain model must not outvote all the others."""


def fit_columns(
    learner: Learner, given: Hyperparameters, signs: Signs, seed: int, cases: Cases, progress: Progress
) -> Model:
    """The model gives each column's score, which is 0 at its boundary. The features are encoded just once."""
    encoder = matrix = None
    if learner is not Learner.BAYES:
        encoder, matrix = encoded_for(learner, cases.features, part(progress, 0, 0))
    fitted: dict[int, Callable[[Any], Floats]] = {}
    fixed = np.zeros(signs.shape[1])
    for column, sides in enumerate(signs.T):
        step = part(progress, column / signs.shape[1], (column + 1) / signs.shape[1])
        step(0)
        rows = np.flatnonzero(sides[cases.classes])
        positive: Ints = (sides[cases.classes[rows]] > 0).astype(np.int64)
        settings = settled(learner, given, len(rows))
        if not 0 < positive.sum() < len(rows):
            # A side has no case in this fold, so the model can only say the other.
            fixed[column] = _centred(learner, positive[:1].astype(np.float64))[0] if len(rows) else 0
        elif matrix is None:
            own = replace(cases.take(rows, part(step, 0, 0)), classes=positive, class_count=2)
            fitted[column] = fit(learner, settings, own, seed, step)
        else:
            labels = Labels(positive, 2, None if cases.weights is None else cases.weights[rows])
            taken = take_rows(matrix, rows, part(step, 0, 0))
            fitted[column] = fit_encoded(learner, settings, taken, labels, seed, step)

    def predict(features: Features) -> Floats:
        outputs = np.tile(fixed, (len(features), 1))
        encoded = encoder.matrix(features) if encoder else features
        for column, model in fitted.items():
            outputs[:, column] = _centred(learner, model(encoded)[:, 1])
        return outputs

    width = 0 if matrix is None else matrix.shape[1]
    batch = rows_per_batch(learner, settled(learner, given, len(cases)), len(cases), width)
    return Model(predict, max(1, batch // signs.shape[1]))


def _centred(learner: Learner, scores: Floats) -> Floats:
    scale = learner.scale
    is_probability = scale.score_type is ScoreType.PROBABILITY
    return scale.centred(
        np.clip(scores, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY) if is_probability else scores
    )
