"""The contingency table of many classes, its measures, and the way to two of them."""

from functools import partial

from PySide6.QtGui import QGuiApplication

from engine.analyses.multiclass import class_table
from engine.analyses.multiclass import edits as class_edits
from engine.data.readers.grids import read_grid
from engine.data.readers.reading import read_pasted
from engine.findings import Finding
from engine.project.data import BinaryView
from engine.project.models import binary_view
from engine.project.models.class_comparison import ClassComparison
from engine.project.models.multiclass import classes_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.typed_lists import class_names_text, parse_class_names
from gui.document import Work
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.grid_view import GridTable
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose


class ClassTablePanel(Panel[ClassComparison | None]):
    """The Contingency, k classes panel."""

    analysis = class_table.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.chooser = Chooser("Table", "No model yet")
        self.shares = self.setting_tabs("Show", ClassSettings.shares)
        self.classes = Field(
            "Classes", parse_class_names, "Their number, or their names with commas between.", is_text=True
        )
        self.paste = button(
            "Paste", self._paste, "Take a square of counts from the clipboard, with or without names."
        )
        self.headline = Prose(bold=True)
        self.map = self.wired(ChartView(least_height=320))
        self.counts = self.wired(GridTable(most_rows=13))
        self.positive = Chooser("Positive class")
        self.negative = Chooser("Negative class")
        self.decide = button(
            "Decide", self._open_binary_view, "Open these two sides in the Decide workspace."
        )
        self.tables = {key: self.wired(ShortTable()) for key in ("per class", "class measures", "confusions")}
        self.notes = Prose(role=MUTED)

        self._caption = Prose("Rows are actual, and columns predicted.", role=MUTED)
        self._typing = Row("Classes", self.classes, self.paste)
        self._binary_view = Row(self.positive, "against", self.negative, self.decide)
        self.column.setSpacing(5)
        self.stack(Row(self.chooser, self.shares), self._typing, Complaints([self.classes]), self.headline)
        self.stack(
            self.invitation,
            self.map,
            self.counts,
            self._caption,
            self.notes,
            self._binary_view,
            *self.tables.values(),
        )
        self.column.addStretch()

        self.bind_choice(self.chooser, "choosing a table", class_edits.choose_classifier)
        self.bind(self.classes, class_edits.name_table_classes)

    def present(self, project: Project, finding: Finding) -> None:
        options, shown = class_table.table_options(project, self.result)
        self.chooser.offer(options, shown)
        self._typing.setVisible(shown is None)
        self.classes.show_value(class_names_text(project.settings(ClassSettings).table.classes))
        self.headline.say(finding.headline)
        self.map.show_chart(finding.chart_at(0))
        self.counts.show_table(finding.table(class_table.COUNTS))
        self._caption.setVisible(bool(finding.tables))
        self.notes.say(" ".join(finding.notes))
        for key, view in self.tables.items():
            view.show_table(finding.table(key))
        self._binary_view.setVisible(bool(shown))
        classes = [(name, name) for name in classes_of(project)]
        self.positive.offer_keeping_choice(classes)
        self.negative.offer_keeping_choice([("the rest", None), *classes])

    def _paste(self) -> None:
        reader = partial(read_pasted, QGuiApplication.clipboard().text())
        self.send("pasting a table", lambda project: class_edits.paste_table(project, read_grid(reader)))

    def _open_binary_view(self) -> None:
        view = BinaryView(self.positive.value, self.negative.value)
        self.work_wanted.emit(
            Work("opening two sides", partial(binary_view.open_binary_view, view), leads_to="curves")
        )
