"""What every panel does: run its analysis, show the finding or what it needs, and pass edits on."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any, ClassVar, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QStackedLayout, QVBoxLayout, QWidget

from engine.analyses.common.analysis import Analysis
from engine.data.readers.grids import Grid
from engine.findings import Finding, Need, Offer
from engine.gestures import CellClick, Click, Gesture
from engine.progress import Progress
from engine.project.project import Project
from engine.refusal import Refusal
from gui.document import Edit, Work
from gui.jobs import Job, Jobs
from gui.widgets.fields import Chooser, Field
from gui.widgets.flat import ChoiceTabs
from gui.widgets.placeholder import Placeholder
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.sides import scrolling
from gui.widgets.tables.table_view import TableView

View = TypeVar("View", bound=ChartView | TableView)

_SETTLE_MS = 120


class Panel(QWidget):
    """A subclass names its analysis, lays out widgets in `column`, and fills them in `present`."""

    analysis: ClassVar[Analysis]
    scrolls: ClassVar[bool] = False

    edited = Signal(Edit)
    work_wanted = Signal(Work)
    grid_wanted = Signal(str, object)
    """A label for Undo, and an edit that takes a small table from a file."""
    failures_wanted = Signal()
    test_file_wanted = Signal()
    scoring_wanted = Signal()
    assignment_wanted = Signal()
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
        self._laid: Hashable = None
        self._being_laid: Hashable = None
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settle.timeout.connect(self._start_job)
        jobs.cancelled.connect(self._give_up)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)

        sheet = QWidget()
        self.column = QVBoxLayout(sheet)
        self.column.setContentsMargins(10, 8, 10, 6)
        self.placeholder = Placeholder(self._take_offer)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(scrolling(sheet) if self.scrolls else sheet)
        self._pages.addWidget(self.placeholder)
        self.invitation = Placeholder(self.offer_taken.emit)
        """For a subclass to place, where only a part of it can be empty."""
        self.invitation.setParent(sheet)
        self.invitation.hide()
        self.lag = QLabel(self, margin=4)
        self.lag.setAutoFillBackground(True)
        self.lag.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.lag.hide()

    def present(self, project: Project, finding: Finding) -> None:
        raise NotImplementedError

    def mark_stale(self, why: str) -> None:
        """A slow panel shows that its finding lags behind the project, or with no reason that it does not."""
        if why != self.lag.text():
            self.lag.setText(why)
            self.lag.setVisible(bool(why))
            self._place_lag()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_lag()

    def _place_lag(self) -> None:
        self.lag.adjustSize()
        self.lag.move((self.width() - self.lag.width()) // 2, self.height() - self.lag.height() - 4)
        self.lag.raise_()

    @property
    def is_current(self) -> bool:
        return (
            self._presented is self.project
            if self.analysis.uses_evidence
            else self._presented == self.project
        )

    @property
    def is_waiting(self) -> bool:
        return self._settle.isActive()

    def show_project(self, project: Project) -> None:
        if _source(project) is not _source(self.project):
            for field in self.findChildren(Field):
                field.revert()
            if self._presented is not None and self._presented.dataset is not None:
                self._let_go()
        self.project = project
        self._refresh()

    def set_in_sight(self, is_in_sight: bool) -> None:
        """A panel that is closed, or behind another's tab, catches up when it is shown."""
        self._is_in_sight = is_in_sight
        self._refresh()

    def take_keyboard(self) -> None:
        """Its first control gets it, or the panel itself while it has none."""
        self.setFocus()
        self.focusNextChild()
        if not self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()
        self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # Or no focus is drawn.

    def latest_finding(self) -> Finding:
        """For listing what can be exported. A slow panel's may lag."""
        lags = not self.is_current and not self._is_slow
        return self.analysis.run(self.project) if lags else self.finding

    def stack(self, *widgets: QWidget, stretch: int = 0) -> None:
        for widget in widgets:
            self.column.addWidget(widget, stretch)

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

    def bind_choice(
        self, control: Chooser | ChoiceTabs, label: str, edit: Callable[[Project, Any], Project]
    ) -> None:
        control.chosen.connect(partial(self.send, label, edit))

    def bind_tick(self, box: QAbstractButton, label: str, edit: Callable[[Project, bool], Project]) -> None:
        box.clicked.connect(lambda: self.send(label, edit, box.isChecked()))

    def send(self, label: str, edit: Callable[..., Project], *values: object) -> None:
        self.edited.emit(Edit(label, lambda project: edit(project, *values)))

    def work(
        self,
        label: str,
        change: Callable[[Project, Progress], Project],
        outcome: Callable[[Project, Project], str] = lambda before, after: "",
    ) -> None:
        self.work_wanted.emit(Work(label, change, outcome))

    def load_grid(self, label: str, edit: Callable[[Project, Grid], Project]) -> None:
        self.grid_wanted.emit(label, edit)

    def _respond(self, gesture: Gesture | None, label: str, run: object) -> None:
        respond = self.analysis.respond
        if self._lacks_groundwork and isinstance(gesture, Click | CellClick):
            return  # What was clicked on is about to be replaced.
        self.edited.emit(Edit(label, lambda project: respond(project, gesture) if gesture else project, run))

    @property
    def _lacks_groundwork(self) -> bool:
        return self.analysis.groundwork(self.project) not in (None, self._laid)

    @property
    def _is_slow(self) -> bool:
        return self.analysis.is_slow(self.project) or self._lacks_groundwork

    def _refresh(self) -> None:
        project, last = self.project, self._presented
        if (
            self._job in self._jobs.running
            and self._being_laid is not None
            and self._being_laid == self.analysis.groundwork(project)
        ):
            return  # The slow part is under way, and the rest catches up when it is done.
        self._jobs.drop(self._job)
        self._settle.stop()
        self._being_laid = None
        if self.is_current:
            self.mark_stale("")
        elif not self._is_in_sight:
            if last is not None and (last.dataset, last.sample) != (project.dataset, project.sample):
                self._let_go()
        elif self._is_slow:
            # It waits for a drag to pause, or it would compete with every frame.
            self.mark_stale("Updating…")
            if last is None:
                self._let_go()
            self._settle.start()
        else:
            self._show(project, self.analysis.run(project))

    def _take_offer(self, offer: Offer) -> None:
        if offer is Offer.TRY_AGAIN:
            self._let_go()
            self._refresh()
        else:
            self.offer_taken.emit(offer)

    def _let_go(self) -> None:
        """A finding can keep a whole data set in memory."""
        self._presented, self.finding, self._laid = None, Finding(), None
        for view in self.views:
            view.let_go()
        self.placeholder.show_need(Need("Working it out…", ()))
        self._pages.setCurrentIndex(1)

    def _start_job(self) -> None:
        project, analysis = self.project, self.analysis

        def work(progress: Progress) -> Finding:
            analysis.prepare(project, progress)
            return analysis.run(project)

        self._being_laid = self.analysis.groundwork(project) if self._lacks_groundwork else None
        self._job = self._jobs.start(
            f"Updating {self.analysis.title}", work, partial(self._take, project), self._refuse
        )

    def _take(self, project: Project, finding: Finding) -> None:
        self._laid, self._being_laid = self.analysis.groundwork(project) or self._laid, None
        if project is self.project:
            self._show(project, finding)
        else:
            self._refresh()

    def _refuse(self, refusal: Refusal) -> None:
        self._let_go()
        self.mark_stale("")
        self.placeholder.show_need(Need(str(refusal), (Offer.TRY_AGAIN,)))

    def _give_up(self, job: Job) -> None:
        if job is self._job:
            if self._presented is None:
                self.placeholder.show_need(Need("Cancelled.", (Offer.TRY_AGAIN,)))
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
            self.invitation.setVisible(finding.invitation is not None)
            if finding.invitation:
                self.invitation.show_need(finding.invitation)
            self.present(project, finding)


def _source(project: Project) -> object:
    """It stays the same when a model's column is added."""
    return project.dataset.places if project.dataset else None
