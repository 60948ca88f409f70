"""A data set's cells as the Parquet file inside a project."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import IO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import frozen
from engine.data import limits
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn
from engine.data.options import Kind
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Spool
from engine.data.values.pieces import end_to_end, in_runs
from engine.formatting import quoted
from engine.progress import Progress
from engine.storage.description import StoredColumn, StoredData, dataset_of

_CELLS_PER_GROUP = 2_000_000
_MAX_BYTES = 3 * limits.MAX_BYTES
"""Values and text together take more room than the file that they came from."""


def write_cells(dataset: Dataset, file: IO[bytes], progress: Progress) -> None:
    """The columns in order; then the text of those that keep it; and last each row's place in the source."""
    import pyarrow.parquet as pq

    with_text = [column for column in dataset.columns if column.written]
    prefix = ""
    while any(name.startswith((f"{prefix}text of ", f"{prefix}place")) for name in dataset.names):
        prefix += "_"
    fields = [
        *((column.name, column.arrow(slice(0)).type) for column in dataset.columns),
        *((f"{prefix}text of {column.name}", pa.string()) for column in with_text),
        (f"{prefix}place", pa.int64()),
    ]
    schema = pa.schema(fields)
    step = max(1000, _CELLS_PER_GROUP // len(fields))
    texts = [name for name, kind in fields if kind == pa.string()]
    with pq.ParquetWriter(file, schema, compression="zstd", use_dictionary=texts) as writer:
        for start in range(0, dataset.rows, step):
            rows = slice(start, start + step)
            values = [column.arrow(rows) for column in dataset.columns]
            written = []
            for run in in_runs(with_text, len(values[0])):
                progress(start / dataset.rows)
                written += _unlike_the_values(run, rows)
            progress(start / dataset.rows)
            writer.write_table(pa.table([*values, *written, dataset.places[rows]], schema=schema))


def read_cells(stored: StoredData, cells: bytes, folder: Path, progress: Progress) -> Dataset:
    """Raises ValueError if they are not as `stored` describes them."""
    from engine.data.readers.parquet import read_flat_columns

    with_text = [column.name for column in stored.columns if column.has_text]
    table, _ = read_flat_columns(
        pa.BufferReader(cells),
        lambda size: limits.check_size(size, _MAX_BYTES),
        progress,
        len(with_text) + 1,
    )
    *arrays, places = table.columns
    width = len(stored.columns)
    spool = Spool()
    texts = dict(zip(with_text, arrays[width:], strict=True))
    columns = []
    for column, array in zip(stored.columns, arrays[:width], strict=True):
        progress(1)
        columns.append(_column(column, array, _cell_text(texts.get(column.name), spool)))
    return dataset_of(stored, columns, frozen(places.to_numpy().astype(np.int64, copy=False)), folder)


def _unlike_the_values(columns: Sequence[Column], rows: slice) -> list[pa.Array]:
    """Null where the value spells the cell, as it does for nearly all that a program wrote."""
    text = end_to_end([each.written.slice(rows.start, rows.stop) for each in columns if each.written])
    by_kind = (end_to_end([each.arrow(rows) for each in own]) for _, own in groupby(columns, type))
    plain = end_to_end([numbers.as_text(pa.chunked_array([each])) for each in by_kind])
    unlike = pc.if_else(pc.not_equal(text, plain.fill_null("")), text, None)
    size = len(unlike) // len(columns)
    return [unlike.slice(place * size, size) for place in range(len(columns))]


def _cell_text(text: pa.ChunkedArray | None, spool: Spool) -> CellText | None:
    if text is not None and text.type != pa.string():
        raise ValueError("the text of a column is not text")
    return None if text is None or text.null_count == len(text) else CellText.of(text, spool)


def _column(stored: StoredColumn, array: pa.ChunkedArray, written: CellText | None) -> Column:
    if array.type != (pa.float64() if stored.kind is Kind.NUMBER else pa.string()):
        raise ValueError(f"{quoted(stored.name)} is not of its stated kind")
    if stored.decimal not in (".", ",", None):
        raise ValueError(f"{quoted(stored.name)} has no valid decimal mark")
    if stored.kind is Kind.NUMBER:
        return NumberColumn(stored.name, frozen(array.to_numpy()), written=written, flag=stored.flag)
    return TextColumn(
        stored.name,
        array,
        stored.decimal,
        is_exact=stored.kind is Kind.TEXT,
        date_format=stored.date_format,
        written=written,
        flag=stored.flag,
    )
