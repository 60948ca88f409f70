"""Targets in words: what was asked for, and why it cannot be had."""

from dataclasses import replace

from engine.analyses.common import wording
from engine.evaluation.criteria import Aim, Goal, Targets, best_for
from engine.evaluation.measures import precision_at
from engine.formatting import listed, percent, typed_share
from engine.project.decision import Choice, Decision

AIM_NAMES = {
    Aim.COST: "Least cost",
    Aim.TARGET: "Targets alone",
    Aim.YOUDEN: "Greatest Youden index",
    Aim.F1: "Greatest F1",
}
_TARGET_WORDS = {
    "min_recall": "a recall of at least",
    "min_precision": "a precision of at least",
    "max_fpr": "a false alarm rate of at most",
    "max_flagged": "a share flagged of at most",
}


def asked_for(targets: Targets) -> str:
    return listed(
        [
            f"{words} {typed_share(share)}"
            for name, words in _TARGET_WORDS.items()
            if (share := getattr(targets, name)) is not None
        ]
    )


def criterion(goal: Goal) -> str:
    """`the fewest false alarms with a recall of at least 90%`."""
    if goal.aim is Aim.TARGET:
        best = "the greatest recall" if goal.targets.min_recall is None else "the fewest false alarms"
    else:
        best = {Aim.YOUDEN: "the greatest Youden index", Aim.F1: "the greatest F1"}.get(
            goal.aim, "the least cost"
        )
    return f"{best} with {asked_for(goal.targets)}" if goal.targets else best


def why_impossible(decision: Decision) -> str:
    """How near the models come, once the target that cannot be met is let go."""
    targets = decision.goal.targets
    others = replace(targets, min_precision=None)
    if targets.min_precision and (nearest := _best_under(decision, Aim.PRECISION, others)):
        precision = precision_at(nearest.point.table, decision.prices.prevalence)
        reached = f"the highest precision is {percent(precision)}"
    else:
        others = replace(others, min_recall=None)
        nearest = _best_under(decision, Aim.TARGET, others)
        reached = f"the highest recall is {percent(nearest.point.table.rates[1] if nearest else 0)}"
    lead = f"With {asked_for(others)}, {reached}" if others else reached.capitalize()
    return (
        f"{lead}, by {wording.rule(nearest.contender, nearest.point)}. Ease a target."
        if nearest
        else f"{lead}."
    )


def _best_under(decision: Decision, aim: Aim, targets: Targets) -> Choice | None:
    goal = Goal(decision.prices, aim, targets)
    found = [
        decision.choice(rival, best.point)
        for rival in decision.rivals
        if (best := best_for(rival.curve, goal))
    ]
    return min(found, key=lambda choice: goal.loss_of(choice.point.table), default=None)
