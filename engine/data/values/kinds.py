"""Whether a column holds numbers or categories, and its values as numbers."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask, frozen
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, normalize_name
from engine.data.options import Kind, ReadOptions
from engine.data.readers.raw_column import RawColumn
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Spool
from engine.data.values.censored import numbers_and_strays, without_signs
from engine.data.values.decimal_marks import decimal_marks
from engine.data.values.pieces import end_to_end, in_runs
from engine.data.values.plain_columns import plain_columns, plain_values
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal, Remedy

_MAX_GRADES = 12
_MANY_COLUMNS = 50
_FEW_ROWS = 50_000


def typed_columns(
    raw: list[RawColumn], dataset: Dataset, spool: Spool, progress: Progress
) -> tuple[tuple[Column, ...], str]:
    """The columns and the file's decimal mark. `raw` is emptied along the way, to free its memory."""
    options = dataset.options
    names = {each.name for each in raw}
    chosen = dict(options.kinds)
    respelled = {normalize_name(name): kind for name, kind in options.kinds if name not in names}
    for each in raw:
        if chosen:
            each.kind = chosen.get(each.name, respelled.get(normalize_name(each.name), each.kind))
        if each.is_text:
            each.blank(options.missing, spool)
    settled = dataset.settled
    if len(raw) > _MANY_COLUMNS and dataset.rows < _FEW_ROWS:
        settled = _parse_plain_columns(raw, dataset, spool, progress)
    marks, decimal = decimal_marks({each.name: each for each in raw if each.is_text}, options, settled)

    columns: list[Column] = []
    raw.reverse()
    while raw:
        own = part(progress, len(columns) / len(names), (len(columns) + 1) / len(names))
        own(0)
        each = raw.pop()
        if each.is_text:
            columns.append(_from_text(each, marks[each.name], dataset, spool, own))
        else:
            columns.append(_from_floats(each, decimal, dataset, spool))
    return tuple(columns), decimal


