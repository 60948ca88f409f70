from itertools import combinations, product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsOneClassifier
from sklearn.preprocessing import StandardScaler

from engine.evaluation.losses import Loss
from engine.learning.classification.class_regression import fit_classes
from engine.learning.classification.code_checks import Defect, cascade_order, check
from engine.learning.classification.code_fitting import fit_columns
from engine.learning.classification.codes import Code, Scheme, preset
from engine.learning.classification.decoding import (
    Decoding,
    DecodingRule,
    loss_distances,
    vote_distances,
    winners,
)
from engine.learning.classification.estimators import fit
from engine.learning.classification.learners import Learner
from engine.learning.features import Features
from engine.learning.folds import Cases
from engine.progress import no_progress
from engine.refusal import Refusal

VOTING, CASCADE = Decoding(DecodingRule.VOTING), Decoding(DecodingRule.CASCADE)


def numbered(size):
    return tuple(str(place + 1) for place in range(size))


def code_of(words):
    return Code(numbered(len(words.split())), tuple(words.split()))


def chosen(code, decoding, *outputs):
    return (np.flatnonzero(winners(code, decoding, np.array([outputs], dtype=float))[0]) + 1).tolist()


@pytest.mark.parametrize(
    ("scheme", "words"),
    [
        (Scheme.ONE_VS_REST, "+-- -+- --+"),
        (Scheme.FIXED_ORDER, "+0 -+ --"),
        (Scheme.ONE_VS_ONE, "++0 -0+ 0--"),
        (Scheme.ASYMMETRIC, "+-+-00 -+00+- 00-+-+"),
        (Scheme.EXHAUSTIVE, "+++ --+ -+-"),
    ],
)
def test_the_schemes_for_three_classes(scheme, words):
    assert preset(scheme, numbered(3)).words == tuple(words.split())


@pytest.mark.parametrize("scheme", [Scheme.DENSE, Scheme.SPARSE])
@pytest.mark.parametrize("size", [2, 3, 4, 7, 30, 100])
def test_random_codes_are_always_faultless(scheme, size):
    assert all(
        check(preset(scheme, numbered(size), seed)).faults == () for seed in range(3 if size < 8 else 1)
    )


def test_the_exhaustive_code_is_as_published_and_has_a_limit():
    checked = check(preset(Scheme.EXHAUSTIVE, numbered(5)))
    assert (checked.least_distance, checked.survives, checked.faults) == (8, 3, ())
    with pytest.raises(Refusal, match="10,000 columns"):
        preset(Scheme.EXHAUSTIVE, numbered(100))


@pytest.mark.parametrize(
    ("words", "faults"),
    [
        ("++- +-+ ++-", {(Defect.EQUAL_ROWS, (0, 2)), (Defect.ONE_SIDED, (0,)), (Defect.OPPOSITE, (1, 2))}),
        ("++ -- 00", {(Defect.UNUSED_CLASS, (2,)), (Defect.REPEATED, (0, 1))}),
        ("+0 0+ --", {(Defect.UNOPPOSED, (0, 1))}),
    ],
)
def test_faults_are_found_with_their_places(words, faults):
    assert {(each.defect, each.places) for each in check(code_of(words)).faults} == faults


def test_opposite_columns_are_meant_in_the_asymmetric_scheme():
    assert check(preset(Scheme.ASYMMETRIC, numbered(4))).faults == ()


@pytest.mark.parametrize("seed", range(40))
def test_what_a_code_survives_matches_trying_every_word(seed):
    random = np.random.default_rng(seed)
    signs = random.choice([-1, 1, 0] if seed % 2 else [-1, 1], (3, int(random.integers(2, 10))))
    words = np.array(list(product((-1, 1), repeat=signs.shape[1])))
    distances = ((1 - words[:, None] * signs) / 2).sum(axis=2)
    fatal = [
        (words[distances[:, true] >= np.delete(distances, true, 1).min(axis=1)] * signs[true] < 0)
        .sum(axis=1)
        .min()
        for true in range(3)
    ]
    assert check(Code.of(numbered(3), signs.astype(np.int8))).survives == min(fatal) - 1


