"""Reads a folder of part files, as Spark, Dask and warehouses write one table."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import pyarrow as pa

from engine.data import limits
from engine.data.readers.cells import Cells
from engine.data.readers.raw_column import RawColumn
from engine.data.values import numbers
from engine.data.values.cell_text import CellText
from engine.formatting import join_words, plural, quoted
from engine.progress import Progress, part
from engine.refusal import EmptyTable, Refusal

MAX_PARTS = 20_000
_PART_NAME = re.compile(
    r"(?i)(part|data|chunk|shard|batch)s?[-_.]?\d|[0-9a-f_-]{8}|\d+[._]|.*\d{5}-of-\d{5}|.*\d{12}"
)
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def read_folder(folder: Path, read: Callable[[Path, Progress], Cells], progress: Progress) -> Cells:
    """The parts' rows end to end. A sub-folder such as `split=test` gives its rows that column."""
    paths = part_files(folder)
    limits.check_size(sum(path.stat().st_size for path in paths))
    parts: list[Cells] = []
    for done, path in enumerate(paths):
        try:
            cells = read(path, part(progress, done / len(paths), (done + 1) / len(paths)))
        except EmptyTable:
            continue
        except Refusal as refusal:
            raise Refusal(f"In {quoted(path.name)}: {refusal.cause}", *refusal.remedies) from None
        cells.columns += _partition_columns(path.relative_to(folder), cells)
        if parts and sorted(cells.names) != sorted(parts[0].names):
            raise Refusal(
                f"The parts differ: {quoted(path.name)} has the columns {join_words(cells.names)}, "
                f"but an earlier one has {join_words(parts[0].names)}."
            )
        parts.append(cells)
        limits.check_shape(sum(len(each.places) for each in parts), len(cells.columns))
    if not parts:
        raise EmptyTable("The table is empty: it has no rows.")
    names = parts[0].names
    ordered = [
        each.columns if each.names == names else [each.columns[each.names.index(name)] for name in names]
        for each in parts
    ]
    columns = [_end_to_end(own) for own in zip(*ordered, strict=True)]
    return replace(
        parts[0],
        columns=columns,
        places=np.arange(1, len(columns[0].cells) + 1),
        place_word="row",
        notes=[
            f"Read from {plural(len(paths), 'part file')}.",
            *dict.fromkeys(note for each in parts for note in each.notes),
        ],
        rows_skipped=sum(each.rows_skipped for each in parts),
    )


def note_on_other_parts(path: Path) -> list[str]:
    """For one part that is opened alone."""
    if not re.match(r"part[-.]\d", path.name):
        return []
    parts = sum(each.suffix == path.suffix for each in path.parent.glob("part[-.][0-9]*"))
    return [f"This is one of {parts:,} part files. To read them all, open their folder."] if parts > 1 else []


def part_files(folder: Path) -> list[Path]:
    """Any other files, such as one for each model, must not be taken for one table."""
    paths = []
    pending = [folder]
    while pending:
        for path in pending.pop().iterdir():
            if path.name == "_delta_log":
                raise Refusal(
                    f"{quoted(folder.name)} is a Delta table, whose files may hold deleted rows too. "
                    "Export it as Parquet."
                )
            if path.name.startswith(("_", ".")) and "=" not in path.name:
                continue
            if path.is_dir() and "=" in path.name and not path.is_symlink():
                pending.append(path)
            elif path.is_file() and (path.parent != folder or _PART_NAME.match(path.name)):
                paths.append(path)
            else:
                raise Refusal(
                    f"The folder {quoted(folder.name)} holds {quoted(path.name)}, which is not named as a "
                    "part of one table is, such as part-00000. Open one file, and add the columns of others."
                )
            if len(paths) > MAX_PARTS:
                raise Refusal(f"The folder is past the limit of {MAX_PARTS:,} part files. Merge them.")
    if not paths:
        raise Refusal(f"The folder {quoted(folder.name)} holds no part files.")
    return sorted(paths, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), str(path)))


def _partition_columns(path: Path, cells: Cells) -> list[RawColumn]:
    pairs = [tuple(map(unquote, name.split("=", 1))) for name in path.parts[:-1]]
    return [
        RawColumn(name, pa.chunked_array([pa.repeat(_partition_value(value), len(cells.places))]))
        for name, value in pairs
        if name not in cells.names
    ]


def _partition_value(text: str) -> pa.Scalar:
    return pa.scalar(None if text == _NO_PARTITION else text, pa.string())


def _end_to_end(parts: tuple[RawColumn, ...]) -> RawColumn:
    """One part may hold as numbers what another holds as text."""
    if any(each.is_text for each in parts):
        texts = [each.written.slice(0, len(each.cells)) if each.written else each.cells for each in parts]
        chunks = [chunk for text in texts for chunk in numbers.as_text(text).chunks]
        first = next(each for each in parts if each.is_text)
        return replace(first, cells=pa.chunked_array(chunks, pa.string()), written=None, stored=None)
    written = None
    if any(each.written for each in parts):
        blank = (CellText([pa.nulls(len(each.cells), pa.string())]) for each in parts)
        written = CellText.end_to_end(each.written or own for each, own in zip(parts, blank, strict=True))
    chunks = [chunk for each in parts for chunk in each.cells.chunks]
    return replace(parts[0], cells=pa.chunked_array(chunks, pa.float64()), written=written)
