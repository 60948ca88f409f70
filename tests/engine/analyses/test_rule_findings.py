from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from engine.analyses.rules import analysis as rules
from engine.analyses.rules.edits import filter_rules, mine_for, set_least_support
from engine.analyses.rules.settings import ItemRule, MiningSettings, RuleSettings, RuleTab
from engine.charts import Pointer
from engine.data.roles import Roles
from engine.gestures import Click, HeaderClick
from engine.project.data import Data
from engine.project.project import Project
from engine.storage import files as storage
from tests.engine.analyses.test_rules import on_tab, opened
from tests.helpers import as_csv, click, example, features_project, respond, texts

FAMILIES = {("flour", "sugar"): 0.05, ("gin", "lime", "tonic"): 0.1, ("bread", "milk"): 0.3}


def till(seed=0):
    """1,200 baskets of 400 customers, with three families of items among twelve others."""
    random, lines = np.random.default_rng(seed), ["order,CustomerID,product"]
    for basket in range(1200):
        items = ["bag", *(f"p{n}" for n in range(12) if random.random() < 0.15)]
        for family, share in FAMILIES.items():
            is_whole = random.random() < share
            items += [name for name in family if is_whole or random.random() < share / 3]
        lines += [f"{basket},c{basket % 400},{item}" for item in items]
    return "\n".join(lines) + "\n"


def holders(*items):
    lines = [line.split(",") for line in till().splitlines()[1:]]
    return set.intersection(*({(basket, who) for basket, who, item in lines if item == own} for own in items))


def column(table, title):
    place = [header.text for header in table.headers].index(title)
    return [row[place] for row in table.rows()]


def items_by_row(table):
    return [{*row[0].removeprefix("   ↳ ").split(", "), *row[2].split(", ")} for row in texts(table)]


@pytest.fixture
def shop(read):
    return opened(read(till()))


def test_the_lesson_shows_the_five_baskets_and_the_textbooks_numbers():
    found = rules.ANALYSIS.run(example("baskets"))
    baskets = ["Bread, Milk, Water", "Bread, Milk", "Bread, Ham, Water", "Eggs, Water", "Bread, Milk"]
    assert [row[0] for row in texts(found.table("baskets"))] == baskets
    assert [(row[0].text, row[2].value) for row in found.table("itemsets").rows()] == [
        ("{Bread}", 0.8),
        ("{Milk}", 0.6),
        ("{Water}", 0.6),
        ("{Bread, Milk}", 0.6),
    ]
    assert [(row[0].text, row[1].value) for row in found.table("rules").rows()] == [
        ("Milk → Bread", 1),
        ("Bread → Milk", 0.75),
    ]
    lower = rules.ANALYSIS.run(set_least_support(example("baskets"), Fraction(2, 5)))
    assert "{Bread, Water}" in [row[0] for row in texts(lower.table("itemsets"))]
    assert next(card for card in lower.charts[0].handles if card.key == "BMW").lines[1] == "–"


def test_each_family_is_one_row_and_the_rarest_leads(shop):
    found = rules.ANALYSIS.run(shop)
    table = found.table("rules")
    assert items_by_row(table) == [*map(set, FAMILIES)]
    assert {row[1] for row in texts(table)} == {"⇄"}
    lows = [cell.value for cell in column(table, "At least")]
    assert lows == sorted(lows, reverse=True)
    held = holders("flour", "sugar")
    assert [each.value for each in found.key_figures[2:]] == [
        str(len(held)),
        str(len({who for _, who in held})),
    ]
    assert found.subhead == (
        '3 findings hold after allowing for chance, basket size and one customer\'s habit ("CustomerID").'
    )
    assert f"{len(held)} (" in table.sentence_of(0)


