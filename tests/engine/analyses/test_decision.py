from fractions import Fraction

import numpy as np
import pytest
from sklearn import metrics

from engine.analyses.curves import analysis as curves
from engine.analyses.decision import contingency, decision
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.criteria import Objective
from engine.gestures import CellEdit
from engine.project import edits
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ResamplingSettings,
    TypedTable,
)
from tests.helpers import example, project_of, random_case, respond, texts


def test_the_verdict_on_the_spam_tree():
    finding = decision.ANALYSIS.run(example("spam-tree"))
    assert finding.headline == "Use tree: flag a case as spam when tree ≥ 1, assuming equal costs."
    assert "0.300 per case, which saves 0.200 (40.0%) over flagging nobody" in finding.sentences[0]
    assert finding.sentences[1] == "Per 1,000 live cases: 300 caught, 200 missed and 100 falsely flagged."
    assert texts(finding.table("winners")) == [
        ["Flag nobody", "0", "0.250"],
        ["tree", "0.250", "2"],
        ["Flag everybody", "2", "∞"],
    ]


@pytest.mark.parametrize(("miss", "whom"), [("1/10", "nobody"), (10, "everybody"), (2, "everybody")])
def test_it_says_when_no_model_beats_a_trivial_rule(miss, whom):
    project = edits.set_miss_cost(example("spam-tree"), Fraction(miss))
    assert decision.ANALYSIS.run(project).headline == f"No model beats flagging {whom} at these costs."


def test_the_verdict_is_mirrored_where_lower_is_positive():
    project = project_of([1, 1, 1, 0, 0], lower=["s"], s=[1, 2, 4, 3, 5])
    headline = decision.ANALYSIS.run(ResamplingSettings.resamples.set(project, 0)).headline
    assert headline == "On these rows, s is best: flag a case as y = 1 when s ≤ 2, assuming equal costs."


def test_ties_within_and_between_models_are_named():
    project = project_of([1, 0, 1, 0], a=[4, 3, 2, 1], b=[2, 2, 2, 1])
    assert (
        "Equally cheap: a ≥ 2 and b ≥ 2. None has fewer false alarms than a ≥ 4."
        in decision.ANALYSIS.run(project).notes
    )


def test_a_hidden_model_is_not_recommended_and_that_is_said():
    finding = decision.ANALYSIS.run(edits.switch_model(example("biopsies"), "bayes"))
    assert finding.headline.startswith("Use logistic")
    assert "Hidden, and so not considered: bayes." in finding.notes


def test_a_typed_threshold_outlives_a_change_of_costs_and_is_priced():
    project = edits.set_miss_cost(edits.set_threshold(example("spam-tree"), 1.5), Fraction(3, 2))
    assert decision.ANALYSIS.run(project).asides == (
        "Your rule, tree ≥ 1.5, costs 0.500 per case: 0.100 (25%) more than the best.",
    )


@pytest.mark.parametrize("seed", range(20))
def test_no_result_depends_on_the_order_of_rows(seed):
    labels, scores, _ = random_case(seed)
    order = np.random.default_rng(seed).permutation(len(labels))
    first = decision.ANALYSIS.run(project_of(labels, miss=2, s=scores))
    second = decision.ANALYSIS.run(project_of(np.array(labels)[order], miss=2, s=np.array(scores)[order]))
    assert (first.headline, first.sentences, first.notes) == (second.headline, second.sentences, second.notes)


def test_typed_tables_compete_without_data_and_the_dominated_is_marked():
    project = example("two-tables")
    assert decision.ANALYSIS.run(project).headline == "Use Filter A."
    assert [row[0].caption for row in contingency.ANALYSIS.run(project).table("typed").rows()] == [
        "",
        "dominated",
    ]
    improved = respond(contingency.ANALYSIS, edits.show_table(project, "Filter B"), CellEdit(Outcome.FN, "0"))
    assert [row[0].caption for row in contingency.ANALYSIS.run(improved).table("typed").rows()] == ["", ""]


