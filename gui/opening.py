"""Brings files and examples into the document."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from engine.data.dataset import Dataset
from engine.data.options import ReadOptions
from engine.data.sample import Sample
from engine.project import edits
from engine.project.examples import Example, without_example
from engine.project.project import Project
from gui import preferences
from gui.dialogs.files import ask_file_to_open
from gui.dialogs.import_dialog import ImportDialog
from gui.document import Document, Edit
from gui.jobs import Jobs

_FILTERS = ("Tables (*.csv *.tsv *.txt *.gz)", "All files (*)")


class Opener(QObject):
    def __init__(self, window: QWidget, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs = window, document, jobs

    def ask_for_file(self) -> None:
        ask_file_to_open(self._window, _FILTERS, self.open_file)

    def open_file(self, path: Path) -> None:
        dialog = ImportDialog(self._window, self._jobs, f"Open {path.name}", path)
        dialog.imported.connect(self._take_data)
        dialog.open()
        dialog.read(ReadOptions())

    def choose_columns(self) -> None:
        project = self._document.project
        if project.dataset is None:
            return
        source = project.dataset.source
        dialog = ImportDialog(self._window, self._jobs, f"Columns of {source.name}", source.path)
        dialog.imported.connect(self._revise_data)
        dialog.open()
        dialog.revise(project.dataset, project.sample.roles if project.sample else None)

    def open_example(self, example: Example) -> None:
        self._replace(example.open())

    def start_empty(self) -> None:
        self._replace(Project())

    def _take_data(self, dataset: Dataset, sample: Sample | None) -> None:
        self._replace(edits.open_data(without_example(self._document.project), dataset, sample))
        if dataset.source.path:
            preferences.remember_file(dataset.source.path)

    def _revise_data(self, dataset: Dataset, sample: Sample | None) -> None:
        self._document.apply(
            Edit("changing the columns", lambda project: edits.revise_data(project, dataset, sample))
        )

    def _replace(self, project: Project) -> None:
        """One step of Undo leads back, so nothing is lost. More would keep every closed file in memory."""
        self._document.history.clear()
        self._document.apply(Edit("opening", lambda _: project))
