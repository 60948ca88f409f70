"""Puts rules and itemsets in order. There may be millions of either."""

from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.analyses.rules.settings import Closure, SortKey
from engine.arrays import Floats, Ints, Mask
from engine.cache import weak_lru_cache
from engine.mining.associations import Associations
from engine.mining.chance import Screened, log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.rules import RuleMeasure

RULE_COLUMNS = (
    SortKey.BODY,
    SortKey.HEAD,
    SortKey.BASKETS,
    *(SortKey[measure.name] for measure in RuleMeasure),
    SortKey.P,
    SortKey.VERDICT,
)
ITEMSET_COLUMNS = (SortKey.ITEMS, SortKey.LENGTH, SortKey.BASKETS, SortKey.SUPPORT, SortKey.KIND)
_TEXTS = (SortKey.BODY, SortKey.HEAD, SortKey.ITEMS, SortKey.VERDICT, SortKey.KIND)


def descends(key: SortKey, ascends: bool) -> bool:
    """The direction of a sort. The first click puts the greatest numbers first, and texts from A."""
    return (key not in _TEXTS) != ascends


@weak_lru_cache(size=3)
def rules_in_order(found: Associations, shows_all: bool, key: SortKey | None, ascends: bool) -> Ints:
    """The rules' numbers, sorted by a column or else with the strongest evidence first."""
    screened = found.screened
    rules = found.screened.rules
    if key is None or key not in RULE_COLUMNS:
        own = np.arange(len(rules)) if shows_all else np.flatnonzero(screened.is_listed)
        names = _alphabetical(rules.itemsets)
        keys = names[rules.heads[own]], names[rules.bodies[own]], -rules.values(RuleMeasure.CONFIDENCE, own)
        return own[np.lexsort((*keys, log_p_values(rules, own).astype(np.float32), ~screened.is_listed[own]))]
    own = rules_in_order(found, shows_all, None, False)
    match key:
        case SortKey.BODY | SortKey.HEAD:
            values = _alphabetical(rules.itemsets)[
                (rules.heads if key is SortKey.HEAD else rules.bodies)[own]
            ]
        case SortKey.P:
            values = log_p_values(rules, own)
        case SortKey.VERDICT:
            values = verdicts_of(screened, own).astype(np.float64)
        case SortKey.BASKETS:
            values = rules.values(RuleMeasure.SUPPORT, own)
        case _:
            values = rules.values(RuleMeasure[key.name], own)
    return own[np.argsort(-values if descends(key, ascends) else values, kind="stable")]


def itemsets_in_order(
    itemsets: Itemsets, kept: Mask, closure: Closure, key: SortKey | None, ascends: bool
) -> Ints:
    """The numbers of the kept itemsets of one kind, sorted by a column or else with the commonest first."""
    closed, maximal = itemsets.closed_and_maximal
    own = np.flatnonzero(kept & {Closure.CLOSED: closed, Closure.MAXIMAL: maximal}.get(closure, True))
    if key is None or key not in ITEMSET_COLUMNS:
        key = SortKey.BASKETS
        ascends = False
    names = _alphabetical(itemsets)[own]
    columns: dict[SortKey, NDArray[Any]] = {
        SortKey.ITEMS: names,
        SortKey.LENGTH: itemsets.sizes[own],
        SortKey.KIND: closed[own].astype(np.int8) + maximal[own],
    }
    values = columns.get(key, itemsets.counts[own])
    return own[np.lexsort((names, -values if descends(key, ascends) else values))]


@weak_lru_cache(size=1)
def alphabet_of(itemsets: Itemsets) -> tuple[pa.Array, Ints]:
    """The names in order, and each item's place among them."""
    names = itemsets.baskets.names
    order = sorted(range(len(names)), key=names.__getitem__)
    return pa.array([names[place] for place in order], pa.string()), np.argsort(order)


def verdicts_of(screened: Screened, numbers: Ints) -> Ints:
    """A sort key for rules: 0 if one stands out, plus 1 if it could be chance, plus 2 if it adds nothing."""
    return screened.could_be_chance[numbers] + 2 * screened.adds_nothing[numbers]


@weak_lru_cache(size=1)
def _alphabetical(itemsets: Itemsets) -> Floats:
    """Each set's place in a dictionary."""
    ranks = alphabet_of(itemsets)[1]
    width = len(itemsets.levels)
    rows = [
        np.pad(np.sort(ranks[level.items]), ((0, 0), (0, width - level.items.shape[1])), constant_values=-1)
        for level in itemsets.levels
    ]
    return np.argsort(np.lexsort(np.concatenate(rows).T[::-1])).astype(np.float64) if rows else np.empty(0)
