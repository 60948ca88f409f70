"""Naive Bayes: normal curves for the numbers, and counts for categories, gaps and two-valued numbers."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats, Ints
from engine.blocks import blocks
from engine.learning.features import Encoder, Features
from engine.learning.folds import Cases
from engine.progress import Progress, part

_LEAST_VARIANCE = 1e-3
"""Without it, a number that is constant within one class would decide alone."""
_CHEAP_COLUMNS = 4
"""Blocks have as many rows as for this many columns, since each call of scikit-learn has its price."""


def fit_bayes(smoothing: float, cases: Cases, progress: Progress) -> Callable[[Features], Floats]:
    """The function that gives each row's probabilities."""
    from scipy.special import softmax
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    encoder = Encoder.fitted(cases.features, progress=part(progress, 0, 0))
    pieces = blocks(len(cases), _CHEAP_COLUMNS)
    is_flag = np.ones(len(encoder.lows), dtype=bool)
    # A category's last level is for the rare and the unseen, of which it may have none.
    sizes = np.zeros(len(encoder.levels), dtype=np.int64)
    for block in pieces:
        progress(0)
        numbers = cases.features.numbers[block]
        is_flag &= np.all((numbers == encoder.lows) | (numbers == encoder.highs) | np.isnan(numbers), axis=0)
        sizes = np.maximum(sizes, encoder.places(cases.features[block]).max(axis=0) + 1)
    flags = np.flatnonzero(is_flag & (encoder.lows < encoder.highs))
    sizes = np.append(sizes, np.full(len(flags) + len(encoder.gappy), 2))

    def encoded(features: Features) -> tuple[Floats, Ints]:
        numbers = encoder.numbers(features)
        codes = np.column_stack((encoder.places(features), numbers[:, flags] > 0, encoder.gaps(features)))
        return numbers[:, ~is_flag], codes.astype(np.int64)

    labels = cases.labels
    class_count = cases.class_count
    masses = np.bincount(cases.classes, labels.sample_weight)
    seen = np.flatnonzero(masses)
    priors = masses[seen] / masses.sum()
    # Each class is described by itself, so within it the weights have a mean of 1, as smoothing expects.
    weights = (1 if labels.sample_weight is None else labels.sample_weight) / labels.class_weights[
        cases.classes
    ]
    normal = GaussianNB(priors=priors, var_smoothing=_LEAST_VARIANCE)
    counted = CategoricalNB(alpha=smoothing, min_categories=sizes)
    for block in pieces:
        progress(block.start / len(cases))
        for model, matrix in zip((normal, counted), encoded(cases.features[block]), strict=True):
            if matrix.shape[1]:
                model.partial_fit(matrix, cases.classes[block], seen, weights[block])
    # An unseen value is evidence for no class.
    tables = [np.pad(table, ((0, 0), (0, 1))).T for table in counted.feature_log_prob_] if len(sizes) else []

    def predict(features: Features) -> Floats:
        numbers, codes = encoded(features)
        logs = np.tile(np.log(priors), (len(features), 1))
        if numbers.shape[1]:
            logs = normal.predict_joint_log_proba(numbers)
        for table, column in zip(tables, codes.T, strict=True):
            logs += table[column]
        probabilities = np.zeros((len(features), class_count))
        probabilities[:, seen] = softmax(logs, axis=1)
        return probabilities

    return predict