def test_a_typed_table_is_judged_against_a_curve_but_never_recommended_over_it():
    tables = (TypedTable("poor", Contingency(3, 7, 2, 8)), TypedTable("dream", Contingency(10, 0, 0, 10)))
    project = DecisionSettings.tables.set(example("spam-tree"), tables)
    made = project.decision
    assert [other.name for other in made.dominators(made.tables[0])] == ["tree", "dream"]
    assert made.best.candidate.name == "tree"
    assert any("dream" in note for note in decision.ANALYSIS.run(project).notes)


def test_undefined_measures_say_why_and_live_precision_is_given():
    project = CostSettings.prevalence.set(example("spam-tree"), Fraction(1, 10))
    measures = {row[0].text: row[1] for row in contingency.ANALYSIS.run(project).table("measures").rows()}
    assert measures["Precision, live"].hint.startswith("Undefined, because nobody is flagged")
    table = contingency.ANALYSIS.run(edits.set_threshold(project, 0)).table("measures")
    measures = {name: value for name, value, _ in texts(table)}
    assert (measures["Precision, here"], measures["Precision, live"]) == ("75.0%", "25.0%")


def test_f1_and_accuracy_say_which_prevalence_they_take():
    labels, scores = np.repeat([1, 1, 0, 0], [30, 20, 5, 45]), np.repeat([1, 0, 1, 0], [30, 20, 5, 45])
    project = CriterionSettings.objective.set(project_of(labels, prevalence="1/10", s=scores), Objective.F1)
    shown = {name: value for name, value, _ in texts(contingency.ANALYSIS.run(project).table("measures"))}
    for where, weights in (("here", None), ("live", np.where(labels, 1, 9))):
        assert shown[f"F1, {where}"] == f"{metrics.f1_score(labels, scores, sample_weight=weights):.3f}"
        accuracy = metrics.accuracy_score(labels, scores, sample_weight=weights)
        assert shown[f"Accuracy, {where}"] == f"{accuracy:.1%}"
    assert f"live F1 {shown['F1, live']}," in decision.ANALYSIS.run(project).sentences[0]
    assert "live" not in decision.ANALYSIS.run(CostSettings.prevalence.set(project, None)).sentences[0]
    legend = curves.ANALYSIS.run(CurveSettings.space.set(project, Space.MEASURES)).charts[0].legend
    assert {"F1, live", "MCC, here", "Recall"} <= {entry.text for entry in legend}


def test_just_the_measures_that_change_with_more_negatives_are_marked():
    def shown(negatives, prevalence):
        counts = [30, 20, 10 * negatives, 40 * negatives]
        project = project_of([1, 1, 0, 0], miss=3, prevalence=prevalence, counts=counts, s=[1, 0, 1, 0])
        table = contingency.ANALYSIS.run(edits.set_threshold(project, 1)).table("measures")
        return {name: value for name, value, _ in texts(table)}

    few, many = shown(1, None), shown(7, None)
    marked = {name.partition(",")[0] for name in shown(1, "1/10") if name.endswith((", here", ", live"))}
    assert marked == {name for name in few if few[name] != many[name]}


def test_a_model_that_chance_put_below_a_half_is_only_a_note():
    labels = np.arange(200) % 2
    good = labels + np.random.default_rng(0).normal(size=200)
    project = ResamplingSettings.resamples.set(project_of(labels, good=good, idle=-np.arange(200)), 100)
    finding = decision.ANALYSIS.run(project)
    assert finding.subhead.startswith("✓ Confirmed")
    assert "Worse than chance: idle (AUC 0.495)" in finding.notes[-1]
    backwards = project_of(labels, good=good, backwards=-good)
    assert decision.ANALYSIS.run(ResamplingSettings.resamples.set(backwards, 0)).subhead.startswith(
        "Worse than"
    )
