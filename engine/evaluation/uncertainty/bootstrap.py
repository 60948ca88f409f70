"""The decision, made again on resamples of whole groups or within each class, paired across models."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Criterion
from engine.evaluation.curve import Curve, Point
from engine.evaluation.uncertainty.amounts import CostedCases
from engine.evaluation.uncertainty.blocks import (
    Flagged,
    ScoreBins,
    bins_of,
    candidate_cuts,
    distinct_rows,
    flagged_around_counts,
    flagged_by_block,
    flagged_by_unit,
)
from engine.evaluation.uncertainty.design import Design
from engine.evaluation.uncertainty.intervals import Interval, Z, deviate, wilson
from engine.evaluation.uncertainty.picks import NEAR, Draws, Picks, pick
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.progress import Progress, no_progress, part
from engine.threads import in_parallel

_DRAWN_AT_ONCE = 250
_AT_ONCE = 500
"""The first so many resamples also give the band, which is only drawn."""
_OUT_OF_BAG_WEIGHT = 0.8


@dataclass(frozen=True)
class BootstrapModel:
    """A model to resample: its curve, its scores by row, and its best point."""

    curve: Curve
    scores: Floats
    best: Point | None
    """On all the rows. None if it meets the targets nowhere."""
    criterion: Criterion
    """Its own, since confidence tightens each model's targets."""
    sampled: SampledTable | None
    """The table at `best`."""


@dataclass(frozen=True)
class NewCases:
    """What to expect of a rule on new cases: out of bag, or as measured on test rows."""

    recall: float
    fpr: float
    cost: float
    cost_interval: Interval
    recall_interval: Interval | None

    @classmethod
    def measured(cls, sampled: SampledTable, costs: Costs) -> "NewCases":
        """The figures of a rule that was fixed before these rows were seen."""
        fpr, tpr = sampled.table.rates
        cost = costs.cost_at(*sampled.table.at_stake.rates)
        return cls(tpr, fpr, cost, sampled.cost_interval(costs), wilson(*sampled.recall))

    @property
    def cost_error(self) -> float:
        """About one standard error of the cost."""
        low, high = self.cost_interval
        return (high - low) / (2 * Z)


@dataclass(frozen=True, eq=False)
class Resampled:
    """What the resamples show of one model."""

    out_of_bag: NewCases | None
    thresholds: Interval | None
    """On the user's scale. Flagging nobody is the infinity at the strict end."""
    wins: float
    """The share of resamples in which it is best. A tie is shared."""
    beats: tuple[float, ...]
    """The share in which it is strictly better than each model."""
    leads: tuple[float, ...]
    """Its mean lead over each model, in the resamples' standard deviations of that lead."""
    meets_targets: float
    band: tuple[Floats, Floats]
    """The lowest and highest recall at each of `BAND_RATES`."""


@dataclass(frozen=True)
class Bootstrap:
    """What the resamples show of each model, and of choosing among them."""

    models: tuple[Resampled, ...]
    out_of_bag: NewCases | None
    """For the whole choice, of the model as well as its threshold."""


def bootstrap(
    entrants: Sequence[BootstrapModel],
    classes: tuple[Mask, Mask],
    counts: Ints | None,
    design: Design | None,
    winner: int | None,
    resamples: int,
    seed: int,
    progress: Progress = no_progress,
    costed: CostedCases | None = None,
) -> Bootstrap:
    """`classes` marks the positive and the negative rows, and `winner` is the best entrant on all of them."""
    random = np.random.default_rng(seed)
    design = costed.design if costed else design
    cuts = [candidate_cuts(each.curve, each.best or each.curve.nobody) for each in entrants]
    flagged = _tables(entrants, cuts, classes, counts, design, costed, random, part(progress, 0, 0.5))

    def batch(done: int) -> list[Picks]:
        size = min(_AT_ONCE, resamples - done)
        times = [
            [_draws(random, min(_DRAWN_AT_ONCE, size - start), side[0].shape[1]) for side in flagged[:2]]
            for start in range(0, size, _DRAWN_AT_ONCE)
        ]
        draws = [
            Draws.of(np.vstack(own), side)
            for own, side in zip(zip(*times, strict=True), flagged, strict=False)
        ]
        if design and design.groups:
            draws[1] = draws[0]

        def picks_of(model: int) -> Picks:
            tables = [side[model] for side in flagged]
            return pick(cuts[model], tables, draws, entrants[model].criterion, has_band=not done)

        step = part(progress, 0.5 + 0.5 * done / resamples, 0.5 + 0.5 * (done + size) / resamples)
        return in_parallel(picks_of, range(len(entrants)), step)

    picks = list(map(Picks.joined, zip(*map(batch, range(0, resamples, _AT_ONCE)), strict=True)))
    losses = np.array([own.loss for own in picks])
    wins = np.isfinite(losses) & (losses <= losses.min(axis=0) * (1 + NEAR))
    shares = wins / np.maximum(wins.sum(axis=0), 1)
    models = []
    for model, own, share in zip(entrants, picks, shares, strict=True):
        progress(1)
        models.append(_resampled(model, own, losses, share))
    return Bootstrap(tuple(models), None if winner is None else _out_of_bag(entrants[winner], picks, shares))


