"""The Python interface: one function for each command, with its options as keywords.

The data is a path, a pandas or Polars data frame, or an Arrow table. In place of a column's name, a label or
a model may be an array. What is not named is taken as the import dialog would suggest it. A number may also
be given as the text that the command line takes, such as `"2%"` or `"1 in 50"`. Bad input raises `Refusal`.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Unpack

from engine.commands.keywords import ReadingKeywords, TableKeywords, Values
from engine.commands.running import run_command
from engine.refusal import Refusal

if TYPE_CHECKING:
    from engine.commands.result import Result
    from engine.commands.results.classes import ClassEvaluation
    from engine.commands.results.clustering import Clustering
    from engine.commands.results.evaluation import Evaluation, RuleCheck
    from engine.commands.results.regression import Regression
    from engine.commands.results.rows import Info, ScoredRows
    from engine.commands.results.rules import AssociationRules
    from engine.commands.results.subgroups import ErrorSubgroups, Subgroups
    from engine.commands.results.training import TrainedClassEvaluation, TrainedEvaluation

__all__ = [
    "Refusal",
    "check",
    "classes",
    "cluster",
    "evaluate",
    "failures",
    "info",
    "regress",
    "report",
    "rules",
    "score",
    "show",
    "subgroups",
    "train",
]

File = str | PathLike[str]
Frame = Any
"""A pandas or Polars data frame, or an Arrow table."""
Number = float | Fraction | str
Whole = int | str
Names = str | Sequence[str]
ClassName = str | int | bool
ReportKind = Literal["summary", "standard", "full"]
Models: TypeAlias = "Names | Mapping[Any, Values] | Values | Frame"
"""Columns' names, an array, or an array for each name."""


def info(data: File | Frame, **reading: Unpack[ReadingKeywords]) -> "Info":
    """Shows how the data is read, and sums up each column."""
    return run_command("info", locals())


