from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_curve

from engine.analyses.decision.uncertainty import estimate_uncertainty, uncertainty_inputs
from engine.evaluation.uncertainty.picks import BAND_RATES
from engine.progress import no_progress
from engine.project.settings.decision import CriterionSettings, ResamplingSettings
from tests.helpers import project_of


def resampled(project, resamples=1500, seed=0):
    inputs = uncertainty_inputs(project.with_settings(ResamplingSettings(resamples, seed)))
    return estimate_uncertainty(inputs, no_progress).bootstrap_result.bootstrap


def figures(bootstrap):
    return [(model.out_of_bag, model.thresholds, model.wins) for model in bootstrap.models]


def two_models(size):
    random = np.random.default_rng(size)
    labels = (np.arange(size) % 3 == 0).astype(int)
    shared = random.normal(size=size)
    return labels, {"a": shared + labels, "b": 0.9 * shared + 0.45 * random.normal(size=size) + labels}


def plain_bootstrap(labels, models, miss, resamples):
    """Rows drawn one by one within each class, and each threshold found with scikit-learn."""
    random, share, trials = np.random.default_rng(1), labels.mean(), []
    for _ in range(resamples):
        rows = np.concatenate(
            [random.choice(own, len(own)) for own in map(np.flatnonzero, (labels, 1 - labels))]
        )
        unseen = np.bincount(rows, minlength=len(labels)) == 0
        trials.append([])
        for scores in models.values():
            fpr, tpr, thresholds = roc_curve(labels[rows], scores[rows], drop_intermediate=False)
            costs = (miss * share * (1 - tpr) + (1 - share) * fpr).round(12)
            flagged = scores >= thresholds[costs.argmin()]
            later = (
                miss * share * (~flagged)[unseen & (labels == 1)].mean()
                + (1 - share) * flagged[unseen & (labels == 0)].mean()
            )
            trials[-1].append((costs.min(), thresholds[costs.argmin()], later, np.interp(0.2, fpr, tpr)))
    return np.array(trials)


@pytest.mark.parametrize("size", [150, 9000])
def test_it_agrees_with_a_plain_loop_both_case_by_case_and_in_groups(size):
    labels, models = two_models(size)
    ours, plain = resampled(project_of(labels, miss=2, **models)), plain_bootstrap(labels, models, 2, 500)
    least = plain[:, :, 0] == plain[:, :, 0].min(axis=1, keepdims=True)
    for position, model in enumerate(ours.models):
        _, thresholds, later, recall = plain[:, position].T
        assert model.out_of_bag.cost == pytest.approx(later.mean(), abs=later.std() / 5)
        assert model.wins == pytest.approx(
            (least / least.sum(axis=1, keepdims=True))[:, position].mean(), abs=0.08
        )
        # The thresholds are lumpy, so each end is judged by the share of the loop's that lie beyond it.
        low, high = model.thresholds
        step = 0.02 * (size > 1000)  # Between the candidate thresholds of a large sample.
        assert max(np.mean(thresholds < low - step), np.mean(thresholds > high + step)) < 0.05
        assert min(np.mean(thresholds <= low), np.mean(thresholds >= high)) > 0.008
        band = [np.interp(0.2, BAND_RATES, end) for end in model.band]
        assert band == pytest.approx(np.quantile(recall, (0.025, 0.975)), abs=0.6 * recall.std())


@pytest.mark.parametrize("most", [4, 300])
def test_counts_repeated_rows_and_any_order_give_the_very_same_result(most):
    labels, models = two_models(60)
    random = np.random.default_rng(0)
    counts = random.integers(0, most, 60)
    rows = random.permutation(np.repeat(np.arange(60), counts))
    counted = resampled(project_of(labels, counts=counts, **models), 200)
    repeated = resampled(
        project_of(labels[rows], **{name: scores[rows] for name, scores in models.items()}), 200
    )
    assert figures(counted) == figures(repeated)


def test_billions_of_cases_leave_almost_no_doubt():
    counts = [n * 10**8 for n in (20, 40, 10, 5, 20, 5)]
    (model,) = resampled(project_of([1, 0] * 3, counts=counts, s=[-1, -1, 1, 1, 2, 2]), 200).models
    assert (model.out_of_bag.cost, *model.out_of_bag.cost_interval) == pytest.approx([0.3] * 3, abs=2e-5)
    assert model.thresholds == (1, 1)


def test_the_seed_decides_and_a_copy_shares_the_wins():
    labels, models = two_models(90)
    project = project_of(labels, a=models["a"], copy=models["a"] * 2)
    assert (
        figures(resampled(project, 100))
        == figures(resampled(project, 100))
        != figures(resampled(project, 100, seed=1))
    )
    assert [model.wins for model in resampled(project, 100).models] == [0.5, 0.5]


def test_lower_is_positive_mirrors_the_thresholds():
    labels, models = two_models(90)
    (up,) = resampled(project_of(labels, s=models["a"]), 100).models
    (down,) = resampled(project_of(labels, lower=["s"], s=-models["a"]), 100).models
    assert (down.out_of_bag, down.thresholds) == (up.out_of_bag, (-up.thresholds[1], -up.thresholds[0]))


def test_a_threshold_tuned_on_noise_earns_nothing_out_of_bag():
    random = np.random.default_rng(0)
    projects = [project_of(np.arange(200) % 2, s=random.random(200)) for _ in range(20)]
    assert np.mean([project.decision.best.cost for project in projects]) < 0.47
    assert np.mean([resampled(project, 100).out_of_bag.cost for project in projects]) == pytest.approx(
        0.5, abs=0.015
    )


def test_resamples_keep_to_the_targets():
    labels, models = two_models(900)
    project = CriterionSettings.min_recall.set(project_of(labels, s=models["a"]), Fraction(9, 10))
    project = CriterionSettings.confidence.set(project, None)
    assert resampled(project, 300).out_of_bag.recall == pytest.approx(0.9, abs=0.015)


def test_many_models_can_be_resampled_together():
    random = np.random.default_rng(0)
    labels = np.arange(700) % 2
    models = {f"m{n}": random.normal(size=700) + labels * (3 if n == 8 else 0.5) for n in range(12)}
    assert [model.wins for model in resampled(project_of(labels, **models), 50).models] == [
        n == 8 for n in range(12)
    ]


def test_under_a_recall_target_the_interval_covers_the_cost_of_the_chosen_threshold():
    random, labels, covered = np.random.default_rng(0), (np.arange(3000) < 120).astype(int), 0
    for _ in range(60):
        project = project_of(labels, 20, 1, "1/100", s=random.normal(size=3000) + 1.8 * labels)
        project = CriterionSettings.min_recall.set(project, Fraction(19, 20))
        threshold = project.decision.best.point.threshold
        low, high = resampled(project, 60).out_of_bag.cost_interval
        covered += low <= 0.2 * norm.cdf(threshold - 1.8) + 0.99 * norm.sf(threshold) <= high
    assert covered >= 52


def test_flagging_everybody_is_expected_to_flag_everybody():
    labels = (np.arange(200) < 50).astype(int)
    project = project_of(labels, s=[0] * 3 + [1] * 47 + [0] * 100 + [1] * 50)
    out_of_bag = resampled(CriterionSettings.min_recall.set(project, Fraction(19, 20)), 200).out_of_bag
    assert (out_of_bag.recall, out_of_bag.fpr) == (1, 1)
