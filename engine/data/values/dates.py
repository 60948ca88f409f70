"""Dates that a file holds as text, as numbers."""

import math
import re
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, TextColumn
from engine.data.values import numbers
from engine.data.values.pieces import end_to_end, for_each_piece
from engine.formatting import quoted
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

_CLOCK = r"(?:[ T,]+(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
_ZONE = r" ?(?:z|utc|(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?)?$"
_SPELLINGS = (
    r"^(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)",
    r"^(?P<day>\d\d?)[-/. ]+(?P<month>\d\d?|[a-z]{3,9})[-/. ]+(?P<year>\d{4}|\d\d)",
    r"^(?P<month>\d\d?|[a-z]{3,9})[-/. ]+(?P<day>\d\d?)[-/., ]+(?P<year>\d{4}|\d\d)",
)
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_LOOKED_AT = 200
_UNSTATED = {"year": "1970", "month": "1", "day": "1"}
_JAVA_LETTERS = {
    "y": r"(?P<year>\d{4}|\d\d)",
    "M": r"(?P<month>1[0-2]|0?[1-9]|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*)",
    "d": r"(?P<day>3[01]|[12]\d|0?[1-9])",
    "H": r"(?P<hour>\d\d?)",
    "h": r"(?P<hour>\d\d?)",
    "m": r"(?P<minute>\d\d?)",
    "s": r"(?P<second>\d\d?)",
    "S": r"(?P<millisecond>\d{1,3})\d*",
    "a": r"(?P<half>[ap]m)",
    "E": r"[a-z]+",
    **dict.fromkeys("ZX", r"(?:z|utc|gmt|(?:gmt)?(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)"),
}


@dataclass(frozen=True, eq=False)
class Dates:
    """Dates as seconds since 1970, and whether the day and the month could be swapped."""

    seconds: Floats
    """From the start of 1970."""
    is_ambiguous: bool
    """The day and the month could be the other way round."""

    def checked(self, column: Column) -> Floats:
        """The seconds. Ambiguous dates are refused."""
        if self.is_ambiguous:
            raise Refusal(
                f"The dates in {quoted(column.name)} could have the day or the month first. "
                "Write them as 2024-03-31, or leave that column out."
            )
        return self.seconds


@weak_lru_cache(size=1)
def dates_in(column: Column, *, progress: Progress = no_progress) -> Dates | None:
    """None unless every cell is a date in one spelling, or missing."""
    if not isinstance(column, TextColumn) or not len(head := numbers.first_values(column.text)[:_LOOKED_AT]):
        return None
    declared = column.date_format and _pattern_of(column.date_format)
    possible = [declared] if declared else [f"(?i){each}{_CLOCK}{_ZONE}" for each in _SPELLINGS]
    spellings = [each for each in possible if _seconds(end_to_end([head]), each) is not None]
    if not spellings:
        return None
    found = []
    for spelling in spellings:
        pieces = for_each_piece(partial(_seconds, spelling=spelling), column.text, progress)
        known = [each for each in pieces if each is not None]
        if len(known) == len(pieces):
            found.append(np.concatenate(known))
    if not found:
        return None
    return Dates(frozen(found[0]), not np.array_equal(found[0], found[-1], equal_nan=True))


def first_non_date(cells: pa.ChunkedArray, date_format: str) -> int | None:
    """The first row that is not spelled as a SimpleDateFormat says. With rare letters in it, none is.

    >>> first_non_date(pa.chunked_array([["31.01.24", None, "01.31.24"]]), "dd.MM.yy")
    2
    """
    pattern = _pattern_of(date_format)
    is_odd = pc.invert(pc.match_substring_regex(cells, pattern)) if pattern else cells.is_valid()
    return row if (row := pc.index(is_odd, True).as_py()) >= 0 else None


