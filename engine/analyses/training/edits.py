"""The quick edits of the Models panel. Training itself is in `engine/project/models`."""

from dataclasses import replace

from engine.learning.classification.learners import Learner
from engine.project.project import Project
from engine.project.settings.training import Hyperparameter, TrainingSettings


def switch_learner(project: Project, learner: Learner) -> Project:
    """Ticks a learner, or unticks it."""
    return TrainingSettings.learners.set(project, project.settings(TrainingSettings).learners ^ {learner})


def tune(learner: Learner, key: str, project: Project, value: float | None) -> Project:
    """Sets a hyperparameter. None goes back to the default."""
    hyperparameters = [
        each
        for each in project.settings(TrainingSettings).hyperparameters
        if (each.learner, each.key) != (learner, key)
    ]
    if value is not None:
        hyperparameters.append(Hyperparameter(learner, key, value))
    return TrainingSettings.hyperparameters.set(
        project, tuple(sorted(hyperparameters, key=lambda each: (each.learner.value, each.key)))
    )


def use_default_features(project: Project) -> Project:
    """Forgets which columns were ticked or unticked."""
    return project.with_settings(
        replace(project.settings(TrainingSettings), named=frozenset(), dropped=frozenset())
    )


def use_only(project: Project, names: frozenset[str]) -> Project:
    """Makes these columns the features, and no others."""
    dataset = project.data.training_file.dataset if project.data.training_file else project.data.own_dataset
    dropped = frozenset(dataset.names if dataset else ()) - names
    return project.with_settings(replace(project.settings(TrainingSettings), named=names, dropped=dropped))
