"""The Rules panel: what goes with what in baskets, without what could be chance."""

from dataclasses import replace

from engine.analyses.common.analysis import Analysis, first_rows
from engine.analyses.rules import drawings, filters, scatter
from engine.analyses.rules import sentences as rule_sentences
from engine.analyses.rules.computation import MinedRules, RuleInputs, compute_rules, rule_inputs
from engine.analyses.rules.edits import sort_rules, switch_item
from engine.analyses.rules.selection import BasketSelection
from engine.analyses.rules.settings import (
    MAX_IN_GRAPH,
    ItemRule,
    MiningSettings,
    RuleSettings,
    RuleTab,
    SortKey,
)
from engine.analyses.rules.tables import (
    ItemAction,
    is_shown,
    items_table,
    itemsets_table,
    on_paper,
    rule_of,
    rules_table,
    shown_rules,
)
from engine.charts import Chart
from engine.findings import Action, EmptyState, Finding
from engine.formatting import plural, typed_share
from engine.gestures import CellClick, Click, Drag, Gesture, HeaderClick, Nudge
from engine.mining.rules import RuleMeasure
from engine.progress import Progress
from engine.project import edits
from engine.project.project import Project
from engine.refusal import Refusal

_MAX_REPORTED = 30
_CLOSURES = "Closed: every larger set is in fewer baskets. Maximal: no larger set is frequent."
_LATTICE = "A set is pruned, without being counted, if a subset is infrequent."