def _pattern_of(date_format: str) -> str | None:
    pieces = []
    for found in re.finditer(r"'(?P<quoted>[^']*)'|(?P<letter>[A-Za-z])(?P=letter)*|.", date_format):
        if found["letter"] is None:
            literal = found[0] if found["quoted"] is None else found["quoted"] or "'"
            pieces.append(re.escape(literal))
        elif (piece := _JAVA_LETTERS.get(found["letter"])) and piece not in pieces:
            pieces.append(piece)
        else:
            return None
    return f"(?i)^{''.join(pieces)}$" if any("?P<" in piece for piece in pieces) else None


def date_text(seconds: float) -> str:
    """
    >>> date_text(0), date_text(86_460)
    ('1970-01-01', '1970-01-02 00:01:00')
    """
    return str(np.datetime64(int(seconds // 1), "s")).replace("T", " ").removesuffix(" 00:00:00")


def _seconds(text: pa.Array, spelling: str) -> Floats | None:
    """None unless each cell is so spelled, or missing. Dates repeat, so each is worked out once."""
    encoded = text.dictionary_encode(null_encoding="encode")
    cells = numbers.without_missing_words(encoded.dictionary)
    parts = pc.extract_regex(cells, spelling)
    if parts.null_count > cells.null_count:
        return None
    parts = parts.drop_null()
    is_there = numbers.mask_of(cells.is_valid())

    def text_of(name: str) -> pa.Array:
        if name in parts.type.names:
            return pc.struct_field(parts, name)
        return pa.repeat(_UNSTATED.get(name, ""), len(parts))

    def number(name: str) -> Floats:
        """0 for a name of a month, and where there is nothing."""
        own = text_of(name)
        is_blank = pc.or_(pc.equal(own, ""), pc.ascii_is_alpha(own))
        return np.asarray(numbers.blanked(own, is_blank).cast(pa.float64()).fill_null(0).to_numpy())

    named = pc.index_in(pc.utf8_slice_codeunits(pc.utf8_lower(text_of("month")), 0, 3), pa.array(_MONTHS))
    year = number("year")
    month = number("month") + pc.fill_null(named, -1).to_numpy() + 1
    day = number("day")
    year = year + np.where(year >= 100, 0, np.where(year < 69, 2000, 1900))
    start = ((year - 1970) * 12 + month - 1).astype(np.int64).astype("datetime64[M]")
    first, after = (
        (start + np.timedelta64(months, "M")).astype("datetime64[D]").astype(np.float64) for months in (0, 1)
    )
    if np.any((month < 1) | (month > 12) | (day < 1) | (day > after - first)):
        return None
    half = pc.utf8_lower(text_of("half"))
    hour = np.where(
        numbers.mask_of(pc.equal(half, "")),
        number("hour"),
        number("hour") % 12 + 12 * numbers.mask_of(pc.equal(half, "pm")),
    )
    zone = number("zone") * 60 + np.copysign(number("zone_minute"), number("zone"))
    minutes = ((first + day - 1) * 24 + hour) * 60 + number("minute") - zone
    seconds = np.full(len(cells), np.nan)
    seconds[is_there] = minutes * 60 + number("second") + number("millisecond") / 1000
    return np.asarray(seconds[encoded.indices.to_numpy()])


def begins_with_dates(column: Column) -> bool:
    """Whether a column's first cells are dates. Unlike `dates_in`, it takes no time on a long one."""
    if not isinstance(column, TextColumn):
        return False
    head = pa.chunked_array([numbers.first_values(column.text)[:_LOOKED_AT]], pa.string())
    return dates_in(TextColumn(column.name, head, date_format=column.date_format)) is not None


def typed_period(text: str) -> tuple[float, float] | None:
    """The seconds from which, and before which, a typed date lasts: a whole day unless it has a time.

    None if the text is no date, or could be two.

    >>> typed_period("1970-01-02"), typed_period("03/04/2024")
    ((86400.0, 172800.0), None)
    """
    dates = dates_in(TextColumn("", pa.chunked_array([[text.strip()]])))
    if dates is None or dates.is_ambiguous or np.isnan(start := float(dates.seconds[0])):
        return None
    return start, math.nextafter(start, math.inf) if ":" in text else start + 86_400
