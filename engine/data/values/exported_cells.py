"""A data set's cells on their way to a file: as they came, and so that they read back the same."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.values import numbers
from engine.data.values.decimal_marks import speaks_for_the_file

_ONE_OR_A_THOUSAND = r"^\s*[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\s*$"
_ROWS_LOOKED_AT = 1000


@dataclass(frozen=True, eq=False)
class NumberCells:
    """A run of a column of numbers."""

    text: pa.ChunkedArray
    values: Floats
    column: NumberColumn
    dataset: Dataset

    def __len__(self) -> int:
        return len(self.values)

    def for_csv(self) -> pa.ChunkedArray:
        """The text, but for a cell such as 1.125 that the other columns would make a reader misread."""
        text = self.text
        dataset = self.dataset
        is_from_text = dataset.file_format in ("text", "pasted text")
        if is_from_text and dataset.settled.decimal != ",":
            return text
        if is_from_text and self.column.written is None:
            return pc.replace_substring(text, ".", ",")
        shows_commas = _shows_decimal_commas(dataset)
        if not shows_commas and dataset.settled.decimal != ",":
            return text
        is_ambiguous = numbers.mask_of(pc.match_substring_regex(text, _ONE_OR_A_THOUSAND))
        is_thousands = np.abs(self.values) >= 1000
        if shows_commas:
            padded = pc.binary_join_element_wise(pc.ascii_rtrim_whitespace(text), "0", "")
            return pc.if_else(is_ambiguous & ~is_thousands, padded, text)
        return pc.if_else(is_ambiguous & is_thousands, pc.replace_substring(text, ".", ""), text)


@weak_lru_cache(size=1)
def _shows_decimal_commas(dataset: Dataset) -> bool:
    for column in dataset.columns:
        head = numbers.first_values(pc.utf8_trim_whitespace(column.as_written(0, _ROWS_LOOKED_AT)))
        if (
            numbers.holds(head, b",", b".")
            and numbers.evident_mark(head) == ","
            and speaks_for_the_file(head, ",")
        ):
            return True
    return False


class ExportedColumn:
    """One column, in the order in which its rows are written."""

    def __init__(self, column: Column, dataset: Dataset, order: Ints | None) -> None:
        """`order` holds the rows to export, unless they are all of them as they stand."""
        self._column = column
        self._dataset = dataset
        self._order = order
        self._text = None
        if order is not None and (column.written or not isinstance(column, NumberColumn)):
            # Taking from one chunk is quick; taking from many joins them again for every batch.
            self._text = column.as_written(0, dataset.rows).cast(pa.large_string()).combine_chunks()

    def cells(self, start: int, stop: int) -> pa.ChunkedArray | NumberCells:
        """The cells of a run of rows."""
        column = self._column
        rows = slice(start, stop) if self._order is None else self._order[start:stop]
        if self._text is not None:
            text = pa.chunked_array([self._text.take(rows).cast(pa.string())])
        elif isinstance(column, NumberColumn) and column.written is None:
            text = numbers.as_text(pa.chunked_array([column.values[rows]]))
        else:
            text = column.as_written(start, stop)
        if isinstance(column, NumberColumn):
            return NumberCells(text, column.values[rows], column, self._dataset)
        return text
