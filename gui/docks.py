"""The panels' docks, and arranging them as a workspace."""

from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from PySide6.QtCore import QByteArray, QObject, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractButton, QApplication, QDockWidget, QMainWindow, QTabWidget, QWidget

from gui import preferences
from gui.dock_tabs import DockTabs
from gui.registry import PANELS, START, Workspace
from gui.theme import icon
from gui.widgets.panel import Panel

_WIDE_WINDOW = 1700
_LAYOUT_VERSION = len(PANELS)
"""A layout from before a panel existed has no place for it."""
_AREA = Qt.DockWidgetArea.LeftDockWidgetArea
_ACROSS = Qt.Orientation.Horizontal
_DOWN = Qt.Orientation.Vertical

Layout = tuple[QByteArray, QSize]
"""The docks' places, and the size of the window that they were in."""


class Docks(QObject):
    """A panel is built when it is first wanted, which keeps the start quick."""

    alone_changed = Signal(bool)
    """One panel has taken the whole window, or has given it back."""

    def __init__(
        self,
        window: QMainWindow,
        build: Callable[[type[Panel[Any]]], Panel[Any]],
        start_page: QWidget,
        workspace: Workspace,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._build = build
        self._before_alone: Layout | None = None
        self._awaiting_size: Layout | None = None
        self._start_page = start_page
        start_page.setParent(window)
        start_page.hide()
        self.entries = {each.key: each for each in PANELS}
        self.built: dict[str, Panel[Any]] = {}
        self.by_key: dict[str, QDockWidget] = {}
        self.workspace = workspace
        self._aside: set[str] = set()
        self._in_sight: set[str] = set()
        self._icons: dict[str, QIcon] = {}
        options = QMainWindow.DockOption
        window.setDockOptions(options.AllowNestedDocks | options.AllowTabbedDocks)
        window.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        for key, entry in self.entries.items():
            dock = self.by_key[key] = QDockWidget(entry.title, window)
            dock.setObjectName(key)
            dock.visibilityChanged.connect(partial(self._follow_sight, key))
            dock.toggleViewAction().triggered.connect(partial(self._raise_if_open, key))
            dock.topLevelChanged.connect(partial(self._restyle, dock))
            window.addDockWidget(_AREA, dock)
        self.tabs = DockTabs(window, self.by_key)
        self.tabs.titled.connect(self._restyle)

    def restyle(self) -> None:
        """Gives the docks' buttons the theme's icons."""
        self._icons = {name: icon(name) for name in ("close", "float")}
        for dock in self.by_key.values():
            self._restyle(dock)

    def _restyle(self, dock: QDockWidget, *_: object) -> None:
        """The style's icons stay dark in a dark window, and Qt puts them back whenever a dock is placed."""
        for name, drawn in self._icons.items():
            for each in dock.findChildren(QAbstractButton, f"qt_dockwidget_{name}button"):
                each.setIcon(drawn)

    def panel(self, key: str) -> Panel[Any]:
        """The panel with a key, which is built on first use."""
        if key not in self.built:
            self.built[key] = self._build(self.entries[key].load())
            self.by_key[key].setWidget(self.built[key])
            self.built[key].show()
        return self.built[key]

    def _follow_sight(self, key: str, is_in_sight: bool) -> None:
        self._in_sight = self._in_sight | {key} if is_in_sight else self._in_sight - {key}
        if is_in_sight or key in self.built:
            self.panel(key).set_in_sight(is_in_sight)

    def _raise_if_open(self, key: str, *_: object) -> None:
        if self.is_open(key):
            self.by_key[key].raise_()

    def bring_forward(self, key: str) -> None:
        """Opens a panel's dock, and raises its tab."""
        if not self.is_open(key):
            self.bring_back_the_others()
        self._open(key)
        self.by_key[key].raise_()

    def _open(self, key: str) -> None:
        """Qt would give a dock that was closed the least room."""
        dock = self.by_key[key]
        was_open = self.is_open(key)
        workspace = self.workspace
        dock.show()
        if not was_open and key in workspace.below:
            self._window.resizeDocks([dock], [round(self._window.height() * workspace.below_share)], _DOWN)
        elif not was_open and key in workspace.right:
            self._window.resizeDocks([dock], [self._side_width(workspace.right_share)], _ACROSS)

    def _side_width(self, share: float) -> int:
        return max(round(min(self._window.width(), _WIDE_WINDOW) * share), 280)

    def set_aside(self, keys: set[str]) -> None:
        """Closes these for now, and opens those that were set aside before. A layout never remembers it."""
        before = self._aside
        wanted = keys & set(self.workspace.keys) - set(self.workspace.chosen[:1])
        self._aside = {key for key in wanted if key in self._aside or self.is_open(key)}
        in_sight = [key for key in self._in_sight if key not in self._aside]
        for key in before - self._aside:
            self._open(key)
            for other in in_sight:  # A tab that opens would come to the front.
                self.by_key[other].raise_()
        for key in self._aside - before:
            self.by_key[key].hide()

    def focus_next(self, step: int) -> None:
        """Gives the keyboard to the next open panel, even one behind a tab."""
        keys = [key for key in dict.fromkeys((*self.workspace.keys, *self.by_key)) if self.is_open(key)]
        focus = QApplication.focusWidget()
        here = next((key for key in keys if focus and self.by_key[key].isAncestorOf(focus)), None)
        if keys:
            key = keys[(keys.index(here) + step) % len(keys) if here else min(step, 0)]
            self.by_key[key].raise_()
            if not self.by_key[key].isActiveWindow():
                self.by_key[key].activateWindow()
            self.panel(key).take_keyboard()

    def is_in_sight(self, key: str) -> bool:
        """Open, and not behind another's tab."""
        return key in self._in_sight

    def focused(self) -> str | None:
        """The panel that has the keyboard, or else the first in sight."""
        shown = list(filter(self.is_in_sight, (*self.workspace.centre, *self.by_key)))
        focus = self._window.focusWidget()
        return next(
            (key for key in shown if focus and self.by_key[key].isAncestorOf(focus)), next(iter(shown), None)
        )

    @property
    def is_one_alone(self) -> bool:
        return self._before_alone is not None

    def show_alone(self, key: str) -> None:
        """Gives one panel the whole window, until `bring_back_the_others`."""
        self.bring_back_the_others()
        self._before_alone = self._window.saveState(_LAYOUT_VERSION), self._window.size()
        self.by_key[key].setFloating(False)
        for other, dock in self.by_key.items():
            dock.setVisible(other == key)
        self.alone_changed.emit(True)

    def bring_back_the_others(self) -> None:
        """Undoes `show_alone`."""
        before = self._before_alone
        if before is not None:
            self._before_alone = None
            self.alone_changed.emit(False)
            self._put_back(before)

    def _put_back(self, layout: Layout) -> None:
        """A window that leaves the full screen gets its size a moment later, and then its layout again."""
        state, size = layout
        self._awaiting_size = None if size == self._window.size() else layout
        self._window.restoreState(state, _LAYOUT_VERSION)
        self.restyle()

    def follow_size(self) -> None:
        """To be called when the window's size has changed."""
        awaiting = self._awaiting_size
        self._awaiting_size = None
        if awaiting and awaiting[1] == self._window.size():
            self._put_back(awaiting)

    def rebuild(self) -> None:
        """Builds the panels again, in a new size of type or in new words. They keep their results."""
        for key, old in list(self.built.items()):
            is_in_sight = self.is_in_sight(key)
            had_focus = old.isAncestorOf(self._window.focusWidget() or self._window)
            del self.built[key]
            new = self.panel(key)
            new.take_over_from(old)
            new.set_in_sight(is_in_sight)
            old.deleteLater()
            if had_focus:
                new.setFocus()

    def is_open(self, key: str) -> bool:
        """In sight, or behind another's tab."""
        return not self.by_key[key].isHidden()

    def enter(self, workspace: Workspace) -> None:
        """Each workspace comes back as the user left it."""
        self.bring_back_the_others()
        if workspace != self.workspace:
            self.remember()
            self.workspace = workspace
            self.restore()

    def remember(self) -> None:
        """Stores the workspace's arrangement."""
        self.bring_back_the_others()
        self.set_aside(set())
        if not self.workspace.chosen:
            preferences.remember_bytes(self._setting, self._window.saveState(_LAYOUT_VERSION))

    def restore(self) -> None:
        """Arranges the workspace as it was stored, or else afresh."""
        self._awaiting_size = None
        if self.workspace is not START and self._window.centralWidget() is not None:
            self._window.takeCentralWidget()
            self._start_page.setParent(self._window)
        is_stored = self.workspace is not START and not self.workspace.chosen
        if is_stored and self._window.restoreState(preferences.stored_bytes(self._setting), _LAYOUT_VERSION):
            self.restyle()
        else:
            self.reset()

    def reset(self) -> None:
        """Gives the workspace its first arrangement."""
        self.bring_back_the_others()
        window = self._window
        workspace = self.workspace
        if workspace is START:
            for dock in self.by_key.values():
                dock.hide()
            window.setCentralWidget(self._start_page)
            self._start_page.show()
            return
        for dock in self.by_key.values():
            if dock.isFloating():
                dock.setFloating(False)
            window.removeDockWidget(dock)
        left, centre, below, right = (
            [self.by_key[key] for key in keys]
            for keys in (workspace.left, workspace.centre, workspace.below, workspace.right)
        )
        columns = [each[0] for each in (left, centre, right) if each]
        window.addDockWidget(_AREA, columns[0])
        for first, second in pairwise(columns):
            window.splitDockWidget(first, second, _ACROSS)
        if below:
            window.splitDockWidget(centre[0], below[0], _DOWN)
        is_split = window.width() >= _WIDE_WINDOW and len(set(workspace.below) - set(workspace.waiting)) > 1
        if is_split:
            window.splitDockWidget(below[0], below[1], _ACROSS)
        # The other panels wait closed among the centre's tabs, where the View menu brings them up.
        closed = [dock for key, dock in self.by_key.items() if key not in workspace.keys]
        lower = (below[:1], below[1:]) if is_split else (below,)
        groups = [each for each in (left, [*centre, *closed], *lower, right) if each]
        for first, *others in groups:
            for dock in others:
                window.tabifyDockWidget(first, dock)
        for first, *others in groups:
            self.panel(first.objectName())
            for dock in (first, *others):
                dock.setVisible(dock not in closed)
            first.raise_()

        sides = [
            self._side_width(share) if docks else 0
            for docks, share in ((left, 0.26), (right, workspace.right_share))
        ]
        middle = window.width() - sum(sides)
        low = workspace.below_share
        window.resizeDocks(columns, [width for width in (sides[0], middle, sides[1]) if width], _ACROSS)
        if below:
            window.resizeDocks(
                [centre[0], below[0]], [round(window.height() * share) for share in (0.95 - low, low)], _DOWN
            )
        if is_split:
            window.resizeDocks(below[:2], [middle // 2] * 2, _ACROSS)
        for key in workspace.waiting:
            self.by_key[key].hide()
        self.restyle()

    @property
    def _setting(self) -> str:
        return f"layouts/{self.workspace.title}"
