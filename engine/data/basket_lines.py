"""Files with one basket a line. They are read as a long table of two columns: the basket, and the item."""

import csv
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.arrays import Ints
from engine.data import numbers
from engine.data.cells import Cells
from engine.data.header import ROWS_LOOKED_AT
from engine.data.options import Kind, ReadOptions
from engine.data.text_files import TextFile
from engine.refusal import Refusal, Remedy

BASKET, ITEM = "basket", "item"

_SEPARATORS = ",;\t|"
_TITLE = re.compile(r"(items?(\(s\))?|products?|articles?|v|x|col(umn)?|unnamed:?)[ _.]?\d*", re.IGNORECASE)


def is_always_baskets(file: TextFile, head: str) -> bool:
    is_spaced = not any(mark in head for mark in _SEPARATORS) and re.fullmatch(r"[0-9\s]+", head)
    return file.suffix == ".basket" or (file.suffix == ".dat" and bool(is_spaced))


def looks_like_baskets(head: str) -> bool:
    """Rows of different lengths, packed to the left, whose words turn up in any column but once in a row."""
    rows = [
        row
        for row in _rows(head, _separator(head, None), ROWS_LOOKED_AT)[: -1 if len(head) > 10_000 else None]
        if any(row)
    ]
    filled = [[cell for cell in row if cell] for row in rows]
    if len(rows) < 3 or any(row[: len(own)] != own for row, own in zip(rows, filled, strict=True)):
        return False
    cells = [(cell, place) for row in filled for place, cell in enumerate(row)]
    if 2 * sum(numbers.is_number(cell) for cell, _ in cells) > len(cells):
        return False
    columns = Counter(cell for cell, _ in set(cells))
    has_no_header = all(columns[cell] > 1 for cell in filled[0])
    is_ragged = len({len(row) for row in filled[1:]}) > 2 or (
        len({len(row) for row in rows[1:]}) > 1 and len(rows) < 50
    )
    wander = sum(columns[cell] > 1 for cell, _ in cells) >= 0.3 * len(cells)
    return (
        wander
        and (is_ragged or has_no_header)
        and sum(len(set(row)) == len(row) for row in filled) >= 0.9 * len(rows)
    )


def read_lines(file: TextFile, options: ReadOptions) -> Cells:
    text = "".join(file.blocks()).replace("\r\n", "\n").replace("\r", "\n")
    separator = _separator(text[:100_000], options.delimiter or ("," if file.suffix == ".basket" else None))
    if '"' in text:
        lists = pa.array(_rows(text, separator, None), pa.list_(pa.string()))
    else:
        lines = pc.list_flatten(pc.split_pattern(pa.array([text], pa.large_string()), "\n")).cast(pa.string())
        lists = pc.utf8_split_whitespace(lines) if separator == " " else pc.split_pattern(lines, separator)
    items = pc.utf8_trim_whitespace(pc.list_flatten(lists))
    if file.suffix == ".basket":
        items = pc.replace_substring_regex(items, r"\s*=\s*[0-9.]+$", "")  # Orange's quantities.
    return _long(
        items,
        pc.list_parent_indices(lists).to_numpy() + 1,
        replace(options, encoding=file.encoding, delimiter=separator),
    )


def as_lines(table: Cells, options: ReadOptions) -> Cells:
    """The rows of a sheet that was read without a header."""
    items = pa.chunked_array(
        [chunk for column in table.columns for chunk in column.cast(pa.string()).chunks], pa.string()
    )
    places = np.tile(table.places, len(table.columns))
    order = np.argsort(places, kind="stable")
    items = pc.fill_null(pc.utf8_trim_whitespace(items.take(order)), "").combine_chunks()
    own = _long(items, places[order], replace(options, sheet=table.settled.sheet))
    return replace(own, place_word=table.place_word, sheets=table.sheets)


def _long(items: pa.Array, places: Ints, options: ReadOptions) -> Cells:
    is_kept = numbers.mask_of(pc.not_equal(items, ""))
    skipped = options.header_row
    if skipped is None and is_kept.any():
        first = places[is_kept][0]
        titles = items.filter(is_kept & (places == first)).to_pylist()
        skipped = (
            int(first)
            if all(map(_TITLE.fullmatch, titles)) and (len(titles) > 1 or len(titles[0]) > 1)
            else 0
        )
    is_kept &= places > (skipped or 0)
    if not is_kept.any():
        raise Refusal("The file has no baskets.", Remedy.HEADER_ROW)
    places = places[is_kept].astype(np.int64)
    columns = [pa.chunked_array([places.astype(np.float64)]), pa.chunked_array([items.filter(is_kept)])]
    settled = replace(options, header_row=skipped, lines=True)
    return Cells([BASKET, ITEM], columns, places, settled, "baskets", declared={1: Kind.CATEGORY})


def _separator(head: str, given: str | None) -> str:
    """That which parts the most lines, or else a space."""
    lines = re.sub(r'"[^"\n]*"', "", head).splitlines()
    best = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in lines))
    return given or (best if any(best in line for line in lines) else " ")


def _rows(text: str, separator: str, most: int | None) -> list[list[str]]:
    """One for each line, so that a stray quotation mark cannot swallow the baskets after it."""
    lines = text.split("\n") if most is None else text.splitlines()[:most]
    try:
        return [
            [
                cell.strip()
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            for line in lines
        ]
    except csv.Error as error:
        raise Refusal(f"A line cannot be read as a basket: {error}.", Remedy.DELIMITER) from None
