"""The Decide panels among dozens of models."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from engine.analyses.curves import analysis as curves
from engine.analyses.decision import certainty, decision
from engine.project import edits
from engine.project.settings.decision import ResamplingSettings
from tests.helpers import every_table, project_of, texts

RANDOM = np.random.default_rng(3)
LABELS = RANDOM.integers(2, size=80)
SCORES = {f"m{n:02}": (RANDOM.normal(size=80) + LABELS * RANDOM.uniform(0.5, 2)).round(1) for n in range(14)}
BY_AUC = sorted(SCORES, key=lambda name: -roc_auc_score(LABELS, SCORES[name]))


@pytest.fixture(scope="module")
def project():
    return ResamplingSettings.resamples.set(project_of(LABELS, miss=3, **SCORES), 40)


def test_the_cheapest_models_come_first(project):
    least = {
        name: min(3 * each.fn + each.fp for each in every_table(LABELS, scores).values())
        for name, scores in SCORES.items()
    }
    names = [row[0] for row in texts(decision.ANALYSIS.run(project).table("models"))]
    assert [least[name] for name in names] == sorted(least.values())
    assert names[0] == project.decision.best.candidate.name
    assert [row[0] for row in texts(certainty.ANALYSIS.run(project).table("areas"))] == names


def test_ten_curves_are_drawn_with_the_one_that_is_looked_at_and_a_hidden_one_can_come_back(project):
    def legend(project):
        entries = curves.ANALYSIS.run(project).charts[0].legend
        return [(each.text, each.shown) for each in entries if each.text in SCORES]

    assert legend(project) == [(name, True) for name in BY_AUC[:10]]
    assert legend(edits.choose_model(project, BY_AUC[-1]))[-1] == (BY_AUC[-1], True)
    assert legend(edits.switch_model(project, BY_AUC[0]))[-2:] == [(BY_AUC[10], True), (BY_AUC[0], False)]


def test_only_the_highest_auc_is_compared_but_every_pair_is_allowed_for(project):
    table = certainty.ANALYSIS.run(project).table("comparisons")
    assert [set(row[0].split(" − ")) for row in texts(table)] == [{BY_AUC[0], name} for name in BY_AUC[1:]]
    assert "91 in all" in table.headers[-1].hint
