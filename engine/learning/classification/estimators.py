"""Fits one learner to cases. A fitted model lives only in memory: a project keeps its spec instead."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.classification.learners import LOSS_OF, Hyperparameters, Learner
from engine.learning.classification.linear_scorers import fit_scorer
from engine.learning.classification.recalibration import fit_isotonic, fit_platt
from engine.learning.features import Encoder, Features
from engine.learning.folds import Cases
from engine.progress import Progress

_TREE_LEARNERS = (Learner.TREE, Learner.FOREST, Learner.BOOSTING)
_CASES_PER_BATCH = 500_000
"""A forest grows this many cases' worth of trees between two chances to cancel."""
_ROWS_PER_BATCH = 20_000
_TERMS_PER_BATCH = 100_000_000
"""Of k-NN's distances: about a fifth of a second's worth."""
_MAX_FEATURES_IN_A_TREE = 15
_HAIR = 1e-9
_LEAST_VARIANCE = 1e-3
"""Without it, a number that is constant within one class would decide alone."""


@dataclass(frozen=True)
class Model:
    """A fitted model, which gives each row of features a score for each class."""

    predict: Callable[[Features], Floats]
    """Gives a score for each row and class."""
    rows_per_batch: int = _ROWS_PER_BATCH
    """How many to score between two chances to cancel."""

    def __call__(self, features: Features) -> Floats:
        """Each row's score for each class."""
        return self.predict(features)


