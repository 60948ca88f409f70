"""Amounts that are written with a currency sign."""

import re
from dataclasses import replace

import pyarrow.compute as pc

from engine.cache import weak_lru_cache
from engine.data.dataset import Column, TextColumn
from engine.data.values import numbers

_LOOKED_AT = 200


@weak_lru_cache(size=1)
def without_currency(column: Column) -> TextColumn | None:
    """The same column without its currency sign, if it has just one and is numbers otherwise."""
    if not isinstance(column, TextColumn):
        return None
    head = numbers.first_values(column.text)[:_LOOKED_AT].to_pylist()
    signs = {sign.strip() for cell in head for sign in re.findall(numbers.CURRENCY, cell)}
    if len(signs) != 1 or not all(numbers.is_number(re.sub(numbers.CURRENCY, "", cell)) for cell in head):
        return None
    text = pc.replace_substring_regex(column.text, rf"\s?{re.escape(signs.pop())}\s?", "")
    return replace(
        column, text=text, decimal=numbers.evident_mark(numbers.first_values(text)) or column.decimal
    )
