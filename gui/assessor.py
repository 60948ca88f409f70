"""Gathers the evidence for the current project in the background, and attaches it to what the panels show."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from engine.analyses.decision.uncertainty import Answer, Evidence, Ranking, rank
from engine.project.project import Project, answered
from gui.document import Document
from gui.jobs import Job, Jobs

SETTLE_MS = 250


class Assessor(QObject):
    changed = Signal(Project)

    def __init__(self, parent: QObject, document: Document, jobs: Jobs) -> None:
        super().__init__(parent)
        self.project = document.project
        self._jobs = jobs
        self._ranking: Job | None = None
        self._answering: Job | None = None
        # It waits for a drag or for typing to pause, or it would compete with every frame.
        self._settle = QTimer(self, singleShot=True, interval=SETTLE_MS)
        self._settle.timeout.connect(self._start)
        document.changed.connect(self._follow)

    @property
    def is_waiting(self) -> bool:
        return self._settle.isActive()

    def _follow(self, project: Project) -> None:
        before = self.project
        self.project = replace(project, evidence=before.evidence.about(project.sample))
        if project.sample is not before.sample:
            self._jobs.drop(self._ranking)
        if self.project.question != before.question:
            self._jobs.drop(self._answering)
        if project.sample and not (self.project.is_answered and self.project.evidence.ranking):
            self._settle.start()
        self.changed.emit(self.project)

    def _start(self) -> None:
        """One job at a time, which halves the peak memory and leaves a core for the window."""
        project = self.project
        if project.sample is None or {self._ranking, self._answering} & set(self._jobs.running):
            return
        if not project.is_answered:
            self._answering = self._jobs.start("Resampling", partial(answered, project), self._take_answer)
        elif project.evidence.ranking is None:
            self._ranking = self._jobs.start(
                "Comparing the AUCs", partial(rank, project.sample), self._take_ranking
            )

    def _take_answer(self, answer: Answer | None) -> None:
        self._follow_evidence(replace(self.project.evidence, answer=answer))

    def _take_ranking(self, ranking: Ranking) -> None:
        self._follow_evidence(replace(self.project.evidence, ranking=ranking))

    def _follow_evidence(self, evidence: Evidence) -> None:
        self.project = replace(self.project, evidence=evidence)
        self.changed.emit(self.project)
        if not self.is_waiting:
            self._start()
