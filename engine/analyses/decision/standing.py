"""What bears on the verdict once a rule is in use: reviewers, today's rule, and the latest period."""

import math
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

from engine.analyses.common.many_models import best_first
from engine.cache import weak_lru_cache
from engine.data.evaluation_set import EvaluationSet
from engine.data.rows.partitions import Period, days_spanned
from engine.data.slices import Assessment
from engine.evaluation.bands import Bands, best_bands
from engine.evaluation.costs import Costs
from engine.evaluation.criteria import Constraints
from engine.evaluation.curve import Curve
from engine.evaluation.drift import Change
from engine.evaluation.uncertainty.amounts import difference_interval
from engine.evaluation.uncertainty.confidence import tightened
from engine.evaluation.uncertainty.intervals import Interval
from engine.progress import Progress, part
from engine.project.candidates import Candidate
from engine.project.decision import Decision
from engine.project.periods import timeline_for
from engine.project.project import Project
from engine.project.settings.decision import CriterionSettings
from engine.project.settings.use import CurrentRuleSettings, PeriodSettings, ReviewSettings, Rule
from engine.project.use_edits import rule_of
from engine.refusal import Refusal

_MAX_RIVALS = 3
_LEAST_DAYS = 7


@dataclass(frozen=True)
class Reviewers:
    """What a review costs, the cap on their share, and the confidence that the cap holds on new cases."""

    cost: Fraction
    cap: Fraction | None
    confidence: Fraction | None


@dataclass(frozen=True)
class UseRequest:
    """All that these figures depend on, beside the decision."""

    reviewers: Reviewers | None = None
    current: Rule | None = None
    period: Period | None = None


@dataclass(frozen=True)
class Switch:
    """What moving from the current rule to the best one would do."""

    current: Rule
    best: Rule
    saving: float
    """Per case, on new cases."""
    interval: Interval | None
    saving_on_rows: float
    newly_flagged: tuple[int, int]
    no_longer_flagged: tuple[int, int]
    """The masses of positives and of negatives."""

    @property
    def changes_nothing(self) -> bool:
        return not any((*self.newly_flagged, *self.no_longer_flagged))


@dataclass(frozen=True)
class LatestPeriod:
    """The latest period, in which a rule has changed."""

    model: str
    name: str
    changes: tuple[Change, ...]
    recall: float | None
    cost: float | None
    steady: tuple[Rule, float] | None
    """Another model's best rule that has not changed and cost less then, with that cost."""


@dataclass(frozen=True, eq=False)
class Standing:
    """Each part is absent unless the settings or the roles call for it."""

    bands: dict[str, Bands] = field(default_factory=dict)
    """Each model's, on the rows that choose."""
    switch: Switch | None = None
    latest: LatestPeriod | None = None
    cases_a_month: float | None = None
    """As the dates in the file have it."""
    runner_up: LatestPeriod | None = None
    """Set if the best rule held up in the latest period, and the next best got worse."""

    def latest_of(self, decision: Decision) -> LatestPeriod | None:
        """The change in the latest period, if it is of the model that is best now."""
        is_its = self.latest and decision.best and self.latest.model == decision.best.candidate.name
        return self.latest if is_its else None

    def cheapest_bands(self, decision: Decision, review: Fraction) -> tuple[Candidate, Bands] | None:
        """Of the models on show."""
        return min(
            ((each, self.bands[each.name]) for each in decision.candidates if each.name in self.bands),
            key=lambda each: each[1].cost(decision.costs, review),
            default=None,
        )


def reviewers_of(project: Project) -> Reviewers | None:
    """None without a cost of review."""
    settings = project.settings(ReviewSettings)
    if settings.cost is None:
        return None
    confidence = None if settings.max_reviewed is None else project.settings(CriterionSettings).confidence
    return Reviewers(settings.cost, settings.max_reviewed, confidence)


def use_request(project: Project) -> UseRequest:
    """What the project asks for."""
    return UseRequest(
        reviewers_of(project), CurrentRuleSettings.rule.get(project), PeriodSettings.period.get(project)
    )


@weak_lru_cache(size=2)
def bands_of(curve: Curve, costs: Costs, reviewers: Reviewers) -> Bands:
    """The best, under a cap that is tightened to hold on new cases."""
    cap = reviewers.cap
    if cap is not None and reviewers.confidence:
        risk = float(1 - reviewers.confidence)
        shown = tightened(curve, Constraints(max_flagged=cap), costs.prevalence, risk, curve.effective_cases)
        cap = shown.max_flagged if shown else Fraction(0)
    return best_bands(curve, costs, reviewers.cost, cap)


