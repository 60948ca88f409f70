"""From the cells that any reader found to a Dataset: names, empty rows, totals and kinds."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints, Mask, frozen
from engine.data import limits
from engine.data.dataset import Dataset, FileFormat, Source, normalize_name
from engine.data.options import ReadOptions
from engine.data.readers import likely_causes, totals, vectors
from engine.data.readers.raw_column import RawColumn
from engine.data.readers.weka import tidy_distribution
from engine.data.values import numbers
from engine.data.values.cell_text import Spool
from engine.data.values.formula_guard import unguarded
from engine.data.values.kinds import typed_columns
from engine.data.values.pieces import end_to_end, in_runs
from engine.formatting import join_words, plural
from engine.progress import Progress, part
from engine.refusal import Refusal, Remedy
from engine.threads import in_parallel


@dataclass
class Cells:
    """A reader's result. It is used up as it is converted, so a large table is never held twice."""

    columns: list[RawColumn]
    places: Ints
    settled: ReadOptions
    file_format: FileFormat = "text"
    place_word: str = "line"
    label: int | None = None
    """The column that the file marks as the class."""
    missing: tuple[str, ...] = ()
    """The format's own words for missing."""
    sheets: tuple[str, ...] = ()
    notes: list[str] = field(default_factory=list)
    rows_skipped: int = 0
    spool: Spool = field(default_factory=Spool)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def arrays(self) -> list[pa.ChunkedArray]:
        return [column.cells for column in self.columns]


def to_dataset(cells: Cells, source: Source, options: ReadOptions, progress: Progress) -> Dataset:
    """Tidies the cells, and settles each column's kind."""
    limits.check_shape(len(cells.places), len(cells.columns))
    _tidy(cells, part(progress, 0, 0.3))
    waiting = part(progress, 0.3, 0.3)
    if cells.file_format in ("text", "workbook"):
        _drop_empty_rows(cells, waiting)
        _drop_what_is_no_case(cells, waiting)
    if not len(cells.places):
        raise Refusal("The table is empty: there are no rows below the header.", Remedy.HEADER_ROW)

    tidy_distribution(cells.columns)
    _add_vectors(cells, waiting)
    label = _name_columns(cells)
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
        label,
        tuple(column.name for column in cells.columns if column.has_unsaved_formulas),
    )
    dataset = replace(dataset, notes=(*dataset.notes, *likely_causes.notes_on(dataset)))
    columns, decimal = typed_columns(cells.columns, dataset, cells.spool, part(progress, 0.3, 1))
    pa.default_memory_pool().release_unused()
    return replace(dataset, columns=columns, settled=replace(cells.settled, decimal=decimal))


def bad_rows_note(lines: Sequence[int]) -> str:
    """The note on malformed rows that were left out."""
    where = join_words([f"line {line}" for line in lines], most=6)
    return f"Left out as malformed: {plural(len(lines), 'row')} ({where})."


def _tidy(cells: Cells, progress: Progress) -> None:
    """Takes off stray spaces, the format's words for missing, and the guards of an exported CSV."""
    may_be_guarded = cells.file_format == "text"
    if may_be_guarded:
        names = unguarded(pa.chunked_array([cells.names], pa.string())).to_pylist()
        for column, name in zip(cells.columns, names, strict=True):
            column.name = name

    def tidy(run: Sequence[RawColumn]) -> None:
        if len(run) > 1 and not cells.missing:
            whole = pa.chunked_array([end_to_end([column.cells for column in run])])
            if _tidied(unguarded(whole)) is whole:
                return
        for column in run:
            if may_be_guarded:
                column.cells = unguarded(column.cells)
            column.change(_tidied(column.cells), cells.spool)
            column.blank(cells.missing, cells.spool)

    if len(cells.places):
        in_parallel(
            tidy, in_runs([each for each in cells.columns if each.is_text], len(cells.places)), progress
        )


def _tidied(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Without stray spaces, and with null for an empty cell. The same object if nothing changes."""
    lengths = pc.binary_length(text)
    if any(not raw.isascii() or any(space in raw for space in b" \t\n\r") for raw in numbers.raw_bytes(text)):
        trimmed = pc.utf8_trim_whitespace(text)
        if not (shorter := pc.binary_length(trimmed)).equals(lengths):
            text = trimmed
            lengths = shorter
    return numbers.blanked(text, pc.equal(lengths, 0)) if pc.min(lengths).as_py() == 0 else text


def _add_vectors(cells: Cells, progress: Progress) -> None:
    """A column of printed vectors stays as it came. Its numbers follow the file's own columns."""
    from engine.data.readers.arrow_tables import raw_column

    for column in [each for each in cells.columns if each.is_text and cells.file_format != "baskets"]:
        for name, values in vectors.columns_in_text(column.name or "scores", column.cells, progress):
            if name not in cells.names:
                cells.columns.append(raw_column(name, values))


def _name_columns(cells: Cells) -> str | None:
    """Gives each a name of its own, and drops the empty ones that had none. Returns the label's name."""
    given = cells.names
    names = _unique_names(cells.names)
    if repeated := [new for new, old in zip(names, given, strict=True) if old and new != old]:
        cells.notes.append(f"Repeated column names are numbered, as in {repeated[0]}.")
    kept = [
        column
        for column in cells.columns
        if column.name or column.cells.null_count < len(column.cells) or column.has_unsaved_formulas
    ]
    for column, name in zip(cells.columns, names, strict=True):
        column.name = name
    cells.columns = kept
    return None if cells.label is None else names[cells.label]


def _drop_empty_rows(cells: Cells, progress: Progress) -> None:
    if not all(array.null_count for array in cells.arrays):
        return
    kept = np.zeros(len(cells.places), dtype=bool)
    for array in cells.arrays:
        kept |= numbers.mask_of(array.is_valid())
    if not kept.all():
        _keep_rows(cells, kept, progress)


def _keep_rows(cells: Cells, kept: Mask, progress: Progress) -> None:
    for column in cells.columns:
        progress(0)
        column.keep_rows(kept, cells.spool)
    cells.places = cells.places[kept]


def _drop_what_is_no_case(cells: Cells, progress: Progress) -> None:
    def where(rows: list[int]) -> str:
        return join_words([f"{cells.place_word} {cells.places[row]}" for row in rows], most=6)

    def drop(rows: list[int], note: str) -> None:
        if rows:
            cells.notes.append(f"{note}: {where(rows)}.")
            kept = np.ones(len(cells.places), dtype=bool)
            kept[rows] = False
            _keep_rows(cells, kept, progress)

    drop(totals.repeated_headers(cells.names, cells.arrays), "Not cases, but the header again")
    drop([0] if totals.starts_with_units(cells.arrays) else [], "Not a case, but the units")
    sure, doubtful = totals.summary_rows(cells.arrays, progress)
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
    given = {normalize_name(name) for name in names}
    unique: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for position, name in enumerate(names, start=1):
        new = stem = name or f"column {position}"
        while new in unique or (new != name and normalize_name(new) in given):
            repeats[stem] = repeats.get(stem, 1) + 1
            new = f"{stem} ({repeats[stem]})"
        unique[new] = None
    return list(unique)
