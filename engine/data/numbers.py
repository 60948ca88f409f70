"""Numbers as spreadsheets and warehouses write them, read to the nearest float."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask

MISSING_WORDS = (
    *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "\\n"),
    *("?", "-", "--", "–", "—", "."),
    *("#n/a", "#na", "#nv", "#null!", "#div/0!", "#value!", "#num!", "#ref!", "#name?"),
)
"""In lower case. They mean missing among numbers only; in text they are values."""

_SAMPLE = 1000
_SPACERS = " '’\u00a0\u202f\u2009"


def _pattern(decimal: str) -> str:
    thousands, point = ("," if decimal == "." else r"\."), re.escape(decimal)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:{thousands}[0-9]{{3}})+|(?:[{_SPACERS}][0-9]{{3}})+))"
    number = rf"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+−-]?[0-9]+|[{_SPACERS}]?%)?"
    return rf"^[+−-]?(?:{number}|[iI][nN][fF](?:[iI][nN][iI][tT][yY])?|∞)$"


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_EITHER = re.compile("|".join(_PATTERNS.values()))


def is_number(cell: str) -> bool:
    """Whether one cell is a number, under either decimal mark.

    >>> [is_number(cell) for cell in ("1 234,5", "90%", "-inf", "1.2.3", "NA")]
    [True, True, True, False, False]
    """
    return bool(_EITHER.match(cell))


def is_missing_word(cell: str) -> bool:
    return cell.lower() in MISSING_WORDS


def mask_of(flags: pa.ChunkedArray) -> Mask:
    """Arrow's booleans as NumPy's, with null as False."""
    return np.asarray(pc.fill_null(flags, False).to_numpy(zero_copy_only=False), dtype=bool)


def raw_bytes(text: pa.ChunkedArray) -> Iterator[bytes]:
    return (buffer.to_pybytes() for chunk in text.chunks if (buffer := chunk.buffers()[2]))


def holds(text: pa.ChunkedArray, *needles: bytes) -> bool:
    """Whether any cell might hold one of these bytes: a scan of the raw text, far quicker than by cell."""
    return any(needle in raw for raw in raw_bytes(text) for needle in needles)


def blanked(text: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.if_else(where, None, text) if pc.any(where).as_py() else text


def without_missing_words(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return blanked(text, pc.is_in(pc.ascii_lower(text), pa.array(MISSING_WORDS)))


def first_values(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The first cells that are not missing, on which cheap guesses are made."""
    head = without_missing_words(text[:_SAMPLE]).drop_null()
    if len(head) or len(text) <= _SAMPLE:
        return head
    return without_missing_words(text).drop_null()[:_SAMPLE]


def fits(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    return pc.match_substring_regex(text, _PATTERNS[decimal])


def evident_mark(text: pa.ChunkedArray) -> str | None:
    """The decimal mark that the cells themselves show. `0,5` shows one; `12` and `1,234` do not."""
    as_point, as_comma = (pc.sum(fits(text, mark)).as_py() or 0 for mark in ".,")
    if as_point == as_comma:
        return None
    return "." if as_point > as_comma else ","


def parse(text: pa.ChunkedArray, decimal: str) -> tuple[Floats, Mask | None]:
    """The numbers, NaN elsewhere; and the cells that are neither numbers nor missing, if any.

    >>> parse(pa.chunked_array([["1.234,5", "7%", "NA", "high"]]), ",")
    (array([1.2345e+03, 7.0000e-02,        nan,        nan]), array([False, False, False,  True]))
    """
    parts = [_parse_chunk(chunk, decimal) for chunk in text.chunks]
    values = np.concatenate([np.empty(0), *(values for values, _ in parts)])
    strays = np.concatenate(
        [np.zeros(0, dtype=bool), *(np.zeros(len(v), dtype=bool) if s is None else s for v, s in parts)]
    )
    strays[doubtful := _lone_thousands(text, values, decimal)] = True
    values[doubtful] = np.nan
    return values, strays if strays.any() else None


def _lone_thousands(text: pa.ChunkedArray, values: Floats, decimal: str) -> Ints:
    """Among 0,9 and 0,2, the cell 1.125 is more likely a slip than a thousand."""
    rows = np.flatnonzero(np.abs(values) >= 1000)
    if not len(rows) or len(rows) > len(values) / 2:
        return rows[:0]
    others = np.delete(values, rows)
    if np.fmax.reduce(np.abs(others)) >= 10 or not np.any(others > np.floor(others)):
        return rows[:0]
    thousands = re.escape(".,".replace(decimal, ""))
    return rows[mask_of(pc.match_substring_regex(text.take(rows), f"^[+-]?[0-9]+{thousands}[0-9]{{3}}$"))]


def _parse_chunk(text: pa.Array, decimal: str) -> tuple[Floats, Mask | None]:
    if decimal == "." and (values := _cast_plain(text)) is not None:
        return values, None
    text = without_missing_words(text)
    if decimal == "." and (values := _cast_plain(text)) is not None:
        return values, None
    strays = pc.invert(fits(text, decimal))
    plain = pc.replace_substring_regex(blanked(text, strays), f"[{_SPACERS}{'.,'.replace(decimal, '')}]", "")
    # Moving the exponent, rather than dividing by 100, keeps 7% the very float that 0.07 is.
    for written, meant in ((",", "."), ("−", "-"), ("%", "e-2"), ("∞", "inf")):
        plain = pc.replace_substring(plain, written, meant)
    return _floats(plain), mask_of(strays) if pc.any(strays).as_py() else None


def _cast_plain(text: pa.Array) -> Floats | None:
    try:
        # Arrow is slow to fail on many cells, so a few go first.
        _floats(text[:50])
        return _floats(text)
    except pa.ArrowInvalid:
        return None


def _floats(text: pa.Array) -> Floats:
    return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False), dtype=np.float64)


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text as it is, and floats as a CSV would hold them. Arrow alone writes a barcode as 4.006e+12.

    >>> as_text(pa.chunked_array([[4006381333931.0, 0.5, np.nan]])).to_pylist()
    ['4006381333931', '0.5', None]
    """
    if cells.type == pa.string():
        return cells
    cells = blanked(cells, pc.is_nan(cells))
    is_whole = pc.and_(pc.equal(pc.floor(cells), cells), pc.less(pc.abs(cells), 2.0**53))
    whole, rest = pc.if_else(is_whole, cells, None).cast(pa.int64()), blanked(cells, is_whole)
    return pc.coalesce(whole.cast(pa.string()), rest.cast(pa.string()))


def are_codes(text: pa.ChunkedArray, values: Floats) -> bool:
    """Whether floats would lose something: the zeros of `007`, or the last digits of a long id."""
    huge = np.abs(values) >= 2**53
    if huge.any() and pc.any(pc.match_substring_regex(text.filter(huge), r"^[+-]?[0-9]+$")).as_py():
        return True
    if np.any(values[:_SAMPLE] > np.floor(values[:_SAMPLE])):
        return False
    padded = pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))
    return bool(pc.any(pc.match_substring_regex(text.filter(padded), r"^0[0-9]+$")).as_py())
