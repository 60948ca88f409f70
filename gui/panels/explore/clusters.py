"""Clusters: a list of them, beside one view at a time."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.analyses.clustering import analysis as clusters
from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering.analysis import label_options
from engine.analyses.clustering.assignment import with_nearest_centres
from engine.analyses.clustering.clusters import ClusterSpec, initial_centres_in
from engine.analyses.clustering.computation import ClusterResult
from engine.analyses.clustering.customers import buyer_noun, is_a_till
from engine.analyses.clustering.dendrogram import LINKAGE_NAMES
from engine.analyses.clustering.descriptions import label_of
from engine.analyses.clustering.gestures import outlasting_a_cut, same_space, shown_k, with_shown_k
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab, Method
from engine.analyses.common.feature_lists import columns_table
from engine.findings import Finding
from engine.project.project import Project
from gui.document import Annotation
from gui.runner import Runner
from gui.widgets.box import Box
from gui.widgets.fields import Chooser, Complaints, Field, button, toggle_button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.filling_table import FillingTable
from gui.widgets.tables.table_view import ShortTable, TickList
from gui.widgets.tables.titled import Titled
from gui.widgets.text import Prose


class ClustersPanel(Panel[ClusterResult | None]):
    """The Clusters panel."""

    analysis = clusters.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.method = Chooser("Method")
        self.subjects = Chooser("What to cluster")
        self.linkage = Chooser("Linkage")
        self.k = Field(
            "Clusters",
            ClusterSettings.k.parse,
            "How many: k. Up and Down step it. Empty goes by the silhouette.",
            optional=True,
            width=3,
        )
        self.cut = Field(
            "Cut",
            ClusterSettings.cut.parse,
            "The height of the cut. Empty goes by k.",
            optional=True,
            width=8,
        )
        self.cut.setPlaceholderText("by k")
        self.add_column = self.setting_tick(
            QCheckBox("Show as a column in Data"), ClusterSettings.adds_column, "switching the column"
        )
        self.scale = QCheckBox("Standardise the features")
        self.scale.setToolTip("Give each number a standard deviation of 1, so that its unit does not matter")
        self.choose = self.setting_tick(
            toggle_button("Features", "Choose the columns that distances are taken in."),
            ClusterSettings.shows_columns,
            "showing the features",
        )
        self.step = button(
            "Step",
            partial(self.send, "a step of k-means", cluster_edits.take_steps, 1),
            "Move each of your centres to the mean of its rows.",
        )
        self.settle = button(
            "Converge",
            partial(self.send, "running k-means from the centres", cluster_edits.take_steps),
            "Step until the centres stop moving.",
        )
        self.reset = button(
            "Back to best",
            partial(self.send, "going back to the best centres", ClusterSettings.initial_centres.set, None),
        )
        self.assign = button(
            "Assign a new file…",
            partial(self.annotation_wanted.emit, Annotation("Assign", "assigned", with_nearest_centres)),
            "Give each of its rows the nearest centre.",
        )
        self.export = button(
            "Export rows…", partial(self.export_requested.emit, "clustered"), "Each with its cluster."
        )
        self.features = self.wired(TickList())
        self.found = self.wired(FillingTable(least_lines=2.4, most_lines=14))
        self.details = self.wired(ShortTable(most_rows=5))
        self.rules = Titled(self.wired(ShortTable(most_rows=10, narrowest_name=150)))
        self.aside = Prose()
        self.tabs = ChoiceTabs("View", [(each.value, each) for each in ClusterTab])
        self.label = Chooser("Label to compare with", "Choose a column…")
        self.plots = [self.wired(ChartView(least_height=150)) for _ in range(2)]
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for each in (self.method, self.linkage, self.label):
            each.setMinimumContentsLength(15)
            each.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 28))
        self.subjects.setMinimumContentsLength(9)
        self.subjects.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 18))
        method = "Find", self.k, "clusters", "of", self.subjects, "by", self.method
        self._inputs = Row(
            *method, self.linkage, "cut at", self.cut, None, "Compare with", self.label, self.choose
        )
        self._view = QWidget()
        column = QVBoxLayout(self._view)
        column.setContentsMargins(0, 0, 0, 0)
        for widget in (Row(self.tabs, None), self.aside, self.invitation, *self.plots, self.details):
            column.addWidget(widget)
        self.arrange(
            inputs=[self._inputs, Complaints([self.k, self.cut])],
            main=[Box({self.found: 6, self._view: 5, self.features: 2})],
            tools=[self.step, self.settle, self.reset, self.export],
            more_inputs=[self.scale, self.add_column, Row(self.assign, None)],
            more=[self.rules],
        )

    def _connect(self) -> None:
        after_k = self._with_shown_k
        set_afresh = cluster_edits.set_afresh
        self.bind_choice(self.method, "choosing the method", after_k(cluster_edits.choose_method))
        self.bind_choice(
            self.linkage, "choosing the linkage", after_k(partial(set_afresh, ClusterSettings.linkage))
        )
        self.bind_choice(
            self.subjects,
            "choosing what to cluster",
            after_k(partial(set_afresh, ClusterSettings.by_customer)),
        )
        self.bind_choice(self.label, "choosing the label", ClusterSettings.label.set)
        self.bind_choice(self.tabs, "switching the view", ClusterSettings.tab.set)
        self.bind_tick(
            self.scale, "switching the scaling", after_k(partial(set_afresh, ClusterSettings.scales))
        )
        self.k.stepped.connect(partial(self.send, "stepping the number of clusters", self._step_k))
        self.bind(self.k, after_k(cluster_edits.set_k))
        self.bind(self.cut, after_k(ClusterSettings.cut.set))

    def _with_shown_k(self, edit: Callable[[Project, Any], Project]) -> Callable[[Project, Any], Project]:
        """The number of clusters that a cut leaves carries over to another linkage, and to k-means."""
        return lambda project, value: edit(outlasting_a_cut(project, self.last_result), value)

    def _step_k(self, project: Project, steps: int) -> Project:
        return cluster_edits.step_k(with_shown_k(project, self.last_result), steps)

    def show_project(self, project: Project) -> None:
        """The controls and a dragged chart follow at once, though the figures may take a while."""
        super().show_project(project)
        self._show_settings(project)
        last = self.last_result
        if self.is_current or last is None:
            return
        if self.features.isVisible():
            self.features.show_table(columns_table(last.profiles, project.settings(ClusterSettings)))
        if self.finding.charts and self.isVisible() and (sketch := clusters.sketch(project, last)):
            if sketch.headline and self.sheet:
                self.sheet.summary.show_finding(sketch)
            self._show_charts(sketch)

    def present(self, project: Project, finding: Finding) -> None:
        self._show_settings(project)
        table = finding.table("clusters")
        self.label.offer(
            [(name, name) for name in (label_options(project, self.result) if self.result else ())],
            label_of(project),
        )
        self.features.show_table(
            finding.table("features")
            if project.settings(ClusterSettings).shows_columns or not table
            else None
        )
        self.aside.say(" ".join(finding.asides))
        self.rules.show_table(finding.table("descriptions"))
        self.found.show_table(table)
        self.details.show_table(finding.table("centres") or finding.table("against-label"))
        self.export.setEnabled(table is not None)
        self.assign.setEnabled(table is not None)
        self._show_charts(finding)

    def _show_settings(self, project: Project) -> None:
        view = project.settings(ClusterSettings)
        found = same_space(project, self.last_result)
        is_placed = found is not None and initial_centres_in(found.space, ClusterSpec.of(view)) is not None
        self.method.offer([(name, each) for each, name in clusters.METHOD_NAMES.items()], view.method)
        self.linkage.offer([(name, each) for each, name in LINKAGE_NAMES.items()], view.linkage)
        k = str(shown_k(project, self.last_result))
        is_open = ClusterSpec.of(view).chooses_k
        self.k.show_value("" if is_open else k)
        self.k.setPlaceholderText(k if is_open and self.last_result else "")
        self.subjects.offer([(f"{buyer_noun(project.roles)}s", True), ("lines", False)], view.by_customer)
        self._inputs.show_only_if(is_a_till(project.roles), self.subjects)
        self.cut.show_value(ClusterSettings.cut.text(project))
        self.scale.setChecked(view.scales)
        self.assign.setVisible(view.method is Method.K_MEANS)
        self._inputs.show_only_if(view.method is Method.HIERARCHY, self.linkage, self.cut)
        for each in (self.step, self.settle, self.reset):
            each.setVisible(is_placed)
        with QSignalBlocker(self.tabs):
            for place, tab in enumerate(ClusterTab):
                if self.tabs.isTabVisible(place) != (tab in view.tabs):
                    self.tabs.setTabVisible(place, tab in view.tabs)
                    self.tabs.updateGeometry()
        self.tabs.show_choice(view.shown_tab)

    def _show_charts(self, finding: Finding) -> None:
        for place, plot in enumerate(self.plots):
            plot.show_chart(finding.chart_at(place))
