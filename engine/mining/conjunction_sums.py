"""The sums of many columns under every conjunction of conditions, each conjunction once.

The cells are parted by the bins of all but a conjunction's last attribute, which is applied in each part by a
product of matrices. Every product is small enough for one thread, since more would stall if a core is busy.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.mining.population import Attribute

Singles = NDArray[np.float32]

_MAX_CUBE = 100_000
_TERMS_AT_ONCE = 64
_ROWS_AT_ONCE = 2000
_MAX_PRODUCT = 500_000
"""Of multiplications."""


@dataclass(frozen=True, eq=False)
class _Factor:
    """What one attribute can add to a conjunction: each of its conditions, or each range between two."""

    place: int
    bins: NDArray[np.int16]
    meets: Singles
    """By term and bin."""
    size: int
    """The conditions in a term."""


def sums_under_conjunctions(attributes: Sequence[Attribute], depth: int, sums: Singles) -> Iterator[Singles]:
    """From a row of sums for each cell to one for each conjunction of up to `depth` conditions, in pieces."""
    for prefix, lasts in _steps(_factors(attributes), depth):
        cube = _cube(prefix, lasts, sums)
        step = max(1, _ROWS_AT_ONCE // math.prod(len(each.meets) for each in prefix))
        for start in range(0, cube.shape[-2], step):
            piece = np.moveaxis(cube[..., start : start + step, :], -2, 0)
            for each in reversed(prefix):
                piece = np.moveaxis(each.meets @ piece, -2, 0)
            yield piece.ravel("K").reshape(-1, sums.shape[1])


def work_of(attributes: Sequence[Attribute], depth: int, cells: int, most: float) -> float:
    """Roughly the additions that one column of sums takes. Past `most`, it is infinite."""
    work = 0.0
    for prefix, lasts in _steps(_factors(attributes), depth):
        terms = sum(len(each.meets) for each in lasts)
        parts = math.prod(each.meets.shape[1] for each in prefix)
        rows = terms * math.prod(len(each.meets) for each in prefix)
        work += cells * (1 + terms / 12) + 50 * min(parts, cells) + 5 * rows + 1000
        if work > most or parts * terms > _MAX_CUBE:
            return math.inf
    return work


def _factors(attributes: Sequence[Attribute]) -> list[_Factor]:
    """The widest come first, so that they are seldom the last of a conjunction, which costs the most."""
    factors = []
    for place, each in enumerate(sorted(attributes, key=lambda each: -len(each.meets))):
        factors.append(_Factor(place, each.bins, each.meets.astype(np.float32), 1))
        ranges = each.meets[each.kinds == 0, None] & each.meets[each.kinds == 1]
        if len(ranges := ranges[ranges.any(axis=2)]):
            factors.append(_Factor(place, each.bins, ranges.astype(np.float32), 2))
    return factors


def _steps(
    later: list[_Factor], room: int, prefix: tuple[_Factor, ...] = ()
) -> Iterator[tuple[tuple[_Factor, ...], list[_Factor]]]:
    """Each start of a conjunction, with a few of the factors that can end it."""
    later = [each for each in later if each.size <= room]
    most = min(_TERMS_AT_ONCE, _MAX_CUBE // math.prod(each.meets.shape[1] for each in prefix))
    lasts: list[_Factor] = []
    terms = 0
    for each in later:
        if lasts and terms + len(each.meets) > most:
            yield prefix, lasts
            lasts = []
            terms = 0
        lasts.append(each)
        terms += len(each.meets)
    if lasts:
        yield prefix, lasts
    for each in later:
        if each.size < room:
            rest = [own for own in later if own.place > each.place]
            yield from _steps(rest, room - each.size, (*prefix, each))


def _cube(prefix: Sequence[_Factor], lasts: Sequence[_Factor], sums: Singles) -> Singles:
    """By the bins of each factor of the prefix, then by the terms of all the last ones, then by column."""
    shape = [each.meets.shape[1] for each in prefix]
    parts = np.zeros(len(sums), dtype=np.min_scalar_type(math.prod(shape)))
    for each, bins in zip(prefix, shape, strict=True):
        parts = parts * bins + each.bins.astype(parts.dtype)
    order = np.argsort(parts, kind="stable")
    meets = np.hstack([each.meets.T.take(each.bins.take(order), axis=0) for each in lasts])
    cube = np.zeros((math.prod(shape), meets.shape[1], sums.shape[1]), dtype=np.float32)
    step = max(1, _MAX_PRODUCT // cube[0].size)
    first = 0
    for tally, last in zip(cube, np.bincount(parts).cumsum().tolist(), strict=False):
        for start in range(first, last, step):
            own = slice(start, min(start + step, last))
            tally += meets[own].T @ sums.take(order[own], axis=0)
        first = last
    return cube.reshape(*shape, *cube.shape[1:])
