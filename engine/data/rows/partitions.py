"""Parts the rows into segments by one or two columns, or into periods by their time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.values.categories import categories_in
from engine.data.values.dates import dates_in
from engine.data.values.kinds import numbers_in
from engine.formatting import join_words, quoted, shortest
from engine.refusal import Refusal

MAX_SEGMENTS = 100
MAX_PERIODS = 1000
MISSING = "(missing)"
_FEW_NUMBERS = 12
_RANGES = 5
_MAX_PERIODS_UNASKED = 40
_DAY = 86_400
_MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)


class Period(Enum):
    """A length of time. A week starts on Monday."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    YEAR = "year"

    @property
    def days(self) -> float:
        """On average."""
        return dict(zip(Period, (1, 7, 365.25 / 12, 365.25 / 4, 365.25), strict=True))[self]


@dataclass(frozen=True, eq=False)
class Partition:
    """Some of the rows in parts, none of them empty."""

    names: tuple[str, ...]
    codes: Ints
    """For each row, its part, or −1."""
    starts: tuple[str, ...] = ()
    """Of periods of dates, each one's first day, as in 2024-03-01."""
    period: Period | None = None
    ranges: tuple[tuple[float, str], ...] = ()
    """Where numbers were cut into ranges: where each begins, and its name."""

    def rows(self) -> list[Ints]:
        """Each part's, in the order of the file."""
        order = np.argsort(self.codes.astype(np.int16), kind="stable")
        return np.split(order, np.cumsum(np.bincount(self.codes + 1, minlength=len(self.names) + 1)))[1:-1]


def segments_of(dataset: Dataset, columns: Sequence[str], rows: Mask, ignore_case: bool | None) -> Partition:
    """A segment for each value of the marked rows, or each pair of values. Numbers and dates go by ranges."""
    return crossed(
        [by_value(dataset.column(name), dataset, rows, ignore_case) for name in columns], columns, rows
    )


def crossed(parts: Sequence[Partition], columns: Sequence[str], rows: Mask) -> Partition:
    """The segments of one column, or the pairs of those of two."""
    whole = parts[0]
    if len(parts) > 1 and max(len(each.names) for each in parts) <= MAX_SEGMENTS:
        first, second = parts
        names = [f"{one}, {other}" for one in first.names for other in second.names]
        whole = without_empty(names, np.where(rows, first.codes * len(second.names) + second.codes, -1))
    if (count := max(len(each.names) for each in (whole, *parts))) > MAX_SEGMENTS:
        raise Refusal(
            f"{join_words([quoted(each) for each in columns])} would make {count:,} segments, "
            "and the limit is "
            f"{MAX_SEGMENTS}. Choose a column with fewer values."
        )
    return whole


