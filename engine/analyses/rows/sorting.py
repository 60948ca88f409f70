"""Sorts a column's rows in pieces, so that Cancel is heard between them."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.data.dataset import Column, TextColumn
from engine.progress import Progress

_PIECE_ROWS = 250_000
_PIVOT_SAMPLE = 63


def sorted_rows(column: Column, rows: int, progress: Progress, *, descending: bool) -> Ints:
    """Stable, with missing values last, and text without regard to letter case.

    It is a quicksort, down to pieces that Arrow sorts in a moment.
    """
    before, after = (pc.greater, pc.less) if descending else (pc.less, pc.greater)
    order = np.empty(rows, dtype=np.int64)
    done = 0

    def rows_where(mask: pa.ChunkedArray, table: pa.Table) -> pa.Table:
        progress(done / rows)
        return table.filter(mask)

    whole = _with_keys(column, rows, progress)
    # The last part comes first, and one without keys is in order already.
    waiting = [
        whole.select(["row"]).filter(whole["key"].is_null()),
        rows_where(whole["key"].is_valid(), whole),
    ]
    del whole
    while waiting:
        table = waiting.pop()
        if "key" in table.column_names and len(table) > _PIECE_ROWS:
            keys = table["key"]
            pivot = _pivot(keys)
            waiting.append(rows_where(after(keys, pivot), table))
            waiting.append(rows_where(pc.equal(keys, pivot), table.select(["row"])))
            waiting.append(rows_where(before(keys, pivot), table))
            continue
        progress(done / rows)
        if "key" in table.column_names:
            table = table.combine_chunks().sort_by([("key", "descending" if descending else "ascending")])
        order[done : done + len(table)] = table["row"].to_numpy()
        done += len(table)
    return order


def _with_keys(column: Column, rows: int, progress: Progress) -> pa.Table:
    pieces = []
    for start in range(0, rows, _PIECE_ROWS):
        progress(0)
        keys = column.arrow(slice(start, start + _PIECE_ROWS))
        if isinstance(column, TextColumn):
            keys = pc.utf8_lower(keys.cast(pa.large_string()))
        pieces.append(pa.table({"key": keys, "row": np.arange(start, start + len(keys), dtype=np.uint32)}))
    return pa.concat_tables(pieces)


def _pivot(keys: pa.ChunkedArray) -> pa.Scalar:
    """Nearly the median."""
    places = np.random.default_rng(0).integers(len(keys), size=_PIVOT_SAMPLE)
    return sorted((keys[place] for place in places), key=lambda each: each.as_py())[_PIVOT_SAMPLE // 2]
