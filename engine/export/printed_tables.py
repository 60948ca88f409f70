"""A Table as plain data for a page, with type that lets it fit."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from typing import Any

from engine.findings import Cell, Header, Table
from engine.formatting import truncate
from engine.palette import colour

Page = dict[str, Any]
"""Plain data for a template. Users' text reaches a template only this way, never as markup."""

_LARGEST_TYPE = 8.0
_SMALLEST_TYPE = 5.5
_POINTS_PER_MM = 72 / 25.4
_LONGEST_CELL = 300
_MAX_COLUMNS = 40
# In letters.
_LONG_TEXT = 26
_WRAPPED_TEXT = 18
_GAUGE = 10
_GAUGE_UNDER_TEXT = 6
_PADDING = 2
_LETTER = 0.6
"""A letter's usual width, in font sizes."""


class PrintedTable:
    """Measures a table's columns in letters, since the templates cannot choose a size of type."""

    def __init__(self, table: Table, *, has_gauges_apart: bool = False) -> None:
        """A bar or a whisker lies under its text, unless it is given a column of its own."""
        self._table = table
        self._headers: list[Header] = []
        columns = []
        for place, header in enumerate(table.headers[:_MAX_COLUMNS]):
            cells = [table.cell(row, place) for row in range(table.row_count)]
            if place and not any(
                each.text or each.caption or each.tint or _has_gauge(each) for each in cells
            ):
                continue
            self._headers.append(header)
            if has_gauges_apart and any(each.text and _has_gauge(each) for each in cells):
                self._headers.append(Header(""))
                columns.append([replace(each, bar=None, whisker=None) for each in cells])
                cells = [Cell("", bar=each.bar, whisker=each.whisker) for each in cells]
            columns.append(cells)
        if table.prints_hints:
            self._headers.append(Header("Definition"))
            columns.append([Cell(each.hint, muted=True) for each in columns[0]])
        self._rows = list(zip(*columns, strict=True))
        self._lengths = [max(map(_letters, cells), default=0) for cells in columns]
        self._wraps = [
            length > _LONG_TEXT and not header.numeric
            for length, header in zip(self._lengths, self._headers, strict=True)
        ]

    @property
    def natural_width(self) -> float:
        """In millimetres, with nothing wrapped."""
        letters = sum(
            max(length, len(header.text)) + _PADDING
            for length, header in zip(self._lengths, self._headers, strict=True)
        )
        return letters * _LETTER * _LARGEST_TYPE / _POINTS_PER_MM

    def page(self, room: float, text: Callable[[str], str]) -> Page:
        """For a width in millimetres. Columns that even the smallest type cannot fit are cut."""
        apart = PrintedTable(self._table, has_gauges_apart=True)
        fits = sum(apart._least(2 * _WRAPPED_TEXT)) * _LETTER * 0.9 * _LARGEST_TYPE <= room * _POINTS_PER_MM
        return (apart if fits else self)._page(room, text)

    def _least(self, wrapped: int) -> list[int]:
        """Each column's letters, if headers wrap at every word and long texts at `wrapped`."""
        return [
            _PADDING
            + max(min(length, wrapped) if wraps else length, *map(len, truncate(header.text, 20).split(" ")))
            for length, wraps, header in zip(self._lengths, self._wraps, self._headers, strict=True)
        ]

    def _page(self, room: float, text: Callable[[str], str]) -> Page:
        least = self._least(_WRAPPED_TEXT)
        letters = room * _POINTS_PER_MM / _LETTER
        count = max(1, sum(total * _SMALLEST_TYPE <= letters for total in accumulate(least)))
        headers = self._headers[:count]
        title = self._table.title
        if count < len(self._headers) or len(self._table.headers) > _MAX_COLUMNS:
            title += f" ({count} of {len(self._table.headers):,} columns)"
        width = 1 if self.natural_width > 0.48 * room else 0.6
        size = max(_SMALLEST_TYPE, min(_LARGEST_TYPE, letters / sum(least[:count])))
        return {
            "is_figure": False,
            "title": text(title),
            "width": width,
            "is_tall": any(self._wraps) and len(self._rows) * max(self._lengths) > 3000,
            "size": size,
            "headers": [{"text": text(truncate(each.text)), "align": _alignment(each)} for each in headers],
            "rows": [
                [_cell(cell, own, text) for cell, own in zip(row, headers, strict=False)]
                for row in self._rows
            ],
            "shares": self._shares(least[:count], letters * width / size),
        }

    def _shares(self, least: list[int], letters: float) -> list[float]:
        """Of the width. Spare room goes to what would wrap, and only then to every column."""
        lacking = [
            max(length, len(header.text)) + _PADDING - own
            for own, length, header in zip(least, self._lengths, self._headers, strict=False)
        ]
        spare = max(letters - sum(least), 0)
        met = min(1, spare / max(sum(lacking), 1))
        rest = (spare - met * sum(lacking)) / len(least)
        return [round(own + met * more + rest, 2) for own, more in zip(least, lacking, strict=True)]


def _letters(cell: Cell) -> int:
    own = len(_text(cell)) + len(cell.caption) + bool(cell.caption) + 2 * (cell.swatch is not None)
    own = math.ceil(own * 1.16) if cell.strong else round(own * 1.06)  # Digits are wider than most letters.
    if _has_gauge(cell):
        return max(own, _GAUGE_UNDER_TEXT) if cell.text else _GAUGE
    return own


def _has_gauge(cell: Cell) -> bool:
    return cell.whisker is not None or cell.bar is not None


def _text(cell: Cell) -> str:
    return truncate(cell.text if cell.ordinal is None else f"{cell.ordinal}. {cell.text}", _LONGEST_CELL)


def _alignment(header: Header) -> str:
    return "center" if header.centred else "right" if header.numeric else "left"


def _share(value: float) -> float:
    """Also of a value that is not a number, which JSON cannot hold."""
    return round(min(float(value), 1), 4) if value > 0 else 0


def _cell(cell: Cell, header: Header, text: Callable[[str], str]) -> Page:
    return {
        "text": text(_text(cell)),
        "caption": text(cell.caption),
        "strong": cell.strong,
        "muted": cell.muted,
        "align": _alignment(header),
        "swatch": None if cell.swatch is None else colour(cell.swatch),
        "fill": f"{colour(cell.fill)}{round(255 * _share(cell.tint)):02x}" if cell.tint else None,
        "bar": None if cell.bar is None else _share(cell.bar),
        "whisker": cell.whisker and list(map(_share, cell.whisker)),
    }
