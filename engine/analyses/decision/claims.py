"""What the verdict may claim of new cases: that a model beats having none, and that it beats its rivals."""

from statistics import NormalDist

from engine.analyses.decision.new_cases import on_unseen_groups
from engine.analyses.decision.uncertainty import BootstrapResult, Uncertainty
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Criterion, Objective
from engine.evaluation.uncertainty.bootstrap import NewCases
from engine.evaluation.uncertainty.fixed_rules import Lead
from engine.evaluation.uncertainty.intervals import Z, deviate, student
from engine.project.decision import Decision
from engine.project.project import Project

LEVEL = 0.05
_FEW_UNSEEN = 10
"""Of each class. Fewer cases of unseen groups overrule nothing."""
_MARGIN = 0.75
"""In standard errors. With none, "Use" was said of a losing rule in up to 14% of simulated files."""


def beats_no_model(project: Project, uncertainty: Uncertainty) -> bool | None:
    """Whether the best rule beats flagging nobody and flagging everybody, on rows that did not choose it.

    None if there are no such figures, or none yet. While the bootstrap is out of date, its last answer holds.
    """
    decision = project.on_validation_rows.decision
    if decision is None or not decision.beats_trivial or decision.is_unproven:
        return False
    if not decision.models:
        return True
    if fails_on_test_rows(project) or fails_on_unseen_groups(project):
        return False
    result = uncertainty.bootstrap_result
    if not (result and result.bootstrap and (out_of_bag := result.bootstrap.out_of_bag)):
        return True if project.has_test_rows else None
    criterion = result.request.criterion
    if not criterion.is_plain_cost:
        return _is_better_than_none(criterion, out_of_bag.fpr, out_of_bag.recall)
    saving = _saving(out_of_bag, criterion.costs)
    if (tested := result.on_test_rows.get(result.winner or "")) and result.test_costs:
        # Two independent estimates of it, added as Stouffer's method does.
        on_test = _saving(tested, result.test_costs)
        saving = max((saving + on_test) / 2**0.5, on_test if on_test > Z else 0)
    return saving > _MARGIN


def fails_on_test_rows(project: Project) -> bool:
    """Whether there are test rows, and the best rule does no better on them than a trivial one."""
    return project.has_test_rows and _is_no_better_than_none(project.on_test_rows.decision)


def fails_on_unseen_groups(project: Project) -> bool:
    """Whether groups lie on both sides of the split, and the rule beats no trivial one on the others."""
    unseen = on_unseen_groups(project)
    if unseen is None or min(unseen.models[0].curve.effective_cases) < _FEW_UNSEEN:
        return False
    return _is_no_better_than_none(unseen)


def _is_no_better_than_none(measured: Decision | None) -> bool:
    if measured is None or measured.best is None:
        return False
    table = measured.best.point.table
    rates = table.at_stake.rates if measured.criterion.is_plain_cost else table.rates
    return not (table.flagged and table.passed and _is_better_than_none(measured.criterion, *rates))


def misses_targets_on_test_rows(project: Project) -> bool:
    """Whether there are test rows and targets, and the best rule does not meet them there."""
    tested = project.on_test_rows.decision
    return bool(
        project.has_test_rows
        and tested
        and tested.best
        and not tested.criterion.allows(tested.best.point.table)
    )


def rivals(result: BootstrapResult) -> dict[str, bool]:
    """Each model that could have won, and whether the winner is clearly ahead of it.

    The 5% is shared among all the comparisons that could have been claimed.
    """
    if result.test_leads is not None:
        return {name: lead.gain > 0 and _is_clear(lead, result) for name, lead in result.test_leads.items()}
    own = result.of(result.winner or "")
    if own is None:
        return {}
    needed = share_needed(result)
    # Resamples cannot resolve a share very near 1, so among several models the lead must be that large too.
    least_lead = NormalDist().inv_cdf(needed) if len(result.entrants) > 2 or result.units else 0
    if (units := result.units) is not None:
        # Resamples of few groups vary too little.
        least_lead *= student(units - 1) / Z * (units / (units - 1)) ** 0.5
    return {
        name: share >= needed and lead >= least_lead
        for name, share, lead in zip(result.entrants, own.beats, own.leads, strict=True)
        if name != result.winner and (other := result.of(name)) and other.out_of_bag
    }


def share_needed(result: BootstrapResult) -> float:
    """The share of resamples in which the winner must beat a rival: 97.5% between two models."""
    models = max(len(result.entrants), 2)
    return 1 - LEVEL / (models * (models - 1))


def _is_better_than_none(criterion: Criterion, fpr: float, tpr: float) -> bool:
    """Under targets, better than flagging at random. Otherwise better than both trivial rules."""
    if criterion.constraints or criterion.objective is Objective.TARGET:
        return tpr > fpr
    per_miss, per_alarm = map(float, criterion.error_weights)

    def loss(fpr: float, tpr: float) -> float:
        return float(criterion.loss(per_miss * tpr, per_miss * (1 - tpr), per_alarm * fpr))

    return loss(fpr, tpr) < min(loss(0, 0), loss(1, 1)) * (1 - 1e-12)


def _saving(figures: NewCases, costs: Costs) -> float:
    """Over the better trivial rule, in standard errors."""
    return deviate(float(min(costs.of_nobody, costs.of_everybody)) - figures.cost, figures.cost_error)


def seems_to_save(project: Project, uncertainty: Uncertainty) -> bool:
    """Whether the cost on new cases is estimated to be below the trivial rules', by however little."""
    if project.has_test_rows:
        return not fails_on_test_rows(project)
    result = uncertainty.bootstrap_result
    out_of_bag = result.bootstrap.out_of_bag if result and result.bootstrap else None
    if not (result and out_of_bag):
        return False
    criterion = result.request.criterion
    if criterion.is_plain_cost:
        return _saving(out_of_bag, criterion.costs) > 0
    return _is_better_than_none(criterion, out_of_bag.fpr, out_of_bag.recall)


def better_on_test_rows(result: BootstrapResult) -> list[str]:
    """The models whose own rules are clearly better on the test rows than the one that was chosen."""
    return [
        name for name, lead in (result.test_leads or {}).items() if lead.gain < 0 and _is_clear(lead, result)
    ]


def _is_clear(lead: Lead, result: BootstrapResult) -> bool:
    return lead.p < 2 * (1 - share_needed(result))
