"""Holds the models in a project file to what could have been trained. Settings check themselves."""

import math

from engine.learning.classification.learners import OFFERED, RECALIBRATIONS
from engine.project.data import Data
from engine.project.settings.ranges import require
from engine.project.settings.training import check_hyperparameter
from engine.project.trained_model import MAX_FOLDS, TrainedModel


def check_data(data: Data) -> None:
    """Refuses trained models that do not fit their data, or their own learners."""
    roles = data.roles
    columns = data.dataset.names if data.dataset else []
    models = [model.name for model in roles.models]
    trained = [each.name for each in data.binary_models]
    require(
        not trained or columns[-len(trained) :] == models[-len(trained) :] == trained,
        "a model lacks its column",
    )
    require(roles.label in (None, *columns), "the label is no column")
    require(roles.row_columns.keys() <= set(columns), "a role has no column")
    if data.training_file and data.training_file.scores:
        require(
            data.training_file.scores.rows == data.training_file.dataset.rows,
            "the training file lacks scores",
        )
    require(data.training_file is None or roles.label is not None, "a test file lacks its label")
    require(
        roles.all_classes or not (data.multiclass_models or data.binary_view),
        "the classes do not match the roles",
    )
    for each in data.trained:
        spec = each.spec
        validation = each.spec.validation
        require(2 <= validation.folds <= MAX_FOLDS and validation.seed >= 0, "the folds are out of range")
        require(
            spec.features and all(map(math.isfinite, each.line or ())), "a model's specification is not whole"
        )
        if each.classes:
            _check_outputs(data, each)
        if spec.learner in RECALIBRATIONS:
            require(spec.features[0] in models[: models.index(each.name)], "a recalibration has no model")
        else:
            for key, value in spec.settings:
                check_hyperparameter(spec.learner, key, value)


def _check_outputs(data: Data, model: TrainedModel) -> None:
    outputs = data.outputs
    code = model.code
    names = set(outputs.names) if outputs and outputs.rows == data.rows else set()
    require(code is None or (code.is_well_formed and code.classes == model.classes), "a code is not whole")
    width = code.width if code else len(model.classes)
    require(0 < len(model.columns) == width and set(model.columns) <= names, "a model lacks its scores")
    held_out = data.training_file and data.training_file.scores
    require(not held_out or set(model.columns) <= set(held_out.names), "the training file lacks scores")
    require(model.spec.learner in OFFERED, "a learner is not offered")
