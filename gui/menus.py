"""The menu bar and the toolbar, built from commands declared as data."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu, QToolBar, QWidget

from engine.project.project import Project
from gui.theme import icon
from gui.widgets.tables.table_view import TableView

Shortcut = QKeySequence.StandardKey | str


@dataclass(frozen=True)
class Command:
    """An entry of a menu, and perhaps of the toolbar."""

    text: str
    run: Callable[[], object]
    shortcuts: tuple[Shortcut, ...] = ()
    icon: str = ""
    """A command with an icon is on the toolbar too."""
    short_text: str = ""
    applies: Callable[[Project], bool] | None = None
    checked: bool | None = None
    """Checkable commands that stand together exclude each other."""


@dataclass(frozen=True)
class Submenu:
    """A menu within a menu, whose entries are listed when it opens."""

    text: str
    entries: Callable[[], Iterable["Entry"]]
    """Called each time it opens."""


Entry = Command | Submenu | QAction | None
"""None is a separator."""


class Menus:
    """Builds the menus, and keeps them up to date."""

    def __init__(
        self, window: QMainWindow, menus: dict[str, Sequence[Entry]], workspaces: Sequence[Command]
    ) -> None:
        self._conditions: dict[QAction, Callable[[Project], bool]] = {}
        self._icons: dict[QAction, str] = {}
        for title, entries in menus.items():
            self._fill(window.menuBar().addMenu(title), entries)
        toolbar = self.toolbar = QToolBar("Toolbar", window)
        toolbar.setObjectName("toolbar")
        toolbar.setMovable(False)
        toolbar.setIconSize(QSize(18, 18))
        toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        toolbar.addActions(list(self._icons))
        toolbar.addSeparator()
        self._fill(toolbar, workspaces)
        self._workspaces = {action.text(): action for action in toolbar.actions()[-len(workspaces) :]}
        window.addToolBar(toolbar)
        window.addActions(
            list(self._workspaces.values())
        )  # Their keys then work while the toolbar is hidden.
        self.restyle()

    def follow(self, project: Project) -> None:
        """Enables the commands that apply to a project."""
        for action, applies in self._conditions.items():
            action.setEnabled(applies(project))

    def check(self, workspace: str) -> None:
        """Ticks the current workspace."""
        self._workspaces[workspace].setChecked(True)

    def restyle(self) -> None:
        """Gives the commands the theme's icons."""
        for action, name in self._icons.items():
            action.setIcon(icon(name))

    def _fill(self, holder: QMenu | QToolBar, entries: Iterable[Entry]) -> None:
        group: QActionGroup | None = None
        for entry in entries:
            if entry is None:
                holder.addSeparator()
            elif isinstance(entry, QAction):
                holder.addAction(entry)
                if name := entry.property("icon_name"):
                    self._icons[entry] = name
            elif isinstance(entry, Submenu):
                self._add_submenu(holder, entry)
            else:
                action = self._action(entry, holder)
                holder.addAction(action)
                if entry.checked is not None:
                    group = group or QActionGroup(action)
                    group.addAction(action)

    def _add_submenu(self, holder: QWidget, submenu: Submenu) -> None:
        menu = QMenu(submenu.text, holder)

        def refill() -> None:
            menu.clear()
            self._fill(menu, submenu.entries())
            if menu.isEmpty():
                menu.addAction("Nothing yet").setEnabled(False)

        menu.aboutToShow.connect(refill)
        holder.addAction(menu.menuAction())

    def _action(self, command: Command, parent: QWidget) -> QAction:
        action = QAction(command.text, parent)
        action.triggered.connect(lambda: _run(command))
        action.setShortcuts(key_sequences(command.shortcuts))
        if command.checked is not None:
            action.setCheckable(True)
            action.setChecked(command.checked)
        if command.icon:
            action.setIconText(command.short_text)
            self._icons[action] = command.icon
        if command.applies:
            self._conditions[action] = command.applies
        return action


def _run(command: Command) -> None:
    """What is being typed in a table's cell counts first, or Save and Report would leave it out."""
    focus = QApplication.focusWidget()
    if (
        focus
        and (viewport := focus.parentWidget())
        and isinstance(table := viewport.parentWidget(), TableView)
    ):
        table.setFocus()
    command.run()


def key_sequences(shortcuts: Iterable[Shortcut]) -> list[QKeySequence]:
    """Without repeats, which Qt would find ambiguous."""
    found = [
        sequence
        for shortcut in shortcuts
        for sequence in (
            [QKeySequence(shortcut)] if isinstance(shortcut, str) else QKeySequence.keyBindings(shortcut)
        )
    ]
    return list({sequence.toString(): sequence for sequence in found}.values())
