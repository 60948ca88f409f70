"""Finds the header among a table's first rows, below any title or export details."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, islice, pairwise
from statistics import median_low

from engine.data.values.numbers import is_missing_word, is_number

Row = Sequence[str]

ROWS_LOOKED_AT = 200
CLOSING_LINE = re.compile(r"```|\x1a|\(\d+ rows?( affected)?\)")
"""From a chat's code fence, from DOS, or from a database's shell."""
_LONGEST_PREAMBLE = 40
_COLUMNS_LOOKED_AT = 200


@dataclass(frozen=True)
class Start:
    """A table's first row, and whether that is a header."""

    row: int
    """The position of the table's first row."""
    is_header: bool


def extent(row: Row) -> int:
    """The number of cells up to the last one that holds something."""
    return next((place + 1 for place in reversed(range(len(row))) if row[place]), 0)


def find_start(rows: Sequence[Row]) -> Start:
    """Where the table starts, given stripped rows of which at least one holds something.

    A row is passed over only on positive evidence, because a data row taken for a title would be lost.

    >>> find_start([["Fraud export", ""], [], ["y", "s"], ["1", "0.9"], ["0", "0.2"]])
    Start(row=2, is_header=True)
    >>> find_start([["1", "0.9"], ["0", "0.2"]])
    Start(row=0, is_header=False)
    """
    filled = [place for place, row in enumerate(rows) if any(row)]
    body = [rows[place] for place in filled[len(filled) // 2 :]]
    width = median_low(len(row) for row in body)
    with_cells = (column for column in range(width) if any(_cell(row, column) for row in body))
    used = list(islice(with_cells, _COLUMNS_LOOKED_AT))
    numeric = [column for column in used if _mostly_numbers([_cell(row, column) for row in body])]
    leading = filled[:_LONGEST_PREAMBLE]

    headers = [place for place in leading if numeric and _names_columns(rows[place], used, numeric)]
    after_a_gap = [place for place in headers if place and not any(rows[place - 1])]
    for header in (*after_a_gap[:1], *headers[:1]):
        above = [rows[place] for place in leading if place < header]
        if header in after_a_gap:
            is_preamble = sum(_holds_data(row, used, numeric) for row in above) * 2 < max(len(above), 1)
        else:
            is_preamble = all(_is_remark(row) or _breadth(row) < _breadth(rows[header]) for row in above)
        if is_preamble and not (above and _names_columns(above[-1], used, numeric) and len(used) > 2):
            return Start(header, True)

    first = next((place for place in leading if not _is_title(rows[place], used)), filled[0])
    return Start(first, not _is_first_case(rows[first], numeric))


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _mostly_numbers(cells: Sequence[str]) -> bool:
    others = list(filterfalse(is_number, cells))
    words = sum(bool(cell) and not is_missing_word(cell) for cell in others)
    return len(cells) - len(others) >= max(words, 1)


def _breadth(row: Row) -> int:
    return len({cell for cell in row if cell})


def _is_remark(row: Row) -> bool:
    return row[0].startswith("# ")


def _names_columns(row: Row, used: Sequence[int], numeric: Sequence[int]) -> bool:
    """Every column has a name, but perhaps the first, and words stand over the numbers."""
    named = all(_cell(row, column) for column in used[1:] or used)
    over_numbers = [cell for column in numeric if (cell := _cell(row, column))]
    wordy = not any(is_number(cell) or is_missing_word(cell) for cell in over_numbers)
    return named and wordy and bool(over_numbers) and not _is_remark(row)


def _holds_data(row: Row, used: Sequence[int], numeric: Sequence[int]) -> bool:
    return all(_cell(row, column) for column in used) and any(is_number(row[column]) for column in numeric)


def _is_title(row: Row, used: Sequence[int]) -> bool:
    if _is_remark(row):
        return True
    cells = sum(map(bool, row))
    if len(used) <= 2:
        return len(used) == 2 and extent(row) <= used[1]
    return cells == 1 or (cells == 2 and len(used) > 4 and extent(row) <= used[2])


def _is_first_case(row: Row, numeric: Sequence[int]) -> bool:
    """Numbers over every column of numbers are data, unless they count up as years or positions do."""
    cells = [_cell(row, column) for column in numeric]
    if not cells or not all(map(is_number, cells)):
        return False
    counts_up = all(cell.isascii() and cell.isdigit() for cell in cells) and all(
        int(after) == int(before) + 1 for before, after in pairwise(cells)
    )
    return not (counts_up and len(cells) > 1)