def periods_of(dataset: Dataset, name: str, rows: Mask, period: Period | None) -> Partition:
    """The periods that hold any of the marked rows. With no length given, one that suits their span."""
    column = dataset.column(name)
    if (dates := dates_in(column)) is None:
        if period is not None:
            raise Refusal(f"{quoted(name)} holds numbers and not dates, so it has no {period.value}s.")
        values = numbers_in(column, dataset)
        return _by_number(values, rows & np.isfinite(values), _MAX_PERIODS_UNASKED, 10)
    seconds = dates.checked(column)
    rows = rows & ~np.isnan(seconds)
    if not rows.any():
        raise Refusal(f"No row that is judged has a date in {quoted(name)}.")
    days = (np.where(rows, seconds, seconds[rows.argmax()]) // _DAY).astype(np.int64)
    period = period or _suiting(int(np.ptp(days)) + 1)
    # The calendar is consulted once for each day, and not for each row.
    first = int(days.min())
    starts, of_day = np.unique(_starts(np.arange(first, days.max() + 1), period), return_inverse=True)
    codes = np.where(rows, of_day[days - first], -1)
    found = without_empty(np.datetime_as_string(starts).tolist(), codes)
    if len(found.names) > MAX_PERIODS:
        raise Refusal(
            f"That makes {len(found.names):,} {period.value}s, and the limit is {MAX_PERIODS:,}. "
            "Choose a longer period."
        )
    names = tuple(_period_name(date.fromisoformat(each), period) for each in found.names)
    return Partition(names, found.codes, found.names, period)


def days_spanned(dataset: Dataset, name: str) -> int | None:
    """From the first date in a column to the last. None if it holds no clear dates."""
    dates = dates_in(dataset.column(name))
    if dates is None or dates.is_ambiguous:
        return None
    return int(np.nanmax(dates.seconds) // _DAY - np.nanmin(dates.seconds) // _DAY) + 1


def _suiting(days: int) -> Period:
    if days <= 3 * Period.MONTH.days:
        return Period.DAY if days <= 3 * Period.WEEK.days else Period.WEEK
    longer = (each for each in (Period.MONTH, Period.QUARTER) if days <= _MAX_PERIODS_UNASKED * each.days)
    return next(longer, Period.YEAR)


def _starts(days: Ints, period: Period) -> NDArray[np.datetime64]:
    if period is Period.DAY:
        return days.astype("datetime64[D]")
    if period is Period.WEEK:
        return (days - (days + 3) % 7).astype("datetime64[D]")  # 1 January 1970 was a Thursday.
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype(np.int64)
    months -= months % {Period.MONTH: 1, Period.QUARTER: 3, Period.YEAR: 12}[period]
    return months.astype("datetime64[M]").astype("datetime64[D]")


def _period_name(start: date, period: Period) -> str:
    month = _MONTHS[start.month - 1]
    match period:
        case Period.YEAR:
            return str(start.year)
        case Period.QUARTER:
            return f"Q{(start.month + 2) // 3} {start.year}"
        case Period.MONTH:
            return f"{month} {start.year}"
        case Period.WEEK:
            return f"the week of {start.day} {month} {start.year}"
    return f"{start.day} {month} {start.year}"


def by_value(
    column: Column, dataset: Dataset, rows: Mask, ignore_case: bool | None, few: int = _FEW_NUMBERS
) -> Partition:
    """The segments of one column. More than a `few` different numbers go by ranges."""
    if isinstance(column, NumberColumn):
        known = _by_number(column.values, rows & ~np.isnan(column.values), few, _RANGES)
    elif (dates := dates_in(column)) and not dates.is_ambiguous:
        known = periods_of(dataset, column.name, rows, None)
    else:
        found = categories_in(column, ignore_case)
        known = Partition(found.names[1:], np.where(rows, found.codes - 1, -1).astype(np.int64))
    return with_missing_part(known, rows)


def with_missing_part(known: Partition, rows: Mask) -> Partition:
    """The marked rows that are in no part become a last one."""
    found = without_empty(
        (*known.names, MISSING), np.where(rows & (known.codes < 0), len(known.names), known.codes)
    )
    return replace(known, names=found.names, codes=found.codes)


def _by_number(values: Floats, rows: Mask, few: int, ranges: int) -> Partition:
    own = np.sort(values[rows])
    edges = own[np.append(True, own[1:] != own[:-1])] if len(own) else own
    if has_few := len(edges) <= few:
        names = list(map(shortest, edges.tolist()))
    else:
        inner = own[np.arange(1, ranges) * len(own) // ranges].tolist()
        rounded = next(
            found
            for digits in range(2, 18)
            if len(found := sorted({float(f"{each:.{digits}g}") for each in inner})) == len(set(inner))
            and np.abs(own.searchsorted(found) - own.searchsorted(sorted(set(inner)))).max()
            <= len(own) / ranges / 4
        )
        texts = list(map(shortest, rounded))
        names = [
            f"under {texts[0]}",
            *(f"{low} to under {high}" for low, high in pairwise(texts)),
            f"{texts[-1]} and over",
        ]
        edges = np.array([-np.inf, *rounded])
    parts = without_empty(names, np.where(rows, edges.searchsorted(values, "right") - 1, -1))
    return parts if has_few else replace(parts, ranges=tuple(zip(edges.tolist(), names, strict=True)))


def without_empty(names: Sequence[str], codes: Ints) -> Partition:
    """The parts that hold any row."""
    is_used = np.bincount(codes + 1, minlength=len(names) + 1)[1:] > 0
    numbers = np.append(np.cumsum(is_used) - 1, -1)
    return Partition(tuple(name for name, used in zip(names, is_used, strict=True) if used), numbers[codes])
