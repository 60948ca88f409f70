import math
from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics

from engine.evaluation.contingency import Contingency
from engine.evaluation.measures import MEASURES, npv_at, precision_at


def measured(*counts):
    values = {measure.key: measure.of(Contingency(*counts)) for measure in MEASURES}
    return {key: None if value is None else float(value) for key, value in values.items()}


def test_flachs_first_table():
    expected = {"pos": 0.5, "neg": 0.5, "class_ratio": 1, "accuracy": 0.7, "error_rate": 0.3, "recall": 0.6}
    expected |= {"fnr": 0.4, "specificity": 0.8, "fpr": 0.2, "precision": 0.75, "average_recall": 0.7}
    assert measured(30, 20, 10, 40).items() >= expected.items()


@pytest.mark.parametrize("seed", range(10))
def test_measures_agree_with_scikit_learn(seed):
    counts = np.random.default_rng(seed).integers(1, 60, 4).tolist()
    actual, predicted = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    plus, minus = metrics.class_likelihood_ratios(actual, predicted)
    expected = {
        "f1": metrics.f1_score(actual, predicted),
        "mcc": metrics.matthews_corrcoef(actual, predicted),
        "kappa": metrics.cohen_kappa_score(actual, predicted),
        "npv": metrics.precision_score(actual, predicted, pos_label=0),
        "positive_likelihood_ratio": plus,
        "negative_likelihood_ratio": minus,
    }
    for scale in (1, 10**12):
        found = measured(*(count * scale for count in counts))
        assert {key: found[key] for key in expected} == pytest.approx(expected)


def test_undefined_is_never_zero():
    assert set(measured(0, 0, 0, 0).values()) == {None}
    nobody = measured(0, 5, 0, 7)
    assert (nobody["precision"], nobody["mcc"], nobody["positive_likelihood_ratio"]) == (None, None, None)
    assert measured(3, 2, 0, 7)["positive_likelihood_ratio"] == math.inf


def test_live_precision_is_that_of_a_table_with_that_prevalence():
    sample, live = Contingency(30, 20, 10, 40), Contingency(30, 20, 490, 1960)
    assert precision_at(sample, Fraction(1, 50)) == Fraction(live.tp, live.flagged)
    assert npv_at(sample, Fraction(1, 50)) == Fraction(live.tn, live.passed)
    assert precision_at(Contingency(0, 0, 1, 2), Fraction(1, 50)) is None
