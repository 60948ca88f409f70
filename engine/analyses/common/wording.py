"""Phrases that several analyses share, in the user's own class and column names."""

from collections.abc import Sequence
from fractions import Fraction

from engine.data.evaluation_set import Sample
from engine.data.roles import Role
from engine.data.values import numbers
from engine.data.values.classes import polarity
from engine.evaluation.costs import Prices
from engine.evaluation.curve import Point
from engine.formatting import amount, clipped, plural, shortest
from engine.project.decision import Choice, Contender
from engine.project.models.new_rows import Applied
from engine.project.project import Project


def class_names(sample: Sample | None) -> tuple[str, str]:
    """The positive and the negative class."""
    if sample is None:
        return "positive", "negative"

    return named_classes(sample.roles.label, sample.positive_class, sample.negative_classes)


def named_classes(label: str | None, positive: str, others: Sequence[str]) -> tuple[str, str]:
    """A bare `1` or `yes` says little, so it gets its column's name."""

    def named(name: str) -> str:
        is_bare = numbers.is_number(name) or (polarity(name) is not None and len(name) < 6)
        return clipped(f"{label} = {name}" if is_bare else name)

    return named(positive), named(others[0]) if len(others) == 1 else f"not {named(positive)}"


def has_thresholds(contender: Contender) -> bool:
    return contender.scored is not None and contender.scored.role is not Role.PREDICTION


def comparison(contender: Contender) -> str:
    return "≥" if contender.curve.sign > 0 else "≤"


def threshold_text(contender: Contender, point: Point) -> str:
    """Short, but with enough digits to give exactly this point's table."""
    return "" if point.threshold is None else shortest(contender.curve.rounded(point.threshold))


def current_threshold_text(project: Project, current: Choice) -> str:
    """The threshold as the user typed it, if they did."""
    pick = project.pick
    if pick and pick.model == current.contender.name and pick.threshold is not None:
        return shortest(pick.threshold)
    return threshold_text(current.contender, current.point)


def condition(contender: Contender, point: Point, threshold: str = "") -> str:
    """`≥ 2`, `nobody`, `everybody` or `as predicted`."""
    if has_thresholds(contender) and (threshold or (point.table.flagged and point.table.passed)):
        return f"{comparison(contender)} {threshold or threshold_text(contender, point)}"
    if not point.table.flagged or not point.table.passed:
        return "everybody" if point.table.flagged else "nobody"
    return "as predicted" if contender.scored else "as typed"


def rule(contender: Contender, point: Point, threshold: str = "") -> str:
    """`wfns ≥ 2`, `flagging nobody`, or the bare name of a model that has one point."""
    text = condition(contender, point, threshold)
    if text in ("nobody", "everybody"):
        return f"flagging {text}"
    return f"{clipped(contender.name)} {text}" if has_thresholds(contender) else clipped(contender.name)


def current_rule(project: Project, current: Choice) -> str:
    is_typed = project.pick is not None and project.pick.threshold is not None
    return rule(
        current.contender, current.point, current_threshold_text(project, current) if is_typed else ""
    )


def trivial_rules(prices: Prices) -> list[tuple[Fraction, str]]:
    """The cost of flagging `nobody` and `everybody`: the cheaper first, and nobody in a tie."""
    return sorted(
        [(prices.of_nobody, "nobody"), (prices.of_everybody, "everybody")], key=lambda rule: rule[0]
    )


def excess(cost: float, best: float) -> str:
    """How one cost stands to the best.

    >>> excess(0.5, 0.4)
    '0.100 (25%) more than the best'
    """
    if cost == best:
        return "the same as the best"
    gap = abs(cost - best)
    share = f" ({amount(100 * gap / best, 2)}%)" if best else ""
    return f"{amount(gap)}{share} {'more' if cost > best else 'less'} than the best"


def validation(project: Project) -> str:
    """How the scores of the models that Isoline made were kept honest."""
    if project.training:
        return f"on a test file, after learning from {clipped(project.training.dataset.source.name)}"
    recipes = [*(each.recipe for each in project.made), *(each.recipe for each in project.learned)]
    own = recipes[0].validation if recipes else project.plan.validation
    groups = f" that keep each {clipped(own.group)} together" if own.group else ""
    return f"out of fold, from {own.folds} stratified folds{groups}"


def outcome_of(project: Project, applied: Applied) -> str:
    current = project.decision.current if project.decision else None
    rule = f", by {current_rule(project, current)}" if current else ""
    unscored = f" Without a score, and so undecided: {plural(applied.unscored, 'row')}." * bool(
        applied.unscored
    )
    unscored += "".join(f" {note}" for note in applied.notes)
    if applied.flagged is None:
        return f"Classified {plural(applied.dataset.rows - applied.unscored, 'row')}.{unscored}"
    return f"Flagged {applied.flagged:,} of {plural(applied.dataset.rows, 'row')}{rule}.{unscored}"
