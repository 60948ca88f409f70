"""How sure the verdict is, in sentences."""

import math

from engine.analyses.common import wording
from engine.analyses.decision import claims
from engine.analyses.decision.uncertainty import BootstrapResult, Uncertainty
from engine.evaluation.uncertainty.intervals import MIN_CASES, ROUGH_BELOW, Interval
from engine.formatting import format_number, percent, shortest, truncate
from engine.project.candidates import Candidate
from engine.project.decision import Decision

_LOOKS_SURE = 0.9
_USUALLY = 0.975


def immediate_caveats(decision: Decision) -> list[str]:
    """What can be said at once, without resampling."""
    found = []
    best = decision.best
    if best and (plateau := decision.plateau):
        ends = [end.threshold for end in (plateau.strictest, plateau.loosest)]
        low, high = sorted(best.candidate.curve.sign * math.inf if end is None else end for end in ends)
        between = thresholds_text(best.candidate, (low, high))
        found.append(
            f"A threshold {between} costs nearly the same: "
            f"within {format_number(plateau.tolerance, 2)} per case."
        )
    return list(filter(None, (*found, few_cases(decision))))


def few_cases(decision: Decision) -> str:
    """Says so if a class is too small for good intervals."""
    curve = (decision.models or decision.tables)[0].curve
    fewest = min(curve.effective_cases)
    if 0 < fewest < MIN_CASES:
        few = "too few independent cases" if curve.kish else "a single case"
        return f"One class has {few}, so there are no intervals."
    if 0 < fewest < ROUGH_BELOW:
        few = f"an effective size of only {fewest:.0f}" if curve.kish else f"only {fewest:.0f} cases"
        return f"One class has {few}, so the intervals are rough."
    return ""


def thresholds_text(model: Candidate, interval: Interval) -> str:
    """`from 2 to 5`, or `of 2 or above` if the strict end flags nobody."""
    strictest = model.curve.sign * math.inf
    low, high = (shortest(model.rounded(end)) if math.isfinite(end) else shortest(end) for end in interval)
    if strictest in interval and model.curve.at(strictest).threshold is None:
        if interval[0] == interval[1]:
            return "that flags nobody"
        return f"of {low} or above" if strictest > 0 else f"of {high} or below"
    return f"from {low} to {high}"


def resampling_caveats(decision: Decision, uncertainty: Uncertainty) -> list[str]:
    """From the last resampling, which may be stale."""
    result = uncertainty.bootstrap_result
    if not (result and result.winner) or (uncertainty.is_current and not decision.beats_trivial):
        return []
    found = [doubt_of_saving(result), against_the_others(result)]
    if own := result.of(result.winner):
        model = next(model for model in decision.models if model.name == result.winner)
        if own.thresholds and wording.has_thresholds(model) and own.thresholds[0] != own.thresholds[1]:
            found.append(f"95% of resamples choose a threshold {thresholds_text(model, own.thresholds)}.")
        if own.meets_targets < _USUALLY and not decision.tightened:
            found.append(f"It can meet the targets in only {percent(own.meets_targets)} of resamples.")
    return [sentence for sentence in found if sentence]


def doubt_of_saving(result: BootstrapResult) -> str:
    """Says so if the interval of the winner's cost reaches that of a trivial rule."""
    figures = result.on_test_rows.get(result.winner or "") or (
        result.bootstrap and result.bootstrap.out_of_bag
    )
    least, whom = wording.trivial_rules(result.test_costs or result.request.criterion.costs)[0]
    if not (figures and result.request.criterion.is_plain_cost) or figures.cost_interval[1] < least:
        return ""
    if figures.cost_interval[0] > least:
        return f"The saving will not hold: flagging {whom} costs only {format_number(least)}."
    return f"The saving may be chance: the interval includes the {format_number(least)} of flagging {whom}."


def against_the_others(result: BootstrapResult) -> str:
    """Whether the winner is clearly ahead of its rivals."""
    winner = truncate(result.winner or "")
    rivals = claims.rivals(result)
    near = [truncate(name) for name, is_behind in rivals.items() if not is_behind]
    close = wording.some_models(near, joint="or")
    others = wording.some_models([truncate(name) for name in rivals])
    if rivals and result.test_leads is not None:
        if close:
            return f"The test rows do not show {winner} to be better than {close}."
        return f"On the test rows, {winner} is clearly ahead of {others}."
    if not rivals or (own := result.of(result.winner or "")) is None:
        return ""
    wins = f"{winner} is best in {percent(own.wins)} of resamples"
    if not close:
        return f"{wins}, clearly ahead of {others}."
    least = min(share for name, share in zip(result.entrants, own.beats, strict=True) if name in rivals)
    # Wins count a share of each tie.
    outright = f" and outright in {percent(least)}" if least < own.wins else ""
    needed = claims.share_needed(result)
    bar = ""
    if own.wins > _LOOKS_SURE and least < needed:
        short = (
            "just short of what"
            if percent(least) == percent(needed)
            else f"short of the {percent(needed)} that"
        )
        bar = f"{outright}, {short} it takes"
    return f"These rows cannot tell {winner} apart from {close}: {wins}{bar}."
