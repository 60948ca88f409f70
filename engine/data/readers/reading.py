"""Reads a file, or pasted text, into a Dataset. The content decides the format; the name only helps."""

import re
import tempfile
import zipfile
from dataclasses import replace
from itertools import takewhile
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
from engine.data.feature_columns import has
from engine.data.options import ReadOptions, Step, StepKind
from engine.data.readers.arff import looks_like_arff, read_arff
from engine.data.readers.cells import Cells, to_dataset
from engine.data.readers.delimited import read_delimited
from engine.data.readers.folders import note_on_other_parts, read_folder
from engine.data.readers.numpy_arrays import read_numpy
from engine.data.readers.spaced import read_spaced, spaced_width
from engine.data.readers.spreadsheet import has_password, read_sheet
from engine.data.readers.statistics_packages import is_of_a_package, read_package_file
from engine.data.readers.text_files import check_head, open_text
from engine.data.rows.row_filters import only_where
from engine.data.shapes.columns import renamed, with_missing
from engine.data.shapes.joins import joined
from engine.data.shapes.pivots import pivoted
from engine.formatting import quoted
from engine.progress import Progress, no_progress, part
from engine.refusal import EmptyTable, Refusal, Remedy, reason_for

SUFFIXES = (
    *("csv", "tsv", "txt", "gz", "xlsx", "xlsm", "xlsb", "xls", "ods", "parquet", "jsonl", "ndjson", "json"),
    *("npy", "npz", "sav", "zsav", "por", "dta", "sas7bdat", "xpt", "arff", "basket", "dat", "tab"),
)

_ENOUGH_FOR_BASKETS = 2**17
_BINARY_SUFFIXES = {
    ".xlsx": "an Excel workbook",
    ".xlsm": "an Excel workbook",
    ".xlsb": "an Excel workbook",
    ".ods": "an OpenDocument workbook",
    ".parquet": "Parquet",
    ".npy": "a NumPy array",
    ".sav": "a file of SPSS",
    ".dta": "a file of Stata",
    ".sas7bdat": "a file of SAS",
}
_OTHER_FORMATS = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
    rb"SQLite format 3": "a SQLite database",
    rb"\x80[\x02-\x05]": "a pickle, which could run code",
    rb"BZh[1-9]1AY|\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!": "an archive other than gzip",
    rb"(\xef\xbb\xbf)?\s*<(?i:!doctype|html|table|\?xml)": "a web page or XML",
    rb"ARROW1\x00|FEA1\x00": "a Feather file",
    rb"\x89HDF|MATLAB \d\.\d MAT": "a file of HDF5 or MATLAB",
    rb"Obj\x01|ORC[\x00-\x08\x11]": "a file of Avro or ORC",
}


def read_file(path: Path, options: ReadOptions = ReadOptions(), progress: Progress = no_progress) -> Dataset:
    """Reads a file in any format that Isoline knows, or a folder of its parts."""
    try:
        if path.is_dir():
            cells = read_folder(
                path, lambda file, own: _read_cells(file, options, own), part(progress, 0, 0.8)
            )
        elif path.exists() and not path.is_file():
            raise OSError("it is a pipe or a device, not a file")
        else:
            cells = _read_cells(path, options, part(progress, 0, 0.8))
            cells.notes += note_on_other_parts(path)
    except OSError as error:
        is_damaged = not error.strerror and ("stream" in str(error) or "zlib" in str(error))
        reason = "it is cut short or damaged" if is_damaged else reason_for(error, path)
        raise Refusal(f"{quoted(path.name)} cannot be read: {reason}.") from None
    source = Source(path.absolute().name, path.absolute())
    dataset = to_dataset(cells, source, options, part(progress, 0.8, 1))
    return reshaped(dataset, part(progress, 1, 1))


