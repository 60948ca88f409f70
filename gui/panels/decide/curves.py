"""The coverage and ROC canvas."""

from engine.analyses.curves import analysis as curves
from engine.analyses.curves.keys import COST_LINE
from engine.analyses.decision.uncertainty import Uncertainty
from engine.findings import Finding
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import DecisionSettings
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.text import MUTED, Prose

_ROWS = [("validation rows", False), ("test rows", True)]


class CurvesPanel(Panel[Uncertainty]):
    """The Curves panel."""

    analysis = curves.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.spaces = self.setting_tabs("Space", CurveSettings.space)
        hint = "Draws the line of this cost per case. Sliding the cost line sets it too."
        self.compared = self.setting_field("The cost to compare", CurveSettings.compared_cost, hint)
        self.compared.setPlaceholderText("Compare a cost")
        self.compared.setFixedWidth(self.fontMetrics().horizontalAdvance("Compare a cost") + 14)
        self.rows = Chooser("Rows")
        self.rows.setToolTip("The validation rows choose the rule. The test rows only judge it.")
        self.bind_choice(self.rows, "switching the rows", DecisionSettings.plots_test_rows.set)
        self.chart = self.wired(ChartView())
        self.complaint = Complaints([self.compared])
        self.notes = Prose(role=MUTED)

        export = button("Export…", self.chart.export, "Save this plot as PNG, SVG or PDF.")

        self.column.setSpacing(2)
        self.stack(Row(self.spaces, None, self.compared, export))
        self._rows_row = Row("Plot the", self.rows, None)
        self.stack(self._rows_row, self.complaint, self.chart, self.notes)

    def present(self, project: Project, finding: Finding) -> None:
        self.compared.setVisible(
            any(each.key == COST_LINE and each.hint for each in finding.charts[0].handles)
        )
        self._rows_row.setVisible(project.has_test_rows)
        self.rows.offer(_ROWS, project.settings(DecisionSettings).plots_test_rows)
        self.chart.show_chart(finding.charts[0])
        self.notes.say("\n".join(finding.notes))
