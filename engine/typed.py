"""Numbers as people type them, read exactly."""

import math
import re
from decimal import Decimal, InvalidOperation
from fractions import Fraction

from engine.evaluation.contingency import MAX_CASES
from engine.formatting import quoted
from engine.refusal import Refusal

LARGEST_EXPONENT = 100
_MAX_DIGITS = 25
MAX_RESAMPLES = 100_000
MAX_CONFIDENCE = Fraction(9999, 10000)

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
    if bottom and any(map(str.isdigit, text)):
        divisor = _bounded(bottom[0], whole=True)
        if not divisor:
            raise Refusal(f"{quoted(text)} divides by zero.")
        return _within_range(_bounded(top, whole=True) / divisor, text)
    top = text.strip()
    if top.endswith("%"):
        return _within_range(_bounded(top[:-1], whole=False) / 100, text)
    return _bounded(top, whole=whole)


def _bounded(text: str, *, whole: bool) -> Fraction:
    number = _decimal(text, whole=whole)
    if len(number.as_tuple().digits) > _MAX_DIGITS:
        raise Refusal(f"{quoted(text)} has more than {_MAX_DIGITS} digits.")
    # The exponent is looked at first, since 1e999999999 would take minutes to write out.
    if number.is_infinite() or (number and abs(number.adjusted()) > LARGEST_EXPONENT):
        raise _out_of_range(text)
    return _within_range(Fraction(number) if number else Fraction(0), text)


def is_within_range(number: Fraction) -> bool:
    """Whether a number is 0, or neither too small nor too large to work with."""
    return not number or Fraction(1, 10**LARGEST_EXPONENT) <= abs(number) <= 10**LARGEST_EXPONENT


def _within_range(number: Fraction, text: str) -> Fraction:
    if not is_within_range(number):
        raise _out_of_range(text)
    return number


def _out_of_range(text: str) -> Refusal:
    return Refusal(f"{quoted(text)} is outside the range 1e-{LARGEST_EXPONENT} to 1e{LARGEST_EXPONENT}.")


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


def parse_share(text: str) -> Fraction:
    """A share from 0 to 1, such as `90%` or `0.9`."""
    share = _exact(text)
    if not 0 <= share <= 1:
        raise Refusal(f"A share lies from 0 to 1, and {quoted(text)} does not. Write 90% or 0.9.")
    return share


def parse_resamples(text: str) -> int:
    """A number of resamples, up to the limit."""
    resamples = parse_count(text)
    if resamples > MAX_RESAMPLES:
        raise Refusal(f"The limit is {MAX_RESAMPLES:,} resamples. Take fewer, or 0 for none.")
    return resamples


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


def parse_seed(text: str) -> int:
    """A seed, which is a whole number from 0."""
    return parse_count(text, "A seed")


def parse_count(text: str, noun: str = "A count") -> int:
    """
    >>> parse_count("3,680"), parse_count("2e9")
    (3680, 2000000000)
    """
    count = _exact(text, whole=True)
    if count.denominator != 1 or not 0 <= count <= MAX_CASES:
        raise Refusal(f"{noun} is a whole number from 0 to {MAX_CASES:,}, and {quoted(text)} is not.")
    return int(count)


def parse_whole(least: int, most: int, text: str) -> int:
    """A whole number within a range."""
    number = _exact(text, whole=True)
    if number.denominator != 1 or not least <= number <= most:
        raise Refusal(f"Type a whole number from {least:,} to {most:,}. {quoted(text)} is not one.")
    return int(number)


def parse_between(least: float, most: float, text: str) -> float:
    """A number within a range."""
    number = float(_exact(text))
    if not least <= number <= most:
        raise Refusal(f"Type a number from {least:g} to {most:g}. {quoted(text)} is not one.")
    return number


def parse_finite(text: str) -> float:
    """Any finite number, as a float."""
    return float(parse_signed(text))


def parse_weight(text: str) -> Fraction:
    """A number that is not negative."""
    weight = _exact(text)
    if weight < 0:
        raise Refusal(f"It cannot be negative, and {quoted(text)} is.")
    return weight


def parse_signed(text: str) -> Fraction:
    """Any finite number, exactly."""
    return _exact(text)


def parse_support(text: str) -> Fraction | int:
    """A number of baskets, or their share.

    >>> parse_support("12"), parse_support("1%"), parse_support("0.5")
    (12, Fraction(1, 100), Fraction(1, 2))
    """
    is_count = re.fullmatch(r"[1-9][\d\s,]*", text.strip()) and not re.search(r",\d{1,2}$", text.strip())
    return parse_count(text) if is_count else parse_share(text)


def parse_confidence(text: str) -> Fraction | None:
    """A confidence from 50% up to but not 100%, or None for `none`.

    >>> parse_confidence("90%"), parse_confidence("None")
    (Fraction(9, 10), None)
    """
    if text.strip().lower() in ("none", "off"):
        return None
    confidence = _exact(text)
    if not Fraction(1, 2) <= confidence <= MAX_CONFIDENCE:
        raise Refusal(
            f"A confidence lies from 50% to 99.99%, and {quoted(text)} does not. Write 95%, or none."
        )
    return confidence
