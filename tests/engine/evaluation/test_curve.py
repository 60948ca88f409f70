from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial import ConvexHull
from sklearn.metrics import roc_auc_score, roc_curve

from engine.evaluation.contingency import Contingency
from engine.evaluation.histogram import bulk, cases_outside, histogram
from engine.evaluation.hull import joint_hull
from engine.evaluation.thinning import outline, whole_outline
from tests.helpers import curve_of, every_table, random_case

SEEDS = range(60)


@pytest.mark.parametrize(("ranking", "error"), [("++-++---", Fraction(1, 8)), ("-----+++", 1)])
def test_auc_is_one_less_the_ranking_error_of_the_worked_rankings(ranking, error):
    curve = curve_of([sign == "+" for sign in ranking], range(len(ranking), 0, -1))
    assert curve.auc == 1 - error


@pytest.mark.parametrize("seed", SEEDS)
def test_auc_is_the_share_of_rightly_ranked_pairs(seed):
    labels, scores, counts = random_case(seed)
    rows = list(zip(labels, scores, counts or [1] * len(labels), strict=True))
    pairs = [(a, b, m * n) for y, a, m in rows if y for z, b, n in rows if not z]
    right = sum(n * (1 if a > b else Fraction(1, 2) if a == b else 0) for a, b, n in pairs)
    assert curve_of(labels, scores, counts).auc == float(right / sum(n for _, _, n in pairs))


@pytest.mark.parametrize("seed", SEEDS)
def test_stepping_visits_every_table_that_counting_finds(seed):
    labels, scores, counts = random_case(seed)
    curve = curve_of(labels, scores, counts)
    walked = [curve.nobody]
    while point := curve.looser(walked[-1]):
        assert curve.stricter(point) == walked[-1]
        walked.append(point)
    expected = every_table(labels, scores, counts)
    assert {point.threshold: point.table for point in walked} == expected
    drawn = whole_outline(curve)
    assert list(zip(drawn.fp, drawn.tp, strict=True)) == [(table.fp, table.tp) for table in expected.values()]
    for fp in range(curve.negatives.total + 1):
        assert curve.best_within(fp).table.tp == max(t.tp for t in expected.values() if t.fp <= fp)


@pytest.mark.parametrize("seed", SEEDS)
def test_lower_is_positive_mirrors_everything(seed):
    labels, scores, counts = random_case(seed)
    mirrored = curve_of(labels, [-score for score in scores], counts, lower=True)
    assert mirrored.auc == curve_of(labels, scores, counts).auc
    for threshold, table in every_table(labels, scores, counts).items():
        assert mirrored.at(None if threshold is None else -threshold).table == table


@pytest.mark.parametrize("places", [2, 4, 12])
@pytest.mark.parametrize("shift", [-1, 0, 1.5])
def test_a_long_curve_agrees_with_scikit_learn_and_qhull(places, shift):
    random = np.random.default_rng(places)
    labels = random.random(150_000) < 0.6
    scores = (random.normal(size=len(labels)) + shift * labels).round(places)
    curve = curve_of(labels, scores)
    assert curve.auc == pytest.approx(roc_auc_score(labels, scores), abs=1e-12)
    fpr, tpr, _ = roc_curve(labels, scores)
    area = ConvexHull(np.column_stack([[*fpr, 1], [*tpr, 0]]), qhull_options="QJ").volume
    hull = curve.hull
    assert np.trapezoid(hull.tp, hull.fp) / (hull.tp[-1] * hull.fp[-1]) == pytest.approx(area, abs=1e-9)


def test_counts_in_the_trillions_do_not_overflow():
    scale = 10**12
    curve = curve_of([1, 0] * 3, [-1, -1, 1, 1, 2, 2], [n * scale for n in (20, 40, 10, 5, 20, 5)])
    assert curve.auc == 0.71
    assert curve.hull.tp == tuple(n * scale for n in (0, 20, 30, 50))


def test_counts_are_summed_exactly():
    curve = curve_of([1, 1, 1, 1, 1, 0], range(6, 0, -1), np.float32([16777216, 1, 1, 1, 1, 1]))
    assert curve.positives.total == 16_777_220


def test_neighbouring_floats_stay_apart():
    high = np.nextafter(0.3, 1)
    curve = curve_of([1, 0], [high, 0.3])
    assert curve.auc == 1
    assert curve.at(curve.rounded(float(high))).table == Contingency(1, 0, 0, 1)


@pytest.mark.parametrize("lower", [False, True])
def test_a_rounded_threshold_gives_exactly_its_own_table(lower):
    random = np.random.default_rng(0)
    scores = random.normal(size=400) * 10.0 ** random.integers(-9, 9, 400)
    curve = curve_of(random.integers(0, 2, 400), scores, lower=lower)
    for score in scores.tolist():
        assert curve.at(curve.rounded(score)) == curve.at(score)
    assert curve_of([1, 0], [0.35812974, 0.31]).rounded(0.35812974) == 0.358


def test_one_class_has_no_auc():
    assert curve_of([0, 0], [1, 2]).auc is None
    assert curve_of([1, 1], [1, 2]).auc is None


def test_the_joint_hull_names_who_reaches_each_corner():
    labels = [1, 1, 1, 0, 0, 0]
    strict, loose = curve_of(labels, [1, 1, 0, 0, 0, 0]), curve_of(labels, [1, 1, 1, 1, 0, 0])
    corners = joint_hull((strict.hull, loose.hull))
    assert [(c.fp, c.tp, c.owners) for c in corners] == [
        (0, 0, (0, 1)),
        (0, 2, (0,)),
        (1, 3, (1,)),
        (3, 3, (0, 1)),
    ]


def test_an_outline_is_short_and_shows_every_point_once_zoomed():
    random = np.random.default_rng(1)
    labels = random.integers(0, 2, 100_000)
    curve = curve_of(labels, random.normal(size=len(labels)) + labels)
    assert len(whole_outline(curve).fp) < 2000
    close = outline(curve, (0.2, 0.202), (0.5, 0.6))
    within = close.fp[(close.fp > 0.2 * curve.negatives.total) & (close.fp < 0.202 * curve.negatives.total)]
    assert np.diff(within).max() == 1


def test_a_histogram_agrees_with_numpy_and_leaves_out_only_far_outliers():
    random = np.random.default_rng(2)
    labels, scores = random.integers(0, 2, 5000), np.append(random.normal(size=4998), [1e9, np.inf])
    curve = curve_of(labels, scores)
    bars = histogram(curve, *bulk(curve))
    expected, _ = np.histogram(scores[labels == 1], [*bars.starts, bars.ends[-1]])
    assert bars.positives * labels.sum() == pytest.approx(expected)
    assert cases_outside(curve, *bulk(curve)) == 2
