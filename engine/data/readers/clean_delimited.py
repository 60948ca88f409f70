"""Reads a long, clean delimited file on every core. At the first oddity it gives up, and never guesses."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from engine.arrays import Floats
from engine.data import limits
from engine.data.dataset import normalize_name
from engine.data.options import ReadOptions
from engine.data.readers.cells import Cells
from engine.data.readers.dialect import Dialect
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.text_files import TextFile
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Part, Spool
from engine.data.values.pieces import end_to_end, in_runs
from engine.data.values.plain_columns import (
    PlainColumns,
    has_huge,
    plain_columns,
    plain_values,
)
from engine.progress import Progress
from engine.threads import CORES

PIECE_BYTES = 4 * 2**20


class _NotClean(Exception):
    pass


@dataclass(frozen=True)
class _Piece:
    rows: int
    texts: dict[int, pa.ChunkedArray]
    values: list[Floats]
    """Blocks with a row for each column of numbers, in the order of the parser's `numeric`."""
    written: dict[int, Part]
    """The text of those columns, where it is kept."""


def read_clean(file: TextFile, dialect: Dialect, options: ReadOptions, progress: Progress) -> Cells | None:
    """Reads the file quickly. None if it needs the careful reader."""
    is_plain = file.encoding in ("utf-8", "cp1252") and dialect.header_line and not dialect.orange
    if not is_plain or file.is_gzipped or file.size < 2 * PIECE_BYTES or dialect.fields != len(dialect.names):
        return None
    try:
        return _read(file, dialect, options, progress)
    except (_NotClean, pa.ArrowInvalid, UnicodeError):
        return None


def _read(file: TextFile, dialect: Dialect, options: ReadOptions, progress: Progress) -> Cells:
    lines = _lines_in_pieces(file, dialect)
    if (first := next(lines, None)) is None:
        raise _NotClean
    parser = _Parser(file, dialect, options, first)
    values = np.empty((len(parser.numeric), 0))
    pieces: list[_Piece] = []
    rows = 0
    for piece in _parsed(chain([first], lines), parser):
        limits.check_shape(rows + piece.rows, dialect.fields)
        # Fresh memory is slow, so the numbers go straight to their place, and the piece's is used again.
        if rows + piece.rows > values.shape[1]:
            expected = (rows + piece.rows) * file.size / len(first) / (len(pieces) + 1)
            values = _with_room(values[:, :rows], int(1.2 * max(expected, rows + piece.rows)))
        if piece.values:
            np.concatenate(piece.values, out=values[:, rows : rows + piece.rows])
        rows += piece.rows
        pieces.append(replace(piece, values=[]))
        progress(min(1, len(pieces) * len(first) / file.size))

    cells = {position: _end_to_end(pieces, position) for position in pieces[0].texts}
    for position, own in zip(parser.numeric, values[:, :rows], strict=True):
        cells[position] = pa.chunked_array([pa.array(own, from_pandas=parser.has_gaps)])
    columns = [RawColumn(name, cells[position]) for position, name in enumerate(dialect.names)]
    for position in parser.text_kept:
        columns[position].written = CellText([piece.written[position] for piece in pieces])
    decimal = parser.plain.decimal if parser.plain.fractional else None
    settled = replace(dialect.settle(options, file.encoding), decimal=decimal)
    start = dialect.lines_before_data + 1
    return Cells(columns, np.arange(start, start + rows), settled, spool=parser.spool)


def _with_room(values: Floats, rows: int) -> Floats:
    larger = np.empty((len(values), rows))
    larger[:, : values.shape[1]] = values
    return larger


def _end_to_end(pieces: list[_Piece], position: int) -> pa.ChunkedArray:
    return pa.chunked_array([chunk for piece in pieces for chunk in piece.texts[position].chunks])


def _header_bytes(file: TextFile, dialect: Dialect) -> int:
    with file.path.open("rb") as raw:
        for _ in range(dialect.lines_before_data):
            if b"\r" in raw.readline(limits.LONGEST_ROW).removesuffix(b"\r\n"):
                raise _NotClean
        return raw.tell()


def _lines_in_pieces(file: TextFile, dialect: Dialect) -> Iterator[pa.Buffer]:
    """The lines below the header, cut at line ends. Unlike Python's, Arrow's memory is soon used again."""
    with file.path.open("rb") as raw:
        raw.seek(_header_bytes(file, dialect))
        while (start := raw.tell()) < file.size:
            raw.seek(start + dialect.piece_bytes(PIECE_BYTES))
            end = raw.tell() + len(rest := raw.readline(limits.LONGEST_ROW))
            if len(rest) == limits.LONGEST_ROW:
                raise _NotClean
            raw.seek(start)
            if end >= file.size:
                yield pa.py_buffer(raw.read().rstrip(b"\r\n") + b"\n")
                return
            piece = pa.allocate_buffer(end - start)
            if raw.readinto(piece) < len(piece):
                raise _NotClean
            yield piece


