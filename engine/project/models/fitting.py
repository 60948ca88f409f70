"""Follows a recipe: to score the rows on show, or the rows of a new file."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count

import numpy as np

from engine.arrays import Floats, Ints, frozen
from engine.data.column_profiles import Flaw
from engine.data.dataset import Dataset, folded
from engine.data.evaluation_set import Scored
from engine.data.feature_columns import Layout, check_scale, has, holds_percentages
from engine.data.values.categories import categories_in
from engine.data.values.kinds import numbers_in
from engine.evaluation.score_scales import Meaning, Sense
from engine.formatting import clipped, fixed, listed, plural, quoted
from engine.learning import repeats
from engine.learning.classification import estimators
from engine.learning.classification.estimators import Model
from engine.learning.classification.learners import LOSS_OF, RECALIBRATIONS, Learner, settled
from engine.learning.features import Features
from engine.learning.folds import Cases, deal
from engine.learning.row_samples import fingerprints
from engine.learning.validation import Fit, out_of_fold, predict
from engine.progress import Progress, part
from engine.project.models.training_set import Study, cases_of, shown_target, study_of
from engine.project.project import Project
from engine.project.score_types import meaning_of
from engine.project.settings.training import Made, Recipe
from engine.refusal import Refusal


class Trainer:
    """Follows recipes on one project's rows, and prepares the cases once for those that share them."""

    def __init__(self, project: Project) -> None:
        self.project, self.study = project, study_of(project)
        self._cases = lru_cache(maxsize=1)(self.study.cases)

    def cases_for(self, recipe: Recipe) -> tuple[Layout, Cases]:
        return self._cases(recipe.features, recipe.validation, recipe.ignore_case)

    def make(self, made: Made, progress: Progress) -> tuple[Made, Floats]:
        scores, notes = self.scores(made.recipe, partial(fit_recipe, made.recipe), progress)
        line = _line(made.recipe, self.cases_for(made.recipe)[1], part(progress, 1, 1))
        return replace(made, notes=tuple(notes), line=line), frozen(scores[:, 1].copy())

    def scores(self, recipe: Recipe, fit: Fit, progress: Progress) -> tuple[Floats, list[str]]:
        """For each row on show, from a model that did not learn from that row; and any warnings."""
        dataset, (layout, cases) = self.project.dataset, self.cases_for(recipe)
        assert dataset is not None
        notes = feature_warnings(self.study, recipe.features, recipe.validation.group)
        if self.project.training:
            scores, surprises = self.scores_in(dataset, recipe, fit, progress)
            notes += [*surprises, *_overlap(cases.features, layout.features_in(dataset))]
            return scores, [*notes, *_shared_groups(self.study, dataset, recipe.validation.group)]
        cells, sizes = repeats.cells_of(cases)
        has_copies = cases.groups is None and repeats.are_copies(cases, cells, sizes)
        if has_copies:
            notes.append(
                "Copies of one case were kept in one fold, or a model would only have to remember them."
            )
        folds = checked_folds(
            replace(cases, groups=cells) if has_copies else cases, recipe, self.study.target.names
        )
        scores = out_of_fold(fit, cases, folds, dataset.rows, progress)
        if cases.groups is None:
            repeats.even_out(scores, cases, cells, sizes)
        return scores, notes

    def scores_in(
        self, new: Dataset, recipe: Recipe, fit: Fit, progress: Progress
    ) -> tuple[Floats, list[str]]:
        """By a model of all the cases."""
        layout, cases = self.cases_for(recipe)
        features = layout.features_in(new)
        notes = layout.surprises(features, cases.features, new.source.name)
        return predict(fit(cases, part(progress, 0, 0.8)), features, part(progress, 0.8, 1)), notes


def recipe_for(project: Project, learner: Learner, features: tuple[str, ...]) -> Recipe:
    plan = project.plan
    return Recipe(
        learner, tuple(sorted(plan.settings_of(learner).items())), features, plan.validation, plan.ignore_case
    )


def revalidated(project: Project, recipe: Recipe) -> Recipe:
    """As the plan now validates. A column that has become the group is no longer learned from."""
    validation = project.plan.validation
    features = tuple(name for name in recipe.features if name != validation.group)
    if not features or (features != recipe.features and validation.group in study_of(project).features):
        features = recipe.features
    return replace(recipe, validation=validation, features=features)


def free_name(stem: str, taken: Iterable[str]) -> str:
    """
    >>> free_name("tree", ["Tree", "tree 2"])
    'tree 3'
    """
    names, used = (
        (stem if number == 1 else f"{stem} {number}" for number in count(1)),
        set(map(folded, taken)),
    )
    return next(name for name in names if folded(name) not in used)


def recalibrate(project: Project, made: Made, progress: Progress) -> tuple[Made, Floats]:
    """Cross-fitted on the rows on show."""
    base = project.model(made.recipe.features[0])
    assert base is not None
    log_odds = made.recipe.learner is Learner.PLATT and meaning_of(project, base).is_probability
    recipe = replace(made.recipe, settings=(("log_odds", float(log_odds)),))
    cases = _recalibration_cases(project, recipe, base)
    folds = checked_folds(cases, recipe, shown_target(project).names)
    scores = out_of_fold(partial(fit_recipe, recipe), cases, folds, len(base.scores), progress)
    return replace(made, recipe=recipe), frozen(scores[:, 1].copy())


