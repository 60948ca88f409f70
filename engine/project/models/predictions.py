"""What a model of many classes says of each row, as columns."""

from functools import partial

import numpy as np
import pyarrow as pa

from engine.analyses.rows.added_columns import BAYES_DECISION, PREDICTED, score_name
from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, unused_name
from engine.data.multiclass_set import Classifier
from engine.evaluation.class_scores import Choices, bayes_leaders, choose
from engine.project.models.multiclass import costs_of
from engine.project.project import Project


def prediction_columns(
    project: Project, model: Classifier, classes: tuple[str, ...], beside: Dataset
) -> list[Column]:
    """The class that it favours; the Bayes decision if there are costs; and its scores."""
    columns: list[Column] = [_named(unused_name(PREDICTED, beside), model.choices, classes)]
    if project.class_view.costs and model.scores and model.has_posteriors:
        decided = choose(model.scores, len(classes), partial(bayes_leaders, costs_of(project, classes)))
        columns.append(_named(unused_name(BAYES_DECISION, beside), decided, classes))
    if model.scores and model.name not in project.roles.score_sets:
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
