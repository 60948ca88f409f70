import threading
from fractions import Fraction

import pypdf
import pytest
from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QFocusEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QMessageBox

from engine.data.roles import Role
from engine.project.settings.decision import CostSettings
from gui.dialogs.import_dialog import ImportDialog
from tests.gui.user import LEFT, Key, headline_of
from tests.helpers import texts, workbook

CLINIC = (
    '"","fold","outcome","marker","risk"\n'
    '"1",1,"Poor",0.9,0.2\n"2",2,"Poor",0.8,0.9\n"3",1,"Good",0.7,0.1\n'
    '"4",2,"Poor",0.4,0.3\n"5",1,"Good",0.3,0.8\n"6",2,"Good",0.1,0.4\n'
)


def test_the_main_job_from_open_to_report(user, write, tmp_path):
    dialog = user.open_file(write(CLINIC))
    assert [model.name for model in dialog.preview.roles.models] == ["marker", "risk"]
    assert not dialog.ok.isEnabled(), "the positive class is never guessed"
    user.choose(dialog.choosers.positive, "Poor")
    user.click(dialog.ok)
    panel = user.panel("decision")
    user.type(panel.miss, "20", then=Key.Key_Tab)
    user.type(panel.prevalence, "10%", then=None)
    user.shortcut("Ctrl+P")
    user.export_as(tmp_path / "decision")

    # Flagging from 0.4 misses nobody, and raises 1 false alarm in 3: 0.9 · 1/3 a case.
    # Six rows cannot show that this holds on new cases.
    verdict = "Flagging everybody is safer. Only on these rows is marker ≥ 0.4 cheaper."
    assert headline_of(panel) == verdict
    assert user.project.decision.best.cost == Fraction(3, 10)
    assert verdict in " ".join(pypdf.PdfReader(tmp_path / "decision.pdf").pages[0].extract_text().split())


def test_a_cost_that_is_typed_straight_after_the_dialog_replaces_the_default(user):
    miss = user.panel("decision").miss
    miss.setFocus()
    miss.setCursorPosition(0)
    QApplication.sendEvent(miss, QFocusEvent(QEvent.Type.FocusIn, Qt.FocusReason.ActiveWindowFocusReason))
    QTest.keyClicks(miss, "20")
    QTest.keyClick(miss, Key.Key_Return)
    assert user.project.settings(CostSettings).miss == 20


def test_roles_can_be_changed_later_and_that_can_be_undone(user):
    before = user.project
    user.shortcut("Ctrl+L")
    dialog = user.dialog(ImportDialog)
    user.choose(dialog.columns.roles["logistic"], "Score: lower")
    user.choose(dialog.columns.roles["forest"], "Other")
    user.click(dialog.ok)
    assert [(model.name, model.role) for model in user.project.evaluation_set.models] == [
        ("logistic", Role.LOWER),
        ("bayes", Role.HIGHER),
    ]
    assert "Lower is positive: logistic" in user.panel("decision").reading.text()
    user.shortcut("Ctrl+Z")
    assert user.project is before


@pytest.mark.parametrize(
    ("row", "words"), [("0,0,75", "line 3 has 3 fields"), ("0,high", 'line 3 has "high"')]
)
def test_a_bad_row_is_named_what_was_open_stays_and_it_can_be_left_out(user, write, row, words):
    before = user.project
    dialog = user.open_file(write(f"y,s\n1,0.9\n{row}\n1,0.5\n0,0.25\n"))
    user.click(dialog.ok)
    assert words in dialog.problem.text()
    assert dialog.rows.table.row_count >= 3
    assert dialog.reading.delimiter.currentText() == "Comma"
    assert user.project is before
    user.click(dialog.reading.leave_out)
    user.click(dialog.ok)
    assert (user.project.evaluation_set.rows, user.project.evaluation_set.left_out) == (3, 1)


def test_the_reading_choices_are_shown_and_the_preview_follows_them(user, write):
    dialog = user.open_file(write("Export\ny;s\n1;0,5\n0;-999\n".encode("utf-16")))
    reading = dialog.reading
    assert [each.currentText() for each in (reading.encoding, reading.delimiter, reading.decimal)] == [
        "UTF-16",
        "Semicolon",
        "Comma",
    ]
    assert reading.header_row.value() == 2
    user.type(reading.missing, "-999", then=Key.Key_Tab)
    assert texts(dialog.rows.table) == [["3", "1", "0.5"], ["4", "0", ""]]


