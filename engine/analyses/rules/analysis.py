"""The Rules panel: what goes with what in baskets, without what could be chance."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace

from engine.analyses.common.analysis import Analysis, first_rows
from engine.analyses.rules import drawings as rule_drawings
from engine.analyses.rules import edits as pattern_edits
from engine.analyses.rules import filters as rule_filters
from engine.analyses.rules import scatter as rule_scatter
from engine.analyses.rules import sentences as rule_words
from engine.analyses.rules import tables as rule_lists
from engine.analyses.rules.computation import (
    associations_if_ready,
    associations_of,
    mining_groundwork,
    shopping_of,
)
from engine.analyses.rules.settings import MOST_IN_GRAPH, ItemRule, RowPattern, RuleTab, RuleView
from engine.analyses.rules.tables import ITEMSET, RULE, rule_of, shown_rules
from engine.charts import Chart
from engine.findings import Finding, Need, Offer
from engine.formatting import plural, typed_share
from engine.gestures import CellClick, Click, Drag, Gesture, HeaderClick, Nudge
from engine.mining.associations import Associations
from engine.mining.rules import Measure
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

_MOST_REPORTED = 30
_QUICK_ROWS = 60_000
_CLOSURES = "Closed: every larger set is in fewer baskets. Maximal: no larger set is frequent."
_LATTICE = "A set is pruned, without being counted, if a subset is infrequent."


def analyse(project: Project) -> Finding:
    try:
        found = associations_of(project)
    except Refusal as refusal:
        offers = (Offer.CHOOSE_COLUMNS,) if project.dataset else (Offer.OPEN_FILE, Offer.OPEN_EXAMPLE)
        return Finding(need=Need(str(refusal), offers))
    view, baskets = project.rules, shopping_of(project).baskets
    rule = picked_rule(project, found)
    view = replace(view, picked=rule)
    counts = rule and rule_words.counts_of(baskets, rule)
    charts: list[Chart] = []
    tables = [rule_words.two_by_two(rule, counts)] if rule and counts and rule.head else []
    notes = rule_words.notes_on(project, found)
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
            charts.append(
                rule_drawings.graph_chart(_in_graph(found, view), rule, by_hand=bool(_graphed(found, view)))
            )
        case RuleTab.ITEMSETS:
            tables.insert(0, rule_lists.itemsets_table(found.itemsets, view))
        case RuleTab.LATTICE:
            charts.append(rule_drawings.lattice_chart(found.itemsets))
        case RuleTab.ITEMS:
            tables.insert(0, rule_lists.items_table(baskets, view.mining.excluded, view.filter))
    asides = (rule_words.in_words(rule, counts),) if rule and counts else ()
    headline, hidden = rule_words.headline(found, view), rule_words.hidden(found, view)
    if view.tab is RuleTab.ITEMSETS:
        headline, hidden = rule_words.itemsets_headline(found, view), _CLOSURES
    elif view.tab is RuleTab.ITEMS:
        hidden = "Untick an item to mine without it."
    elif view.tab is RuleTab.LATTICE:
        headline, hidden = _LATTICE, f"{charts[0].title}."
    faults = [] if view.tab is RuleTab.LATTICE else rule_filters.faults_in(view.filter, baskets)
    return Finding(
        headline,
        (*faults, hidden),
        tuple(notes),
        tuple(charts),
        tuple(tables),
        asides,
        invitation=rule_words.way_out(found, view),
    )


def for_report(project: Project) -> Finding:
    tabs = [
        RuleTab.RULES,
        RuleTab.GRAPH,
        RuleTab.SCATTER,
        *[project.rules.tab] * (project.rules.tab in (RuleTab.ITEMSETS, RuleTab.LATTICE)),
    ]
    first, *others = [analyse(pattern_edits.set_rules("tab", project, each)) for each in tabs]
    if first.need:
        return first
    tables = {table.key: first_rows(table, _MOST_REPORTED) for table in first.tables}
    tables |= {own.key: first_rows(own, _MOST_REPORTED) for each in others if (own := each.table("itemsets"))}
    has_rules = tables["rules"].row_count > 0
    charts = tuple(chart for each in others for chart in each.charts if has_rules or chart.key == "lattice")
    tables["rules"] = rule_lists.on_paper(tables["rules"], has_verdict=project.rules.shows_all)
    sentences = (*rule_words.narrowing(project.rules), *first.sentences)
    return replace(first, sentences=sentences, charts=charts, tables=tuple(tables.values()))


def respond(project: Project, gesture: Gesture) -> Project:
    found, view = associations_if_ready(project), project.rules
    if found is None:
        return project
    rules = found.screened.rules
    match gesture:
        case HeaderClick(text):
            return pattern_edits.sort_rules(project, text)
        case CellClick(action) if action.startswith(rule_lists.ITEM):
            return pattern_edits.switch_item(project, action.removeprefix(rule_lists.ITEM))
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
            rule = rule_drawings.rule_at(list(_in_graph(found, view)), at)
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
            rule_filters.tests_p(view.filter),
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
    """The user's pick while it is on show, or else the first on the list. An itemset has no head."""
    view = project.rules
    picked = view.picked
    if view.tab in (RuleTab.LATTICE, RuleTab.ITEMS):
        return None
    of_itemsets = view.tab is RuleTab.ITEMSETS
    if picked and bool(picked.head) != of_itemsets and rule_lists.is_shown(found, view, picked):
        return picked
    # A ticked rule is drawn whatever the filter, and has to be picked to be unticked.
    if view.tab is RuleTab.GRAPH and picked in _graphed(found, view):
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
    return edits.select_rows(
        project, pattern=RowPattern(f"the baskets with {rule_words.named(items)}", items=items)
    )


