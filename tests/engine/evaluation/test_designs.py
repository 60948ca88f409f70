"""Groups, weights, confidence and the calibration line, each against a plain computation or a peer."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from sklearn.metrics import roc_auc_score

import engine as isoline
from engine.evaluation.uncertainty.confidence import allowed_errors
from engine.learning.folds import forward_rounds


def cases(seed, size=240):
    random = np.random.default_rng(seed)
    patient = random.integers(0, 45, size)
    level = random.normal(size=45)[patient]
    y = (random.random(size) < special.expit(level)).astype(int)
    a, b = (special.expit(y + level + random.normal(size=size)).round(2).clip(0.01, 0.99) for _ in range(2))
    return pd.DataFrame({"y": y, "a": a, "b": b, "g": patient, "w": random.lognormal(0, 0.7, size)})


def evaluated(frame, **keywords):
    return isoline.evaluate(frame, label="y", scores=["a", "b"], **{"resamples": 100, **keywords}).to_dict()


def obuchowski(frame, column):
    """Each group's two residuals, from every pair of a positive and a negative."""
    positive, negative = (frame[frame.y == side] for side in (1, 0))
    pairs = (np.sign(positive[column].to_numpy()[:, None] - negative[column].to_numpy()) + 1) / 2
    return [
        pd.Series(pairs.mean(axis=axis) - pairs.mean(), own.g).groupby(level=0).sum() / len(own)
        for axis, own in ((1, positive), (0, negative))
    ]


def variance_of(first, second, groups):
    within = sum((each**2).sum() * len(each) / (len(each) - 1) for each in (first, second))
    return within + 2 * (first * second).sum() * groups / (groups - 1)


@pytest.mark.parametrize("seed", range(5))
def test_the_auc_of_groups_has_obuchowskis_variance(seed):
    frame = cases(seed)
    result, (a, b) = evaluated(frame, group="g"), (obuchowski(frame, each) for each in "ab")
    assert result["models"][0]["auc_se"] == pytest.approx(variance_of(*a, frame.g.nunique()) ** 0.5)
    error = variance_of(a[0] - b[0], a[1] - b[1], frame.g.nunique()) ** 0.5
    assert result["comparisons"][0]["z"] == pytest.approx(result["comparisons"][0]["difference"] / error)


def flat(value, path=""):
    if isinstance(value, dict | list):
        items = value.items() if isinstance(value, dict) else enumerate(value)
        return {key: leaf for name, item in items for key, leaf in flat(item, f"{path}.{name}").items()}
    return {path: value} if isinstance(value, float) else {}


@pytest.mark.parametrize("seed", range(3))
def test_copying_every_row_of_a_group_changes_no_figure(seed):
    frame = cases(seed)
    once, thrice = (
        flat(evaluated(pd.concat([frame] * n), group="g", cost_fn=3, min_recall=0.6)) for n in (1, 3)
    )
    assert thrice == pytest.approx(once)
    assert len(once) > 400


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("group", [None, "g"])
def test_the_scale_of_the_weights_and_the_order_of_the_rows_change_no_figure(seed, group):
    frame = cases(seed)
    other = frame.assign(w=frame.w * 1234.5).sample(frac=1, random_state=0)
    assert flat(evaluated(other, weight="w", group=group)) == pytest.approx(
        flat(evaluated(frame, weight="w", group=group))
    )


@pytest.mark.parametrize("seed", range(5))
def test_weighted_figures_match_a_peer_and_the_jackknife(seed):
    frame = cases(seed)
    model = evaluated(frame, weight="w", cost_fn=3)["models"][0]
    assert model["auc"] == pytest.approx(roc_auc_score(frame.y, frame.a, sample_weight=frame.w))
    costs = {
        t: np.average(np.where(frame.a >= t, 1 - frame.y, 3 * frame.y), weights=frame.w) for t in frame.a
    }
    assert (model["best"]["threshold"], model["best"]["cost"]) == pytest.approx(
        min(costs.items(), key=lambda c: c[1])
    )
    assert sum(model["best"][cell] for cell in ("tp", "fn", "fp", "tn")) == pytest.approx(len(frame))
    right = (np.sign(frame.a.to_numpy()[:, None] - frame.a.to_numpy()) + 1) / 2
    without = frame.w.to_numpy() * (1 - np.eye(len(frame)))
    positive, negative = without * frame.y.to_numpy(), without * (1 - frame.y.to_numpy())
    aucs = np.einsum("ri,ij,rj->r", positive, right, negative) / positive.sum(axis=1) / negative.sum(axis=1)
    assert model["auc_se"] == pytest.approx(np.std(aucs) * (len(frame) - 1) ** 0.5, rel=0.05)


def test_weights_add_no_certainty_where_counts_do():
    frame = cases(0).assign(n=50)
    plain, weighted, counted = (
        np.ptp(evaluated(frame, plain=True, **role)["models"][0]["best"]["intervals"]["recall"])
        for role in ({}, {"weight": "n"}, {"count": "n"})
    )
    assert weighted == pytest.approx(plain, rel=0.02)
    assert counted < plain / 5


