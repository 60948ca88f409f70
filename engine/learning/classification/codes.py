"""Output codes: a word for each class, and a binary model for each column. A 0 leaves the class out."""

import math
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from engine.arrays import frozen
from engine.refusal import Refusal

Signs = NDArray[np.int8]

MAX_CODED_CLASSES = 100
MAX_CODE_COLUMNS = 10_000
_SYMBOLS = "-0+"
_TRIES = 30


class Scheme(Enum):
    """The preset codes."""

    ONE_VS_REST = "one-vs-rest"
    FIXED_ORDER = "fixed-order"
    ONE_VS_ONE = "one-vs-one"
    ASYMMETRIC = "one-vs-one-asymmetric"
    EXHAUSTIVE = "exhaustive"
    DENSE = "dense-random"
    SPARSE = "sparse-random"


@dataclass(frozen=True)
class Code:
    """A word of +, − and 0 for each class."""

    classes: tuple[str, ...]
    words: tuple[str, ...]
    """Of `+`, `-` and `0`."""
    scheme: Scheme | None = None
    """None once it has been edited."""
    seed: int = 0

    @classmethod
    def of(
        cls, classes: tuple[str, ...], signs: Signs, scheme: Scheme | None = None, seed: int = 0
    ) -> "Code":
        """The code of a matrix of signs, with a row for each class."""
        check_size(len(classes), signs.shape[1])
        letters = np.frombuffer(_SYMBOLS.encode(), dtype=np.uint8)[signs + 1]
        return cls(classes, tuple(row.tobytes().decode() for row in letters), scheme, seed)

    @cached_property
    def signs(self) -> Signs:
        letters = np.frombuffer("".join(self.words).encode(), dtype=np.uint8).reshape(len(self.words), -1)
        signs: Signs = (letters == ord("+")).astype(np.int8) - (letters == ord("-"))
        return frozen(signs)

    @property
    def width(self) -> int:
        return len(self.words[0])

    def sides(self, column: int) -> tuple[list[int], list[int]]:
        """The classes that a column takes as positive, and as negative."""
        signs = self.signs[:, column]
        return np.flatnonzero(signs > 0).tolist(), np.flatnonzero(signs < 0).tolist()

    @property
    def is_well_formed(self) -> bool:
        fits = 2 <= len(self.words) == len(set(self.classes)) == len(self.classes) <= MAX_CODED_CLASSES
        return fits and all(
            0 < len(w) == self.width <= MAX_CODE_COLUMNS and not w.strip(_SYMBOLS) for w in self.words
        )


def check_size(classes: int, columns: int) -> None:
    """Refuses a code with too few or too many classes or columns."""
    if not 2 <= classes <= MAX_CODED_CLASSES:
        raise Refusal(f"An output code takes from 2 to {MAX_CODED_CLASSES} classes, and not {classes:,}.")
    if not 1 <= columns <= MAX_CODE_COLUMNS:
        raise Refusal(
            f"A code has from 1 to {MAX_CODE_COLUMNS:,} columns, and this one would have {columns:,}."
        )


def preset(scheme: Scheme, classes: tuple[str, ...], seed: int = 0) -> Code:
    """
    >>> preset(Scheme.ONE_VS_ONE, ("a", "b", "c")).words
    ('++0', '-0+', '0--')
    """
    size = len(classes)
    check_size(size, 2 ** (size - 1) - 1 if scheme is Scheme.EXHAUSTIVE and size > 1 else 1)
    one = np.eye(size, dtype=np.int8)
    match scheme:
        case Scheme.ONE_VS_REST:
            signs = 2 * one - 1
        case Scheme.FIXED_ORDER:
            signs = (2 * one - np.tri(size, dtype=np.int8))[:, :-1]
        case Scheme.ONE_VS_ONE | Scheme.ASYMMETRIC:
            ways = (1,) if scheme is Scheme.ONE_VS_ONE else (1, -1)
            signs = np.column_stack(
                [way * (one[a] - one[b]) for a, b in combinations(range(size), 2) for way in ways]
            )
        case Scheme.EXHAUSTIVE:
            bits = np.arange(2 ** (size - 1) - 1) >> np.arange(size - 2, -1, -1)[:, None] & 1
            signs = np.vstack((np.ones(bits.shape[1]), 2 * bits - 1))
        case Scheme.DENSE | Scheme.SPARSE:
            signs = _random(size, scheme is Scheme.SPARSE, seed)
    return Code.of(classes, signs.astype(np.int8), scheme, seed)


def oppositions(signs: Signs) -> NDArray[np.int64]:
    """For each pair of classes, the columns that have them on opposite sides."""
    values = signs.astype(np.float64)
    return np.asarray((np.abs(values) @ np.abs(values).T - values @ values.T) / 2, dtype=np.int64)


def _random(size: int, is_sparse: bool, seed: int) -> Signs:
    """The best of several draws, at the lengths of Allwein, Schapire and Singer (2000)."""
    random = np.random.default_rng(seed)
    there_are = (3**size - 2 ** (size + 1) + 1) // 2 if is_sparse else 2 ** (size - 1) - 1
    width = min(there_are, math.ceil((15 if is_sparse else 10) * math.log2(size)))
    draws = [_draw(random, size, width, is_sparse) for _ in range(_TRIES)]
    return max(draws, key=lambda signs: oppositions(signs)[np.triu_indices(size, 1)].min())


def _draw(random: "np.random.Generator", size: int, width: int, is_sparse: bool) -> Signs:
    """No column lacks a side or repeats another, and every two classes are opposed somewhere."""
    columns: dict[bytes, Signs] = {}

    def add(column: Signs) -> None:
        if column.min() < 0 < column.max():
            columns.setdefault((column * column[column != 0][0]).tobytes(), column)

    def drawn() -> Signs:
        return random.choice(np.array([-1, 0, 0, 1] if is_sparse else [-1, 1], dtype=np.int8), size)

    while len(columns) < width:
        add(drawn())
    while len(
        unopposed := np.argwhere(np.triu(oppositions(np.column_stack(list(columns.values()))) == 0, 1))
    ):
        column = drawn()
        column[unopposed[0]] = 1, -1
        add(column)
    return np.column_stack(list(columns.values()))
