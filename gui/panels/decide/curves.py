"""The coverage and ROC canvas."""

from PySide6.QtWidgets import QCheckBox

from engine.analyses.curves import analysis as curves
from engine.analyses.curves.keys import COST_LINE
from engine.analyses.curves.settings import OverlaySettings
from engine.analyses.decision.uncertainty import Uncertainty
from engine.findings import Finding
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import DecisionSettings
from engine.terms import term
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.summary import ONE_LINE
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled

_ROWS = [("Validation rows", False), ("Test rows", True)]


class CurvesPanel(Panel[Uncertainty]):
    """The Curves panel."""

    analysis = curves.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        titles = {Space.PRECISION: f"{term('Precision')}–{term('recall')}", Space.BENEFIT: "Decision curve"}
        self.spaces = self.setting_tabs("Space", CurveSettings.space, titles)
        hint = "Draws the line of this cost per case. Sliding the cost line sets it too."
        self.compared = self.setting_field(
            "Compare with a cost of", CurveSettings.compared_cost, hint, width=8
        )
        self.rows = Chooser("Rows")
        self.rows.setToolTip("The validation rows choose the rule. The test rows only judge it.")
        self.rows.setMinimumContentsLength(12)
        self.bind_choice(self.rows, "switching the rows", DecisionSettings.plots_test_rows.set)
        self.chart = self.wired(ChartView())
        self.complaint = Complaints([self.compared])
        self.deciles = Titled(self.wired(ShortTable()))
        self._comparison = Row("Compare with a cost of", self.compared, None)
        self.intervals = self.setting_tick(
            QCheckBox("95% intervals of the AUCs, in the legend"),
            OverlaySettings.auc_intervals,
            "the intervals",
        )
        export = button("Export…", self.chart.export, "Save this plot as a figure.")
        export.setFlat(True)
        export.setFixedHeight(self.spaces.sizeHint().height())
        self.arrange(
            inputs=[Row(self.spaces, None, export)],
            main=[self.chart],
            tools=[self.rows],
            more_inputs=[self.intervals, self._comparison, self.complaint],
            more=[self.deciles],
            headline_lines=ONE_LINE,
            has_figures=False,
        )

    def present(self, project: Project, finding: Finding) -> None:
        self._comparison.setEnabled(
            any(each.key == COST_LINE and each.hint for each in finding.charts[0].handles)
        )
        self.intervals.setEnabled(not project.has_test_rows or DecisionSettings.plots_test_rows.get(project))
        self.rows.setVisible(project.has_test_rows)
        self.rows.offer(_ROWS, project.settings(DecisionSettings).plots_test_rows)
        self.chart.show_chart(finding.charts[0])
        self.deciles.show_table(finding.table("deciles"))
