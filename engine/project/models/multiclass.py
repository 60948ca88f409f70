"""A project's models of many classes: the imported ones, and those that it trained."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from engine.arrays import Floats, Mask, frozen
from engine.blocks import blocks
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Classifier, MulticlassSet, imported_multiclass_set
from engine.data.values.classes import classes_in, place_of
from engine.data.values.kinds import numbers_in
from engine.evaluation.class_scores import choose, highest, side_by_side
from engine.evaluation.score_scales import ScoreType
from engine.learning.classification import decoding as decode
from engine.learning.classification.codes import MAX_CODED_CLASSES, Code, Scheme, preset
from engine.learning.classification.decoding import Decoding
from engine.progress import Progress, no_progress, part
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.trained_model import TrainedModel


def multiclass_set_of(project: Project, progress: Progress = no_progress) -> MulticlassSet | None:
    """The project's models of many classes, with the rows that they are judged on. None with two classes."""
    return decoded_set(project.data, project.settings(ClassSettings).decoding, progress)


def decoded_set(data: Data, decoding: Decoding, progress: Progress = no_progress) -> MulticlassSet | None:
    """The imported models, and the trained ones with their outputs decoded in this way."""
    imported = imported_set(data, part(progress, 0, 0.5))
    if imported is None or not data.multiclass_models or data.outputs is None:
        return imported
    return _with_trained(
        imported, data.outputs, data.multiclass_models, decoding, progress=part(progress, 0.5, 1)
    )


def imported_set(data: Data, progress: Progress = no_progress) -> MulticlassSet | None:
    """The imported models alone, over every class that any model knows."""
    if data.dataset is None or not data.roles.all_classes:
        return None
    more = tuple(dict.fromkeys(name for each in data.multiclass_models for name in each.classes))
    return imported_multiclass_set(data.dataset, data.roles, more, progress=progress)


def classes_of(project: Project) -> tuple[str, ...]:
    """The data's classes, or else the typed table's."""
    multiclass_set = imported_set(project.data)
    return multiclass_set.classes if multiclass_set else project.settings(ClassSettings).table.classes


def code_of(project: Project) -> Code | None:
    """The editor's code. With data it is for the data's classes, unless there are too few or too many."""
    code = project.settings(ClassSettings).code
    classes = coded_classes(project)
    if classes is None:
        return code or _preset(None, project.settings(ClassSettings).table.classes)
    if not 2 <= len(classes) <= MAX_CODED_CLASSES:
        return None
    if code and sorted(code.classes) == sorted(classes):
        return code
    if code and code.classes == tuple(str(place + 1) for place in range(len(classes))):
        return replace(code, classes=classes)
    return _preset(code.scheme if code and code.scheme not in (None, Scheme.EXHAUSTIVE) else None, classes)


def coded_classes(project: Project) -> tuple[str, ...] | None:
    """Those that models would learn. None with no data of many classes."""
    if project.dataset is None or not project.roles.all_classes:
        return None
    dataset = project.data.training_file.dataset if project.data.training_file else project.dataset
    return classes_in(dataset.column(project.roles.label or ""), project.roles.ignore_case).names


def outputs_of(outputs: Dataset, trained: TrainedModel) -> list[Floats]:
    """A trained model's columns of outputs."""
    columns = {column.name: column for column in outputs.columns}
    return [numbers_in(columns[name], outputs) for name in trained.columns]


def classifier_of(
    trained: TrainedModel,
    columns: list[Floats],
    classes: tuple[str, ...],
    decoding: Decoding,
    progress: Progress = no_progress,
) -> Classifier:
    """With its classes in the places that they have among `classes`."""
    places = [place_of(name, classes) or 0 for name in trained.classes]
    rows = len(columns[0])
    code = trained.code
    score_type = ScoreType.OTHER if code else trained.spec.learner.scale.score_type
    own = _code_scores(code, columns, progress) if code else columns
    scores = [np.broadcast_to(0.0, rows)] * len(classes)
    for place, column in zip(places, own, strict=True):
        scores[place] = column

    def leaders(block: Floats) -> Mask:
        leading = np.zeros((len(block), len(classes)), dtype=bool, order="F")
        leading[:, places] = decode.winners(code, decoding.for_code(code), block) if code else highest(block)
        return leading

    return Classifier(
        trained.name, choose(columns, len(classes), leaders, progress), tuple(scores), score_type
    )


@lru_cache(maxsize=2)
def _preset(scheme: Scheme | None, classes: tuple[str, ...]) -> Code:
    return preset(scheme or Scheme.ONE_VS_REST, classes)


def _code_scores(code: Code, columns: list[Floats], progress: Progress) -> list[Floats]:
    scores = np.empty((len(code.classes), len(columns[0])))
    for rows in blocks(len(columns[0]), len(columns)):
        progress(0)
        scores[:, rows] = decode.class_scores(code, side_by_side(columns, rows)).T
    return list(frozen(scores))


@weak_lru_cache(size=1)
def _with_trained(
    imported: MulticlassSet,
    outputs: Dataset,
    trained: tuple[TrainedModel, ...],
    decoding: Decoding,
    *,
    progress: Progress,
) -> MulticlassSet:
    models = [
        classifier_of(each, outputs_of(outputs, each), imported.classes, decoding, progress)
        for each in trained
    ]
    notes = dict.fromkeys((*imported.notes, *(note for each in trained for note in each.notes)))
    unscored = np.logical_or.reduce([each.choices.classes == -1 for each in models])
    truth = frozen(np.where(unscored, np.int16(-1), imported.truth)) if unscored.any() else imported.truth
    return replace(
        imported,
        truth=truth,
        rows=int(np.count_nonzero(truth >= 0)),
        models=(*imported.models, *models),
        notes=tuple(notes),
    )
