import gc
import threading
import weakref

import pytest
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLineEdit, QMessageBox, QScrollArea

from engine.refusal import Refusal
from tests.helpers import example, project_of


def test_the_layout_is_remembered_and_can_be_reset(open_window):
    first = open_window()
    first.menu("View", "Contingency")
    first.window.close()
    second = open_window()
    dock = second.window.docks.by_key["contingency"]
    assert not dock.isVisible()
    second.menu("View", "Reset layout")
    assert dock.isVisible()
    assert dock.geometry().right() >= second.window.width() - 5


@pytest.mark.parametrize("size", [(1366, 720), (1920, 1030)])
def test_the_workspace_fits_and_roc_space_is_square(open_window, size):
    user = open_window(*size)
    user.start_with(example("biopsies"))
    box = user.panel("curves").chart.plot.screen_map.box
    assert user.window.size().toTuple() == size
    assert box.width() == box.height() > 0.38 * size[1]
    for key in ("decision", "contingency"):
        area = user.panel(key).findChild(QScrollArea)
        assert area.widget().width() <= area.viewport().width()


def test_the_dark_theme_reaches_the_plots(user):
    plot = user.panel("curves").chart.plot
    for theme, is_dark in (("Dark", True), ("Light", False)):
        user.menu("View", "Theme", theme)
        assert (plot.grab().toImage().pixelColor(2, 2).lightness() < 100) is is_dark


def test_no_two_commands_share_a_shortcut(user):
    keys = [key.toString() for action in user.window.findChildren(QAction) for key in action.shortcuts()]
    assert len(keys) == len(set(keys)) > 8


def test_a_cancelled_jobs_result_is_dropped(user):
    release, results = threading.Event(), []
    user.window.jobs.start("Waiting", lambda progress: release.wait(10), results.append)
    user.until(user.window.progress.isVisible)
    user.click(user.window.progress.cancel)
    release.set()
    user.window.jobs.shut_down()
    user.wait()
    assert results == []
    assert not user.window.progress.isVisible()


def test_a_jobs_refusal_is_shown_as_plain_text(user):
    def refuse(progress):
        raise Refusal("<b>no</b>")

    user.window.jobs.start("Failing", refuse, pytest.fail)
    box = user.dialog(QMessageBox)
    assert (box.text(), box.textFormat().name) == ("<b>no</b>", "PlainText")


@pytest.mark.parametrize("then", ["spam-tree", "two-tables"])
def test_closed_data_is_let_go_even_by_hidden_panels(user, then):
    user.start_with(example("biopsies"))  # The fixture keeps its own.
    for key in user.window.docks.by_key:
        user.panel(key)
    closed = weakref.ref(user.project.dataset)
    user.start_with(example(then))
    gc.collect()
    assert closed() is None


def test_closed_data_is_let_go_by_the_history(user):
    user.start_with(example("biopsies"))
    for cost in ("25", "30"):
        user.type(user.panel("decision").findChild(QLineEdit), cost)
    user.shortcut("Ctrl+Z")
    assert user.undo_steps == 1
    closed = weakref.ref(user.project.dataset)
    user.start_with(example("two-tables"))
    gc.collect()
    assert closed() is None


def test_a_table_of_millions_still_shows_its_margins(user):
    user.start_with(project_of([1, 1, 0, 0], counts=[1448724, 1553174, 326571, 5671531], s=[1, 0, 1, 0]))
    counts = user.panel("contingency").counts
    assert counts.horizontalHeader().length() <= counts.width()
