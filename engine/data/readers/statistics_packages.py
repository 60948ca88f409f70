"""Reads the files of SPSS, Stata and SAS, with their value labels."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data import limits
from engine.data.dataset import FileFormat, Flag
from engine.data.options import Kind, ReadOptions
from engine.data.readers.arrow_tables import raw_column
from engine.data.readers.cells import Cells
from engine.data.readers.numpy_arrays import arrow_array
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.reporting_file import reporting
from engine.data.values import numbers
from engine.formatting import join_words, quoted, shortest, truncate
from engine.progress import Progress, part
from engine.refusal import EmptyTable, Refusal

CODES = "{} (code)"
"""The name of the column that keeps a labelled scale's numbers."""
_FORMATS: dict[bytes, tuple[FileFormat, str]] = {
    rb"\$FL[23]": ("SPSS", "read_sav"),
    rb"(?s).{0,60}SPSS PORT FILE": ("SPSS", "read_por"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01\x00": ("Stata", "read_dta"),
    rb"\x00{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
}
"""By a file's first bytes: its format, and pyreadstat's function for it."""
_MAX_CATEGORIES = 12


def is_of_a_package(start: bytes) -> bool:
    """Whether a file's first bytes are those of one of these formats."""
    return any(re.match(signature, start) for signature in _FORMATS)


def read_package_file(path: Path, start: bytes, options: ReadOptions, progress: Progress) -> Cells:
    """A value that the file declares missing is missing."""
    import pyreadstat

    file_format, function = next(found for signature, found in _FORMATS.items() if re.match(signature, start))
    read = getattr(pyreadstat, function)
    settings = {"encoding": options.encoding} if options.encoding and function != "read_por" else {}
    limits.check_size(path.stat().st_size)
    try:
        about = read(path, metadataonly=True, output_format="dict", **settings)[1]
        limits.check_shape(about.number_rows or 0, about.number_columns)
        with reporting(path, part(progress, 0, 0.8)) as file:
            values, about = read(file, output_format="dict", **settings)
        labels = about.variable_value_labels
        if function == "read_sas7bdat" and (catalog := _catalog_beside(path)):
            formats = pyreadstat.read_sas7bcat(catalog, output_format="dict", **settings)[1].value_labels
            labels = {name: formats.get(own, {}) for name, own in about.variable_to_label.items()}
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError) as error:
        raise Refusal(
            f"{quoted(path.name)} cannot be read as a file of {file_format}, "
            "and may be cut short or damaged: "
            f"{truncate(str(error), 120).rstrip('.')}."
        ) from None
    columns = []
    for name in list(values):
        progress(0.8)
        cells = arrow_array(values.pop(name))
        if about.readstat_variable_types[name] == "float" and pa.types.is_floating(cells.type):
            cells = cells.cast(pa.float32())
        columns += _with_labels(raw_column(name, cells, part(progress, 0.8, 0.8)), labels.get(name, {}))
    if not columns or not len(columns[0].cells):
        raise EmptyTable("The table is empty: it has no rows.")
    coded = [truncate(each.name) for each in columns if each.flag]
    notes = [f"The numbers behind the value labels are kept as {join_words(coded, most=3)}."] if coded else []
    return Cells(columns, np.arange(1, len(columns[0].cells) + 1), options, file_format, "row", notes=notes)


def _catalog_beside(path: Path) -> Path | None:
    """SAS keeps value labels in a file of their own."""
    usual = path.with_suffix(".sas7bcat"), path.with_name("formats.sas7bcat")
    return next((each for each in usual if each.is_file()), None)


def _with_labels(column: RawColumn, labels: dict[Any, str]) -> list[RawColumn]:
    """A measurement with a label or two, such as 99 for "99 or more", stays a number."""
    if not labels:
        return [column]
    codes = numbers.as_text(column.cells)
    present = codes.unique().drop_null().to_pylist()
    names = {code if isinstance(code, str) else shortest(float(code)): name for code, name in labels.items()}
    unlabelled = sum(code not in names for code in present)
    if unlabelled and (len(present) > _MAX_CATEGORIES or 2 * unlabelled >= len(present)):
        return [column]
    texts = [names.get(code, code) for code in present]
    # Two codes may share a label.
    texts = [
        text if texts.count(text) == 1 else f"{text} ({code})"
        for text, code in zip(texts, present, strict=True)
    ]
    cells = pa.array(texts, pa.string()).take(pc.index_in(codes, pa.array(present, pa.string())))
    labelled = RawColumn(column.name, cells, Kind.CATEGORY)
    if column.is_text or len(present) <= 2:
        return [labelled]
    return [labelled, replace(column, name=CODES.format(column.name), flag=Flag.META)]
