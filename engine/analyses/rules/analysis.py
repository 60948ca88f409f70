"""The Rules panel: what goes with what, without what chance, basket size or one customer could explain."""

from dataclasses import replace

from engine.analyses.common.analysis import Analysis, first_rows
from engine.analyses.rules import filters, graph, scatter, sentences
from engine.analyses.rules.bars import bars_chart, from_item, rule_at_bar
from engine.analyses.rules.computation import MinedRules, RuleInputs, compute_rules, rule_inputs
from engine.analyses.rules.edits import sort_rules, switch_item
from engine.analyses.rules.lattice import lattice_chart
from engine.analyses.rules.listing import Rows, facts_of, rows_with_runners_up, rule_of, shown_rules
from engine.analyses.rules.picking import in_graph, pick, picked_rule, switch_bundle
from engine.analyses.rules.rule_tables import (
    BundleAction,
    every_rule_table,
    rules_on_paper,
    rules_table,
    sort_key,
)
from engine.analyses.rules.selection import BasketSelection
from engine.analyses.rules.settings import ItemRule, MiningSettings, RuleSettings, RuleTab
from engine.analyses.rules.tables import ItemAction, items_table, itemsets_table, two_by_two
from engine.analyses.rules.wording import arrowed, claim, in_words, named, noun_for, share
from engine.analyses.rules.worked import is_worked, worked_tables
from engine.findings import Action, EmptyState, Finding
from engine.formatting import plural
from engine.gestures import CellClick, Click, Drag, Gesture, HeaderClick, Nudge
from engine.progress import Progress
from engine.project.project import Project
from engine.refusal import Refusal

_MAX_REPORTED = 30
_CLOSURES = "Closed: every larger set is rarer. Maximal: no larger set is frequent."


def present(project: Project, found: MinedRules | Refusal) -> Finding:
    """The tab on show, under the picked rule in words."""
    if isinstance(found, Refusal):
        actions = (Action.CHOOSE_COLUMNS,) if project.dataset else (Action.OPEN_FILE, Action.OPEN_EXAMPLE)
        return Finding(empty_state=EmptyState(str(found), actions))
    settings = replace(project.settings(RuleSettings), picked=picked_rule(project, found))
    match settings.tab:
        case RuleTab.ITEMSETS:
            finding = _itemsets(found, settings)
        case RuleTab.ITEMS:
            finding = _items(project, found, settings)
        case RuleTab.LATTICE:
            finding = _lattice(found, settings)
        case _:
            finding = _with_view(_summary(project, found, settings), found, settings)
    return _with_notes(finding, project, found)


def lead(project: Project, found: MinedRules) -> Finding:
    """What is said of the list and its first rule, whatever was last looked at. It has no plot or table."""
    project = project.with_settings(replace(project.settings(RuleSettings), tab=RuleTab.RULES, picked=None))
    settings = replace(project.settings(RuleSettings), picked=picked_rule(project, found))
    return _with_notes(replace(_summary(project, found, settings), tables=(), asides=()), project, found)


def _with_notes(finding: Finding, project: Project, found: MinedRules) -> Finding:
    """What changes how to read the answer takes the subhead."""
    faults = filters.faults_in(project.settings(RuleSettings).filter, found.baskets)
    return replace(
        finding,
        subhead=" ".join(faults) or sentences.stopped_short(found) or finding.subhead,
        notes=tuple(sentences.notes_on(project, found)),
    )


def _summary(project: Project, found: MinedRules, settings: RuleSettings) -> Finding:
    """What is said above any view of the rules."""
    baskets = found.baskets
    trust = sentences.trust(project, found, settings)
    hidden = sentences.hidden(found, settings)
    if settings.picked is None:
        return Finding(sentences.no_rule(found, settings), (hidden,) if hidden else (), subhead=trust)
    facts = facts_of(found, settings.picked)
    picked = claim(baskets, from_item(found, facts))
    partners = sentences.partners(found, settings)
    if not settings.shows_all:
        trust = " ".join([trust, *sentences.restating(found)[:1]])
    return Finding(
        partners or picked,
        tuple(filter(None, (trust if partners else "", hidden))),
        tables=(two_by_two(baskets, facts),),
        asides=(in_words(baskets, facts),),
        key_figures=sentences.key_figures(found, facts),
        subhead=picked if partners else trust,
    )


