from dataclasses import replace

import numpy as np
import pytest

from engine.analyses.clustering.features import profiles_of, space_inputs
from engine.analyses.regression import analysis as regression
from engine.analyses.regression.columns import point_inputs
from engine.analyses.regression.edits import (
    add_fit,
    change,
    choose_target,
    remove_fit,
    set_complexity,
    set_powers,
)
from engine.analyses.regression.settings import Fit, RegressionSettings, RegressionTab
from engine.catalog.set_aside import set_aside
from engine.data.roles import Roles
from engine.export.report import render_report
from engine.learning.regression.curve_fits import Form
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal
from engine.storage.files import load_project, save_project
from tests.helpers import click, example, features_project, texts


def project_of(**columns):
    return choose_target(
        replace(features_project(**columns), data=replace(features_project(**columns).data, roles=Roles())),
        "y",
    )


def bent(size=400, name="x"):
    """y is a parabola in x, with more noise at site C."""
    rng = np.random.default_rng(0)
    x, site = rng.uniform(-2, 2, size), rng.choice(["A", "B", "C"], size)
    y = x + x**2 + rng.normal(size=size) * np.where(site == "C", 1, 0.1)
    return project_of(y=y, other=rng.normal(size=size), site=site.tolist(), **{name: x})


def test_the_lesson_shows_the_textbook_s_numbers():
    finding = regression.ANALYSIS.run(example("five-points"))
    assert texts(finding.table("regressors")) == [
        ["degree 1", "2", "0.5708", "0.4004", "8.3404", "lowest"],
        ["degree 2", "3", "0.3865", "0.6480", "9.3026", "overfits"],
        ["degree 3", "4", "0.2906", "8.3717", "11.1351", "overfits"],
        ["degree 4", "5", "0", "undefined", "22.7323", "overfits"],
    ]
    assert finding.headline.startswith("Degree 3 overfits")
    assert [each.value for each in finding.key_figures] == [f"{0.290611 / 5:.4f}", "8.37"]


def test_the_complexity_plot_marks_the_best():
    chart = regression.ANALYSIS.run(change(example("five-points"), tab=RegressionTab.COMPLEXITY)).charts[0]
    line = next(mark for mark in chart.marks if mark.key == "validation")
    assert line.y[1:] ** 2 == pytest.approx([0.4004, 0.6480, 8.3717], abs=1e-4)
    assert chart.legend[-1].text == "lowest: degree 1"


def test_the_conditional_mean_shows_a_missed_curve():
    marks = {
        each.key: each
        for each in regression.ANALYSIS.run(change(bent(), tab=RegressionTab.RESIDUALS)).charts[0].marks
    }
    assert min(marks["mean 0"].y[[0, -1]]) > 1 > 0.3 > np.abs(marks["mean 1"].y).max()


def test_large_errors_lead_to_their_subgroup_and_its_rows():
    project = change(bent(), current=1, finds_large_errors=True)
    assert texts(regression.ANALYSIS.run(project).table("large errors"))[0][0] == "site = C"
    assert [*map(str, click(regression.ANALYSIS, project, "large errors", 0).selection.conditions)] == [
        "site=C"
    ]


def test_a_column_that_is_set_aside_is_neither_searched_nor_the_first_feature():
    project = change(bent(), current=1, finds_large_errors=True)
    assert "site" not in regression.ANALYSIS.run(set_aside(project, "site")).words
    assert point_inputs(set_aside(project, "x")).feature() == "other"


@pytest.mark.parametrize("fit", [Fit(Form.POLYNOMIAL, 2), Fit(Form.STEPS, 3), None])
def test_whole_weights_fit_as_repeated_rows_do_at_any_scale(fit):
    x, y = np.random.default_rng(0).normal(size=(2, 40))
    weights = np.arange(40) % 4

    def found(roles, scale):
        project = Project(Data(features_project(y=y, x=x, w=scale * weights).dataset, roles))
        project = change(project, target="y", feature="x", fits=(fit,) if fit else ())
        finding = regression.ANALYSIS.run(project if fit else set_powers(project, "x", (1, 3)))
        return finding.asides, texts(finding.table("errors"))[0][:4]

    assert found(Roles(weight="w"), 1e90) == found(Roles(count="w"), 1) != found(Roles(), 1)


