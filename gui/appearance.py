"""How the window looks: its theme, its size of type, the measures' names, and one panel alone."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMainWindow

from engine.terms import MeasureNames, use_measure_names
from gui import preferences
from gui.docks import Docks
from gui.exporting import MESSAGE_MS
from gui.theme import apply_scale, apply_theme


def apply_preferences() -> None:
    """Sets the theme, the scale and the names as the user last chose them."""
    apply_theme(preferences.dark_theme())
    apply_scale(preferences.text_scale())
    use_measure_names(preferences.measure_names())


class Appearance(QObject):
    """The commands of the View menu. None of them changes the project."""

    restyled = Signal()
    rescaled = Signal()

    def __init__(self, window: QMainWindow, docks: Docks) -> None:
        super().__init__(window)
        self._window = window
        self._docks = docks
        docks.tabs.alone_wanted.connect(docks.show_alone)
        docks.alone_changed.connect(self._say_the_way_back)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._restyle)

    def choose_theme(self, dark: bool | None) -> None:
        """Sets the theme. None follows the system."""
        preferences.remember_theme(dark)
        self._restyle()

    def choose_names(self, names: MeasureNames) -> None:
        """Sets the measures' names, on screen and in exports."""
        preferences.remember_measure_names(names)
        use_measure_names(names)
        self._docks.rebuild()

    def step_scale(self, steps: int) -> None:
        """Makes text and plots larger, or smaller."""
        place = preferences.SCALES.index(preferences.text_scale()) + steps
        self.choose_scale(preferences.SCALES[min(max(place, 0), len(preferences.SCALES) - 1)])

    def choose_scale(self, scale: float) -> None:
        """Sets the size of text and plots."""
        if scale != preferences.text_scale():
            preferences.remember_text_scale(scale)
            apply_scale(scale)
            self._docks.rebuild()
            self.rescaled.emit()
        self._window.statusBar().showMessage(f"Text and plots at {scale:.0%}", MESSAGE_MS)

    def switch_full_screen(self) -> None:
        """Gives the screen to the panel that has the keyboard, or takes it back.

        Going on to another lesson brings in its panels, and stays in full screen.
        """
        if self._docks.is_one_alone or self._window.isFullScreen():
            self.leave_full_screen()
            return
        if key := self._docks.focused():
            self._docks.show_alone(key)
        self._window.setWindowState(self._window.windowState() | Qt.WindowState.WindowFullScreen)

    def leave_full_screen(self) -> None:
        """Gives the window its size and its panels again."""
        self._window.setWindowState(self._window.windowState() & ~Qt.WindowState.WindowFullScreen)
        self._docks.bring_back_the_others()

    def _say_the_way_back(self, is_alone: bool) -> None:
        self._window.statusBar().showMessage(
            "F11 brings back the other panels." if is_alone else "", MESSAGE_MS
        )

    def _restyle(self) -> None:
        apply_theme(preferences.dark_theme())
        self._docks.restyle()
        self.restyled.emit()
