import operator
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from engine.analyses.common.actions import GridAction
from engine.analyses.curves import analysis as curves
from engine.analyses.rows import analysis as rows
from engine.analyses.scoring import calibration, losses, ranking
from engine.analyses.scoring.selection import CostliestRows
from engine.analyses.scoring.settings import CalibrationSettings, Diagram, LossSettings, RankingSettings
from engine.analyses.training.edits import tune
from engine.analyses.tree import analysis as tree
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import set_tree
from engine.charts import Label, LineHandle, Pointer
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Roles
from engine.data.rows.row_filters import matching_rows
from engine.evaluation.estimates import Smoothing
from engine.evaluation.losses import Loss
from engine.evaluation.score_scales import ScoreType
from engine.findings import Action
from engine.gestures import CellClick, CellEdit, Drag
from engine.learning.classification.learners import Learner
from engine.progress import no_progress
from engine.project import edits
from engine.project.data import BinaryView, Data
from engine.project.models import training
from engine.project.models.binary_view import open_binary_view
from engine.project.models.new_rows import scores_in
from engine.project.project import Project
from engine.project.score_types import declare_boundary, declare_score_type
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings
from engine.refusal import Refusal
from tests.helpers import (
    as_csv,
    class_columns,
    click,
    example,
    features_project,
    mixed_columns,
    project_of,
    respond,
    texts,
)

SPAM_LOSSES = {"hinge": "0.650", "logistic": "0.890", "exponential": "1.26", "squared": "1.65"}


def read_as(reading, project=None):
    return TreeSettings.reading.set(project or example("spam-tree"), reading)


def figures(finding):
    return {each.name: each.value for each in finding.key_figures}


def leaves(project):
    return texts(tree.ANALYSIS.run(project).table("leaves"))


def typed(project, **cells):
    for place, text in cells.items():
        project = respond(tree.ANALYSIS, project, CellEdit(GridAction(int(place[1]), int(place[2])), text))
    return project


def test_the_spam_tree_read_four_ways():
    assert [row[1:] for row in leaves(example("spam-tree"))] == [
        ["20", "40", "0.333", "−1", "3", "ham"],
        ["10", "5", "0.667", "+1", "2", "spam"],
        ["20", "5", "0.800", "+2", "1", "spam"],
    ]
    decisions, scores, ranked, _ = (tree.ANALYSIS.run(read_as(each)) for each in Reading)
    assert decisions.headline == "The tree catches 30 of 50 cases of spam, with 10 false alarms."
    assert [each.value for each in decisions.key_figures] == ["60.0%", "20.0%", "0.300"]
    assert scores.headline == "The tree scores from −1 to +2, and misclassifies 30.0% of cases."
    assert figures(scores) == SPAM_LOSSES
    assert ranked.headline == "The tree makes 725 ranking errors in 2,500 pairs: 29.0%."


@pytest.mark.parametrize("reading", Reading)
def test_the_lesson_on_margins_has_the_five_mean_losses_whatever_tab_the_tree_is_on(reading):
    found = losses.ANALYSIS.run(typed(read_as(reading, example("margins")), c00="20"))
    assert (found.headline.endswith("0–1 loss of 0.300."), figures(found)) == (True, SPAM_LOSSES)


def block_counts(chart):
    texts = {mark.key: mark.text for mark in chart.marks if isinstance(mark, Label)}
    return sorted(
        (texts[key.replace("count", "verdict")], int(text)) for key, text in texts.items() if "count" in key
    )


