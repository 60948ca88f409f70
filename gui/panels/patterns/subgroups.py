"""Subgroup discovery."""

from PySide6.QtWidgets import QCheckBox

from engine.analyses.subgroups import analysis as subgroups
from engine.analyses.subgroups import edits as subgroup_edits
from engine.analyses.subgroups.computation import SubgroupResult, target_name
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings, SubgroupTab
from engine.analyses.subgroups.tables import measure_options
from engine.catalog.set_aside import set_aside
from engine.findings import Finding
from engine.formatting import truncate
from engine.project.project import Project
from gui.runner import Runner
from gui.widgets.box import Box
from gui.widgets.fields import Chooser, Complaints, Field, button, toggle_button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.filling_table import FillingTable
from gui.widgets.tables.table_view import TickList
from gui.widgets.text import menu_text


class SubgroupsPanel(Panel[SubgroupResult | None]):
    """The Subgroups panel."""

    analysis = subgroups.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.target = Chooser("Target column", "Choose a column…")
        self.value = Chooser("Class", "Choose a class…")
        self.direction = Chooser("Direction")
        for each in (self.target, self.value, self.direction):
            each.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 26))
            each.setMinimumContentsLength(11)
        self.measure = Chooser("Quality measure")
        self.deepest = self.setting_field(
            "Depth", SearchSettings.depth, "The most conditions in a subgroup.", width=2
        )
        self.deepest.setPlaceholderText("3")
        self.top = self.setting_field("Top", SearchSettings.top, "The most subgroups listed.", width=3)
        self.show_all = QCheckBox("Show all")
        self.show_all.setToolTip("Also what could be chance, and subgroups much like a better one")
        self.choose = self.setting_tick(
            toggle_button("Features", "Choose the columns to search."),
            SubgroupSettings.shows_columns,
            "showing the features",
        )
        self.features = self.wired(TickList())
        self.tabs = self.setting_tabs("View", SubgroupSettings.tab)
        self.plot = self.wired(ChartView(least_height=200))
        self.found = self.wired(FillingTable(least_lines=1.5, most_lines=5, picks_rows=True))
        self.distribution = self.wired(FillingTable(least_lines=1.5, most_lines=5))
        hint = "The picked subgroup. Type over it to judge another: age > 50 and site = C."
        self.typed = Field(
            "Conditions",
            lambda text: subgroup_edits.checked_subgroup(self.project, text),
            hint,
            optional=True,
            is_text=True,
        )
        self.typed.setPlaceholderText("Type a subgroup: age > 50 and site = C")
        self.rows = button("Show its rows", self._open_rows, "The picked subgroup's rows, in the Data panel.")
        self.set_aside = button(
            "Set it aside",
            self._set_aside,
            "Leave it out here, and of Rules, Weak spots, Clusters and the next training.",
        )
        self._offer = Row(self.tabs, None, self.set_aside)
        self._offer.setMinimumHeight(self.set_aside.sizeHint().height())
        self.arrange(
            inputs=[Row("Find where", self.target, self.value, "is", self.direction, None, self.choose)],
            main=[
                self._offer,
                Box(
                    {self.found: 3, self.distribution: 2, self.plot: 3, self.invitation: 3, self.features: 1}
                ),
            ],
            tools=[self.rows],
            more_inputs=[
                Row("Rank by", self.measure),
                Row("Depth", self.deepest, "Top", self.top, self.show_all, None),
                Row("Conditions", self.typed),
                Complaints([self.deepest, self.top, self.typed]),
            ],
        )

        self.bind_choice(self.target, "choosing the target", subgroup_edits.choose_target)
        self.bind_choice(self.value, "choosing the class", SubgroupSettings.value.set)
        self.bind_choice(self.direction, "choosing the direction", SearchSettings.direction.set)
        self.bind_choice(self.measure, "choosing the measure", SearchSettings.measure.set)
        self.bind(self.typed, subgroup_edits.type_subgroup)
        self.bind_tick(self.show_all, "showing or hiding subgroups", subgroup_edits.show_all_subgroups)

    def show_project(self, project: Project) -> None:
        # The controls follow at once, though the search may take a while.
        view = project.settings(SubgroupSettings)
        search = project.settings(SearchSettings)
        self.direction.offer(
            [(name, each) for each, name in subgroups.DIRECTION_NAMES.items()], search.direction
        )
        self.measure.offer(measure_options(), search.measure)
        self.show_all.setChecked(not search.prunes)
        if view.typed and not view.picked:
            self.typed.show_value(view.typed)
        super().show_project(project)

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(SubgroupSettings)
        result = self.result
        assert result is not None
        columns, values = subgroups.target_options(project, result.options)
        self.target.offer([(name, name) for name in columns], target_name(project))
        self.value.offer(values, result.options.value)
        self.value.setEnabled(bool(values))
        self.features.show_table(finding.table("features") if view.shows_columns else None)
        picked = result.picked.as_typed if result.picked else ""
        self.typed.show_value(view.typed if view.typed and not view.picked else picked)
        self.rows.setEnabled(result.picked is not None)
        self.tabs.setEnabled(result.picked is not None)
        dominant = subgroups.dominant_column(result.outcome)
        self.set_aside.setVisible(dominant is not None)
        if dominant:
            self.set_aside.setText(menu_text(f"Set {truncate(dominant[0], 30)} aside"))
        is_coverage = view.tab is SubgroupTab.COVERAGE
        self.found.show_table(finding.table("subgroups") if view.tab is SubgroupTab.TABLE else None)
        self.distribution.show_table(finding.table("distribution") if is_coverage else None)
        self.plot.show_chart(None if view.tab is SubgroupTab.TABLE else finding.chart_at(int(is_coverage)))

    def _set_aside(self) -> None:
        if self.result and (dominant := subgroups.dominant_column(self.result.outcome)):
            self.send("setting a column aside", set_aside, dominant[0])

    def _open_rows(self) -> None:
        self.send("opening a subgroup's rows", subgroups.open_rows, self.result and self.result.picked)
