"""The coverage and ROC canvas."""

from engine.analyses.curves import analysis as curves
from engine.analyses.curves.keys import COST_LINE
from engine.findings import Finding
from engine.formatting import as_typed
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.decision import Space
from engine.typed import parse_cost
from gui.jobs import Jobs
from gui.widgets.fields import Complaints, Field, button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.text import MUTED, Prose


class CurvesPanel(Panel):
    analysis = curves.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.spaces = ChoiceTabs("Space", [(space.value, space) for space in Space])
        hint = "Draws the line of this cost per case. Sliding the cost line sets it too."
        self.compared = Field("The cost to compare", parse_cost, hint, optional=True)
        self.compared.setPlaceholderText("Compare a cost")
        self.compared.setFixedWidth(self.fontMetrics().horizontalAdvance("Compare a cost") + 14)
        self.chart = self.wired(ChartView())
        self.complaint = Complaints([self.compared])
        self.notes = Prose(role=MUTED)

        export = button("Export…", self.chart.export, "Save this plot as PNG, SVG or PDF.")

        self.column.setSpacing(2)
        self.stack(Row(self.spaces, None, self.compared, export))
        self.stack(self.complaint, self.chart, self.notes)

        self.bind_choice(self.spaces, "switching the space", edits.set_space)
        self.bind(self.compared, edits.compare_cost)

    def present(self, project: Project, finding: Finding) -> None:
        canvas = project.canvas
        self.spaces.show_choice(canvas.space)
        self.compared.show_value("" if canvas.compared_cost is None else as_typed(canvas.compared_cost))
        self.compared.setVisible(any(handle.key == COST_LINE for handle in finding.charts[0].handles))
        self.chart.show_chart(finding.charts[0])
        self.notes.say("\n".join(finding.notes))
