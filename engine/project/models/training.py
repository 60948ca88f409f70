"""Edits that add and remove the models that Isoline makes. They take a while, so each reports progress."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from engine.data.dataset import Column, Dataset, NumberColumn
from engine.data.evaluation_set import Sample, build_sample, sample_for
from engine.data.feature_columns import has
from engine.data.import_preview import fitted
from engine.data.limits import check_models
from engine.data.roles import ModelColumn, Roles
from engine.data.target import target_of
from engine.formatting import listed, quoted
from engine.learning.classification.learners import RECALIBRATIONS, Learner
from engine.progress import Progress, part, unwatched
from engine.project import edits
from engine.project.models import class_training
from engine.project.models.fitting import Trainer, free_name, recalibrate, recipe_for, revalidated
from engine.project.models.training_set import study_of, training_roles
from engine.project.project import Project
from engine.project.settings.training import Made, Recipe, Training
from engine.refusal import Refusal


def train(project: Project, learners: Iterable[Learner], progress: Progress = unwatched) -> Project:
    """Adds a model for each learner, unless the very same one is there."""
    features = study_of(project).checked_features()
    if not (recipes := [recipe_for(project, each, features) for each in learners]):
        raise Refusal("Choose at least one learner.")
    if project.roles.all_classes:
        return class_training.train_directly(project, recipes, progress)
    return with_recipes(project, [(each.learner.value, each) for each in recipes], progress)


def train_as_planned(project: Project, progress: Progress) -> Project:
    return train(project, [each for each in Learner if each in project.plan.learners], progress)


def add_recalibration(
    name: str, method: Learner, project: Project, progress: Progress = unwatched
) -> Project:
    if project.model(name) is None:
        raise Refusal(f"There is no model {quoted(name)}.")
    recipe = Recipe(method, (), (name,), project.plan.validation)
    if project.roles.all_classes:
        return class_training.train_directly(project, [recipe], progress)
    return with_recipes(project, [(f"{name} {method.value}", recipe)], progress)


def with_recipes(project: Project, recipes: Sequence[tuple[str, Recipe]], progress: Progress) -> Project:
    """Models that were validated in another way are made again, so that all are compared fairly."""
    wanted = [replace(each, recipe=revalidated(project, each.recipe)) for each in project.made]
    taken = project.dataset.names if project.dataset else []
    for stem, recipe in recipes:
        if not any(_is_like(each.recipe, recipe) for each in wanted):
            wanted.append(Made(free_name(stem, taken), recipe))
            taken.append(wanted[-1].name)
    check_models(len(wanted) + len(project.own_roles.models))
    if tuple(wanted) == project.made:
        return project
    return _with_made(project, wanted, [each.name for each in wanted if each in project.made], progress)


def remove_model(name: str, project: Project, progress: Progress = unwatched) -> Project:
    """Its recalibrations go with it."""
    if project.roles.all_classes:
        return class_training.remove_learned(name, project, progress)
    wanted = [each for each in project.made if each.name != name]
    return _with_made(project, wanted, [each.name for each in wanted], progress)


def revised(
    dataset: Dataset, sample: Sample | None, roles: Roles, project: Project, progress: Progress
) -> Project:
    """The data under other roles, or read again. Models are made again if they have to be."""
    before, after = project.roles, sample.roles if sample else roles
    if (before.label, before.positive, before.all_classes) != (
        after.label,
        after.positive,
        after.all_classes,
    ):
        bare = replace(
            edits.revise_data(project, dataset, sample, roles), made=(), learned=(), outputs=None, duel=None
        )
        return bare if before.label == after.label else replace(bare, training=None)
    own, lost = project.own_dataset, {(m.name,) for m in project.own_roles.models if m not in after.models}
    still_hold = (
        own is not None
        and own.columns == dataset.columns
        and replace(before, models=(), class_scores=()) == replace(after, models=(), class_scores=())
        and not any(each.recipe.features in lost for each in project.made)
    )
    if after.all_classes:
        return class_training.on_other_data(project, dataset, after, progress, still_hold=still_hold)
    columns = _made_columns(project, [each.name for each in project.made]) if still_hold else {}
    return _assembled(
        project, sample.dataset if sample else dataset, sample, after, project.made, columns, progress
    )


def reloaded(project: Project, progress: Progress) -> Project:
    reading = part(progress, 0, 0.3 if project.made or project.learned else 1)
    if training := project.training:
        fresh = (
            edits.read_again(training.dataset, reading) if training.dataset.source.path else training.dataset
        )
        project = replace(project, training=replace(training, dataset=fresh))
    return revised(*edits.reread(project, reading), project, part(progress, 0.3, 1))


def use_test_file(test: Dataset, project: Project, progress: Progress = unwatched) -> Project:
    """Puts the test file on show, and scores it by models that learn from the data that was."""
    study = study_of(project)
    source = Training(study.dataset, training_roles(project) if project.training else project.own_roles)
    if test.source.path is not None and test.source.path == source.dataset.source.path:
        raise Refusal("The test file is the training file itself. Choose another, or use folds.")
    if (roles := fitted(source.roles, test)) is None:
        raise Refusal(
            f"The test file has no column {quoted(source.roles.label or '')}. A test needs the true label."
        )
    known = study.target.label
    classes = target_of(test, roles).label.names
    if not roles.rest_negative and (
        new := [quoted(name) for name in classes if known.find(name, classes) is None]
    ):
        raise Refusal(
            f"The test file has the class {listed(new)}, but the training file has {known.described()}."
        )
    return _moved_to(replace(project, training=source), test, roles, progress)


def use_folds(project: Project, progress: Progress = unwatched) -> Project:
    if project.training is None:
        return project
    return _moved_to(
        replace(project, training=None), project.training.dataset, training_roles(project), progress
    )


def _moved_to(project: Project, dataset: Dataset, roles: Roles, progress: Progress) -> Project:
    sample = sample_for(dataset, roles, part(progress, 0, 0.1))
    if roles.all_classes:
        return class_training.on_other_data(project, dataset, roles, progress, still_hold=False)
    return _assembled(
        project,
        sample.dataset if sample else dataset,
        sample,
        roles,
        project.made,
        {},
        part(progress, 0.1, 1),
    )


def _with_made(
    project: Project, wanted: Sequence[Made], kept: Collection[str], progress: Progress
) -> Project:
    assert project.own_dataset is not None
    columns = _made_columns(project, kept)
    return _assembled(
        project, project.own_dataset, project.sample, project.own_roles, wanted, columns, progress
    )


def _made_columns(project: Project, names: Collection[str]) -> dict[str, Column]:
    return {name: project.dataset.column(name) for name in names} if project.dataset else {}


def _assembled(
    project: Project,
    own: Dataset,
    like: Sample | None,
    roles: Roles,
    wanted: Sequence[Made],
    ready: dict[str, Column],
    progress: Progress,
) -> Project:
    """The file's own columns, and after them one for each model. Those that are not `ready` are made."""
    done: dict[Made, Column] = {}

    def so_far() -> Project:
        nonlocal like
        dataset = replace(own, columns=(*own.columns, *done.values())) if done else own
        whole = replace(roles, models=(*roles.models, *(ModelColumn(each.name) for each in done)))
        like = build_sample(dataset, whole, part(progress, 1, 1), like) if whole.models else None
        return replace(edits.revise_data(project, dataset, like, whole), made=tuple(done))

    bare = replace(project, dataset=own, sample=None, bare_roles=roles, made=())
    trainer: Trainer | None = None
    due = [each for each in wanted if each.name not in ready]
    for made in wanted:
        recipe, place = made.recipe, due.index(made) if made in due else 0
        step = part(progress, place / (len(due) or 1), (place + 1) / (len(due) or 1))
        if has(own, made.name):
            raise Refusal(
                f"The file has a column named like the model {quoted(made.name)}. Remove that model first."
            )
        is_recalibration = recipe.learner in RECALIBRATIONS
        if is_recalibration and recipe.features[0] not in [
            *(m.name for m in roles.models),
            *(each.name for each in done),
        ]:
            continue
        if made.name in ready:
            done[made] = ready[made.name]
            continue
        if is_recalibration:
            made, scores = recalibrate(so_far(), made, step)
        else:
            trainer = trainer or Trainer(replace(bare, sample=like if roles.models else None))
            made, scores = trainer.make(made, step)
        done[made] = NumberColumn(made.name, scores)
    return so_far()


def _is_like(made: Recipe, wanted: Recipe) -> bool:
    """A recalibration's settings are found when it is made."""
    return (replace(made, settings=()) if made.learner in RECALIBRATIONS else made) == wanted
