"""Applies the current model and threshold to a new file."""

from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from engine.arrays import frozen
from engine.data.dataset import Dataset, NumberColumn, TextColumn, unused_name
from engine.data.feature_columns import options_like
from engine.data.options import ReadOptions
from engine.data.roles import Role
from engine.formatting import clipped
from engine.progress import Progress, unwatched
from engine.project.fitting import scores_in
from engine.project.project import Project
from engine.refusal import Refusal


@dataclass(frozen=True)
class Applied:
    dataset: Dataset
    """The new file, after a column of decisions and one of scores."""
    flagged: int
    unscored: int


def options_for_new_file(project: Project) -> ReadOptions:
    dataset = project.training.dataset if project.training else project.own_dataset
    return options_like(dataset, {model.name for model in project.roles.models}) if dataset else ReadOptions()


def apply_model(project: Project, new: Dataset, progress: Progress = unwatched) -> Applied:
    current = project.decision.current if project.decision else None
    if current is None or (model := current.contender.scored) is None:
        raise Refusal("There is no model to score with. Train one, or choose a column of scores.")
    if model.role is Role.PREDICTION:
        raise Refusal(f"{clipped(model.name)} holds predicted classes, so it has no threshold to apply.")
    threshold, pick = current.point.threshold, project.pick
    if pick and pick.model == model.name and pick.threshold is not None:
        threshold = pick.threshold
    elif threshold is not None:
        # The threshold as the verdict words it, where "everybody" means any score at all.
        threshold = (
            model.curve.rounded(threshold) if current.point.table.passed else -model.curve.sign * np.inf
        )
    scores = scores_in(new, project, model.name, progress)
    flags, gaps = replace(model, scores=scores).flags(threshold), np.isnan(scores)
    words = pa.array(["not flagged", "flagged"]).take(pa.array(flags.view(np.int8), mask=gaps))
    added = [TextColumn(unused_name("Decision", new), pa.chunked_array([words]))]
    own = [NumberColumn(unused_name(model.name, new), frozen(scores))] if project.made_as(model.name) else []
    return Applied(replace(new, columns=(*added, *own, *new.columns)), int(flags.sum()), int(gaps.sum()))
