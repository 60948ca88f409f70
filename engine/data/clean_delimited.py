"""Reads a long, clean delimited file on every core. At the first oddity it gives up, and never guesses."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from engine.data import limits, numbers
from engine.data.cells import Cells
from engine.data.layout import Layout
from engine.data.options import ReadOptions
from engine.data.text_files import TextFile
from engine.progress import Progress

PIECE_BYTES = 4 * 2**20
_WORKERS = min(os.cpu_count() or 1, 8)
_COMMON_MISSING = ("", "NA", "N/A", "#N/A", "NULL", "null", "None", "?", "\\N")


class _NotClean(Exception):
    pass


@dataclass(frozen=True)
class _Plan:
    """What the first rows say of each column. Every later piece has to bear it out."""

    layout: Layout
    encoding: str
    decimal: str
    fractional: frozenset[int] = frozenset()
    whole: frozenset[int] = frozenset()


def read_clean(file: TextFile, layout: Layout, options: ReadOptions, progress: Progress) -> Cells | None:
    is_plain = file.encoding in ("utf-8", "cp1252") and not file.is_gzipped and layout.header_line
    if not is_plain or file.size < 2 * PIECE_BYTES or layout.fields != len(layout.names):
        return None
    pieces: list[list[pa.Array]] = []
    pending: deque[Future[list[pa.Array]]] = deque()
    plan = None
    try:
        with ThreadPoolExecutor(_WORKERS) as pool:
            for piece in _pieces(file, layout):
                plan = plan or _plan(piece, _Plan(layout, file.encoding, "."), options)
                pending.append(pool.submit(_parse, piece, plan))
                if len(pending) > 2 * _WORKERS:
                    pieces.append(pending.popleft().result())
                    progress(len(pieces) * PIECE_BYTES / file.size)
            pieces += [future.result() for future in pending]
            columns = list(pool.map(_joined, zip(*pieces, strict=True)))
    except (_NotClean, pa.ArrowInvalid, UnicodeError):
        return None
    if plan is None:
        return None
    first = layout.lines_before_data + 1
    settled = replace(
        layout.settle(options, file.encoding), decimal=plan.decimal if plan.fractional else None
    )
    return Cells(layout.names, columns, np.arange(first, first + len(columns[0])), settled)


def _joined(chunks: Sequence[pa.Array]) -> pa.ChunkedArray:
    """Numbers in one piece, which NumPy can then use without a copy."""
    return pa.chunked_array(chunks if chunks[0].type == pa.string() else [pa.concat_arrays(chunks)])


def _pieces(file: TextFile, layout: Layout) -> Iterator[memoryview]:
    """The lines below the header, cut at line ends."""
    with file.path.open("rb") as raw:
        for _ in range(layout.lines_before_data):
            if b"\r" in raw.readline(limits.LONGEST_ROW).removesuffix(b"\r\n"):
                raise _NotClean
        while piece := raw.read(PIECE_BYTES):
            if raw.tell() >= file.size:
                yield memoryview(piece.rstrip(b"\r\n") + b"\n")
                return
            if not (end := piece.rfind(b"\n") + 1):
                raise _NotClean
            raw.seek(end - len(piece), os.SEEK_CUR)
            yield memoryview(piece)[:end]


def _plan(piece: memoryview, as_text: _Plan, options: ReadOptions) -> _Plan:
    marks, start = {}, bytes(piece[: PIECE_BYTES // 16])
    piece = piece[: start.rfind(b"\n") + 1 or len(piece)]
    for position, text in enumerate(_parse(piece, as_text)):
        head = numbers.first_values(pa.chunked_array([numbers.blanked(text, pc.equal(text, ""))]))
        if options.kinds or as_text.layout.orange or not len(head):
            continue
        if pc.all(pc.match_substring_regex(head, r"^-?(0|[1-9][0-9]{0,14})$")).as_py():
            marks[position] = ""
        elif pc.all(pc.match_substring_regex(head, r"^-?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?$")).as_py():
            marks[position] = numbers.evident_mark(head) or "?"
    decimal = options.decimal or next((mark for mark in marks.values() if mark in (".", ",")), ".")
    return replace(
        as_text,
        decimal=decimal,
        fractional=frozenset(position for position, mark in marks.items() if mark == decimal),
        whole=frozenset(position for position, mark in marks.items() if not mark),
    )


def _parse(piece: memoryview, plan: _Plan) -> list[pa.Array]:
    types = {str(n): pa.float64() if n in plan.fractional else pa.string() for n in range(plan.layout.fields)}
    table = arrow_csv.read_csv(
        pa.BufferReader(piece if plan.encoding == "utf-8" else str(piece, plan.encoding).encode()),
        arrow_csv.ReadOptions(column_names=list(types), block_size=4 * PIECE_BYTES, use_threads=False),
        arrow_csv.ParseOptions(delimiter=plan.layout.delimiter, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(column_types=types, null_values=_COMMON_MISSING, decimal_point=plan.decimal),
    )
    columns = []
    for position, column in enumerate(table.columns):
        if position in plan.fractional:
            # Only the text could tell a long id from a large number.
            values = column.to_numpy()
            if (np.abs(values) >= 2**53).any():
                raise _NotClean
        elif position in plan.whole:
            column = _whole_numbers(column)
        elif numbers.holds(column, b"\n", b"\r", b'"'):
            raise _NotClean
        columns.append(column.chunk(0) if column.num_chunks == 1 else column.combine_chunks())
    if any(column.null_count for column in columns):
        # A row of NA is a row, but an empty one is not, and the two now look alike.
        empty = [
            column.is_null() if column.type != pa.string() else pc.equal(column, "") for column in columns
        ]
        if np.logical_and.reduce([numbers.mask_of(flags) for flags in empty]).any():
            raise _NotClean
    return columns


def _whole_numbers(text: pa.ChunkedArray) -> pa.ChunkedArray:
    try:
        whole = text.cast(pa.int64())
    except pa.ArrowInvalid:
        text = numbers.blanked(text, pc.is_in(text, pa.array(_COMMON_MISSING)))
        whole = text.cast(pa.int64())
    lengths = pc.binary_length(text)
    longest = pc.max(lengths).as_py() or 0
    if longest > 15:
        raise _NotClean
    # Arrow would read 007 as 7, and 0x10 as 16.
    if longest > 1 and pc.any(pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1))).as_py():
        raise _NotClean
    return whole.cast(pa.float64())
