"""The cost matrix, and what the Bayes rule makes of it."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from engine.analyses.multiclass import class_decision
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_decision import BAYES, COSTS, PLAIN
from engine.findings import Finding
from engine.project.models.class_comparison import ClassComparison
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from gui.panels.classes.line_field import LineField
from gui.runner import Runner
from gui.widgets.fields import Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.grid_view import GridTable
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose


class ClassDecisionPanel(Panel[ClassComparison | None]):
    """The Decision, k classes panel."""

    analysis = class_decision.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.headline = Prose(size=1.25, bold=True)
        self.sentences = Prose()
        self.models = self.wired(ShortTable())
        self.load = button(
            "Load…",
            partial(self.load_grid, "loading the costs", class_edits.load_costs),
            "A table with the predicted classes as its header, and the actual ones down its first column.",
        )
        self.reset = button(
            "Reset",
            partial(self.send, "resetting the costs", ClassSettings.costs.set, ()),
            "0 for right and 1 for wrong.",
        )
        self.grids = {key: self.wired(GridTable(most_rows=9)) for key in (COSTS, BAYES, PLAIN)}
        self.posterior = Field(
            "Posterior",
            lambda text: class_decision.checked_posterior(self.project, text),
            "A probability for each class.",
            is_text=True,
        )
        self.line = LineField(self)
        self.aside = Prose()
        self.triangle = self.wired(ChartView(least_height=250))
        self.risks = self.wired(ShortTable())

        self._titles = {key: Prose(role=MUTED, bold=True) for key in (BAYES, PLAIN)}
        heading = Row(
            title := Prose("Costs: actual down, chosen across", role=MUTED, bold=True), self.load, self.reset
        )
        heading.stretch(title)
        self._posterior_row = Row("Posterior", self.posterior, "Line", self.line)
        self.column.setSpacing(5)
        self.invitation.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.stack(self.headline, self.sentences, self.invitation)
        self.stack(self.models, heading, self.grids[COSTS], self.aside)
        self.stack(self._posterior_row, Complaints([self.posterior, self.line]), self.triangle, self.risks)
        for key, each in self._titles.items():
            self.stack(each, self.grids[key])
        self.column.addStretch()
        self.bind(self.posterior, class_edits.type_posterior)

    def present(self, project: Project, finding: Finding) -> None:
        self.headline.say(finding.headline)
        self.sentences.say(" ".join(finding.sentences))
        self.models.show_table(models := finding.table("class models"))
        self.reset.setEnabled(bool(project.settings(ClassSettings).costs))
        for key, view in self.grids.items():
            view.show_table(table := finding.table(key))
            if key in self._titles:
                self._titles[key].say(table.title if table else "")
        self.posterior.show_value(class_decision.posterior_text(project, self.result))
        self.line.show_project(project)
        self._posterior_row.show_only_if(models is not None, self.line)
        self.aside.say(" ".join(finding.asides))
        self.triangle.show_chart(finding.chart_at(0))
        self.risks.show_table(finding.table("risks"))
