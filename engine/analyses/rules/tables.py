"""The rules and the itemsets as tables, filtered and sorted. Either may have millions of rows."""

import math
from collections.abc import Iterator
from fractions import Fraction

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.analyses.rules import filters as rule_filters
from engine.analyses.rules.settings import Closure, ItemRule, RuleView
from engine.arrays import Floats, Ints, Mask, frozen
from engine.cache import kept_with_owner
from engine.findings import Cell, Header, Table, number_cell
from engine.formatting import amount, fixed, percent, plural
from engine.mining.associations import Associations
from engine.mining.baskets import Baskets, Places
from engine.mining.chance import Screened, log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.rules import Measure, Rules, reaches

RULE, ITEMSET, ITEM = "rule ", "itemset ", "item "
VERDICTS = ("listed", "could be chance", "adds nothing")

_BATCH_ROWS = 100_000
_MEASURES = {
    Measure.SUPPORT: ("The share of baskets with both sides", percent),
    Measure.CONFIDENCE: ("Of the baskets with the body, the share with the head too", percent),
    Measure.LIFT: ("The confidence over the head's own support. 1 means no link.", amount),
    Measure.LEVERAGE: ("The support less what independence would give", lambda value: fixed(value, 4)),
    Measure.CONVICTION: ("How much more often the rule would fail under independence", amount),
}
_RULE_HEADERS = (
    Header("If"),
    Header("Then"),
    Header("Baskets", True, "Those with both sides"),
    *(Header(measure.value.capitalize(), True, hint) for measure, (hint, _) in _MEASURES.items()),
    Header("p", True, "Fisher's one-sided test, before allowing for the search"),
    Header("Verdict"),
)
_ITEMSET_HEADERS = (
    Header("Items"),
    Header("Length", True),
    Header("Baskets", True),
    Header("Support", True),
    Header("Kind"),
)


def p_text(log_p: float) -> str:
    """
    >>> p_text(math.log(0.0312)), p_text(-1000)
    ('0.031', '5e-435')
    """
    if log_p > math.log(1e-4):
        return amount(math.exp(log_p), 2)
    exponent = math.floor(log_p / math.log(10) + 0.0223)  # Past 9.5, the digit rounds up to the next power.
    return f"{max(1, round(math.exp(log_p - exponent * math.log(10))))}e{exponent}"


def rule_of(rules: Rules, number: int) -> ItemRule:
    body, head = (tuple(rules.itemsets.names_of(int(side[number]))) for side in (rules.bodies, rules.heads))
    return ItemRule(body, head)


@kept_with_owner(size=2)
def before_cut_offs(found: Associations, shows_all: bool, text: str) -> Mask:
    screened = found.screened
    return frozen(
        rule_filters.rules_meeting(text, screened.rules) & (True if shows_all else screened.is_listed)
    )


def shown_rules(found: Associations, view: RuleView) -> Ints:
    """In the table's order."""
    return _shown(
        found,
        view.shows_all,
        view.filter,
        view.sorted_by,
        view.ascends,
        view.least_support,
        view.least_confidence,
    )


def shown_itemsets(itemsets: Itemsets, view: RuleView) -> Ints:
    return _shown_itemsets(itemsets, view.closure, view.filter, view.sorted_by, view.ascends)


def is_shown(found: Associations, view: RuleView, rule: ItemRule) -> bool:
    """Whether it is on the list of rules or, with no head, of itemsets."""
    number = _number_of(found.screened.rules, rule)
    if number is None:
        return False
    return number in (shown_rules(found, view) if rule.head else shown_itemsets(found.itemsets, view))


