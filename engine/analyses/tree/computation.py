"""The tree that the Tree panel draws: the spam tree, or one learned from the project's features."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from engine.analyses.scoring.settings import Declared, Reading, TreeView
from engine.arrays import Floats, Mask, frozen
from engine.cache import shelf_of
from engine.data.dataset import Column, NumberColumn
from engine.data.evaluation_set import build_sample
from engine.data.feature_columns import Layout
from engine.data.values.dates import date_text
from engine.evaluation.estimates import estimates
from engine.evaluation.score_scales import Sense
from engine.formatting import clipped, shortest
from engine.learning.classification.learners import Learner, settled
from engine.learning.classification.trees import Fork, Question, grow, leaves_of
from engine.learning.features import Features
from engine.project import edits
from engine.project.models.training_set import Study, binary_study_of, groundwork_of
from engine.project.project import Project
from engine.project.score_types import declare

SPAM_EXAMPLE = "spam-tree"
SPAM_MODEL = "tree"
MOST_GROWN_ON = 200_000

_SPAM_COLUMNS = ["leaf", "class", SPAM_MODEL, "e-mails"]
_SPAM_PATHS = ("Viagra = 0 and lottery = 0", "Viagra = 0 and lottery = 1", "Viagra = 1")


@dataclass(frozen=True)
class Branch:
    question: str
    answers: tuple[str, str]
    children: tuple["Branch | int", "Branch | int"]
    """A number is a leaf's place, from the left."""


@dataclass(frozen=True, eq=False)
class FeatureTree:
    root: Branch | int
    paths: tuple[str, ...]
    counts: tuple[tuple[int, int], ...]
    """Each leaf's positives and negatives."""
    leaves: NDArray[np.int16]
    """For each row on show, its leaf; or −1 if the row is left out."""
    least_leaf: int = 0

    @property
    def totals(self) -> tuple[int, int]:
        return sum(pos for pos, _ in self.counts), sum(neg for _, neg in self.counts)


def is_spam_tree(project: Project) -> bool:
    dataset, roles = project.own_dataset, project.roles
    if project.example != SPAM_EXAMPLE or dataset is None or project.training or project.sample is None:
        return False
    is_whole = dataset.names == _SPAM_COLUMNS and dataset.rows == 2 * len(_SPAM_PATHS)
    return is_whole and (roles.label, roles.positive, roles.count) == ("class", "spam", "e-mails")


def tree_of(project: Project) -> FeatureTree:
    """Refuses if there is nothing to learn from."""
    if is_spam_tree(project) and project.sample and project.sample.counts is not None:
        root = Branch("Viagra", ("0", "1"), (Branch("lottery", ("0", "1"), (0, 1)), 2))
        counts = tuple((pos, neg) for pos, neg in project.sample.counts.reshape(-1, 2).tolist())
        return FeatureTree(root, _SPAM_PATHS, counts, np.repeat(np.arange(len(counts), dtype=np.int16), 2))
    study = binary_study_of(project)
    key = _growth(project), study.checked_features(), _shown_columns(project)
    return shelf_of(study.target).keep("tree", key, lambda: _learn(project, study), 1)


def tree_groundwork(project: Project) -> Hashable:
    """All that a learned tree depends on. None where there is nothing to learn."""
    if project.roles.label is None or is_spam_tree(project):
        return None
    plan = project.plan
    chosen = plan.named, plan.dropped, plan.validation.group, project.own_roles.models
    return groundwork_of(project), _growth(project), chosen, _shown_columns(project)


def leaf_probabilities(project: Project, tree: FeatureTree) -> list[Fraction | None]:
    """Of the positive class. Undefined for an empty leaf, unless it is smoothed or typed."""
    view, (pos, neg) = project.tree, tree.totals
    prior = Fraction(pos, pos + neg) if view.prior is None else view.prior
    found = [estimates(counts, view.smoothing, view.m, (prior, 1 - prior))[0] for counts in tree.counts]
    if is_spam_tree(project):
        return [own if typed is None else typed for own, typed in zip(found, view.typed, strict=True)]
    return found


def leaf_ranks(project: Project, tree: FeatureTree) -> list[int]:
    """1 for the most probably positive. Tied leaves share a rank, and any without a probability is last."""
    values = [-1 if each is None else each for each in leaf_probabilities(project, tree)]
    return [sorted(set(values), reverse=True).index(value) + 1 for value in values]


