"""Puts rules and itemsets in order. There may be millions of either."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.analyses.rules.settings import Closure, SortKey
from engine.arrays import Ints, Mask
from engine.cache import weak_lru_cache
from engine.mining.chance import log_p_values
from engine.mining.itemsets import Itemsets, closed_and_maximal
from engine.mining.ranking import Ranking
from engine.mining.rules import RuleMeasure, Rules
from engine.progress import Progress, no_progress
from engine.sorting import stable_order

ITEMSET_COLUMNS = (SortKey.ITEMS, SortKey.LENGTH, SortKey.BASKETS, SortKey.SUPPORT, SortKey.KIND)
_TEXTS = (SortKey.BODY, SortKey.HEAD, SortKey.ITEMS, SortKey.VERDICT, SortKey.KIND)


def descends(key: SortKey, ascends: bool) -> bool:
    """The direction of a sort. The first click puts the greatest numbers first, and texts from A."""
    return (key not in _TEXTS) != ascends


@weak_lru_cache(size=3)
def rules_in_order(ranking: Ranking, key: SortKey | None, ascends: bool, *, progress: Progress) -> Ints:
    """The ranked rules' numbers, sorted by a column or else with the highest bound on lift first."""
    screened = ranking.associations.screened
    rules = screened.rules
    if key is None or key in (SortKey.ITEMS, SortKey.LENGTH, SortKey.KIND):
        own = ranking.numbers
        names = _alphabetical(rules.itemsets, progress=progress)
        # Of two directions, the surer leads, unless the other starts from the item that is mined for.
        leads = rules.values(RuleMeasure.CONFIDENCE, own)
        if (item := ranking.associations.for_item) is not None:
            leads += rules.itemsets.having(item)[rules.bodies[own]]
        progress(0)
        lows = ranking.lift_interval(own)[0]
        progress(0)
        keys = ~screened.is_listed[own], _on_the_calendar(rules)[own], -lows, -leads
        return own[stable_order(*keys, names[rules.bodies[own]], names[rules.heads[own]], progress=progress)]
    own = rules_in_order(ranking, None, False, progress=progress)
    values = values_of(ranking, key, own, progress).astype(np.float64)
    is_undefined = np.isnan(values)
    values[is_undefined] = 0
    return own[stable_order(is_undefined, -values if descends(key, ascends) else values, progress=progress)]


def _on_the_calendar(rules: Rules) -> Mask:
    """Such rules have high lifts, but mostly retell when the data were gathered. So they come last."""
    items = rules.itemsets.baskets.calendar_items
    return (
        np.zeros(len(rules), dtype=bool) if items is None else rules.itemsets.having_any(items)[rules.wholes]
    )


def values_of(
    ranking: Ranking, key: SortKey, numbers: Ints, progress: Progress = no_progress
) -> NDArray[Any]:
    """A column's figures for some rules. A text gives its rank, and p its logarithm."""
    screened = ranking.associations.screened
    rules = screened.rules
    both, _, head = rules.counts
    match key:
        case SortKey.BODY | SortKey.HEAD:
            sides = rules.heads if key is SortKey.HEAD else rules.bodies
            return _alphabetical(rules.itemsets, progress=progress)[sides[numbers]]
        case SortKey.BASKETS:
            return both[numbers]
        case SortKey.CUSTOMERS:
            return ranking.customers[rules.wholes[numbers]]
        case SortKey.REVERSE:
            return both[numbers] / head[numbers]
        case SortKey.BASE_RATE:
            return head[numbers] / rules.itemsets.baskets.count
        case SortKey.LIFT_LOW:
            return ranking.lift_interval(numbers)[0]
        case SortKey.P:
            return log_p_values(rules, numbers, progress)
        case SortKey.VERDICT:
            return screened.verdicts[numbers]
    return rules.values(RuleMeasure[key.name], numbers)


def itemsets_in_order(
    itemsets: Itemsets, kept: Mask, closure: Closure, key: SortKey | None, ascends: bool, progress: Progress
) -> Ints:
    """The numbers of the kept itemsets of one kind, sorted by a column or else with the commonest first."""
    closed, maximal = closed_and_maximal(itemsets, progress=progress)
    own = np.flatnonzero(kept & {Closure.CLOSED: closed, Closure.MAXIMAL: maximal}.get(closure, True))
    if key is None or key not in ITEMSET_COLUMNS:
        key = SortKey.BASKETS
        ascends = False
    names = _alphabetical(itemsets, progress=progress)[own]
    columns: dict[SortKey, NDArray[Any]] = {
        SortKey.ITEMS: names,
        SortKey.LENGTH: itemsets.sizes[own],
        SortKey.KIND: closed[own].astype(np.int8) + maximal[own],
    }
    values = columns.get(key, itemsets.counts[own])
    return own[stable_order(-values if descends(key, ascends) else values, names, progress=progress)]


@weak_lru_cache(size=1)
def alphabet_of(itemsets: Itemsets) -> tuple[pa.Array, Ints]:
    """The names in order, and each item's place among them."""
    names = itemsets.baskets.names
    order = sorted(range(len(names)), key=names.__getitem__)
    return pa.array([names[place] for place in order], pa.string()), np.argsort(order)


@weak_lru_cache(size=1)
def _alphabetical(itemsets: Itemsets, *, progress: Progress) -> Ints:
    """Each set's place in a dictionary."""
    ranks = alphabet_of(itemsets)[1].astype(np.int32)
    letters = np.full((max(len(itemsets.levels), 1), len(itemsets)), -1, dtype=np.int32)
    for start, level in zip(itemsets.starts, itemsets.levels, strict=False):
        progress(0)
        count, size = level.items.shape
        letters[:size, start : start + count] = np.sort(ranks[level.items]).T
    places = np.empty(len(itemsets), dtype=np.int64)
    places[stable_order(*letters, progress=progress)] = np.arange(len(places))
    return places