def test_a_bundle_opens_to_every_rule_and_stays_open_when_saved(shop, tmp_path):
    open_ = click(rules.ANALYSIS, shop, "rules", 1, 3)
    storage.save_project(open_, path := tmp_path / "shop.isoline")
    found = rules.ANALYSIS.run(storage.load_project(path))
    table = found.table("rules")
    assert all(items <= {"gin", "lime", "tonic"} for items in items_by_row(table)[1:-1])
    both_ways = [(row[0].removeprefix("   ↳ "), row[2]) for row in texts(table)]
    assert [pair for one in both_ways for pair in (one, one[::-1])] == [
        tuple(row[:2]) for row in texts(found.table("every rule"))
    ]
    assert click(rules.ANALYSIS, open_, "rules", 1, 3) == shop


def test_a_sorted_or_filtered_list_is_still_folded(shop):
    table = rules.ANALYSIS.run(respond(rules.ANALYSIS, shop, HeaderClick("Customers"))).table("rules")
    assert items_by_row(table)[0] == {"bread", "milk"}
    assert table.row_count == 3
    one_way = rules.ANALYSIS.run(filter_rules(shop, "then = sugar")).table("rules")
    assert [row[:3] for row in texts(one_way)] == [["flour", "→", "sugar"]]


def test_an_items_partners_are_bars_against_their_base_rates(shop):
    project = mine_for(shop, "sugar")
    found = rules.ANALYSIS.run(project)
    assert found.headline == "What sells with sugar: flour."
    chart = found.charts[0]
    assert chart.handles[0].lines == ("flour",)
    own, usual = (np.ptp(mark.x) for mark in chart.marks[:2])
    confidence = len(holders("flour", "sugar")) / len(holders("sugar"))
    assert own / usual == pytest.approx(confidence / (len(holders("flour")) / 1200))
    first, *others = (mark.opacity < 1 for mark in chart.marks[::3])
    assert (first, {*others}) == (False, {True})
    second = rules.ANALYSIS.run(respond(rules.ANALYSIS, project, Click(Pointer(0.5, -1.5, 0.01, 0.01))))
    assert second.subhead.endswith("but that could be chance.")
    assert mine_for(project, None) == shop


def test_an_item_that_the_data_lack_is_said_and_all_are_mined(shop):
    found = rules.ANALYSIS.run(MiningSettings.for_item.set(shop, "caviar"))
    assert found.table("rules").row_count == 3
    assert 'There is no item "caviar", so all items were mined.' in found.notes


def test_the_graph_has_each_item_once_and_a_colour_for_each_family(shop):
    found = on_tab(shop, RuleTab.GRAPH)
    cards = found.charts[0].handles
    assert sorted(card.key for card in cards) == sorted(sum(FAMILIES, ()))
    assert {tuple(sorted(c.key for c in cards if c.ink == card.ink)) for card in cards} == {*FAMILIES}
    assert found.headline.startswith("These items form 3 families.")


def test_the_report_leads_with_the_first_rule_whatever_was_looked_at(shop):
    screen = rules.ANALYSIS.run(shop)
    looked = RuleSettings(RuleTab.GRAPH, picked=ItemRule(("milk",), ("bread",)))
    report = rules.ANALYSIS.report(shop.with_settings(looked))
    assert (report.headline, report.key_figures) == (screen.headline, screen.key_figures)
    assert [chart.key for chart in report.charts if chart.caption] == ["rule bars", "rule graph"]
    assert [table.key for table in report.tables] == ["rules", "rule counts"]
    assert "with milk" in report.asides[0]


def test_a_habit_is_faded_on_screen_and_in_no_export(read):
    habit = "".join(f"h{n},regular,{item}\n" for n in range(60) for item in ("oats", "prunes"))
    project = opened(read(till() + habit))
    found = rules.ANALYSIS.run(project)
    table = found.table("rules")
    row = items_by_row(table).index({"oats", "prunes"})
    assert (column(table, "Verdict")[row].text, column(table, "Customers")[row].value) == (
        "could be a habit",
        1,
    )
    assert table.cell(row, 0).muted
    assert "oats" not in str(texts(found.table("every rule")))
    nobodys = Project(Data(project.dataset, replace(project.roles, group=None)))
    assert items_by_row(rules.ANALYSIS.run(nobodys).table("rules"))[0] == {"oats", "prunes"}


