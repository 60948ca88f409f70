"""Some labelled rows, and all that a model's curve on them takes besides its scores."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.data.rows.row_costs import RowCosts
from engine.data.rows.row_facts import Masses
from engine.evaluation.curve import Curve, build_curve
from engine.evaluation.uncertainty.amounts import CostedCases
from engine.evaluation.uncertainty.design import Design
from engine.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class LabelledCases:
    """Every array is by row. A row that is no case is in neither mask."""

    positive: Mask
    negative: Mask
    masses: Masses
    groups: Ints | None
    costs: RowCosts | None
    unit: float
    """The mass of one case."""
    copies: tuple[Floats, Floats] | None = None
    """Where an engine's rows stand for many cases: how many, by their masses and by their amounts."""

    def take(self, rows: Ints) -> "LabelledCases":
        """Some of the rows, numbered from 0. A case weighs the same there, so parts add up to the whole."""
        values, counts, groups = (
            None if each is None else each[rows]
            for each in (self.masses.values, self.masses.counts, self.groups)
        )
        masses = Masses(values, counts, {}, self.masses.is_weighted)
        costs = self.costs and self.costs.take(rows)
        copies = self.copies and (self.copies[0][rows], self.copies[1][rows])
        return LabelledCases(
            self.positive[rows], self.negative[rows], masses, groups, costs, self.unit, copies
        )

    @cached_property
    def design(self) -> Design | None:
        """None if the cases are equal and independent."""
        if not self.masses.is_weighted and self.groups is None:
            return None
        return self._design

    @cached_property
    def _design(self) -> Design:
        design = Design.of(self.positive, self.negative, self.masses.values, self.groups)
        return replace(
            design, copies=self.copies and (self.copies[0][design.positive], self.copies[0][design.negative])
        )

    @cached_property
    def costed(self) -> CostedCases:
        """With an amount of 1 on every row, unless costs come from a column."""
        design = self._design
        positives, negatives = (
            np.ones(len(rows)) if self.costs is None else self.costs.amounts[rows] for rows in design.rows
        )
        counts = self.copies[1] if self.copies else self.masses.counts
        if counts is None or self.groups is not None:
            return CostedCases(design, (positives, negatives))
        copies = counts[design.positive].astype(np.float64), counts[design.negative].astype(np.float64)
        return CostedCases(design, (positives, negatives), copies)

    @cached_property
    def mean_amounts(self) -> tuple[Fraction, Fraction]:
        """Of a miss among the positives, and of a false alarm among the negatives."""
        if self.costs is None:
            return Fraction(1), Fraction(1)
        costs = self.costs
        miss, alarm = (
            int(costs.masses[rows].sum()) / costs.scale / (self.masses.total(rows) or 1)
            for rows in (self.positive, self.negative)
        )
        return miss, alarm

    def curve_of(
        self, scores: Floats, *, lower: bool, keeps_order: bool = False, progress: Progress = no_progress
    ) -> Curve:
        """A model's curve, with its curve by amount inside if costs come from a column."""
        curve = build_curve(
            scores,
            self.positive,
            self.negative,
            self.masses.values,
            lower=lower,
            keeps_order=keeps_order,
            progress=progress,
        )
        curve = replace(curve, unit=self.unit, kish=self._kish)
        if self.costs is None:
            return curve
        stakes = build_curve(
            scores, self.positive, self.negative, self._stakes, lower=lower, progress=progress
        )
        sizes = replace(self.costed.design, masses=self.costed.masses).effective_cases()
        unit = self.unit * float(self.costs.scale)
        return replace(curve, stakes=replace(stakes, unit=unit, kish=(max(sizes[0], 1), max(sizes[1], 1))))

    @cached_property
    def _kish(self) -> tuple[float, float] | None:
        return self.design.effective_cases() if self.design else None

    @cached_property
    def _stakes(self) -> Ints:
        """A class with nothing at stake here keeps its own masses, so that it still has rates."""
        assert self.costs is not None
        stakes = self.costs.masses
        for rows, mean in zip((self.positive, self.negative), self.mean_amounts, strict=True):
            if not mean:
                stakes = np.where(rows, 1 if self.masses.values is None else self.masses.values, stakes)
        return stakes
