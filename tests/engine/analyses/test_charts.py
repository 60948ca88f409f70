from fractions import Fraction

import numpy as np
import pytest

from engine.analyses.curves import analysis as curves
from engine.analyses.decision import scores
from engine.analyses.decision.selection import OutcomeSelection
from engine.analyses.registry import all_analyses
from engine.analyses.rows import analysis as rows
from engine.charts import Line, LineHandle, Pointer, Viewport
from engine.evaluation.contingency import Outcome
from engine.export.figures import render_figure
from engine.gestures import Drag, HeaderClick, Nudge, Switch
from engine.project import edits
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ResamplingSettings,
)
from tests.helpers import example, project_of, respond, texts

TEN_TIMES_THE_HAM = {"labels": [1, 0] * 3, "s": [-1, -1, 1, 1, 2, 2], "counts": [20, 400, 10, 50, 20, 50]}


def at(x, y):
    return Pointer(x, y, 1 / 400, 1 / 400)


def lever(project):
    return [
        handle for handle in curves.ANALYSIS.run(project).charts[0].handles if isinstance(handle, LineHandle)
    ][-1]


@pytest.mark.parametrize(
    ("space", "prevalence", "slope"),
    [
        (Space.ROC, None, 10 / 4),
        (Space.COVERAGE, None, 1 / 4),
        (Space.ROC, "1/5", 1),
        (Space.COVERAGE, "1/5", 0.1),
    ],
)
def test_the_cost_lines_slope(space, prevalence, slope):
    line = lever(
        CurveSettings.space.set(project_of(**TEN_TIMES_THE_HAM, miss=4, prevalence=prevalence), space)
    )
    assert line.dy / line.dx == pytest.approx(slope)


@pytest.mark.parametrize(
    ("space", "key", "slope"),
    [
        (Space.COVERAGE, CurveSettings.accuracy_lines, 1),
        (Space.ROC, CurveSettings.accuracy_lines, 10),
        (Space.COVERAGE, CurveSettings.average_recall_lines, 0.1),
        (Space.ROC, CurveSettings.average_recall_lines, 1),
    ],
)
def test_the_other_isometrics_slopes(space, key, slope):
    project = respond(
        curves.ANALYSIS, CurveSettings.space.set(project_of(**TEN_TIMES_THE_HAM), space), Switch(key)
    )
    lines = [
        mark
        for mark in curves.ANALYSIS.run(project).charts[0].marks
        if isinstance(mark, Line) and mark.dash != "solid"
    ]
    assert [np.ptp(line.y) / np.ptp(line.x) for line in lines] == pytest.approx([slope] * 9)


def test_turning_sets_the_ratio_that_the_slope_stands_for():
    project = CurveSettings.space.set(example("spam-tree"), Space.ROC)
    turned = respond(curves.ANALYSIS, project, Drag("cost", at(0.4, 0.8), at(0.6, 0.7), turns=True))
    assert (turned.settings(CostSettings).miss, turned.settings(CostSettings).false_alarm) == (4, 1)
    from_the_other_grip = respond(
        curves.ANALYSIS, project, Drag("cost", at(0.1, 0.5), at(0.1, 0.1), turns=True)
    )
    assert from_the_other_grip.settings(CostSettings).miss == Fraction(1, 5)


def test_sliding_prices_the_line_and_snaps_back():
    project = CurveSettings.space.set(example("spam-tree"), Space.ROC)
    slid = respond(curves.ANALYSIS, project, Drag("cost", at(0.3, 0.7), at(0.5, 0.5)))
    assert slid.settings(CurveSettings).compared_cost == Fraction(1, 2)
    assert respond(curves.ANALYSIS, slid, Drag("compared", at(0.5, 0.5), at(0.3, 0.695))) == project


def test_arrow_keys_follow_the_screen_where_lower_is_positive():
    project = project_of([1, 1, 0, 0], lower=["s"], s=[1, 2, 3, 4])
    assert respond(scores.ANALYSIS, project, Nudge("threshold", 1, 0)).decision.current.point.threshold == 3


