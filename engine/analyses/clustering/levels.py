"""A category as features of 0 and 1, one for each of its commonest values."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.data.dataset import Column
from engine.data.values.categories import Categories, categories_in

MAX_LEVELS = 20


@dataclass(frozen=True, eq=False)
class Levels:
    """The values that have a feature of their own. The rarer ones share one more."""

    column: str
    categories: Categories
    kept: tuple[int, ...]
    """Their codes, from the commonest."""
    has_others: bool

    @classmethod
    def of(cls, column: Column, ignore_case: bool | None, masses: Floats, most: int) -> "Levels":
        """Short codes that differ only by letter case stay apart, unless the user has said otherwise."""
        categories = categories_in(column, ignore_case)
        if categories.doubtful:
            categories = categories_in(column, False)
        sizes = np.bincount(categories.codes, masses)
        order = np.argsort(-sizes, kind="stable")[: max(np.count_nonzero(sizes), 1)]
        has_others = len(order) > most
        return cls(column.name, categories, tuple(order[: most - has_others].tolist()), has_others)

    @property
    def values(self) -> list[str | None]:
        """By feature. None is missing."""
        return [self.categories.names[code] or None for code in self.kept] + (
            ["(other)"] if self.has_others else []
        )

    @property
    def names(self) -> list[str]:
        """By feature."""
        return [f"{self.column} = {each}" if each else f"{self.column} is missing" for each in self.values]

    def places(self, other: Column | None = None) -> NDArray[np.int8]:
        """Each row's feature, here or in another file. Without `(other)`, a new value is one past the end."""
        places = np.full(len(self.categories.names) + 1, len(self.kept), dtype=np.int8)
        places[list(self.kept)] = np.arange(len(self.kept))
        return places[self.categories.codes if other is None else self.categories.codes_in(other)]
