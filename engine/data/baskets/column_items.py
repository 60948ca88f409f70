"""The items that one column gives, where each row is a basket."""

from itertools import pairwise

import numpy as np

from engine.arrays import Ints
from engine.data.baskets.spellings import merged_spellings
from engine.data.conditions import binned, cut_text, quantile_cuts
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, words_of
from engine.data.feature_columns import is_made_a_category, is_numeric, numbers_of
from engine.data.values.categories import categories_in, settled_categories
from engine.data.values.classes import polarity
from engine.data.values.dates import dates_in
from engine.data.values.spellings import are_codes_by_zeros
from engine.formatting import quoted
from engine.refusal import Refusal, Remedy

BINS = 4
_FEW_NUMBERS = 6
_FLAG_WORDS = frozenset({"true", "false", "0", "1"})
_MAX_STRAYS = 3
_CALENDAR = frozenset({"hour", "day", "weekday", "dow", "week", "month", "quarter", "season", "year"})
_NO_CALENDAR = frozenset({"per", "a", "each", "last", "this", "next", "first", "birth"})
"""As in `hours_per_week` or `spend_last_month`."""


def is_ticked_or_unknown(column: Column) -> bool:
    """Weka writes `t` where a basket has the item, and `?` where it has not."""
    if not isinstance(column, TextColumn) or "?" not in (first := column.text[:1000].unique().to_pylist()):
        return False
    return len(first) <= 3 and len(categories_in(column, True).names[1:]) == 2


def is_flag(column: Column) -> bool:
    """0 and 1, or true and false."""
    if isinstance(column, NumberColumn):
        return bool(np.all((column.values == 0) | (column.values == 1) | np.isnan(column.values)))
    if len(column.text[:1000].unique()) > 7:
        return False
    return {name.casefold() for name in categories_in(column, True).names[1:]} <= _FLAG_WORDS


def is_calendar(column: Column) -> bool:
    """Whether it holds dates, or is named like a part of one."""
    words = words_of(column.name)
    return bool((_CALENDAR.intersection(words[-1:]) and _NO_CALENDAR.isdisjoint(words)) or dates_in(column))


def items_of(column: Column, dataset: Dataset, ignore_case: bool | None) -> tuple[list[str], Ints, list[str]]:
    """The column's items, each row's place among them or −1, and the items with several spellings."""
    name = column.name
    if is_flag(column):
        own = categories_in(column, True)
        return [name], np.array([0 if polarity(each) else -1 for each in own.names])[own.codes], []
    _refuse_spoiled_flag(column, dataset)
    if is_ticked_or_unknown(column):
        own = categories_in(column, True)
        ticked = [each not in ("", "?") for each in own.names]
        return [f"{name}={own.names[ticked.index(True)]}"], np.where(np.array(ticked)[own.codes], 0, -1), []
    if not is_numeric(column, dataset.settled) or _are_codes(column):
        own = settled_categories(column, ignore_case)
        items = [f"{name}={value}" for value in own.names[1:]]
        return items, own.codes.astype(np.int64) - 1, merged_spellings(column, own, f"{name}=")
    return *_number_items(column, dataset), []


def _are_codes(column: Column) -> bool:
    """A few numbers, of which two differ only as 1.1 and 1.10 do."""
    if not isinstance(column, NumberColumn) or len(np.unique(column.values)) > _FEW_NUMBERS + 1:
        return False
    return are_codes_by_zeros(column)


def _number_items(column: Column, dataset: Dataset) -> tuple[list[str], Ints]:
    name = column.name
    values = numbers_of(column, dataset)
    is_missing = np.isnan(values)
    distinct = np.unique(values[~is_missing])
    if len(distinct) <= _FEW_NUMBERS:
        items = [f"{name}={cut_text(column, each)}" for each in distinct.tolist()]
        return items, np.where(is_missing, -1, distinct.searchsorted(values))
    cuts = quantile_cuts(values, BINS)
    texts = [cut_text(column, cut) for cut in cuts.tolist()]
    between = [f"{low}<{name}<={high}" for low, high in pairwise(texts)]
    items = [f"{name}<={texts[0]}", *between, f"{name}>{texts[-1]}"]
    return items, np.where(is_missing, -1, binned(values, cuts))


def _refuse_spoiled_flag(column: Column, dataset: Dataset) -> None:
    """One stray word among 0 and 1 would turn `tea` into the items `tea=0` and `tea=1`."""
    if isinstance(column, NumberColumn) or is_made_a_category(column, dataset.settled):
        return
    own = categories_in(column, True)
    is_odd = np.array([name.casefold() not in ("", *_FLAG_WORDS) for name in own.names])
    odd = np.flatnonzero(is_odd[own.codes])
    if 0 < len(odd) <= min(_MAX_STRAYS, int(np.count_nonzero(own.codes)) // 5):
        raise Refusal(
            f"The column {quoted(column.name)} says whether a basket has that item, but "
            f"{dataset.place(int(odd[0]))} has {quoted(column.text_at(int(odd[0])))}.",
            Remedy.MISSING,
        )
