"""Trains by a model's spec: to score the rows on show, or the rows of a new file."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import count

import numpy as np

from engine.arrays import Floats, Ints, frozen
from engine.data.column_profiles import ExclusionReason
from engine.data.dataset import Dataset, normalize_name
from engine.data.feature_columns import FeatureLayout, has
from engine.data.rows.row_facts import seen_in, times_of
from engine.data.rows.splits import split_of
from engine.formatting import fixed, join_words, plural, quoted, truncate
from engine.learning import repeats
from engine.learning.classification import estimators
from engine.learning.classification.estimators import Model
from engine.learning.classification.learners import LOSS_OF, RECALIBRATIONS, Learner, settled
from engine.learning.features import FeatureColumns, Features
from engine.learning.folds import Cases, Round, deal, forward_rounds, rounds_of
from engine.learning.row_samples import fingerprints
from engine.learning.validation import Fitter, out_of_fold, predict
from engine.progress import Progress, part
from engine.project.data import Data
from engine.project.models.training_set import TrainingSet, training_cases, training_set_of
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import ModelSpec, TrainedModel, Validation
from engine.refusal import Refusal


@dataclass(frozen=True, eq=False)
class Folds:
    """The rounds of a cross-validation, and what the user should know of them."""

    rounds: list[Round]
    notes: list[str]
    cells: tuple[Ints, Ints] | None
    """Where cases with the same features are to share a score: each case's cell, and each cell's size."""


class Trainer:
    """Trains by specs on one project's rows, and prepares the cases once for those that share them."""

    def __init__(self, data: Data) -> None:
        self.data = data
        self.training_set = training_set_of(data)
        self._prepared: dict[Hashable, tuple[FeatureLayout, Cases]] = {}

    def cases_for(self, spec: ModelSpec, progress: Progress) -> tuple[FeatureLayout, Cases]:
        """The cases that a spec learns from, and the layout of their features."""
        key = spec.features, spec.validation, spec.ignore_case
        if key not in self._prepared:
            self._prepared = {key: training_cases(self.training_set, *key, part(progress, 0, 0))}
        return self._prepared[key]

    def make(self, trained: TrainedModel, progress: Progress) -> tuple[TrainedModel, Floats]:
        """Trains a model of two classes, and gives it with its scores."""
        scores, notes = self.scores(trained.spec, partial(fit_spec, trained.spec), progress)
        line = fitted_line(trained.spec, self.cases_for(trained.spec, progress)[1], part(progress, 1, 1))
        return replace(trained, notes=tuple(notes), line=line), frozen(scores[:, 1].copy())

    def scores(self, spec: ModelSpec, fit: Fitter, progress: Progress) -> tuple[Floats, list[str]]:
        """For each row on show, from a model that did not learn from that row; and any warnings."""
        dataset = self.data.dataset
        assert dataset is not None
        layout, cases = self.cases_for(spec, progress)
        self.training_set.screen(part(progress, 0, 0))
        notes = feature_warnings(self.training_set, spec.features, spec.validation.group)
        if self.data.training_file:
            scores, surprises = self.scores_in(dataset, spec, fit, progress)
            overlap = _overlap(cases.features.columns, layout.columns_in(dataset), part(progress, 1, 1))
            return scores, [*notes, *surprises, *overlap, *_shared_groups(self.training_set, dataset)]
        split = split_of(dataset, self.data.roles)
        if split is None or not (split.training | split.validation).any():
            scores, more = self._out_of_fold(spec, fit, progress)
            return scores, [*notes, *more]
        if split.training.any():
            scores = self.scores_in(dataset, spec, fit, progress)[0]
            scores[split.training] = np.nan
            return scores, notes
        scores = self.scores_in(dataset, spec, fit, part(progress, 0, 0.2))[0]
        own, more = self._out_of_fold(spec, fit, part(progress, 0.2, 1))
        return np.where(split.validation[:, None], own, scores), [*notes, *more]

    def folds_for(self, spec: ModelSpec, progress: Progress) -> Folds:
        """The rounds of a spec's cross-validation, over the cases of `cases_for`."""
        dataset = self.training_set.dataset
        cases = self.cases_for(spec, progress)[1]
        time = spec.validation.time
        if has(dataset, time or "") and (times := times_of(dataset, time)) is not None:
            note = (
                f"Each stretch of {truncate(time or '')} is scored by a model of the earlier ones, "
                "so the earliest rows have no score."
            )
            return Folds(_checked_forward_rounds(cases, times[cases.rows], spec), [note], None)
        names = self.training_set.target.names
        if cases.groups is not None:
            return Folds(checked_rounds(cases, spec, names, progress), [], None)
        cells, sizes = repeats.cells_of(cases, progress)
        notes = []
        if repeats.are_copies(cases, cells, sizes):
            cases = replace(cases, groups=cells)
            notes = ["Copies of one case were kept in one fold, or a model would only have to remember them."]
        return Folds(checked_rounds(cases, spec, names, progress), notes, (cells, sizes))

    def _out_of_fold(self, spec: ModelSpec, fit: Fitter, progress: Progress) -> tuple[Floats, list[str]]:
        dataset = self.training_set.dataset
        layout, cases = self.cases_for(spec, progress)
        folds = self.folds_for(spec, part(progress, 0, 0))
        scores = out_of_fold(fit, cases, folds.rounds, dataset.rows, progress)
        # A row with a count or a weight of 0 is in no fold, and so is new to a model of all the cases.
        is_idle = self.training_set.target.codes >= 0
        is_idle[cases.rows] = False
        if is_idle.any():
            features = layout.columns_in(dataset)[np.flatnonzero(is_idle)]
            scores[is_idle] = predict(fit(cases, part(progress, 1, 1)), features, part(progress, 1, 1))
        if folds.cells:
            repeats.even_out(scores, cases, *folds.cells)
        return scores, folds.notes

    def scores_in(
        self, new: Dataset, spec: ModelSpec, fit: Fitter, progress: Progress
    ) -> tuple[Floats, list[str]]:
        """By a model of all the cases."""
        layout, cases = self.cases_for(spec, progress)
        features = layout.columns_in(new)
        notes = layout.surprises(features, cases.features, new.source.name)
        return predict(fit(cases, part(progress, 0, 0.8)), features, part(progress, 0.8, 1)), notes


