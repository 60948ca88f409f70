"""Saves rows with their clusters."""

from pathlib import Path

import numpy as np

from engine.analyses.cluster_tables import rows_table
from engine.atomic import replacing
from engine.data.dataset import Dataset
from engine.export.formats import TABLE_FORMATS, format_of
from engine.formatting import plural
from engine.progress import Progress, part, unwatched
from engine.project.clustering import assigned
from engine.project.project import Project


def save_assigned(project: Project, new: Dataset, path: Path, progress: Progress = unwatched) -> str:
    """Gives each row of another file its nearest centre. Returns what came of it."""
    from engine.export.tables import write_csv, write_xlsx

    write = write_csv if format_of(path, TABLE_FORMATS) == "csv" else write_xlsx
    numbers = assigned(project, new, part(progress, 0, 0.7))
    with replacing(path, (*project.source_paths, *Project(new).source_paths)) as file:
        write(rows_table(new, numbers), file, part(progress, 0.7, 1))
    gaps = int(np.isnan(numbers).sum())
    left = f" Left without a cluster, for a missing value: {plural(gaps, 'row')}." * bool(gaps)
    return f"Assigned {plural(new.rows - gaps, 'row')} to the nearest centre.{left}"
