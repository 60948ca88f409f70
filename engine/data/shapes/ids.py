"""The columns that name cases, and the rows that they pair."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.data import vocabulary
from engine.data.dataset import Column, NumberColumn, name_words
from engine.data.values import numbers
from engine.data.values.pieces import CELLS_AT_ONCE, for_each_piece, in_one_piece
from engine.progress import Progress, no_progress
from engine.threads import in_parallel

_LOOKED_AT = 1000
_MAX_SPREAD = 4
_MAX_HASHED_AT_ONCE = 1_500_000


def is_named_as_id(column: Column) -> bool:
    """As `row_ids`, `PassengerId` or `userid` is, or the unnamed first column of R and pandas."""
    ends_in_id = re.search(r"(?<!val|.pa|.gr)id$", column.name.casefold())
    return bool(name_words(column) & vocabulary.ID or ends_in_id or column.name == "column 1")


def could_be_id(column: Column) -> bool:
    """A column of fractions names no cases."""
    if not isinstance(column, NumberColumn):
        return True
    first = column.values[:_LOOKED_AT]
    return not np.any(first > np.floor(first))


def id_codes(column: Column, progress: Progress = no_progress) -> Ints:
    """A number for each row's id, counted from 0 in order of appearance, or −1 where it has none."""
    return _codes(column.arrow(), progress)


def _codes(ids: pa.ChunkedArray, progress: Progress) -> Ints:
    if ids.type != pa.string() and (places := _dense_places(ids.to_numpy())) is not None:
        return in_order_of_appearance(places, progress)
    if len(ids) <= _MAX_HASHED_AT_ONCE or pc.count_distinct(ids[:CELLS_AT_ONCE]).as_py() < _LOOKED_AT:
        return _encoded(ids)
    # Equal ids share a checksum, so each checksum's rows can be hashed apart, and Cancel is heard between.
    checksums = np.concatenate(for_each_piece(_checksums, ids, progress))
    groups = np.split(np.argsort(checksums, kind="stable"), np.cumsum(np.bincount(checksums))[:-1])
    whole = in_one_piece(ids)
    first_rows = np.empty(len(ids), dtype=np.int64)

    def find_first_rows(rows: Ints) -> None:
        codes = _encoded(pa.chunked_array([whole.take(rows)]))
        first_rows[rows] = np.append(rows[first_row_of_each(codes)], -1)[codes]

    in_parallel(find_first_rows, filter(len, groups), progress)
    return _numbered(first_rows, progress)


def _encoded(ids: pa.ChunkedArray) -> Ints:
    return np.asarray(
        ids.dictionary_encode().combine_chunks().indices.fill_null(-1).to_numpy(), dtype=np.int64
    )


def _checksums(ids: pa.Array) -> NDArray[np.uint8]:
    """The sum of each one's bytes. A missing one's may be anything."""
    if ids.type != pa.string():
        content = ids.to_numpy(zero_copy_only=False).view(np.uint8)
        lengths = np.full(len(ids), 8)
    else:
        text = ids.fill_null("")
        content = np.frombuffer(b"".join(numbers.raw_bytes(text)), np.uint8)
        lengths = pc.binary_length(text).to_numpy()
    totals = np.append(np.uint8(0), np.cumsum(content, dtype=np.uint8))
    return np.asarray(np.diff(totals[np.append(0, np.cumsum(lengths))]))


def _dense_places(values: Floats) -> Ints | None:
    """Whole numbers less the least, if they lie so close that an array can stand in for a hash table."""
    low = float(values.min())
    if not float(values.max()) - low < _MAX_SPREAD * len(values):
        return None
    places = (values - low).astype(np.int64)
    return places if np.array_equal(places + low, values) else None


def in_order_of_appearance(keys: Ints, progress: Progress = no_progress) -> Ints:
    """Codes from 0 for keys that are not negative."""
    if keys.max() >= _MAX_SPREAD * len(keys):
        return _encoded(pa.chunked_array([keys]))
    progress(0)
    first_rows = first_row_of_each(keys)
    progress(0)
    return _numbered(first_rows[keys], progress)


def _numbered(first_rows: Ints, progress: Progress) -> Ints:
    """Each row's code, from the first row that has its id. −1 stays."""
    progress(1)
    codes = np.append(np.cumsum(first_rows == np.arange(len(first_rows))) - 1, -1)
    progress(1)
    return np.asarray(codes[first_rows])


def first_repeat(codes: Ints) -> tuple[int, int] | None:
    """The first two rows that share a code. −1 is no code."""
    if codes.max() + 1 == len(codes):
        return None
    rows = np.flatnonzero(codes >= 0)
    first = first_row_of_each(codes)
    again = rows[first[codes[rows]] != rows]
    return (int(first[codes[again[0]]]), int(again[0])) if len(again) else None


def first_row_of_each(codes: Ints) -> Ints:
    """The first row of each code, or −1 for a code that no row has."""
    first = np.full(int(codes.max(initial=-1)) + 2, -1)
    first[codes[::-1]] = np.arange(len(codes))[::-1]
    return first[:-1]


def shared_codes(theirs: Column, ours: Column, progress: Progress) -> tuple[Ints, Ints]:
    """The codes of two files' ids, counted from 0 in the first, and then on through the second."""
    first, second = _comparable(theirs, ours)
    codes = _codes(pa.chunked_array([*first.chunks, *second.chunks]), progress)
    return codes[: len(first)], codes[len(first) :]


def _comparable(one: Column, other: Column) -> tuple[pa.ChunkedArray, pa.ChunkedArray]:
    """Two files' ids, in one type. A spreadsheet may have saved one file's `007` as 7."""
    if isinstance(one, NumberColumn) == isinstance(other, NumberColumn):
        return one.arrow(), other.arrow()

    def as_text(column: Column) -> pa.ChunkedArray:
        text = numbers.as_text(column.arrow())
        plain = pc.replace_substring_regex(text, r"^0*([0-9]+)(\.0+)?$", r"\1")
        return plain if pc.count_distinct(plain) == pc.count_distinct(text) else text

    return as_text(one), as_text(other)
