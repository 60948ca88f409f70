from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from scipy.stats import fisher_exact

from engine.analyses.rules import analysis as rules
from engine.analyses.rules import filters as rule_filters
from engine.analyses.rules.edits import filter_rules, set_least_support
from engine.analyses.rules.filter_items import ItemTest
from engine.analyses.rules.settings import Closure, ItemRule, MiningSettings, RuleSettings, RuleTab, SortKey
from engine.charts import Pointer
from engine.data.import_preview import Shape, make_preview
from engine.data.roles import Roles
from engine.data.rows.filter_language import parse_filter
from engine.export.report import render_report
from engine.gestures import CellClick, Click, HeaderClick, Nudge
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal
from engine.storage import files as storage
from tests.helpers import as_csv, example, features_project, respond, texts

MARKUP = "<b>#x$_&</b>"


def planted_baskets(first="gin"):
    """A long table of 400 baskets, in which only `first` and tonic go together."""
    random, rows = np.random.default_rng(0), ["order,product"]
    for basket in range(400):
        items = ["bag", *(f"p{n}" for n in range(8) if random.random() < 0.25)]
        items += [first, "tonic"] * (basket % 5 == 0)
        rows += [f"{basket},{item}" for item in items]
    return "\n".join(rows) + "\n"


def opened(dataset):
    return Project(Data(dataset, roles=make_preview(dataset, None).roles))


def on_tab(project, tab):
    return rules.ANALYSIS.run(RuleSettings.tab.set(project, tab))


@pytest.fixture
def shop(read):
    mining = MiningSettings(min_count=8, min_confidence=Fraction(1, 5))
    return opened(read(planted_baskets())).with_settings(mining, RuleSettings(shows_all=True))


def test_a_rule_is_put_in_words_with_its_table(read):
    found = rules.ANALYSIS.run(opened(read(planted_baskets())))
    assert found.asides == (
        "Of the 80 baskets with gin, 80 (100%) also have tonic. That is 5.0 times the 20% of all baskets.",
    )
    assert [row[1:] for row in texts(found.table("rule counts"))] == [
        ["80", "0", "80"],
        ["0", "320", "320"],
        ["80", "320", "400"],
    ]


@pytest.mark.parametrize(
    ("text", "keeps"),
    [
        ("GIN", lambda body, head, row: "gin" in body + head),
        ("if contains gin", lambda body, head, row: "gin" in body),
        ("then = p1 and not bag", lambda body, head, row: "p1" in head and "bag" not in body + head),
        ("length <= 2 and lift > 1.1", lambda body, head, row: len(body + head) <= 2 and row[5] > 1.1),
        ("confidence >= 80%", lambda body, head, row: row[4] >= 0.8),
        ("p1 or p2", lambda body, head, row: {"p1", "p2"} & {*body, *head}),
        ('p1 or "', lambda body, head, row: "p1" in body + head),
        ("p1, p2", lambda body, head, row: {"p1", "p2"} <= {*body, *head}),
        ("not p1, p2", lambda body, head, row: not {"p1", "p2"} <= {*body, *head}),
        (
            "(then = p1 or then = p2 or then = gin) and length = 2",
            lambda body, head, row: len(body) == 1 and head in (["p1"], ["p2"], ["gin"]),
        ),
        ("gin or lift > 2", lambda body, head, row: "gin" in body + head or row[5] > 2),
        ("confidence > 0,5", lambda body, head, row: row[4] > 0.5),
    ],
)
def test_a_filter_keeps_what_it_says(shop, text, keeps):
    every = exported(shop)
    wanted = [row for row in every if keeps(row[0].split(", "), row[1].split(", "), row)]
    assert exported(filter_rules(shop, text)) == wanted != []


def exported(project):
    (batch,) = rules.ANALYSIS.run(project).table("every rule").batches()
    return list(zip(*(each.to_pylist() for each in batch), strict=True))


def passing(project, text):
    return len(rules.ANALYSIS.result(filter_rules(project, text)).listing.numbers)


