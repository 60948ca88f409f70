"""Baskets to mine: made up in the shape of four public sets, or those sets themselves."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from engine.data.baskets.lines import BASKET, ITEM
from engine.data.baskets.transactions import transactions_in
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.mining.baskets import Baskets


@dataclass(frozen=True)
class Shop:
    file: str
    least: int
    least_for_rules: int
    confidence: str
    made_up: Callable[[], list[list[int]]]

    def path(self, given: Path | None, scratch: Path) -> Path:
        if given:
            return given / self.file
        write_baskets(path := scratch / self.file, self.made_up())
        return path


def sparse(count: int, items: int, length: float) -> list[list[int]]:
    """Items of Zipf's popularity, and in a third of the baskets one of fifty bundles."""
    random = np.random.default_rng(0)
    popularity = 1 / np.arange(2, items + 2)
    lengths = random.geometric(1 / length, count)
    bundles = random.integers(0, min(items, 2000), (50, 3))
    drawn = np.split(random.choice(items, lengths.sum(), p=popularity / popularity.sum()), np.cumsum(lengths))
    extras = random.integers(0, 3 * len(bundles), count)
    return [
        sorted({*own.tolist(), *bundles[extra : extra + 1].ravel().tolist()})
        for own, extra in zip(drawn, extras, strict=False)
    ]


def dense(count: int, columns: int, values: int, kinds: int, noise: float) -> list[list[int]]:
    """A table's rows as items: noisy copies of a few kinds of row."""
    random = np.random.default_rng(0)
    kind_rows = np.minimum(random.geometric(0.75, (kinds, columns)), values) - 1
    rows = kind_rows[random.integers(0, kinds, count)]
    rows = np.where(random.random(rows.shape) < noise, random.integers(0, values, rows.shape), rows)
    return list((rows + values * np.arange(columns)).tolist())


SHOPS = (
    Shop("groceries.csv", 10, 10, "0.5", lambda: sparse(9835, 169, 4)),
    Shop("retail.dat", 88, 88, "0.5", lambda: sparse(88_162, 16_470, 7)),
    Shop("mushroom.dat", 813, 2438, "0.9", lambda: dense(8124, 23, 5, 12, 0.1)),
    Shop("chess.dat", 1918, 2557, "0.9", lambda: dense(3196, 19, 2, 1, 0.1)),
)


def write_baskets(path: Path, baskets: list[list[int]]) -> None:
    separator = " " if path.suffix == ".dat" else ","
    path.write_text("".join(separator.join(map(str, basket)) + "\n" for basket in baskets))


def read_baskets(path: Path) -> Baskets:
    dataset = read_file(path, ReadOptions(lines=True))
    return transactions_in(dataset, Roles(is_baskets=True, basket=BASKET, item=ITEM)).baskets
