"""Classification by least squares, done rightly and wrongly."""

from functools import partial

from engine.analyses.multiclass import class_regression
from engine.analyses.multiclass import edits as class_edits
from engine.findings import Finding
from engine.project.project import Project
from gui.jobs import Jobs
from gui.widgets.fields import Chooser
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose


class ClassRegressionPanel(Panel):
    analysis = class_regression.ANALYSIS
    scrolls = True

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.feature, self.degree = Chooser("Feature"), Chooser("Form of the fits")
        self.headline = Prose(bold=True)
        self.charts = [self.wired(ChartView(least_height=200)) for _ in range(2)]
        self.ways = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)
        self.stack(Row("Fit", self.degree, "to", self.feature), self.headline)
        self.stack(*self.charts, self.invitation, stretch=1)
        self.stack(self.ways, self.notes)
        self.bind_choice(self.feature, "choosing a feature", partial(class_edits.set_view, "feature"))
        self.bind_choice(self.degree, "choosing the form", partial(class_edits.set_view, "degree"))

    def present(self, project: Project, finding: Finding) -> None:
        self.feature.offer(
            [(name, name) for name in class_regression.features(project)],
            class_regression.feature_of(project),
        )
        self.degree.offer(
            [(name, each) for each, name in class_regression.DEGREE_NAMES.items()], project.class_view.degree
        )
        self.headline.say(finding.headline)
        for place, view in enumerate(self.charts):
            view.show_chart(finding.chart_at(place))
        self.ways.show_table(finding.table("ways"))
        self.notes.say(" ".join(finding.notes))
