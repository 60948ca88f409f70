"""The rows, each with its decision; or a summary of each column."""

from functools import partial

from engine.analyses.decision.source_rows import can_fetch_rows, fetch_rows
from engine.analyses.rows import analysis as rows
from engine.analyses.rows.computation import RowsResult
from engine.analyses.rows.edits import checked_filter, filter_rows, narrow_filter, show_all_rows
from engine.findings import Finding
from engine.project.models import training
from engine.project.project import Project
from engine.project.settings.rows import RowSettings
from gui.runner import Runner
from gui.widgets.fields import Complaints, Field, button, toggle_button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.summary import ONE_LINE
from gui.widgets.tables.long_table import LongTable

_FILTER_HINT = (
    "A word to look for, or conditions joined by and, or, not and brackets: =, !=, <, <=, >, >=, "
    "contains, is missing, is not missing. It narrows this table and its export, never the decision."
)


class DataPanel(Panel[RowsResult | None]):
    """The Data panel."""

    analysis = rows.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.filter = Field("Filter", self._checked, _FILTER_HINT, optional=True, is_text=True)
        self.filter.setPlaceholderText("Filter: a word, or age > 50 and site = C")
        self.show_all = button("Show all", partial(self.send, "showing all rows", show_all_rows))
        hint = "Judge the models only on the rows that meet this filter."
        self.judge_these = button("Judge only these rows", self._judge_these, hint)
        self.judge_all = button("Judge all rows", partial(self._judge, ""))
        self.sum_up = self.setting_tick(
            toggle_button("Summaries", "Sum up each column, over the rows shown."),
            RowSettings.sums_up,
            "switching the summaries",
        )
        self.table = self.wired(LongTable(sortable=True))

        self.complaint = Complaints([self.filter])

        export = button("Export…", self.table.export, "Save this table as CSV or xlsx.")
        hint = "Fetch every row of this cell from the source, and save them. The table has only the sample's."
        self.fetch = button("Export all…", partial(self.rows_wanted.emit, fetch_rows), hint)

        controls = Row(
            self.filter, self.judge_these, self.judge_all, self.show_all, self.sum_up, export, self.fetch
        )
        self.arrange(
            inputs=[controls, self.complaint], main=[self.table], headline_lines=ONE_LINE, has_figures=False
        )

        self.bind(self.filter, filter_rows)
        self.table.filter_requested.connect(partial(self.send, "filtering", narrow_filter))

    def show_project(self, project: Project) -> None:
        # The controls follow at once, though the table may take a while.
        view = project.settings(RowSettings)
        self.filter.show_value(view.filter)
        self.show_all.setVisible(bool(view.selection or view.filter))
        has_models = bool(project.roles.model_columns or project.data.trained)
        self.judge_these.setVisible(has_models and view.filter not in ("", project.roles.where))
        self.judge_all.setVisible(bool(project.roles.where) and self.judge_these.isHidden())
        self.fetch.setVisible(can_fetch_rows(project))
        super().show_project(project)

    def present(self, project: Project, finding: Finding) -> None:
        self.table.possible_cells = rows.possible_cells(project)
        self.table.show_table(finding.tables[0])

    def mark_stale(self, why: str) -> None:
        self.table.setEnabled(not why)
        super().mark_stale(why)

    def _checked(self, text: str) -> str:
        last = self.last_result
        return checked_filter(self.project, last.dataset if last else None, text)

    def _judge_these(self) -> None:
        self._judge(self.project.settings(RowSettings).filter)

    def _judge(self, where: str) -> None:
        self.work("choosing the rows to judge", partial(training.judge_only, where))
