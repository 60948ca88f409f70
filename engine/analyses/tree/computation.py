"""Grows the tree that the Tree panel draws, from the project's features."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.analyses.common import wording
from engine.analyses.tree.leaves import Branch, FeatureTree
from engine.analyses.tree.settings import TreeSettings
from engine.analyses.tree.spam_tree import is_spam_tree, spam_tree_in
from engine.arrays import Mask, frozen
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.feature_columns import FeatureLayout
from engine.data.roles import Roles
from engine.data.target import Target
from engine.data.values.dates import date_text
from engine.formatting import shortest, truncate
from engine.learning.classification.learners import Learner, settled
from engine.learning.classification.trees import Fork, NodeTest, grow, leaves_of
from engine.learning.features import Features
from engine.progress import Progress
from engine.project.data import Data
from engine.project.models.training_set import binary_training_set_of, training_cases
from engine.project.project import Project
from engine.project.settings.feature_choice import FeatureChoice
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import Validation
from engine.refusal import Refusal, attempt

MAX_GROWN_ON = 200_000


@dataclass(frozen=True)
class Growth:
    """How a tree is grown."""

    leaves: int
    depth: int
    least_leaf: int | None
    seed: int
    ignore_case: bool | None


@dataclass(frozen=True)
class TreeInputs:
    """All that the tree depends on."""

    data: Data
    is_spam_tree: bool
    features: FeatureChoice
    growth: Growth


@dataclass(frozen=True, eq=False)
class TreeResult:
    """A tree, and what to call its positive and its negative class."""

    tree: FeatureTree
    classes: tuple[str, str]


def tree_inputs(project: Project) -> TreeInputs:
    """What the project's tree takes."""
    view = project.settings(TreeSettings)
    settings = project.settings(TrainingSettings)
    growth = Growth(view.leaves, view.depth, view.least_leaf, settings.seed, settings.ignore_case)
    return TreeInputs(project.data, is_spam_tree(project), settings.features, growth)


def is_quick_tree(inputs: TreeInputs) -> bool:
    """Whether there is nothing to learn."""
    return inputs.is_spam_tree or inputs.data.roles.label is None


def compute_tree(inputs: TreeInputs, progress: Progress) -> TreeResult | Refusal:
    """The spam tree or a learned one; or why there is nothing to learn from."""
    if inputs.is_spam_tree:
        return TreeResult(spam_tree_in(inputs.data), ("spam", "ham"))
    return attempt(partial(_learn, inputs))


def _learn(inputs: TreeInputs) -> TreeResult:
    data = inputs.data
    training_set = binary_training_set_of(data)
    test_file = data.own_dataset if data.training_file else None
    tree = _grow(
        training_set.dataset,
        training_set.target,
        training_set.checked_features(inputs.features),
        inputs.growth,
        test_file,
    )
    negative, positive = training_set.target.names
    return TreeResult(tree, wording.named_classes(data.roles.label, positive, (negative,)))


@weak_lru_cache(size=1)
def _grow(
    dataset: Dataset, target: Target, features: tuple[str, ...], growth: Growth, test_file: Dataset | None
) -> FeatureTree:
    layout, cases = training_cases(
        dataset, Roles(), target, features, Validation(seed=growth.seed), growth.ignore_case
    )
    sampled = cases[np.arange(min(len(cases), MAX_GROWN_ON))]
    least = growth.least_leaf or int(settled(Learner.TREE, {}, len(sampled))["leaf"])
    fork = grow(sampled, growth.leaves, growth.depth, least, growth.seed)
    paths: list[str] = []
    shown = layout.features_in(test_file) if test_file else None
    root = _named(fork, layout, _two_valued([cases.features, *([] if shown is None else [shown])]), (), paths)
    reached = leaves_of(fork, cases.features)
    counts = np.bincount(2 * reached + cases.classes, minlength=2 * len(paths)).reshape(-1, 2)
    if shown is not None:
        leaves = leaves_of(fork, shown)
    else:
        leaves = np.full(len(target.codes), -1, dtype=np.int16)
        leaves[cases.rows] = reached
    return FeatureTree(
        root, tuple(paths), tuple((pos, neg) for neg, pos in counts.tolist()), frozen(leaves), least
    )


def _two_valued(every: list[Features]) -> Mask:
    """For each category, whether every row holds its first value or its second."""
    return np.asarray(
        np.all([((each.categories == 1) | (each.categories == 2)).all(axis=0) for each in every], axis=0)
    )


def _named(
    fork: Fork | None, layout: FeatureLayout, two_valued: Mask, conditions: tuple[str, ...], paths: list[str]
) -> Branch | int:
    if fork is None:
        paths.append(" and ".join(conditions) or "every case")
        return len(paths) - 1
    column, answers = _worded(fork.question, layout, two_valued)
    yes, no = (
        _named(child, layout, two_valued, (*conditions, f"{column} {answer}"), paths)
        for child, answer in zip((fork.yes, fork.no), answers, strict=True)
    )
    return Branch(column, answers, (yes, no))


def _worded(question: NodeTest, layout: FeatureLayout, two_valued: Mask) -> tuple[str, tuple[str, str]]:
    gap = "is missing", "is not missing"
    if question.kind == "is":
        name, categories = list(layout.categories.items())[question.column]
        value = truncate(categories.names[int(question.value)])
        if two_valued[question.column]:
            return truncate(name), (f"= {value}", f"= {truncate(categories.names[3 - int(question.value)])}")
        return truncate(name), (f"= {value}", f"≠ {value}") if question.value else gap
    name = layout.numbers[question.column]
    name, cut = (
        truncate(name),
        date_text(question.value) if name in layout.dates else shortest(question.value),
    )
    if question.kind == "is missing":
        return name, gap
    low, high = ((" or missing" if question.missing_says is side else "") for side in (True, False))
    return name, (f"≤ {cut}{low}", f"> {cut}{high}")
