"""Filters as people type them: `age > 50 and site = C`, or a word to look for."""

import operator
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.cache import kept_with_owner
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, find_name, folded
from engine.data.values import numbers
from engine.formatting import quoted
from engine.refusal import Refusal
from engine.typed import parse_threshold

_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "="}
_QUOTED = r'"(?:[^"]|"")*"'
_TEST = r"<=|>=|!=|<>|==|[<>=≤≥≠]|\bcontains\b|\bis\s+(?:not\s+)?missing$"
_CONDITION = re.compile(rf"(?P<column>{_QUOTED}|[^\"]+?)\s*(?P<test>{_TEST})\s*(?P<value>.*)", re.IGNORECASE)
_JOINT = re.compile(rf"{_QUOTED}|\s+(?P<joint>and|or)(?:\s+|$)", re.IGNORECASE)


@dataclass(frozen=True)
class Condition:
    column: Column | None
    """None looks in every column."""
    test: str
    value: str
    other: Column | None = None
    """The column to compare with, in place of the value."""


def parse_filter(text: str, dataset: Dataset) -> list[list[Condition]]:
    """The alternatives, each of conditions that must all hold: `and` binds more tightly than `or`."""
    alternatives: list[list[Condition]] = [[]]
    start = 0
    for joint in (*(found for found in _JOINT.finditer(text) if found["joint"]), None):
        if part := text[start : joint.start() if joint else None].strip():
            alternatives[-1].append(_condition(part, dataset))
        if joint:
            start = joint.end()
            alternatives += [[]] if joint["joint"].lower() == "or" else []
    return [conditions for conditions in alternatives if conditions]


def matching_rows(text: str, dataset: Dataset) -> Mask:
    """Letter case is ignored. A missing value meets no condition but `is missing`."""
    alternatives = parse_filter(text, dataset)
    return joined([[meeting(dataset, each) for each in together] for together in alternatives], dataset.rows)


def joined(alternatives: Sequence[Sequence[Mask]], rows: int) -> Mask:
    """The rows that meet every condition of some alternative. With no conditions, all of them."""
    if not alternatives:
        return np.ones(rows, dtype=bool)
    return reduce(operator.or_, (reduce(operator.and_, together) for together in alternatives))


def meeting(dataset: Dataset, condition: Condition) -> Mask:
    if condition.column is None:
        anywhere = np.zeros(dataset.rows, dtype=bool)
        for column in dataset.columns:
            if (search := search_in(column, condition.value)) is not None:
                anywhere |= meeting(dataset, search)
        return anywhere
    if condition.other is not None:
        return _compared(condition.column, condition.test, condition.other)
    return _matches(condition.column, condition.test, condition.value)


def search_in(column: Column, word: str) -> Condition | None:
    """What a bare word asks of one column. None if it cannot be there."""
    if isinstance(column, TextColumn):
        return Condition(column, "contains", word)
    return Condition(column, "=", word) if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", word) else None


def equality(column: Column, row: int) -> str:
    """The condition that one cell's value meets, as it would be typed."""
    value = column.text_at(row)
    return f"{spelled(column.name)} = {spelled(value)}" if value else f"{spelled(column.name)} is missing"


def spelled(text: str) -> str:
    is_plain = re.fullmatch(r"[\w.+-]+", text) and text.lower() not in ("and", "or", "contains")
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if re.fullmatch(_QUOTED, text) else text


def _condition(text: str, dataset: Dataset) -> Condition:
    found = _CONDITION.fullmatch(text.replace("\n", "\0"))
    if found is None:
        if name := next(
            (name for name in dataset.names if folded(text).startswith(f"{folded(name)} ")), None
        ):
            raise Refusal(
                f"After {quoted(name)}, type =, !=, <, <=, >, >=, contains or is missing. "
                "To look for the text itself, put it in quotation marks."
            )
        return Condition(None, "contains", _unquoted(text))
    column = dataset.columns[find_name(dataset.names, _unquoted(found["column"]), "column")]
    test = " ".join(found["test"].lower().split())
    test, value = _SPELLINGS.get(test, test), _unquoted(found["value"]).replace("\0", "\n")
    if test.endswith("missing"):
        return Condition(column, test, "")
    if not value:
        raise Refusal(f"Type a value after {found['test']}.")
    if test != "contains" and (other := _column_meant(found["value"], column, dataset)):
        for each in (column, other):
            _check_order(each, test)
        return Condition(column, test, value, other)
    _check_order(column, test)
    if isinstance(column, NumberColumn):
        if test == "contains":
            raise Refusal(f"{quoted(column.name)} holds numbers. Use =, !=, <, <=, > or >=.")
        parse_threshold(value)
    return Condition(column, test, value)


def _check_order(column: Column, test: str) -> None:
    if isinstance(column, TextColumn) and test not in ("=", "!=", "contains"):
        raise Refusal(f"{quoted(column.name)} is a category, which has no order. Use =, != or contains.")


def _column_meant(typed: str, left: Column, dataset: Dataset) -> Column | None:
    """The column that the right side names, unless it is quoted or could be a value of the left one."""
    if re.fullmatch(_QUOTED, typed) or folded(typed) not in map(folded, dataset.names):
        return None
    if isinstance(left, TextColumn) and _holds(left, typed):
        return None
    if isinstance(left, NumberColumn):
        with suppress(Refusal):
            parse_threshold(typed)
            return None
    return dataset.column(typed)


@kept_with_owner(size=4)
def _holds(column: TextColumn, value: str) -> bool:
    return bool(_matches(column, "=", value).any())


def _present(column: Column) -> Mask:
    if isinstance(column, NumberColumn):
        return ~np.isnan(column.values)
    return numbers.mask_of(column.text.is_valid())


def _compared(left: Column, test: str, right: Column) -> Mask:
    if isinstance(left, TextColumn) and isinstance(right, TextColumn):
        compare = pc.equal if test == "=" else pc.not_equal
        return numbers.mask_of(compare(pc.utf8_lower(left.text), pc.utf8_lower(right.text)))
    met: Mask = _COMPARISONS[test](_as_numbers(left), _as_numbers(right))
    return met & _present(left) & _present(right)


def _as_numbers(column: Column) -> Floats:
    """Predicted classes are text even where the label is a number. A word equals no number."""
    if isinstance(column, NumberColumn):
        return column.values
    is_number = pc.match_substring_regex(column.text, r"^-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?$")
    return np.asarray(pc.if_else(is_number, column.text, None).cast(pa.float64()).to_numpy())


def _matches(column: Column, test: str, value: str) -> Mask:
    present = _present(column)
    if test.endswith("missing"):
        return present if test == "is not missing" else ~present
    if isinstance(column, NumberColumn):
        met: Mask = _COMPARISONS[test](column.values, parse_threshold(value))
        return met & present
    lowered, wanted = pc.utf8_lower(column.text), pc.utf8_lower(value).as_py()
    if test == "contains":
        return numbers.mask_of(pc.match_substring(lowered, wanted))
    return numbers.mask_of((pc.equal if test == "=" else pc.not_equal)(lowered, wanted))
