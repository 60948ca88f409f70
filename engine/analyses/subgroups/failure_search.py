"""Where the current model fails: misses among the positives, and false alarms among the negatives."""

from collections.abc import Hashable
from dataclasses import replace

import numpy as np

from engine.analyses.rules.settings import Search
from engine.analyses.subgroups.tasks import Quest, candidates_beside
from engine.data.target import no_target
from engine.mining.population import Quality
from engine.mining.subgroup_search import Direction
from engine.project.project import Project


def failure_quests(project: Project) -> tuple[Quest, Quest] | None:
    """None without a model."""
    sample, dataset, model = project.sample, project.own_dataset, project.current_model
    if not (sample and dataset and model and model.scored and project.decision and project.decision.current):
        return None
    threshold, roles = project.decision.current.point.threshold, project.own_roles
    flags = model.scored.flags(threshold)
    group = project.plan.validation.group
    candidates = candidates_beside(
        dataset, no_target(dataset), (roles.label, roles.count), roles.model_columns, group
    )
    misses, alarms = (
        Quest(
            dataset,
            (model.curve, threshold, subject, roles, group),
            subject,
            np.where(rows, is_wrong, np.nan),
            True,
            sample.counts,
            candidates,
            roles.ignore_case,
            "are",
        )
        for subject, rows, is_wrong in (
            ("missed", sample.positive, ~flags),
            ("falsely flagged", sample.negative, flags),
        )
    )
    return misses, alarms


def failure_search(project: Project) -> Search:
    """With the columns and the depth of the Subgroups panel."""
    return replace(project.subgroups.search, measure=Quality.WRACC, direction=Direction.HIGHER)


def failure_groundwork(project: Project) -> Hashable:
    current = project.decision.current if project.decision and project.sample else None
    return current and (
        project.sample,
        current.contender.name,
        current.point.threshold,
        failure_search(project),
        project.plan.validation.group,
        project.resampling.seed,
    )
