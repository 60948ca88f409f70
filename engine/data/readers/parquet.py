"""Reads Parquet, from a file of its own or from inside a project."""

from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from engine.data import limits
from engine.data.options import ReadOptions
from engine.data.readers import vectors
from engine.data.readers.arrow_tables import (
    Leaf,
    cells_of_table,
    decoded,
    flattened,
    is_flat,
    is_text,
    leaf_columns,
)
from engine.data.readers.cells import Cells
from engine.formatting import truncate
from engine.progress import Progress, part
from engine.refusal import EmptyTable, Refusal

_BATCH_CELLS = 2_000_000
_BATCH_ROWS_OF_DELTAS = 20_000


def read_parquet(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    """Reads a Parquet file's columns of single values, of class scores and of items."""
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
                f"The file uses a part of Parquet that cannot be read: {truncate(str(error))}"
            ) from None
        except (pa.ArrowException, OSError):
            raise Refusal(
                "The file is not whole Parquet: it is cut short or damaged. Export it again."
            ) from None
    return cells_of_table(table, skipped, options, "Parquet", part(progress, 1, 1))


def read_flat_columns(
    file: pa.NativeFile, check_size: Callable[[int], None], progress: Progress, extra_columns: int = 0
) -> tuple[pa.Table, list[str]]:
    """The columns that can be read, and the others' names. Sizes are checked before anything is unpacked."""
    metadata = pq.read_metadata(file)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    # Some writers leave the footer's own count at 0.
    total = sum(group.num_rows for group in groups)
    limits.check_shape(total, metadata.num_columns - extra_columns)
    check_size(sum(group.total_byte_size for group in groups))
    leaves = list(leaf_columns(pq.ParquetFile(file, metadata=metadata).schema_arrow))
    flat = [leaf for leaf in leaves if is_flat(leaf.kind) or _is_wanted_list(file, metadata, leaf)]
    if not flat:
        raise Refusal("The file has no column of single numbers or words.")
    if total <= 0:
        raise EmptyTable("The table is empty: it has no rows.")

    # As dictionaries, one long text repeated in every row is still small enough to measure.
    # Arrow cannot read delta-encoded text or lists so, and there a short batch keeps it small.
    stored = list(map(metadata.schema.column, range(metadata.num_columns)))
    texts = [position for position, each in enumerate(stored) if each.physical_type == "BYTE_ARRAY"]
    plain = [n for n in texts if not _has_deltas(groups, n) and not stored[n].max_repetition_level]
    step = max(1000, _BATCH_CELLS // len(flat))
    if plain != texts:
        step = min(step, _BATCH_ROWS_OF_DELTAS)
    reader = pq.ParquetFile(
        file,
        metadata=metadata,
        read_dictionary=plain,
        coerce_int96_timestamp_unit=_int96_unit(file, metadata),
    )
    names = dict.fromkeys(leaf.name for leaf in flat)
    batches = []
    rows = 0
    size = 0
    for batch in reader.iter_batches(step, columns=list(names)):
        progress(min(1.0, rows / total))
        limits.check_shape(rows := rows + batch.num_rows, 0)
        found = flattened(batch)
        check_size(size := size + sum(_unpacked_size(column) for _, column in found))
        batches.append(pa.record_batch([decoded(column) for _, column in found], [name for name, _ in found]))
    if not batches:
        raise EmptyTable("The table is empty: it has no rows.")
    return pa.Table.from_batches(batches), [truncate(leaf.name) for leaf in leaves if leaf.name not in names]


def _is_wanted_list(file: pa.NativeFile, metadata: pq.FileMetaData, leaf: Leaf) -> bool:
    """By its first rows, so that a column of embeddings is never unpacked."""
    if not vectors.has_several_values(leaf.kind):
        return False
    batches = pq.ParquetFile(file, metadata=metadata).iter_batches(vectors.LOOKED_AT, columns=[leaf.name])
    first = [column for batch in islice(batches, 1) for column in flattened(batch)]
    return any(vectors.flat_columns(name, pa.chunked_array([cells])) for name, cells in first)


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
        for _, times in flattened(batch):
            if (
                pa.types.is_timestamp(times.type)
                and (pc.max(pc.abs(times.cast(pa.int64()))).as_py() or 0) > 2**63 // 1000
            ):
                return "us"
    return "ns"


def _has_deltas(groups: Sequence[pq.RowGroupMetaData], position: int) -> bool:
    return any(name.startswith("DELTA") for group in groups for name in group.column(position).encodings)


def _unpacked_size(column: pa.Array) -> int:
    if not pa.types.is_dictionary(column.type) or not is_text(column.type):
        return int(column.nbytes)
    lengths = pc.binary_length(column.dictionary.cast(pa.large_string())).take(column.indices)
    return int(pc.sum(lengths).as_py() or 0) + 4 * len(column)
