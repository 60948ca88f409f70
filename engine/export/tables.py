"""Writes any Table as CSV, or a part of it for the clipboard. Text never becomes a formula."""

import codecs
from collections.abc import Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from engine.data.values import numbers
from engine.data.values.exported_cells import NumberCells
from engine.data.values.formula_guard import guarded
from engine.findings import Cell, Table
from engine.formatting import shortest
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

MAX_COPIED_CELLS = 1_000_000


def write_csv(table: Table, file: BinaryIO, progress: Progress) -> None:
    """Text is always in quotation marks, and a number only where it must be."""
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads the file as Windows-1252.
    names = _quoted(guarded(pa.chunked_array([[header.text for header in table.headers]], pa.string())))
    file.write(",".join(names.to_pylist()).encode() + b"\n")
    if table.batches is None:
        columns = zip(*table.rows(), strict=True)
        file.write(_lines([_cell_fields(cells, ",", quotes_text=True) for cells in columns], ","))
        return
    done = 0
    for batch in table.batches():
        progress(done / table.row_count)
        file.write(_lines([_batch_fields(column) for column in batch], ","))
        done += len(batch[0])


def as_cells(
    table: Table,
    rows: Sequence[int],
    columns: Sequence[int],
    *,
    headed: bool,
    progress: Progress = no_progress,
) -> str:
    """Part of a table as the tab-separated text that spreadsheets paste."""
    if len(rows) * len(columns) > MAX_COPIED_CELLS:
        raise Refusal(f"At most {MAX_COPIED_CELLS:,} cells can be copied. Export the table instead.")
    fields = []
    for done, column in enumerate(columns):
        cells = [Cell(table.headers[column].text)] if headed else []
        for row in rows:
            progress(done / len(columns))
            cells.append(table.cell(row, column))
        fields.append(_cell_fields(cells, "\t", quotes_text=False))
    return _lines(fields, "\t").decode()


def _cell_fields(cells: Sequence[Cell], delimiter: str, *, quotes_text: bool) -> pa.ChunkedArray:
    texts = pa.chunked_array(
        [[cell.whole_text if cell.value is None else None for cell in cells]], pa.string()
    )
    values = pa.chunked_array([[_plain(cell.value) for cell in cells]], pa.string())
    texts = guarded(texts)
    return pc.coalesce(values, _quoted(texts) if quotes_text else _quoted_if_needed(texts, delimiter))


def _batch_fields(column: Any) -> pa.ChunkedArray:
    if isinstance(column, NumberCells):
        return _quoted_if_needed(guarded(column.for_csv()), ",")
    text = column.cast(pa.string())
    text = text if isinstance(text, pa.ChunkedArray) else pa.chunked_array([text])
    return _quoted(guarded(text)) if column.type in (pa.string(), pa.large_string()) else text


def _plain(value: int | float | None) -> str | None:
    if value is None:
        return None
    return str(value) if isinstance(value, int) else shortest(value)


def _quoted(text: pa.ChunkedArray) -> pa.ChunkedArray:
    if numbers.holds(text, b'"'):
        text = pc.replace_substring(text, '"', '""')
    return pc.binary_join_element_wise('"', text, '"', "")


def _quoted_if_needed(text: pa.ChunkedArray, delimiter: str) -> pa.ChunkedArray:
    if not numbers.holds(text, delimiter.encode(), b'"', b"\n", b"\r"):
        return text
    return pc.if_else(pc.match_substring_regex(text, f'[{delimiter}"\n\r]'), _quoted(text), text)


def _lines(fields: Sequence[pa.ChunkedArray], delimiter: str) -> bytes:
    if not fields:
        return b""
    lines = pc.binary_join_element_wise(*fields, delimiter, null_handling="replace")
    return b"".join(numbers.raw_bytes(pc.binary_join_element_wise(lines, "", "\n")))
