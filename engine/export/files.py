"""Saves figures, tables and reports. The file's ending chooses the format.

The writers are imported on first use, since matplotlib alone would double the time to start.
"""

from pathlib import Path

import numpy as np

from engine.analyses import rows, wording
from engine.atomic import replacing
from engine.charts import Chart, Viewport
from engine.data.dataset import Dataset
from engine.export.formats import FIGURE_FORMATS, REPORT_FORMATS, TABLE_FORMATS, format_of
from engine.findings import Table
from engine.formatting import plural
from engine.progress import Progress, part, unwatched
from engine.project import clustering
from engine.project.new_rows import apply_model
from engine.project.project import Project


def figure_png(chart: Chart, viewport: Viewport | None = None) -> bytes:
    from engine.export.figures import render_figure

    return render_figure(chart, "png", viewport)


def save_figure(project: Project, chart: Chart, path: Path, viewport: Viewport | None = None) -> None:
    from engine.export.figures import render_figure

    file_format = format_of(path, FIGURE_FORMATS)
    with replacing(path, project.source_paths) as file:
        file.write(render_figure(chart, file_format, viewport))


def save_table(project: Project, table: Table, path: Path, progress: Progress = unwatched) -> None:
    _write_table(table, path, project.source_paths, progress)


def _write_table(table: Table, path: Path, spared: tuple[Path, ...], progress: Progress) -> None:
    from engine.export.tables import write_csv, write_xlsx

    write = write_csv if format_of(path, TABLE_FORMATS) == "csv" else write_xlsx
    with replacing(path, spared) as file:
        write(table, file, progress)


def save_decisions(project: Project, new: Dataset, path: Path, progress: Progress = unwatched) -> str:
    """Scores another file's rows by the current model and threshold. Returns what came of it."""
    format_of(path, TABLE_FORMATS)
    applied = apply_model(project, new, part(progress, 0, 0.7))
    _write_new_rows(project, applied.dataset, path, part(progress, 0.7, 1))
    return wording.outcome_of(project, applied)


def save_assigned(project: Project, new: Dataset, path: Path, progress: Progress = unwatched) -> str:
    """Gives each row of another file its nearest centre. Returns what came of it."""
    format_of(path, TABLE_FORMATS)
    numbers = clustering.assigned(project, new, part(progress, 0, 0.7))
    _write_new_rows(project, clustering.with_clusters(new, numbers), path, part(progress, 0.7, 1))
    gaps = int(np.isnan(numbers).sum())
    left = f" Left without a cluster, for a missing value: {plural(gaps, 'row')}." * bool(gaps)
    return f"Assigned {plural(new.rows - gaps, 'row')} to the nearest centre.{left}"


def _write_new_rows(project: Project, new: Dataset, path: Path, progress: Progress) -> None:
    shown = Project(new)
    _write_table(rows.analyse(shown).tables[0], path, (*project.source_paths, *shown.source_paths), progress)


def save_report(project: Project, path: Path, progress: Progress = unwatched) -> None:
    from engine.export.report import render_report

    file_format = format_of(path, REPORT_FORMATS)
    with replacing(path, project.source_paths) as file:
        file.write(render_report(project, file_format, progress))
