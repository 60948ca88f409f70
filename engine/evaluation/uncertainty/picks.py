"""The threshold that one model would take in each of many resamples, and how it does out of bag."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Ints
from engine.evaluation.criteria import Criterion, Objective
from engine.evaluation.uncertainty.blocks import Flagged

BAND_RATES = np.array(sorted({*np.linspace(0, 1, 101), *np.geomspace(1e-4, 0.1, 28)}))
"""The false alarm rates at which the band around a curve is found."""
NEAR = 1e-12
_CUTS_AT_ONCE = 48
_FEW_CASES_A_BLOCK = 16


@dataclass(frozen=True, eq=False)
class Draws:
    """One class's blocks in some resamples."""

    times: NDArray[Any]
    """How often each block (down) is drawn in each resample (across)."""
    is_out: NDArray[Any]
    """1 where a resample (down) lacks a block (across)."""

    @classmethod
    def of(cls, times: Ints, tables: Sequence[Flagged]) -> "Draws":
        """`times` is by resample and block. The sums are in single precision where that is exact."""
        is_small = all(
            each.dtype.kind == "u" and int(each[-1].max()) * each.shape[1] < 2**24 for each in tables
        )
        kind = np.float32 if is_small else np.float64
        return cls(times.T.astype(kind, order="C"), (times == 0).astype(kind))

    def sums(self, flagged: Flagged) -> NDArray[Any]:
        """The cases that each cut (across) flags in each resample (down)."""
        if flagged.dtype.kind != "u" or flagged[-1].max() > _FEW_CASES_A_BLOCK:
            return np.asarray(self.times.T @ flagged.T.astype(self.times.dtype))
        # Where blocks are small, only a few of them change over a short run of cuts.
        sums = np.zeros((len(flagged), self.times.shape[1]), self.times.dtype)
        for last in range(0, len(flagged) - 1, _CUTS_AT_ONCE):
            here = slice(last + 1, last + 1 + _CUTS_AT_ONCE)
            changed = np.flatnonzero(flagged[here][-1] != flagged[last])
            gains = flagged[here].take(changed, axis=1) - flagged[last, changed]
            np.add(gains.astype(sums.dtype) @ self.times[changed], sums[last], out=sums[here])
        return sums.T


@dataclass(frozen=True, eq=False)
class Picks:
    """One model's choice in each resample. The loss is infinite where no point meets the targets."""

    threshold: Floats
    loss: Floats
    rates: Floats
    """On all the cases: across, the tpr and the fpr. With costs from a column, both by amount follow."""
    unseen_rates: Floats
    band: tuple[Floats, Floats] | None
    """The lowest and highest recall at each of `BAND_RATES`."""

    @classmethod
    def joined(cls, batches: Sequence["Picks"]) -> "Picks":
        """The band is the first batch's."""
        return cls(
            threshold=np.concatenate([each.threshold for each in batches]),
            loss=np.concatenate([each.loss for each in batches]),
            rates=np.concatenate([each.rates for each in batches]),
            unseen_rates=np.concatenate([each.unseen_rates for each in batches]),
            band=batches[0].band,
        )


