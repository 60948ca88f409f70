"""The columns that the Data panel can show beside the data's own, as far as a filter needs to know them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa

from engine.data.dataset import Column, Dataset, NumberColumn, TextColumn, folded, unused_name
from engine.data.filters import parse_filter
from engine.project.project import Project
from engine.refusal import Refusal

VERDICTS = "Decision", "Result"
PREDICTED, BAYES_DECISION = "Predicted", "Bayes decision"
CLUSTER, DISTANCE, LOSS, MARGIN = "Cluster", "Distance", "Loss", "Margin"


def score_name(model: str, class_name: str) -> str:
    return f"{model}: {class_name}"


def check_filter(project: Project, text: str) -> None:
    """It may name an added column that is not shown just now, since those come and go."""
    if project.dataset is None:
        return
    with suppress(Refusal):
        parse_filter(text, project.dataset)
        return
    parse_filter(text, _with_empty_columns(project, project.dataset, text))


def _with_empty_columns(project: Project, dataset: Dataset, text: str) -> Dataset:
    """Only those that the text mentions, so that a misspelled name is not offered columns that are absent."""
    scores = [score_name(each.name, name) for each in project.learned for name in each.classes]
    numbers = dataset.place_word, CLUSTER, DISTANCE, LOSS, MARGIN, *scores
    no_text = pa.chunked_array([], pa.string())
    added: tuple[Column, ...] = (
        *(NumberColumn(unused_name(name, dataset), np.empty(0)) for name in numbers),
        *(TextColumn(unused_name(name, dataset), no_text) for name in (*VERDICTS, PREDICTED, BAYES_DECISION)),
    )
    words = folded(text.replace('""', '"'))
    return replace(
        dataset, columns=(*dataset.columns, *(each for each in added if folded(each.name) in words))
    )
