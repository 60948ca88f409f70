from fractions import Fraction

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from engine.learning.neighbours.convergence import compare_learners, least_distance, scan
from engine.learning.neighbours.cubes import Cubes, cube_side
from engine.learning.neighbours.knn import Neighbours
from engine.learning.regression.truths import GRID, Truth
from engine.learning.row_samples import fingerprints, nameless, some_of


def column(*values):
    return np.array(values, dtype=float)[:, None]


def unweighted(places, targets, classes=0, scaled=True):
    return Neighbours(places, targets, np.ones(len(targets)), classes, scaled=scaled)


def by_hand(places, targets, weights, query, k, classes):
    """In whole numbers and fractions."""
    squares = ((places - query) ** 2).sum(axis=1).astype(int)
    reach = sorted(squares)[k - 1]
    share = Fraction(k - int((squares < reach).sum()), int((squares == reach).sum()))
    rows = [
        (s, int(t), int(w) * (1 if s < reach else share))
        for s, t, w in zip(squares, targets, weights, strict=True)
        if s <= reach
    ]
    mass = Fraction(sum(weight for *_, weight in rows))
    if not classes:
        return float(sum(t * weight for _, t, weight in rows) / mass)
    merits = [
        [sum(w for s, t, w in rows if t == code and s <= up_to) for up_to in (reach, *sorted(squares))]
        for code in range(classes)
    ]
    return [float(each[0] / mass) * (each == max(merits)) for each in merits]


@pytest.mark.parametrize("codes", [(0, 1), (1, 0)])
def test_a_tied_vote_goes_to_the_nearer_whatever_the_names(codes):
    model = unweighted(column(3, 6), np.array(codes, dtype=float), 2)
    assert np.flatnonzero(model.predict(column(4), 2)[0]).tolist() == [codes[0]]


def test_unscaled_timestamps_keep_their_nearest():
    model = unweighted(1.7e9 + column(0, 3, 10), np.arange(3.0), 3, scaled=False)
    assert model.predict(1.7e9 + column(2), 1).tolist() == [[0, 1, 0]]


def test_decimals_that_are_equally_far_tie():
    assert unweighted(column(0.1, 0.3, 9), np.array([0.0, 1, 7])).predict(column(0.2), 1).tolist() == [0.5]


@pytest.mark.parametrize("classes", [0, 3])
@pytest.mark.parametrize("seed", range(6))
def test_ties_on_a_lattice_match_brute_force(seed, classes):
    random = np.random.default_rng(seed)
    places, targets = random.integers(0, 5, (30, 2)) * 2.0, random.integers(0, 3, 30).astype(float)
    queries, k = random.integers(0, 9, (25, 2)).astype(float), (1, 2, 3, 4, 8, 29)[seed]
    weights = random.integers(1, 4, 30) ** (seed % 2) * 1.0
    model, rows = Neighbours(places, targets, weights, classes, scaled=False), np.arange(30)
    expected = [by_hand(places, targets, weights, query, k, classes) for query in queries]
    np.testing.assert_allclose(model.predict(queries, k), expected, atol=1e-12)
    expected = [
        by_hand(*(each[rows != row] for each in (places, targets, weights)), places[row], k, classes)
        for row in rows
    ]
    np.testing.assert_allclose(model.held_out(rows, k), expected, atol=1e-12)


def test_scaled_features_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    places, queries = random.normal(size=(2, 200, 2)) * (1, 500)
    targets, spreads = places[:, 0] + random.normal(size=200), places.std(axis=0)
    peer = KNeighborsRegressor(7).fit(places / spreads, targets)
    np.testing.assert_allclose(
        unweighted(places, targets).predict(queries, 7), peer.predict(queries / spreads)
    )
    peer = KNeighborsClassifier(7).fit(places / spreads, targets > 0)
    answers = unweighted(places, 1.0 * (targets > 0), 2).predict(queries, 7)
    assert answers.argmax(axis=1).tolist() == peer.predict(queries / spreads).tolist()


def test_many_rows_with_a_feature_of_few_values_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    places = np.column_stack((random.normal(size=6000), np.append(random.integers(0, 3, 5998), [4, 4])))
    targets, queries = random.normal(size=6000), random.uniform(-1, 5, (100, 2))
    expected = KNeighborsRegressor(7).fit(places, targets).predict(queries)
    np.testing.assert_allclose(unweighted(places, targets, scaled=False).predict(queries, 7), expected)


def test_a_sample_depends_on_neither_the_order_of_rows_nor_the_names_of_classes():
    random = np.random.default_rng(0)
    x, classes, order = random.integers(0, 4, 500) * 1.0, random.integers(0, 3, 500), random.permutation(500)

    def drawn(x, classes, names):
        rows = some_of(fingerprints((x, nameless(names[classes], [x])), 500), 60, 1)
        return list(zip(x[rows], classes[rows], strict=True))

    assert drawn(x, classes, np.arange(3)) == drawn(x[order], classes[order], np.array([2, 0, 1]))
    assert len(set(drawn(x, classes, np.arange(3)))) > 9


def test_neighbours_approach_the_truth_and_a_line_does_not():
    few, many = (compare_learners(Truth.SINE, 0.3, size, 1, 0) for size in (50, 20_000))
    assert many.lazy.distance < few.lazy.distance / 3
    limit = (1 / 2 - 3 / np.pi**2) ** 0.5
    assert least_distance(Truth.SINE, 1) == pytest.approx(limit, rel=1e-3)
    assert many.polynomial.distance == pytest.approx(limit, rel=1e-2)
    np.testing.assert_allclose(scan(few.x, few.y, few.k, GRID), few.indexed.curve)


def test_the_cube_is_measured_as_the_formula_says_on_uniform_data_and_smaller_on_a_line():
    table = np.random.default_rng(0).random((2000, 5))
    assert Cubes(table * 40, np.ones(2000)).side(Fraction(1, 10)) == pytest.approx(
        cube_side(0.1, 5), abs=0.015
    )
    assert Cubes(table[:, [0] * 5], np.ones(2000)).side(Fraction(1, 10)) == pytest.approx(0.1, abs=0.015)


def test_weights_that_undo_a_lopsided_sample_give_the_uniform_cube():
    table = np.random.default_rng(0).random((2000, 2)) ** 2
    sides = [
        Cubes(table, each).side(Fraction(1, 10)) for each in (np.sqrt(table).prod(axis=1), np.ones(2000))
    ]
    assert sides[1] + 0.03 < sides[0] == pytest.approx(cube_side(0.1, 2), abs=0.02)
