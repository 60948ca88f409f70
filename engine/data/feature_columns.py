"""Turns named columns into features, in the same way for the rows learned from and for new ones."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, find_name, normalize_name
from engine.data.options import Kind, ReadOptions, StepKind
from engine.data.values import numbers
from engine.data.values.categories import Categories, settled_categories
from engine.data.values.dates import dates_in
from engine.data.values.kinds import numbers_in
from engine.data.values.money import without_currency
from engine.formatting import join_words, plural, quoted, truncate
from engine.learning.features import MAX_LEVELS, Codes, FeatureColumns, Features
from engine.refusal import Refusal, Remedy

_LOOKED_AT = 20_000
_MAX_GRADES = 12
"""A few numbers beside a word, as in 1, 2, 3 and `more`, are the grades of a category."""
_MAX_STRAY_WORDS = 3
_FEW_ROWS = 5
_ROWS_FOR_A_SCALE = 1000


@dataclass(frozen=True, eq=False)
class FeatureLayout:
    """Which columns are the numbers and the categories, and what the categories' codes stand for."""

    numbers: tuple[str, ...]
    categories: dict[str, Categories]
    dates: frozenset[str]
    percentages: frozenset[str]

    def columns_in(self, dataset: Dataset) -> FeatureColumns:
        """Another file's features. Columns and values are matched by name."""
        if lacking := [quoted(name) for name in (*self.numbers, *self.categories) if not has(dataset, name)]:
            raise Refusal(
                f"{quoted(dataset.source.name)} lacks {plural(len(lacking), 'column')} that the model "
                f"learns from: {join_words(lacking)}."
            )
        for name in self.numbers:
            check_scale(dataset.column(name), dataset, had_percentages=name in self.percentages)
        return self._columns(dataset, [own.codes_in(dataset.column(n)) for n, own in self.categories.items()])

    def surprises(self, new: FeatureColumns, known: Features, name: str) -> list[str]:
        """What new rows hold that the model cannot have learned about."""
        unseen = {}
        notes = []
        for (column, own), codes in zip(self.categories.items(), new.categories, strict=True):
            unseen[column] = int(np.count_nonzero(codes == len(own.names)))
            if unseen[column] == np.count_nonzero(codes) > _FEW_ROWS and len(own.names) <= MAX_LEVELS:
                raise Refusal(
                    f"No value of {quoted(column)} in {quoted(name)} is one that the model knows: "
                    f"{join_words([quoted(each) for each in own.names[1:]])}. Spell them alike, "
                    "or leave that feature out."
                )
        gaps = {
            column: missing
            for column, values, learned in zip(self.numbers, new.numbers, known.numbers.T, strict=True)
            if (missing := int(np.count_nonzero(np.isnan(values)))) and not np.isnan(learned).any()
        }
        for what, counts in (
            ("Values that training never saw, and that count for nothing", unseen),
            ("Missing, unlike in training, and taken as the median", gaps),
        ):
            if named := [
                f"{truncate(column)} in {plural(rows, 'row')}" for column, rows in counts.items() if rows
            ]:
                notes.append(f"{what}: {join_words(named)}.")
        return notes

    def _columns(self, dataset: Dataset, codes: Sequence[Codes]) -> FeatureColumns:
        values = tuple(_numbers(dataset.column(name), dataset) for name in self.numbers)
        return FeatureColumns(values, tuple(codes), dataset.rows)


def feature_columns_of(
    dataset: Dataset, names: Sequence[str], ignore_case: bool | None
) -> tuple[FeatureLayout, FeatureColumns]:
    """The features in the named columns, uncopied, and the layout that reads them from another file."""
    # By name, so that the order of the file's columns settles nothing.
    columns = [dataset.column(name) for name in sorted(names, key=normalize_name)]
    numeric = tuple(column.name for column in columns if is_numeric(column, dataset.settled))
    categories = {
        each.name: settled_categories(each, ignore_case) for each in columns if each.name not in numeric
    }
    dates = frozenset(name for name in numeric if dates_in(dataset.column(name)))
    percentages = frozenset(name for name in numeric if holds_percentages(dataset.column(name)))
    layout = FeatureLayout(numeric, categories, dates, percentages)
    return layout, layout._columns(dataset, [each.codes for each in categories.values()])


def numbers_of(column: Column, dataset: Dataset) -> Floats:
    """Dates as seconds, and money without its sign."""
    if dates := dates_in(column):
        return dates.checked(column)
    return numbers_in(without_currency(column) or column, dataset)


