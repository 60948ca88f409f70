"""Subgroup discovery."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox

from engine.analyses.subgroups import analysis as subgroups
from engine.analyses.subgroups import edits as subgroup_edits
from engine.analyses.subgroups.computation import SubgroupResult, target_name
from engine.analyses.subgroups.settings import SearchSettings, SubgroupSettings
from engine.analyses.subgroups.tables import MEASURE_NAMES
from engine.findings import Finding
from engine.project.project import Project
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button, toggle_button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable, TickList
from gui.widgets.text import MUTED, Prose

_LINES_AROUND = 26
"""Of the controls, the texts and the least plot."""
_WIDE_PANEL = 500


class SubgroupsPanel(Panel[SubgroupResult | None]):
    """The Subgroups panel."""

    analysis = subgroups.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.target = Chooser("Target column", "Choose a column…")
        self.value = Chooser("Class", "Choose a class…")
        self.direction = Chooser("Direction")
        self.measure = Chooser("Measure")
        self.deepest = self.setting_field(
            "Depth", SearchSettings.depth, "The most conditions in a subgroup.", width=2
        )
        self.deepest.setPlaceholderText("3")
        self.top = self.setting_field("Top", SearchSettings.top, "The most subgroups listed.", width=3)
        self.show_all = QCheckBox("Show all")
        self.show_all.setToolTip("Also what could be chance, and what repeats a better subgroup")
        self.choose = self.setting_tick(
            toggle_button("Features", "Choose the columns to search."),
            SubgroupSettings.shows_columns,
            "showing the features",
        )
        self.features = self.wired(TickList())
        self.headline = Prose(bold=True)
        self.found = self.wired(ShortTable(picks_rows=True, most_rows=11, spare="Elsewhere"))
        hint = "The picked subgroup. Type over it to judge another: age > 50 and site = C."
        self.typed = Field(
            "Conditions",
            lambda text: subgroup_edits.checked_subgroup(self.project, text),
            hint,
            optional=True,
            is_text=True,
        )
        self.typed.setPlaceholderText("Type a subgroup: age > 50 and site = C")
        self.rows = button("Its rows", self._open_rows)
        self.distribution = self.wired(ShortTable())
        self.plot = self.wired(ChartView(least_height=200, has_legend=False))
        self.notes = Prose(role=MUTED)

        self._editing = Row(self.typed, self.rows)
        self.column.setSpacing(4)
        self.stack(
            Row("Target", self.target, self.value, self.direction),
            Row(self.measure, "Depth", self.deepest, "Top", self.top, self.show_all, self.choose),
        )
        self.stack(
            Complaints([self.deepest, self.top, self.typed]),
            self.features,
            self.headline,
            self.found,
            self._editing,
        )
        self._details = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        self._details.addWidget(self.distribution, 1, Qt.AlignmentFlag.AlignTop)
        self._details.addWidget(self.plot, 1)
        self.stack(self.invitation, stretch=100)
        self.column.addLayout(self._details, 100)
        self.stack(self.notes)
        self.column.addStretch(1)

        self.bind_choice(self.target, "choosing the target", subgroup_edits.choose_target)
        self.bind_choice(self.value, "choosing the class", SubgroupSettings.value.set)
        self.bind_choice(self.direction, "choosing the direction", SearchSettings.direction.set)
        self.bind_choice(self.measure, "choosing the measure", SearchSettings.measure.set)
        self.bind(self.typed, subgroup_edits.type_subgroup)
        self.bind_tick(self.show_all, "showing or hiding subgroups", subgroup_edits.show_all_subgroups)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _arrange(self) -> None:
        """The distribution stands beside the plot where the plot would otherwise be out of sight."""
        tables = self.found.minimumHeight() + self.distribution.minimumHeight()
        needed = tables + _LINES_AROUND * self.fontMetrics().height()
        ways = QBoxLayout.Direction
        is_beside = needed > self.height() and self.width() > _WIDE_PANEL
        self._details.setDirection(ways.LeftToRight if is_beside else ways.TopToBottom)
        self._details.setStretch(0, is_beside)

    def show_project(self, project: Project) -> None:
        # The controls follow at once, though the search may take a while.
        view = project.settings(SubgroupSettings)
        search = project.settings(SearchSettings)
        self.direction.offer(
            [(name, each) for each, name in subgroups.DIRECTION_NAMES.items()], search.direction
        )
        self.measure.offer([(name, each) for each, name in MEASURE_NAMES.items()], search.measure)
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
        self.headline.say(finding.headline)
        table = finding.table("subgroups")
        self.found.show_table(table if table and table.row_count else None)
        self._editing.setVisible(table is not None)
        self.typed.show_value(
            view.typed if view.typed and not view.picked else subgroups.picked_text(result.picked)
        )
        self.rows.setEnabled(finding.table("distribution") is not None)
        self.distribution.show_table(finding.table("distribution"))
        self.plot.show_chart(finding.chart_at(0))
        self.notes.say(" ".join(finding.notes))
        self._arrange()

    def _open_rows(self) -> None:
        self.send("opening a subgroup's rows", subgroups.open_rows, self.result and self.result.picked)
