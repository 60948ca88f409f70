import threading
from functools import partial

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit, QMessageBox

from engine.analyses.scoring.settings import LossSettings
from engine.analyses.training.edits import tune
from engine.evaluation.losses import Loss
from engine.findings import Action
from engine.learning import importance
from engine.learning.classification import estimators
from engine.learning.classification.learners import Learner
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings
from gui.dialogs.import_dialog import ImportDialog
from tests.gui.user import LEFT, Key, place_of
from tests.helpers import as_csv, example, features_project, mixed_columns, project_of, texts


@pytest.fixture
def learner(open_window):
    """A user with features and a label, and the forest unticked."""
    user = open_window(1366, 1000)
    user.start_with(features_project(**mixed_columns(0)))
    user.click(next(tick for each, tick in user.panel("models").ticks.items() if each.value == "forest"))
    return user


def with_details(user, key):
    panel = user.panel(key)
    user.click(panel.sheet.details.switch)
    return panel


def models(user):
    return [model.name for model in user.project.roles.models]


def test_from_a_file_of_features_to_a_recommended_threshold(user, write):
    columns = {**mixed_columns(0), **{f"noise {n}": mixed_columns(n + 1)["a"] for n in range(6)}}
    user.click(user.open_file(write(as_csv(columns))).ok)
    assert user.window.docks.workspace.title == "Learn"
    panel = user.panel("models")
    panel.send("growing fewer trees", partial(tune, Learner.FOREST, "trees"), 10)
    user.click(panel.train)
    assert [row[0] for row in texts(panel.results.table)] == ["tree", "logistic", "forest"]
    user.type(user.panel("decision").miss, "5")
    assert user.panel("decision").sheet.summary.headline.text().startswith("Use ")
    for _ in range(2):
        user.shortcut("Ctrl+Z")
    assert (user.project.evaluation_set, user.project.dataset.names) == (None, list(columns))


def test_suggested_scores_can_be_turned_into_features(user, write):
    dialog = user.open_file(write(as_csv(mixed_columns(0))))
    user.click(dialog.no_scores)
    user.click(dialog.ok)
    assert user.panel("models").sheet.summary.headline.text() == "Learn to predict y = 1 from 3 features."


def test_ticks_and_settings_reach_the_spec_and_a_model_can_be_removed(learner):
    learner.click_cell(learner.panel("models").features, 1, 0)
    panel = with_details(learner, "models")
    learner.type(next(field for (each, key), field in panel.settings.items() if key == "depth"), "2")
    learner.type(panel.folds, "3")
    learner.click(panel.train)
    spec = learner.project.data.binary_models[0].spec
    assert (spec.features, spec.settings, spec.validation.folds) == (("a", "kind"), (("depth", 2),), 3)
    learner.click_cell(panel.results, 0, 0)
    learner.click(panel.remove)
    assert models(learner) == ["logistic"]


@pytest.fixture
def held(monkeypatch):
    """Holds training until it is set."""
    go_on, fit = threading.Event(), estimators.fit
    monkeypatch.setattr(estimators, "fit", lambda *given: go_on.wait(30) and fit(*given))
    yield go_on
    go_on.set()


def start_training(user):
    QTest.mouseClick(user.panel("models").train, LEFT)
    user.until(user.window.progress.isVisible)


def test_training_can_be_cancelled(learner, held):
    start_training(learner)
    learner.click(learner.window.progress.cancel)
    held.set()
    learner.wait()
    assert models(learner) == []


def test_what_is_typed_during_training_stays(learner, held):
    field = with_details(learner, "models").seed
    start_training(learner)
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, "7")
    held.set()
    learner.wait()
    assert (models(learner), learner.project.settings(TrainingSettings).seed) == (["tree", "logistic"], 7)


def test_models_for_closed_data_never_arrive(learner, held):
    start_training(learner)
    learner.window.document.start_over(example("biopsies"))
    held.set()
    learner.wait()
    assert learner.project.data.binary_models == ()


def test_importances_are_worked_out_only_once_looked_at_and_can_be_cancelled(learner, monkeypatch):
    go_on, calls, drops = threading.Event(), [], importance.drops
    monkeypatch.setattr(
        importance, "drops", lambda *given: calls.append(1) or (go_on.wait(30) and drops(*given))
    )
    learner.click(learner.panel("models").train)
    assert not calls
    learner.window.docks.bring_forward("importance")
    learner.until(lambda: calls and learner.window.progress.isVisible())
    QTest.mouseClick(learner.window.progress.cancel, LEFT)
    go_on.set()
    learner.wait()
    panel = learner.window.docks.panel("importance")
    assert len(calls) == 1
    learner.click(panel.placeholder.buttons[Action.TRY_AGAIN])
    learner.choose(panel.model, "tree")
    assert panel.sheet.summary.headline.text().startswith("tree relies most on ")
    assert learner.project.current_model.name == "tree"


