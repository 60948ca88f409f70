"""Reads a file, or pasted text, into a Dataset. The content decides the format; the name only helps."""

import re
import tempfile
import zipfile
from dataclasses import replace
from pathlib import Path

from engine.data import limits
from engine.data.baskets.lines import (
    as_lines,
    is_always_baskets,
    looks_like_baskets,
    read_lines,
    sheet_looks_like_baskets,
)
from engine.data.dataset import Dataset, Source
from engine.data.options import ReadOptions
from engine.data.readers.arff import looks_like_arff, read_arff
from engine.data.readers.cells import Cells, to_dataset
from engine.data.readers.delimited import read_delimited
from engine.data.readers.spreadsheet import has_password, read_sheet
from engine.data.readers.text_files import open_text
from engine.data.rows.row_filters import only_where
from engine.formatting import quoted
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal, Remedy, reason_for

SUFFIXES = (
    "csv",
    "tsv",
    "txt",
    "gz",
    "xlsx",
    "xlsm",
    "xlsb",
    "xls",
    "ods",
    "parquet",
    "arff",
    "basket",
    "dat",
    "tab",
)

_BINARY_SUFFIXES = {
    ".xlsx": "an Excel workbook",
    ".xlsm": "an Excel workbook",
    ".xlsb": "an Excel workbook",
    ".ods": "an OpenDocument workbook",
    ".parquet": "Parquet",
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"SQLite format 3": "a SQLite database",
    rb"\x80[\x02-\x05]": "a pickle, which could run code",
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!": "an archive other than gzip",
    rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|table|\?xml)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:': "JSON",
}


def read_file(path: Path, options: ReadOptions = ReadOptions(), progress: Progress = no_progress) -> Dataset:
    """Reads a file in any format that Isoline knows."""
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is a folder or a pipe, not a file")
        cells = _read_cells(path, options, part(progress, 0, 0.8))
    except OSError as error:
        is_damaged = not error.strerror and ("stream" in str(error) or "zlib" in str(error))
        reason = "it is cut short or damaged" if is_damaged else reason_for(error, path)
        raise Refusal(f"{quoted(path.name)} cannot be read: {reason}.") from None
    dataset = to_dataset(cells, Source(path.name, path.absolute()), options, part(progress, 0.8, 1))
    return only_where(dataset, options.where)


def read_pasted(text: str, options: ReadOptions = ReadOptions(), progress: Progress = no_progress) -> Dataset:
    """Reads a table from the clipboard's text."""
    if not text.strip():
        raise Refusal("The clipboard is empty, or holds no text. Copy a table's cells first.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pasted")).write_bytes(text.encode(errors="replace"))
        dataset = read_file(path, replace(options, encoding="utf-8"), progress)
    return replace(dataset, source=Source("pasted table"), options=options, file_format="pasted text")


def _read_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    with path.open("rb") as file:
        start = file.read(512)
    if not start:
        raise Refusal("The file is empty.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        _check_workbook(path)
        return _read_sheet(path, options, progress)
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return _read_sheet(path, options, progress)
    if options.sheet is not None:
        raise Refusal(f"{quoted(path.name)} is not a workbook, so it has no sheet {quoted(options.sheet)}.")
    if start.startswith(b"PARE") and path.suffix.lower() == ".parquet":
        raise Refusal(f"{quoted(path.name)} is encrypted. Export it again without a key.")
    if re.match(rb"PAR1[\x00-\x08\x15]", start):
        from engine.data.readers.parquet import read_parquet

        _check_no_lines(options, "Parquet")
        return read_parquet(path, options, progress)
    for signature, other in _OTHER_FORMATS.items():
        if re.match(signature, start):
            raise Refusal(
                f"{quoted(path.name)} is not a table but {other}. Save its data as CSV, Excel or Parquet."
            )
    if promised := _BINARY_SUFFIXES.get(path.suffix.lower()):
        raise Refusal(
            f"{quoted(path.name)} is not {promised}, despite its name. If it is text, rename it to .csv."
        )
    return _read_text(path, options, progress)


def _read_sheet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    if options.lines:
        return as_lines(read_sheet(path, replace(options, header_row=0), progress), options)
    cells = read_sheet(path, options, progress)
    if options.lines is None and options.header_row is None and sheet_looks_like_baskets(cells):
        raise _seems_baskets(path, "row")
    return cells


def _read_text(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    file = open_text(path, options.encoding, part(progress, 0, 0.05))
    head = file.head(options.header_row or 0)
    if file.suffix == ".arff" or looks_like_arff(head):
        _check_no_lines(options, "ARFF")
        return read_arff(file, options, part(progress, 0.05, 1))
    is_settled = options.lines is False or options.delimiter is not None or options.header_row is not None
    if options.lines or (options.lines is None and is_always_baskets(file, head)):
        return read_lines(file, options, part(progress, 0.05, 1))
    if not is_settled and looks_like_baskets(head):
        raise _seems_baskets(path, "line")
    return read_delimited(file, head, options, part(progress, 0.05, 1))


def _seems_baskets(path: Path, place: str) -> Refusal:
    return Refusal(
        f"{quoted(path.name)} seems to hold one basket of items a {place}, rather than a table's columns: "
        f"the same words turn up in any place from {place} 1 on.",
        Remedy.LINES,
        Remedy.HEADER_ROW,
    )


def _check_no_lines(options: ReadOptions, file_format: str) -> None:
    if options.lines:
        raise Refusal(f"{file_format} holds a table's columns, not lists of items. Read it as a table.")


def _check_workbook(path: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except zipfile.BadZipFile:
        raise Refusal(f"{quoted(path.name)} is not a whole workbook: it is cut short or damaged.") from None
    names = {member.filename for member in members}
    if "project.json" in names:
        raise Refusal(
            f"{quoted(path.name)} is a project, not a table. Open it as .isoline, or use isoline report."
        )
    if "encrypted-package" in names:
        raise has_password()
    if "content.xml" not in names and not any(name.lower().startswith("xl") for name in names):
        raise Refusal(
            f"{quoted(path.name)} is a zip archive, but not a workbook. Unpack it, and open the table."
        )
    size = sum(member.file_size for member in members)
    limits.check_size(size, limits.MAX_WORKBOOK_BYTES)
    limits.check_packing(size, path.stat().st_size)
