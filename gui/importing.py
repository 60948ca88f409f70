"""Brings tables into the document, through the dialogs that ask for their place and their roles."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow, QMessageBox

from engine.analyses.common.wording import training_outcome
from engine.catalog.opening import open_data, outlives_opening
from engine.data.dataset import Dataset
from engine.data.evaluation_set import EvaluationSet
from engine.data.options import ReadOptions
from engine.data.readers.grids import Grid, read_grid
from engine.data.readers.reading import read_file, read_pasted
from engine.data.roles import Roles
from engine.data.sources.address import Address, Engine
from engine.data.sources.local_files import is_database
from engine.data.sources.reading import address_in, read_address
from engine.formatting import plural
from engine.progress import Progress
from engine.project.models import training
from engine.project.models.new_rows import options_for_new_file
from engine.project.project import Project
from engine.project.reloading import RolesDoNotFit
from engine.project.use_edits import keeping_the_rule
from engine.refusal import Refusal
from gui import preferences
from gui.dialogs.connect import ConnectDialog
from gui.dialogs.files import ask_table_to_open
from gui.dialogs.import_dialog import ImportDialog, Reader, Use
from gui.document import Document, Edit, Work
from gui.edit_queue import EditQueue
from gui.jobs import Jobs
from gui.saving import Saver
from gui.widgets.text import message_box

_LARGE_CELLS = 5_000_000


class Importer(QObject):
    """The commands that read a table. Each asks first if unsaved work would be lost."""

    edited = Signal(Edit)
    began = Signal()
    """The import dialog has opened."""

    def __init__(
        self, window: QMainWindow, document: Document, jobs: Jobs, saver: Saver, edit_queue: EditQueue
    ) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._jobs = jobs
        self._saver = saver
        self._edit_queue = edit_queue

    def import_file(self, path: Path) -> None:
        """Imports a data file or a folder, or asks which table of a database file."""
        if is_database(path):
            self.connect_to(Address(path))
        else:
            self._open_address(Address(path))

    def import_dataset(self, dataset: Dataset) -> None:
        """Imports a table that has been read already."""
        dialog = self._dialog(f"Open {dataset.source.name}", None)
        dialog.imported.connect(self._take_data)
        dialog.revise(dataset, None)

    def connect_to(self, known: Address | None = None) -> None:
        """Asks for a database or for files that stay where they are, and imports them."""
        self._ask_for_address("Connect", known, self._open_address)

    def _ask_for_address(self, title: str, known: Address | None, take: Callable[[Address], object]) -> None:
        dialog = ConnectDialog(self._window, self._jobs, title, known)
        dialog.chosen.connect(take)
        dialog.open()

    def _open_address(self, address: Address) -> None:
        self._import(f"Open {address.name}", partial(read_address, address))

    def paste_table(self) -> None:
        """Imports the table on the clipboard."""
        reader = partial(read_pasted, QGuiApplication.clipboard().text())
        self._import("Paste a table", reader)

    def choose_columns(self) -> ImportDialog | None:
        """Asks for the columns' roles again."""
        project = self._document.project
        if (dataset := project.data.own_dataset) is None:
            return None
        return self._ask_for_roles(dataset, project.data.own_roles if project.roles != Roles() else None)

    def add_columns(self) -> None:
        """Asks for a file whose columns are joined to the data's, and then for their roles."""

        def add(path: Path) -> None:
            if dialog := self.choose_columns():
                dialog.add_file(path)

        ask_table_to_open(self._window, add)

    def _ask_for_roles(self, dataset: Dataset, roles: Roles | None) -> ImportDialog:
        source = dataset.source
        is_there = dataset.relation or (dataset.remote is None and source.path and source.path.exists())
        reader = partial(read_address, address) if is_there and (address := address_in(dataset)) else None
        dialog = self._dialog(f"Columns of {source.name}", reader)
        dialog.imported.connect(self._revise)
        dialog.revise(dataset, roles)
        return dialog

    def reload(self) -> None:
        """Reads the project's files again. A saved source is shown first, as it may be a stranger's."""
        dataset = self._document.project.dataset
        if dataset and dataset.remote and dataset.relation is None:
            self._ask_for_address("Connect again", address_in(dataset), self._reload)
        else:
            self._reload(None)

    def _reload(self, address: Address | None) -> None:
        def outcome(before: Project, after: Project) -> str:
            rows = after.dataset.remote.rows if after.dataset and after.dataset.remote else after.data.rows
            read = f"Read again: {plural(rows, 'row')}."
            if keeping_the_rule(before, after) is after:
                return read
            return f"{read} The rule is as it was: Tune again looks for the best on these rows."

        def keep(worked: Project, project: Project) -> Project:
            return keeping_the_rule(self._document.project, project)

        work = Work(
            "reloading", partial(training.reloaded, address=address), outcome, self._is_large, finish=keep
        )
        self._edit_queue.start(work, self._offer_columns)

    def _offer_columns(self, refusal: Refusal) -> None:
        if not isinstance(refusal, RolesDoNotFit):
            self._jobs.refused.emit(refusal)
            return
        text = f"{refusal}\n\nChoose the columns of the file as it is now? The costs and other settings stay."
        box = message_box(self._window, QMessageBox.Icon.Warning, text)
        choose = box.addButton("Choose &columns…", QMessageBox.ButtonRole.AcceptRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.setDefaultButton(choose)
        box.accepted.connect(partial(self._ask_for_roles, refusal.dataset, refusal.roles))
        box.open()

    def ask_for_file_to_work_on(self, verb: str, work_on: Callable[[Dataset], Work]) -> None:
        """Asks for another file with the columns of the open one, and starts the work that it is for."""
        self.ask_for_like_file(verb, lambda dataset: self._edit_queue.start(work_on(dataset)))

    def ask_for_grid(self, label: str, edit: Callable[[Project, Grid], Project]) -> None:
        """Asks for a file with a small table, and makes an edit with it."""

        def read(path: Path) -> None:
            self._document.inputs.add(path)
            self._jobs.start(
                f"Reading {path.name}",
                lambda progress: read_grid(partial(read_file, path, progress=progress)),
                lambda grid: self.edited.emit(Edit(label, lambda project: edit(project, grid))),
            )

        ask_table_to_open(self._window, read)

    def ask_for_like_file(
        self,
        verb: str,
        take: Callable[[Any], object],
        work: Callable[[Project, Dataset, Progress], object] = lambda project, new, progress: new,
    ) -> None:
        """Another file with the columns of the open one. The dialog stays until `work` has accepted it."""

        def read(address: Address) -> None:
            if isinstance(address.place, Path):
                self._document.inputs.add(address.place)
            project = self._document.project
            dialog = self._dialog(
                f"{verb} {address.name}", partial(read_address, address), partial(work, project)
            )
            dialog.imported.connect(lambda dataset, worked, roles: take(worked))
            dialog.read(options_for_new_file(project))

        dataset = self._document.project.dataset
        if dataset and dataset.remote:
            self._ask_for_address(verb, address_in(dataset), read)
        else:
            ask_table_to_open(self._window, lambda path: read(Address(path, Engine.MEMORY)))

    def _dialog(self, title: str, reader: Reader | None, use: Use | None = None) -> ImportDialog:
        self.began.emit()
        dialog = ImportDialog(self._window, self._jobs, title, reader, use)
        dialog.open()
        return dialog

    def _import(self, title: str, reader: Reader) -> None:
        def read() -> None:
            dialog = self._dialog(title, reader)
            dialog.imported.connect(self._take_data)
            dialog.read(ReadOptions())

        if self._document.path is None and outlives_opening(self._document.project):
            read()
        else:
            self._saver.before_leaving(read)

    def _take_data(self, dataset: Dataset, evaluation_set: EvaluationSet | None, roles: Roles) -> None:
        project = open_data(self._document.project, dataset, evaluation_set, roles)
        self._document.start_over(project, is_saved=False)
        if dataset.source.path:
            preferences.remember_file(dataset.source.path)

    def _revise(self, dataset: Dataset, evaluation_set: EvaluationSet | None, roles: Roles) -> None:
        change = partial(training.revised, dataset, evaluation_set, roles)
        self._edit_queue.start(Work("changing the columns", change, training_outcome, self._is_large))

    @property
    def _is_large(self) -> bool:
        """Each change to such data holds its own copy of the curves, so only the last can be undone."""
        dataset = self._document.project.dataset
        return dataset is not None and dataset.rows * len(dataset.columns) > _LARGE_CELLS