@pytest.mark.parametrize("group", [None, "g"])
def test_a_file_of_several_blocks_has_the_errors_and_the_worst_rows_of_a_plain_computation(group):
    random = np.random.default_rng(0)
    x, noise = random.normal(size=(2, 45_000))
    y, groups, weights = x + noise, np.arange(len(x)) // 9, random.gamma(1, size=len(x))
    data = Data(features_project(y=y, x=x, g=groups, w=weights).dataset, Roles(group=group, weight="w"))
    result = regression.ANALYSIS.result(change(Project(data), target="y", feature="x"))
    line = result.models.ladders[Form.POLYNOMIAL][1]
    design = np.column_stack((x**0, x))
    if group:
        misses = np.empty(len(x))
        for own in groups % 10 == np.arange(10)[:, None]:
            misses[own] = np.polyval(np.polyfit(x[~own], y[~own], 1, w=weights[~own] ** 0.5), x[own]) - y[own]
    else:
        solver = np.linalg.inv(design.T * weights @ design) @ design.T * weights
        misses = (design @ (solver @ y) - y) / (1 - (design * solver.T).sum(axis=1))
    assert line.validation.mse == pytest.approx(np.average(misses**2, weights=weights))
    assert line.worst[0].tolist() == np.argsort(-np.abs(misses))[:20].tolist()
    assert line.drawn == pytest.approx((y + misses)[result.models.cases.drawn])


def test_columns_named_like_predictions_are_judged_as_such():
    project = project_of(y=[1, 2, 4], y_pred=[1, 2, 3], predictor=[5, 1, 1])
    assert [row[0] for row in texts(regression.ANALYSIS.run(project).table("regressors"))] == ["y_pred"]


def test_a_large_scatter_is_sampled_but_its_errors_are_not():
    project = bent(5000)
    finding, x, y = regression.ANALYSIS.run(project), *(project.dataset.column(name).values for name in "xy")
    assert len(finding.charts[0].marks[0].x) < 2005
    assert "of the 5,000 points" in finding.notes[-1]
    assert finding.table("errors").cell(0, 1).value == pytest.approx(
        np.polyfit(x, y, 2, full=True)[1][0] / 5000
    )


@pytest.mark.parametrize(
    "columns",
    [
        {"y": [1], "x": [2]},
        {"y": [3, 3, 3], "x": [1, 2, 3]},
        {"y": [0, 0, 0], "x": [0, 0, 0]},
        {"y": [1, 2, 3], "x": [np.nan] * 3},
        {"y": [1, 2, np.inf, 5], "x": [1e-90, 2e-90, 3e-90, 5e-90]},
        {"y": [1e99, 2, 3, -1e99], "x": [1e99, 5, 6, 7]},
        {"y": [1, 2, 3], "x": ["a", "b", "a"]},
    ],
)
def test_every_view_of_odd_data_has_something_to_say(columns):
    fits = Fit(Form.POLYNOMIAL, 1), Fit(Form.POLYNOMIAL, 2), Fit(Form.STEPS, 3), Fit(Form.NEIGHBOURS, 10)
    project = set_powers(change(project_of(**columns), fits=fits), "x", (1, 3))
    for tab in RegressionTab:
        for current in range(5):
            finding = regression.ANALYSIS.run(
                change(project, tab=tab, current=current, finds_large_errors=True)
            )
            assert finding.headline or finding.invitation
            assert all(each.caption for each in finding.charts)
            assert all([*map(texts, finding.tables)])
            assert all(np.isfinite([*each.x.limits, *each.y.limits]).all() for each in finding.charts)


def test_it_is_saved_and_reported_with_text_as_text(tmp_path):
    project = change(
        set_powers(add_fit(bent(name="<b>$x$"), Form.STEPS), "site", (1,)),
        tab=RegressionTab.SURFACE,
        line=(1.0, 2.0),
    )
    save_project(project, tmp_path / "a.isoline")
    reopened = load_project(tmp_path / "a.isoline")
    assert reopened.settings(RegressionSettings) == project.settings(RegressionSettings)
    assert regression.ANALYSIS.report(reopened).words == regression.ANALYSIS.report(project).words
    page = render_report(reopened, "html", no_progress).decode()
    assert "&lt;b&gt;$x$²" in page
    assert "<b>$x$" not in page


def test_a_model_keeps_its_colour_as_others_come_and_go():
    def colours(project):
        return {row[0].text: row[0].swatch for row in regression.ANALYSIS.run(project).tables[0].rows()}

    a, b = np.random.default_rng(0).normal(size=(2, 40))
    project = project_of(y=a + b, a=a, y_pred=b)
    for edit in (
        lambda now: set_powers(now, "a", (1,)),
        lambda now: add_fit(now, Form.POLYNOMIAL),
        lambda now: add_fit(now, Form.STEPS),
        lambda now: remove_fit(now, 0),
        lambda now: add_fit(now, Form.NEIGHBOURS),
    ):
        before, after = colours(project), colours(project := edit(project))
        assert all(after[name] == before[name] for name in before.keys() & after.keys())
        assert len(set(after.values())) == len(after)
    legend = regression.ANALYSIS.run(project).charts[0].legend[1:]
    assert {each.text: each.ink for each in legend} == after


