"""Numbers as spreadsheets and warehouses write them, read to the nearest float."""

import re
from collections.abc import Iterator
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints, Mask
from engine.data.values.pieces import for_each_piece, mapped
from engine.formatting import shortest
from engine.progress import Progress, no_progress

MISSING_WORDS = (
    *("na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "\\n"),
    *("?", "-", "--", "–", "—", "."),
    *("#n/a", "#na", "#nv", "#n/d", "#n/b", "#getting_data"),
)
"""In lower case. They mean missing among numbers only; in text they are values."""
CURRENCY = r"\s?[$€£¥₹]\s?"

# In any of Excel's languages, as #SPILL! and #WERT!, or as LibreOffice numbers them.
_SPREADSHEET_ERROR = r"^(?:#[^#\s]{2,20}[!?]|Err:[0-9]{3})$"
_SWAPPED_MARKS = bytes.maketrans(b".,", b",.")

_SAMPLE = 1000
_CELLS_SPELLED_AT_ONCE = 1_000_000
_SPACERS = " '’\u00a0\u202f\u2009"


def _pattern(decimal: str) -> str:
    thousands = "," if decimal == "." else r"\."
    point = re.escape(decimal)
    whole = rf"(?:[0-9]+|[1-9][0-9]{{0,2}}(?:(?:{thousands}[0-9]{{3}})+|(?:[{_SPACERS}][0-9]{{3}})+))"
    number = rf"(?:{whole}(?:{point}[0-9]*)?|{point}[0-9]+)(?:[eE][+−-]?[0-9]+|[{_SPACERS}]?%)?"
    signed = rf"[+−–-]?(?:{number}|[iI][nN][fF](?:[iI][nN][iI][tT][yY])?|∞)"
    # Accountants write a negative amount as (2.56) or as 2.56-.
    return rf"^(?:{signed}|\({number}\)|{number}[−–-])$"


_PATTERNS = {mark: _pattern(mark) for mark in ".,"}
_EITHER = re.compile("|".join(_PATTERNS.values()))


def is_number(cell: str) -> bool:
    """Whether one cell is a number, under either decimal mark.

    >>> [is_number(cell) for cell in ("1 234,5", "90%", "-inf", "(2.56)", "1.2.3", "NA")]
    [True, True, True, True, False, False]
    """
    return bool(_EITHER.match(cell))


def is_missing_word(cell: str) -> bool:
    """Whether a cell stands for a missing value, as `NA` and `#DIV/0!` do."""
    return cell.lower() in MISSING_WORDS or (cell[:1] in "#E" and bool(re.match(_SPREADSHEET_ERROR, cell)))


def mask_of(flags: pa.ChunkedArray) -> Mask:
    """Arrow's booleans as NumPy's, with null as False."""
    return np.asarray(pc.fill_null(flags, False).to_numpy(zero_copy_only=False), dtype=bool)


def raw_bytes(text: pa.ChunkedArray | pa.Array) -> Iterator[bytes]:
    """The cells' bytes, end to end, chunk by chunk."""
    for chunk in text.chunks if isinstance(text, pa.ChunkedArray) else [text]:
        _, offsets, characters = chunk.buffers()
        if len(chunk) and characters:
            ends = np.frombuffer(offsets, np.int32, chunk.offset + len(chunk) + 1)
            yield characters[int(ends[chunk.offset]) : int(ends[-1])].to_pybytes()


def holds(text: pa.ChunkedArray, *needles: bytes) -> bool:
    """Whether any cell might hold one of these bytes: a scan of the raw text, far quicker than by cell."""
    # One byte is found many times more quickly than several.
    return any(needle[-1] in raw and needle in raw for raw in raw_bytes(text) for needle in needles)


def blanked(text: pa.ChunkedArray, where: pa.ChunkedArray) -> pa.ChunkedArray:
    """The text, with nulls where it is marked."""
    return pc.if_else(where, None, text) if pc.any(where).as_py() else text


def without_missing_words(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The text, with nulls for the words that stand for a missing value."""
    text = blanked(text, pc.is_in(pc.ascii_lower(text), pa.array(MISSING_WORDS, pa.string())))
    if holds(text, b"#", b"Err:"):
        text = blanked(text, pc.fill_null(pc.match_substring_regex(text, _SPREADSHEET_ERROR), False))
    return text


def first_values(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """The first cells that are not missing, on which cheap guesses are made."""
    head = without_missing_words(text[:_SAMPLE]).drop_null()
    if len(head) or len(text) <= _SAMPLE:
        return head
    return without_missing_words(text).drop_null()[:_SAMPLE]


def fits(text: pa.ChunkedArray, decimal: str) -> pa.ChunkedArray:
    """Which cells are numbers under this decimal mark."""
    # Arrow compiles the pattern for every call, which tells in a table of thousands of columns.
    if len(text) > _SAMPLE:
        return pc.match_substring_regex(text, _PATTERNS[decimal])
    distinct = text.unique().drop_null()
    fitting = [bool(re.fullmatch(_PATTERNS[decimal], cell)) for cell in distinct.to_pylist()]
    return pa.array(fitting, pa.bool_()).take(pc.index_in(text, distinct))


def evident_mark(text: pa.ChunkedArray) -> str | None:
    """The decimal mark that the cells themselves show. `0,5` shows one; `12` and `1,234` do not."""
    as_point, as_comma = (pc.sum(fits(text, mark)).as_py() or 0 for mark in ".,")
    if as_point == as_comma:
        return None
    return "." if as_point > as_comma else ","


def parse(
    text: pa.ChunkedArray, decimal: str, progress: Progress = no_progress
) -> tuple[Floats, Mask | None]:
    """The numbers, NaN elsewhere; and the cells that are neither numbers nor missing, if any.

    >>> parse(pa.chunked_array([["1.234,5", "(7)", "NA", "high"]]), ",")
    (array([1234.5,   -7. ,    nan,    nan]), array([False, False, False,  True]))
    """
    parts = for_each_piece(partial(_parse_piece, decimal=decimal), text, progress)
    values, strays = map(np.concatenate, zip(*parts, strict=True))
    for doubtful in (_lone_thousands(text, values, decimal), odd_among_percentages(text, values, progress)):
        strays[doubtful] = True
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


def odd_among_percentages(text: pa.ChunkedArray, values: Floats, progress: Progress = no_progress) -> Ints:
    """The rarer kind of cell where some have a per cent sign: among 90% and 80%, is 10 ten or a tenth?

    A few percentages among plain shares, such as 0.9 and 0.2, leave no doubt.
    """
    if not holds(text, b"%"):
        return np.empty(0, dtype=np.int64)
    has_sign = mask_of(mapped(partial(pc.match_substring, pattern="%"), text, progress))
    is_telling = np.abs(values) > 0
    signed = np.flatnonzero(has_sign & is_telling)
    bare = np.flatnonzero(~has_sign & is_telling)
    if len(bare) < len(signed):
        return bare
    sizes = np.abs(values[bare])
    return signed[:0] if np.all(sizes <= 1) and np.any(sizes < 1) else signed


def plain_floats(text: pa.Array, decimal: str) -> Floats | None:
    """The numbers, if every cell is missing or is written as a program would write it."""
    if decimal == ",":
        validity, offsets, characters = text.buffers()
        swapped = pa.py_buffer(characters.to_pybytes().translate(_SWAPPED_MARKS) if characters else b"")
        text = pa.StringArray.from_buffers(len(text), offsets, swapped, validity, offset=text.offset)
    values = _cast_plain(text)
    return _cast_plain(without_missing_words(text)) if values is None else values


def _parse_piece(text: pa.Array, decimal: str) -> tuple[Floats, Mask]:
    if (values := plain_floats(text, decimal)) is not None:
        return values, np.zeros(len(values), dtype=bool)
    text = without_missing_words(text)
    strays = pc.invert(fits(text, decimal))
    plain = pc.replace_substring_regex(blanked(text, strays), f"[{_SPACERS}{'.,'.replace(decimal, '')}]", "")
    # Moving the exponent, rather than dividing by 100, keeps 7% the very float that 0.07 is.
    for written, meant in ((",", "."), ("−", "-"), ("–", "-"), ("%", "e-2"), ("∞", "inf")):
        if holds(plain, written.encode()):
            plain = pc.replace_substring(plain, written, meant)
    if holds(plain, b"(") or pc.any(pc.ends_with(plain, "-")).as_py():
        plain = pc.replace_substring_regex(plain, r"^\(?(.*)[)-]$", r"-\1")
    return _floats(plain), mask_of(strays)


def _cast_plain(text: pa.Array) -> Floats | None:
    try:
        # Arrow is slow to fail on many cells, so a few go first.
        first = _floats(text[:50])
        return first if len(text) <= 50 else _floats(text)
    except pa.ArrowInvalid:
        return None


def _floats(text: pa.Array) -> Floats:
    return np.asarray(text.cast(pa.float64()).to_numpy(zero_copy_only=False), dtype=np.float64)


def as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text as it is, and each float as `shortest` spells it. Arrow alone writes a barcode as 4.006e+12.

    >>> as_text(pa.chunked_array([[4006381333931.0, 0.5, 1e-7, np.nan]])).to_pylist()
    ['4006381333931', '0.5', '1e-07', None]
    """
    if cells.type == pa.string():
        return cells
    values = cells.to_numpy()
    starts = range(0, len(values), _CELLS_SPELLED_AT_ONCE)
    chunks = [_spelled(values[start : start + _CELLS_SPELLED_AT_ONCE]) for start in starts]
    return pa.chunked_array(chunks, pa.string())


def _spelled(values: Floats) -> pa.Array:
    sizes = np.abs(values)
    is_whole = (values == np.floor(values)) & (sizes < 2**53)
    text = pa.array(values, mask=is_whole | np.isnan(values)).cast(pa.string())
    if is_whole.any():
        whole = pa.array(np.where(is_whole, values, 0).astype(np.int64), mask=~is_whole)
        text = pc.coalesce(text, whole.cast(pa.string()))
    # Outside this range, Arrow and Python choose differently between digits and an exponent.
    if (is_far := ~is_whole & ((sizes < 1e-4) | (sizes >= 1e10))).any():
        text = pc.replace_with_mask(text, is_far, pa.array(map(shortest, values[is_far].tolist())))
    return text


def _only_look_negative(text: pa.ChunkedArray, values: Floats) -> bool:
    """Whole numbers that are all in brackets and short or equally long, or grades such as 1, 2- and 2."""
    if holds(text, b"(") and pc.all(pc.match_substring_regex(text, r"^\([0-9]+\)$")).as_py():
        shortest_cell, longest_cell = pc.min_max(pc.binary_length(text)).as_py().values()
        return bool(shortest_cell == longest_cell or longest_cell <= len("(99)"))
    are_digits = np.isin(np.abs(values), range(10)) | np.isnan(values)
    return bool(are_digits.all() and pc.any(pc.match_substring_regex(text, "^[0-9]-$")).as_py())


def are_codes(text: pa.ChunkedArray, values: Floats) -> bool:
    """Whether floats would mislead: as for `007`, the last digits of a long id, or the area code `(212)`."""
    if _only_look_negative(text[:_SAMPLE], values[:_SAMPLE]):
        return True
    huge = np.abs(values) >= 2**53
    if huge.any() and pc.any(pc.match_substring_regex(text.filter(huge), r"^[+-]?[0-9]+$")).as_py():
        return True
    if np.any(values[:_SAMPLE] > np.floor(values[:_SAMPLE])):
        return False
    return has_leading_zeros(text)


def has_leading_zeros(text: pa.ChunkedArray | pa.Array) -> bool:
    """Whether any cell is a whole number such as `007`."""
    padded = pc.and_(pc.starts_with(text, "0"), pc.greater(pc.binary_length(text), 1))
    return bool(pc.any(pc.ascii_is_decimal(text.filter(padded))).as_py())
