"""The layout of a delimited file, from its first lines: separator, header and width."""

import csv
import io
import re
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from statistics import mode

from engine.data import limits
from engine.data.options import DELIMITERS, ReadOptions
from engine.data.readers.header import ROWS_LOOKED_AT, Start, extent, find_start
from engine.data.readers.orange import OrangeHeader, orange_header
from engine.refusal import EmptyTable, Refusal, Remedy

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_SNIFFED_CHARACTERS = 20_000
_SNIFFED_LINES = 60
_BYTES_FOR_A_COLUMN = 1000

_limit_lock = threading.RLock()


@contextmanager
def long_cells_allowed() -> Iterator[None]:
    """Raises the csv module's limit on a cell, and puts it back, since it holds for the whole program."""
    with _limit_lock:
        before = csv.field_size_limit(limits.LONGEST_ROW)
        try:
            yield
        finally:
            csv.field_size_limit(before)


@dataclass(frozen=True)
class Dialect:
    """A delimited file's separator, its header, and where its data begin."""

    delimiter: str
    header_line: int
    """Counted from 1; 0 if there is none."""
    lines_before_data: int
    names: list[str]
    """One for each field that a row needs. Any further fields must be empty."""
    fields: int
    """How many fields most rows have."""
    orange: OrangeHeader | None = None

    def piece_bytes(self, least: int) -> int:
        """How much to parse at a time. Arrow spends time on every column of every piece."""
        return max(least, _BYTES_FOR_A_COLUMN * self.fields)

    def settle(self, options: ReadOptions, encoding: str) -> ReadOptions:
        """The options, with what was found filled in."""
        return replace(options, encoding=encoding, delimiter=self.delimiter, header_row=self.header_line)


@long_cells_allowed()
def split_row(text: str, delimiter: str) -> list[str]:
    """The cells of one line."""
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=delimiter != " "), [])


@long_cells_allowed()
def find_dialect(head: str, options: ReadOptions, *, is_named_tab: bool = False) -> Dialect:
    """`head` is the start of the file."""
    most_lines = (options.header_row or 0) + ROWS_LOOKED_AT
    lines = io.StringIO(head, newline="").readlines()
    blank = next((place for place, line in enumerate(lines) if line.strip()), 0)
    lines = lines[: blank + most_lines]
    declared = _SEPARATOR_LINE.fullmatch(lines[blank]) if lines else None
    if declared:
        lines[blank] = "\n"
    stated = declared[1] if declared else "\t" if is_named_tab and "\t" in head else None
    delimiter = options.delimiter or stated or _sniff(lines[blank:], options)
    if len(delimiter) != 1 or not delimiter.isascii() or delimiter in '"\r\n':
        raise Refusal(f"{delimiter!r} cannot be a separator: it takes one plain character.", Remedy.DELIMITER)

    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != " ")
    try:
        numbered = [(list(map(str.strip, row)), reader.line_num) for row in reader]
    except csv.Error:
        raise limits.row_too_long(reader.line_num) from None
    rows = [row for row, _ in numbered]
    starts = [0, *(end for _, end in numbered)]
    if not any(map(any, rows)):
        raise EmptyTable("The file is empty.")
    limits.check_shape(0, max(map(len, rows)))
    if options.header_row in (None, 1) and (orange := orange_header(rows, is_expected=is_named_tab)):
        return Dialect(delimiter, 1, starts[orange.rows], orange.names, len(orange.names), orange)
    start = _chosen_start(rows, starts, options.header_row)

    first = rows[start.row]
    body = [row for row in rows[start.row + start.is_header :] if any(row)]
    fields = mode(len(row) for row in body) if body else len(first)
    if not start.is_header:
        return Dialect(delimiter, 0, starts[start.row], [""] * fields, fields)
    if _has_row_names(lines[starts[start.row] :], first, body):
        first = ["", *first]
    names = first[: max(extent(first), min(fields, len(first)))]
    names = [" ".join(name.split()) for name in names]
    return Dialect(delimiter, starts[start.row] + 1, starts[start.row + 1], names, max(fields, len(names)))


def _sniff(lines: Sequence[str], options: ReadOptions) -> str:
    sample = ""
    for line in lines[max(0, (options.header_row or 1) - 1) :]:
        if len(sample) > _SNIFFED_CHARACTERS or sample.count("\n") >= _SNIFFED_LINES:
            break
        if line.strip():
            sample += line.rstrip("\r\n")[:_SNIFFED_CHARACTERS] + "\n"
    first = next((each for each in DELIMITERS.values() if each in sample.partition("\n")[0]), ",")
    if all(each == first or each not in sample for each in DELIMITERS.values()):
        return first
    import clevercsv  # It walks all of Unicode as it loads, so it is asked only if there is a choice.

    dialect = clevercsv.Sniffer().sniff(sample, delimiters=list(DELIMITERS.values()))
    return (dialect and dialect.delimiter) or ","


def _chosen_start(rows: Sequence[Sequence[str]], starts: list[int], header_row: int | None) -> Start:
    if header_row is None:
        return find_start(rows)
    if header_row == 0:
        return Start(next(place for place, row in enumerate(rows) if any(row)), False)
    if header_row - 1 not in starts[:-1] or not any(rows[starts.index(header_row - 1)]):
        raise Refusal(f"There is no header on line {header_row}.", Remedy.HEADER_ROW)
    return Start(starts.index(header_row - 1), True)


def _has_row_names(lines: Sequence[str], header: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """R's `write.table` gives the quoted row names no cell in the header."""
    return (
        len(body) > 1
        and all(len(row) == len(header) + 1 for row in body[:-1])
        and any(row[-1] for row in body)
        and len({row[0] for row in body}) == len(body)
        and all(line.startswith('"') for line in islice(lines, 3))
    )
