"""A model's confidence: whether it holds, what abstaining would gain, and where it is sure and wrong."""

from dataclasses import replace
from functools import partial

import numpy as np

from engine.analyses.multiclass.selection import ConfidentMistakes, confusion_name
from engine.charts import Axis, Bars, Chart, Dots, Line, Mark, Pointer, PointHandle, Readout, Scale
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Classifier
from engine.evaluation.class_confidence import BINS, Selective, confidence_bins
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import Real, format_number, percent, plural, truncate
from engine.palette import Tone
from engine.project.models.class_comparison import ClassComparison
from engine.project.models.class_confidence import Confidence, ConfidenceBin, confidence_of, top_k_of
from engine.project.settings.rows import RowSelection

MISTAKES = "confident mistakes"
TOP_K = "top k"

_ANSWERED = 0.8
_MAX_SHARE_HEIGHT = 0.25
_MATTERS_FROM = 0.02
"""A smaller gap between confidence and accuracy is not worth a headline, however sure."""


def top_k_figure(comparison: ClassComparison, model: Classifier) -> KeyFigure | None:
    """Top-2 accuracy for a few classes, top-3 for more and top-5 for very many."""
    size = len(comparison.multiclass_set.classes)
    k = 2 if size < 8 else 3 if size < 30 else 5
    rates = top_k_of(comparison.judged, model)
    hint = f"The share of cases whose actual class is among the {k} with the highest scores"
    return KeyFigure(percent(rates[k - 1]), f"top-{k} accuracy", hint=hint) if len(rates) >= k else None


def top_k_tables(comparison: ClassComparison, model: Classifier) -> list[Table]:
    """The table of top-k accuracies, if there is more than one."""
    rows = [
        [Cell(f"Top {k}"), replace(number_cell(rate, percent), bar=rate)]
        for k, rate in enumerate(top_k_of(comparison.judged, model), start=1)
    ]
    headers = [Header("The actual class is in the"), Header("Cases", True)]
    return [Table.of(TOP_K, "Top-k accuracy", headers, rows)] if len(rows) > 1 else []


def why_infinite(comparison: ClassComparison, model: Classifier, dataset: Dataset) -> str:
    """A sentence on the cause of an infinite log loss. Empty if it is finite."""
    confidence = confidence_of(comparison.judged, model)
    if confidence is None or not confidence.ruled_out:
        return ""
    return (
        f"The log loss of {truncate(model.name)} is infinite: it gives the actual class a probability of "
        f"exactly 0 in {plural(confidence.ruled_out, 'row')} "
        f"(first on {dataset.place(confidence.first_ruled_out)})."
    )


def present_confidence(comparison: ClassComparison, model: Classifier, confidence: Confidence) -> Finding:
    """The reliability diagram, and the accuracy against the share answered."""
    name = truncate(model.name)
    colour = comparison.multiclass_set.models.index(model)
    accuracy = comparison.accuracy(model.name)
    low, high = accuracy.interval or (0, 1)
    figures = f"its mean confidence is {percent(confidence.mean)}, and its accuracy {percent(accuracy.value)}"
    headline = f"{name} is about as confident as it is right: {figures}."
    if abs(confidence.mean - accuracy.value) >= _MATTERS_FROM:
        kind = "overconfident" if confidence.mean > accuracy.value else "underconfident"
        headline = f"{name} {'may be' if low <= confidence.mean <= high else 'is'} {kind}: {figures}."
    selective = confidence.selective
    place = selective.place_of(_ANSWERED)
    surest = percent(selective.accuracies[place])
    return Finding(
        headline,
        subhead=f"Answering only its most confident {_ANSWERED:.0%} of cases, it is right on {surest}.",
        key_figures=(
            KeyFigure(
                percent(confidence.mean), "mean confidence", "", "The probability of the predicted class"
            ),
            KeyFigure(
                percent(confidence.calibration_error),
                "calibration error",
                "ECE",
                f"The mean gap between confidence and accuracy, over {BINS} bins of equal width",
            ),
            KeyFigure(surest, "accuracy", f"surest {_ANSWERED:.0%}", "If the least confident are passed on"),
            KeyFigure(
                format_number(comparison.plain[model.name].errors[1]),
                "log loss",
                hint="The mean of −ln p(actual class)",
            ),
        ),
        charts=(_reliability(name, colour, confidence), _answered(name, colour, selective)),
    )


