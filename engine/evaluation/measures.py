"""Every measure of a two-class table, with its formula and the reason it can be undefined."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction

from engine.evaluation.contingency import Contingency, Outcome, ratio
from engine.evaluation.uncertainty.intervals import (
    Interval,
    posterior_interval,
    ratio_of_rates,
    sum_of_rates,
    wilson,
)
from engine.evaluation.uncertainty.sampled_table import SampledTable, Share

Value = Fraction | float | None

NO_CASES = "the table is empty"
NO_POSITIVES = "there are no positives"
NO_NEGATIVES = "there are no negatives"
ONE_CLASS = "a class has no cases"


@dataclass(frozen=True)
class Measure:
    """A measure's name and formula, and the functions for its value and its interval."""

    key: str
    name: str
    formula: str
    of: Callable[[Contingency], Value]
    undefined_when: str
    is_share: bool = True
    interval: Callable[[SampledTable], Interval | None] | None = None


def _share(key: str, name: str, formula: str, parts: Share, undefined_when: str) -> Measure:
    """Some cases out of others, with Wilson's interval."""
    return Measure(
        key,
        name,
        formula,
        lambda t: ratio(*parts(t)),
        undefined_when,
        interval=lambda s: wilson(*s.effective(parts)),
    )


def _f1_interval(sampled: SampledTable) -> Interval | None:
    """F1 is 2J/(1+J), where J is the share of hits among the cases that are positive or flagged."""
    shares = wilson(*sampled.effective(lambda t: (t.tp, t.pos + t.fp)))
    return shares and (2 * shares[0] / (1 + shares[0]), 2 * shares[1] / (1 + shares[1]))


def average_recall(table: Contingency) -> Value:
    """The mean of the true positive and the true negative rate."""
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


def accuracy_at(table: Contingency, prevalence: Fraction) -> Fraction | None:
    """The accuracy that a table's rates give at another prevalence."""
    shares = table.shares(prevalence)
    return shares[Outcome.TP] + shares[Outcome.TN] if shares else None


def _accuracy_interval(sampled: SampledTable, prevalence: Fraction) -> Interval:
    return sum_of_rates(
        (float(prevalence), *sampled.recall),
        (float(1 - prevalence), *sampled.specificity),
        sampled.error_correlation,
    )


def live_precision(sampled: SampledTable, prevalence: Fraction) -> Interval | None:
    """At a given prevalence only tpr/fpr is uncertain, so Wilson's interval on TP/(TP+FP) would be wrong."""
    return posterior_interval(ratio_of_rates(*sampled.recall, *sampled.fpr), prevalence)


def live_npv(sampled: SampledTable, prevalence: Fraction) -> Interval | None:
    """The interval of the negative predictive value at another prevalence."""
    return posterior_interval(ratio_of_rates(*sampled.specificity, *sampled.miss_rate), 1 - prevalence)


def f1_at(table: Contingency, prevalence: Fraction) -> Fraction | None:
    """The F1 that a table's rates give at another prevalence."""
    shares = table.shares(prevalence)
    if shares is None:
        return None
    return ratio(2 * shares[Outcome.TP], prevalence + shares[Outcome.TP] + shares[Outcome.FP])


