"""What a model of many classes says of each row, as columns."""

from functools import partial

import numpy as np
import pyarrow as pa

from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, unused_name
from engine.data.multiclass_set import Classifier
from engine.data.roles import Roles
from engine.evaluation.class_scores import Choices, bayes_leaders, choose
from engine.project.models.class_comparison import cost_matrix
from engine.project.settings.multiclass import ClassCost

PREDICTED = "Predicted"
BAYES_DECISION = "Bayes decision"


def score_name(model: str, class_name: str) -> str:
    """The name of the column that holds a model's scores for one class."""
    return f"{model}: {class_name}"


def prediction_columns(
    model: Classifier, classes: tuple[str, ...], costs: tuple[ClassCost, ...], roles: Roles, beside: Dataset
) -> list[Column]:
    """A model's favoured class, the Bayes decision if there are costs, and its scores unless imported."""
    columns: list[Column] = [_named(unused_name(PREDICTED, beside), model.choices, classes)]
    if costs and model.scores and model.has_posteriors:
        decided = choose(model.scores, len(classes), partial(bayes_leaders, cost_matrix(classes, costs)))
        columns.append(_named(unused_name(BAYES_DECISION, beside), decided, classes))
    if model.scores and model.name not in roles.score_sets:
        pairs = zip(classes, model.scores, strict=True)
        columns += [
            NumberColumn(unused_name(score_name(model.name, name), beside), own) for name, own in pairs
        ]
    return columns


def _named(title: str, choices: Choices, classes: tuple[str, ...]) -> TextColumn:
    """A tie is written out."""
    patterns, which = np.unique(choices.tied_among, axis=0, return_inverse=True)
    ties = [" or ".join(classes[place] for place in np.flatnonzero(pattern)) for pattern in patterns]
    codes = choices.classes.astype(np.int32)
    codes[choices.tied_rows] = len(classes) + which.ravel()
    return TextColumn(
        title, pa.chunked_array([pa.array([*classes, *ties]).take(pa.array(codes, mask=codes < 0))])
    )