def spec_for(project: Project, learner: Learner, features: tuple[str, ...]) -> ModelSpec:
    """A learner's spec, under the project's training settings."""
    settings = project.settings(TrainingSettings)
    return ModelSpec(
        learner,
        tuple(sorted(settings.settings_of(learner).items())),
        features,
        validation_of(project),
        settings.ignore_case,
    )


def validation_of(project: Project) -> Validation:
    """How models are validated now: by the folds, the seed, and the roles of what they learn from."""
    settings = project.settings(TrainingSettings)
    roles = project.data.training_file.roles if project.data.training_file else project.roles
    return Validation(settings.folds, roles.group, settings.seed, roles.time)


def revalidated(project: Project, spec: ModelSpec) -> ModelSpec:
    """A spec as models are validated now. A column that has come to say what a row is teaches no longer."""
    validation = validation_of(project)
    if spec.learner in RECALIBRATIONS:
        return replace(spec, validation=replace(validation, time=None))
    unwanted = project.roles.row_columns.keys() - project.settings(TrainingSettings).named
    features = tuple(name for name in spec.features if name not in unwanted)
    return replace(spec, validation=validation, features=features or spec.features)


def free_name(stem: str, taken: Iterable[str]) -> str:
    """
    >>> free_name("tree", ["Tree", "tree 2"])
    'tree 3'
    """
    names = (stem if number == 1 else f"{stem} {number}" for number in count(1))
    used = set(map(normalize_name, taken))
    return next(name for name in names if normalize_name(name) not in used)


def checked_rounds(cases: Cases, spec: ModelSpec, names: tuple[str, ...], progress: Progress) -> list[Round]:
    """The rounds of a cross-validation. It refuses folds that leave a class with nothing to learn from."""
    count = spec.validation.folds
    progress(0)
    folds = deal(cases, count)
    progress(0)
    sizes = np.bincount(cases.classes * count + folds, minlength=len(names) * count).reshape(-1, count)
    spread = np.count_nonzero(sizes, axis=1)
    if np.count_nonzero(spread > 1) < 2:
        group = spec.validation.group
        where = f"one group of {quoted(group)}. Choose another column as the group" if group else "one fold"
        lone = quoted(names[spread.argmin()])
        raise Refusal(f"A fold would have no case of {lone} to learn from, since they all lie in {where}.")
    progress(0)
    return rounds_of(folds)