def is_graphed(project: Project) -> bool:
    found = associations_if_ready(project)
    return found is not None and picked_rule(project, found) in project.rules.graphed


def set_graphed(project: Project, is_wanted: bool) -> Project:
    """Adds the picked rule to those chosen for the graph, or takes it out."""
    found = associations_if_ready(project)
    if found is None or (rule := picked_rule(project, found)) is None:
        return project
    others = tuple(each for each in _graphed(found, project.rules) if each != rule)
    if is_wanted and len(others) == MOST_IN_GRAPH:
        raise Refusal(f"The graph holds {MOST_IN_GRAPH} rules. Take one out first.")
    return pattern_edits.set_rules("graphed", project, (*others, rule) if is_wanted else others)


def settings_used(project: Project) -> tuple[str, str]:
    """The least count and confidence, as the miner found them or was given them."""
    found = associations_if_ready(project)
    return (
        (plural(found.itemsets.least, "basket"), typed_share(found.screened.rules.confidence))
        if found
        else ("", "")
    )


def _pick(project: Project, rule: ItemRule) -> Project:
    """If baskets are on show, they follow."""
    picked, pattern = pattern_edits.set_rules("picked", project, rule), project.row_view.pattern
    return open_baskets(picked) if pattern and pattern.items else picked


def _has_its_items(found: Associations, view: RuleView, rule: ItemRule) -> bool:
    names = found.itemsets.baskets.names
    return all(name in names and name not in view.mining.excluded for name in (*rule.body, *rule.head))


def _graphed(found: Associations, view: RuleView) -> dict[ItemRule, float]:
    """The chosen rules that the baskets still have, with their lifts."""
    kept = [rule for rule in view.graphed if rule.head and _has_its_items(found, view, rule)]
    counted = {rule: rule_words.counts_of(found.itemsets.baskets, rule) for rule in kept}
    return {rule: own.both * own.total / (own.body * own.head) for rule, own in counted.items() if own.both}


def _in_graph(found: Associations, view: RuleView) -> dict[ItemRule, float]:
    if chosen := _graphed(found, view):
        return chosen
    rules, numbers = found.screened.rules, shown_rules(found, view)[:MOST_IN_GRAPH]
    lifts = rules.values(Measure.LIFT, numbers).tolist()
    return {rule_of(rules, number): lift for number, lift in zip(numbers.tolist(), lifts, strict=True)}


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
