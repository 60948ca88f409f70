"""The itemsets, the items and one rule's counts, as tables. There may be millions of itemsets."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.analyses.rules import filters
from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.ordering import ITEMSET_COLUMNS, alphabet_of, descends
from engine.analyses.rules.settings import ItemRule, RuleSettings, SortKey
from engine.analyses.rules.wording import Facts, arrowed, count_title, listed, named, noun_for
from engine.arrays import Ints
from engine.findings import TOTAL, Cell, Header, Table, number_cell
from engine.formatting import percent, plural, truncate
from engine.mining.baskets import Baskets, Places
from engine.mining.itemsets import Itemsets, closed_and_maximal

BATCH_ROWS = 100_000


@dataclass(frozen=True)
class ItemAction:
    """The tick beside an item."""

    name: str


def itemsets_table(found: MinedRules, settings: RuleSettings) -> Table:
    """The frequent itemsets that pass the filter."""
    itemsets = found.itemsets
    order = found.itemset_order
    kinds = pa.array(["", "closed", "closed and maximal"])

    def kind_of(numbers: Ints) -> pa.Array:
        closed, maximal = closed_and_maximal(itemsets)
        return kinds.take(closed[numbers].astype(np.int8) + maximal[numbers])

    def cell(row: int, column: int) -> Cell:
        number = int(order[row])
        names = tuple(itemsets.names_of(number))
        count = int(itemsets.counts[number])
        return (
            Cell(
                text := listed(itemsets.baskets, names),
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
        for start in range(0, len(order), BATCH_ROWS):
            counts = itemsets.counts[own := order[start : start + BATCH_ROWS]]
            numbers = itemsets.sizes[own], counts, counts / itemsets.baskets.count
            yield [joined_names(itemsets, own), *map(pa.array, numbers), kind_of(own)]

    return Table(
        "itemsets",
        "Frequent itemsets",
        tuple(
            Header(
                count_title(itemsets.baskets) if key is SortKey.BASKETS else key.value,
                key not in (SortKey.ITEMS, SortKey.KIND),
            )
            for key in ITEMSET_COLUMNS
        ),
        len(order),
        cell,
        batches,
        sorting(ITEMSET_COLUMNS, settings),
    )


def name_lists(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    """Each set's names in order, as a list."""
    by_name, ranks = alphabet_of(itemsets)
    sizes = itemsets.sizes[numbers].astype(np.int64)
    starts = np.cumsum(sizes) - sizes
    members = np.empty(sizes.sum(), dtype=np.int64)
    for own, items in itemsets.members_of(numbers):
        members[starts[own, None] + np.arange(items.shape[1])] = np.sort(ranks[items])
    return pa.ListArray.from_arrays(np.append(starts, len(members)).astype(np.int32), by_name.take(members))


def joined_names(itemsets: Itemsets, numbers: Places | Ints) -> pa.Array:
    """Each itemset's items, joined by commas."""
    return pc.binary_join(name_lists(itemsets, numbers), ", ")


def items_table(baskets: Baskets, excluded: frozenset[str], wanted: str) -> Table:
    """The items, commonest first, each with a tick for whether it is mined."""
    order = np.argsort(-baskets.sizes, kind="stable")
    order = order[filters.items_meeting(wanted, baskets)[order]]

    def cell(row: int, column: int) -> Cell:
        name = baskets.names[order[row]]
        size = int(baskets.sizes[order[row]])
        if column:
            return Cell(
                f"{plural(size, noun_for(baskets))} ({percent(size / baskets.count)})", size, muted=True
            )
        return Cell(
            baskets.label(name),
            hint=f"{name}. Click to exclude it or bring it back.",
            action=ItemAction(name),
            checked=name not in excluded,
            muted=name in excluded,
        )

    return Table(
        "items",
        "Items",
        (Header("Item"), Header(count_title(baskets), True)),
        len(order),
        cell,
        in_report=False,
    )


def two_by_two(baskets: Baskets, facts: Facts) -> Table:
    """The baskets by whether they hold a rule's body and its head."""
    body = named(baskets, facts.rule.body)
    head = named(baskets, facts.rule.head)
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
                (f"With {body}", facts.both, facts.body),
                ("Without", facts.head - facts.both, baskets.count - facts.body),
                (TOTAL, facts.head, baskets.count),
            )
        )
    ]
    headers = [
        Header(count_title(baskets)),
        Header(f"With {truncate(head, 24)}", True, f"With {head}"),
        Header("Without", True),
        Header(TOTAL, True),
    ]
    return Table.of("rule counts", f"Counts for {arrowed(baskets, facts.rule)}", headers, rows)


def sorting(columns: Sequence[SortKey | None], settings: RuleSettings) -> tuple[int, bool] | None:
    """The column that a table is sorted by, and whether it descends."""
    key = settings.sorted_by
    return (columns.index(key), descends(key, settings.ascends)) if key and key in columns else None
