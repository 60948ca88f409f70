"""Reduces a class of any size to a matrix that a bootstrap can multiply.

Each case goes to one of at most `MAX_GROUPS` groups at random, and a resample draws groups. In a class no
larger than that, a group is one case and the bootstrap is the textbook one. In a larger class the groups
are independent samples themselves, so drawing them is just as valid, and costs the same for a billion cases.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.evaluation.curve import Curve, Point
from engine.evaluation.tally import Tally
from engine.progress import Progress

ScoreBins = NDArray[np.int16]

MAX_GROUPS = 1000
_MIN_GROUPS = 250
_DRAWS_AT_ONCE = 2_000_000
_MAX_DRAWS = 100_000_000
_ALL_CUTS_UP_TO = 1000
_EVEN_CUTS = 120


def candidate_cuts(curve: Curve, best: Point) -> Floats:
    """The thresholds that a resample may choose, descending as the tallies hold them.

    That is every score while there are few. Otherwise they are every score next to the best, and ever
    fewer further away.
    """
    positives = curve.positives
    negatives = curve.negatives
    if positives.total + negatives.total <= _ALL_CUTS_UP_TO:
        return np.unique(np.concatenate((positives.scores, negatives.scores)))[::-1]
    own = _scores_around(positives, best.table.tp)
    others = _scores_around(negatives, best.table.fp)
    if few := positives.total <= _ALL_CUTS_UP_TO / 2:
        own = np.unique(positives.scores)
    # A corner of the curve lies at the last positive before a negative, and the reverse.
    corners = positives.scores.take(positives.scores.searchsorted(others, "right"), mode="clip")
    feet = negatives.scores.take(negatives.scores.searchsorted(own, "right"), mode="clip")
    cuts = np.concatenate((own, corners, feet if few else [], negatives.ranked(_even(negatives))))
    return np.unique(cuts)[::-1]


def _even(tally: Tally) -> Ints:
    return np.linspace(1, tally.total, _EVEN_CUTS).round().astype(np.int64)


def _scores_around(tally: Tally, rank: int) -> Floats:
    offsets = (10 * np.sinh(np.arange(0, np.arcsinh(tally.total / 10), 0.09))).round().astype(np.int64)
    ranks = np.concatenate((rank - offsets, rank + offsets, _even(tally)))
    return np.unique(tally.ranked(np.clip(ranks, 1, tally.total)))


def flagged_by_group(
    bins: Sequence[ScoreBins],
    sizes: Sequence[int],
    counts: Ints | None,
    random: "np.random.Generator",
    progress: Progress,
) -> list[Floats]:
    """For each model, the cases of each group (down) that are flagged at each cut (across).

    `bins` gives the first cut that flags each row. The first column stands for flagging nobody, and the
    last for flagging everybody.
    """
    cells, cases = _cells(bins, sizes, counts)
    total = int(cases.sum())
    if total <= MAX_GROUPS:
        groups = total
    else:
        affordable = int(np.minimum(cases, MAX_GROUPS).sum()) <= _MAX_DRAWS
        groups = MAX_GROUPS if affordable else _MIN_GROUPS
    tables = [np.zeros(groups * (size + 1)) for size in sizes]

    draws = np.cumsum(np.minimum(cases, groups))
    ends = [*draws.searchsorted(np.arange(_DRAWS_AT_ONCE, draws[-1], _DRAWS_AT_ONCE)).tolist(), len(cases)]
    for start, stop in zip([0, *ends], ends, strict=False):
        progress(start / len(cases))
        here = np.arange(start, stop)
        small = here[cases[here] <= groups]
        large = here[cases[here] > groups]
        cell = np.repeat(small, cases[small])
        group = np.arange(total) if total == groups else random.integers(groups, size=len(cell))
        shares = random.multinomial(cases[large], np.full(groups, 1 / groups))
        for table, own, size in zip(tables, cells, sizes, strict=True):
            table += np.bincount(group * (size + 1) + own[cell], minlength=len(table))
            spread = np.arange(groups) * (size + 1) + own[large, None]
            table += np.bincount(spread.ravel(), shares.ravel(), len(table))
    return [np.pad(table.reshape(groups, -1).cumsum(axis=1), ((0, 0), (1, 0))) for table in tables]


def _cells(
    bins: Sequence[ScoreBins], sizes: Sequence[int], counts: Ints | None
) -> tuple[list[ScoreBins], Ints]:
    """The distinct rows in a fixed order, with their cases.

    So the result is the same for any order of the rows, and for a count column as for repeated rows.
    """
    key = np.zeros(len(bins[0]), dtype=np.int64)
    radix = 1
    is_packed = True
    for own, size in zip(bins, sizes, strict=True):
        if radix * (size + 1) >= 2**62:
            distinct, key = np.unique(key, return_inverse=True)
            radix = len(distinct)
            is_packed = False
        key *= size + 1
        key += own
        radix *= size + 1
    if counts is None and is_packed:
        key, cases = np.unique(key, return_counts=True)
        cells = []
        for size in reversed(sizes):
            key, digit = np.divmod(key, size + 1)
            cells.append(digit.astype(np.int16))
        return cells[::-1], cases
    _, first, cell = np.unique(key, return_index=True, return_inverse=True)
    cases = np.bincount(cell, counts).astype(np.int64)
    return [own[first[cases > 0]] for own in bins], cases[cases > 0]
