"""Filters as people type them: `age > 50 and site = C`, or a word to look for."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc

from engine.arrays import Mask
from engine.data import numbers
from engine.data.dataset import Column, Dataset, NumberColumn, find_name, folded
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
    rows = np.full(dataset.rows, not alternatives)
    for conditions in alternatives:
        rows |= np.logical_and.reduce([_meeting(condition, dataset) for condition in conditions])
    return rows


def _meeting(condition: Condition, dataset: Dataset) -> Mask:
    if condition.column is not None:
        return _matches(condition.column, condition.test, condition.value)
    anywhere = np.zeros(dataset.rows, dtype=bool)
    for column in dataset.columns:
        if not isinstance(column, NumberColumn):
            anywhere |= _matches(column, "contains", condition.value)
        elif re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", condition.value):
            anywhere |= _matches(column, "=", condition.value)
    return anywhere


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
    if isinstance(column, NumberColumn):
        if test == "contains":
            raise Refusal(f"{quoted(column.name)} holds numbers. Use =, !=, <, <=, > or >=.")
        parse_threshold(value)
    elif test not in ("=", "!=", "contains"):
        raise Refusal(f"{quoted(column.name)} is a category, which has no order. Use =, != or contains.")
    return Condition(column, test, value)


def _matches(column: Column, test: str, value: str) -> Mask:
    present = (
        ~np.isnan(column.values)
        if isinstance(column, NumberColumn)
        else numbers.mask_of(column.text.is_valid())
    )
    if test.endswith("missing"):
        return present if test == "is not missing" else ~present
    if isinstance(column, NumberColumn):
        met: Mask = _COMPARISONS[test](column.values, parse_threshold(value))
        return met & present
    lowered, wanted = pc.utf8_lower(column.text), pc.utf8_lower(value).as_py()
    if test == "contains":
        return numbers.mask_of(pc.match_substring(lowered, wanted))
    return numbers.mask_of((pc.equal if test == "=" else pc.not_equal)(lowered, wanted))
