"""The values that a setting can take, and how they are typed and shown."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

from engine.evaluation.contingency import MAX_CASES
from engine.formatting import Real, as_typed, shortest, typed_share
from engine.refusal import Refusal
from engine.typed import (
    LARGEST_EXPONENT,
    is_within_range,
    parse_between,
    parse_cost,
    parse_count,
    parse_finite,
    parse_seed,
    parse_share,
    parse_weight,
    parse_whole,
)

_LARGEST = 10**LARGEST_EXPONENT


@dataclass(frozen=True)
class Range:
    """The numbers from `low` to `high`, with both ends."""

    low: Real
    high: Real
    parse: Callable[[str], Any]
    write: Callable[[Any], str]

    def holds(self, value: object) -> bool:
        """Whether a number lies in the range, or else every number in a tuple. None always does."""
        if isinstance(value, tuple):
            return all(map(self.holds, value))
        if isinstance(value, Fraction) and not is_within_range(value):
            return False
        return value is None or (isinstance(value, Real | int) and bool(self.low <= value <= self.high))


SHARES = Range(0, 1, parse_share, typed_share)
COSTS = Range(0, _LARGEST, parse_cost, as_typed)
WEIGHTS = Range(0, _LARGEST, parse_weight, as_typed)
COUNTS = Range(0, MAX_CASES, parse_count, str)
SEEDS = Range(0, MAX_CASES, parse_seed, str)
FINITE = Range(-1e150, 1e150, parse_finite, shortest)


def whole_numbers(low: int, high: int) -> Range:
    """The whole numbers from `low` to `high`."""
    return Range(low, high, partial(parse_whole, low, high), str)


def real_numbers(low: float, high: float) -> Range:
    """The floats from `low` to `high`."""
    return Range(low, high, partial(parse_between, low, high), shortest)


def require(holds: object, fault: str) -> None:
    """Refuses a value that could not have been typed. `fault` says what is wrong with it."""
    if not holds:
        raise Refusal(f"{fault[0].upper()}{fault[1:]}.")
