"""Models compared by their losses on the same rows."""

import numpy as np
import pytest
from scipy import stats

from engine.evaluation.uncertainty.means import Units, mean_of
from engine.evaluation.uncertainty.paired_losses import compare_losses


def figures(found):
    return [
        *(each for mean in found.means for each in (mean.value, *mean.interval)),
        *(each for pair in found.pairs for each in (pair.difference, *pair.interval, pair.p)),
    ]


def some_losses(kind, rows=40, seed=0):
    errors = np.random.default_rng(seed).normal(size=(3, rows)) * [[1], [1.2], [2]]
    return list(errors**2 if kind == "squared" else (np.abs(errors) > 1).astype(float))


def test_equal_cases_get_the_paired_t_test_widened_on_the_side_of_the_longer_tail():
    losses = some_losses("squared")
    found = compare_losses(losses, Units.of(40))
    for pair in found.pairs:
        a, b = losses[pair.first], losses[pair.second]
        skewness = stats.skew(a / a.mean() - b / b.mean()) / 40**0.5
        reaches = np.array(stats.ttest_rel(a, b).confidence_interval()) - pair.difference
        reaches[int(skewness > 0)] *= 1 + 1.75 * abs(skewness)
        assert pair.interval == pytest.approx(pair.difference + reaches, rel=1e-5)
        end = abs(reaches[int(pair.difference < 0)])
        assert pair.p == pytest.approx(
            2 * stats.t.sf(stats.t.isf(0.025, 39) * abs(pair.difference) / end, 39)
        )
    assert found.between(2, 0).difference == pytest.approx(losses[2].mean() - losses[0].mean())


def test_error_rates_get_mcnemar_and_wilson():
    losses = some_losses("wrong")
    found = compare_losses(losses, Units.of(40))
    gaps = losses[0] - losses[2]
    assert found.between(0, 2).p == pytest.approx(
        stats.binomtest(int((gaps > 0).sum()), int((gaps != 0).sum())).pvalue
    )
    peer = stats.binomtest(int(losses[0].sum()), 40).proportion_ci(method="wilson")
    assert found.means[0].interval == pytest.approx(tuple(peer))


@pytest.mark.parametrize("kind", ["squared", "wrong"])
def test_a_count_is_that_many_rows(kind):
    losses = some_losses(kind)
    counts = np.arange(40) % 4
    spelled_out = compare_losses([each.repeat(counts) for each in losses], Units.of(counts.sum()))
    assert figures(compare_losses(losses, Units.of(40, counts=counts))) == pytest.approx(figures(spelled_out))


@pytest.mark.parametrize("kind", ["squared", "wrong"])
def test_copies_within_a_group_and_the_scale_of_weights_change_nothing(kind):
    losses = some_losses(kind)
    groups = np.arange(40) // 3 * 2
    weights = np.arange(40) % 5 + 1
    once = compare_losses(losses, Units.of(40, weights, groups=groups))
    twice = compare_losses(
        [each.repeat(2) for each in losses], Units.of(80, 7 * weights.repeat(2), groups=groups.repeat(2))
    )
    assert figures(twice) == pytest.approx(figures(once))


def test_the_error_is_the_jackknife_over_groups():
    values = some_losses("squared")[0]
    groups, weights = np.arange(40) % 7, np.arange(40) % 5 + 1
    units = Units.of(40, weights, groups=groups)
    whole = np.average(values, weights=weights)
    without = np.array([np.average(values[groups != g], weights=weights[groups != g]) for g in range(7)])
    assert units.spread(units.parts(values))[0] == pytest.approx(
        np.sqrt(6 / 7 * ((without - whole) ** 2).sum())
    )


@pytest.mark.parametrize("models", [2, 10])
@pytest.mark.parametrize("freedom", [3, 1000])
def test_equal_models_are_seldom_told_apart(models, freedom):
    random = np.random.default_rng(1)
    trials = 400 if models == 2 else 60
    files = random.standard_t(freedom, size=(trials, models, 50)) ** 2
    told = sum(bool(compare_losses(list(each), Units.of(50)).beaten) for each in files)
    assert stats.binomtest(told, trials, 0.05, alternative="greater").pvalue > 0.05


def test_a_longer_tail_seldom_makes_a_winner_of_an_equal_model():
    random = np.random.default_rng(2)
    light, heavy = random.normal(size=(600, 200)) ** 2, random.standard_t(4, (600, 200)) ** 2 / 2
    told = sum(compare_losses(each, Units.of(200)).told_apart for each in zip(light, heavy, strict=True))
    by_t_test = np.sum(stats.ttest_rel(light, heavy, axis=1).pvalue < 0.05)
    chances = [stats.binomtest(each, 600, 0.05, alternative="greater").pvalue for each in (by_t_test, told)]
    assert chances[0] < 0.05 < chances[1]


def test_a_choice_made_on_other_rows_is_kept_and_can_be_shown_wrong():
    losses = some_losses("squared", 2000)
    assert compare_losses(losses, Units.of(2000)).told_apart
    found = compare_losses(losses, Units.of(2000), chosen=1)
    assert (found.best, found.ahead, found.beaten, found.told_apart) == (1, [0], [2], False)
    assert found.between(0, 2).p_holm is None


def test_too_little_evidence_names_no_winner():
    same = np.array([1.0, 0, 0, 0])
    found = compare_losses([same, same], Units.of(4))
    assert found.pairs[0].p == 1
    assert found.pairs[0].interval[0] < 0 < found.pairs[0].interval[1]
    assert compare_losses([same, same + np.array([9, 9.1, 9.2, 9])], Units.of(4)).tied == [1]
    assert compare_losses([same, same + 1], Units.of(4, groups=np.zeros(4, int))).pairs[0].p is None
    assert not compare_losses([same], Units.of(4)).told_apart


def test_huge_and_infinite_losses():
    losses = some_losses("squared")
    huge = compare_losses([each * 1e250 for each in losses], Units.of(40))
    assert huge.pairs[1].p == pytest.approx(compare_losses(losses, Units.of(40)).pairs[1].p)
    losses[0][0] = np.inf
    found = compare_losses(losses, Units.of(40))
    assert found.means[0].interval is None
    assert (found.pairs[0].p, found.best) == (None, 1)
    assert np.isfinite(mean_of(losses[0], Units.of(40, np.arange(40))).value)
