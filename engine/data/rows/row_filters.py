"""What a filter means for the rows of a table. Letter case is ignored."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats, Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, find_name, normalize_name
from engine.data.rows.filter_language import (
    COMPARISONS,
    Filter,
    Predicate,
    evaluate_filter,
    parse_filter,
    predicates_in,
    spelled,
)
from engine.data.values import numbers
from engine.data.values.cell_text import Spool
from engine.data.values.dates import begins_with_dates, dates_in, typed_period
from engine.formatting import plural, quoted, truncate
from engine.progress import Progress, no_progress
from engine.refusal import Refusal
from engine.threads import in_parallel
from engine.typed import parse_threshold

_ORDERS = ("<", "<=", ">", ">=")


@dataclass(frozen=True)
class ColumnTest:
    """A filter's test, with its names looked up among a table's columns."""

    column: Column | None
    """None looks in every column."""
    test: str
    value: str
    other: Column | None = None
    """The column to compare with, in place of the value."""


def column_tests(tree: Filter | None, dataset: Dataset) -> dict[Predicate, ColumnTest]:
    """Each test of a filter on a table's columns. It refuses one that does not fit them."""
    return {each: _column_test(each, dataset) for each in predicates_in(tree)}


def matching_rows(text: str, dataset: Dataset) -> Mask:
    """The rows that pass a filter. With an empty one, all of them."""
    tree = parse_filter(text)
    if tree is None:
        return np.ones(dataset.rows, dtype=bool)
    tests = column_tests(tree, dataset)

    def rows_where(predicate: Predicate, holds: bool) -> Mask:
        met = meeting(dataset, tests[predicate])
        return met if holds else failing(tests[predicate], met)

    return evaluate_filter(tree, rows_where)


def failing(condition: ColumnTest, met: Mask) -> Mask:
    """The rows in which a test is false. Of a missing value, only `is missing` is true or false."""
    failed = ~met
    if not condition.test.endswith("missing"):
        for column in filter(None, (condition.column, condition.other)):
            failed &= _present(column)
    return failed


def meeting(dataset: Dataset, condition: ColumnTest, progress: Progress = no_progress) -> Mask:
    """The rows in which a test is true."""
    if condition.column is None:
        anywhere = np.zeros(dataset.rows, dtype=bool)
        for done, column in enumerate(dataset.columns):
            progress(done / len(dataset.columns))
            if (search := search_in(column, condition.value)) is not None:
                anywhere |= meeting(dataset, search)
        return anywhere
    if condition.other is not None:
        return _compared(condition.column, condition.test, condition.other)
    return _matches(condition.column, condition.test, condition.value)


def search_in(column: Column, word: str) -> ColumnTest | None:
    """What a bare word asks of one column. None if it cannot be there."""
    if isinstance(column, TextColumn):
        return ColumnTest(column, "contains", word)
    return ColumnTest(column, "=", word) if re.fullmatch(r"-?[0-9]{1,30}(\.[0-9]+)?", word) else None


def equality(column: Column, row: int) -> str:
    """The condition that one cell's value meets, as it would be typed."""
    value = column.text_at(row)
    return f"{spelled(column.name)} = {spelled(value)}" if value else f"{spelled(column.name)} is missing"


def only_where(dataset: Dataset, text: str, progress: Progress = no_progress) -> Dataset:
    """The rows that meet a filter, as a data set of their own. It refuses a filter that none meets."""
    if not text:
        return dataset
    kept = matching_rows(text, dataset)
    if not kept.any():
        raise Refusal(f"None of the {plural(dataset.rows, 'row')} meets {quoted(text)}.")
    spool = Spool()

    def narrowed_column(column: Column) -> Column:
        written = column.written and column.written.filtered(kept, spool)
        if isinstance(column, NumberColumn):
            return replace(column, values=frozen(column.values[kept]), written=written)
        return replace(column, text=column.text.filter(kept), written=written)

    note = f"Only the rows where {truncate(text, 120)}: {int(kept.sum()):,} of {dataset.rows:,}."
    return replace(
        dataset,
        columns=tuple(in_parallel(narrowed_column, dataset.columns, progress)),
        places=frozen(dataset.places[kept]),
        notes=(note, *dataset.notes),
    )


