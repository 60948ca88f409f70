"""Finds and parses the columns of numbers that are written as a program writes them, many at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.data.values import numbers
from engine.data.values.pieces import end_to_end

_MAX_ROWS_LOOKED_AT = 1000
_MAX_CELLS_LOOKED_AT = 200_000
_WHOLE = "-?(0|[1-9][0-9]{0,14})"
_EXPONENT = "[eE][+-]?[0-9]+"
_MAY_BE_THOUSANDS = "^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"


@dataclass(frozen=True)
class PlainColumns:
    """What the first rows show, by position. The other rows have to bear it out."""

    whole: tuple[int, ...] = ()
    fractional: tuple[int, ...] = ()
    decimal: str = "."
    is_sure_of_decimal: bool = False
    """If so, it also holds for a column that starts with whole numbers."""


def plain_columns(
    texts: Sequence[pa.Array | pa.ChunkedArray], decimal: str | None, delimiter: str | None
) -> PlainColumns:
    """Among equally long columns. One such as 1.234 is left out if the file leaves any doubt of it.

    >>> texts = [pa.array(each) for each in (["1", "NA"], ["007", "8"], ["0,5", "2"], ["1,234", "2"])]
    >>> plain_columns(texts, None, ";")
    PlainColumns(whole=(0,), fractional=(2,), decimal=',', is_sure_of_decimal=False)
    """
    if not texts:
        return PlainColumns()
    rows = min(_MAX_ROWS_LOOKED_AT, _MAX_CELLS_LOOKED_AT // len(texts))
    head = numbers.without_missing_words(
        pc.ascii_trim_whitespace(end_to_end([each[:rows] for each in texts]))
    )
    is_missing = numbers.mask_of(head.is_null()).reshape(len(texts), -1)

    def matches(pattern: str) -> Mask:
        return numbers.mask_of(pc.match_substring_regex(head, pattern)).reshape(is_missing.shape)

    def all_are(pattern: str) -> Mask:
        return np.asarray((matches(f"^({pattern})$") | is_missing).all(axis=1) & ~is_missing.all(axis=1))

    is_whole = all_are(_WHOLE)
    is_sure = bool(decimal) or not (delimiter == ";" or matches("[0-9],[0-9]").any())
    for mark in decimal or ".,":
        is_fractional = ~is_whole & all_are(f"{_WHOLE}({_EXPONENT})?|-?[0-9]*[{mark}][0-9]+({_EXPONENT})?")
        if not is_sure:
            is_fractional &= (matches(f"[{mark}]") & ~matches(_MAY_BE_THOUSANDS)).any(axis=1)
        if is_fractional.any():
            return PlainColumns(_positions(is_whole), _positions(is_fractional), mark, is_sure)
    return PlainColumns(_positions(is_whole), (), decimal or ".", is_sure)


def plain_values(text: pa.Array, decimal: str, *, may_be_codes: bool) -> Floats | None:
    """The numbers, or None if any cell calls for a closer look, as `7%`, `007` and a long id do."""
    # Labels and flags are single digits, which need no parser.
    if may_be_codes and not text.null_count:
        digits = b"".join(numbers.raw_bytes(text))
        if len(digits) == len(text) and digits.isdigit():
            return np.frombuffer(digits, np.uint8) - np.float64(ord("0"))
    values = numbers.plain_floats(text, decimal)
    if values is None:
        text = pc.ascii_trim_whitespace(text)
        values = numbers.plain_floats(text, decimal)
    if values is None or has_huge(values) or (may_be_codes and numbers.has_leading_zeros(text)):
        return None
    return values


def has_huge(values: Floats) -> bool:
    """Whether any number is so large that it may be an id with more digits than a float holds."""
    if not max(np.fmax.reduce(values), -np.fmin.reduce(values)) >= 2**53:
        return False
    return bool(np.any(np.isfinite(values) & (np.abs(values) >= 2**53)))


def _positions(marked: Mask) -> tuple[int, ...]:
    return tuple(np.flatnonzero(marked).tolist())
