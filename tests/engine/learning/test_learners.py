import threading

import numpy as np
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.frozen import FrozenEstimator
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine.evaluation.losses import Loss
from engine.learning.classification import estimators
from engine.learning.classification.estimators import fit
from engine.learning.classification.learners import LOSS_OF, OFFERED, RECALIBRATIONS, Learner, settled
from engine.learning.classification.linear_scorers import fit_scorer
from engine.learning.classification.recalibration import fit_isotonic, fit_platt
from engine.learning.features import MAX_LEVELS, Encoder, Features
from engine.learning.folds import Cases, Labels, deal, rounds_of, shuffled_rows
from engine.learning.validation import out_of_fold
from engine.progress import Cancelled, no_progress


def numbers_case(seed, size=150):
    random = np.random.default_rng(seed)
    x = random.normal(size=(size, 3)) * (1, 10, 1000) + (0, 5, 1e6)
    return x, (x[:, 0] + (x[:, 1] - 5) / 10 + random.normal(size=size) > 0.4).astype(int)


def cases_of(x, y, groups=None, weights=None, seed=0):
    features, y = x if isinstance(x, Features) else Features.of_numbers(x), np.asarray(y)
    rows = shuffled_rows(features.columns, y, None, groups, weights, seed)
    return Cases(np.arange(len(y)), features, y, max(y) + 1, groups, weights).take(rows)


def penalised(alpha, **settings):
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=alpha, **settings)
    return LogisticRegression(C=1 / alpha, **settings)


def fitter(learner, **settings):
    return lambda cases, progress=no_progress: fit(
        learner, settled(learner, settings, len(cases)), cases, 0, progress
    )


@pytest.mark.parametrize(
    ("learner", "settings", "peer"),
    [
        (Learner.LOGISTIC, {"penalty": 4}, penalised(4)),
        (Learner.KNN, {"neighbours": 7}, KNeighborsClassifier(7)),
        (Learner.TREE, {"leaf": 9, "add": 0}, DecisionTreeClassifier(min_samples_leaf=9, random_state=0)),
        (Learner.FOREST, {"trees": 12}, RandomForestClassifier(12, min_samples_leaf=3, random_state=0)),
        (Learner.LINEAR, {}, Ridge()),
    ],
)
def test_out_of_fold_scores_match_a_scikit_learn_pipeline(learner, settings, peer, monkeypatch):
    monkeypatch.setattr(estimators, "_CASES_PER_BATCH", 500)
    x, y = numbers_case(1)
    cases = cases_of(x, y)
    folds = deal(cases, 4)
    found = out_of_fold(fitter(learner, **settings), cases, rounds_of(folds), len(y), no_progress)[
        cases.rows, 1
    ]
    method = "predict" if learner is Learner.LINEAR else "predict_proba"
    pipeline = make_pipeline(StandardScaler(), peer)
    expected = cross_val_predict(
        pipeline, x[cases.rows], y[cases.rows], cv=PredefinedSplit(folds), method=method
    )
    assert found == pytest.approx(expected if expected.ndim == 1 else expected[:, 1], abs=1e-6)


BOOSTER = HistGradientBoostingClassifier(max_iter=5, max_depth=3, min_samples_leaf=15, l2_regularization=1)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize(
    ("learner", "settings", "peer"),
    [
        (Learner.LOGISTIC, {"penalty": 4}, penalised(4)),
        (Learner.TREE, {"leaf": 9, "add": 0}, DecisionTreeClassifier(min_samples_leaf=9, random_state=0)),
        (Learner.FOREST, {"trees": 4}, RandomForestClassifier(4, min_samples_leaf=3, random_state=0)),
        (Learner.BOOSTING, {"trees": 5}, BOOSTER),
        (Learner.BAYES, {}, GaussianNB(var_smoothing=1e-3)),
        (Learner.LINEAR, {}, Ridge()),
    ],
)
def test_weighted_fits_match_scikit_learn(learner, settings, peer, class_count):
    x, y = numbers_case(7)
    y = y + (class_count == 3) * (x[:, 0] > 0.5)
    cases = cases_of(x, y, weights=500 * np.random.default_rng(0).lognormal(size=len(y)) * (1 + y))
    x, y = StandardScaler().fit_transform(cases.features.numbers), cases.classes
    is_linear = learner is Learner.LINEAR
    peer.fit(x, np.eye(class_count)[y] if is_linear else y, cases.weights / cases.weights.mean())
    expected = peer.predict(x) if is_linear else peer.predict_proba(x)
    assert fitter(learner, **settings)(cases)(cases.features) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("learner", [*OFFERED, *RECALIBRATIONS])
