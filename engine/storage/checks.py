"""Holds a project that was read from a file to what could have been typed."""

import math
from dataclasses import astuple
from fractions import Fraction

from engine.analyses.rules.settings import MOST_DEPTH, MOST_IN_GRAPH, MOST_TOP
from engine.analyses.scoring import settings as learn_views
from engine.data.readers.grids import MOST_TYPED_CLASSES
from engine.evaluation.contingency import MOST_CASES, Outcome
from engine.learning.classification.learners import OFFERED, RECALIBRATIONS, Learner
from engine.project.project import Project
from engine.project.settings.multiclass import DEGREES
from engine.project.settings.training import MOST_FOLDS
from engine.typed import MOST_RESAMPLES, is_within_range
from engine.typed_lists import MOST_LISTED, MOST_RANKED


def check(project: Project) -> None:
    """Raises ValueError. The roles are still bare, since no sample has been built."""
    _check_decision(project)
    _check_training(project)
    _check_learn_views(project)
    _check_classes(project)
    _check_patterns(project)
    views = project.regression, project.variance, project.neighbours, project.clusters
    _require(all(each.is_sound for each in views), "a setting is out of range")


def _check_decision(project: Project) -> None:
    stakes = project.stakes
    numbers = (stakes.miss, stakes.false_alarm, stakes.prevalence, project.canvas.compared_cost)
    if not all(is_within_range(number or Fraction(0)) and (number or 0) >= 0 for number in numbers):
        raise ValueError("a cost is out of range")
    if stakes.prevalence is not None and not 0 < stakes.prevalence < 1:
        raise ValueError("the prevalence is not between 0 and 1")
    shares = (*astuple(project.wish.targets), *project.canvas.specificities)
    if not all(0 <= share <= 1 and is_within_range(share) for share in shares if share):
        raise ValueError("a share is not between 0 and 1")
    if not 0 <= project.resampling.resamples <= MOST_RESAMPLES or project.resampling.seed < 0:
        raise ValueError("the resampling is out of range")
    for table in project.tables:
        if min(table.counts[cell] for cell in Outcome) < 0 or table.counts.total > MOST_CASES:
            raise ValueError("a typed count is out of range")
    if len({table.name for table in project.tables}) < len(project.tables):
        raise ValueError("two tables share a name")


def _check_training(project: Project) -> None:
    plan, made = project.plan, [each.name for each in project.made]
    columns, models = project.dataset.names if project.dataset else [], [m.name for m in project.roles.models]
    _require(not made or columns[-len(made) :] == models[-len(made) :] == made, "a model lacks its column")
    _require(project.roles.label in (None, *columns), "the label is no column")
    _require(project.training is None or project.roles.label is not None, "a test file lacks its label")
    _require(plan.learners <= set(OFFERED), "a learner cannot be planned")
    for validation in (plan.validation, *(each.recipe.validation for each in project.made)):
        _require(2 <= validation.folds <= MOST_FOLDS and validation.seed >= 0, "the folds are out of range")
    for tuning in plan.tunings:
        _check_setting(tuning.learner, tuning.key, tuning.value)
    for each in project.made:
        recipe = each.recipe
        _require(bool(recipe.features) and all(map(math.isfinite, each.line or ())), "a recipe is not whole")
        if recipe.learner in RECALIBRATIONS:
            _require(recipe.features[0] in models[: models.index(each.name)], "a recalibration has no model")
        else:
            for key, value in recipe.settings:
                _check_setting(recipe.learner, key, value)


def _check_setting(learner: Learner, key: str, value: float) -> None:
    _require(
        any(each.key == key and each.allows(value) for each in learner.settings), "a setting is out of range"
    )


def _check_learn_views(project: Project) -> None:
    tree, calculator = project.tree, project.calibration.calculator
    sizes = [
        (tree.leaves, 2, learn_views.MOST_LEAVES),
        (tree.depth, 1, learn_views.MOST_LEAVES),
        (tree.least_leaf or 1, 1, MOST_CASES),
        (project.calibration.bins, 1, learn_views.MOST_BINS),
    ]
    _require(all(least <= size <= most for size, least, most in sizes), "a size is out of range")
    shares = (tree.prior, *tree.typed, *calculator.probabilities, *calculator.priors)
    _require(all(0 <= share <= 1 for share in shares if share), "a probability is not between 0 and 1")
    _require(all(is_within_range(m) and m >= 0 for m in (tree.m, calculator.m)), "an m is out of range")
    lengths = len(calculator.probabilities), len(calculator.counts), len(calculator.priors) or 2
    _require(all(2 <= n <= MOST_LISTED for n in lengths), "a typed list is out of range")
    typed = [*calculator.counts, *(count for group in project.typed_ranking for count in group)]
    _require(all(0 <= count <= MOST_CASES for count in typed), "a typed count is out of range")
    cases = sum(map(sum, project.typed_ranking))
    _require(all(map(any, project.typed_ranking)) and cases <= MOST_RANKED, "a ranking is out of range")
    numbers = project.losses.margin, *(each.boundary or 0 for each in project.declared)
    _require(all(map(math.isfinite, numbers)), "a margin or a boundary is infinite")


def _check_classes(project: Project) -> None:
    view, outputs, rows = project.class_view, project.outputs, project.dataset.rows if project.dataset else 0
    size = len(view.table.classes)
    _require(
        2 <= size == len(set(view.table.classes)) == len(view.table.counts) <= MOST_TYPED_CLASSES,
        "a table has odd classes",
    )
    _require(all(len(row) == size and min(row) >= 0 for row in view.table.counts), "a table is not square")
    _require(sum(map(sum, view.table.counts)) <= MOST_CASES, "a typed count is out of range")
    _require(all(is_within_range(each.cost) for each in view.costs), "a cost is out of range")
    _require(
        all(0 <= share <= 1 for share in view.posterior) and all(map(math.isfinite, view.word)),
        "a typed list is out of range",
    )
    _require(view.row is None or 0 <= view.row < rows, "the chosen row is not in the data")
    _require(view.code_learner in OFFERED and view.degree in DEGREES, "a learner is not offered")
    _require(view.code is None or view.code.is_well_formed, "a code is not whole")
    _require(
        project.roles.all_classes or not (project.learned or project.duel),
        "the classes do not match the roles",
    )
    names = set(outputs.names) if outputs and outputs.rows == rows else set()
    for each in project.learned:
        code, recipe = each.code, each.recipe
        is_whole = code is None or (code.is_well_formed and code.classes == each.classes)
        width = code.width if code and is_whole else len(each.classes)
        _require(
            is_whole and 0 < len(each.columns) == width and set(each.columns) <= names,
            "a model lacks its scores",
        )
        _require(
            recipe.learner in OFFERED and 2 <= recipe.validation.folds <= MOST_FOLDS, "a recipe is not whole"
        )
        for key, value in recipe.settings:
            _check_setting(recipe.learner, key, value)


def _check_patterns(project: Project) -> None:
    view, search, mining = project.rules, project.subgroups.search, project.rules.mining
    shares = mining.min_support, mining.min_confidence, view.least_support, view.least_confidence
    _require(
        all(0 <= share <= 1 and is_within_range(share) for share in shares if share),
        "a share is not between 0 and 1",
    )
    sizes = [
        (mining.min_count, 1, MOST_CASES),
        (mining.longest, 2, 100),
        (search.depth, 1, MOST_DEPTH),
        (search.top, 1, MOST_TOP),
        (len(view.graphed), 0, MOST_IN_GRAPH),
    ]
    _require(
        all(size is None or least <= size <= most for size, least, most in sizes), "a size is out of range"
    )


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
