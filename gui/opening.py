"""Opens projects and lessons, and hands tables to the importer."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMainWindow

from engine.atomic import Stamp, stamp_of
from engine.catalog.lessons.lesson import Lesson
from engine.data.roles import Roles
from engine.data.sources.address import Address
from engine.progress import Progress
from engine.project.project import Project
from engine.storage.handing_over import remove_handed_over
from gui import preferences
from gui.dialogs.files import ask_folder_to_open, ask_table_or_project_to_open
from gui.document import Document, Edit
from gui.edit_queue import EditQueue
from gui.jobs import Job, Jobs
from gui.saving import Saver

if TYPE_CHECKING:
    from gui.importing import Importer


class Opener(QObject):
    """The commands that open data. Each asks first if unsaved work would be lost."""

    edited = Signal(Edit)

    def __init__(
        self, window: QMainWindow, document: Document, jobs: Jobs, saver: Saver, edit_queue: EditQueue
    ) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._jobs = jobs
        self._saver = saver
        self._edit_queue = edit_queue
        self._job: Job | None = None

    @cached_property
    def importer(self) -> "Importer":
        """It is made on first use, since it imports every reader."""
        from gui.importing import Importer

        importer = Importer(self._window, self._document, self._jobs, self._saver, self._edit_queue)
        importer.edited.connect(self.edited)
        importer.began.connect(lambda: self._jobs.drop(self._job))
        return importer

    def connect_to(self, known: Address | None = None) -> None:
        """Asks for a database or for files that stay where they are, and imports them."""
        self.importer.connect_to(known)

    def ask_for_file(self) -> None:
        """Asks for a file, and opens it."""
        ask_table_or_project_to_open(self._window, self.open_file)

    def ask_for_folder(self) -> None:
        """Asks for a folder of part files, and opens it as one table."""
        ask_folder_to_open(self._window, self.open_file)

    def open_handed_over(self, path: Path) -> None:
        """Opens what `isoline.show` saved, as work that has no file yet, and deletes that copy."""
        from engine.storage import files as storage

        def load(progress: Progress) -> Project:
            try:
                return storage.load_project(path, progress)
            finally:
                remove_handed_over(path)

        def take(project: Project) -> None:
            if project.dataset is None or project.roles != Roles() or project.changed_settings:
                self._document.start_over(project, is_saved=False)
            else:
                self.importer.import_dataset(project.dataset)

        self._job = self._jobs.start("Opening the data from Python", load, take)

    def open_file(self, path: Path) -> None:
        """Opens a project, or imports a data file."""
        from engine.storage import files as storage

        if storage.is_project(path):
            self._saver.before_leaving(
                partial(
                    self._build, f"Opening {path.name}", partial(storage.load_project, path), path.absolute()
                )
            )
        else:
            self.importer.import_file(path)

    def open_example(self, example: Lesson) -> None:
        """Opens an example."""
        self._saver.before_leaving(
            partial(self._build, f"Opening {example.title}", lambda _: example.open(), None)
        )

    def start_empty(self) -> None:
        """Starts a project with no data."""
        self._saver.before_leaving(lambda: self._start(Project()))

    def _build(self, label: str, build: Callable[[Progress], Project], path: Path | None) -> None:
        # The stamp is taken first, so that a change during the reading counts as one.
        left = self._document.project
        stamp = stamp_of(path) if path else None

        def take(project: Project) -> None:
            def start() -> None:
                self._start(project, path, stamp)
                if path:
                    preferences.remember_file(path)

            if self._document.project is left:
                start()
            else:
                self._saver.before_leaving(start)

        self._jobs.drop(self._job)
        self._job = self._jobs.start(label, build, take)

    def _start(self, project: Project, path: Path | None = None, stamp: Stamp | None = None) -> None:
        self._jobs.drop(self._job)
        self._document.start_over(project, path, stamp)
