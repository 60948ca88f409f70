"""Choosing on some rows and confirming on others, through every analysis and command."""

import re
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import special
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict

import engine as isoline
from engine.analyses.curves import analysis as curves
from engine.analyses.decision import contingency, decision, scores
from engine.analyses.registry import all_analyses
from engine.analyses.rows import analysis as rows
from engine.charts import Pointer
from engine.gestures import Drag, Nudge
from engine.project import edits
from engine.project.models import training
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings
from tests.helpers import click, cold, findings, respond, texts


def pipeline(seed=0, size=900):
    """`memory` knows its training rows by heart, and little else."""
    random = np.random.default_rng(seed)
    part, x = np.resize(["train", "valid", "test"], size), random.normal(size=size)
    y = (random.random(size) < special.expit(2 * x - 1)).astype(int)
    memory = np.where(part == "train", y, special.expit(0.3 * x + random.normal(size=size)))
    return pd.DataFrame({"y": y, "part": part, "x": x, "good": special.expit(2 * x - 1), "memory": memory})


def evaluated(frame, **keywords):
    return isoline.evaluate(
        frame, label="y", **{"scores": ["good", "memory"], "cost_fn": 3, "resamples": 200, **keywords}
    )


def cost(frame, flagged):
    return np.where(flagged, 1 - frame.y, 3 * frame.y).mean()


@pytest.mark.parametrize("seed", range(5))
def test_validation_rows_choose_and_test_rows_give_every_figure(seed):
    frame = pipeline(seed)
    valid, test = (frame[frame.part == name] for name in ("valid", "test"))
    result = evaluated(frame)
    best = result.recommended
    least = min(cost(valid, valid.good >= each) for each in valid.good)
    assert (best.model, best.chosen_on) == ("good", {"rows": 300, "cost": pytest.approx(least)})
    assert cost(valid, valid.good >= best.threshold) == pytest.approx(least)
    assert best.cost == pytest.approx(cost(test, test.good >= best.threshold))
    assert result.models.auc.tolist() == pytest.approx(
        [roc_auc_score(test.y, test[m]) for m in ("good", "memory")]
    )
    stated = float(re.search(r"good ≥ ([\d.]*\d)", result.verdict)[1])
    judged = frame[frame.part != "train"].good
    assert (judged >= stated).equals(judged >= best.threshold)
    assert (result.rows, result.left_out, best.told_apart) == (300, 0, True)


def test_the_test_rows_labels_move_no_choice_but_can_withdraw_the_advice():
    frame = pipeline()
    flipped = frame.assign(y=np.where(frame.part == "test", 1 - frame.y, frame.y))
    honest, contradicted = evaluated(frame), evaluated(flipped)
    assert honest.recommended.threshold == contradicted.recommended.threshold
    assert (honest.recommended.beats_no_model, contradicted.recommended.beats_no_model) == (True, False)
    assert contradicted.verdict.startswith("Flagging everybody is safer. Only on the validation rows")
    assert "the test rows favour" not in honest.verdict


def test_nothing_can_be_tuned_while_the_test_rows_are_plotted():
    project = evaluated(pipeline()).project
    plotted = DecisionSettings.plots_test_rows.set(project, True)
    chart = curves.ANALYSIS.run(plotted).charts[0]
    (point,) = (each for each in chart.handles if each.key == "point")
    assert (point.x, point.y) == project.on_test_rows.decision.best.point.table.rates
    assert (chart.title, any(each.hint for each in chart.handles)) == ("ROC curves, on the test rows", False)
    for analysis, key in ((curves.ANALYSIS, "point"), (scores.ANALYSIS, "threshold")):
        assert respond(analysis, plotted, Nudge(key, 5, 0)) is plotted
        assert respond(analysis, project, Nudge(key, 5, 0)) != project


def test_each_table_of_counts_opens_its_own_rows():
    project = evaluated(pipeline()).project
    for key, part in (("counts", "valid"), ("test counts", "test")):
        shown = rows.ANALYSIS.run(click(contingency.ANALYSIS, project, key, 0, 2)).tables[0]
        assert [row[4] for row in texts(shown)] == [part] * contingency.ANALYSIS.run(project).table(key).cell(
            0, 2
        ).value


