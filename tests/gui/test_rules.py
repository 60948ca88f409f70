import threading
from fractions import Fraction

import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox

from engine.analyses.rules.settings import ItemRule, MiningSettings, RuleSettings, RuleTab
from engine.project.project import Project
from engine.storage import files as storage
from gui.widgets.fields import Complaints
from tests.engine.analyses.test_rule_findings import till
from tests.engine.analyses.test_rules import planted_baskets
from tests.gui.user import Key, headline_of, place_of
from tests.helpers import example, texts


@pytest.fixture
def user(open_window):
    return open_window()


@pytest.fixture
def rules(user):
    user.start_with(RuleSettings.tab.set(example("baskets"), RuleTab.RULES))
    return user.panel("rules")


def go_to(user, panel, tab):
    user.click(panel.tabs, panel.tabs.tabRect(list(RuleTab).index(tab)).center())


def sort_by(user, view, column):
    header = view.horizontalHeader()
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 20, 8))


def column(view, title):
    place = [header.text for header in view.table.headers].index(title)
    return [row[place] for row in view.table.rows()]


def picked_rows(view):
    return [place for place, row in enumerate(view.table.rows()) if row[0].strong]


def test_a_till_export_opens_on_its_rules_and_a_rule_opens_its_baskets(user, write):
    dialog = user.open_file(write(planted_baskets()))
    assert (dialog.choosers.basket.value, dialog.choosers.item.value) == ("order", "product")
    assert "400 baskets" in dialog.summary.text()
    user.click(dialog.ok)
    assert user.window.docks.workspace.title == "Patterns"
    panel = user.panel("rules")
    view = panel.lists["rules"]
    assert [row[:4] for row in texts(view.table)] == [["gin", "⇄", "tonic", "80"]]
    assert headline_of(panel) == "100% of baskets with gin also have tonic, 5.0 times the usual rate."
    assert view.columnViewportPosition(6) <= view.viewport().width()  # Lift is in sight.
    user.click(panel.baskets)
    assert "(80)" in headline_of(user.panel("data"))


def test_the_quantity_is_suggested_cleared_changed_and_saved(user, write, tmp_path):
    rows = "A,tea,1,1\nA,ham,1,0\nB,tea,-1,1\nB,ham,0,1\nC,tea,2,1\nC,ham,1,1\n"
    dialog = user.open_file(write(f"receipt,product,Qty,packed\n{rows}"))
    assert dialog.choosers.quantity.value == "Qty"
    assert "2 baskets" in dialog.summary.text()
    assert "0 or less: 2 rows" in dialog.summary.text()
    user.choose(dialog.choosers.quantity, "None")
    assert dialog.summary.text().endswith("3 baskets, with 2 different items.")
    user.choose(dialog.choosers.quantity, "packed")
    user.click(dialog.ok)
    assert '"packed" is 0 or less: 1 row' in user.panel("rules").sheet.details.notes.text()
    storage.save_project(user.project, path := tmp_path / "till.isoline")
    assert storage.load_project(path).roles.quantity == "packed"


def test_items_merged_by_letter_case_can_be_kept_apart(user, write):
    dialog = user.open_file(write("receipt,product\nA,Milk\nA,tea\nB,MILK\nB,tea\nC,Milk\nC,tea\n"))
    assert "2 different items" in dialog.summary.text()
    assert "Milk (also MILK)" in dialog.summary.text()
    assert dialog.choosers.letter_case.isVisible()
    user.choose(dialog.choosers.letter_case, "Aa and aa are two")
    assert dialog.summary.text().endswith("3 different items.")
    user.click(dialog.ok)


def test_a_rule_is_picked_by_any_cell_of_its_row_and_by_the_arrow_keys(user, rules):
    view = rules.lists["rules"]
    user.type(rules.support, "2")
    assert picked_rows(view) == [0]
    user.click_cell(view, 2, 3)
    assert picked_rows(view) == [2]
    QTest.keyClick(view, Key.Key_Up)
    assert picked_rows(view) == [1]
    assert f"with {texts(view.table)[1][0].replace(', ', ' and ')} also" in headline_of(rules)
    assert texts(rules.counts.view.table)[0][1] == column(view, "Baskets")[1].text


