"""Fits a binary learner to each column of an output code."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.evaluation.score_scales import ScoreType
from engine.learning.classification.codes import Signs
from engine.learning.classification.estimators import Model, encoder_for, fit, fit_encoded, rows_per_batch
from engine.learning.classification.learners import Hyperparameters, Learner, settled
from engine.learning.features import Features
from engine.learning.folds import Cases
from engine.progress import Progress, part

_LEAST_PROBABILITY = 1e-9
"""One certain model must not outvote all the others."""


def fit_columns(
    learner: Learner, given: Hyperparameters, signs: Signs, seed: int, cases: Cases, progress: Progress
) -> Model:
    """The model gives each column's score, which is 0 at its boundary. The features are encoded just once."""
    encoder = encoder_for(learner, cases.features)
    is_encoded = learner is not Learner.BAYES
    matrix = encoder.matrix(cases.features) if is_encoded else np.empty((len(cases), 0))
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
        elif is_encoded:
            fitted[column] = fit_encoded(learner, settings, matrix[rows], positive, 2, seed, step)
        else:
            fitted[column] = fit(
                learner, settings, Cases(rows, cases.features[rows], positive, 2), seed, step
            )

    def predict(features: Features) -> Floats:
        outputs = np.tile(fixed, (len(features), 1))
        given = encoder.matrix(features) if is_encoded else features
        for column, model in fitted.items():
            outputs[:, column] = _centred(learner, model(given)[:, 1])
        return outputs

    batch = rows_per_batch(learner, settled(learner, given, len(cases)), *matrix.shape)
    # Each column of k-NN makes a search of its own.
    return Model(predict, max(16, batch // signs.shape[1]) if learner is Learner.KNN else batch)


def _centred(learner: Learner, scores: Floats) -> Floats:
    scale = learner.scale
    is_probability = scale.score_type is ScoreType.PROBABILITY
    return scale.centred(
        np.clip(scores, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY) if is_probability else scores
    )
