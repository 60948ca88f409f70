"""Edits that add and remove the models that Isoline makes. They take a while, so each reports progress."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from engine.data.dataset import Column, Dataset, NumberColumn, Source
from engine.data.evaluation_set import EvaluationSet
from engine.data.feature_columns import has
from engine.data.import_preview import fitted
from engine.data.labelled_rows import build_evaluation_set, evaluation_set_for
from engine.data.limits import check_models
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.sources.address import Address
from engine.data.target import target_of
from engine.formatting import join_words, quoted
from engine.learning.classification.learners import RECALIBRATIONS, Learner
from engine.progress import Progress, no_progress, part
from engine.project import edits
from engine.project.data import Data, TrainingFile
from engine.project.models import class_training
from engine.project.models.fitting import Trainer, free_name, revalidated, spec_for
from engine.project.models.recalibration import recalibrate
from engine.project.models.training_file import with_training_file
from engine.project.models.training_set import training_roles, training_set_of
from engine.project.project import Project
from engine.project.reloading import read_again, reread
from engine.project.settings.training import TrainingSettings
from engine.project.trained_model import ModelSpec, TrainedModel, Validation
from engine.refusal import Refusal


def train(project: Project, learners: Iterable[Learner], progress: Progress = no_progress) -> Project:
    """Adds a model for each learner, unless the very same one is there."""
    training_set = training_set_of(project.data)
    training_set.screen(part(progress, 0, 0))
    features = training_set.checked_features(project.settings(TrainingSettings))
    if not (specs := [spec_for(project, each, features) for each in learners]):
        raise Refusal("Choose at least one learner.")
    if project.roles.all_classes:
        return class_training.train_directly(project, specs, progress)
    return with_specs(project, [(each.learner.value, each) for each in specs], progress)


def train_ticked(project: Project, progress: Progress) -> Project:
    """Trains the learners that are ticked."""
    return train(
        project, [each for each in Learner if each in project.settings(TrainingSettings).learners], progress
    )


def add_recalibration(
    name: str, method: Learner, project: Project, progress: Progress = no_progress
) -> Project:
    """Adds a model that maps another's scores to probabilities."""
    if project.data.model(name) is None:
        raise Refusal(f"There is no model {quoted(name)}.")
    spec = revalidated(project, ModelSpec(method, (), (name,), Validation()))
    if project.roles.all_classes:
        return class_training.train_directly(project, [spec], progress)
    return with_specs(project, [(f"{name} {method.value}", spec)], progress)


def with_specs(project: Project, specs: Sequence[tuple[str, ModelSpec]], progress: Progress) -> Project:
    """Models that were validated in another way are made again, so that all are compared fairly."""
    wanted = [replace(each, spec=revalidated(project, each.spec)) for each in project.data.binary_models]
    taken = project.dataset.names if project.dataset else []
    for stem, spec in specs:
        if not any(_is_like(each.spec, spec) for each in wanted):
            wanted.append(TrainedModel(free_name(stem, taken), spec))
            taken.append(wanted[-1].name)
    check_models(len(wanted) + len(project.data.own_roles.models))
    if tuple(wanted) == project.data.binary_models:
        return project
    return _with_trained(
        project, wanted, [each.name for each in wanted if each in project.data.binary_models], progress
    )


def remove_model(name: str, project: Project, progress: Progress = no_progress) -> Project:
    """Its recalibrations go with it."""
    if project.roles.all_classes:
        return class_training.remove_model(name, project, progress)
    wanted = [each for each in project.data.binary_models if each.name != name]
    return _with_trained(project, wanted, [each.name for each in wanted], progress)