@pytest.mark.parametrize("size", [10, 29, 77, 1000, 10**6])
@pytest.mark.parametrize("rate", [0.01, 0.1, 0.5])
def test_the_errors_allowed_are_those_of_the_binomial(size, rate):
    allowed = allowed_errors(size, rate, 0.05)
    assert stats.binom.cdf(allowed, size, rate) <= 0.05 < stats.binom.cdf(allowed + 1, size, rate)


@pytest.mark.parametrize(("positives", "rank"), [(29, 1), (50, 2), (100, 5), (200, 13)])
def test_a_recall_target_flags_from_the_kth_lowest_positive(positives, rank):
    frame = pd.DataFrame(
        {"y": [1] * positives + [0] * 400, "s": [*range(positives), *np.linspace(-99.5, 20.5, 400)]}
    )
    result = isoline.evaluate(frame, label="y", scores="s", min_recall=0.9, resamples=0)
    assert result.recommended.threshold == rank - 1


def test_the_risk_is_shared_among_the_models_and_too_few_cases_promise_nothing():
    scores = [*range(29), *np.linspace(-99.5, 9.5, 100)]
    frame = pd.DataFrame({"y": [1] * 29 + [0] * 100, "a": scores, "b": scores})
    result = isoline.evaluate(frame, label="y", scores=["a", "b"], min_recall=0.9)
    assert (result.recommended.model, result.recommended.beats_no_model) == (None, False)
    assert result.verdict.startswith("No rule can be shown to meet the targets with 95% confidence.")
    assert "about 190 cases" in result.verdict
    assert result.models["best.threshold"].tolist() == [2, 2]
    for confidence, threshold in ((None, 2), ("80%", 0)):
        lowered = isoline.evaluate(frame, label="y", scores=["a", "b"], min_recall=0.9, confidence=confidence)
        assert lowered.recommended.threshold == threshold


@pytest.mark.parametrize("seed", range(5))
def test_a_promised_precision_passes_its_exact_test(seed):
    best = isoline.evaluate(
        frame := cases(seed, 600), label="y", scores="a", min_precision=0.7, resamples=0
    ).recommended
    flagged = frame.y[frame.a >= best.threshold]
    assert stats.binomtest(flagged.sum(), len(flagged), 0.7, alternative="greater").pvalue <= 0.025


@pytest.mark.parametrize("weight", [None, "w"])
def test_the_calibration_line_matches_a_general_optimiser(weight):
    frame = cases(1)
    found = evaluated(frame, weight=weight)["models"][0]["calibration"]
    logits, weights = special.logit(frame.a), frame.w if weight else np.ones(len(frame))

    def fitted(line, start):
        return optimize.minimize(
            lambda c: weights @ np.logaddexp(0, (1 - 2 * frame.y) * line(c)), start, tol=1e-7
        )

    slope = fitted(lambda c: c[0] + c[1] * logits, [0, 1]).x
    assert found["slope"] == pytest.approx(slope[1], abs=1e-5)
    assert found["intercept"] == pytest.approx(fitted(lambda c: c[0] + logits, [0]).x[0], abs=1e-5)
    assert found["observed_over_expected"] == pytest.approx(weights @ frame.y / (weights @ frame.a))
    if weight is None:
        terms, p = (
            np.array([np.ones(len(frame)), logits]),
            special.expit(slope[0] + slope[1] * logits).to_numpy(),
        )
        error = np.linalg.inv(terms * p * (1 - p) @ terms.T)[1, 1] ** 0.5
        assert found["slope_ci"] == pytest.approx(
            [slope[1] - 1.96 * error, slope[1] + 1.96 * error], abs=1e-4
        )


@pytest.mark.parametrize("live", [None, Fraction(1, 10)])
def test_net_benefit_cuts_probabilities_where_their_live_odds_say(live):
    frame = cases(2).assign(b=lambda each: (each.b * 20).round())
    here = frame.y.mean()
    prevalence = float(live or here)
    odds = frame.a / (1 - frame.a) * prevalence / (1 - prevalence) * (1 - here) / here
    probabilities, points = (each["net_benefit"][24] for each in evaluated(frame, prevalence=live)["models"])

    def benefit(flagged):
        return prevalence * flagged[frame.y == 1].mean() - (1 - prevalence) * flagged[frame.y == 0].mean() / 3

    assert probabilities == pytest.approx({"at": 0.25, "value": benefit(odds >= 1 / 3 - 1e-12)})
    assert points["value"] == pytest.approx(max(benefit(frame.b >= cut) for cut in range(22)))


@pytest.mark.parametrize("seed", range(20))
def test_forward_rounds_learn_only_from_the_past_and_from_other_groups(seed):
    random = np.random.default_rng(seed)
    times = np.where(random.random(200) < 0.05, np.nan, random.integers(-9, 30, 200))
    groups = random.integers(0, 40, 200) if seed % 2 else None
    rounds = forward_rounds(times, groups, 5)
    scored = np.concatenate([own for _, own in rounds])
    assert len(set(scored)) == len(scored) > 140
    for learned, own in rounds:
        assert times[learned].max() < times[own].min()
        assert groups is None or not set(groups[learned]) & set(groups[own])
