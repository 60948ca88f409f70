"""Reads NumPy's arrays, from memory, `.npy` and `.npz`. A file of objects is a pickle, and is refused."""

import zipfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.data import limits
from engine.data.options import ReadOptions
from engine.data.readers.arrow_tables import cells_in_memory
from engine.data.readers.cells import Cells
from engine.data.readers.reporting_file import reporting
from engine.formatting import quoted
from engine.progress import Progress, part
from engine.refusal import Refusal

Array = NDArray[np.generic]


def read_numpy(path: Path, options: ReadOptions, progress: Progress) -> Cells:
    """A lone array is named after its file."""
    limits.check_size(path.stat().st_size)
    try:
        # Mapped, a file cannot claim more memory than its size.
        loaded = np.load(path, mmap_mode="r", allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            columns = array_columns(path.stem, loaded)
        else:
            with loaded, reporting(path, progress) as file, np.load(file, allow_pickle=False) as archive:
                columns = [column for name, array in archive.items() for column in array_columns(name, array)]
        return cells_in_memory(equally_long(columns), options, "NumPy", part(progress, 1, 1))
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        if "object" in str(error).lower():
            raise Refusal(
                f"{quoted(path.name)} holds Python objects as a pickle, which could run code. "
                "Save an array of numbers or of strings, as astype(str) makes."
            ) from None
        raise Refusal(f"{quoted(path.name)} is not a whole NumPy file: it is cut short or damaged.") from None


def equally_long(columns: list[tuple[str, pa.Array]]) -> pa.Table:
    """A table of the columns. It refuses any that differ in length."""
    for name, values in columns:
        if len(values) != len(columns[0][1]):
            raise Refusal(
                f"{quoted(columns[0][0])} has {len(columns[0][1]):,} values, but {quoted(name)} has "
                f"{len(values):,}. Each needs one for every row."
            )
    return pa.table([values for _, values in columns], [name for name, _ in columns])


def array_columns(name: str, array: Array) -> list[tuple[str, pa.Array]]:
    """A matrix gives `name[0]`, `name[1]` and so on, and an array of records gives its fields."""
    if array.dtype.names and array.ndim == 1:
        return [column for field in array.dtype.names for column in array_columns(field, array[field])]  # type: ignore[call-overload]
    if array.ndim not in (1, 2) or array.dtype.kind not in "biufUSMO":
        raise Refusal(
            f"{quoted(name)} is no table, but an array of {array.dtype} with the shape {array.shape}. "
            "It takes a row of numbers or words for each case."
        )
    if array.ndim == 2:
        limits.check_shape(*array.shape)
        names = [f"{name}[{place}]" for place in range(array.shape[1])] if array.shape[1] > 1 else [name]
        return [
            column
            for own, values in zip(names, array.T, strict=False)
            for column in array_columns(own, values)
        ]
    # A copy, since Arrow would share the array's memory.
    own = np.array(array, dtype=str if array.dtype.kind == "S" else array.dtype.newbyteorder("="))
    return [(name, arrow_array(own))]


def arrow_array(values: Any) -> pa.Array | pa.ChunkedArray:
    """From an array, a list or a pandas series. What has no plain type goes by its text."""
    with suppress(pa.ArrowException, OverflowError, TypeError):
        array = pa.array(values, from_pandas=True)
        kind = array.type.value_type if pa.types.is_dictionary(array.type) else array.type
        if not isinstance(kind, pa.ExtensionType):
            return array
    gaps = values.isna() if hasattr(values, "isna") else [each is None or each != each for each in values]
    return pa.array(
        [None if is_gap else str(each) for each, is_gap in zip(values, gaps, strict=True)], pa.string()
    )
