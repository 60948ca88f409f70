import math
from fractions import Fraction

import numpy as np
import pytest

from engine.evaluation.losses import Loss, cases_up_to, mean_losses
from engine.evaluation.ranking import Pairs, curve_of_groups, pairs_of, tie_bounds
from engine.evaluation.score_scales import ScoreScale, ScoreType, looks_like_probabilities
from engine.refusal import Refusal
from engine.typed_lists import parse_counts, parse_probabilities, parse_ranking, ranking_text
from tests.helpers import curve_of, random_case

AT_ZERO = ScoreScale(ScoreType.OTHER, 0)
SPAM_TREE = curve_of_groups([(20, 5), (10, 5), (20, 40)], [2, 1, -1])
BY_HAND = (
    lambda z: z <= 0,
    lambda z: max(0, 1 - z),
    lambda z: math.log2(1 + math.exp(-z)),
    lambda z: math.exp(-z),
    lambda z: (1 - z) ** 2,
)


def means(curve, scale=AT_ZERO):
    return list(mean_losses(curve, scale).means.values())


def test_the_spam_trees_mean_losses():
    assert means(SPAM_TREE) == pytest.approx([0.30, 0.65, 0.889679, 1.260030, 1.65], abs=1e-6)


def test_a_margin_of_zero_is_an_error():
    found = means(curve_of([1, 0, 0, 1], [2, -0.5, 1, 0]))
    assert found == pytest.approx([1 / 2, 7 / 8, 0.940426, 1.115037, 25 / 16], abs=1e-6)
    assert [loss.at(np.zeros(1))[0] for loss in Loss] == [1] * 5


def test_a_margin_of_minus_800_neither_crashes_nor_warns():
    assert means(curve_of([1], [-800])) == pytest.approx([1, 801, 1154.156033, math.inf, 801**2])


def test_certain_probabilities_have_infinite_margins():
    found = mean_losses(curve_of([1, 0, 1], [1, 0, 0.5]), ScoreScale(ScoreType.PROBABILITY))
    assert list(found.means.values()) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1 / 3, math.inf])
    assert found.infinite_margins == 2


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("sense", ScoreType)
def test_means_and_counts_match_a_plain_loop(seed, sense):
    random, sign = np.random.default_rng(seed), 1 - 2 * (seed % 2)
    labels, scores, counts = (
        random.integers(0, 2, 30),
        random.uniform(0.01, 0.99, 30),
        random.integers(1, 4, 30),
    )
    centred = {
        ScoreType.PROBABILITY: np.log(scores / (1 - scores)),
        ScoreType.FIT: 2 * scores - 1,
        ScoreType.OTHER: scores - 0.3,
    }
    margins = np.repeat(sign * (2 * labels - 1) * centred[sense], counts)
    curve, scale = curve_of(labels, scores, counts, lower=sign < 0), ScoreScale(sense, 0.3, sign)
    assert means(curve, scale) == pytest.approx([np.mean([loss(z) for z in margins]) for loss in BY_HAND])
    cuts = np.array([-5, -0.4, 0, 0.2, 9])
    assert cases_up_to(curve, scale, cuts).tolist() == [(margins <= cut).sum() for cut in cuts]


@pytest.mark.parametrize(
    ("scores", "lower", "expected"),
    [
        ([0, 0.4, 1], False, True),
        ([0, 1, 1], False, False),
        ([0.1, 0.4, 1.01], False, False),
        ([0.1, 0.4, 0.9], True, False),
    ],
)
def test_what_looks_like_probabilities(scores, lower, expected):
    assert looks_like_probabilities(curve_of([0, 1, 1], scores, lower=lower)) is expected


def test_the_spam_trees_ranking_error():
    assert pairs_of(SPAM_TREE) == Pairs(1300, 950, 250)
    assert pairs_of(SPAM_TREE).error == Fraction(725, 2500)


@pytest.mark.parametrize(
    ("typed", "error"),
    [("+ + − + + − − −", Fraction(1, 8)), ("-----+++", 1), ("(+ -)", Fraction(1, 2)), ("++", None)],
)
def test_typed_rankings(typed, error):
    groups = parse_ranking(typed)
    assert pairs_of(curve_of_groups(groups)).error == error
    assert parse_ranking(ranking_text(groups)) == groups


@pytest.mark.parametrize("seed", range(30))
def test_pairs_and_their_regions_match_brute_force(seed):
    labels, scores, counts = random_case(seed)
    curve, rows = (
        curve_of(labels, scores, counts),
        list(zip(labels, scores, counts or [1] * len(labels), strict=True)),
    )
    weighed = [((s > t) - (s < t), m * n) for y, s, m in rows for z, t, n in rows if y > z]
    expected = Pairs(*(sum(n for order, n in weighed if order == wanted) for wanted in (1, 0, -1)))
    assert pairs_of(curve) == expected
    worse, better = (np.trapezoid(y, x) for x, y in tie_bounds(curve, (0, 1), (0, 1)))
    assert (worse, better) == (expected.right, expected.right + expected.tied)


def test_pairs_of_huge_counts_do_not_overflow():
    assert pairs_of(curve_of_groups([(10**14, 10**14), (1, 0)])) == Pairs(0, 10**28, 10**14)


@pytest.mark.parametrize(
    ("parse", "text", "cause"),
    [
        (parse_ranking, "+ x -", '"x" is neither'),
        (parse_ranking, "+ (- +", "bracket"),
        (parse_ranking, "+" * 1001, "at most 1,000"),
        (parse_probabilities, "0.5 0.6", "add up to 1"),
        (parse_probabilities, "1", "one number for each class"),
        (parse_counts, "3 -1", "whole number"),
    ],
)
def test_a_bad_list_is_refused_by_its_cause(parse, text, cause):
    with pytest.raises(Refusal, match=cause):
        parse(text)


@pytest.mark.parametrize(
    "text", ["0.7,0.1,0.2", "[0.7, 0.1, 0.2]", "0,7 0,1 0,2", "70%,10%,20%", "7/10; 1 / 10; .2"]
)
def test_probabilities_as_people_type_them(text):
    assert parse_probabilities(text) == (Fraction(7, 10), Fraction(1, 10), Fraction(1, 5))
