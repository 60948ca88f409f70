"""Prints one sheet of a workbook as JSON lines. Its arguments are FILE [SHEET].

It is a process of its own because calamine allocates a sheet's whole rectangle at once. One stray cell in
the far corner would abort the application, and its work with it.
"""

import json
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, time
from itertools import count
from pathlib import Path
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from engine.data import limits
from engine.data.readers.unsaved_formulas import unsaved_formulas
from engine.formatting import join_words, quoted
from engine.refusal import Refusal, Remedy

_MAX_MEMORY = 4 * 2**30
_CELLS_PER_LINE = 200_000


def _sheet(book: calamine.CalamineWorkbook, names: list[str], wanted: str | None) -> calamine.CalamineSheet:
    """The sheet asked for by name or number, or else the first that holds a table."""
    if wanted is not None:
        numbered = {str(number): name for number, name in enumerate(names, start=1)}
        spelled = numbered | {name.strip().casefold(): name for name in names}
        name = wanted if wanted in names else spelled.get(wanted.strip().casefold())
        if name is None:
            choices = join_words([quoted(name) for name in names], most=40)
            raise Refusal(f"There is no sheet {quoted(wanted)}, only {choices}.", Remedy.SHEET)
        return book.get_sheet_by_name(name, load_merged_cells=False)
    visible = {
        each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible
    }
    fallback = None
    for name in sorted(names, key=lambda name: name not in visible):
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.height > 1 and sheet.width > 1:
            return sheet
        fallback = fallback or (sheet if sheet.height else None)
    if fallback is None:
        raise Refusal("The workbook is empty.")
    return fallback


def _plain(cell: object) -> float | str | None:
    match cell:
        case str():
            return cell if cell.strip() else None
        case bool():
            return "TRUE" if cell else "FALSE"
        case int() | float():
            return cell if abs(cell) < 2**53 or isinstance(cell, float) else str(cell)
        case calamine.CellError():
            return cell.value
        case datetime() if cell.time() == time():
            return cell.date().isoformat()
    return str(cell)


def _opened(path: Path) -> calamine.CalamineWorkbook:
    """By content, since a workbook's name may end in anything."""
    try:
        with path.open("rb") as file:
            return calamine.CalamineWorkbook.from_filelike(file)
    except calamine.CalamineError:
        # Only when it goes by the name does calamine tell a password from damage.
        return calamine.CalamineWorkbook.from_path(path)


def _messages(path: Path, wanted: str | None) -> Iterator[dict[str, object]]:
    book = _opened(path)
    names = [each.name for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    sheet = _sheet(book, names, wanted)
    if sheet.start is None or sheet.end is None:
        raise Refusal(f"The sheet {quoted(sheet.name)} is empty.", Remedy.SHEET)
    limits.check_sheet(sheet.height * sheet.width)
    left = sheet.start[1]
    unsaved = dict[int, list[int]]()
    for number, column in unsaved_formulas(path, sheet.name):
        if left <= column <= sheet.end[1]:
            unsaved.setdefault(number, []).append(column - left)
    yield {
        "sheets": names,
        "sheet": sheet.name,
        "height": sheet.end[0] + 1,
        "unsaved_formulas": sorted({column for columns in unsaved.values() for column in columns}),
    }
    rows: list[list[float | str | None]] = []
    row_numbers = count()
    for row in sheet.iter_rows(preserve_errors=True):
        rows.append([cell if type(cell) is float else _plain(cell) for cell in row])
        for column in unsaved.get(next(row_numbers), ()):
            rows[-1][column] = None
        if len(rows) * len(row) >= _CELLS_PER_LINE:
            yield {"rows": rows}
            rows = []
    yield {"rows": rows}


def _refuse(cause: str, *remedies: Remedy) -> None:
    print(json.dumps({"refusal": cause, "remedies": [remedy.name for remedy in remedies]}))


def main(path: str, wanted: str | None = None) -> None:
    """Prints the sheet, or the reason why it cannot be read."""
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # The limit is already lower.
            resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY, _MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        for message in _messages(Path(path), wanted):
            print(json.dumps(message))
    except Refusal as refusal:
        _refuse(refusal.cause, *refusal.remedies)
    except calamine.PasswordError:
        print(json.dumps({"has_password": True}))
    except (calamine.CalamineError, OSError, zipfile.BadZipFile, ParseError):
        _refuse("The file is not a whole Excel or OpenDocument workbook: it is cut short or damaged.")


if __name__ == "__main__":
    main(*sys.argv[1:])
