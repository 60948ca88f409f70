"""How sure the verdict is, in sentences."""

import math

from engine.analyses.common import wording
from engine.analyses.decision.uncertainty import BootstrapResult, Uncertainty
from engine.evaluation.criteria import Objective
from engine.evaluation.uncertainty.bootstrap import OutOfBagEstimate, Resampled
from engine.evaluation.uncertainty.intervals import MIN_CASES, ROUGH_BELOW, Interval, has_intervals
from engine.formatting import format_number, join_words, percent, plural, shortest, span, truncate
from engine.project.decision import Candidate, Decision
from engine.project.project import Project
from engine.project.settings.decision import ResamplingSettings

TOLD_APART = 0.975
"""The share of resamples in which one model must be better: a two-sided test at 5%."""
_LOOKS_SURE = 0.9


def expectation(project: Project, decision: Decision, uncertainty: Uncertainty) -> str:
    """The rows that chose a threshold flatter it, so this is measured on rows that did not."""
    bootstrap_result = uncertainty.bootstrap_result
    if not (
        decision.models
        and decision.best
        and project.settings(ResamplingSettings).resamples
        and has_intervals(decision.totals)
    ):
        return ""
    if (
        bootstrap_result is None
        or bootstrap_result.bootstrap is None
        or (out_of_bag := bootstrap_result.bootstrap.out_of_bag) is None
    ):
        return (
            ""
            if uncertainty.is_current
            else "What to expect on new cases will show here, once the rows have been resampled."
        )
    if bootstrap_result.request.criterion.objective is not Objective.COST:
        rates = (
            f"a recall of {percent(out_of_bag.recall)} and a false alarm rate of {percent(out_of_bag.fpr)}"
        )
        return f"On new cases, expect {rates} (out of bag)."
    cost = (
        f"{format_number(out_of_bag.cost)} a case (out of bag; 95% interval {span(out_of_bag.cost_interval)})"
    )
    return (
        f"On new cases, expect {cost}." if decision.beats_trivial else f"A tuned threshold would cost {cost}."
    )


def resampling_caveats(decision: Decision, uncertainty: Uncertainty) -> list[str]:
    """From the last resampling, which may be stale."""
    bootstrap_result = uncertainty.bootstrap_result
    if not (
        bootstrap_result
        and bootstrap_result.bootstrap
        and bootstrap_result.winner
        and (own := bootstrap_result.of(bootstrap_result.winner))
    ):
        return []
    if uncertainty.is_current and not decision.beats_trivial:
        return []
    model = next(model for model in decision.models if model.name == bootstrap_result.winner)
    found = [
        _against_no_model(bootstrap_result, bootstrap_result.bootstrap.out_of_bag),
        _against_the_others(bootstrap_result, own),
    ]
    if own.thresholds and wording.has_thresholds(model) and own.thresholds[0] != own.thresholds[1]:
        found.append(f"95% of resamples choose a threshold {thresholds_text(model, own.thresholds)}.")
    if own.meets_targets < TOLD_APART:
        found.append(f"It can meet the targets in only {percent(own.meets_targets)} of resamples.")
    return [sentence for sentence in found if sentence]


def immediate_caveats(decision: Decision) -> list[str]:
    """What can be said at once, without resampling."""
    found = []
    best = decision.best
    fewest = min(decision.totals.pos, decision.totals.neg)
    if best and (plateau := decision.plateau):
        ends = [end.threshold for end in (plateau.strictest, plateau.loosest)]
        low, high = sorted(best.candidate.curve.sign * math.inf if end is None else end for end in ends)
        between = thresholds_text(best.candidate, (low, high))
        found.append(
            f"A threshold {between} costs nearly the same: "
            f"within {format_number(plateau.tolerance, 2)} a case."
        )
    if 0 < fewest < MIN_CASES:
        found.append("One class has a single case, so there are no intervals.")
    elif 0 < fewest < ROUGH_BELOW:
        found.append(f"One class has only {plural(fewest, 'case')}, so the intervals are rough.")
    return found


def threshold_ends(model: Candidate, interval: Interval) -> list[str]:
    """The strict end is `nobody` if it flags no case."""
    nobody = model.curve.sign * math.inf
    is_real = model.curve.at(nobody).threshold is not None
    return [
        "nobody" if end == nobody and not is_real else shortest(model.curve.rounded(end)) for end in interval
    ]


def thresholds_text(model: Candidate, interval: Interval) -> str:
    """An interval of thresholds in words, where an end may flag nobody."""
    low, high = threshold_ends(model, interval)
    if "nobody" in (low, high):
        return f"of {low} or above" if high == "nobody" else f"of {high} or below"
    return f"from {low} to {high}"


def safer_rule(uncertainty: Uncertainty) -> str | None:
    """`nobody` or `everybody`, if flagging them is surely cheaper on new cases than the best here."""
    bootstrap_result = uncertainty.bootstrap_result
    if not (
        bootstrap_result
        and uncertainty.is_current
        and bootstrap_result.bootstrap
        and (out_of_bag := bootstrap_result.bootstrap.out_of_bag)
    ):
        return None
    least, whom = wording.trivial_rules(bootstrap_result.request.criterion.costs)[0]
    return (
        whom
        if bootstrap_result.request.criterion.is_plain_cost and out_of_bag.cost_interval[0] > least
        else None
    )


def _against_no_model(bootstrap_result: BootstrapResult, out_of_bag: OutOfBagEstimate | None) -> str:
    least, whom = wording.trivial_rules(bootstrap_result.request.criterion.costs)[0]
    if (
        not (out_of_bag and bootstrap_result.request.criterion.is_plain_cost)
        or out_of_bag.cost_interval[1] < least
    ):
        return ""
    if out_of_bag.cost_interval[0] > least:
        return f"The saving will not hold: flagging {whom} costs only {format_number(least)}."
    return f"The saving may be chance: the interval includes the {format_number(least)} of flagging {whom}."


def _against_the_others(bootstrap_result: BootstrapResult, own: Resampled) -> str:
    winner = truncate(bootstrap_result.winner or "")
    candidates = bootstrap_result.request.candidates
    others = {
        truncate(name): share
        for name, share in zip(candidates, own.beats, strict=True)
        if name != bootstrap_result.winner and (other := bootstrap_result.of(name)) and other.out_of_bag
    }
    if not others:
        return ""
    wins = f"{winner} is best in {percent(own.wins)} of resamples"
    if close := [name for name, share in others.items() if share < TOLD_APART]:
        least = min(others.values())
        # Wins count a share of each tie.
        outright = f" and outright in {percent(least)}" if least < own.wins else ""
        bar = (
            f"{outright}, short of the {percent(TOLD_APART)} that it takes" if own.wins > _LOOKS_SURE else ""
        )
        return f"These rows cannot tell {winner} apart from {join_words(close, joint='or')}: {wins}{bar}."
    return f"{wins}, clearly ahead of {join_words(list(others))}."
