"""The verdict's first sentence, which claims only what holds on new cases."""

from engine.analyses.common import wording
from engine.analyses.common.changes import changes_text, failure
from engine.analyses.decision import caveats, claims
from engine.analyses.decision.current_rule import keeps_current, switch_of
from engine.analyses.decision.uncertainty import Uncertainty
from engine.formatting import join_words, truncate, typed_share
from engine.project.candidates import Candidate
from engine.project.checking import last_check_of
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project
from engine.project.settings.decision import CriterionSettings
from engine.project.settings.use import CurrentRuleSettings
from engine.project.use_edits import rule_of

_TOO_MANY_FOR_LUCK = 5


def headline(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    """The decision in one sentence: which model, and by which rule."""
    best = decision.best
    noun = "model" if decision.models else "table"
    positive, negative = wording.class_names(project.evaluation_set)
    if not decision.candidates:
        return f"Every {noun} is hidden. Show one in the legend of the curves."
    if not decision.totals.has_both_classes:
        absent = negative if decision.totals.pos else positive
        return f"No model can be judged: no case is {absent}."
    if best is None:
        return f"No {noun} meets the targets."
    if decision.is_by_cost and not decision.costs.miss and not decision.costs.false_alarm:
        return "Both errors cost nothing, so every decision is as good as any other."
    if decision.is_unproven and decision.confidence:
        return f"No rule can be shown to meet the targets with {typed_share(decision.confidence)} confidence."
    assumed = _assumes_equal_costs(project, decision)
    if not decision.beats_trivial:
        where = "at these costs" if decision.criterion.is_plain_cost else "here"
        return f"No {noun} beats flagging {_trivial_rule(decision)} {'at equal costs' if assumed else where}."
    name = truncate(best.candidate.name)
    if best.candidate.typed:
        return f"Use {name}."
    if (check := last_check_of(project, rule_of(best))) and not check.holds:
        return f"{name} was best, but it {failure(check, most=1)}."
    assuming = ", assuming equal costs" if assumed else ""
    if latest := uncertainty.standing.latest_of(decision):
        where = "at equal costs" if assumed else "overall"
        lead = f"{name} is best {where}, but it" if len(decision.candidates) > 1 else name
        return f"{lead} changed in {latest.name}: {changes_text(latest.changes, most=1)}."
    if keeps_current(project, uncertainty) and (current := CurrentRuleSettings.rule.get(project)):
        return f"Keep the current rule, {wording.fixed_rule(project, current)}{assuming}."
    is_better = claims.beats_no_model(project, uncertainty)
    if is_better is False:
        return _fails_on_new_cases(project, decision, uncertainty, assuming)
    if _is_too_good(best.candidate):
        return f"{name} is perfect on these rows: {instruction(project, best)}. {wording.CHECK_THE_TRUTH}"
    if claims.misses_targets_on_test_rows(project):
        rule = wording.rule(best.candidate, best.point)
        return (
            f"The best rule, {rule}, "
            "meets the targets on the validation rows but misses them on the test rows."
        )
    if best.candidate.scored and best.candidate.scored.base:
        name = f"{truncate(best.candidate.scored.base)}, ranked by expected loss"
    lead = f"Use {name}" if is_better else f"On these rows, {name} is best"
    if is_better and (switch := switch_of(project, uncertainty)):
        is_same_model = switch.current.model == best.candidate.name
        lead = "Move the threshold" if is_same_model else f"Switch to {name}"
    doubts = _close_rivals(best, uncertainty)
    result = uncertainty.bootstrap_result
    if is_better and result and result.winner == best.candidate.name and caveats.doubt_of_saving(result):
        doubts = f" Its saving may be chance.{doubts}"
    return f"{lead}: {instruction(project, best)}{assuming}.{doubts}"


def instruction(project: Project, choice: OperatingPoint, rule: str = "") -> str:
    """`flag a case as spam when score ≥ 0.5`."""
    positive = wording.class_names(project.evaluation_set)[0]
    rule = rule or wording.rule(choice.candidate, choice.point)
    if rule.startswith("flagging "):
        return rule.replace("flagging", "flag")
    return (
        f"flag a case as {positive} when "
        f"{rule if wording.has_thresholds(choice.candidate) else 'it predicts so'}"
    )


def _trivial_rule(decision: Decision) -> str:
    criterion = decision.criterion
    nobody = decision.totals
    rules = {"nobody": nobody, "everybody": nobody.with_flagged(nobody.pos, nobody.neg)}
    return min(rules, key=lambda whom: (not criterion.allows(rules[whom]), criterion.loss_of(rules[whom])))


def _assumes_equal_costs(project: Project, decision: Decision) -> bool:
    is_given = project.settings(CriterionSettings).costs_given
    return (
        bool(decision.models)
        and decision.is_by_cost
        and not is_given
        and not decision.has_amounts
        and decision.costs.miss == decision.costs.false_alarm
    )


def _fails_on_new_cases(project: Project, decision: Decision, uncertainty: Uncertainty, assuming: str) -> str:
    assert decision.best is not None
    rule = wording.rule(decision.best.candidate, decision.best.point)
    if claims.fails_on_unseen_groups(project) and not claims.fails_on_test_rows(project):
        group = truncate(project.roles.group or "")
        return f"The best rule, {rule}, does not hold for a {group} that the model has not seen{assuming}."
    rows = "the validation rows" if project.has_test_rows else "these rows"
    if decision.criterion.constraints:
        return f"No model beats flagging at random. Only on {rows} does {rule} seem to."
    whom = _trivial_rule(project.on_test_rows.decision or decision)
    if claims.seems_to_save(project, uncertainty):
        return f"No model clearly beats flagging {whom}{assuming}. The best on {rows} is {rule}."
    return (
        f"Flagging {whom} is safer{assuming}. "
        f"Only on {rows} is {rule} {'cheaper' if decision.is_by_cost else 'better'}."
    )


def _close_rivals(best: OperatingPoint, uncertainty: Uncertainty) -> str:
    """During a drag it goes by the last resampling, for as long as the same model wins."""
    result = uncertainty.bootstrap_result
    if result is None or result.winner != best.candidate.name:
        return ""
    if better := [truncate(name) for name in claims.better_on_test_rows(result)]:
        return f" But the test rows favour {join_words(better, most=3)}."
    close = [truncate(name) for name, is_behind in claims.rivals(result).items() if not is_behind]
    return f" It cannot be told apart from {wording.some_models(close, joint='or')}." if close else ""


def _is_too_good(model: Candidate) -> bool:
    """Whether a model parts the classes without an error, on more rows than luck would."""
    hull = model.curve.hull
    totals = model.curve.nobody.table
    is_perfect = any(tp == totals.pos and fp == 0 for tp, fp in zip(hull.tp[:3], hull.fp[:3], strict=True))
    return is_perfect and min(model.curve.effective_cases) >= _TOO_MANY_FOR_LUCK
