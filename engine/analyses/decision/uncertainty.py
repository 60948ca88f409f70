"""How sure a decision is: the bootstrap, and DeLong's intervals and tests."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from engine.analyses.decision.standing import Standing, UseRequest, standing_of, use_request
from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet
from engine.evaluation.areas import average_precision
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Criterion, Objective
from engine.evaluation.uncertainty.bootstrap import Bootstrap, BootstrapModel, NewCases, Resampled, bootstrap
from engine.evaluation.uncertainty.delong import (
    AucComparison,
    AucIntervals,
    auc_intervals,
    aucs_of_cases,
    aucs_under_design,
)
from engine.evaluation.uncertainty.fixed_rules import Lead, lead_of
from engine.progress import Progress, part
from engine.project.candidates import Candidate, candidates_in
from engine.project.decision import Decision, assess, decide
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, ResamplingSettings
from engine.threads import in_parallel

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
    confidence: Fraction | None


@dataclass(frozen=True, eq=False)
class BootstrapResult:
    """A bootstrap of the rows that choose, and what any test rows show, with the request that they answer."""

    request: BootstrapRequest
    winner: str | None
    entrants: tuple[str, ...]
    """The models that were resampled."""
    bootstrap: Bootstrap | None
    """None with no resamples, or with too few cases."""
    live_average_precisions: tuple[float | None, ...]
    units: float | None = None
    """With groups or weights, the effective size of the smaller class in the bootstrap."""
    on_test_rows: dict[str, NewCases] = field(default_factory=dict)
    """Each model's own best rule."""
    test_costs: Costs | None = None
    test_leads: dict[str, Lead] | None = None
    """The winner's lead over each other model, on the test rows."""

    def of(self, model: str) -> Resampled | None:
        """One model's resamples. None if it had none."""
        return (
            self.bootstrap.models[self.entrants.index(model)]
            if self.bootstrap and model in self.entrants
            else None
        )


@dataclass(frozen=True, eq=False)
class Uncertainty:
    """All that is known of how sure a decision is. It is empty until the first computation ends."""

    evaluation_set: EvaluationSet | None = None
    ranking: CurveStatistics | None = None
    bootstrap_result: BootstrapResult | None = None
    standing: Standing = field(default_factory=Standing)
    is_current: bool = True
    """If not, the bootstrap answers an earlier request, or there has been none."""


UncertaintyInputs = tuple[EvaluationSet, BootstrapRequest, UseRequest] | None


def uncertainty_inputs(project: Project) -> UncertaintyInputs:
    """The rows and what is asked of them. None without a model."""
    decision = project.on_validation_rows.decision
    if project.data.evaluation_set is None or decision is None:
        return None
    request = BootstrapRequest(
        criterion=decision.criterion,
        candidates=tuple(candidate.name for candidate in decision.candidates),
        live_prevalence=project.settings(CostSettings).prevalence,
        resampling=project.settings(ResamplingSettings),
        confidence=decision.confidence,
    )
    return project.data.evaluation_set, request, use_request(project)


def estimate_uncertainty(inputs: UncertaintyInputs, progress: Progress) -> Uncertainty:
    """Resamples the decision, compares the AUCs, and sets the best rule against what is in use."""
    if inputs is None:
        return Uncertainty()
    judged, request, use = inputs
    result = _resample(judged, request, progress=part(progress, 0, 0.55))
    ranking = _compare_curves(judged, progress=part(progress, 0.55, 0.9))
    chosen = _decided(judged, request)
    tested = assess(chosen, judged, request.live_prevalence) if judged.validation else chosen
    out_of_bag = result.bootstrap.out_of_bag if result.bootstrap and tested is chosen else None
    flattery = max(out_of_bag.cost - float(chosen.best.cost or 0), 0) if out_of_bag and chosen.best else 0
    return Uncertainty(
        judged, ranking, result, standing_of(judged, chosen, tested, use, flattery, part(progress, 0.9, 1))
    )


def _decided(judged: EvaluationSet, request: BootstrapRequest) -> Decision:
    hidden = frozenset(model.name for model in judged.models) - set(request.candidates)
    return decide(*candidates_in(judged, hidden, ()), request.criterion, None, request.confidence)


def outdated(project: Project, last: Uncertainty | None) -> Uncertainty:
    """What is left of the last estimate while the next is under way: nothing, if it was of other rows."""
    return replace(
        last if last and last.evaluation_set is project.data.evaluation_set else Uncertainty(),
        is_current=False,
    )


