from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from engine.evaluation.contingency import Contingency
from engine.evaluation.measures import MEASURES, at_prevalence, live_npv, live_precision
from engine.evaluation.uncertainty.intervals import wilson
from engine.evaluation.uncertainty.sampled_table import SampledTable


@pytest.mark.parametrize(("hits", "cases"), [(0, 7), (7, 7), (39, 41), (1, 10**6)])
def test_wilson_agrees_with_scipy(hits, cases):
    assert wilson(hits, cases) == pytest.approx(stats.binomtest(hits, cases).proportion_ci(method="wilson"))


def test_every_interval_covers_its_true_value_about_95_times_in_100():
    truth, live = Contingency(2400, 600, 700, 6300), Fraction(1, 50)
    measures = [
        m for measure in MEASURES for m in (measure, at_prevalence(measure, live)) if m and m.interval
    ]
    draws = np.random.default_rng(0).multinomial(400, np.array([2400, 600, 700, 6300]) / truth.total, 800)
    for measure in measures:
        intervals = [measure.interval(SampledTable(Contingency(*counts))) for counts in draws.tolist()]
        assert 0.925 < np.mean([low <= measure.of(truth) <= high for low, high in intervals]) < 0.975, (
            measure.name
        )


def test_live_precision_is_not_certain_just_because_no_false_alarm_was_seen():
    low, high = live_precision(SampledTable(Contingency(20, 20, 0, 70)), Fraction(1, 1000))
    assert (low < 0.02, high) == (True, 1)
    assert live_npv(SampledTable(Contingency(5, 0, 7, 0)), Fraction(1, 2)) is None
