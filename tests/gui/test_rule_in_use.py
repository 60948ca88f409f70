"""A rule in use, in the window."""

from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMessageBox

from engine.analyses.in_use.review import FLAG, REVIEW
from engine.project.settings.decision import CostSettings, ResamplingSettings
from engine.project.settings.use import CurrentRuleSettings, ReviewSettings, Rule
from engine.project.use_edits import operating_rule
from gui.dialogs.import_dialog import ImportDialog
from resources import RESOURCES
from tests.gui.user import headline_of, place_of
from tests.helpers import example, project_of, texts

IN_USE = ("review", "segments", "over time", "check", "failures")
ORDERS = RESOURCES / "examples" / "orders.csv"


@pytest.fixture
def analyst(open_window):
    user = open_window()
    user.start_with(ResamplingSettings.resamples.set(replace(example("segments"), example=None), 100))
    return user


def open_tabs(user):
    return [key for key in IN_USE if user.window.docks.is_open(key)]


def test_none_of_it_shows_for_a_label_and_a_score(analyst):
    assert open_tabs(analyst) == ["segments", "over time", "failures"]
    analyst.start_with(project_of([1, 0, 1, 0], s=[0.9, 0.2, 0.7, 0.4]))
    aims = analyst.panel("decision").aims
    assert (open_tabs(analyst), [each for each in aims.fields if each.isVisible()]) == ([], [])


def test_a_typed_column_prices_the_misses_and_the_cost_line_turns_the_other_cost(analyst):
    panel = analyst.panel("decision")
    analyst.type(panel.miss, "AMOUNT")
    assert "ranked by expected loss" in headline_of(panel)
    plot = analyst.panel("curves").chart.plot
    assert plot.chart.y.label == "Recall (fraud, by amount)"
    analyst.drag(plot, place_of(plot, "cost"), place_of(plot, "cost") + QPointF(60, 15))
    costs = analyst.project.settings(CostSettings)
    assert (costs.miss, costs.false_alarm < 20, panel.miss.text()) == (1, True, "amount")
    analyst.type(panel.miss, "50")
    assert [each.name for each in analyst.project.decision.models] == ["old", "new"]
    analyst.shortcut("Ctrl+Z")
    assert analyst.project.roles.miss_cost == "amount"
    analyst.type(panel.false_alarm, "channel")
    assert "channel" in analyst.dialog(QMessageBox).text()


def test_a_cost_of_review_opens_the_bands_whose_lines_push_each_other(analyst):
    aims = analyst.panel("decision").aims
    analyst.click(aims.show_use)
    analyst.type(aims.review, "4")
    assert analyst.window.docks.is_in_sight("review")
    panel = analyst.panel("review")
    plot = panel.chart.plot
    analyst.drag(plot, place_of(plot, REVIEW), place_of(plot, FLAG) + QPointF(30, 0))
    manual = ReviewSettings.manual.get(analyst.project)
    assert (manual.review_from == manual.flag_from, texts(panel.bands.table)[1][3:5]) == (True, ["0", "0"])
    analyst.click(panel.back)
    analyst.type(aims.volume, "1000 a day")
    analyst.type(panel.cap, "50 a day")
    assert 4 < float(texts(panel.bands.table)[1][2].rstrip("%")) <= 5
    analyst.type(aims.volume, "500 a day")
    assert (ReviewSettings.max_reviewed.get(analyst.project), panel.cap.text()) == (
        Fraction(1, 10),
        "50 a day",
    )


def test_the_current_rule_is_marked_and_its_switching_rows_open(analyst):
    panel = analyst.panel("decision")
    analyst.choose(panel.model, "old")
    analyst.type(panel.threshold, "0.5")
    analyst.pick(panel.rule, "Copy as &SQL")
    assert QGuiApplication.clipboard().text() == '"old" >= 0.5'
    analyst.pick(panel.rule, "&Make this")
    assert CurrentRuleSettings.rule.get(analyst.project) == Rule("old", 0.5)
    assert headline_of(panel).startswith("Switch to new")
    assert "current" in [each.key for each in analyst.panel("curves").chart.chart.handles]
    analyst.click_cell(panel.switch.view, 0, 1)
    assert analyst.panel("data").finding.tables[0].row_count == panel.switch.view.table.cell(0, 1).value


@pytest.mark.parametrize("key", ["segments", "over time"])
def test_the_plot_follows_a_drag_and_a_click_opens_its_rows(analyst, key):
    plot, scores = analyst.panel(key).chart.plot, analyst.panel("scores").chart.plot
    before = plot.chart.handles
    analyst.drag(
        scores, place_of(scores, "threshold"), place_of(scores, "threshold") + QPointF(70, 0), release=False
    )
    assert plot.chart.handles != before
    analyst.drag(scores, place_of(scores, "threshold"), place_of(scores, "threshold"))
    analyst.click(plot.viewport(), plot.screen_map.pixel(0.5, 0.5).toPoint())
    table = analyst.window.docks.panel(key).finding.tables[0]
    assert (
        analyst.panel("data").finding.tables[0].row_count
        == table.cell(3 if key == "segments" else 0, 1).value
    )


def test_a_new_file_is_checked_in_one_undo_step(analyst):
    rule = operating_rule(analyst.project)
    analyst.menu("File", "Check on new data")
    analyst.name_file(RESOURCES / "examples" / "orders-july.csv")
    analyst.click(analyst.dialog(ImportDialog).ok)
    assert headline_of(analyst.panel("check")).startswith("The rule no longer holds on orders-july.csv")
    assert (operating_rule(analyst.project), analyst.undo_steps) == (rule, 1)
    analyst.shortcut("Ctrl+Z")
    assert "check" not in open_tabs(analyst)


def test_reload_keeps_the_rule_until_it_is_tuned_again(open_window, write):
    user, lines = (
        open_window(),
        ORDERS.read_text("utf-8").replace("fraud", "yes").replace("genuine", "no").splitlines(True),
    )
    user.click(user.open_file(path := write("".join(lines[:1500]))).ok)
    rule = operating_rule(user.project)
    path.write_text("".join(lines[:1] + lines[1500:]), "utf-8")
    user.shortcut("Ctrl+R")
    panel = user.panel("decision")
    assert (operating_rule(user.project), panel.back.text()) == (rule, "Tune again")
    user.click(panel.back)
    assert operating_rule(user.project) != rule
