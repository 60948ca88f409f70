"""Which rules are affinities, and why each of the others is not.

No verdict depends on the support or the confidence, so lowering either never removes a rule.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property, partial
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.mining.affinity import AffinityTest, Comparisons
from engine.mining.baskets import Baskets, Places
from engine.mining.bitsets import EVERY_BASKET, count_groups
from engine.mining.fisher import is_below, log_fisher
from engine.mining.itemsets import Itemsets
from engine.mining.restating import Restating, find_restating
from engine.mining.rules import Rules
from engine.mining.shuffles import ALPHA
from engine.mining.strata import size_strata
from engine.progress import Progress, no_progress, part

_RULES_PER_BATCH = 100_000
_TERMS_IN_A_TAIL = 20
"""Roughly, to size the pieces."""
_LARGEST_GROUP = 4
_MIN_ITEMS_FOR_STRATA = 5

Test = Callable[[float, Comparisons], Mask]
"""Whether each table's log p is at most a level."""


class Verdict(IntEnum):
    """What the tests say of a rule."""

    LISTED = 0
    CHANCE = 1
    ADDS_NOTHING = 2
    BASKET_SIZE = 3
    HABIT = 4
    RESTATES = 5


@dataclass(frozen=True, eq=False)
class Screened:
    """Rules, each with its verdict."""

    rules: Rules
    verdicts: NDArray[np.int8]
    restating: Restating | None

    @cached_property
    def is_listed(self) -> Mask:
        return np.asarray(self.verdicts == Verdict.LISTED)

    @cached_property
    def tally(self) -> dict[Verdict, int]:
        """How many rules have each verdict."""
        return {each: int(np.count_nonzero(self.verdicts == each)) for each in Verdict}


def log_p_values(rules: Rules, chosen: Ints, progress: Progress = no_progress) -> Floats:
    """Fisher's, of body against head in all baskets, before any correction."""
    values = np.empty(len(chosen))
    for block in blocks(len(chosen), _TERMS_IN_A_TAIL):
        progress(block.start / len(chosen))
        both, body, head = (each[chosen[block]] for each in rules.counts)
        values[block] = log_fisher(both, body, head, np.full(len(both), rules.itemsets.baskets.count))
    return values