def rules_table(found: Associations, view: RuleView) -> Table:
    """The picked rule is strong."""
    screened, rules, order = found.screened, found.screened.rules, shown_rules(found, view)

    def cell(row: int, column: int) -> Cell:
        number = int(order[row])
        one, is_hidden = np.array([number]), not screened.is_listed[number]
        if column < 2:
            rule = rule_of(rules, number)
            text = ", ".join(rule.head if column else rule.body)
            return Cell(
                text, hint=text, action=f"{RULE}{number}", strong=rule == view.picked, muted=is_hidden
            )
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
        return Cell(VERDICTS[_verdicts(screened, one)[0]], muted=True)

    def batches() -> Iterator[list[pa.Array]]:
        for start in range(0, len(order), _BATCH_ROWS):
            own = order[start : start + _BATCH_ROWS]
            yield [
                *(joined_names(rules.itemsets, side[own]) for side in (rules.bodies, rules.heads)),
                pa.array(rules.counts[0][own]),
                *(pa.array(rules.values(measure, own), from_pandas=True) for measure in _MEASURES),
                pa.array(np.exp(log_p_values(rules, own))),
                pa.array(VERDICTS).take(_verdicts(screened, own)),
            ]

    return Table("rules", "Rules", _RULE_HEADERS, len(order), cell, batches, _sorting(_RULE_HEADERS, view))


