"""A panel among tabs is named by its tab alone, which then does what its title bar did."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QWidget

from gui.widgets.text import context_menu


class DockTabs(QObject):
    """Hides the title bars of tabbed docks, and gives their tabs a menu."""

    alone_wanted = Signal(str)
    """A panel's key."""
    titled = Signal(QDockWidget)
    """A dock has gained or lost its title bar."""

    def __init__(self, window: QMainWindow, docks: Mapping[str, QDockWidget]) -> None:
        super().__init__(window)
        self._window = window
        self._docks = docks
        self._blanks = {key: QWidget(dock, visible=False) for key, dock in docks.items()}
        # Qt reports a change before its layout has settled.
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.follow)
        for dock in docks.values():
            for changed in (dock.visibilityChanged, dock.dockLocationChanged, dock.topLevelChanged):
                changed.connect(self._follow_soon)

    def _follow_soon(self) -> None:
        self._timer.start(0)

    def follow(self) -> None:
        """Brings the title bars into line with the tabs."""
        for key, dock in self._docks.items():
            is_tabbed = not dock.isFloating() and any(
                not other.isHidden() for other in self._window.tabifiedDockWidgets(dock)
            )
            wanted = self._blanks[key] if is_tabbed else None
            if not dock.isHidden() and dock.titleBarWidget() is not wanted:
                dock.setTitleBarWidget(wanted)  # type: ignore[arg-type]
                self.titled.emit(dock)
        for bar in self._window.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            bar.installEventFilter(self)

    def eventFilter(self, bar: QObject, event: QEvent) -> bool:
        if not isinstance(bar, QTabBar):
            return False
        if isinstance(event, QContextMenuEvent) and (key := self._key_of(bar, bar.tabAt(event.pos()))):
            menu = context_menu(self._window)
            menu.addAction("Show &alone", partial(self.alone_wanted.emit, key))
            menu.addAction("&Float", partial(self._docks[key].setFloating, True))
            menu.addAction("&Close", self._docks[key].close)
            menu.popup(event.globalPos())
            return True
        is_double_click = isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseButtonDblClick
        if is_double_click and (key := self._key_of(bar, bar.currentIndex())):
            self.alone_wanted.emit(key)
            return True
        return False

    def _key_of(self, bar: QTabBar, index: int) -> str | None:
        return next(
            (key for key, dock in self._docks.items() if dock.windowTitle() == bar.tabText(index)), None
        )