def standing_of(
    judged: EvaluationSet,
    chosen: Decision,
    tested: Decision,
    request: UseRequest,
    flattery: float,
    progress: Progress,
) -> Standing:
    """`tested` is the decision on the rows that judge it, and `flattery` what tuning took off its cost."""
    if not (chosen.totals.has_both_classes and tested.totals.has_both_classes):
        return Standing()
    bands = {}
    for done, model in enumerate(chosen.models if request.reviewers else ()):
        assert request.reviewers is not None
        progress(0.4 * done / len(chosen.models))
        bands[model.name] = bands_of(model.curve, chosen.costs, request.reviewers)
    switch = latest = runner_up = None
    if chosen.best and request.current:
        switch = _switch(judged, request.current, rule_of(chosen.best), tested.costs, flattery)
    if chosen.best and judged.roles.time:
        with suppress(Refusal):  # Over time says why.
            rules = _in_order(chosen)
            latest = _latest(judged, chosen, rules, request.period, part(progress, 0.4, 0.7))
            if latest is None and rules[1:]:
                runner_up = _latest(judged, chosen, rules[1:2], request.period, part(progress, 0.7, 1))
    is_worse = runner_up and any(each.is_harmful for each in runner_up.changes)
    return Standing(bands, switch, latest, _cases_a_month(judged), runner_up if is_worse else None)


def _in_order(chosen: Decision) -> list[Rule]:
    """The best rule, and those of its nearest rivals."""
    choices = (chosen.best_of(model) for model in best_first(chosen) if not model.hidden)
    return [rule_of(each) for each in choices if each][: 1 + _MAX_RIVALS]


def _switch(judged: EvaluationSet, current: Rule, best: Rule, costs: Costs, flattery: float) -> Switch:
    """The tables give the net change. The rows give what cancels in it, and so how sure it is."""
    rows = judged.paired
    costed = rows.cases.costed
    design = costed.design
    old, new = (
        [rows.model(rule.model).flags(rule.threshold, each) for each in design.rows]
        for rule in (current, best)
    )
    added = [after & ~before for before, after in zip(old, new, strict=True)]
    dropped = [before & ~after for before, after in zip(old, new, strict=True)]
    gains, losses = costed.amounts_of(added[0], dropped[1]), costed.amounts_of(dropped[0], added[1])
    in_rows = gains.total(costs.weights) - losses.total(costs.weights)
    before, after = (judged.model(rule.model).curve.at(rule.threshold).table for rule in (current, best))
    on_rows = float(costs.cost(before) - costs.cost(after))
    low, high = (end + on_rows - in_rows for end in difference_interval(gains, losses, costs.weights))
    net, whole = (after.tp - before.tp, after.fp - before.fp), (after.pos, after.neg)
    swapped = [
        round(masses[dropped[side] if net[side] >= 0 else added[side]].sum() * (whole[side] / masses.sum()))
        for side, masses in enumerate(design.masses)
    ]
    newly, no_longer = (
        (swapped[0] + max(sign * net[0], 0), swapped[1] + max(sign * net[1], 0)) for sign in (1, -1)
    )
    if not any((*newly, *no_longer)):
        flattery = 0
    saving = on_rows - flattery
    # The flattery is an estimate too, and about as unsure as it is large.
    ends = saving - math.hypot(on_rows - low, flattery), saving + math.hypot(high - on_rows, flattery)
    return Switch(current, best, saving, ends if judged.has_intervals else None, on_rows, newly, no_longer)


def _latest(
    judged: EvaluationSet, chosen: Decision, rules: list[Rule], period: Period | None, progress: Progress
) -> LatestPeriod | None:
    """Of the first rule, if it changed. One of the others may have held up."""
    own_prevalence = (judged.validation or judged).prevalence
    live = chosen.costs.prevalence
    odds_ratio = float(live / (1 - live) * (1 - own_prevalence) / own_prevalence)

    def last_of(rule: Rule) -> tuple[Assessment, tuple[Change, ...]]:
        history = timeline_for(judged, rule, period, progress).exactly_at(rule.threshold)
        return history.periods[history.latest], history.drifts[history.latest].changes

    best, *rivals = rules
    last, changes = last_of(best)
    if not changes:
        return None
    cost = last.cost(chosen.costs, odds_ratio)
    steady = []
    for rule in rivals:
        own, own_changes = last_of(rule)
        own_cost = own.cost(chosen.costs, odds_ratio)
        held_up = not any(each.is_harmful for each in own_changes)
        if held_up and own_cost is not None and cost is not None and own_cost < cost:
            steady.append((rule, own_cost))
    recall = last.recall[0] / last.recall[1] if last.recall[1] else None
    return LatestPeriod(
        best.model,
        last.slice.name,
        changes,
        recall,
        cost,
        min(steady, key=lambda each: each[1], default=None),
    )


def _cases_a_month(judged: EvaluationSet) -> float | None:
    """Weights, or a part of the rows, would say nothing of the real volume."""
    roles = judged.roles
    if roles.time is None or roles.weight or roles.where:
        return None
    days = days_spanned(judged.dataset, roles.time)
    cases: float = judged.dataset.rows if judged.counts is None else int(judged.counts.sum())
    cases *= judged.dataset.remote.rows / judged.dataset.rows if judged.dataset.remote else 1
    return cases * Period.MONTH.days / days if days and days >= _LEAST_DAYS else None