def _with_view(summary: Finding, found: MinedRules, settings: RuleSettings) -> Finding:
    tables = summary.tables
    if len(shown_rules(found, settings)):
        tables = (*tables, every_rule_table(found, settings))
    if settings.tab is RuleTab.SCATTER:
        facts = settings.picked and facts_of(found, settings.picked)
        spot = (facts.both / facts.total, facts.confidence) if facts else None
        return replace(summary, charts=(scatter.scatter_chart(found, settings, spot),), tables=tables)
    if settings.tab is RuleTab.GRAPH:
        if drawn := in_graph(found, settings):
            return replace(
                summary,
                headline=graph.families_in_words(found.baskets, [each.rule for each in drawn]),
                subhead=summary.subhead if found.item else summary.headline,
                charts=(graph.graph_chart(found.baskets, drawn, settings.picked),),
                tables=tables,
            )
    elif rows := rows_with_runners_up(found, settings):
        if settings.tab is RuleTab.BARS:
            return replace(summary, charts=(bars_chart(found, rows, settings.picked),), tables=tables)
        summary = _with_faded(summary, found, settings, rows)
        return replace(summary, tables=(rules_table(found, settings, rows), *tables))
    return replace(summary, invitation=sentences.way_out(found, settings))


def _with_faded(finding: Finding, found: MinedRules, settings: RuleSettings, rows: Rows) -> Finding:
    if settings.shows_all or found.screened.is_listed[rows.numbers[-1]]:
        return finding
    return replace(finding, subhead=f"{finding.subhead} {sentences.faded(found)}")


def _itemsets(found: MinedRules, settings: RuleSettings) -> Finding:
    baskets = found.baskets
    count = len(found.itemset_order)
    said = [f"{plural(count, 'is', 'are')} listed."] if count != len(found.itemsets) else []
    if settings.picked:
        held = facts_of(found, settings.picked).body
        said.append(
            f"{plural(held, noun_for(baskets))} ({share(held / baskets.count)}) "
            f"{'has' if held == 1 else 'have'} {named(baskets, settings.picked.body)}."
        )
    table = itemsets_table(found, settings)
    return Finding(f"{sentences.frequent(found)}.", (_CLOSURES,), tables=(table,), subhead=" ".join(said))


def _items(project: Project, found: MinedRules, settings: RuleSettings) -> Finding:
    baskets = found.transactions.baskets
    headline = f"The {noun_for(baskets)}s hold {plural(int((baskets.sizes > 0).sum()), 'different item')}."
    if len(baskets.items):
        commonest = int(baskets.sizes.argmax())
        headline += (
            f" The commonest is {named(baskets, [baskets.names[commonest]])}, in "
            f"{share(baskets.sizes[commonest] / baskets.count)} of {noun_for(baskets)}s."
        )
    table = items_table(baskets, project.settings(MiningSettings).excluded, settings.filter)
    return Finding(headline, tables=(table,), subhead="Untick an item, such as postage, to mine without it.")


