"""What a filter means for rules and itemsets: `milk and lift > 2 and then = bread`."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.analyses.rules.filter_items import ItemTest, pieces
from engine.arrays import Floats, Mask
from engine.cache import weak_lru_cache
from engine.data.dataset import normalize_name
from engine.data.rows.filter_language import (
    COMPARISONS,
    Filter,
    Predicate,
    evaluate_filter,
    parse_filter,
    predicates_in,
)
from engine.formatting import join_words, quoted
from engine.mining.baskets import Baskets
from engine.mining.chance import log_p_values
from engine.mining.itemsets import Itemsets
from engine.mining.rules import RuleMeasure, Rules
from engine.progress import Progress, no_progress
from engine.refusal import Refusal
from engine.typed import parse_threshold

HINT = (
    "Conditions joined by and, or, not and brackets: a word of an item, if contains milk, then = bread, "
    "length <= 3, baskets >= 20, p < 1e-6, or a measure such as lift > 2 or confidence >= 80%. "
    "“pasta, sauce” needs both items."
)
_NUMBERS = ("length", "baskets", "rows", "p", *(measure.value for measure in RuleMeasure))
_SIDES = {"if": "if", "then": "then", "item": ""}
_SIDE_AND_WORDS = re.compile(r"(?:(?P<side>if|then)(?:\s*:|\s)\s*)?(?P<words>.*)", re.IGNORECASE | re.DOTALL)
_NEXT_TEST = re.compile(rf"(?:not|if|then)\b[\s=:]|(?:{'|'.join(_NUMBERS)})\s*[<>=!≤≥≠]", re.IGNORECASE)

_COUNTS = ("length", "baskets", "rows")
_SHARES = ("support", "confidence", "p")


@dataclass(frozen=True)
class NumberTest:
    """A comparison of one of a rule's figures with a number."""

    name: str
    test: str
    value: float
    """For p it is the logarithm, since the list has values too small for a float."""


def checked(text: str) -> str:
    """A typed filter, if each of its tests is one that rules can meet."""
    _tests(parse_filter(text))
    return text.strip()


def faults_in(text: str, baskets: Baskets) -> list[str]:
    """Why a filter may pass less than was meant."""
    try:
        tests = [each for each in _tests(parse_filter(text)).values() if isinstance(each, ItemTest)]
    except Refusal as refusal:
        return [f"The filter cannot be used. {refusal}"]
    unknown = [quoted(name) for each in tests for name in each.unknown_in(baskets)]
    return [f"No item matches {join_words(unknown, joint='or')}."] if unknown else []


def rules_meeting(text: str, rules: Rules, progress: Progress = no_progress) -> Mask:
    """The rules that pass a filter."""
    sides = {"if": rules.bodies, "then": rules.heads, "": rules.wholes}
    return _meeting(
        text,
        len(rules),
        lambda name: _numbers(name, rules, progress),
        lambda test: test.itemsets_meeting(rules.itemsets)[sides[test.side]],
    )


def itemsets_meeting(text: str, itemsets: Itemsets) -> Mask:
    """The itemsets that pass a filter. What only a rule has is passed over."""
    numbers: dict[str, NDArray[Any]] = {
        "length": itemsets.sizes,
        "baskets": itemsets.counts,
        "rows": itemsets.counts,
        "support": itemsets.counts / itemsets.baskets.count,
    }
    return _meeting(text, len(itemsets), numbers.get, lambda test: test.itemsets_meeting(itemsets))


def items_meeting(text: str, baskets: Baskets) -> Mask:
    """The items that pass a filter. What only a rule or an itemset has is passed over."""
    numbers = {"baskets": baskets.sizes, "rows": baskets.sizes, "support": baskets.sizes / baskets.count}
    return _meeting(text, len(baskets.names), numbers.get, lambda test: test.names_meeting(baskets))


def _meeting(
    text: str, size: int, figures: Callable[[str], NDArray[Any] | None], has: Callable[[ItemTest], Mask]
) -> Mask:
    try:
        tree = parse_filter(text)
        tests = _tests(tree)
    except Refusal:
        # A project file can hold such a filter. Nothing passes it, and `faults_in` says why.
        return np.zeros(size, dtype=bool)

    def where(predicate: Predicate, holds: bool) -> Mask:
        test = tests[predicate]
        if isinstance(test, ItemTest):
            return np.asarray(has(test) == (test.is_wanted == holds))
        if (values := figures(test.name)) is None:
            return np.ones(size, dtype=bool)
        return np.asarray((COMPARISONS[test.test](values, test.value) == holds) & ~np.isnan(values))

    return evaluate_filter(tree, where) if tree else np.ones(size, dtype=bool)


def _tests(tree: Filter | None) -> dict[Predicate, NumberTest | ItemTest]:
    return {each: _test(each) for each in predicates_in(tree)}


@weak_lru_cache(size=1)
def _log_p(rules: Rules, *, progress: Progress) -> Floats:
    return log_p_values(rules, np.arange(len(rules)), progress)


def _numbers(name: str, rules: Rules, progress: Progress) -> Floats:
    if name == "p":
        return _log_p(rules, progress=progress)
    if name in _COUNTS:
        counts = rules.itemsets.sizes[rules.wholes] if name == "length" else rules.counts[0]
        return counts.astype(np.float64)
    return rules.values(RuleMeasure(name))


def _test(predicate: Predicate) -> NumberTest | ItemTest:
    text = predicate.text
    name = predicate.name.lower()
    test = predicate.operator
    is_number = name in _NUMBERS and test in COMPARISONS
    later = [text[start:stop] for start, stop in pieces(text)[1:]]
    if any(_NEXT_TEST.match(each) or (is_number and each[0].isalpha()) for each in later):
        raise Refusal(
            "A comma joins only items, as in then = pasta, sauce. Join conditions with “and” or “or”, "
            "or put an item's name in quotation marks."
        )
    if is_number:
        return _number_test(name, test, predicate.value)
    if name in _SIDES and test in ("=", "!=", "contains"):
        words = f'"{predicate.value}"' if predicate.is_quoted else predicate.value
        return ItemTest(
            _SIDES[name], normalize_name(words), is_exact=test != "contains", is_wanted=test != "!="
        )
    # Anything else is words of an item, which may well read `sex=female`.
    found = _SIDE_AND_WORDS.fullmatch(text)
    if found is None or not (words := normalize_name(found["words"])).strip('" '):
        raise Refusal(f"Type an item after {quoted(text)}.")
    return ItemTest((found["side"] or "").lower(), words, is_exact=False)


def _number_test(name: str, test: str, text: str) -> NumberTest:
    value = parse_threshold(text)
    if name in _COUNTS and text.endswith("%"):
        raise Refusal(f"Type a whole number after {name}. For a share of the baskets, use support.")
    if name in _SHARES and (not 0 <= value <= 1 or (value == 1 and test == ">")):
        ways = [f"{name} {test} {text}%"] if 0 < value <= 100 and not text.endswith("%") else []
        if name == "support" and value > 0 and text.isdecimal():
            ways.append(f"baskets {test} {text}")
        raise Refusal(
            f"{quoted(name)} lies from 0 to 1, or 100%. Write {join_words(ways, joint='or') or '5% or 0.05'}."
        )
    return NumberTest(name, test, _logarithm(text, value) if name == "p" else value)


def _logarithm(text: str, value: float) -> float:
    if value:
        return math.log(value)
    try:
        return float(abs(Decimal(text.replace(",", "."))).ln())
    except InvalidOperation:
        return -math.inf