def test_a_picked_rule_gives_way_while_the_filter_hides_it(user, write):
    user.click(user.open_file(write(planted_baskets())).ok)
    panel = user.panel("rules")
    view = panel.lists["rules"]
    user.click(panel.show_all, QPoint(8, panel.show_all.height() // 2))
    user.click_cell(view, [row[0] for row in texts(view.table)].index("tonic"), 2)
    user.type(panel.filter, "if gin")
    assert (picked_rows(view), headline_of(panel)[:29]) == ([0], "100% of baskets with gin also")
    user.type(panel.filter, "")
    assert "with tonic also" in headline_of(panel)


def test_a_filter_takes_lists_of_items_and_advises_on_a_bare_percentage(user, write):
    user.click(user.open_file(write(planted_baskets())).ok)
    panel = user.panel("rules")
    for text, count in (("gin, tonic", 2), ("then = gin or p1", 1), ("p < 1e-50", 2)):
        user.type(panel.filter, text)
        assert panel.finding.table("every rule").row_count == count
    user.type(panel.filter, "confidence > 50")
    assert "Write confidence > 50%." in panel.findChild(Complaints).text()


def test_the_list_is_sorted_filtered_and_exported_whole(user, rules, tmp_path):
    view = rules.lists["rules"]
    user.type(rules.support, "2")
    sort_by(user, view, 5)
    sort_by(user, view, 5)
    confidences = [cell.value for cell in column(view, "Confidence")]
    assert confidences == sorted(confidences)
    head = texts(view.table)[0][2]
    user.type(rules.filter, f"then = {head} and length < 3")
    assert {row[2] for row in texts(view.table)} == {head}
    user.type(rules.filter, "lift > much")
    assert rules.findChild(Complaints).text().startswith("Filter:")
    user.click(rules.export)
    user.name_file(path := tmp_path / "rules.csv")
    assert len(path.read_text(encoding="utf-8-sig").splitlines()) == view.table.row_count + 1


def test_the_scatter_narrows_the_list_until_its_cut_offs_are_cleared(user, rules):
    whole = rules.lists["rules"].table.row_count
    go_to(user, rules, RuleTab.SCATTER)
    plot, steps = rules.chart.plot, user.undo_steps
    corner = place_of(plot, "both cut-offs")
    user.drag(plot, corner, QPointF(corner.x(), plot.screen_map.pixel(0, 0.9).y()))
    assert (user.project.settings(RuleSettings).least_confidence, user.undo_steps) == (
        Fraction(9, 10),
        steps + 1,
    )
    go_to(user, rules, RuleTab.RULES)
    assert {cell.text for cell in column(rules.lists["rules"], "Confidence")} == {"100.0%"}
    user.click(rules.uncut)
    assert rules.lists["rules"].table.row_count == whole
    assert not rules.uncut.isVisible()


@pytest.mark.parametrize("tab", [RuleTab.SCATTER, RuleTab.GRAPH])
def test_a_click_on_a_dot_picks_its_rule(user, rules, tab):
    user.type(rules.confidence, "10%")
    go_to(user, rules, tab)
    user.type(rules.support, "1")
    plot = rules.chart.plot
    dots = plot.chart.marks[-1] if tab is RuleTab.GRAPH else plot.chart.marks[1]
    place = dots.x.argmax()
    user.click(plot.viewport(), plot.screen_map.pixel(dots.x[place], dots.y[place]).toPoint())
    assert user.project.settings(RuleSettings).picked.head


def test_itemsets_are_narrowed_and_an_item_is_excluded(user, rules):
    go_to(user, rules, RuleTab.ITEMSETS)
    view = rules.lists["itemsets"]
    user.choose(rules.closure, "Maximal")
    assert {row[4] for row in texts(view.table)} == {"closed and maximal"}
    user.click_cell(view, 1, 2)
    assert user.project.settings(RuleSettings).picked == ItemRule(tuple(texts(view.table)[1][0].split(", ")))
    go_to(user, rules, RuleTab.ITEMS)
    name = texts(rules.items.table)[1][0]
    user.type(rules.filter, name)
    user.click_cell(rules.items, 0, 0)
    assert user.project.settings(MiningSettings).excluded == {name}
    go_to(user, rules, RuleTab.RULES)
    assert rules.invitation.text.isVisible()
    assert not rules.export.isEnabled()


def test_mining_is_cancelled_and_undo_brings_the_list_back(user, rules, monkeypatch):
    before, started = texts(rules.lists["rules"].table), threading.Event()

    def endless(*arguments):
        started.set()
        while not threading.Event().wait(0.005):
            arguments[-1](0.5)

    monkeypatch.setattr("engine.analyses.rules.computation.associate", endless)
    rules.longest.setFocus()
    QTest.keyClicks(rules.longest, "2")
    user.until(lambda: started.is_set() and user.window.progress.cancel.isVisible())
    user.click(user.window.progress.cancel)
    assert rules.lag.text().startswith("Cancelled")
    user.shortcut("Ctrl+Z")
    assert (texts(rules.lists["rules"].table), rules.lag.text()) == (before, "")


def test_the_browser_comes_back_as_it_was_saved(user, rules, tmp_path):
    view = rules.lists["rules"]
    user.type(rules.support, "40%")
    user.type(rules.filter, "lift > 1")
    sort_by(user, view, 0)
    user.click_cell(view, 2, 0)
    before = texts(view.table), headline_of(rules)
    user.shortcut("Ctrl+S")
    user.name_file(path := tmp_path / "shop.isoline")
    user.start_with(Project())
    user.shortcut("Ctrl+O")
    user.name_file(path)
    assert (texts(user.panel("rules").lists["rules"].table), headline_of(rules)) == before
    assert (rules.support.text(), rules.filter.text()) == ("40%", "lift > 1")


def test_the_graph_draws_the_ticked_rules_alone(user, rules):
    def drawn():
        return sum(mark.key.startswith("rule") for mark in rules.chart.chart.marks)

    user.type(rules.support, "2")
    rows = texts(rules.lists["rules"].table)
    for row in (1, 2):
        user.click_cell(rules.lists["rules"], row, 0)
        assert not rules.graphed.isChecked()
        user.click(rules.graphed, QPoint(8, rules.graphed.height() // 2))
    go_to(user, rules, RuleTab.GRAPH)
    assert drawn() == 2
    assert {card.lines[0] for card in rules.chart.chart.handles} == {
        item for row in (1, 2) for side in rows[row][0:3:2] for item in side.split(", ")
    }
    user.click(rules.ungraph)
    assert drawn() == len({frozenset(row[0:3:2]) for row in rows})


def test_a_full_graph_refuses_another_rule(user, rules, monkeypatch):
    monkeypatch.setattr("engine.analyses.rules.settings.MAX_IN_GRAPH", 1)
    user.type(rules.support, "2")
    for row in (1, 2):
        user.click_cell(rules.lists["rules"], row, 0)
        user.click(rules.graphed, QPoint(8, rules.graphed.height() // 2))
    assert "Take one out" in user.dialog(QMessageBox).text()
    assert not rules.graphed.isChecked()
    assert len(user.project.settings(RuleSettings).graphed) == 1


@pytest.fixture
def shop(user, write):
    user.click(user.open_file(write(till())).ok)
    return user.panel("rules")


def test_a_bundle_opens_by_its_button_and_not_by_the_arrow_keys(user, shop):
    view = shop.lists["rules"]
    user.click_cell(view, 0, 3)
    QTest.keyClick(view, Key.Key_Down)
    assert (view.table.row_count, picked_rows(view)) == (3, [1])
    more = view.table.cell(1, 3).value
    user.click_cell(view, 1, 3)
    assert view.table.row_count == 3 + more
    user.shortcut("Ctrl+Z")
    assert view.table.row_count == 3


def test_an_item_is_completed_and_its_partners_are_drawn(user, shop):
    shop.activateWindow()
    shop.item.setFocus()
    user.until(shop.item.hasFocus)
    QTest.keyClicks(shop.item, "UGA")
    popup = shop.item.completer().popup()
    QTest.keyClick(popup, Key.Key_Down)
    QTest.keyClick(popup, Key.Key_Return)
    user.wait()
    assert (shop.item.text(), headline_of(shop)) == ("sugar", "What sells with sugar: flour.")
    assert shop.chart.chart.key == "rule bars"
    user.type(shop.item, "caviar")
    assert 'There is no item "caviar"' in shop.findChild(Complaints).text()
    user.type(shop.item, "")
    assert shop.lists["rules"].isVisible()


def test_the_lesson_marks_the_baskets_of_the_picked_rule(user):
    user.start_with(example("baskets"))
    panel = user.panel("rules")
    assert all(view.isVisible() for view in (*panel.worked.values(), panel.chart))
    assert picked_rows(panel.worked["baskets"]) == [0, 1, 4]
    user.type(panel.support, "40%")
    view = panel.worked["rules"]
    user.click_cell(view, [row[0] for row in texts(view.table)].index("Water → Bread"), 1)
    assert picked_rows(panel.worked["baskets"]) == [0, 2]


def test_the_customer_is_suggested_and_can_be_cleared(user, write):
    dialog = user.open_file(write(till()))
    assert (dialog.choosers.group.isVisible(), dialog.choosers.group.value) == (True, "CustomerID")
    user.choose(dialog.choosers.group, "None")
    user.click(dialog.ok)
    assert "Customers" not in [header.text for header in user.panel("rules").lists["rules"].table.headers]