def _lattice(found: MinedRules, settings: RuleSettings) -> Finding:
    chart = lattice_chart(found.itemsets)
    finding = Finding(f"{sentences.frequent(found)}.", charts=(chart,), subhead=f"{chart.title}.")
    if not is_worked(found):
        return finding
    finding = replace(finding, tables=tuple(worked_tables(found, settings)))
    if settings.picked is None:
        return finding
    facts = facts_of(found, settings.picked)
    return replace(
        finding,
        headline=f"{sentences.frequent(found)}. They give {plural(len(found.rules), 'rule')}, such as "
        f"{arrowed(found.baskets, facts.rule)}.",
        subhead=in_words(found.baskets, facts),
        key_figures=sentences.key_figures(found, replace(facts, lift_low=None)),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """The first rules as bars, a table and a graph; and whatever else the user has looked at."""
    found = ANALYSIS.result(project, progress)
    if isinstance(found, Refusal):
        return present(project, found)
    settings = replace(project.settings(RuleSettings), opened=())
    finding = replace(lead(project, found), caveats=tuple(sentences.narrowing(settings)))
    charts = []
    tables = []
    if (rows := rows_with_runners_up(found, settings)) and (found.item or len(shown_rules(found, settings))):
        finding = _with_faded(finding, found, settings, rows)
        charts.append(bars_chart(found, rows, None, is_on_paper=True))
        tables.append(first_rows(rules_on_paper(found, settings, rows), _MAX_REPORTED))
    if len(drawn := in_graph(found, settings)) > 1:
        charts.append(graph.graph_chart(found.baskets, drawn, None))
    if settings.picked:
        picked = present(RuleSettings.tab.set(project, RuleTab.RULES), found)
        finding = replace(finding, asides=picked.asides)
        tables += filter(None, [picked.table("rule counts")])
    if settings.tab in (RuleTab.SCATTER, RuleTab.ITEMSETS, RuleTab.LATTICE):
        other = present(project, found)
        charts += other.charts
        own = (each for each in other.tables if each.key in ("itemsets", "baskets") and each.row_count)
        tables += [first_rows(each, _MAX_REPORTED) for each in own]
    return replace(finding, charts=tuple(charts), tables=tuple(tables))


def other_views(project: Project, progress: Progress) -> Finding:
    """The scatter, if there are rules to draw."""
    found = ANALYSIS.result(project, progress)
    if isinstance(found, Refusal) or len(found.listing.numbers) < 2:
        return Finding()
    return Finding(charts=(scatter.scatter_chart(found, project.settings(RuleSettings), None),))


def respond(project: Project, found: MinedRules | Refusal, gesture: Gesture) -> Project:
    """Sorts, picks a rule, opens a bundle, excludes an item, or moves the scatter's cut-offs."""
    if isinstance(found, Refusal):
        return project
    settings = project.settings(RuleSettings)
    match gesture:
        case HeaderClick(text) if key := sort_key(found.baskets, text):
            return sort_rules(project, key)
        case CellClick(ItemAction(name)):
            return switch_item(project, name)
        case CellClick(BundleAction(rule)):
            return switch_bundle(project, found, rule)
        case CellClick(ItemRule() as rule):
            return pick(project, found, rule)
        case Click(at) if settings.tab is RuleTab.SCATTER:
            number = scatter.rule_under(found, settings, at)
            return project if number is None else pick(project, found, rule_of(found.rules, number))
        case Click(at) if settings.tab is RuleTab.BARS:
            return pick(project, found, rule_at_bar(found, rows_with_runners_up(found, settings), at))
        case Click(at) if settings.tab is RuleTab.GRAPH:
            return pick(project, found, graph.rule_at([each.rule for each in in_graph(found, settings)], at))
        case Drag() | Nudge():
            return project.with_settings(scatter.moved(found, settings, gesture))
    return project


def _is_used(project: Project) -> bool:
    """Looking at a tab or a rule is no use of the panel."""
    settings = project.settings(RuleSettings)
    looked_at = RuleSettings(tab=settings.tab, picked=settings.picked, opened=settings.opened)
    return project.roles.is_baskets or settings != looked_at or project.has_changed(MiningSettings)


ANALYSIS: Analysis[RuleInputs | None, MinedRules | Refusal] = Analysis(
    key="rules",
    title="Rules",
    inputs=rule_inputs,
    compute=compute_rules,
    present=present,
    respond=respond,
    settings=(RuleSettings, MiningSettings),
    selections=(BasketSelection,),
    in_report=_is_used,
    for_report=for_report,
    other_views=other_views,
)
