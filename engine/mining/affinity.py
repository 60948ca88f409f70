"""Whether two itemsets go together among baskets of about one size, and for more than a few customers."""

import math
from functools import cached_property
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.mining.baskets import Places
from engine.mining.bitsets import Bitsets, by_customer
from engine.mining.itemsets import Itemsets
from engine.mining.numbering import order_of_keys
from engine.mining.strata import least_log_p, rates_by_size, stratified_z
from engine.progress import Progress

_TESTS_PER_BATCH = 4000
_CELLS_PER_BATCH = 300_000
_FAR_LESS = 0.25
"""If size were the cause, the many other items would show it more strongly than the two do."""
_REGULAR = 0.9
"""The quantile of the customers' numbers of baskets past which more baskets give no more say."""


class Comparisons(NamedTuple):
    """2×2 tables, by itemsets' numbers: among the baskets that hold one set, do two others go together?"""

    both: Places
    first: Places
    second: Places
    among: Places


class AffinityTest:
    """The test within strata. With groups, it weighs the evidence by customer."""

    def __init__(self, itemsets: Itemsets, strata: Ints, groups: Ints | None, progress: Progress) -> None:
        self._itemsets = itemsets
        self._strata = strata
        self._groups = groups
        self._progress = progress
        progress(0)
        halvings = np.zeros(len(strata), dtype=np.int64) if groups is None else _halvings(groups)
        self._weights = np.ldexp(1.0, -halvings)
        # Each word of 64 seats has baskets of one stratum and one weight, so a count of its bits will do.
        kinds = 64 * strata + halvings
        sizes = np.bincount(kinds)
        words = -(-sizes // 64)
        gaps = 64 * (np.cumsum(words) - words) - (np.cumsum(sizes) - sizes)
        self._bitsets = Bitsets(itemsets, order_of_keys(kinds, progress)[1] + gaps[kinds])
        word_strata, word_halvings = np.divmod(np.repeat(np.arange(len(words)), words), 64)
        self._word_weights = 0.5**word_halvings
        self._first_words = word_strata.searchsorted(np.arange(strata.max() + 1))

    def __call__(self, level: float, tables: Comparisons) -> Mask:
        """Whether each table's log p is at most `level`."""
        sides = np.sort([tables.first, tables.second], axis=0)
        distinct, places = np.unique([tables.both, *sides, tables.among], axis=1, return_inverse=True)
        passes = np.empty(distinct.shape[1], dtype=bool)
        for start in range(0, len(passes), _TESTS_PER_BATCH):
            own = slice(start, start + _TESTS_PER_BATCH)
            passes[own] = self._passes(level, Comparisons(*distinct[:, own]))
        return passes[places.ravel()]

    def _passes(self, level: float, tables: Comparisons) -> Mask:
        counts = self._counts(tables)
        z = stratified_z(*counts)
        rates = counts[1:3] / np.maximum(counts[3], 1e-9)
        # Strata say little where a pair itself makes its baskets large, so two cases have other tests.
        pairs = np.flatnonzero(self._itemsets.sizes[tables.both] == 2)
        items = self._itemsets.levels[0].items[[tables.first[pairs], tables.second[pairs]], 0]
        pooled = counts[:, pairs].sum(axis=2, keepdims=True)
        shares = pooled[:3] / pooled[3]
        is_free = self._is_free_of_size(items, *shares[:, :, 0])
        z[pairs[is_free]] = stratified_z(*pooled[:, is_free])
        rates[:, pairs[is_free]] = shares[1:, is_free]
        is_kit = ~is_free & (least_log_p(*counts[1:, pairs]) > level)
        if len(kits := pairs[is_kit]):
            rates[:, kits] = self._rates_by_size[items[:, is_kit]]
            expected = np.sum(rates[:, kits].prod(axis=0) * counts[3, kits], axis=1)
            z[kits] = _binomial_z(pooled[0, is_kit, 0], expected, self._weights.sum())
        critical = -NormalDist().inv_cdf(max(math.exp(level), 1e-300))
        if self._groups is not None:
            # No design effect is greater than the most that one customer weighs.
            is_sure = z >= critical * math.sqrt(np.bincount(self._groups, self._weights).max())
            own = np.flatnonzero((z >= critical) & ~is_sure)
            z[own] /= np.sqrt(self._design_effects(Comparisons(*np.array(tables)[:, own]), rates[:, own]))
        return z >= critical

    def _counts(self, tables: Comparisons) -> Floats:
        """Each of the four itemsets' weighted baskets, by table and stratum."""
        distinct, places = np.unique(tables, return_inverse=True)
        counts = np.empty((len(distinct), len(self._first_words)))
        for own, bits in self._bitsets.in_batches(distinct, self._progress):
            counts[own] = np.add.reduceat(np.bitwise_count(bits) * self._word_weights, self._first_words, 1)
        return counts[places.reshape(4, -1)]

    def _is_free_of_size(self, items: Places, both: Floats, first: Floats, second: Floats) -> Mask:
        """Whether a pair's items go with the rest of the basket far less than they do with each other."""
        variance, covariances = self._moments_of_size
        link = both - first * second
        spreads = first * (1 - first), second * (1 - second)
        own = spreads[0] + spreads[1] + 2 * link
        with_size = covariances[items].sum(axis=0)
        rest = np.maximum(variance - 2 * with_size + own, 1e-9)
        correlation_with_rest = (with_size - own) / np.sqrt(own * rest)
        return np.asarray(correlation_with_rest < _FAR_LESS * link / np.sqrt(spreads[0] * spreads[1]))

    @cached_property
    def _moments_of_size(self) -> tuple[float, Floats]:
        """The variance of the baskets' sizes, and their covariance with each item."""
        baskets = self._itemsets.baskets
        shares = self._weights / self._weights.sum()
        gaps = baskets.lengths - shares @ baskets.lengths
        return float(shares @ gaps**2), baskets.sums_by_item(shares * gaps, self._progress)

    @cached_property
    def _rates_by_size(self) -> Floats:
        """For a kit that is bought whole, and has its strata to itself."""
        baskets = self._itemsets.baskets
        by_item = baskets.sums_by_item(self._weights, self._progress)
        by_stratum = np.bincount(self._strata, self._weights)
        lengths = np.bincount(self._strata, self._weights * baskets.lengths) / by_stratum
        return rates_by_size(by_item, by_stratum.astype(np.float64), lengths, self._progress)

    @cached_property
    def _by_customer(self) -> tuple[Bitsets, Ints, Ints]:
        """Bitsets in which each customer's baskets stand together, their order, and where each starts."""
        assert self._groups is not None
        order, seats = by_customer(self._itemsets.baskets, progress=self._progress)
        starts = np.flatnonzero(np.diff(self._groups[order], prepend=-1))
        return Bitsets(self._itemsets, seats), order, starts

    def _design_effects(self, tables: Comparisons, rates: Floats) -> Floats:
        """The variance of each table's covariance from customers' sums, over that from single baskets."""
        bitsets, order, starts = self._by_customer
        strata = self._strata[order]
        weights = self._weights[order].astype(np.float32)
        effects = np.empty(len(tables.both))
        step = max(1, _CELLS_PER_BATCH // len(order))
        for start in range(0, len(effects), step):
            self._progress(start / len(effects))
            own = slice(start, start + step)
            first, second, among = (
                np.unpackbits(bitsets.of(each[own]).view(np.uint8), axis=1, count=len(order))
                for each in tables[1:]
            )
            usual = rates[:, own].astype(np.float32).take(strata, axis=2)
            products = (first - usual[0]) * (second - usual[1]) * among
            sums = np.add.reduceat(products * weights, starts, axis=1)
            effects[own] = np.sum(sums**2, axis=1) / np.maximum(np.sum(products**2 * weights, axis=1), 1e-12)
        return np.maximum(effects, 1)


def _halvings(groups: Ints) -> Ints:
    """How often each basket's weight is halved, so that a wholesaler weighs about as much as a regular."""
    sizes = np.bincount(groups)
    regular = np.quantile(sizes, _REGULAR, method="lower")
    return np.asarray(np.maximum(np.round(np.log2(sizes / regular)), 0).astype(np.int64)[groups])


def _binomial_z(observed: Floats, expected: Floats, total: float) -> Floats:
    """The root of the likelihood ratio for a count of independent events, less one for safety."""
    usual = np.clip(expected / total, 1e-12, 1 - 1e-12)
    share = np.maximum((observed - 1) / total, usual)
    divergence = share * np.log(share / usual) + (1 - share) * np.log((1 - share) / (1 - usual))
    return np.asarray(np.sqrt(2 * total * np.maximum(divergence, 0)))
