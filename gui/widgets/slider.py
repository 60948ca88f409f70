"""A slider whose whole drag is one step to undo."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QSlider


class Slider(QSlider):
    """A slider over whole numbers."""

    moved = Signal(int, object)
    """The value, and a token shared by the moves of one drag."""

    def __init__(self, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setPageStep(1)
        self._run = object()
        self.sliderPressed.connect(self._start_run)
        self.valueChanged.connect(self._report)

    def show_value(self, value: int, least: int, most: int) -> None:
        """Shows a value and its range, unless the user is dragging."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setRange(least, most)
                self.setValue(value)

    def _start_run(self) -> None:
        self._run = object()

    def _report(self, value: int) -> None:
        self.moved.emit(value, self._run if self.isSliderDown() else None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it must not change a setting.
