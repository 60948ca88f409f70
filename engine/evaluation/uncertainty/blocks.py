"""Reduces a class of any size to a matrix that a bootstrap can multiply.

Each case goes to one of at most `MAX_BLOCKS` blocks at random, and a resample draws blocks. In a class no
larger than that, a block is one case and the bootstrap is the textbook one. In a larger class the blocks
are independent samples themselves, so drawing them is just as valid, and costs the same for a billion cases.
"""

from collections.abc import Sequence
from itertools import pairwise, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.evaluation.curve import Curve, Point
from engine.evaluation.tally import Tally
from engine.evaluation.uncertainty.design import Design
from engine.progress import Progress, part
from engine.threads import in_parallel

ScoreBins = NDArray[np.int16]
"""For each row of a class, the first cut that flags it."""
Flagged = NDArray[Any]
"""The cases of each block (across) that are flagged at each cut (down), from nobody to everybody."""

MAX_BLOCKS = 1000
_MIN_BLOCKS = 250
_DRAWS_AT_ONCE = 2_000_000
_MAX_DRAWS = 100_000_000
_ALL_CUTS_UP_TO = 1000
_EVEN_CUTS = 120
_MAX_SORTED = 200_000
_KEY_BITS = 62


def candidate_cuts(curve: Curve, best: Point) -> Floats:
    """The thresholds that a resample may choose, descending as the tallies hold them.

    That is every score while there are few. Otherwise they are every score next to the best, and ever
    fewer further away.
    """
    positives = curve.positives
    negatives = curve.negatives
    if (positives.total + negatives.total) / curve.unit <= _ALL_CUTS_UP_TO:
        return np.unique(np.concatenate((positives.scores, negatives.scores)))[::-1]
    own = _scores_around(positives, best.table.tp, curve.unit)
    others = _scores_around(negatives, best.table.fp, curve.unit)
    if few := positives.total / curve.unit <= _ALL_CUTS_UP_TO / 2:
        own = np.unique(positives.scores)
    # A corner of the curve lies at the last positive before a negative, and the reverse.
    corners = positives.scores.take(positives.scores.searchsorted(others, "right"), mode="clip")
    feet = negatives.scores.take(negatives.scores.searchsorted(own, "right"), mode="clip")
    cuts = np.concatenate((own, corners, feet if few else [], negatives.ranked(_even(negatives))))
    return np.unique(cuts)[::-1]


def _even(tally: Tally) -> Ints:
    return np.linspace(1, tally.total, _EVEN_CUTS).round().astype(np.int64)


def _scores_around(tally: Tally, rank: int, unit: float) -> Floats:
    offsets = (
        (10 * unit * np.sinh(np.arange(0, np.arcsinh(tally.total / unit / 10), 0.09)))
        .round()
        .astype(np.int64)
    )
    ranks = np.concatenate((rank - offsets, rank + offsets, _even(tally)))
    return np.unique(tally.ranked(np.clip(ranks, 1, tally.total)))


def bins_of(ordered: Tally, cuts: Floats) -> ScoreBins:
    """The first of the descending cuts that flags each of a tally's rows."""
    sizes = np.diff(ordered.scores.searchsorted(cuts[::-1]), prepend=0, append=len(ordered.scores))
    return ordered.by_row(np.repeat(np.arange(len(cuts), -1, -1, dtype=np.int16), sizes))


def flagged_by_block(
    cells: Sequence[ScoreBins],
    cases: Ints,
    sizes: Sequence[int],
    random: "np.random.Generator",
    progress: Progress,
) -> list[Flagged]:
    """Each model's table for one class, from its `distinct_rows`. `sizes` are the numbers of cuts."""
    total = int(cases.sum())
    if total <= MAX_BLOCKS:
        blocks = total
    else:
        affordable = int(np.minimum(cases, MAX_BLOCKS).sum()) <= _MAX_DRAWS
        blocks = MAX_BLOCKS if affordable else _MIN_BLOCKS

    def tables_of(here: slice) -> list[Flagged]:
        large = here.start + np.flatnonzero(cases[here] > blocks)
        repeats = np.where(cases[here] > blocks, 0, cases[here])
        dealt = np.arange(total) if total == blocks else random.integers(blocks, size=repeats.sum())
        shares = random.multinomial(cases[large], np.full(blocks, 1 / blocks))

        def table_of(model: int) -> Flagged:
            table = _by_block(np.repeat(cells[model][here], repeats), sizes[model], dealt, blocks)
            if len(large):
                np.add.at(table, cells[model][large] + 1, shares)
            return _narrowed(table.cumsum(axis=0))

        return in_parallel(table_of, range(len(cells)), part(progress, *[here.start / len(cases)] * 2))

    draws = np.cumsum(np.minimum(cases, blocks))
    ends = draws.searchsorted(np.arange(_DRAWS_AT_ONCE, draws[-1], _DRAWS_AT_ONCE)).tolist()
    first, *others = starmap(slice, pairwise([0, *ends, len(cases)]))
    tables = tables_of(first)
    for here in others:
        tables = [
            _narrowed(np.add(*both, dtype=np.int64)) for both in zip(tables, tables_of(here), strict=True)
        ]
    return tables