def _column_test(predicate: Predicate, dataset: Dataset) -> ColumnTest:
    test = predicate.operator
    value = predicate.value
    if not test:
        typed = normalize_name(predicate.text)
        if name := next(
            (each for each in dataset.names if typed.startswith(f"{normalize_name(each)} ")), None
        ):
            raise Refusal(
                f"After {quoted(name)}, type =, !=, <, <=, >, >=, contains or is missing. "
                "To look for the text itself, put it in quotation marks."
            )
        return ColumnTest(None, "contains", value)
    column = dataset.columns[find_name(dataset.names, predicate.name, "column")]
    if test.endswith("missing"):
        return ColumnTest(column, test, "")
    if test != "contains" and not predicate.is_quoted and (other := _column_meant(value, column, dataset)):
        if test in _ORDERS and not (begins_with_dates(column) and begins_with_dates(other)):
            for each in (column, other):
                _check_is_number(each)
        return ColumnTest(column, test, value, other)
    if isinstance(column, NumberColumn):
        if test == "contains":
            raise Refusal(f"{quoted(column.name)} holds numbers. Use =, !=, <, <=, > or >=.")
        parse_threshold(value)
    elif test in _ORDERS:
        if not begins_with_dates(column):
            raise _has_no_order(column)
        if typed_period(value) is None:
            raise Refusal(
                f"{quoted(column.name)} holds dates, so type one as 2024-03-31. {quoted(value)} is not that."
            )
    return ColumnTest(column, test, value)


def _check_is_number(column: Column) -> None:
    if isinstance(column, TextColumn) and begins_with_dates(column):
        raise Refusal(f"{quoted(column.name)} holds dates, which can only be compared with dates.")
    if isinstance(column, TextColumn):
        raise _has_no_order(column)


def _has_no_order(column: Column) -> Refusal:
    return Refusal(f"{quoted(column.name)} is a category, which has no order. Use =, != or contains.")


def _seconds(column: Column, test: str) -> Floats | None:
    """The column as dates. None if a test of equality has to go by the text; one of order is refused then."""
    dates = dates_in(column)
    if test not in _ORDERS:
        return dates.seconds if dates and not dates.is_ambiguous else None
    if dates is None:
        raise Refusal(
            f"Not every cell of {quoted(column.name)} is a date in one spelling, so it has no order."
        )
    return dates.checked(column)


def _in_period(seconds: Floats, test: str, period: tuple[float, float]) -> Mask:
    is_before = seconds < period[0]
    is_after = seconds >= period[1]
    # Against 0, the side of the period that a time lies on stands for the time itself.
    sides = is_after.view(np.int8) - is_before.view(np.int8)
    return np.asarray(COMPARISONS[test](sides, 0) & ~np.isnan(seconds))


def _column_meant(typed: str, left: Column, dataset: Dataset) -> Column | None:
    """The column that the right side names, unless it could be a value of the left one."""
    if normalize_name(typed) not in map(normalize_name, dataset.names):
        return None
    if isinstance(left, TextColumn) and _holds(left, typed):
        return None
    if isinstance(left, NumberColumn):
        with suppress(Refusal):
            parse_threshold(typed)
            return None
    return dataset.column(typed)


@weak_lru_cache(size=4)
def _holds(column: TextColumn, value: str) -> bool:
    return bool(_matches(column, "=", value).any())


def _present(column: Column) -> Mask:
    if isinstance(column, NumberColumn):
        return ~np.isnan(column.values)
    return numbers.mask_of(column.text.is_valid())


def _compared(left: Column, test: str, right: Column) -> Mask:
    if begins_with_dates(left) and begins_with_dates(right):
        earlier = _seconds(left, test)
        later = _seconds(right, test)
        if earlier is not None and later is not None:
            return np.asarray(COMPARISONS[test](earlier, later) & ~np.isnan(earlier + later))
    if isinstance(left, TextColumn) and isinstance(right, TextColumn):
        compare = pc.equal if test == "=" else pc.not_equal
        return numbers.mask_of(compare(pc.utf8_lower(left.text), pc.utf8_lower(right.text)))
    met: Mask = COMPARISONS[test](_as_numbers(left), _as_numbers(right))
    return met & _present(left) & _present(right)


def _as_numbers(column: Column) -> Floats:
    """Predicted classes are text even where the label is a number. A word equals no number."""
    if isinstance(column, NumberColumn):
        return column.values
    is_number = pc.match_substring_regex(column.text, r"^-?[0-9]+(\.[0-9]+)?(e[+-]?[0-9]+)?$")
    return np.asarray(pc.if_else(is_number, column.text, None).cast(pa.float64()).to_numpy())


def _matches(column: Column, test: str, value: str) -> Mask:
    present = _present(column)
    if test.endswith("missing"):
        return present if test == "is not missing" else ~present
    if isinstance(column, NumberColumn):
        met: Mask = COMPARISONS[test](column.values, parse_threshold(value))
        return met & present
    period = typed_period(value) if test in COMPARISONS else None
    if period and (seconds := _seconds(column, test)) is not None:
        return _in_period(seconds, test, period)
    lowered = pc.utf8_lower(column.text)
    wanted = pc.utf8_lower(value).as_py()
    if test == "contains":
        return numbers.mask_of(pc.match_substring(lowered, wanted))
    return numbers.mask_of((pc.equal if test == "=" else pc.not_equal)(lowered, wanted))