def test_a_test_file_and_a_new_file(learner, write, tmp_path):
    panel, other = with_details(learner, "models"), write(as_csv(mixed_columns(1, 40)))
    learner.click(panel.train)
    learner.click(panel.test_file)
    learner.name_file(other)
    learner.click(learner.dialog(ImportDialog).ok)
    assert learner.project.data.evaluation_set.rows == 40
    learner.click(learner.panel("models").use_folds)
    learner.click(learner.panel("models").score)
    learner.name_file(other)
    learner.click(learner.dialog(ImportDialog).ok)
    learner.name_file(out := tmp_path / "scored.csv")
    assert len(out.read_text().splitlines()) == 41
    assert "of 40 rows" in learner.window.statusBar().currentMessage()


def test_a_click_on_a_leaf_opens_its_rows(learner):
    plot = learner.panel("tree").drawing.plot
    learner.click(plot.viewport(), plot.screen_map.pixel(1.5, 1).toPoint())
    path, pos, neg = (each.text for each in list(learner.panel("tree").leaves.table.rows())[1][:3])
    assert learner.window.docks.is_open("data")
    shown = learner.panel("data").sheet.summary.headline.text()
    assert (shown.startswith(f"{int(pos) + int(neg)} of 200 rows: "), path in shown) == (True, True)


def test_typing_into_the_spam_tree_moves_the_verdict(user):
    user.menu("File", "Lessons", "Scoring trees")
    panel = user.panel("tree")
    user.click_cell(panel.counts, 1, 2)
    user.type(panel.counts.findChild(QLineEdit), "50")
    assert user.project.decision.best.point.table.tp == 20
    user.choose(panel.smoothing, "m-estimate")
    user.type(panel.prior, "10%")
    assert texts(panel.counts.table)[2][3] == "0.600"


def test_the_margin_is_dragged_typed_and_nudged_with_no_data(user):
    user.start_with(Project())
    panel = user.panel("losses")
    plot = panel.chart.plot
    user.drag(
        plot,
        place := place_of(plot, "margin") + QPointF(0, -60),
        QPointF(plot.screen_map.pixel(2, 0).x(), place.y()),
    )
    assert user.project.settings(LossSettings).margin == pytest.approx(2, abs=0.03)
    user.type(panel.margin, "-2")
    QTest.keyClick(plot, Key.Key_Right)
    assert panel.chart.chart.legend[1].detail == "2.90"
    user.click(panel.chart.legend.rows[1])
    assert user.project.settings(LossSettings).hidden == {Loss.HINGE}


def test_the_outliers_are_dragged_in_one_step_and_the_lines_follow(user):
    user.menu("File", "Lessons", "Losses and outliers")
    panel = user.panel("losses")
    plot, before = panel.chart.plot, panel.finding.key_figures
    user.drag(plot, place_of(plot, ("outliers", 0)), plot.screen_map.pixel(1.5, 0))
    assert (user.undo_steps, float(before[2].value[:-1]) > 25) == (1, True)
    assert all(float(each.value[:-1]) < 8 for each in panel.finding.key_figures)
    user.shortcut("Ctrl+Z")
    assert panel.finding.key_figures == before


def test_a_boundary_gives_losses_and_their_costliest_rows(user):
    user.start_with(project_of([1, 0, 0, 1], s=[12, 9.5, 11, 10]))
    panel = with_details(user, "losses")
    user.type(panel.boundary, "10")
    user.click_cell(panel.means, 0, 3)
    assert [row[3] for row in texts(user.panel("data").table.table)] == ["2", "1", "0.5"]
    user.choose(user.panel("losses").scores.score_type, "Probabilities")
    assert "not probabilities" in user.dialog(QMessageBox).text()


def test_fitting_by_loss_and_recalibrating_add_models(learner):
    learner.pick(learner.panel("losses").fit, "All four")
    assert len(learner.panel("losses").chart.chart.legend) == 4
    panel = learner.panel("calibration")
    assert "not probabilities" in panel.invitation.text.text()
    base = learner.project.current_model.name
    learner.pick(panel.recalibrate, "Logistic")
    learner.choose(panel.model, f"{base} Platt")
    assert learner.panel("calibration").chart.isVisible()


def test_a_typed_ranking_and_the_calculator(user):
    user.type(user.panel("ranking").typed, "- - + +")
    assert (
        user.panel("ranking").sheet.summary.headline.text().endswith("4 ranking errors in 4 pairs: 100.0%.")
    )
    panel = user.panel("calibration")
    user.click(panel.tabs, panel.tabs.tabRect(2).center())
    user.type(panel.typed["probabilities"], "0.99 0 0.01")
    assert [row[2] for row in texts(panel.tables["squared error"].table)] == ["0.0001", "0.9901", "0.9801"]


def test_each_workspace_comes_back_as_it_was_left(user):
    user.menu("View", "Scores")
    user.shortcut("Ctrl+2")
    assert user.window.docks.panel("models").isVisible()
    user.shortcut("Ctrl+1")
    assert [user.window.docks.is_open(key) for key in ("scores", "models", "curves")] == [False, False, True]
