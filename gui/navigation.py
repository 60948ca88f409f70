"""Takes the window to the workspace and the panel that the user's work calls for."""

from PySide6.QtCore import QObject, Signal

from engine.catalog import routing
from engine.catalog.tasks import Task
from engine.project.project import Project
from gui.docks import Docks
from gui.document import Document
from gui.registry import START, Workspace, home_of


class Navigator(QObject):
    """Moves between workspaces."""

    entered = Signal(str)
    """A workspace's title."""

    def __init__(self, parent: QObject, docks: Docks, document: Document) -> None:
        super().__init__(parent)
        self._docks = docks
        self._shown = document.project
        self._task: Task | None = None
        document.changed.connect(self._follow)
        document.opened.connect(self._suit)

    def enter(self, workspace: Workspace) -> None:
        """Shows a workspace."""
        self._docks.enter(workspace)
        self._docks.set_aside(routing.idle_panels(self._shown))
        self.entered.emit(workspace.title)

    def visit(self, key: str) -> None:
        """Brings a panel forward, in its own workspace unless it is open in this one."""
        if not self._docks.is_open(key):
            self.enter(home_of(key))
        self._docks.bring_forward(key)

    def go_home(self, key: str) -> None:
        """To a panel's own workspace. One of its main panels stays closed if the user closed it."""
        self.enter(home := home_of(key))
        if self._docks.is_open(key) or key in (*home.waiting, *home.right):
            self._docks.bring_forward(key)

    def expect_example_of(self, task: Task) -> None:
        """Tasks share examples, so the example alone does not say where to go."""
        self._task = task

    def _suit(self, project: Project) -> None:
        task = self._task
        self._task = None
        if key := task.panel if task and task.example_key == project.example else routing.panel_for(project):
            self.go_home(key)
        elif project.dataset is not None:
            self.enter(START)

    def _follow(self, project: Project) -> None:
        before = self._shown
        self._shown = project
        has_new_roles = project.dataset is not None and project.roles != before.roles
        is_led = has_new_roles and (self._docks.workspace is START or project.roles.target)
        if is_led and (key := routing.panel_for(project)):
            self.go_home(key)
        if routing.has_rows_to_show(before, project):
            self._docks.bring_forward(routing.ROWS_PANEL)
