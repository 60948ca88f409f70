"""All that is kept of several models' predictions of some cases. Tallies of different cases add up."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.regression.cases import RegressionCases
from engine.arrays import Floats, Ints
from engine.evaluation.regression_errors import binned_sums, error_terms

MAX_WORST = 20


@dataclass(frozen=True, eq=False)
class Misses:
    """Some cases of each model, with its predictions of them and the size of its errors."""

    cases: Ints
    predicted: Floats
    sizes: Floats

    def __add__(self, other: "Misses") -> "Misses":
        both = Misses(
            np.hstack((self.cases, other.cases)),
            np.hstack((self.predicted, other.predicted)),
            np.hstack((self.sizes, other.sizes)),
        )
        return both.worst()

    def worst(self) -> "Misses":
        """From the worst down. Of equals, the first case."""
        order = np.lexsort((self.cases, -self.sizes))[:, :MAX_WORST]
        cases, predicted, sizes = (
            np.take_along_axis(each, order, 1) for each in (self.cases, self.predicted, self.sizes)
        )
        return Misses(cases.astype(np.int64), predicted.astype(np.float64), sizes.astype(np.float64))


@dataclass(frozen=True, eq=False)
class Tally:
    """Each array is by model, after the kind of sum where there are several."""

    errors: Floats
    """The sums of the three error terms, for each unit of evidence."""
    bins: Floats
    """As `binned_sums` gives them."""
    drawn: Floats
    """The predictions of the drawn cases, and 0 for those that are not among these."""
    misses: Misses

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.errors + other.errors,
            self.bins + other.bins,
            self.drawn + other.drawn,
            self.misses + other.misses,
        )


def error_sums(cases: RegressionCases, places: Ints, predicted: Floats) -> Floats:
    """The sums of the three error terms alone, by model."""
    terms = error_terms(predicted - cases.y[places], cases.weights[places])
    return np.array([each.sum(axis=1) for each in terms])


def tally(cases: RegressionCases, edges: Floats, places: Ints, predicted: Floats) -> Tally:
    """The tally of some judged cases. `edges` part each model's predictions into bins."""
    evidence = cases.holdout.evidence
    y = cases.y[places]
    weights = cases.weights[places]
    misses = predicted - y
    units = evidence.of_cases[places].astype(np.intp)
    errors = [
        [np.bincount(units, own, len(evidence.masses)) for own in each]
        for each in error_terms(misses, weights)
    ]
    drawn = np.zeros((len(predicted), len(cases.drawn)))
    is_drawn = cases.is_drawn[places]
    drawn[:, cases.drawn.searchsorted(places[is_drawn])] = predicted[:, is_drawn]
    sizes = np.abs(misses, out=misses)
    if cases.has_counts:  # A row is listed once.
        sizes[:, (places > 0) & (cases.used.rows_of(places) == cases.used.rows_of(places - 1))] = 0
    return Tally(
        np.array(errors, dtype=np.float64),
        binned_sums(predicted, y, weights, edges),
        drawn,
        _worst(places, predicted, sizes),
    )


def _worst(places: Ints, predicted: Floats, sizes: Floats) -> Misses:
    # The least of the worst in each of 20 stretches sets a floor, which spares a sort of them all.
    stretches = np.unique(np.arange(MAX_WORST) * len(places) // MAX_WORST)
    floors = np.maximum.reduceat(sizes, stretches, axis=1).min(axis=1)
    is_above = np.zeros(len(places), dtype=bool)
    for own, floor in zip(sizes, floors, strict=True):
        above = np.flatnonzero(own >= floor)
        is_above[above[np.argsort(-own[above], kind="stable")[:MAX_WORST]]] = True
    cases = np.tile(places[is_above], (len(sizes), 1))
    return Misses(cases, predicted[:, is_above], sizes[:, is_above]).worst()
