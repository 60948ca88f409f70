"""The cost matrix, and what the Bayes rule makes of it."""

from functools import partial

from PySide6.QtWidgets import QSizePolicy

from engine.analyses.multiclass import class_decision
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_decision import COSTS, TAB_TABLES
from engine.findings import Finding
from engine.formatting import truncate
from engine.project.models.class_comparison import ClassComparison
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings, CostTab
from gui.panels.classes.layout import offer_tabs
from gui.panels.classes.line_field import LineField
from gui.runner import Runner
from gui.widgets.box import Box
from gui.widgets.fields import Complaints, Field, button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.grid_view import GridTable
from gui.widgets.tables.matrix import Matrix
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled
from gui.widgets.text import OneLine


class ClassDecisionPanel(Panel[ClassComparison | None]):
    """The Class costs panel: the costs at the left, and what follows from them at the right."""

    analysis = class_decision.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.costs = self.wired(GridTable())
        self.tabs = ChoiceTabs("View", [(each.value, each) for each in CostTab])
        self.posterior = Field(
            "Probabilities",
            lambda text: class_decision.checked_posterior(self.project, text),
            "The posterior: a probability for each class.",
            is_text=True,
        )
        self.line = LineField(self)
        self.aside = OneLine()
        self.triangle = self.wired(ChartView(has_legend=False))
        self.risks = self.wired(GridTable())
        self.counts = self.wired(GridTable())
        self.load = button(
            "Load costs…",
            partial(self.load_grid, "loading the costs", class_edits.load_costs),
            "A table with the predicted classes as its header, and the actual ones down its first column.",
        )
        self.reset = button(
            "Reset",
            partial(self.send, "resetting the costs", ClassSettings.costs.set, ()),
            "0 for right and 1 for wrong.",
        )
        self.models = Titled(self.wired(ShortTable()))
        self._lay_out()
        self.bind(self.posterior, class_edits.type_posterior)
        self.bind_choice(self.tabs, "switching the view", ClassSettings.cost_tab.set)

    def _lay_out(self) -> None:
        self._costs = Matrix(self.costs, "Cost of predicting", "Actual")
        self._counts = Matrix(self.counts, "Predicted", "Actual")
        self._risks = Matrix(self.risks, "One case", "Class")
        self._typing = Row("Probabilities", self.posterior, "or line", self.line)
        self._one_case = Box(
            {
                self._typing: 0,
                Complaints([self.posterior, self.line]): 0,
                self.aside: 0,
                self.triangle: 1,
            },
            is_upright=True,
        )
        self.invitation.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._left = Box({self._costs: 1}, is_upright=True)
        right = Box({self.tabs: 0, self._one_case: 1, self._counts: 1, self.invitation: 0}, is_upright=True)
        self.arrange(
            main=[Box({self._left: 4, right: 5})],
            tools=[self.load, self.reset],
            more=[self.models],
        )

    def present(self, project: Project, finding: Finding) -> None:
        tabs, tab = class_decision.tabs_for(project, finding)
        is_one_case = tab is CostTab.ONE_CASE
        offer_tabs(self.tabs, tabs, tab)
        self._costs.show_table(finding.table(COSTS))
        model = self.result.current(project.settings(ClassSettings).model) if self.result else None
        across = f"Predicted by {truncate(model.name, 40)}" if model else ""
        self._counts.show_table(None if is_one_case else finding.table(TAB_TABLES[tab]), across)
        self._one_case.setVisible(is_one_case)
        self.models.show_table(models := finding.table("class models"))
        self.reset.setEnabled(bool(project.settings(ClassSettings).costs))
        self.posterior.show_value(class_decision.posterior_text(project, self.result))
        self.line.show_project(project)
        self._typing.show_only_if(models is not None, self.line)
        self.aside.say(" ".join(finding.asides))
        self.triangle.show_chart(finding.chart_at(0) if is_one_case else None)
        # The triangle needs its whole side, and three classes leave room under their costs.
        (self._left if finding.charts else self._one_case).hold(self._risks)
        self._risks.show_table(finding.table("risks") if is_one_case else None)
