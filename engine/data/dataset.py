"""A table as it was read: typed columns that remember where each row came from."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import Enum
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Ints
from engine.data.limits import MAX_COLUMNS
from engine.data.options import Kind, ReadOptions, StepKind
from engine.data.sources.address import Engine
from engine.data.values import numbers
from engine.data.values.cell_text import CellText
from engine.formatting import join_words, quoted, shortest
from engine.refusal import Refusal, Remedy

if TYPE_CHECKING:
    from engine.data.sources.relation import Relation

_BEFORE_A_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_WORD = re.compile(r"[^\W_]*[^\W\d_]|\d+")
"""A number at the end of a word is a word of its own."""


class Flag(Enum):
    """What a file says of a column that is no feature."""

    IGNORE = "ignore"
    META = "meta"
    WEIGHT = "weight"
    CLASS = "class"
    """Besides the one that is taken as the label."""


@dataclass(frozen=True, eq=False)
class _Column(ABC):
    name: str
    _: KW_ONLY
    written: CellText | None = None
    """The cells as the file had them. None if the values spell them all."""
    flag: Flag | None = None

    @abstractmethod
    def arrow(self, rows: slice = slice(None)) -> pa.ChunkedArray:
        """The values, with null for missing."""

    def as_written(self, start: int, stop: int) -> pa.ChunkedArray:
        """These rows' cells as they came, with null for an empty one."""
        values = self.arrow(slice(start, stop))
        if self.written is None:
            return numbers.as_text(values)
        text = self.written.slice(start, stop)
        text = numbers.blanked(text, pc.equal(text, ""))
        if not text.null_count:
            return text
        return pc.coalesce(text, numbers.as_text(numbers.blanked(values, text.is_valid())))

    def written_at(self, row: int) -> str:
        """Empty where the value spells the cell."""
        return (self.written and self.written.slice(row, row + 1)[0].as_py()) or ""


@dataclass(frozen=True, eq=False)
class NumberColumn(_Column):
    """A column of numbers. NaN is missing."""

    values: Floats
    """NaN where missing."""

    kind = Kind.NUMBER

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    def text_at(self, row: int) -> str:
        """One value as text, or empty if it is missing."""
        value = float(self.values[row])
        return "" if value != value else shortest(value)

    def arrow(self, rows: slice = slice(None)) -> pa.ChunkedArray:
        """Some rows as an Arrow array, with nulls for what is missing."""
        is_missing = np.isnan(self.values[rows])
        return pa.chunked_array([pa.array(self.values[rows], mask=is_missing if is_missing.any() else None)])


@dataclass(frozen=True, eq=False)
class TextColumn(_Column):
    """A column of categories or of free text. Null is missing."""

    text: pa.ChunkedArray
    """Null where missing."""
    decimal: str | None = "."
    """The decimal mark of any numbers in it. None if they could be read either way."""
    is_exact: bool = False
    """The user asked for text, so `1` and `1.0` are two values."""
    date_format: str | None = None
    """As the file declares it, in the letters of Java's SimpleDateFormat."""

    kind = Kind.CATEGORY

    @property
    def missing(self) -> int:
        return int(self.text.null_count)

    def text_at(self, row: int) -> str:
        """One value, or empty if it is missing."""
        return self.text[row].as_py() or ""

    def arrow(self, rows: slice = slice(None)) -> pa.ChunkedArray:
        """Some rows as an Arrow array."""
        return self.text[rows]


Column = NumberColumn | TextColumn
FileFormat = Literal[
    "text",
    "pasted text",
    "workbook",
    "Parquet",
    "ARFF",
    "baskets",
    "data frame",
    "JSON",
    "NumPy",
    "SPSS",
    "Stata",
    "SAS",
]


@dataclass(frozen=True)
class Source:
    """Where a data set came from."""

    name: str
    path: Path | None = None
    credit: str = ""


@dataclass(frozen=True)
class Remote:
    """The source of a data set whose rows stay with an engine."""

    engine: Engine
    server: str
    """With no secret in it. Empty for local data, whose path the data set has."""
    table: str
    query: str
    rows: int


