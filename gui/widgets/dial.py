"""A setting that can be slid along round values, or typed."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtWidgets import QLabel, QWidget

from engine.formatting import trimmed
from engine.project.project import Project
from engine.project.settings.setting import Setting
from gui.document import Edit
from gui.widgets.fields import Field
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.slider import Slider


class Dial(Row):
    """A slider beside a field."""

    def __init__(
        self,
        panel: Panel[Any],
        name: str,
        setting: Setting[Any],
        hint: str,
        write: Callable[[Any], str] = trimmed,
        edit: Callable[[Project, Any], Project] | None = None,
    ) -> None:
        """`edit` takes the place of simply giving the setting its value."""
        edit = edit or setting.set
        slider = Slider(name)
        field = Field(name, setting.parse, hint, width=8)
        super().__init__(name, slider, field)
        self.slider = slider
        self.field = field
        self._panel = panel
        self._edit = edit
        self._write = write
        self._stops: Sequence[Any] = ()
        self._value: Any = 0
        slider.setToolTip(field.toolTip())
        slider.moved.connect(self._move)
        field.stepped.connect(self._step)
        panel.bind(field, edit)

    def show_value(self, value: Any, stops: Sequence[Any]) -> None:
        """The slider rests on the stop that is nearest to a typed value."""
        self._stops = stops
        self._value = value
        nearest = min(range(len(stops)), key=lambda place: abs(stops[place] - value))
        self.slider.show_value(nearest, 0, len(stops) - 1)
        if not self.slider.isSliderDown():
            self.field.show_value(self._write(value))

    def _step(self, steps: int) -> None:
        onward = [place for place, stop in enumerate(self._stops) if (stop - self._value) * steps > 0]
        if onward:
            self._move(onward[0 if steps > 0 else -1], None)

    def _move(self, place: int, run: object) -> None:
        value = self._stops[place]
        edit = self._edit
        self._value = value
        self.field.show_value(self._write(value))  # The panel may answer only once the drag pauses.
        label = f"moving “{self.slider.accessibleName()}”"
        self._panel.edited.emit(Edit(label, lambda project: edit(project, value), run))


def line_up(*rows: QWidget) -> None:
    """Gives the first label of each row the same width."""
    labels = [row.findChildren(QLabel)[0] for row in rows]
    width = max(label.sizeHint().width() for label in labels)
    for label in labels:
        label.setFixedWidth(width)
