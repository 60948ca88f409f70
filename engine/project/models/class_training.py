"""Trains models of many classes: directly, or a binary learner through an output code."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple, replace
from functools import partial

import numpy as np

from engine.arrays import frozen
from engine.data import limits
from engine.data.dataset import Dataset, NumberColumn, Source
from engine.data.roles import Roles
from engine.formatting import join_words, quoted
from engine.learning.classification import code_checks
from engine.learning.classification.code_fitting import fit_columns
from engine.learning.classification.codes import Code
from engine.learning.classification.learners import OFFERED
from engine.learning.validation import Fitter
from engine.progress import Progress, no_progress, part
from engine.project import edits
from engine.project.data import Data
from engine.project.models.binary_view import with_binary_view_again
from engine.project.models.fitting import Trainer, fit_spec, free_name, revalidated, spec_for
from engine.project.models.multiclass import code_of, multiclass_set_of
from engine.project.models.training_set import training_roles, training_set_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import ModelSpec, TrainedModel
from engine.refusal import Refusal


def train_code(project: Project, progress: Progress = no_progress) -> Project:
    """The editor's code, with the editor's learner."""
    training_set = training_set_of(project.data)
    training_set.screen(part(progress, 0, 0))
    code = code_of(project)
    if code is None or not project.roles.all_classes:
        raise Refusal("An output code needs data with a label of 2 to 100 classes, kept as they are.")
    if faults := [each.defect.value for each in code_checks.check(code).faults if each.defect.is_fatal]:
        raise Refusal(f"The code cannot be trained, since it has {join_words(list(dict.fromkeys(faults)))}.")
    spec = spec_for(
        project,
        project.settings(ClassSettings).code_learner,
        training_set.checked_features(project.settings(TrainingSettings)),
    )
    name = f"{spec.learner.value}, {code.scheme.value if code.scheme else 'edited code'}"
    return with_trained_models(project, [TrainedModel(name, spec, code.classes, code=code)], progress)


def train_directly(project: Project, specs: Sequence[ModelSpec], progress: Progress) -> Project:
    """Trains learners that take many classes as they are."""
    if any(spec.learner not in OFFERED for spec in specs):
        raise Refusal("That takes two classes. Choose a positive class, and count every other as negative.")
    classes = training_set_of(project.data).target.names
    return with_trained_models(
        project, [TrainedModel(each.learner.value, each, classes) for each in specs], progress
    )


def with_trained_models(project: Project, new: Sequence[TrainedModel], progress: Progress) -> Project:
    """Models that were validated in another way are made again, so that all are compared fairly."""
    multiclass_set = multiclass_set_of(project)
    taken = [model.name for model in (multiclass_set.models if multiclass_set else ())]
    wanted = [replace(each, spec=revalidated(project, each.spec)) for each in project.data.multiclass_models]
    for each in new:
        if not any(_column_names(each) == _column_names(other) for other in wanted):
            wanted.append(replace(each, name=free_name(each.name, taken)))
            taken.append(wanted[-1].name)
    limits.check_models(len(taken))
    return (
        project if tuple(wanted) == project.data.multiclass_models else _assembled(project, wanted, progress)
    )


def remove_model(name: str, project: Project, progress: Progress) -> Project:
    """Takes out a trained model of many classes."""
    return _assembled(
        project, [each for each in project.data.multiclass_models if each.name != name], progress
    )


def on_other_data(
    project: Project, dataset: Dataset, roles: Roles, progress: Progress, *, still_hold: bool
) -> Project:
    """Trains every model again unless its scores `still_hold`. One whose classes have changed is dropped."""
    moved = edits.with_trained(
        edits.revise_data(project, dataset, None, roles), project.data.multiclass_models
    )
    if not (still_hold and project.data.multiclass_models):
        moved = _with_outputs(moved, None, None)
    if not project.data.multiclass_models:
        return with_binary_view_again(moved, progress)
    classes = training_set_of(moved.data).target.names
    wanted = [
        each if each.code else replace(each, classes=classes) for each in project.data.multiclass_models
    ]
    wanted = [each for each in wanted if sorted(each.classes) == sorted(classes)]
    return _assembled(moved, wanted, progress)


def fit_of(trained: TrainedModel, classes: tuple[str, ...], columns: Sequence[int]) -> Fitter:
    """For some columns of a code, or for a whole model that has none."""
    spec = trained.spec
    code = trained.code
    if code is None:
        return partial(fit_spec, spec)
    signs = code.signs[[code.classes.index(name) for name in classes]][:, list(columns)]
    return partial(fit_columns, spec.learner, dict(spec.settings), signs, spec.validation.seed)


def column_names(code: Code, spec: ModelSpec) -> tuple[str, ...]:
    """A column's scores go by what it separates, so every code that has that column shares them."""
    order = np.argsort(np.array(code.classes, dtype=object))
    stem = _digest(spec, sorted(code.classes))
    words = [code.words[place] for place in order]
    return tuple(f"{stem} {''.join(signs)}" for signs in zip(*words, strict=True))


