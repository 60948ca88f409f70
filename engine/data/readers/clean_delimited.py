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

from engine.data import limits
from engine.data.dataset import normalize_name
from engine.data.options import ReadOptions
from engine.data.readers.cells import Cells
from engine.data.readers.dialect import Dialect
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.text_files import TextFile
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Part, Spool
from engine.progress import Progress

PIECE_BYTES = 4 * 2**20
_WORKERS = min(os.cpu_count() or 1, 8)
_LONGEST_WHOLE_NUMBER = 15
_CELLS_AT_ONCE = 100_000


class _NotClean(Exception):
    pass


@dataclass(frozen=True)
class _Plan:
    """What the first rows say of each column. Every later piece has to bear it out."""

    dialect: Dialect
    encoding: str
    is_ascii: bool
    decimal: str
    fractional: tuple[int, ...] = ()
    whole: tuple[int, ...] = ()
    text_kept: frozenset[int] = frozenset()
    """Those of the numbers whose text is wanted too."""


@dataclass(frozen=True)
class _Piece:
    cells: list[pa.Array]
    """For each column, its text or its floats."""
    written: dict[int, Part]
    """The text of the columns of numbers."""


def read_clean(file: TextFile, dialect: Dialect, options: ReadOptions, progress: Progress) -> Cells | None:
    """Reads the file quickly. None if it needs the careful reader."""
    is_plain = file.encoding in ("utf-8", "cp1252") and not file.is_gzipped and dialect.header_line
    if not is_plain or file.size < 2 * PIECE_BYTES or dialect.fields != len(dialect.names):
        return None
    pieces: list[_Piece] = []
    pending: deque[Future[_Piece]] = deque()
    plan = None
    spool = Spool()
    try:
        with ThreadPoolExecutor(_WORKERS) as pool:
            for lines in _pieces(file, dialect):
                plan = plan or _plan(lines, _Plan(dialect, file.encoding, file.is_ascii, "."), options)
                pending.append(pool.submit(_parse, lines, plan, spool))
                if len(pending) > 2 * _WORKERS:
                    pieces.append(pending.popleft().result())
                    progress(len(pieces) * PIECE_BYTES / file.size)
            pieces += [future.result() for future in pending]
            arrays = list(pool.map(_joined, zip(*(piece.cells for piece in pieces), strict=True)))
    except (_NotClean, pa.ArrowInvalid, UnicodeError):
        return None
    if plan is None:
        return None
    columns = list(map(RawColumn, dialect.names, arrays))
    for position in plan.text_kept:
        columns[position].written = CellText(piece.written[position] for piece in pieces)
    first = dialect.lines_before_data + 1
    settled = replace(
        dialect.settle(options, file.encoding), decimal=plan.decimal if plan.fractional else None
    )
    return Cells(columns, np.arange(first, first + len(arrays[0])), settled, spool=spool)


def _joined(chunks: Sequence[pa.Array]) -> pa.ChunkedArray:
    """Numbers in one piece, which NumPy can then use without a copy."""
    return pa.chunked_array(chunks if chunks[0].type == pa.string() else [pa.concat_arrays(chunks)])


def _pieces(file: TextFile, dialect: Dialect) -> Iterator[memoryview]:
    """The lines below the header, cut at line ends."""
    with file.path.open("rb") as raw:
        for _ in range(dialect.lines_before_data):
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


