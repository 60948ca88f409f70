"""The 2×2 table, at the threshold or as typed, and its measures."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout

from engine.analyses.decision import contingency
from engine.findings import Action, Finding
from engine.project import edits
from engine.project.project import Project
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, add_heading


class ContingencyPanel(Panel[Any]):
    """The Contingency panel."""

    analysis = contingency.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.chooser = Chooser("Table")
        self.add = button(
            "Type a table",
            self.type_table,
            "Start a new table from these counts.",
        )
        self.name = Field("The table's name", self._free_name, "Type to rename this table.", is_text=True)
        self.remove = button("Delete", partial(self.send, "deleting a table", edits.remove_table))
        self.complaint = Complaints([self.name])
        self.counts = self.wired(ShortTable(row_height=1.4))
        self.test_counts = self.wired(ShortTable(row_height=1.4))
        self.notes = Prose(role=MUTED)
        self.measures = self.wired(ShortTable())
        self.typed = self.wired(ShortTable(spare="TN", narrowest_name=76))
        for table in (self.measures, self.typed):  # Names differ at their ends: here or live, + or −, 1 or 2.
            table.painter.elision = Qt.TextElideMode.ElideMiddle

        for wide, narrow in ((self.chooser, self.add), (self.name, self.remove)):
            row = QHBoxLayout()
            row.addWidget(wide, 1)
            row.addWidget(narrow)
            self.column.addLayout(row)
        self.stack(self.complaint, self.counts, self.test_counts, self.notes)
        self._typed_heading = add_heading(self.column)
        self.column.addWidget(self.typed)
        self.column.addWidget(self.measures)
        self.column.addStretch()

        self.bind_choice(self.chooser, "choosing a table", edits.show_table)
        self.bind(self.name, edits.rename_table)

    def present(self, project: Project, finding: Finding) -> None:
        shown = project.shown_table
        live = contingency.live_title(project)
        options = [
            *([(live, None)] if live else []),
            *((table.name, table.name) for table in project.typed_tables),
        ]
        self.chooser.offer(options, shown.name if shown else None)
        self.name.setVisible(shown is not None)
        self.remove.setVisible(shown is not None)
        self.name.show_value(shown.name if shown else "")
        self.counts.show_table(finding.table("counts"))
        self.test_counts.show_table(finding.table("test counts"))
        self.notes.say("\n".join(finding.notes))
        self.measures.show_table(finding.table("measures"))
        typed = finding.table("typed")
        self._typed_heading.say(typed.title if typed else "")
        self.typed.show_table(typed)

    def take_action(self, action: Action) -> None:
        """Starts a typed table."""
        self.type_table()

    def type_table(self) -> None:
        """Adds a table, and opens its first count for typing."""
        self.send("adding a table", edits.add_table)
        self.counts.start_typing()

    def _free_name(self, text: str) -> str:
        return edits.free_table_name(self.project, text)
