"""Takes the window to the workspace and the panel that the user's work calls for."""

from PySide6.QtCore import QObject, Signal

from engine.catalog import routing
from engine.catalog.lessons.contents import lesson_of
from engine.catalog.tasks import Task
from engine.project.project import Project
from engine.project.settings.window import WindowSettings
from gui.docks import Docks
from gui.document import Document
from gui.registry import START, Workspace, home_of, workspace_called


class Navigator(QObject):
    """Moves between workspaces."""

    entered = Signal(str)
    """A workspace's title."""

    def __init__(self, parent: QObject, docks: Docks, document: Document) -> None:
        super().__init__(parent)
        self._docks = docks
        self._shown = document.project
        self._idle = routing.idle_panels(document.project)
        self._task: Task | None = None
        document.changed.connect(self._follow)
        document.opened.connect(self._suit)

    def enter(self, workspace: Workspace) -> None:
        """Shows a workspace."""
        self._docks.enter(workspace)
        self._docks.set_aside(self._idle)
        self.entered.emit(workspace.title)

    def open_only(self, keys: tuple[str, ...]) -> None:
        """Shows these panels and no others, with the first in front."""
        self.enter(home_of(keys[0]).only(keys))
        self._docks.bring_forward(keys[0])

    def visit(self, key: str) -> None:
        """Brings a panel forward, in its own workspace unless it is open in this one."""
        if not self._docks.is_open(key):
            self.enter(home_of(key))
        self._docks.bring_forward(key)

    def go_home(self, key: str) -> None:
        """To a panel's own workspace. One of its main panels stays closed if the user closed it."""
        home = self._docks.workspace if key in self._docks.workspace.chosen else home_of(key)
        self.enter(home)
        if self._docks.is_open(key) or key in (*home.waiting, *home.right):
            self._docks.bring_forward(key)

    def with_place(self, project: Project) -> Project:
        """The project to save, which reopens where the window is now."""
        workspace = self._docks.workspace
        if workspace is START:
            return project
        front = next(filter(self._docks.is_in_sight, workspace.centre), "")
        return project.with_settings(WindowSettings(workspace.title, workspace.chosen, front))

    def expect_example_of(self, task: Task) -> None:
        """Tasks share examples, so the example alone does not say where to go."""
        self._task = task

    def _suit(self, project: Project) -> None:
        task = self._task
        self._task = None
        place = project.settings(WindowSettings)
        if task and task.example_key == project.example:
            self.open_only(task.panels)
        elif workspace := workspace_called(place.workspace):
            known = tuple(key for key in place.panels if key in self._docks.entries)
            self.enter(workspace.only(known) if known else workspace)
            if place.front in self._docks.workspace.keys:
                self._docks.bring_forward(place.front)
        elif lesson := lesson_of(project):
            self.open_only(lesson.panels)
        elif key := routing.panel_for(project):
            self.enter(home_of(key))
            self.go_home(key)
        elif project.dataset is not None:
            self.enter(START)

    def _follow(self, project: Project) -> None:
        before = self._shown
        was_idle = self._idle
        self._shown = project
        self._idle = routing.idle_panels(project)
        has_new_roles = project.dataset is not None and project.roles != before.roles
        is_led = has_new_roles and (self._docks.workspace is START or project.roles.target)
        if is_led and (key := routing.panel_for(project)):
            self.go_home(key)
        if self._idle != was_idle and not self._docks.is_one_alone:
            self._docks.set_aside(self._idle)
        if key := routing.panel_asked_for(before, project):
            self._docks.bring_forward(key)
        if routing.has_rows_to_show(before, project):
            self._docks.bring_forward(routing.ROWS_PANEL)
