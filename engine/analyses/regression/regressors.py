"""One model's errors and how sure they are, and several models compared."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.settings import Fit
from engine.arrays import Floats, Ints
from engine.evaluation.regression_errors import RegressionErrors
from engine.evaluation.uncertainty.intervals import Interval
from engine.evaluation.uncertainty.paired_losses import LossComparison, LossDifference, compare_losses
from engine.learning.regression.curve_fits import FittedCurve
from engine.learning.regression.linear_terms import LinearFit
from engine.progress import Progress, no_progress


@dataclass(frozen=True)
class ErrorIntervals:
    """The 95% intervals of a model's held-out errors, where it can have them."""

    rmse: Interval | None = None
    mae: Interval | None = None
    bias: Interval | None = None


@dataclass(frozen=True, eq=False)
class Regressor:
    """A fitted or an imported model of a number, with its errors."""

    name: str
    training: RegressionErrors | None
    """None for imported predictions."""
    validation: RegressionErrors | None
    """On the cases that are judged. None if it cannot be held out from them."""
    tuning: RegressionErrors | None
    """On the cases that choose between models. Without validation rows, those are the same."""
    intervals: ErrorIntervals
    losses: Floats | None
    """Its mean squared error in each unit of evidence."""
    drawn: Floats
    """Its predictions of the drawn cases: held out, if it has a validation."""
    means: tuple[Floats, Floats]
    """The mean prediction and the mean actual value, in bins of the prediction, over all judged cases."""
    worst: tuple[Ints, Floats]
    """The cases that it misses by most, from the worst, and its predictions of them."""
    model: FittedCurve | LinearFit | None = None
    fit: Fit | None = None


@dataclass(frozen=True, eq=False)
class Standings:
    """The models that have held-out errors, compared by their squared errors."""

    models: list[Regressor]
    comparison: LossComparison

    @property
    def leader(self) -> Regressor:
        return self.models[self.comparison.best]

    def among(self, places: list[int]) -> list[Regressor]:
        """The models at some of the comparison's places, from the least error."""
        return [self.models[n] for n in sorted(places, key=lambda n: self.comparison.means[n].value)]

    def gap(self, rival: Regressor) -> LossDifference:
        """Its MSE less the leader's."""
        return self.comparison.between(self.models.index(rival), self.comparison.best)


def best_of(regressors: Sequence[Regressor]) -> Regressor | None:
    """On the held-out cases that choose. Of equals, the first."""
    errors = {place: each.tuning.mse for place, each in enumerate(regressors) if each.tuning}
    return regressors[min(errors, key=errors.__getitem__)] if errors else None


def standings_of(
    cases: RegressionCases, regressors: Sequence[Regressor], progress: Progress = no_progress
) -> Standings | None:
    """None if no model has held-out errors."""
    if (best := best_of(regressors)) is None:
        return None
    # A fit that is slid onto another is one model, and no rival to itself.
    models = [each for each in dict.fromkeys(regressors) if each.losses is not None]
    losses = [each.losses for each in models if each.losses is not None]
    chosen = None if cases.choosing is None else models.index(best)
    return Standings(models, compare_losses(losses, cases.holdout.evidence.units, chosen, progress))
