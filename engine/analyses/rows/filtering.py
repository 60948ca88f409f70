"""Data's filter, over the data's own columns and those that Isoline shows beside them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.analyses.common.row_verdicts import OUTCOMES, VERDICT_TEXTS, Judge
from engine.analyses.common.wording import OUTCOME_NAMES
from engine.arrays import Mask
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, normalize_name
from engine.data.rows.filter_language import Filter, Predicate, evaluate_filter, parse_filter
from engine.data.rows.row_filters import ColumnTest, column_tests, failing, meeting, search_in
from engine.formatting import join_words, quoted
from engine.progress import Progress, no_progress, part
from engine.refusal import Refusal

_MAX_VALUES = 12
_CODES = len(VERDICT_TEXTS[0])
_SPELLINGS = (
    VERDICT_TEXTS[0],
    (
        *VERDICT_TEXTS[1],
        *(*(OUTCOME_NAMES[outcome] for outcome in OUTCOMES), VERDICT_TEXTS[1][-1]),
        *(*(outcome.name for outcome in OUTCOMES), VERDICT_TEXTS[1][-1]),
    ),
)
"""For each verdict: its text for every code, then any other ways to type those."""


def matching(
    text: str, own: Dataset, shown: Dataset, judge: Judge | None, leading: Sequence[str], progress: Progress
) -> tuple[Mask | None, tuple[str, ...]]:
    """The rows that pass, and why a condition finds none. `leading` names the line and any verdicts."""
    if not text:
        return None, ()
    columns = _Columns(own, shown, judge, leading)
    try:
        tree = parse_filter(text)
        tests = columns.tests_of(tree)
        met: dict[Predicate, Mask] = {}
        for predicate, test in tests.items():
            progress(len(met) / len(tests))
            step = part(progress, len(met) / len(tests), (len(met) + 1) / len(tests))
            met[predicate] = columns.meeting(test, step)
    except Refusal as refusal:
        fault = f"The filter does not fit the columns that are shown. {refusal}"
        return np.zeros(own.rows, dtype=bool), (fault,)
    notes = tuple(
        f"No row has {quoted(test.value)} in {quoted(column.name)}. {columns.values_of(column)}"
        for predicate, test in tests.items()
        if isinstance(column := test.column, TextColumn)
        and test.test == "="
        and not (test.other or met[predicate].any())
    )

    def rows_where(predicate: Predicate, holds: bool) -> Mask:
        return met[predicate] if holds else columns.failing(tests[predicate], met[predicate])

    return evaluate_filter(tree, rows_where) if tree else None, tuple(dict.fromkeys(notes))


class _Columns:
    """A verdict is tested on its few texts, so that a drag redoes only what the threshold can change."""

    def __init__(self, own: Dataset, shown: Dataset, judge: Judge | None, leading: Sequence[str]) -> None:
        self._own = own
        self._shown = shown
        self._judge = judge
        self._line = NumberColumn(
            leading[0], np.empty(0)
        )  # Few filters ask for it, so it is filled on demand.
        self._verdicts: dict[Column, Sequence[str]] = {
            TextColumn(name, pa.chunked_array([spellings])): spellings[:_CODES]
            for name, spellings in zip(leading[1:], _SPELLINGS, strict=False)
        }

    def tests_of(self, tree: Filter | None) -> dict[Predicate, ColumnTest]:
        columns = (self._line, *self._verdicts, *self._shown.columns)
        try:
            return column_tests(tree, replace(self._shown, columns=columns))
        except Refusal:
            # Words such as `decision tree` only look like a broken condition on an added column.
            with suppress(Refusal):
                return column_tests(tree, self._own)
            raise

    def failing(self, condition: ColumnTest, met: Mask) -> Mask:
        # Neither a verdict nor the line is ever missing.
        column, other = (
            None if each in (self._line, *self._verdicts) else each
            for each in (condition.column, condition.other)
        )
        return failing(replace(condition, column=column, other=other), met)

    def meeting(self, condition: ColumnTest, progress: Progress = no_progress) -> Mask:
        column = condition.column
        other = condition.other
        if column is None:
            return self._anywhere(condition, progress)
        if column not in self._verdicts or other is not None:
            if all(each is None or each in self._own.columns for each in (column, other)):
                return _kept(self._own, condition, progress)
            # Added columns are made anew each time, so nothing is gained by keeping their masks.
            whole = replace(condition, column=self._whole(column), other=other and self._whole(other))
            return meeting(self._own, whole)
        by_code = self._by_code(condition)
        return by_code[self._codes] if by_code.any() else np.zeros(self._own.rows, dtype=bool)

    def values_of(self, column: TextColumn) -> str:
        if texts := self._verdicts.get(column):
            return f"It can be {join_words([quoted(text) for text in dict.fromkeys(texts)], joint='or')}."
        return _values_in_words(column)

    def _anywhere(self, condition: ColumnTest, progress: Progress) -> Mask:
        """In every column but the line."""
        rows = _kept(self._own, condition, progress)
        own = set(self._own.columns)
        for column in (*self._verdicts, *(each for each in self._shown.columns if each not in own)):
            search = search_in(column, condition.value)
            if search and normalize_name(condition.value) in map(
                normalize_name, self._verdicts.get(column, ())
            ):
                search = replace(search, test="=")  # Or `flagged` would find `not flagged` too.
            if search and (column not in self._verdicts or self._by_code(search).any()):
                rows = rows | self.meeting(search)
        return rows

    def _by_code(self, condition: ColumnTest) -> Mask:
        spelled = meeting(self._own, condition).reshape(-1, _CODES)
        return np.asarray(spelled.all(axis=0) if condition.test == "!=" else spelled.any(axis=0))

    def _whole(self, column: Column) -> Column:
        if column is self._line:
            return NumberColumn(column.name, self._own.places.astype(np.float64))
        texts = self._verdicts.get(column)
        return (
            TextColumn(column.name, pa.chunked_array([pa.array(texts).take(self._codes)]))
            if texts
            else column
        )

    @cached_property
    def _codes(self) -> NDArray[np.int8]:
        assert self._judge is not None
        return self._judge.codes()


def _kept(own: Dataset, condition: ColumnTest, progress: Progress) -> Mask:
    return np.unpackbits(_as_bits(own, condition, progress=progress), count=own.rows).view(bool)


@weak_lru_cache(size=12)
def _as_bits(own: Dataset, condition: ColumnTest, *, progress: Progress) -> NDArray[np.uint8]:
    return np.packbits(meeting(own, condition, progress))


@weak_lru_cache(size=1)
def _values_in_words(column: TextColumn) -> str:
    """The commonest first."""
    counted = column.text.drop_null().value_counts()
    if not len(counted):
        return "It is empty."
    commonest = np.argsort(-counted.field("counts").to_numpy(), kind="stable")[:_MAX_VALUES]
    values = [quoted(value) for value in counted.field("values").take(commonest).to_pylist()]
    more = [f"{len(counted) - len(values):,} more"] if len(counted) > len(values) else []
    return f"It holds {join_words([*values, *more], most=_MAX_VALUES + 1)}."