def pick(
    cuts: Floats, flagged: Sequence[Flagged], draws: Sequence[Draws], criterion: Criterion, *, has_band: bool
) -> Picks:
    """`flagged` has the positives and the negatives, and then both by amount if there are any."""
    thresholds = np.concatenate(([np.inf], cuts, cuts[-1:]))
    if not has_band:
        # A cut that flags no further positive is never the best.
        can_win = np.concatenate(([True], (flagged[0][1:-1] != flagged[0][:-2]).any(axis=1), [True]))
        thresholds = thresholds[can_win]
        flagged = [side[can_win] for side in flagged]
    sums = [own.sums(side) for own, side in zip(cycle(draws), flagged)]
    totals = [each[:, -1:].astype(np.float64) for each in sums]
    # A resample of groups may lack a class.
    rates = [each / np.where(total, total, 1) for each, total in zip(sums[:2], totals, strict=False)]
    rates += [
        _by_amount(place, flagged, sums[place], totals[place], totals[place - 2])
        for place in range(2, len(sums))
    ]
    chosen, least = _best_cuts(rates, criterion)

    distinct, places = np.unique(chosen, return_inverse=True)
    whole = []
    unseen = []
    for place, (own, side) in enumerate(zip(cycle(draws), flagged)):
        is_out = own.is_out
        cases = (is_out @ flagged[place % 2][-1].astype(is_out.dtype)).astype(np.float64)
        at_cut = np.einsum("rb,rb->r", is_out, side[distinct].astype(is_out.dtype)[places])
        if place < 2:
            rate = at_cut / np.maximum(cases, 1)
        else:
            rate = _by_amount(place, flagged, at_cut, is_out @ side[-1], cases)
        unseen.append(np.where(cases, rate, np.nan))
        whole.append(side[distinct].sum(axis=1)[places] / (side[-1].sum() or 1))
    return Picks(
        threshold=thresholds[chosen],
        loss=least,
        rates=np.column_stack(whole),
        unseen_rates=np.column_stack(unseen),
        band=_band(rates[0], rates[1]) if has_band else None,
    )


def _best_cuts(rates: Sequence[Floats], criterion: Criterion) -> tuple[Ints, Floats]:
    """Each resample's cut, and its loss."""
    tpr, fpr = rates[:2]
    caught, alarms = rates[-2:] if criterion.objective is Objective.COST else rates[:2]
    per_miss, per_alarm = _scaled(*criterion.error_weights)
    caught = per_miss * caught
    loss = criterion.loss(caught, per_miss - caught, per_alarm * alarms)
    for bound in criterion.bounds:
        up, across, most = _scaled(bound.up, bound.across, bound.most)
        loss[up * tpr + across * fpr - most > NEAR * (abs(up) * tpr + across * fpr)] = np.inf
    if criterion.needs_a_flag:
        loss[tpr == 0] = np.inf

    least = loss.min(axis=1, keepdims=True)
    is_level = loss <= least * (1 + NEAR)
    first, last = np.flatnonzero(is_level.any(axis=0))[[0, -1]]
    is_level, tpr, fpr = (each[:, first : last + 1] for each in (is_level, tpr, fpr))
    # Of the points at the least loss: the fewest false alarms, then the most hits, then the strictest cut.
    fewest = fpr[np.arange(len(loss)), is_level.argmax(axis=1), None]
    return first + np.where(is_level & (fpr == fewest), tpr, -1).argmax(axis=1), least[:, 0]


def _band(tpr: Floats, fpr: Floats) -> tuple[Floats, Floats]:
    # Laid end to end, the resamples' curves take one interpolation. Each runs on level to the next.
    offsets = 2.0 * np.arange(len(fpr))[:, None]
    across = np.hstack((fpr + offsets, offsets + 1.5))
    recalls = np.interp(BAND_RATES + offsets, across.ravel(), np.hstack((tpr, tpr[:, -1:])).ravel())
    low, high = np.quantile(recalls, (0.025, 0.975), axis=0)
    return low, high


def _by_amount(place: int, flagged: Sequence[Flagged], own: Floats, whole: Floats, cases: Floats) -> Floats:
    """The tpr or the fpr by amount among some cases, whose `whole` amount has `own` flagged.

    The errors are set against what as many cases amount to in the file, which is what they are priced at.
    Against the cases' own total, one large amount that is left out would swell all the others.
    """
    usual = cases * (flagged[place][-1].sum() / flagged[place - 2][-1].sum())
    usual = np.where(usual, usual, 1)
    return own / usual if place % 2 else 1 - (whole - own) / usual


def _scaled(*weights: Fraction) -> list[float]:
    largest = max(map(abs, weights)) or 1
    return [float(weight / largest) for weight in weights]
