"""Another file's rows, with what the project says of each."""

from dataclasses import dataclass

from engine.analyses.common import wording
from engine.data.dataset import Dataset
from engine.progress import Progress, no_progress
from engine.project.models.new_rows import apply_model
from engine.project.project import Project


@dataclass(frozen=True)
class Annotated:
    """The rows with the added columns, and a sentence on what was found."""

    dataset: Dataset
    outcome: str


def with_decisions(project: Project, new: Dataset, progress: Progress = no_progress) -> Annotated:
    """By the current model and threshold."""
    applied = apply_model(project, new, progress)
    return Annotated(applied.dataset, wording.outcome_of(project, applied))
