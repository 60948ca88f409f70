"""From the cells that any reader found to a Dataset: names, empty rows, totals and kinds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints, Mask, frozen
from engine.data import limits, numbers, totals
from engine.data.dataset import Dataset, FileFormat, Source, folded
from engine.data.kinds import typed_columns, without_words
from engine.data.options import Kind, ReadOptions
from engine.formatting import listed, plural
from engine.progress import Progress, part
from engine.refusal import Refusal, Remedy


@dataclass
class Cells:
    """A reader's result. It is used up as it is converted, so a large table is never held twice."""

    names: list[str]
    """Empty for a column without one."""
    columns: list[pa.ChunkedArray]
    """Text, or floats where the file itself says that a column holds numbers."""
    places: Ints
    settled: ReadOptions
    file_format: FileFormat = "text"
    place_word: str = "line"
    declared: dict[int, Kind] = field(default_factory=dict)
    """The kinds that the file states, by position."""
    label: int | None = None
    """The column that the file marks as the class."""
    missing: tuple[str, ...] = ()
    """The format's own words for missing."""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    rows_skipped: int = 0


def to_dataset(cells: Cells, source: Source, options: ReadOptions, progress: Progress) -> Dataset:
    limits.check_shape(len(cells.places), len(cells.columns))
    for position, column in enumerate(cells.columns):
        progress(0.3 * position / len(cells.columns))
        if _is_text(column):
            cells.columns[position] = without_words(_tidied(column), cells.missing)
    if cells.file_format in ("text", "workbook"):
        _drop_empty_rows(cells)
        _drop_what_is_no_case(cells)
    if not len(cells.places):
        raise Refusal("The table is empty: there are no rows below the header.", Remedy.HEADER_ROW)

    names = _unique_names(cells.names)
    kinds = {names[position]: kind for position, kind in cells.declared.items()}
    texts = {
        name: column
        for name, given, column in zip(names, cells.names, cells.columns, strict=True)
        if given or column.null_count < len(column)
    }
    cells.columns.clear()
    if repeated := [new for new, old in zip(names, cells.names, strict=True) if old and new != old]:
        cells.notes.append(f"Repeated column names are numbered, as in {repeated[0]}.")
    dataset = Dataset(
        source,
        (),
        frozen(cells.places),
        cells.place_word,
        options,
        cells.settled,
        tuple(cells.notes),
        cells.rows_skipped,
        cells.file_format,
        cells.sheets,
        None if cells.label is None else names[cells.label],
    )
    columns, decimal = typed_columns(texts, kinds, dataset, part(progress, 0.3, 1))
    pa.default_memory_pool().release_unused()
    return replace(dataset, columns=columns, settled=replace(cells.settled, decimal=decimal))


def bad_rows_note(lines: Sequence[int]) -> str:
    where = listed([f"line {line}" for line in lines], most=6)
    return f"Left out as malformed: {plural(len(lines), 'row')} ({where})."


def _is_text(column: pa.ChunkedArray) -> bool:
    return bool(pa.types.is_string(column.type))


def _tidied(text: pa.ChunkedArray) -> pa.ChunkedArray:
    if any(not raw.isascii() or any(space in raw for space in b" \t\n\r") for raw in numbers.raw_bytes(text)):
        text = pc.utf8_trim_whitespace(text)
    has_blanks = pc.min(pc.binary_length(text)).as_py() == 0
    return numbers.blanked(text, pc.equal(text, "")) if has_blanks else text


def _drop_empty_rows(cells: Cells) -> None:
    if not all(column.null_count for column in cells.columns):
        return
    kept = np.zeros(len(cells.places), dtype=bool)
    for column in cells.columns:
        kept |= numbers.mask_of(column.is_valid())
    if not kept.all():
        _keep_rows(cells, kept)


def _keep_rows(cells: Cells, kept: Mask) -> None:
    for position, column in enumerate(cells.columns):
        cells.columns[position] = column.filter(kept)
    cells.places = cells.places[kept]


def _drop_what_is_no_case(cells: Cells) -> None:
    def where(rows: list[int]) -> str:
        return listed([f"{cells.place_word} {cells.places[row]}" for row in rows], most=6)

    def drop(rows: list[int], note: str) -> None:
        if rows:
            cells.notes.append(f"{note}: {where(rows)}.")
            kept = np.ones(len(cells.places), dtype=bool)
            kept[rows] = False
            _keep_rows(cells, kept)

    drop(totals.repeated_headers(cells.names, cells.columns), "Not cases, but the header again")
    sure, doubtful = totals.summary_rows(cells.columns)
    if doubtful:
        cells.notes.append(
            f"Counted as a case, since it is named like a total but adds up nothing: {where(doubtful)}."
        )
    drop(sure, "Not cases, but totals or averages")


def _unique_names(names: Sequence[str]) -> list[str]:
    """
    >>> _unique_names(["", "s", "s", "S"])
    ['column 1', 's', 's (2)', 'S']
    """
    given = {folded(name) for name in names}
    unique: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, name in enumerate(names, start=1):
        new = stem = name or f"column {position}"
        while new in unique or (new != name and folded(new) in given):
            repeats[stem] = repeats.get(stem, 1) + 1
            new = f"{stem} ({repeats[stem]})"
        unique[new] = None
    return list(unique)
