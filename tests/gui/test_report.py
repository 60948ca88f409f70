"""The dialogs of the report and of a figure, and Add to report."""

import csv
import html

import pytest
from PIL import Image
from pypdf import PdfReader
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.catalog.lessons.contents import lesson_for
from engine.project.settings.report import ReportKind, ReportSettings
from gui.dialogs.figure import FigureDialog
from gui.dialogs.report import ReportDialog
from gui.document import Edit
from gui.widgets.flat import ChoiceTabs
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.tables.table_view import TableView
from tests.helpers import example

Key = Qt.Key


@pytest.fixture
def user(user):
    """With a report that is quick to make."""
    user.start_with(ReportSettings.kind.set(user.project, ReportKind.SUMMARY))
    return user


def open_report(user):
    user.shortcut("Ctrl+P")
    return user.dialog(ReportDialog)


def switch(user, ticks, text):
    (item,) = ticks.findItems(text, Qt.MatchFlag.MatchStartsWith)
    ticks.scrollToItem(item)
    user.click(ticks.viewport(), QPoint(9, ticks.visualItemRect(item).center().y()))


def pick_from_menu(user, widget, place, text):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
    QApplication.sendEvent(widget, event)
    menu = QApplication.activePopupWidget()
    (action,) = [each for each in menu.actions() if each.text().replace("&", "") == text]
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
    user.wait()


def view_in(panel, kind):
    return next(each for each in panel.views if isinstance(each, kind) and each.isVisible())


def open_figure(user):
    user.menu("File", "Export", "Plot: ROC")
    return user.dialog(FigureDialog)


def test_the_preview_follows_the_choices_and_is_what_is_saved(user, tmp_path):
    user.start_with(example("two-tables"))
    dialog = open_report(user)
    assert len(dialog.preview.pages) > 1
    user.click(dialog.kinds[ReportKind.SUMMARY])
    assert (len(dialog.preview.pages), dialog.length.text()) == (1, "1 page")
    untitled = dialog.preview.pages[0]
    user.type(dialog.title, "<i>Q3</i> #review", then=None)
    assert dialog.preview.pages[0] != untitled
    QTest.keyClicks(dialog.notes, "For *the* board")
    user.click(dialog.save)
    user.name_file(path := tmp_path / "report.pdf")
    (page,) = PdfReader(path).pages
    assert all(text in page.extract_text() for text in ("<i>Q3</i> #review", "For *the* board"))
    assert (user.undo_steps, ReportSettings.kind.get(user.project)) == (1, ReportKind.SUMMARY)


def test_sections_are_kept_for_later_and_cancel_changes_nothing(user):
    dialog = open_report(user)
    switch(user, dialog.sections, "Certainty")
    QTest.keyClick(dialog, Key.Key_Escape)
    user.wait()
    assert user.undo_steps == 0
    dialog = open_report(user)
    switch(user, dialog.sections, "Certainty")
    user.click(dialog.keep)
    assert (ReportSettings.left_out.get(user.project), QApplication.activeModalWidget()) == (
        {"certainty"},
        None,
    )


def test_with_nothing_ticked_the_preview_says_so_and_nothing_can_be_saved(user):
    user.start_with(example("two-tables"))
    dialog = open_report(user)
    for row in range(dialog.sections.count()):
        if (item := dialog.sections.item(row)).checkState() is Qt.CheckState.Checked:
            switch(user, dialog.sections, item.text())
    assert ("nothing to report" in dialog.preview.problem, dialog.save.isEnabled()) == (True, False)


