"""Reads a pandas or Polars data frame, or an Arrow table, as it would be read from Parquet."""

import sys
from contextlib import suppress
from typing import Any

import pyarrow as pa

from engine.data import limits
from engine.data.dataset import Dataset, Source
from engine.data.options import ReadOptions
from engine.data.readers.arrow_tables import cells_of_table, decoded, flattened, is_flat, leaf_columns
from engine.data.readers.cells import to_dataset
from engine.formatting import truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal

_BATCH_ROWS = 500_000


def read_frame(frame: Any, options: ReadOptions = ReadOptions(), progress: Progress = no_progress) -> Dataset:
    """The frame as a data set. The frame is left as it is, and later changes to it change nothing here."""
    pandas = sys.modules.get("pandas")
    if pandas and isinstance(frame, pandas.DataFrame):
        table = _from_pandas(frame)
    elif hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "columns"):
        table = pa.table(frame)
    else:
        raise Refusal(
            "The data is a path, a pandas or Polars data frame, or an Arrow table, "
            f"and not {type(frame).__name__}."
        )
    limits.check_shape(table.num_rows, table.num_columns)
    leaves = list(leaf_columns(table.schema))
    if not any(is_flat(leaf.kind) for leaf in leaves):
        raise Refusal("The table has no column of single numbers or words.")
    if not table.num_rows:
        raise Refusal("The table is empty: it has no rows.")
    batches = []
    for batch in table.to_batches(_BATCH_ROWS):
        found = flattened(batch)
        batches.append(pa.record_batch([decoded(column) for _, column in found], [name for name, _ in found]))
    skipped = [truncate(leaf.name) for leaf in leaves if not is_flat(leaf.kind)]
    cells = cells_of_table(pa.Table.from_batches(batches), skipped, options, "data frame")
    return to_dataset(cells, Source("data frame"), options, progress)


def _from_pandas(frame: Any) -> pa.Table:
    """An index counts as a column if it has a name."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    return pa.table([_column(column) for _, column in frame.items()], [_name(name) for name in frame.columns])


def _name(name: object) -> str:
    return " ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)


def _column(column: Any) -> pa.Array | pa.ChunkedArray:
    """A copy, since Arrow would share the frame's memory. What has no plain type goes by its text."""
    with suppress(pa.ArrowException, OverflowError, TypeError):
        array = pa.array(column.copy(), from_pandas=True)
        values = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        if not isinstance(values, pa.ExtensionType):
            return array
    return pa.array(
        [None if is_missing else str(cell) for cell, is_missing in zip(column, column.isna(), strict=True)],
        pa.string(),
    )
