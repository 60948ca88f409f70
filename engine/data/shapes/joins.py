"""Adds another file's columns to a table, by id. The table keeps exactly its own rows."""

import re
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.data import limits
from engine.data.dataset import Column, Dataset, NumberColumn, Origin, normalize_name
from engine.data.options import Step, StepKind
from engine.data.shapes.columns import after_step, at_rows, differing, is_named_as_truth
from engine.data.shapes.ids import (
    could_be_id,
    first_repeat,
    first_row_of_each,
    id_codes,
    is_named_as_id,
    shared_codes,
)
from engine.data.shapes.pivots import pivoted_if_evident
from engine.data.values.cell_text import Spool
from engine.formatting import join_words, plural, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy


def joined(
    dataset: Dataset, other: Dataset, on: str | None = None, progress: Progress = no_progress
) -> Dataset:
    """`on` is the id's name, or `OURS=THEIRS`. Without it, the id is found, or else rows pair by position."""
    other = pivoted_if_evident(other, progress)
    ids = _named_ids(dataset, other, on) if on else _likely_ids(dataset, other, progress)
    if ids is None:
        rows = np.arange(dataset.rows)
        note = f"Added the columns of {quoted(other.source.name)} row by row, since there is no id."
    else:
        rows = _matching_rows(dataset, other, *ids, progress)
        note = _note(dataset, other, ids[0], rows)
    spool = Spool()
    added = [at_rows(each, rows, spool, progress) for each in other.columns if not ids or each is not ids[1]]
    limits.check_shape(dataset.rows, len(dataset.columns) + len(added))
    names = dict.fromkeys(each.name for each in ids or ())
    step = Step(StepKind.JOIN, "=".join(names), str(other.source.path or ""))
    their_notes = (f"In {quoted(other.source.name)}: {each}" for each in other.notes)
    return after_step(_with_columns(dataset, added, other), step, note, *their_notes)


def _named_ids(dataset: Dataset, other: Dataset, on: str) -> tuple[Column, Column]:
    ours, equals, theirs = on.partition("=")
    if not equals or on in dataset.names:
        ours = on
        theirs = on
    try:
        own = other.column(theirs)
    except Refusal as refusal:
        raise Refusal(
            f"In {quoted(other.source.name)}: {refusal.cause} An id that is named differently there is given "
            "as OURS=THEIRS."
        ) from None
    return dataset.column(ours), own


def _likely_ids(dataset: Dataset, other: Dataset, progress: Progress) -> tuple[Column, Column] | None:
    ours = {normalize_name(each.name): each for each in dataset.columns}
    theirs = [each for each in other.columns if could_be_id(each)]
    shared = [(ours[name], each) for each in theirs if (name := normalize_name(each.name)) in ours]
    named = [each for each in theirs if is_named_as_id(each)]
    # Each file's row numbers say only in which order it was written.
    for pair in sorted(shared, key=lambda pair: (_counts_rows(pair[1]), not is_named_as_id(pair[1]))):
        if not first_repeat(id_codes(pair[1], progress)):
            return pair
    if repeated := [pair for pair in shared if pair[1] in named]:
        return repeated[0]
    our_named = [each for each in dataset.columns if could_be_id(each) and is_named_as_id(each)]
    if len(named) == len(our_named) == 1:
        return our_named[0], named[0]
    has_names = any(
        not isinstance(each, NumberColumn) and not first_repeat(id_codes(each, progress)) for each in theirs
    )
    if not (named or has_names) and other.rows == dataset.rows:
        return None
    raise Refusal(
        f"Which column pairs the {plural(other.rows, 'row')} of {quoted(other.source.name)} with the "
        f"{dataset.rows:,} of {quoted(dataset.source.name)}?",
        Remedy.ON,
    )


def _counts_rows(column: Column) -> bool:
    return (
        isinstance(column, NumberColumn)
        and column.values[0] <= 1
        and bool(np.all(np.diff(column.values) == 1))
    )


