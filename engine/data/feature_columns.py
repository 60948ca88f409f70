"""Turns named columns into features, in the same way for the rows learned from and for new ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from engine.data import numbers
from engine.data.categories import Categories, settled_categories
from engine.data.dataset import Column, Dataset, NumberColumn, find_name
from engine.data.kinds import numbers_in
from engine.data.options import Kind, ReadOptions
from engine.formatting import listed, plural, quoted
from engine.learning.features import Codes, Features
from engine.memo import kept_with_owner
from engine.refusal import Refusal

_LOOKED_AT = 20_000
_MOST_GRADES = 12
"""A few numbers beside a word, as in 1, 2, 3 and `more`, are the grades of a category."""
_MOST_STRAY_WORDS = 3


@dataclass(frozen=True, eq=False)
class Layout:
    """Which columns are the numbers and the categories, and what the categories' codes stand for."""

    numbers: tuple[str, ...]
    categories: dict[str, Categories]

    def features_in(self, dataset: Dataset) -> Features:
        """Columns and values are matched by name."""
        if lacking := [quoted(name) for name in (*self.numbers, *self.categories) if not has(dataset, name)]:
            raise Refusal(
                f"{quoted(dataset.source.name)} lacks {plural(len(lacking), 'column')} that the model "
                f"learns from: {listed(lacking)}."
            )
        return self._features(
            dataset, [own.codes_in(dataset.column(n)) for n, own in self.categories.items()]
        )

    def _features(self, dataset: Dataset, codes: Sequence[Codes]) -> Features:
        values = np.empty((dataset.rows, len(self.numbers)))
        for place, name in enumerate(self.numbers):
            values[:, place] = numbers_in(dataset.column(name), dataset)
        return Features(values, np.column_stack([np.empty((dataset.rows, 0), dtype=np.int32), *codes]))


def features_of(dataset: Dataset, names: Sequence[str], ignore_case: bool | None) -> tuple[Layout, Features]:
    columns = [dataset.column(name) for name in names]
    numeric = tuple(column.name for column in columns if is_numeric(column, dataset.settled))
    categories = {
        each.name: settled_categories(each, ignore_case) for each in columns if each.name not in numeric
    }
    layout = Layout(numeric, categories)
    return layout, layout._features(dataset, [each.codes for each in categories.values()])


def has(dataset: Dataset, name: str) -> bool:
    try:
        find_name(dataset.names, name, "column")
    except Refusal:
        return False
    return True


def options_like(dataset: Dataset, scores: Collection[str]) -> ReadOptions:
    """How to read another file with the same columns, so that a code such as `007` stays one."""
    kinds = [
        (each.name, Kind.CATEGORY)
        for each in dataset.columns
        if each.name not in scores and not is_numeric(each, dataset.settled)
    ]
    return ReadOptions(missing=dataset.options.missing, kinds=tuple(kinds))


def is_numeric(column: Column, options: ReadOptions) -> bool:
    """Also numbers that a stray word kept as text, so that the word is reported and the numbers not lost."""
    if isinstance(column, NumberColumn):
        return True
    return (column.name, Kind.CATEGORY) not in options.kinds and _is_spoiled(column)


@kept_with_owner(size=1)
def _is_spoiled(column: Column) -> bool:
    if isinstance(column, NumberColumn) or column.decimal is None:
        return True
    values, strays = numbers.parse(column.text[:_LOOKED_AT], column.decimal)
    if len(np.unique(values[~np.isnan(values)])) <= _MOST_GRADES:
        return False
    values, strays = numbers.parse(column.text, column.decimal)
    if strays is None or numbers.are_codes(column.text, values):
        return False
    words = pc.count_distinct(pc.utf8_lower(column.text.filter(strays))).as_py()
    return bool(words <= _MOST_STRAY_WORDS or 20 * strays.sum() <= np.count_nonzero(~np.isnan(values)))
