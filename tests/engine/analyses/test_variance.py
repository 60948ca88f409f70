import numpy as np
import pytest

from engine.analyses.bias_variance import analysis as variance
from engine.analyses.bias_variance.edits import choose_column, choose_truth
from engine.analyses.bias_variance.settings import VarianceSettings
from engine.analyses.regression.settings import RegressionSettings
from engine.charts import Pointer
from engine.data.roles import Roles
from engine.export.contents import reported
from engine.export.report import render_report
from engine.gestures import Drag, Nudge
from engine.learning.regression.bias_variance import bootstrap, split
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.points import Points
from engine.learning.regression.truths import Truth
from engine.progress import Cancelled, no_progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.decision import ResamplingSettings
from engine.refusal import Refusal
from engine.storage.codec import decode, encode
from tests.helpers import example, features_project, respond, texts


def known(**settings):
    return Project().with_settings(VarianceSettings(**{"samples": 12, **settings}))


def on_data(x, y, **settings):
    project = known(**settings).with_data(Data(features_project(y=y, x=x).dataset))
    return choose_column(RegressionSettings.target, project, "y")


def noisy(size, seed=0):
    random = np.random.default_rng(seed)
    x = random.integers(1970, 2020, size) * 1.0
    return x, np.sin(x / 8) + random.normal(0, 0.3, size)


def test_the_worked_example():
    parts = split(np.array([[0.2], [0.4], [0.9]]), np.array([0.7]))
    assert (parts.squared_bias.item(), parts.variance.item()) == pytest.approx((1 / 25, 13 / 150))


def experiment_of(project, progress=no_progress):
    return variance.ANALYSIS.result(project, progress).experiment


@pytest.mark.parametrize("x", [0.25, 0.3137])
@pytest.mark.parametrize("form", [Form.POLYNOMIAL, Form.NEIGHBOURS])
def test_bias_squared_plus_variance_is_the_expected_squared_error(form, x):
    samples = [Truth.SINE.sample(0.3, 30, 0, number) for number in range(12)]
    if form is Form.POLYNOMIAL:
        predicted = np.array([np.polyval(np.polyfit(*sample, 3), x) for sample in samples])
    else:
        predicted = np.array([ys[np.argsort(np.abs(xs - x))[:3]].mean() for xs, ys in samples])
    errors = experiment_of(known(form=form)).spot(3, x).errors
    assert errors.variance == pytest.approx(predicted.var())
    assert errors.squared_bias + errors.variance == pytest.approx(
        np.mean((predicted - np.sin(2 * np.pi * x)) ** 2)
    )
    assert errors.noise == pytest.approx(0.09)


def test_a_constant_has_the_variance_that_theory_gives():
    errors = experiment_of(
        known(truth=Truth.LINE, noise=0.5, size=4, samples=300, form=Form.NEIGHBOURS)
    ).overall(4)
    assert errors.squared_bias == pytest.approx(1 / 3, rel=0.03)
    assert errors.variance == pytest.approx((1 / 3 + 0.25) / 4, rel=0.2)


@pytest.mark.parametrize("weight", [None, "w"])
def test_on_data_each_fit_is_judged_on_the_rows_that_it_did_not_see(weight):
    x, y = noisy(40)
    weights = np.where((x > 2000) & bool(weight), 9.0, 1.0)
    project = on_data(x, y).with_data(
        Data(features_project(y=y, x=x, w=weights).dataset, Roles(weight=weight))
    )
    project = choose_column(
        RegressionSettings.feature, choose_column(RegressionSettings.target, project, "y"), "x"
    )
    order = [np.flatnonzero(y == each)[0] for each in variance.ANALYSIS.result(project).points.points.y]
    x, y, weights = x[order], y[order], weights[order]
    samples, unseen = bootstrap(Points(x, y, weights), 40, 12, 0)
    assert all((np.isin(y, own.y) != lacks).all() for own, lacks in zip(samples, unseen, strict=True))
    squares = np.array(
        [(np.polyval(np.polyfit(own.x, own.y, 1, w=own.weights**0.5), x) - y) ** 2 for own in samples]
    )
    expected = np.average(
        np.ma.array(squares, mask=~unseen).mean(axis=0), weights=weights * unseen.any(axis=0)
    )
    assert experiment_of(project).overall(1).total == pytest.approx(expected)
    rows = texts(variance.ANALYSIS.run(project).table("error parts"))
    assert [row[0] for row in rows] == ["Bias² + noise", "Variance", "Expected error"]


