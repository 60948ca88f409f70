"""Phrases that several analyses share, in the user's own class and column names."""

import math
from collections.abc import Sequence
from fractions import Fraction

from engine.data.evaluation_set import EvaluationSet
from engine.data.roles import Role
from engine.data.rows.splits import split_of
from engine.data.values import numbers
from engine.data.values.classes import polarity
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.costs import Costs
from engine.evaluation.curve import Curve, Point
from engine.evaluation.measures import Measure
from engine.formatting import case_count, format_number, join_words, plural, shortest, truncate
from engine.project.candidates import Candidate
from engine.project.decision import OperatingPoint
from engine.project.models.fitting import validation_of
from engine.project.models.new_rows import Applied
from engine.project.project import Project
from engine.project.settings.use import Rule
from engine.terms import term

OUTCOME_NAMES = {
    Outcome.TP: "caught",
    Outcome.FN: "missed",
    Outcome.FP: "false alarm",
    Outcome.TN: "cleared",
}


CHECK_THE_TRUTH = "Check that the label is not the model's own prediction, and has not leaked into it."


def class_names(evaluation_set: EvaluationSet | None) -> tuple[str, str]:
    """The positive and the negative class."""
    if evaluation_set is None:
        return "positive", "negative"

    return named_classes(
        evaluation_set.roles.label, evaluation_set.positive_class, evaluation_set.negative_classes
    )


def named_classes(label: str | None, positive: str, others: Sequence[str]) -> tuple[str, str]:
    """A bare `1` or `yes` says little, so it gets its column's name."""

    def named(name: str) -> str:
        is_bare = numbers.is_number(name) or (polarity(name) is not None and len(name) < 6)
        return truncate(f"{label} = {name}" if is_bare else name)

    return named(positive), named(others[0]) if len(others) == 1 else f"not {named(positive)}"


def some_models(names: Sequence[str], joint: str = "and") -> str:
    """
    >>> some_models(["a", "b"]), some_models(["a", "b", "c", "d"])
    ('a and b', '4 other models')
    """
    return join_words(names, joint=joint) if len(names) <= 3 else f"{len(names)} other models"


def measure_name(measure: Measure) -> str:
    """In the words that the user has chosen, with any `, live` or `, here`."""
    name, comma, where = measure.name.partition(", ")
    return term(name) + comma + where


def has_thresholds(candidate: Candidate) -> bool:
    """Whether a candidate gives scores, and not only classes or counts."""
    return candidate.scored is not None and candidate.scored.role is not Role.PREDICTION


def comparison(candidate: Candidate) -> str:
    """The sign between a score and its threshold: ≥, or ≤ where lower scores are positive."""
    return "≥" if candidate.curve.sign > 0 else "≤"


def threshold_text(candidate: Candidate, point: Point) -> str:
    """Short, but with enough digits to give exactly this point's table."""
    return "" if point.threshold is None else shortest(candidate.rounded(point.threshold))


def typed_threshold(project: Project, current: OperatingPoint) -> float | None:
    """The user's own threshold, which can lie between two scores. None if they gave none."""
    manual = project.manual_threshold
    return manual.threshold if manual and manual.model == current.candidate.name else None


def current_threshold_text(project: Project, current: OperatingPoint) -> str:
    """The threshold as the user typed it, if they did."""
    typed = typed_threshold(project, current)
    return threshold_text(current.candidate, current.point) if typed is None else shortest(typed)


def condition(candidate: Candidate, point: Point, threshold: str = "") -> str:
    """`≥ 2`, `nobody`, `everybody` or `as predicted`."""
    parts_them = point.table.flagged and point.table.passed
    # A rule that was fixed on other rows keeps its threshold, even if these rows all lie on one side of it.
    if candidate.other_curve and point.threshold is not None and not parts_them:
        table = candidate.other_curve.at(point.threshold).table
        parts_them = table.flagged and table.passed and point != candidate.curve.at(point.threshold)
    if has_thresholds(candidate) and (threshold or parts_them):
        return f"{comparison(candidate)} {threshold or threshold_text(candidate, point)}"
    if not point.table.flagged or not point.table.passed:
        return "everybody" if point.table.flagged else "nobody"
    return "as predicted" if candidate.scored else "as typed"


def rule(candidate: Candidate, point: Point, threshold: str = "") -> str:
    """`wfns ≥ 2`, `flagging nobody`, or the bare name of a model that has one point."""
    text = condition(candidate, point, threshold)
    if text in ("nobody", "everybody"):
        return f"flagging {text}"
    if candidate.scored is None or not has_thresholds(candidate):
        return truncate(candidate.name)
    return f"{candidate.scored.expression or truncate(candidate.name)} {text}"


