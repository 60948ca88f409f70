"""One rule's figures in each period."""

from engine.analyses.in_use import over_time
from engine.analyses.in_use.over_time import Periods
from engine.analyses.in_use.settings import Figure, FigureSettings
from engine.data.rows.partitions import Period
from engine.findings import Finding
from engine.project.project import Project
from engine.project.settings.use import PeriodSettings
from engine.terms import term
from gui.runner import Runner
from gui.widgets.fields import Chooser
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled

_PERIODS = [("automatic", None), *((each.value, each) for each in Period)]


class OverTimePanel(Panel[Periods | None]):
    """The Over time panel."""

    analysis = over_time.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.figure = self.setting_tabs(
            "Figure", FigureSettings.by_period, {Figure.PRECISION: term("Precision")}
        )
        self.period = Chooser("Period")
        self.period.setMinimumContentsLength(9)
        self.chart = self.wired(ChartView())
        self.table = Titled(self.wired(ShortTable(picks_rows=True, most_rows=24)))
        self.arrange(
            inputs=[Row(self.figure, None, "By", self.period)],
            main=[self.chart],
            more=[self.table],
            headline_lines=3.6,
        )

        self.bind_choice(self.period, "choosing the period", PeriodSettings.period.set)

    def present(self, project: Project, finding: Finding) -> None:
        self.period.offer(_PERIODS, PeriodSettings.period.get(project))
        self.chart.show_chart(finding.chart_at(0))
        self.table.show_table(finding.table("periods"))