@weak_lru_cache(size=1)
def _compare_curves(evaluation_set: EvaluationSet, *, progress: Progress) -> CurveStatistics:
    curves = [model.curve for model in evaluation_set.models]
    scores = [model.scores for model in evaluation_set.paired.models]
    design = evaluation_set.paired.design
    precisions = in_parallel(lambda curve: average_precision(curve, None), curves, part(progress, 0, 0.2))
    rest = part(progress, 0.2, 1)
    if design is None:
        classes = evaluation_set.positive, evaluation_set.negative
        intervals, comparisons = aucs_of_cases(curves, scores, classes, evaluation_set.counts, rest)
    else:
        intervals, comparisons = aucs_under_design(curves, scores, design, rest)
        if evaluation_set.design is None:
            # Only the sample that pairs a source's models has weights.
            intervals = list(map(auc_intervals, curves))
    return CurveStatistics(tuple(intervals), tuple(precisions), tuple(comparisons))


@weak_lru_cache(size=1)
def _resample(judged: EvaluationSet, request: BootstrapRequest, *, progress: Progress) -> BootstrapResult:
    decision = _decided(judged, request)
    precisions = in_parallel(
        lambda model: average_precision(model.curve, request.live_prevalence),
        judged.models,
        part(progress, 0, 0),
    )
    entrants = [each for each in decision.candidates if each in decision.tightened or not decision.tightened]
    result = BootstrapResult(
        request=request,
        winner=decision.best.candidate.name if decision.best else None,
        entrants=tuple(each.name for each in entrants),
        bootstrap=_bootstrap(
            (judged.validation or judged).paired, decision, entrants, request.resampling, progress
        ),
        live_average_precisions=tuple(precisions),
        units=min(kish) if (kish := decision.models[0].curve.kish) else None,
    )
    if judged.validation is None or not judged.has_intervals:
        return result
    return _with_test_rows(result, judged.paired, assess(decision, judged, request.live_prevalence))


def _bootstrap(
    rows: EvaluationSet,
    decision: Decision,
    entrants: list[Candidate],
    resampling: ResamplingSettings,
    progress: Progress,
) -> Bootstrap | None:
    if not (entrants and resampling.resamples and rows.has_intervals):
        return None
    models = []
    for each in entrants:
        progress(0)
        model = rows.model(each.name)
        point = decision.optima[each].point if each in decision.optima else None
        sampled = model.sampled(point, rows.design) if point else None
        models.append(BootstrapModel(each.curve, model.scores, point, decision.criterion_of(each), sampled))
    winner = entrants.index(decision.best.candidate) if decision.best else None
    classes = rows.positive, rows.negative
    costed = rows.models[0].costed
    return bootstrap(
        models,
        classes,
        rows.counts,
        rows.design,
        winner,
        resampling.resamples,
        resampling.seed,
        progress,
        costed,
    )


def _with_test_rows(result: BootstrapResult, test: EvaluationSet, tested: Decision) -> BootstrapResult:
    points = {each.name: tested.optima[each].point for each in tested.candidates if each in tested.optima}
    figures = {
        name: NewCases.measured(test.model(name).sampled(point, test.design), tested.costs)
        for name, point in points.items()
    }
    result = replace(result, on_test_rows=figures, test_costs=tested.costs)
    # F1 is no sum over cases, so its models are told apart by the resamples.
    if result.winner is None or tested.criterion.objective is Objective.F1:
        return result
    flags = {name: test.model(name).flags(point.threshold) for name, point in points.items()}
    winner = flags.pop(result.winner)
    per_miss, per_alarm = map(float, tested.criterion.error_weights)
    classes = test.positive, test.negative
    design = test.design
    if tested.is_by_cost and (costed := test.models[0].costed) and all(test.mean_amounts):
        design = replace(costed.design, masses=costed.masses)
    losses = {name: tested.criterion.loss_of(point.table) for name, point in points.items()}
    gains = {
        name: float(own - losses[result.winner]) for name, own in losses.items() if test.models[0].counted
    }
    leads = {
        name: lead_of(winner, other, (per_miss, per_alarm), classes, test.counts, design, gains.get(name))
        for name, other in flags.items()
    }
    return replace(result, test_leads=leads)
