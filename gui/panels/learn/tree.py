"""A drawn feature tree, its four readings, and its coverage curve."""

from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from engine.analyses.tree import analysis as tree
from engine.analyses.tree.computation import TreeResult
from engine.analyses.tree.settings import Reading, TreeSettings
from engine.analyses.tree.spam_tree import is_spam_tree, set_tree
from engine.findings import Finding
from engine.formatting import as_typed
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.decision import CostSettings
from engine.project.settings.setting import Setting
from engine.refusal import Refusal, accepted
from engine.typed import parse_cost
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady

_LEAF_PIXELS = 80
_TYPED: tuple[Setting[Any], ...] = (
    TreeSettings.leaves,
    TreeSettings.depth,
    TreeSettings.least_leaf,
    TreeSettings.m,
    TreeSettings.prior,
)


class TreePanel(Panel[TreeResult | Refusal]):
    """The Tree panel."""

    analysis = tree.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.readings = ChoiceTabs("Reading", [(each.value, each) for each in Reading])
        self.smoothing = Chooser("Smoothing")
        self.fields = {
            "leaves": Field("Leaves", TreeSettings.leaves.parse, "The most leaves.", width=3),
            "depth": Field("Depth", TreeSettings.depth.parse, "The most questions on a path.", width=3),
            "least_leaf": Field(
                "Least leaf",
                TreeSettings.least_leaf.parse,
                "The fewest cases in a leaf.",
                optional=True,
                width=7,
            ),
            "m": Field("m", TreeSettings.m.parse, "How many cases the prior is worth.", width=4),
            "prior": Field(
                "Prior",
                TreeSettings.prior.parse,
                "Of the positive class. Empty takes its share.",
                optional=True,
                width=6,
            ),
        }
        self.fields["least_leaf"].setPlaceholderText("√cases")
        self.miss = Field("A miss costs", parse_cost, "The same cost as in Decision.", width=4)
        self.headline = Prose(bold=True)
        self.drawing = self.wired(ChartView(least_height=220))
        self.coverage = self.wired(ChartView(least_height=200, has_legend=False))
        self.leaves = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)

        fields = self.fields
        self._top = Row(self.readings, None, self.smoothing, "m", fields["m"], "Prior", fields["prior"])
        self._growth = Row(
            "Leaves",
            fields["leaves"],
            "Depth",
            fields["depth"],
            "Least leaf",
            fields["least_leaf"],
            None,
            "A miss costs",
            self.miss,
        )
        self.smoothing.setMinimumContentsLength(10)
        self._charts = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self._charts.addWidget(self.drawing, 3)
        self._charts.addWidget(self.coverage, 2)
        self.column.setSpacing(4)
        for each in (
            self._top,
            self._growth,
            Complaints([*fields.values(), self.miss]),
            Steady([self.headline], lines=1),
        ):
            self.column.addWidget(each)
        self.column.addLayout(self._charts, 1)
        self.column.addWidget(self.notes)
        self.column.addWidget(self.leaves)

        self.bind_choice(self.readings, "switching the reading", partial(set_tree, TreeSettings.reading))
        self.bind_choice(self.smoothing, "choosing the smoothing", partial(set_tree, TreeSettings.smoothing))
        self.bind(self.miss, edits.set_miss_cost)
        for setting in _TYPED:
            self.bind(fields[setting.name], partial(set_tree, setting))

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(TreeSettings)
        fields = self.fields
        self.readings.show_choice(view.reading)
        self.smoothing.offer([(name, each) for each, name in tree.SMOOTHING_NAMES.items()], view.smoothing)
        self._top.show_only_if(view.uses_m_estimate, fields["m"], fields["prior"])
        self._growth.setVisible(not is_spam_tree(project))
        for setting in _TYPED:
            fields[setting.name].show_value(setting.text(project))
        # Until there is a model, the Decision panel has no field for it.
        self._growth.show_only_if(project.decision is None, self.miss)
        self.miss.show_value(as_typed(project.settings(CostSettings).miss))
        fields["prior"].setPlaceholderText(tree.default_prior(accepted(self.result)))
        self.headline.say(finding.headline)
        self.drawing.show_chart(finding.chart_at(0))
        self.coverage.show_chart(finding.chart_at(1))
        self.leaves.show_table(finding.table("leaves"))
        self.notes.say(" ".join(finding.notes))
        self._turn()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._turn()

    def _turn(self) -> None:
        """The curve stands beside the tree if that leaves each leaf enough room."""
        is_roomy = 0.6 * self.width() >= _LEAF_PIXELS * self.leaves.table.row_count
        directions = QBoxLayout.Direction
        self._charts.setDirection(directions.LeftToRight if is_roomy else directions.TopToBottom)
