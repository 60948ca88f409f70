"""Columns in pieces of a size that suits Arrow.

A call costs as much as a thousand cells, so short columns are laid end to end. A call cannot be cancelled,
so long ones are cut up.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import pyarrow as pa

from engine.progress import Progress
from engine.threads import in_parallel

Item = TypeVar("Item")

CELLS_AT_ONCE = 100_000


def in_runs(columns: Sequence[Item], rows: int) -> Iterator[Sequence[Item]]:
    """As many columns at a time as are worth laying end to end."""
    step = max(1, CELLS_AT_ONCE // max(1, rows))
    return (columns[start : start + step] for start in range(0, len(columns), step))


def end_to_end(columns: Sequence[pa.Array | pa.ChunkedArray]) -> pa.Array:
    """The cells of several columns as one array."""
    chunks = [chunk for each in columns for chunk in getattr(each, "chunks", [each])]
    if not chunks:
        return pa.array([], columns[0].type)
    return chunks[0] if len(chunks) == 1 else pa.concat_arrays(chunks)


def in_one_piece(column: pa.ChunkedArray) -> pa.Array:
    """For taking rows from it again and again. Text gets 64-bit offsets, since it may be past 2 GB."""
    return end_to_end([column.cast(pa.large_string()) if column.type == pa.string() else column])


def for_each_piece(
    work: Callable[[pa.Array], Item], column: pa.Array | pa.ChunkedArray, progress: Progress
) -> list[Item]:
    """The result for each piece of a column, on all cores. An empty column is one piece.

    >>> for_each_piece(len, pa.nulls(250_000), lambda share: None)
    [100000, 100000, 50000]
    """
    starts = range(0, max(1, len(column)), CELLS_AT_ONCE)
    return in_parallel(
        lambda start: work(end_to_end([column[start : start + CELLS_AT_ONCE]])), starts, progress
    )


def mapped(
    change: Callable[[pa.Array], pa.Array], column: pa.Array | pa.ChunkedArray, progress: Progress
) -> pa.ChunkedArray:
    """A column that is changed cell by cell."""
    return pa.chunked_array(for_each_piece(change, column, progress))