def distinct_rows(
    bins: Sequence[ScoreBins], sizes: Sequence[int], counts: Ints | None
) -> tuple[list[ScoreBins], Ints]:
    """The rows that differ in some model's bin, in a fixed order, with their cases.

    So the result is the same for any order of the rows, and for a count column as for repeated rows.
    """
    widths = [size.bit_length() for size in sizes]
    key: NDArray[Any] = np.zeros(len(bins[0]), dtype=np.int32 if sum(widths) < 32 else np.int64)
    used = 0
    for own, width in zip(bins, widths, strict=True):
        if used + width > _KEY_BITS:
            distinct, key = np.unique(key, return_inverse=True)
            used = len(distinct).bit_length()
        key <<= width
        key |= own
        used += width
    if counts is not None or sum(widths) > _KEY_BITS:
        _, first, cell = np.unique(key, return_index=True, return_inverse=True)
        return [own[first] for own in bins], np.bincount(cell, counts).astype(np.int64)
    key, cases = np.unique(key, return_counts=True)
    cells = []
    for width in reversed(widths):
        cells.append(key.astype(np.int16) & ((1 << width) - 1))
        key >>= width
    return cells[::-1], cases


def flagged_by_unit(
    bins: Sequence[Sequence[ScoreBins]],
    sizes: Sequence[int],
    design: Design,
    weighings: Sequence[tuple[Floats, Floats]],
    random: "np.random.Generator",
    progress: Progress,
) -> list[list[Flagged]]:
    """As `flagged_by_block`, for both classes under each weighing. A group is never split among blocks."""
    if design.groups is None:
        dealt = [
            _dealt(len(own[0]), random, [*own, *masses])
            for own, *masses in zip(bins, *weighings, strict=True)
        ]
    else:
        of_groups = _dealt(design.group_count, random, [])
        dealt = [of_groups[each] for each in design.groups]

    def tables_of(own_bins: Sequence[ScoreBins], own_blocks: Ints, masses: Floats) -> list[Flagged]:
        blocks = min(design.group_count or len(masses), MAX_BLOCKS)
        return in_parallel(
            lambda model: _by_block(own_bins[model], sizes[model], own_blocks, blocks, masses).cumsum(axis=0),
            range(len(sizes)),
            progress,
        )

    return [tables_of(*side) for weighing in weighings for side in zip(bins, dealt, weighing, strict=True)]


def flagged_around_counts(
    bins: Sequence[Sequence[ScoreBins]],
    cuts: Sequence[Floats],
    curves: Sequence[Sequence[Curve]],
    design: Design,
    weighings: Sequence[tuple[Floats, Floats]],
    random: "np.random.Generator",
    progress: Progress,
) -> list[list[Flagged]]:
    """As `flagged_by_unit`, where the rows are a sample of those that the curves count.

    The blocks add up to the counts. The sample gives only their scatter, shrunk to that of all the rows.
    """
    assert design.copies is not None
    roots = [np.sqrt(each) for each in design.copies]
    noises = [(positives / roots[0], negatives / roots[1]) for positives, negatives in weighings]
    flagged = flagged_by_unit(bins, list(map(len, cuts)), design, noises, random, progress)
    for place, tables in enumerate(flagged):
        weighing, side = divmod(place, 2)
        for table, curve, own in zip(tables, curves[weighing], cuts, strict=True):
            tally = curve.tallies[side]
            table -= table.mean(axis=1, keepdims=True)
            table *= tally.total / (weighings[weighing][side].sum() or 1)
            table += np.concatenate(([0], tally.at_least(own), [tally.total]))[:, None] / table.shape[1]
    return flagged


def _dealt(units: int, random: "np.random.Generator", contents: Sequence[NDArray[Any]]) -> Ints:
    """Each unit's block. Where it is quick, units go by their contents and not by their order in the file."""
    if units > _MAX_SORTED:
        return random.integers(MAX_BLOCKS, size=units)
    blocks = np.empty(units, dtype=np.int64)
    blocks[np.lexsort(contents) if contents else slice(None)] = random.permutation(units) % MAX_BLOCKS
    return blocks


def _by_block(
    bins: ScoreBins, size: int, dealt: Ints, blocks: int, masses: Floats | None = None
) -> NDArray[Any]:
    """The mass of each block (across) that each cut (down) is the first to flag."""
    places = np.multiply(bins + 1, blocks, dtype=np.int64)
    places += dealt
    return np.bincount(places, masses, (size + 2) * blocks).reshape(-1, blocks)


def _narrowed(table: Ints) -> Flagged:
    """A hundred models' tables would otherwise take a gigabyte."""
    return table.astype(np.min_scalar_type(table[-1].max()))
