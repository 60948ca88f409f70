"""A project's decision between two classes, as a result."""

from collections.abc import Callable, Iterable
from dataclasses import asdict
from fractions import Fraction

import numpy as np

from engine.analyses.decision import claims
from engine.analyses.decision import decision as decision_analysis
from engine.analyses.decision.current_rule import current_point
from engine.analyses.decision.money import money_of
from engine.analyses.decision.new_cases import on_unseen_groups
from engine.analyses.decision.uncertainty import Uncertainty
from engine.analyses.scoring.calibration import bayes_cut, line_of
from engine.analyses.scoring.score_types import scale_for
from engine.commands import in_use
from engine.commands.result import Json, as_float
from engine.commands.results.evaluation import Evaluation, Recommendation
from engine.evaluation.areas import partial_auc
from engine.evaluation.calibration import brier_decomposition
from engine.evaluation.contingency import Outcome
from engine.evaluation.costs import Costs, cheapest
from engine.evaluation.deciles import deciles, gini, kolmogorov_smirnov
from engine.evaluation.losses import mean_losses
from engine.evaluation.measures import MEASURES, in_live_use, precision_at
from engine.evaluation.net_benefit import net_benefit, rates_at_probabilities, shifted
from engine.evaluation.ranking import pairs_of
from engine.evaluation.score_scales import ScoreScale
from engine.evaluation.uncertainty.bootstrap import NewCases
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.findings import Finding
from engine.project.candidates import Candidate
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.rule_code import rule_code
from engine.project.score_types import live_odds_ratio
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings, CriterionSettings, ResamplingSettings
from engine.project.settings.use import Rule


def evaluation_of(
    project: Project,
    uncertainty: Uncertainty,
    threshold: float | None,
    findings: Callable[[], Iterable[Finding]],
    segments: Json | None = None,
    periods: list[Json] | None = None,
) -> Evaluation:
    """The figures of a project that has a decision. Each model's table is also given at `threshold`."""
    chosen = project
    project = project.on_test_rows
    decision = project.decision
    evaluation_set = project.evaluation_set
    resampling = project.settings(ResamplingSettings)
    assert decision is not None
    finding = decision_analysis.present(project, uncertainty)
    costs = decision.costs
    names = [model.name for model in decision.models]
    on_rows = CriterionSettings.confidence.set(project, None).decision or decision
    return Evaluation(
        project=chosen,
        findings=findings,
        rows=evaluation_set.rows if evaluation_set else 0,
        left_out=evaluation_set.left_out if evaluation_set else 0,
        positive=evaluation_set.positive_class if evaluation_set else None,
        positives=decision.totals.cases(decision.totals.pos),
        negatives=decision.totals.cases(decision.totals.neg),
        cost_fn=float(costs.miss),
        cost_fp=float(costs.false_alarm),
        cost_columns=dict(zip(("fn", "fp"), project.roles.cost_columns, strict=True)),
        volume=money_of(project, uncertainty).cases_a_month,
        current=_current(project, uncertainty, decision),
        segments=segments or {},
        periods=periods or [],
        prevalence=float(costs.prevalence),
        chosen_by=decision.criterion.objective.value,
        targets={name: as_float(share) for name, share in asdict(decision.criterion.constraints).items()},
        confidence=as_float(decision.confidence),
        resamples=resampling.resamples,
        seed=resampling.seed,
        models=[
            _model(project, uncertainty, on_rows, model, threshold)
            for model in decision.models or decision.tables
        ],
        recommended=_recommendation(chosen, uncertainty),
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
        verdict=" ".join(
            dict.fromkeys(
                filter(None, (finding.headline, finding.subhead, finding.out_of_bag, *finding.sentences))
            )
        ),
        notes=[*finding.notes, *finding.caveats, *([] if decision.best else finding.sentences)],
    )


def _recommendation(project: Project, uncertainty: Uncertainty) -> Recommendation:
    chosen = project.decision
    tested = project.on_test_rows.decision
    assert chosen is not None
    assert tested is not None
    best = None if chosen.is_unproven else tested.best
    plateau = chosen.plateau if best else None
    result = uncertainty.bootstrap_result if best else None
    figures = _out_of_bag(result.bootstrap.out_of_bag if result and result.bootstrap else None)
    if result and project.has_test_rows:
        on_test = _out_of_bag(result.on_test_rows.get(result.winner or ""))
        figures |= {key: on_test[key] for key in ("cost_ci", "recall_ci")}
    rivals = claims.rivals(result) if result else {}
    judged = project.data.evaluation_set
    chosen_on = None
    if best and chosen.best and judged and judged.validation:
        chosen_on = {"rows": judged.validation.rows, "cost": as_float(chosen.best.cost)}
    unseen_groups = None
    if best and judged and judged.unseen and (unseen := on_unseen_groups(project)) and unseen.best:
        fpr, recall = unseen.best.point.table.rates
        unseen_groups = {
            "rows": judged.unseen.rows,
            "cost": as_float(unseen.best.cost),
            "recall": recall,
            "fpr": fpr,
            "auc": unseen.best.candidate.curve.auc,
        }
    return Recommendation(
        model=best.candidate.name if best else None,
        threshold=best.point.threshold if best else None,
        cost=as_float(best.cost) if best else None,
        beats_no_model=claims.beats_no_model(project, uncertainty) is not False,
        nearly_as_cheap=(plateau.strictest.threshold, plateau.loosest.threshold) if plateau else None,
        told_apart=all(rivals.values()) if rivals else None,
        chosen_on=chosen_on,
        unseen_groups=unseen_groups,
        rule=asdict(rule_code(project, Rule(best.candidate.name, best.point.threshold)))
        if best and judged
        else None,
        changed_in=latest.name if (latest := uncertainty.standing.latest_of(chosen)) else None,
        **figures,
    )


