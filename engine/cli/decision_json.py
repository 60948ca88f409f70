"""A project's decision as the values of its JSON. docs/command-line.md describes the keys."""

from dataclasses import asdict

from engine.analyses.decision import decision as decision_analysis
from engine.cli.output import Json
from engine.cli.scores_json import scores_json
from engine.evaluation.areas import partial_auc
from engine.evaluation.measures import MEASURES, in_live_use, precision_at
from engine.evaluation.uncertainty.bootstrap import Outlook
from engine.evaluation.uncertainty.intervals import has_intervals
from engine.project.decision import Choice, Contender, Decision
from engine.project.project import Project


def decision_json(project: Project, threshold: float | None) -> Json:
    """The project needs its evidence attached."""
    made, sample, evidence = project.decision, project.sample, project.evidence
    finding = decision_analysis.analyse(project)
    assert made is not None
    best, bootstrap = made.best, evidence.answer.bootstrap if evidence.answer else None
    names = [model.name for model in made.models]
    return {
        "rows": sample.rows if sample else 0,
        "left_out": sample.left_out if sample else 0,
        "positive": sample.positive_class if sample else None,
        "positives": made.totals.pos,
        "negatives": made.totals.neg,
        "cost_fn": made.prices.miss,
        "cost_fp": made.prices.false_alarm,
        "prevalence": made.prices.prevalence,
        "chosen_by": made.goal.aim.value,
        "targets": asdict(made.goal.targets),
        **asdict(project.resampling),
        "models": [_model(project, made, model, threshold) for model in made.models or made.tables],
        "recommended": {
            "model": best.contender.name if best else None,
            "threshold": best.point.threshold if best else None,
            "cost": best.cost if best else None,
            "beats_no_model": made.beats_trivial,
            **_outlook(bootstrap.outlook if bootstrap else None),
            "nearly_as_cheap": made.plateau
            and [made.plateau.strictest.threshold, made.plateau.loosest.threshold],
        },
        "comparisons": [
            {
                "a": names[pair.first],
                "b": names[pair.second],
                "difference": pair.difference,
                "difference_ci": pair.interval,
                "z": pair.z,
                "p": pair.p,
                "p_holm": pair.p_holm,
            }
            for pair in (evidence.ranking.comparisons if evidence.ranking else ())
        ],
        "cost_flagging_nobody": made.prices.of_nobody,
        "cost_flagging_everybody": made.prices.of_everybody,
        "verdict": " ".join([finding.headline, *finding.sentences, finding.outlook]).strip(),
        "notes": [*finding.notes, *finding.doubts, *([] if best else finding.sentences)],
    }


def _model(project: Project, made: Decision, model: Contender, threshold: float | None) -> Json:
    ranking, answer, shown = project.evidence.ranking, project.evidence.answer, project.canvas
    position = (made.models or made.tables).index(model)
    intervals = ranking.auc_intervals[position] if ranking else None
    part = partial_auc(model.curve, *shown.false_alarm_rates) if shown.partial_auc else None
    own = answer.of(model.name) if answer else None
    return {
        "name": model.name,
        "lower_is_positive": model.curve.sign < 0,
        "auc": model.curve.auc,
        "auc_ci": intervals and intervals.delong,
        "auc_ci_logit": intervals and intervals.logit,
        "partial_auc": part and {"specificity": sorted(shown.specificities), **asdict(part)},
        "average_precision": ranking and ranking.average_precisions[position],
        "average_precision_live": answer and answer.live_average_precisions[position],
        "best": _point(project, made, made.best_of(model)),
        "at_threshold": None
        if threshold is None
        else _point(project, made, made.choice(model, model.curve.at(threshold))),
        "resampled": own and {**_outlook(own.outlook), "threshold_ci": own.thresholds, "wins": own.wins},
        **scores_json(project, made, model),
    }


def _outlook(outlook: Outlook | None) -> Json:
    return {
        "cost_out_of_bag": outlook and outlook.cost,
        "cost_ci": outlook and outlook.cost_interval,
        "recall_out_of_bag": outlook and outlook.recall,
        "fpr_out_of_bag": outlook and outlook.fpr,
    }


def _point(project: Project, made: Decision, choice: Choice | None) -> Json | None:
    if choice is None:
        return None
    table, live = choice.point.table, project.stakes.prevalence
    measures = {measure.key: measure.of(table) for measure in MEASURES}
    in_use = [in_live_use(measure, live) for measure in MEASURES]
    return {
        "threshold": choice.point.threshold,
        **asdict(table),
        "recall": measures["recall"],
        "precision": precision_at(table, made.prices.prevalence),
        "cost": choice.cost,
        "intervals": {
            m.key: m.interval(table) if has_intervals(table) else None for m in in_use if m.interval
        },
        "in_file": measures,
    }
