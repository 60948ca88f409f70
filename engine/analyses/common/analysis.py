"""What every analysis provides."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace

from engine.findings import Finding, Need, Offer, Table
from engine.gestures import Gesture
from engine.progress import Progress
from engine.project.project import Project

QUICK_ROWS = 50_000
"""Up to here, a pass over the rows or a sort takes less than a frame."""


@dataclass(frozen=True)
class Analysis:
    key: str
    title: str
    run: Callable[[Project], Finding]
    respond: Callable[[Project, Gesture], Project]
    is_slow: Callable[[Project], bool] = lambda project: False
    """Whether `run` belongs in the background for this project."""
    groundwork: Callable[[Project], Hashable] = lambda project: None
    """What the slow part of `run` depends on, if it has one. That part is kept, so `run` is then quick."""
    prepare: Callable[[Project, Progress], None] = lambda project, progress: None
    """Does that slow part, if it is long enough to want progress and Cancel."""
    in_report: Callable[[Project], bool] = lambda project: bool(project.sample or project.tables)
    """Unless the user has chosen."""
    suits_the_data: Callable[[Project], bool] = lambda project: True
    """If not, it would only report a made-up example beside the user's data, so it is not offered."""
    uses_evidence: bool = True
    for_report: Callable[[Project], Finding] | None = None
    """In place of `run`, where the panel shows its parts one at a time or has parts only to play with."""
    other_views: Callable[[Project], Finding] | None = None
    """What the panel has behind its other tabs, for the end of the report."""


def needs_scores(project: Project, purpose: str, *, or_table: bool = False) -> Finding:
    """The finding of a panel that has no model to show."""
    table = (Offer.TYPE_TABLE,) if or_table else ()
    if project.dataset is not None and project.sample is None:
        if project.roles.all_classes:
            text = f"There are many classes. Set one against another, or against the rest, {purpose}."
            return Finding(need=Need(text, (Offer.MANY_CLASSES, *table)))
        if project.roles.label is not None:
            return Finding(
                need=Need(
                    f"Train a model, or choose a column of scores, {purpose}.",
                    (Offer.TRAIN, Offer.CHOOSE_COLUMNS, *table),
                )
            )
        text = f"Choose a label and at least one column of scores {purpose}."
        return Finding(need=Need(text, (Offer.CHOOSE_COLUMNS, *table)))
    text = f"Open a file with a true label and scores{', or type a table,' if or_table else ''} {purpose}."
    return Finding(need=Need(text, (Offer.OPEN_FILE, *table, Offer.OPEN_EXAMPLE)))


def when_large(project: Project, groundwork: Hashable) -> Hashable:
    """For work that takes less than a frame on few rows."""
    return groundwork if project.dataset and project.dataset.rows > QUICK_ROWS else None


def first_rows(table: Table, most: int) -> Table:
    """For a page. The title says that it is cut short."""
    title = (
        f"{table.title}: the first {most} of {table.row_count:,}" if table.row_count > most else table.title
    )
    return replace(table, title=title, row_count=min(table.row_count, most), batches=None)
