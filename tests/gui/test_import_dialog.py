"""The questions and shapes of the import dialog, worked by mouse and keys."""

import pandas as pd
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit
from sklearn.metrics import accuracy_score, roc_auc_score

from engine.analyses.regression.settings import RegressionSettings
from engine.data.readers.frames import read_frame
from engine.project.data import Data
from engine.project.models.class_comparison import comparison_of
from engine.project.project import Project
from engine.storage.files import save_project
from engine.storage.handing_over import new_hand_over
from gui.dialogs.import_dialog import ImportDialog
from tests.engine.data.layouts import NUMBERS, TWO_CLASSES, Study, long_table
from tests.gui.user import LEFT

S = Study(0)
AUCS = pytest.approx([roc_auc_score(S.y, each) for each in (S.p, S.other)])


@pytest.fixture
def saved(write):
    return lambda columns, name="input.csv": write(pd.DataFrame(columns).to_csv(index=False), name)


def aucs(user):
    return {model.name: float(model.curve.auc) for model in user.project.evaluation_set.models}


def column(dialog, place):
    return [dialog.columns.item(row, place).text() for row in range(dialog.columns.rowCount())]


def test_the_columns_with_a_role_come_first_with_their_reasons(user, saved):
    dialog = user.open_file(saved(TWO_CLASSES["PyCaret 3"](S)[1]))
    assert column(dialog, 0)[:2] == ["Purchase", "prediction_score"]
    assert "confidence of prediction_label" in column(dialog, 2)[1]
    assert not dialog.reading.isVisible()
    user.click(dialog.reading_switch)
    assert dialog.reading.delimiter.isVisible()
    user.click(dialog.ok)
    assert aucs(user) == {"prediction_score": pytest.approx(roc_auc_score(S.y, S.p))}


def test_a_confidence_can_be_given_as_a_role(user, saved):
    dialog = user.open_file(saved({"y": S.y, "guess": S.guess, "sure": S.confidence}))
    user.choose(dialog.columns.roles["sure"], "Confidence")
    user.click(dialog.ok)
    assert aucs(user)["sure"] == pytest.approx(roc_auc_score(S.y, S.p))


def test_a_file_with_no_truth_gets_its_labels_from_another(user, saved):
    dialog = user.open_file(saved({"id": S.ids, "score": S.p, "label": S.guess}))
    assert ("no true labels" in dialog.problem.text(), dialog.ok.isEnabled()) == (True, False)
    user.click(dialog.add_columns)
    user.name_file(saved(pd.DataFrame({"id": S.ids, "outcome": S.y})[:4:-1], "labels.csv"))
    assert "Without a match: 5 of the 300 rows here" in dialog.summary.text()
    user.click(dialog.ok)
    assert aucs(user) == {"score": pytest.approx(roc_auc_score(S.y[5:], S.p[5:]))}


def test_another_model_is_added_by_an_id_that_is_chosen_and_is_renamed(user, saved):
    user.click(user.open_file(saved({"case": S.ids, "y": S.y, "p": S.p})).ok)
    user.menu("File", "Add columns")
    user.name_file(
        saved({"name": [f"{each}" for each in S.ids[::-1]], "key": S.fold, "prob": S.other[::-1]}, "b.csv")
    )
    dialog = user.dialog(ImportDialog)
    assert "Which column pairs" in dialog.problem.text()
    user.choose(dialog.join.ours, "case")
    user.choose(dialog.join.theirs, "key")
    assert "multiply rows" in dialog.problem.text()
    user.choose(dialog.join.theirs, "name")
    cell = dialog.columns.visualItemRect(dialog.columns.item(column(dialog, 0).index("prob"), 0)).center()
    user.click(dialog.columns.viewport(), cell)
    QTest.mouseDClick(dialog.columns.viewport(), LEFT, pos=cell)
    user.type(dialog.columns.findChild(QLineEdit), "old model")
    user.click(dialog.ok)
    assert (list(aucs(user)), list(aucs(user).values())) == (["p", "old model"], AUCS)
    user.shortcut("Ctrl+R")
    assert list(aucs(user)) == ["p", "old model"]


def test_rows_of_several_models_are_paired_and_that_can_be_overruled(user, saved):
    dialog = user.open_file(saved(long_table(S, "model", id=S.ids)))
    assert (dialog.choosers.model_column.value, dialog.preview.dataset.rows) == ("model", 300)
    user.choose(dialog.choosers.shape, "One row for each case")
    assert (dialog.preview.dataset.rows, dialog.ok.isEnabled()) == (600, True)
    user.choose(dialog.choosers.shape, "One row for each model")
    user.choose(dialog.choosers.model_column, "model")
    user.click(dialog.ok)
    assert list(aucs(user).values()) == AUCS


def test_a_doubtful_model_column_is_a_question(user, saved):
    dialog = user.open_file(saved(long_table(S, "arm", "ab", id=S.ids)))
    assert not dialog.ok.isEnabled()
    user.click(dialog.answers[0])
    user.click(dialog.ok)
    assert list(aucs(user)) == ["a", "b"]


def test_a_placeholder_and_codes_that_are_off_by_one_are_asked_in_turn(user, saved):
    is_known = S.share > 0.1
    dialog = user.open_file(saved({"label": (S.kind + 1) * is_known - 100 * ~is_known, "pred": S.best}))
    for words in ("no label?", "mean the class 1?"):
        assert (dialog.problem.text().endswith(words), dialog.ok.isEnabled()) == (True, False)
        user.click(dialog.answers[0])
    user.click(dialog.ok)
    accuracy = comparison_of(user.project).plain["pred"].table.accuracy
    assert accuracy == pytest.approx(accuracy_score(S.kind[is_known], S.best[is_known]))


def test_predictions_of_a_number_open_in_regression(user, saved):
    dialog = user.open_file(saved(NUMBERS["named learners"](S)[1]))
    user.choose(dialog.columns.roles["ridge"], "Other")
    user.click(dialog.ok)
    settings = user.project.settings(RegressionSettings)
    assert (settings.target, settings.models) == ("actual", ["random_forest"])
    assert user.window.docks.panel("regression").isVisible()


def test_a_frame_from_python_is_asked_about_and_leaves_no_file(user):
    save_project(Project(Data(read_frame({"y": S.y, "p": S.p}))), path := new_hand_over())
    user.window.opener.open_handed_over(path)
    user.click(user.dialog(ImportDialog).ok)
    assert (list(aucs(user)), path.parent.exists(), user.window.document.path) == (["p"], False, None)


def test_bad_rows_and_the_positive_class_are_each_settled_by_a_button(user, write):
    rows = "".join(f"{'bad' if row % 3 else 'good'},{row / 50}\n" for row in range(30))
    dialog = user.open_file(write(f"outcome,score\n{rows}good,0,5\n"))
    for answer in ("Leave those rows out", "good (10 rows)"):
        assert (dialog.answers[0].text(), dialog.ok.isEnabled()) == (answer, False)
        user.click(dialog.answers[0])
    user.click(dialog.ok)
    assert (user.project.roles.positive, user.project.dataset.rows_skipped) == ("good", 1)
