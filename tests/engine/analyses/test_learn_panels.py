from fractions import Fraction

import numpy as np
import pytest

from engine.analyses.common.actions import GridAction
from engine.analyses.curves import analysis as curves
from engine.analyses.rows import analysis as rows
from engine.analyses.scoring import calibration, losses, ranking
from engine.analyses.scoring.selection import CostliestRows
from engine.analyses.scoring.settings import CalibrationSettings, Diagram, LossSettings
from engine.analyses.tree import analysis as tree
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import set_tree
from engine.data.rows.row_filters import matching_rows
from engine.evaluation.estimates import Smoothing
from engine.evaluation.losses import Loss
from engine.evaluation.score_scales import ScoreType
from engine.findings import Action
from engine.gestures import CellClick, CellEdit
from engine.project import edits
from engine.project.project import Project
from engine.project.score_types import declare_boundary, declare_score_type
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings
from engine.refusal import Refusal
from tests.helpers import click, example, features_project, mixed_columns, project_of, respond, texts


def read_as(reading, project=None):
    return set_tree(TreeSettings.reading, project or example("spam-tree"), reading)


def leaves(project):
    return texts(tree.ANALYSIS.run(project).table("leaves"))


def typed(project, **cells):
    for place, text in cells.items():
        project = respond(tree.ANALYSIS, project, CellEdit(GridAction(int(place[1]), int(place[2])), text))
    return project


def test_the_spam_tree_read_four_ways():
    assert [row[1:] for row in leaves(example("spam-tree"))] == [
        ["20", "40", "0.333", "-1", "3", "ham"],
        ["10", "5", "0.667", "+1", "2", "spam"],
        ["20", "5", "0.800", "+2", "1", "spam"],
    ]
    decisions, scores, ranked, _ = (tree.ANALYSIS.run(read_as(each)).headline for each in Reading)
    assert "30 caught and 10 falsely flagged" in decisions
    assert "0–1 0.300, hinge 0.650, logistic 0.890, exponential 1.26 and squared 1.65" in scores
    assert ranked == "Ranking error 29.0%: 250 wrong and 950 tied, at half each, of 2,500 pairs."


def test_typed_probabilities_reach_the_other_panels():
    project = typed(read_as(Reading.PROBABILITIES), p02="0.33", p12="0.67", p22="0.80")
    assert tree.ANALYSIS.run(project).headline.endswith("0.206675.")
    project = typed(project, p02="0.10", p12="80%", p22="0.9")
    assert tree.ANALYSIS.run(project).headline.endswith("0.2445.")
    assert calibration.summary(project).tables[0].cell(0, 1).value == pytest.approx(0.2445)
    assert leaves(typed(project, p02=""))[0][3] == "0.333"


def test_with_ten_times_the_ham_and_dearer_misses_one_leaf_is_flagged():
    project = edits.set_miss_cost(typed(example("spam-tree"), c01="400", c11="50", c21="50"), Fraction(4))
    assert [row[-1] for row in leaves(project)] == ["ham", "ham", "spam"]
    best = project.decision.best
    assert (best.point.table.rates, best.cost * 550) == ((0.1, 0.4), 170)


def test_smoothing_and_empty_leaves():
    project = set_tree(TreeSettings.smoothing, example("spam-tree"), Smoothing.LAPLACE)
    assert [row[3].value for row in tree.ANALYSIS.run(project).table("leaves").rows()] == [
        21 / 62,
        11 / 17,
        7 / 9,
    ]
    assert leaves(typed(example("spam-tree"), c10="0", c11="0"))[1][3:5] == ["undefined", "undefined"]
    with pytest.raises(Refusal, match="whole number"):
        typed(project, c00="2.5")


def test_a_selected_leaf_lights_its_segment_and_its_rows():
    project = click(tree.ANALYSIS, example("spam-tree"), "leaves", 1)
    for chart, key in (
        (tree.ANALYSIS.run(project).charts[1], "lit"),
        (curves.ANALYSIS.run(project).charts[0], "selection"),
    ):
        (mark,) = [mark for mark in chart.marks if mark.key == key]
        assert (mark.x.tolist(), mark.y.tolist()) == ([5, 10], [20, 30])
    assert [row[3] for row in texts(rows.ANALYSIS.run(project).tables[0])] == ["Viagra=0, lottery=1"] * 2


@pytest.mark.parametrize("seed", range(5))
def test_each_learned_leaf_holds_the_rows_that_its_path_describes(seed):
    columns = {**mixed_columns(seed), "b": np.random.default_rng(seed).integers(0, 9, 200)}
    project = features_project(**columns)
    learned = tree.ANALYSIS.result(project).tree
    assert len(learned.paths) > 2
    for leaf, path in enumerate(learned.paths):
        described = matching_rows(path.replace("≤", "<=").replace("≠", "!="), project.dataset)
        assert described.tolist() == (learned.leaves == leaf).tolist()
        assert learned.counts[leaf] == (columns["y"][described].sum(), (1 - columns["y"][described]).sum())


