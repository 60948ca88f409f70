"""Weighted points along one x, and their order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints, Mask
from engine.blocks import blocks
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

Predict = Callable[[Ints], Floats]
"""For the places of some points, a row of predictions for each of several models. NaN is undefined."""

_KEYS_IN_A_BUCKET = 100_000
_MAX_SPLITTERS = 127
_LOOKED_AT_FOR_EACH = 32


@dataclass(frozen=True, eq=False)
class Points:
    """There is at least one. All values are finite, and the weights are above 0."""

    x: Floats
    y: Floats
    weights: Floats

    @classmethod
    def unweighted(cls, x: Floats, y: Floats) -> "Points":
        """Points that count alike."""
        return cls(x, y, np.broadcast_to(1.0, len(x)))

    def __len__(self) -> int:
        return len(self.x)

    def take(self, places: Ints | Mask, progress: Progress = no_progress) -> "Points":
        """Some of the points, or all in another order."""
        columns: list[Floats] = []
        for each in (self.x, self.y, self.weights):
            progress(len(columns) / 3)
            columns.append(each[places])
        return Points(*columns)

    def mean_y(self) -> float:
        """Weighted."""
        return float(self.weights @ self.y / self.weights.sum())


def sorted_order(keys: NDArray[Any], progress: Progress = no_progress) -> Ints:
    """As `np.argsort`, but many keys are sorted in buckets, on all cores, and that can be cancelled."""
    count = min(len(keys) // _KEYS_IN_A_BUCKET, _MAX_SPLITTERS)
    if not count:
        return np.argsort(keys, kind="stable")
    sample = np.sort(np.random.default_rng(0).choice(keys, count * _LOOKED_AT_FOR_EACH))
    splitters = sample[_LOOKED_AT_FOR_EACH // 2 :: _LOOKED_AT_FOR_EACH]

    def buckets_of(block: slice) -> NDArray[np.uint8]:
        # Keys that equal a splitter get an odd bucket, which needs no sorting however large it is.
        places = splitters.searchsorted(keys[block])
        return np.asarray(2 * places + (splitters.take(places, mode="clip") == keys[block]), dtype=np.uint8)

    def sort(places: Ints) -> None:
        places[:] = places[np.argsort(keys[places], kind="stable")]

    buckets = np.concatenate(in_parallel(buckets_of, blocks(len(keys)), part(progress, 0, 0.3)))
    order = np.argsort(buckets, kind="stable")
    starts = buckets[order].searchsorted(np.arange(1, 2 * count + 1, dtype=np.uint8))
    in_parallel(sort, np.split(order, starts)[::2], part(progress, 0.3, 1))
    return order
