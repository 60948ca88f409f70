"""One column as a reader found it, before its kind is settled."""

from collections.abc import Sequence
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Mask
from engine.data.dataset import Flag
from engine.data.options import Kind
from engine.data.values import numbers
from engine.data.values.cell_text import CellText, Spool


@dataclass
class RawColumn:
    """A column's cells, with whatever the file itself says of their type."""

    name: str
    """Empty for a column without one."""
    cells: pa.ChunkedArray
    """Text, or floats where they are known to be numbers."""
    kind: Kind | None = None
    decimal: str | None = None
    date_format: str | None = None
    flag: Flag | None = None
    """These four are set where the file, or its format, states them."""
    stored: pa.ChunkedArray | None = None
    """In a workbook's column of both text and numbers, the numbers. The cells spell them with a point."""
    written: CellText | None = None
    """The cells as the file had them, once they differ from that."""
    has_unsaved_formulas: bool = False

    @property
    def is_text(self) -> bool:
        return bool(self.cells.type == pa.string())

    @property
    def file_text(self) -> pa.ChunkedArray:
        """Only the cells that the file holds as text."""
        return self.cells if self.stored is None else numbers.blanked(self.cells, self.stored.is_valid())

    def change(self, cells: pa.ChunkedArray, spool: Spool) -> None:
        """Takes other cells, and remembers the text that it had first."""
        if cells is not self.cells and self.written is None:
            self.written = CellText.of(self.cells, spool)
        self.cells = cells

    def blank(self, words: Sequence[str], spool: Spool) -> None:
        """Makes the cells that hold one of these words missing."""
        if words:
            is_word = pc.is_in(self.cells, pa.array([word.strip() for word in words]))
            self.change(numbers.blanked(self.cells, is_word), spool)

    def keep_rows(self, kept: Mask, spool: Spool) -> None:
        """Drops all but the marked rows, in place."""
        self.cells = self.cells.filter(kept)
        if self.stored is not None:
            self.stored = self.stored.filter(kept)
        if self.written is not None:
            self.written = self.written.filtered(kept, spool)

    def with_stored_commas(self, text: pa.ChunkedArray) -> pa.ChunkedArray:
        """This text of its cells, with a decimal comma in each number that the workbook stored."""
        if self.stored is None:
            return text
        return pc.if_else(self.stored.is_valid(), pc.replace_substring(text, ".", ","), text)
