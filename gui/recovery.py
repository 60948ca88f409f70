"""Keeps unsaved work as it changes, and offers it back after a crash.

Each running copy has a folder and holds a lock on it. A folder whose lock can be taken has lost its owner.
"""

import secrets
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QMainWindow, QMessageBox

from engine.formatting import quoted
from engine.progress import Progress
from engine.refusal import Refusal
from gui import preferences
from gui.document import Document
from gui.jobs import Jobs
from gui.widgets.text import message_box

if TYPE_CHECKING:
    from engine.storage.snapshots import Recovered

KEEP_EVERY_MS = 1500


class _Claim:
    def __init__(self, folder: Path) -> None:
        from engine.storage.snapshots import Snapshots

        self.snapshots = Snapshots(folder)
        self.lock = QLockFile(f"{folder}.lock")
        self.lock.setStaleLockTime(0)  # Only the owner's death frees a lock, never its age.

    def discard(self) -> None:
        self.snapshots.clear()
        self.lock.unlock()


class Recovery(QObject):
    """Writes snapshots of the document while it is unsaved."""

    def __init__(self, window: QMainWindow, document: Document, jobs: Jobs) -> None:
        super().__init__(window)
        self._window = window
        self._document = document
        self._jobs = jobs
        self._quiet_jobs = Jobs(self)
        self._root = preferences.data_folder() / "recovery"
        self._timer = QTimer(self, singleShot=True, interval=KEEP_EVERY_MS)
        self._timer.timeout.connect(self._keep)
        document.changed.connect(self._schedule)
        document.file_changed.connect(self._schedule)

    @cached_property
    def _own(self) -> _Claim:
        """It is made on first use, which keeps the project format's imports out of the start."""
        return _Claim(self._root / secrets.token_hex(8))

    def offer(self, then: Callable[[], object]) -> None:
        """Offers the newest abandoned work. Calls `then` once that is settled."""
        found = []
        for folder in (path for path in self._root.glob("*") if path.is_dir()):
            claim = _Claim(folder)
            if not claim.lock.tryLock(0):
                continue
            if described := claim.snapshots.describe():
                found.append((described[1], described[0], claim))
            elif not claim.snapshots.holds_work:
                claim.discard()
        found.sort(key=lambda each: each[0])
        for _, _, older in found[:-1]:
            older.lock.unlock()
        if not found:
            then()
            return
        moment, title, claim = found[-1]
        when = f"{moment:%d %B, %H:%M}"
        text = f"Isoline stopped before the changes to {quoted(title)} were saved ({when}). Restore them?"
        box = message_box(self._window, QMessageBox.Icon.Question, text)
        restore = box.addButton("&Restore", QMessageBox.ButtonRole.AcceptRole)
        discard = box.addButton("&Discard", QMessageBox.ButtonRole.DestructiveRole)
        box.setEscapeButton(box.addButton("&Later", QMessageBox.ButtonRole.RejectRole))
        box.setDefaultButton(restore)

        def answered() -> None:
            if box.clickedButton() is restore:
                self._jobs.start(
                    "Restoring", claim.snapshots.recover, lambda work: self._adopt(claim, work, then)
                )
            elif box.clickedButton() is discard:
                claim.discard()
                self.offer(then)
            else:
                claim.lock.unlock()
                then()

        box.finished.connect(answered)
        box.open()

    def shut_down(self) -> None:
        """A clean exit leaves nothing to offer."""
        self._timer.stop()
        self._quiet_jobs.shut_down()
        self._own.discard()

    def _adopt(self, claim: _Claim, recovered: "Recovered", then: Callable[[], object]) -> None:
        """The abandoned folder becomes this copy's own, so the work is never without a snapshot."""
        self.shut_down()
        self._own = claim
        self._document.start_over(recovered.project, recovered.path, recovered.stamp, is_saved=False)
        then()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _keep(self) -> None:
        if self._quiet_jobs.running:
            self._timer.start()
            return
        document = self._document
        own = self._own
        project = document.project
        title = document.title
        is_modified = document.is_modified
        path = document.path
        stamp = document.stamp

        def work(progress: Progress) -> None:
            try:
                if not is_modified:
                    own.snapshots.clear()
                    return
                self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
                if not own.lock.isLocked() and not own.lock.tryLock(0):
                    raise OSError("its folder cannot be locked")
                own.snapshots.keep(project, title, path, stamp, progress)
            except OSError as error:
                raise Refusal(f"{error.strerror or error}.") from None

        self._quiet_jobs.start("Keeping", work, lambda _: None, self._warn)

    def _warn(self, refusal: Refusal) -> None:
        self._window.statusBar().showMessage(
            f"No recovery copy could be kept, so save your work. {refusal}", 30_000
        )
