"""What holds for every registered panel."""

import gc
from fractions import Fraction
from itertools import cycle, islice

import pytest
from pyqtgraph import PlotCurveItem, ScatterPlotItem
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QMessageBox,
    QScrollArea,
    QSlider,
    QTableView,
    QToolButton,
    QWidget,
)

from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.analyses.registry import all_analyses
from engine.analyses.regression import edits as regression_edits
from engine.analyses.rules.settings import MiningSettings
from engine.analyses.subgroups.settings import SearchSettings
from engine.catalog.lessons.contents import lesson_for
from engine.catalog.routing import idle_panels
from engine.export.formats import FIGURE_FORMATS, TABLE_FORMATS
from engine.findings import Action
from engine.learning.classification.codes import Scheme
from engine.project import edits
from engine.project.checking import CheckSettings
from engine.project.settings.decision import DecisionSettings, ResamplingSettings
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.training import TrainingSettings
from gui.document import Edit
from gui.registry import PANELS, START, WORKSPACES, home_of
from gui.widgets.flat import ChoiceTabs
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.plots.legend import LegendRow
from gui.widgets.plots.plot import Plot
from tests.gui.user import hasty, on_screen, place_of
from tests.helpers import example

KEYS = [entry.key for entry in PANELS]


def change_what_every_panel_shows(project):
    project = edits.choose_model(edits.set_miss_cost(project, Fraction(3)), "logistic")
    project = CheckSettings.checks.set(project, ())
    project = MiningSettings.longest.set(SearchSettings.depth.set(project, 1), 2)
    project = NeighbourSettings.k.set(ResamplingSettings.seed.set(project, 1), 3)
    project = regression_edits.change(cluster_edits.set_k(project, 2), current=1)
    project = class_edits.use_scheme(class_edits.set_count(project, 0, 0, 99), Scheme.ONE_VS_ONE)
    project = ClassSettings.degree.set(class_edits.choose_classifier(project, None), 2)
    return TrainingSettings.folds.set(class_edits.set_cost(project, "A", "B", Fraction(9)), 7)


def opened_by(workspace, project):
    return set(workspace.keys) - set(workspace.waiting) - idle_panels(project)


@pytest.fixture(autouse=True)
def small_previews(monkeypatch):
    monkeypatch.setattr("gui.dialogs.figure._PREVIEW_PIXELS", 300)


def test_the_registries_agree():
    placed = {key for each in WORKSPACES for key in each.keys}
    assert {analysis.key for analysis in all_analyses()} == set(KEYS) == placed
    assert [(each.load().analysis.key, each.load().analysis.title) for each in PANELS] == [
        (each.key, each.title) for each in PANELS
    ]


def test_every_panel_shows_each_kind_of_data_and_no_widget_leaks(user):
    projects = [hasty(example(each)) for each in ("spam-tree", "wines", "baskets", "five-points", "drift")]
    counts = []
    for _ in range(2):
        for project in projects:
            user.start_with(project)
            for panel in map(user.panel, KEYS):
                assert any(on_screen(panel))
                assert not panel.grab().isNull()
        # Qt keeps a pool of tab bars, which grows only until every layout has been seen.
        counts.append(sum(len(user.window.docks.panel(key).findChildren(QWidget)) for key in KEYS))
        counts.append(len(QApplication.topLevelWidgets()))
    assert counts[:2] == counts[2:]


@pytest.mark.parametrize("key", KEYS)
def test_it_fits_drags_undoes_exports_and_rests(open_window, biopsies, key, tmp_path):
    """One window for all of these, since opening it takes longer than most of them."""
    user = open_window(workspace=START)
    user.window.document.start_over(hasty(biopsies))
    user.shortcut(f"Ctrl+{WORKSPACES.index(home_of(key)) + 1}")
    check_names(panel := user.panel(key))
    if panel.finding.empty_state or not (panel.finding.charts or panel.finding.tables):
        user.start_with(hasty(lesson_for(key).open()))
        check_names(user.panel(key))
    check_it_fits_a_small_screen(user, panel)
    check_each_drag_is_one_undo_step(user, panel)
    check_all_can_be_exported(user, panel, tmp_path)
    check_tab_order(panel)
    check_undo_and_redo(user, panel)
    check_closed_it_does_no_work(user, panel)


def check_it_fits_a_small_screen(user, panel):
    assert [area for area in panel.findChildren(QScrollArea) if area.horizontalScrollBar().isVisible()] == []
    assert user.window.width() == 1366


def check_each_drag_is_one_undo_step(user, panel):
    start = user.project
    for view in (view for view in panel.views if isinstance(view, ChartView) and view.chart):
        for handle in (handle for handle in view.chart.handles if handle.hint):
            place = place_of(view.plot, handle.key)
            user.drag(view.plot, place, place + QPointF(60, 10), steps=3)
            assert user.undo_steps == 1
            user.shortcut("Ctrl+Z")
    assert user.project is start


def check_all_can_be_exported(user, panel, folder):
    finding = panel.finding
    keys = [item.key for item in (*finding.charts, *finding.tables)]
    assert len(set(keys)) == len(keys)
    for noun, items, formats in (
        ("Plot", finding.charts, FIGURE_FORMATS),
        ("Table", finding.tables, TABLE_FORMATS),
    ):
        # The panels take turns with the formats, each of which the engine's tests try in full.
        turns = islice(cycle(formats), KEYS.index(panel.analysis.key), None)
        for item, suffix in zip(items, turns, strict=False):
            user.menu("File", "Export", f"{noun}: {item.title}")
            user.export_as(path := folder / f"{item.key}.{suffix}")
            assert path.stat().st_size > 50


