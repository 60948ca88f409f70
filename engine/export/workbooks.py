"""Writes any Table, whole, as xlsx. Text never becomes a formula, and a number keeps its digits."""

import io
import math
import re
from collections.abc import Iterator
from functools import cache
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from engine.data.values.exported_cells import NumberCells
from engine.data.values.spellings import are_codes_by_zeros
from engine.findings import Table
from engine.formatting import plural
from engine.progress import Cancelled, Progress, no_progress, part
from engine.refusal import Refusal

XLSX_ROWS = 1_048_575
XLSX_COLUMNS = 16_384
XLSX_CHARACTERS = 32_767

_LOST_AS_A_NUMBER = re.compile(r"\+[0-9]+$|-?0[0-9]|-?[0-9]{16}|[0-9]+E[0-9]+$")
"""A telephone number, leading zeros, more digits than Excel shows, or a code such as 12E3."""
_GENERAL_WIDTH = 11
"""Past this many digits, Excel's General format turns a whole number into 4E+11."""
_DECIMAL = re.compile(r"-?[0-9]+(?:[.,](?P<places>[0-9]+))?\s?(?P<per_cent>%)?")

Value = int | float | str | None
Formatted = tuple[Value, str]
"""With its number format, or an empty one."""


class _Exact(float):
    """XlsxWriter asks for 16 digits, and a float may need 17."""

    def __format__(self, specification: str) -> str:
        return float.__repr__(self).removesuffix(".0").upper()


class _Archive(io.BytesIO):
    """XlsxWriter packs a workbook in one long call, which only its writes can interrupt."""

    def __init__(self, progress: Progress) -> None:
        super().__init__()
        self._progress = progress

    def write(self, data: Any) -> int:
        try:
            self._progress(0)
        except Cancelled:
            self._progress = no_progress  # An abandoned ZipFile writes again as it is collected.
            raise
        return super().write(data)


def write_xlsx(table: Table, file: BinaryIO, progress: Progress) -> None:
    """Writes a table as one sheet. One that is too large for Excel is refused."""
    import xlsxwriter

    if table.row_count > XLSX_ROWS or len(table.headers) > XLSX_COLUMNS:
        raise Refusal(
            f"A sheet holds {XLSX_ROWS:,} rows and {XLSX_COLUMNS:,} columns, and this table has "
            f"{plural(table.row_count, 'row')} and {plural(len(table.headers), 'column')}. Export it as CSV."
        )
    archive = _Archive(part(progress, 0.85, 1))
    try:
        with (
            TemporaryDirectory() as folder,
            xlsxwriter.Workbook(
                archive, {"constant_memory": True, "use_zip64": True, "tmpdir": folder}
            ) as book,
        ):
            _write_sheet(book, table, part(progress, 0, 0.85))
    except xlsxwriter.exceptions.FileCreateError as error:
        raise error.args[0] from None
    file.write(archive.getvalue())


def _write_sheet(book: Any, table: Table, progress: Progress) -> None:
    sheet = book.add_worksheet()
    bold = book.add_format({"bold": True})
    style_of = cache(lambda code: book.add_format({"num_format": code}) if code else None)
    sheet.freeze_panes(1, 0)
    for column, header in enumerate(table.headers):
        sheet.set_column(column, column, min(40, max(len(header.text) + 3, 17 if header.numeric else 26)))
        _write_text(sheet, 0, column, header.text, bold)
    for row, values in enumerate(_values(table), start=1):
        progress(row / table.row_count)
        for column, (value, code) in enumerate(values):
            if isinstance(value, int | float) and math.isfinite(value):
                sheet.write_number(row, column, _Exact(value), style_of(code))
            elif value:
                _write_text(sheet, row, column, str(value), None)


def _values(table: Table) -> Iterator[tuple[Formatted, ...]]:
    if table.batches is None:
        for row in table.rows():
            yield tuple((cell.whole_text if cell.value is None else cell.value, "") for cell in row)
        return
    for columns in table.batches():
        yield from zip(*map(_formatted, columns), strict=True)


def _formatted(column: Any) -> Iterator[Formatted]:
    if isinstance(column, NumberCells):
        if not are_codes_by_zeros(column.column):
            return map(_number, column.text.to_pylist(), column.values.tolist())
        column = column.text
    return ((value, "") for value in column.to_pylist())


def _number(text: str | None, value: float) -> Formatted:
    """A number in the format that shows its text; or the text, where Excel would lose a part of it.

    >>> _number("250.10", 250.1), _number("7.5%", 0.075), _number("+4477", 4477), _number("0.5", 0.5)
    ((250.1, '0.00'), (0.075, '0.0%'), ('+4477', ''), (0.5, ''))
    """
    if text is None or not math.isfinite(value):
        return text, ""
    text = text.strip()
    if _LOST_AS_A_NUMBER.match(text):
        return text, ""
    if (found := _DECIMAL.fullmatch(text)) is None:
        return value, ""
    places = found["places"] or ""
    per_cent = found["per_cent"] or ""
    if len(places) == 3 and not per_cent and abs(value) >= 1000 and len(text.lstrip("-")) <= 7:
        return value, "#,##0"
    if per_cent or places.endswith("0") or (not places and len(text) > _GENERAL_WIDTH):
        return value, f"0.{'0' * min(len(places), 30)}".rstrip(".") + per_cent
    return value, ""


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
