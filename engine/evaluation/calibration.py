"""How well probabilities match what happens.

The isotonic fit of the labels to the scores has one level for each edge of the ROC hull (Fawcett and
Niculescu-Mizil, 2007), so it is there already at any size.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve
from engine.evaluation.hull import upper_hull
from engine.evaluation.losses import weighted_sum
from engine.evaluation.score_scales import ScoreScale
from engine.evaluation.tally import Tally
from engine.progress import Progress, no_progress

BAND_DRAWS = 400
_BAND_GROUPS = 1000
_BAND_SHARES = (0.025, 0.975)


@dataclass(frozen=True, eq=False)
class Steps:
    """Runs of scores, ascending as the tallies hold them."""

    lowest: Floats
    highest: Floats
    cases: Ints
    positives: Ints

    @property
    def rates(self) -> Floats:
        return self.positives / self.cases

    def places(self, held: Floats) -> Ints:
        """The step that each score has reached, or the first."""
        return np.maximum(self.lowest.searchsorted(held, "right") - 1, 0)


@dataclass(frozen=True, eq=False)
class Bins:
    """The cases, the positives and the mean prediction in each bin."""

    cases: Ints
    positives: Ints
    predicted: Floats
    """The mean probability in each."""

    @property
    def observed(self) -> Floats:
        return self.positives / self.cases


@dataclass(frozen=True, eq=False)
class Band:
    """Where 95% of diagrams would lie, point by point, if the probabilities were right."""

    predicted: Floats
    low: Floats
    high: Floats


@dataclass(frozen=True)
class BrierDecomposition:
    """Squared error = miscalibration − discrimination + uncertainty (Dimitriadis and others, 2021)."""

    squared_error: float
    miscalibration: float
    discrimination: float
    uncertainty: float
    log_loss: float
    """In nats."""
    mean_probability: float
    certain_errors: int
    """Cases whose own class was given a probability of 0."""


@weak_lru_cache(size=1)
def isotonic(curve: Curve) -> Steps:
    """The rising step function nearest to the labels."""
    ends = []
    for tally, corners in ((curve.positives, curve.hull.tp), (curve.negatives, curve.hull.fp)):
        ranks = np.array(corners, dtype=np.int64)[::-1]
        cases = -np.diff(ranks)
        lowest = np.full(len(cases), np.inf)
        highest = np.full(len(cases), -np.inf)
        held = cases > 0
        lowest[held] = tally.ranked(ranks[:-1][held])
        highest[held] = tally.ranked(ranks[1:][held] + 1)
        ends.append((lowest, highest, cases))
    (low, high, positives), (other_low, other_high, negatives) = ends
    return Steps(np.minimum(low, other_low), np.maximum(high, other_high), positives + negatives, positives)


@weak_lru_cache(size=2)
def brier_decomposition(curve: Curve, scale: ScoreScale) -> BrierDecomposition:
    """The Brier score with its miscalibration, discrimination and uncertainty, and the log loss."""
    pos = curve.positives.total
    neg = curve.negatives.total
    total = pos + neg
    squares = 0.0
    logs = 0.0
    predicted = 0.0
    certain = 0.0
    for is_positive, tally in ((True, curve.positives), (False, curve.negatives)):
        for scores, cases in tally.blocks():
            # The scores are the probabilities of one class or the other, and 1 − p would round small ones.
            given = np.clip(scale.sign * scores, 0, 1)
            is_own = is_positive == (scale.sign > 0)
            with np.errstate(divide="ignore"):
                own_logs = np.log(given) if is_own else np.log1p(-given)
            squares += weighted_sum(np.square(given - is_own), cases)
            logs -= weighted_sum(own_logs, cases)
            predicted += weighted_sum(scale.probabilities(scores), cases)
            certain += weighted_sum(np.isinf(own_logs).astype(np.float64), cases)
    steps = isotonic(curve)
    recalibrated = float(np.sum(steps.positives * (1 - steps.rates))) / total
    error = squares / total
    uncertainty = pos * neg / total**2
    return BrierDecomposition(
        error,
        _beyond_rounding(error - recalibrated, error),
        _beyond_rounding(uncertainty - recalibrated, uncertainty),
        uncertainty,
        logs / total,
        predicted / total,
        round(certain),
    )


@weak_lru_cache(size=3)
def quantile_bins(curve: Curve, scale: ScoreScale, most: int) -> Bins:
    """Bins of nearly equal size. Tied scores share a bin, so there may be fewer than `most`."""
    tallies = curve.positives, curve.negatives
    total = sum(tally.total for tally in tallies)
    ranks = np.array([-(-total * place // most) for place in range(1, most + 1)])
    tops = np.unique(np.minimum(*(_reaching(tally, tallies, ranks) for tally in tallies)))
    positives, negatives = (np.diff(tally.total - tally.above(tops), prepend=0) for tally in tallies)
    sums = np.zeros(len(tops))
    for tally in tallies:
        weighted = tally.scores if tally.before is None else tally.scores * np.diff(tally.before)
        sums += [part.sum() for part in np.split(weighted, tally.scores.searchsorted(tops[:-1], "right"))]
    cases = positives + negatives
    return Bins(cases, positives, np.clip(scale.probabilities(sums / cases), 0, 1))


@weak_lru_cache(size=2)
def consistency_band(
    curve: Curve, scale: ScoreScale, bins: int | None, seed: int, *, progress: Progress = no_progress
) -> Band:
    """Draws the labels again from the probabilities themselves. With no `bins`, for the isotonic fit."""
    groups = quantile_bins(curve, scale, bins or _BAND_GROUPS)
    cases = groups.cases
    if curve.kish:
        worth = sum(curve.kish) / cases.sum()
        cases = np.maximum(1, np.round(cases * worth)).astype(np.int64)
    draws = np.random.default_rng(seed).binomial(cases, groups.predicted, (BAND_DRAWS, len(cases)))
    rates = draws / cases
    if not bins:
        for done, draw in enumerate(draws):
            progress(done / BAND_DRAWS)
            rates[done] = _pooled(cases, draw)
    low, high = np.quantile(rates, _BAND_SHARES, axis=0)
    return Band(groups.predicted, low, high)


def _pooled(cases: Ints, positives: Ints) -> Floats:
    """The isotonic rate of each group."""
    across, up = (np.append(0, np.cumsum(each[::-1])) for each in (cases, positives))
    corners = upper_hull(across, up)
    return np.repeat(np.diff(up[corners]) / np.diff(across[corners]), np.diff(corners))[::-1]


def _reaching(tally: Tally, tallies: tuple[Tally, Tally], ranks: Ints) -> Floats:
    """One class's least scores at or below which both classes together have `ranks` cases."""
    size = len(tally.scores)
    if not size:
        return np.full(len(ranks), np.inf)
    low = tally.bisected(
        lambda cuts: sum(each.total - each.above(cuts) for each in tallies) >= ranks, len(ranks)
    )
    return np.where(low < size, tally.scores[np.minimum(low, size - 1)], np.inf)


def _beyond_rounding(difference: float, whole: float) -> float:
    return difference if difference > 1e-13 * whole else 0.0
