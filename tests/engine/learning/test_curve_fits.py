from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from sklearn import metrics
from sklearn.neighbors import KNeighborsRegressor

from engine.evaluation.regression_errors import Actuals, binned_sums, error_terms
from engine.learning.regression.curve_fits import Form, family_of
from engine.learning.regression.linear_terms import Columns, LinearFit
from engine.learning.regression.points import Points
from engine.learning.regression.surfaces import Bowl, Stationary, example_wave

X, Y = np.array([1.0, 2.5, 4.1, 6.1, 7.9]), np.array([1.2, 2.0, 3.7, 4.6, 7.0])
seeds = pytest.mark.parametrize("seed", range(6))


def points(seed, size=12, ties=True):
    rng = np.random.default_rng(seed)
    return (rng.integers(0, 9, size) * 1.0 if ties else rng.normal(size=size)), rng.normal(size=size)


def exact_fit(rows, y):
    """The fitted values, from the normal equations in fractions."""
    design, y = np.array([[Fraction(v) for v in row] for row in rows]), np.array([*map(Fraction, y)])
    system = np.column_stack((design.T @ design, design.T @ y))
    for n in range(len(system)):
        system[n] = system[n] / system[n, n]
        for other in set(range(len(system))) - {n}:
            system[other] = system[other] - system[other, n] * system[n]
    return (design @ system[:, -1]).astype(float)


def family(form, x, y, most, weights=None):
    return family_of(form, Points.unweighted(x, y) if weights is None else Points(x, y, weights), most)


def held_out(form, x, y, complexity, weights=None):
    return family(form, x, y, complexity, weights).held_out([complexity])(np.arange(len(x)))[0]


@pytest.mark.parametrize(
    ("degree", "sse", "left_out", "at_ten"),
    [
        (1, 0.570766, 0.4004, 8.3404),
        (2, 0.386523, 0.6480, 9.3026),
        (3, 0.290611, 8.3717, 11.1351),
        (4, 0, np.nan, 22.7323),
    ],
)
def test_the_five_points(degree, sse, left_out, at_ten):
    curve = family(Form.POLYNOMIAL, X, Y, 4).curve(degree)
    assert (curve.parameters, curve.is_unique) == (degree + 1, True)
    assert ((curve(X) - Y) ** 2).sum() == pytest.approx(sse, abs=1e-6)
    mse = ((held_out(Form.POLYNOMIAL, X, Y, degree) - Y) ** 2).mean()
    assert mse == pytest.approx(left_out, abs=1e-4, nan_ok=True)
    assert curve(np.array([10.0]))[0] == pytest.approx(at_ten, abs=1e-4)
    assert curve.coefficients() == pytest.approx(np.polyfit(X, Y, degree)[::-1])


def test_degree_five_has_no_unique_fit_and_five_steps_match_all():
    assert not family(Form.POLYNOMIAL, X, Y, 5).curve(5).is_unique
    steps = family(Form.STEPS, X, Y, 6)
    assert (steps.curve(5).parameters, steps.curve(5).is_unique, steps.curve(6).is_unique) == (9, True, False)
    assert steps.curve(5)(X) == pytest.approx(Y)


@pytest.mark.parametrize(
    "x",
    [2000.0 + np.arange(25), 1.7e9 + 60 * np.arange(25), 2.0 ** np.arange(25) / 1e5, np.r_[0:23, 1e6, 1e6]],
)
def test_polynomials_are_right_on_years_timestamps_and_skewed_numbers(x):
    y = np.random.default_rng(0).normal(size=25)
    expected = exact_fit([[Fraction(v) ** n for n in range(7)] for v in x], y)
    assert family(Form.POLYNOMIAL, x, y, 6).curve(6)(x) == pytest.approx(expected, abs=1e-8)


@seeds
@pytest.mark.parametrize(
    ("form", "complexity"),
    [(Form.POLYNOMIAL, 2), (Form.STEPS, 3), (Form.NEIGHBOURS, 1), (Form.NEIGHBOURS, 4)],
)
def test_held_out_is_fitting_without_each_point_in_any_order(seed, form, complexity):
    x, y = points(seed)
    weights = np.random.default_rng(seed).gamma(1, size=len(x)) ** (seed % 2)
    expected = [
        family_of(form, Points(x, y, weights).take(np.arange(len(x)) != n), complexity).curve(complexity)(x)[
            n
        ]
        for n in range(len(x))
    ]
    assert held_out(form, x, y, complexity, weights) == pytest.approx(expected)
    assert held_out(form, x[::-1], y[::-1], complexity, weights[::-1])[::-1] == pytest.approx(expected)


@pytest.mark.parametrize("spread", [0.1, 2.5])
def test_polynomials_on_many_skewed_points_leave_residuals_that_no_power_explains(spread):
    random = np.random.default_rng(0)
    x, weights = random.lognormal(0, spread, 30_000), random.gamma(1, size=30_000)
    y = np.log(x) + random.normal(size=len(x))
    residuals = y - family(Form.POLYNOMIAL, x, y, 12, weights).curves([12])(x)[0]
    # An orthonormal basis of the weighted polynomials, on all the points.
    basis = [np.sqrt(weights / weights.sum())]
    for _ in range(12):
        basis.append(np.linalg.qr(np.column_stack((*basis, x * basis[-1])))[0][:, -1])
    assert np.array(basis) @ (residuals * np.sqrt(weights)) == pytest.approx(np.zeros(13), abs=1e-5)


