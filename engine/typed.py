"""Numbers as people type them, read exactly."""

import math
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from engine.evaluation.contingency import MOST_CASES
from engine.formatting import quoted
from engine.refusal import Refusal

LARGEST_EXPONENT = 100

_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def _decimal(text: str, *, whole: bool = False) -> Decimal:
    plain = re.sub(r"(?<=\d)\s(?=\d{3}(\D|$))", "", text.strip()).replace("−", "-").replace("∞", "inf")
    if _GROUPED.fullmatch(plain):
        if not whole and plain.count(",") == 1 and "." not in plain:
            readings = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
            raise Refusal(f"{quoted(plain)} could mean {readings}. Type one of those.")
        plain = plain.replace(",", "")
    try:
        number = Decimal(plain.replace(",", "."))
    except InvalidOperation:
        number = Decimal("nan")
    if number.is_nan():
        raise Refusal(f"{quoted(text.strip())} is not a number." if plain else "Type a number.")
    return number


def _exact(text: str, *, whole: bool = False) -> Fraction:
    """A decimal, a percentage, or a ratio such as `1/3` or `1 in 300`."""
    top, *bottom = re.split(r"/|\s+in\s+", text.strip(), maxsplit=1)
    if bottom:
        divisor = _bounded(bottom[0], whole=True)
        if not divisor:
            raise Refusal(f"{quoted(text)} divides by zero.")
        return _bounded(top, whole=True) / divisor
    if top.endswith("%"):
        return _bounded(top[:-1], whole=False) / 100
    return _bounded(top, whole=whole)


def _bounded(text: str, *, whole: bool) -> Fraction:
    number = _decimal(text, whole=whole)
    if number.is_infinite() or (number and abs(number.adjusted()) > LARGEST_EXPONENT):
        raise Refusal(f"{quoted(text)} is outside the range 1e-{LARGEST_EXPONENT} to 1e{LARGEST_EXPONENT}.")
    return Fraction(number) if number else Fraction(0)


def parse_cost(text: str) -> Fraction:
    """
    >>> parse_cost("0.1"), parse_cost("1,000,000"), parse_cost("2,5")
    (Fraction(1, 10), Fraction(1000000, 1), Fraction(5, 2))
    """
    cost = _exact(text)
    if cost < 0:
        raise Refusal(f"A cost cannot be negative, and {quoted(text)} is.")
    return cost


def parse_prevalence(text: str) -> Fraction:
    """
    >>> parse_prevalence("2%") == parse_prevalence("0.02") == parse_prevalence("1 in 50")
    True
    """
    share = _exact(text)
    if not 0 < share < 1:
        raise Refusal(
            f"A prevalence lies above 0 and below 1, and {quoted(text)} does not. Write 2%, 0.02 or 1 in 50."
        )
    return share


def parse_threshold(text: str) -> float:
    """
    >>> parse_threshold("0,5"), parse_threshold("7%"), parse_threshold("-inf")
    (0.5, 0.07, -inf)
    """
    if text.strip().endswith("%"):
        return float(_exact(text))
    number = _decimal(text)
    if math.isinf(float(number)) and number.is_finite():
        raise Refusal(f"{quoted(text)} is too large for a threshold.")
    return float(number)


def parse_count(text: str) -> int:
    """
    >>> parse_count("3,680"), parse_count("2e9")
    (3680, 2000000000)
    """
    count = _exact(text, whole=True)
    if count.denominator != 1 or not 0 <= count <= MOST_CASES:
        raise Refusal(f"A count is a whole number from 0 to {MOST_CASES:,}, and {quoted(text)} is not.")
    return int(count)