def test_a_dropped_file_opens_and_joins_the_recent_files(user, write):
    path = write("y,s\n1,0.9\n0,0.2\n", "a&b.csv")
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path)])
    for kind in (QDragEnterEvent, QDropEvent):
        event = kind(QPointF(9, 9), Qt.DropAction.CopyAction, data, LEFT, Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(user.window, event)
    user.click(user.dialog(ImportDialog).ok)
    assert user.project.dataset.source.path == path
    user.menu("File", "Open recent", "ab.csv")
    user.answer("Discard")
    assert user.dialog(ImportDialog).preview.dataset.source.path == path


def test_cancelling_a_read_stops_it_and_changes_nothing(user, write, monkeypatch):
    stopped = threading.Event()

    def endless(path, options, progress):
        try:
            while not stopped.wait(0.005):
                progress(0.5)
        finally:
            stopped.set()

    monkeypatch.setattr("gui.importing.read_address", endless)
    before = user.project
    user.window.opener.open_file(write(CLINIC))
    dialog = user.window.findChild(ImportDialog)
    user.until(dialog.progress.isVisible)
    user.click(dialog.buttons.button(QDialogButtonBox.StandardButton.Cancel))
    assert stopped.wait(5)
    assert user.project is before


def test_a_table_without_scores_opens_and_the_panels_ask_for_them(user, write):
    user.click(user.open_file(write("name,town\nAda,Leeds\nBo,York\nCy,Hull\n")).ok)
    assert user.panel("data").table.table.row_count == 3
    assert "Choose a label" in user.panel("curves").placeholder.text.text()


def test_a_sheet_is_chosen_in_the_dialog(user, write):
    book = workbook(Old=[["a", "b"], [1, 2]], New=[["y", "s"], [1, 0.9], [0, 0.2]])
    dialog = user.open_file(write(book, "book.xlsx"))
    assert not dialog.reading.delimiter.isVisible()
    user.choose(dialog.reading.sheet, "New")
    user.click(dialog.ok)
    assert user.project.evaluation_set.models[0].curve.auc == 1


def test_a_columns_kind_can_be_changed(user, write):
    dialog = user.open_file(write("y,s\n1,007\n0,3\n"))
    user.choose(dialog.columns.kinds["s"], "Number")
    assert texts(dialog.rows.table)[0][2] == "7"


def test_a_table_is_pasted(user):
    QApplication.clipboard().setText("y\ts\nyes\t0,9\nno\t0,2\n")
    user.panel("curves").chart.plot.setFocus()
    user.shortcut("Ctrl+V")
    user.click(user.dialog(ImportDialog).ok)
    assert user.project.decision.best.point.threshold == 0.9
    QApplication.clipboard().clear()


def test_reload_keeps_the_settings_and_a_bad_file_keeps_the_data(user, write):
    user.click(user.open_file(write("y,s\n1,0.9\n0,0.2\n")).ok)
    user.type(user.panel("decision").threshold, "0.5")
    user.type(user.panel("data").filter, "s > 0.5")
    write("s,y\n0.9,1\n0.2,0\n0.6,0\n")
    user.shortcut("Ctrl+R")
    assert user.project.decision.current.point.table.flagged == user.panel("data").table.table.row_count == 2
    write("y,other\n1,0.9\n")
    user.shortcut("Ctrl+R")
    assert 'no column "s"' in user.dialog(QMessageBox).text()
    assert user.project.dataset.rows == 3


def test_reload_offers_the_columns_when_a_score_was_renamed(user, write):
    user.click(user.open_file(write("y,s\n1,0.9\n0,0.2\n")).ok)
    user.type(user.panel("decision").miss, "50")
    before = user.project
    write("y,risk\n1,0.9\n0,0.2\n1,0.1\n")
    user.shortcut("F5")
    user.answer("Cancel")
    assert user.project is before
    assert not user.window.findChildren(ImportDialog)
    user.shortcut("F5")
    user.answer("Choose columns…")
    user.click(user.dialog(ImportDialog).ok)
    (model,) = user.project.evaluation_set.models
    assert (model.name, model.curve.auc, user.project.settings(CostSettings).miss) == ("risk", 0.5, 50)
    user.shortcut("Ctrl+Z")
    assert user.project is before


def test_reload_offers_a_renamed_item_column_its_old_role(user, write):
    rows = "1,tea\n1,milk\n2,tea\n2,jam\n3,tea\n3,milk\n"
    user.click(user.open_file(write(f"basket,item\n{rows}")).ok)
    write(f"basket,bought\n{rows}")
    user.shortcut("F5")
    user.answer("Choose columns…")
    user.click(user.dialog(ImportDialog).ok)
    assert (user.project.roles.basket, user.project.roles.item) == ("basket", "bought")
