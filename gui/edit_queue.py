"""Runs the edits that take a while, such as training, in the background and one after another."""

from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from engine.project.project import Project
from engine.refusal import Refusal
from gui.document import Document, Edit, Work
from gui.jobs import Job, Jobs

Refused = Callable[[Refusal], object]


class EditQueue(QObject):
    """The slow edits that are waiting or under way."""

    said = Signal(str)
    led_to = Signal(str)

    def __init__(self, parent: QObject, document: Document, jobs: Jobs) -> None:
        super().__init__(parent)
        self._document = document
        self._jobs = jobs
        self._waiting: deque[tuple[Work, Refused]] = deque()
        self._job: Job | None = None
        self._started_on = Project()
        document.changed.connect(self._follow)
        jobs.cancelled.connect(self._give_up)

    def start(self, work: Work, refused: Refused | None = None) -> None:
        """Queues a slow edit."""
        self._waiting.append((work, refused or self._jobs.refused.emit))
        self._next()

    @property
    def is_busy(self) -> bool:
        return self._job in self._jobs.running

    def _next(self) -> None:
        if self._job in self._jobs.running or not self._waiting:
            return
        work, refused = self._waiting.popleft()
        self._started_on = self._document.project
        self._job = self._jobs.start(
            work.label[0].upper() + work.label[1:],
            partial(work.change, self._started_on),
            partial(self._take, work),
            partial(self._refuse, refused),
        )

    def _take(self, work: Work, worked: Project) -> None:
        from engine.catalog.opening import adopt_data

        before = self._started_on
        self._started_on = Project()
        if work.clears_history:
            self._document.history.clear()
        self._document.apply(
            Edit(work.label, lambda project: work.finish(worked, adopt_data(project, worked)))
        )
        if outcome := work.outcome(before, worked):
            self.said.emit(outcome)
        if work.leads_to:
            self.led_to.emit(work.leads_to)
        self._next()

    def _refuse(self, refused: Refused, refusal: Refusal) -> None:
        self._stop()
        refused(refusal)

    def _follow(self, project: Project) -> None:
        """A result for other data would be wrong here."""
        before = self._started_on
        if self._job in self._jobs.running and project.data != before.data:
            self.said.emit(f"{self._job.label if self._job else ''} stopped, because the data changed.")
            self._jobs.drop(self._job)
            self._stop()

    def _give_up(self, job: Job) -> None:
        if job is self._job:
            self._stop()

    def _stop(self) -> None:
        self._waiting.clear()
        self._started_on = Project()
