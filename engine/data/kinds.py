"""Whether a column holds numbers or categories, and its values as numbers."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, frozen
from engine.data import numbers
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, folded
from engine.data.options import Kind
from engine.formatting import clipped, listed, plural, quoted
from engine.progress import Progress
from engine.refusal import Refusal, Remedy


def typed_columns(
    texts: dict[str, pa.ChunkedArray], declared: dict[str, Kind], dataset: Dataset, progress: Progress
) -> tuple[tuple[Column, ...], str]:
    """The columns and the file's decimal mark. `texts` is emptied along the way, to free its memory."""
    options = dataset.options
    if options.missing:
        texts.update({name: without_words(cells, options.missing) for name, cells in texts.items()})
    heads = {name: numbers.first_values(text) for name, text in texts.items() if text.type == pa.string()}
    marks = {name: options.decimal or numbers.evident_mark(head) for name, head in heads.items()}
    shown = {mark for mark in (*marks.values(), dataset.settled.decimal) if mark}
    usual = shown.pop() if len(shown) == 1 else None
    chosen = {folded(name): kind for name, kind in options.kinds}

    columns: list[Column] = []
    for name in list(texts):
        progress(len(columns) / (len(columns) + len(texts)))
        cells = texts.pop(name)
        kind = chosen.get(folded(name), declared.get(name))
        if name in heads:
            head = heads.pop(name)
            mark = marks[name] or _unshown_mark(cells, head, usual, dataset.settled.delimiter)
            columns.append(_from_text(TextColumn(name, cells, mark), head, kind, dataset))
        elif kind is Kind.CATEGORY:
            columns.append(TextColumn(name, numbers.as_text(cells)))
        else:
            columns.append(_number_column(name, cells.to_numpy(), options.missing, usual or "."))
    return tuple(columns), options.decimal or usual or "."


def numbers_in(column: Column, dataset: Dataset) -> Floats:
    """A column's values for use as numbers, or a refusal that names the first cell that is not one."""
    if isinstance(column, NumberColumn):
        return column.values
    if column.decimal is None:
        row = pc.index(pc.match_substring_regex(column.text, "[.,]"), True).as_py()
        cell = column.text_at(row)
        raise Refusal(
            f"{quoted(cell)} in the column {quoted(column.name)}, on {dataset.place(row)}, could mean "
            f"{cell.replace(',', '').replace('.', '')} or {cell.replace(',', '.')}.",
            Remedy.DECIMAL,
        )
    values, strays = numbers.parse(column.text, column.decimal)
    if strays is not None and not dataset.options.leave_out_bad_rows:
        row, others = int(strays.argmax()), int(strays.sum()) - 1
        cell = column.text_at(row)
        more = f" (and {plural(others, 'more row')})" if others else ""
        raise Refusal(
            f"The column {quoted(column.name)} should hold numbers, but {dataset.place(row)} has "
            f"{quoted(cell)}{more}.",
            Remedy.DECIMAL if numbers.is_number(cell) else Remedy.MISSING,
            Remedy.LEAVE_OUT,
        )
    _check_distinct(column, values)
    return frozen(values)


def with_words_left_out(dataset: Dataset, names: Collection[str]) -> Dataset:
    """Makes numbers of these columns where stray words kept them text, and says which words went."""
    columns, notes = list(dataset.columns), list(dataset.notes)
    for position, column in enumerate(columns):
        if column.name in names and isinstance(column, TextColumn) and column.decimal:
            _, strays = numbers.parse(column.text, column.decimal)
            if strays is not None:
                columns[position] = NumberColumn(column.name, numbers_in(column, dataset))
                rows = np.flatnonzero(strays)
                cells = [
                    f"{quoted(column.text_at(row))} on {dataset.place(row)}" for row in rows[:4].tolist()
                ]
                more = [f"{len(rows) - 4:,} more"] if len(rows) > 4 else []
                notes.append(
                    f"Not numbers, and so missing in {clipped(column.name)}: {listed([*cells, *more])}."
                )
    return (
        dataset
        if len(notes) == len(dataset.notes)
        else replace(dataset, columns=tuple(columns), notes=tuple(notes))
    )


def _from_text(column: TextColumn, head: pa.ChunkedArray, kind: Kind | None, dataset: Dataset) -> Column:
    missing = dataset.options.missing
    if kind is Kind.NUMBER:
        return _number_column(column.name, numbers_in(column, dataset), missing, column.decimal or ".")
    if kind is Kind.CATEGORY or column.decimal is None:
        return column
    if column.missing < len(column.text) and not pc.all(numbers.fits(head, column.decimal)).as_py():
        return column
    values, strays = numbers.parse(column.text, column.decimal)
    if strays is not None or numbers.are_codes(column.text, values):
        return column
    return _number_column(column.name, values, missing, column.decimal)


def _number_column(name: str, values: Floats, missing: tuple[str, ...], decimal: str) -> NumberColumn:
    if missing:
        # -999 and -999.0 are the same marker.
        markers, _ = numbers.parse(pa.chunked_array([list(missing)]), decimal)
        values = np.where(np.isin(values, markers), np.nan, values)
    return NumberColumn(name, frozen(values))


def without_words(cells: pa.ChunkedArray, words: tuple[str, ...]) -> pa.ChunkedArray:
    if cells.type != pa.string() or not words:
        return cells
    return numbers.blanked(cells, pc.is_in(cells, pa.array([word.strip() for word in words])))


def _unshown_mark(
    text: pa.ChunkedArray, head: pa.ChunkedArray, usual: str | None, delimiter: str | None
) -> str | None:
    """The decimal mark of a column whose first cells do not show one. None if it stays ambiguous."""
    if not pc.any(numbers.fits(head, ".")).as_py():
        return usual or "."
    marked = text.filter(pc.invert(pc.ascii_is_alnum(text)))
    marked = marked.filter(pc.match_substring_regex(marked, "[0-9][.,]|[.,][0-9]"))
    if not len(marked):
        return "."
    if mark := numbers.evident_mark(marked) or usual:
        return mark
    doubtful = marked.filter(numbers.fits(marked, "."))
    has_commas = pc.any(pc.match_substring(doubtful, ",")).as_py()
    return None if has_commas or (len(doubtful) and delimiter == ";") else "."


def _check_distinct(column: TextColumn, values: Floats) -> None:
    huge = np.isfinite(values) & (np.abs(values) >= 2**53)
    if huge.any() and len(np.unique(values[huge])) < pc.count_distinct(column.text.filter(huge)).as_py():
        raise Refusal(
            f"The column {quoted(column.name)} holds numbers that differ only past the 15th digit, "
            "which is too fine to tell apart. Subtract a constant from them."
        )
