"""The line under the verdict: how far to trust it."""

from engine.analyses.common import wording
from engine.analyses.common.changes import changes_text
from engine.analyses.decision import caveats, claims, new_cases, targets, verdict
from engine.analyses.decision.current_rule import keeps_current, saving_sentence, switch_of
from engine.analyses.decision.money import money_of
from engine.analyses.decision.uncertainty import Uncertainty
from engine.formatting import plural, truncate
from engine.project.checking import last_check_of
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.use_edits import rule_of


def trust_line(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    """What the verdict was checked on, unless something else changes how to read it."""
    if warning := verdict.backwards_models(project, decision, only_clear=True):
        return warning
    if not (decision.candidates and decision.totals.has_both_classes):
        return ""
    if decision.best is None:
        return targets.why_impossible(decision)
    if decision.is_unproven:
        return targets.why_unproven(decision)
    if not decision.models:
        return ""
    money = money_of(project, uncertainty)
    if (check := last_check_of(project, rule_of(decision.best))) and not check.holds:
        return "These figures are from the old rows. Check has the new ones."
    if decision.beats_trivial and (latest := uncertainty.standing.latest_of(decision)):
        advice = "Do not count on the average."
        if latest.steady:
            advice += f" {wording.fixed_rule(project, latest.steady[0])} held up, and cost less."
        return advice
    if switch := switch_of(project, uncertainty):
        doubt = " That may be chance." if keeps_current(project, uncertainty) and switch.saving > 0 else ""
        return saving_sentence(project, switch, money) + doubt
    is_better = claims.beats_no_model(project, uncertainty)
    if is_better is None:
        return "Not checked on new cases." if uncertainty.is_current else "Checking it on resampled rows…"
    if not decision.beats_trivial:
        return ""
    if not is_better:
        return new_cases.leak_warning(project) or new_cases.expectation(project, decision, uncertainty)
    judged = project.data.evaluation_set
    assert judged is not None
    result = uncertainty.bootstrap_result
    where = f"on {plural(judged.rows, 'test row')}" if project.has_test_rows else "out of bag"
    if claims.misses_targets_on_test_rows(project):
        return f"Checked {where}."
    if leak := new_cases.leak_warning(project):
        return f"Checked {where}. {leak}"
    if result and caveats.doubt_of_saving(result):
        whom = wording.trivial_rules((project.on_test_rows.decision or decision).costs)[0][1]
        return f"Checked {where}: it may cost as much as flagging {whom}."
    if doubt := caveats.few_cases(decision):
        return f"Checked {where}. {doubt}"
    if warning := runner_up_warning(decision, uncertainty):
        return f"✓ Confirmed {where}. {warning}"
    rivals = claims.rivals(result) if result and result.winner == decision.best.candidate.name else {}
    behind = wording.some_models([truncate(name) for name, is_behind in rivals.items() if is_behind])
    return f"✓ Confirmed {where}{f'; clearly ahead of {behind}' if behind else ''}."


def runner_up_warning(decision: Decision, uncertainty: Uncertainty, *, in_full: bool = False) -> str:
    """Says so if the next best model got worse in the latest period, since its average hides that."""
    found = uncertainty.standing.runner_up
    if found is None or decision.best is None or found.model == decision.best.candidate.name:
        return ""
    how = f": {changes_text(found.changes, most=1)}" if in_full else ""
    return f"{truncate(found.model)} got worse in {found.name}{how}."
