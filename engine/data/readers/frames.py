"""Reads a pandas or Polars data frame, or an Arrow table, as it would be read from Parquet."""

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from engine.data.dataset import Dataset, Source
from engine.data.options import ReadOptions
from engine.data.readers.arrow_tables import cells_in_memory
from engine.data.readers.cells import to_dataset
from engine.data.readers.numpy_arrays import array_columns, arrow_array, equally_long
from engine.data.readers.reading import reshaped
from engine.formatting import quoted, truncate
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal


def read_frame(
    frame: Any,
    options: ReadOptions = ReadOptions(),
    progress: Progress = no_progress,
    arrays: Mapping[str, Any] = {},
) -> Dataset:
    """The frame as a data set, with any `arrays` as more columns. With only those, the frame is None.

    The frame is left as it is, and later changes to it change nothing here.
    """
    _check_same_order([frame, *arrays.values()])
    columns = [] if frame is None else _columns_of(frame)
    if taken := {name for name, _ in columns} & arrays.keys():
        raise Refusal(f"The data has a column {quoted(min(taken))} already. Give the array another name.")
    columns += [column for name, values in arrays.items() for column in _array_as_columns(name, values)]
    cells = cells_in_memory(equally_long(columns), options, "data frame", part(progress, 0, 0))
    return reshaped(to_dataset(cells, Source("arrays" if frame is None else "data frame"), options, progress))


def _columns_of(frame: Any) -> list[tuple[str, pa.Array]]:
    pandas = sys.modules.get("pandas")
    if isinstance(frame, Mapping):
        return [column for name, values in frame.items() for column in _array_as_columns(str(name), values)]
    if pandas and isinstance(frame, pandas.DataFrame):
        table = _from_pandas(frame)
    elif hasattr(frame, "__arrow_c_stream__") and hasattr(frame, "columns"):
        table = pa.table(frame)
    else:
        raise Refusal(
            "The data is a path, a pandas or Polars data frame, an Arrow table or a dictionary of arrays, "
            f"and not {type(frame).__name__}."
        )
    return list(zip(table.column_names, table.columns, strict=True))


def _array_as_columns(name: str, values: Any) -> list[tuple[str, pa.Array]]:
    if isinstance(values, pa.Array | pa.ChunkedArray):
        return [(name, values)]
    if hasattr(values, "isna") and values.ndim == 1:
        return [(name, arrow_array(values.copy()))]
    if hasattr(values, "to_arrow") and not hasattr(values, "columns"):
        return [(name, values.to_arrow())]
    try:
        # NumPy would spell a list's None and NaN as words.
        is_flat_list = isinstance(values, list | tuple) and not (
            values and hasattr(values[0], "__len__") and not isinstance(values[0], str)
        )
        return [(name, arrow_array(values))] if is_flat_list else array_columns(name, np.asarray(values))
    except (ValueError, TypeError, RuntimeError) as error:
        raise Refusal(
            f"{quoted(name)} is no array with a value for each row: {truncate(str(error), 120)}"
        ) from None


def _check_same_order(given: list[Any]) -> None:
    """Rows pair by position, which is wrong where two indexes name the same rows in different orders."""
    indexes = [each.index for each in given if hasattr(each, "isna") and hasattr(each, "index")]
    for index in indexes[1:]:
        first = indexes[0]
        if (
            len(index) == len(first)
            and not index.equals(first)
            and index.is_unique
            and index.isin(first).all()
        ):
            raise Refusal(
                "Two of the series have the same index in different orders, so their rows may not pair. "
                "Put them in one order with reindex, or give their values with to_numpy."
            )


def _from_pandas(frame: Any) -> pa.Table:
    """A copy, since Arrow would share the frame's memory. An index counts as a column if it has a name."""
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    columns = [arrow_array(column.copy()) for _, column in frame.items()]
    return pa.table(columns, [_name(name) for name in frame.columns])


def _name(name: object) -> str:
    return " ".join(filter(None, map(str, name))) if isinstance(name, tuple) else str(name)
