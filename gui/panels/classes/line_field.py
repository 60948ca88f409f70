"""The field in which a row of the data is picked by its line."""

from typing import Any

from engine.analyses.multiclass import edits as class_edits
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.typed import parse_count
from gui.widgets.fields import Field
from gui.widgets.panel import Panel


class LineField(Field):
    """A field that takes a line of the file."""

    def __init__(self, panel: Panel[Any]) -> None:
        hint = "A row of the data, by its line. Up and Down step, and a click on a line in Data picks it too."
        super().__init__(
            "Line",
            lambda text: class_edits.checked_line(panel.project, parse_count(text, "A line")),
            hint,
            optional=True,
            width=6,
        )
        panel.bind(self, ClassSettings.row.set)
        self.stepped.connect(lambda up: panel.send("picking a row", class_edits.step_row, -up))

    def show_project(self, project: Project) -> None:
        """Shows the line of the row that is looked at."""
        row = project.settings(ClassSettings).row
        dataset = project.dataset
        self.show_value(str(dataset.places[row]) if dataset and row is not None else "")
