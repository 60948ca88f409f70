"""The rules in sentences: how many stand out, what was hidden, and what one of them says."""

from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.settings import MAX_IN_GRAPH, ItemRule, MiningSettings, RuleSettings, RuleTab
from engine.analyses.rules.tables import shown_rules
from engine.cache import weak_lru_cache
from engine.findings import Cell, EmptyState, Header, Table, number_cell
from engine.formatting import format_number, join_words, percent, plural, truncate, typed_share
from engine.mining.baskets import Baskets
from engine.project.project import Project


@dataclass(frozen=True)
class Counts:
    """Baskets with both sides, with the body, with the head, and in all."""

    both: int
    body: int
    head: int
    total: int


def notes_on(project: Project, found: MinedRules) -> list[str]:
    """What was mined, which settings Isoline chose, and what it left out."""
    itemsets = found.itemsets
    mining = project.settings(MiningSettings)
    total = found.itemsets.baskets.count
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
        + (f" Isoline chose the {join_words(chosen)}." if chosen else "")
    ]
    if size := found.associations.complete_up_to:
        advice = (
            f"Take at least {plural(found.associations.advised_count, 'basket')}, or"
            if found.associations.advised_count
            else "Exclude items that always go together, or"
        )
        notes.insert(
            0,
            f"There are too many, so the search stopped short. It is complete up to {plural(size, 'item')}. "
            f"{advice} limit the length.",
        )
    if excluded := [truncate(name) for name in sorted(mining.excluded & set(itemsets.baskets.names))]:
        notes.append(f"Excluded: {join_words(excluded)}.")
    if returns := found.returns:
        notes.append(returns[1])
    return [*notes, *found.transactions.notes]


def headline(found: MinedRules, settings: RuleSettings) -> str:
    """How many rules stand out, or pass the filter."""
    screened = found.screened
    shown = len(shown_rules(found, settings))
    real = int(screened.is_listed.sum())
    if not len(screened.rules):
        return "There is no rule at this support and confidence."
    if shown != (len(screened.rules) if settings.shows_all else real):
        tests = ["the filter"] if settings.filter else []
        if settings.least_support or settings.least_confidence:
            tests.append("the cut-offs")
        among = plural(len(screened.rules) if settings.shows_all else real, "rule")
        return f"{shown:,} of {among} {'passes' if shown == 1 else 'pass'} {join_words(tests)}."
    if settings.shows_all:
        standing = plural(real, "stands", "stand") if real else "none stands"
        return f"All {plural(shown, 'rule')}, of which {standing} out."
    return f"{plural(real, 'rule stands', 'rules stand')} out." if real else "No rule stands out from chance."


def narrowing(settings: RuleSettings) -> list[str]:
    """For a report, whose reader sees no controls."""
    cut_offs = [
        f"a {name} of at least {typed_share(least)}"
        for name, least in (("support", settings.least_support), ("confidence", settings.least_confidence))
        if least
    ]
    said = [f"The filter is “{settings.filter}”."] if settings.filter else []
    return said + ([f"The cut-offs ask for {join_words(cut_offs)}."] if cut_offs else [])


def way_out(found: MinedRules, settings: RuleSettings) -> EmptyState | None:
    """What to do about an empty list."""
    if settings.tab not in (RuleTab.RULES, RuleTab.GRAPH) or len(shown_rules(found, settings)):
        return None
    if not len(found.screened.rules):
        return EmptyState("Lower the support or the confidence, or empty them to let Isoline choose.", ())
    if settings.shows_all or found.screened.is_listed.any():
        return EmptyState("Loosen the filter or the cut-offs to see more.", ())
    return EmptyState("Tick “Show all” to see the hidden rules.", ())


def itemsets_headline(found: MinedRules) -> str:
    """How many itemsets are frequent, and how many of them are listed."""
    shown = len(found.itemset_order)
    whole = len(found.itemsets)
    return (f"{shown:,} of " if shown != whole else "") + f"{plural(whole, 'frequent itemset')}."


def hidden(found: MinedRules, settings: RuleSettings) -> str:
    """How many rules could be chance or add nothing. Empty if none do."""
    chance = int(found.screened.could_be_chance.sum())
    nothing = int(found.screened.adds_nothing.sum())
    reasons = [f"{chance:,} that could be chance"] if chance else []
    if nothing:
        reasons.append(f"{plural(nothing, 'that adds', 'that add')} nothing to a simpler rule")
    return f"{'Among them' if settings.shows_all else 'Hidden'}: {join_words(reasons)}." if reasons else ""


@weak_lru_cache(size=2 + MAX_IN_GRAPH)
def counts_of(baskets: Baskets, rule: ItemRule) -> Counts:
    """The baskets that hold a rule's body, its head, and both."""
    body, head = (baskets.holding(map(baskets.names.index, side)) for side in (rule.body, rule.head))
    return Counts(int(np.sum(body & head)), int(body.sum()), int(head.sum()), baskets.count)


def named(names: tuple[str, ...]) -> str:
    """Items' names, as they read in a sentence."""
    return join_words([truncate(name) for name in names])


def in_words(rule: ItemRule, counts: Counts) -> str:
    """A rule or an itemset as a sentence."""
    if not rule.head or not counts.body or not counts.head:
        return (
            f"{plural(counts.body, 'basket has', 'baskets have')} {named(rule.body)}: "
            f"{percent(counts.body / counts.total)} of all."
        )
    confidence = Fraction(counts.both, counts.body)
    usual = Fraction(counts.head, counts.total)
    return (
        f"Of the {plural(counts.body, 'basket')} with {named(rule.body)}, {percent(confidence)} also have "
        f"{named(rule.head)}. "
        f"That is {format_number(confidence / usual)} times the {percent(usual)} of all baskets."
    )


def two_by_two(rule: ItemRule, counts: Counts) -> Table:
    """The baskets by whether they hold the body and the head."""
    body = named(rule.body)
    head = named(rule.head)
    rest = counts.total - counts.body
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
        Header(f"With {truncate(head, 34)}", True, f"With {head}"),
        Header("Without", True),
        Header("Total", True),
    ]
    return Table.of("rule counts", f"Counts for {body} → {head}", headers, rows)
