"""The rows, each with its decision."""

from functools import partial

from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QHBoxLayout

from engine.analyses import rows
from engine.findings import Finding
from engine.project import edits
from engine.project.project import Project
from gui.jobs import Jobs
from gui.widgets.fields import button
from gui.widgets.panel import Panel
from gui.widgets.table_view import LongTable
from gui.widgets.text import MUTED, OneLine, Prose


class DataPanel(Panel):
    analysis = rows.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.summary = OneLine(role=QPalette.ColorRole.Text)
        self.show_all = button("Show all", partial(self.send, "showing all rows", edits.select_outcome, None))
        self.table = self.wired(LongTable(sortable=True))
        self.notes = Prose(role=MUTED)
        bar = QHBoxLayout()
        bar.addWidget(self.summary, 1)
        bar.addWidget(self.show_all)
        bar.addWidget(
            button("Export…", self.table.export, "Save these rows, with their decisions, as CSV or xlsx.")
        )
        self.column.setContentsMargins(10, 4, 10, 2)
        self.column.setSpacing(4)
        self.column.addLayout(bar)
        self.column.addWidget(self.notes)
        self.column.addWidget(self.table)

    def present(self, project: Project, finding: Finding) -> None:
        self.show_all.setVisible(project.row_view.outcome is not None)
        self.notes.say(" ".join(finding.notes))
        self.table.show_table(finding.tables[0])

    def mark_stale(self, is_stale: bool) -> None:
        self.table.setEnabled(not is_stale)
        self.summary.say("Updating…" if is_stale else self.finding.headline)
