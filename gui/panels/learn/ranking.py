"""A ranking's right, tied and wrong pairs."""

from typing import Any

from engine.analyses.scoring import ranking
from engine.analyses.scoring.settings import RankingSettings
from engine.findings import Finding
from engine.project.project import Project
from engine.typed_lists import parse_ranking, ranking_text
from gui.runner import Runner
from gui.widgets.fields import Complaints, Field
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import Prose


class RankingPanel(Panel[Any]):
    """The Ranking panel."""

    analysis = ranking.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        hint = "From the top down: + for a positive and - for a negative, with ties in brackets."
        self.typed = Field("Ranking", parse_ranking, hint, optional=True, is_text=True)
        self.typed.setPlaceholderText(f"{ranking.SAMPLE_RANKING}   or, with a tie,   + (+ -) -")
        self.headline = Prose(bold=True)
        self.chart = self.wired(ChartView(least_height=240))
        self.pairs = self.wired(ShortTable())
        self.stack(Row("Type a ranking", self.typed), Complaints([self.typed]), self.headline)
        self.column.addWidget(self.chart, 1)
        self.column.addWidget(self.pairs)
        self.column.addStretch()
        self.bind(self.typed, lambda project, groups: RankingSettings.typed.set(project, groups or ()))

    def present(self, project: Project, finding: Finding) -> None:
        self.typed.show_value(ranking_text(project.settings(RankingSettings).typed))
        self.headline.say(" ".join([finding.headline, *finding.sentences]))
        self.chart.show_chart(finding.chart_at(0))
        self.pairs.show_table(finding.table("pairs"))
