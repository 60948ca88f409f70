"""The verdict, the costs that lead to it, and the operating point."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QGridLayout, QHBoxLayout, QLabel

from engine.analyses.common import wording
from engine.analyses.decision import decision, targets
from engine.analyses.decision.uncertainty import Uncertainty
from engine.analyses.subgroups.edits import want_failures
from engine.findings import Finding
from engine.formatting import as_typed, typed_share
from engine.project import edits
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings, CriterionSettings
from engine.typed import parse_confidence, parse_cost, parse_prevalence, parse_threshold
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady, add_heading

_AT_LIVE = "It holds at the live prevalence."
_TARGETS = {
    CriterionSettings.min_recall: ("Least recall", "Recall ≥", ""),
    CriterionSettings.min_precision: ("Least precision", "Precision ≥", _AT_LIVE),
    CriterionSettings.max_fpr: (
        "Greatest false alarm rate",
        "False alarms ≤",
        "It is a share of the negatives.",
    ),
    CriterionSettings.max_flagged: ("Greatest share flagged", "Flagged ≤", _AT_LIVE),
}


class DecisionPanel(Panel[Uncertainty]):
    """The Decision panel."""

    analysis = decision.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.headline = Prose(size=1.25, bold=True)
        self.cost = Prose()
        self.outcome = Prose()
        self.miss = Field(
            "A miss costs", parse_cost, "The cost of a positive that is not flagged, in any unit."
        )
        self.false_alarm = Field("A false alarm costs", parse_cost, "The cost of a negative that is flagged.")
        self.prevalence = Field(
            "Live prevalence",
            parse_prevalence,
            "The share of live cases that are positive: 2%, 0.02 or 1 in 50. Empty takes the data's own.",
            optional=True,
        )
        self.model = Chooser("Model")
        self.threshold = Field(
            "Threshold", parse_threshold, "Type a threshold, or step with the Up and Down keys."
        )
        self.threshold.setPlaceholderText("nobody")
        self.comparison = QLabel()
        self.back = button(
            "Back to the best", partial(self.send, "going back to the best", edits.back_to_best)
        )
        hint = "Search the other columns for subgroups with more misses or false alarms."
        self.failures = button("&Where does it fail?", self._find_failures, hint)
        self.objective = Chooser("Choose by")
        self.targets = {
            setting.name: self.setting_field(title, setting, f"A target, such as 90%. {hint}".strip())
            for setting, (title, _, hint) in _TARGETS.items()
        }
        hint = "That the targets hold on new cases, such as 95%. With none, they hold only on these rows."
        self.confidence = Field("Confidence", parse_confidence, hint, optional=True)
        self.confidence.setPlaceholderText("none: these rows only")
        self.criterion = Prose()
        self.out_of_bag = Prose()
        self.caveats = Prose()
        self.complaint = Complaints(
            [
                self.miss,
                self.false_alarm,
                self.prevalence,
                self.threshold,
                *self.targets.values(),
                self.confidence,
            ]
        )
        self.exploration = Prose()
        self.reading = Prose(role=MUTED)
        self.notes = Prose(role=MUTED)
        self.models = self.wired(ShortTable())
        self.winners = self.wired(ShortTable())
        self._lay_out()

        self.bind(self.miss, edits.set_miss_cost)
        self.bind(self.false_alarm, edits.set_false_alarm_cost)
        self.bind(self.prevalence, CostSettings.prevalence.set)
        self.bind(self.confidence, CriterionSettings.confidence.set)
        self.bind(self.threshold, edits.set_threshold)
        self.threshold.stepped.connect(self._step)
        self.bind_choice(self.model, "choosing a model", edits.choose_model)
        self.bind_choice(self.objective, "choosing the aim", CriterionSettings.objective.set)

    def _lay_out(self) -> None:
        self._point = QHBoxLayout()
        self._point.addWidget(self.model, 1)
        self._point.addWidget(self.comparison)
        self._point.addWidget(self.threshold, 1)
        self._form = QFormLayout()
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._form.addRow("A &miss costs", self.miss)
        self._form.addRow("A false &alarm costs", self.false_alarm)
        self._form.addRow("Live &prevalence", self.prevalence)
        self._form.addRow("Choose &by", self.objective)
        self._form.setVerticalSpacing(3)
        limits = QGridLayout()
        limits.setVerticalSpacing(3)
        for position, (setting, (_, text, _)) in enumerate(_TARGETS.items()):
            limits.addWidget(QLabel(text), position % 2, position // 2 * 2)
            limits.addWidget(self.targets[setting.name], position % 2, position // 2 * 2 + 1)
            self.targets[setting.name].setMinimumWidth(40)
        self.column.addWidget(Steady([self.headline, self.out_of_bag, self.cost, self.outcome], lines=14))
        self.column.addLayout(self._form)
        self.column.addLayout(limits)
        self._confidence_row = Row("With &confidence", self.confidence)
        self.column.addWidget(self._confidence_row)
        self.column.addWidget(self.complaint)
        self.column.addWidget(self.failures)
        self.column.addWidget(self.reading)
        self.column.addWidget(self.criterion)
        self.column.addWidget(self.caveats)
        self.column.addSpacing(4)
        self._point_heading = add_heading(self.column, "Operating point")
        self.column.addLayout(self._point)
        self.stack(self.exploration, self.back, self.notes)
        self.column.addSpacing(4)
        self._models_heading = add_heading(self.column)
        self.column.addWidget(self.models)
        self.column.addSpacing(4)
        self._winners_heading = add_heading(self.column)
        self.column.addWidget(self.winners)
        self.column.addStretch()

    def present(self, project: Project, finding: Finding) -> None:
        self.headline.say(finding.headline)
        self.cost.say(" ".join(finding.sentences[:1]))
        self.outcome.say(" ".join(finding.sentences[1:2]))
        self.criterion.say(" ".join(finding.sentences[2:]))
        self.exploration.say("\n".join(finding.asides))
        self.notes.say("\n".join(finding.notes))
        self.reading.say(decision.reading(project))
        self.out_of_bag.say(finding.out_of_bag)
        self.caveats.say(" ".join(finding.caveats))
        for each in (self.out_of_bag, self.caveats):
            each.mark_stale(finding.is_stale and self.last_result is not None)
        self.objective.offer(
            [(name, objective) for objective, name in targets.OBJECTIVE_NAMES.items()],
            project.settings(CriterionSettings).objective
            or project.settings(CriterionSettings).settled_objective,
        )
        cost_settings = project.settings(CostSettings)
        self.miss.show_value(as_typed(cost_settings.miss))
        self.false_alarm.show_value(as_typed(cost_settings.false_alarm))
        self.prevalence.setPlaceholderText(decision.default_prevalence(project))
        self.prevalence.show_value(typed_share(cost_settings.prevalence) if cost_settings.prevalence else "")
        wanted = project.settings(CriterionSettings)
        self._confidence_row.setVisible(bool(wanted.constraints and project.evaluation_set))
        self.confidence.show_value(typed_share(wanted.confidence) if wanted.confidence else "")
        self._present_point(project)
        for heading, view, key in (
            (self._models_heading, self.models, "models"),
            (self._winners_heading, self.winners, "winners"),
        ):
            table = finding.table(key)
            heading.say(table.title if table else "")
            view.show_table(table)

    def _present_point(self, project: Project) -> None:
        decision = project.decision
        current = decision.current if decision and decision.models else None
        has_threshold = current is not None and wording.has_thresholds(current.candidate)
        self._point_heading.setVisible(current is not None)
        self.model.setVisible(current is not None)
        self.failures.setVisible(current is not None)
        self.threshold.setVisible(has_threshold)
        self.comparison.setText(wording.comparison(current.candidate) if current and has_threshold else "")
        self.back.setVisible(
            project.manual_threshold is not None or project.settings(CurveSettings).compared_cost is not None
        )
        if decision and current:
            self.model.offer([(model.name, model.name) for model in decision.models], current.candidate.name)
            self.threshold.show_value(wording.current_threshold_text(project, current))

    def _step(self, up: int) -> None:
        self.send("nudging the threshold", edits.raise_threshold, up)

    def _find_failures(self) -> None:
        self.send("looking for failures", want_failures)
        self.panel_wanted.emit("failures")
