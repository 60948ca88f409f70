"""Reads Weka's ARFF, dense and sparse.

SciPy's reader refuses sparse rows and strings, and liac-arff refuses dates, weights and trailing comments.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from engine.data import limits
from engine.data.dataset import Flag
from engine.data.options import Kind, ReadOptions
from engine.data.readers.cells import Cells, bad_rows_note
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.text_files import TextFile
from engine.data.values import dates
from engine.formatting import plural, quoted
from engine.progress import Progress
from engine.refusal import Refusal, Remedy

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_TOKEN = re.compile(rf"""{_QUOTED}|%.*|[{{}},]|[^\s{{}},%'"][^\s{{}},%]*|\S""")
_NEEDS_TOKENS = re.compile(r"""[\s'"%{}]""")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_CELLS_PER_BATCH = 500_000

Row = list[str | None]


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Kind
    omitted: str | None
    """What a sparse row means by leaving it out."""
    values: frozenset[str] | None = None
    date_format: str | None = None


class _BadRow(Exception):
    """Completes the sentence "The row on line N ..."."""


def looks_like_arff(head: str) -> bool:
    """Whether a file's first line, past any comments, is `@relation`."""
    first = re.search(r"^[ \t]*[^%\s].*", head.replace("\r", "\n"), re.MULTILINE)
    return first is not None and first[0].lstrip().lower().startswith("@relation")


def read_arff(file: TextFile, options: ReadOptions, progress: Progress) -> Cells:
    """Reads the attributes and the rows."""
    lines = _numbered_lines(file, progress)
    attributes = _attributes(lines)
    limits.check_shape(0, len(attributes))
    batches: list[list[pa.Array]] = []
    rows: list[Row] = []
    places: list[int] = []
    bad_lines: list[int] = []
    weights: dict[int, str] = {}
    for number, line in lines:
        try:
            row, weight = _row(line, attributes)
        except _BadRow as fault:
            if not options.leave_out_bad_rows:
                raise Refusal(f"The row on line {number} {fault}.", Remedy.LEAVE_OUT) from None
            bad_lines.append(number)
            continue
        if weight is not None:
            weights[len(places)] = weight
        places.append(number)
        rows.append(row)
        if len(rows) * len(attributes) >= _CELLS_PER_BATCH:
            # A few sparse rows can stand for a great many cells.
            limits.check_shape(len(places), len(attributes))
            limits.check_packing(8 * len(places) * len(attributes), file.size)
            batches.append([pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)])
            rows = []
    if rows:
        batches.append([pa.array(cells, pa.string()) for cells in zip(*rows, strict=True)])

    cells = Cells(
        [
            RawColumn(
                attribute.name,
                pa.chunked_array([batch[position] for batch in batches], pa.string()),
                attribute.kind,
                decimal="." if attribute.kind is Kind.NUMBER else None,
                date_format=attribute.date_format,
            )
            for position, attribute in enumerate(attributes)
        ],
        np.array(places, dtype=np.int64),
        replace(options, encoding=file.encoding, decimal="."),
        file_format="ARFF",
        label=len(attributes) - 1,
        notes=[bad_rows_note(bad_lines)] if bad_lines else [],
        rows_skipped=len(bad_lines),
    )
    for column in cells.columns:
        if column.date_format and (odd := dates.first_non_date(column.cells, column.date_format)) is not None:
            cells.notes.append(
                f"The format of {quoted(column.name)}, {quoted(column.date_format)}, is not used, "
                f"since line {places[odd]} has {quoted(column.cells[odd].as_py())}."
            )
            column.date_format = None
    if weights:
        text = pa.chunked_array([[weights.get(row, "1") for row in range(len(places))]])
        cells.columns.append(RawColumn("row weight", text, decimal=".", flag=Flag.WEIGHT))
        cells.notes.append("The rows' weights are in the column row weight.")
    return cells


def _numbered_lines(file: TextFile, progress: Progress) -> Iterator[tuple[int, str]]:
    """Without empty lines and comments."""
    for first, text in file.runs_of_lines(progress):
        for number, line in enumerate(map(str.strip, text.split("\n")), first):
            if line and not line.startswith("%"):
                yield number, line


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if not token.startswith("%")]


def _value(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if len(token) == 1:
        raise _BadRow("has a quotation mark that is never closed")
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _attributes(lines: Iterator[tuple[int, str]]) -> list[_Attribute]:
    attributes: list[_Attribute] = []
    for number, line in lines:
        keyword, *words = _tokens(line)
        if keyword.lower() == "@data" and attributes:
            return attributes
        if keyword.lower() == "@relation":
            continue
        try:
            if keyword.lower() != "@attribute" or len(words) < 2:
                raise _BadRow("is neither an @attribute nor @data after one")
            # A long list of values may run over several lines.
            while words[1] == "{" and "}" not in words and (more := next(lines, None)):
                words += _tokens(more[1])
            attributes.append(_attribute(_value(words[0]), words[1:]))
        except _BadRow as fault:
            raise Refusal(f"The file is not valid ARFF: line {number} {fault}.") from None
    raise Refusal("The file is not whole ARFF: it ends before its @data line.")


def _attribute(name: str, words: list[str]) -> _Attribute:
    declared = words[0].lower()
    if declared == "{" and words[-1] == "}":
        values = [_value(word) for word in words[1:-1] if word != ","]
        return _Attribute(name, Kind.CATEGORY, values[0] if values else None, frozenset(values))
    if declared in ("numeric", "real", "integer"):
        return _Attribute(name, Kind.NUMBER, "0")
    if declared in ("string", "date"):
        date_format = " ".join(map(_value, words[1:])) if declared == "date" else ""
        return _Attribute(name, Kind.CATEGORY, None, date_format=date_format or None)
    raise _BadRow(f"declares the type {quoted(words[0])}, which a flat table cannot hold")


def _row(line: str, attributes: list[_Attribute]) -> tuple[Row, str | None]:
    """A row's cells, and its weight if it has one."""
    tokens = _tokens(line) if _NEEDS_TOKENS.search(line) else line.split(",")
    weight = None
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        tokens, weight = tokens[:-3], tokens[-2]
    tokens = [token for token in tokens if token and token != ","]
    if tokens[:1] != ["{"]:
        if len(tokens) != len(attributes):
            raise _BadRow(
                f"has {plural(len(tokens), 'field')}, but the table has {plural(len(attributes), 'column')}"
            )
        return list(map(_cell, tokens, attributes)), weight

    indices = tokens[1:-1:2]
    values = tokens[2:-1:2]
    if tokens[-1] != "}" or len(indices) != len(values):
        raise _BadRow("is not a whole list of positions and values in braces")
    row = [attribute.omitted for attribute in attributes]
    for index, value in zip(indices, values, strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(attributes):
            raise _BadRow(f"names the position {quoted(index)}, but the last is {len(attributes) - 1}")
        row[int(index)] = _cell(value, attributes[int(index)])
    return row, weight


def _cell(token: str, attribute: _Attribute) -> str | None:
    if token == "?":
        return None
    value = _value(token)
    if attribute.values is not None and value not in attribute.values:
        raise _BadRow(f"has {quoted(value)}, which is not declared for {quoted(attribute.name)}")
    return value