MEASURES = (
    _share(
        "recall", "Recall", "tpr = TP / Pos, also called sensitivity", lambda t: (t.tp, t.pos), NO_POSITIVES
    ),
    _share("specificity", "Specificity", "tnr = TN / Neg", lambda t: (t.tn, t.neg), NO_NEGATIVES),
    _share("fpr", "False alarm rate", "fpr = FP / Neg", lambda t: (t.fp, t.neg), NO_NEGATIVES),
    _share("fnr", "Miss rate", "fnr = FN / Pos", lambda t: (t.fn, t.pos), NO_POSITIVES),
    _share(
        "precision",
        "Precision",
        "TP / (TP + FP), also called confidence or positive predictive value",
        lambda t: (t.tp, t.flagged),
        "nobody is flagged",
    ),
    _share(
        "npv",
        "NPV",
        "Negative predictive value = TN / (TN + FN)",
        lambda t: (t.tn, t.passed),
        "everybody is flagged",
    ),
    _share("accuracy", "Accuracy", "(TP + TN) / n", lambda t: (t.tp + t.tn, t.total), NO_CASES),
    _share("error_rate", "Error rate", "(FP + FN) / n", lambda t: (t.fp + t.fn, t.total), NO_CASES),
    Measure(
        "average_recall",
        "Average recall",
        "(tpr + tnr) / 2",
        average_recall,
        ONE_CLASS,
        interval=lambda s: _accuracy_interval(s, Fraction(1, 2)),
    ),
    Measure(
        "f1",
        "F1",
        "2·TP / (2·TP + FP + FN)",
        lambda t: ratio(2 * t.tp, t.pos + t.flagged),
        "there are no positives and nobody is flagged",
        is_share=False,
        interval=_f1_interval,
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
        interval=lambda s: ratio_of_rates(*s.recall, *s.fpr),
    ),
    Measure(
        "negative_likelihood_ratio",
        "Likelihood ratio −",
        "fnr / tnr",
        lambda t: _likelihood_ratio(t, t.fn, t.tn),
        f"everybody is flagged, or {ONE_CLASS}",
        is_share=False,
        interval=lambda s: ratio_of_rates(*s.miss_rate, *s.specificity),
    ),
    Measure("pos", "Positives", "pos = Pos / n", lambda t: ratio(t.pos, t.total), NO_CASES),
    Measure("neg", "Negatives", "neg = Neg / n", lambda t: ratio(t.neg, t.total), NO_CASES),
    Measure(
        "class_ratio", "Class ratio", "Pos / Neg", lambda t: ratio(t.pos, t.neg), NO_NEGATIVES, is_share=False
    ),
)


_PREDICTIVE_VALUES = ("precision", "npv")
_LIVE_FORMS = {
    "precision": ("p·tpr / (p·tpr + (1−p)·fpr)", precision_at, live_precision),
    "npv": ("(1−p)·tnr / ((1−p)·tnr + p·fnr)", npv_at, live_npv),
    "accuracy": ("p·tpr + (1−p)·tnr", accuracy_at, _accuracy_interval),
    "f1": ("2·p·tpr / (p + p·tpr + (1−p)·fpr)", f1_at, None),
}
_FOLLOW_PREVALENCE = (*_LIVE_FORMS, "error_rate", "mcc", "kappa", "pos", "neg", "class_ratio")


def at_prevalence(measure: Measure, prevalence: Fraction) -> Measure | None:
    """A measure as it is in live use. None for one that has no such form."""
    if measure.key not in _LIVE_FORMS:
        return None
    formula, of, interval = _LIVE_FORMS[measure.key]
    is_predictive = measure.key in _PREDICTIVE_VALUES
    return replace(
        measure,
        name=f"{measure.name}, live",
        formula=f"{formula}, at the live prevalence p",
        of=lambda table: of(table, prevalence),
        undefined_when=f"{measure.undefined_when}, or {ONE_CLASS}" if is_predictive else ONE_CLASS,
        interval=(lambda sampled: interval(sampled, prevalence)) if interval else None,
    )


def here_and_live(measure: Measure, prevalence: Fraction | None) -> list[Measure]:
    """Given a live prevalence, a measure that depends on prevalence says in its name which it takes."""
    if not prevalence or measure.key not in _FOLLOW_PREVALENCE:
        return [measure]
    here = replace(measure, name=f"{measure.name}, here")
    live = at_prevalence(measure, prevalence)
    return [here, live] if live else [here]


def in_live_use(measure: Measure, prevalence: Fraction | None) -> Measure:
    """The measure itself, unless it is a predictive value and a live prevalence is given."""
    return here_and_live(measure, prevalence)[-1] if measure.key in _PREDICTIVE_VALUES else measure
