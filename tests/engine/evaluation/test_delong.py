from fractions import Fraction

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import average_precision_score, roc_auc_score

from engine.evaluation.areas import average_precision, partial_auc
from engine.evaluation.uncertainty.delong import auc_intervals, aucs_of_cases
from engine.evaluation.uncertainty.intervals import student
from tests.helpers import curve_of, every_table, random_case


def compared(labels, models, counts=None):
    positive, scores = np.array(labels) == 1, [np.array(each, dtype=float) for each in models]
    curves = [curve_of(labels, each, counts) for each in scores]
    return aucs_of_cases(curves, scores, (positive, ~positive), None if counts is None else np.array(counts))[
        1
    ]


def textbook_covariance(labels, models):
    """From the full matrix of pairs, as in the 1988 paper."""
    labels = np.array(labels) == 1
    pairs = [
        (s[labels, None] > s[~labels]) + (s[labels, None] == s[~labels]) / 2 for s in map(np.array, models)
    ]
    return sum(
        np.cov([each.mean(axis=axis) for each in pairs]) / size
        for axis, size in ((1, labels.sum()), (0, (~labels).sum()))
    )


@pytest.mark.parametrize("seed", range(30))
def test_intervals_and_tests_match_the_textbook_and_counts_match_repeated_rows(seed):
    labels, first, counts = random_case(seed)
    labels, first, counts = [*labels, 0, 1], [*first, 0.5, -0.5], counts and [*counts, 1, 1]
    second = np.random.default_rng(seed).permutation(first).tolist()
    repeated = [np.repeat(each, counts or 1) for each in (labels, first, second)]
    covariance = textbook_covariance(repeated[0], repeated[1:])
    aucs = [curve_of(labels, each, counts).auc for each in (first, second)]

    reach = stats.norm.ppf(0.975) * np.sqrt(covariance[0, 0])
    intervals = auc_intervals(curve_of(labels, first, counts))
    assert intervals.delong == pytest.approx((max(0, aucs[0] - reach), min(1, aucs[0] + reach)))
    assert 0 <= intervals.logit[0] <= aucs[0] + 1e-9 <= intervals.logit[1] + 2e-9 <= 1 + 2e-9
    (pair,) = compared(labels, [first, second], counts)
    z = (aucs[0] - aucs[1]) / np.sqrt(covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1])
    assert (pair.z, pair.p) == pytest.approx((z, 2 * stats.norm.sf(abs(z))))


def test_models_that_rank_alike_do_not_differ():
    (pair,) = compared([1, 0, 1, 0], [[4, 3, 2, 1], [40, 30, 20, 10]])
    assert (pair.z, pair.p) == (0, 1)


def test_one_positive_gives_no_interval_and_no_test():
    assert auc_intervals(curve_of([1, 0, 0], [3, 2, 1])) is None
    assert compared([1, 0, 0], [[3, 2, 1], [1, 2, 3]])[0].p is None


def test_a_perfect_ranking_is_not_certain():
    intervals = auc_intervals(curve_of([1] * 5 + [0] * 5, range(10, 0, -1)))
    assert intervals.delong == (1, 1)
    assert 0.5 < intervals.logit[0] < 0.9


@pytest.mark.parametrize("freedom", [3, 10, 500])
def test_students_point_agrees_with_scipy(freedom):
    assert student(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=2e-3)


@pytest.mark.parametrize("seed", range(30))
def test_partial_auc_is_the_area_under_the_drawn_curve(seed):
    labels, scores, counts = random_case(seed)
    fpr, tpr = np.array([table.rates for table in every_table(labels, scores, counts).values()]).T
    low, high = sorted(Fraction(int(n), 20) for n in np.random.default_rng(seed).choice(21, 2, replace=False))
    x = np.linspace(float(low), float(high), 400_001)
    expected = np.interp((x[1:] + x[:-1]) / 2, fpr, tpr).mean() * float(high - low)
    assert partial_auc(curve_of(labels, scores, counts), low, high).raw == pytest.approx(expected, abs=2e-6)


@pytest.mark.parametrize("places", [1, 3, 12])
def test_long_curves_areas_agree_with_scikit_learn(places):
    random = np.random.default_rng(places)
    labels = random.random(40_000) < 0.4
    scores = (random.normal(size=len(labels)) + labels).round(places)
    curve = curve_of(labels, scores)
    for fpr in (Fraction(1, 1000), Fraction(1, 10), Fraction(77, 100), Fraction(1)):
        expected = roc_auc_score(labels, scores, max_fpr=float(fpr))
        assert partial_auc(curve, Fraction(0), fpr).standardised == pytest.approx(expected, abs=1e-10)
    assert average_precision(curve, None) == pytest.approx(average_precision_score(labels, scores))
    weights = np.where(labels, 0.02 / labels.sum(), 0.98 / (~labels).sum())
    live = average_precision_score(labels, scores, sample_weight=weights)
    assert average_precision(curve, Fraction(1, 50)) == pytest.approx(live)


def test_below_the_diagonal_there_is_no_standardised_area():
    assert partial_auc(curve_of([0, 1], [2, 1]), Fraction(0), Fraction(1, 2)).standardised is None