def scores_in(new: Dataset, project: Project, name: str, progress: Progress) -> tuple[Floats, list[str]]:
    """A model's scores for other rows. One that Isoline made is first fitted to all the cases."""
    if (made := project.made_as(name)) is None:
        had_percentages = project.dataset is not None and holds_percentages(project.dataset.column(name))
        check_scale(new.column(name), new, had_percentages=had_percentages)
        return numbers_in(new.column(name), new), []
    recipe = made.recipe
    if recipe.learner in RECALIBRATIONS and (base := project.model(recipe.features[0])):
        raw, notes = scores_in(new, project, base.name, part(progress, 0, 0.8))
        model = fit_recipe(recipe, _recalibration_cases(project, recipe, base), part(progress, 0.8, 1))
        known = np.flatnonzero(~np.isnan(raw))
        scores = np.full(new.rows, np.nan)
        scores[known] = model(_as_feature(recipe, base, raw[known]))[:, 1]
        return scores, notes
    both, notes = Trainer(project).scores_in(new, recipe, partial(fit_recipe, recipe), progress)
    return both[:, 1].copy(), notes


def checked_folds(cases: Cases, recipe: Recipe, names: tuple[str, ...]) -> Ints:
    folds, group = deal(cases, recipe.validation.folds), recipe.validation.group
    spread = [len(np.flatnonzero(np.bincount(folds[cases.classes == place]))) for place in range(len(names))]
    if sum(count > 1 for count in spread) < 2:
        lone = quoted(names[spread.index(min(spread))])
        where = f"one group of {quoted(group)}. Choose another column as the group" if group else "one fold"
        raise Refusal(f"A fold would have no case of {lone} to learn from, since they all lie in {where}.")
    return folds


def fit_recipe(recipe: Recipe, cases: Cases, progress: Progress) -> Model:
    settings = settled(recipe.learner, dict(recipe.settings), len(cases))
    return estimators.fit(recipe.learner, settings, cases, recipe.validation.seed, progress)


def _recalibration_cases(project: Project, recipe: Recipe, base: Scored) -> Cases:
    assert project.dataset is not None
    target = shown_target(project)
    if (unscored := np.isnan(base.scores)).any():
        target = target.without(unscored)
    return cases_of(project.dataset, target, _as_feature(recipe, base, base.scores), recipe.validation)


def _as_feature(recipe: Recipe, base: Scored, scores: Floats) -> Features:
    held = base.curve.sign * scores
    if dict(recipe.settings).get("log_odds"):
        own = np.clip(scores, 0, 1)
        held = Meaning(Sense.PROBABILITY, sign=base.curve.sign).centred(base.curve.sign * own)
    return Features.of_numbers(held[:, None])


def _line(recipe: Recipe, cases: Cases, progress: Progress) -> tuple[float, float, float] | None:
    numbers = cases.features.numbers
    if recipe.learner not in LOSS_OF or (len(recipe.features), numbers.shape[1]) != (2, 2):
        return None
    if not np.all(np.isnan(numbers) | (np.abs(numbers) < 1e100)) or np.isnan(numbers).all(axis=0).any():
        return None
    low, size = np.nanmin(numbers, axis=0), np.nanmax(numbers, axis=0) - np.nanmin(numbers, axis=0)
    probes = Features.of_numbers(low + np.array([[0, 0], [1, 0], [0, 1]]) * size)
    corner, *along = fit_recipe(recipe, cases, progress)(probes)[:, 1]
    weights = (np.array(along) - corner) / np.where(size > 0, size, 1)
    return float(weights[0]), float(weights[1]), float(corner - weights @ low)


def feature_warnings(study: Study, features: Collection[str], group: str | None) -> list[str]:
    """What may make a model look better here than it will be in use."""
    names, notes = set(features), []
    used = [each for each in study.candidates if each.name in names]
    if copies := [clipped(each.name) for each in used if each.flaw is Flaw.COPY]:
        notes.append(f"Used as you asked, though a copy of the label: {listed(copies)}.")
    if names_only := [clipped(each.name) for each in used if each.flaw is Flaw.ID and not each.is_number]:
        notes.append(
            f"Used as you asked, but a value that occurs once teaches nothing: {listed(names_only)}."
        )
    if lone := [f"{clipped(each.name)} (AUC {fixed(each.lone_auc)})" for each in used if each.lone_auc]:
        notes.append(
            f"Alone, {'each of ' * (len(lone) > 1)}{listed(lone)} nearly separates the classes. "
            "Leave out any column that is not known before the outcome."
        )
    if group is None and (ids := [clipped(each.name) for each in used if each.may_be_a_group]):
        notes.append(
            f"Values repeat in {listed(ids)}. If such rows belong together, make that column the group, "
            "or the scores will flatter the models."
        )
    return notes


def _overlap(learned: Features, tested: Features) -> list[str]:
    known, prints = (
        fingerprints([*each.numbers.T, *each.categories.T], len(each)) for each in (learned, tested)
    )
    distinct = np.unique(known)
    again = int(np.isin(prints, distinct).sum())
    # Where features take few values, rows repeat by themselves.
    if not again or len(distinct) < 0.99 * len(known):
        return []
    return [f"Also in the training file, which flatters the models: {plural(again, 'row')} of the test file."]


def _shared_groups(study: Study, test: Dataset, group: str | None) -> list[str]:
    """In the user's group, or else in any column that seems to name patients or the like."""
    notes = []
    for name in [group] if group else [each.name for each in study.candidates if each.names_units]:
        if has(test, name) and has(study.dataset, name):
            known, own = (categories_in(each.column(name), True) for each in (study.dataset, test))
            learned = set(map(folded, known.names[1:]))
            again = int(
                np.array([False, *(folded(each) in learned for each in own.names[1:])])[own.codes].sum()
            )
            notes += [
                f"{again:,} of the test file's {plural(test.rows, 'row')} share their {clipped(name)} with "
                "the training file, which flatters the models if they are to be used on new ones."
            ] * bool(again)
    return notes
