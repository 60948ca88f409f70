"""The independent units behind the intervals and the tests of a regression's errors."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.evaluation.uncertainty.means import Units
from engine.learning.sums import summed
from engine.progress import Progress

BATCHES = 2000
MAX_UNBATCHED = 250_000


@dataclass(frozen=True, eq=False)
class Evidence:
    """The units of the judged cases: single cases, groups, or random batches of either."""

    units: Units
    of_cases: NDArray[np.int32]
    """Each judged case's unit, by case."""
    masses: Floats
    """By unit."""
    is_batched: bool


def evidence_of(
    is_judged: Mask, weights: Floats, groups: Ints | None, progress: Progress, *, follows_drags: bool
) -> Evidence:
    """Batches keep every mean as it is. They take little memory, and let fits be compared within a frame."""
    is_held = is_judged if groups is None else np.bincount(groups[is_judged], minlength=groups.max() + 1) > 0
    count = int(np.count_nonzero(is_held))
    is_batched = count > BATCHES and (follows_drags or int(np.count_nonzero(is_judged)) > MAX_UNBATCHED)
    progress(0)
    if is_batched:
        # At random: batches dealt from sorted rows would be too alike, and the intervals too narrow.
        dealt = np.random.default_rng(0).integers(BATCHES, size=count, dtype=np.int32)
        dealt[:BATCHES] = np.arange(BATCHES)  # None stays empty.
        count = BATCHES
    else:
        dealt = np.arange(count, dtype=np.int32)
    progress(0)
    units = np.zeros(len(is_held), dtype=np.int32)
    units[is_held] = dealt
    of_cases = units if groups is None else units[groups]
    masses = summed(
        lambda block: np.bincount(of_cases[block], weights[block] * is_judged[block], count).astype(
            np.float64
        ),
        blocks(len(weights)),
        progress,
    )
    return Evidence(Units.of(count, masses if np.ptp(masses) else None), of_cases, masses, is_batched)