def test_losses_are_undefined_until_a_boundary_is_declared():
    project = project_of([1, 0, 0, 1], s=[12, 9.5, 11, 10])
    assert texts(losses.ANALYSIS.run(project).table("mean losses"))[0][2:] == ["undefined"] * 5
    assert texts(losses.ANALYSIS.run(declare_boundary("s", project, 10)).table("mean losses"))[0][1:] == [
        "score − 10",
        "0.500",
        "0.875",
        "0.940",
        "1.12",
        "1.56",
    ]


def test_the_costliest_rows_come_first_and_differ_by_loss():
    project = declare_boundary("s", project_of([1, 0, 0, 1], s=[9, -0.5, 1, 0]), 0)
    for loss, lines in (("hinge", ["4", "5", "3"]), ("squared", ["2", "4", "5", "3"]), ("0–1", ["4", "5"])):
        table = rows.ANALYSIS.run(
            respond(losses.ANALYSIS, project, CellClick(CostliestRows("s", Loss(loss))))
        ).tables[0]
        assert [row[0] for row in texts(table)] == lines


def test_the_loss_plotter_and_the_calculator_need_no_data():
    assert [entry.detail for entry in losses.ANALYSIS.run(Project()).charts[0].legend[:5]] == [
        "1",
        "1.50",
        "1.41",
        "1.65",
        "2.25",
    ]
    errors, estimates = calibration.ANALYSIS.run(
        CalibrationSettings.diagram.set(Project(), Diagram.CALCULATOR)
    ).tables
    assert [row[2] for row in texts(errors)] == ["0.07", "0.67", "0.57"]
    assert texts(estimates)[0][2:] == ["0.8", "0.777778", "0.714286"]


def test_scores_that_are_not_probabilities_are_never_treated_as_such():
    declared_other = declare_score_type("s", project_of([1, 0, 1], s=[0.9, 0.2, 0.4]), ScoreType.OTHER)
    for project in (
        project_of([1, 0, 1], s=[3, 0.2, 0.4]),
        project_of([1, 0, 1], s=[1, 0, 0]),
        declared_other,
    ):
        finding = calibration.ANALYSIS.run(project)
        assert (finding.charts, texts(finding.tables[0])[0][1:]) == ((), ["undefined"] * 5)
        assert (
            "Not probabilities, and so flattered"
            in curves.ANALYSIS.run(CurveSettings.space.set(project, Space.BENEFIT)).notes[0]
        )


def test_the_bayes_threshold_stands_beside_the_empirical_one_and_can_be_taken():
    project = project_of([1, 0, 1, 0, 0], miss=4, s=[0.9, 0.5, 0.45, 0.25, 0.1])
    assert [row[:4] for row in texts(calibration.ANALYSIS.run(project).table("thresholds"))] == [
        ["Bayes", "≥ 0.2", "2", "2"],
        ["Empirical", "≥ 0.45", "2", "1"],
    ]
    assert (
        click(calibration.ANALYSIS, project, "thresholds", 0)
        .settings(DecisionSettings)
        .manual_threshold.threshold
        == 0.2
    )


def test_outliers_pull_the_exponential_fit_furthest():
    areas = {model.name: model.curve.auc for model in example("outliers").evaluation_set.models}
    assert areas["exponential fit"] + 0.05 < areas["squared fit"] < areas["hinge fit"]


def test_a_tree_names_both_values_of_a_category_unless_some_are_missing():
    y, sex = np.repeat([1, 0], [30, 10]), ["female"] * 25 + ["male"] * 15
    found = tree.ANALYSIS.run(features_project(y=y, sex=sex))
    assert sorted(row[0] for row in texts(found.table("leaves"))) == ["sex = female", "sex = male"]
    assert ("y = 1", "25 with 1", "0 with 0") in [card.lines for card in found.charts[0].handles]
    assert found.chart("tree coverage").aspect == 1
    assert "sex ≠ female" in tree.ANALYSIS.result(features_project(y=y, sex=[*sex[:-1], None])).tree.paths


def test_cases_on_the_boundary_are_said_to_count_as_wrong():
    found = losses.ANALYSIS.run(project_of([1, 0, 1, 0], s=[0.5, 0.5, 0.9, 0.2]))
    assert "Exactly on the boundary, and so counted as wrong: 2 cases." in found.notes


def test_a_loss_has_the_colour_of_its_fit():
    project = LossSettings.shows_fits.set(example("outliers"), False)
    inks = {f"{mark.key} fit": mark.ink for mark in losses.ANALYSIS.run(project).charts[0].marks}
    assert all(inks[model.name] == model.colour for model in project.decision.models)


def test_with_no_model_the_ranking_is_called_an_example():
    headline = ranking.ANALYSIS.run(features_project(**mixed_columns(0))).headline
    assert headline.startswith("The example + + - + + - - - has a ranking error of 12.5%")


def test_a_tree_of_many_classes_offers_to_choose_two_sides():
    assert Action.MANY_CLASSES in tree.ANALYSIS.run(example("wines")).empty_state.actions