def _parse_plain_columns(
    raw: list[RawColumn], dataset: Dataset, spool: Spool, progress: Progress
) -> ReadOptions:
    """Parses them in place, which spares a close look at each. Returns the options, with their mark."""
    free = [each for each in raw if each.is_text and not (each.kind or each.decimal) and each.stored is None]
    plain = plain_columns([each.cells for each in free], dataset.options.decimal, dataset.settled.delimiter)
    rows = dataset.rows

    def parse(run: Sequence[RawColumn], are_whole: bool) -> None:
        progress(0)
        text = end_to_end([each.cells for each in run])
        values = plain_values(text, plain.decimal, may_be_codes=are_whole)
        if values is None or (are_whole and not plain.is_sure_of_decimal and numbers.holds(text, b".", b",")):
            for half in (run[: len(run) // 2], run[len(run) // 2 :]) if len(run) > 1 else ():
                parse(half, are_whole)
            return
        kept = spool.keep(text)
        for place, (each, own) in enumerate(zip(run, values.reshape(len(run), rows), strict=True)):
            each.written = each.written or CellText([kept.slice(place * rows, rows)])
            each.cells = pa.chunked_array([pa.array(own)])

    for positions, are_whole in ((plain.fractional, False), (plain.whole, True)):
        for run in in_runs([free[each] for each in positions], rows):
            parse(run, are_whole)
    return replace(dataset.settled, decimal=plain.decimal) if plain.fractional else dataset.settled


def numbers_in(column: Column, dataset: Dataset, progress: Progress = no_progress) -> Floats:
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
    values, strays = numbers_and_strays(column.text, column.decimal, progress)
    if strays is not None and not dataset.options.leave_out_bad_rows:
        raise _stray_refusal(column, strays, dataset)
    _check_distinct(column, values)
    return frozen(values)


def with_words_left_out(dataset: Dataset, names: Collection[str]) -> Dataset:
    """Makes numbers of these columns where stray words kept them text, and says which words went."""
    columns = list(dataset.columns)
    notes = list(dataset.notes)
    spool = Spool()
    for position, column in enumerate(columns):
        if column.name in names and isinstance(column, TextColumn) and column.decimal:
            _, strays = numbers_and_strays(column.text, column.decimal)
            if strays is not None:
                columns[position] = _as_numbers(column, numbers_in(column, dataset), spool)
                rows = np.flatnonzero(strays)
                cells = [
                    f"{quoted(column.text_at(row))} on {dataset.place(row)}" for row in rows[:4].tolist()
                ]
                more = [f"{len(rows) - 4:,} more"] if len(rows) > 4 else []
                notes.append(
                    f"Not numbers, and so missing in {truncate(column.name)}: {join_words([*cells, *more])}."
                )
    return (
        dataset
        if len(notes) == len(dataset.notes)
        else replace(dataset, columns=tuple(columns), notes=tuple(notes))
    )


def _stray_refusal(column: TextColumn, strays: Mask, dataset: Dataset) -> Refusal:
    row = int(strays.argmax())
    others = int(strays.sum()) - 1
    cell = column.text_at(row)
    name = quoted(column.name)
    found = f"{dataset.place(row)} has {quoted(cell)}"
    if others:
        found += f" (and {plural(others, 'more row')})"
    if numbers.is_number(cell) and pc.any(pc.match_substring(column.text, "%")).as_py():
        return Refusal(
            f"The column {name} mixes percentages with plain numbers, so their scale is in doubt: {found}. "
            "Write them all with a per cent sign, or all without.",
            Remedy.LEAVE_OUT,
        )
    remedy = Remedy.DECIMAL if numbers.is_number(cell) else Remedy.MISSING
    return Refusal(f"The column {name} should hold numbers, but {found}.", remedy, Remedy.LEAVE_OUT)


def _from_text(
    raw: RawColumn, decimal: str | None, dataset: Dataset, spool: Spool, progress: Progress
) -> Column:
    if raw.stored is not None and decimal == ",":
        # The column gets one decimal mark, so that no later reading of its text can misread a stored number.
        if raw.kind in (Kind.CATEGORY, Kind.TEXT) or not numbers.holds(raw.file_text, b",", b"."):
            decimal = "."
        else:
            raw.change(raw.with_stored_commas(raw.cells), spool)
    column = TextColumn(
        raw.name,
        raw.cells,
        decimal,
        is_exact=raw.kind is Kind.TEXT,
        date_format=raw.date_format,
        written=raw.written,
        flag=raw.flag,
    )
    if raw.kind is Kind.NUMBER:
        values = numbers_in(column, dataset, progress)
    elif raw.kind is not None or (found := _evident_numbers(column, progress)) is None:
        return column
    else:
        values = found
    if raw.stored is not None:
        values = np.where(numbers.mask_of(raw.stored.is_valid()), raw.stored.to_numpy(), values)
        if decimal == "," and raw.written:
            written = raw.with_stored_commas(raw.written.slice(0, len(values)))
            column = replace(column, written=CellText.of(written, spool))
    return _as_numbers(column, _without_markers(values, dataset.options.missing, decimal or "."), spool)


def _evident_numbers(column: TextColumn, progress: Progress) -> Floats | None:
    """The values, if every cell is a number or missing, and they are no codes."""
    if column.decimal is None:
        return None
    head = without_signs(numbers.first_values(column.text))
    if column.missing < len(column.text) and not pc.all(numbers.fits(head, column.decimal)).as_py():
        return None
    values, strays = numbers.parse(column.text, column.decimal, progress)
    if strays is None:
        return None if numbers.are_codes(column.text, values) else values
    # 1, 2, 3 and >3 are the grades of a category.
    if not (np.any(values > np.floor(values)) or len(np.unique(values)) > _MAX_GRADES):
        return None
    values, strays = numbers_and_strays(column.text, column.decimal, progress)
    return values if strays is None else None


def _as_numbers(column: TextColumn, values: Floats, spool: Spool) -> NumberColumn:
    written = column.written or CellText.of(column.text, spool)
    return NumberColumn(column.name, frozen(values), written=written, flag=column.flag)


def _from_floats(raw: RawColumn, decimal: str, dataset: Dataset, spool: Spool) -> Column:
    stored = raw.cells.to_numpy()
    written = raw.written
    values = _without_markers(stored, dataset.options.missing, ".")
    values = _without_markers(values, dataset.options.missing, decimal)
    if written is None and values is not stored:
        markers = pa.chunked_array([np.where(np.isnan(values), stored, np.nan)])
        written = CellText.of(numbers.as_text(markers), spool)
    if raw.kind in (Kind.CATEGORY, Kind.TEXT):
        text = numbers.as_text(pa.chunked_array([values]))
        return TextColumn(raw.name, text, is_exact=raw.kind is Kind.TEXT, written=written, flag=raw.flag)
    return NumberColumn(raw.name, frozen(values), written=written, flag=raw.flag)


def _without_markers(values: Floats, missing: tuple[str, ...], decimal: str) -> Floats:
    """Where a word for missing is a number, -999 and -999.0 are the same. The same array if it has none."""
    if not missing:
        return values
    is_marker = np.isin(values, [_value_of(word, decimal) for word in missing])
    return np.where(is_marker, np.nan, values) if is_marker.any() else values


@lru_cache(maxsize=100)
def _value_of(word: str, decimal: str) -> float:
    return float(numbers.parse(pa.chunked_array([[word]]), decimal)[0][0])


def _check_distinct(column: TextColumn, values: Floats) -> None:
    huge = np.isfinite(values) & (np.abs(values) >= 2**53)
    if huge.any() and len(np.unique(values[huge])) < pc.count_distinct(column.text.filter(huge)).as_py():
        raise Refusal(
            f"The column {quoted(column.name)} holds numbers that differ only past the 15th digit, "
            "which is too fine to tell apart. Subtract a constant from them."
        )