def current_rule(project: Project, current: OperatingPoint) -> str:
    """The rule at the current point, with the threshold as it was typed."""
    typed = typed_threshold(project, current)
    return rule(current.candidate, current.point, "" if typed is None else shortest(typed))


def fixed_rule(project: Project, fixed: Rule) -> str:
    """A rule at its own threshold, whatever the rows."""
    model = project.data.model(fixed.model)
    if model is None or model.role is Role.PREDICTION:
        return truncate(fixed.model)
    if fixed.threshold is None or fixed.threshold == -model.curve.sign * math.inf:
        return f"flagging {'nobody' if fixed.threshold is None else 'everybody'}"
    return (
        f"{model.expression or truncate(model.name)} {'≥' if model.curve.sign > 0 else '≤'} "
        f"{shortest(fixed.threshold)}"
    )


def trivial_rules(costs: Costs) -> list[tuple[Fraction, str]]:
    """The cost of flagging `nobody` and `everybody`: the cheaper first, and nobody in a tie."""
    return sorted([(costs.of_nobody, "nobody"), (costs.of_everybody, "everybody")], key=lambda rule: rule[0])


def excess(cost: float, best: float) -> str:
    """How one cost stands to the best.

    >>> excess(0.5, 0.4)
    '0.100 (25%) more than the best'
    """
    if cost == best:
        return "the same as the best"
    gap = abs(cost - best)
    share = f" ({format_number(100 * gap / best, 2)}%)" if best else ""
    return f"{format_number(gap)}{share} {'more' if cost > best else 'less'} than the best"


def validation(project: Project) -> str:
    """How the scores of the models that Isoline trained were kept honest."""
    if project.data.training_file:
        return (
            f"on a test file, after learning from {truncate(project.data.training_file.dataset.source.name)}"
        )
    specs = [
        *(each.spec for each in project.data.binary_models),
        *(each.spec for each in project.data.multiclass_models),
    ]
    own = specs[0].validation if specs else validation_of(project)
    split = project.dataset and split_of(project.dataset, project.roles)
    if split and split.training.any():
        return f"from models that learn only from the training rows of {truncate(project.roles.split or '')}"
    groups = f" that keep each {truncate(own.group)} together" if own.group else ""
    if own.time:
        return f"forward in {truncate(own.time)}, from {own.folds} stretches{groups}"
    return f"out of fold, from {own.folds} stratified folds{groups}"


def outcome_of(project: Project, applied: Applied) -> str:
    """How many rows of a new file were flagged, and by which rule."""
    current = project.decision.current if project.decision else None
    rule = f", by {current_rule(project, current)}" if current else ""
    unscored = (
        f" Without a score, and so undecided: {plural(applied.unscored, 'row')}." if applied.unscored else ""
    )
    unscored += "".join(f" {note}" for note in applied.notes)
    if applied.flagged is None:
        return f"Classified {plural(applied.dataset.rows - applied.unscored, 'row')}.{unscored}"
    return f"Flagged {applied.flagged:,} of {plural(applied.dataset.rows, 'row')}{rule}.{unscored}"


def training_outcome(before: Project, after: Project) -> str:
    """What long work did to the models, for the status bar."""
    old, new = ([each.name for each in project.data.trained] for project in (before, after))
    if added := [truncate(name) for name in new if name not in old]:
        known = set(before.data.outputs.names if before.data.outputs else ())
        columns = {
            name
            for each in after.data.multiclass_models
            if each.code and each.name not in old
            for name in each.columns
        }
        reused = (
            f" Trained {len(columns - known):,} of {plural(len(columns), 'column')}; the others were there."
        )
        return f"Added {join_words(added)}.{reused if columns & known else ''}"
    if gone := [truncate(name) for name in old if name not in new]:
        return f"Removed {join_words(gone)}, which no longer applied. Undo goes back."
    if after is before:
        return "Those models are there already. Change a setting or a feature to add others."
    return ""


def flagged_counts(table: Contingency) -> tuple[str, str]:
    """The cases caught, and the false alarms."""
    return case_count(table.cases(table.tp)), case_count(table.cases(table.fp))


def share_flagged(table: Contingency, prevalence: Fraction) -> float:
    """Of the cases at a prevalence."""
    fpr, tpr = table.rates
    return prevalence * tpr + (1 - prevalence) * fpr


def bins_note(project: Project) -> list[str]:
    """For a panel whose figures take each score to be that of its bin."""
    judged = project.data.evaluation_set
    if judged and judged.counted and any(each.curve.auc_bound for each in judged.models):
        return ["Every row is counted, but in narrow bins of the scores, so the last digits are approximate."]
    return []


def cases_in(curve: Curve, mass: int) -> str:
    """`3 cases`, for some of a curve's mass. Under weights it is rounded up."""
    return plural(math.ceil(curve.nobody.table.cases(mass)), "case")
