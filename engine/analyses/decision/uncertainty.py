"""How sure a decision is: the bootstrap, and DeLong's intervals and tests."""

from dataclasses import dataclass, replace
from fractions import Fraction

from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet
from engine.evaluation.areas import average_precision
from engine.evaluation.criteria import Criterion
from engine.evaluation.uncertainty.bootstrap import Bootstrap, BootstrapModel, Resampled, bootstrap
from engine.evaluation.uncertainty.delong import AucComparison, AucIntervals, auc_intervals, compare_aucs
from engine.evaluation.uncertainty.intervals import has_intervals
from engine.progress import Progress, part
from engine.project.decision import candidates_in, decide
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, ResamplingSettings

RESAMPLING = "Resampling"


@dataclass(frozen=True, eq=False)
class CurveStatistics:
    """What holds for the models' curves, in their order, whatever the costs."""

    auc_intervals: tuple[AucIntervals | None, ...]
    average_precisions: tuple[float | None, ...]
    comparisons: tuple[AucComparison, ...]


@dataclass(frozen=True)
class BootstrapRequest:
    """All that a bootstrap depends on, beside the rows. A dragged threshold is no part of it."""

    criterion: Criterion
    candidates: tuple[str, ...]
    live_prevalence: Fraction | None
    resampling: ResamplingSettings


@dataclass(frozen=True, eq=False)
class BootstrapResult:
    """A bootstrap, with the request that it answers."""

    request: BootstrapRequest
    winner: str | None
    bootstrap: Bootstrap | None
    """None with no resamples, or with too few cases."""
    live_average_precisions: tuple[float | None, ...]

    def of(self, model: str) -> Resampled | None:
        """One model's resamples. None if it had none."""
        candidates = self.request.candidates
        return (
            self.bootstrap.models[candidates.index(model)] if self.bootstrap and model in candidates else None
        )


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """All that is known of how sure a decision is. It is empty until the first computation ends."""

    evaluation_set: EvaluationSet | None = None
    ranking: CurveStatistics | None = None
    bootstrap_result: BootstrapResult | None = None
    is_current: bool = True
    """If not, the bootstrap answers an earlier request, or there has been none."""


UncertaintyInputs = tuple[EvaluationSet, BootstrapRequest] | None


def uncertainty_inputs(project: Project) -> UncertaintyInputs:
    """The rows and what is asked of them. None without a model."""
    if project.evaluation_set is None or project.decision is None:
        return None
    candidates = tuple(candidate.name for candidate in project.decision.candidates)
    return project.evaluation_set, BootstrapRequest(
        project.decision.criterion,
        candidates,
        project.settings(CostSettings).prevalence,
        project.settings(ResamplingSettings),
    )


def estimate_uncertainty(inputs: UncertaintyInputs, progress: Progress) -> Uncertainty:
    """Resamples the decision, and compares the AUCs."""
    if inputs is None:
        return Uncertainty()
    evaluation_set, request = inputs
    bootstrap_result = _resample(evaluation_set, request, progress=part(progress, 0, 0.6))
    return Uncertainty(
        evaluation_set, _compare_curves(evaluation_set, progress=part(progress, 0.6, 1)), bootstrap_result
    )


def outdated(project: Project, last: Uncertainty | None) -> Uncertainty:
    """What is left of the last estimate while the next is under way: nothing, if it was of other rows."""
    return replace(
        last if last and last.evaluation_set is project.evaluation_set else Uncertainty(), is_current=False
    )


@weak_lru_cache(size=1)
def _compare_curves(evaluation_set: EvaluationSet, *, progress: Progress) -> CurveStatistics:
    curves = [model.curve for model in evaluation_set.models]
    intervals = []
    precisions = []
    for done, curve in enumerate(curves):
        progress(0.3 * done / len(curves))
        intervals.append(auc_intervals(curve))
        precisions.append(average_precision(curve, None))
    scores = [model.scores for model in evaluation_set.models]
    comparisons = compare_aucs(
        curves,
        scores,
        evaluation_set.positive,
        evaluation_set.negative,
        evaluation_set.counts,
        part(progress, 0.3, 1),
    )
    return CurveStatistics(tuple(intervals), tuple(precisions), tuple(comparisons))


@weak_lru_cache(size=1)
def _resample(
    evaluation_set: EvaluationSet, request: BootstrapRequest, *, progress: Progress
) -> BootstrapResult:
    hidden = frozenset(model.name for model in evaluation_set.models) - set(request.candidates)
    decision = decide(*candidates_in(evaluation_set, hidden, ()), request.criterion, None)
    resampling = request.resampling
    best = decision.best
    precisions = []
    for model in evaluation_set.models:
        progress(0)
        precisions.append(average_precision(model.curve, request.live_prevalence))
    models = [
        BootstrapModel(
            candidate.curve,
            candidate.scored.scores,
            optimum.point if (optimum := decision.optima.get(candidate)) else None,
        )
        for candidate in decision.candidates
        if candidate.scored
    ]
    resampled = None
    if models and resampling.resamples and has_intervals(evaluation_set.totals):
        winner = decision.candidates.index(best.candidate) if best else None
        classes = evaluation_set.positive, evaluation_set.negative
        resampled = bootstrap(
            models,
            classes,
            evaluation_set.counts,
            request.criterion,
            winner,
            resampling.resamples,
            resampling.seed,
            progress,
        )
    return BootstrapResult(request, best.candidate.name if best else None, resampled, tuple(precisions))