def leaf_segment(project: Project, tree: FeatureTree, leaf: int) -> tuple[Floats, Floats]:
    """The false alarms and the positives caught at both ends of a leaf's stretch of the coverage curve."""
    ranks = leaf_ranks(project, tree)
    order = sorted(range(len(ranks)), key=ranks.__getitem__)
    reached = np.cumsum([(0, 0), *(tree.counts[each] for each in order)], axis=0, dtype=np.float64)
    tp, fp = reached[order.index(leaf) :][:2].T
    return fp, tp


def log_ratio(probability: Fraction) -> float:
    """log₂ of the odds.

    >>> log_ratio(Fraction(1, 3)), log_ratio(Fraction(1))
    (-1.0, inf)
    """
    if probability in (0, 1):
        return math.inf if probability else -math.inf
    odds = probability / (1 - probability)
    return math.log2(odds.numerator) - math.log2(odds.denominator)


def with_tree_view(project: Project, view: TreeView) -> Project:
    changed = replace(project, tree=view)
    return with_spam_counts(changed, tree_of(changed).counts) if is_spam_tree(changed) else changed


def with_spam_counts(project: Project, counts: tuple[tuple[int, int], ...]) -> Project:
    """The spam tree is its own data set, with scores as the reading gives them, so other panels follow."""
    own, before = project.own_dataset, tree_of(project)
    assert own is not None
    gives_probabilities = project.tree.reading is Reading.PROBABILITIES
    probabilities = (
        leaf_probabilities(project, replace(before, counts=counts)) if any(map(any, counts)) else []
    )
    scores = [
        math.nan if p is None else float(p) if gives_probabilities else log_ratio(p) for p in probabilities
    ]
    values = {SPAM_MODEL: np.repeat(scores or [0.0] * len(counts), 2), "e-mails": np.ravel(counts) * 1.0}
    columns = tuple(
        each
        if each.name not in values or each.arrow().to_pylist() == values[each.name].tolist()
        else NumberColumn(each.name, frozen(values[each.name]))
        for each in own.columns
    )
    if columns == own.columns:
        return project
    dataset = replace(own, columns=columns)
    revised = edits.revise_data(project, dataset, build_sample(dataset, project.own_roles), project.own_roles)
    sense = Sense.PROBABILITY if gives_probabilities else Sense.OTHER
    # Models that were made from the old numbers no longer hold, and nor does a threshold on the old scale.
    return declare(replace(revised, made=(), pick=None), Declared(SPAM_MODEL, sense, 0))


def _growth(project: Project) -> Hashable:
    view, plan = project.tree, project.plan
    return view.leaves, view.depth, view.least_leaf, plan.validation.seed, plan.ignore_case


def _shown_columns(project: Project) -> tuple[Column, ...]:
    own = project.own_dataset
    return tuple(each for each in own.columns if each.name != project.roles.label) if own else ()


def _learn(project: Project, study: Study) -> FeatureTree:
    view, plan, target = project.tree, project.plan, study.target
    layout, cases = study.cases(study.features, replace(plan.validation, group=None), plan.ignore_case)
    sampled = cases[np.arange(min(len(cases), MOST_GROWN_ON))]
    least = view.least_leaf or int(settled(Learner.TREE, {}, len(sampled))["leaf"])
    fork = grow(sampled, view.leaves, view.depth, least, plan.validation.seed)
    paths: list[str] = []
    shown = layout.features_in(project.dataset) if project.training and project.dataset else None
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
    fork: Fork | None, layout: Layout, two_valued: Mask, conditions: tuple[str, ...], paths: list[str]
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


def _worded(question: Question, layout: Layout, two_valued: Mask) -> tuple[str, tuple[str, str]]:
    gap = "is missing", "is not missing"
    if question.kind == "is":
        name, categories = list(layout.categories.items())[question.column]
        value = clipped(categories.names[int(question.value)])
        if two_valued[question.column]:
            return clipped(name), (f"= {value}", f"= {clipped(categories.names[3 - int(question.value)])}")
        return clipped(name), (f"= {value}", f"≠ {value}") if question.value else gap
    name = layout.numbers[question.column]
    name, cut = clipped(name), date_text(question.value) if name in layout.dates else shortest(question.value)
    if question.kind == "is missing":
        return name, gap
    low, high = (" or missing" * (question.missing_says is side) for side in (True, False))
    return name, (f"≤ {cut}{low}", f"> {cut}{high}")
