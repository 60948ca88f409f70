"""What every panel does: have its analysis computed, show the finding or what it needs, and pass edits on."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeVar, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPalette, QResizeEvent
from PySide6.QtWidgets import QAbstractButton, QLabel, QStackedLayout, QWidget

from engine.analyses.common.analysis import Analysis
from engine.data.readers.grids import Grid
from engine.findings import Action, EmptyState, Finding
from engine.gestures import Gesture
from engine.progress import Progress
from engine.project.project import Project
from engine.project.settings.setting import Setting
from engine.refusal import Refusal
from gui.document import Annotation, Edit, Work
from gui.runner import Computed, Runner
from gui.widgets.details import Details
from gui.widgets.fields import Chooser, Field
from gui.widgets.flat import ChoiceTabs
from gui.widgets.placeholder import Placeholder
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.sheet import Sheet
from gui.widgets.sides import scrolling
from gui.widgets.summary import Summary
from gui.widgets.tables.table_view import TableView

View = TypeVar("View", bound=ChartView | TableView)
Result = TypeVar("Result")
Button = TypeVar("Button", bound=QAbstractButton)


class Panel(QWidget, Generic[Result]):
    """A subclass names its analysis, gives its widgets to `arrange`, and fills them in `present`."""

    analysis: Analysis[Any, Result]
    sheet: Sheet

    edited = Signal(Edit)
    work_wanted = Signal(Work)
    grid_wanted = Signal(str, object)
    """A label for Undo, and an edit that takes a small table from a file."""
    file_wanted = Signal(str, object)
    """A verb for the dialog, and the work to do with another file that has the columns of the open one."""
    annotation_wanted = Signal(Annotation)
    rows_wanted = Signal(object)
    """Work on the project that fetches rows from its source, to be saved."""
    panel_wanted = Signal(str)
    """The key of another panel to bring forward."""
    action_taken = Signal(Action)
    export_requested = Signal(str)
    report_requested = Signal(str, object)
    """A chart's or a table's key, and the row of a table."""
    copy_chart_requested = Signal(str)
    copy_cells_requested = Signal(object, object, object, bool)

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.project = Project()
        self.finding = Finding()
        self.views: list[ChartView | TableView] = []
        self._presented: Project | None = None
        self._is_in_sight = False
        self._shown_settings: list[Callable[[Project], object]] = []
        self._gesture: tuple[object, Computed | None] = None, None
        self._runner = runner
        self._work = runner.subscribe(
            self.analysis.activity or f"Updating {self.analysis.title}",
            is_patient=self.analysis.present_early is not None,
        )
        self._work.finished.connect(self._present)
        self._work.refused.connect(self._refuse)
        self._work.cancelled.connect(self._give_up)
        self._work.evicted.connect(self._let_go)
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setAutoFillBackground(True)

        self.placeholder = Placeholder(self._take_action)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.placeholder)
        self.invitation = Placeholder(self.action_taken.emit)
        """For a subclass to place, where only a part of it can be empty."""
        self.invitation.setParent(self)
        self.invitation.hide()
        self.lag = QLabel(self, margin=4)
        self.lag.setAutoFillBackground(True)
        self.lag.setBackgroundRole(QPalette.ColorRole.AlternateBase)
        self.lag.hide()

    def arrange(
        self,
        *,
        main: Sequence[QWidget],
        inputs: Sequence[QWidget] = (),
        side: Sequence[QWidget] = (),
        tools: Sequence[QWidget] = (),
        more_inputs: Sequence[QWidget] = (),
        more: Sequence[QWidget] = (),
        headline_lines: float = 4,
        has_figures: bool = True,
    ) -> None:
        """Lays the panel out. The finding's headline, key figures and other words then show by themselves.

        `inputs` are rows at the top, and `side` is a column of them at the left. `main` fills the rest.
        `tools` stand beside the Details disclosure, and `more_inputs` and `more` lie behind it.
        """
        summary = Summary(headline_lines, has_figures=has_figures)
        self.sheet = Sheet(
            summary, Details(more_inputs, more), inputs=inputs, side=side, main=main, tools=tools
        )
        self._pages.insertWidget(0, scrolling(self.sheet))  # Large type may not fit a small window.
        self._pages.setCurrentIndex(0)

    def present(self, project: Project, finding: Finding) -> None:
        """Fills the widgets."""
        raise NotImplementedError

    def take_action(self, action: Action) -> None:
        """Does what the user asked for elsewhere, after the window has brought this panel forward for it."""

    @property
    def result(self) -> Result:
        """The result that is on screen. There must be one, as there is in `present`."""
        assert self._work.computed is not None
        return cast(Result, self._work.computed.result)

    @property
    def last_result(self) -> Result | None:
        """The last result, which may lag behind the project. None before the first."""
        return self.result if self._work.computed else None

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
        """Whether it shows the project as that stands."""
        return self._presented == self.project

    def show_project(self, project: Project) -> None:
        """Follows a change. The bound controls do so at once, though the result may take a while."""
        if _source(project) is not _source(self.project):
            for field in self.findChildren(Field):
                field.revert()
            if self._presented is not None and self._presented.dataset is not None:
                self._let_go()
        self.project = project
        for show in self._shown_settings:
            show(project)
        self._refresh()

    def set_in_sight(self, is_in_sight: bool) -> None:
        """A panel that is closed, or behind another's tab, catches up when it is shown."""
        self._is_in_sight = is_in_sight
        self._refresh()

    def take_over_from(self, old: "Panel[Result]") -> None:
        """Takes the result of the panel that it replaces, which then does no more work."""
        self._work.computed = old._work.computed
        old._is_in_sight = False
        self._runner.unsubscribe(old._work)
        self.sheet.details.switch.setChecked(old.sheet.details.switch.isChecked())

    def take_keyboard(self) -> None:
        """Its first control gets it, or the panel itself while it has none."""
        self.setFocus()
        self.focusNextChild()
        if not self.isAncestorOf(self.window().focusWidget()):
            self.setFocus()
        self.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)  # Or no focus is drawn.

    def latest_finding(self) -> Finding:
        """The finding, for listing what can be exported. It lags if the result is slow and not there yet."""
        if self.is_current:
            return self.finding
        computation = self.analysis.computation(self.project)
        if computation.is_quick:
            return self.analysis.present(self.project, computation.run())
        if self.analysis.present_early:
            return self.analysis.present_early(self.project, self.last_result)
        return self.finding

    def setting_field(self, name: str, setting: Setting[Any], hint: str, width: int = 0) -> Field:
        """A field for a number, which types, checks and shows one setting."""
        field = Field(name, setting.parse, hint, optional=setting.default is None, width=width)
        self.bind(field, setting.set)
        self._shown_settings.append(lambda project: field.show_value(setting.text(project)))
        return field

    def setting_tabs(
        self, name: str, setting: Setting[Any], titles: Mapping[Any, str] | None = None
    ) -> ChoiceTabs:
        """Tabs for a setting that is a member of an enumeration. One without a title shows its value."""
        tabs = ChoiceTabs(
            name, [((titles or {}).get(each, each.value), each) for each in type(setting.default)]
        )
        self.bind_choice(tabs, f"switching the {name.lower()}", setting.set)
        self._shown_settings.append(lambda project: tabs.show_choice(setting.get(project)))
        return tabs

    def setting_tick(self, box: Button, setting: Setting[bool], label: str) -> Button:
        """Binds a tick box or a toggle to a setting. `label` names the edit for Undo."""
        self.bind_tick(box, label, setting.set)
        self._shown_settings.append(lambda project: box.setChecked(setting.get(project)))
        return box

    def wired(self, view: View) -> View:
        """Connects a chart's or a table's gestures and exports to the panel, and gives it back."""
        view.setParent(self)  # One that is placed late, or never, must still go when the panel does.
        view.gestured.connect(self._respond)
        view.export_requested.connect(self.export_requested)
        view.report_requested.connect(self.report_requested)
        view.copy_requested.connect(
            self.copy_chart_requested if isinstance(view, ChartView) else self.copy_cells_requested
        )
        self.views.append(view)
        return view

    def bind(self, field: Field, edit: Callable[[Project, Any], Project]) -> None:
        """Makes an edit of each value that is typed in a field."""
        label = f"typing in “{field.accessibleName()}”"
        field.typed.connect(lambda value, run: self.edited.emit(Edit(label, lambda p: edit(p, value), run)))
        field.withdrawn.connect(lambda run: self.edited.emit(Edit(label, lambda project: project, run)))

    def bind_choice(
        self, control: Chooser | ChoiceTabs, label: str, edit: Callable[[Project, Any], Project]
    ) -> None:
        """Makes an edit of each choice."""
        control.chosen.connect(partial(self.send, label, edit))

    def bind_tick(self, box: QAbstractButton, label: str, edit: Callable[[Project, bool], Project]) -> None:
        """Makes an edit of each click on a tick box."""
        box.clicked.connect(lambda: self.send(label, edit, box.isChecked()))

    def send(self, label: str, edit: Callable[..., Project], *values: object) -> None:
        """Asks for the edit `edit(project, *values)`. `label` names it for Undo."""
        self.edited.emit(Edit(label, lambda project: edit(project, *values)))

    def work(
        self,
        label: str,
        change: Callable[[Project, Progress], Project],
        outcome: Callable[[Project, Project], str] = lambda before, after: "",
    ) -> None:
        """Asks for a slow edit, in the background."""
        self.work_wanted.emit(Work(label, change, outcome))

    def load_grid(self, label: str, edit: Callable[[Project, Grid], Project]) -> None:
        """Asks for a file with a small table, for an edit."""
        self.grid_wanted.emit(label, edit)

    def _respond(self, gesture: Gesture | None, label: str, run: object) -> None:
        # Every step of a drag applies to the project at its start, and so to the result at its start.
        computed = self._gesture[1] if run is not None and run is self._gesture[0] else self._work.computed
        self._gesture = run, computed if run is not None else None
        analysis = self.analysis

        def change(project: Project) -> Project:
            if gesture is None or not (computed or analysis.present_early):
                return project
            return analysis.respond(project, cast(Result, computed.result if computed else None), gesture)

        self.edited.emit(Edit(label, change, run))

    def _refresh(self) -> None:
        last = self._presented
        if not self._is_in_sight:
            self._work.want(None)
            if last is not None and last.data != self.project.data:
                self._let_go()
            return
        was_ready = self._work.is_ready
        self._work.want(self.analysis.computation(self.project))
        if self.is_current and was_ready and self._work.is_ready:
            self.mark_stale("")
        elif self._work.is_ready:
            self._present()
        elif self.analysis.present_early:
            self._show(self.analysis.present_early(self.project, self.last_result))
        else:
            self.mark_stale("Updating…")
            if last is None:
                self._show_empty_state(EmptyState("Working it out…", ()))

    def _present(self) -> None:
        self._show(self.analysis.present(self.project, self.result))

    def _take_action(self, action: Action) -> None:
        if action is Action.TRY_AGAIN:
            self._let_go()
            self._refresh()
        else:
            self.action_taken.emit(action)

    def _let_go(self) -> None:
        """A result or a finding can keep a whole data set in memory."""
        self._presented = None
        self.finding = Finding()
        self._gesture = (None, None)
        self._work.release()
        self._show_empty_state(EmptyState("Working it out…", ()))

    def _show_empty_state(self, empty_state: EmptyState) -> None:
        for view in self.views:
            view.let_go()
        self.placeholder.show_empty_state(empty_state)
        self._pages.setCurrentIndex(1)

    def _refuse(self, refusal: Refusal) -> None:
        if self.analysis.present_early:
            self.mark_stale(str(refusal))
            return
        self._let_go()
        self.mark_stale("")
        self._show_empty_state(EmptyState(str(refusal), (Action.TRY_AGAIN,)))

    def _give_up(self) -> None:
        if self.analysis.present_early:
            return  # It marks its own parts that are out of date.
        if self._presented is None:
            self._show_empty_state(EmptyState("Cancelled.", (Action.TRY_AGAIN,)))
        self.mark_stale("Cancelled, so this is out of date. Any change brings it up to date.")

    def _show(self, finding: Finding) -> None:
        self._presented = self.project
        self.finding = finding = self.analysis.with_its_rows(self.project, finding)
        self.mark_stale("")
        if finding.empty_state:
            self._show_empty_state(finding.empty_state)
            return
        self._pages.setCurrentIndex(0)
        self.invitation.setVisible(finding.invitation is not None)
        if finding.invitation:
            self.invitation.show_empty_state(finding.invitation)
        self.sheet.show_finding(finding)
        self.present(self.project, finding)


def _source(project: Project) -> object:
    """It stays the same when a model's column is added."""
    return project.dataset.places if project.dataset else None
