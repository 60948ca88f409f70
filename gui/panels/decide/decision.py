"""The verdict, the costs that lead to it, and the operating point."""

from functools import partial

from PySide6.QtCore import QStringListModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLabel, QMenu

from engine.analyses.common import wording
from engine.analyses.common.analysis import first_rows
from engine.analyses.common.many_models import ROWS_IN_SIGHT
from engine.analyses.decision import assumptions, decision
from engine.analyses.decision.money import money_of, volume_text
from engine.analyses.decision.uncertainty import Uncertainty
from engine.findings import Action, Finding
from engine.formatting import typed_share
from engine.project import edits, use_edits
from engine.project.cost_columns import (
    ErrorCost,
    amount_columns,
    error_costs,
    parse_error_cost,
    set_cost_column,
)
from engine.project.project import Project
from engine.project.rule_code import rule_code
from engine.project.settings.curves import CurveSettings
from engine.project.settings.decision import CostSettings
from engine.project.settings.use import CurrentRuleSettings
from engine.typed import parse_prevalence, parse_threshold
from gui.panels.decide.aims import Aims
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.rows import Form, Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled
from gui.widgets.text import MUTED, Prose

_MAX_LISTED = 20
"""Each row is made again at every step of a drag. An export has them all."""
_OR_A_COLUMN = "It is a number, a column such as amount, or a multiple such as 0.8 * amount."


class DecisionPanel(Panel[Uncertainty]):
    """The Decision panel."""

    analysis = decision.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self._amounts = QStringListModel(self)
        self.miss = self._cost_field(0, "A miss costs", "The cost of a positive that is not flagged.")
        self.false_alarm = self._cost_field(
            1, "A false alarm costs", "The cost of a negative that is flagged."
        )
        self.prevalence = Field(
            "Live prevalence",
            parse_prevalence,
            "The share of live cases that are positive: 2%, 0.02 or 1 in 50. Empty takes the data's own.",
            optional=True,
        )
        self.aims = Aims(self)
        self.model = Chooser("Model")
        self.threshold = Field(
            "Threshold", parse_threshold, "Type a threshold, or step with the Up and Down keys.", width=10
        )
        self.threshold.setPlaceholderText("nobody")
        self.comparison = QLabel()
        self.back = button(
            "Back to the best", partial(self.send, "going back to the best", edits.back_to_best)
        )
        self.rule = button(
            "Rule", lambda: None, "Hand the rule over, check it, or mark it as the one in production."
        )
        self.rule.setMenu(self._rule_menu())
        self.complaint = Complaints(
            [self.miss, self.false_alarm, self.prevalence, self.threshold, *self.aims.fields]
        )
        self.exploration = Prose()
        self.reading = Prose(role=MUTED)
        self.models = Titled(self.wired(ShortTable(most_rows=ROWS_IN_SIGHT, spare="AUC", narrowest_name=120)))
        self.models.view.painter.elision = Qt.TextElideMode.ElideMiddle
        self.switch = Titled(self.wired(ShortTable()))
        self.winners = Titled(self.wired(ShortTable()))
        costs = Form(
            ("A &miss costs", self.miss),
            ("A false &alarm costs", self.false_alarm),
            ("Live &prevalence", self.prevalence),
        )
        self._point = Row("Flag when", self.model, self.comparison, self.threshold)
        self.arrange(
            inputs=[costs, *self.aims.widgets, self.complaint],
            main=[
                self._point,
                self.models,
                self.switch,
                self.exploration,
                Row(self.back, None),
                self.reading,
            ],
            tools=[self.rule],
            more=[self.winners],
            headline_lines=7.4,
        )

        self.bind(self.prevalence, CostSettings.prevalence.set)
        self.bind(self.threshold, edits.set_threshold)
        self.threshold.stepped.connect(partial(self.send, "nudging the threshold", edits.raise_threshold))
        self.bind_choice(self.model, "choosing a model", edits.choose_model)

    def _cost_field(self, error: int, name: str, hint: str) -> Field:
        field = Field(
            name, lambda text: parse_error_cost(self.project.dataset, text), f"{hint} {_OR_A_COLUMN}"
        )
        field.complete_from(self._amounts)
        set_factor = edits.set_false_alarm_cost if error else edits.set_miss_cost
        self.bind(field, lambda project, cost: set_factor(project, cost.factor))
        field.typed.connect(partial(self._take_column, error))
        return field

    def _take_column(self, error: int, cost: ErrorCost, run: object) -> None:
        if cost.column != error_costs(self.project)[error].column:
            self.work("pricing the errors", partial(set_cost_column, error, cost.column))

    def _rule_menu(self) -> QMenu:
        menu = QMenu(self)
        menu.addAction("Copy as &SQL", partial(self._copy_rule, is_sql=True))
        menu.addAction("Copy as &Python", partial(self._copy_rule, is_sql=False))
        menu.addAction("Check on new &data…", partial(self.action_taken.emit, Action.CHECK))
        menu.addSeparator()
        menu.addAction(
            "&Make this the current rule",
            partial(self.send, "setting the current rule", use_edits.make_current),
        )
        self._forget = menu.addAction(
            "&Forget the current rule",
            partial(self.send, "forgetting the current rule", CurrentRuleSettings.rule.set, None),
        )
        return menu

    def _copy_rule(self, *, is_sql: bool) -> None:
        if rule := use_edits.operating_rule(self.project):
            code = rule_code(self.project, rule)
            QGuiApplication.clipboard().setText(code.sql if is_sql else code.python)

    def show_project(self, project: Project) -> None:
        if project.dataset is not self.project.dataset:
            self._amounts.setStringList(amount_columns(project))
        super().show_project(project)

    def present(self, project: Project, finding: Finding) -> None:
        self.exploration.say("\n".join(finding.asides))
        self.reading.say(assumptions.reading(project))
        for field, cost in zip((self.miss, self.false_alarm), error_costs(project), strict=True):
            field.show_value(cost.text)
        live = project.settings(CostSettings).prevalence
        self.prevalence.setPlaceholderText(assumptions.default_prevalence(project))
        self.prevalence.show_value(typed_share(live) if live else "")
        self.aims.show_project(project, volume_text(project, money_of(project, self.last_result)))
        self._present_point(project)
        self.models.show_table(first_rows(finding.tables[0], _MAX_LISTED))
        self.switch.show_table(finding.table("switch"))
        self.winners.show_table(finding.table("winners"))

    def _present_point(self, project: Project) -> None:
        decision = project.decision
        current = decision.current if decision and decision.models else None
        has_threshold = current is not None and wording.has_thresholds(current.candidate)
        self._point.setVisible(current is not None)
        self.rule.setVisible(current is not None)
        self._forget.setEnabled(project.has_changed(CurrentRuleSettings))
        self.threshold.setVisible(has_threshold)
        self.comparison.setText(wording.comparison(current.candidate) if current and has_threshold else "")
        self.back.setText("Tune again" if use_edits.is_at_current_rule(project) else "Back to the best")
        self.back.setVisible(
            project.manual_threshold is not None or project.settings(CurveSettings).compared_cost is not None
        )
        if decision and current:
            self.model.offer([(model.name, model.name) for model in decision.models], current.candidate.name)
            self.threshold.show_value(wording.current_threshold_text(project, current))
