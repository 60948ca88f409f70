"""One model on a part of the rows. Segments, periods and a new file are all judged through this."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from engine.arrays import Ints
from engine.data.cases import LabelledCases
from engine.data.evaluation_set import ModelScores
from engine.evaluation.contingency import Contingency
from engine.evaluation.costs import Costs
from engine.evaluation.drift import Observed
from engine.evaluation.tally import Tally
from engine.evaluation.uncertainty.delong import auc_intervals, aucs_under_design
from engine.evaluation.uncertainty.design import kish
from engine.evaluation.uncertainty.intervals import MIN_CASES, Interval, Proportion
from engine.evaluation.uncertainty.sampled_table import SampledTable, Share
from engine.progress import Progress, no_progress
from engine.threads import in_parallel


@dataclass(frozen=True, eq=False)
class Slice:
    """Its scores are sorted once, so that any threshold is then a binary search."""

    name: str
    cases: LabelledCases
    model: ModelScores
    """By the slice's own rows."""
    unlabelled: Tally
    size: float
    """The effective number of cases, with or without a label."""
    mean_score: float | None
    """Of those with a label."""
    auc_interval: Interval | None

    @classmethod
    def of(cls, name: str, cases: LabelledCases, model: ModelScores, rows: Ints) -> "Slice":
        """`rows` must all have a score. Those that are not among the cases have no label."""
        own = cases.take(rows)
        scores = model.scores[rows]
        curve = own.curve_of(scores, lower=model.curve.sign < 0)
        masses = own.masses.values
        is_labelled = own.positive | own.negative
        unlabelled = Tally.of(
            curve.sign * scores[~is_labelled], None if masses is None else masses[~is_labelled]
        )
        with np.errstate(all="ignore"):
            weights = is_labelled if masses is None else is_labelled * masses
            mean = (
                float(np.where(is_labelled, scores, 0) @ weights / weights.sum()) if weights.any() else None
            )
        scored = replace(
            model, scores=scores, curve=curve, counted=None, costed=own.costed if own.costs else None
        )
        return cls(name, own, scored, unlabelled, _effective_size(own), mean, _auc_interval(scored, own))

    @property
    def totals(self) -> Contingency:
        return self.model.curve.nobody.table

    @property
    def mass(self) -> int:
        """Of all its rows, with or without a label."""
        return self.totals.total + self.unlabelled.total

    def sampled(self, threshold: float | None) -> SampledTable:
        """With groups, weights or amounts, it takes a pass over the rows."""
        return self.model.sampled(self.model.curve.at(threshold), self.cases.design)

    def at(self, threshold: float | None, sampled: SampledTable | None) -> "Assessment":
        """A threshold's figures. `sampled` says how sure they are, and may be of a threshold nearby."""
        table = self.model.curve.at(threshold).table
        cut = np.array([self.model.curve.sign * (threshold or 0)])
        unlabelled = 0 if threshold is None else int(self.unlabelled.at_least(cut)[0])
        return Assessment(self, table, sampled or SampledTable(table), table.flagged + unlabelled)

    def cases_in_bins(self, edges: Sequence[float]) -> tuple[float, ...]:
        """The effective cases between ascending edges, on the scale of the tallies."""
        curve = self.model.curve
        above = sum(
            each.above(np.array(edges)) for each in (curve.positives, curve.negatives, self.unlabelled)
        )
        return tuple((-np.diff([self.mass, *np.asarray(above), 0]) * (self.size / (self.mass or 1))).tolist())


@dataclass(frozen=True, eq=False)
class Assessment:
    """A fixed rule on a slice."""

    slice: Slice
    table: Contingency
    sampled: SampledTable
    flagged_mass: int
    """With the rows that have no label."""

    def proportion(self, share: Share) -> Proportion:
        """Some cells of the table out of others, as effective hits and cases."""
        hits, cases = share(self.table)
        then = share(self.sampled.table)[1]
        size = cases * (
            self.sampled.effective(share)[1] / then if then else self.slice.size / (self.slice.mass or 1)
        )
        return (size * hits / cases, size) if cases else (0, 0)

    @cached_property
    def recall(self) -> Proportion:
        return self.proportion(lambda table: (table.tp, table.pos))

    @cached_property
    def fpr(self) -> Proportion:
        return self.proportion(lambda table: (table.fp, table.neg))

    @cached_property
    def precision(self) -> Proportion:
        return self.proportion(lambda table: (table.tp, table.flagged))

    @cached_property
    def prevalence(self) -> Proportion:
        return self.proportion(lambda table: (table.pos, table.total))

    @cached_property
    def flagged(self) -> Proportion:
        """With the rows that have no label."""
        if not self.slice.unlabelled.total:
            return self.proportion(lambda table: (table.flagged, table.total))
        return self.slice.size * self.flagged_mass / self.slice.mass, self.slice.size

    def costs(self, whole: Costs, odds_ratio: float) -> Costs:
        """The costs at this slice's own prevalence and amounts, with its odds brought to live use."""
        positives = self.table.pos * Fraction(odds_ratio)
        prevalence = positives / ((positives + self.table.neg) or 1)
        return replace(whole, prevalence=prevalence, mean_amounts=self.slice.cases.mean_amounts)

    def cost(self, whole: Costs, odds_ratio: float) -> float | None:
        """Per case. None with no labels."""
        return float(self.costs(whole, odds_ratio).cost(self.table)) if self.table.total else None

    def cost_interval(self, whole: Costs, odds_ratio: float) -> Interval | None:
        """None if a class has too few cases."""
        if not self.sampled.has_intervals:
            return None
        return self.sampled.cost_interval(self.costs(whole, odds_ratio), self.table.at_stake.rates)

    def observed(self, edges: Sequence[float]) -> Observed:
        """What is watched for drift."""
        return Observed(self.recall, self.fpr, self.prevalence, self.flagged, self.slice.cases_in_bins(edges))


def slices_of(
    names: Sequence[str],
    parts: Sequence[Ints],
    cases: LabelledCases,
    model: ModelScores,
    progress: Progress = no_progress,
) -> tuple[Slice, ...]:
    """One for each name, of its rows."""
    named = zip(names, parts, strict=True)
    return tuple(in_parallel(lambda each: Slice.of(each[0], cases, model, each[1]), named, progress))


def _effective_size(cases: LabelledCases) -> float:
    masses = cases.masses
    if cases.groups is not None:
        return kish(
            np.bincount(np.unique(cases.groups, return_inverse=True)[1], masses.values).astype(np.float64)
        )
    if masses.values is None:
        return len(cases.positive)
    if cases.copies:
        return kish(masses.values.astype(np.float64), cases.copies[0])
    return kish(masses.values.astype(np.float64)) if masses.is_weighted else float(masses.values.sum())


def _auc_interval(model: ModelScores, cases: LabelledCases) -> Interval | None:
    if min(model.curve.effective_cases) < MIN_CASES:
        return None
    if cases.design:
        (found,), _ = aucs_under_design([model.curve], [model.scores], cases.design, no_progress)
    else:
        found = auc_intervals(model.curve)
    return (found.logit or found.delong) if found else None
