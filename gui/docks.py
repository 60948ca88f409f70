"""The panels' docks, and arranging them as a workspace."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabWidget

from gui import preferences
from gui.registry import WORKSPACES, Workspace
from gui.widgets.panel import Panel

_WIDE_WINDOW = 1700
_LAYOUT_VERSION = 2
_AREA = Qt.DockWidgetArea.LeftDockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks:
    def __init__(self, window: QMainWindow, panels: Sequence[Panel]) -> None:
        self._window = window
        self.by_key: dict[str, QDockWidget] = {}
        self.workspace = WORKSPACES[0]
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for panel in panels:
            dock = QDockWidget(panel.analysis.title, window)
            dock.setObjectName(panel.analysis.key)
            dock.setWidget(panel)
            dock.visibilityChanged.connect(panel.set_in_sight)
            dock.toggleViewAction().triggered.connect(partial(_raise, dock))
            window.addDockWidget(_AREA, dock)
            self.by_key[panel.analysis.key] = dock

    def bring_forward(self, key: str) -> None:
        self.by_key[key].show()
        self.by_key[key].raise_()

    def is_open(self, key: str) -> bool:
        """In sight, or behind another's tab."""
        return not self.by_key[key].isHidden()

    def enter(self, workspace: Workspace) -> None:
        """Each workspace comes back as the user left it."""
        if workspace is not self.workspace:
            self.remember()
            self.workspace = workspace
            self.restore()

    def remember(self) -> None:
        preferences.remember_bytes(self._setting, self._window.saveState(_LAYOUT_VERSION))

    def restore(self) -> None:
        self.reset()
        self._window.restoreState(preferences.stored_bytes(self._setting), _LAYOUT_VERSION)

    def reset(self) -> None:
        window, workspace = self._window, self.workspace
        for dock in self.by_key.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        left, centre, below, right = (
            [self.by_key[key] for key in keys]
            for keys in (workspace.left, workspace.centre, workspace.below, workspace.right)
        )
        window.addDockWidget(_AREA, left[0])
        window.splitDockWidget(left[0], centre[0], _ACROSS)
        window.splitDockWidget(centre[0], right[0], _ACROSS)
        window.splitDockWidget(centre[0], below[0], _DOWN)
        is_split = window.width() >= _WIDE_WINDOW and len(below) > 1
        if is_split:
            window.splitDockWidget(below[0], below[1], _ACROSS)
        # The other panels wait closed among the centre's tabs, where the View menu brings them up.
        closed = [dock for key, dock in self.by_key.items() if key not in workspace.keys]
        groups = left, [*centre, *closed], below[is_split:], right
        for first, *others in groups:
            for dock in others:
                window.tabifyDockWidget(first, dock)
        for dock in self.by_key.values():
            dock.setVisible(dock not in closed)
        for first, *_ in groups:
            first.raise_()

        sides = [min(max(round(window.width() * share), 280), 400) for share in (0.26, workspace.right_share)]
        middle, low = window.width() - sum(sides), workspace.below_share
        window.resizeDocks([left[0], centre[0], right[0]], [sides[0], middle, sides[1]], _ACROSS)
        window.resizeDocks(
            [centre[0], below[0]], [round(window.height() * share) for share in (0.95 - low, low)], _DOWN
        )
        if is_split:
            window.resizeDocks(below[:2], [middle // 2] * 2, _ACROSS)

    @property
    def _setting(self) -> str:
        return f"layouts/{self.workspace.title}"


def _raise(dock: QDockWidget, is_shown: bool) -> None:
    if is_shown:
        dock.raise_()