def fit_spec(spec: ModelSpec, cases: Cases, progress: Progress) -> Model:
    """Fits a spec's learner to cases."""
    settings = settled(spec.learner, dict(spec.settings), len(cases))
    return estimators.fit(spec.learner, settings, cases, spec.validation.seed, progress)


def feature_warnings(training_set: TrainingSet, features: Collection[str], group: str | None) -> list[str]:
    """What may make a model look better here than it will be in use."""
    names = set(features)
    notes = []
    used = [each for each in training_set.profiles if each.name in names]
    if copies := [truncate(each.name) for each in used if each.exclusion is ExclusionReason.COPY]:
        notes.append(f"Used as you asked, though a copy of the label: {join_words(copies)}.")
    if names_only := [
        truncate(each.name) for each in used if each.exclusion is ExclusionReason.ID and not each.is_number
    ]:
        notes.append(
            f"Used as you asked, but a value that occurs once teaches nothing: {join_words(names_only)}."
        )
    if lone := [f"{truncate(each.name)} (AUC {fixed(each.lone_auc)})" for each in used if each.lone_auc]:
        notes.append(
            f"Alone, {'each of ' if len(lone) > 1 else ''}{join_words(lone)} nearly separates the classes. "
            "Leave out any column that is not known before the outcome."
        )
    if group is None and (ids := [truncate(each.name) for each in used if each.may_be_a_group]):
        notes.append(
            f"Values repeat in {join_words(ids)}. If such rows belong together, make that column the group, "
            "or the scores will flatter the models."
        )
    return notes


def _checked_forward_rounds(cases: Cases, times: Floats, spec: ModelSpec) -> list[Round]:
    rounds = forward_rounds(times, cases.groups, spec.validation.folds)
    usable = [each for each in rounds if np.count_nonzero(np.bincount(cases.classes[each[0]]) > 1) > 1]
    if len({each for _, scored in usable for each in np.unique(cases.classes[scored])}) < 2:
        raise Refusal(
            f"In order of {quoted(spec.validation.time or '')}, two classes never occur both early and late. "
            "If that column does not say when each row happened, take that role from it, "
            "or name it as a feature."
        )
    return usable


def fitted_line(spec: ModelSpec, cases: Cases, progress: Progress) -> tuple[float, float, float] | None:
    """The two weights and the intercept of a linear scorer of two numbers. None for any other model."""
    numbers = cases.features.numbers
    if spec.learner not in LOSS_OF or (len(spec.features), numbers.shape[1]) != (2, 2):
        return None
    if not np.all(np.isnan(numbers) | (np.abs(numbers) < 1e100)) or np.isnan(numbers).all(axis=0).any():
        return None
    low = np.nanmin(numbers, axis=0)
    size = np.nanmax(numbers, axis=0) - low
    probes = Features.of_numbers(low + np.array([[0, 0], [1, 0], [0, 1]]) * size)
    corner, *along = fit_spec(spec, cases, progress)(probes)[:, 1]
    weights = (np.array(along) - corner) / np.where(size > 0, size, 1)
    return float(weights[0]), float(weights[1]), float(corner - weights @ low)


def _overlap(trained: FeatureColumns, tested: FeatureColumns, progress: Progress) -> list[str]:
    known, prints = (
        np.sort(fingerprints([*each.numbers, *each.categories], len(each), progress))
        for each in (trained, tested)
    )
    again = int(np.count_nonzero(known.take(known.searchsorted(prints), mode="clip") == prints))
    distinct = np.count_nonzero(np.diff(known)) + 1
    # Where features take few values, rows repeat by themselves.
    if not again or distinct < 0.99 * len(known):
        return []
    return [f"Also in the training file, which flatters the models: {plural(again, 'row')} of the test file."]


def _shared_groups(training_set: TrainingSet, test: Dataset) -> list[str]:
    """In the columns that seem to name patients or the like, though they are not the group."""
    notes = []
    for name in (each.name for each in training_set.profiles if each.names_units):
        if name != training_set.roles.group and (
            again := int(seen_in(training_set.dataset, test, name).sum())
        ):
            notes.append(
                f"{again:,} of the test file's {plural(test.rows, 'row')} share their {truncate(name)} with "
                "the training file, which flatters the models if they are to be used on new ones."
            )
    return notes