def rows_per_batch(learner: Learner, settings: Hyperparameters, cases: int, features: int) -> int:
    """By the work and not by the clock, so that every run has the same batches and breaks ties alike."""
    if learner is not Learner.KNN:
        return _ROWS_PER_BATCH
    if features > _MAX_FEATURES_IN_A_TREE:
        # scikit-learn then takes every distance, which BLAS does far more quickly than a tree could.
        terms = cases * (features + 30) // 50
    else:
        # Each further feature doubles the part of a k-d tree that a search visits.
        terms = features * min(cases, max(40, 8 * int(settings["neighbours"])) * 2**features)
    return min(_ROWS_PER_BATCH, max(16, _TERMS_PER_BATCH // max(1, terms)))


def fit(learner: Learner, settings: Hyperparameters, cases: Cases, seed: int, progress: Progress) -> Model:
    """The cases must hold two classes or more."""
    if learner is Learner.BAYES:
        return _fit_bayes(settings, cases)
    if learner in (Learner.ISOTONIC, Learner.PLATT):
        fit_map = fit_isotonic if learner is Learner.ISOTONIC else fit_platt
        mapped = fit_map(cases.features.numbers[:, 0], cases.classes == 1, progress)
        return Model(lambda features: np.column_stack((1 - (own := mapped(features.numbers[:, 0])), own)))
    encoder = encoder_for(learner, cases.features)
    matrix = encoder.matrix(cases.features)
    model = fit_encoded(learner, settings, matrix, cases.classes, cases.class_count, seed, progress)
    return Model(
        lambda features: model(encoder.matrix(features)), rows_per_batch(learner, settings, *matrix.shape)
    )


def encoder_for(learner: Learner, features: Features) -> Encoder:
    """The encoding that suits a learner, fitted to the training features."""
    return Encoder.fitted(features, for_trees=learner in _TREE_LEARNERS)


def fit_encoded(
    learner: Learner,
    settings: Hyperparameters,
    matrix: Floats,
    classes: Ints,
    class_count: int,
    seed: int,
    progress: Progress,
) -> Callable[[Floats], Floats]:
    """Fits a learner to an encoded matrix, and gives the function that scores new rows."""
    if learner in LOSS_OF:
        weights, offset = fit_scorer(LOSS_OF[learner], matrix, 2.0 * classes - 1, progress)
        return lambda new: np.outer(new @ weights + offset, [-1, 1])
    estimator = estimator_for(learner, settings, len(classes), seed)
    if learner is Learner.LINEAR:
        estimator.fit(matrix, np.eye(class_count)[classes])
        return lambda new: np.asarray(estimator.predict(new))
    if learner is Learner.FOREST:
        _grow_forest(estimator, matrix.astype(np.float32), classes, progress)
    elif learner is Learner.BOOSTING:
        _boost(estimator, matrix, classes, progress)
    else:
        estimator.fit(matrix, classes)
    if learner is Learner.TREE:
        nodes = estimator.tree_
        counts = np.round(nodes.value[:, 0] * nodes.n_node_samples[:, None]) + settings["add"]
        shares = _widened(counts / counts.sum(axis=1, keepdims=True), estimator, class_count)
        return lambda new: shares[estimator.apply(new)]
    if learner is Learner.KNN and class_count > 2:
        return lambda new: _widened(_votes(estimator, classes, new), estimator, class_count)
    return lambda new: _widened(estimator.predict_proba(new), estimator, class_count)


def _votes(neighbours: Any, classes: Ints, new: Floats) -> Floats:
    """Each class's share of the neighbours. A tied vote leans, by a hair, to the class that is nearer."""
    distances, rows = neighbours.kneighbors(new)
    voters = neighbours.classes_.searchsorted(classes)[rows]
    size = len(neighbours.classes_)
    cells = (np.arange(len(new))[:, None] * size + voters).ravel()
    weights = 1 + _HAIR / (1 + distances.ravel())
    votes = np.bincount(cells, weights, len(new) * size).reshape(len(new), size)
    return np.asarray(votes / votes.sum(axis=1, keepdims=True))


def estimator_for(learner: Learner, settings: Hyperparameters, cases: int, seed: int) -> Any:
    """The scikit-learn estimator of a learner, not yet fitted."""
    whole = {key: int(value) for key, value in settings.items()}
    state = seed % 2**32
    match learner:
        case Learner.TREE:
            from sklearn.tree import DecisionTreeClassifier

            return DecisionTreeClassifier(
                min_samples_leaf=whole["leaf"], max_depth=whole["depth"], random_state=state
            )
        case Learner.KNN:
            from sklearn.neighbors import KNeighborsClassifier

            return KNeighborsClassifier(min(whole["neighbours"], cases))
        case Learner.LINEAR:
            from sklearn.linear_model import LinearRegression, Ridge

            return Ridge(settings["penalty"]) if settings["penalty"] else LinearRegression()
        case Learner.LOGISTIC:
            return _logistic_regression(settings["penalty"]).set_params(max_iter=5000)
        case Learner.FOREST:
            from sklearn.ensemble import RandomForestClassifier

            return RandomForestClassifier(
                whole["trees"], min_samples_leaf=whole["leaf"], random_state=state, n_jobs=-1
            )
    from sklearn.ensemble import HistGradientBoostingClassifier

    return HistGradientBoostingClassifier(
        max_iter=whole["trees"],
        max_depth=whole["depth"],
        learning_rate=settings["rate"],
        min_samples_leaf=min(20, max(2, cases // 10)),
        l2_regularization=1,
        early_stopping=False,
        random_state=state,
    )


def _logistic_regression(penalty: float) -> Any:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression()
    # From scikit-learn 1.10 the penalty is alpha, in place of its inverse C.
    return (
        model.set_params(alpha=penalty) if "alpha" in model.get_params() else model.set_params(C=1 / penalty)
    )


def _grow_forest(forest: Any, matrix: Any, classes: Ints, progress: Progress) -> None:
    trees = forest.n_estimators
    cores = os.cpu_count() or 1
    batch = cores * max(1, _CASES_PER_BATCH // (cores * len(classes)))
    for grown in range(0, trees, batch):
        progress(grown / trees)
        forest.set_params(n_estimators=min(grown + batch, trees), warm_start=True).fit(matrix, classes)
    # Threads would add the trees' votes in any order, and the last digits would not repeat.
    forest.set_params(n_jobs=1)


def _boost(booster: Any, matrix: Floats, classes: Ints, progress: Progress) -> None:
    """Reports each round through the loss, whose gradient is taken once a round.

    The booster has no callback, and a warm start would bin the cases and run every earlier tree again.
    """
    rounds = count()
    losses = []

    def watched_loss(sample_weight: Floats | None) -> Any:
        losses.append(loss := type(booster)._get_loss(booster, sample_weight))

        def gradient_hessian(*given: Any, **named: Any) -> Any:
            progress(next(rounds) / booster.max_iter)
            return type(loss).gradient_hessian(loss, *given, **named)

        loss.gradient_hessian = gradient_hessian
        return loss

    booster._get_loss = watched_loss
    try:
        booster.fit(matrix, classes)
    finally:
        del booster._get_loss
        for each in losses:
            del each.gradient_hessian


def _fit_bayes(settings: Hyperparameters, cases: Cases) -> Model:
    """Normal curves for the numbers, and counts for the categories, the gaps and the two-valued numbers."""
    from scipy.special import softmax
    from sklearn.naive_bayes import CategoricalNB, GaussianNB

    encoder = Encoder.fitted(cases.features)
    numbers = cases.features.numbers
    is_flag = np.all((numbers == encoder.lows) | (numbers == encoder.highs) | np.isnan(numbers), axis=0)
    smooth = np.flatnonzero(~is_flag)
    flags = np.flatnonzero(is_flag & (encoder.lows < encoder.highs))
    # The last level is for the rare and the unseen, of which a column may have none.
    has_others = (encoder.places(cases.features) == [len(each) for each in encoder.levels]).any(axis=0)
    sizes = [len(levels) + bool(others) for levels, others in zip(encoder.levels, has_others, strict=True)]

    def counted(features: Features) -> Any:
        highs = encoder.numbers(features)[:, flags] > 0
        return np.column_stack((encoder.places(features), highs, encoder.gaps(features))).astype(np.int64)

    seen, totals = np.unique_counts(cases.classes)
    priors = np.log(totals / len(cases))
    codes = counted(cases.features)
    normal = tables = None
    if len(smooth):
        normal = GaussianNB(var_smoothing=_LEAST_VARIANCE).fit(
            encoder.numbers(cases.features)[:, smooth], cases.classes
        )
    if codes.shape[1]:
        least = np.array([*sizes, *[2] * (codes.shape[1] - len(sizes))])
        fitted = CategoricalNB(alpha=settings["smoothing"], min_categories=least).fit(codes, cases.classes)
        # An unseen value is evidence for no class.
        tables = [np.pad(table, ((0, 0), (0, 1))).T for table in fitted.feature_log_prob_]
    class_count = cases.class_count

    def predict(features: Features) -> Floats:
        logs = np.tile(priors, (len(features), 1))
        if normal is not None:
            logs = normal.predict_joint_log_proba(encoder.numbers(features)[:, smooth])
        for table, column in zip(tables or (), counted(features).T, strict=False):
            logs += table[column]
        probabilities = np.zeros((len(features), class_count))
        probabilities[:, seen] = softmax(logs, axis=1)
        return probabilities

    return Model(predict)


def _widened(probabilities: Floats, estimator: Any, class_count: int) -> Floats:
    """A class that was not among the cases gets a probability of 0."""
    whole = np.zeros((len(probabilities), class_count))
    whole[:, estimator.classes_] = np.clip(probabilities, 0, 1)
    return whole