def itemsets_table(itemsets: Itemsets, view: RuleView) -> Table:
    order = shown_itemsets(itemsets, view)
    kinds = pa.array(["", "closed", "closed and maximal"])

    def kind_of(numbers: Ints) -> pa.Array:
        closed, maximal = itemsets.closed_and_maximal
        return kinds.take(closed[numbers].astype(np.int8) + maximal[numbers])

    def cell(row: int, column: int) -> Cell:
        number = int(order[row])
        names, count = tuple(itemsets.names_of(number)), int(itemsets.counts[number])
        return (
            Cell(
                text := ", ".join(names),
                hint=text,
                action=f"{ITEMSET}{number}",
                strong=ItemRule(names) == view.picked,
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
        _sorting(_ITEMSET_HEADERS, view),
    )


def name_lists(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    """Each set's names in order, as a list."""
    by_name, ranks = _alphabet(itemsets)
    sizes = itemsets.sizes[numbers].astype(np.int64)
    starts, members = np.cumsum(sizes) - sizes, np.empty(sizes.sum(), dtype=np.int64)
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        own = np.flatnonzero(sizes == size)
        items = itemsets.levels[size - 1].items[numbers[own] - itemsets.starts[size - 1]]
        members[starts[own, None] + np.arange(size)] = np.sort(ranks[items])
    return pa.ListArray.from_arrays(np.append(starts, len(members)).astype(np.int32), by_name.take(members))


def joined_names(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    return pc.binary_join(name_lists(itemsets, numbers), ", ")


@kept_with_owner(size=1)
def _alphabet(itemsets: Itemsets) -> tuple[pa.Array, Ints]:
    """The names in order, and each item's place among them."""
    names = itemsets.baskets.names
    order = sorted(range(len(names)), key=names.__getitem__)
    return pa.array([names[place] for place in order], pa.string()), np.argsort(order)


@kept_with_owner(size=1)
def _alphabetical(itemsets: Itemsets) -> Floats:
    """Each set's place in a dictionary."""
    ranks, width = _alphabet(itemsets)[1], len(itemsets.levels)
    rows = [
        np.pad(np.sort(ranks[level.items]), ((0, 0), (0, width - level.items.shape[1])), constant_values=-1)
        for level in itemsets.levels
    ]
    return np.argsort(np.lexsort(np.concatenate(rows).T[::-1])).astype(np.float64) if rows else np.empty(0)


@kept_with_owner(size=2)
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


def _verdicts(screened: Screened, numbers: Ints) -> Ints:
    return screened.could_be_chance[numbers] + 2 * screened.adds_nothing[numbers]


def _sorting(headers: tuple[Header, ...], view: RuleView) -> tuple[int, bool] | None:
    """The first click puts the greatest numbers first, and texts from A."""
    return next(
        (
            (place, each.numeric != view.ascends)
            for place, each in enumerate(headers)
            if each.text == view.sorted_by
        ),
        None,
    )


@kept_with_owner(size=1)
def _shown(
    found: Associations,
    shows_all: bool,
    text: str,
    header: str,
    ascends: bool,
    support: Fraction | None,
    confidence: Fraction | None,
) -> Ints:
    rules, met = found.screened.rules, before_cut_offs(found, shows_all, text)
    both, body, _ = rules.counts
    if support:
        met = met & (both >= math.ceil(support * rules.itemsets.baskets.count))
    if confidence:
        met = met & reaches(both, body, confidence)
    order = _in_order(found, shows_all, header, ascends)
    return np.asarray(order[met[order]])


@kept_with_owner(size=3)
def _in_order(found: Associations, shows_all: bool, header: str, ascends: bool) -> Ints:
    screened, rules = found.screened, found.screened.rules
    if (sorting := _sorting(_RULE_HEADERS, RuleView(sorted_by=header, ascends=ascends))) is None:
        own = np.arange(len(rules)) if shows_all else np.flatnonzero(screened.is_listed)
        names = _alphabetical(rules.itemsets)
        keys = names[rules.heads[own]], names[rules.bodies[own]], -rules.values(Measure.CONFIDENCE, own)
        return own[np.lexsort((*keys, log_p_values(rules, own).astype(np.float32), ~screened.is_listed[own]))]
    own, (column, descends) = _in_order(found, shows_all, "", False), sorting
    if column < 2:
        values = _alphabetical(rules.itemsets)[(rules.heads if column else rules.bodies)[own]]
    elif header in ("p", "Verdict"):
        values = log_p_values(rules, own) if header == "p" else _verdicts(screened, own).astype(np.float64)
    else:
        values = rules.values(list(_MEASURES)[max(column - 3, 0)], own)
    return own[np.argsort(-values if descends else values, kind="stable")]


@kept_with_owner(size=1)
def _shown_itemsets(itemsets: Itemsets, closure: Closure, text: str, header: str, ascends: bool) -> Ints:
    closed, maximal = itemsets.closed_and_maximal
    met = rule_filters.itemsets_meeting(text, itemsets) & {
        Closure.CLOSED: closed,
        Closure.MAXIMAL: maximal,
    }.get(closure, True)
    own = np.flatnonzero(met)
    column, descends = _sorting(_ITEMSET_HEADERS, RuleView(sorted_by=header, ascends=ascends)) or (2, True)
    names = _alphabetical(itemsets)[own]
    values = (
        names,
        itemsets.sizes[own],
        itemsets.counts[own],
        itemsets.counts[own],
        closed[own].astype(np.int8) + maximal[own],
    )[column]
    return own[np.lexsort((names, -values if descends else values))]


def on_paper(table: Table, *, has_verdict: bool) -> Table:
    """Both sides share the first column, which is the one that wraps."""
    stop = None if has_verdict else -1
    rows = [
        [Cell(f"{body.text} → {head.text}", muted=body.muted), *rest[:stop]]
        for body, head, *rest in table.rows()
    ]
    return Table.of(table.key, table.title, [Header("Rule"), *table.headers[2:stop]], rows)


def items_table(baskets: Baskets, excluded: frozenset[str], wanted: str) -> Table:
    order = np.argsort(-baskets.sizes, kind="stable")
    order = order[rule_filters.items_meeting(wanted, baskets)[order]]

    def cell(row: int, column: int) -> Cell:
        name, size = baskets.names[order[row]], int(baskets.sizes[order[row]])
        if column:
            return Cell(f"{plural(size, 'basket')} ({percent(size / baskets.count)})", size, muted=True)
        return Cell(
            name,
            hint=f"{name}. Click to exclude it or bring it back.",
            action=ITEM + name,
            checked=name not in excluded,
            muted=name in excluded,
        )

    return Table(
        "items", "Items", (Header("Item"), Header("Baskets", True)), len(order), cell, in_report=False
    )
