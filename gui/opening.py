"""Brings files, pasted tables, projects and examples into the document."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from engine.data.dataset import Dataset
from engine.data.options import ReadOptions
from engine.data.reading import SUFFIXES, read_file, read_pasted
from engine.data.sample import Sample
from engine.formatting import plural
from engine.project import edits, storage
from engine.project.examples import Example
from engine.project.project import Project
from gui import preferences
from gui.dialogs.files import ask_file_to_open
from gui.dialogs.import_dialog import ImportDialog, Reader
from gui.document import Document, Edit
from gui.exporting import MESSAGE_MS
from gui.jobs import Job, Jobs
from gui.saving import Saver

_TABLES = " ".join(f"*.{suffix}" for suffix in SUFFIXES)
_FILTERS = (
    f"Tables and projects ({_TABLES} *{storage.SUFFIX})",
    f"Projects (*{storage.SUFFIX})",
    "All files (*)",
)
_LARGE_CELLS = 5_000_000


class Opener(QObject):
    def __init__(self, window: QMainWindow, document: Document, jobs: Jobs, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._document, self._jobs, self._saver = window, document, jobs, saver
        self._job: Job | None = None

    def ask_for_file(self) -> None:
        ask_file_to_open(self._window, _FILTERS, self.open_file)

    def open_file(self, path: Path) -> None:
        if storage.is_project(path):
            self._saver.before_leaving(partial(self._open_project, path))
        else:
            self._saver.before_leaving(partial(self._import, f"Open {path.name}", partial(read_file, path)))

    def paste_table(self) -> None:
        reader = partial(read_pasted, QGuiApplication.clipboard().text())
        self._saver.before_leaving(partial(self._import, "Paste a table", reader))

    def open_example(self, example: Example) -> None:
        self._saver.before_leaving(lambda: self._start(example.open()))

    def start_empty(self) -> None:
        self._saver.before_leaving(lambda: self._start(Project()))

    def choose_columns(self) -> None:
        project = self._document.project
        if project.dataset is None:
            return
        source = project.dataset.source
        reader = partial(read_file, source.path) if source.path and source.path.is_file() else None
        dialog = self._dialog(f"Columns of {source.name}", reader)
        dialog.imported.connect(partial(self._revise, "changing the columns"))
        dialog.revise(project.dataset, project.sample.roles if project.sample else None)

    def reload(self) -> None:
        def take(fresh: tuple[Dataset, Sample | None]) -> None:
            self._revise("reloading", *fresh)
            self._window.statusBar().showMessage(f"Read again: {plural(fresh[0].rows, 'row')}.", MESSAGE_MS)

        self._jobs.drop(self._job)
        self._job = self._jobs.start("Reloading", partial(edits.reread, self._document.project), take)

    def _dialog(self, title: str, reader: Reader | None) -> ImportDialog:
        self._jobs.drop(self._job)
        dialog = ImportDialog(self._window, self._jobs, title, reader)
        dialog.open()
        return dialog

    def _import(self, title: str, reader: Reader) -> None:
        dialog = self._dialog(title, reader)
        dialog.imported.connect(self._take_data)
        dialog.read(ReadOptions())

    def _take_data(self, dataset: Dataset, sample: Sample | None) -> None:
        project = edits.open_data(self._document.project, dataset, sample)
        self._document.start_over(project, is_saved=False)
        if dataset.source.path:
            preferences.remember_file(dataset.source.path)

    def _open_project(self, path: Path) -> None:
        left = self._document.project

        def take(project: Project) -> None:
            def start() -> None:
                self._start(project, path.absolute())
                preferences.remember_file(path.absolute())

            if self._document.project is left:
                start()
            else:
                self._saver.before_leaving(start)

        self._jobs.drop(self._job)
        self._job = self._jobs.start(f"Opening {path.name}", partial(storage.load_project, path), take)

    def _start(self, project: Project, path: Path | None = None) -> None:
        self._jobs.drop(self._job)
        self._document.start_over(project, path)

    def _revise(self, label: str, dataset: Dataset, sample: Sample | None) -> None:
        if dataset.rows * len(dataset.columns) > _LARGE_CELLS:
            # Each such step holds its own copy of the curves, so only the last can be undone.
            self._document.history.clear()
        self._document.apply(Edit(label, lambda project: edits.revise_data(project, dataset, sample)))
