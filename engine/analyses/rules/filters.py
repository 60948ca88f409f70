"""Filters for rules and itemsets as people type them: `milk and lift > 2 and then = bread`."""

import math
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analyses.rules.filter_items import ItemTest, pieces
from engine.arrays import Floats, Mask
from engine.cache import kept_with_owner
from engine.data.dataset import folded
from engine.formatting import listed, quoted
from engine.mining.baskets import Baskets
from engine.mining.chance import log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.rules import Measure, Rules
from engine.refusal import Refusal
from engine.typed import parse_threshold

HINT = (
    "Conditions joined by and: a word of an item, if contains milk, then = bread, not milk, "
    "length <= 3, baskets >= 20, p < 1e-6, or a measure such as lift > 2 or confidence >= 80%. "
    "Within one condition, “pasta or chips” takes either item and “pasta, sauce” needs both."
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
_NUMBERS = ("length", "baskets", "p", *(measure.value for measure in Measure))
_NUMBER_TEST = re.compile(rf"({'|'.join(_NUMBERS)})\s*({'|'.join(_COMPARISONS)})\s*(.*)", re.IGNORECASE)
_ITEM_TEST = re.compile(
    r"(?P<not>not\s+)?(?:(?P<side>if|then|item(?=\s+(?:=|contains\b)))(?:\s*(?P<exact>=)|\s*:|\s+contains\b|\s)\s*)?(?P<text>.*)",
    re.IGNORECASE,
)
_KEYWORD = re.compile(r"(not|if|then)\b[\s=:]", re.IGNORECASE)
_SHARES = ("support", "confidence", "p")
_JOINT = re.compile(r'"[^"]*"|(?P<joint>\s+and(?:\s+|$))', re.IGNORECASE)


@dataclass(frozen=True)
class NumberTest:
    name: str
    test: str
    value: float
    """For p it is the logarithm, since the list has values too small for a float."""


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


def faults_in(text: str, baskets: Baskets) -> list[str]:
    """Why it may pass less than was meant."""
    try:
        tests = [each for each in parse(text) if isinstance(each, ItemTest)]
    except Refusal as refusal:
        return [f"The filter cannot be used. {refusal}"]
    unknown = [quoted(name) for each in tests for name in each.unknown_in(baskets)]
    return [f"No item matches {listed(unknown, joint='or')}."] * bool(unknown)


def tests_p(text: str) -> bool:
    return any(isinstance(each, NumberTest) and each.name == "p" for each in _usable(text))


def rules_meeting(text: str, rules: Rules) -> Mask:
    met = np.ones(len(rules), dtype=bool)
    for each in _usable(text):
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
    for each in _usable(text):
        if isinstance(each, ItemTest):
            met &= has(each) == each.is_wanted
        elif each.name in numbers:
            met &= _COMPARISONS[each.test](numbers[each.name], each.value)
    return met


def _usable(text: str) -> list[NumberTest | ItemTest]:
    """A project file can hold a filter that is refused. Nothing passes it, and `faults_in` says why."""
    try:
        return parse(text)
    except Refusal:
        return [NumberTest("baskets", "<", 0)]


@kept_with_owner(size=1)
def _log_p(rules: Rules) -> Floats:
    return log_p_values(rules, np.arange(len(rules)))


def _numbers(name: str, rules: Rules) -> Floats:
    if name == "p":
        return _log_p(rules)
    if name in ("length", "baskets"):
        return (rules.itemsets.sizes[rules.wholes] if name == "length" else rules.counts[0]).astype(
            np.float64
        )
    return rules.values(Measure(name))


def _test(text: str) -> NumberTest | ItemTest:
    _refuse_joined_conditions(text)
    if found := _NUMBER_TEST.fullmatch(text):
        return _number_test(found[1].lower(), found[2], found[3])
    found = _ITEM_TEST.fullmatch(text)
    if found is None or not (wanted := folded(found["text"])).strip('" '):
        raise Refusal(f"Type an item after {quoted(text)}.")
    side = (found["side"] or "").lower().removeprefix("item")
    return ItemTest(side, wanted, bool(found["exact"]), not found["not"])


def _refuse_joined_conditions(text: str) -> None:
    later = [text[start:stop] for start, stop in pieces(text)[1:]]
    if any(_NUMBER_TEST.match(each) or _KEYWORD.match(each) for each in later) or (
        _NUMBER_TEST.match(text) and any(each[0].isalpha() for each in later)
    ):
        raise Refusal(
            "A comma or “or” joins only items, as in then = pasta or chips. Join conditions with “and”, "
            "or put an item's name in quotation marks."
        )


def _number_test(name: str, test: str, text: str) -> NumberTest:
    value = parse_threshold(text)
    if name in ("length", "baskets") and text.endswith("%"):
        raise Refusal(f"Type a whole number after {name}. For a share of the baskets, use support.")
    if name in _SHARES and (not 0 <= value <= 1 or (value == 1 and test == ">")):
        ways = [f"{name} {test} {text}%"] * (0 < value <= 100 and not text.endswith("%"))
        ways += [f"baskets {test} {text}"] * (name == "support" and value > 0 and text.isdecimal())
        raise Refusal(
            f"{quoted(name)} lies from 0 to 1, or 100%. Write {listed(ways, joint='or') or '5% or 0.05'}."
        )
    return NumberTest(name, test, _logarithm(text, value) if name == "p" else value)


def _logarithm(text: str, value: float) -> float:
    if value:
        return math.log(value)
    try:
        return float(abs(Decimal(text.replace(",", "."))).ln())
    except InvalidOperation:
        return -math.inf
