"""Reads Parquet, from a file of its own or from inside a project."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from uuid import UUID

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.data import limits
from engine.data.options import Kind, ReadOptions
from engine.data.readers.cells import Cells
from engine.data.readers.raw_column import RawColumn
from engine.data.values import float32, numbers
from engine.formatting import clipped, listed, quoted
from engine.progress import Progress
from engine.refusal import Refusal

_BATCH_CELLS = 2_000_000
_BATCH_ROWS_OF_DELTAS = 20_000


@dataclass(frozen=True)
class _Leaf:
    """A column, or a field of a struct."""

    path: tuple[str, ...]
    kind: pa.DataType

    @property
    def name(self) -> str:
        return ".".join(self.path)


def read_parquet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    packed_size = path.stat().st_size

    def check(size: int) -> None:
        limits.check_size(size)
        limits.check_packing(size, packed_size)

    with pa.OSFile(str(path)) as file:
        try:
            table, skipped = read_flat_columns(file, check, progress)
        except MemoryError:
            raise
        except pa.ArrowNotImplementedError as error:
            raise Refusal(
                f"The file uses a part of Parquet that cannot be read: {clipped(str(error))}"
            ) from None
        except (pa.ArrowException, OSError):
            raise Refusal(
                "The file is not whole Parquet: it is cut short or damaged. Export it again."
            ) from None
    notes = [f"Not read, since they hold lists or binary data: {listed(skipped)}."] if skipped else []
    names = [" ".join(name.split()) for name in table.column_names]
    arrays = list(table.columns)
    for position, array in enumerate(arrays):
        if pa.types.is_timestamp(array.type) and not _is_known_zone(array.type.tz):
            notes.append(
                f"The times in {quoted(names[position])} are in UTC, "
                f"since their time zone {quoted(array.type.tz)} is unknown here."
            )
            arrays[position] = pc.binary_join_element_wise(
                array.cast(pa.timestamp(array.type.unit)).cast(pa.string()), "Z", ""
            )
    columns = list(map(_raw_column, names, arrays))
    return Cells(columns, np.arange(1, table.num_rows + 1), options, "Parquet", "row", notes=notes)


def read_flat_columns(
    file: pa.NativeFile, check_size: Callable[[int], None], progress: Progress, extra_columns: int = 0
) -> tuple[pa.Table, list[str]]:
    """The columns of single values, and the others' names. Sizes are checked before anything is unpacked."""
    metadata = pq.read_metadata(file)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    # Some writers leave the footer's own count at 0.
    total = sum(group.num_rows for group in groups)
    limits.check_shape(total, metadata.num_columns - extra_columns)
    check_size(sum(group.total_byte_size for group in groups))
    leaves = list(_leaves(pq.ParquetFile(file, metadata=metadata).schema_arrow))
    flat = [leaf for leaf in leaves if _is_flat(leaf.kind)]
    if not flat:
        raise Refusal("The file has no column of single numbers or words.")
    if total <= 0:
        raise Refusal("The table is empty: it has no rows.")

    # As dictionaries, one long text repeated in every row is still small enough to measure.
    # Arrow cannot read delta-encoded text so, and there a short batch keeps it small.
    stored = map(metadata.schema.column, range(metadata.num_columns))
    texts = [position for position, each in enumerate(stored) if each.physical_type == "BYTE_ARRAY"]
    plain = [position for position in texts if not _has_deltas(groups, position)]
    step = max(1000, _BATCH_CELLS // len(flat))
    if plain != texts:
        step = min(step, _BATCH_ROWS_OF_DELTAS)
    reader = pq.ParquetFile(
        file,
        metadata=metadata,
        read_dictionary=plain,
        coerce_int96_timestamp_unit=_int96_unit(file, metadata),
    )
    batches, rows, size = [], 0, 0
    for batch in reader.iter_batches(step, columns=list(dict.fromkeys(leaf.name for leaf in flat))):
        progress(min(1.0, rows / total))
        limits.check_shape(rows := rows + batch.num_rows, 0)
        found = _flattened(batch)
        check_size(size := size + sum(_unpacked_size(column) for _, column in found))
        batches.append(
            pa.record_batch([_decoded(column) for _, column in found], [name for name, _ in found])
        )
    if not batches:
        raise Refusal("The table is empty: it has no rows.")
    return pa.Table.from_batches(batches), [clipped(leaf.name) for leaf in leaves if not _is_flat(leaf.kind)]


def _int96_unit(file: pa.NativeFile, metadata: pq.FileMetaData) -> str:
    """Nanoseconds, unless a date would then wrap round, as it does before 1678 and after 2261."""
    stored = map(metadata.schema.column, range(metadata.num_columns))
    if not (
        paths := [
            each.path for each in stored if each.physical_type == "INT96" and not each.max_repetition_level
        ]
    ):
        return "ns"
    reader = pq.ParquetFile(file, metadata=metadata, coerce_int96_timestamp_unit="us")
    for batch in reader.iter_batches(columns=paths):
        for _, times in _flattened(batch):
            if (
                pa.types.is_timestamp(times.type)
                and (pc.max(pc.abs(times.cast(pa.int64()))).as_py() or 0) > 2**63 // 1000
            ):
                return "us"
    return "ns"


def _leaves(fields: Sequence[pa.Field], above: tuple[str, ...] = ()) -> Iterator[_Leaf]:
    for field in fields:
        if pa.types.is_struct(field.type):
            yield from _leaves(field.type, (*above, field.name))
        else:
            yield _Leaf((*above, field.name), field.type)


def _flattened(batch: pa.RecordBatch) -> list[tuple[str, pa.Array]]:
    """A column called `a.b` keeps its name, and the field `b` of a struct `a` beside it gives way."""

    def arrays_in(array: pa.Array) -> list[pa.Array]:
        if not pa.types.is_struct(array.type):
            return [array]
        return [leaf for field in array.flatten() for leaf in arrays_in(field)]

    taken = set(batch.schema.names)
    arrays = [leaf for column in batch.columns for leaf in arrays_in(column)]
    return [
        (f"{leaf.name} (field)" if len(leaf.path) > 1 and leaf.name in taken else leaf.name, array)
        for leaf, array in zip(_leaves(batch.schema), arrays, strict=True)
        if _is_flat(leaf.kind)
    ]


def _has_deltas(groups: Sequence[pq.RowGroupMetaData], position: int) -> bool:
    return any(name.startswith("DELTA") for group in groups for name in group.column(position).encodings)


def _value_type(kind: pa.DataType) -> pa.DataType:
    if isinstance(kind, pa.BaseExtensionType):
        return kind.storage_type
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_text(kind: pa.DataType) -> bool:
    return _value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _is_flat(kind: pa.DataType) -> bool:
    own, types = _value_type(kind), pa.types
    is_plain = types.is_primitive(own) or types.is_decimal(own) or types.is_null(own)
    return _is_text(kind) or kind == pa.uuid() or bool(is_plain)


def _unpacked_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not _is_text(column.type):
        return int(column.nbytes)
    lengths = pc.binary_length(column.dictionary.cast(pa.large_string())).take(column.indices)
    return int(pc.sum(lengths).as_py() or 0) + 4 * len(column)


def _decoded(column: pa.Array) -> pa.Array:
    if column.type == pa.uuid():
        return pa.array([raw and str(UUID(bytes=raw)) for raw in column.storage.to_pylist()], pa.string())
    if isinstance(column, pa.ExtensionArray):
        column = column.storage
    plain = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    return plain.cast(pa.string()) if _is_text(plain.type) else plain


def _is_known_zone(zone: str | None) -> bool:
    try:
        pa.array([0], pa.timestamp("s", zone)).cast(pa.string())
    except pa.ArrowInvalid:
        return False
    return True


def _raw_column(name: str, column: pa.ChunkedArray) -> RawColumn:
    """Floats where they hold the values exactly, and otherwise text."""
    kind, types = column.type, pa.types
    if types.is_float32(kind) or types.is_float16(kind):
        return RawColumn(name, pa.chunked_array([float32.widened(column.to_numpy())]))
    if types.is_floating(kind) or types.is_null(kind):
        return RawColumn(name, column.cast(pa.float64()))
    if types.is_integer(kind) and all(abs(end or 0) < 2**53 for end in pc.min_max(column).as_py().values()):
        return RawColumn(name, column.cast(pa.float64()))
    if types.is_decimal(kind):
        text = column.cast(pa.string())
        if numbers.holds(text, b"E"):  # Arrow spells a zero with ten places as 0E-10.
            text = pa.chunked_array([[None if each is None else f"{each:f}" for each in column.to_pylist()]])
        return RawColumn(name, text, decimal=".")
    text = column.cast(pa.string())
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