def least_evidence(baskets: Baskets) -> int:
    """The fewest customers, or baskets, that a listed rule has."""
    return max(min(5, baskets.count // 10), 2 if baskets.count > 1 else 1)


def is_tested_by_size(baskets: Baskets) -> bool:
    """A table's row has no size to speak of. With very few items, the size is little but the rule itself."""
    return baskets.columns is None and int(np.count_nonzero(baskets.sizes)) >= _MIN_ITEMS_FOR_STRATA


def screen(rules: Rules, progress: Progress = no_progress, for_item: int | None = None) -> Screened:
    """Puts the rules through Fisher's test, then the same within basket sizes, and then by customer.

    The 5% is shared out by length, and then over every rule of that length that could have been listed.
    That follows Webb's layered critical values (2008). Each item must also tell, among the baskets that hold
    the rest of its side, whether the other side is there.
    """
    itemsets = rules.itemsets
    baskets = itemsets.baskets
    verdicts = np.full(len(rules), Verdict.CHANCE, dtype=np.int8)
    restating = find_restating(baskets, for_item, part(progress, 0, 0))
    least = least_evidence(baskets)
    items = _items_with_evidence(baskets, least, part(progress, 0, 0))
    done = 0.0
    tests = _tests(itemsets, lambda _: progress(done))
    for size, own in _batches(rules):
        done = own[0] / len(rules)
        progress(done)
        level = _level(items, size, is_for_item=for_item is not None)
        own = own[rules.counts[0][own] >= least]
        for verdict, make_test in tests:
            if not len(own):
                break
            progress(done)
            verdicts[own] = verdict
            every = np.full(len(own), EVERY_BASKET, dtype=np.int32)
            test = partial(make_test(), level)
            own = own[test(Comparisons(rules.wholes[own], rules.bodies[own], rules.heads[own], every))]
            verdicts[own] = Verdict.ADDS_NOTHING
            own = _undivided(rules, _productive(rules, own, size, test), size, test)
            if verdict is Verdict.CHANCE:
                verdicts[own] = Verdict.HABIT
                own = own[count_groups(itemsets, rules.wholes[own], part(progress, done, done)) >= least]
        verdicts[own] = Verdict.LISTED
        if restating:
            verdicts[own[restating.holds_for(_members(itemsets, rules.wholes[own], size))]] = Verdict.RESTATES
    return Screened(rules, verdicts, restating)


def _tests(itemsets: Itemsets, progress: Progress) -> list[tuple[Verdict, Callable[[], Test]]]:
    """From the cheapest, each with the verdict on a rule that fails it. Each is set up when it is needed."""
    baskets = itemsets.baskets
    counts = np.append(itemsets.counts, baskets.count)

    def fishers(level: float, tables: Comparisons) -> Mask:
        return is_below(level, *(counts[each] for each in tables))

    @cache
    def within_strata(by_customer: bool) -> Test:
        lengths = baskets.lengths if is_tested_by_size(baskets) else np.zeros(baskets.count, dtype=np.int64)
        return AffinityTest(itemsets, size_strata(lengths), baskets.groups if by_customer else None, progress)

    tests: list[tuple[Verdict, Callable[[], Test]]] = [(Verdict.CHANCE, lambda: fishers)]
    if is_tested_by_size(baskets):
        tests.append((Verdict.BASKET_SIZE, partial(within_strata, False)))
    if baskets.groups is not None and baskets.groups.max() + 1 < baskets.count:
        tests.append((Verdict.HABIT, partial(within_strata, True)))
    return tests


def _items_with_evidence(baskets: Baskets, least: int, progress: Progress) -> int:
    """The others can be in no listed rule, so they cost no share of the 5%, as Tarone (1990) has it."""
    items = np.flatnonzero(baskets.sizes >= least).tolist()
    if baskets.groups is None:
        return len(items)
    count = 0
    for item in items:
        progress(0)
        own = baskets.of_item(item)
        # An item's first few baskets nearly always settle it.
        count += any(len(set(baskets.groups[each].tolist())) >= least for each in (own[: 4 * least], own))
    return count


def _level(items: int, size: int, *, is_for_item: bool) -> float:
    """The log of the greatest p that a rule of this length may have."""
    sets = math.comb(max(items - 1, 0), size - 1) if is_for_item else math.comb(items, size)
    return math.log(ALPHA) - (size - 1) * math.log(2) - math.log(max(sets, 1) * (2 ** (size - 1) - 1))


def _batches(rules: Rules) -> Iterator[tuple[int, Ints]]:
    """Rules of one length at a time."""
    sizes = rules.itemsets.sizes[rules.wholes]
    for size in range(2, len(rules.itemsets.levels) + 1):
        first, last = sizes.searchsorted(np.array([size, size + 1], dtype=sizes.dtype)).tolist()
        for start in range(first, last, _RULES_PER_BATCH):
            yield size, np.arange(start, min(start + _RULES_PER_BATCH, last))


def _members(itemsets: Itemsets, numbers: Places, size: int) -> Places:
    members: Places = itemsets.levels[size - 1].items[numbers - itemsets.starts[size - 1]]
    return members


def _productive(rules: Rules, own: Ints, size: int, test: Callable[[Comparisons], Mask]) -> Ints:
    itemsets = rules.itemsets
    for place in range(size if size > 2 else 0):
        index = itemsets.index
        item = _members(itemsets, rules.wholes[own], size)[:, place]
        sides = np.where(_holds(itemsets, rules.bodies[own], item), rules.bodies[own], rules.heads[own])
        tested = np.flatnonzero(itemsets.sizes[sides] > 1)
        wholes = rules.wholes[own[tested]]
        sides = sides[tested]
        key = index.item_keys[item[tested]]
        whole_without, side_without = (index.find(index.keys[each] - key) for each in (wholes, sides))
        own = np.delete(own, tested[~test(Comparisons(wholes, sides, whole_without, side_without))])
    return own


def _undivided(rules: Rules, own: Ints, size: int, test: Callable[[Comparisons], Mask]) -> Ints:
    """Without the rules whose items are two unrelated groups: Chips, Pasta → Salsa, Sauce."""
    itemsets = rules.itemsets
    wholes = np.unique(rules.wholes[own])
    for group in (
        each for n in range(2, min(size // 2, _LARGEST_GROUP) + 1) for each in combinations(range(size), n)
    ):
        if not len(wholes):
            break
        index = itemsets.index
        keys = index.item_keys[_members(itemsets, wholes, size)[:, group]].sum(axis=1)
        one, other = (index.find(each) for each in (keys, index.keys[wholes] - keys))
        wholes = wholes[test(Comparisons(wholes, one, other, np.full_like(wholes, EVERY_BASKET)))]
    return own[np.isin(rules.wholes[own], wholes)]


def _holds(itemsets: Itemsets, numbers: Places, items: Places) -> Mask:
    held = np.zeros(len(numbers), dtype=bool)
    for own, members in itemsets.members_of(numbers):
        held[own] = (members == items[own, None]).any(axis=1)
    return held