def _column_names(trained: TrainedModel) -> tuple[str, ...]:
    if trained.code:
        return column_names(trained.code, trained.spec)
    stem = _digest(trained.spec, [])
    return tuple(f"{stem} of {name}" for name in trained.classes)


def _assembled(project: Project, wanted: Sequence[TrainedModel], progress: Progress) -> Project:
    """With a test file, the training file's rows are scored as they would be without one, to choose on."""
    data = project.data
    assert data.dataset is not None
    trained = [
        each
        if each.columns and each in data.multiclass_models
        else replace(each, columns=_column_names(each))
        for each in wanted
    ]
    held_out = None
    if source := data.training_file:
        alone = Data(source.dataset, training_roles(data), outputs=source.scores)
        held_out = _outputs(alone, trained, part(progress, 0, 0.8))[1]
        progress = part(progress, 0.8, 1)
    shown = Data(data.dataset, data.roles, training_file=source, outputs=data.outputs)
    trained, outputs = _outputs(shown, trained, progress)
    changed = _with_outputs(edits.with_trained(project, trained), outputs, held_out)
    multiclass_set_of(changed, part(progress, 1, 1))
    return with_binary_view_again(changed, part(progress, 1, 1))


def _outputs(
    data: Data, models: Sequence[TrainedModel], progress: Progress
) -> tuple[list[TrainedModel], Dataset | None]:
    """The models with their notes, and their columns. Only those that the data lack are made."""
    assert data.dataset is not None
    columns = {each.name: each for each in (data.outputs.columns if data.outputs else ())}
    names = list(dict.fromkeys(name for each in models for name in each.columns))
    limits.check_outputs(data.rows, len(names))
    due = sum(name not in columns for name in names)
    done = 0
    trainer = None
    trained = []
    for each in models:
        if missing := {name: place for place, name in enumerate(each.columns) if name not in columns}:
            trainer = trainer or Trainer(data)
            step = part(progress, done / due, (done + len(missing)) / due)
            done += len(missing)
            fit = fit_of(each, trainer.training_set.target.names, list(missing.values()))
            scores, notes = trainer.scores(each.spec, fit, step)
            for name, own in zip(missing, scores.T, strict=True):
                step(1)
                columns[name] = NumberColumn(name, frozen(np.ascontiguousarray(own)))
            each = replace(each, notes=(*notes, *_rare_classes(trainer)))
        trained.append(each)
    if not names:
        return trained, None
    return trained, Dataset(Source("outputs"), tuple(columns[name] for name in names), data.dataset.places)


def _rare_classes(trainer: Trainer) -> list[str]:
    target = trainer.training_set.target
    lone = [quoted(name) for name, size in zip(target.names, target.sizes, strict=True) if size == 1]
    return (
        [f"With one case each, and so never right out of fold: {join_words(lone)}."]
        if lone and not trainer.data.training_file
        else []
    )


def _digest(spec: ModelSpec, classes: list[str]) -> str:
    """It is saved in the columns' names, so it takes values alone, and no name from the code."""
    values = [
        spec.learner.name,
        spec.settings,
        spec.features,
        astuple(spec.validation),
        spec.ignore_case,
    ]
    return hashlib.sha256(json.dumps([values, classes]).encode()).hexdigest()[:16]


def _with_outputs(project: Project, outputs: Dataset | None, held_out: Dataset | None) -> Project:
    source = project.data.training_file
    training_file = source and replace(source, scores=held_out)
    return replace(project, data=replace(project.data, outputs=outputs, training_file=training_file))
