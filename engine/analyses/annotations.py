"""Another file's rows, with what the project's model or clusters say of each."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.clustering import computation as clustering
from engine.analyses.common import wording
from engine.data.dataset import Dataset
from engine.formatting import plural
from engine.progress import Progress, unwatched
from engine.project.models.new_rows import apply_model
from engine.project.project import Project


@dataclass(frozen=True)
class Annotated:
    dataset: Dataset
    outcome: str


def with_decisions(project: Project, new: Dataset, progress: Progress = unwatched) -> Annotated:
    """By the current model and threshold."""
    applied = apply_model(project, new, progress)
    return Annotated(applied.dataset, wording.outcome_of(project, applied))


def with_nearest_centres(project: Project, new: Dataset, progress: Progress = unwatched) -> Annotated:
    numbers = clustering.assigned(project, new, progress)
    gaps = int(np.isnan(numbers).sum())
    left = f" Left without a cluster, for a missing value: {plural(gaps, 'row')}." * bool(gaps)
    outcome = f"Assigned {plural(new.rows - gaps, 'row')} to the nearest centre.{left}"
    return Annotated(clustering.with_clusters(new, numbers), outcome)