def test_a_fit_needs_a_column_to_run_along():
    with pytest.raises(Refusal, match="from which column"):
        add_fit(project_of(y=[1, 2, 4], y_pred=[1, 2, 3]), Form.POLYNOMIAL)


def test_distinct_dates_can_be_the_first_feature_and_the_target_is_no_feature_of_clusters():
    days = np.arange(60)
    dates = [str(each) for each in np.datetime64("2020-01-01") + days.astype("timedelta64[D]")]
    project = project_of(y=days + np.sin(days), other=np.cos(days), date=dates)
    assert point_inputs(project).feature() == "date"
    assert "y" not in [
        each.name
        for each in profiles_of(
            project.dataset, space_inputs(Project(Data(project.dataset, Roles(target="y"))))
        )
    ]


def test_the_worst_rows_are_the_largest_misses_and_their_selection_is_saved(tmp_path):
    y, misses = np.random.default_rng(0).standard_t(3, size=(2, 12_000))
    project = project_of(y=y, y_pred=y + misses)
    finding = regression.ANALYSIS.run(project)
    worst = np.argsort(-np.abs(misses))[:20]
    assert [row[-1].value for row in finding.table("worst rows").rows()] == pytest.approx(-misses[worst])
    assert finding.charts[0].y.high >= y[worst].max()
    save_project(click(regression.ANALYSIS, project, "worst rows", 0), tmp_path / "a.isoline")
    reopened = load_project(tmp_path / "a.isoline")
    assert reopened.selection.computation(reopened).run().rows.tolist() == worst.tolist()


def test_batches_keep_the_difference_and_nearly_its_interval_though_the_rows_are_sorted():
    random = np.random.default_rng(0)
    x, noise = np.sort(random.normal(size=(2, 20_000)))
    x = random.permutation(x)
    project = change(project_of(y=x + noise, x=x, a=0.9 * x, b=1.2 * x), predictions=("a", "b"), feature="x")

    def gap(fits):
        models = regression.ANALYSIS.result(change(project, fits=fits)).models
        return models.standings(models.others).comparison.pairs[0]

    exact, batched = gap(()), gap((Fit(Form.POLYNOMIAL, 1),))
    assert batched.difference == pytest.approx(exact.difference)
    assert np.ptp(batched.interval) == pytest.approx(np.ptp(exact.interval), rel=0.06)


def test_a_report_on_data_leads_with_the_data_and_has_no_made_up_points():
    project = change(bent(), in_sandbox=True, tab=RegressionTab.WAVE)
    report = regression.ANALYSIS.report(project)
    assert [each.key for each in report.charts] == ["fits", "complexity", "against actual", "residuals"]
    assert report.headline.startswith("Degree 2 predicts y from x best")
    assert report.key_figures == regression.ANALYSIS.run(bent()).key_figures
    assert not regression.ANALYSIS.in_report(change(project, target=None))


def test_a_fit_that_is_slid_onto_another_is_no_rival_to_it():
    finding = regression.ANALYSIS.run(set_complexity(bent(), 0, 2))
    assert finding.headline.startswith("Degree 2 predicts y from x with")
    assert finding.table("comparisons") is None


@pytest.mark.parametrize(
    ("y", "a", "b", "words"),
    [
        ([1], [2], [3], "does not vary"),
        (range(9), range(9), range(9), "No clear winner"),
        (range(9), range(9), range(1, 10), "a predicts y best, with an RMSE of 0,"),
        (range(9), [40] * 9, [50] * 9, "No model predicts y better than its mean"),
        ([1e99, 0, -1e99], [-1e99, 0, 1e99], [1e99, 1, -1e99], "No clear winner"),
        ([1e-99, 0, 3e-99], [1e-99, 1e-99, 3e-99], [0, 0, 2e-99], "No clear winner"),
    ],
)
def test_odd_predictions_get_a_sound_verdict(y, a, b, words):
    project = change(project_of(y=list(y), a=list(a), b=list(b)), fits=(), predictions=("a", "b"))
    report = regression.ANALYSIS.report(project)
    assert words in report.headline
    assert "nan" not in str([*map(texts, report.tables), report.key_figures, report.subhead])
    assert all(np.isfinite([*each.x.limits, *each.y.limits]).all() for each in report.charts)
