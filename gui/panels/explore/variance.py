"""A learner fitted to many samples, and what its error is made of."""

from functools import partial

from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QWidget

from engine.analyses.bias_variance import analysis as variance
from engine.analyses.bias_variance.computation import truth_of
from engine.analyses.bias_variance.edits import choose_column, choose_truth, set_size, set_variance, set_x
from engine.analyses.bias_variance.settings import (
    COMPLEXITIES,
    COMPLEXITY_FIELDS,
    MOST_NOISE,
    NOISES,
    SAMPLES,
    SIZES,
)
from engine.findings import Finding
from engine.formatting import shortest
from engine.project import edits
from engine.project.project import Project
from engine.typed import parse_between, parse_finite, parse_seed, parse_whole
from gui.jobs import Jobs
from gui.widgets.dial import Dial, line_up
from gui.widgets.fields import Chooser, Complaints, Field
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.sides import beside
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady


class VariancePanel(Panel):
    analysis = variance.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.headline, self.setting, self.notes = Prose(bold=True), Prose(), Prose(role=MUTED)
        self.source, self.form = Chooser("Samples of"), Chooser("Learner")
        self.target, self.feature = Chooser("Predict", "Choose…"), Chooser("From")
        parse_noise, hint = (
            partial(parse_between, 0, MOST_NOISE),
            "The standard deviation of y around the truth.",
        )
        self.noise = Dial(self, "Noise", parse_noise, partial(set_variance, "noise"), hint)
        parse_size = partial(parse_whole, SIZES[0], SIZES[-1])
        self.points = Dial(self, "Sample size", parse_size, set_size, "The points that each fit sees.")
        self.complexities = {
            form: Dial(
                self,
                form.setting,
                partial(parse_whole, allowed[0], allowed[-1]),
                partial(set_variance, COMPLEXITY_FIELDS[form]),
                variance.COMPLEXITY_HINTS[form],
            )
            for form, allowed in COMPLEXITIES.items()
        }
        self.at = Field("At x", parse_finite, "Where the error is split.", width=11)
        parse_samples = partial(parse_whole, SAMPLES[0], SAMPLES[-1])
        self.samples = Field("Samples", parse_samples, "How many samples are drawn and fitted.", width=4)
        self.seed = Field("Seed", parse_seed, "Another seed draws other samples, in every panel.", width=4)
        self.parts = self.wired(ShortTable())
        self.fits = self.wired(ChartView(least_height=200))
        self.board = self.wired(ChartView(least_height=180, has_legend=False))
        self.sweep = self.wired(ChartView(least_height=180))
        self._arrange()

        self.bind_choice(self.source, "choosing what to sample", choose_truth)
        self.bind_choice(self.form, "choosing the learner", partial(set_variance, "form"))
        for name, chooser in (("target", self.target), ("feature", self.feature)):
            self.bind_choice(chooser, f"choosing the {name}", partial(choose_column, name))
        self.bind(self.at, set_x)
        self.bind(self.samples, partial(set_variance, "samples"))
        self.bind(self.seed, edits.set_seed)

    def _arrange(self) -> None:
        self._columns = Row("Predict", self.target, "from", self.feature)
        self._lower = QWidget()
        self._lower.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        lower = QHBoxLayout(self._lower)
        lower.setContentsMargins(0, 0, 0, 0)
        lower.addWidget(self.board, 3)
        lower.addWidget(self.sweep, 7)
        dials = (self.noise, self.points, *self.complexities.values())
        rows = (
            Row("Samples of", self.source),
            self._columns,
            self.noise,
            self.points,
            Row("Learner", self.form),
            *self.complexities.values(),
            Row("At x", self.at, None, "Samples", self.samples, "Seed", self.seed),
        )
        line_up(*rows)
        complaints = Complaints([*(each.field for each in dials), self.at, self.samples, self.seed])
        self.column.setSpacing(4)
        self.stack(Steady([self.headline], lines=1))
        beside(
            self.column,
            (*rows, complaints, self.parts, self.setting, self.notes),
            (self.fits, self._lower, self.invitation),
        )

    def present(self, project: Project, finding: Finding) -> None:
        view, truth, shown = project.variance, truth_of(project), variance.controls(project)
        self.source.offer(variance.sources(project), truth)
        self._columns.setVisible(truth is None)
        self.target.offer([(name, name) for name in shown.columns], shown.target)
        self.feature.offer([(name, name) for name in shown.columns if name != shown.target], shown.feature)
        self.noise.setVisible(truth is not None)
        self.noise.show_value(view.noise, NOISES)
        self.points.show_value(shown.size or view.size, variance.SIZE_STOPS)
        self.form.offer([(form.value, form) for form in COMPLEXITIES], view.form)
        for form, dial in self.complexities.items():
            dial.setVisible(form is view.form)
        self.complexities[view.form].show_value(view.complexity, shown.complexities)
        self.at.show_value("" if shown.at is None else shortest(shown.at))
        self.samples.show_value(str(view.samples))
        self.seed.show_value(str(project.resampling.seed))

        self.headline.say(finding.headline)
        self.setting.say(" ".join(finding.sentences))
        self.notes.say(" ".join(finding.notes))
        self.parts.show_table(finding.table("error parts"))
        self._lower.setVisible(bool(finding.charts))
        for place, each in enumerate((self.fits, self.board, self.sweep)):
            each.show_chart(finding.chart_at(place))
