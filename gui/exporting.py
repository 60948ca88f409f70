"""Asks where to save a plot, a table or the report, and has the engine write it in the background."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QMainWindow, QWidget

from engine.analyses.common.annotations import Annotated
from engine.charts import Chart, Viewport
from engine.data.dataset import Dataset
from engine.export import files
from engine.export.added import add_item, chart_or_table, item_for
from engine.export.figure_style import FigureStyle
from engine.export.formats import FIGURE_FORMATS, REPORT_FORMATS, TABLE_FORMATS
from engine.export.plotted_points import plotted_points
from engine.export.tables import as_cells
from engine.findings import Finding, Table
from engine.formatting import plural, truncate
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.report import ReportSettings
from engine.refusal import Refusal
from gui.dialogs.files import ask_file_to_save, stem_of
from gui.document import Document, Edit
from gui.jobs import Jobs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView

MESSAGE_MS = 8000


class Exporter(QObject):
    """The commands that write files or fill the clipboard."""

    edited = Signal(Edit)

    def __init__(self, window: QMainWindow, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._jobs = jobs

    def export_report(self) -> None:
        """Previews the report, asks for a file, and writes it."""
        from gui.dialogs.report import ReportDialog  # It imports every analysis.

        dialog = ReportDialog(self._window, self._document.project, self._jobs)
        save = partial(files.save_report, reporter=dialog.reporter)

        def take(settings: ReportSettings, saves: bool) -> None:
            self.edited.emit(Edit("planning the report", lambda project: project.with_settings(settings)))
            if saves:
                self._ask("Save the report", "report", REPORT_FORMATS, save)

        dialog.planned.connect(take)
        dialog.open()

    def export(self, panel: Panel[Any], key: str) -> None:
        """One chart or table of a panel. It is computed afresh, so it never lags behind the project."""
        analysis = panel.analysis
        found: dict[Project, Finding] = {}

        def afresh(project: Project, progress: Progress) -> Finding:
            if project not in found:
                found[project] = analysis.run(project, progress)
            if chart_or_table(found[project], key) is None:
                raise Refusal(f"{analysis.title} no longer shows that, so nothing was saved.")
            return found[project]

        def save_table(project: Project, path: Path, progress: Progress) -> None:
            if table := afresh(project, progress).table(key):
                files.save_table(project, table, path, progress)

        if isinstance(chart := _shown(panel, key), Chart):
            self._export_figure(chart, _zoom_of(panel, key), lambda *given: afresh(*given).chart(key))
        else:
            self._ask("Export the table", key, TABLE_FORMATS, save_table)

    def _export_figure(
        self, chart: Chart, zoom: Viewport | None, afresh: Callable[[Project, Progress], Chart]
    ) -> None:
        from gui.dialogs.figure import FigureDialog

        shown = self._document.project

        def preview(style: FigureStyle, progress: Progress) -> bytes:
            return files.figure_png(afresh(shown, progress), zoom, style)

        def save_figure(style: FigureStyle, project: Project, path: Path, progress: Progress) -> None:
            files.save_figure(project, afresh(project, progress), path, zoom, style)

        def save_points(project: Project, path: Path, progress: Progress) -> None:
            files.save_table(
                project, plotted_points(afresh(project, progress).seen_through(zoom)), path, progress
            )

        dialog = FigureDialog(self._window, chart, preview, self._jobs)
        dialog.figure_wanted.connect(
            lambda style: self._ask("Save the figure", chart.key, FIGURE_FORMATS, partial(save_figure, style))
        )
        dialog.points_wanted.connect(
            lambda: self._ask(
                "Save the points", f"{chart.key}-points", TABLE_FORMATS, save_points, over=dialog
            )
        )
        dialog.open()

    def add_to_report(self, panel: Panel[Any], key: str, row: int | None) -> None:
        """Adds a panel's chart or table as it is on screen, or one row of that table."""
        if not panel.is_current:
            self._say("The panel is still updating. Add it when that is done.")
        elif shown := _shown(panel, key):
            item = item_for(self._document.project, panel.analysis, shown, row, _zoom_of(panel, key))
            self.edited.emit(Edit("adding to the report", lambda project: add_item(project, item)))
            self._say(f"Added to the report: {truncate(item.sentence or item.title, 90)}")

    def export_new_rows(self, noun: str, new: Annotated) -> None:
        """Asks for a file, and writes another file's rows with what was added to them."""

        def save(project: Project, path: Path, progress: Progress) -> str:
            return files.save_new_rows(project, new, path, progress)

        self._ask(f"Save the {noun} rows", noun, TABLE_FORMATS, save, new.dataset)

    def export_fetched_rows(self, fetch: Callable[[Project, Progress], Annotated]) -> None:
        """Fetches rows from the project's source, and then asks where to save them."""
        self._jobs.start(
            "Fetching the rows",
            partial(fetch, self._document.project),
            partial(self.export_new_rows, "fetched"),
        )

    def copy_chart(self, panel: Panel[Any], key: str) -> None:
        """As it is on screen."""
        if (view := _view_of(panel, key)) is None or (chart := view.chart) is None:
            return
        viewport = view.plot.zoom

        def copy(png: bytes) -> None:
            QGuiApplication.clipboard().setImage(QImage.fromData(png))
            self._say("Copied the plot.")

        self._jobs.start("Drawing the plot", lambda _: files.figure_png(chart, viewport), copy)

    def copy_cells(self, table: Table, rows: range, columns: range, headed: bool) -> None:
        """Puts some of a table's cells on the clipboard."""

        def copy(text: str) -> None:
            QGuiApplication.clipboard().setText(text)
            self._say(f"Copied {plural(len(rows), 'row')}.")

        self._jobs.start(
            "Copying", lambda progress: as_cells(table, rows, columns, headed=headed, progress=progress), copy
        )

    def _ask(
        self,
        title: str,
        noun: str,
        formats: Mapping[str, str],
        save: Callable[[Project, Path, Progress], str | None],
        named_after: Dataset | None = None,
        over: QWidget | None = None,
    ) -> None:
        def chosen(path: Path) -> None:
            project = self._document.project
            self._jobs.start(
                f"Writing {path.name}",
                lambda progress: save(project, path, progress),
                lambda outcome: self._say(f"{outcome or ''} Saved {path}".strip()),
                must_finish=True,
            )

        dataset = named_after or self._document.project.dataset
        inputs = (*self._document.project.data.source_paths, *self._document.inputs)
        stem = stem_of(dataset.source.name) if dataset else "isoline"
        ask_file_to_save(over or self._window, title, f"{stem}-{noun}", formats, chosen, inputs)

    def _say(self, text: str) -> None:
        self._window.statusBar().showMessage(text, MESSAGE_MS)


def _view_of(panel: Panel[Any], key: str) -> ChartView | None:
    plots = (view for view in panel.views if isinstance(view, ChartView))
    return next((view for view in plots if view.chart and view.chart.key == key), None)


def _zoom_of(panel: Panel[Any], key: str) -> Viewport | None:
    view = _view_of(panel, key)
    return view.plot.zoom if view and panel.is_current else None


def _shown(panel: Panel[Any], key: str) -> Chart | Table | None:
    return chart_or_table(panel.latest_finding(), key)
