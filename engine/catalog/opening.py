"""Brings new data into a project, and sets up the feature that its roles call for."""

from engine.analyses.regression.edits import choose_target, judge_predictions
from engine.analyses.scoring.settings import RankingSettings
from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet
from engine.data.roles import Roles
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ScoreTypeSettings,
)
from engine.project.settings.multiclass import ClassSettings


def outlives_opening(project: Project) -> bool:
    """Whether it holds only costs, targets and tables that were typed before any data, which all stay."""
    kept = CostSettings, CriterionSettings, DecisionSettings, CurveSettings
    is_typed = project.dataset is None and project.example is None
    return is_typed and all(isinstance(each, kept) for each in project.changed_settings)


def open_data(
    project: Project, dataset: Dataset, evaluation_set: EvaluationSet | None, roles: Roles
) -> Project:
    """Takes other data. What was typed before any data stays; what was set for other data does not."""
    opened = project if project.dataset is None and project.example is None else Project()
    opened = edits.show_table(opened, None).with_settings(RankingSettings())
    opened = ClassSettings.shows_typed.set(opened, False)
    return _set_up(opened, edits.revise_data(opened, dataset, evaluation_set, roles))


def adopt_data(project: Project, worked: Project) -> Project:
    """Takes the data and the models that long work made, under the settings that were made meanwhile."""
    if worked.dataset is None or worked.data == project.data:
        return project
    adopted = project.with_data(worked.data)
    if worked.data.binary_view:
        adopted = adopted.with_settings(worked.settings(ScoreTypeSettings))
    return _set_up(project, adopted)


def _set_up(before: Project, after: Project) -> Project:
    roles = after.roles
    if roles.target is None:
        return after
    if roles.predicted_numbers != before.roles.predicted_numbers:
        after = judge_predictions(after, roles.predicted_numbers)
    return after if roles.target == before.roles.target else choose_target(after, roles.target)