def test_the_worked_votes():
    assert vote_distances(code_of("+-- -+- --+"), np.array([[1.0, -1, -1]])).tolist() == [[0, 2, 2]]
    assert vote_distances(code_of("++0 -0+ 0--"), np.ones((1, 3))).tolist() == [[0.5, 1.5, 2.5]]


def test_a_three_way_tie_is_settled_by_the_scores_and_by_nothing_else():
    code, scores = code_of("++0 -0+ 0--"), (0.2, -1.5, 0.4)
    assert vote_distances(code, np.array([scores])).tolist() == [[1.5] * 3]
    assert loss_distances(code, np.array([scores]), Loss.EXPONENTIAL)[0] == pytest.approx(
        [6.300420, 2.891723, 2.714955]
    )
    assert chosen(code, Decoding(), *scores) == chosen(code, VOTING, *scores) == [3]
    assert chosen(code, Decoding(DecodingRule.LOSS, Loss.ZERO_ONE), *scores) != [1, 2, 3]
    assert chosen(code, VOTING, 1, -1, 1) == chosen(code, Decoding(), 1, -1, 1) == [1, 2, 3]


def test_the_cascade_can_differ_from_the_nearest_word():
    code = preset(Scheme.FIXED_ORDER, numbered(5))
    assert (chosen(code, VOTING, 1, -1, -1, 1), chosen(code, CASCADE, 1, -1, -1, 1)) == ([4], [1])
    assert chosen(code, CASCADE, -1, -1, -1, -1) == [5]
    assert (cascade_order(code_of("-- +0 -+")), cascade_order(code_of("++0 -0+ 0--"))) == ([1, 2, 0], None)


def test_huge_scores_neither_warn_nor_spoil_other_classes():
    assert chosen(code_of("++0 -0+ 0--"), Decoding(), 1e5, 1e5, -1e5) == [1]


def test_one_vs_one_columns_match_scikit_learns():
    random = np.random.default_rng(0)
    y = np.arange(200) % 4
    x = random.normal(size=(200, 3)) + y[:, None] * (0.5, -0.3, 0)
    features = Features.of_numbers(x)
    model = fit_columns(
        Learner.LOGISTIC,
        {},
        preset(Scheme.ONE_VS_ONE, numbered(4)).signs,
        0,
        Cases(np.arange(200), features, y, 4),
        no_progress,
    )
    scaled = StandardScaler().fit_transform(x)
    peers = OneVsOneClassifier(LogisticRegression()).fit(scaled, y).estimators_
    assert len(peers) == len(list(combinations(range(4), 2)))
    assert model(features) == pytest.approx(
        -np.column_stack([each.decision_function(scaled) for each in peers]), abs=1e-3
    )


@pytest.mark.parametrize("names", [(0, 1), (1, 0)])
def test_a_tied_vote_of_neighbours_goes_to_the_nearer(names):
    cases = Cases(np.arange(3), Features.of_numbers(np.array([[3.0], [6], [99]])), np.array([*names, 2]), 3)
    assert (
        fit(Learner.KNN, {"neighbours": 2}, cases, 0, no_progress)(
            Features.of_numbers(np.array([[4.0]]))
        ).argmax()
        == names[0]
    )


def test_one_regression_on_codes_picks_the_class_that_is_not_there():
    x, classes = np.array([0.0] * 5 + [1.0] * 3), np.array([0, 0, 0, 2, 2, 1, 1, 1])
    fits = fit_classes(x, classes, 3, None, None)
    assert fits.at(np.zeros(1))[0] == pytest.approx([0.6, 0, 0.4, -0.2])
    assert [int(merits(np.zeros(1)).argmax()) for merits in (fits.own_merits, fits.code_merits)] == [0, 1]


def test_polynomial_fits_to_0_and_1_match_numpys():
    random = np.random.default_rng(0)
    x, classes = random.normal(size=50), random.integers(0, 3, 50)
    expected = np.column_stack([np.polyval(np.polyfit(x, classes == each, 2), x) for each in range(3)])
    assert fit_classes(x + 2000, classes, 3, None, 2).at(x + 2000)[:, :3] == pytest.approx(expected)