def _matching_rows(
    dataset: Dataset, other: Dataset, ours: Column, theirs: Column, progress: Progress
) -> Ints:
    their_codes, our_codes = shared_codes(theirs, ours, progress)
    if repeat := first_repeat(their_codes):
        raise Refusal(
            f"In {quoted(other.source.name)}, "
            f"the {truncate(theirs.name)} {quoted(theirs.text_at(repeat[0]))} "
            f"is on {other.place(repeat[0])} and again on {other.place(repeat[1])}, so joining by it would "
            "multiply rows. Keep one row for each id there, or choose another id."
        )
    known = first_row_of_each(their_codes)
    rows = np.append(known, -1)[np.minimum(our_codes, len(known))]
    if rows.max() < 0:
        raise Refusal(
            f"No {truncate(ours.name)} of {quoted(dataset.source.name)}, "
            f"such as {quoted(ours.text_at(0))}, is "
            f"in {quoted(other.source.name)}, which has such as {quoted(theirs.text_at(0))}.",
            Remedy.ON,
        )
    return rows


def _note(dataset: Dataset, other: Dataset, ours: Column, rows: Ints) -> str:
    lacking = int(np.count_nonzero(rows < 0))
    unused = other.rows - int(np.count_nonzero(np.bincount(rows[rows >= 0])))
    start = f"Added the columns of {quoted(other.source.name)} by {truncate(ours.name)}."
    counts = [f"{lacking:,} of the {plural(dataset.rows, 'row')} here"] if lacking else []
    counts += [f"{unused:,} of the {plural(other.rows, 'row')} there"] if unused else []
    return f"{start} Without a match: {join_words(counts)}." if counts else f"{start} Every row has a match."


def _with_columns(dataset: Dataset, added: list[Column], other: Dataset) -> Dataset:
    """A column that both have is kept once. If they differ in it, the file's name tells them apart."""
    origins = {each.name: Origin(each.name, each.name, _stem(dataset)) for each in dataset.columns}
    origins |= {each.column: each for each in dataset.origins}
    columns = {each.name: each for each in dataset.columns}
    clashes = {}
    for column in list(added):
        alike = [
            name for name in columns if normalize_name(origins[name].name) == normalize_name(column.name)
        ]
        if any(
            columns[name].missing <= column.missing and not differing(columns[name], column).any()
            for name in alike
        ):
            added.remove(column)
        elif alike:
            clashes[column.name] = alike
            _check_labels_agree(dataset, columns[alike[0]], column, other)
    is_lone = sum(not is_named_as_id(each) for each in added if each.name in clashes) == 1

    def told_apart(origin: Origin) -> str:
        name = origin.part if is_lone else f"{origin.part} {origin.name}"
        while normalize_name(name) in map(normalize_name, [*origins, *(each.name for each in added)]):
            name = f"{name} {origin.name}" if name == origin.part else f"{name} (2)"
        return name

    # A label keeps its name beside scores that were saved under the same one.
    for name in (name for alike in clashes.values() for name in alike):
        if origins[name].name == name and not could_be_id(columns[name]):
            columns[name] = replace(columns[name], name=told_apart(origins[name]))
            origins[columns[name].name] = replace(origins[name], column=columns[name].name)
    kept = {*(each.column for each in dataset.origins), *(n for alike in clashes.values() for n in alike)}
    new_origins = [origins[each.name] for name, each in columns.items() if name in kept]
    their_origins = {each.column: each for each in other.origins}
    new = []
    for column in added:
        origin = their_origins.get(column.name, Origin(column.name, column.name, _stem(other)))
        if column.name in clashes or normalize_name(column.name) in map(normalize_name, origins):
            origin = replace(origin, column=told_apart(origin))
        origins[origin.column] = origin
        new_origins.append(origin)
        new.append(replace(column, name=origin.column))
    return replace(dataset, columns=(*columns.values(), *new), origins=tuple(new_origins))


def _check_labels_agree(dataset: Dataset, ours: Column, theirs: Column, other: Dataset) -> None:
    """If not, the ids are of other cases. But a submission may hold predictions under the label's name."""
    unlike = differing(ours, theirs)
    if is_named_as_truth(ours) and could_be_id(ours) and could_be_id(theirs) and unlike.any():
        row = int(unlike.argmax())
        raise Refusal(
            f"{quoted(ours.name)} differs between the files: it is {quoted(ours.text_at(row))} on "
            f"{dataset.place(row)} of {quoted(dataset.source.name)}, "
            f"but {quoted(theirs.text_at(row))} for that case in "
            f"{quoted(other.source.name)}. If those are predictions, give them another heading.",
            Remedy.ON,
        )


def _stem(dataset: Dataset) -> str:
    return re.sub(r"(?i)(?<=.)(\.[a-z0-9]+)?(\.gz)?$", "", dataset.source.name, count=1)
