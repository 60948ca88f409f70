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
    margins = row_margins(
        model.curve.sign * model.scores, evaluation_set.positive, evaluation_set.negative, scale
    )
    losses = np.where(np.isnan(margins), np.nan, loss.at(margins))
    rows = np.flatnonzero(
        (losses > 0) if evaluation_set.counts is None else (losses > 0) & (evaluation_set.counts > 0)
    )
    description = f"the costliest for {truncate(model.name)} under the {loss.value} loss"
    if len(rows) > MAX_COSTLIEST:
        description += f", cut short after {MAX_COSTLIEST} and their ties"
    columns = (
        NumberColumn(unused_name(LOSS, evaluation_set.dataset), frozen(losses)),
        NumberColumn(unused_name(MARGIN, evaluation_set.dataset), frozen(margins)),
    )
    return SelectedRows(rows[costliest_first(margins[rows], loss, MAX_COSTLIEST)], description, columns)