def present(project: Project, found: MinedRules | Refusal) -> Finding:
    """The tab on show, with the picked rule in words."""
    if isinstance(found, Refusal):
        actions = (Action.CHOOSE_COLUMNS,) if project.dataset else (Action.OPEN_FILE, Action.OPEN_EXAMPLE)
        return Finding(empty_state=EmptyState(str(found), actions))
    settings = project.settings(RuleSettings)
    baskets = found.transactions.baskets
    rule = picked_rule(project, found)
    settings = replace(settings, picked=rule)
    counts = rule and rule_sentences.counts_of(baskets, rule)
    charts: list[Chart] = []
    tables = [rule_sentences.two_by_two(rule, counts)] if rule and counts and rule.head else []
    notes = rule_sentences.notes_on(project, found)
    match settings.tab:
        case RuleTab.RULES:
            tables.insert(0, rules_table(found, settings))
        case RuleTab.SCATTER:
            spot = (
                (counts.both / counts.total, counts.both / counts.body)
                if rule and rule.head and counts and counts.body
                else None
            )
            charts.append(scatter.scatter_chart(found, settings, spot))
        case RuleTab.GRAPH:
            charts.append(
                drawings.graph_chart(
                    _in_graph(found, settings), rule, by_hand=bool(_graphed(found, settings))
                )
            )
        case RuleTab.ITEMSETS:
            tables.insert(0, itemsets_table(found, settings))
        case RuleTab.LATTICE:
            charts.append(drawings.lattice_chart(found.itemsets))
        case RuleTab.ITEMS:
            tables.insert(0, items_table(baskets, project.settings(MiningSettings).excluded, settings.filter))
    asides = (rule_sentences.in_words(rule, counts),) if rule and counts else ()
    headline = rule_sentences.headline(found, settings)
    hidden = rule_sentences.hidden(found, settings)
    if settings.tab is RuleTab.ITEMSETS:
        headline = rule_sentences.itemsets_headline(found)
        hidden = _CLOSURES
    elif settings.tab is RuleTab.ITEMS:
        hidden = "Untick an item to mine without it."
    elif settings.tab is RuleTab.LATTICE:
        headline = _LATTICE
        hidden = f"{charts[0].title}."
    faults = [] if settings.tab is RuleTab.LATTICE else filters.faults_in(settings.filter, baskets)
    return Finding(
        headline,
        (*faults, hidden),
        tuple(notes),
        tuple(charts),
        tuple(tables),
        asides,
        invitation=rule_sentences.way_out(found, settings),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """The first rules with their graph and their scatter, and the itemsets if they are on show."""
    tabs = [
        RuleTab.RULES,
        RuleTab.GRAPH,
        RuleTab.SCATTER,
        *(
            [project.settings(RuleSettings).tab]
            if project.settings(RuleSettings).tab in (RuleTab.ITEMSETS, RuleTab.LATTICE)
            else []
        ),
    ]
    first, *others = [ANALYSIS.run(RuleSettings.tab.set(project, each), progress) for each in tabs]
    if first.empty_state:
        return first
    tables = {table.key: first_rows(table, _MAX_REPORTED) for table in first.tables}
    tables |= {own.key: first_rows(own, _MAX_REPORTED) for each in others if (own := each.table("itemsets"))}
    has_rules = tables["rules"].row_count > 0
    charts = tuple(chart for each in others for chart in each.charts if has_rules or chart.key == "lattice")
    tables["rules"] = on_paper(tables["rules"], has_verdict=project.settings(RuleSettings).shows_all)
    sentences = (*rule_sentences.narrowing(project.settings(RuleSettings)), *first.sentences)
    return replace(first, sentences=sentences, charts=charts, tables=tuple(tables.values()))


def respond(project: Project, found: MinedRules | Refusal, gesture: Gesture) -> Project:
    """Sorts, picks a rule, excludes an item, or moves the scatter's cut-offs."""
    if isinstance(found, Refusal):
        return project
    settings = project.settings(RuleSettings)
    match gesture:
        case HeaderClick(text):
            return sort_rules(project, SortKey(text))
        case CellClick(ItemAction(name)):
            return switch_item(project, name)
        case CellClick(ItemRule() as rule):
            return _pick(project, rule)
        case Click(at) if settings.tab is RuleTab.SCATTER:
            number = scatter.rule_under(found, settings, at)
            return project if number is None else _pick(project, rule_of(found.screened.rules, number))
        case Click(at) if settings.tab is RuleTab.GRAPH:
            clicked = drawings.rule_at(list(_in_graph(found, settings)), at)
            return _pick(project, clicked) if clicked else project
        case Drag() | Nudge():
            return project.with_settings(scatter.moved(found, settings, gesture))
    return project


def picked_rule(project: Project, found: MinedRules) -> ItemRule | None:
    """The user's pick while it is on show, or else the first on the list. An itemset has no head."""
    settings = project.settings(RuleSettings)
    picked = settings.picked
    if settings.tab in (RuleTab.LATTICE, RuleTab.ITEMS):
        return None
    of_itemsets = settings.tab is RuleTab.ITEMSETS
    if picked and bool(picked.head) != of_itemsets and is_shown(found, settings, picked):
        return picked
    # A ticked rule is drawn whatever the filter, and has to be picked to be unticked.
    if settings.tab is RuleTab.GRAPH and picked in _graphed(found, settings):
        return picked
    if of_itemsets:
        order = found.itemset_order
        return ItemRule(tuple(found.itemsets.names_of(int(order[0])))) if len(order) else None
    order = shown_rules(found, settings)
    return rule_of(found.screened.rules, int(order[0])) if len(order) else None


def open_baskets(project: Project, rule: ItemRule | None) -> Project:
    """Shows the baskets that hold all of a rule's items in the Data panel."""
    if rule is None:
        return project
    items = (*rule.body, *rule.head)
    return edits.select_rows(
        project, BasketSelection(f"the baskets with {rule_sentences.named(items)}", items)
    )


def set_graphed(project: Project, found: MinedRules, is_wanted: bool) -> Project:
    """Adds the picked rule to those chosen for the graph, or takes it out."""
    if (rule := picked_rule(project, found)) is None:
        return project
    others = tuple(each for each in _graphed(found, project.settings(RuleSettings)) if each != rule)
    return RuleSettings.graphed.set(project, (*others, rule) if is_wanted else others)


def settings_used(found: MinedRules) -> tuple[str, str]:
    """The least count and confidence, as the miner found them or was given them."""
    return plural(found.itemsets.least, "basket"), typed_share(found.screened.rules.confidence)


def _pick(project: Project, rule: ItemRule) -> Project:
    """If baskets are on show, they follow."""
    picked = RuleSettings.picked.set(project, rule)
    return open_baskets(picked, rule) if isinstance(project.selection, BasketSelection) else picked


def _has_its_items(found: MinedRules, rule: ItemRule) -> bool:
    """An excluded item keeps its name, but is in no basket."""
    return all(name in found.itemsets.baskets.names for name in (*rule.body, *rule.head))


def _graphed(found: MinedRules, settings: RuleSettings) -> dict[ItemRule, float]:
    """The chosen rules that the baskets still have, with their lifts."""
    kept = [rule for rule in settings.graphed if rule.head and _has_its_items(found, rule)]
    counted = {rule: rule_sentences.counts_of(found.itemsets.baskets, rule) for rule in kept}
    return {rule: own.both * own.total / (own.body * own.head) for rule, own in counted.items() if own.both}


def _in_graph(found: MinedRules, settings: RuleSettings) -> dict[ItemRule, float]:
    if chosen := _graphed(found, settings):
        return chosen
    rules = found.screened.rules
    numbers = shown_rules(found, settings)[:MAX_IN_GRAPH]
    lifts = rules.values(RuleMeasure.LIFT, numbers).tolist()
    return {rule_of(rules, number): lift for number, lift in zip(numbers.tolist(), lifts, strict=True)}


ANALYSIS: Analysis[RuleInputs | None, MinedRules | Refusal] = Analysis(
    key="rules",
    title="Rules",
    inputs=rule_inputs,
    compute=compute_rules,
    present=present,
    respond=respond,
    settings=(RuleSettings, MiningSettings),
    selections=(BasketSelection,),
    in_report=lambda project: (
        project.roles.is_baskets or project.has_changed(RuleSettings) or project.has_changed(MiningSettings)
    ),
    for_report=for_report,
)