def holds_percentages(column: Column) -> bool:
    """Whether a column's first cells are written with a per cent sign."""
    return numbers.holds(column.as_written(0, _ROWS_FOR_A_SCALE), b"%")


def check_scale(new: Column, dataset: Dataset, *, had_percentages: bool) -> None:
    """A model that learned from 35% must not take another file's 35 for 3,500%."""
    if not had_percentages or not isinstance(new, NumberColumn) or holds_percentages(new):
        return
    if (is_large := np.abs(new.values) > 1).any():
        row = int(is_large.argmax())
        raise Refusal(
            f"The column {quoted(new.name)} held percentages, but {dataset.place(row)} of "
            f"{quoted(dataset.source.name)} has {quoted(new.text_at(row))}. Add the per cent signs."
        )


def _numbers(column: Column, dataset: Dataset) -> Floats:
    try:
        return numbers_of(column, dataset)
    except Refusal as refusal:
        if not refusal.remedies:
            raise
        raise Refusal(refusal.cause, *refusal.remedies, Remedy.TEXT, Remedy.DROP) from None


def has(dataset: Dataset, name: str) -> bool:
    """Whether a data set has a column of this name, in any letter case."""
    try:
        find_name(dataset.names, name, "column")
    except Refusal:
        return False
    return True


def options_like(dataset: Dataset, scores: Collection[str]) -> ReadOptions:
    """How to read another file with the same columns, so that a code such as `007` stays one."""
    kinds = [
        (each.name, Kind.TEXT if each.is_exact else Kind.CATEGORY)
        for each in dataset.columns
        if isinstance(each, TextColumn) and each.name not in scores and not is_numeric(each, dataset.settled)
    ]
    steps = tuple(each for each in dataset.options.steps if each.kind is not StepKind.JOIN)
    return ReadOptions(missing=dataset.options.missing, kinds=tuple(kinds), steps=steps)


def is_made_a_category(column: TextColumn, options: ReadOptions) -> bool:
    """By the user."""
    return column.is_exact or (column.name, Kind.CATEGORY) in options.kinds


def is_numeric(column: Column, options: ReadOptions) -> bool:
    """Also numbers that a stray word kept as text, so that the word is reported and the numbers not lost."""
    if isinstance(column, NumberColumn):
        return True
    if is_made_a_category(column, options) or not _may_hold_numbers(column):
        return False
    return bool(dates_in(column) or without_currency(column) or _is_spoiled(column))


@weak_lru_cache(size=1)
def _may_hold_numbers(column: TextColumn) -> bool:
    """A few words without a digit need no closer look, unless the start of a long column says nothing."""
    words = pc.unique(column.text[:_LOOKED_AT]).drop_null()
    if column.decimal is None or len(words) > _MAX_GRADES:
        return True
    texts = words.to_pylist()
    return all(map(numbers.is_missing_word, texts)) or any(each.isdigit() for each in "".join(texts))


@weak_lru_cache(size=1)
def _is_spoiled(column: TextColumn) -> bool:
    """Numbers that a few stray words, or a doubt about their decimal mark or scale, have kept as text."""
    if column.decimal is None:
        return True
    values, strays = numbers.parse(column.text[:_LOOKED_AT], column.decimal)
    if (
        strays is not None
        and pc.all(numbers.fits(column.text[:_LOOKED_AT].filter(strays), column.decimal)).as_py()
    ):
        return True
    grades, sizes = np.unique(values[np.isfinite(values)], return_counts=True)
    are_measured = len(grades) > _FEW_ROWS and sizes.max() == 1
    if len(grades) <= _MAX_GRADES and not are_measured:
        return False
    values, strays = numbers.parse(column.text, column.decimal)
    if strays is None or numbers.are_codes(column.text, values):
        return False
    odd = pc.utf8_lower(column.text.filter(strays))
    if np.any(values > np.floor(values)):
        # Among measurements, <0.5 and <0.2, or 2.56 CR and 0.40 CR, are one oddity. V45 and V58 are codes.
        odd = pc.replace_substring_regex(odd, r"^([^\pL0-9]*)[0-9][0-9.,]*", r"\1")
    words = pc.count_distinct(odd).as_py()
    return bool(words <= _MAX_STRAY_WORDS or 20 * strays.sum() <= np.count_nonzero(~np.isnan(values)))
