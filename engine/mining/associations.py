"""From baskets to screened rules, finding whichever settings were not given."""

import math
from dataclasses import dataclass
from fractions import Fraction

from engine.mining.baskets import Baskets
from engine.mining.chance import Screened, screen
from engine.mining.eclat import Budget
from engine.mining.itemsets import BUDGET, Itemsets, least_count_within, mine
from engine.mining.rules import MAX_RULES, rules_of
from engine.progress import Progress, no_progress, part

USEFUL_ITEMSETS = Budget(itemsets=60_000, work=3e8)
USEFUL_RULES = 25
_CONFIDENCES = tuple(Fraction(tenths, 10) for tenths in (9, 8, 7, 6, 5, 4, 3, 2, 1))
_STRICTER = (Fraction(95, 100), Fraction(99, 100), Fraction(1))
_TOO_MANY_RULES = 200
_FLOOD = 500
_MAX_TRIED = 1_500_000
_LEAST_SHARE = Fraction(1, 2000)


@dataclass(frozen=True, eq=False)
class Associations:
    """The screened rules, and a lower support to try if the itemsets were cut short."""

    screened: Screened
    advised_count: int | None
    """One at which a search that stopped short would finish, if one was found."""

    @property
    def itemsets(self) -> Itemsets:
        return self.screened.rules.itemsets

    @property
    def complete_up_to(self) -> int | None:
        """The most items in a rule, if the search stopped short."""
        return self.screened.rules.complete_up_to or self.itemsets.complete_up_to


def associate(
    baskets: Baskets,
    least: int | None,
    confidence: Fraction | None,
    longest: int | None = None,
    progress: Progress = no_progress,
) -> Associations:
    """Mines and screens the rules. A support or a confidence of None is chosen to suit the data."""
    finding = part(progress, 0, 0.5)
    ruling = part(progress, 0.5, 0.9)
    itemsets = (
        _useful_itemsets(baskets, longest, finding)
        if least is None
        else mine(baskets, least, finding, longest=longest)
    )
    screened = (
        _useful_rules(itemsets, ruling) if confidence is None else _screened(itemsets, confidence, ruling)
    )
    if least is None:
        screened = _without_a_flood(screened, confidence, longest, part(progress, 0.9, 0.9))
        itemsets = screened.rules.itemsets
    if not (itemsets.complete_up_to or screened.rules.complete_up_to):
        return Associations(screened, None)
    smaller = least_count_within(
        baskets, itemsets.least + 1, USEFUL_ITEMSETS, part(progress, 0.9, 1), longest
    )
    return Associations(screened, None if smaller is None or len(smaller.levels) < 2 else smaller.least)


def _useful_itemsets(baskets: Baskets, longest: int | None, progress: Progress) -> Itemsets:
    """The lowest count that gives no flood of itemsets, down to where nothing could be told from chance."""
    floor = max(
        min(5, baskets.count // 10), 2 if baskets.count > 1 else 1, math.ceil(baskets.count * _LEAST_SHARE)
    )
    found = least_count_within(baskets, floor, USEFUL_ITEMSETS, progress, longest)
    if found is not None and (len(found.levels) > 1 or found.least == floor):
        return found
    # Many items always go together, so even the commonest flood it.
    return mine(baskets, floor, progress, Budget(USEFUL_ITEMSETS.itemsets, BUDGET.work), longest)


def _without_a_flood(
    screened: Screened, confidence: Fraction | None, longest: int | None, progress: Progress
) -> Screened:
    """In a dense table even certain rules run to thousands, so the support rises until they can be read."""
    while screened.rules.complete_up_to or screened.is_listed.sum() > _FLOOD:
        itemsets = screened.rules.itemsets
        budget = Budget(len(itemsets) // 4, USEFUL_ITEMSETS.work)
        fewer = least_count_within(itemsets.baskets, itemsets.least + 1, budget, progress, longest)
        if fewer is None or len(fewer.levels) < 2:
            break
        found = _screened(fewer, confidence or screened.rules.confidence, progress, _MAX_TRIED)
        if found.is_listed.sum() < USEFUL_RULES:
            break
        screened = found
    return screened


def _useful_rules(itemsets: Itemsets, progress: Progress) -> Screened:
    """The highest confidence that lists enough rules or, if none does, that lists as many as any."""
    best: Screened | None = None
    for done, confidence in enumerate(_CONFIDENCES):
        found = _screened(itemsets, confidence, part(progress, done / 9, (done + 1) / 9), _MAX_TRIED)
        if best is not None and found.rules.complete_up_to:
            break
        is_middling = not found.is_listed.any() and confidence >= Fraction(1, 2)
        if best is None or is_middling or found.is_listed.sum() > best.is_listed.sum():
            best = found
        if best.is_listed.sum() >= USEFUL_RULES:
            break
    assert best is not None
    for confidence in _STRICTER if best.rules.confidence == _CONFIDENCES[0] else ():
        if best.is_listed.sum() <= _TOO_MANY_RULES:
            break
        found = _screened(itemsets, confidence, part(progress, 1, 1), _MAX_TRIED)
        best = found if found.is_listed.sum() >= USEFUL_RULES else best
    return best


def _screened(
    itemsets: Itemsets, confidence: Fraction, progress: Progress, most: int = MAX_RULES
) -> Screened:
    return screen(rules_of(itemsets, confidence, part(progress, 0, 0.6), most), part(progress, 0.6, 1))