def revised(
    dataset: Dataset, evaluation_set: EvaluationSet | None, roles: Roles, project: Project, progress: Progress
) -> Project:
    """The data under other roles, or read again. Models are made again if they have to be."""
    before = project.roles
    after = evaluation_set.roles if evaluation_set else roles
    if (
        before.label != after.label
        or before.positive != after.positive
        or before.all_classes != after.all_classes
    ):
        source = project.data.training_file
        training_file = None
        if source and before.label == after.label:
            its_roles = training_roles(replace(project.data, roles=after, evaluation_set=None))
            training_file = TrainingFile(source.dataset, its_roles)
        return project.with_data(
            Data(
                evaluation_set.dataset if evaluation_set else dataset,
                roles,
                evaluation_set and with_training_file(evaluation_set, training_file),
                training_file=training_file,
            )
        )
    own = project.data.own_dataset
    lost = {(m.name,) for m in project.data.own_roles.models if m not in after.models}
    still_hold = (
        own is not None
        and own.columns == dataset.columns
        and replace(before, models=(), class_scores=(), where="")
        == replace(after, models=(), class_scores=(), where="")
        and not any(each.spec.features in lost for each in project.data.binary_models)
    )
    if before.row_roles != after.row_roles:
        moved = replace(project, data=replace(project.data, roles=after, evaluation_set=None))
        project = edits.with_trained(
            project,
            (replace(each, spec=revalidated(moved, each.spec), columns=()) for each in project.data.trained),
        )
    if after.all_classes:
        return class_training.on_other_data(project, dataset, after, progress, still_hold=still_hold)
    columns = (
        _score_columns(project, [each.name for each in project.data.binary_models]) if still_hold else {}
    )
    return _assembled(
        project,
        evaluation_set.dataset if evaluation_set else dataset,
        evaluation_set,
        after,
        project.data.binary_models,
        columns,
        progress,
    )


def reloaded(project: Project, progress: Progress, address: Address | None = None) -> Project:
    """Reads the project's files again, and trains its models again."""
    reading = part(progress, 0, 0.3 if project.data.binary_models or project.data.multiclass_models else 1)
    if training := project.data.training_file:
        fresh = read_again(training.dataset, reading) if training.dataset.source.path else training.dataset
        project = _learning_from(project, replace(training, dataset=fresh))
    return revised(*reread(project, reading, address), project, part(progress, 0.3, 1))


def use_test_file(test: Dataset, project: Project, progress: Progress = no_progress) -> Project:
    """Puts the test file on show, and scores it by models that learn from the data that was."""
    training_set = training_set_of(project.data)
    source = TrainingFile(
        training_set.dataset,
        training_roles(project.data) if project.data.training_file else project.data.own_roles,
    )
    if test.source.path is not None and test.source.path == source.dataset.source.path:
        raise Refusal("The test file is the training file itself. Choose another, or use folds.")
    # All of a test file's rows are test rows, whatever parted the training file.
    whole = replace(source.roles, split=None, choose_on=None, confirm_on=None, where="")
    if (roles := fitted(whole, test)) is None:
        raise Refusal(
            f"The test file has no column {quoted(source.roles.label or '')}. A test needs the true label."
        )
    if lacking := [quoted(name) for name in whole.cost_columns if name and not has(test, name)]:
        raise Refusal(f"The test file lacks the costs in {join_words(lacking)}.")
    known = training_set.target.label
    classes = target_of(test, roles).label.names
    if not roles.rest_negative and (
        new := [quoted(name) for name in classes if known.find(name, classes) is None]
    ):
        raise Refusal(
            f"The test file has the class {join_words(new)}, but the training file has {known.described()}."
        )
    return _moved_to(_learning_from(project, source), test, roles, progress)


def use_folds(project: Project, progress: Progress = no_progress) -> Project:
    """Goes back from a test file to cross-validation on the training file."""
    if project.data.training_file is None:
        return project
    return _moved_to(
        _learning_from(project, None),
        project.data.training_file.dataset,
        training_roles(project.data),
        progress,
    )


def with_roles(roles: Roles, project: Project, progress: Progress = no_progress) -> Project:
    """The same rows under other roles. Models are trained again if that changes what they learn from."""
    dataset = project.data.own_dataset
    assert dataset is not None
    return revised(
        dataset,
        evaluation_set_for(dataset, roles, part(progress, 0, 0.2)),
        roles,
        project,
        part(progress, 0.2, 1),
    )


def set_group(name: str | None, project: Project, progress: Progress = no_progress) -> Project:
    """Makes a column the group, or none."""
    roles = project.data.own_roles
    return with_roles(
        replace(roles, group=None) if name is None else roles.assigned(name, Role.GROUP), project, progress
    )


def judge_only(where: str, project: Project, progress: Progress = no_progress) -> Project:
    """Judges the models only on the rows that meet a filter of the file's own columns. Empty judges all."""
    return with_roles(replace(project.data.own_roles, where=where), project, progress)