@pytest.mark.parametrize(
    "roles", [{}, {"group": "g"}, {"weight": "w"}, {"group": "g", "weight": "w", "count": "n"}]
)
def test_every_panel_shows_every_role_and_a_saved_project_keeps_them(tmp_path, roles):
    random = np.random.default_rng(0)
    frame = pipeline(size=240).assign(
        g=random.integers(0, 90, 240), w=random.random(240), n=random.integers(0, 3, 240)
    )
    frame["good"] = frame.good.round(1)
    project = evaluated(frame, plain=True, split="part", **roles).project
    shown = findings(project)
    assert findings(cold(project, tmp_path)) == shown
    # No mass is shown in place of a count.
    assert not re.search(r"\d(,\d{3}){3}|\bnan\b", str(shown))
    assert all(each.report(project.on_test_rows) for each in all_analyses())


def test_groups_on_both_sides_are_told_from_the_unseen():
    frame = pipeline()
    frame["patient"] = np.where((frame.part == "test") & (frame.index % 2 == 0), 1000, 0) + frame.index // 9
    best = evaluated(frame).recommended
    unseen = frame[frame.patient >= 1000]
    assert best.unseen_groups["rows"] == len(unseen)
    assert best.unseen_groups["cost"] == pytest.approx(cost(unseen, unseen.good >= best.threshold))
    assert best.unseen_groups["auc"] == pytest.approx(roc_auc_score(unseen.y, unseen.good))


def test_a_model_that_only_remembers_its_patients_is_not_confirmed():
    frame = pipeline()
    is_new = (frame.part == "test") & (frame.index % 2 == 0)
    frame["patient"] = np.where(is_new, 1000, 0) + frame.index // 9
    frame["memory"] = np.where(is_new, 1 - frame.good, 0.1 + 0.8 * frame.y + frame.good / 100)
    # Most of the test rows are of patients whom it knows.
    frame = frame[~is_new | (frame.index % 4 == 0)]
    leaky = evaluated(frame)
    assert "does not hold for a patient that the model has not seen" in leaky.verdict
    assert not leaky.recommended.beats_no_model
    honest = evaluated(frame, scores="good").verdict
    assert honest.startswith("Use good")
    assert "Confirmed" not in honest
    assert "66.7% of the rows are of a patient seen before" in honest
    assert (
        "100.0% of the rows are of a patient seen before." in evaluated(frame[frame.patient < 1000]).verdict
    )


def test_on_test_rows_a_decision_curve_takes_its_thresholds_from_the_validation_rows():
    frame = pipeline(size=240)
    valid, test = (frame[frame.part == name] for name in ("valid", "test"))
    project = CurveSettings.space.set(evaluated(frame, scores="x").project, Space.BENEFIT)
    chart = curves.ANALYSIS.run(DecisionSettings.plots_test_rows.set(project, True)).charts[0]
    (line,) = (each for each in chart.marks if each.key == "curve 0")

    def benefit(rows, threshold, at):
        flagged, p = rows.x >= threshold, test.y.mean()
        return p * flagged[rows.y == 1].mean() - (1 - p) * flagged[rows.y == 0].mean() * at / (1 - at)

    for at, drawn in list(zip(line.x, line.y, strict=True))[20::60]:
        chosen = max([np.inf, *valid.x[valid.y == 1], -np.inf], key=lambda each: benefit(valid, each, at))
        assert drawn == pytest.approx(benefit(test, chosen, at))


def test_only_the_filtered_rows_are_judged_and_all_can_be_again():
    frame = pipeline()
    project = evaluated(frame).project
    narrowed = training.judge_only("x > 0", project)
    own = frame[(frame.part == "test") & (frame.x > 0)]
    assert narrowed.data.model("good").curve.auc == pytest.approx(roc_auc_score(own.y, own.good))
    assert narrowed.decision.best.point == evaluated(frame, where="x > 0").project.decision.best.point
    assert findings(training.judge_only("", narrowed)) == findings(project)


def trained(frame, **keywords):
    return isoline.train(frame, label="y", learners="logistic", features="x", resamples=50, **keywords)