@seeds
def test_steps_are_the_optimum(seed):
    x, y = points(seed)
    weights = np.arange(1.0, 13) ** (seed % 3)

    def error(cuts):
        parts = [(x >= low) & (x < high) for low, high in pairwise([-1, *cuts, 99])]
        return sum(weights[own] @ (y[own] - np.average(y[own], weights=weights[own])) ** 2 for own in parts)

    for steps in (1, 2, 3, 4):
        least = min(map(error, combinations(np.unique(x)[1:], steps - 1)))
        assert weights @ (family(Form.STEPS, x, y, 4, weights).curve(steps)(x) - y) ** 2 == pytest.approx(
            least
        )


@seeds
def test_running_means_match_a_peer(seed):
    (x, y), at = points(seed, 40, ties=False), np.linspace(-4, 4, 33)
    weights = np.arange(1.0, 41) ** (seed % 2)
    nearest = KNeighborsRegressor(seed + 1).fit(x[:, None], y).kneighbors(at[:, None])[1]
    expected = np.average(y[nearest], axis=1, weights=weights[nearest])
    assert family(Form.NEIGHBOURS, x, y, 1, weights).curve(seed + 1)(at) == pytest.approx(expected)


def test_neighbours_that_tie_share_the_last_place():
    means = family(Form.NEIGHBOURS, np.array([0.1, 0.3, 0.3]), np.array([0.0, 3, 6]), 1)
    assert means.curve(1)(np.array([0.2, 0.1])) == pytest.approx([3, 0])
    assert means.curve(2)(np.array([0.1])) == pytest.approx([2.25])


@pytest.mark.parametrize("offset", [0, 2000, 1.7e9])
def test_chosen_powers_match_exact_arithmetic(offset):
    rng = np.random.default_rng(1)
    a, b, y = offset + rng.integers(-20, 20, 30) * 1.0, offset + rng.normal(size=30), rng.normal(size=30)
    expected = exact_fit([[1, p, Fraction(q) ** 2, Fraction(p) ** 4] for p, q in zip(a, b, strict=True)], y)
    fit = LinearFit(Columns([a, b]), [(1, 4), (2,)], y, np.ones(30))
    assert fit(Columns([a, b])) == pytest.approx(expected, abs=1e-9)


def test_weighted_coefficients_and_held_out_predictions_with_a_category():
    rng = np.random.default_rng(2)
    x, codes, y = rng.normal(size=30), rng.integers(1, 4, 30).astype(np.int32), rng.normal(size=30)
    weights, design = rng.gamma(1, size=30), np.column_stack((x**0, x, x**3, codes == 2, codes == 3))

    def solved(weights):
        return np.linalg.solve(design.T * weights @ design, design.T * weights @ y)

    fit = LinearFit(Columns([x], [codes]), [(1, 3)], y, weights)
    constant, parts = fit.coefficients()
    assert [constant, *np.concatenate(parts)] == pytest.approx(solved(weights))
    expected = [design[n] @ solved(weights * (np.arange(30) != n)) for n in range(30)]
    assert fit.held_out(Columns([x], [codes]), y, weights) == pytest.approx(expected)


def test_columns_that_follow_from_each_other_have_no_unique_fit():
    fit = LinearFit(Columns([X, 1.8 * X + 32]), [(1,), (1,)], Y, np.ones(5))
    assert not fit.is_unique
    new = Columns([np.array([10.0, 10]), np.array([50.0, 0])])
    assert fit.determines(new).tolist() == [True, False]
    assert fit(new)[0] == pytest.approx(8.3404, abs=1e-4)


def test_errors_match_a_peer():
    predicted, actual = points(0, 50, ties=False)
    found = Actuals(50, 50, actual.mean(), actual.var()).errors(
        np.sum(error_terms(predicted - actual, 1), axis=1)
    )
    peers = (
        metrics.mean_squared_error,
        metrics.root_mean_squared_error,
        metrics.mean_absolute_error,
        metrics.r2_score,
    )
    assert [found.mse, found.rmse, found.mae, found.r2] == pytest.approx(
        [each(actual, predicted) for each in peers]
    )
    sums = binned_sums(X[None], Y, np.ones(5), np.array([[3.0]]))
    assert sums[:, 0] == pytest.approx(np.array([[2, 3], [3.5, 18.1], [3.2, 15.3]]))


def test_the_bowl_is_the_error_of_every_line():
    def error(place):
        return np.mean((place[0] + place[1] * X - Y) ** 2)

    bowl, design = Bowl.of(Points.unweighted(X, Y), 0), np.column_stack((X**0, X))
    slope = bowl.at(1, 2)
    assert slope.value == pytest.approx(error([1, 2]))
    assert slope.gradient == pytest.approx(approx_fprime([1, 2], error), rel=1e-5)
    assert slope.curvatures == pytest.approx(np.linalg.eigvalsh(2 * design.T @ design / 5))
    assert (bowl.at(*bowl.lowest).gradient, bowl.least) == ((0, 0), pytest.approx(0.570766 / 5))
    assert bowl.excess(*bowl.contour(3)) == pytest.approx([3] * 121)
    assert [*map(error, zip(*bowl.contour(3), strict=True))] == pytest.approx([bowl.least + 3] * 121)


def test_the_sine_has_every_kind_of_flat_point_rightly_named():
    wave, angles = example_wave(), np.linspace(0, 6.3, 90)
    assert {kind for *_, kind in wave.stationary} == set(Stationary)
    for *place, kind in wave.stationary:
        rises = wave.values(place + 1e-3 * np.column_stack((np.cos(angles), np.sin(angles)))) > wave.values(
            np.array(place)
        )
        assert ("minimum" if rises.all() else "saddle" if rises.any() else "maximum") in kind.value
    assert wave.stationary[0][:2] == pytest.approx((2, 1), abs=0.05)
    assert wave.descent(1.6, 0.5)[-1] == pytest.approx(wave.stationary[0][:2], abs=1e-4)
