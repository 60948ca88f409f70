"""Typed columns in Arrow's memory, from Parquet, JSON or a data frame, as cells."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.data import limits
from engine.data.dataset import FileFormat
from engine.data.options import Kind, ReadOptions
from engine.data.readers import vectors
from engine.data.readers.cells import Cells
from engine.data.readers.raw_column import RawColumn
from engine.data.values import float32, numbers
from engine.data.values.pieces import mapped
from engine.formatting import join_words, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import EmptyTable, Refusal

_BATCH_ROWS = 500_000


@dataclass(frozen=True)
class Leaf:
    """A column, or a field of a struct."""

    path: tuple[str, ...]
    kind: pa.DataType

    @property
    def name(self) -> str:
        return ".".join(self.path)


def leaf_columns(fields: Sequence[pa.Field], above: tuple[str, ...] = ()) -> Iterator[Leaf]:
    """The columns of a schema, with each struct replaced by its fields."""
    for field in fields:
        if _has_fields(field.type):
            yield from leaf_columns(field.type, (*above, field.name))
        else:
            yield Leaf((*above, field.name), field.type)


def flattened(batch: pa.RecordBatch) -> list[tuple[str, pa.Array]]:
    """A column called `a.b` keeps its name, and the field `b` of a struct `a` beside it gives way."""

    def arrays_in(array: pa.Array) -> list[pa.Array]:
        if not _has_fields(array.type):
            return [array]
        return [leaf for field in array.flatten() for leaf in arrays_in(field)]

    taken = set(batch.schema.names)
    arrays = [leaf for column in batch.columns for leaf in arrays_in(column)]
    return [
        (f"{leaf.name} (field)" if len(leaf.path) > 1 and leaf.name in taken else leaf.name, array)
        for leaf, array in zip(leaf_columns(batch.schema), arrays, strict=True)
        if is_flat(leaf.kind) or vectors.has_several_values(leaf.kind)
    ]


def is_text(kind: pa.DataType) -> bool:
    """Whether an Arrow type holds text, plain or in a dictionary."""
    return _value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def is_flat(kind: pa.DataType) -> bool:
    """Whether an Arrow type has one value in each cell that Isoline can read."""
    own = _value_type(kind)
    types = pa.types
    is_plain = types.is_primitive(own) or types.is_decimal(own) or types.is_null(own)
    return is_text(kind) or kind == pa.uuid() or bool(is_plain)


def decoded(column: pa.Array) -> pa.Array:
    """A column without its dictionary, and with UUIDs as text."""
    if column.type == pa.uuid():
        return pa.array([raw and str(UUID(bytes=raw)) for raw in column.storage.to_pylist()], pa.string())
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    plain = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    return plain.cast(pa.string()) if is_text(plain.type) else plain


def cells_of_table(
    table: pa.Table, skipped: list[str], options: ReadOptions, file_format: FileFormat, progress: Progress
) -> Cells:
    """The cells of a table of flattened, decoded columns. `skipped` names those that could not be read."""
    columns = []
    notes = []
    for spelled, array in zip(table.column_names, table.columns, strict=True):
        progress(1)
        name = " ".join(spelled.split())
        if vectors.has_several_values(array.type):
            parts = vectors.flat_columns(name, array)
            columns += [raw_column(*each) for each in parts]
            skipped = skipped if parts else [*skipped, truncate(name)]
        elif pa.types.is_timestamp(array.type) and not _is_known_zone(array.type.tz):
            notes.append(
                f"The times in {quoted(name)} are in UTC, "
                f"since their time zone {quoted(array.type.tz)} is unknown here."
            )
            times = array.cast(pa.timestamp(array.type.unit)).cast(pa.string())
            columns.append(raw_column(name, pc.binary_join_element_wise(times, "Z", "")))
        else:
            columns.append(raw_column(name, array, progress))
    if not columns:
        raise Refusal("The table has no column of single numbers or words.")
    if skipped:
        notes.insert(0, f"Not read, since they hold lists or binary data: {join_words(skipped)}.")
    return Cells(columns, np.arange(1, table.num_rows + 1), options, file_format, "row", notes=notes)


def cells_in_memory(
    table: pa.Table, options: ReadOptions, file_format: FileFormat, progress: Progress
) -> Cells:
    """The cells of any Arrow table."""
    limits.check_shape(table.num_rows, table.num_columns)
    if not table.num_rows:
        raise EmptyTable("The table is empty: it has no rows.")
    batches = []
    for batch in table.to_batches(_BATCH_ROWS):
        progress(1)
        found = flattened(batch)
        batches.append(pa.record_batch([decoded(column) for _, column in found], [name for name, _ in found]))
    skipped = [
        truncate(leaf.name)
        for leaf in leaf_columns(table.schema)
        if not is_flat(leaf.kind) and not vectors.has_several_values(leaf.kind)
    ]
    return cells_of_table(pa.Table.from_batches(batches), skipped, options, file_format, progress)


def _has_fields(kind: pa.DataType) -> bool:
    return bool(pa.types.is_struct(kind)) and not vectors.has_several_values(kind)


def _value_type(kind: pa.DataType) -> pa.DataType:
    if isinstance(kind, pa.BaseExtensionType):
        return kind.storage_type
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_known_zone(zone: str | None) -> bool:
    try:
        pa.array([0], pa.timestamp("s", zone)).cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True


def _widened(narrow: pa.Array) -> pa.Array:
    return pa.array(float32.widened(narrow.to_numpy(zero_copy_only=False)))


def raw_column(name: str, values: pa.Array | pa.ChunkedArray, progress: Progress = no_progress) -> RawColumn:
    """Floats where they hold the values exactly, and otherwise text."""
    column = values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
    kind = column.type
    types = pa.types
    if types.is_float32(kind) or types.is_float16(kind):
        return RawColumn(name, mapped(_widened, column, progress))
    if types.is_floating(kind) or types.is_null(kind):
        return RawColumn(name, column.cast(pa.float64()))
    if types.is_integer(kind) and all(abs(end or 0) < 2**53 for end in pc.min_max(column).as_py().values()):
        return RawColumn(name, column.cast(pa.float64()))
    if types.is_decimal(kind):
        text = column.cast(pa.string())
        if numbers.holds(text, b"E"):  # Arrow spells a zero with ten places as 0E-10.
            text = pa.chunked_array([[None if each is None else f"{each:f}" for each in column.to_pylist()]])
        return RawColumn(name, text, decimal=".")
    text = column if kind == pa.string() else mapped(lambda piece: piece.cast(pa.string()), column, progress)
    if types.is_temporal(kind) and numbers.holds(text, b"<"):
        # Databases store an open-ended date as the greatest or least that there can be.
        text = pc.replace_substring_regex(text, r"^<value out of range: (-?)[0-9]+>$", r"\1infinity")
    elif not all(raw.isascii() for raw in numbers.raw_bytes(text)):
        try:
            text.validate(full=True)
        except pa.ArrowInvalid:
            raise Refusal(
                f"The text in {quoted(name)} is not UTF-8, as Parquet requires. Export it again."
            ) from None
    return RawColumn(name, text, Kind.CATEGORY)
