"""Filters for rules and itemsets as people type them: `milk and lift > 2 and then = bread`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Mask
from engine.data.dataset import folded
from engine.formatting import quoted
from engine.mining.baskets import Baskets
from engine.mining.itemsets import Itemsets
from engine.mining.rules import Measure, Rules
from engine.refusal import Refusal
from engine.typed import parse_threshold

HINT = (
    "Conditions joined by and: a word of an item, if contains milk, then = bread, not milk, "
    "length <= 3, baskets >= 20, or a measure such as lift > 2 or confidence >= 80%."
)

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    "≤": operator.le,
    ">=": operator.ge,
    "≥": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_NUMBERS = ("length", "baskets", *(measure.value for measure in Measure))
_NUMBER_TEST = re.compile(rf"({'|'.join(_NUMBERS)})\s*({'|'.join(_COMPARISONS)})\s*(.*)", re.IGNORECASE)
_ITEM_TEST = re.compile(
    r"(?P<not>not\s+)?(?:(?P<side>if|then|item(?=\s+(?:=|contains\b)))(?:\s*(?P<exact>=)|\s*:|\s+contains\b|\s)\s*)?(?P<text>.*)",
    re.IGNORECASE,
)
_JOINT = re.compile(r'"[^"]*"|(?P<joint>\s+and(?:\s+|$))', re.IGNORECASE)


@dataclass(frozen=True)
class NumberTest:
    name: str
    test: str
    value: float


@dataclass(frozen=True)
class ItemTest:
    side: str
    """`if`, `then`, or empty for either."""
    text: str
    is_exact: bool
    is_wanted: bool

    def itemsets_meeting(self, itemsets: Itemsets) -> Mask:
        return itemsets.having_any(self.names_meeting(itemsets.baskets))

    def names_meeting(self, baskets: Baskets) -> Mask:
        names = map(folded, baskets.names)
        return np.array(
            [name == self.text if self.is_exact else self.text in name for name in names], dtype=bool
        )


def parse(text: str) -> list[NumberTest | ItemTest]:
    cuts = [found.span() for found in _JOINT.finditer(text) if found["joint"]]
    parts = [
        text[start:stop].strip()
        for start, stop in zip(
            [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), None], strict=True
        )
    ]
    return [_test(part) for part in parts if part]


def checked(text: str) -> str:
    parse(text)
    return text.strip()


def rules_meeting(text: str, rules: Rules) -> Mask:
    met = np.ones(len(rules), dtype=bool)
    for each in parse(text):
        if isinstance(each, ItemTest):
            sides = {"if": rules.bodies, "then": rules.heads, "": rules.wholes}
            met &= each.itemsets_meeting(rules.itemsets)[sides[each.side]] == each.is_wanted
        else:
            met &= _COMPARISONS[each.test](_numbers(each.name, rules), each.value)
    return met


def itemsets_meeting(text: str, itemsets: Itemsets) -> Mask:
    """What only a rule has is passed over."""
    numbers: dict[str, NDArray[Any]] = {
        "length": itemsets.sizes,
        "baskets": itemsets.counts,
        "support": itemsets.counts / itemsets.baskets.count,
    }
    return _meeting(text, numbers, lambda test: test.itemsets_meeting(itemsets))


def items_meeting(text: str, baskets: Baskets) -> Mask:
    """What only a rule or an itemset has is passed over."""
    numbers = {"baskets": baskets.sizes, "support": baskets.sizes / baskets.count}
    return _meeting(text, numbers, lambda test: test.names_meeting(baskets))


def _meeting(text: str, numbers: Mapping[str, NDArray[Any]], has: Callable[[ItemTest], Mask]) -> Mask:
    met = np.ones(len(numbers["baskets"]), dtype=bool)
    for each in parse(text):
        if isinstance(each, ItemTest):
            met &= has(each) == each.is_wanted
        elif each.name in numbers:
            met &= _COMPARISONS[each.test](numbers[each.name], each.value)
    return met


def _numbers(name: str, rules: Rules) -> Floats:
    if name in ("length", "baskets"):
        return (rules.itemsets.sizes[rules.wholes] if name == "length" else rules.counts[0]).astype(
            np.float64
        )
    return rules.values(Measure(name))


def _test(text: str) -> NumberTest | ItemTest:
    if found := _NUMBER_TEST.fullmatch(text):
        return NumberTest(found[1].lower(), found[2], parse_threshold(found[3]))
    found = _ITEM_TEST.fullmatch(text)
    if found is None or not (wanted := folded(found["text"].strip('"'))):
        raise Refusal(f"Type an item after {quoted(text)}.")
    side = (found["side"] or "").lower().removeprefix("item")
    return ItemTest(side, wanted, bool(found["exact"]), not found["not"])