def test_a_large_file_is_sampled_whatever_its_order_and_by_the_seed():
    x, y = noisy(3000)
    found = [
        variance.ANALYSIS.run(ResamplingSettings.seed.set(on_data(x[::step], y[::step]), seed))
        for step, seed in ((1, 0), (-1, 0), (1, 1))
    ]
    first, turned, reseeded = ([texts(table) for table in each.tables] for each in found)
    assert first == turned != reseeded
    assert "It uses a random 2,000 of the 3,000 rows." in found[0].notes


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ([1], [2], "has 1 such row"),
        ([3] * 9, range(9), '"x" is the same in every row'),
        (range(9), [3] * 9, '"y" is the same in every row'),
        ([np.nan] * 9, range(9), "has 0 such rows"),
        (range(9), [np.nan] * 9, "has 0 such rows"),
        (list("abcabcabc"), range(9), "no other column of numbers"),
        (range(9), [1e200] * 9, "larger unit"),
    ],
)
def test_data_that_cannot_be_used_says_why(x, y, words):
    project = on_data(list(x), list(y))
    assert words in variance.ANALYSIS.run(project).invitation.text
    assert variance.controls(project, variance.ANALYSIS.result(project)).target == "y"
    assert respond(variance.ANALYSIS, project, Nudge("x", 1, 0)) is project
    assert variance.ANALYSIS.run(choose_truth(project, Truth.STEP)).charts


@pytest.mark.parametrize("form", Form)
def test_the_extremes_are_finite_and_stated(form):
    for project in (
        known(form=form, size=2, samples=2, noise=0, degree=15, steps=30, k=1000, at=7),
        on_data(
            1.7e9 + np.array([0, 1, 2, 3, 4, 1e9]),
            [1e99, 0, 1, 2, 3, -1e99],
            form=form,
            degree=15,
            steps=30,
            k=9,
            data_size=99,
        ),
    ):
        found = variance.ANALYSIS.run(project)
        assert all(np.isfinite(mark.y).all() for chart in found.charts for mark in chart.marks)
        assert "too few for" in found.notes[-1]


def test_the_headline_names_the_simplest_best_and_the_cause():
    assert "degree 2 would cut" in variance.ANALYSIS.run(known(truth=Truth.PARABOLA, noise=0)).headline
    assert variance.ANALYSIS.run(known()).headline.startswith("Degree 1 underfits (high bias)")
    wild = variance.ANALYSIS.run(known(degree=14))
    assert wild.headline.startswith("Degree 14 overfits (high variance)")
    assert "inflates bias²" in wild.notes[0]


def test_the_darts_are_off_centre_by_the_bias_and_scattered_by_the_variance():
    board, errors = (
        variance.ANALYSIS.run(known()).chart("dartboard"),
        experiment_of(known()).spot(1, 0.25).errors,
    )
    darts = 0.25 * np.array([board.marks[-1].x, board.marks[-1].y])
    assert (darts.mean(axis=1) ** 2).sum() == pytest.approx(errors.squared_bias)
    assert darts.var(axis=1).sum() == pytest.approx(errors.variance)


def test_cancelled_work_leaves_nothing_half_done():
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        experiment_of(project := known(size=17), cancel)
    shares = []
    experiment = experiment_of(project, shares.append)
    assert (shares[0], max(shares) > 0.5) == (0, True)
    assert experiment is experiment_of(project)


def test_it_is_saved_and_reported_once_it_is_used():
    assert not variance.ANALYSIS.in_report(Project())
    experiment_of(known())
    at = Pointer(0.6012, 0, 0.002, 0.01)
    project = respond(variance.ANALYSIS, known(), Drag("x", at, at))
    assert project.settings(VarianceSettings).at == 0.6
    assert decode(VarianceSettings, encode(project.settings(VarianceSettings))) == project.settings(
        VarianceSettings
    )
    with pytest.raises(Refusal, match="out of range"):
        VarianceSettings(size=0)
    assert variance.ANALYSIS.run(project).headline.encode() in render_report(project, "html", no_progress)


def test_groups_are_drawn_whole_and_judge_only_the_fits_that_lack_them():
    groups = np.random.default_rng(0).integers(12, size=60) * 3
    samples, unseen = bootstrap(Points.unweighted(np.arange(60.0), groups * 1.0), 40, 10, 0, groups)
    for sample, lacks in zip(samples, unseen, strict=True):
        rows, own = sample.x, sample.y
        assert len(rows) == 40
        assert (lacks == ~np.isin(groups, own)).all()
        assert set(np.flatnonzero(groups == own[0])) <= set(rows)


def test_the_lesson_s_key_figures_add_up():
    bias, spread, noise, total = (
        float(each.value) for each in variance.ANALYSIS.run(example("variance")).key_figures
    )
    assert bias == pytest.approx(1 / 2 - 3 / np.pi**2, abs=0.01)  # What the best line leaves of sin 2πx.
    assert (noise, bias + spread + noise) == pytest.approx((0.3**2, total), abs=0.001)


def test_a_report_on_data_has_no_known_function():
    project = on_data(*noisy(40))
    assert variance.ANALYSIS in reported(project)
    assert variance.ANALYSIS not in reported(choose_truth(project, Truth.SINE))
    assert all(chart.caption for chart in variance.ANALYSIS.report(project).charts)
