"""Which rules could be chance, and which add nothing to a simpler rule."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.baskets import Places
from engine.mining.rules import Rules
from engine.mining.shuffles import ALPHA
from engine.progress import Progress, no_progress

_RULES_PER_BATCH = 100_000
_LARGEST_GROUP = 4


@dataclass(frozen=True, eq=False)
class Screened:
    """Rules, each marked if it could be chance or adds nothing."""

    rules: Rules
    could_be_chance: Mask
    adds_nothing: Mask
    """Of the others."""

    @cached_property
    def is_listed(self) -> Mask:
        return ~(self.could_be_chance | self.adds_nothing)


def log_p_values(rules: Rules, chosen: Ints) -> Floats:
    """Of body against head, before any correction."""
    both, body, head = (each[chosen] for each in rules.counts)
    return log_fisher(both, body, head, np.full(len(both), rules.itemsets.baskets.count))


def screen(rules: Rules, progress: Progress = no_progress) -> Screened:
    """The 5% is shared out by length, and then over every rule of that length that could have been found.

    That follows Webb's layered critical values (2008). Each item must also tell, among the baskets that hold
    the rest of its side, whether the other side is there.
    """
    itemsets = rules.itemsets
    total = rules.itemsets.baskets.count
    chance = np.ones(len(rules), dtype=bool)
    nothing = np.zeros(len(rules), dtype=bool)
    sizes = itemsets.sizes[rules.wholes]
    for size in np.unique(sizes).tolist():
        items = len(itemsets.levels[0].counts)
        share = math.log(ALPHA) - (size - 1) * math.log(2)
        for_the_search = share - math.log(math.comb(items, size) * (2 ** (size - 1) - 1))
        for_the_items = share - math.log(len(itemsets.levels[size - 1].counts) * size)
        first, last = sizes.searchsorted([size, size + 1]).tolist()
        for start in range(first, last, _RULES_PER_BATCH):
            progress(start / len(rules))
            own = np.arange(start, min(start + _RULES_PER_BATCH, last))
            both, body, head = (each[own] for each in rules.counts)
            own = own[is_below(for_the_search, both, body, head, np.full(len(own), total))]
            chance[own] = False
            nothing[own] = True
            productive = _productive(rules, own, size, for_the_items)
            nothing[_undivided(rules, productive, size, for_the_items)] = False
    return Screened(rules, chance, nothing)


def _productive(rules: Rules, own: Ints, size: int, level: float) -> Ints:
    itemsets = rules.itemsets
    index = rules.itemsets.index
    level_items = itemsets.levels[size - 1].items
    first = itemsets.starts[size - 1]
    for place in range(size if size > 2 else 0):
        item = level_items[rules.wholes[own] - first, place]
        sides = np.where(_holds(rules, rules.bodies[own], item), rules.bodies[own], rules.heads[own])
        tested = np.flatnonzero(itemsets.sizes[sides] > 1)
        wholes = rules.wholes[own[tested]]
        sides = sides[tested]
        key = index.item_keys[item[tested]]
        whole_without, side_without = (
            itemsets.counts[index.find(index.keys[each] - key)] for each in (wholes, sides)
        )
        tells = is_below(level, itemsets.counts[wholes], itemsets.counts[sides], whole_without, side_without)
        own = np.delete(own, tested[~tells])
    return own


def _undivided(rules: Rules, own: Ints, size: int, level: float) -> Ints:
    """Without the rules whose items are two unrelated groups: Chips, Pasta → Salsa, Sauce."""
    itemsets = rules.itemsets
    index = rules.itemsets.index
    wholes = np.unique(rules.wholes[own])
    for group in (
        each for n in range(2, min(size // 2, _LARGEST_GROUP) + 1) for each in combinations(range(size), n)
    ):
        if not len(wholes):
            break
        members = itemsets.levels[size - 1].items[wholes - itemsets.starts[size - 1]][:, group]
        keys = index.item_keys[members].sum(axis=1)
        one, other = (itemsets.counts[index.find(each)] for each in (keys, index.keys[wholes] - keys))
        total = np.full(len(wholes), itemsets.baskets.count)
        wholes = wholes[is_below(level, itemsets.counts[wholes], one, other, total)]
    return own[np.isin(rules.wholes[own], wholes)]


def _holds(rules: Rules, numbers: Places, items: Places) -> Mask:
    itemsets = rules.itemsets
    held = np.zeros(len(numbers), dtype=bool)
    sizes = itemsets.sizes[numbers]
    for size in np.flatnonzero(np.bincount(sizes)).tolist():
        own = np.flatnonzero(sizes == size)
        members = itemsets.levels[size - 1].items[numbers[own] - itemsets.starts[size - 1]]
        held[own] = (members == items[own, None]).any(axis=1)
    return held


def is_below(level: float, both: Ints, first: Ints, second: Ints, total: Ints) -> Mask:
    """Whether Fisher's log p is at most `level`. The tail's first term settles most cases."""
    term = _first_term(both, first, second, total)
    ratio = _ratio(both, first, second, total)
    is_possible = (both * total > first * second) & (term <= level)
    below: Mask = is_possible & (term - np.log1p(-np.minimum(ratio, 1 - 1e-12)) <= level)
    close = np.flatnonzero(is_possible & ~below)
    below[close] = log_fisher(both[close], first[close], second[close], total[close]) <= level
    return below


def log_fisher(both: Ints, first: Ints, second: Ints, total: Ints) -> Floats:
    """The log of the chance that two sets of these sizes share `both` members or more.

    >>> round(float(np.exp(log_fisher(*np.array([[3], [4], [4], [8]])))[0]), 6)
    0.242857
    """
    # Below the mean, it is 1 less the upper tail of the first set against the second's complement.
    is_low = both * total <= first * second
    shared = np.where(is_low, first - both + 1, both)
    second = np.where(is_low, total - second, second)
    is_empty = shared > np.minimum(first, second)
    shared = np.minimum(shared, np.minimum(first, second))
    sums = np.ones(len(both))
    terms = np.ones(len(both))
    going = np.arange(len(both))
    reached = shared
    while len(going):
        terms = terms * _ratio(reached, first[going], second[going], total[going])
        sums[going] += terms
        is_going = terms > 1e-11 * sums[going]
        going = going[is_going]
        terms = terms[is_going]
        reached = reached[is_going] + 1
    tails = np.where(
        is_empty, -np.inf, np.minimum(_first_term(shared, first, second, total) + np.log(sums), 0)
    )
    return np.where(is_low, np.log1p(-np.minimum(np.exp(tails), 1 - 1e-12)), tails)


def _ratio(both: Ints, first: Ints, second: Ints, total: Ints) -> Floats:
    """Of the next term to this one."""
    return np.asarray((first - both) * (second - both) / ((both + 1) * (total - first - second + both + 1)))


def _first_term(both: Ints, first: Ints, second: Ints, total: Ints) -> Floats:
    logs = _log_factorials(1 << int(total.max(initial=1)).bit_length())
    margins = logs[first] + logs[total - first] + logs[second] + logs[total - second] - logs[total]
    cells = logs[both] + logs[first - both] + logs[second - both] + logs[total - first - second + both]
    return np.asarray(margins - cells)


@lru_cache(maxsize=1)
def _log_factorials(size: int) -> Floats:
    """Exact for small numbers, and by Stirling's series beyond, where a running sum would drift."""
    n = np.maximum(np.arange(size, dtype=np.float64), 1)
    logs: Floats = (n + 0.5) * np.log(n) - n + math.log(2 * math.pi) / 2 + 1 / (12 * n) - 1 / (360 * n**3)
    logs[:100] = [math.lgamma(each + 1) for each in range(min(size, 100))]
    return logs
