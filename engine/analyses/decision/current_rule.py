"""The best rule against the one in production: whether to switch, and which cases would change sides."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.common import wording
from engine.analyses.decision.money import Money
from engine.analyses.decision.standing import Switch
from engine.analyses.decision.uncertainty import Uncertainty
from engine.computation import Computation, has_few_rows
from engine.data.evaluation_set import EvaluationSet
from engine.evaluation.curve import Point
from engine.findings import Cell, Header, Table
from engine.formatting import case_count
from engine.palette import Tone
from engine.progress import Progress
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.project.settings.use import CurrentRuleSettings, Rule
from engine.project.use_edits import rule_of

_SIDES = {True: "Newly flagged", False: "No longer flagged"}


def current_point(project: Project, decision: Decision) -> OperatingPoint | None:
    """The rule in production, on a decision's rows."""
    rule = CurrentRuleSettings.rule.get(project)
    model = next((each for each in decision.models if rule and each.name == rule.model), None)
    if rule is None or model is None:
        return None
    return decision.choice(model, Point(rule.threshold, model.curve.at(rule.threshold).table))


def switch_of(project: Project, uncertainty: Uncertainty) -> Switch | None:
    """During a drag it is the last one worked out, for as long as the current rule is the same."""
    switch = uncertainty.standing.switch
    return switch if switch and switch.current == CurrentRuleSettings.rule.get(project) else None


def keeps_current(project: Project, uncertainty: Uncertainty) -> bool:
    """Whether the best rule does not clearly cost less, and the current one meets any targets."""
    decision = project.on_validation_rows.decision
    switch = switch_of(project, uncertainty)
    if not (decision and switch and (point := current_point(project, decision))):
        return False
    is_unclear = switch.interval is None or switch.interval[0] <= 0
    return switch.changes_nothing or (
        decision.is_by_cost and decision.criterion.allows(point.point.table) and is_unclear
    )


def saving_sentence(project: Project, switch: Switch, money: Money) -> str:
    """What moving to the best rule would save."""
    if switch.changes_nothing:
        return "It flags the same cases as the best rule."
    interval = f" (95% interval {money.between(switch.interval)})" if switch.interval else ""
    best = wording.fixed_rule(project, switch.best)
    if switch.saving < 0:
        return f"On new cases, expect {best} to cost {money.of(-switch.saving)} more."
    return f"Switching to {best} saves {money.of(switch.saving)}{interval}."


def switch_table(project: Project, switch: Switch) -> Table:
    """The cases that would change sides. A click opens their rows."""
    judged = project.data.evaluation_set
    assert judged is not None

    def cell(is_added: bool, is_positive: bool, mass: int) -> Cell:
        selection = SwitchSelection(is_added, is_positive)
        cases = judged.totals.cases(mass)
        is_gain = is_added == is_positive
        hint = f"{'Errors put right' if is_gain else 'New errors'}. Click to see these rows."
        fill = Tone.ACCENT if is_gain else Tone.ALERT
        return Cell(
            case_count(cases),
            cases,
            hint,
            action=selection,
            selected=project.selection == selection,
            tint=0.16,
            fill=fill,
        )

    rows = [
        [Cell(_SIDES[is_added]), cell(is_added, True, masses[0]), cell(is_added, False, masses[1])]
        for is_added, masses in ((True, switch.newly_flagged), (False, switch.no_longer_flagged))
    ]
    headers = [Header("Cases"), *(Header(name, True) for name in wording.class_names(judged))]
    title = "What the best rule would change"
    if judged.dataset.is_sample and switch.current.model != switch.best.model:
        title += ", as the sample has it"
    return Table.of("switch", title, headers, rows)


@dataclass(frozen=True)
class SwitchSelection(RowSelection):
    """The rows of one class that the best rule flags and the current one does not, or the reverse."""

    KEY = "switch"
    is_added: bool
    is_positive: bool

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        best = project.decision.best if project.decision else None
        rules = (
            CurrentRuleSettings.rule.get(project),
            rule_of(best) if best and best.candidate.scored else None,
        )
        return Computation(
            _switched_rows, (project.data.evaluation_set, rules, self), has_few_rows(project.data.rows)
        )


def _switched_rows(
    inputs: tuple[EvaluationSet | None, tuple[Rule | None, Rule | None], SwitchSelection], progress: Progress
) -> SelectedRows | None:
    judged, (current, best), selection = inputs
    if not (judged and current and best):
        return None
    before, after = (judged.model(each.model).flags(each.threshold) for each in (current, best))
    own = judged.positive if selection.is_positive else judged.negative
    name = wording.class_names(judged)[not selection.is_positive]
    rows = np.flatnonzero(own & (before != after) & (after == selection.is_added))
    return SelectedRows(rows, f"{name}, and {_SIDES[selection.is_added].lower()} by the best rule")