def _tables(
    entrants: Sequence[BootstrapModel],
    cuts: Sequence[Floats],
    classes: tuple[Mask, Mask],
    counts: Ints | None,
    design: Design | None,
    costed: CostedCases | None,
    random: "np.random.Generator",
    progress: Progress,
) -> list[list[Flagged]]:
    """By class and then by model. With costs from a column, both classes by amount follow."""
    sizes = list(map(len, cuts))
    rows = design.rows if design else [each if counts is None else each & (counts > 0) for each in classes]

    def bins_in(side: int) -> list[ScoreBins]:
        def of_model(model: int) -> ScoreBins:
            return bins_of(
                entrants[model].curve.ordered(side, entrants[model].scores, rows[side]), cuts[model]
            )

        return in_parallel(of_model, range(len(entrants)), part(progress, 0, 0))

    rest = part(progress, 0.5, 0.5)
    if design is None:
        distinct = in_parallel(
            lambda side: distinct_rows(bins_in(side), sizes, None if counts is None else counts[rows[side]]),
            (0, 1),
        )
        return [flagged_by_block(cells, cases, sizes, random, rest) for cells, cases in distinct]
    bins = bins_in(0), bins_in(1)
    weighings = [design.masses, costed.masses] if costed else [design.masses]
    if design.copies is None:
        return flagged_by_unit(bins, sizes, design, weighings, random, rest)
    curves = [[each.curve for each in entrants], [each.curve.stakes or each.curve for each in entrants]]
    return flagged_around_counts(bins, cuts, curves, design, weighings, random, rest)


def _draws(random: "np.random.Generator", resamples: int, blocks: int) -> Ints:
    """How often each resample draws each block."""
    drawn = random.integers(blocks, size=(resamples, blocks)) + np.arange(resamples)[:, None] * blocks
    return np.bincount(drawn.ravel(), minlength=resamples * blocks).reshape(resamples, -1)


def _resampled(model: BootstrapModel, own: Picks, losses: Floats, share: Floats) -> Resampled:
    """`losses` are every model's (down) in each resample (across)."""
    assert own.band is not None
    is_met = np.isfinite(own.loss)
    thresholds = None
    if model.best and is_met.any():
        ends = np.quantile(own.threshold[is_met], (0.025, 0.975), method="inverted_cdf") * model.curve.sign
        thresholds = float(ends.min()) + 0.0, float(ends.max()) + 0.0
    return Resampled(
        out_of_bag=_out_of_bag(model, [own], is_met[None].astype(np.float64)),
        thresholds=thresholds,
        wins=float(share.mean()),
        beats=tuple(np.mean(own.loss * (1 + NEAR) < losses, axis=1).tolist()),
        leads=_leads(own.loss, losses),
        meets_targets=float(is_met.mean()),
        band=own.band,
    )


def _out_of_bag(model: BootstrapModel, picks: Sequence[Picks], shares: Floats) -> NewCases | None:
    """The rows that chose a threshold flatter it, and a resample's fewer distinct rows undersell it.

    The interval is centred between the two. Efron's weight of 0.632 covered too often at a high AUC.
    Under another goal the resamples' thresholds scatter, and their mean rates say little of the best's.
    It then takes only their flattery: how each does out of bag, less how it does on all the cases.
    """
    if model.sampled is None:
        return None
    table = model.sampled.table
    criterion = model.criterion
    rates: list[float] = []
    corrected: list[float] = []
    own_rates = (*table.rates[::-1], *table.at_stake.rates[::-1])[: picks[0].rates.shape[1]]
    for place, here in enumerate(own_rates):
        unseen, whole = np.stack([(own.unseen_rates[:, place], own.rates[:, place]) for own in picks], axis=1)
        weights = np.where(np.isnan(unseen), 0, shares)
        if not weights.any():
            return None
        flattery = unseen - whole if table.flagged and table.passed else np.zeros_like(unseen)
        expected = unseen if criterion.is_plain_cost else here + flattery
        for found, values in ((rates, expected), (corrected, here + flattery)):
            found.append(float(np.clip(np.average(np.nan_to_num(values), weights=weights), 0, 1)))
    tpr, fpr = rates[:2]
    caught, alarms = rates[-2:]
    weight = _OUT_OF_BAG_WEIGHT if criterion.is_plain_cost else 1
    own_caught, own_alarms = own_rates[-2:]
    centre = own_alarms + weight * (alarms - own_alarms), own_caught + weight * (caught - own_caught)
    # The resamples' thresholds cost alike but differ in recall, so only their flattery bears on this one's.
    positives = model.sampled.recall[1]
    return NewCases(
        recall=tpr,
        fpr=fpr,
        cost=criterion.costs.cost_at(alarms, caught),
        cost_interval=model.sampled.cost_interval(criterion.costs, centre),
        recall_interval=wilson(corrected[0] * positives, positives),
    )


def _leads(loss: Floats, others: Floats) -> tuple[float, ...]:
    """Over the resamples in which both models meet the targets."""
    with np.errstate(invalid="ignore"):
        gaps = others - loss
    is_unmet = ~np.isfinite(gaps)
    sizes = len(loss) - np.count_nonzero(is_unmet, axis=1)
    gaps[is_unmet] = 0
    means = gaps.sum(axis=1) / np.maximum(sizes, 1)
    gaps -= means[:, None]
    gaps[is_unmet] = 0
    spreads = np.sqrt(np.einsum("mr,mr->m", gaps, gaps) / np.maximum(sizes, 1))
    alone = math.inf if np.isfinite(loss).any() else 0.0
    return tuple(
        deviate(mean, spread) if size else alone
        for mean, spread, size in zip(means.tolist(), spreads.tolist(), sizes, strict=True)
    )
