"""Fits the tree that the Tree panel draws: the trained model, or else the one that Train would add."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

import numpy as np

from engine.analyses.common import wording
from engine.analyses.tree.leaves import Branch, FeatureTree, Subtree
from engine.analyses.tree.settings import TreeSettings
from engine.analyses.tree.spam_tree import SPAM_MODEL, is_spam_tree, spam_tree_in
from engine.arrays import Ints, frozen
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data import limits
from engine.data.dataset import Dataset
from engine.data.feature_columns import FeatureLayout, feature_columns_of
from engine.data.roles import Roles
from engine.data.rows.row_facts import masses_of
from engine.data.target import Target
from engine.data.values.classes import place_of
from engine.data.values.dates import date_text
from engine.formatting import quoted, shortest, truncate
from engine.learning.classification.learners import Learner, settled
from engine.learning.classification.trees import Fork, GrownTree, NodeTest, grow
from engine.learning.features import Codes, FeatureColumns
from engine.progress import Progress, part
from engine.project.data import Data
from engine.project.models.fitting import spec_for
from engine.project.models.training_set import TrainingSet, cases_of, training_set_of
from engine.project.project import Project
from engine.project.settings.feature_choice import FeatureChoice
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import ModelSpec, TrainedModel
from engine.refusal import Refusal, attempt
from engine.threads import in_parallel

MAX_PREVIEWED = 100_000
"""A tree that nobody has trained is grown on at most this many cases."""
_WIDTH_OF_A_BLOCK = 25

Sides = tuple[int, tuple[int, ...]]
"""The place of the positive class, and those of the negative ones."""


@dataclass(frozen=True)
class TreeInputs:
    """All that the tree depends on."""

    data: Data
    is_spam_tree: bool
    spec: ModelSpec
    model: str | None
    """The trained model that it is, if it is one."""
    choice: FeatureChoice | None
    """While no tree is trained, this gives the spec its features."""


@dataclass(frozen=True, eq=False)
class TreeResult:
    """A tree, and what to call its positive and its negative class."""

    tree: FeatureTree
    classes: tuple[str, str]
    model: str | None
    is_sampled: bool = False


def trained_tree(project: Project) -> TrainedModel | None:
    """The current model if it is a tree, and otherwise the tree that was trained last."""
    trees = [each for each in project.data.trained if each.spec.learner is Learner.TREE and not each.code]
    current = project.current_model.name if project.current_model else None
    return next((each for each in trees if each.name == current), trees[-1] if trees else None)


def tree_inputs(project: Project) -> TreeInputs:
    """What the project's tree takes."""
    trained = trained_tree(project)
    spec = trained.spec if trained else spec_for(project, Learner.TREE, ())
    model = trained.name if trained else None
    tried = project.settings(TreeSettings).least_leaf
    if tried is not None and tried != dict(spec.settings).get("leaf"):
        spec = replace(spec, settings=tuple({**dict(spec.settings), "leaf": tried}.items()))
        model = None
    choice = None if trained else project.settings(TrainingSettings).features
    return TreeInputs(project.data, is_spam_tree(project), spec, model, choice)


def is_quick_tree(inputs: TreeInputs) -> bool:
    """Whether there is nothing to learn."""
    return inputs.is_spam_tree or inputs.data.roles.label is None


def compute_tree(inputs: TreeInputs, progress: Progress) -> TreeResult | Refusal:
    """The spam tree or a learned one; or why there is nothing to learn from."""
    if inputs.is_spam_tree:
        return TreeResult(spam_tree_in(inputs.data), ("spam", "ham"), SPAM_MODEL)
    return attempt(partial(_learn, inputs, progress))


def _learn(inputs: TreeInputs, progress: Progress) -> TreeResult:
    data = inputs.data
    own = training_set_of(data)
    sides = _sides(data, own)
    spec = inputs.spec
    if inputs.choice is not None:
        own.screen(part(progress, 0, 0.1))
        spec = replace(spec, features=own.checked_features(inputs.choice))
    is_sampled = inputs.model is None and sum(own.target.sizes) > MAX_PREVIEWED
    test_file = data.own_dataset if data.training_file else None
    growing = part(progress, 0.1, 1)
    tree = _grow(own.dataset, own.roles, own.target, spec, sides, test_file, is_sampled, progress=growing)
    names = own.target.names
    classes = wording.named_classes(data.roles.label, names[sides[0]], [names[each] for each in sides[1]])
    return TreeResult(tree, classes, inputs.model, is_sampled)


def _sides(data: Data, training_set: TrainingSet) -> Sides:
    """With many classes, the two sides that are open in the Decide workspace."""
    names = training_set.target.names
    view = data.binary_view
    if not training_set.roles.all_classes:
        return 1, (0,)
    if view is None:
        raise Refusal(
            "This takes two classes. Under Many classes, open one class against another or against the rest."
        )

    def place(name: str) -> int:
        if (found := place_of(name, names)) is None:
            raise Refusal(f"There is no case of {quoted(name)} to learn from.")
        return found

    positive = place(view.positive)
    if view.negative is not None:
        return positive, (place(view.negative),)
    return positive, tuple(each for each in range(len(names)) if each != positive)


