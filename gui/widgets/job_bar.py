"""The progress of the newest job, with Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from gui.jobs import Jobs
from gui.widgets.fields import button
from gui.widgets.text import OneLine

_TICK_MS = 150


class JobBar(QWidget):
    """It shows from the first tick on, so quick jobs do not make it flicker."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._label = OneLine()
        self._label.setMinimumWidth(200)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(160, 10)
        self.cancel = button("Cancel", self._cancel)
        self.cancel.setFixedHeight(self.fontMetrics().height() + 4)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._label, self._bar, self.cancel):
            row.addWidget(widget)
        self._ticker = QTimer(self, interval=_TICK_MS)
        self._ticker.timeout.connect(self._tick)
        jobs.changed.connect(self._follow)
        self.hide()

    def _follow(self) -> None:
        if not self._jobs.running:
            self._ticker.stop()
            self.hide()
        elif not self._ticker.isActive():
            self._ticker.start()

    def _tick(self) -> None:
        job = self._jobs.running[-1]
        self._label.say(f"{job.label}…")
        self._bar.setMaximum(1000 if job.share else 0)
        self._bar.setValue(round(job.share * 1000))
        self.show()

    def _cancel(self) -> None:
        if self._jobs.running:
            self._jobs.cancel(self._jobs.running[-1])
