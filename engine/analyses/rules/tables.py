"""The rules and the itemsets as tables, filtered and sorted. Either may have millions of rows."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.analyses.rules import filters
from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.ordering import ITEMSET_COLUMNS, RULE_COLUMNS, alphabet_of, descends, verdicts_of
from engine.analyses.rules.settings import ItemRule, RuleSettings, SortKey
from engine.arrays import Ints
from engine.cache import weak_lru_cache
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import fixed, format_number, percent, plural
from engine.mining.baskets import Baskets, Places
from engine.mining.chance import log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.rules import RuleMeasure, Rules, reaches

VERDICTS = ("listed", "could be chance", "adds nothing")
_BATCH_ROWS = 100_000
_MEASURES = {
    RuleMeasure.SUPPORT: ("The share of baskets with both sides", percent),
    RuleMeasure.CONFIDENCE: ("Of the baskets with the body, the share with the head too", percent),
    RuleMeasure.LIFT: ("The confidence over the head's own support. 1 means no link.", format_number),
    RuleMeasure.LEVERAGE: ("The support less what independence would give", lambda value: fixed(value, 4)),
    RuleMeasure.CONVICTION: ("How much more often the rule would fail under independence", format_number),
}
_RULE_HEADERS = (
    Header(SortKey.BODY.value),
    Header(SortKey.HEAD.value),
    Header(SortKey.BASKETS.value, True, "Those with both sides"),
    *(Header(SortKey[measure.name].value, True, hint) for measure, (hint, _) in _MEASURES.items()),
    Header(SortKey.P.value, True, "Fisher's one-sided test, before allowing for the search"),
    Header(SortKey.VERDICT.value),
)
_ITEMSET_HEADERS = tuple(
    Header(key.value, key not in (SortKey.ITEMS, SortKey.KIND)) for key in ITEMSET_COLUMNS
)


@dataclass(frozen=True)
class ItemAction:
    """The tick beside an item."""

    name: str


def p_text(log_p: float) -> str:
    """
    >>> p_text(math.log(0.0312)), p_text(-1000)
    ('0.031', '5e-435')
    """
    if log_p > math.log(1e-4):
        return format_number(math.exp(log_p), 2)
    exponent = math.floor(log_p / math.log(10) + 0.0223)  # Past 9.5, the digit rounds up to the next power.
    return f"{max(1, round(math.exp(log_p - exponent * math.log(10))))}e{exponent}"


def rule_of(rules: Rules, number: int) -> ItemRule:
    """The rule with a number, by its items' names."""
    body, head = (tuple(rules.itemsets.names_of(int(side[number]))) for side in (rules.bodies, rules.heads))
    return ItemRule(body, head)


def shown_rules(found: MinedRules, settings: RuleSettings) -> Ints:
    """The numbers of the listed rules that pass the filter and the cut-offs, in the table's order."""
    return _shown(found, settings.least_support, settings.least_confidence)


def is_shown(found: MinedRules, settings: RuleSettings, rule: ItemRule) -> bool:
    """Whether it is on the list of rules or, with no head, of itemsets."""
    number = _number_of(found.screened.rules, rule)
    if number is None:
        return False
    return number in (shown_rules(found, settings) if rule.head else found.itemset_order)


def rules_table(found: MinedRules, settings: RuleSettings) -> Table:
    """The picked rule is strong."""
    screened = found.screened
    rules = found.screened.rules
    order = shown_rules(found, settings)

    def cell(row: int, column: int) -> Cell:
        number = int(order[row])
        one = np.array([number])
        is_hidden = not screened.is_listed[number]
        if column < 2:
            rule = rule_of(rules, number)
            text = ", ".join(rule.head if column else rule.body)
            return Cell(text, hint=text, action=rule, strong=rule == settings.picked, muted=is_hidden)
        if column == 2:
            return number_cell(int(rules.counts[0][number]))
        if column - 3 < len(_MEASURES):
            measure, (_, write) = list(_MEASURES.items())[column - 3]
            value = float(rules.values(measure, one)[0])
            return number_cell(
                None if value != value else value, write, undefined_when="the head is in every basket"
            )
        if column - 3 == len(_MEASURES):
            return Cell(p_text(log_p := float(log_p_values(rules, one)[0])), math.exp(log_p))
        return Cell(VERDICTS[verdicts_of(screened, one)[0]], muted=True)

    def batches() -> Iterator[list[pa.Array]]:
        for start in range(0, len(order), _BATCH_ROWS):
            own = order[start : start + _BATCH_ROWS]
            yield [
                *(joined_names(rules.itemsets, side[own]) for side in (rules.bodies, rules.heads)),
                pa.array(rules.counts[0][own]),
                *(pa.array(rules.values(measure, own), from_pandas=True) for measure in _MEASURES),
                pa.array(np.exp(log_p_values(rules, own))),
                pa.array(VERDICTS).take(verdicts_of(screened, own)),
            ]

    return Table("rules", "Rules", _RULE_HEADERS, len(order), cell, batches, _sorting(RULE_COLUMNS, settings))