def _net_benefit(project: Project, decision: Decision, model: Candidate) -> list[Json] | None:
    """A probability flags from each threshold probability. Any other score has its best threshold for it."""
    prevalence = decision.costs.prevalence
    chooser = model.other_curve or model.curve
    if not (decision.totals.has_both_classes and 0 < prevalence < 1):
        return None
    steps = [Fraction(step, 100) for step in range(1, 100)]
    at = np.array(steps, dtype=np.float64)
    if scale_for(project, model).is_probability:
        fpr, tpr = rates_at_probabilities(model.curve, shifted(at, 1 / live_odds_ratio(project)))
    else:
        points = (cheapest(chooser, Costs(1 - each, each, prevalence)).point for each in steps)
        fpr, tpr = np.array([model.curve.at(each.threshold).table.rates for each in points]).T
    values = net_benefit(fpr, tpr, at, float(prevalence))
    return [{"at": x, "value": value} for x, value in zip(at.tolist(), values.tolist(), strict=True)]


def _calibration(project: Project, model: Candidate, scale: ScoreScale) -> Json | None:
    if not (scale.is_probability and model.scored and project.evaluation_set):
        return None
    figures = {
        **asdict(brier_decomposition(model.curve, scale)),
        "bayes_threshold": bayes_cut(project, scale),
    }
    figures["certain_errors"] = model.curve.nobody.table.cases(figures["certain_errors"])
    for key, estimate in vars(line_of(model.scored, project.evaluation_set.design)).items():
        figures |= {key: estimate and estimate.value, f"{key}_ci": estimate and estimate.interval}
    return figures


def _model(
    project: Project, uncertainty: Uncertainty, on_rows: Decision, model: Candidate, threshold: float | None
) -> Json:
    """`on_rows` is the decision with no allowance for confidence."""
    decision = project.decision
    assert decision is not None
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
        "auc_bound": model.curve.auc_bound,
        "gini": gini(model.curve),
        "ks": kolmogorov_smirnov(model.curve),
        "deciles": _deciles(decision, model),
        "bands": in_use.bands_figures(project, uncertainty, decision, model),
        "auc_se": intervals and intervals.standard_error,
        "auc_ci": intervals and intervals.delong,
        "auc_ci_logit": intervals and intervals.logit,
        "partial_auc": part and {"specificity": sorted(shown.specificities), **asdict(part)},
        "average_precision": ranking and ranking.average_precisions[position],
        "average_precision_live": bootstrap_result and bootstrap_result.live_average_precisions[position],
        "best": _point(
            project,
            decision,
            on_rows.best_of(on_rows.models[position]) if on_rows.models else decision.best_of(model),
        ),
        "at_threshold": None
        if threshold is None
        else _point(project, decision, decision.choice(model, model.curve.at(threshold))),
        "resampled": own
        and {**_out_of_bag(own.out_of_bag), "threshold_ci": own.thresholds, "wins": own.wins},
        **_score_figures(project, decision, model),
    }


def _current(project: Project, uncertainty: Uncertainty, decision: Decision) -> Json | None:
    if (point := current_point(project, decision)) is None:
        return None
    figures = _point(project, decision, point) or {}
    return {"model": point.candidate.name, **figures, **in_use.switch_figures(project, uncertainty)}


def _deciles(decision: Decision, model: Candidate) -> list[Json]:
    """Each has all the cases from the top down to its threshold."""
    points = (
        deciles(model.curve, decision.costs.prevalence)
        if model.scored and decision.totals.has_both_classes
        else []
    )
    return [
        {
            "threshold": each.threshold,
            "tp": each.table.cases(each.table.tp),
            "fp": each.table.cases(each.table.fp),
        }
        for each in points
    ]


def _out_of_bag(out_of_bag: NewCases | None) -> Json:
    return {
        "cost_out_of_bag": out_of_bag and out_of_bag.cost,
        "cost_ci": out_of_bag and out_of_bag.cost_interval,
        "recall_ci": out_of_bag and out_of_bag.recall_interval,
        "recall_out_of_bag": out_of_bag and out_of_bag.recall,
        "fpr_out_of_bag": out_of_bag and out_of_bag.fpr,
    }


def _point(project: Project, decision: Decision, choice: OperatingPoint | None) -> Json | None:
    if choice is None:
        return None
    table = choice.point.table
    live = project.settings(CostSettings).prevalence
    measures = {measure.key: measure.of(table) for measure in MEASURES}
    rows = project.evaluation_set
    model = choice.candidate.scored
    sampled = model.sampled(choice.point, rows.design) if rows and model else SampledTable(table)
    as_used = [in_live_use(measure, live) for measure in MEASURES]
    return {
        "threshold": choice.point.threshold,
        **{each.value: table.cases(table[each]) for each in Outcome},
        "recall": measures["recall"],
        "precision": precision_at(table, decision.costs.prevalence),
        "cost": choice.cost,
        "intervals": {
            m.key: m.interval(sampled) if sampled.has_intervals else None for m in as_used if m.interval
        },
        "in_file": measures,
    }


def _score_figures(project: Project, decision: Decision, model: Candidate) -> Json:
    scale = scale_for(project, model)
    pairs = pairs_of(model.curve)
    losses = mean_losses(model.curve, scale).means if scale.has_margins else None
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
        "calibration": _calibration(project, model, scale),
        "net_benefit": _net_benefit(project, decision, model),
    }