@pytest.fixture
def calls(read):
    """Three columns say whether a person was called before, and those who were say yes more often."""
    random = np.random.default_rng(0)
    outcome = random.choice(["none", "won", "lost"], 2000, p=[0.7, 0.1, 0.2])
    columns = {
        "called": np.where(outcome == "none", "never", "once"),
        "outcome": outcome,
        "file": np.where(outcome == "none", "new", "old"),
        "answer": np.where(random.random(2000) < np.where(outcome == "none", 0.1, 0.6), "agreed", "declined"),
    }
    return Project(Data(read(as_csv(columns))))


def test_columns_that_restate_each_other_are_said_once(calls):
    found = rules.ANALYSIS.run(calls)
    assert found.subhead.endswith('their rules are hidden: "called", "outcome" and "file".')
    listed = [row[0] + row[1] for row in texts(found.table("every rule"))]
    assert all("answer" in each and "file" not in each and "=none" not in each for each in listed)
    assert "called=onceanswer=agreed" in listed
    assert " of rows with " in found.headline
    assert "Rows" in [header.text for header in found.table("rules").headers]


def test_an_item_that_another_stands_for_can_be_mined_for(calls):
    assert (
        rules.ANALYSIS.run(mine_for(calls, "file=old")).headline == "What goes with file=old: answer=agreed."
    )


def test_a_count_stands_for_that_many_rows_and_weights_are_refused(read):
    cells = {"a": list("xxyy"), "b": list("uvuv"), "n": [90, 10, 0, 100]}
    counted = Project(Data(read(as_csv(cells)), Roles(count="n")))
    spelled = Project(Data(read(as_csv({name: np.repeat(cells[name], cells["n"]) for name in "ab"}))))
    one, other = (texts(rules.ANALYSIS.run(each).table("every rule")) for each in (counted, spelled))
    assert one == other != []
    weighted = Project(Data(counted.dataset, Roles(weight="n")))
    assert "sampling weights" in rules.ANALYSIS.run(weighted).empty_state.text


def test_a_tick_is_dropped_from_names_on_screen_only(read):
    random = np.random.default_rng(0)
    held = random.random((300, 8)) < 0.2
    held[:60, :2] = True
    project = opened(
        read(as_csv({name: np.where(own, "t", "?") for name, own in zip("abcdefgh", held.T, strict=True)}))
    )
    found = rules.ANALYSIS.run(filter_rules(project, "then = b"))
    assert texts(found.table("rules"))[0][:3] == ["a", "→", "b"]
    assert next(found.table("every rule").batches())[0].to_pylist() == ["a=t"]
    assert not any(
        "=t" in str(texts(on_tab(project, tab).tables[0])) for tab in (RuleTab.ITEMS, RuleTab.ITEMSETS)
    )


@pytest.mark.parametrize(("name", "comes_last"), [("call_month", True), ("calls_per_month", False)])
def test_rules_on_the_calendar_come_last(name, comes_last):
    random = np.random.default_rng(0)
    month, job = random.integers(0, 6, 900), random.integers(0, 2, 900)
    columns = {
        name: month,
        "channel": np.where(random.random(900) < 0.8, month, random.integers(0, 6, 900)),
        "job": np.array(["clerk", "cook"])[job],
        "y": np.where(random.random(900) < 0.6, job, random.integers(0, 2, 900)),
    }
    found = rules.ANALYSIS.run(features_project(**columns))
    assert (name not in found.headline) == comes_last
    assert any("come last" in each for each in found.notes) == comes_last
    assert any(name in " ".join(row) for row in texts(found.table("rules")))
