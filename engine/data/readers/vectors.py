"""Columns with several values in a cell: a vector of class scores, or a list of items.

A vector becomes a column for each class, such as `probability[0]` or `scores[cat]`.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.data import limits, vocabulary
from engine.data.dataset import words_of
from engine.data.values import numbers
from engine.data.values.pieces import for_each_piece, mapped
from engine.progress import Progress

LOOKED_AT = 200
_SPARK_FIELDS = ["type", "size", "indices", "values"]
_NUMBERS = r"^(?:[A-Za-z]*\()?[\[{(]\s*(?P<inside>[^\[\]{}()]*[^\[\]{}(),\s])[,\s]*[\]})](?:[^()]*\))?$"
"""As Python, NumPy, PyTorch, PySpark and PostgreSQL print them."""
_MAPPING = re.compile(r"""\[?\s*\{\s*(["']|\d+:)""")

Columns = list[tuple[str, pa.Array]]


def has_several_values(kind: pa.DataType) -> bool:
    """Whether a column of an Arrow type may be read as a vector, or as a list of items."""
    if pa.types.is_struct(kind):
        lists = [each.type.value_type for each in kind if _is_list(each.type)]
        is_two_lists = len(lists) == kind.num_fields and _is_key_and_score(lists)
        return is_two_lists or [each.name for each in kind] == _SPARK_FIELDS
    if pa.types.is_map(kind):
        return _is_key_and_score([kind.key_type, kind.item_type])
    if not _is_list(kind):
        return False
    own = kind.value_type
    if pa.types.is_struct(own):
        return _is_key_and_score([each.type for each in own])
    return bool(pa.types.is_floating(own) or _is_key(own))


def flat_columns(name: str, cells: pa.ChunkedArray) -> Columns:
    """A vector's columns, or a list of items as one column of text. Empty if it is neither."""
    own = cells.type.value_type if _is_list(cells.type) else None
    if own and _is_key(own) and (not pa.types.is_integer(own) or vocabulary.ITEMS & set(words_of(name))):
        return [(name, pa.chunked_array(map(_items_as_text, cells.chunks), pa.string()))]
    if not _are_class_scores(name, _by_class(cells[:LOOKED_AT].combine_chunks())):
        return []
    return [(f"{name}[{key}]", values) for key, values in _by_class(cells.combine_chunks())]


def columns_in_text(name: str, text: pa.ChunkedArray, progress: Progress) -> Columns:
    """The same for vectors that were printed, as in `[0.3 0.7]` or `{'cat': 0.3, 'dog': 0.7}`."""
    first = text[:LOOKED_AT].drop_null()
    if not len(first) or not (cell := first[0].as_py()).endswith((")", "]", "}")):
        return []
    parse = _parsed_mappings if _MAPPING.match(cell) else _parsed_numbers
    try:
        # A lone number in round brackets is an accountant's, or an area code.
        if not re.fullmatch(r"\([^,\s]*\)", cell) and _are_class_scores(name, parse(first, progress)):
            return [(f"{name}[{key}]", values) for key, values in parse(text, progress)]
    except (pa.ArrowInvalid, pa.ArrowTypeError):
        pass
    return []


def _parsed_numbers(text: pa.ChunkedArray, progress: Progress) -> Columns:
    def as_lists(piece: pa.Array) -> pa.Array:
        inside = pc.struct_field(pc.extract_regex(piece, _NUMBERS), "inside")
        words = pc.utf8_split_whitespace(pc.replace_substring(inside, ",", " "))
        return words.cast(pa.large_list(pa.float64()))

    return _by_class(mapped(as_lists, text, progress).combine_chunks())


def _parsed_mappings(text: pa.ChunkedArray, progress: Progress) -> Columns:
    from pyarrow import json as arrow_json

    def as_table(piece: pa.Array) -> pa.Table:
        spelled = pc.replace_substring(piece.fill_null("null"), "'", '"')
        spelled = pc.replace_substring_regex(spelled, r"([{,]\s*)(\d+):", r'\1"\2":')
        lines = b"".join(numbers.raw_bytes(pc.binary_join_element_wise('{"cell":', spelled, "}\n", "")))
        return arrow_json.read_json(pa.BufferReader(lines))

    tables = for_each_piece(as_table, text, progress)
    cells = pa.concat_tables(tables, promote_options="permissive")["cell"].combine_chunks()
    if has_several_values(cells.type):
        return _by_class(cells)
    if not pa.types.is_struct(cells.type) or not all(_is_number(each.type) for each in cells.type):
        return []
    return [(each.name, values) for each, values in zip(cells.type, cells.flatten(), strict=True)]


def _are_class_scores(name: str, first_rows: Columns) -> bool:
    """An embedding is neither named like scores, nor adds up to 1."""
    if vocabulary.OUTPUT & set(words_of(name)):
        return bool(first_rows)
    if len(first_rows) < 2:
        return False
    totals = np.sum([each.to_numpy(zero_copy_only=False).astype(float) for _, each in first_rows], axis=0)
    totals = totals[~np.isnan(totals)]
    return bool(len(totals) and np.all(np.abs(totals - 1) <= 0.005 * len(first_rows) + 1e-9))


def _by_class(cells: pa.Array) -> Columns:
    """Each class's scores, under its name or its position. Null where a row has none."""
    if pa.types.is_map(cells.type):
        cells = cells.cast(pa.list_(pa.struct([cells.type.key_field, cells.type.item_field])))
    if pa.types.is_struct(cells.type):
        if cells.type.num_fields == len(_SPARK_FIELDS):
            return _spark_vectors(cells)
        keys, scores = sorted(cells.flatten(), key=lambda each: pa.types.is_floating(each.type.value_type))
        if not pc.list_value_length(keys).equals(pc.list_value_length(scores)):
            return []
        return _by_key(keys.flatten(), scores.flatten(), _lengths(scores))
    values = cells.flatten()
    if pa.types.is_struct(values.type):
        keys, scores = sorted(values.flatten(), key=lambda each: pa.types.is_floating(each.type))
        return _by_key(keys, scores, _lengths(cells))
    lengths = _lengths(cells)
    if not lengths.any() or not _is_number(values.type):
        return []
    width = int(np.bincount(lengths[lengths > 0]).argmax())
    is_odd = lengths != width
    if width > limits.MAX_CLASSES or np.count_nonzero(lengths[is_odd]) > len(lengths) / 10:
        return []
    starts = np.cumsum(lengths) - lengths
    return [(str(place), values.take(pa.array(starts + place, mask=is_odd))) for place in range(width)]


def _spark_vectors(cells: pa.Array) -> Columns:
    """A sparse one lists only the positions that are not 0."""
    _, sizes, indices, values = cells.flatten()
    if not pc.max(sizes).as_py():
        return _by_class(values)
    lengths = _lengths(values)
    rows = np.repeat(np.arange(len(cells)), lengths)
    places = np.arange(len(rows)) - (np.cumsum(lengths) - lengths)[rows]
    places[numbers.mask_of(sizes.is_valid())[rows]] = indices.flatten().to_numpy(zero_copy_only=False)
    width = max(pc.max(sizes).as_py(), int(places.max(initial=0)) + 1)
    if width > limits.MAX_CLASSES:
        return []
    limits.check_shape(len(cells), width)
    dense = np.zeros((width, len(cells)))
    dense[places, rows] = values.flatten().to_numpy(zero_copy_only=False)
    is_missing = numbers.mask_of(cells.is_null())
    return [(str(place), pa.array(each, mask=is_missing)) for place, each in enumerate(dense)]


def _by_key(keys: pa.Array, scores: pa.Array, lengths: Ints) -> Columns:
    """Tools often list a row's classes from the likeliest down, so their order says nothing."""
    encoded = keys.cast(pa.string()).fill_null("").dictionary_encode()
    names = encoded.dictionary.to_pylist()
    if len(names) > limits.MAX_CLASSES:
        return []
    limits.check_shape(len(lengths), len(names))
    places = np.full((len(names), len(lengths)), -1)
    places[encoded.indices.to_numpy(), np.repeat(np.arange(len(lengths)), lengths)] = np.arange(len(scores))
    by_name = sorted(zip(names, places, strict=True), key=lambda pair: pair[0])
    return [(name, scores.take(pa.array(own, mask=own < 0))) for name, own in by_name]


def _items_as_text(cells: pa.Array) -> pa.Array:
    """As JSON has it: `["tea", "jam"]`."""
    items = pc.replace_substring_regex(cells.flatten().cast(pa.string()).fill_null(""), r'(["\\])', r"\\\1")
    lists = pa.ListArray.from_arrays(
        np.append(0, np.cumsum(_lengths(cells))), pc.binary_join_element_wise('"', items, '"', "")
    )
    return pc.if_else(
        cells.is_valid(), pc.binary_join_element_wise("[", pc.binary_join(lists, ", "), "]", ""), None
    )


def _lengths(lists: pa.Array) -> Ints:
    return np.asarray(pc.list_value_length(lists).fill_null(0).to_numpy(), dtype=np.int64)


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _is_number(kind: pa.DataType) -> bool:
    return bool(pa.types.is_floating(kind) or pa.types.is_integer(kind))


def _is_key(kind: pa.DataType) -> bool:
    return kind in (pa.string(), pa.large_string(), pa.bool_()) or bool(pa.types.is_integer(kind))


def _is_key_and_score(kinds: list[pa.DataType]) -> bool:
    return len(kinds) == 2 and any(map(_is_key, kinds)) and any(map(pa.types.is_floating, kinds))