def test_weights_undo_a_sample_that_favours_some_cases(learner):
    # A tenth are positive at any x, but where x > 0 only one negative in nine was kept.
    x = np.tile(np.repeat([-1.0, 1, -1, 1], [90, 10, 10, 10]), 12)
    y = np.tile(np.repeat([0, 1], [100, 20]), 12)
    x = x + np.random.default_rng(0).normal(0, 0.01, len(x))
    cases = cases_of(x[:, None], y, weights=np.where((x > 0) & (y == 0), 9.0, 1))
    scores = fitter(learner, trees=10, leaf=40, neighbours=101)(cases)(Features.of_numbers(x[:, None]))[:, 1]
    assert [scores[x < 0].mean(), scores[x > 0].mean()] == pytest.approx([0.1, 0.1], abs=0.04)


@pytest.mark.parametrize("width", [2, 20])
def test_neighbours_are_the_same_by_a_tree_and_by_brute_force(width):
    random = np.random.default_rng(0)
    x, y = StandardScaler().fit_transform(random.normal(size=(90, width))), random.integers(0, 3, 90)
    expected = KNeighborsClassifier(7).fit(x, y).predict_proba(x + 0.1)
    found = fitter(Learner.KNN, neighbours=7)(cases_of(x, y))(Features.of_numbers(x + 0.1))
    assert found == pytest.approx(expected)


def test_neighbours_vote_by_weight_and_smoothing_by_each_classes_own():
    cases = cases_of(
        np.array([[0.0], [1], [2], [9], [10]]), [0, 1, 1, 0, 0], weights=np.array([6.0, 1, 3, 6, 6])
    )
    new = Features.of_numbers(np.array([[1.0]]))
    assert fitter(Learner.KNN, neighbours=3)(cases)(new)[0, 1] == pytest.approx(4 / 10)
    assert fitter(Learner.TREE, leaf=5)(cases)(new)[0, 1] == pytest.approx((4 + 2) / (22 + 2 + 6))


def test_gaps_are_filled_with_the_training_median_and_flagged():
    x, _ = numbers_case(2)
    x[::7, 1] = np.nan
    matrix = Encoder.fitted(Features.of_numbers(x[:100])).matrix(Features.of_numbers(x[100:]))
    filled = make_union(SimpleImputer(strategy="median", add_indicator=True)).fit(x[:100]).transform(x[100:])
    expected = (filled[:, :3] - np.nanmean(x[:100], axis=0)) / np.nanstd(x[:100], axis=0)
    assert matrix == pytest.approx(np.column_stack((expected, filled[:, 3])))


