"""A project's decision between two classes, as a result."""

from collections.abc import Callable, Iterable
from dataclasses import asdict

from engine.analyses.decision import decision as decision_analysis
from engine.analyses.decision.uncertainty import Uncertainty
from engine.analyses.scoring.calibration import bayes_cut
from engine.analyses.scoring.score_types import scale_for
from engine.commands.result import Json, as_float
from engine.commands.results import Evaluation, Recommendation
from engine.evaluation.areas import partial_auc
from engine.evaluation.calibration import brier_decomposition
from engine.evaluation.losses import mean_losses
from engine.evaluation.measures import MEASURES, in_live_use, precision_at
from engine.evaluation.ranking import pairs_of
from engine.evaluation.uncertainty.bootstrap import OutOfBagEstimate
from engine.evaluation.uncertainty.intervals import has_intervals
from engine.findings import Finding
from engine.project.decision import Candidate, Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings, ResamplingSettings


def evaluation_of(
    project: Project,
    uncertainty: Uncertainty,
    threshold: float | None,
    findings: Callable[[], Iterable[Finding]],
) -> Evaluation:
    """The figures of a project that has a decision. Each model's table is also given at `threshold`."""
    decision = project.decision
    evaluation_set = project.evaluation_set
    resampling = project.settings(ResamplingSettings)
    assert decision is not None
    finding = decision_analysis.present(project, uncertainty)
    costs = decision.costs
    names = [model.name for model in decision.models]
    return Evaluation(
        project=project,
        findings=findings,
        rows=evaluation_set.rows if evaluation_set else 0,
        left_out=evaluation_set.left_out if evaluation_set else 0,
        positive=evaluation_set.positive_class if evaluation_set else None,
        positives=decision.totals.pos,
        negatives=decision.totals.neg,
        cost_fn=float(costs.miss),
        cost_fp=float(costs.false_alarm),
        prevalence=float(costs.prevalence),
        chosen_by=decision.criterion.objective.value,
        targets={name: as_float(share) for name, share in asdict(decision.criterion.constraints).items()},
        resamples=resampling.resamples,
        seed=resampling.seed,
        models=[
            _model(project, uncertainty, decision, model, threshold)
            for model in decision.models or decision.tables
        ],
        recommended=_recommendation(decision, uncertainty),
        comparisons=[
            {
                "a": names[pair.first],
                "b": names[pair.second],
                "difference": pair.difference,
                "difference_ci": pair.interval,
                "z": pair.z,
                "p": pair.p,
                "p_holm": pair.p_holm,
            }
            for pair in (uncertainty.ranking.comparisons if uncertainty.ranking else ())
        ],
        cost_flagging_nobody=float(costs.of_nobody),
        cost_flagging_everybody=float(costs.of_everybody),
        verdict=" ".join([finding.headline, *finding.sentences, finding.out_of_bag]).strip(),
        notes=[*finding.notes, *finding.caveats, *([] if decision.best else finding.sentences)],
    )


def _recommendation(decision: Decision, uncertainty: Uncertainty) -> Recommendation:
    best = decision.best
    plateau = decision.plateau
    bootstrap = uncertainty.bootstrap_result.bootstrap if uncertainty.bootstrap_result else None
    return Recommendation(
        model=best.candidate.name if best else None,
        threshold=best.point.threshold if best else None,
        cost=as_float(best.cost) if best else None,
        beats_no_model=decision.beats_trivial,
        nearly_as_cheap=(plateau.strictest.threshold, plateau.loosest.threshold) if plateau else None,
        **_out_of_bag(bootstrap.out_of_bag if bootstrap else None),
    )


def _model(
    project: Project, uncertainty: Uncertainty, decision: Decision, model: Candidate, threshold: float | None
) -> Json:
    ranking = uncertainty.ranking
    bootstrap_result = uncertainty.bootstrap_result
    shown = project.settings(CurveSettings)
    position = (decision.models or decision.tables).index(model)
    intervals = ranking.auc_intervals[position] if ranking else None
    part = partial_auc(model.curve, *shown.false_alarm_rates) if shown.partial_auc else None
    own = bootstrap_result.of(model.name) if bootstrap_result else None
    return {
        "name": model.name,
        "lower_is_positive": model.curve.sign < 0,
        "auc": model.curve.auc,
        "auc_ci": intervals and intervals.delong,
        "auc_ci_logit": intervals and intervals.logit,
        "partial_auc": part and {"specificity": sorted(shown.specificities), **asdict(part)},
        "average_precision": ranking and ranking.average_precisions[position],
        "average_precision_live": bootstrap_result and bootstrap_result.live_average_precisions[position],
        "best": _point(project, decision, decision.best_of(model)),
        "at_threshold": None
        if threshold is None
        else _point(project, decision, decision.choice(model, model.curve.at(threshold))),
        "resampled": own
        and {**_out_of_bag(own.out_of_bag), "threshold_ci": own.thresholds, "wins": own.wins},
        **_score_figures(project, decision, model),
    }


def _out_of_bag(out_of_bag: OutOfBagEstimate | None) -> Json:
    return {
        "cost_out_of_bag": out_of_bag and out_of_bag.cost,
        "cost_ci": out_of_bag and out_of_bag.cost_interval,
        "recall_out_of_bag": out_of_bag and out_of_bag.recall,
        "fpr_out_of_bag": out_of_bag and out_of_bag.fpr,
    }


def _point(project: Project, decision: Decision, choice: OperatingPoint | None) -> Json | None:
    if choice is None:
        return None
    table = choice.point.table
    live = project.settings(CostSettings).prevalence
    measures = {measure.key: measure.of(table) for measure in MEASURES}
    in_use = [in_live_use(measure, live) for measure in MEASURES]
    return {
        "threshold": choice.point.threshold,
        **asdict(table),
        "recall": measures["recall"],
        "precision": precision_at(table, decision.costs.prevalence),
        "cost": choice.cost,
        "intervals": {
            m.key: m.interval(table) if has_intervals(table) else None for m in in_use if m.interval
        },
        "in_file": measures,
    }


def _score_figures(project: Project, decision: Decision, model: Candidate) -> Json:
    scale = scale_for(project, model)
    pairs = pairs_of(model.curve)
    losses = mean_losses(model.curve, scale).means if scale.has_margins else None
    card = brier_decomposition(model.curve, scale) if scale.is_probability else None
    return {
        "scores_are": scale.score_type.value,
        "boundary": scale.boundary,
        "ranking": {
            "error": pairs.error,
            "accuracy": pairs.accuracy,
            "pairs": pairs.total,
            "wrong_pairs": pairs.wrong,
            "tied_pairs": pairs.tied,
        },
        "losses": losses and {loss.key: mean for loss, mean in losses.items()},
        "calibration": card and {**asdict(card), "bayes_threshold": bayes_cut(decision, scale)},
    }