def test_the_lesson_on_ranking_labels_each_block():
    found = ranking.ANALYSIS.run(example("ranking-error"))
    assert "725 ranking errors in 2,500 pairs" in found.headline
    assert block_counts(found.charts[0]) == [
        *(("right", n) for n in (100, 400, 800)),
        *(("tied", n) for n in (50, 100, 800)),
        *(("wrong", n) for n in (50, 100, 100)),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_the_blocks_of_a_typed_ranking_add_up_to_its_pairs(seed):
    groups = (
        (1, 1),
        *(((1, 0), (0, 1), (2, 1))[each] for each in np.random.default_rng(seed).integers(0, 3, 5)),
    )
    blocks = block_counts(ranking.ANALYSIS.run(RankingSettings.typed.set(Project(), groups)).charts[0])
    for verdict, holds in (("right", operator.lt), ("tied", operator.eq), ("wrong", operator.gt)):
        pairs = sum(a[0] * b[1] for (i, a), (j, b) in product(enumerate(groups), repeat=2) if holds(i, j))
        assert sum(count for name, count in blocks if name == verdict) == pairs


def test_the_lesson_on_smoothing_has_all_three_estimates():
    project = example("smoothing")
    assert [row[4:] for row in leaves(project)] == [
        ["1/3 = 0.333", "21/62 = 0.339", "5/14 = 0.357"],
        ["2/3 = 0.667", "11/17 = 0.647", "3/5 = 0.600"],
        ["4/5 = 0.800", "7/9 = 0.778", "5/7 = 0.714"],
    ]
    assert "squared error of 0.07" in calibration.ANALYSIS.run(project).headline


def test_typed_probabilities_reach_the_other_panels():
    project = typed(example("smoothing"), p02="0.33", p12="0.67", p22="0.80")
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
    assert ("y = 1", "25 of 25", "1 leaf") in [card.lines for card in found.charts[0].handles]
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
    assert headline.startswith("The example + + - + + - - - makes 2 ranking errors in 16 pairs: 12.5%")


def test_a_tree_of_many_classes_offers_to_choose_two_sides():
    assert Action.MANY_CLASSES in tree.ANALYSIS.run(example("wines")).empty_state.actions


@pytest.mark.parametrize("weight", [None, "w"])
@pytest.mark.parametrize("seed", range(3))
def test_the_drawn_tree_gives_each_row_the_score_of_the_trained_model(read, seed, weight):
    columns = mixed_columns(seed)
    if weight:
        columns["w"] = (1 + 4 * columns["y"]) * np.random.default_rng(seed).uniform(0.2, 3, 200)
    project = Project(Data(read(as_csv(columns)), roles=Roles("y", "1", weight=weight)))
    project = tune(Learner.TREE, "add", tune(Learner.TREE, "leaf", project, 3), 0.5)
    preview = tree.ANALYSIS.result(project)
    project = tune(Learner.TREE, "leaf", training.train(project, [Learner.TREE]), 50)
    drawn = tree.ANALYSIS.result(project)
    assert (preview.model, drawn.model, drawn.tree.paths) == (None, "tree", preview.tree.paths)
    scores = scores_in(project.data.own_dataset, project, "tree", no_progress)[0]
    assert np.array(drawn.tree.trained, dtype=float)[drawn.tree.leaves] == pytest.approx(scores)
    in_first = drawn.tree.leaves == 0
    share = np.average(columns["y"][in_first], weights=columns["w"][in_first] if weight else None)
    empirical = tree.ANALYSIS.run(tree.set_smoothing(project, Smoothing.NONE)).table("every leaf")
    assert empirical.cell(0, 3).value == pytest.approx(share)
    assert tree.ANALYSIS.result(TreeSettings.least_leaf.set(project, 40)).model is None


def test_a_large_tree_is_folded_into_boxes_that_share_out_its_rows():
    columns = mixed_columns(1)
    project = tune(Learner.TREE, "leaf", features_project(**columns), 2)
    found = tree.ANALYSIS.run(project)
    assert found.table("every leaf").row_count > found.table("leaves").row_count == 8
    seen = []
    for place, row in enumerate(found.table("leaves").rows()):
        own = click(tree.ANALYSIS, project, "leaves", place)
        seen += (chosen := own.selection.computation(own).run().rows.tolist())
        assert (row[1].value, row[1].value + row[2].value) == (columns["y"][chosen].sum(), len(chosen))
    assert sorted(seen) == list(range(200))


def test_a_tree_of_many_classes_is_read_for_the_two_sides_that_are_open(read):
    columns = class_columns(0, 150)
    project = Project(Data(read(as_csv(columns)), roles=Roles("y", all_classes=True)))
    first, second = sorted(set(map(str, columns["y"])))[:2]
    project = open_binary_view(BinaryView(first, second), training.train(project, [Learner.TREE]))
    drawn = tree.ANALYSIS.result(project)
    sizes = tuple(list(map(str, columns["y"])).count(each) for each in (first, second))
    assert (drawn.model, drawn.tree.totals) == ("tree", sizes)


def test_outliers_dragged_home_let_every_line_agree():
    def slopes(project):
        handles = losses.ANALYSIS.run(project).charts[0].handles
        return [each.dx / each.dy for each in handles if isinstance(each, LineHandle)]

    project = example("outliers")
    drag = Drag(("outliers", 0), Pointer(-13.8, 6.3, 1, 1), Pointer(1.5, 0, 1, 1))
    moved = respond(losses.ANALYSIS, project, drag)
    assert np.ptp(slopes(project)) > 1 > 0.2 > np.ptp(slopes(moved))
    assert moved.data is project.data
    far = respond(losses.ANALYSIS, moved, replace(drag, now=Pointer(500, 500, 1, 1)))
    chart = losses.ANALYSIS.run(far).charts[0]
    assert max(each.x for each in chart.handles if each.hint) == pytest.approx(chart.x.high, abs=0.01)


def test_a_report_on_data_has_the_losses_only_once_they_were_used():
    project = project_of([1, 0, 1, 0], s=[0.5, 0.6, 0.9, 0.2])
    assert not losses.ANALYSIS.in_report(LossSettings.shows_fits.set(project, True))
    assert not ranking.ANALYSIS.in_report(project)
    used = LossSettings.hidden.set(project, frozenset({Loss.HINGE}))
    found = losses.ANALYSIS.report(used)
    assert losses.ANALYSIS.in_report(used)
    assert ([each.key for each in found.tables if each.in_report], found.charts[0].handles) == (
        ["mean losses"],
        (),
    )


@pytest.mark.parametrize(
    ("slope", "shift", "fault"),
    [
        (1, 1.5, "too high."),
        (1, -1.5, "too low."),
        (3, 0, "too extreme."),
        (0.4, 0, "too moderate."),
        (1, 0, "no clear"),
    ],
)
def test_calibration_names_the_fault_that_was_planted(slope, shift, fault):
    generator = np.random.default_rng(1)
    logits = generator.normal(0, 1.5, 1000)
    logits, y = np.append(logits, -logits), generator.random(1000) < 1 / (1 + np.exp(-logits))
    y, risks = np.append(y, ~y).astype(int), 1 / (1 + np.exp(-slope * logits - shift))
    found = calibration.ANALYSIS.run(project_of(y, s=risks))
    assert fault in found.subhead
    assert found.headline == f"s: mean predicted risk {risks.mean():.0%}; observed 50%."
    assert float(figures(found)["Brier score"]) == pytest.approx(np.mean((risks - y) ** 2), abs=1e-3)


def test_the_regions_of_weighted_rows_stay_within_the_plot(read):
    dataset = read(as_csv({"y": [1, 0, 1, 0], "s": [4, 3, 2, 1], "w": [0.5, 1.25, 2, 3]}))
    judged = build_evaluation_set(dataset, Roles("y", "1", (ModelColumn("s"),), weight="w"))
    chart = ranking.ANALYSIS.run(Project(Data(dataset, evaluation_set=judged))).charts[0]
    (right,) = [each for each in chart.marks if each.key == "right"]
    assert (right.x.max(), right.y.max()) == pytest.approx((chart.x.high, chart.y.high))
