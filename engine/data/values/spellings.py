"""Which cells are one class or item. `1` and `1.0` are; `1.1` and `1.10`, or `7` and `007`, are not."""

import re
import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.cache import weak_lru_cache
from engine.data.dataset import Column, NumberColumn, normalize_name
from engine.formatting import shortest
from engine.learning.features import Codes

PLAIN_NUMBER = re.compile(r"[+-]?(0|[1-9][0-9]*)(\.[0-9]*)?")
_TRAILING_ZEROS = re.compile(r"\s*[+-]?[0-9]*[.,][0-9]*[1-9](0+)\s*")


def canonical(text: str) -> str:
    """The name of the class that a cell holds.

    >>> [canonical(text) for text in ("1.0", "+2", "-0.00", "1.10", "007")]
    ['1', '2', '0', '1.10', '007']
    """
    if not PLAIN_NUMBER.fullmatch(text):
        return unicodedata.normalize("NFC", text)
    whole, _, fraction = text.removeprefix("+").partition(".")
    if fraction.strip("0"):
        return f"{whole}.{fraction}"
    return "0" if whole == "-0" else whole


def caseless(text: str) -> str:
    """The key that spellings share if they differ only by letter case."""
    return normalize_name(canonical(text))


def by_value(text: str) -> str:
    """What is left of a name once another program has read it as a number and written it again.

    >>> by_value("1.10"), by_value("100"), by_value("Aa")
    ('1.1', '100', 'Aa')
    """
    name = canonical(text)
    return name.rstrip("0") if "." in name and PLAIN_NUMBER.fullmatch(name) else name


def spellings_in(column: Column) -> tuple[list[str], Codes]:
    """The names of a column's values, which may repeat, and each row's position among them.

    That is one past the end where the value is missing.
    """
    distinct, codes = _encoded(column.arrow())
    if not isinstance(column, NumberColumn):
        normalised = _unchanged if column.is_exact else canonical
        return [normalised(text) for text in distinct.to_pylist()], codes
    values = distinct.to_numpy()
    if column.written is None or np.all(values == np.floor(values)):
        return [shortest(value) for value in values.tolist()], codes
    is_there = pa.array(~np.isnan(column.values))
    texts, codes = _encoded(pc.if_else(is_there, column.as_written(0, len(codes)), None))
    values = np.empty(len(texts) + 1)
    values[codes] = column.values
    return list(map(_with_trailing_zeros, values.tolist(), texts.to_pylist())), codes


@weak_lru_cache(size=1)
def are_codes_by_zeros(column: NumberColumn) -> bool:
    """Whether two of its cells differ only as 1.1 and 1.10 do."""
    if column.written is None:
        return False
    texts = column.as_written(0, len(column.values)).filter(~np.isnan(column.values))
    if pc.count_distinct(texts).as_py() == pc.count_distinct(column.arrow()).as_py():
        return False
    names = set(spellings_in(column)[0])
    return len(set(map(by_value, names))) < len(names)


def _unchanged(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _with_trailing_zeros(value: float, written: str) -> str:
    name = shortest(value)
    zeros = _TRAILING_ZEROS.fullmatch(written)
    return name + zeros[1] if zeros and "." in name and "e" not in name else name


def _encoded(cells: pa.ChunkedArray) -> tuple[pa.Array, Codes]:
    in_chunks = cells.dictionary_encode()
    encoded = in_chunks.chunk(0) if in_chunks.num_chunks == 1 else in_chunks.combine_chunks()
    distinct = encoded.dictionary
    places = encoded.indices
    return distinct, (places.fill_null(len(distinct)) if places.null_count else places).to_numpy()
