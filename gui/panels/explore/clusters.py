"""Clusters: the settings and the answer on the left, and one view of them on the right."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox

from engine.analyses.clustering import analysis as clusters
from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering.dendrogram import LINKAGE_NAMES
from engine.analyses.clustering.descriptions import label_of, label_options
from engine.analyses.clustering.settings import MOST_CLUSTERS, ClusterTab, Method
from engine.analyses.common.feature_lists import FEATURE
from engine.findings import Finding
from engine.gestures import CellClick, Gesture
from engine.project.project import Project
from engine.typed import parse_weight, parse_whole
from gui.jobs import Jobs
from gui.widgets.fields import Chooser, Complaints, Field, button, toggle_button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.sides import beside
from gui.widgets.tables.table_view import ShortTable, TickList
from gui.widgets.text import MUTED, Prose


class ClustersPanel(Panel):
    analysis = clusters.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.method, self.linkage = Chooser("Method"), Chooser("Linkage")
        self.k = Field(
            "Clusters", partial(parse_whole, 1, MOST_CLUSTERS), "How many: k. Up and Down step it.", width=3
        )
        self.cut = Field(
            "Cut",
            lambda text: float(parse_weight(text)),
            "The height of the cut. Empty goes by k.",
            optional=True,
            width=8,
        )
        self.cut.setPlaceholderText("by k")
        self.scale, self.add_column = QCheckBox("Scale"), QCheckBox("Show as a column in Data")
        self.scale.setToolTip("Give each feature a standard deviation of 1, so that its unit does not matter")
        self.choose = toggle_button("Features", "Choose the columns that distances are taken in.")
        self.step = button(
            "Step",
            partial(self.send, "a step of k-means", cluster_edits.take_steps, 1),
            "Move each of your centres to the mean of its rows.",
        )
        self.settle = button(
            "Settle",
            partial(self.send, "settling the centres", cluster_edits.take_steps),
            "Step until they rest.",
        )
        self.reset = button(
            "Back to best",
            partial(
                self.send, "going back to the best centres", partial(cluster_edits.set_view, "placed"), None
            ),
        )
        self.assign = button(
            "Assign a new file…", self.assignment_wanted.emit, "Give each of its rows the nearest centre."
        )
        self.export = button(
            "Export rows…", partial(self.export_requested.emit, "clustered"), "Each with its cluster."
        )
        self.features, self.found, self.details = (
            self.wired(TickList()),
            self.wired(ShortTable()),
            self.wired(ShortTable(most_rows=8)),
        )
        self.headline, self.words, self.aside, self.notes = (
            Prose(bold=True),
            Prose(),
            Prose(),
            Prose(role=MUTED),
        )
        self.tabs = ChoiceTabs("View", [(each.value, each) for each in ClusterTab])
        self.label = Chooser("Label to compare with", "Choose a column…")
        self.plots = [self.wired(ChartView(least_height=170)) for _ in range(2)]

        self._centres = Row(self.step, self.settle, self.reset, None, self.assign)
        self._hierarchy = Row(self.linkage, "Cut at", self.cut)
        self._keeping, self._comparing = (
            Row(self.add_column, None, self.export),
            Row("Compare with", self.label),
        )
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        left = (
            Row(self.method, "k", self.k, self.scale, self.choose),
            self._centres,
            self._hierarchy,
            Complaints([self.k, self.cut]),
            self.features,
            self.headline,
            self.words,
            self.found,
            self._keeping,
            self.notes,
        )
        right = (
            Row(self.tabs, None),
            self._comparing,
            self.aside,
            self.invitation,
            *self.plots,
            self.details,
        )
        beside(self.column, left, right, left_share=0.43)

    def _connect(self) -> None:
        set_view, set_afresh = cluster_edits.set_view, cluster_edits.set_afresh
        self.bind_choice(self.method, "choosing the method", cluster_edits.choose_method)
        self.bind_choice(self.linkage, "choosing the linkage", partial(set_afresh, "linkage"))
        self.bind_choice(self.label, "choosing the label", partial(set_view, "label"))
        self.bind_choice(self.tabs, "switching the view", partial(set_view, "tab"))
        self.bind_tick(self.scale, "switching the scaling", partial(set_afresh, "scales"))
        self.bind_tick(self.add_column, "switching the column", partial(set_view, "adds_column"))
        self.bind_tick(self.choose, "showing the features", partial(set_view, "shows_columns"))
        self.k.stepped.connect(partial(self.send, "stepping the number of clusters", cluster_edits.step_k))
        self.bind(self.k, cluster_edits.set_k)
        self.bind(self.cut, cluster_edits.set_cut)

    def show_project(self, project: Project) -> None:
        # The controls and a dragged chart follow at once, though the figures may take a while.
        super().show_project(project)
        self._show_settings(project)
        if self.features.isVisible() and not self.is_current:
            self.features.show_table(clusters.features_table(project))
        if (
            self.finding.charts
            and self.isVisible()
            and not self.is_current
            and (sketch := clusters.sketch(project))
        ):
            self.headline.say(sketch.headline or self.finding.headline)
            self._show_charts(sketch)

    def present(self, project: Project, finding: Finding) -> None:
        self._show_settings(project)
        table = finding.table("clusters")
        self.label.offer([(name, name) for name in label_options(project)], label_of(project))
        self._comparing.setVisible(table is not None and project.clusters.shown_tab is ClusterTab.LABEL)
        self.features.show_table(
            finding.table("features") if project.clusters.shows_columns or not table else None
        )
        self.headline.say(finding.headline)
        self.words.say(" ".join(finding.sentences))
        self.aside.say(" ".join(finding.asides))
        self.notes.say("\n".join(finding.notes))
        self.found.show_table(table)
        self.details.show_table(finding.table("centres") or finding.table("against-label"))
        self._keeping.setVisible(table is not None)
        self.assign.setEnabled(table is not None)
        self._show_charts(finding)

    def _respond(self, gesture: Gesture | None, label: str, run: object) -> None:
        """Unlike a cluster, a feature can be clicked while the panel catches up."""
        if isinstance(gesture, CellClick) and gesture.action.startswith(FEATURE):
            self.send("choosing the features", self.analysis.respond, gesture)
        else:
            super()._respond(gesture, label, run)

    def _show_settings(self, project: Project) -> None:
        view, is_placed = project.clusters, clusters.is_placed(project)
        self.method.offer([(name, each) for each, name in clusters.METHOD_NAMES.items()], view.method)
        self.linkage.offer([(name, each) for each, name in LINKAGE_NAMES.items()], view.linkage)
        self.k.show_value(str(view.k))
        self.cut.show_value(clusters.cut_text(project))
        self.scale.setChecked(view.scales)
        self.add_column.setChecked(view.adds_column)
        self.choose.setChecked(view.shows_columns)
        self._centres.setVisible(view.method is Method.K_MEANS)
        self._hierarchy.setVisible(view.method is Method.HIERARCHY)
        for each in (self.step, self.settle, self.reset):
            each.setEnabled(is_placed)
        with QSignalBlocker(self.tabs):
            for place, tab in enumerate(ClusterTab):
                if self.tabs.isTabVisible(place) != (tab in view.tabs):
                    self.tabs.setTabVisible(place, tab in view.tabs)
                    self.tabs.updateGeometry()
        self.tabs.show_choice(view.shown_tab)

    def _show_charts(self, finding: Finding) -> None:
        for place, plot in enumerate(self.plots):
            plot.show_chart(finding.chart_at(place))
