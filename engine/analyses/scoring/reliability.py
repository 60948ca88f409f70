"""The reliability diagram: what happened against what was predicted."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.cache import kept_with_owner
from engine.charts import (
    Area,
    Axis,
    Bars,
    Chart,
    Dots,
    Handle,
    LegendEntry,
    Line,
    Mark,
    Pointer,
    Readout,
    Scale,
)
from engine.evaluation.calibration import consistency_band, isotonic, quantile_bins
from engine.evaluation.curve import Curve
from engine.evaluation.score_scales import Meaning
from engine.formatting import clipped, percent, plural
from engine.palette import Tone
from engine.project.decision import Contender

_BARS = 40
_TALLEST_BAR = 0.18
_MOST_DOTS = 40
_DIAGONAL = Line("diagonal", np.array([0.0, 1.0]), np.array([0.0, 1.0]), Tone.FAINT, width=1.2)


@dataclass(frozen=True)
class Style:
    meaning: Meaning
    bins: int | None
    """None for the isotonic fit."""
    seed: int


def diagram(
    model: Contender, style: Style, positive: str, lines: tuple[Handle, ...], legend: tuple[LegendEntry, ...]
) -> Chart:
    method = "isotonic" if style.bins is None else "binned"
    return Chart(
        f"reliability {method}",
        f"Reliability of {clipped(model.name)}, {method}",
        Axis(f"Predicted probability of {positive}", 0, 1, Scale.SHARE, padding=0.03),
        Axis("Observed share", 0, 1, Scale.SHARE, padding=0.03),
        marks=_marks(model.curve, model.colour, style),
        handles=lines,
        legend=(
            LegendEntry(model.name, model.colour, "solid"),
            LegendEntry("If calibrated, 95%", Tone.MUTED, "shade"),
            LegendEntry("Predictions", model.colour, "shade"),
            *legend,
        ),
        aspect=1,
        hint="A calibrated model stays mostly within the band.",
        readout=partial(_readout, model.curve, style),
    )


@kept_with_owner(size=2)
def _marks(curve: Curve, colour: int, style: Style) -> tuple[Mark, ...]:
    meaning = style.meaning
    if style.bins is None:
        steps = isotonic(curve)
        x = meaning.probabilities(np.column_stack((steps.lowest, steps.highest)).ravel())
        y = np.repeat(steps.rates, 2)
        has_dots = len(np.unique(x)) <= _MOST_DOTS and bool(np.all(steps.lowest == steps.highest))
    else:
        bins = quantile_bins(curve, meaning, style.bins)
        x, y, has_dots = bins.predicted, bins.observed, True
    band = consistency_band(curve, meaning, style.bins, style.seed)
    across = band.predicted if len(band.predicted) > 1 else band.predicted + np.array([-0.01, 0.01])
    low, high = (np.broadcast_to(each, across.shape) for each in (band.low, band.high))
    return (
        _histogram(curve, meaning, colour),
        Area("band", np.append(across, across[::-1]), np.append(low, high[::-1]), Tone.MUTED, 0.16),
        _DIAGONAL,
        Line("observed", x, y, colour),
        *([Dots("points", x, y, colour, 7)] if has_dots else []),
    )


def _histogram(curve: Curve, meaning: Meaning, colour: int) -> Bars:
    edges = np.arange(_BARS + 1) / _BARS
    cuts = np.array([-np.inf, *map(meaning.held_at_probability, edges[1:-1]), np.inf])
    cases = -np.diff(curve.positives.at_least(cuts) + curve.negatives.at_least(cuts))
    return Bars("predictions", edges[:-1], edges[1:], _TALLEST_BAR * cases / cases.max(), colour, 0.3)


def _readout(curve: Curve, style: Style, pointer: Pointer) -> Readout:
    meaning = style.meaning
    if style.bins is None:
        steps = isotonic(curve)
        place = int(steps.places(np.array([meaning.held_at_probability(pointer.x)]))[0])
        ends = meaning.probabilities(np.array([steps.lowest[place], steps.highest[place]]))
        predicted, cases, observed = " to ".join(dict.fromkeys(map(percent, ends))), steps.cases, steps.rates
    else:
        bins = quantile_bins(curve, meaning, style.bins)
        place = int(np.abs(bins.predicted - pointer.x).argmin())
        predicted, cases, observed = f"{percent(bins.predicted[place])} on average", bins.cases, bins.observed
    return Readout(
        f"Predicted {predicted}: {percent(observed[place])} of {plural(int(cases[place]), 'case')}."
    )
