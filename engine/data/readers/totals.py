"""Finds the rows that are not cases: totals, subtotals, averages, units and repeated headers."""

import re
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask
from engine.data.values import numbers
from engine.data.values.pieces import mapped
from engine.progress import Progress
from engine.threads import in_parallel

_ANYWHERE = r"(?i)^(.+ )?(sub-?)?total(s|e)?( .+)?:?$"
_AT_AN_END = re.compile(
    r"((grand |sub-?)?totals?|totale|totaal|sum|summe|gesamt\w*"
    r"|average|mean|median|min|max|count)( \(.*\))? ?:?",
    re.IGNORECASE,
)
_END_ROWS = 5
_MAX_SUBTOTALS = 10_000


def repeated_headers(names: Sequence[str], columns: Sequence[pa.ChunkedArray]) -> list[int]:
    """Files that were joined end to end leave these."""
    named = [(name, column) for name, column in zip(names, columns, strict=True) if name]
    if len(named) < 2 or any(column.type != pa.string() for _, column in named):
        return []
    rows = np.flatnonzero(numbers.mask_of(pc.equal(named[0][1], named[0][0])))
    for name, column in named[1:]:
        rows = rows[numbers.mask_of(pc.equal(column.take(rows), name))] if len(rows) else rows
    return [int(row) for row in rows]


def starts_with_units(columns: Sequence[pa.ChunkedArray]) -> bool:
    """The first row has only words over numbers, such as `kg`, and perhaps remarks in brackets.

    >>> starts_with_units([pa.chunked_array([each]) for each in ([None, "Ann", "Bo"], ["kg", "61", "80"])])
    True
    """
    # A row of nothing but plain words may be the true header.
    if len(columns[0]) < 3 or all(re.fullmatch(r"\w+", str(each[0].as_py() or "")) for each in columns):
        return False
    has_unit = False
    for column in (each for each in columns if each[0].is_valid):
        if column.type != pa.string() or re.match(r"\W*\d", cell := column[0].as_py()):
            return False
        below = numbers.first_values(column[1:]).to_pylist()
        if below and all(map(numbers.is_number, below)):
            has_unit |= not (numbers.is_missing_word(cell) or numbers.is_number(cell))
        elif not re.fullmatch(r"\(.*\)|\[.*\]|-", cell):
            return False
    return has_unit


def summary_rows(columns: Sequence[pa.ChunkedArray], progress: Progress) -> tuple[list[int], list[int]]:
    """The rows that sum up others, and those that are only named as if they did.

    A name alone is not enough: Total is a firm, and a kind of hip replacement.
    """
    if len(columns[0]) < 2:
        return [], []
    table = _Table(columns, progress)
    by_word: dict[str, list[int]] = {}
    for row, word in table.named.items():
        by_word.setdefault(word, []).append(row)
    sure = {row for rows in by_word.values() if all(map(table.sums_up, rows)) for row in rows}
    at_ends = [row for row, word in table.named.items() if table.is_lone_word_at_an_end(row, word)]
    sure |= {row for row in at_ends if table.is_unlike_a_case(row)}
    # Beside a sure total, an average or a maximum needs no proof of its own.
    for row in (*at_ends, *reversed(at_ends)):
        sure |= {row} if {row - 1, row + 1} & sure else set()
    if not table.named and table.ends_in_bare_sums():
        sure.add(len(columns[0]) - 1)
    return sorted(sure), [row for row in at_ends if row not in sure]


