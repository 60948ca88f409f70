"""The loss plotter, and the linear scorers that each loss leads to."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QHBoxLayout

from engine.analyses.scoring import loss_fits, losses
from engine.analyses.training import analysis as models
from engine.analyses.training import edits as learn_edits
from engine.findings import Finding
from engine.formatting import shortest
from engine.project.models import training
from engine.project.project import Project
from engine.typed import parse_finite
from gui.jobs import Jobs
from gui.widgets.fields import Complaints, Field, menu_button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.model_row import ModelRow
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady


class LossesPanel(Panel):
    analysis = losses.ANALYSIS
    scrolls = True

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.tabs = ChoiceTabs("View", [("Losses", False), ("Fits", True)])
        self.margin = Field("Margin", parse_finite, "Where the losses are read off.", width=6)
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

        self.bind_choice(self.tabs, "switching the view", partial(learn_edits.set_losses, "shows_fits"))
        self.bind(self.margin, partial(learn_edits.set_losses, "margin"))

    def present(self, project: Project, finding: Finding) -> None:
        view = project.losses
        self.tabs.show_choice(view.shows_fits)
        self._top.show_only_if(not view.shows_fits, self.margin)
        self.margin.show_value(shortest(view.margin))
        self.fit.setEnabled(project.roles.label is not None)
        self.model_row.show_project(Project() if view.shows_fits else project)
        self.headline.say(finding.headline)
        charts = {chart.key: chart for chart in finding.charts}
        for key, each in zip(("losses", "fits", "boundaries"), (self.chart, *self.fits), strict=True):
            each.show_chart(charts.get(key))
        self.means.show_table(finding.table("mean losses") or finding.table("fits by loss"))
        self.notes.say(" ".join(finding.notes))

    def _fit(self, learners: Any) -> None:
        self.send("switching the view", partial(learn_edits.set_losses, "shows_fits"), True)
        self.work(
            "fitting by loss",
            lambda project, progress: training.train(project, learners, progress),
            models.outcome,
        )
