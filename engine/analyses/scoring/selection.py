"""Picks out the rows on which a model loses most."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import frozen
from engine.computation import Computation, has_few_rows
from engine.data.dataset import NumberColumn, unused_name
from engine.data.evaluation_set import EvaluationSet, ModelScores
from engine.evaluation.losses import Loss, costliest_first, row_margins
from engine.evaluation.score_scales import ScoreScale
from engine.formatting import truncate
from engine.progress import Progress
from engine.project.data import Data
from engine.project.project import Project
from engine.project.score_types import scale_of
from engine.project.settings.rows import RowSelection, SelectedRows

MAX_COSTLIEST = 100
LOSS = "Loss"
MARGIN = "Margin"
_PIECE_ROWS = 250_000


@dataclass(frozen=True)
class CostliestRows(RowSelection):
    """The rows on which one model loses most, under one loss."""

    KEY = "costliest"
    model: str
    loss: Loss

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        model = project.data.model(self.model)
        inputs = project.data.evaluation_set, model, model and scale_of(project, model), self.loss
        return Computation(_costliest, inputs, has_few_rows(project.data.rows))

    def survives(self, before: Data, after: Data) -> bool:
        """Whether its model is still there."""
        return self.model in after.models_shared_with(before)


def _costliest(
    inputs: tuple[EvaluationSet | None, ModelScores | None, ScoreScale | None, Loss], progress: Progress
) -> SelectedRows | None:
    evaluation_set, model, scale, loss = inputs
    if evaluation_set is None or model is None or scale is None or not scale.has_margins:
        return None
    margins = np.empty(len(model.scores))
    for start in range(0, len(margins), _PIECE_ROWS):
        progress(0.7 * start / len(margins))
        piece = slice(start, start + _PIECE_ROWS)
        classes = evaluation_set.positive[piece], evaluation_set.negative[piece]
        margins[piece] = row_margins(model.curve.sign * model.scores[piece], *classes, scale)
    is_case = ~np.isnan(margins)
    if evaluation_set.counts is not None:
        is_case &= evaluation_set.counts > 0
    rows = np.flatnonzero(is_case)
    progress(0.7)
    rows = rows[costliest_first(margins[rows], loss, MAX_COSTLIEST + 1)]
    rows = rows[loss.at(margins[rows]) > 0]
    description = f"the costliest for {truncate(model.name)} under the {loss.value} loss"
    if len(rows) > MAX_COSTLIEST:
        description += f", cut short after {MAX_COSTLIEST} and their ties"
    rows = rows[costliest_first(margins[rows], loss, MAX_COSTLIEST)]
    columns = []
    for name, values in ((LOSS, loss.at(margins[rows])), (MARGIN, margins[rows])):
        # Only these rows are ever shown, and zeros that are never written take no memory.
        whole = np.zeros(len(margins))
        whole[rows] = values
        columns.append(NumberColumn(unused_name(name, evaluation_set.dataset), frozen(whole)))
    return SelectedRows(rows, description, tuple(columns))
