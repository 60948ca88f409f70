"""Changes to one column, and what joins and pivots do to every column."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints, Mask, frozen
from engine.data import vocabulary
from engine.data.dataset import Column, Dataset, NumberColumn, Origin, TextColumn, name_words, normalize_name
from engine.data.options import Step, StepKind
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Spool
from engine.data.values.classes import classes_in
from engine.data.values.pieces import in_one_piece, mapped
from engine.formatting import plural, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal


def columns_for(dataset: Dataset, name: str) -> list[Column]:
    """The column with a name, or those that it became: one for each model or file, or for each class."""
    wanted = normalize_name(name)
    origins = {each.column: each for each in dataset.origins}
    was_called = {
        each: normalize_name(origins[each.name].name if each.name in origins else each.name)
        for each in dataset.columns
    }
    exact = [each for each in dataset.columns if normalize_name(each.name) == wanted]
    parts = [
        each
        for each in dataset.columns
        if re.fullmatch(rf"{re.escape(wanted)}(\[.*\]|\..+)", was_called[each])
    ]
    if parts and all(
        isinstance(each, TextColumn) and each.text_at(0).endswith((")", "]", "}")) for each in exact
    ):
        return [each for each in parts if isinstance(each, NumberColumn)] or parts
    former = [each for each in dataset.columns if was_called[each] == wanted and each.name in origins]
    is_apart = any(origins[each.name].part for each in former)
    return former if former and (is_apart or not exact) else [dataset.column(name)]


def renamed(dataset: Dataset, old: str, new: str) -> Dataset:
    """The data set with a column under another name, which is how a model is renamed."""
    column = dataset.column(old)
    new = " ".join(new.split())
    if not new:
        raise Refusal("A column needs a name.")
    if any(
        each is not column and normalize_name(each.name) == normalize_name(new) for each in dataset.columns
    ):
        raise Refusal(f"There is already a column called {quoted(new)}.")
    others = [each for each in dataset.origins if each.column != column.name]
    before = next((each for each in dataset.origins if each.column == column.name), None)
    changed = replace(
        _with_column(dataset, column, replace(column, name=new)),
        origins=(*others, replace(before, column=new) if before else Origin(new, column.name, "")),
        marked_label=new if dataset.marked_label == column.name else dataset.marked_label,
    )
    return after_step(changed, Step(StepKind.RENAME, column.name, new))


def with_missing(dataset: Dataset, name: str, value: str) -> Dataset:
    """The data set with one class of one column as missing. Elsewhere, -1 may well be a score."""
    column = dataset.column(name)
    classes = classes_in(column, False)
    rows = classes.rows_of(classes.find(value))
    step = Step(StepKind.MISSING, column.name, value)
    if not rows.any():
        return after_step(dataset, step)
    written = column.written or CellText.of(column.as_written(0, dataset.rows), Spool())
    if isinstance(column, NumberColumn):
        blank: Column = replace(column, values=frozen(np.where(rows, np.nan, column.values)), written=written)
    else:
        blank = replace(column, text=numbers.blanked(column.text, pa.array(rows)), written=written)
    note = f"In {truncate(column.name)}, {quoted(value)} counts as missing: {plural(int(rows.sum()), 'row')}."
    return after_step(_with_column(dataset, column, blank), step, note)


def after_step(dataset: Dataset, step: Step, *notes: str) -> Dataset:
    """The data set with a step recorded, and any notes on it."""
    options = replace(dataset.options, steps=(*dataset.options.steps, step))
    return replace(dataset, options=options, notes=(*dataset.notes, *filter(None, notes)))


def at_rows(column: Column, rows: Ints, spool: Spool, progress: Progress = no_progress) -> Column:
    """A column's cells at some rows, in their order. Row −1 gives a missing cell."""
    has_gaps = rows.min() < 0
    indices = pa.array(rows, mask=rows < 0 if has_gaps else None)

    def taken(cells: pa.ChunkedArray) -> pa.ChunkedArray:
        whole = in_one_piece(cells)
        return mapped(lambda own: whole.take(own).cast(cells.type), indices, progress)

    written = column.written and CellText.of(taken(column.written.slice(0, np.iinfo(int).max)), spool)
    if isinstance(column, NumberColumn):
        progress(0)
        values = np.append(column.values, np.nan) if has_gaps else column.values
        return replace(column, values=frozen(values[rows]), written=written)
    return replace(column, text=taken(column.text), written=written)


def differing(one: Column, other: Column) -> Mask:
    """The rows at which two columns both have a value, and not the same one."""
    if isinstance(one, NumberColumn) and isinstance(other, NumberColumn):
        return (one.values < other.values) | (one.values > other.values)
    return numbers.mask_of(pc.not_equal(*(numbers.as_text(each.arrow()) for each in (one, other))))


def _with_column(dataset: Dataset, old: Column, new: Column) -> Dataset:
    return replace(dataset, columns=tuple(new if each is old else each for each in dataset.columns))


def is_named_as_truth(column: Column) -> bool:
    """Such a column must be the same for a case, whichever model's row or file it is in."""
    words = name_words(column)
    return bool(words & (vocabulary.TRUTH | {"y"}) and not words & vocabulary.OUTPUT)
