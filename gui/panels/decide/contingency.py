"""The 2×2 table, at the threshold or as typed, and its measures."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt

from engine.analyses.decision import contingency
from engine.findings import Action, Finding
from engine.project import edits
from engine.project.project import Project
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable


class ContingencyPanel(Panel[Any]):
    """The Contingency panel."""

    analysis = contingency.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.chooser = Chooser("Table")
        self.add = button("Type a table", self.type_table, "Start a new table from these counts.")
        self.name = Field("The table's name", self._free_name, "Type to rename this table.", is_text=True)
        self.remove = button("Delete", partial(self.send, "deleting a table", edits.remove_table))
        self.complaint = Complaints([self.name])
        self.counts = self.wired(ShortTable(row_height=1.7, spare="Total"))
        self.test_counts = self.wired(ShortTable(row_height=1.7, spare="Total"))
        self.main_measures = self.wired(ShortTable(row_height=1.25, spare="95%"))
        self.measures = self.wired(ShortTable())
        self.typed = self.wired(ShortTable(spare="TN", narrowest_name=76))
        # Names differ at their ends: here or live, + or −, 1 or 2.
        for table in (self.counts, self.test_counts, self.main_measures, self.measures, self.typed):
            table.painter.elision = Qt.TextElideMode.ElideMiddle
        self._naming = Row(self.name, self.remove)
        self.arrange(
            inputs=[Row(self.chooser, self.add), self._naming, self.complaint],
            main=[self.counts, self.test_counts, self.main_measures, self.typed],
            more=[self.measures],
            headline_lines=3.3,
            has_figures=False,
        )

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
        self._naming.setVisible(shown is not None)
        self.name.show_value(shown.name if shown else "")
        self.counts.show_table(finding.table("counts"))
        self.test_counts.show_table(finding.table("test counts"))
        self.main_measures.show_table(finding.table("main measures"))
        self.measures.show_table(finding.table("measures"))
        self.typed.show_table(finding.table("typed"))

    def take_action(self, action: Action) -> None:
        """Starts a typed table."""
        self.type_table()

    def type_table(self) -> None:
        """Adds a table, and opens its first count for typing."""
        self.send("adding a table", edits.add_table)
        self.counts.start_typing()

    def _free_name(self, text: str) -> str:
        return edits.free_table_name(self.project, text)
