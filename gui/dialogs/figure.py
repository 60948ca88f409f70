"""Previews a figure, beside its size, resolution and lettering."""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QByteArray, Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from engine.charts import Chart
from engine.export.figure_style import FONT_SIZES, MILLIMETRES, MM_PER_INCH, PRESETS, RESOLUTIONS, FigureStyle
from engine.progress import Progress
from engine.refusal import Refusal
from gui import preferences
from gui.dialogs.preview import Preview, lay_out
from gui.jobs import Jobs
from gui.widgets.fields import Chooser, Complaints, Field
from gui.widgets.text import OneLine

_NUMBERS = {
    "width": ("&Width", "mm", MILLIMETRES, "Of the whole figure, with its labels and its legend"),
    "height": ("&Height", "mm", MILLIMETRES, "Leave it empty for the height that suits the plot."),
    "dpi": ("&Resolution", "dpi", RESOLUTIONS, "Of a PNG image. SVG and PDF are sharp at any size."),
    "font_size": ("&Font size", "pt", FONT_SIZES, "Lines and symbols grow with it."),
}
_PREFERENCE = "figure"
_PREVIEW_PIXELS = 1400


class FigureDialog(QDialog):
    """It opens with the size that was last saved. Save is its default button."""

    figure_wanted = Signal(FigureStyle)
    points_wanted = Signal()

    def __init__(
        self, parent: QWidget, chart: Chart, draw: Callable[[FigureStyle, Progress], bytes], jobs: Jobs
    ) -> None:
        """`draw` gives the chart as a PNG image, and is called in the background."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Export the figure")
        self._chart = chart
        self._draw_figure = draw
        self._size = _remembered()

        self.presets = Chooser("Size", "Custom")
        self.fields = {
            name: Field(label.replace("&", ""), allowed.parse, hint, optional=name == "height")
            for name, (label, _, allowed, hint) in _NUMBERS.items()
        }
        self.fields["height"].setPlaceholderText("to suit the plot")
        self.complaints = Complaints(list(self.fields.values()))
        self.has_title = QCheckBox("&Title")
        self.title, self.x_label, self.y_label = map(QLineEdit, (chart.title, chart.x.label, chart.y.label))
        self.preview = Preview(jobs, shows_whole=True)
        self.outcome = OneLine()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.points = buttons.addButton("Save the &points…", QDialogButtonBox.ButtonRole.ActionRole)
        self.points.setToolTip("What is plotted, as CSV or xlsx, in the axes' own units.")
        self.points.setAutoDefault(False)
        self.save = buttons.addButton("&Save…", QDialogButtonBox.ButtonRole.AcceptRole)
        self._lay_out(buttons)
        self.points.setVisible(chart.has_axes)
        self.save.setDefault(True)
        self.save.setFocus()

        self.presets.chosen.connect(self._take_preset)
        for name, field in self.fields.items():
            field.typed.connect(partial(self._type, name))
        self.has_title.clicked.connect(lambda on: self._type("title", None if on else ""))
        for each in (self.title, self.x_label, self.y_label):
            each.textEdited.connect(self._draw)
            each.setCursorPosition(0)
        self.preview.changed.connect(self._say_outcome)
        self.save.clicked.connect(self._finish)
        self.points.clicked.connect(self.points_wanted)
        buttons.rejected.connect(self.reject)
        self.finished.connect(self.preview.stop)
        self._resize(self._size)

    def _lay_out(self, buttons: QDialogButtonBox) -> None:
        side = QWidget()
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("x" * 46))
        form = QFormLayout(side)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Si&ze", self.presets)
        for name, (label, unit, _, _) in _NUMBERS.items():
            form.addRow(f"{label} ({unit})", self.fields[name])
        form.addRow(self.has_title, self.title)
        self.title.setAccessibleName("Title")
        for label, control in (("&X axis", self.x_label), ("&Y axis", self.y_label)):
            control.setAccessibleName(label[1:])
            form.addRow(label, control)
            form.setRowVisible(control, self._chart.has_axes)
        form.addRow(self.complaints)
        lay_out(self, side, self.preview, self.outcome, buttons, (64, 36))

    def _style(self) -> FigureStyle:
        title = self.title.text().strip() if self.has_title.isChecked() else ""
        return replace(
            self._size, title=title, x_label=self.x_label.text().strip(), y_label=self.y_label.text().strip()
        )

    def _take_preset(self, preset: FigureStyle) -> None:
        self._resize(preset)
        for field in self.fields.values():
            field.revert()

    def _type(self, name: str, value: Any, *_: object) -> None:
        self._resize(replace(self._size, **{name: value}))

    def _resize(self, size: FigureStyle) -> None:
        self._size = size
        same = (each for each in PRESETS.values() if replace(each, title=size.title) == size)
        self.presets.offer(list(PRESETS.items()), next(same, None))
        for name, field in self.fields.items():
            field.show_value(_text(size, name))
        self.has_title.setChecked(size.title is None)
        self.title.setEnabled(size.title is None)
        self._draw()

    def _draw(self) -> None:
        style = self._style()
        longest = max(style.width, style.height or 0) / MM_PER_INCH
        style = replace(style, dpi=round(_PREVIEW_PIXELS * self.devicePixelRatioF() / longest))
        draw = self._draw_figure
        self.preview.draw(lambda progress: [draw(style, progress)])

    def _say_outcome(self) -> None:
        self.save.setEnabled(self.preview.is_drawing or not self.preview.problem)
        if self.preview.is_drawing or not self.preview.pages:
            self.outcome.say("Drawing…" if self.preview.is_drawing else "")
            return
        size, page = self._size, self.preview.pages[0]
        height = size.height or size.width * page.height() / page.width()
        across, up = (round(each / MM_PER_INCH * size.dpi, -1) for each in (size.width, height))
        self.outcome.say(
            f"{size.width:.0f} × {height:.0f} mm. As PNG, about {across:,.0f} × {up:,.0f} pixels."
        )

    def _finish(self) -> None:
        if self.complaints.text():
            return  # Enter in a field that holds no valid number.
        stored = {name: _text(self._size, name) for name in _NUMBERS} | {
            "has_title": self._size.title is None
        }
        preferences.remember_bytes(_PREFERENCE, QByteArray(json.dumps(stored).encode()))
        self.accept()
        self.figure_wanted.emit(self._style())


def _text(style: FigureStyle, name: str) -> str:
    value = getattr(style, name)
    return "" if value is None else f"{value:g}"


def _remembered() -> FigureStyle:
    """Read as if it were typed, since anyone can edit the preferences."""
    try:
        stored = json.loads(bytes(preferences.stored_bytes(_PREFERENCE).data()))
        numbers = {name: _NUMBERS[name][2].parse(str(stored[name])) for name in _NUMBERS if stored[name]}
        return FigureStyle(**numbers, title=None if stored["has_title"] else "")
    except (ValueError, TypeError, KeyError, Refusal):
        return FigureStyle()