def check_undo_and_redo(user, panel):
    before = on_screen(panel)
    user.window.apply(Edit("several things", change_what_every_panel_shows))
    user.wait()
    after = on_screen(panel)
    assert after != before
    user.shortcut("Ctrl+Z")
    assert on_screen(panel) == before
    user.shortcut("Ctrl+Shift+Z")
    assert on_screen(panel) == after


def check_closed_it_does_no_work(user, panel):
    user.menu("View", panel.analysis.title)
    user.window.apply(Edit("costs", lambda project: edits.set_miss_cost(project, Fraction(7))))
    assert not panel.is_current
    assert user.panel(panel.analysis.key).is_current


def check_names(panel):
    controls = [
        each
        for kind in (QLineEdit, QComboBox, QTableView, QAbstractButton)
        for each in panel.findChildren(kind)
    ]
    unnamed = [
        each
        for each in controls
        if each.isVisible() and not each.accessibleName() and not getattr(each, "text", str)()
    ]
    assert unnamed == []


def check_tab_order(panel):
    panel.window().activateWindow()
    assert QTest.qWaitForWindowActive(panel.window())
    kinds = QLineEdit, QComboBox, QTableView, QAbstractButton, QSlider, ChoiceTabs, Plot
    wanted = {
        each
        for kind in kinds
        for each in panel.findChildren(kind)
        if each.isVisible() and each.isEnabled() and not is_furniture(each)
    }
    panel.take_keyboard()
    reached = set()
    for _ in range(400):
        reached.add(focus := QApplication.focusWidget())
        if wanted <= reached:
            break
        QTest.keyClick(focus, Qt.Key.Key_Tab)
    assert [each.accessibleName() or each.text() for each in wanted - reached] == []


def is_furniture(widget):
    """A legend's entry that switches nothing, or an arrow that scrolls tabs."""
    return isinstance(widget, QToolButton) or (isinstance(widget, LegendRow) and not widget.entry.switch)


@pytest.mark.parametrize("workspace", WORKSPACES, ids=lambda each: each.title)
def test_f6_goes_round_the_open_panels_and_back(user, workspace):
    user.shortcut(f"Ctrl+{WORKSPACES.index(workspace) + 1}")
    docks, visited = user.window.docks, []
    keys = opened_by(workspace, user.project)
    for press in ["F6"] * len(keys) + ["Shift+F6"]:
        user.shortcut(press)
        (key,) = [key for key in keys if docks.by_key[key].isAncestorOf(QApplication.focusWidget())]
        assert docks.by_key[key].x() >= 0  # Qt keeps a dock that is behind a tab off the screen.
        visited.append(key)
    assert (sorted(visited[:-1]), visited[-1]) == (sorted(keys), visited[-3])


def test_a_panel_that_runs_out_of_memory_says_so_and_tries_again(user, monkeypatch):
    def exhausted(*_, **__):
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr("engine.analyses.rules.computation._mine", exhausted)
        user.start_with(lesson_for("rules").open())
    panel = user.window.docks.panel("rules")
    assert ("not enough memory" in panel.placeholder.text.text(), panel.lag.isVisible()) == (True, False)
    user.click(panel.placeholder.buttons[Action.TRY_AGAIN])
    assert panel.finding.table("rules").row_count


def test_with_every_model_hidden_a_button_shows_them_again(user):
    user.start_with(
        DecisionSettings.hidden_models.set(user.project, frozenset({"logistic", "forest", "bayes"}))
    )
    user.click(user.panel("scores").placeholder.buttons[Action.SHOW_MODELS])
    assert user.panel("scores").finding.charts


@pytest.mark.parametrize("size", [(1366, 720), (1920, 1030)])
def test_each_workspace_opens_all_its_panels(open_window, size):
    user = open_window(*size)
    for number, workspace in enumerate(WORKSPACES, start=1):
        user.shortcut(f"Ctrl+{number}")
        opened = set(filter(user.window.docks.is_open, KEYS))
        assert opened == opened_by(workspace, user.project)


def test_lines_keep_their_width_on_a_screen_of_double_density(user, monkeypatch):
    view = user.panel("curves").chart

    def widths():
        curves = [each for each in view.plot.scene().items() if isinstance(each, PlotCurveItem)]
        return sorted(each.opts["pen"].widthF() for each in curves)

    before = widths()
    monkeypatch.setattr(view.plot, "devicePixelRatioF", lambda: 2.0)
    QApplication.sendEvent(view, QEvent(QEvent.Type.DevicePixelRatioChange))
    assert widths() == [2 * each for each in before] != []


def test_dots_that_were_clicked_on_do_not_stay_in_memory(user):
    def scatters():
        gc.collect()
        return sum(isinstance(each, ScatterPlotItem) for each in gc.get_objects())

    counts = []
    for _ in range(3):
        user.start_with(lesson_for("clusters").open())
        plot = user.panel("clusters").plots[0].plot
        dots = next(mark for mark in plot.chart.marks if mark.key == "dots 0")
        user.click(plot.viewport(), plot.screen_map.pixel(dots.x[0], dots.y[0]).toPoint())
        counts.append(scatters() + sum(type(each).__name__ == "SpotItem" for each in gc.get_objects()))
    assert counts[2] == counts[1]


def test_a_plot_that_is_gone_by_the_time_it_is_saved_is_refused(user, tmp_path):
    user.start_with(lesson_for("clusters").open())
    user.menu("File", "Export", "Plot: The clusters")
    user.window.apply(Edit("a tab", lambda project: ClusterSettings.tab.set(project, ClusterTab.PROFILES)))
    user.export_as(path := tmp_path / "map.png")
    assert ("nothing was saved" in user.dialog(QMessageBox).text(), path.exists()) == (True, False)
    user.answer("Ok")
