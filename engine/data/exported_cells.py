"""A data set's cells on their way to a file: as they came, and otherwise so that they read back the same."""

from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints
from engine.data import numbers
from engine.data.dataset import Column, Dataset, NumberColumn


@dataclass(frozen=True, eq=False)
class NumberCells:
    """A run of a column of numbers. A CSV takes the text, and a workbook needs the values too."""

    text: pa.ChunkedArray
    values: Floats

    def __len__(self) -> int:
        return len(self.values)


class ExportedColumn:
    def __init__(self, column: Column, dataset: Dataset, order: Ints | None) -> None:
        """`order` holds the rows to export, unless they are all of them as they stand."""
        self._column, self._dataset, self._order = column, dataset, order
        self._text = None
        if order is not None and (column.written or not isinstance(column, NumberColumn)):
            # Taking from one chunk is quick; taking from many joins them again for every batch.
            self._text = column.as_written(0, dataset.rows).cast(pa.large_string()).combine_chunks()

    def cells(self, start: int, stop: int) -> pa.ChunkedArray | NumberCells:
        column = self._column
        rows = slice(start, stop) if self._order is None else self._order[start:stop]
        if isinstance(column, NumberColumn) and column.written is None:
            values = column.values[rows]
            return NumberCells(
                self._in_the_files_notation(numbers.as_text(pa.chunked_array([values]))), values
            )
        if self._text is None:
            text = column.as_written(start, stop)
        else:
            text = pa.chunked_array([self._text.take(rows).cast(pa.string())])
        return NumberCells(text, column.values[rows]) if isinstance(column, NumberColumn) else text

    def _in_the_files_notation(self, text: pa.ChunkedArray) -> pa.ChunkedArray:
        """Beside a column of decimal commas, 1.125 would read back as over a thousand."""
        if self._dataset.settled.decimal != ",":
            return text
        if self._dataset.file_format in ("text", "pasted text"):
            return pc.replace_substring(text, ".", ",")
        return pc.replace_substring_regex(text, r"^(-?[1-9][0-9]{0,2}\.[0-9]{3})$", r"\10")
