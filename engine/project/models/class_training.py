"""Trains models of many classes: directly, or a binary learner through an output code."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.arrays import Floats, frozen
from engine.data import limits
from engine.data.dataset import Column, Dataset, NumberColumn, Source
from engine.data.roles import Roles
from engine.formatting import listed, quoted
from engine.learning.classification import code_checks
from engine.learning.classification.code_fitting import fit_columns
from engine.learning.classification.codes import Code
from engine.learning.classification.learners import OFFERED
from engine.learning.validation import Fit
from engine.progress import Progress, part, unwatched
from engine.project import edits
from engine.project.models.binary_view import with_duel_again
from engine.project.models.fitting import Trainer, fit_recipe, free_name, recipe_for, revalidated
from engine.project.models.multiclass import code_of, contest_of
from engine.project.models.training_set import study_of
from engine.project.project import Project
from engine.project.settings.multiclass import Learned
from engine.project.settings.training import Recipe
from engine.refusal import Refusal


def train_code(project: Project, progress: Progress = unwatched) -> Project:
    """The editor's code, with the editor's learner."""
    study, code = study_of(project), code_of(project)
    if code is None or not project.roles.all_classes:
        raise Refusal("An output code needs data with a label of 2 to 100 classes, kept as they are.")
    if faults := [each.defect.value for each in code_checks.check(code).faults if each.defect.is_fatal]:
        raise Refusal(f"The code cannot be trained, since it has {listed(list(dict.fromkeys(faults)))}.")
    recipe = recipe_for(project, project.class_view.code_learner, study.checked_features())
    name = f"{recipe.learner.value}, {code.scheme.value if code.scheme else 'edited code'}"
    return with_learned(project, [Learned(name, recipe, code.classes, code=code)], progress)


def train_directly(project: Project, recipes: Sequence[Recipe], progress: Progress) -> Project:
    if any(recipe.learner not in OFFERED for recipe in recipes):
        raise Refusal("That takes two classes. Choose a positive class, and count every other as negative.")
    classes = study_of(project).target.names
    return with_learned(project, [Learned(each.learner.value, each, classes) for each in recipes], progress)


def with_learned(project: Project, new: Sequence[Learned], progress: Progress) -> Project:
    """Models that were validated in another way are made again, so that all are compared fairly."""
    contest = contest_of(project)
    taken = [model.name for model in (contest.models if contest else ())]
    wanted = [replace(each, recipe=revalidated(project, each.recipe)) for each in project.learned]
    for each in new:
        if not any(_column_names(each) == _column_names(other) for other in wanted):
            wanted.append(replace(each, name=free_name(each.name, taken)))
            taken.append(wanted[-1].name)
    limits.check_models(len(taken))
    return project if tuple(wanted) == project.learned else _assembled(project, wanted, progress)


def remove_learned(name: str, project: Project, progress: Progress) -> Project:
    return _assembled(project, [each for each in project.learned if each.name != name], progress)


def on_other_data(
    project: Project, dataset: Dataset, roles: Roles, progress: Progress, *, still_hold: bool
) -> Project:
    """Trains every model again unless its scores `still_hold`. One whose classes have changed is dropped."""
    moved = replace(edits.revise_data(project, dataset, None, roles), made=())
    if not project.learned:
        return with_duel_again(replace(moved, outputs=None), progress)
    classes = study_of(moved).target.names
    wanted = [each if each.code else replace(each, classes=classes) for each in project.learned]
    wanted = [each for each in wanted if sorted(each.classes) == sorted(classes)]
    return _assembled(moved if still_hold else replace(moved, outputs=None), wanted, progress)


def fit_of(learned: Learned, classes: tuple[str, ...], columns: Sequence[int]) -> Fit:
    """For some columns of a code, or for a whole model that has none."""
    recipe, code = learned.recipe, learned.code
    if code is None:
        return partial(fit_recipe, recipe)
    signs = code.signs[[code.classes.index(name) for name in classes]][:, list(columns)]
    return partial(fit_columns, recipe.learner, dict(recipe.settings), signs, recipe.validation.seed)


def column_names(code: Code, recipe: Recipe) -> tuple[str, ...]:
    """A column's scores go by what it separates, so every code that has that column shares them."""
    order = np.argsort(np.array(code.classes, dtype=object))
    stem = hashlib.sha256(repr((recipe, sorted(code.classes))).encode()).hexdigest()[:16]
    words = [code.words[place] for place in order]
    return tuple(f"{stem} {''.join(signs)}" for signs in zip(*words, strict=True))


def _column_names(learned: Learned) -> tuple[str, ...]:
    if learned.code:
        return column_names(learned.code, learned.recipe)
    stem = hashlib.sha256(repr(learned.recipe).encode()).hexdigest()[:16]
    return tuple(f"{stem} of {name}" for name in learned.classes)


def _assembled(project: Project, wanted: Sequence[Learned], progress: Progress) -> Project:
    dataset = project.dataset
    assert dataset is not None
    columns: dict[str, Column] = {
        each.name: each for each in (project.outputs.columns if project.outputs else ())
    }
    learned = [replace(each, columns=_column_names(each)) for each in wanted]
    names = list(dict.fromkeys(name for each in learned for name in each.columns))
    limits.check_outputs(dataset.rows, len(names))
    due, done, trainer = sum(name not in columns for name in names), 0, None
    for place, each in enumerate(learned):
        missing = {name: column for column, name in enumerate(each.columns) if name not in columns}
        if not missing:
            continue
        trainer = trainer or Trainer(replace(project, learned=(), sample=None, duel=None))
        step = part(progress, done / due, (done := done + len(missing)) / due)
        fit = fit_of(each, trainer.study.target.names, list(missing.values()))
        scores, notes = trainer.scores(each.recipe, fit, step)
        columns |= {name: NumberColumn(name, _own(scores, column)) for column, name in enumerate(missing)}
        learned[place] = replace(each, notes=(*notes, *_rare_classes(trainer)))
    outputs = (
        Dataset(Source("outputs"), tuple(columns[name] for name in names), dataset.places) if names else None
    )
    made = replace(project, learned=tuple(learned), outputs=outputs)
    contest_of(made)
    return with_duel_again(made, part(progress, 1, 1))


def _own(scores: Floats, column: int) -> Floats:
    return frozen(np.ascontiguousarray(scores[:, column]))


def _rare_classes(trainer: Trainer) -> list[str]:
    target = trainer.study.target
    lone = [quoted(name) for name, size in zip(target.names, target.sizes, strict=True) if size == 1]
    return (
        [f"With one case each, and so never right out of fold: {listed(lone)}."]
        if lone and not trainer.project.training
        else []
    )