def test_p_is_filtered_by_fishers_test_even_below_the_least_float(read):
    project = opened(read(planted_baskets()))
    p = fisher_exact([[80, 0], [0, 320]], alternative="greater").pvalue
    assert [passing(project, text) for text in ("p < 1e-50", f"p < {p * 1.01}", f"p < {p * 0.99}")] == [
        2,
        2,
        0,
    ]
    # p is 1 in C(2000, 1000), which is 2.05e600.
    halves = opened(read("order,product\n" + "".join(f"{n},a{n % 2}\n{n},b{n % 2}\n" for n in range(2000))))
    assert [passing(halves, text) for text in ("p < 5e-601", "p < 4e-601", "p > 0")] == [4, 0, 4]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("confidence > 50", "Write confidence > 50%."),
        ("support > 4", "Write support > 4% or baskets > 4."),
        ("baskets > 4%", "use support"),
        ("(gin or tonic", "bracket is not closed"),
        ("lift > 2, gin", "joins only items"),
        ("gin, not tonic", "joins only items"),
    ],
)
def test_a_filter_that_cannot_mean_what_it_says_is_refused_even_from_a_saved_project(shop, text, advice):
    with pytest.raises(Refusal, match=advice):
        rule_filters.checked(text)
    assert advice in rules.ANALYSIS.run(filter_rules(shop, text)).subhead


def test_an_unknown_item_in_a_filter_is_named(shop):
    found = rules.ANALYSIS.run(filter_rules(shop, "gin or tonik"))
    assert found.subhead == 'No item matches "tonik".'


@pytest.mark.parametrize("name", ["body lotion", "head torch", "item 7", "head=big", "iffy jam"])
def test_an_item_is_not_taken_for_a_keyword(name):
    assert rule_filters._test(parse_filter(name)) == ItemTest("", name, False, True)


@pytest.mark.parametrize("text", ["lift > much", "then ="])
def test_half_a_filter_is_refused(text):
    with pytest.raises(Refusal):
        rule_filters.checked(text)


@pytest.mark.parametrize(
    ("narrowed", "stated"),
    [
        ({"filter": "gin"}, "The filter is “gin”."),
        (
            {"least_support": Fraction(1, 10), "least_confidence": Fraction(9, 10)},
            "The cut-offs ask for a support of at least 10% and a confidence of at least 90%.",
        ),
    ],
)
def test_a_report_names_what_narrows_the_list_and_leads_with_a_rule_on_it(shop, narrowed, stated):
    picked = RuleSettings.picked.set(shop, ItemRule(("bag",), ("p1",)))
    assert rules.ANALYSIS.report(picked).asides[0].startswith("Of the 400 baskets with bag,")
    project = picked.with_settings(replace(picked.settings(RuleSettings), **narrowed))
    found = rules.ANALYSIS.report(project)
    assert found.asides[0].startswith("Of the 80 baskets with")
    assert texts(found.table("rule counts"))[0][1:] == ["80", "0", "80"]
    assert stated in render_report(project, "html", no_progress).decode()


def test_a_dot_beyond_the_cut_offs_is_not_picked(shop):
    project = RuleSettings.tab.set(shop, RuleTab.SCATTER)
    rules.ANALYSIS.run(project)
    bag_to_gin = Click(Pointer(np.log10(80 / 400), 80 / 400, 0.005, 0.002))
    assert respond(rules.ANALYSIS, project, bag_to_gin).settings(RuleSettings).picked.body == ("bag",)
    narrowed = RuleSettings.least_confidence.set(project, Fraction(1, 2))
    assert respond(rules.ANALYSIS, narrowed, bag_to_gin).settings(RuleSettings).picked is None


def test_each_measure_sorts_and_the_export_matches_the_screen(shop):
    shop = RuleSettings.shows_measures.set(shop, True)
    for column, header in enumerate(rules.ANALYSIS.run(shop).table("rules").headers):
        if header.numeric:
            table = rules.ANALYSIS.run(respond(rules.ANALYSIS, shop, HeaderClick(header.text))).table("rules")
            values = [table.cell(row, column).value for row in range(0, table.row_count, 7)]
            assert next(table.batches())[column].to_pylist()[::7] == pytest.approx(values)
            defined = [value for value in values if value is not None]
            assert defined == sorted(defined, reverse=True)


def test_the_corner_nudges_each_cut_off_by_its_own_keys(shop):
    rules.ANALYSIS.run(shop)
    up = respond(rules.ANALYSIS, shop, Nudge("both cut-offs", 0, 10)).settings(RuleSettings)
    assert (up.least_support, up.least_confidence) == (None, Fraction(3, 10))
    right = respond(rules.ANALYSIS, shop, Nudge("both cut-offs", 20, 0)).settings(RuleSettings)
    assert (right.least_support, right.least_confidence) == (Fraction(1, 5), None)


