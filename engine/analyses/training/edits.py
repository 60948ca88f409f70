"""The quick edits of the Learn workspace."""

from dataclasses import replace
from typing import Any

from engine.analyses.tree.computation import with_tree_view
from engine.data.column_profiles import Candidate
from engine.learning.classification.learners import Learner
from engine.project.project import Project
from engine.project.settings.training import Tuning


def switch_learner(project: Project, learner: Learner) -> Project:
    return set_plan("learners", project, project.plan.learners ^ {learner})


def tune(learner: Learner, key: str, project: Project, value: float | None) -> Project:
    """None goes back to the default."""
    others = [each for each in project.plan.tunings if (each.learner, each.key) != (learner, key)]
    tunings = others if value is None else [*others, Tuning(learner, key, value)]
    return set_plan(
        "tunings", project, tuple(sorted(tunings, key=lambda each: (each.learner.value, each.key)))
    )


def switch_feature(project: Project, candidate: Candidate) -> Project:
    return replace(project, plan=project.plan.switched(candidate))


def use_default_features(project: Project) -> Project:
    return replace(project, plan=replace(project.plan, named=frozenset(), dropped=frozenset()))


def use_only(project: Project, names: frozenset[str]) -> Project:
    dataset = project.training.dataset if project.training else project.own_dataset
    return replace(
        project,
        plan=replace(project.plan, named=names, dropped=frozenset(dataset.names if dataset else ()) - names),
    )


def set_plan(name: str, project: Project, value: Any) -> Project:
    return replace(project, plan=replace(project.plan, **{name: value}))


def set_validation(name: str, project: Project, value: Any) -> Project:
    return set_plan("validation", project, replace(project.plan.validation, **{name: value}))


def set_tree(name: str, project: Project, value: Any) -> Project:
    return with_tree_view(project, replace(project.tree, **{name: value}))


def set_losses(name: str, project: Project, value: Any) -> Project:
    return replace(project, losses=replace(project.losses, **{name: value}))


def set_calibration(name: str, project: Project, value: Any) -> Project:
    return replace(project, calibration=replace(project.calibration, **{name: value}))


def set_calculator(name: str, project: Project, value: Any) -> Project:
    value = () if value is None else value
    return set_calibration(
        "calculator",
        project,
        replace(project.calibration.calculator, **{name: value}),
    )


def type_ranking(project: Project, groups: tuple[tuple[int, int], ...] | None) -> Project:
    return replace(project, typed_ranking=groups or ())
