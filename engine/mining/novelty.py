"""Whether a subgroup adds anything to those that are listed already."""

import numpy as np

from engine.arrays import Floats, Mask
from engine.mining.population import Population

_OVERLAP = 0.7


class Strata:
    """The cells, parted by which of the listed subgroups they are in."""

    def __init__(self, population: Population) -> None:
        self._population = population
        self._places = np.zeros(len(population.cases), dtype=np.int64)
        self._is_inside = np.empty((0, 1), dtype=bool)  # By listed subgroup and stratum.
        self._cases = self._sums = np.empty(0)

    def split(self, cover: Mask) -> None:
        """Adds a subgroup to the list."""
        halves = 2 * self._places + cover
        is_used = np.bincount(halves) > 0
        self._places = (is_used.cumsum() - 1)[halves]
        before, is_covered = np.divmod(np.flatnonzero(is_used), 2)
        self._is_inside = np.vstack((self._is_inside[:, before], is_covered == 1))
        self._cases, self._sums = self._tally(np.ones_like(cover))

    def is_news(self, cover: Mask, sign: float, least_surprise: float) -> bool:
        """Whether a subgroup stands out among rows that the listed ones treat alike, and copies none."""
        if not len(self._is_inside):
            return True
        population = self._population
        cases, sums = self._tally(cover)
        deviates = population.surprise(cases, sums, self._cases, self._sums)
        # Stouffer's sum, with each stratum weighed by how much it could tell.
        spread = self._sums * (self._cases - self._sums) / self._cases**2 if population.is_binary else 1
        weights = np.sqrt(cases * (self._cases - cases) / self._cases * spread)
        combined = np.sign(sign) * weights @ (np.sign(deviates) * np.sqrt(np.abs(deviates)))
        if combined <= 0 or combined**2 < least_surprise * (weights @ weights):
            return False
        shared = self._is_inside @ cases
        unions = self._is_inside @ self._cases + cases.sum() - shared
        return bool(np.all(shared < _OVERLAP * unions))

    def _tally(self, cover: Mask) -> tuple[Floats, Floats]:
        """The cases and the target's sum in each stratum."""
        cells = np.flatnonzero(cover)
        places = self._places.take(cells)
        cases, sums = (
            np.bincount(places, each.take(cells), self._is_inside.shape[1]).astype(np.float64)
            for each in (self._population.cases, self._population.sums)
        )
        return cases, sums
