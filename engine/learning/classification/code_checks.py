"""What is wrong with an output code, how far apart its words lie, and what it survives."""

from dataclasses import dataclass
from enum import Enum
from functools import lru_cache

import numpy as np

from engine.arrays import Floats, Mask
from engine.learning.classification.codes import Code, Scheme, Signs, oppositions


class Defect(Enum):
    """The kinds of fault that a code can have."""

    EQUAL_ROWS = "equal rows"
    UNUSED_CLASS = "a class in no column"
    ONE_SIDED = "a column that lacks a side"
    UNOPPOSED = "classes that no column sets apart"
    REPEATED = "repeated columns"
    OPPOSITE = "opposite columns"

    @property
    def is_fatal(self) -> bool:
        return self in (Defect.EQUAL_ROWS, Defect.UNUSED_CLASS, Defect.ONE_SIDED)

    @property
    def is_of_rows(self) -> bool:
        return self in (Defect.EQUAL_ROWS, Defect.UNUSED_CLASS, Defect.UNOPPOSED)


@dataclass(frozen=True)
class Fault:
    """A defect, and the rows or the columns that have it."""

    defect: Defect
    places: tuple[int, ...]
    """Rows or columns, as the defect has it."""


@dataclass(frozen=True, eq=False)
class Checked:
    """A code's faults, the distances between its words, and the wrong outputs that it survives."""

    faults: tuple[Fault, ...]
    distances: Floats
    """Σⱼ(1 − cⱼc′ⱼ)/2 for each two words."""
    survives: int
    """How many wrong models voting always puts right. −1 if it can fail with none."""

    @property
    def is_valid(self) -> bool:
        return not any(fault.defect.is_fatal for fault in self.faults)

    @property
    def least_distance(self) -> float:
        return float(self.distances[np.triu_indices(len(self.distances), 1)].min())


@lru_cache(maxsize=16)
def check(code: Code) -> Checked:
    """Finds a code's faults and distances."""
    signs = code.signs
    opposed = oppositions(code.signs)
    is_used = np.asarray(signs.any(axis=1))
    has_sides = (signs.min(axis=0) < 0) & (signs.max(axis=0) > 0)
    faults = [Fault(Defect.EQUAL_ROWS, rows) for rows in _alike(signs, is_used)]
    faults += [Fault(Defect.UNUSED_CLASS, (row,)) for row in np.flatnonzero(~is_used).tolist()]
    faults += [Fault(Defect.ONE_SIDED, (column,)) for column in np.flatnonzero(~has_sides).tolist()]
    unopposed = np.argwhere(np.triu((opposed == 0) & is_used & is_used[:, None], 1)).tolist()
    faults += [Fault(Defect.UNOPPOSED, (a, b)) for a, b in unopposed if code.words[a] != code.words[b]]
    faults += [Fault(Defect.REPEATED, columns) for columns in _alike(signs.T, has_sides)]
    if code.scheme is not Scheme.ASYMMETRIC:
        first = signs[(signs != 0).argmax(axis=0), np.arange(code.width)]
        upright = _alike((signs * first).T, has_sides)
        faults += [
            Fault(Defect.OPPOSITE, columns) for columns in upright if len(set(first[list(columns)])) > 1
        ]
    values = signs.astype(np.float64)
    return Checked(tuple(faults), (code.width - values @ values.T) / 2, _survives(signs))


def cascade_order(code: Code) -> list[int] | None:
    """The class that each column picks from those left, and then the last. None for other codes."""
    left = set(range(len(code.classes)))
    order = []
    for column in range(code.width):
        plus, minus = code.sides(column)
        if len(plus) != 1 or {*plus, *minus} != left:
            return None
        order += plus
        left -= set(plus)
    return [*order, *left] if len(left) == 1 else None


def _alike(lines: Signs, counted: Mask) -> list[tuple[int, ...]]:
    groups: dict[bytes, list[int]] = {}
    for place in np.flatnonzero(counted).tolist():
        groups.setdefault(lines[place].tobytes(), []).append(place)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def _survives(signs: Signs) -> int:
    """Half the least distance would overstate this, since a model may say anything of a class left out.

    The true class leads a rival by 1 for each column that opposes them, gains ½ where only the rival is left
    out, and at worst loses ½ where only it is. A wrong model takes 2 off that lead in the first kind of
    column, and 1 in the second.
    """
    used = (signs != 0).astype(np.float64)
    opposed = oppositions(signs)
    only_own = used @ (1 - used).T
    lead = opposed + (only_own - only_own.T) / 2
    fatal = np.where(lead <= 2 * opposed, np.ceil(lead / 2), opposed + np.ceil(lead - 2 * opposed))
    return int(np.maximum(fatal, 0)[~np.eye(len(signs), dtype=bool)].min()) - 1
