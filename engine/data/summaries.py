"""A column in a few figures."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.data.dataset import Column, NumberColumn


@dataclass(frozen=True)
class Summary:
    """A column's missing and distinct values, and its range or its commonest values."""

    missing: int
    distinct: int
    least: float | None = None
    median: float | None = None
    mean: float | None = None
    greatest: float | None = None
    commonest: tuple[tuple[str, int], ...] = ()
    """Of a category: up to three values, with their numbers of rows."""


def summarise(column: Column, rows: Mask | None = None) -> Summary:
    """The summary of a column, over some rows or all."""
    if isinstance(column, NumberColumn):
        return _of_numbers(column.values if rows is None else column.values[rows])
    text = column.text if rows is None else column.text.filter(rows)
    counted = pc.value_counts(text.drop_null().cast(pa.large_string()))
    table = pa.table({"value": counted.field("values"), "rows": counted.field("counts")})
    top = (
        table.take(pc.select_k_unstable(table, 3, [("rows", "descending"), ("value", "ascending")]))
        if len(table)
        else table
    )
    commonest = tuple(zip(top["value"].to_pylist(), top["rows"].to_pylist(), strict=True))
    return Summary(text.null_count, len(table), commonest=commonest)


def _of_numbers(values: Floats) -> Summary:
    present = np.sort(values[~np.isnan(values)])
    missing = len(values) - len(present)
    if not len(present):
        return Summary(missing, 0)
    # Infinities of both signs have no mean, and dividing first keeps huge numbers from overflowing.
    with np.errstate(invalid="ignore"):
        mean = float((present / len(present)).sum())
        median = float(present[(len(present) - 1) // 2] / 2 + present[len(present) // 2] / 2)
    distinct = 1 + int(np.count_nonzero(present[1:] != present[:-1]))
    defined = [None if np.isnan(value) else value for value in (median, mean)]
    return Summary(missing, distinct, float(present[0]), defined[0], defined[1], float(present[-1]))
