"""Background work, with progress and Cancel. A cancelled job's result is dropped."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal

from engine.progress import Cancelled, Progress
from engine.refusal import OUT_OF_MEMORY, Refusal, is_out_of_memory

Result = TypeVar("Result")


@dataclass(eq=False)
class Job:
    """One piece of background work, and how far it is."""

    label: str
    done: Callable[[Any], object]
    refused: Callable[[Refusal], object] | None
    must_finish: bool = False
    """It writes a file that the user asked for, so quitting waits for it."""
    share: float = 0
    is_cancelled: bool = False

    def let_go(self) -> None:
        """Whoever started a job may keep it, and its callbacks can hold a whole data set."""
        self.done = lambda result: None
        self.refused = None

    def report(self, share: float) -> None:
        """Records the share that is done, or stops the work if it was cancelled."""
        if self.is_cancelled:
            raise Cancelled
        self.share = share


class Jobs(QObject):
    """Callbacks run in the window's thread."""

    changed = Signal()
    refused = Signal(Refusal)
    """From a job that has no handler of its own."""
    cancelled = Signal(Job)
    """By the user."""
    _ended = Signal(Job, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._pool = QThreadPool(self)
        self._pool.setMaxThreadCount(4)
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        label: str,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object],
        refused: Callable[[Refusal], object] | None = None,
        *,
        must_finish: bool = False,
    ) -> Job:
        """Starts work on another thread. `done` or `refused` is then called on this one."""
        job = Job(label, done, refused, must_finish)

        def run() -> None:
            try:
                job.report(0)
                self._ended.emit(job, [work(job.report)], None)
            except Cancelled:
                pass
            except Exception as error:
                self._ended.emit(job, None, Refusal(OUT_OF_MEMORY) if is_out_of_memory(error) else error)

        self.running.append(job)
        self._pool.start(run)
        self.changed.emit()
        return job

    def drop(self, job: Job | None) -> None:
        """Stops a job that is no longer needed."""
        if job in self.running and job is not None:
            job.is_cancelled = True
            job.let_go()
            self.running.remove(job)
            self.changed.emit()

    def cancel(self, job: Job) -> None:
        """Stops a job at the user's wish."""
        self.drop(job)
        self.cancelled.emit(job)

    def stop(self) -> None:
        """Tells all jobs to stop."""
        for job in list(self.running):
            self.drop(job)

    def shut_down(self, patience_ms: int = -1) -> bool:
        """Stops all jobs, and waits for their threads. False if one has not ended in time."""
        self.stop()
        return self._pool.waitForDone(patience_ms)

    def _deliver(self, job: Job, result: list[object] | None, error: Exception | None) -> None:
        if job.is_cancelled:
            return
        self.running.remove(job)
        self.changed.emit()
        done = job.done
        refused = job.refused
        job.let_go()
        if result is not None:
            done(result[0])
        elif isinstance(error, Refusal):
            (refused or self.refused.emit)(error)
        elif error is not None:
            raise error