def _plan(lines: memoryview, as_text: _Plan, options: ReadOptions) -> _Plan:
    if as_text.dialect.orange:
        return as_text
    marks = {}
    few_valued = set()
    start = bytes(lines[: PIECE_BYTES // 16])
    chosen = {normalize_name(name) for name, _ in options.kinds}
    for position, text in enumerate(_texts(lines[: start.rfind(b"\n") + 1 or len(lines)], as_text)):
        head = numbers.first_values(pa.chunked_array([pc.ascii_trim_whitespace(text)]))
        if (
            not len(head)
            or normalize_name(as_text.dialect.names[position] or f"column {position + 1}") in chosen
        ):
            continue
        if pc.all(pc.match_substring_regex(head, r"^-?(0|[1-9][0-9]{0,14})$")).as_py():
            marks[position] = ""
        elif pc.all(pc.match_substring_regex(head, r"^-?[0-9]*[.,]?[0-9]+([eE][+-]?[0-9]+)?$")).as_py():
            marks[position] = numbers.evident_mark(head) or "?"
            if len(text.unique()) <= limits.MAX_CLASSES + 1:
                few_valued.add(position)
    decimal = options.decimal or next((mark for mark in marks.values() if mark in (".", ",")), ".")
    fractional = tuple(position for position, mark in marks.items() if mark == decimal)
    whole = tuple(position for position, mark in marks.items() if not mark)
    kept = {*fractional, *whole} if options.for_export else few_valued.intersection(fractional)
    return replace(as_text, decimal=decimal, fractional=fractional, whole=whole, text_kept=frozenset(kept))


def _texts(lines: memoryview, plan: _Plan) -> list[pa.Array]:
    names = [str(position) for position in range(plan.dialect.fields)]
    table = arrow_csv.read_csv(
        pa.BufferReader(lines if plan.encoding == "utf-8" else str(lines, plan.encoding).encode()),
        arrow_csv.ReadOptions(column_names=names, block_size=4 * PIECE_BYTES, use_threads=False),
        arrow_csv.ParseOptions(delimiter=plan.dialect.delimiter, ignore_empty_lines=False),
        arrow_csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            check_utf8=plan.encoding == "utf-8" and not plan.is_ascii,
        ),
    )
    return [
        column.chunk(0) if column.num_chunks == 1 else column.combine_chunks() for column in table.columns
    ]


def _parse(lines: memoryview, plan: _Plan, spool: Spool) -> _Piece:
    cells = _texts(lines, plan)
    written = {}
    rows = len(cells[0])
    # End to end, a thousand short columns take as few calls as one. Long ones are not worth the copy.
    together = max(1, _CELLS_AT_ONCE // rows)
    runs = [
        (positions[start : start + together], read)
        for positions, read in ((plan.fractional, _fractions), (plan.whole, _whole_numbers))
        for start in range(0, len(positions), together)
    ]
    for positions, read in runs:
        texts = [cells[position] for position in positions]
        text = texts[0] if len(texts) == 1 else pa.concat_arrays(texts)
        values = read(text, plan.decimal)
        kept = text if plan.text_kept.isdisjoint(positions) else spool.keep(text)
        for place, position in enumerate(positions):
            cells[position] = values.slice(place * rows, rows)
            if position in plan.text_kept:
                written[position] = kept.slice(place * rows, rows)
    if any(numbers.holds(each, b"\n", b"\r", b'"') for each in cells if each.type == pa.string()):
        raise _NotClean
    # A row of NA is a row, but an empty one is not, and the two now look alike.
    is_gappy = all(each.null_count for each in cells)
    if is_gappy and np.logical_and.reduce([numbers.mask_of(each.is_null()) for each in cells]).any():
        raise _NotClean
    return _Piece(cells, written)


def _fractions(text: pa.Array, decimal: str) -> pa.Array:
    values = numbers.plain_floats(text, decimal)
    if values is None:
        values = numbers.plain_floats(pc.ascii_trim_whitespace(text), decimal)
    # Only the careful reader can tell a long id from a large number.
    if values is None or np.fmax.reduce(values) >= 2**53 or np.fmin.reduce(values) <= -(2**53):
        raise _NotClean
    return pa.array(values, from_pandas=bool(np.isnan(values.min())))


def _whole_numbers(text: pa.Array, decimal: str) -> pa.Array:
    # Labels and flags are single digits, which need no parser.
    digits = b"".join(numbers.raw_bytes(text))
    if len(digits) == len(text) and not text.null_count and digits.isdigit():
        return pa.array(np.frombuffer(digits, np.uint8) - np.float64(ord("0")))
    try:
        whole = text.cast(pa.int64())
    except pa.ArrowInvalid:
        text = numbers.without_missing_words(pc.ascii_trim_whitespace(text))
        whole = text.cast(pa.int64())
    lengths = pc.binary_length(text)
    longest = pc.max(lengths).as_py() or 0
    if longest > _LONGEST_WHOLE_NUMBER:
        raise _NotClean
    # Arrow would read 007 as 7, and 0x10 as 16.
    if longest > 1 and pc.any(pc.and_(pc.starts_with(text, "0"), pc.greater(lengths, 1))).as_py():
        raise _NotClean
    return whole.cast(pa.float64())
