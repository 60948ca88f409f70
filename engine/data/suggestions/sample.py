"""Rows from all through a table, and what each column's name and values there show."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data import vocabulary
from engine.data.dataset import Column, Dataset, Flag, NumberColumn, name_words, normalize_name
from engine.data.telling_columns import telling_columns
from engine.data.values import numbers
from engine.data.values.censored import without_signs
from engine.data.values.classes import Classes, classes_in
from engine.evaluation.score_scales import lie_from_0_to_1
from engine.refusal import Refusal

_MAX_ROWS = 20_000
_MIN_ROWS = 1000
_MAX_CELLS = 2_000_000
_RUNS = 20
"""A file is often sorted by its label, so its first rows alone would mislead."""
_MAX_CLASSES = 100
_MAX_CLASSES_IF_NAMED = 1000
_NO_BOOKKEEPING = (vocabulary.OUTPUT | vocabulary.LABEL | vocabulary.EVENT | vocabulary.STATE) - {"obs"}
_BESIDE = re.compile(r"\.hat|(.*[^a-z])?(q|quantile)[_ ]?(0\.)?(0?5(?!0)|0?1|10|2\.?5|75|9[059]?|97\.5)")
_NUMBERED_FEATURE = re.compile(r"(x|f|v|pc|var|col|attr|feat|feature)[ _.]?\d+")


class SampledColumn:
    """One column, on the sampled rows."""

    def __init__(self, whole: Column, rows: list[slice], place: int) -> None:
        self.whole = whole
        self.name = whole.name
        self.place = place
        self.words = name_words(whole)
        self._rows = rows

    def is_named(self, words: frozenset[str]) -> bool:
        """Whether its name has any of these words."""
        return not words.isdisjoint(self.words)

    def at_its_rows(self, values: Floats) -> Floats:
        """The sampled ones of any values that there are for each row."""
        return np.concatenate([values[run] for run in self._rows])

    @cached_property
    def column(self) -> Column:
        whole = self.whole
        if len(self._rows) == 1:
            return whole
        if isinstance(whole, NumberColumn):
            return replace(whole, values=self.at_its_rows(whole.values), written=None)
        chunks = [chunk for run in self._rows for chunk in whole.text[run].chunks]
        return replace(whole, text=pa.chunked_array(chunks, pa.string()), written=None)

    @cached_property
    def values(self) -> Floats:
        """NaN where there is no number. Scores with stray words count, so that the words get reported."""
        column = self.column
        if isinstance(column, NumberColumn):
            return column.values
        mark = column.decimal or "."
        text = without_signs(column.text)
        if pc.any(numbers.fits(numbers.first_values(text), mark)).as_py():
            values, strays = numbers.parse(text, mark)
            words = 0 if strays is None else pc.count_distinct(text.filter(strays)).as_py()
            least = 2 * words + (0 if self.is_named(vocabulary.OUTPUT) else 2)
            is_spoiled = 0 < words <= max(1, len(values) // 20) and len(np.unique(values)) > least
            # JSON and Parquet may hold a model's scores as strings.
            is_output = self.is_named(vocabulary.OUTPUT) and bool(np.any(values > np.floor(values)))
            if is_spoiled or column.decimal is None or (not words and (is_output or text is not column.text)):
                return values
        return np.full(len(text), np.nan)

    @cached_property
    def distinct(self) -> Floats:
        """Its different finite numbers, ascending."""
        return np.unique(self.values[np.isfinite(self.values)])

    @cached_property
    def has_fractions(self) -> bool:
        return bool(np.any(self.distinct != np.floor(self.distinct)))

    @cached_property
    def is_from_0_to_1(self) -> bool:
        return bool(len(self.distinct)) and lie_from_0_to_1(self.distinct[0], self.distinct[-1])

    @property
    def is_probability(self) -> bool:
        return self.is_from_0_to_1 and self.has_fractions

    @property
    def is_graded(self) -> bool:
        """Whether it holds numbers that could rank the rows."""
        return len(self.distinct) > 2 or self.has_fractions

    @cached_property
    def classes(self) -> Classes | None:
        """None if it has too many values to hold classes."""
        is_named = self.is_named(vocabulary.LABEL | vocabulary.ESTIMATE)
        most = _MAX_CLASSES_IF_NAMED if is_named else _MAX_CLASSES
        if len(self.distinct) > (2 if self.has_fractions else most):
            return None
        if not len(self.distinct) and pc.count_distinct(self.column.arrow()).as_py() > most:
            return None
        try:
            return classes_in(self.column, True)
        except Refusal:
            return None

    @cached_property
    def class_names(self) -> tuple[str, ...]:
        """Without words for missing. A class that is too rare for the sample is looked for in every row."""
        names = self.classes.names if self.classes else ()
        if len(names) == 1 and len(self._rows) > 1:
            with suppress(Refusal):
                names = classes_in(self.whole, True).names
        return tuple(name for name in names if not numbers.is_missing_word(name))

    @property
    def is_named_as_feature(self) -> bool:
        is_named = self.is_named(vocabulary.CONTEXT | vocabulary.FEATURE) and not self.is_named(
            vocabulary.OUTPUT
        )
        return is_named or bool(_NUMBERED_FEATURE.fullmatch(self.name.casefold()))

    @property
    def is_beside_a_prediction(self) -> bool:
        """A bound, a residual, a leverage, or a quantile other than the median."""
        return self.is_named(vocabulary.BOUND) or bool(_BESIDE.fullmatch(self.name.casefold()))

    @cached_property
    def is_bookkeeping(self) -> bool:
        """An id, a row number or a fold number."""
        is_named = self.is_named(vocabulary.BOOKKEEPING)
        if self.has_fractions or (self.is_named(_NO_BOOKKEEPING) and not is_named):
            return False
        if is_named or re.search("(?<!val|.pa)id$|fold$", normalize_name(self.name)):
            return True
        if not isinstance(self.whole, NumberColumn):
            return False
        values = self.whole.values[:_MAX_ROWS]
        distinct, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
        if sizes.sum() < 8 or not np.isfinite(distinct).all():
            return False
        is_run = distinct[-1] - distinct[0] == len(distinct) - 1
        if sizes.max() == 1:
            return bool(is_run or len(values) >= 100 or np.all(np.diff(values) > 0))
        return bool(is_run and distinct[0] in (0, 1) and 2 < len(distinct) <= 20 and np.ptp(sizes) <= 1)


@weak_lru_cache(size=1)
def sampled_columns(dataset: Dataset) -> tuple[SampledColumn, ...]:
    """Every column, in order."""
    size = max(_MIN_ROWS, min(_MAX_ROWS, _MAX_CELLS // len(dataset.columns)))
    rows = [slice(None)]
    if dataset.rows > size:
        starts = np.linspace(0, dataset.rows - size // _RUNS, _RUNS).astype(int).tolist()
        rows = [slice(start, start + size // _RUNS) for start in starts]
    return tuple(SampledColumn(column, rows, place) for place, column in enumerate(dataset.columns))


def sampled(dataset: Dataset, name: str) -> SampledColumn:
    """The column with a name."""
    return sampled_columns(dataset)[dataset.columns.index(dataset.column(name))]


def usable_columns(dataset: Dataset) -> list[SampledColumn]:
    """All but ids, folds and what the file sets aside. Orange saves predictions as meta attributes."""
    looked_at = set(telling_columns(dataset))
    # R and pandas write their row names first, with no heading.
    has_row_names = dataset.names[0] == "column 1" and bool(dataset.settled.header_row)
    return [
        each
        for each in sampled_columns(dataset)
        if not (has_row_names and each.place == 0)
        and each.whole in looked_at
        and each.whole.flag not in (Flag.IGNORE, Flag.WEIGHT)
        and not each.is_bookkeeping
    ]
