"""The four numbers that say what a rule achieves."""

from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.decision import new_cases
from engine.analyses.decision.current_rule import current_point, keeps_current, switch_of
from engine.analyses.decision.money import Money, money_of
from engine.analyses.decision.standing import LatestPeriod
from engine.analyses.decision.uncertainty import Uncertainty
from engine.evaluation.measures import precision_at
from engine.evaluation.uncertainty.intervals import Interval
from engine.findings import KeyFigure
from engine.formatting import percent, span, typed_share
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.decision import CostSettings
from engine.terms import term

_RECALL = "The share of positives that are flagged: TP / (TP + FN)"


def key_figures(project: Project, uncertainty: Uncertainty) -> tuple[KeyFigure, ...]:
    """Of the rule that the verdict names: from any test rows, or out of bag once that is known."""
    decision = project.on_test_rows.decision
    if decision is None or not decision.totals.has_both_classes or (best := decision.best) is None:
        return ()
    money = money_of(project, uncertainty)
    expected = new_cases.figures_on_new_cases(project, uncertainty)
    cost = expected.cost if expected else float(best.cost or 0)
    latest = uncertainty.standing.latest_of(decision)
    if decision.beats_trivial and latest and latest.cost is not None:
        return _in_the_latest_period(project, latest, cost, money)
    if keeps_current(project, uncertainty) and (current := current_point(project, decision)):
        return figures_of(project, current, money)
    recalls = expected.recall_interval if expected and decision.beats_trivial else None
    if not decision.is_by_cost:
        return figures_of(project, best, money, recalls)
    if project.has_test_rows:
        where = "on the test rows"
    else:
        where = "on new cases, out of bag" if expected else "on these rows"
    interval = money.between(expected.cost_interval) if expected else ""
    hint = f"The expected cost {where}" + (", with its 95% interval" if expected else "")
    saved = _saved(decision, cost, money)
    if (
        (switch := switch_of(project, uncertainty))
        and (current := current_point(project, decision))
        and current.cost
    ):
        saved = _saving(switch.saving, float(current.cost), "the current rule", money)
    first = KeyFigure(money.amount(cost), f"cost {money.per}", interval, hint)
    return first, saved, *_rates(project, best, recalls)


def figures_of(
    project: Project, choice: OperatingPoint, money: Money, recalls: Interval | None = None
) -> tuple[KeyFigure, ...]:
    """Of a rule as it is measured on the rows that judge. `recalls` is the interval of its recall."""
    decision = project.on_test_rows.decision
    assert decision is not None
    if decision.is_by_cost:
        cost = float(choice.cost or 0)
        hint = "On the test rows" if project.has_test_rows else "On these rows"
        return (
            KeyFigure(money.amount(cost), f"cost {money.per}", hint=hint),
            _saved(decision, cost, money),
            *_rates(project, choice, recalls),
        )
    fpr, _ = choice.point.table.rates
    flagged = wording.share_flagged(choice.point.table, decision.costs.prevalence)
    return (
        *_rates(project, choice, recalls),
        KeyFigure(
            percent(fpr),
            term("false alarm rate"),
            hint="The share of negatives that are flagged: FP / (FP + TN)",
        ),
        KeyFigure(percent(flagged), "flagged", hint="The share of live cases that are flagged"),
    )


def _rates(project: Project, choice: OperatingPoint, recalls: Interval | None) -> tuple[KeyFigure, KeyFigure]:
    decision = project.on_test_rows.decision
    assert decision is not None
    table = choice.point.table
    live = project.settings(CostSettings).prevalence
    recall = KeyFigure(percent(table.rates[1]), term("recall"), hint=_RECALL)
    if project.roles.miss_cost:
        recall = replace(recall, detail=f"{percent(table.at_stake.rates[1])} by value")
    elif recalls and project.has_test_rows:
        recall = replace(recall, detail=span(recalls, percent), hint=f"{_RECALL}, with its 95% interval")
    elif recalls:
        expected = span(recalls, lambda end: f"{float(end):.0%}")
        hint = f"{_RECALL}, on these rows. Below it is the 95% interval for new cases."
        recall = replace(recall, detail=f"expect {expected}", hint=hint)
    return (
        recall,
        KeyFigure(
            percent(precision_at(table, decision.costs.prevalence)),
            term("precision"),
            f"at {typed_share(live)} live" if live else "",
            "The share of flagged cases that are positive, at the live prevalence: TP / (TP + FP)",
        ),
    )


def _saved(decision: Decision, cost: float, money: Money) -> KeyFigure:
    least, whom = wording.trivial_rules(decision.costs)[0]
    return _saving(float(least) - cost, float(least), f"flagging {whom}", money)


def _saving(saving: float, otherwise: float, other: str, money: Money) -> KeyFigure:
    hint = f"Against the {money.of(otherwise)} of {other}"
    if saving <= 0:
        return KeyFigure("none", "saved", hint=hint)
    if money.cases_a_month:
        return KeyFigure(money.amount(saving), "saved a month", percent(saving / otherwise), hint)
    return KeyFigure(percent(saving / otherwise), "saved", hint=hint)


def _in_the_latest_period(
    project: Project, latest: LatestPeriod, average: float, money: Money
) -> tuple[KeyFigure, ...]:
    then = latest.name.removeprefix("the ")
    figures = [
        KeyFigure(
            money.amount(latest.cost or 0), f"cost {money.per}", then, f"As the rule did in {latest.name}"
        ),
        KeyFigure(money.amount(average), "on average", hint=f"The cost {money.per}, over all the periods"),
        KeyFigure(percent(latest.recall), term("recall"), then, _RECALL),
    ]
    if latest.steady:
        rule, cost = latest.steady
        hint = f"The cost {money.per} of {wording.fixed_rule(project, rule)}, in {latest.name}"
        figures.insert(2, KeyFigure(money.amount(cost), "the other rule", then, hint))
    return tuple(figures)
