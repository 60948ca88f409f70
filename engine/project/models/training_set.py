"""What a project's models learn from: the rows, their classes, and the columns that are features."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.data import limits
from engine.data.column_profiles import Candidate, Flaw, survey
from engine.data.dataset import Column, Dataset
from engine.data.feature_columns import Layout, features_of, has
from engine.data.roles import Roles
from engine.data.target import Target, target_of
from engine.data.values.categories import categories_in
from engine.formatting import clipped, listed, quoted
from engine.learning.features import Features
from engine.learning.folds import Cases, shuffled_cases
from engine.project.project import Project
from engine.project.settings.training import Plan, Validation
from engine.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Study:
    dataset: Dataset
    roles: Roles
    target: Target
    plan: Plan
    scores: frozenset[str]
    """The imported models' columns."""

    @cached_property
    def candidates(self) -> tuple[Candidate, ...]:
        """Every column but the label and the count."""
        roles, group = self.roles, self.plan.validation.group
        columns = tuple(each for each in self.dataset.columns if each.name not in (roles.label, roles.count))
        flaws = dict.fromkeys(self.scores, Flaw.SCORE) | {group or "": Flaw.GROUP}
        return tuple(
            replace(each, flaw=flaws[each.name]) if each.name in flaws else each
            for each in survey(self.target, columns, self.dataset.settled)
        )

    @cached_property
    def features(self) -> tuple[str, ...]:
        return tuple(each.name for each in self.candidates if self.plan.uses(each))

    def checked_features(self) -> tuple[str, ...]:
        if not self.features:
            unused = [f"{clipped(each.name)} is {each.flaw.value}" for each in self.candidates if each.flaw]
            why = f": {listed(unused)}. Name a column to use it all the same" if unused else ""
            raise Refusal(f"There is no feature to learn from{why}.")
        return self.features

    def cases(
        self, features: Sequence[str], validation: Validation, ignore_case: bool | None
    ) -> tuple[Layout, Cases]:
        limits.check_training(sum(self.target.sizes), len(features))
        layout, values = features_of(self.dataset, features, ignore_case)
        limits.check_training(sum(self.target.sizes), values.widest_encoding)
        return layout, cases_of(self.dataset, self.target, values, validation)


def study_of(project: Project) -> Study:
    """Refuses if the project has no label, or has two classes and no positive one."""
    if project.dataset is None:
        raise Refusal("Open a file with a label and features.")
    scores = frozenset(project.own_roles.model_columns)
    if project.training is None:
        return Study(
            project.own_dataset or project.dataset, project.roles, shown_target(project), project.plan, scores
        )
    dataset, roles = project.training.dataset, training_roles(project)
    return Study(dataset, roles, target_of(dataset, roles), project.plan, scores | roles.model_columns)


def binary_study_of(project: Project) -> Study:
    """With many classes, that of the two sides that are open in the Decide workspace."""
    study, duel = study_of(project), project.duel
    if not study.roles.all_classes:
        return study
    if duel is None:
        raise Refusal(
            "This takes two classes. Under Many classes, open one class against another or against the rest."
        )
    roles = replace(study.roles, all_classes=False, positive=duel.positive, rest_negative=True)
    only = () if duel.negative is None else (duel.positive, duel.negative)
    return replace(study, roles=roles, target=target_of(study.dataset, roles, only))


def shown_target(project: Project) -> Target:
    """The classes of the rows on show."""
    assert project.dataset is not None
    sample = project.sample
    only = (
        (sample.positive_class, *sample.negative_classes) if sample and not project.roles.all_classes else ()
    )
    return target_of(project.dataset, project.roles, only)


def training_roles(project: Project) -> Roles:
    """The training file's own scores and count, under the label that is in use."""
    assert project.training is not None
    dataset, own, roles = project.training.dataset, project.training.roles, project.roles
    label = roles.label and dataset.column(roles.label).name
    models = tuple(model for model in own.models if model.name != label)
    return replace(
        roles,
        label=label,
        models=models,
        class_scores=own.class_scores,
        count=own.count if own.count != label else None,
    )


def groundwork_of(project: Project) -> Hashable:
    """All that a study's candidates depend on. Adding a model changes none of it."""
    dataset = project.training.dataset if project.training else project.own_dataset
    columns: tuple[Column, ...] = dataset.columns if dataset else ()
    return columns, replace(project.roles, models=()), project.duel


def cases_of(dataset: Dataset, target: Target, features: Features, validation: Validation) -> Cases:
    if len(target.names) < 2:
        raise Refusal(f"There is nothing to learn, since every case is {quoted(''.join(target.names))}.")
    for name, size in zip(target.names, target.sizes, strict=True):
        if size < 2 and len(target.names) == 2:
            raise Refusal(f"Learning takes two cases of each class or more, and {quoted(name)} has {size}.")
    limits.check_training(sum(target.sizes), 1)
    groups = None
    if validation.group is not None and has(dataset, validation.group):
        groups = categories_in(dataset.column(validation.group), True).codes.astype(np.int64)
    classes = target.codes.astype(np.int64)
    return shuffled_cases(features, classes, len(target.names), target.counts, groups, validation.seed)
