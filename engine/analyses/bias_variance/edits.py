"""Edits in the Bias and variance panel."""

from dataclasses import replace
from typing import Any

from engine.analyses.bias_variance.computation import truth_of
from engine.analyses.bias_variance.settings import COMPLEXITY_FIELDS
from engine.learning.regression.truths import Truth
from engine.project.project import Project


def set_variance(name: str, project: Project, value: Any) -> Project:
    return replace(project, variance=replace(project.variance, **{name: value}))


def choose_truth(project: Project, truth: Truth | None) -> Project:
    """None is the data."""
    return replace(project, variance=replace(project.variance, truth=truth, wants_data=truth is None))


def choose_column(name: str, project: Project, column: str) -> Project:
    """The target or the feature, which the Regression panel shares."""
    changes: dict[str, Any] = {name: column}
    project = replace(project, regression=replace(project.regression, **changes))
    return set_variance("data_at", choose_truth(project, None), None)


def set_x(project: Project, x: float) -> Project:
    return set_variance("at" if truth_of(project) else "data_at", project, x)


def set_size(project: Project, size: int) -> Project:
    return set_variance("size" if truth_of(project) else "data_size", project, size)


def set_complexity(project: Project, complexity: int) -> Project:
    return set_variance(COMPLEXITY_FIELDS[project.variance.form], project, complexity)
