"""Small tables with a class's name at the start of each row: costs, counts and output codes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from engine.data.dataset import Dataset, NumberColumn, normalize_name
from engine.data.options import Kind, ReadOptions
from engine.data.values import numbers
from engine.data.values.classes import place_of
from engine.data.values.spellings import by_value, canonical, caseless
from engine.formatting import join_words, quoted
from engine.learning.classification.codes import Code, check_size
from engine.refusal import Refusal
from engine.typed import parse_count, parse_signed

Reader = Callable[[ReadOptions], Dataset]

MAX_TYPED_CLASSES = 100
_MAX_CELLS = 1_100_000
_SIGNS = {"+": 1, "+1": 1, "1": 1, "-": -1, "-1": -1, "0": 0, "": 0}
_TOTALS = ("total", "sum", "all", "totals", "grand total", "σ")


@dataclass(frozen=True)
class Grid:
    """A small table's header and rows, as text."""

    source: str
    header: tuple[str, ...] | None
    rows: tuple[tuple[str, ...], ...]
    places: tuple[str, ...]

    def parsed(self, parse: Callable[[str], Fraction | int], skipped: int = 1) -> list[list[Fraction | int]]:
        """The cells after the first `skipped` of each row."""
        values = []
        for row, place in zip(self.rows, self.places, strict=True):
            try:
                values.append([parse(cell) for cell in row[skipped:]])
            except Refusal as refusal:
                raise Refusal(f"{quoted(self.source)}, {place}: {refusal}") from None
        return values


def read_grid(read: Reader) -> Grid:
    """Every cell as text, with numbers in their plain spelling."""
    dataset = read(ReadOptions(lines=False))
    if dataset.rows * len(dataset.columns) > _MAX_CELLS:
        raise Refusal(
            f"{quoted(dataset.source.name)} has {dataset.rows:,} rows, so it is no table of classes."
        )
    as_text = read(replace(dataset.options, kinds=tuple((name, Kind.CATEGORY) for name in dataset.names)))

    def cell(column: int, row: int) -> str:
        own = dataset.columns[column]
        text = as_text.columns[column].text_at(row)
        plain = own.text_at(row) if isinstance(own, NumberColumn) else ""
        return canonical(text) if plain and by_value(text) == plain else plain or text

    rows = tuple(
        tuple(cell(column, row) for column in range(len(dataset.columns))) for row in range(dataset.rows)
    )
    header = None if dataset.settled.header_row == 0 else tuple(dataset.names)
    return Grid(dataset.source.name, header, rows, tuple(map(dataset.place, range(dataset.rows))))


def costs_in(
    grid: Grid, classes: Sequence[str] | None
) -> tuple[tuple[str, ...], dict[tuple[str, str], Fraction]]:
    """By actual and predicted class. A class that is in the file but not among `classes` is passed over."""
    grid = _with_header(grid)
    actual = [row[0] for row in grid.rows]
    predicted = list((grid.header or ())[1:])
    own = tuple(classes or map(canonical, actual))
    rows = _places(own, actual, "row", grid)
    columns = _places(own, predicted, "column", grid)
    known = {by_value(caseless(name)) for name in actual}
    if odd := [name for name in predicted if by_value(caseless(name)) not in known]:
        raise Refusal(
            f"{quoted(grid.source)} has a column {quoted(odd[0])}, which is no class: it has no row."
        )
    values = grid.parsed(parse_signed)
    return own, {
        (a, p): Fraction(values[r][c])
        for a, r in zip(own, rows, strict=True)
        for p, c in zip(own, columns, strict=True)
    }


def counts_in_grid(grid: Grid) -> tuple[tuple[str, ...], tuple[tuple[int, ...], ...]]:
    """A square of counts, with or without names and totals."""
    is_bare = all(numbers.is_number(cell) for row in grid.rows for cell in row)
    if is_bare and len(grid.rows) == len(grid.rows[0]):
        names = grid.header or tuple(str(place + 1) for place in range(len(grid.rows)))
        values = grid.parsed(parse_count, skipped=0)
    else:
        is_unheaded = grid.header is None and len(grid.rows[0]) == len(grid.rows) + 1
        grid = (
            replace(grid, header=("", *(row[0] for row in grid.rows))) if is_unheaded else _with_header(grid)
        )
        header = list((grid.header or ())[1:])
        has_totals = len(header) > 2 and normalize_name(header[-1]) in _TOTALS
        kept = [
            place
            for place, row in enumerate(grid.rows)
            if not (has_totals and normalize_name(row[0]) in _TOTALS)
        ]
        names = tuple(canonical(grid.rows[place][0]) for place in kept)
        predicted = header[: len(header) - has_totals]
        columns = _places(names, predicted, "column", grid)
        parsed = grid.parsed(parse_count)
        _places(predicted, names, "row", grid)  # No column may lack its row either.
        values = [[parsed[place][column] for column in columns] for place in kept]
    check_names(names)
    return names, tuple(tuple(map(int, row)) for row in values)


def code_in(grid: Grid) -> Code:
    """A row for each class: its name, and then +1, −1 or 0 for each column."""

    def sign(cell: str) -> int:
        if (found := _SIGNS.get(canonical(cell.replace("−", "-")))) is None:
            raise Refusal(f"{quoted(cell)} is not +1, −1 or 0.")
        return found

    if (
        grid.header
        and all(re.fullmatch(r"[+-]?[01]?( \(\d+\))?", name) for name in grid.header[1:])
        and len(grid.header) > 2
    ):
        # There was no header after all, and the reader told its repeated cells apart by number.
        first = tuple(re.sub(r" \(\d+\)$", "", name) for name in grid.header)
        grid = replace(grid, rows=(first, *grid.rows), places=("its first row", *grid.places))
    check_size(len(grid.rows), len(grid.rows[0]) - 1)
    check_names(names := tuple(canonical(row[0]) for row in grid.rows))
    return Code.of(names, np.array(grid.parsed(sign), dtype=np.int8))


def check_names(names: Sequence[str]) -> None:
    """Refuses too few or too many classes, or one that is named twice."""
    if not 2 <= len(names) <= MAX_TYPED_CLASSES:
        raise Refusal(f"There should be from 2 to {MAX_TYPED_CLASSES} classes, and not {len(names):,}.")
    if not all(names):
        raise Refusal("Each class needs a name.")
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise Refusal(f"The class {quoted(twice)} is there twice.")


def _with_header(grid: Grid) -> Grid:
    """Classes named by numbers make a header that looks like one more row."""
    return grid if grid.header else Grid(grid.source, grid.rows[0], grid.rows[1:], grid.places[1:])


def _places(classes: Sequence[str], names: Sequence[str], noun: str, grid: Grid) -> list[int]:
    places = [place_of(name, names, classes) for name in classes]
    lacking = [
        name for name, place in zip(classes, places, strict=True) if place is None or places.count(place) > 1
    ]
    if lacking:
        wanted, found = (join_words([quoted(name) for name in own]) for own in (lacking, names))
        raise Refusal(
            f"{quoted(grid.source)} needs exactly one {noun} for {wanted}. "
            f"Its {noun}s are {found or 'none'}. "
            "The header holds the predicted classes, and the first column the actual ones."
        )
    return [place for place in places if place is not None]
