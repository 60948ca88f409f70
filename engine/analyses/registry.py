"""Every analysis, in the order of the report."""

from engine.analyses import (
    calibration,
    certainty,
    class_decision,
    class_regression,
    class_table,
    clusters,
    codes,
    contingency,
    curves,
    decision,
    failures,
    losses,
    models,
    neighbours,
    ranking,
    regression,
    rows,
    rules,
    scores,
    subgroups,
    tree,
    variance,
)
from engine.project.project import Project

ANALYSES = (
    decision.ANALYSIS,
    curves.ANALYSIS,
    certainty.ANALYSIS,
    contingency.ANALYSIS,
    scores.ANALYSIS,
    failures.ANALYSIS,
    class_decision.ANALYSIS,
    class_table.ANALYSIS,
    codes.ANALYSIS,
    class_regression.ANALYSIS,
    models.ANALYSIS,
    calibration.ANALYSIS,
    losses.ANALYSIS,
    ranking.ANALYSIS,
    tree.ANALYSIS,
    rules.ANALYSIS,
    subgroups.ANALYSIS,
    regression.ANALYSIS,
    variance.ANALYSIS,
    neighbours.ANALYSIS,
    clusters.ANALYSIS,
    rows.ANALYSIS,
)


def has_report(project: Project) -> bool:
    """It takes no work, since the menus ask at every change."""
    return project not in (Project(), Project(project.dataset))
