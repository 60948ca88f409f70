"""How a file is to be read."""

from dataclasses import dataclass
from enum import Enum


class Kind(Enum):
    """What a column holds."""

    NUMBER = "number"
    CATEGORY = "category"
    TEXT = "text"
    """Only ever asked for: a category in which even `1` and `1.0` are two values."""


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    encoding: str | None = None
    delimiter: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    """Counted from 1. With 0 the file has no header."""
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    """Words that mean missing in every column."""
    kinds: tuple[tuple[str, Kind], ...] = ()
    lines: bool | None = None
    """Each line is a basket of items, rather than a row of a table."""
    leave_out_bad_rows: bool = False
    """Leave out, rather than refuse, a row with the wrong number of fields or a word for a number."""
    for_export: bool = True
    """False spares the time to keep the text of numbers that are too many to be classes."""
    where: str = ""
    """A filter. Only the rows that meet it are kept."""


DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
DECIMAL_MARKS = {"point": ".", "comma": ","}