def test_the_lattice_prunes_the_sets_above_a_rare_one():
    cards = on_tab(example("baskets"), RuleTab.LATTICE).charts[0].handles
    counts = {frozenset(card.key): card.lines[1] for card in cards}
    rare = [each for each, count in counts.items() if count != "–" and int(count) < 3]
    assert rare
    assert all((count == "–") == any(own < each for own in rare) for each, count in counts.items())


@pytest.mark.parametrize("tab", RuleTab)
def test_each_tab_and_the_report_cope_with_nothing_frequent(tab):
    project = RuleSettings.tab.set(set_least_support(example("baskets"), 99), tab)
    assert rules.ANALYSIS.run(project).headline
    assert rules.ANALYSIS.report(project).headline == "There is no rule at this support and confidence."


def test_ticked_columns_are_suggested_as_baskets_beside_a_total(read):
    ticks = {
        name: ["t" if (row + place) % 3 else "" for row in range(30)] for place, name in enumerate("abcd")
    }
    columns = {**ticks, "own label wine": ticks["a"], "unsold": [""] * 30, "total": ["high", "low"] * 15}
    assert make_preview(read(as_csv(columns)), None).shape is Shape.ROWS
    assert make_preview(read(as_csv({**ticks, "class": columns["total"]})), None).shape is Shape.CASES


def test_columns_coded_by_letters_are_not_taken_for_predictions(read):
    columns = {"type": "pe" * 6, "odour": "pe" * 3 + "nn" * 3, "shape": "et" * 6, "cap": "xyz" * 4}
    roles = make_preview(read(as_csv(columns)), None).roles
    assert (roles.label, roles.models) == ("type", ())


def test_one_column_as_both_basket_and_item_is_a_problem(read):
    preview = make_preview(read(planted_baskets()), Roles(is_baskets=True, basket="order", item="order"))
    assert not preview.is_ready


def test_all_that_is_set_is_saved(tmp_path):
    project = example("blind-spot")
    mining = MiningSettings(Fraction(1, 10), None, Fraction(1, 2), 3, frozenset({"ill=no"}))
    settings = RuleSettings(
        RuleTab.GRAPH,
        True,
        "site",
        SortKey.LIFT,
        True,
        Fraction(1, 5),
        Fraction(3, 5),
        Closure.CLOSED,
    )
    project = project.with_settings(settings, mining)
    project = respond(rules.ANALYSIS, project, CellClick(ItemRule(("site=C",), ("device=old",))))
    storage.save_project(project, path := tmp_path / "saved.isoline", no_progress)
    assert storage.load_project(path, no_progress).changed_settings == project.changed_settings
    assert all(map(project.has_changed, (RuleSettings, MiningSettings)))


def test_names_stay_text_in_reports(read):
    baskets = opened(read(planted_baskets(MARKUP)))
    page = render_report(baskets, "html", no_progress).decode()
    assert "&lt;b&gt;#x$_&amp;&lt;/b&gt;" in page
    assert "<b>#x" not in page
    assert render_report(baskets, "pdf", no_progress).startswith(b"%PDF")


def test_a_stray_word_among_flags_is_named_rather_than_made_an_item():
    project = features_project(y=[1, 0] * 5, tea=["1", "0", "0", "1", "x", "1", "0", "0", "1", "1"])
    assert (
        'says whether a basket has that item, but line 6 has "x"'
        in rules.ANALYSIS.run(project).empty_state.text
    )


@pytest.mark.parametrize(("name", "typed"), [("nuts, salted",) * 2, ("trick or treat", '"trick or treat"')])
def test_a_name_keeps_its_comma_and_in_quotes_its_or(read, name, typed):
    rows = [[f'"{name}"', "beer"], ["nuts", "salted"], ["trick", "treat"]]
    lines = [f"{n},{item}\n" for n in range(150) for item in rows[n % 3]]
    project = opened(read("order,product\n" + "".join(lines)))
    filters = (
        typed,
        f"then = {typed}",
        f"{typed}, beer",
        f"then = {typed} or then = beer",
        f'"{name}" or "beer"',
    )
    assert [passing(project, text) for text in ("", *filters)] == [6, 2, 1, 2, 2, 2]
