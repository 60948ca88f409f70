"""Edits in the Bias and variance panel."""

from dataclasses import replace

from engine.analyses.bias_variance.computation import truth_of
from engine.analyses.bias_variance.settings import COMPLEXITY_SETTINGS, VarianceSettings
from engine.learning.regression.truths import Truth
from engine.project.project import Project
from engine.project.settings.setting import Setting


def choose_truth(project: Project, truth: Truth | None) -> Project:
    """Samples a known function or, with None, the data."""
    return project.with_settings(
        replace(project.settings(VarianceSettings), truth=truth, wants_data=truth is None)
    )


def choose_column(setting: Setting[str | None], project: Project, column: str) -> Project:
    """Sets the target or the feature, which the Regression panel shares."""
    return VarianceSettings.data_at.set(choose_truth(setting.set(project, column), None), None)


def set_x(project: Project, x: float) -> Project:
    """Moves the place where the error is split."""
    setting = VarianceSettings.at if truth_of(project) else VarianceSettings.data_at
    return setting.set(project, x)


def set_size(project: Project, size: int) -> Project:
    """Sets the size of each sample."""
    setting = VarianceSettings.size if truth_of(project) else VarianceSettings.data_size
    return setting.set(project, size)


def set_complexity(project: Project, complexity: int) -> Project:
    """Sets the degree, the steps or the neighbours, whichever the form has."""
    return COMPLEXITY_SETTINGS[project.settings(VarianceSettings).form].set(project, complexity)