def test_rare_and_unseen_values_get_no_column():
    codes = np.array([*np.repeat(np.arange(300), np.arange(300) // 2), 400], dtype=np.int32)[:, None]
    encoder = Encoder.fitted(Features(np.empty((len(codes), 0)), codes))
    matrix = encoder.matrix(Features(np.empty((3, 0)), np.array([[299], [5], [999]], dtype=np.int32)))
    assert (matrix.shape[1], matrix.sum(axis=1).tolist()) == (MAX_LEVELS, [1, 0, 0])


def test_naive_bayes_counts_categories_as_the_textbook_does():
    random = np.random.default_rng(0)
    codes = random.integers(0, 3, (200, 2)).astype(np.int32)
    y = (codes.sum(axis=1) + random.normal(size=200) > 2).astype(int)
    features = Features(np.empty((200, 0)), codes)
    assert fitter(Learner.BAYES)(cases_of(features, y))(features) == pytest.approx(
        CategoricalNB().fit(codes, y).predict_proba(codes)
    )


@pytest.mark.parametrize("learner", [*OFFERED, *LOSS_OF])
def test_awkward_numbers_give_finite_scores_that_still_learn(learner):
    x, y = numbers_case(3, 80)
    x = np.column_stack(
        (1.7e9 + 3.0 * y + x[:, 0] / 10, x[:, 1] * 1e300, np.full(80, 7.0), np.full(80, np.nan), x[:, 2])
    )
    x[:2, 4] = np.inf, -np.inf
    scores = fitter(learner, trees=20)(cases_of(x, y))(Features.of_numbers(x))[:, 1]
    assert np.isfinite(scores).all()
    assert scores[y == 1].min() > np.median(scores[y == 0])


def test_one_wild_value_does_not_blind_a_tree():
    x, y = np.append(np.arange(100.0), 1e30)[:, None], np.append(np.arange(100) >= 50, True).astype(int)
    scores = fitter(Learner.TREE, add=0)(cases_of(x, y))(Features.of_numbers(x))
    assert scores[:, 1].tolist() == y.tolist()


@pytest.mark.parametrize("seed", range(10))
def test_folds_are_stratified_and_keep_groups_whole(seed):
    random = np.random.default_rng(seed)
    x, y = random.normal(size=(203, 2)), (random.random(203) < 0.15).astype(int)
    cases = cases_of(x, y, seed=seed)
    for place in (0, 1):
        assert np.ptp(np.bincount(deal(cases, 5)[cases.classes == place], minlength=5)) <= 1
    cases = cases_of(x, y, groups=random.integers(0, 40, 203), seed=seed)
    folds = deal(cases, 5)
    assert all(len(set(folds[cases.groups == group])) <= 1 for group in range(40))
    assert np.bincount(folds[cases.classes == 1], minlength=5).min() >= y.sum() // 10


def test_cancel_ends_a_tree_in_the_middle_of_its_one_fit(monkeypatch):
    random, tree, has_begun = np.random.default_rng(0), DecisionTreeClassifier(), threading.Event()
    matrix, labels = random.random((200_000, 10), np.float32), Labels(random.integers(0, 2, 200_000), 2)
    monkeypatch.setattr(estimators, "estimator_for", lambda *_: has_begun.set() or tree)
    before = set(threading.enumerate())

    def cancel(share):
        if has_begun.is_set():
            raise Cancelled

    with pytest.raises(Cancelled):
        estimators.fit_estimator(Learner.TREE, {}, matrix, labels, 0, cancel)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    assert tree.get_n_leaves() < 1000  # Left alone, it would grow some 40,000.


@pytest.mark.parametrize(
    ("loss", "peer"),
    [
        (Loss.HINGE, SVC(kernel="linear", tol=1e-8)),
        (Loss.LOGISTIC, penalised(np.log(2), tol=1e-9)),
        (Loss.SQUARED, Ridge(0.5)),
    ],
)
@pytest.mark.parametrize("masses", [None, np.tile([0.1, 0.4, 2.5], 50)])
def test_linear_scorers_match_their_peers(loss, peer, masses):
    x, y = numbers_case(4)
    x, signs = StandardScaler().fit_transform(x), 2.0 * y - 1
    weights, offset = fit_scorer(loss, x, Labels(y, 2, masses), no_progress)
    peer.fit(x, signs, masses)
    assert [*weights, offset] == pytest.approx([*np.ravel(peer.coef_), *np.ravel(peer.intercept_)], abs=0.01)


def test_no_nearby_line_has_less_exponential_loss():
    x, y = numbers_case(5)
    x, signs = StandardScaler().fit_transform(x), 2.0 * y - 1
    line = np.append(*fit_scorer(Loss.EXPONENTIAL, x, Labels(y, 2), no_progress))

    def total(line):
        return np.exp(-signs * (x @ line[:-1] + line[-1])).sum() + line[:-1] @ line[:-1] / 2

    assert all(total(line) < total(line + step) for step in np.vstack((np.eye(4), -np.eye(4))) / 1000)


def test_platt_matches_scikit_learn():
    x, y = numbers_case(6)
    base = LogisticRegression().fit(x[:, :1], y)
    expected = CalibratedClassifierCV(FrozenEstimator(base)).fit(x[:, :1], y).predict_proba(x[:, :1])[:, 1]
    assert fit_platt(x[:, 0], Labels(y, 2), no_progress)(x[:, 0]) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("fit_map", [fit_isotonic, fit_platt])
def test_a_recalibration_rises_and_is_never_certain(fit_map):
    scores = np.array([-np.inf, 1, 2, 3, 4, 5, np.inf])
    mapped = fit_map(scores, Labels(np.array([0, 0, 1, 0, 1, 1, 1]), 2), no_progress)(scores)
    assert 0 < mapped[0] < mapped[-1] < 1
    assert np.all(np.diff(mapped) >= 0)


@pytest.mark.parametrize("class_count", [2, 3])
def test_boosting_reports_each_round_and_scores_as_if_unwatched(class_count, monkeypatch):
    monkeypatch.setattr(estimators, "in_background", lambda work, progress: work(progress))
    x, y = numbers_case(2)
    y = y + (class_count == 3) * (x[:, 0] > 1)
    settings, shares = settled(Learner.BOOSTING, {"trees": 8}, len(y)), []
    model = estimators.fit_estimator(Learner.BOOSTING, settings, x, Labels(y, class_count), 0, shares.append)
    plain = estimators.estimator_for(Learner.BOOSTING, settings, len(y), 0).fit(x, y)
    assert shares == [0, *(done / 8 for done in range(8))]
    assert np.array_equal(model.predict_proba(x), plain.predict_proba(x))


def test_knn_among_many_rows_offers_to_cancel_after_few_of_them():
    assert estimators.rows_per_batch(Learner.KNN, {"neighbours": 317}, 100_000, 14) <= 200