def test_a_cells_rows_are_exactly_those_counted_in_it():
    project = edits.set_threshold(example("biopsies"), 0.4)
    table = project.decision.current.point.table
    for outcome in Outcome:
        shown = texts(rows.ANALYSIS.run(edits.select_rows(project, OutcomeSelection(outcome))).tables[0])
        assert len(shown) == table[outcome]
        assert {(row[3] == "malignant", float(row[6]) >= 0.4) for row in shown} == {
            (outcome.positive, outcome.flagged)
        }


def test_sorting_goes_up_then_down_then_off_with_missing_last():
    project, seen = project_of([1, 0, 1, 0], s=[10, np.nan, 9, -1]), []
    for _ in range(3):
        project = respond(rows.ANALYSIS, project, HeaderClick("s"))
        seen.append([row[4] for row in texts(rows.ANALYSIS.run(project).tables[0])])
    assert seen == [["-1", "9", "10", ""], ["10", "9", "-1", ""], ["10", "", "9", "-1"]]


AWKWARD = {
    "one row": project_of([1], s=[0.5]),
    "one class at a live prevalence": project_of([0, 0], prevalence="1/50", s=[1, 2]),
    "constant": project_of([1, 0, 1], s=[3, 3, 3]),
    "only infinities": project_of([1, 0], s=[np.inf, -np.inf]),
    "huge": project_of([1, 0, 1, 0], s=[1.7e308, -1.7e308, 1e299, 0]),
    "tiny gaps": project_of([1, 0] * 20, s=1 + np.arange(40) * 2.0**-52),
    "subnormal": project_of([1, 0] * 20, s=np.arange(40) * 5e-324),
    "free errors": project_of([1, 0, 1], miss=0, false_alarm=0, s=[1, 2, 3]),
    "a free miss": project_of([1, 0, 1], miss=0, s=[1, 2, 3]),
    "extreme stakes": project_of(
        [1, 0, 1], miss="1e100", false_alarm="1e-100", prevalence="1e-100", s=[1, 2, 3]
    ),
    "the reverse": project_of(
        [1, 0, 1], miss="1e-100", false_alarm="1e100", prevalence="1e-100", s=[1, 2, 3]
    ),
    "billions": project_of([1, 0, 1, 0], counts=[3, 9e14, 5, 7e9], s=[1, 2, 3, 4]),
    "an impossible target": CriterionSettings.min_precision.set(
        project_of([0, 1, 0, 1], s=[4, 3, 2, 1]), Fraction(1)
    ),
    "a target with one class": CriterionSettings.min_recall.set(project_of([0, 0], s=[1, 2]), Fraction(1)),
    "all hidden": DecisionSettings.hidden_models.set(project_of([1, 0], s=[2, 1]), frozenset("s")),
}


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("space", Space)
def test_awkward_projects_can_be_shown_drawn_and_handled(name, space):
    project = ResamplingSettings.resamples.set(CurveSettings.space.set(AWKWARD[name], space), 20)
    # The others show the same made-up example beside every project.
    suited = [each for each in all_analyses() if each.suits_the_data(project)]
    for analysis in suited if space is Space.ROC else [curves.ANALYSIS]:
        finding = analysis.run(project)
        cells = list(map(texts, finding.tables))
        # An empty list of patterns is an answer, if the headline says so.
        assert finding.empty_state or finding.headline or finding.charts or all(cells)
        for chart in finding.charts:
            assert np.isfinite([*chart.x.limits, *chart.y.limits]).all()
            (left, right), (bottom, top) = chart.x.limits, chart.y.limits
            pointer = Pointer(left / 2 + right / 2, top / 3, (right - left) / 400, (top - bottom) / 400)
            assert chart.readout is None or chart.readout(pointer).text
            assert render_figure(
                chart, "svg", Viewport((left, pointer.x), (bottom, top)) if space is Space.ROC else None
            )
            for handle in chart.handles:
                for gesture in (
                    Drag(handle.key, pointer, pointer),
                    Drag(handle.key, pointer, pointer, True),
                    Nudge(handle.key, 1, 0),
                    Nudge(handle.key, 0, 1),
                ):
                    assert analysis.run(respond(analysis, project, gesture)).charts
