"""Association rules from frequent itemsets, with heads of any size."""

from dataclasses import dataclass, replace
from enum import Enum
from fractions import Fraction
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.baskets import Places
from engine.mining.bits import runs
from engine.mining.itemsets import Itemsets
from engine.progress import Progress, no_progress

MAX_RULES = 4_000_000
_SETS_PER_BATCH = 4096


class RuleMeasure(Enum):
    """The measures of a rule."""

    SUPPORT = "support"
    CONFIDENCE = "confidence"
    LIFT = "lift"
    LEVERAGE = "leverage"
    CONVICTION = "conviction"


@dataclass(frozen=True, eq=False)
class Rules:
    """Each rule is three itemsets, by number."""

    itemsets: Itemsets
    confidence: Fraction
    wholes: Places
    bodies: Places
    heads: Places
    complete_up_to: int | None = None
    """The most items in a rule, if there were too many to go on."""

    def __len__(self) -> int:
        return len(self.wholes)

    @cached_property
    def counts(self) -> tuple[Ints, Ints, Ints]:
        """The baskets with both sides, with the body, and with the head."""
        counts = self.itemsets.counts
        return counts.take(self.wholes), counts.take(self.bodies), counts.take(self.heads)

    def values(self, measure: RuleMeasure, rules: Ints | slice = slice(None)) -> Floats:
        """Products of counts are taken in integers, so that equal measures come out equal."""
        both, body, head = (each[rules] for each in self.counts)
        total = self.itemsets.baskets.count
        match measure:
            case RuleMeasure.SUPPORT:
                return both / total
            case RuleMeasure.CONFIDENCE:
                return both / body
            case RuleMeasure.LIFT:
                return (both * total) / (body * head)
            case RuleMeasure.LEVERAGE:
                return (both * total - body * head) / total**2
        # Infinite for a rule that never fails, and undefined if its head is in every basket.
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray((body * (total - head)) / ((body - both) * total))

    def among(self, kept: Mask) -> "Rules":
        """Only the marked rules."""
        return replace(self, wholes=self.wholes[kept], bodies=self.bodies[kept], heads=self.heads[kept])


def reaches(both: Ints, bodies: Ints, share: Fraction) -> Mask:
    """both / bodies ≥ share, exactly."""
    if share.denominator < 2**31:
        return both * share.denominator >= bodies * share.numerator
    return np.asarray(
        both.astype(object) * share.denominator >= bodies.astype(object) * share.numerator, dtype=bool
    )


def rules_of(
    itemsets: Itemsets, confidence: Fraction, progress: Progress = no_progress, most: int = MAX_RULES
) -> Rules:
    """Past `most`, only those up to the greatest length that fits."""
    pieces: list[tuple[Places, Places, Places]] = [(np.empty(0, dtype=np.int32),) * 3]
    found = 0
    complete_up_to = None
    for size in range(2, len(itemsets.levels) + 1):
        own = []
        first, last = itemsets.starts[size - 1 : size + 1]
        step = max(1, min(_SETS_PER_BATCH, most >> size))
        for start in range(first, last, step):
            progress(start / len(itemsets))
            batch = _rules_in(itemsets, size, range(start, min(start + step, last)), confidence)
            own += batch
            found += sum(len(piece[0]) for piece in batch)
            if found > most:
                break
        if found > most:
            complete_up_to = size - 1
            break
        pieces += own
    wholes, bodies, heads = (np.concatenate(each) for each in zip(*pieces, strict=True))
    return Rules(itemsets, confidence, wholes, bodies, heads, complete_up_to)


def _rules_in(
    itemsets: Itemsets, size: int, numbers: range, confidence: Fraction
) -> list[tuple[Places, Places, Places]]:
    """Moves items from the body to the head, each later than the last, for as long as the rule holds."""
    index = itemsets.index
    counts = itemsets.counts
    first = itemsets.starts[size - 1]
    item_keys = index.item_keys[
        itemsets.levels[size - 1].items[numbers.start - first : numbers.stop - first]
    ].ravel()
    # A seat is one item of one set.
    seats = np.arange(len(item_keys))
    pieces = []
    head_keys = item_keys
    for head_size in range(1, size):
        wholes = (seats // size + numbers.start).astype(np.int32)
        bodies = index.find(index.keys.take(wholes) - head_keys)
        kept = np.flatnonzero(reaches(counts.take(wholes), counts.take(bodies), confidence))
        seats = seats[kept]
        head_keys = head_keys[kept]
        pieces.append((wholes[kept], bodies[kept], index.find(head_keys)))
        later = size - 1 - seats % size
        if head_size == size - 1 or not later.any():
            break
        seats = runs(seats + 1, later)
        head_keys = np.repeat(head_keys, later) + item_keys.take(seats)
    return pieces
