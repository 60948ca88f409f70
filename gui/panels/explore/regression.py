"""Fits of a number, and imported predictions of it."""

from functools import partial

from PySide6.QtWidgets import QCheckBox

from engine.analyses.regression import analysis as regression
from engine.analyses.regression import edits as regression_edits
from engine.analyses.regression import gestures as regression_gestures
from engine.analyses.regression.cases import is_sandbox
from engine.analyses.regression.computation import RegressionResult
from engine.analyses.regression.points import target_of
from engine.analyses.regression.settings import FORMS, RegressionSettings, RegressionTab
from engine.findings import Finding
from engine.project.project import Project
from engine.typed import parse_finite, parse_whole
from gui.document import Edit
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button, menu_button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.sides import beside
from gui.widgets.slider import Slider
from gui.widgets.tables.long_table import LongTable
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady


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
            Field(name, parse_finite, "The point on the surface.", width=11) for name in ("Height", "Slope")
        ]
        self.headline = Prose(bold=True)
        self.sentences = Prose()
        self.asides = Prose()
        self.notes = Prose(role=MUTED)
        self.tables = {
            key: self.wired(ShortTable()) for key in ("regressors", "errors", "large errors", "stationary")
        }
        self.large_errors = self.setting_tick(
            QCheckBox("Find where the errors are large"),
            RegressionSettings.finds_large_errors,
            "looking for large errors",
        )
        self.large_errors.setToolTip("Search for subgroups in which the picked model's residuals are large")
        self.tabs = self.setting_tabs("View", RegressionSettings.tab)
        self.charts = self.wired(ChartView(least_height=200)), self.wired(ChartView(has_legend=False))
        self.listing = self.wired(LongTable(sortable=False))

        self._columns = Row("Predict", self.target, "from", self.feature)
        self._fitting = Row("Degree", self.slider, self.complexity, None, self.add, self.remove)
        self._fitting.stretch(self.slider)
        self._point = Row("Height", self.parameters[0], "Slope", self.parameters[1], None)
        self._answer = Steady([self.headline], lines=2)
        beside(
            self.column,
            [
                self._columns,
                self._answer,
                self._fitting,
                self._point,
                Complaints([self.complexity, *self.parameters]),
                self.tables["regressors"],
                self.tables["errors"],
                self.asides,
                self.sentences,
                self.large_errors,
                self.tables["large errors"],
                self.tables["stationary"],
                self.notes,
            ],
            [self.tabs, self.invitation, *self.charts, self.listing],
            stretches={self.charts[0]: 5, self.charts[1]: 3},
        )

        self.bind_choice(self.target, "choosing the target", regression_edits.choose_target)
        self.bind_choice(self.feature, "choosing the feature", regression_edits.choose_feature)
        self.slider.moved.connect(self._slide)
        self.bind(
            self.complexity,
            lambda project, value: regression_edits.set_complexity(project, self._controls.place, value),
        )
        for which, field in enumerate(self.parameters):
            self.bind(field, partial(self._type_parameter, which))

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(RegressionSettings)
        is_playing = is_sandbox(project)
        controls = self._controls = regression_gestures.controls(project, self.result)
        names = [each.name for each in self.result.columns if each.is_number]
        target = target_of(project)
        self.target.offer(
            [*((name, name) for name in names), ("the sandbox's y", None)],
            None if is_playing else target or "",
        )
        self.feature.offer(
            [(name, name) for name in names if name != target], controls.x_name or view.feature
        )
        self.tabs.setTabText(len(RegressionTab) - 1, "Points" if is_playing else RegressionTab.COLUMNS.value)
        is_fitting = view.tab is not RegressionTab.WAVE
        self._columns.show_only_if(not is_playing and target is not None, self.feature)
        self._columns.setVisible(is_fitting)
        self._answer.setVisible(bool(finding.headline))
        self._fitting.setVisible(is_fitting and (is_playing or target is not None))
        self._fitting.show_only_if(controls.fit is not None, self.slider, self.complexity, self.remove)
        if controls.fit:
            self._fitting.relabel(self.slider, controls.fit.form.setting)
            self.slider.show_value(controls.position, 0, len(controls.complexities) - 1)
            self.complexity.show_value(str(controls.fit.complexity))
        self._point.setVisible(controls.parameters is not None and bool(finding.charts))
        labels = ("Height", "Slope") if is_fitting else ("Frequency", "Phase")
        for field, label, value in zip(self.parameters, labels, controls.parameters or (), strict=False):
            self._point.relabel(field, label)
            field.show_value(f"{value:.8g}")
        self.large_errors.setVisible(not is_playing and finding.table("regressors") is not None)
        self.headline.say(finding.headline)
        for prose, texts in (
            (self.sentences, finding.sentences),
            (self.asides, finding.asides),
            (self.notes, finding.notes),
        ):
            prose.say(" ".join(texts))
        for key, table in self.tables.items():
            table.show_table(finding.table(key))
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
