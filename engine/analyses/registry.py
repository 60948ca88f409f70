"""Every analysis, in the order of the report."""

from engine.analyses import (
    calibration,
    certainty,
    contingency,
    curves,
    decision,
    losses,
    models,
    ranking,
    rows,
    scores,
    tree,
)
from engine.project.project import Project

ANALYSES = (
    decision.ANALYSIS,
    curves.ANALYSIS,
    certainty.ANALYSIS,
    contingency.ANALYSIS,
    scores.ANALYSIS,
    models.ANALYSIS,
    calibration.ANALYSIS,
    losses.ANALYSIS,
    ranking.ANALYSIS,
    tree.ANALYSIS,
    rows.ANALYSIS,
)
_OPTIONAL = (calibration.ANALYSIS, losses.ANALYSIS, ranking.ANALYSIS, tree.ANALYSIS)


def has_report(project: Project) -> bool:
    return (
        project.sample is not None
        or bool(project.tables)
        or any(each.in_report(project) for each in _OPTIONAL)
    )