def _parsed(pieces: Iterator[pa.Buffer], parser: "_Parser") -> Iterator[_Piece]:
    """In order, with only a few in memory at a time."""
    pending: deque[Future[_Piece]] = deque()
    with ThreadPoolExecutor(CORES) as pool:
        for lines in pieces:
            pending.append(pool.submit(parser.parse, lines))
            if len(pending) > CORES:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class _Parser:
    """It learns from the first lines which columns hold numbers. Every piece has to bear that out."""

    def __init__(self, file: TextFile, dialect: Dialect, options: ReadOptions, first: pa.Buffer) -> None:
        self._file = file
        self._dialect = dialect
        self._has_quotes = file.last_quote >= _header_bytes(file, dialect)
        self.spool = Spool()
        self.has_gaps = False
        start = first[: len(first) // 8].to_pybytes()
        head = self._columns(first[: start.rfind(b"\n") + 1 or len(first)], ())
        chosen = {normalize_name(name) for name, _ in options.kinds}

        def without_a_kind(positions: tuple[int, ...]) -> tuple[int, ...]:
            names = (dialect.names[each] or f"column {each + 1}" for each in positions)
            return tuple(
                each
                for each, name in zip(positions, names, strict=True)
                if normalize_name(name) not in chosen
            )

        found = plain_columns(head, options.decimal, dialect.delimiter)
        self.plain: PlainColumns = replace(
            found, whole=without_a_kind(found.whole), fractional=without_a_kind(found.fractional)
        )
        self.numeric = (*self.plain.fractional, *self.plain.whole)
        # Classes are told apart by their text, and a few rows cannot show that a column holds none.
        self._keeps_all_text = options.for_export or len(head[0]) <= limits.MAX_CLASSES
        if self._keeps_all_text:
            self.text_kept = frozenset(self.numeric)
        else:
            self.text_kept = frozenset(
                each
                for each in self.plain.fractional
                if pc.count_distinct(head[each]).as_py() <= limits.MAX_CLASSES
            )
        self._as_floats = tuple(each for each in self.plain.fractional if each not in self.text_kept)

    def parse(self, lines: pa.Buffer) -> _Piece:
        """Any thread may call it."""
        try:
            columns = self._columns(lines, self._as_floats)
        except pa.ArrowInvalid:
            self._as_floats = ()  # A word for missing takes the longer way, by text.
            columns = self._columns(lines, ())
        rows = len(columns[0])
        values = []
        written: dict[int, Part] = {}
        for positions, are_whole in ((self.plain.fractional, False), (self.plain.whole, True)):
            for run in in_runs(positions, rows) if self._keeps_all_text else zip(positions):
                cells = end_to_end([columns[each] for each in run])
                values.append(self._values(cells, are_whole).reshape(len(run), rows))
                if run[0] in self.text_kept:
                    kept = self.spool.keep(cells)
                    written |= {each: kept.slice(place * rows, rows) for place, each in enumerate(run)}
        texts = {each: columns[each] for each in set(range(len(columns))).difference(self.numeric)}
        if self._has_quotes and any(numbers.holds(each, b"\n", b"\r", b'"') for each in texts.values()):
            raise _NotClean
        self._check_gaps(values, list(texts.values()))
        return _Piece(rows, texts, values, written)

    def _values(self, cells: pa.Array, are_whole: bool) -> Floats:
        if cells.type != pa.string():
            values = cells.to_numpy(zero_copy_only=False)
            if has_huge(values):
                raise _NotClean
            return np.asarray(values)
        takes_fractions = not are_whole or (self.plain.is_sure_of_decimal and self._keeps_all_text)
        values = plain_values(cells, self.plain.decimal, may_be_codes=are_whole)
        if values is None or (not takes_fractions and numbers.holds(cells, b".", b",")):
            raise _NotClean
        return values

    def _check_gaps(self, values: list[Floats], texts: list[pa.ChunkedArray]) -> None:
        """A row of NA is a row, but an empty one is not, and the two look alike once they are parsed."""
        is_gappy = [bool(np.isnan(block.min())) for block in values]
        if any(is_gappy):
            self.has_gaps = True
        if values and all(is_gappy) and all(each.null_count for each in texts):
            gaps = [np.isnan(block).all(axis=0) for block in values]
            if np.all([*gaps, *(numbers.mask_of(each.is_null()) for each in texts)], axis=0).any():
                raise _NotClean

    def _columns(self, lines: pa.Buffer, as_floats: tuple[int, ...]) -> list[pa.ChunkedArray]:
        encoding = self._file.encoding
        names = [str(position) for position in range(self._dialect.fields)]
        types = dict.fromkeys(names, pa.string()) | {str(each): pa.float64() for each in as_floats}
        table = arrow_csv.read_csv(
            pa.BufferReader(lines if encoding == "utf-8" else lines.to_pybytes().decode(encoding).encode()),
            arrow_csv.ReadOptions(column_names=names, block_size=4 * len(lines), use_threads=False),
            arrow_csv.ParseOptions(
                delimiter=self._dialect.delimiter,
                quote_char='"' if self._has_quotes else False,  # Arrow is quicker if it need not look.
                ignore_empty_lines=False,
            ),
            arrow_csv.ConvertOptions(
                column_types=types,
                decimal_point=self.plain.decimal if as_floats else ".",
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=encoding == "utf-8" and not self._file.is_ascii,
            ),
        )
        return list(table.columns)
