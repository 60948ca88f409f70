"""What a project's models learn from: the rows, their classes, and the columns that are features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.data import limits
from engine.data.column_profiles import ColumnProfile, ExclusionReason, screen_features
from engine.data.dataset import Dataset
from engine.data.feature_columns import FeatureLayout, features_of, has
from engine.data.roles import Roles
from engine.data.target import Target, target_of
from engine.data.values.categories import categories_in
from engine.formatting import join_words, quoted, truncate
from engine.learning.features import Features
from engine.learning.folds import Cases, shuffled_cases
from engine.project.data import Data
from engine.project.settings.feature_choice import FeatureChoice
from engine.project.trained_model import Validation
from engine.refusal import Refusal


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The rows that models learn from, with their classes."""

    dataset: Dataset
    roles: Roles
    target: Target
    group: str | None
    scores: frozenset[str]
    """The imported models' columns."""

    @cached_property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        """The profile of every column but the label and the count."""
        roles = self.roles
        columns = tuple(each for each in self.dataset.columns if each.name not in (roles.label, roles.count))
        exclusions = dict.fromkeys(self.scores, ExclusionReason.SCORE) | {
            self.group or "": ExclusionReason.GROUP
        }
        return tuple(
            replace(each, exclusion=exclusions[each.name]) if each.name in exclusions else each
            for each in screen_features(self.target, columns, self.dataset.settled)
        )

    def features(self, choice: FeatureChoice) -> tuple[str, ...]:
        """The names of the columns to learn from."""
        return tuple(each.name for each in self.profiles if choice.uses(each))

    def checked_features(self, choice: FeatureChoice) -> tuple[str, ...]:
        """The names of the columns to learn from. It refuses if there are none."""
        if not (features := self.features(choice)):
            unused = [
                f"{truncate(each.name)} is {each.exclusion.value}" for each in self.profiles if each.exclusion
            ]
            why = f": {join_words(unused)}. Name a column to use it all the same" if unused else ""
            raise Refusal(f"There is no feature to learn from{why}.")
        return features


def training_set_of(data: Data, group: str | None) -> TrainingSet:
    """The training set. It refuses if there is no label, or there are two classes and no positive one."""
    if data.dataset is None:
        raise Refusal("Open a file with a label and features.")
    scores = frozenset(data.own_roles.model_columns)
    if data.training_file is None:
        return TrainingSet(data.own_dataset or data.dataset, data.roles, shown_target(data), group, scores)
    dataset = data.training_file.dataset
    roles = training_roles(data)
    return TrainingSet(dataset, roles, target_of(dataset, roles), group, scores | roles.model_columns)


def binary_training_set_of(data: Data, group: str | None) -> TrainingSet:
    """The training set of two classes: with many, the two sides that are open in the Decide workspace."""
    training_set = training_set_of(data, group)
    binary_view = data.binary_view
    if not training_set.roles.all_classes:
        return training_set
    if binary_view is None:
        raise Refusal(
            "This takes two classes. Under Many classes, open one class against another or against the rest."
        )
    roles = replace(training_set.roles, all_classes=False, positive=binary_view.positive, rest_negative=True)
    only = () if binary_view.negative is None else (binary_view.positive, binary_view.negative)
    return replace(training_set, roles=roles, target=target_of(training_set.dataset, roles, only))


def shown_target(data: Data) -> Target:
    """The classes of the rows on show."""
    assert data.dataset is not None
    evaluation_set = data.evaluation_set
    only = (
        (evaluation_set.positive_class, *evaluation_set.negative_classes)
        if evaluation_set and not data.roles.all_classes
        else ()
    )
    return target_of(data.dataset, data.roles, only)


def training_roles(data: Data) -> Roles:
    """The training file's own scores and count, under the label that is in use."""
    assert data.training_file is not None
    dataset = data.training_file.dataset
    own = data.training_file.roles
    roles = data.roles
    label = roles.label and dataset.column(roles.label).name
    models = tuple(model for model in own.models if model.name != label)
    return replace(
        roles,
        label=label,
        models=models,
        class_scores=own.class_scores,
        count=own.count if own.count != label else None,
    )


def cases_of(dataset: Dataset, target: Target, features: Features, validation: Validation) -> Cases:
    """The labelled rows as shuffled cases. It refuses a label with one class."""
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


def training_cases(
    dataset: Dataset,
    target: Target,
    features: Sequence[str],
    validation: Validation,
    ignore_case: bool | None,
) -> tuple[FeatureLayout, Cases]:
    """The rows as arrays to fit, and how their columns were turned into features."""
    limits.check_training(sum(target.sizes), len(features))
    layout, values = features_of(dataset, features, ignore_case)
    limits.check_training(sum(target.sizes), values.widest_encoding)
    return layout, cases_of(dataset, target, values, validation)
