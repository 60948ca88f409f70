"""Fits one learner to cases. A fitted model lives only in memory: a project keeps its spec instead."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from engine.arrays import Floats
from engine.blocks import blocks
from engine.learning.background import in_background
from engine.learning.classification.learners import LOSS_OF, RECALIBRATIONS, Hyperparameters, Learner
from engine.learning.classification.linear_scorers import fit_logistic, fit_scorer
from engine.learning.classification.naive_bayes import fit_bayes
from engine.learning.classification.nearest_neighbours import fit_neighbours, searches_per_batch
from engine.learning.classification.recalibration import fit_isotonic, fit_platt
from engine.learning.features import Encoder, Features
from engine.learning.folds import Cases, Labels
from engine.progress import Progress, no_progress, part
from engine.threads import CORES

_TREE_LEARNERS = (Learner.TREE, Learner.FOREST, Learner.BOOSTING)
_CASES_PER_BATCH = 500_000
"""A forest grows this many cases' worth of trees between two reports of its progress."""
_ROWS_PER_BATCH = 20_000
_TREE_ROWS_PER_BATCH = 1_000_000
"""Rows times trees."""
_BINS = 255
"""Of a number, in boosting."""
_MIN_CELLS_FOR_THREADS = 300_000
"""With fewer, the booster's threads take longer to wake than to work."""
_ROWS_FOR_BINS = 200_000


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
    """How many rows a model scores between two chances to cancel."""
    match learner:
        case Learner.FOREST | Learner.BOOSTING:
            return min(_ROWS_PER_BATCH, _TREE_ROWS_PER_BATCH // int(settings["trees"]))
        case Learner.KNN:
            return min(_ROWS_PER_BATCH, searches_per_batch(int(settings["neighbours"]), cases, features))
    return _ROWS_PER_BATCH


def fit(learner: Learner, settings: Hyperparameters, cases: Cases, seed: int, progress: Progress) -> Model:
    """The cases must hold two classes or more."""
    if learner is Learner.BAYES:
        return Model(in_background(partial(fit_bayes, settings["smoothing"], cases), progress))
    if learner in RECALIBRATIONS:
        fit_map = fit_isotonic if learner is Learner.ISOTONIC else fit_platt
        mapped = fit_map(cases.features.numbers[:, 0], cases.labels, progress)
        return Model(lambda features: np.column_stack((1 - (own := mapped(features.numbers[:, 0])), own)))
    encoder, matrix = encoded_for(learner, cases.features, part(progress, 0, 0))
    model = fit_encoded(learner, settings, matrix, cases.labels, seed, progress)
    return Model(
        lambda features: model(encoder.matrix(features)), rows_per_batch(learner, settings, *matrix.shape)
    )


def encoded_for(learner: Learner, features: Features, progress: Progress) -> tuple[Encoder, NDArray[Any]]:
    """The encoder that suits a learner, and its matrix of the training features."""
    encoder = Encoder.fitted(features, for_trees=learner in _TREE_LEARNERS, progress=progress)
    dtype = np.float32 if learner in (Learner.TREE, Learner.FOREST) else np.float64
    return encoder, encoder.matrix(features, dtype, progress)


def fit_encoded(
    learner: Learner, settings: Hyperparameters, matrix: Floats, labels: Labels, seed: int, progress: Progress
) -> Callable[[Floats], Floats]:
    """Fits a learner to an encoded matrix, and gives the function that scores new rows."""
    if learner in LOSS_OF:
        weights, offset = fit_scorer(LOSS_OF[learner], matrix, labels, progress)
        return lambda new: np.outer(new @ weights + offset, [-1, 1])
    if learner is Learner.LOGISTIC:
        return fit_logistic(matrix, labels, settings["penalty"], progress)
    if learner is Learner.KNN:
        return in_background(lambda _: fit_neighbours(int(settings["neighbours"]), matrix, labels), progress)
    cuts = _cuts(matrix, progress) if learner is Learner.BOOSTING and labels.sample_weight is not None else {}
    estimator = fit_estimator(learner, settings, _binned(matrix, cuts, progress), labels, seed, progress)
    match learner:
        case Learner.LINEAR:
            return lambda new: np.asarray(estimator.predict(new))
        case Learner.TREE:
            shares = _leaf_shares(estimator, labels, settings["add"])
            return lambda new: shares[estimator.apply(new)]
    return lambda new: _widened(estimator.predict_proba(_binned(new, cuts)), estimator, labels.class_count)


def fit_estimator(
    learner: Learner, settings: Hyperparameters, matrix: Floats, labels: Labels, seed: int, progress: Progress
) -> Any:
    """A learner's scikit-learn estimator, fitted. Cancel may spoil the matrix."""

    def work(report: Progress) -> Any:
        estimator = estimator_for(learner, settings, len(matrix), seed)
        report(0)
        match learner:
            case Learner.LINEAR:
                estimator.fit(matrix, np.eye(labels.class_count)[labels.classes], labels.sample_weight)
            case Learner.FOREST:
                _grow_forest(estimator, matrix, labels, report)
            case Learner.BOOSTING:
                _boost(estimator, matrix, labels, report)
            case _:
                estimator.fit(matrix, labels.classes, labels.sample_weight)
        return estimator

    try:
        return in_background(work, progress)
    except BaseException:
        if learner in (Learner.TREE, Learner.FOREST):
            # Nothing can interrupt a growing tree, but it soon ends if no feature is left to split on.
            matrix.fill(0)
        raise


def _leaf_shares(tree: Any, labels: Labels, added: float) -> Floats:
    """Each node's smoothed share of each class."""
    masses = tree.tree_.value[:, 0] * tree.tree_.weighted_n_node_samples[:, None]
    if labels.sample_weight is None:
        masses = masses.round()  # Leaves of the same counts must tie.
    masses += added * labels.class_weights[tree.classes_]
    return _widened(masses / masses.sum(axis=1, keepdims=True), tree, labels.class_count)


def estimator_for(learner: Learner, settings: Hyperparameters, cases: int, seed: int) -> Any:
    """The estimator of the tree, least squares, the forest or boosting, not yet fitted."""
    whole = {key: int(value) for key, value in settings.items()}
    state = seed % 2**32
    match learner:
        case Learner.TREE:
            from sklearn.tree import DecisionTreeClassifier

            return DecisionTreeClassifier(
                min_samples_leaf=whole["leaf"], max_depth=whole["depth"], random_state=state
            )
        case Learner.LINEAR:
            from sklearn.linear_model import LinearRegression, Ridge

            return Ridge(settings["penalty"]) if settings["penalty"] else LinearRegression()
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


def _grow_forest(forest: Any, matrix: Floats, labels: Labels, progress: Progress) -> None:
    trees = forest.n_estimators
    batch = CORES * max(1, _CASES_PER_BATCH // (CORES * len(matrix)))
    for grown in range(0, trees, batch):
        progress(grown / trees)
        forest.set_params(n_estimators=min(grown + batch, trees), warm_start=True)
        forest.fit(matrix, labels.classes, labels.sample_weight)
    # Threads would add the trees' votes in any order, and the last digits would not repeat.
    forest.set_params(n_jobs=1)


def _boost(booster: Any, matrix: Floats, labels: Labels, progress: Progress) -> None:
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
        with threadpool_limits(1 if matrix.size < _MIN_CELLS_FOR_THREADS else None, user_api="openmp"):
            booster.fit(matrix, labels.classes, labels.sample_weight)
    finally:
        del booster._get_loss
        for each in losses:
            del each.gradient_hessian


def _cuts(matrix: Floats, progress: Progress) -> dict[int, Floats]:
    """The quantiles of each column that has more values than boosting has bins.

    With weights, scikit-learn would sort a column once for each bin, which takes longer than all the trees.
    """
    cuts = {}
    for column, values in enumerate(matrix[:_ROWS_FOR_BINS].T):
        progress(0)
        if len(np.unique(values)) > _BINS:
            cuts[column] = np.quantile(values, np.arange(1, _BINS) / _BINS)
    return cuts


def _binned(matrix: Floats, cuts: dict[int, Floats], progress: Progress = no_progress) -> Floats:
    binned = matrix.copy() if cuts else matrix
    for block in blocks(len(matrix), len(cuts)):
        progress(0)
        for column, own in cuts.items():
            binned[block, column] = own.searchsorted(matrix[block, column])
    return binned


def _widened(probabilities: Floats, estimator: Any, class_count: int) -> Floats:
    """A class that was not among the cases gets a probability of 0."""
    whole = np.zeros((len(probabilities), class_count))
    whole[:, estimator.classes_] = np.clip(probabilities, 0, 1)
    return whole