class _Table:
    def __init__(self, columns: Sequence[pa.ChunkedArray], progress: Progress) -> None:
        self._progress = progress
        self._columns = columns
        self._rows = len(columns[0])

    def _first_filled(self, row: int) -> pa.ChunkedArray:
        return next(column for column in self._columns if column[row].is_valid)

    @cached_property
    def named(self) -> dict[int, str]:
        """The rows that start with a word for a summary."""
        found = {}
        for row in {0, *range(max(0, self._rows - _END_ROWS), self._rows)}:
            if isinstance(word := self._first_filled(row)[row].as_py(), str) and _AT_AN_END.fullmatch(word):
                found[row] = word
        first = self._columns[0]
        if first.type == pa.string() and numbers.holds(first, b"otal", b"OTAL"):
            is_named = mapped(partial(pc.match_substring_regex, pattern=_ANYWHERE), first, self._progress)
            rows = np.flatnonzero(numbers.mask_of(is_named))
            if len(rows) <= _MAX_SUBTOTALS:
                found |= dict(zip(rows.tolist(), first.take(rows).to_pylist(), strict=True))
        return dict(sorted(found.items()))

    @cached_property
    def _is_case(self) -> Mask:
        is_case = np.ones(self._rows, dtype=bool)
        is_case[list(self.named)] = False
        return is_case

    @cached_property
    def _numbers(self) -> list[Floats]:
        found = []
        for column in self._columns:
            if column.type != pa.string():
                found.append(column.to_numpy())
            elif len(head := numbers.first_values(column)) and any(
                map(numbers.is_number, head[:9].to_pylist())
            ):
                found.append(numbers.parse(column, numbers.evident_mark(head) or ".", self._progress)[0])
        return found

    @cached_property
    def _whole_columns(self) -> list["_Run"]:
        return in_parallel(lambda values: _Run(values[self._is_case]), self._numbers, self._progress)

    @cached_property
    def _run_starts(self) -> dict[int, int]:
        return {row: before + 1 for before, row in pairwise([-1, *self.named])}

    def sums_up(self, row: int) -> bool:
        """Whether a number in the row is the sum or the mean of all the cases, or of the run just above."""
        start = self._run_starts[row]
        return any(
            whole.gives(values[row]) or _Run(values[start:row]).gives(values[row])
            for values, whole in zip(self._numbers, self._whole_columns, strict=True)
        )

    def is_lone_word_at_an_end(self, row: int, word: str) -> bool:
        is_at_an_end = row == 0 or not self._is_case[row:].any()
        return (
            is_at_an_end
            and bool(_AT_AN_END.fullmatch(word))
            and pc.sum(pc.equal(self._first_filled(row), word)).as_py() == 1
        )

    def is_unlike_a_case(self, row: int) -> bool:
        """Its word stands over numbers, or it has a gap where no case has one."""
        others = numbers.first_values(self._first_filled(row).filter(self._is_case)).to_pylist()
        if others and all(map(numbers.is_number, others)):
            return True
        gaps = (column for column in self._columns if not column[row].is_valid)
        return bool(self._is_case.any()) and any(
            not column.filter(self._is_case).null_count for column in gaps
        )

    def ends_in_bare_sums(self) -> bool:
        """The last row has no word, and each of its two or more numbers is its column's sum."""
        filled = [column for column in self._columns if column[-1].is_valid]
        # The first rows of the first column rule it out at once for nearly every file.
        if len(filled) < 2 or not all(map(self._ends_in_its_greatest, filled)):
            return False
        return all(
            _Run(values[:-1]).adds_up_to(values[-1]) for values in _Table(filled, self._progress)._numbers
        )

    def _ends_in_its_greatest(self, column: pa.ChunkedArray) -> bool:
        glimpse = pa.chunked_array([*column[: min(1000, self._rows - 1)].chunks, *column[-1:].chunks])
        return any(
            each[-1] > np.fmax.reduce(each[:-1]) for each in _Table([glimpse], self._progress)._numbers
        )


class _Run:
    def __init__(self, values: Floats) -> None:
        self._values = values[np.isfinite(values)]
        self._sum = float(self._values.sum())

    def adds_up_to(self, value: float) -> bool:
        """Allowing for a rounded sum. One that a single case nearly makes is no evidence."""
        values = self._values
        return (
            len(values) > 1
            and _is_rounding_of(value, self._sum)
            and abs(self._sum) > 1.03 * np.abs(values).max()
        )

    def gives(self, value: float) -> bool:
        values = self._values
        is_mean = (
            len(values) > 2
            and np.isfinite(value)
            and value != round(value, 2)
            and _is_rounding_of(value, self._sum / len(values))
        )
        return self.adds_up_to(value) or (is_mean and value not in values)


def _is_rounding_of(value: float, exact: float) -> bool:
    return (
        bool(np.isfinite(value))
        and abs(value - exact) <= 0.02 * abs(exact)
        and any(abs(round(exact, places) - value) <= 1e-9 * abs(exact) for places in range(13))
    )
