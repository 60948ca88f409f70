"""What every panel does: run its analysis, show the finding or what it needs, and pass edits on."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QLayout, QScrollArea, QStackedLayout, QVBoxLayout, QWidget

from engine.analyses.analysis import Analysis
from engine.findings import Finding, Need, Offer
from engine.gestures import Gesture
from engine.project.project import Project
from gui.document import Edit
from gui.jobs import Job, Jobs
from gui.widgets.chart_view import ChartView
from gui.widgets.fields import Field, button
from gui.widgets.table_view import TableView
from gui.widgets.text import MUTED, Prose

View = TypeVar("View", bound=ChartView | TableView)

_SETTLE_MS = 120


class Panel(QWidget):
    """A subclass names its analysis, lays out widgets in `column`, and fills them in `present`."""

    analysis: ClassVar[Analysis]
    scrolls: ClassVar[bool] = False

    edited = Signal(Edit)
    offer_taken = Signal(Offer)
    export_requested = Signal(str)
    copy_chart_requested = Signal(str)
    copy_cells_requested = Signal(object, object, object, bool)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self.project = Project()
        self.finding = Finding()
        self.views: list[ChartView | TableView] = []
        self._jobs = jobs
        self._job: Job | None = None
        self._presented: Project | None = None
        self._is_in_sight = False
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start_job)
        jobs.cancelled.connect(self._give_up)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)

        sheet = QWidget()
        self.column = QVBoxLayout(sheet)
        self.column.setContentsMargins(10, 8, 10, 6)
        self.placeholder = Placeholder(self.offer_taken.emit)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(_scrolling(sheet) if self.scrolls else sheet)
        self._pages.addWidget(self.placeholder)

    def present(self, project: Project, finding: Finding) -> None:
        raise NotImplementedError

    def mark_stale(self, why: str) -> None:
        """A slow panel shows that its finding lags behind the project, or with no reason that it does not."""

    @property
    def is_current(self) -> bool:
        return (
            self._presented is self.project
            if self.analysis.uses_evidence
            else self._presented == self.project
        )

    def show_project(self, project: Project) -> None:
        if project.dataset is not self.project.dataset:
            for field in self.findChildren(Field):
                field.revert()
        self.project = project
        self._refresh()

    def set_in_sight(self, is_in_sight: bool) -> None:
        """A panel that is closed, or behind another's tab, catches up when it is shown."""
        self._is_in_sight = is_in_sight
        self._refresh()

    def latest_finding(self) -> Finding:
        """For listing what can be exported. A slow panel's may lag."""
        lags = not self.is_current and not self.analysis.is_slow(self.project)
        return self.analysis.run(self.project) if lags else self.finding

    def wired(self, view: View) -> View:
        view.gestured.connect(self._respond)
        view.export_requested.connect(self.export_requested)
        view.copy_requested.connect(
            self.copy_chart_requested if isinstance(view, ChartView) else self.copy_cells_requested
        )
        self.views.append(view)
        return view

    def bind(self, field: Field, edit: Callable[[Project, Any], Project]) -> None:
        label = f"typing in “{field.accessibleName()}”"
        field.typed.connect(lambda value, run: self.edited.emit(Edit(label, lambda p: edit(p, value), run)))
        field.withdrawn.connect(lambda run: self.edited.emit(Edit(label, lambda project: project, run)))

    def send(self, label: str, edit: Callable[..., Project], *values: object) -> None:
        self.edited.emit(Edit(label, lambda project: edit(project, *values)))

    def _respond(self, gesture: Gesture | None, label: str, run: object) -> None:
        respond = self.analysis.respond
        self.edited.emit(Edit(label, lambda project: respond(project, gesture) if gesture else project, run))

    def _refresh(self) -> None:
        self._jobs.drop(self._job)
        self._settle.stop()
        # Even out of sight, a panel lets go of data that was closed.
        last = self._presented
        is_due = (
            self._is_in_sight
            or last is None
            or (last.dataset, last.sample) != (self.project.dataset, self.project.sample)
        )
        if self.is_current:
            self.mark_stale("")
        elif is_due and self.analysis.is_slow(self.project):
            # It waits for a drag to pause, or it would compete with every frame.
            self.mark_stale("Updating…")
            self._settle.start()
        elif is_due:
            self._show(self.project, self.analysis.run(self.project))

    def _start_job(self) -> None:
        project, run = self.project, self.analysis.run
        self._job = self._jobs.start(
            f"Updating {self.analysis.title}", lambda _: run(project), partial(self._show, project)
        )

    def _give_up(self, job: Job) -> None:
        if job is self._job:
            self.mark_stale("Cancelled, so this is out of date. Any change brings it up to date.")

    def _show(self, project: Project, finding: Finding) -> None:
        self._presented, self.finding = project, finding
        self.mark_stale("")
        self._pages.setCurrentIndex(int(finding.need is not None))
        if finding.need:
            self.placeholder.show_need(finding.need)
            for view in self.views:
                view.let_go()
        else:
            self.present(project, finding)


class Placeholder(QWidget):
    """Says what an empty panel needs, and offers the way there."""

    def __init__(self, take: Callable[[Offer], object]) -> None:
        super().__init__()
        self.text = Prose(role=MUTED, centred=True)
        self.buttons = {offer: button(offer.value, partial(take, offer)) for offer in Offer}
        column = QVBoxLayout(self)
        column.addStretch()
        column.addWidget(self.text)
        for each in self.buttons.values():
            each.setMinimumWidth(150)
            each.hide()
            column.addWidget(each, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addStretch()

    def show_need(self, need: Need) -> None:
        self.text.say(need.text)
        for offer, each in self.buttons.items():
            each.setVisible(offer in need.offers)


def _scrolling(sheet: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setBackgroundRole(QPalette.ColorRole.Base)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setMinimumWidth(260)
    area.setWidgetResizable(True)
    area.setWidget(sheet)
    return area


def add_heading(layout: QLayout, text: str = "") -> Prose:
    heading = Prose(text, role=MUTED, bold=True)
    layout.addWidget(heading)
    return heading
