"""Writes any Table, whole, as CSV or xlsx. Text never becomes a formula."""

import codecs
import math
from collections.abc import Iterator
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from engine.data import numbers
from engine.findings import Cell, Table
from engine.formatting import plural, shortest
from engine.progress import Progress
from engine.refusal import Refusal

XLSX_ROWS = 1_048_575
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767
MOST_COPIED_CELLS = 1_000_000

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def defused(text: str) -> str:
    """Text that a spreadsheet would run gets the apostrophe that marks it as text.

    >>> defused("=1+1"), defused("-0.5"), defused("-x")
    ("'=1+1", '-0.5', "'-x")
    """
    return (
        f"'{text}"
        if text.startswith(_FORMULA_STARTS) and len(text) > 1 and not numbers.is_number(text)
        else text
    )


def write_csv(table: Table, file: BinaryIO, progress: Progress) -> None:
    file.write(codecs.BOM_UTF8)  # Without it, Excel reads the file as Windows-1252.
    file.write(_csv_line([_csv_text(header.text) for header in table.headers]))
    if table.batches is None:
        for row in table.rows():
            file.write(_csv_line([_csv_text(_text(c)) if c.value is None else _plain(c.value) for c in row]))
        return
    done = 0
    for columns in table.batches():
        progress(done / table.row_count)
        batch = pa.table([_defused_column(column) for column in columns], names=[""] * len(columns))
        buffer = pa.BufferOutputStream()
        arrow_csv.write_csv(batch, buffer, arrow_csv.WriteOptions(include_header=False))
        file.write(buffer.getvalue())
        done += len(batch)


def write_xlsx(table: Table, file: BinaryIO, progress: Progress) -> None:
    import xlsxwriter

    if table.row_count > XLSX_ROWS or len(table.headers) > XLSX_COLUMNS:
        raise Refusal(
            f"A sheet holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns, and this table has "
            f"{plural(table.row_count, 'row')} and {plural(len(table.headers), 'column')}. Export it as CSV."
        )
    try:
        with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
            sheet, bold = book.add_worksheet(), book.add_format({"bold": True})
            sheet.freeze_panes(1, 0)
            for column, header in enumerate(table.headers):
                sheet.set_column(
                    column, column, min(40, max(len(header.text) + 3, 12 if header.numeric else 26))
                )
                _write_text(sheet, 0, column, header.text, bold)
            for row, values in enumerate(_values(table), start=1):
                if row % 2000 == 0:
                    progress(row / table.row_count)
                for column, value in enumerate(values):
                    if isinstance(value, int | float) and math.isfinite(value):
                        sheet.write_number(row, column, value)
                    elif value:
                        _write_text(sheet, row, column, str(value), None)
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None


def as_cells(table: Table, rows: list[int] | range, columns: list[int] | range, *, headed: bool) -> str:
    """Part of a table as the tab-separated text that spreadsheets paste."""
    if len(rows) * len(columns) > MOST_COPIED_CELLS:
        raise Refusal(f"At most {MOST_COPIED_CELLS:,} cells can be copied. Export the table instead.")

    def field(text: str) -> str:
        return _csv_text(text) if any(mark in text for mark in '\t\n\r"') else defused(text)

    lines = [[field(table.headers[column].text) for column in columns]] if headed else []
    for row in rows:
        cells = [table.cell(row, column) for column in columns]
        lines.append([field(_text(cell)) if cell.value is None else _plain(cell.value) for cell in cells])
    return "".join("\t".join(line) + "\n" for line in lines)


def _text(cell: Cell) -> str:
    return f"{cell.text} ({cell.caption})" if cell.caption else cell.text


def _plain(value: int | float) -> str:
    return str(value) if isinstance(value, int) else shortest(value)


def _csv_text(text: str) -> str:
    return '"' + defused(text).replace('"', '""') + '"'


def _csv_line(fields: list[str]) -> bytes:
    return (",".join(fields) + "\n").encode()


def _defused_column(column: pa.Array) -> pa.Array:
    if column.type not in (pa.string(), pa.large_string()):
        return column
    if not pc.any(pc.match_substring_regex(column, r"^[=+\-@\t\r]")).as_py():
        return column
    return pa.array([text and defused(text) for text in column.to_pylist()], pa.string())


def _values(table: Table) -> Iterator[tuple[int | float | str | None, ...]]:
    if table.batches is None:
        for row in table.rows():
            yield tuple(_text(cell) if cell.value is None else cell.value for cell in row)
        return
    for columns in table.batches():
        yield from zip(*(column.to_pylist() for column in columns), strict=True)


def _looks_like_markup(text: str) -> bool:
    return text.startswith("<r>") and text.endswith("</r>")


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if len(text) > XLSX_CHARACTERS:
        raise Refusal(
            f"A cell in row {row} is past the {XLSX_CHARACTERS:,} characters of a sheet. Export it as CSV."
        )
    if _looks_like_markup(text):
        # XlsxWriter would take this for its own rich text, and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