def read_pasted(text: str, options: ReadOptions = ReadOptions(), progress: Progress = no_progress) -> Dataset:
    """Reads a table from the clipboard's text."""
    if not text.strip():
        raise Refusal("The clipboard is empty, or holds no text. Copy a table's cells first.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "pasted")).write_bytes(text.encode(errors="replace"))
        dataset = read_file(path, replace(options, encoding="utf-8"), progress)
    asked = replace(options, steps=dataset.options.steps)
    return replace(dataset, source=Source("pasted table"), options=asked, file_format="pasted text")


def reshaped(dataset: Dataset, progress: Progress = no_progress) -> Dataset:
    """Takes the steps in a data set's options. Its filter comes after the first joins, and before a pivot."""
    options = dataset.options
    joins = list(takewhile(lambda step: step.kind is StepKind.JOIN, options.steps))
    dataset = replace(dataset, options=replace(options, steps=()), settled=replace(dataset.settled, steps=()))
    for step in joins:
        dataset = with_step(step, dataset, progress)
    dataset = only_where(dataset, options.where, progress)
    for step in options.steps[len(joins) :]:
        dataset = with_step(step, dataset, progress)
    return dataset


def options_for_joined(options: ReadOptions) -> ReadOptions:
    """Another file has a layout of its own."""
    return ReadOptions(
        missing=options.missing,
        kinds=options.kinds,
        lines=False,
        leave_out_bad_rows=options.leave_out_bad_rows,
        for_export=options.for_export,
    )


def with_step(step: Step, dataset: Dataset, progress: Progress = no_progress) -> Dataset:
    """The data set after one more step."""
    if step.kind is StepKind.JOIN:
        if not step.value:
            raise Refusal("Some columns came from a data frame, so they cannot be read again.")
        other = read_file(Path(step.value), options_for_joined(dataset.options), progress)
        return joined(dataset, other, step.column, progress)
    # Another month's file need not have the columns that this one had.
    if not has(dataset, step.column):
        return dataset
    if step.kind is StepKind.PIVOT:
        return pivoted(dataset, step.column, step.value, progress)
    change = renamed if step.kind is StepKind.RENAME else with_missing
    return change(dataset, step.column, step.value)


def _read_cells(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    with path.open("rb") as file:
        start = file.read(512)
    if not start:
        raise EmptyTable("The file is empty.")
    if start.startswith((b"PK\x03\x04", b"PK\x05\x06")):
        if _holds_arrays(path):
            _check_no_lines(options, "NumPy's format")
            return read_numpy(path, options, progress)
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
    if start.startswith(b"\x93NUMPY"):
        _check_no_lines(options, "NumPy's format")
        return read_numpy(path, options, progress)
    if is_of_a_package(start):
        _check_no_lines(options, "A statistics package's file")
        return read_package_file(path, start, options, progress)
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
    from engine.data.readers.json_records import looks_like_json, read_json

    if looks_like_json(head):
        _check_no_lines(options, "JSON")
        return read_json(file, head, options, part(progress, 0.05, 1))
    check_head(file, head)
    is_settled = options.lines is False or options.delimiter is not None or options.header_row is not None
    if options.lines or (options.lines is None and is_always_baskets(file, head)):
        return read_lines(file, options, part(progress, 0.05, 1))
    if not is_settled and looks_like_baskets(head[:_ENOUGH_FOR_BASKETS]):
        raise _seems_baskets(path, "line")
    if options.delimiter in (None, " ") and (width := spaced_width(head)):
        return read_spaced(file, width, options, part(progress, 0.05, 1))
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


def _holds_arrays(path: Path) -> bool:
    """Whether a zip archive is NumPy's. If it is no workbook either, or too large, it is refused."""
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
    are_arrays = bool(names) and all(name.endswith(".npy") for name in names)
    if not (are_arrays or "content.xml" in names or any(name.lower().startswith("xl") for name in names)):
        raise Refusal(
            f"{quoted(path.name)} is a zip archive, but not a workbook. Unpack it, and open the table."
        )
    size = sum(member.file_size for member in members)
    limits.check_size(size, limits.MAX_WORKBOOK_BYTES)
    limits.check_packing(size, path.stat().st_size)
    return are_arrays
