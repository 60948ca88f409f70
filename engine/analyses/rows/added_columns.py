"""The columns that the Data panel can show beside the data's own, as far as a filter needs to know them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, folded, unused_name
from engine.data.row_filters import parse_filter
from engine.project.models.multiclass import current_classifier
from engine.project.project import Project
from engine.refusal import Refusal

VERDICTS = "Decision", "Result"
PREDICTED, BAYES_DECISION = "Predicted", "Bayes decision"
CLUSTER, DISTANCE, LOSS, MARGIN = "Cluster", "Distance", "Loss", "Margin"
_CATEGORIES = *VERDICTS, PREDICTED, BAYES_DECISION


def score_name(model: str, class_name: str) -> str:
    return f"{model}: {class_name}"


def check_filter(project: Project, text: str) -> None:
    """It may name an added column that is not shown just now, since those come and go."""
    if project.dataset is None:
        return
    dataset, words = project.dataset, folded(text.replace('""', '"'))
    with suppress(Refusal):
        parse_filter(text, dataset)
        return
    named = [name for name in _possible(project, dataset) if folded(unused_name(name, dataset)) in words]
    with suppress(Refusal):
        parse_filter(text, _with_empty_columns(dataset, named))
        return
    # A misspelled name is offered the columns that are shown, and none that are absent.
    parse_filter(text, _with_empty_columns(dataset, [*_shown(project, dataset), *named]))


def _possible(project: Project, dataset: Dataset) -> list[str]:
    scores = [score_name(each.name, name) for each in project.learned for name in each.classes]
    return [dataset.place_word.capitalize(), *_CATEGORIES, CLUSTER, DISTANCE, LOSS, MARGIN, *scores]


def _shown(project: Project, dataset: Dataset) -> list[str]:
    view, model = project.row_view, current_classifier(project)
    names = [dataset.place_word.capitalize()]
    if project.sample and project.decision and project.decision.current:
        names += VERDICTS
    if project.clusters.adds_column or view.cluster is not None:
        names.append(CLUSTER)
    if view.neighbours:
        return [*names, DISTANCE]
    if view.costliest:
        return [*names, LOSS, MARGIN]
    if model:
        names.append(PREDICTED)
    if model and model.scores:
        names += [BAYES_DECISION] if project.class_view.costs and model.has_posteriors else []
        learned = [each for each in project.learned if each.name == model.name]
        names += [score_name(each.name, name) for each in learned for name in each.classes]
    return names


def _with_empty_columns(dataset: Dataset, names: list[str]) -> Dataset:
    added: list[Column] = [
        TextColumn(unused_name(name, dataset), pa.chunked_array([], pa.string()))
        if name in _CATEGORIES
        else NumberColumn(unused_name(name, dataset), np.empty(0))
        for name in dict.fromkeys(names)
    ]
    return replace(dataset, columns=(*added, *dataset.columns))
