"""The columns that regressions are about: a target, and a column to plot it against."""

from dataclasses import dataclass

from engine.analyses.regression.settings import RegressionSettings
from engine.analyses.regression.used_rows import roles_beside
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.numeric_columns import columns_of, finite_numbers, numbers_by_likeness
from engine.data.roles import Roles
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings


@dataclass(frozen=True)
class PointInputs:
    """The target, and what settles the feature."""

    dataset: Dataset
    target: str
    chosen_feature: str | None
    predictions: tuple[str, ...]
    roles: Roles
    """Only those that say what a row is."""
    set_aside: frozenset[str]

    def feature(self) -> str | None:
        """The chosen feature, or else the number that goes most with the target."""
        if self.chosen_feature in self.dataset.names and self.chosen_feature != self.target:
            return self.chosen_feature
        taken = {*self.predictions, *self.roles.row_columns, *self.set_aside}
        return next((name for name in _by_likeness(self.dataset, self.target) if name not in taken), None)


def number_columns(dataset: Dataset | None, progress: Progress) -> list[str]:
    """The names of the columns of numbers. The first call screens every column, which can take long."""
    return [each.name for each in columns_of(dataset, progress=progress) if each.is_number] if dataset else []


def set_aside_in(project: Project) -> frozenset[str]:
    """The columns that the user has taken from the models' features."""
    return project.settings(TrainingSettings).dropped


def target_of(project: Project) -> str | None:
    """The number to predict, while the data have it."""
    dataset = project.data.own_dataset
    name = project.settings(RegressionSettings).target
    return name if dataset and name in dataset.names else None


def point_inputs(project: Project) -> PointInputs | None:
    """What the data's points take. None until a target is chosen."""
    dataset = project.data.own_dataset
    target = target_of(project)
    settings = project.settings(RegressionSettings)
    if dataset is None or target is None:
        return None
    roles = roles_beside(project.roles, [target, settings.feature, *(each.column for each in settings.terms)])
    return PointInputs(dataset, target, settings.feature, settings.predictions, roles, set_aside_in(project))


@weak_lru_cache(size=2)
def _by_likeness(dataset: Dataset, target: str) -> tuple[str, ...]:
    return numbers_by_likeness(dataset, target, finite_numbers(dataset, target), as_classes=False)
