"""Classification by least squares, done rightly and wrongly."""

from engine.analyses.multiclass import class_regression
from engine.analyses.multiclass.class_regression import ClassRegressionResult
from engine.findings import Finding
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from gui.runner import Runner
from gui.widgets.fields import Chooser
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose


class ClassRegressionPanel(Panel[ClassRegressionResult | None]):
    """The Classes by regression panel."""

    analysis = class_regression.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.feature = Chooser("Feature")
        self.degree = Chooser("Form of the fits")
        self.headline = Prose(bold=True)
        self.charts = [self.wired(ChartView(least_height=200)) for _ in range(2)]
        self.ways = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)
        self.stack(Row("Fit", self.degree, "to", self.feature), self.headline)
        self.stack(*self.charts, self.invitation, stretch=1)
        self.stack(self.ways, self.notes)
        self.bind_choice(self.feature, "choosing a feature", ClassSettings.feature.set)
        self.bind_choice(self.degree, "choosing the form", ClassSettings.degree.set)

    def present(self, project: Project, finding: Finding) -> None:
        if result := self.result:
            self.feature.offer([(name, name) for name in result.features], result.feature)
        self.degree.offer(
            [(name, each) for each, name in class_regression.DEGREE_NAMES.items()],
            project.settings(ClassSettings).degree,
        )
        self.headline.say(finding.headline)
        for place, view in enumerate(self.charts):
            view.show_chart(finding.chart_at(place))
        self.ways.show_table(finding.table("ways"))
        self.notes.say(" ".join(finding.notes))