def _moved_to(project: Project, dataset: Dataset, roles: Roles, progress: Progress) -> Project:
    evaluation_set = evaluation_set_for(dataset, roles, part(progress, 0, 0.1))
    if roles.all_classes:
        return class_training.on_other_data(project, dataset, roles, progress, still_hold=False)
    return _assembled(
        project,
        evaluation_set.dataset if evaluation_set else dataset,
        evaluation_set,
        roles,
        project.data.binary_models,
        {},
        part(progress, 0.1, 1),
    )


def _with_trained(
    project: Project, wanted: Sequence[TrainedModel], kept: Collection[str], progress: Progress
) -> Project:
    assert project.data.own_dataset is not None
    columns = _score_columns(project, kept)
    return _assembled(
        project,
        project.data.own_dataset,
        project.evaluation_set,
        project.data.own_roles,
        wanted,
        columns,
        progress,
    )


def _score_columns(project: Project, names: Collection[str]) -> dict[str, Column]:
    return {name: project.dataset.column(name) for name in names} if project.dataset else {}


def _assembled(
    project: Project,
    own: Dataset,
    like: EvaluationSet | None,
    roles: Roles,
    wanted: Sequence[TrainedModel],
    ready: dict[str, Column],
    progress: Progress,
) -> Project:
    """The file's own columns, and after them one for each model. Those that are not `ready` are made."""
    done: dict[TrainedModel, Column] = {}
    if project.data.training_file:
        project = _with_held_out_scores(project, roles, wanted, ready, part(progress, 0, 0.8))
        progress = part(progress, 0.8, 1)

    def so_far() -> Project:
        nonlocal like
        dataset = replace(own, columns=(*own.columns, *done.values())) if done else own
        whole = replace(roles, models=(*roles.models, *(ModelColumn(each.name) for each in done)))
        like = build_evaluation_set(dataset, whole, part(progress, 1, 1), like) if whole.models else None
        judged = like and with_training_file(like, project.data.training_file)
        return edits.with_trained(edits.revise_data(project, dataset, judged, whole), done)

    trainer: Trainer | None = None
    due = [each for each in wanted if each.name not in ready]
    for trained in wanted:
        if has(own, trained.name):
            raise Refusal(
                f"The file has a column named like the model {quoted(trained.name)}. Remove that model first."
            )
        is_recalibration = trained.spec.learner in RECALIBRATIONS
        bases = {each.name for each in roles.models} | {each.name for each in done}
        if is_recalibration and trained.spec.features[0] not in bases:
            continue
        if trained.name in ready:
            done[trained] = ready[trained.name]
            continue
        step = part(progress, due.index(trained) / len(due), (due.index(trained) + 1) / len(due))
        if is_recalibration:
            trained, scores = recalibrate(so_far(), trained, step)
        else:
            imported = like if roles.models else None
            trainer = trainer or Trainer(Data(own, roles, imported, training_file=project.data.training_file))
            trained, scores = trainer.make(trained, step)
        done[trained] = NumberColumn(trained.name, scores)
    return so_far()


def _is_like(trained: ModelSpec, wanted: ModelSpec) -> bool:
    """A recalibration's settings are found when it is made."""
    return (replace(trained, settings=()) if trained.learner in RECALIBRATIONS else trained) == wanted


def _learning_from(project: Project, training_file: TrainingFile | None) -> Project:
    return replace(project, data=replace(project.data, training_file=training_file))


def _with_held_out_scores(
    project: Project, roles: Roles, wanted: Sequence[TrainedModel], ready: Collection[str], progress: Progress
) -> Project:
    """Scores the training file's rows as they would be without a test file, to choose the rule on."""
    source = project.data.training_file
    assert source is not None
    own_roles = training_roles(replace(project.data, roles=roles, evaluation_set=None))
    known = {each.name: each for each in source.scores.columns if each.name in ready} if source.scores else {}
    alone = replace(project, data=Data(source.dataset, own_roles))
    scored = _assembled(alone, source.dataset, None, own_roles, wanted, known, progress)
    columns = tuple(_score_columns(scored, [each.name for each in scored.data.trained]).values())
    scores = Dataset(Source("scores"), columns, source.dataset.places) if columns else None
    return _learning_from(project, TrainingFile(source.dataset, own_roles, scores))