@pytest.mark.parametrize("parts", [("train", "valid", "test"), ("valid", "valid", "test")])
def test_trained_and_recalibrated_models_never_learn_from_test_rows(parts):
    frame = pipeline().assign(part=np.resize(parts, 900))
    flipped = frame.assign(y=np.where(frame.part == "test", 1 - frame.y, frame.y))
    first, second = (trained(each, recalibrate="isotonic").project for each in (frame, flipped))
    for name in ("logistic", "logistic isotonic"):
        assert np.array_equal(first.data.model(name).scores, second.data.model(name).scores, equal_nan=True)


def test_a_test_file_judges_the_rule_that_the_training_file_chose(tmp_path):
    known, new = (pipeline(seed, 300).drop(columns="part") for seed in (1, 2))
    alone, tested = trained(known, recalibrate="logistic"), trained(known, recalibrate="logistic", test=new)
    assert tested.recommended.threshold == alone.recommended.threshold
    assert tested.recommended.chosen_on == {"rows": 300, "cost": alone.recommended.cost}
    assert findings(cold(tested.project, tmp_path)) == findings(tested.project)


def test_probabilities_are_brought_back_from_a_downsampled_class():
    frame = pipeline(size=6000).drop(columns="part")
    kept = frame[(frame.y == 1) | (frame.index % 5 == 0)].assign(sample_weight=lambda each: 5 - 4 * each.y)
    assert trained(kept).models["calibration.observed_over_expected"][0] == pytest.approx(1, abs=0.05)


def test_dated_rows_of_many_classes_are_validated_forward_and_a_fixed_order_by_its_cascade():
    frame = pipeline(size=360).drop(columns="part")
    frame = frame.assign(y=np.digitize(frame.x, [-0.5, 0.5]), day=pd.date_range("2024-01-01", periods=360))
    default, cascade = (trained(frame, codes="fixed-order", decode=way) for way in (None, "cascade"))
    assert (default.rows, default.roles["time"], default.accuracy) == (300, "day", cascade.accuracy)


def test_many_classes_are_judged_on_the_test_rows_with_their_weights():
    frame = pipeline().assign(
        y=lambda each: np.digitize(each.x, [-0.5, 0.5]), sample_weight=lambda each: each.good
    )
    frame["guess"] = np.where(frame.index % 4, frame.y, 0)
    test = frame[frame.part == "test"]
    result = isoline.classes(frame, label="y", predicted="guess")
    assert result.accuracy == pytest.approx(np.average(test.y == test.guess, weights=test.sample_weight))
    assert result.table.to_numpy().sum() == pytest.approx(len(test))