def present_mistakes(
    comparison: ClassComparison,
    model: Classifier,
    confidence: Confidence,
    dataset: Dataset,
    selection: RowSelection | None,
) -> Finding:
    """The rows that it gets wrong with most confidence."""
    name = truncate(model.name)
    classes = comparison.multiclass_set.classes
    if not len(confidence.mistakes) or (scores := model.scores) is None:
        return Finding(f"{name} ranks no wrong class above the actual one.")

    def names(row: int) -> tuple[str, str]:
        actual = classes[comparison.multiclass_set.truth[row]]
        return actual, " or ".join(classes[each] for each in model.choices.at(row))

    def probabilities(row: int) -> tuple[float, float]:
        return scores[model.choices.at(row)[0]][row], scores[comparison.multiclass_set.truth[row]][row]

    def sentence(row: int) -> str:
        sure = _probability(probabilities(row)[0])
        return f"{confusion_name(*names(row))} with {sure} confidence, on {dataset.place(row)}"

    shown: list[int] = confidence.mistakes.tolist()

    def cell(place: int, column: int) -> Cell:
        row = shown[place]
        if column == 0:
            action = ConfidentMistakes(row)
            return Cell(
                str(dataset.places[row]),
                hint="Click to see the row.",
                strong=action == selection,
                action=action,
            )
        if column < 3:
            return Cell(names(row)[column - 1])
        return number_cell(probabilities(row)[column - 3], _probability)

    headers = (
        Header("Line"),
        Header("Actual"),
        Header("Predicted"),
        Header("Confidence", True, "The probability of the predicted class"),
        Header("P(actual)", True, "The probability that it gave the actual class"),
    )
    table = Table(
        MISTAKES,
        "Most confident mistakes",
        headers,
        len(shown),
        cell,
        sentence_of=lambda place: f"{name} has {sentence(shown[place])}.",
    )
    return Finding(
        f"The most confident mistake of {name}: {sentence(shown[0])}.",
        subhead="Confident mistakes are often wrong labels. Click one to see its row.",
        tables=(table,),
    )


def _probability(value: Real) -> str:
    return "< 0.01%" if 0 < value < 1e-4 else "> 99.99%" if 0.9999 < value < 1 else percent(value)


def _reliability(name: str, colour: int, confidence: Confidence) -> Chart:
    bins = confidence.bins
    x = np.array([each.confidence for each in bins])
    y = np.array([each.accuracy.value for each in bins])
    shares = np.array([each.share for each in bins])
    starts = confidence_bins(x) / BINS
    whiskers: list[Mark] = [
        Line(f"interval {place}", np.full(2, x[place]), np.clip(interval, 0, 1), colour, 1.2, opacity=0.6)
        for place, each in enumerate(bins)
        if (interval := each.accuracy.interval)
    ]
    ends = np.array([0.0, 1.0])
    return Chart(
        "reliability of confidence",
        f"Reliability diagram of {name}",
        Axis("Confidence", 0, 1, Scale.SHARE, padding=0.03),
        Axis("Accuracy", 0, 1, Scale.SHARE, padding=0.03),
        (
            Bars(
                "cases", starts, starts + 1 / BINS, _MAX_SHARE_HEIGHT * shares / shares.max(), Tone.FAINT, 0.4
            ),
            Line("diagonal", ends, ends, Tone.MUTED, 1, "dashed"),
            *whiskers,
            Line("line", x, y, colour),
            Dots("bins", x, y, colour, 8),
        ),
        hint="Below the diagonal is overconfident. Bars show the cases.",
        readout=partial(_bin_readout, bins, colour),
        caption=(
            f"How often {name} is right at each level of confidence, with 95% intervals: points below the "
            "diagonal are overconfident, and the grey bars show where the cases lie."
        ),
    )


def _bin_readout(bins: tuple[ConfidenceBin, ...], colour: int, pointer: Pointer) -> Readout:
    own = min(bins, key=lambda each: abs(each.confidence - pointer.x))
    return Readout(
        f"{plural(own.cases, 'case')}: confidence {percent(own.confidence)}, "
        f"accuracy {percent(own.accuracy.value)}",
        PointHandle("bin", "", "", own.confidence, own.accuracy.value, colour, hollow=True),
    )


def _answered(name: str, colour: int, selective: Selective) -> Chart:
    half = selective.accuracies[selective.place_of(0.5)]
    return Chart(
        "share answered",
        f"Accuracy of {name} against the share answered",
        Axis("Share answered, most confident first", 0, 1, Scale.SHARE, padding=0.03),
        Axis("Accuracy on those", max(min(selective.accuracies.min(), 0.99) - 0.01, 0), 1, Scale.SHARE),
        (Line("accuracy", selective.shares, selective.accuracies, colour),),
        hint="Point at the curve for its confidence threshold.",
        readout=partial(_answered_readout, selective, colour),
        caption=(
            f"If {name} passes on the cases that it is least sure of, it is right on {percent(half)} of its "
            f"surer half, against {percent(selective.accuracies[-1])} of all."
        ),
    )


def _answered_readout(selective: Selective, colour: int, pointer: Pointer) -> Readout:
    place = selective.place_of(pointer.x)
    share = float(selective.shares[place])
    accuracy = float(selective.accuracies[place])
    least = _probability(selective.least_confidences[place])
    return Readout(
        f"{percent(share)} answered, down to a confidence of {least}: {percent(accuracy)} right",
        PointHandle("share", "", "", share, accuracy, colour, hollow=True),
    )
