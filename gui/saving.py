"""Saves the document, and asks before unsaved work is replaced."""

import threading
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QMainWindow, QMessageBox

from engine.atomic import stamp_of
from engine.formatting import quoted
from engine.progress import Progress
from engine.project.project import Project
from gui import preferences
from gui.dialogs.files import ask_file_to_save, stem_of
from gui.document import Document
from gui.exporting import MESSAGE_MS
from gui.jobs import Job, Jobs
from gui.widgets.text import message_box

Then = Callable[[], object]
Button = QMessageBox.StandardButton


def _nothing() -> None:
    pass


class Saver(QObject):
    """The commands that save the project."""

    def __init__(
        self, window: QMainWindow, document: Document, jobs: Jobs, with_place: Callable[[Project], Project]
    ) -> None:
        """`with_place` adds where the window stands to the project that is written."""
        super().__init__(window)
        self._with_place = with_place
        self._window = window
        self._document = document
        self._jobs = jobs
        self._job: Job | None = None
        self._writing = threading.Lock()

    def save(self, then: Then = _nothing) -> None:
        """Saves to the project's file, or asks for one, and then calls `then`."""
        if self._document.path is None:
            self.save_as(then)
        else:
            self._write(self._document.path, then, checks=True)

    def save_as(self, then: Then = _nothing) -> None:
        """Asks for a file, saves to it, and then calls `then`."""
        from engine.storage import files as storage

        formats = {storage.SUFFIX.removeprefix("."): "Isoline project"}
        stem = stem_of(self._document.title)
        ask_file_to_save(
            self._window, "Save the project", stem, formats, lambda path: self._write(path, then)
        )

    def before_leaving(self, then: Then) -> None:
        """Goes on once the work is saved or given up. A failed or cancelled save goes no further."""
        if not self._document.is_modified:
            then()
            return
        title = quoted(self._document.title)
        question = (
            f"Save the changes to {title}?"
            if self._document.path
            else f"Save your work on {title} as a project?"
        )
        box = message_box(self._window, QMessageBox.Icon.Question, question)
        box.setStandardButtons(Button.Save | Button.Discard | Button.Cancel)
        box.setDefaultButton(Button.Save)
        for each in box.buttons():  # Only some platforms give them a key.
            each.setText(each.text() if "&" in each.text() else f"&{each.text()}")

        def answered(answer: int) -> None:
            if answer == Button.Save:
                # The window stays live during a save, so there may be more to ask about afterwards.
                self.save(lambda: self.before_leaving(then))
            elif answer == Button.Discard:
                then()

        box.finished.connect(answered)
        box.open()

    def _ask_about_the_change(self, path: Path, then: Then) -> None:
        text = (
            f"{quoted(path.name)} has changed on disk since it was opened or saved here. "
            "Replacing it loses those changes."
        )
        box = message_box(self._window, QMessageBox.Icon.Warning, text)
        box.setStandardButtons(Button.Cancel)
        replace = box.addButton("&Replace", QMessageBox.ButtonRole.DestructiveRole)
        elsewhere = box.addButton("Save &as…", QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(elsewhere)
        replace.clicked.connect(lambda: self._write(path, then))
        elsewhere.clicked.connect(lambda: self.save_as(then))
        box.open()

    def _write(self, path: Path, then: Then, *, checks: bool = False) -> None:
        """With `checks`, it asks before it replaces what something else has written."""
        from engine.storage import files as storage

        document = self._document
        project = document.project
        placed = self._with_place(project)
        opening = document.opening

        def write(progress: Progress) -> bool:
            with self._writing:
                progress(0)  # An older save that was overtaken must not land on top of a newer one.
                if checks and stamp_of(path) not in (None, document.stamp):
                    return False
                storage.save_project(placed, path, progress)
                # Here, since the next save may start before this one's result is delivered.
                if document.opening is opening:
                    document.stamp = stamp_of(path)
                return True

        def written(is_written: bool) -> None:
            if not is_written:
                if document.opening is opening:
                    self._ask_about_the_change(path, then)
                return
            preferences.remember_file(path)
            self._window.statusBar().showMessage(f"Saved {path}", MESSAGE_MS)
            if self._document.opening is opening:
                self._document.mark_saved(project, path)
                then()

        label = f"Saving {path}"
        if self._job and self._job.label == label:
            self._jobs.drop(self._job)
        self._job = self._jobs.start(label, write, written, must_finish=True)
