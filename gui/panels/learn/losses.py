"""The loss plotter, and the linear scorers that each loss leads to."""

from typing import Any

from PySide6.QtWidgets import QHBoxLayout

from engine.analyses.common.wording import training_outcome
from engine.analyses.scoring import loss_fits, losses
from engine.analyses.scoring.margins import LossResult
from engine.analyses.scoring.settings import LossSettings
from engine.findings import Finding
from engine.project.models import training
from engine.project.project import Project
from gui.panels.learn.model_row import ModelRow
from gui.runner import Runner
from gui.widgets.fields import Complaints, menu_button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady


class LossesPanel(Panel[LossResult]):
    """The Losses panel."""

    analysis = losses.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.tabs = ChoiceTabs("View", [("Losses", False), ("Fits", True)])
        self.margin = self.setting_field(
            "Margin", LossSettings.margin, "Where the losses are read off.", width=6
        )
        hint = "Train a linear scorer of the features under a loss."
        self.fit = menu_button("Fit by this loss", loss_fits.FIT_OPTIONS, self._fit, hint)
        self.model_row = ModelRow(self, has_boundary=True)
        self.headline = Prose(bold=True)
        self.chart = self.wired(ChartView(least_height=220))
        # The table below names the fits, which leaves the room to the plots.
        self.fits = [self.wired(ChartView(least_height=220, has_legend=False)) for _ in range(2)]
        self.means = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)

        self._top = Row(self.tabs, None, "Margin z", self.margin, self.fit)
        self._headline_box = Steady([self.headline], lines=1)
        charts = QHBoxLayout()
        for each in (self.chart, *self.fits):
            charts.addWidget(each, 1)
        self.column.setSpacing(4)
        self.stack(
            self._top,
            self.model_row,
            Complaints([self.margin, self.model_row.boundary]),
            self._headline_box,
        )
        self.column.addLayout(charts, 1)
        self.column.addWidget(self.invitation, 1)
        self.column.addWidget(self.means)
        self.column.addWidget(self.notes)

        self.bind_choice(self.tabs, "switching the view", LossSettings.shows_fits.set)

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(LossSettings)
        self.tabs.show_choice(view.shows_fits)
        self._top.show_only_if(not view.shows_fits, self.margin)
        self.fit.setEnabled(project.roles.label is not None)
        self.model_row.show_project(Project() if view.shows_fits else project)
        self.headline.say(finding.headline)
        charts = {chart.key: chart for chart in finding.charts}
        for key, each in zip(("losses", "fits", "boundaries"), (self.chart, *self.fits), strict=True):
            each.show_chart(charts.get(key))
        self.means.show_table(finding.table("mean losses") or finding.table("fits by loss"))
        self.notes.say(" ".join(finding.notes))

    def _fit(self, learners: Any) -> None:
        self.send("switching the view", LossSettings.shows_fits.set, True)
        self.work(
            "fitting by loss",
            lambda project, progress: training.train(project, learners, progress),
            training_outcome,
        )
