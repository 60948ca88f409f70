"""The panels' docks, and arranging them as a workspace."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow

from gui.registry import Workspace
from gui.widgets.panel import Panel

_WIDE_WINDOW = 1700
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical


class Docks:
    def __init__(self, window: QMainWindow, panels: Sequence[Panel]) -> None:
        self._window = window
        self.by_key: dict[str, QDockWidget] = {}
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        for panel in panels:
            dock = QDockWidget(panel.analysis.title, window)
            dock.setObjectName(panel.analysis.key)
            dock.setWidget(panel)
            dock.visibilityChanged.connect(panel.set_in_sight)
            window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, dock)
            self.by_key[panel.analysis.key] = dock

    def bring_forward(self, key: str) -> None:
        self.by_key[key].show()
        self.by_key[key].raise_()

    def arrange(self, workspace: Workspace) -> None:
        window = self._window
        for dock in self.by_key.values():
            dock.setFloating(False)
            window.removeDockWidget(dock)
        left, centre, right = (
            self.by_key[key] for key in (workspace.left, workspace.centre, workspace.right)
        )
        first, *others = below = [self.by_key[key] for key in workspace.below]
        window.addDockWidget(Qt.DockWidgetArea.LeftDockWidgetArea, left)
        window.splitDockWidget(left, centre, _ACROSS)
        window.splitDockWidget(centre, right, _ACROSS)
        window.splitDockWidget(centre, first, _DOWN)
        is_wide = window.width() >= _WIDE_WINDOW
        if is_wide and others:
            window.splitDockWidget(first, others[0], _ACROSS)
        tabs = others if is_wide else below
        for dock in tabs[1:]:
            window.tabifyDockWidget(tabs[0], dock)
        for dock in (left, centre, right, *below):
            dock.show()
        for dock in tabs[:1]:
            dock.raise_()

        sides = [min(max(round(window.width() * share), 280), 400) for share in (0.26, 0.235)]
        middle = window.width() - sum(sides)
        window.resizeDocks([left, centre, right], [sides[0], middle, sides[1]], _ACROSS)
        window.resizeDocks([centre, first], [round(window.height() * share) for share in (0.63, 0.32)], _DOWN)
        if is_wide:
            window.resizeDocks(below[:2], [middle // 2] * len(below[:2]), _ACROSS)
