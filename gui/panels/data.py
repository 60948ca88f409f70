"""The rows, each with its decision; or a summary of each column."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout

from engine.analyses import rows
from engine.findings import Finding
from engine.project import edits
from engine.project.project import Project
from gui.jobs import Jobs
from gui.widgets.fields import Field, button
from gui.widgets.long_table import LongTable
from gui.widgets.panel import Panel
from gui.widgets.text import ALERT, MUTED, OneLine, Prose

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
        self.sum_up = button("Summaries", self._switch, "Sum up each column, over the rows shown.")
        self.sum_up.setCheckable(True)
        self.table = self.wired(LongTable(sortable=True))
        self.summary = OneLine(role=QPalette.ColorRole.Text)
        self.complaint = Prose(role=ALERT)
        self.notes = Prose(role=MUTED)

        bar = QHBoxLayout()
        bar.addWidget(self.filter, 1)
        for each in (
            self.show_all,
            self.sum_up,
            button("Export…", self.table.export, "Save this table as CSV or xlsx."),
        ):
            bar.addWidget(each)
        self.column.setContentsMargins(10, 4, 10, 0)
        self.column.setSpacing(2)
        bar.setSpacing(6)
        self.column.addLayout(bar)
        self.stack(self.complaint, self.notes, self.table, self.summary)

        self.bind(self.filter, edits.filter_rows)
        self.filter.complained.connect(self.complaint.say)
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
        self.table.show_table(finding.tables[0])

    def mark_stale(self, why: str) -> None:
        self.table.setEnabled(not why)
        self.summary.say(why or self.finding.headline)

    def _checked(self, text: str) -> str:
        return edits.checked_filter(self.project, text)

    def _switch(self) -> None:
        self.send("switching the summaries", edits.sum_up_columns, self.sum_up.isChecked())
