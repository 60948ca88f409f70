"""Counts some of a model's bins again, more finely."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Ints, Mask
from engine.data.sources.bins import stretches_within
from engine.data.sources.cases import Cases, Changed
from engine.data.sources.cells import NO_CASE, Cells
from engine.progress import Progress

SCORES_AT_ONCE = 20_000
FINER_BINS = 8000
_MAX_RUNS = 40


def refined_cells(
    cells: Cells,
    cases: Cases,
    model: str,
    wanted: Mask,
    cuts: Sequence[float],
    growth: int,
    progress: Progress,
) -> Cells:
    """Splits the wanted bins, down to single scores if they hold few. Each cut is then an edge."""
    bins = cells.bins
    runs = _runs(np.flatnonzero(wanted | bins.holding(cuts)))
    places = np.concatenate(runs)
    is_few = wanted.any() and bins.rows[places].sum() <= SCORES_AT_ONCE * growth
    step = len(places) if is_few else -(-len(places) // _MAX_RUNS)
    pieces = [run[start : start + step] for run in runs for start in range(0, len(run), step)]
    share = FINER_BINS * growth // len(pieces)
    spans = [
        (
            float(bins.low[own[0]]),
            float(bins.high[own[-1]]),
            max(share, 2 * len(own)) if wanted[own].any() or len(own) > 1 else 1,
        )
        for own in pieces
    ]
    found, _ = cases.counted(model, stretches_within(spans, cuts), progress, each_score=bool(is_few))
    found = found.take(found.side != NO_CASE)
    is_replaced = np.isin(cells.low, bins.low[places])
    if found.totals != cells.take(is_replaced).totals:
        raise Changed
    return Cells.joined([cells.take(~is_replaced), found])


def _runs(places: Ints) -> list[Ints]:
    """Of neighbouring places. Where they are many, the smallest gaps are filled.

    >>> [each.tolist() for each in _runs(np.array([1, 2, 7]))]
    [[1, 2], [7]]
    """
    gaps = np.diff(places)
    widest = np.argsort(-gaps, kind="stable")[: _MAX_RUNS - 1]
    return [np.arange(run[0], run[-1] + 1) for run in np.split(places, np.sort(widest[gaps[widest] > 1]) + 1)]