@dataclass(frozen=True)
class Origin:
    """Where a column came from, if it was joined or pivoted."""

    column: str
    name: str
    """What it was called there."""
    part: str
    """The file's name without its suffix, or the model."""


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table's columns, with how it was read and where each row stood."""

    source: Source
    columns: tuple[Column, ...]
    places: Ints
    """For each row, its line in the file, counted from 1."""
    place_word: str = "line"
    options: ReadOptions = ReadOptions()
    """What the user asked for."""
    settled: ReadOptions = ReadOptions()
    """The same, with the reader's choices filled in."""
    notes: tuple[str, ...] = ()
    rows_skipped: int = 0
    """Malformed rows that the user agreed to leave out."""
    file_format: FileFormat = "text"
    sheets: tuple[str, ...] = ()
    marked_label: str | None = None
    """The column that the file itself marks as the class."""
    unsaved_formulas: tuple[str, ...] = ()
    """The columns of a workbook in which a formula has no saved value."""
    origins: tuple[Origin, ...] = ()
    remote: Remote | None = None
    relation: "Relation | None" = None
    """The way back to those rows, for as long as it is open."""

    @property
    def is_sample(self) -> bool:
        """Whether its source has more rows."""
        return self.remote is not None and self.remote.rows > self.rows

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files that it was read from."""
        joined = [
            Path(each.value) for each in self.options.steps if each.kind is StepKind.JOIN and each.value
        ]
        return (self.source.path, *joined) if self.source.path else tuple(joined)

    @property
    def rows(self) -> int:
        return len(self.places)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def left_out(self, used: int) -> int:
        """The file's rows beyond those used, malformed ones included."""
        return self.rows + self.rows_skipped - used

    def place(self, row: int) -> str:
        """Where a row stood in the file, such as `line 7`."""
        return f"{self.place_word} {self.places[row]}"

    def column(self, name: str) -> Column:
        """The column with a name, in any letter case. An unknown one is refused."""
        if name in self._by_name:
            return self._by_name[name]
        try:
            return self.columns[find_name(self.names, name, "column")]
        except Refusal as refusal:
            raise self._with_likely_cause(refusal, name) from None

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in reversed(self.columns)}

    def _with_likely_cause(self, refusal: Refusal, name: str) -> Refusal:
        if became := [
            each.column for each in self.origins if normalize_name(each.name) == normalize_name(name)
        ]:
            return Refusal(
                f"{quoted(name)} differs between the models or files for the same id, and so became "
                f"{_quoted(became, 'and')}. Name one of those."
            )
        for row in range(min(self.rows, 20)):
            if any(normalize_name(column.text_at(row)) == normalize_name(name) for column in self.columns):
                return Refusal(f"{refusal.cause} That name is on {self.place(row)}.", Remedy.HEADER_ROW)
        if len(self.sheets) > 1:
            return Refusal(
                f"{refusal.cause} That is on the sheet {quoted(self.settled.sheet or '')}.", Remedy.SHEET
            )
        if self.settled.header_row == 0:
            return Refusal(f"{refusal.cause} The file seems to have no header.", Remedy.HEADER_ROW)
        is_unsplit = len(self.columns) == 1 and self.settled.delimiter
        return Refusal(refusal.cause, Remedy.DELIMITER) if is_unsplit else refusal


def normalize_name(text: str) -> str:
    """What is left of a name when letter case, stray spaces and the coding of accents are ignored."""
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def name_words(column: Column) -> frozenset[str]:
    """The words of a column's name."""
    return _word_set(column.name)


@lru_cache(maxsize=2 * MAX_COLUMNS)
def _word_set(name: str) -> frozenset[str]:
    return frozenset(words_of(name))


def words_of(name: str) -> list[str]:
    """
    >>> words_of("PassengerId"), words_of("y_true"), words_of("fold3"), words_of("s100b")
    (['passenger', 'id'], ['y', 'true'], ['fold', '3'], ['s100b'])
    """
    return _WORD.findall(_BEFORE_A_CAPITAL.sub(" ", name).casefold())


def unused_name(name: str, dataset: Dataset) -> str:
    """A column that Isoline adds gives way to the data's own."""
    while normalize_name(name) in map(normalize_name, dataset.names):
        name = f"Isoline {name}"
    return name


def find_name(names: Sequence[str], wanted: str, noun: str) -> int:
    """The position of a name: the exact spelling, or else the only one that differs just by case."""
    if wanted in names:
        return names.index(wanted)
    alike = [name for name in names if normalize_name(name) == normalize_name(wanted)]
    if len(alike) == 1:
        return names.index(alike[0])
    if alike:
        raise Refusal(f"The {noun} {quoted(wanted)} could be {_quoted(alike, 'or')}. Spell it exactly.")
    closest_first = sorted(names, key=lambda name: normalize_name(wanted) not in normalize_name(name))
    raise Refusal(f"There is no {noun} {quoted(wanted)}. Choose from {_quoted(closest_first, 'and')}.")


def _quoted(names: Sequence[str], joint: str) -> str:
    return join_words([quoted(name) for name in names], most=40, joint=joint)