def itemsets_table(found: MinedRules, settings: RuleSettings) -> Table:
    """The frequent itemsets that pass the filter."""
    itemsets = found.itemsets
    order = found.itemset_order
    kinds = pa.array(["", "closed", "closed and maximal"])

    def kind_of(numbers: Ints) -> pa.Array:
        closed, maximal = itemsets.closed_and_maximal
        return kinds.take(closed[numbers].astype(np.int8) + maximal[numbers])

    def cell(row: int, column: int) -> Cell:
        number = int(order[row])
        names = tuple(itemsets.names_of(number))
        count = int(itemsets.counts[number])
        return (
            Cell(
                text := ", ".join(names),
                hint=text,
                action=ItemRule(names),
                strong=ItemRule(names) == settings.picked,
            ),
            number_cell(len(names)),
            number_cell(count),
            number_cell(count / itemsets.baskets.count, percent),
            Cell(kind_of(np.array([number]))[0].as_py(), muted=True),
        )[column]

    def batches() -> Iterator[list[pa.Array]]:
        for start in range(0, len(order), _BATCH_ROWS):
            counts = itemsets.counts[own := order[start : start + _BATCH_ROWS]]
            numbers = itemsets.sizes[own], counts, counts / itemsets.baskets.count
            yield [joined_names(itemsets, own), *map(pa.array, numbers), kind_of(own)]

    return Table(
        "itemsets",
        "Frequent itemsets",
        _ITEMSET_HEADERS,
        len(order),
        cell,
        batches,
        _sorting(ITEMSET_COLUMNS, settings),
    )


def name_lists(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    """Each set's names in order, as a list."""
    by_name, ranks = alphabet_of(itemsets)
    sizes = itemsets.sizes[numbers].astype(np.int64)
    starts = np.cumsum(sizes) - sizes
    members = np.empty(sizes.sum(), dtype=np.int64)
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        own = np.flatnonzero(sizes == size)
        items = itemsets.levels[size - 1].items[numbers[own] - itemsets.starts[size - 1]]
        members[starts[own, None] + np.arange(size)] = np.sort(ranks[items])
    return pa.ListArray.from_arrays(np.append(starts, len(members)).astype(np.int32), by_name.take(members))


def joined_names(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    """Each itemset's items, joined by commas."""
    return pc.binary_join(name_lists(itemsets, numbers), ", ")


def on_paper(table: Table, *, has_verdict: bool) -> Table:
    """Both sides share the first column, which is the one that wraps."""
    stop = None if has_verdict else -1
    rows = [
        [Cell(f"{body.text} → {head.text}", muted=body.muted), *rest[:stop]]
        for body, head, *rest in table.rows()
    ]
    return Table.of(table.key, table.title, [Header("Rule"), *table.headers[2:stop]], rows)


def items_table(baskets: Baskets, excluded: frozenset[str], wanted: str) -> Table:
    """The items, commonest first, each with a tick for whether it is mined."""
    order = np.argsort(-baskets.sizes, kind="stable")
    order = order[filters.items_meeting(wanted, baskets)[order]]

    def cell(row: int, column: int) -> Cell:
        name = baskets.names[order[row]]
        size = int(baskets.sizes[order[row]])
        if column:
            return Cell(f"{plural(size, 'basket')} ({percent(size / baskets.count)})", size, muted=True)
        return Cell(
            name,
            hint=f"{name}. Click to exclude it or bring it back.",
            action=ItemAction(name),
            checked=name not in excluded,
            muted=name in excluded,
        )

    return Table(
        "items", "Items", (Header("Item"), Header("Baskets", True)), len(order), cell, in_report=False
    )


@weak_lru_cache(size=2)
def _number_of(rules: Rules, rule: ItemRule) -> int | None:
    """Among the rules or, with no head, the itemsets. None if it was not mined."""
    body, head = (_itemset_named(rules.itemsets, side) for side in (rule.body, rule.head))
    if not rule.head or body is None:
        return body
    if head is None:
        return None
    numbers = np.flatnonzero((rules.bodies == body) & (rules.heads == head))
    return int(numbers[0]) if len(numbers) else None


def _itemset_named(itemsets: Itemsets, names: tuple[str, ...]) -> int | None:
    if not 0 < len(names) <= len(itemsets.levels):
        return None
    is_named = np.array([name in names for name in itemsets.baskets.names], dtype=bool)
    places = np.flatnonzero(is_named[itemsets.levels[len(names) - 1].items].all(axis=1))
    return int(itemsets.starts[len(names) - 1] + places[0]) if len(places) else None


def _sorting(columns: tuple[SortKey, ...], settings: RuleSettings) -> tuple[int, bool] | None:
    key = settings.sorted_by
    return (columns.index(key), descends(key, settings.ascends)) if key and key in columns else None


@weak_lru_cache(size=1)
def _shown(found: MinedRules, support: Fraction | None, confidence: Fraction | None) -> Ints:
    if not (support or confidence):
        return found.order
    both, body, _ = found.screened.rules.counts
    met = both >= math.ceil((support or 0) * found.itemsets.baskets.count)
    if confidence:
        met &= reaches(both, body, confidence)
    return np.asarray(found.order[met[found.order]])
