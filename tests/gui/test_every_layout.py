"""How every registered panel looks: its levels, its words, and what may move."""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QComboBox, QLineEdit, QTabBar

from engine.analyses.registry import all_analyses
from engine.catalog.lessons.contents import lesson_for
from engine.findings import Action
from engine.project import edits
from engine.terms import MeasureNames, use_measure_names
from gui.registry import PANELS, START
from gui.widgets.plots.chart_view import ChartView
from tests.gui.user import hasty, headline_of

MAX_WORDS = 60


def places_of_inputs(panel):
    fields = [each for kind in (QLineEdit, QComboBox, QTabBar) for each in panel.findChildren(kind)]
    return {each: each.mapTo(panel, QPoint()) for each in fields if each.isVisible()}


def main_view(panel):
    return max(
        (view for view in panel.views if view.isVisible()), key=lambda view: view.width() * view.height()
    )


def check_it_says_what_it_needs_and_offers_it(user, panel):
    asking = [each for each in (panel.placeholder, panel.invitation) if each.text.isVisible()]
    assert asking or panel.finding.charts or panel.finding.tables
    for each in asking:
        user.click(each.buttons[Action.OPEN_EXAMPLE])
        assert user.panel(panel.analysis.key).finding.empty_state is None
        assert not each.isVisible()


@pytest.mark.parametrize("key", [entry.key for entry in PANELS])
def test_it_offers_its_example_and_then_has_three_levels_holds_still_and_grows(open_window, key):
    user = open_window(1100, 640, START)
    user.window.navigator.open_only((key,))
    check_it_says_what_it_needs_and_offers_it(user, user.panel(key))
    if user.project.example is None:
        user.start_with(lesson_for(key).open())
    user.window.navigator.open_only((key,))
    panel = user.panel(key)
    finding = panel.finding
    assert headline_of(panel)
    assert not panel.sheet.summary.headline.is_cut_short
    assert len(finding.key_figures) <= 4
    assert all(each.hint for each in finding.key_figures)
    assert len(f"{finding.headline} {finding.subhead}".split()) <= MAX_WORDS
    assert all(each.caption for each in finding.charts)
    assert not panel.sheet.details.isVisible()
    # With the docks' own, that makes two levels of tabs.
    assert sum(each.isVisible() for each in panel.findChildren(QTabBar)) <= 1

    places = places_of_inputs(panel)
    for words in ("Short.", "Many more words than there is room for. " * 30):
        panel.sheet.show_finding(
            replace(finding, headline=words, subhead=words, sentences=(words,), notes=(words,))
        )
        user.wait()
        assert places_of_inputs(panel) == places

    view = main_view(panel)
    before = view.size()
    user.window.resize(1700, 1000)
    user.wait()
    assert view.width() > before.width()
    if isinstance(view, ChartView):
        assert view.width() > 1.3 * before.width()
        assert view.height() > 1.3 * before.height()


@pytest.mark.parametrize("key", [entry.key for entry in PANELS])
def test_with_clinical_names_it_never_says_recall(key):
    (analysis,) = [each for each in all_analyses() if each.key == key]
    use_measure_names(MeasureNames.CLINICAL)
    try:
        finding = analysis.run(edits.set_miss_cost(hasty(lesson_for(key).open()), Fraction(3)))
    finally:
        use_measure_names(MeasureNames.MACHINE_LEARNING)
    words = [finding.headline, *finding.words, *finding.notes, *(each.name for each in finding.key_figures)]
    words += [
        text for each in finding.charts for text in (each.title, each.x.label, each.y.label, each.caption)
    ]
    words += [each.text for table in finding.tables for each in table.headers]
    words += [table.cell(row, 0).text for table in finding.tables for row in range(min(table.row_count, 30))]
    assert [
        each for each in words if re.search(r"\b(recall|precision|false alarm rate)", each, re.IGNORECASE)
    ] == []
