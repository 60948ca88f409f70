"""What to expect of the best rule on new cases, in sentences: from the test rows, or out of bag."""

from engine.analyses.common import wording
from engine.analyses.decision.money import Money, money_of
from engine.analyses.decision.uncertainty import Uncertainty
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Objective
from engine.evaluation.uncertainty.bootstrap import NewCases
from engine.evaluation.uncertainty.sampled_table import SampledTable
from engine.formatting import fixed, format_number, percent, plural, span, truncate
from engine.project.decision import Decision, assess
from engine.project.project import Project
from engine.project.settings.decision import CostSettings, ResamplingSettings
from engine.terms import term


def expectation(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    """The rows that chose a threshold flatter it, so this is measured on rows that did not."""
    evaluation_set = project.evaluation_set
    if decision.is_unproven or not (evaluation_set and decision.best and decision.totals.has_both_classes):
        return ""
    if project.has_test_rows:
        return _on_test_rows(project, decision, uncertainty)
    if not (project.settings(ResamplingSettings).resamples and evaluation_set.has_intervals):
        return ""
    result = uncertainty.bootstrap_result
    if not (result and result.bootstrap and (out_of_bag := result.bootstrap.out_of_bag)):
        waiting = "What to expect on new cases will show here, once the rows have been resampled."
        return "" if uncertainty.is_current else waiting
    criterion = result.request.criterion
    has_changed = uncertainty.standing.latest_of(decision) is not None
    if criterion.objective is not Objective.COST:
        lead = "Over all the periods it had" if has_changed else "On new cases, expect"
        return f"{lead} {_rates(out_of_bag)} (out of bag)."
    money = money_of(project, uncertainty)
    cost = f"{money.of(out_of_bag.cost)} (out of bag; 95% interval {money.between(out_of_bag.cost_interval)})"
    if not decision.beats_trivial:
        return f"A tuned threshold would cost {cost}."
    lead = "Over all the periods it cost" if has_changed else "On new cases, expect"
    return f"{lead} {cost}, {_against_no_model(out_of_bag.cost, criterion.costs, money)}."


def figures_on_new_cases(project: Project, uncertainty: Uncertainty) -> NewCases | None:
    """The best rule's, with their intervals. Only those that take a pass over the rows have to wait."""
    judged = project.data.evaluation_set
    tested = project.on_test_rows.decision
    result = uncertainty.bootstrap_result if uncertainty.is_current else None
    if judged is None or tested is None or tested.best is None or not tested.totals.has_both_classes:
        return None
    if not project.has_test_rows:
        return result.bootstrap.out_of_bag if result and result.bootstrap else None
    if judged.design is None and judged.has_intervals and not tested.has_amounts:
        return NewCases.measured(SampledTable(tested.best.point.table), tested.costs)
    return result.on_test_rows.get(tested.best.candidate.name) if result else None


def on_unseen_groups(project: Project) -> Decision | None:
    """The decision, measured on those of the judged rows whose groups lie on no other side of the split."""
    judged = project.data.evaluation_set
    decision = project.on_validation_rows.decision
    if not (judged and judged.unseen and judged.unseen.totals.has_both_classes and decision):
        return None
    return assess(decision, judged.unseen, project.settings(CostSettings).prevalence)


def leak_warning(project: Project) -> str:
    """Says so if some of the judged rows share a group with rows that taught or chose the model."""
    judged = project.data.evaluation_set
    if not (judged and judged.seen_rows):
        return ""
    group = truncate(judged.roles.group or "")
    warning = f"{percent(judged.seen_rows / judged.rows)} of the rows are of a {group} seen before"
    if (unseen := on_unseen_groups(project)) and unseen.best:
        warning += f"; on the rest it costs {format_number(unseen.best.cost)} per case"
    return f"{warning}."


def unseen_groups_sentence(project: Project) -> str:
    """How the best rule does on the groups that the models have not seen."""
    judged = project.data.evaluation_set
    unseen = on_unseen_groups(project)
    if not (judged and judged.unseen and unseen and unseen.best):
        return ""
    best = unseen.best
    fpr, tpr = best.point.table.rates
    return (
        f"On the {plural(judged.unseen.rows, 'row')} of an unseen "
        f"{truncate(judged.roles.group or '')} it costs "
        f"{format_number(best.cost)} per case, with a {term('recall')} of {percent(tpr)}, "
        f"a {term('false alarm rate')} of {percent(fpr)} "
        f"and an AUC of {fixed(best.candidate.curve.auc)}."
    )


def _on_test_rows(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    judged = project.data.evaluation_set
    tested = project.on_test_rows.decision
    assert judged is not None
    assert tested is not None
    assert tested.best is not None
    if not decision.beats_trivial:
        return ""
    table = tested.best.point.table
    figures = figures_on_new_cases(project, uncertainty)
    rows = f"On the {plural(judged.rows, 'test row')}"
    if not tested.is_by_cost:
        fpr, tpr = table.rates
        rates = (
            _rates(figures)
            if figures
            else f"a {term('recall')} of {percent(tpr)} and a {term('false alarm rate')} of {percent(fpr)}"
        )
        return f"{rows} it has {rates}."
    cost = float(tested.best.cost or 0)
    money = money_of(project, uncertainty)
    interval = f" (95% interval {money.between(figures.cost_interval)})" if figures else ""
    return f"{rows} it costs {money.of(cost)}{interval}, {_against_no_model(cost, tested.costs, money)}."


def _rates(figures: NewCases) -> str:
    interval = f" (95% interval {span(figures.recall_interval, percent)})" if figures.recall_interval else ""
    return (
        f"a {term('recall')} of {percent(figures.recall)}{interval} and a {term('false alarm rate')} of "
        f"{percent(figures.fpr)}"
    )


def _against_no_model(cost: float, costs: Costs, money: Money) -> str:
    least, whom = wording.trivial_rules(costs)[0]
    if cost < least:
        return f"which is {percent(1 - cost / least)} less than the {money.amount(least)} of flagging {whom}"
    return f"against {money.amount(least)} for flagging {whom}"
