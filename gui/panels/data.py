"""The rows, each with its decision; or a summary of each column."""

from functools import partial

from PySide6.QtGui import QPalette

from engine.analyses.rows import analysis as rows
from engine.findings import Finding
from engine.project import edits
from engine.project.project import Project
from gui.jobs import Jobs
from gui.widgets.fields import Complaints, Field, button, toggle_button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.long_table import LongTable
from gui.widgets.text import MUTED, OneLine, Prose

_FILTER_HINT = (
    "A word to look for, or conditions joined by and, or: =, !=, <, <=, >, >=, contains, is missing, "
    "is not missing. It narrows this table and its export, never the decision."
)


class DataPanel(Panel):
    analysis = rows.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.filter = Field("Filter", self._checked, _FILTER_HINT, optional=True, is_text=True)
        self.filter.setPlaceholderText("Filter: a word, or age > 50 and site = C")
        self.show_all = button("Show all", partial(self.send, "showing all rows", edits.show_all_rows))
        self.sum_up = toggle_button("Summaries", "Sum up each column, over the rows shown.")
        self.table = self.wired(LongTable(sortable=True))
        self.summary = OneLine(role=QPalette.ColorRole.Text)
        self.complaint = Complaints([self.filter])
        self.notes = Prose(role=MUTED)

        export = button("Export…", self.table.export, "Save this table as CSV or xlsx.")

        self.column.setContentsMargins(10, 4, 10, 0)
        self.column.setSpacing(2)
        self.stack(Row(self.filter, self.show_all, self.sum_up, export))
        self.stack(self.complaint, self.notes, self.table, self.summary)

        self.bind(self.filter, edits.filter_rows)
        self.bind_tick(self.sum_up, "switching the summaries", edits.sum_up_columns)
        self.table.filter_requested.connect(partial(self.send, "filtering", edits.narrow_filter))

    def show_project(self, project: Project) -> None:
        # The controls follow at once, though the table may take a while.
        view = project.row_view
        self.filter.show_value(view.filter)
        self.sum_up.setChecked(view.sums_up)
        self.show_all.setVisible(bool(view.selection or view.filter))
        super().show_project(project)

    def present(self, project: Project, finding: Finding) -> None:
        self.notes.say(" ".join(finding.notes))
        self.table.possible_cells = rows.possible_cells(project)
        self.table.show_table(finding.tables[0])

    def mark_stale(self, why: str) -> None:
        self.table.setEnabled(not why)
        self.summary.say(why or self.finding.headline)

    def _checked(self, text: str) -> str:
        return edits.checked_filter(self.project, text)
