"""How sure the verdict is, in sentences."""

import math

from engine.analyses.common import wording
from engine.analyses.decision.uncertainty import Answer
from engine.evaluation.criteria import Aim
from engine.evaluation.uncertainty.bootstrap import Outlook, Resampled
from engine.evaluation.uncertainty.intervals import FEWEST_CASES, ROUGH_BELOW, Interval, has_intervals
from engine.formatting import amount, clipped, listed, percent, plural, shortest, span
from engine.project.decision import Contender, Decision
from engine.project.project import Project

TOLD_APART = 0.975
"""The share of resamples in which one model must be better: a two-sided test at 5%."""
_LOOKS_SURE = 0.9


def expectation(project: Project, decision: Decision) -> str:
    """The rows that chose a threshold flatter it, so this is measured on rows that did not."""
    answer = project.evidence.answer
    if not (
        decision.models and decision.best and project.resampling.resamples and has_intervals(decision.totals)
    ):
        return ""
    if answer is None or answer.bootstrap is None or (outlook := answer.bootstrap.outlook) is None:
        return (
            ""
            if project.is_answered
            else "What to expect on new cases will show here, once the rows have been resampled."
        )
    if answer.question.goal.aim is not Aim.COST:
        rates = f"a recall of {percent(outlook.recall)} and a false alarm rate of {percent(outlook.fpr)}"
        return f"On new cases, expect {rates} (out of bag)."
    cost = f"{amount(outlook.cost)} a case (out of bag; 95% interval {span(outlook.cost_interval)})"
    return (
        f"On new cases, expect {cost}." if decision.beats_trivial else f"A tuned threshold would cost {cost}."
    )


def doubts(project: Project, decision: Decision) -> list[str]:
    """From the last resampling, which may be stale."""
    answer = project.evidence.answer
    if not (answer and answer.bootstrap and answer.winner and (own := answer.of(answer.winner))):
        return []
    if project.is_answered and not decision.beats_trivial:
        return []
    model = next(model for model in decision.models if model.name == answer.winner)
    found = [_against_no_model(answer, answer.bootstrap.outlook), _against_the_others(answer, own)]
    if own.thresholds and wording.has_thresholds(model) and own.thresholds[0] != own.thresholds[1]:
        found.append(f"95% of resamples choose a threshold {thresholds_text(model, own.thresholds)}.")
    if own.meets_targets < TOLD_APART:
        found.append(f"It can meet the targets in only {percent(own.meets_targets)} of resamples.")
    return [sentence for sentence in found if sentence]


def caveats(decision: Decision) -> list[str]:
    """What can be said at once, without resampling."""
    found, best, fewest = [], decision.best, min(decision.totals.pos, decision.totals.neg)
    if best and (plateau := decision.plateau):
        ends = [end.threshold for end in (plateau.strictest, plateau.loosest)]
        low, high = sorted(best.contender.curve.sign * math.inf if end is None else end for end in ends)
        between = thresholds_text(best.contender, (low, high))
        found.append(
            f"A threshold {between} costs nearly the same: within {amount(plateau.tolerance, 2)} a case."
        )
    if 0 < fewest < FEWEST_CASES:
        found.append("One class has a single case, so there are no intervals.")
    elif 0 < fewest < ROUGH_BELOW:
        found.append(f"One class has only {plural(fewest, 'case')}, so the intervals are rough.")
    return found


def threshold_ends(model: Contender, interval: Interval) -> list[str]:
    """The strict end is `nobody` if it flags no case."""
    nobody = model.curve.sign * math.inf
    is_real = model.curve.at(nobody).threshold is not None
    return [
        "nobody" if end == nobody and not is_real else shortest(model.curve.rounded(end)) for end in interval
    ]


def thresholds_text(model: Contender, interval: Interval) -> str:
    low, high = threshold_ends(model, interval)
    if "nobody" in (low, high):
        return f"of {low} or above" if high == "nobody" else f"of {high} or below"
    return f"from {low} to {high}"


def safer_rule(project: Project) -> str | None:
    """`nobody` or `everybody`, if flagging them is surely cheaper on new cases than the best here."""
    answer = project.evidence.answer
    if not (answer and project.is_answered and answer.bootstrap and (outlook := answer.bootstrap.outlook)):
        return None
    least, whom = wording.trivial_rules(answer.question.goal.prices)[0]
    return whom if answer.question.goal.is_plain_cost and outlook.cost_interval[0] > least else None


def _against_no_model(answer: Answer, outlook: Outlook | None) -> str:
    least, whom = wording.trivial_rules(answer.question.goal.prices)[0]
    if not (outlook and answer.question.goal.is_plain_cost) or outlook.cost_interval[1] < least:
        return ""
    if outlook.cost_interval[0] > least:
        return f"The saving will not hold: flagging {whom} costs only {amount(least)}."
    return f"The saving may be chance: the interval includes the {amount(least)} of flagging {whom}."


def _against_the_others(answer: Answer, own: Resampled) -> str:
    winner, rivals = clipped(answer.winner or ""), answer.question.rivals
    others = {
        clipped(name): share
        for name, share in zip(rivals, own.beats, strict=True)
        if name != answer.winner and (other := answer.of(name)) and other.outlook
    }
    if not others:
        return ""
    wins = f"{winner} is best in {percent(own.wins)} of resamples"
    if close := [name for name, share in others.items() if share < TOLD_APART]:
        least = min(others.values())
        # Wins count a share of each tie.
        outright = f" and outright in {percent(least)}" * (least < own.wins)
        bar = f"{outright}, short of the {percent(TOLD_APART)} that it takes" * (own.wins > _LOOKS_SURE)
        return f"These rows cannot tell {winner} apart from {listed(close, joint='or')}: {wins}{bar}."
    return f"{wins}, clearly ahead of {listed(list(others))}."
