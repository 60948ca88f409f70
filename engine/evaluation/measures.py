"""Every measure of a two-class table, with its formula and the reason it can be undefined."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from engine.evaluation.contingency import Contingency, Outcome, ratio

Value = Fraction | float | None

NO_CASES = "the table is empty"
NO_POSITIVES = "there are no positives"
NO_NEGATIVES = "there are no negatives"
ONE_CLASS = "a class has no cases"


@dataclass(frozen=True)
class Measure:
    key: str
    name: str
    formula: str
    of: Callable[[Contingency], Value]
    undefined_when: str
    is_share: bool = True


def average_recall(table: Contingency) -> Value:
    return ratio(table.tp * table.neg + table.tn * table.pos, 2 * table.pos * table.neg)


def matthews(table: Contingency) -> Value:
    """The correlation between the actual and the predicted class.

    >>> round(matthews(Contingency(30, 20, 10, 40)), 6)
    0.408248
    """
    margins = table.pos * table.neg * table.flagged * table.passed
    cross = table.tp * table.tn - table.fp * table.fn
    return math.copysign(math.sqrt(cross * cross / margins), cross) if margins else None


def kappa(table: Contingency) -> Value:
    """Cohen's agreement beyond chance."""
    cross = table.tp * table.tn - table.fp * table.fn
    return ratio(2 * cross, table.flagged * table.neg + table.passed * table.pos)


def _likelihood_ratio(table: Contingency, positives: int, negatives: int) -> Value:
    if not table.has_both_classes or not positives + negatives:
        return None
    return Fraction(positives * table.neg, negatives * table.pos) if negatives else math.inf


def precision_at(table: Contingency, prevalence: Fraction) -> Fraction | None:
    """p·tpr / (p·tpr + (1−p)·fpr): the precision where a share p of the cases is positive.

    >>> precision_at(Contingency(30, 20, 10, 40), Fraction(1, 10))
    Fraction(1, 4)
    """
    shares = table.shares(prevalence)
    return ratio(shares[Outcome.TP], shares[Outcome.TP] + shares[Outcome.FP]) if shares else None


def npv_at(table: Contingency, prevalence: Fraction) -> Fraction | None:
    """(1−p)·tnr / ((1−p)·tnr + p·fnr)."""
    shares = table.shares(prevalence)
    return ratio(shares[Outcome.TN], shares[Outcome.TN] + shares[Outcome.FN]) if shares else None


MEASURES = (
    Measure("recall", "Recall (sensitivity)", "tpr = TP / Pos", lambda t: ratio(t.tp, t.pos), NO_POSITIVES),
    Measure("specificity", "Specificity", "tnr = TN / Neg", lambda t: ratio(t.tn, t.neg), NO_NEGATIVES),
    Measure("fpr", "False alarm rate", "fpr = FP / Neg", lambda t: ratio(t.fp, t.neg), NO_NEGATIVES),
    Measure("fnr", "Miss rate", "fnr = FN / Pos", lambda t: ratio(t.fn, t.pos), NO_POSITIVES),
    Measure(
        "precision",
        "Precision",
        "TP / (TP + FP), also called confidence or positive predictive value",
        lambda t: ratio(t.tp, t.flagged),
        "nobody is flagged",
    ),
    Measure(
        "npv",
        "NPV",
        "Negative predictive value = TN / (TN + FN)",
        lambda t: ratio(t.tn, t.passed),
        "everybody is flagged",
    ),
    Measure("accuracy", "Accuracy", "(TP + TN) / n", lambda t: ratio(t.tp + t.tn, t.total), NO_CASES),
    Measure("error_rate", "Error rate", "(FP + FN) / n", lambda t: ratio(t.fp + t.fn, t.total), NO_CASES),
    Measure("average_recall", "Average recall", "(tpr + tnr) / 2", average_recall, ONE_CLASS),
    Measure(
        "f1",
        "F1",
        "2·TP / (2·TP + FP + FN)",
        lambda t: ratio(2 * t.tp, t.pos + t.flagged),
        "there are no positives and nobody is flagged",
        is_share=False,
    ),
    Measure(
        "mcc",
        "MCC",
        "Matthews correlation = (TP·TN − FP·FN) / √(Pos · Neg · (TP + FP) · (TN + FN))",
        matthews,
        "a row or a column is empty",
        is_share=False,
    ),
    Measure(
        "kappa",
        "Kappa",
        "Cohen's kappa = (accuracy − chance agreement) / (1 − chance agreement)",
        kappa,
        "chance agreement is already complete",
        is_share=False,
    ),
    Measure(
        "positive_likelihood_ratio",
        "Likelihood ratio +",
        "tpr / fpr",
        lambda t: _likelihood_ratio(t, t.tp, t.fp),
        f"nobody is flagged, or {ONE_CLASS}",
        is_share=False,
    ),
    Measure(
        "negative_likelihood_ratio",
        "Likelihood ratio −",
        "fnr / tnr",
        lambda t: _likelihood_ratio(t, t.fn, t.tn),
        f"everybody is flagged, or {ONE_CLASS}",
        is_share=False,
    ),
    Measure("pos", "Share positive", "pos = Pos / n", lambda t: ratio(t.pos, t.total), NO_CASES),
    Measure("neg", "Share negative", "neg = Neg / n", lambda t: ratio(t.neg, t.total), NO_CASES),
    Measure(
        "class_ratio", "Class ratio", "Pos / Neg", lambda t: ratio(t.pos, t.neg), NO_NEGATIVES, is_share=False
    ),
)
