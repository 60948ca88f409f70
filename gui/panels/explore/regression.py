"""Fits of a number, and imported predictions of it."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox, QVBoxLayout, QWidget

from engine.analyses.regression import analysis as regression
from engine.analyses.regression import edits as regression_edits
from engine.analyses.regression import gestures as regression_gestures
from engine.analyses.regression.cases import is_sandbox
from engine.analyses.regression.columns import target_of
from engine.analyses.regression.computation import RegressionResult
from engine.analyses.regression.settings import FORMS, RegressionSettings, RegressionTab
from engine.findings import Finding
from engine.project.project import Project
from engine.typed import parse_finite, parse_whole
from gui.document import Edit
from gui.runner import Runner
from gui.widgets.abreast import Abreast
from gui.widgets.fields import Chooser, Complaints, Field, button, menu_button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.slider import Slider
from gui.widgets.tables.long_table import LongTable
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled
from gui.widgets.text import OneLine, add_heading

_MAX_MODELS = 8
_WIDEST_TABLES = 95
"""In letters. The plot takes any more room."""


class RegressionPanel(Panel[RegressionResult]):
    """The Regression panel."""

    analysis = regression.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._controls = regression_gestures.RegressionControls()
        self.target = Chooser("Target", "Choose a number…")
        self.feature = Chooser("Feature", "Choose…")
        self.slider = Slider("Complexity")
        self.complexity = Field(
            "Complexity", self._parse_complexity, "The picked fit's degree, steps or neighbours.", width=5
        )
        self.add = menu_button(
            "Add fit",
            FORMS,
            partial(self.send, "adding a fit", regression_edits.add_fit),
            "Another curve beside these.",
        )
        self.remove = button("Remove", self._remove, "Remove the picked fit.")
        self.parameters = [
            Field(name, parse_finite, "The point on the surface.", width=11)
            for name in ("Intercept", "Slope")
        ]
        self.models = self.wired(ShortTable(1.15, picks_rows=True, most_rows=_MAX_MODELS, narrowest_name=90))
        self.equation = OneLine()
        self.tables = {
            key: Titled(self.wired(ShortTable())) for key in ("comparisons", "errors", "large errors")
        }
        self.large_errors = self.setting_tick(
            QCheckBox("Find where the errors are large"),
            RegressionSettings.finds_large_errors,
            "looking for large errors",
        )
        self.large_errors.setToolTip("Search for subgroups in which the picked model's residuals are large")
        self.tabs = ChoiceTabs("View", [(each.title, each) for each in RegressionTab])
        self.charts = self.wired(ChartView(least_height=200)), self.wired(ChartView(has_legend=False))
        self.listing = self.wired(LongTable(sortable=False))
        self.rows = {
            key: self.wired(LongTable(sortable=False, picks_rows=True))
            for key in ("worst rows", "stationary")
        }
        self.points = self.wired(LongTable(sortable=False))
        self._lay_out()

        self.bind_choice(self.tabs, "switching the view", RegressionSettings.tab.set)
        self.bind_choice(self.target, "choosing the target", regression_edits.choose_target)
        self.bind_choice(self.feature, "choosing the feature", regression_edits.choose_feature)
        self.slider.moved.connect(self._slide)
        self.bind(
            self.complexity,
            lambda project, value: regression_edits.set_complexity(project, self._controls.place, value),
        )
        for which, field in enumerate(self.parameters):
            self.bind(field, partial(self._type_parameter, which))

    def _lay_out(self) -> None:
        self._inputs = Row(
            *("Predict", self.target, "from", self.feature),
            *("Degree", self.slider, self.complexity, None, self.add, self.remove),
        )
        for each in (self.target, self.feature, self.slider):
            each.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * 32))
            self._inputs.stretch(each)
        self._point = Row("Intercept", self.parameters[0], "Slope", self.parameters[1])
        self._left = QWidget()
        self._left.setMaximumWidth(self.fontMetrics().horizontalAdvance("x" * _WIDEST_TABLES))
        left = QVBoxLayout(self._left)
        left.setContentsMargins(0, 0, 0, 0)
        left.addWidget(self.models)
        left.addWidget(self.equation)
        left.addWidget(self.charts[1], 1)
        self._heading = add_heading(left)
        for rows in (*self.rows.values(), self.points):
            rows.setContextMenuPolicy(Qt.ContextMenuPolicy.DefaultContextMenu)
            left.addWidget(rows, 1)
        left.addStretch(0)
        right = QWidget()
        column = QVBoxLayout(right)
        column.setContentsMargins(0, 0, 0, 0)
        for view in (self.invitation, self.charts[0], self.listing):
            column.addWidget(view, 1)
        column.addStretch(0)
        self._views = Abreast((self._left, 9), (right, 11))
        self.arrange(
            inputs=[self._inputs, Complaints([self.complexity, *self.parameters])],
            main=[Row(self.tabs, None), self._views],
            tools=[self._point],
            more_inputs=[self.large_errors],
            more=list(self.tables.values()),
        )

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(RegressionSettings)
        is_playing = is_sandbox(project)
        controls = self._controls = regression_gestures.controls(project, self.result)
        names = [each.name for each in self.result.columns if each.is_number]
        target = target_of(project)
        self.target.offer(
            [*((name, name) for name in names), ("Points placed by hand", None)],
            None if is_playing else target or "",
        )
        self.feature.offer(
            [(name, name) for name in names if name != target], controls.x_name or view.feature
        )
        offered = regression_gestures.tabs_for(project, self.result)
        with QSignalBlocker(self.tabs):
            for place, tab in enumerate(RegressionTab):
                if self.tabs.isTabVisible(place) != (tab in offered):
                    self.tabs.setTabVisible(place, tab in offered)
        self.tabs.show_choice(regression_gestures.tab_of(project, self.result))
        is_fitting = not regression_gestures.shows_wave(project)
        has_fit = controls.fit is not None and controls.parameters is None
        self._inputs.show_only_if(not is_playing and target is not None, self.feature)
        self._inputs.show_only_if(is_fitting and (is_playing or target is not None), self.add)
        self._inputs.show_only_if(has_fit, self.slider, self.complexity, self.remove)
        if controls.fit:
            self._inputs.relabel(self.slider, controls.fit.form.setting)
            self.slider.show_value(controls.position, 0, len(controls.complexities) - 1)
            self.complexity.show_value(str(controls.fit.complexity))
        self._point.setVisible(controls.parameters is not None and bool(finding.charts))
        labels = ("Intercept", "Slope") if is_fitting else ("Frequency", "Phase")
        for field, label, value in zip(self.parameters, labels, controls.parameters or (), strict=False):
            self._point.relabel(field, label)
            field.show_value(f"{value:.8g}")
        self.large_errors.setVisible(not is_playing and finding.table("regressors") is not None)
        self._show_views(finding, controls.equation)

    def _show_views(self, finding: Finding, equation: str) -> None:
        self.models.show_table(finding.table("regressors"))
        self.equation.say(equation)
        self.equation.setVisible(bool(equation) and finding.table("regressors") is not None)
        for key, titled in self.tables.items():
            titled.show_table(finding.table(key))
        lists = {**self.rows, "points": self.points}
        for key, view in lists.items():
            view.show_table(finding.table(key))
        self._heading.say(next((table.title for key in lists if (table := finding.table(key))), ""))
        self._views.mark_first_short(not self._heading.text() and finding.chart_at(1) is None)
        self._left.setVisible(bool(finding.headline or finding.table("points")))
        self.listing.show_table(finding.table("regression columns"))
        for place, chart in enumerate(self.charts):
            chart.show_chart(finding.chart_at(place))

    def _parse_complexity(self, text: str) -> int:
        allowed = self._controls.fit.form.complexities if self._controls.fit else range(1)
        return parse_whole(allowed[0], allowed[-1], text)

    def _slide(self, position: int, run: object) -> None:
        place = self._controls.place
        complexity = self._controls.complexities[position]
        self.edited.emit(
            Edit(
                "changing the complexity",
                lambda project: regression_edits.set_complexity(project, place, complexity),
                run,
            )
        )

    def _remove(self) -> None:
        self.send("removing a fit", regression_edits.remove_fit, self._controls.place)

    def _type_parameter(self, which: int, project: Project, value: float) -> Project:
        return regression_gestures.type_parameter(project, self._controls, which, value)