def test_an_added_plot_is_in_the_summary_after_its_tab_is_left_until_it_is_removed(user, tmp_path):
    panel = user.panel("curves")
    tabs = panel.findChild(ChoiceTabs)

    def turn_to(name):
        place = [tabs.tabText(each) for each in range(tabs.count())].index(name)
        user.click(tabs, tabs.tabRect(place).center())

    turn_to("Coverage")
    pick_from_menu(user, view_in(panel, ChartView).plot.viewport(), QPoint(150, 150), "Add to report")
    turn_to("ROC")
    user.shortcut("Ctrl+P")
    user.export_as(path := tmp_path / "with.html")
    assert "Coverage curves" in path.read_text("utf-8")
    dialog = open_report(user)
    switch(user, dialog.added, "Coverage")
    user.click(dialog.save)
    user.name_file(path := tmp_path / "without.html")
    assert ("Coverage curves" in path.read_text("utf-8"), ReportSettings.items.get(user.project)) == (
        False,
        (),
    )


def test_a_row_is_added_in_words_which_go_with_the_data_and_come_back_with_undo(user, tmp_path):
    user.start_with(ReportSettings.kind.set(lesson_for("clusters").open(), ReportKind.SUMMARY))
    views = user.panel("clusters").views
    view = next(each for each in views if isinstance(each, TableView) and each.table.sentence_of)
    sentence = view.table.sentence_of(1)
    place = view.visualRect(view.model().index(1, 0)).center()
    for text in ("Add this row to report", "Add this row to report", "Add the table to report"):
        pick_from_menu(user, view.viewport(), place, text)
    assert [each.sentence for each in ReportSettings.items.get(user.project)] == [sentence, ""]
    user.window.apply(Edit("the roles", lambda project: project.with_data(example("spam-tree").data)))
    assert [each.sentence for each in ReportSettings.items.get(user.project)] == [""]
    user.shortcut("Ctrl+Z")
    user.shortcut("Ctrl+P")
    user.export_as(path := tmp_path / "report.html")
    assert f"<li>{sentence}</li>" in html.unescape(path.read_text("utf-8"))


def test_a_figure_is_saved_as_previewed_and_its_size_is_remembered(user, tmp_path):
    dialog = open_figure(user)
    user.choose(dialog.presets, "Journal, one column")
    assert (dialog.fields["width"].text(), dialog.has_title.isChecked()) == ("85", False)
    user.type(dialog.fields["dpi"], "254", then=Key.Key_Tab)
    user.type(dialog.fields["height"], "100", then=Key.Key_Tab)
    page = dialog.preview.pages[0]
    assert page.height() / page.width() == pytest.approx(100 / 85, abs=0.01)
    user.click(dialog.save)
    user.name_file(path := tmp_path / "roc.png")
    with Image.open(path) as image:
        assert image.size == (850, 1000)

    dialog = open_figure(user)
    assert [each.text() for each in dialog.fields.values()] == ["85", "100", "254", "7"]
    user.type(dialog.x_label, "1 - specificity")
    user.name_file(path := tmp_path / "roc.svg")
    assert ("1 - specificity" in path.read_text("utf-8"), "ROC" in path.read_text("utf-8")) == (True, False)


def test_a_size_that_cannot_be_is_not_saved_but_the_points_are(user, tmp_path):
    dialog = open_figure(user)
    user.type(dialog.fields["width"], "20x")
    assert "Width" in dialog.complaints.text()
    assert QApplication.activeModalWidget() is dialog
    user.type(dialog.fields["width"], "20", then=Key.Key_Tab)
    assert ("no room" in dialog.preview.problem, dialog.save.isEnabled()) == (True, False)
    user.click(dialog.points)
    user.name_file(path := tmp_path / "points.csv")
    _, *rows = csv.reader(path.read_text("utf-8-sig").splitlines())
    assert {"logistic", "forest", "bayes"} <= {row[0] for row in rows}
    assert dialog.isVisible()


def test_a_count_that_is_still_being_typed_is_in_the_report(user):
    user.shortcut("Ctrl+T")
    QTest.keyClicks(QApplication.focusWidget(), "4321")
    user.shortcut("Ctrl+P")
    assert user.dialog(ReportDialog)._project.shown_table.counts.tp == 4321