@weak_lru_cache(size=1)
def _grow(
    dataset: Dataset,
    roles: Roles,
    target: Target,
    spec: ModelSpec,
    sides: Sides,
    test_file: Dataset | None,
    is_sampled: bool,
    *,
    progress: Progress,
) -> FeatureTree:
    layout, features = feature_columns_of(dataset, spec.features, spec.ignore_case)
    most = MAX_PREVIEWED if is_sampled else None
    limits.check_training(most or sum(target.sizes), features.widest_encoding)
    cases = cases_of(dataset, roles, target, features, spec.validation, part(progress, 0, 0.3), most)
    settings = settled(Learner.TREE, dict(spec.settings), len(cases))
    grown = grow(settings, cases, spec.validation.seed, part(progress, 0.3, 0.7))
    shown = layout.columns_in(test_file) if test_file else features
    paths: dict[int, str] = {}
    root = _named(grown.root, layout, _two_valued(features, shown), (), paths)
    leaves = _leaves(grown, list(paths), features, part(progress, 0.7, 1))
    masses = masses_of(dataset, roles).values
    table = _tallied(leaves, len(paths), target, masses)
    positive, negatives = sides
    if test_file:
        leaves = _leaves(grown, list(paths), shown, part(progress, 1, 1))
    else:
        leaves[~np.isin(target.codes, [positive, *negatives])] = -1
    sizes = target.sizes if masses is None else target.without(masses == 0).sizes

    def mean_mass(*classes: int) -> Fraction:
        mass = int(table[:, classes].sum())
        return Fraction(mass, sum(sizes[each] for each in classes)) if mass else Fraction(1)

    # As in training, a case that smoothing adds has its class's mean weight.
    added = [Fraction(settings["add"]) * sum(map(mean_mass, side)) for side in ((positive,), negatives)]
    counts = tuple(zip(table[:, positive].tolist(), table[:, negatives].sum(axis=1).tolist(), strict=True))
    return FeatureTree(
        root,
        tuple(paths.values()),
        counts,
        frozen(leaves),
        least_leaf=int(settings["leaf"]),
        trained=tuple(_share(pos + added[0], neg + added[1]) for pos, neg in counts),
        weights=(mean_mass(positive), mean_mass(*negatives)),
        unit=float(mean_mass(positive, *negatives)),
    )


def _leaves(grown: GrownTree, nodes: list[int], features: FeatureColumns, progress: Progress) -> Codes:
    """Each row's leaf, by its place among `nodes`."""
    places = np.zeros(max(nodes) + 1, dtype=np.int32)
    places[nodes] = np.arange(len(nodes))
    pieces = blocks(len(features), _WIDTH_OF_A_BLOCK)
    return np.concatenate(in_parallel(lambda rows: places[grown.leaves_of(features[rows])], pieces, progress))


def _tallied(leaves: Codes, leaf_count: int, target: Target, masses: Ints | None) -> Ints:
    """The mass of each class in each leaf."""
    columns = len(target.names) + 1  # The first is for the rows that have no class.
    cells = np.bincount(leaves * columns + target.codes + 1, masses, leaf_count * columns)
    return cells.astype(np.int64).reshape(leaf_count, columns)[:, 1:]


def _share(positive: Fraction, negative: Fraction) -> Fraction:
    return positive / (positive + negative) if positive or negative else Fraction(1, 2)


def _two_valued(*every: FeatureColumns) -> list[bool]:
    """For each category, whether every row holds its first value or its second."""
    return [
        all(codes.min() >= 1 and codes.max() <= 2 for codes in own)
        for own in zip(*(each.categories for each in every), strict=True)
    ]


def _named(
    node: Fork | int,
    layout: FeatureLayout,
    two_valued: list[bool],
    conditions: tuple[str, ...],
    paths: dict[int, str],
) -> Branch | int:
    """Adds each leaf's path to `paths`, from left to right."""
    path = " and ".join(conditions) or "every case"
    first = len(paths)
    if isinstance(node, int):
        paths[node] = path
        return first
    column, answers = _worded(node.question, layout, two_valued)
    yes, no = (
        _named(child, layout, two_valued, (*conditions, f"{column} {answer}"), paths)
        for child, answer in zip((node.yes, node.no), answers, strict=True)
    )
    return Branch(Subtree(path, range(first, len(paths))), column, answers, (yes, no), node.gain)


def _worded(question: NodeTest, layout: FeatureLayout, two_valued: list[bool]) -> tuple[str, tuple[str, str]]:
    gap = "is missing", "is not missing"
    if question.kind == "is":
        name, categories = list(layout.categories.items())[question.column]
        value = truncate(categories.names[int(question.value)])
        if two_valued[question.column]:
            return truncate(name), (f"= {value}", f"= {truncate(categories.names[3 - int(question.value)])}")
        return truncate(name), (f"= {value}", f"≠ {value}") if question.value else gap
    name = layout.numbers[question.column]
    if question.kind == "is missing":
        return truncate(name), gap
    cut = date_text(question.value) if name in layout.dates else shortest(question.value)
    low, high = ((" or missing" if question.missing_says is side else "") for side in (True, False))
    return truncate(name), (f"≤ {cut}{low}", f"> {cut}{high}")
