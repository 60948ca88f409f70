"""Suggests whether a table holds baskets, and in which shape. The user always confirms it."""

import pyarrow.compute as pc

from engine.data.baskets.lines import BASKET, ITEM
from engine.data.baskets.quantities import likely_quantity
from engine.data.baskets.transactions import is_flag
from engine.data.dataset import Column, Dataset, TextColumn, name_words
from engine.data.roles import Roles

_LOOKED_AT = 5000
_BASKET_WORDS = (
    "basket",
    "invoice",
    "transaction",
    "order",
    "receipt",
    "tid",
    "cart",
    "ticket",
    "bill",
    "id",
    "member",
    "customer",
    "user",
)
_ITEM_WORDS = ("item", "product", "description", "article", "sku", "stock")
_LABEL_WORDS = frozenset({"label", "target", "y", "class", "outcome", "truth"})


def suggest_baskets(dataset: Dataset) -> Roles | None:
    """The roles under which a table is baskets. None if it does not look so."""
    if dataset.settled.lines:
        return Roles(is_baskets=True, basket=BASKET, item=ITEM)
    if any(name_words(each) & _LABEL_WORDS and not _is_ticked(each) for each in dataset.columns):
        return None
    long = as_long_table(dataset)
    if long.basket and long.item:
        return long
    filled = [each for each in dataset.columns if each.missing < dataset.rows]
    flags = sum(is_flag(each) or _is_ticked(each) for each in filled)
    return Roles(is_baskets=True) if flags >= max(3, 0.8 * len(filled)) else None


def as_long_table(dataset: Dataset) -> Roles:
    """With the likeliest columns of the basket, the item and the quantity, as far as their names tell."""
    quantity = likely_quantity(dataset)
    columns = [each for each in dataset.columns if each.name != quantity]
    item = _named(columns, _ITEM_WORDS)
    basket = _named([each for each in columns if each is not item and _repeats(each)], _BASKET_WORDS)
    return Roles(
        is_baskets=True,
        basket=basket.name if basket else None,
        item=item.name if item else None,
        quantity=quantity,
    )


def _named(columns: list[Column], words: tuple[str, ...]) -> Column | None:
    """Earlier words come first, and text before numbers."""
    ranked = [
        (not isinstance(column, TextColumn) and words is _ITEM_WORDS, place, position)
        for position, column in enumerate(columns)
        for place, word in enumerate(words)
        if word in name_words(column) or (len(word) > 3 and column.name.casefold().startswith(word))
    ]
    return columns[min(ranked)[-1]] if ranked else None


def _is_ticked(column: Column) -> bool:
    """One value where the item is there, and none where it is not."""
    cells = column.arrow(slice(_LOOKED_AT))
    return cells.null_count > 0 and len(cells.drop_null().unique()) <= 1


def _repeats(column: Column) -> bool:
    cells = column.arrow(slice(_LOOKED_AT))
    return bool(1 < pc.count_distinct(cells).as_py() <= 0.8 * len(cells))
