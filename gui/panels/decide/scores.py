"""Each class's scores, with the threshold as a line."""

from engine.analyses.decision import scores
from engine.findings import Finding
from engine.project.project import Project
from gui.runner import Runner
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.text import MUTED, Prose


class ScoresPanel(Panel[None]):
    """The Scores panel."""

    analysis = scores.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.chart = self.wired(ChartView())
        self.notes = Prose(role=MUTED)
        self.column.setContentsMargins(10, 0, 10, 2)
        self.column.setSpacing(0)
        self.column.addWidget(self.chart)
        self.column.addWidget(self.notes)

    def present(self, project: Project, finding: Finding) -> None:
        self.chart.show_chart(finding.charts[0])
        self.notes.say("\n".join(finding.notes))
