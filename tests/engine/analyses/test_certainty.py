from fractions import Fraction

import numpy as np
import pytest

from engine.analyses.curves import analysis as curves
from engine.analyses.curves.keys import MeasureSwitch, PartialEnd
from engine.analyses.decision import certainty, decision
from engine.charts import Pointer
from engine.gestures import Drag, Switch
from engine.project import edits
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import CostSettings, CriterionSettings
from tests.helpers import example, project_of, respond, texts


def verdict(project):
    return decision.ANALYSIS.run(project)


def with_targets(project, **targets):
    for name, share in targets.items():
        project = getattr(CriterionSettings, name).set(project, Fraction(share))
    return project


def test_the_verdict_says_when_models_can_and_cannot_be_told_apart():
    assert "clearly ahead of logistic and forest" in verdict(example("biopsies")).caveats[0]
    assert (
        "cannot tell forest apart from logistic"
        in verdict(edits.set_miss_cost(example("biopsies"), Fraction(4))).caveats[0]
    )


def test_a_saving_on_noise_is_doubted():
    finding = verdict(project_of(np.arange(200) % 2, s=np.random.default_rng(0).random(200)))
    assert "may be chance" in finding.caveats[0]


@pytest.mark.parametrize(("positives", "words"), [(1, "no intervals"), (29, "rough"), (30, None)])
def test_few_cases_make_the_intervals_rough_or_absent(positives, words):
    finding = verdict(project_of([1] * positives + [0] * 50, s=-np.arange(positives + 50)))
    assert [words in note for note in finding.notes if "intervals" in note] == ([True] if words else [])
    assert bool(finding.out_of_bag) == (positives > 1)


def test_the_bootstrap_goes_stale_with_the_costs_but_not_with_the_threshold():
    project = example("biopsies")
    assert decision.ANALYSIS.inputs(edits.set_threshold(project, 0.9)) == decision.ANALYSIS.inputs(project)
    assert not decision.ANALYSIS.run(project).is_stale
    dearer = edits.set_miss_cost(project, Fraction(2))
    assert certainty.ANALYSIS.inputs(dearer) != certainty.ANALYSIS.inputs(project)
    stale = certainty.ANALYSIS.present_early(dearer, certainty.ANALYSIS.result(project))
    assert stale.is_stale
    assert stale.table("resampled").cell(0, 1).stale


def test_without_costs_a_target_alone_decides_and_with_them_the_cheapest_that_meets_it():
    tree = CriterionSettings.confidence.set(example("spam-tree"), None)
    project = with_targets(tree, min_recall="2/5")
    assert project.decision.best.point.threshold == 2
    assert edits.set_miss_cost(project, Fraction(1)).decision.best.point.threshold == 1
    assert with_targets(tree, max_fpr="1/5").decision.best.point.threshold == 1


@pytest.mark.parametrize(
    ("targets", "words"),
    [
        ({"min_precision": "0.9"}, "The highest precision is 80.0%, by tree ≥ 2."),
        ({"min_precision": "0.8", "min_recall": "0.5"}, "the highest precision is 75.0%, by tree ≥ 1."),
        ({"max_fpr": "0.1", "min_recall": "0.5"}, "at most 10%, the highest recall is 40.0%, by tree ≥ 2."),
    ],
)
def test_an_impossible_target_is_explained(targets, words):
    finding = verdict(with_targets(example("spam-tree"), **targets))
    assert finding.headline == "No model meets the targets."
    assert words in finding.sentences[1]


def line(project, space, key="curve 0"):
    chart = curves.ANALYSIS.run(CurveSettings.space.set(project, space)).charts[0]
    return next(mark for mark in chart.marks if mark.key == key)


@pytest.mark.parametrize(
    ("space", "x", "y"),
    [
        # Halfway from (FP 10, TP 30) to (50, 50), 40 of 70 flagged are spam. A straight line would say 0.625.
        (Space.PRECISION, 0.8, 40 / 70),
        (Space.GAIN, 0.4, 0.6),
        (Space.LIFT, 0.4, 1.5),
        (Space.COST, 0.5, 0.3),
        (Space.BENEFIT, 0.6, 0.3 - 0.1 * 0.6 / 0.4),
    ],
)
def test_the_spam_tree_in_each_of_the_curves_relatives(space, x, y):
    drawn = line(example("spam-tree"), space)
    assert np.interp(x, drawn.x, drawn.y) == pytest.approx(y, abs=2e-3)


def test_precision_is_drawn_at_the_live_prevalence():
    drawn = line(CostSettings.prevalence.set(example("spam-tree"), Fraction(1, 10)), Space.PRECISION)
    assert np.interp(0.6, drawn.x, drawn.y) == pytest.approx(0.25)


def test_net_benefit_of_probabilities_is_vickers_and_elkins():
    project = example("biopsies")
    drawn, scores, is_positive = (
        line(project, Space.BENEFIT),
        project.evaluation_set.models[0].scores,
        project.evaluation_set.positive,
    )
    expected = [((scores >= x) * np.where(is_positive, 1, -x / (1 - x))).mean() for x in drawn.x]
    assert drawn.y == pytest.approx(np.maximum(expected, -is_positive.mean()))


def test_any_measure_can_be_drawn_against_the_threshold():
    project = respond(curves.ANALYSIS, example("spam-tree"), Switch(MeasureSwitch("accuracy")))
    drawn = line(project, Space.MEASURES, "accuracy")
    assert np.interp([-1.1, 0, 1.5], drawn.x, drawn.y) == pytest.approx([0.5, 0.7, 0.65])


def test_the_cost_is_drawn_with_the_dash_that_its_legend_shows():
    many = project_of([1, 0, 1, 0], **{f"s{n}": [4, 3, 2, n] for n in range(8)})
    project = CurveSettings.space.set(
        respond(curves.ANALYSIS, many, Switch(MeasureSwitch("cost"))), Space.MEASURES
    )
    (entry,) = (
        each for each in curves.ANALYSIS.run(project).charts[0].legend if each.switch == MeasureSwitch("cost")
    )
    assert line(project, Space.MEASURES, "cost").dash == entry.glyph == "dashed"


def test_the_feasible_region_has_the_area_that_the_targets_leave():
    region = line(
        with_targets(example("spam-tree"), min_recall="0.5", min_precision="0.5"), Space.ROC, "region"
    )
    area = abs(region.x @ np.roll(region.y, 1) - region.y @ np.roll(region.x, 1)) / 2
    assert area == pytest.approx(0.375)


def test_dragging_an_end_of_the_partial_auc():
    project = respond(
        curves.ANALYSIS,
        CurveSettings.space.set(example("spam-tree"), Space.ROC),
        Switch(CurveSettings.partial_auc),
    )
    pointer = Pointer(0.2013, 0.5, 1 / 400, 1 / 400)
    dragged = respond(curves.ANALYSIS, project, Drag(PartialEnd(0), pointer, pointer))
    # 0.1·0.4/2 + 0.1·(0.4 + 0.6)/2, between a least of 0.02 and a most of 0.2.
    assert texts(certainty.ANALYSIS.run(dragged).table("areas"))[0][-2:] == ["0.0700", "0.639"]


def test_a_saving_that_cannot_hold_changes_the_headline():
    finding = verdict(edits.set_miss_cost(example("biopsies"), Fraction(2000)))
    assert finding.headline.startswith("Flagging everybody is safer.")
    assert "will not hold" in finding.caveats[0]
