"""The one language of filters: `age > 50 and not (site = C or note contains urgent)`.

The parser knows no data. It gives a tree of tests, and the caller says what each test means: for a table's
rows in `row_filters`, and for rules in their own feature.
"""

import operator
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

from engine.arrays import Mask
from engine.formatting import quoted
from engine.refusal import Refusal

COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "<=": operator.le,
    ">=": operator.ge,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}
MAX_NESTED = 50
_SPELLINGS = {"≤": "<=", "≥": ">=", "≠": "!=", "<>": "!=", "==": "="}
_KEYWORDS = ("and", "or", "not", "contains")
_QUOTED = r'"(?:[^"]|"")*"'
_OPERATOR = r"<=|>=|!=|<>|==|[<>=≤≥≠]|\bcontains\b|\bis\s+(?:not\s+)?missing$"
_TEST = re.compile(
    rf'(?P<name>{_QUOTED}|[^"]+?)\s*(?P<operator>{_OPERATOR})\s*(?P<value>.*)', re.IGNORECASE | re.DOTALL
)
_WITHIN_A_TEST = re.compile(rf"{_QUOTED}|(?P<bracket>[][()])|(?P<joint>\s(?:and|or)(?=\s|$))", re.IGNORECASE)


@dataclass(frozen=True)
class Predicate:
    """One test, such as `age > 50`, or bare words to look for."""

    text: str
    """All of it, as typed."""
    name: str = ""
    operator: str = ""
    """A key of `COMPARISONS`, `contains`, `is missing` or `is not missing`. Empty for bare words."""
    value: str = ""
    is_quoted: bool = False
    """The value stood in quotation marks, so it names no column."""


@dataclass(frozen=True)
class Not:
    """Holds where its operand does not."""

    operand: "Filter"


@dataclass(frozen=True)
class And:
    """Holds where all of its operands do."""

    operands: tuple["Filter", ...]


@dataclass(frozen=True)
class Or:
    """Holds where any of its operands does."""

    operands: tuple["Filter", ...]


Filter = Predicate | Not | And | Or


def parse_filter(text: str) -> Filter | None:
    """The tree of a filter, or None if it is empty. `not` binds most tightly, then `and`, then `or`.

    >>> tree = parse_filter("a or b and not (c == 1)")
    >>> [type(each).__name__ for each in tree.operands], [each.operator for each in predicates_in(tree)]
    (['Predicate', 'And'], ['', '', '='])
    """
    parser = _Parser(text)
    tree = parser.alternatives(depth=0)
    if rest := parser.rest():
        raise Refusal(
            f"Type “and” or “or” before {quoted(rest)}. If the bracket is part of a name, "
            "put that in quotation marks."
        )
    return tree


def predicates_in(tree: Filter | None) -> Iterator[Predicate]:
    """Every test of a filter, from left to right."""
    match tree:
        case Predicate():
            yield tree
        case Not(operand):
            yield from predicates_in(operand)
        case And(operands) | Or(operands):
            for each in operands:
                yield from predicates_in(each)


def evaluate_filter(tree: Filter, meeting: Callable[[Predicate, bool], Mask], *, holds: bool = True) -> Mask:
    """Where a filter is true or, without `holds`, where it is false.

    `meeting(test, holds)` gives the same for one test. As in SQL, a test of a missing value can be neither.
    """
    if isinstance(tree, Predicate):
        return meeting(tree, holds)
    if isinstance(tree, Not):
        return evaluate_filter(tree.operand, meeting, holds=not holds)
    join = operator.and_ if isinstance(tree, And) == holds else operator.or_
    return reduce(join, (evaluate_filter(each, meeting, holds=holds) for each in tree.operands))


def narrowed(text: str, condition: str) -> str:
    """A filter that keeps only what also meets a further condition.

    >>> narrowed("a or b", "c"), narrowed("a and b", "c"), narrowed("", "c")
    ('(a or b) and c', 'a and b and c', 'c')
    """
    tree = parse_filter(text)
    if tree is None:
        return condition
    return f"({text}) and {condition}" if isinstance(tree, Or) else f"{text} and {condition}"


def spelled(text: str) -> str:
    """A name or a value as it is typed in a filter: in quotation marks, unless it is a plain word."""
    is_plain = re.fullmatch(r"[\w.+-]+", text) and text.lower() not in _KEYWORDS
    return text if is_plain else '"' + text.replace('"', '""') + '"'


class _Parser:
    """Recursive descent. A last `and`, `or` or quotation mark is passed over, as still being typed."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._place = 0

    def rest(self) -> str:
        return self._text[self._place :].strip()

    def alternatives(self, depth: int) -> Filter | None:
        operands = [self._conjunction(depth)]
        while self._take(r"or(?=[\s(]|$)"):
            operands.append(self._conjunction(depth))
        return _joined(Or, operands)

    def _conjunction(self, depth: int) -> Filter | None:
        operands = [self._operand(depth)]
        while self._take(r"and(?=[\s(]|$)"):
            operands.append(self._operand(depth))
        return _joined(And, operands)

    def _operand(self, depth: int) -> Filter | None:
        is_negated = False
        while self._take(r"not(?=\s+\S|\()"):
            is_negated = not is_negated
        operand = self._group(depth + 1) if self._take(r"\(") else self._predicate(is_in_brackets=depth > 0)
        return Not(operand) if is_negated and operand else operand

    def _group(self, depth: int) -> Filter | None:
        if depth > MAX_NESTED:
            raise Refusal(f"The limit is {MAX_NESTED} brackets within one another.")
        tree = self.alternatives(depth)
        if not self._take(r"\)"):
            raise Refusal(
                "A bracket is not closed. If it is part of a name or a value, put that in quotation marks."
            )
        return tree

    def _predicate(self, *, is_in_brackets: bool) -> Predicate | None:
        """It runs up to a joint, or to a closing bracket that is not its own, as that of `price (net)` is."""
        start = self._place
        end = len(self._text)
        own_brackets = 0
        for found in _WITHIN_A_TEST.finditer(self._text, start):
            if found["joint"] or (found["bracket"] == ")" and is_in_brackets and not own_brackets):
                end = found.start()
                break
            if found["bracket"]:
                own_brackets = max(0, own_brackets + (1 if found["bracket"] in "([" else -1))
        self._place = end
        text = self._text[start:end].strip()
        return _predicate(text) if text not in ("", '"') else None

    def _take(self, pattern: str) -> bool:
        found = re.compile(rf"\s*{pattern}", re.IGNORECASE).match(self._text, self._place)
        if found:
            self._place = found.end()
        return found is not None


def _joined(kind: type[And] | type[Or], operands: list[Filter | None]) -> Filter | None:
    present = tuple(each for each in operands if each)
    return kind(present) if len(present) > 1 else next(iter(present), None)


def _predicate(text: str) -> Predicate:
    found = _TEST.fullmatch(text)
    if found is None:
        return Predicate(text, value=_unquoted(text), is_quoted=_is_quoted(text))
    typed = " ".join(found["operator"].lower().split())
    value = found["value"]
    if not _unquoted(value) and not typed.endswith("missing"):
        raise Refusal(f"Type a value after {found['operator']}.")
    return Predicate(
        text, _unquoted(found["name"]), _SPELLINGS.get(typed, typed), _unquoted(value), _is_quoted(value)
    )


def _is_quoted(text: str) -> bool:
    return re.fullmatch(_QUOTED, text) is not None


def _unquoted(text: str) -> str:
    return text[1:-1].replace('""', '"') if _is_quoted(text) else text
