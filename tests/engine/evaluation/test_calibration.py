from fractions import Fraction

import numpy as np
import pytest
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import brier_score_loss, log_loss

from engine.evaluation.calibration import brier_decomposition, consistency_band, isotonic, quantile_bins
from engine.evaluation.costs import Costs
from engine.evaluation.estimates import Smoothing, bayes_threshold, estimates, squared_error
from engine.evaluation.ranking import curve_of_groups
from engine.evaluation.score_scales import ScoreScale, ScoreType
from tests.helpers import curve_of

PROBABILITY = ScoreScale(ScoreType.PROBABILITY)
LEAVES = [(20, 40), (10, 5), (20, 5)]


def random_probabilities(seed, size=60):
    random = np.random.default_rng(seed)
    scores = random.uniform(0.01, 0.99, size).round(2 + seed % 3)
    return (
        np.append([0, 1], random.random(size - 2) < scores[2:] ** 2).astype(int),
        scores,
        random.integers(1, 5, size),
    )


@pytest.mark.parametrize(
    ("vector", "truth", "error"),
    [
        ("0.7 0.1 0.2", 0, "0.07"),
        ("0 1 0", 0, "1"),
        ("0.99 0 0.01", 0, "0.0001"),
        ("0.7 0.1 0.2", 2, "0.57"),
        ("0.99 0 0.01", 2, "0.9801"),
    ],
)
def test_the_squared_error_of_a_vector(vector, truth, error):
    assert squared_error(list(map(Fraction, vector.split())), truth) == Fraction(error)


@pytest.mark.parametrize(("leaves", "error"), [((0.33, 0.67, 0.80), 0.206675), ((0.10, 0.80, 0.90), 0.2445)])
def test_the_spam_trees_squared_error(leaves, error):
    assert brier_decomposition(curve_of_groups(LEAVES, leaves), PROBABILITY).squared_error == pytest.approx(
        error
    )


def test_the_spam_trees_estimates():
    halves = [Fraction(1, 2)] * 2

    def of_spam(smoothing, m=0, priors=halves):
        return [str(estimates(counts, smoothing, Fraction(m), priors)[0]) for counts in LEAVES]

    assert of_spam(Smoothing.NONE) == ["1/3", "2/3", "4/5"]
    assert of_spam(Smoothing.LAPLACE) == of_spam(Smoothing.M_ESTIMATE, 2) == ["21/62", "11/17", "7/9"]
    assert of_spam(Smoothing.M_ESTIMATE, 10, [Fraction(1, 10), Fraction(9, 10)]) == ["3/10", "11/25", "3/5"]
    assert estimates([0, 0], Smoothing.NONE, Fraction(1), halves) == [None, None]


def test_the_brier_score_of_one_class():
    assert brier_decomposition(
        curve_of([1, 1, 1], [0.9, 0.7, 0.8]), PROBABILITY
    ).squared_error == pytest.approx(7 / 150)


def test_tied_probabilities_share_one_bin():
    bins = quantile_bins(curve_of([1, 0, 0, 0], [0.8] * 4), PROBABILITY, 3)
    assert (bins.predicted.tolist(), bins.observed.tolist()) == ([pytest.approx(0.8)], [0.25])


def test_the_isotonic_fit_pools_ties_and_holds_beyond_its_ends():
    steps = isotonic(curve_of([0, 1, 1, 0, 0, 1], [1, 2, 2, 2, 3, 4]))
    assert steps.rates[steps.places(np.array([-5.0, 1, 2, 3, 4, 9]))].tolist() == [0, 0, 0.5, 0.5, 1, 1]


@pytest.mark.parametrize("seed", range(20))
def test_the_scorecard_matches_scikit_learn(seed):
    labels, scores, counts = random_probabilities(seed)
    lower = bool(seed % 2)
    curve = curve_of(labels, 1 - scores if lower else scores, counts, lower)
    card = brier_decomposition(curve, ScoreScale(ScoreType.PROBABILITY, sign=curve.sign))
    fitted = IsotonicRegression().fit_transform(scores, labels, sample_weight=counts)
    error, least, flat = (
        brier_score_loss(labels, each, sample_weight=counts)
        for each in (scores, fitted, np.full(len(labels), np.average(labels, weights=counts)))
    )
    found = card.squared_error, card.miscalibration, card.discrimination, card.uncertainty, card.log_loss
    assert found == pytest.approx(
        (error, error - least, flat - least, flat, log_loss(labels, scores, sample_weight=counts))
    )


@pytest.mark.parametrize("seed", range(20))
def test_bins_match_sorting_the_cases(seed):
    labels, scores, counts = random_probabilities(seed)
    y, p, most = np.repeat(labels, counts), np.repeat(scores, counts), 2 + seed
    tops = np.unique([np.sort(p)[int(np.ceil(len(p) * n / most)) - 1] for n in range(1, most + 1)])
    places = np.searchsorted(tops, p)
    bins = quantile_bins(curve_of(labels, scores, counts), PROBABILITY, most)
    assert bins.observed == pytest.approx([y[places == n].mean() for n in range(len(tops))])
    assert bins.predicted == pytest.approx([p[places == n].mean() for n in range(len(tops))])


def test_a_probability_of_zero_for_the_truth_is_an_infinite_log_loss():
    card = brier_decomposition(curve_of([1, 0, 0], [0, 0.5, 0]), PROBABILITY)
    assert (card.log_loss, card.certain_errors) == (np.inf, 1)


@pytest.mark.parametrize("bins", [None, 10])
def test_the_band_holds_calibrated_models_and_not_a_skewed_one(bins):
    def share_inside(seed, power):
        random = np.random.default_rng(seed)
        scores = random.random(3000)
        curve = curve_of(random.random(3000) < scores**power, scores)
        band, steps = consistency_band(curve, PROBABILITY, bins, 0), isotonic(curve)
        observed = (
            quantile_bins(curve, PROBABILITY, bins).observed
            if bins
            else steps.rates[steps.places(band.predicted)]
        )
        return np.mean((band.low <= observed) & (observed <= band.high))

    assert 0.88 < np.mean([share_inside(seed, 1) for seed in range(8)]) < 0.995
    assert share_inside(0, 2) < 0.3


def test_the_bayes_threshold_allows_for_the_live_prevalence():
    # With ten times the ham and c = 4, only the leaf at 4/5 is worth flagging.
    threshold = bayes_threshold(Costs(Fraction(4), Fraction(1), Fraction(1, 11)), Fraction(1, 2))
    assert Fraction(2, 3) < threshold == Fraction(5, 7) < Fraction(4, 5)
    assert bayes_threshold(Costs(Fraction(0), Fraction(0), Fraction(1, 2)), Fraction(1, 2)) is None
