import numpy as np
import pytest
from sklearn import metrics

from engine.evaluation.class_scores import (
    Choices,
    areas,
    bayes_leaders,
    choose,
    highest,
    squared_error_and_log_loss,
)
from engine.evaluation.confusion import Confusion


def test_the_textbook_table():
    table = Confusion(np.array([[15.0, 2, 3], [7, 15, 8], [2, 3, 45]]))
    assert (table.accuracy, table.recalls, table.precisions) == (
        0.75,
        [0.75, 0.5, 0.9],
        [15 / 24, 15 / 20, 45 / 56],
    )
    assert table.commonest_errors(2) == [(1, 2), (1, 0)]


@pytest.mark.parametrize("seed", range(15))
def test_measures_match_scikit_learn(seed):
    random, size = np.random.default_rng(seed), 3 + seed % 3
    truth, counts = np.arange(60, dtype=np.int16) % size, random.integers(1, 4, 60)
    scores = random.integers(1, 6, (60, size)) + 2 * np.eye(size)[truth]
    scores /= scores.sum(axis=1, keepdims=True)
    guesses = scores.argmax(axis=1).astype(np.int16)
    table = Choices.without_ties(guesses, size).table(truth, counts)
    y, guessed, p = (np.repeat(each, counts, axis=0) for each in (truth, guesses, scores))
    assert table.counts.tolist() == metrics.confusion_matrix(y, guessed).tolist()
    assert (table.kappa, table.mcc) == pytest.approx(
        (metrics.cohen_kappa_score(y, guessed), metrics.matthews_corrcoef(y, guessed))
    )
    for average in ("macro", "weighted"):
        found = [
            table.average(each, weighted=average == "weighted")
            for each in (table.precisions, table.recalls, table.f1s)
        ]
        assert found == pytest.approx(
            metrics.precision_recall_fscore_support(y, guessed, average=average)[:3]
        )
    own = areas(list(scores.T), truth, counts)
    assert own.hand_till == pytest.approx(metrics.roc_auc_score(y, p, multi_class="ovo"))
    assert own.against_the_rest == pytest.approx(metrics.roc_auc_score(y, p, multi_class="ovr", average=None))
    expected = metrics.brier_score_loss(y, p, scale_by_half=True), metrics.log_loss(y, p)
    assert squared_error_and_log_loss(list(scores.T), truth, counts) == pytest.approx(expected)


def test_a_tie_among_t_classes_earns_one_in_t():
    columns = [np.array([0.4, 1 / 3, np.nan]), np.array([0.4, 1 / 3, 0]), np.array([0.2, 1 / 3, 1])]
    choices = choose(columns, 3, highest)
    assert [choices.at(row) for row in range(3)] == [[0, 1], [0, 1, 2], []]
    assert choices.table(np.array([0, 2, -1], dtype=np.int16), None).accuracy == pytest.approx(
        (1 / 2 + 1 / 3) / 2
    )


def test_undefined_is_not_zero():
    table = Confusion(np.array([[2.0, 0, 0], [1, 0, 0], [0, 0, 0]]))
    assert (table.precisions, table.recalls, table.mcc) == ([2 / 3, None, None], [1, 0, None], None)
    assert (
        table.average(table.precisions, weighted=False),
        table.average(table.recalls, weighted=False),
    ) == (None, 0.5)


def test_huge_counts_keep_their_measures():
    small = np.array([[15.0, 2], [7, 15]])
    assert Confusion(small * 1e13).mcc == pytest.approx(Confusion(small).mcc)


def test_the_bayes_rule_flags_from_one_in_10001():
    costs = np.array([[0, 100.0], [1e6, 0]])
    posteriors = np.array([[1 - p, p] for p in (1 / 10002, 1 / 10001, 1 / 10000)])
    assert bayes_leaders(costs, posteriors).tolist() == [[True, False], [True, True], [False, True]]


@pytest.mark.parametrize("seed", range(5))
def test_measures_of_weighted_counts_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    truth, guesses, weights = random.integers(0, 3, 30), random.integers(0, 3, 30), random.random(30)
    table = Confusion(metrics.confusion_matrix(truth, guesses, sample_weight=weights))
    peers = metrics.accuracy_score, metrics.cohen_kappa_score, metrics.matthews_corrcoef
    assert [table.accuracy, table.kappa, table.mcc] == pytest.approx(
        [peer(truth, guesses, sample_weight=weights) for peer in peers]
    )
    assert table.recalls == pytest.approx(
        metrics.recall_score(truth, guesses, sample_weight=weights, average=None)
    )
