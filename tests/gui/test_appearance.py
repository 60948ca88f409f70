"""One panel alone, the size of text and plots, the measures' names, and the docks' titles."""

import pandas as pd
import pytest
from pyqtgraph import PlotCurveItem
from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QTabBar

from gui import preferences
from tests.gui.user import LEFT, headline_of, place_of
from tests.helpers import example


def open_panels(user):
    return set(filter(user.window.docks.is_open, user.window.docks.by_key))


def test_f11_shows_the_panel_with_the_keyboard_alone_and_brings_back_the_layout(user):
    docks = user.window.docks
    user.panel("scores").chart.plot.setFocus()
    before = {key: docks.by_key[key].size() for key in open_panels(user) if docks.is_in_sight(key)}
    user.shortcut("F11")
    assert (open_panels(user), user.window.menus.toolbar.isVisible()) == ({"scores"}, False)
    assert user.window.isFullScreen()
    assert docks.panel("scores").width() == user.window.width()
    user.shortcut("F11")

    assert not user.window.isFullScreen()
    assert {key: docks.by_key[key].size() for key in open_panels(user) if docks.is_in_sight(key)} == before
    assert (user.undo_steps, user.window.menus.toolbar.isVisible()) == (0, True)


def test_full_screen_lasts_through_the_lessons_but_not_to_the_next_start(user, open_window):
    user.menu("File", "Lessons", "Overfitting")
    user.shortcut("F11")
    user.click(user.window.lesson_bar.next)
    assert (user.project.example, user.window.isFullScreen()) == ("variance", True)
    user.window.close()
    later = open_window().window
    assert later.restoreGeometry(preferences.stored_bytes("geometry"))
    assert not later.isFullScreen()


def test_a_layout_is_never_stored_with_one_panel_alone(user):
    before = open_panels(user)
    for keys in ("F11", "Ctrl+2", "Ctrl+1"):
        user.shortcut(keys)
    assert (open_panels(user), user.window.menus.toolbar.isVisible()) == (before, True)


def test_ctrl_plus_scales_text_and_lines_and_the_drag_goes_on_working(user):
    def sizes():
        panel = user.window.docks.panel("curves")
        lines = [each for each in panel.chart.plot.scene().items() if isinstance(each, PlotCurveItem)]
        return panel.font().pointSizeF(), max(each.opts["pen"].widthF() for each in lines)

    before, verdict = sizes(), headline_of(user.panel("decision"))
    for _ in range(3):
        user.shortcut("Ctrl+=")
    assert sizes() == pytest.approx([1.5 * each for each in before])
    assert (headline_of(user.panel("decision")), user.window.width()) == (verdict, 1366)
    headline = user.panel("curves").sheet.summary.headline
    assert headline.height() >= 1.1 * headline.fontMetrics().lineSpacing()
    plot = user.panel("curves").chart.plot
    user.drag(plot, place_of(plot, "point"), plot.screen_map.pixel(0.6, 0.85))
    assert user.project.manual_threshold is not None
    for _ in range(3):
        user.shortcut("Ctrl+-")
    assert sizes() == pytest.approx(before)


def test_clinical_names_hold_on_screen_in_exports_and_in_the_next_window(user, open_window, tmp_path):
    user.menu("View", "Names of measures", "Clinical")
    figures = user.panel("decision").sheet.summary.figures.figures
    assert [each.name for each in figures[2:]] == ["sensitivity", "PPV"]
    assert user.panel("curves").chart.chart.y.label == "Sensitivity (malignant)"
    user.menu("File", "Export", "Table: Measures")
    user.name_file(path := tmp_path / "measures.csv")
    assert pd.read_csv(path)["Measure"].tolist()[1:6] == [
        "Sensitivity",
        "Specificity",
        "False positive rate",
        "False negative rate",
        "PPV",
    ]
    assert user.undo_steps == 0
    later = open_window()
    later.start_with(user.project)
    assert later.panel("curves").chart.chart.y.label == "Sensitivity (malignant)"


def test_a_tabbed_panel_is_named_once_and_its_tab_floats_it(user):
    docks = user.window.docks
    assert docks.panel("curves").y() <= 1 < docks.panel("decision").y()
    bars = user.window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly)
    (bar,) = [each for each in bars if each.isVisible() and each.tabText(0) == "Curves"]
    place = bar.tabRect(0).center()
    QApplication.sendEvent(
        bar, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, bar.mapToGlobal(place))
    )
    menu = user.dialog(QMenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[1]).center())
    user.wait()
    assert (docks.by_key["curves"].isFloating(), docks.by_key["curves"].titleBarWidget()) == (True, None)


def test_larger_type_keeps_an_open_table_and_one_text_in_the_status_bar(user):
    user.start_with(example("segments"))
    user.click(user.panel("segments").sheet.details.switch)
    user.shortcut("Ctrl+=")
    assert user.panel("segments").table.isVisible()
    assert user.window.statusBar().currentMessage()
    assert not user.window.source.isVisible()
