"""The frame for each tab of the canvas."""

import math
from dataclasses import replace
from weakref import ref

import numpy as np

from engine.analyses.common.many_models import (
    drawn_models,
)
from engine.analyses.curves.envelopes import BenefitFrame, CostFrame
from engine.analyses.curves.frames import Frame, PrevalenceFrame, RocFrame, rates_of
from engine.analyses.curves.settings import OverlaySettings
from engine.analyses.decision.threshold_line import as_typed_point
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve
from engine.evaluation.thinning import whole_outline
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.score_types import live_odds_ratio, scale_of
from engine.project.settings.curves import CurveSettings, Space

_LIFT_FROM = 0.01
"""Lift among fewer cases than this share is mostly noise, and does not set the axis."""


def is_by_amount(project: Project) -> bool:
    """Whether each row is weighed by its cost, so that lines of equal cost are straight."""
    settings = project.settings(CurveSettings)
    has_amounts = project.decision is not None and project.decision.has_amounts
    return has_amounts and (
        settings.space is Space.COST or (settings.space is Space.ROC and settings.by_amount)
    )


def plotted_decision(project: Project) -> Decision | None:
    """The decision as its space draws it."""
    return project.decision.by_amount if project.decision and is_by_amount(project) else project.decision


def has_cost_line(project: Project, decision: Decision) -> bool:
    """Unless the rows are weighed by their costs, points of equal cost lie on no line."""
    return OverlaySettings.cost_line.get(project) and decision.is_by_cost and not decision.has_amounts


def frame_for(project: Project, decision: Decision) -> Frame:
    """Needs both classes."""
    space = project.settings(CurveSettings).space
    prevalence = min(float(decision.costs.prevalence), 1 - 1e-12)  # As a float, it could round to 1.
    curves = [each.curve for each in drawn_models(decision) or decision.candidates]
    match space:
        case Space.COVERAGE:
            return RocFrame(
                space, decision.totals.cases(decision.totals.neg), decision.totals.cases(decision.totals.pos)
            )
        case Space.PRECISION | Space.GAIN:
            return PrevalenceFrame(space, prevalence)
        case Space.LIFT:
            return PrevalenceFrame(
                space, prevalence, max([2.0, *(_highest_lift(c, prevalence) for c in curves)])
            )
        case Space.COST:
            return CostFrame(space)
        case Space.BENEFIT:
            return _benefit_frame(project, decision, prevalence)
    return RocFrame(Space.ROC, amounts=project.roles.cost_columns if is_by_amount(project) else (None, None))


@weak_lru_cache(size=1)
def _highest_lift(curve: Curve, prevalence: float) -> float:
    fpr, tpr = rates_of(curve, whole_outline(curve))
    return float(np.max(tpr / np.maximum(prevalence * tpr + (1 - prevalence) * fpr, _LIFT_FROM)))


def _benefit_frame(project: Project, decision: Decision, prevalence: float) -> BenefitFrame:
    """Its axes reach as far as the curves and the operating point do."""
    drawn = drawn_models(decision)
    probabilities = [each for each in drawn if each.scored and scale_of(project, each.scored).is_probability]
    chosen_on = tuple(
        (ref(each.curve), ref(each.other_curve))
        for each in drawn
        if decision.is_fixed and each.other_curve and each not in probabilities
    )
    frame = BenefitFrame(
        Space.BENEFIT,
        prevalence,
        frozenset(ref(each.curve) for each in probabilities),
        chosen_on,
        live_odds_ratio(project),
    )
    current = decision.current
    lowest = [0.0]
    if current and current.candidate in probabilities and current.point.threshold is not None:
        point = as_typed_point(project, current)
        frame = replace(frame, reaches=frame.threshold_probability(current.candidate.curve, point))
        lowest.append(frame.place(current.candidate.curve, point, 0)[1])
    lowest += [
        max(frame.trace(each.curve, None)[1].min(), -prevalence) for each in drawn or decision.candidates
    ]
    # In steps, so that the axis stands still through most of a drag.
    return replace(frame, depth=max(1, math.ceil(-10 * min(lowest) / prevalence)) / 10)
