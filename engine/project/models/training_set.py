"""What a project's models learn from: the rows, their classes, and the columns that are features."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from engine.cache import weak_lru_cache
from engine.data import limits
from engine.data.column_profiles import ColumnProfile, screen_features, with_role_exclusions
from engine.data.dataset import Dataset
from engine.data.feature_columns import FeatureLayout, feature_columns_of, has
from engine.data.roles import Role, Roles
from engine.data.rows.row_facts import groups_of, masses_of, weights_in
from engine.data.rows.splits import Split, split_of
from engine.data.target import Target, target_of
from engine.formatting import join_words, quoted, truncate
from engine.learning.features import FeatureColumns
from engine.learning.folds import Cases, shuffled_rows
from engine.progress import Progress, no_progress, part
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
    scores: frozenset[str]
    """The imported models' columns."""

    @cached_property
    def profiles(self) -> tuple[ColumnProfile, ...]:
        return self.screen(no_progress)

    @cached_property
    def prevalence(self) -> float | None:
        """The share of the second class, by weight."""
        target = self.target
        masses = masses_of(self.dataset, self.roles).values
        sizes = np.bincount(target.codes + 1, masses, minlength=3)[1:]
        return float(sizes[1] / sizes.sum()) if sizes.any() else None

    def screen(self, progress: Progress) -> tuple[ColumnProfile, ...]:
        """The profile of every column but the label and the count. Once done, `profiles` takes no time."""
        roles = self.roles
        columns = tuple(each for each in self.dataset.columns if each.name not in (roles.label, roles.count))
        screened = screen_features(self.target, columns, self.dataset.settled, progress=progress)
        return with_role_exclusions(screened, roles, self.scores)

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


def training_set_of(data: Data) -> TrainingSet:
    """The training set. It refuses if there is no label, or there are two classes and no positive one."""
    if data.dataset is None:
        raise Refusal("Open a file with a label and features.")
    scores = frozenset(data.own_roles.model_columns)
    if data.training_file is None:
        dataset = data.own_dataset or data.dataset
        return TrainingSet(
            dataset, data.roles, _for_learning(shown_target(data), dataset, data.roles), scores
        )
    dataset = data.training_file.dataset
    roles = training_roles(data)
    target = _for_learning(target_of(dataset, roles), dataset, roles)
    return TrainingSet(dataset, roles, target, scores | roles.model_columns)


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
    """The training file's own roles, under the label that is in use."""
    assert data.training_file is not None
    roles = data.roles
    label = roles.label and data.training_file.dataset.column(roles.label).name
    own = data.training_file.roles
    own = own if label == own.label or label is None else own.assigned(label, Role.LABEL)
    return replace(
        own,
        label=label,
        positive=roles.positive,
        rest_negative=roles.rest_negative,
        ignore_case=roles.ignore_case,
        all_classes=roles.all_classes,
    )


def cases_of(
    dataset: Dataset,
    roles: Roles,
    target: Target,
    features: FeatureColumns,
    validation: Validation,
    progress: Progress,
    most: int | None = None,
) -> Cases:
    """The labelled rows as shuffled cases, or a sample of `most`. It refuses a label with one class."""
    weights = None
    if roles.weight is not None:
        weights = weights_in(dataset.column(roles.weight), dataset)[0]
        target = target.without(weights == 0)
    _check_classes(target)
    limits.check_training(sum(target.sizes), 1)
    groups = groups_of(dataset, validation.group) if has(dataset, validation.group or "") else None
    rows = shuffled_rows(
        features, target.codes, target.counts, groups, weights, validation.seed, most, part(progress, 0, 0.6)
    )
    progress(0.6)
    return Cases(
        rows=rows,
        classes=target.codes[rows].astype(np.int64),
        class_count=len(target.names),
        groups=None if groups is None else groups[rows],
        weights=None if weights is None else weights[rows],
        features=features.take(rows, part(progress, 0.6, 1)),
    )


def training_cases(
    training_set: TrainingSet,
    features: Sequence[str],
    validation: Validation,
    ignore_case: bool | None,
    progress: Progress,
) -> tuple[FeatureLayout, Cases]:
    """The rows as arrays to fit, and how their columns were turned into features."""
    dataset = training_set.dataset
    target = training_set.target
    layout, columns = feature_columns_of(dataset, features, ignore_case)
    limits.check_training(sum(target.sizes), columns.widest_encoding)
    return layout, cases_of(dataset, training_set.roles, target, columns, validation, progress)


def _check_classes(target: Target) -> None:
    sizes = dict(zip(target.names, target.sizes, strict=True))
    for name, size in sizes.items():
        if size < 2 and len(sizes) == 2:
            raise Refusal(f"Learning takes two cases of each class or more, and {quoted(name)} has {size}.")
    present = [name for name, size in sizes.items() if size]
    if len(present) < 2:
        which = f"every case is {quoted(present[0])}" if present else "there are no cases"
        raise Refusal(f"There is nothing to learn, since {which}.")


def _for_learning(target: Target, dataset: Dataset, roles: Roles) -> Target:
    split = split_of(dataset, roles)
    return target if split is None else _within(target, split)


@weak_lru_cache(size=1)
def _within(target: Target, split: Split) -> Target:
    return target.without(~split.learning)