@pytest.mark.parametrize("fit", [{"features": "x", "degree": 1}, {"features": ["x", "good"]}])
def test_regression_keeps_a_group_in_one_fold(fit):
    frame = pipeline(size=90).drop(columns="part").assign(subject=np.arange(90) // 9)
    features = frame[np.atleast_1d(fit["features"])]
    predicted = cross_val_predict(
        LinearRegression(), features, frame.memory, groups=frame.subject, cv=LeaveOneGroupOut()
    )
    found = isoline.regress(frame, target="memory", **fit).cross_validated
    assert found["mse"] == pytest.approx(np.mean((predicted - frame.memory) ** 2))


def test_predicted_numbers_are_judged_on_the_test_rows_with_their_weights():
    frame = pipeline().assign(sample_weight=lambda each: each.good)
    test = frame[frame.part == "test"]
    result = isoline.regress(frame, target="x", predicted="memory")
    assert result.mse == pytest.approx(np.average((test.x - test.memory) ** 2, weights=test.sample_weight))


def test_a_subgroups_share_is_weighted():
    frame = pipeline()[["y", "x"]].assign(sample_weight=lambda each: 5 - 4 * each.y)
    first = isoline.subgroups(frame, label="y", depth=1, direction="higher").subgroups.iloc[0]
    own = frame.query(first.conditions[0])
    assert (first["size"], first["mean"]) == pytest.approx(
        (len(own), np.average(own.y, weights=own.sample_weight))
    )


def test_failures_does_not_search_another_models_score():
    frame = (
        pipeline()
        .drop(columns=["part", "memory"])
        .assign(p_other=lambda each: special.expit(each.x + each.y))
    )
    result = isoline.failures(
        frame.drop(columns="x").assign(site=frame.index % 3), label="y", scores="good", threshold=0.5
    )
    assert result.misses.empty
    assert any("p_other (a model's scores)" in note for note in result.notes)


def test_a_report_states_the_rule_that_it_audits(tmp_path):
    project = edits.set_threshold(edits.choose_model(evaluated(pipeline()).project, "memory"), 0.4)
    found = decision.ANALYSIS.report(project)
    assert (
        found.headline
        == "This report is on your own rule for memory: flag a case as y = 1 when memory ≥ 0.4."
    )
    assert any(each.startswith("Isoline's own verdict: Use good") for each in found.sentences)
    titles = [
        each.title for each in contingency.ANALYSIS.report(project.on_test_rows).tables if each.in_report
    ]
    assert titles == [
        f"{kind} for memory ≥ 0.4, on the test rows" for kind in ("Confusion matrix", "Measures")
    ]


def test_turning_the_cost_line_keeps_a_typed_threshold():
    project = edits.set_threshold(evaluated(pipeline()).project, 0.4)
    turn = Drag("cost", Pointer(0.5, 0.99, 0.01, 0.01), Pointer(0.9, 0.95, 0.01, 0.01), turns=True)
    turned = respond(curves.ANALYSIS, project, turn)
    assert (turned.manual_threshold, turned.decision.costs.miss != Fraction(3)) == (
        project.manual_threshold,
        True,
    )


def test_a_harmful_point_is_drawn_at_its_net_benefit():
    frame = (
        pipeline()
        .drop(columns="part")
        .assign(bad=lambda each: 1 - each.good, points=lambda each: each.x.round())
    )
    project = edits.choose_model(evaluated(frame, scores=["bad", "points"]).project, "bad")
    chart = curves.ANALYSIS.run(
        CurveSettings.space.set(edits.set_threshold(project, 0.7), Space.BENEFIT)
    ).charts[0]
    (point,) = (each for each in chart.handles if each.key == "point")
    flagged = frame.y[frame.bad >= 0.7]
    assert (point.x, point.y) == pytest.approx(
        (0.7, (flagged.sum() - (1 - flagged).sum() * 7 / 3) / len(frame))
    )
    assert chart.y.low <= point.y < -0.5


@pytest.mark.parametrize("classes", [2, 3])
def test_a_new_role_trains_the_models_again_without_that_column(tmp_path, classes):
    frame = pipeline(size=240).drop(columns="part").assign(ward=np.arange(240) % 12)
    frame["y"] = np.digitize(frame.x, [0, 0.8][: classes - 1])
    keywords = {"label": "y", "learners": "tree", "drop": ["good", "memory"], "resamples": 0}
    changed = training.set_group("ward", isoline.train(frame, **keywords).project)
    direct = isoline.train(frame, group="ward", **keywords).project
    assert changed.data.trained == direct.data.trained
    assert findings(cold(changed, tmp_path)) == findings(direct)


def test_classes_that_come_one_after_the_other_cannot_be_validated_forward():
    frame = pipeline(size=120).drop(columns="part").sort_values("y")
    with pytest.raises(
        isoline.Refusal, match='In order of "day", two classes never occur both early and late'
    ):
        trained(frame.assign(day=pd.date_range("2024-01-01", periods=120)))


def test_the_verdict_says_whether_the_test_rows_meet_the_targets():
    said = set()
    for seed in range(6):
        frame = pipeline(seed)
        result = evaluated(frame, min_recall=0.9, confidence="none", cost_fn=1, resamples=0)
        positives = frame[(frame.part == "test") & (frame.y == 1)]
        recall = (positives[result.recommended.model] >= result.recommended.threshold).mean()
        word = "meets" if recall >= 0.9 else "misses"
        assert f"On the test rows it {word} the targets: recall {recall:.1%}" in str(result)
        said.add(word)
    assert said == {"meets", "misses"}