def evaluate(
    data: File | Frame = None,
    *,
    label: "Values | None" = None,
    scores: Models = (),
    positive: ClassName | None = None,
    lower_is_positive: Names = (),
    predicted: Names = (),
    confidence_of: Mapping[str, str] | Names = (),
    rest_negative: bool = False,
    scores_are: Mapping[str, str] | Names = (),
    boundaries: Mapping[str, Number] | Names = (),
    cost_fn: Number | None = None,
    cost_fp: Number | None = None,
    prevalence: Number | None = None,
    threshold: Number | None = None,
    min_recall: Number | None = None,
    min_precision: Number | None = None,
    max_fpr: Number | None = None,
    max_flagged: Number | None = None,
    confidence: Number | None = 0.95,
    choose: Literal["cost", "youden", "f1"] | None = None,
    resamples: Whole | None = None,
    partial_auc: tuple[Number, Number] | None = None,
    volume: Whole | None = None,
    currency: str | None = None,
    cost_review: Number | None = None,
    max_reviewed: Number | None = None,
    current: Mapping[str, Number] | str | None = None,
    by: Sequence[Names] = (),
    period: Literal["day", "week", "month", "quarter", "year"] | None = None,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "Evaluation":
    """Compares models on the same rows, and recommends the cheapest model and threshold.

    `label` names the column of true classes, and `scores` a column for each model. `cost_fn` and `cost_fp`
    are the costs of a miss and of a false alarm, each a number or a column, and `prevalence` is the share of
    live cases that are positive. `by` names columns of segments, where a pair is crossed.
    """
    return run_command("evaluate", locals())


def train(
    data: File | Frame,
    *,
    label: "Values | None" = None,
    learners: Names,
    positive: ClassName | None = None,
    features: Names = (),
    drop: Names = (),
    set: Mapping[str, Number] | Names = (),
    folds: Whole | None = None,
    test: File | Frame | None = None,
    recalibrate: Names = (),
    importances: bool = False,
    codes: File | Sequence[File] = (),
    decode: str | None = None,
    costs: File | None = None,
    scores: Names = (),
    lower_is_positive: Names = (),
    predicted: Names = (),
    confidence_of: Mapping[str, str] | Names = (),
    rest_negative: bool = False,
    scores_are: Mapping[str, str] | Names = (),
    boundaries: Mapping[str, Number] | Names = (),
    cost_fn: Number | None = None,
    cost_fp: Number | None = None,
    prevalence: Number | None = None,
    threshold: Number | None = None,
    min_recall: Number | None = None,
    min_precision: Number | None = None,
    max_fpr: Number | None = None,
    max_flagged: Number | None = None,
    confidence: Number | None = 0.95,
    choose: Literal["cost", "youden", "f1"] | None = None,
    resamples: Whole | None = None,
    partial_auc: tuple[Number, Number] | None = None,
    volume: Whole | None = None,
    currency: str | None = None,
    cost_review: Number | None = None,
    max_reviewed: Number | None = None,
    current: Mapping[str, Number] | str | None = None,
    by: Sequence[Names] = (),
    period: Literal["day", "week", "month", "quarter", "year"] | None = None,
    seed: Whole | None = None,
    out: File | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "TrainedEvaluation | TrainedClassEvaluation":
    """Trains models out of fold, and judges them as `evaluate` does or, with many classes, as `classes` does.

    `set` gives hyperparameters, as in `{"tree.leaf": 20}`.
    """
    return run_command("train", locals())


def classes(
    data: File | Frame = None,
    *,
    label: "Values | None" = None,
    predicted: Models = (),
    probabilities: Models = (),
    class_scores: Models = (),
    costs: File | None = None,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "ClassEvaluation":
    """Judges a model of any number of classes: its contingency table, its measures and its Bayes rule.

    Give one of `predicted`, `probabilities` and `class_scores`. The last two map each class to its column,
    or are a matrix with a column for each class.
    """
    return run_command("classes", locals())


def rules(
    data: File | Frame,
    *,
    lines: bool = False,
    basket: str | None = None,
    item: str | None = None,
    quantity: str | None = None,
    quantities: bool = False,
    plain: bool = False,
    exclude: Names = (),
    for_item: str | None = None,
    group: str | None = None,
    min_support: Number | None = None,
    min_count: Whole | None = None,
    min_confidence: Number | None = None,
    max_length: Whole | None = None,
    all: bool = False,
    seed: Whole | None = None,
    out: File | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **reading: Unpack[ReadingKeywords],
) -> "AssociationRules":
    """Finds association rules. The baskets' shape is found from the data, unless it is given."""
    return run_command("rules", locals())


def subgroups(
    data: File | Frame,
    *,
    label: "Values | None" = None,
    positive: ClassName | None = None,
    direction: Literal["higher", "lower", "both"] = "both",
    measure: Literal["wracc", "average-recall", "chi-squared", "precision"] = "wracc",
    features: Names = (),
    drop: Names = (),
    depth: Whole | None = None,
    top: Whole | None = None,
    all: bool = False,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "Subgroups":
    """Finds conditions under which a class, or the mean of a number, stands out."""
    return run_command("subgroups", locals())


def failures(
    data: File | Frame,
    *,
    label: "Values | None" = None,
    scores: Models = (),
    threshold: Number,
    positive: ClassName | None = None,
    lower_is_positive: Names = (),
    predicted: Names = (),
    confidence_of: Mapping[str, str] | Names = (),
    rest_negative: bool = False,
    scores_are: Mapping[str, str] | Names = (),
    boundaries: Mapping[str, Number] | Names = (),
    features: Names = (),
    drop: Names = (),
    depth: Whole | None = None,
    top: Whole | None = None,
    all: bool = False,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "ErrorSubgroups":
    """Finds where one model misses more, or raises more false alarms, than chance would give."""
    return run_command("failures", locals())


def regress(
    data: File | Frame = None,
    *,
    target: "Values | None" = None,
    features: Names = (),
    predicted: Models = (),
    at: Number | Sequence[Number | Sequence[Number]] = (),
    degree: Whole | None = None,
    powers: Mapping[str, int | Sequence[int]] | Names = (),
    steps: Whole | None = None,
    neighbours: Whole | None = None,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "Regression":
    """Fits a number from other columns or judges predictions of it, on rows that the fit has not seen.

    Each entry of `at` is a place to predict at: a value, or one for each feature.
    """
    return run_command("regress", locals())


def cluster(
    data: File | Frame,
    *,
    k: Whole,
    features: Names = (),
    drop: Names = (),
    no_scale: bool = False,
    linkage: Literal["ward", "average", "complete", "single"] | None = None,
    try_k: bool = False,
    label: str | None = None,
    assign: File | Frame | None = None,
    seed: Whole | None = None,
    out: File | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **of_table: Unpack[TableKeywords],
) -> "Clustering":
    """Groups the rows by k-means or, with a `linkage`, by a hierarchy."""
    return run_command("cluster", locals())


def score(
    project: File,
    data: File | Frame,
    *,
    model: str | None = None,
    out: File | None = None,
    **reading: Unpack[ReadingKeywords],
) -> "ScoredRows":
    """Applies a saved project's current model and threshold, or another `model` at its best, to new rows."""
    return run_command("score", locals())


def report(
    project: File,
    *,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
) -> "Result":
    """Gives a saved project's result. `report` also writes its report."""
    return run_command("report", locals())


def check(
    project: File,
    data: File | Frame,
    *,
    seed: Whole | None = None,
    report: File | None = None,
    report_kind: ReportKind | None = None,
    **reading: Unpack[ReadingKeywords],
) -> "RuleCheck":
    """Judges a saved project's rule, unchanged, on new rows, beside what was expected of it."""
    return run_command("check", locals())


def show(what: "Result | File | Frame") -> None:
    """Opens the window on a result, a data frame or a file, in a process of its own."""
    from engine.commands import showing

    showing.show(what)
