"""The frame for each tab of the canvas."""

import numpy as np

from engine.analyses.curves.envelopes import BenefitFrame, CostFrame
from engine.analyses.curves.frames import Frame, PrevalenceFrame, RocFrame, rates_of
from engine.cache import weak_lru_cache
from engine.evaluation.curve import Curve
from engine.evaluation.thinning import whole_outline
from engine.project.decision import Candidate, Decision
from engine.project.project import Project
from engine.project.score_types import scale_of
from engine.project.settings.curves import CurveSettings, Space

_LIFT_FROM = 0.01
"""Lift among fewer cases than this share is mostly noise, and does not set the axis."""


def frame_for(project: Project, decision: Decision) -> Frame:
    """Needs both classes."""
    space = project.settings(CurveSettings).space
    prevalence = min(float(decision.costs.prevalence), 1 - 1e-12)  # As a float, it could round to 1.
    curves = [candidate.curve for candidate in decision.candidates]
    match space:
        case Space.COVERAGE:
            return RocFrame(space, decision.totals.neg, decision.totals.pos)
        case Space.PRECISION | Space.GAIN:
            return PrevalenceFrame(space, prevalence)
        case Space.LIFT:
            return PrevalenceFrame(
                space, prevalence, max([2.0, *(_highest_lift(c, prevalence) for c in curves)])
            )
        case Space.COST:
            return CostFrame(space)
        case Space.BENEFIT:
            return BenefitFrame(
                space,
                prevalence,
                bool(decision.models)
                and all(_is_probability(project, candidate) for candidate in decision.candidates),
            )
    return RocFrame(Space.ROC)


@weak_lru_cache(size=1)
def _highest_lift(curve: Curve, prevalence: float) -> float:
    fpr, tpr = rates_of(curve, whole_outline(curve))
    return float(np.max(tpr / np.maximum(prevalence * tpr + (1 - prevalence) * fpr, _LIFT_FROM)))


def _is_probability(project: Project, model: Candidate) -> bool:
    return (
        model.scored is not None and model.curve.sign > 0 and scale_of(project, model.scored).is_probability
    )
