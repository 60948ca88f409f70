"""The rule browser."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.analyses.rules import analysis as rules
from engine.analyses.rules import filters as rule_filters
from engine.analyses.rules.computation import MinedRules
from engine.analyses.rules.edits import clear_cut_offs, filter_rules, set_least_confidence, set_least_support
from engine.analyses.rules.settings import Closure, ItemRule, MiningSettings, RuleSettings, RuleTab
from engine.findings import Finding
from engine.formatting import typed_share
from engine.project.project import Project
from engine.refusal import Refusal, accepted
from engine.typed import parse_share, parse_support
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.long_table import PickList
from gui.widgets.tables.table_view import ShortTable, TickList
from gui.widgets.text import MUTED, Prose, Steady

_FILTER_EXAMPLES = {
    RuleTab.ITEMSETS: "Filter: milk and length > 1",
    RuleTab.ITEMS: "Filter: milk",
}


class RulesPanel(Panel[MinedRules | Refusal]):
    """The Rules panel."""

    analysis = rules.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.support = Field(
            "Support",
            parse_support,
            "A number of baskets, or a share such as 1%. Empty lets Isoline choose.",
            optional=True,
            width=12,
        )
        self.confidence = Field(
            "Confidence", parse_share, "Such as 50%. Empty lets Isoline choose.", optional=True, width=6
        )
        self.longest = self.setting_field(
            "Length", MiningSettings.longest, "The most items in a rule.", width=4
        )
        self.longest.setPlaceholderText("any")
        self.show_all = self.setting_tick(
            QCheckBox("Show &all"), RuleSettings.shows_all, "showing or hiding rules"
        )
        self.show_all.setToolTip("Also the rules that could be chance, or add nothing to a simpler rule")
        self.headline = Prose(bold=True)
        self.hidden = Prose()
        self.uncut = button(
            "Clear the cut-offs",
            partial(self.send, "clearing the cut-offs", clear_cut_offs),
            "Bring back the rules beyond the scatter's two lines.",
        )
        self.tabs = self.setting_tabs("View", RuleSettings.tab)
        self.filter = Field("Filter", rule_filters.checked, rule_filters.HINT, optional=True, is_text=True)
        self.closure = Chooser("Which itemsets")
        self.lists = {"rules": self.wired(PickList(in_sight=6)), "itemsets": self.wired(PickList(in_sight=5))}
        self.items = self.wired(TickList())
        self.items.setAlternatingRowColors(True)
        self.chart = self.wired(ChartView(least_height=220, has_legend=False))
        self.words = Prose()
        self.baskets = button("Its baskets", self._open_baskets)
        self.graphed = QCheckBox("In the &graph")
        self.graphed.setToolTip("The graph draws the ticked rules or, with none, the first on the list")
        self.ungraph = button(
            "Untick all",
            partial(self.send, "clearing the graph", RuleSettings.graphed.set, ()),
            "Draw the first rules on the list again.",
        )
        self.counts = self.wired(ShortTable())
        self.notes = Prose(role=MUTED)

        self.export = button("Export…", self._export, "Save every row of the list, or the plot.")
        self._browsing = Row(self.tabs, self.filter, self.closure, None)
        self._browsing.stretch(self.filter)
        self.closure.setMinimumContentsLength(9)
        verdict = Steady([self.headline, self.hidden], lines=2)
        if layout := verdict.layout():
            layout.setSpacing(2)
        summary = Row(verdict, self.uncut, self.ungraph)
        summary.stretch(verdict)
        self._picked = Row(self.words, self.graphed, self.baskets)
        self._picked.stretch(self.words)
        self.column.setSpacing(4)
        self.stack(
            Row(
                "Support ≥",
                self.support,
                "Confidence ≥",
                self.confidence,
                "Length ≤",
                self.longest,
                None,
                self.show_all,
                self.export,
            )
        )
        self.stack(
            Complaints([self.support, self.confidence, self.longest, self.filter]),
            summary,
            self._browsing,
        )
        self.stack(*self.lists.values(), self.items, self.chart, self.invitation, stretch=1)
        self.stack(self._picked, self.counts, self.notes)
        for each in self.lists.values():
            each.setMinimumHeight(150)

        self.bind(self.support, set_least_support)
        self.bind(self.confidence, set_least_confidence)
        self.bind(self.filter, filter_rules)
        self.bind_choice(self.closure, "choosing the itemsets", RuleSettings.closure.set)
        self.bind_tick(
            self.graphed,
            "choosing a rule for the graph",
            lambda project, is_wanted: rules.set_graphed(project, accepted(self.result), is_wanted),
        )
        self.graphed.clicked.connect(self._show_graphed)  # A full graph refuses the tick.

    def show_project(self, project: Project) -> None:
        # The controls follow at once, though the mining may take a while.
        view = project.settings(RuleSettings)
        mining = project.settings(MiningSettings)
        self.support.show_value(
            str(mining.min_count or "") if mining.min_support is None else typed_share(mining.min_support)
        )
        self.confidence.show_value(
            "" if mining.min_confidence is None else typed_share(mining.min_confidence)
        )
        self.filter.show_value(view.filter)
        self.closure.offer([(each.value, each) for each in Closure], view.closure)
        self.closure.setVisible(view.tab is RuleTab.ITEMSETS)
        self.filter.setVisible(view.tab is not RuleTab.LATTICE)
        self.filter.setPlaceholderText(_FILTER_EXAMPLES.get(view.tab, "Filter: milk and lift > 2"))
        self.uncut.setVisible(bool(view.least_support or view.least_confidence))
        self.ungraph.setVisible(view.tab is RuleTab.GRAPH and bool(view.graphed))
        super().show_project(project)

    def present(self, project: Project, finding: Finding) -> None:
        for field, text in zip(
            (self.support, self.confidence), rules.settings_used(accepted(self.result)), strict=True
        ):
            field.setPlaceholderText(text)
        self.headline.say(finding.headline)
        self.hidden.say(" ".join(finding.sentences))
        for key, view in self.lists.items():
            view.show_table(finding.table(key))
        self.items.show_table(finding.table("items"))
        self.chart.show_chart(finding.chart_at(0))
        if finding.invitation:
            self.lists["rules"].hide()
            self.chart.hide()
        self.export.setEnabled(finding.invitation is None)
        self._picked.setVisible(bool(finding.asides))
        self.graphed.setVisible(project.settings(RuleSettings).tab is not RuleTab.ITEMSETS)
        self._show_graphed()
        self.words.say(" ".join(finding.asides))
        self.counts.show_table(finding.table("rule counts"))
        self.notes.say(" ".join(finding.notes))

    def _picked_rule(self) -> ItemRule | None:
        return rules.picked_rule(self.project, accepted(self.result))

    def _open_baskets(self) -> None:
        self.send("opening the baskets", rules.open_baskets, self._picked_rule())

    def _show_graphed(self) -> None:
        self.graphed.setChecked(self._picked_rule() in self.project.settings(RuleSettings).graphed)

    def _export(self) -> None:
        next(view for view in self.views if view.isVisible()).export()
