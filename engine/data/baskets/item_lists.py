"""Baskets that are listed in one cell, as in `tea, jam` or `['tea', 'jam']`."""

from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.blocks import blocks
from engine.data import vocabulary
from engine.data.dataset import Column, TextColumn, name_words
from engine.data.values import numbers
from engine.progress import Progress, no_progress

_LOOKED_AT = 2000
_ITEMS_PER_CELL = 25
"""Roughly, to size the pieces."""
_BRACKETS = r"(?s)^(?:[a-z]*\()?[\[{(]\s*(.*?)[,\s]*[\]})]\)?$|^c\((.*)\)$"
_BETWEEN_QUOTES = r"""["'](?:\s*,\s*|\s+)["']"""


def lists_items(column: Column) -> bool:
    """Whether cells hold lists whose items come again in other places. `Smith, Ann` is no list."""
    if not isinstance(column, TextColumn) or not numbers.holds(
        column.text[:_LOOKED_AT], b",", b";", b"|", b"' '"
    ):
        return False
    items, rows = items_in(column.text[:_LOOKED_AT])
    lengths = np.bincount(rows)
    if not len(rows) or np.mean(lengths[lengths > 0] > 1) < 0.25:
        return False
    names = items.to_pylist()
    if vocabulary.ITEMS & name_words(column):
        return len(set(names)) < len(names)
    places = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]
    spread = Counter(name for name, _ in set(zip(names, places.tolist(), strict=True)))
    wander = sum(spread[name] > 1 for name in names) >= 0.3 * len(names)
    are_words = np.mean([len(name.split()) for name in names]) <= 5
    return bool(
        wander and are_words and len(set(lengths.tolist()) - {0}) > 1 and len(spread) <= len(names) / 2
    )


def items_in(text: pa.ChunkedArray, progress: Progress = no_progress) -> tuple[pa.ChunkedArray, Ints]:
    """Every item in reading order, and the row of each.

    >>> items, rows = items_in(pa.chunked_array([["['tea, green', 'jam']", "[]", "['oil']"]]))
    >>> items.to_pylist(), rows.tolist()
    (['tea, green', 'jam', 'oil'], [0, 0, 2])
    """
    first = text[:_LOOKED_AT].drop_null()
    is_bracketed = bool(pc.all(pc.match_substring_regex(first, _BRACKETS)).as_py())
    first = _without_brackets(text[:_LOOKED_AT]) if is_bracketed else first
    separator = None
    if not pc.any(pc.match_substring_regex(first, _BETWEEN_QUOTES)).as_py():
        separator = max("|;\t,", key=lambda mark: pc.sum(pc.match_substring(first, mark)).as_py() or 0)
    chunks = []
    rows = [np.empty(0, dtype=np.int64)]
    for block in blocks(len(text), _ITEMS_PER_CELL):
        progress(block.start / len(text))
        items, own = _split(text[block], separator, is_bracketed=is_bracketed)
        chunks += items.chunks
        rows.append(own + block.start)
    return pa.chunked_array(chunks, text.type), np.concatenate(rows)


def _without_brackets(text: pa.ChunkedArray) -> pa.ChunkedArray:
    return pc.replace_substring_regex(text, _BRACKETS, r"\1\2")


def _split(
    text: pa.ChunkedArray, separator: str | None, *, is_bracketed: bool
) -> tuple[pa.ChunkedArray, Ints]:
    """With no separator, each item is in quotation marks."""
    inside = _without_brackets(text) if is_bracketed else text
    if separator is None:
        inside = pc.replace_substring_regex(inside, r"""^["']|["']$""", "")
        lists = pc.split_pattern_regex(inside, _BETWEEN_QUOTES)
    else:
        lists = pc.split_pattern(inside, separator)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    if is_bracketed:
        items = pc.replace_substring_regex(items, r"""^"(.*)"$|^'(.*)'$""", r"\1\2")
        items = pc.replace_substring_regex(items, r"""\\(["'\\])""", r"\1")
    is_kept = numbers.mask_of(pc.invert(pc.is_in(pc.ascii_lower(items), pa.array(["", "nan"]))))
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    return items.filter(is_kept), np.repeat(np.arange(len(text)), lengths)[is_kept]
