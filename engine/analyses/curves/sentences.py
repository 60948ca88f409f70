"""What each plot of the Curves panel says: its headline, and its caption for the report."""

import numpy as np

from engine.analyses.common import wording
from engine.analyses.curves.frames import Frame, RocFrame
from engine.analyses.curves.spaces import has_cost_line
from engine.analyses.decision.uncertainty import Uncertainty
from engine.evaluation.measures import precision_at
from engine.evaluation.net_benefit import net_benefit
from engine.formatting import fixed, format_number, percent, span, trimmed, truncate
from engine.project.candidates import Candidate
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.terms import term


def headline(project: Project, decision: Decision, frame: Frame, uncertainty: Uncertainty) -> str:
    """One line, on what this space is for."""
    settings = project.settings(CurveSettings)
    current = decision.current
    if current is None:
        return "Everything is hidden. Tick a name in the legend."
    if isinstance(frame, RocFrame) and settings.space is not Space.MEASURES:
        if any(frame.amounts):
            return _by_value(current)
        has_isometrics = settings.accuracy_lines or settings.average_recall_lines
        return _slopes(decision, frame) if has_isometrics else _ranking(project, decision, uncertainty)
    rule = wording.current_rule(project, current)
    positive, _ = wording.class_names(project.evaluation_set)
    prevalence = decision.costs.prevalence
    _, tpr = current.point.table.rates
    precision = precision_at(current.point.table, prevalence)
    match settings.space:
        case Space.GAIN:
            flagged = wording.share_flagged(current.point.table, prevalence)
            return f"Flagging {percent(flagged)} of all cases catches {percent(tpr)} of the {positive} ones."
        case Space.LIFT if precision is not None:
            lift = format_number(precision / prevalence)
            return f"A flagged case is {lift} times as likely to be {positive} as the average case."
        case Space.COST:
            return _cheapest(decision, current, rule)
        case Space.BENEFIT if decision.costs.miss and not decision.has_amounts:
            return _benefit(decision, current, rule)
    return f"With {rule}, {term('recall')} is {percent(tpr)} and {term('precision')} is {percent(precision)}."


def caption(project: Project, decision: Decision, frame: Frame) -> str:
    """How to read the plot."""
    point = " The dot is the rule in use." if decision.models else ""
    match frame.space:
        case Space.PRECISION:
            return (
                f"The {term('precision')} that each threshold gives for its {term('recall')}: "
                f"higher is better.{point}"
            )
        case Space.GAIN:
            return f"The share of positives that is caught by flagging the top-scoring share of cases.{point}"
        case Space.LIFT:
            return f"How much commoner positives are among the flagged cases than among all.{point}"
        case Space.COST:
            return "Each model's least cost, at every balance of costs and prevalence: lower is better."
        case Space.BENEFIT:
            return (
                "A model is worth using at the threshold probabilities where its net benefit is above "
                "both defaults."
            )
    line = " The straight line joins points of equal cost." if has_cost_line(project, decision) else ""
    return (
        f"The positives that each threshold catches, against its false alarms: top left is best.{point}{line}"
    )


def auc_interval(project: Project, uncertainty: Uncertainty, model: Candidate) -> str:
    """Empty on the validation rows, since the intervals are of the rows that judge."""
    judged = project.data.evaluation_set
    if not (uncertainty.ranking and judged and judged is project.evaluation_set and model.scored):
        return ""
    found = uncertainty.ranking.auc_intervals[judged.models.index(model.scored)]
    return span(found.logit or found.delong, fixed) if found else ""


def _ranking(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    best = decision.best
    if not decision.models:
        dominated = [each for each in decision.candidates if decision.dominators(each)]
        if not dominated:
            return "Each table is a point. Higher and further left is better."
        better, worse = (truncate(each.name) for each in (decision.dominators(dominated[0])[0], dominated[0]))
        return f"{better} dominates {worse}: it is no worse in either class."
    top = max(decision.candidates, key=lambda each: each.curve.auc or 0)
    name, auc = truncate(top.name), fixed(top.curve.auc)
    ends = auc_interval(project, uncertainty, top)
    interval = f" (95% interval {ends})" if ends else ""
    if len(decision.candidates) == 1:
        return f"{name} has an AUC of {auc}{interval or ', where chance has 0.5'}."
    if best is None or best.candidate == top or not decision.beats_trivial:
        return f"{name} has the highest AUC, {auc}{interval}."
    standing = "cheaper at your costs" if decision.is_by_cost else "better for your aim"
    standing = "the one chosen" if decision.is_fixed else standing
    return f"{name} has the highest AUC, {auc}, but {truncate(best.candidate.name)} is {standing}."


def _slopes(decision: Decision, frame: RocFrame) -> str:
    """Of the lines on which accuracy, average recall and cost are equal."""
    stretch = frame.height / frame.width
    slopes = {"accuracy": decision.totals.neg / decision.totals.pos, term("average recall"): 1.0}
    if decision.is_by_cost and decision.costs.slope is not None:
        slopes["cost"] = decision.costs.slope
    return (
        "Slopes: "
        + ", ".join(f"equal {name} {trimmed(slope * stretch)}" for name, slope in slopes.items())
        + "."
    )


def _by_value(current: OperatingPoint) -> str:
    fpr, tpr = current.point.table.rates
    return f"By value, the rule catches {percent(tpr)} of the positives and flags {percent(fpr)} of the rest."


def _cheapest(decision: Decision, current: OperatingPoint, rule: str) -> str:
    least, whom = wording.trivial_rules(decision.costs)[0]
    return (
        f"At your costs, {rule} costs {format_number(current.cost)} per case, "
        f"and flagging {whom} {format_number(least)}."
    )


def _benefit(decision: Decision, current: OperatingPoint, rule: str) -> str:
    costs = decision.costs
    at = min(float(costs.false_alarm / (costs.miss + costs.false_alarm)), 1 - 1e-12)
    benefit = net_benefit(*current.point.table.rates, np.array([at]), float(costs.prevalence))[0]
    return (
        f"At a threshold probability of {percent(at)}, {rule} has a net benefit of {format_number(benefit)}."
    )
