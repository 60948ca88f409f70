"""Reads Parquet, from a file of its own or from inside a project."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.data import limits
from engine.data.cells import Cells
from engine.data.options import Kind, ReadOptions
from engine.formatting import clipped, listed
from engine.progress import Progress
from engine.refusal import Refusal

_BATCH_CELLS = 2_000_000


def read_parquet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    packed_size = path.stat().st_size

    def check(size: int) -> None:
        limits.check_size(size)
        limits.check_packing(size, packed_size)

    try:
        with pa.OSFile(str(path)) as file:
            table, skipped = read_flat_columns(file, check, progress)
    except (pa.ArrowException, OSError):
        raise Refusal("The file is not whole Parquet: it is cut short or damaged. Export it again.") from None
    columns = [_as_cells(column) for column in table.columns]
    return Cells(
        [" ".join(name.split()) for name in table.column_names],
        columns,
        np.arange(1, table.num_rows + 1),
        options,
        file_format="Parquet",
        place_word="row",
        declared={
            n: Kind.CATEGORY for n, column in enumerate(table.columns) if _is_categorical(column, columns[n])
        },
        notes=[f"Not read, since they hold lists or binary data: {listed(skipped)}."] if skipped else [],
    )


def read_flat_columns(
    file: pa.NativeFile, check_size: Callable[[int], None], progress: Progress, extra_columns: int = 0
) -> tuple[pa.Table, list[str]]:
    """The columns of single values, and the others' names. Sizes are checked before anything is unpacked."""
    metadata = pq.read_metadata(file)
    limits.check_shape(metadata.num_rows, metadata.num_columns - extra_columns)
    check_size(sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)))
    schema = metadata.schema.to_arrow_schema()
    flat = [field for field in schema if _is_flat(field.type)]
    if not flat:
        raise Refusal("The file has no column of single numbers or words.")
    # As dictionaries, one long text repeated in every row is still small enough to measure.
    texts = [field.name for field in flat if _is_text(field.type)]
    reader = pq.ParquetFile(file, metadata=metadata, read_dictionary=texts)
    names = list(dict.fromkeys(field.name for field in flat))
    batches, rows, size = [], 0, 0
    for batch in reader.iter_batches(max(1000, _BATCH_CELLS // len(flat)), columns=names):
        progress(rows / metadata.num_rows)
        rows += batch.num_rows
        check_size(size := size + sum(map(_unpacked_size, batch.columns)))
        batches.append(
            pa.record_batch([_decoded(column) for column in batch.columns], names=batch.schema.names)
        )
    if not batches:
        raise Refusal("The table is empty: it has no rows.")
    return pa.Table.from_batches(batches), [
        clipped(field.name) for field in schema if not _is_flat(field.type)
    ]


def _value_type(kind: pa.DataType) -> pa.DataType:
    return kind.value_type if pa.types.is_dictionary(kind) else kind


def _is_text(kind: pa.DataType) -> bool:
    return _value_type(kind) in (pa.string(), pa.large_string(), pa.string_view())


def _is_flat(kind: pa.DataType) -> bool:
    kind, types = _value_type(kind), pa.types
    return _is_text(kind) or bool(types.is_primitive(kind) or types.is_decimal(kind) or types.is_null(kind))


def _unpacked_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not _is_text(column.type):
        return int(column.nbytes)
    lengths = pc.binary_length(column.dictionary.cast(pa.large_string())).take(column.indices)
    return int(pc.sum(lengths).as_py() or 0) + 4 * len(column)


def _decoded(column: pa.Array) -> pa.Array:
    plain = column.dictionary_decode() if pa.types.is_dictionary(column.type) else column
    return plain.cast(pa.string()) if _is_text(plain.type) else plain


def _as_cells(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Floats where they hold the values exactly, and otherwise text."""
    if pa.types.is_floating(column.type) or pa.types.is_null(column.type):
        return column.cast(pa.float64())
    if pa.types.is_integer(column.type):
        ends = pc.min_max(column).as_py().values()
        return column.cast(pa.float64() if all(abs(end or 0) < 2**53 for end in ends) else pa.string())
    return column.cast(pa.string())


def _is_categorical(stored: pa.ChunkedArray, cells: pa.ChunkedArray) -> bool:
    return bool(cells.type == pa.string()) and not pa.types.is_decimal(stored.type)
