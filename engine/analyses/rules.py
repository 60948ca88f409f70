"""The Rules panel: what goes with what in baskets, without what could be chance."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from engine.analyses import rule_drawings, rule_filters, rule_lists, rule_scatter
from engine.analyses.analysis import Analysis, first_rows
from engine.analyses.rule_drawings import MOST_IN_GRAPH
from engine.analyses.rule_lists import ITEMSET, RULE, rule_of, shown_rules
from engine.arrays import Ints
from engine.charts import Chart
from engine.findings import Cell, Finding, Header, Need, Offer, Table, number_cell
from engine.formatting import amount, clipped, listed, percent, plural, typed_share
from engine.gestures import CellClick, Click, Drag, Gesture, HeaderClick, Nudge
from engine.memo import kept_with_owner
from engine.mining.associations import Associations
from engine.mining.baskets import Baskets
from engine.progress import Progress
from engine.project import edits, pattern_edits
from engine.project.pattern_settings import ItemRule, RowPattern, RuleTab, RuleView
from engine.project.project import Project
from engine.project.rule_mining import associations_if_ready, associations_of, mining_groundwork, shopping_of
from engine.refusal import Refusal

_ITEM = "item "
_MOST_REPORTED = 30
_QUICK_ROWS = 60_000
_CLOSURES = "Closed: every larger set is in fewer baskets. Maximal: no larger set is frequent."
_LATTICE = "A set is pruned, without being counted, if a subset is infrequent."


@dataclass(frozen=True)
class _Counts:
    """Baskets with both sides, with the body, with the head, and in all."""

    both: int
    body: int
    head: int
    total: int


def analyse(project: Project) -> Finding:
    try:
        found = associations_of(project)
    except Refusal as refusal:
        offers = (Offer.CHOOSE_COLUMNS,) if project.dataset else (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)
        return Finding(need=Need(str(refusal), offers))
    view, baskets = project.rules, shopping_of(project).baskets
    rule = picked_rule(project, found)
    view = replace(view, picked=rule)
    counts = rule and _counts(baskets, rule)
    charts: list[Chart] = []
    tables = [_two_by_two(rule, counts)] if rule and counts and rule.head else []
    notes = notes_on(project, found)
    match view.tab:
        case RuleTab.RULES:
            tables.insert(0, rule_lists.rules_table(found, view))
        case RuleTab.SCATTER:
            spot = (
                (counts.both / counts.total, counts.both / counts.body)
                if rule and rule.head and counts and counts.body
                else None
            )
            charts.append(rule_scatter.scatter_chart(found, view, spot))
        case RuleTab.GRAPH:
            charts.append(rule_drawings.graph_chart(found.screened.rules, _in_graph(found, view), rule))
        case RuleTab.ITEMSETS:
            tables.insert(0, rule_lists.itemsets_table(found.itemsets, view))
        case RuleTab.LATTICE:
            charts.append(rule_drawings.lattice_chart(found.itemsets))
        case RuleTab.ITEMS:
            tables.insert(0, _items(baskets, view.mining.excluded, view.filter))
    asides = (_in_words(rule, counts),) if rule and counts else ()
    headline, hidden = _headline(found, view), _hidden(found, view)
    if view.tab is RuleTab.ITEMSETS:
        headline, hidden = _itemsets_headline(found, view), _CLOSURES
    elif view.tab is RuleTab.ITEMS:
        hidden = "Untick an item to mine without it."
    elif view.tab is RuleTab.LATTICE:
        headline, hidden = _LATTICE, f"{charts[0].title}."
    return Finding(
        headline,
        (hidden,),
        tuple(notes),
        tuple(charts),
        tuple(tables),
        asides,
        invitation=_way_out(found, view),
    )


def for_report(project: Project) -> Finding:
    tabs = [
        RuleTab.RULES,
        RuleTab.GRAPH,
        RuleTab.SCATTER,
        *[project.rules.tab] * (project.rules.tab in (RuleTab.ITEMSETS, RuleTab.LATTICE)),
    ]
    first, *others = found = [analyse(pattern_edits.set_rules("tab", project, each)) for each in tabs]
    if first.need:
        return first
    tables = {table.key: first_rows(table, _MOST_REPORTED) for each in found for table in each.tables}
    has_rules = tables["rules"].row_count > 0
    charts = tuple(chart for each in others for chart in each.charts if has_rules or chart.key == "lattice")
    tables["rules"] = _on_paper(tables["rules"], has_verdict=project.rules.shows_all)
    return replace(first, charts=charts, tables=tuple(tables.values()))


def respond(project: Project, gesture: Gesture) -> Project:
    found, view = associations_if_ready(project), project.rules
    if found is None:
        return project
    rules = found.screened.rules
    match gesture:
        case HeaderClick(text):
            return pattern_edits.sort_rules(project, text)
        case CellClick(action) if action.startswith(_ITEM):
            return pattern_edits.switch_item(project, action.removeprefix(_ITEM))
        case CellClick(action) if action.startswith(ITEMSET):
            return _pick(project, ItemRule(tuple(found.itemsets.names_of(int(action.removeprefix(ITEMSET))))))
        case CellClick(action):
            return _pick(project, rule_of(rules, int(action.removeprefix(RULE))))
        case Click(at) if view.tab is RuleTab.SCATTER:
            return (
                project
                if (number := rule_scatter.rule_under(found, view, at)) is None
                else _pick(project, rule_of(rules, number))
            )
        case Click(at) if view.tab is RuleTab.GRAPH:
            rule = rule_drawings.rule_at(rules, _in_graph(found, view), at)
            return _pick(project, rule) if rule else project
        case Drag() | Nudge():
            return replace(project, rules=rule_scatter.moved(found, view, gesture))
    return project


def groundwork(project: Project) -> Hashable:
    """A long list is also sorted in the background."""
    found, view = associations_if_ready(project), project.rules
    is_long = found is not None and max(len(found.itemsets), len(found.screened.rules)) > _QUICK_ROWS
    order = (
        (
            view.shows_all,
            view.sorted_by,
            view.ascends,
            view.tab is RuleTab.ITEMSETS and (view.closure, view.filter),
        )
        if is_long
        else None
    )
    return mining_groundwork(project) and (mining_groundwork(project), order)


def prepare(project: Project, progress: Progress) -> None:
    with suppress(Refusal):
        associations_of(project, progress)


def picked_rule(project: Project, found: Associations) -> ItemRule | None:
    """The one that the user picked, or else the first on the list. On the Itemsets tab it has no head."""
    view = project.rules
    picked, names = view.picked, set(found.itemsets.baskets.names) - view.mining.excluded
    if view.tab in (RuleTab.LATTICE, RuleTab.ITEMS):
        return None
    of_itemsets = view.tab is RuleTab.ITEMSETS
    if picked and bool(picked.head) != of_itemsets and {*picked.body, *picked.head} <= names:
        return picked
    if of_itemsets:
        order = rule_lists.shown_itemsets(found.itemsets, view)
        return ItemRule(tuple(found.itemsets.names_of(int(order[0])))) if len(order) else None
    order = shown_rules(found, view)
    return rule_of(found.screened.rules, int(order[0])) if len(order) else None


def open_baskets(project: Project) -> Project:
    found = associations_if_ready(project)
    if found is None or (rule := picked_rule(project, found)) is None:
        return project
    items = (*rule.body, *rule.head)
    return edits.select_rows(project, pattern=RowPattern(f"the baskets with {_named(items)}", items=items))


def settings_used(project: Project) -> tuple[str, str]:
    """The least count and confidence, as the miner found them or was given them."""
    found = associations_if_ready(project)
    return (
        (plural(found.itemsets.least, "basket"), typed_share(found.screened.rules.confidence))
        if found
        else ("", "")
    )


def notes_on(project: Project, found: Associations) -> list[str]:
    itemsets, mining, total = found.itemsets, project.rules.mining, found.itemsets.baskets.count
    chosen = [
        name
        for name, is_given in (
            ("support", mining.min_support is not None or mining.min_count),
            ("confidence", mining.min_confidence is not None),
        )
        if not is_given
    ]
    notes = [
        f"{plural(len(itemsets), 'itemset')} in at least {itemsets.least:,} of {plural(total, 'basket')} "
        f"({percent(itemsets.least / total)}), "
        f"and rules with a confidence from {typed_share(found.screened.rules.confidence)}."
        + f" Isoline chose the {listed(chosen)}."
        * bool(chosen)
    ]
    if size := found.complete_up_to:
        advice = (
            f"Take at least {plural(found.advised_count, 'basket')}, or"
            if found.advised_count
            else "Exclude items that always go together, or"
        )
        notes.insert(
            0,
            f"There are too many, so the search stopped short. It is complete up to {plural(size, 'item')}. "
            f"{advice} limit the length.",
        )
    if excluded := [clipped(name) for name in sorted(mining.excluded & set(itemsets.baskets.names))]:
        notes.append(f"Excluded: {listed(excluded)}.")
    return [*notes, *shopping_of(project).notes]


def _on_paper(table: Table, *, has_verdict: bool) -> Table:
    """Both sides share the first column, which is the one that wraps."""
    stop = None if has_verdict else -1
    rows = [
        [Cell(f"{body.text} → {head.text}", muted=body.muted), *rest[:stop]]
        for body, head, *rest in table.rows()
    ]
    return Table.of(table.key, table.title, [Header("Rule"), *table.headers[2:stop]], rows)


def _pick(project: Project, rule: ItemRule) -> Project:
    """If baskets are on show, they follow."""
    picked, pattern = pattern_edits.set_rules("picked", project, rule), project.row_view.pattern
    return open_baskets(picked) if pattern and pattern.items else picked


def _in_graph(found: Associations, view: RuleView) -> Ints:
    return shown_rules(found, view)[:MOST_IN_GRAPH]


def _headline(found: Associations, view: RuleView) -> str:
    screened, shown = found.screened, len(shown_rules(found, view))
    real = int(screened.is_listed.sum())
    if not len(screened.rules):
        return "There is no rule at this support and confidence."
    if shown != (len(screened.rules) if view.shows_all else real):
        tests = ["the filter"] * bool(view.filter) + ["the cut-offs"] * bool(
            view.least_support or view.least_confidence
        )
        among = plural(len(screened.rules) if view.shows_all else real, "rule")
        return f"{shown:,} of {among} {'passes' if shown == 1 else 'pass'} {listed(tests)}."
    if view.shows_all:
        standing = plural(real, "stands", "stand") if real else "none stands"
        return f"All {plural(shown, 'rule')}, of which {standing} out."
    return f"{plural(real, 'rule stands', 'rules stand')} out." if real else "No rule stands out from chance."


def _way_out(found: Associations, view: RuleView) -> Need | None:
    """What to do about an empty list."""
    if view.tab not in (RuleTab.RULES, RuleTab.GRAPH) or len(shown_rules(found, view)):
        return None
    if not len(found.screened.rules):
        return Need("Lower the support or the confidence, or empty them to let Isoline choose.", ())
    if view.shows_all or found.screened.is_listed.any():
        return Need("Loosen the filter or the cut-offs to see more.", ())
    return Need("Tick “Show all” to see the hidden rules.", ())


def _itemsets_headline(found: Associations, view: RuleView) -> str:
    shown, whole = len(rule_lists.shown_itemsets(found.itemsets, view)), len(found.itemsets)
    return f"{shown:,} of " * (shown != whole) + f"{plural(whole, 'frequent itemset')}."


def _hidden(found: Associations, view: RuleView) -> str:
    chance, nothing = int(found.screened.could_be_chance.sum()), int(found.screened.adds_nothing.sum())
    reasons = [f"{chance:,} that could be chance"] * bool(chance) + [
        f"{plural(nothing, 'that adds', 'that add')} nothing to a simpler rule"
    ] * bool(nothing)
    return f"{'Among them' if view.shows_all else 'Hidden'}: {listed(reasons)}." if reasons else ""


@kept_with_owner(size=2)
def _counts(baskets: Baskets, rule: ItemRule) -> _Counts:
    body, head = (baskets.holding(map(baskets.names.index, side)) for side in (rule.body, rule.head))
    return _Counts(int(np.sum(body & head)), int(body.sum()), int(head.sum()), baskets.count)


def _named(names: tuple[str, ...]) -> str:
    return listed([clipped(name) for name in names])


def _in_words(rule: ItemRule, counts: _Counts) -> str:
    if not rule.head or not counts.body or not counts.head:
        return (
            f"{plural(counts.body, 'basket has', 'baskets have')} {_named(rule.body)}: "
            f"{percent(counts.body / counts.total)} of all."
        )
    confidence, usual = Fraction(counts.both, counts.body), Fraction(counts.head, counts.total)
    return (
        f"Of the {plural(counts.body, 'basket')} with {_named(rule.body)}, {percent(confidence)} also have "
        f"{_named(rule.head)}. "
        f"That is {amount(confidence / usual)} times the {percent(usual)} of all baskets."
    )


def _two_by_two(rule: ItemRule, counts: _Counts) -> Table:
    body, head, rest = _named(rule.body), _named(rule.head), counts.total - counts.body
    rows = [
        [
            Cell(name, hint=name),
            *(
                number_cell(count, strong=place == row == 0)
                for place, count in enumerate((first, whole - first, whole))
            ),
        ]
        for row, (name, first, whole) in enumerate(
            (
                (f"With {body}", counts.both, counts.body),
                ("Without", counts.head - counts.both, rest),
                ("Total", counts.head, counts.total),
            )
        )
    ]
    headers = [
        Header("Baskets"),
        Header(f"With {clipped(head, 34)}", True, f"With {head}"),
        Header("Without", True),
        Header("Total", True),
    ]
    return Table.of("rule counts", f"Counts for {body} → {head}", headers, rows)


def _items(baskets: Baskets, excluded: frozenset[str], wanted: str) -> Table:
    order = np.argsort(-baskets.sizes, kind="stable")
    order = order[rule_filters.items_meeting(wanted, baskets)[order]]

    def cell(row: int, column: int) -> Cell:
        name, size = baskets.names[order[row]], int(baskets.sizes[order[row]])
        if column:
            return Cell(f"{plural(size, 'basket')} ({percent(size / baskets.count)})", size, muted=True)
        return Cell(
            name,
            hint=f"{name}. Click to exclude it or bring it back.",
            action=_ITEM + name,
            checked=name not in excluded,
            muted=name in excluded,
        )

    return Table(
        "items", "Items", (Header("Item"), Header("Baskets", True)), len(order), cell, in_report=False
    )


ANALYSIS = Analysis(
    "rules",
    "Rules",
    analyse,
    respond,
    groundwork=groundwork,
    prepare=prepare,
    in_report=lambda project: project.roles.is_baskets or project.rules != RuleView(),
    uses_evidence=False,
    for_report=for_report,
)
