"""The reliability diagram: what happened against what was predicted."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from engine.cache import weak_lru_cache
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
from engine.evaluation.calibration import Band, Bins, Steps, consistency_band, isotonic, quantile_bins
from engine.evaluation.curve import Curve
from engine.evaluation.score_scales import ScoreScale
from engine.formatting import percent, plural, truncate
from engine.palette import Tone
from engine.progress import Progress
from engine.project.candidates import Candidate

_BARS = 40
_TALLEST_BAR = 0.18
_MAX_DOTS = 40
_DIAGONAL = Line("diagonal", np.array([0.0, 1.0]), np.array([0.0, 1.0]), Tone.FAINT, width=1.2)


@dataclass(frozen=True, eq=False)
class Reliability:
    """What happened at each predicted probability, and what a calibrated model could show by chance."""

    scale: ScoreScale
    observed: Steps | Bins
    band: Band
    unit: float
    """The mass of one case."""


@weak_lru_cache(size=2)
def reliability_of(
    curve: Curve, scale: ScoreScale, bins: int | None, seed: int, *, progress: Progress
) -> Reliability:
    """The reliability of a model in so many bins or, with None, by the isotonic fit."""
    observed = isotonic(curve) if bins is None else quantile_bins(curve, scale, bins)
    return Reliability(
        scale, observed, consistency_band(curve, scale, bins, seed, progress=progress), curve.unit
    )


def diagram(
    model: Candidate,
    found: Reliability,
    positive: str,
    lines: tuple[Handle, ...],
    legend: tuple[LegendEntry, ...],
) -> Chart:
    """The reliability diagram, with the thresholds' lines and their legend."""
    method = "isotonic" if isinstance(found.observed, Steps) else "binned"
    return Chart(
        f"reliability {method}",
        f"Reliability of {truncate(model.name)}, {method}",
        Axis(f"Predicted risk of {positive}", 0, 1, Scale.SHARE, padding=0.03),
        Axis("Observed share", 0, 1, Scale.SHARE, padding=0.03),
        marks=_marks(model.curve, model.colour, found),
        handles=lines,
        legend=(
            LegendEntry(model.name, model.colour, "solid"),
            LegendEntry("If calibrated", Tone.MUTED, "shade"),
            LegendEntry("Cases", model.colour, "shade"),
            *legend,
        ),
        hint="A calibrated model stays mostly within the 95% band.",
        readout=partial(_readout, found),
    )


@weak_lru_cache(size=2)
def _marks(curve: Curve, colour: int, found: Reliability) -> tuple[Mark, ...]:
    scale = found.scale
    if isinstance(found.observed, Steps):
        steps = found.observed
        x = scale.probabilities(np.column_stack((steps.lowest, steps.highest)).ravel())
        y = np.repeat(steps.rates, 2)
        has_dots = len(np.unique(x)) <= _MAX_DOTS and bool(np.all(steps.lowest == steps.highest))
    else:
        bins = found.observed
        x = bins.predicted
        y = bins.observed
        has_dots = True
    band = found.band
    across = band.predicted if len(band.predicted) > 1 else band.predicted + np.array([-0.01, 0.01])
    low, high = (np.broadcast_to(each, across.shape) for each in (band.low, band.high))
    return (
        _histogram(curve, scale, colour),
        Area("band", np.append(across, across[::-1]), np.append(low, high[::-1]), Tone.MUTED, 0.16),
        _DIAGONAL,
        Line("observed", x, y, colour),
        *([Dots("points", x, y, colour, 7)] if has_dots else []),
    )


def _histogram(curve: Curve, scale: ScoreScale, colour: int) -> Bars:
    edges = np.arange(_BARS + 1) / _BARS
    cuts = np.array([-np.inf, *map(scale.held_at_probability, edges[1:-1]), np.inf])
    cases = -np.diff(curve.positives.at_least(cuts) + curve.negatives.at_least(cuts))
    return Bars("predictions", edges[:-1], edges[1:], _TALLEST_BAR * cases / cases.max(), colour, 0.3)


def _readout(found: Reliability, pointer: Pointer) -> Readout:
    scale = found.scale
    if isinstance(found.observed, Steps):
        steps = found.observed
        place = int(steps.places(np.array([scale.held_at_probability(pointer.x)]))[0])
        ends = scale.probabilities(np.array([steps.lowest[place], steps.highest[place]]))
        predicted = " to ".join(dict.fromkeys(map(percent, ends)))
        cases = steps.cases
        observed = steps.rates
    else:
        bins = found.observed
        place = int(np.abs(bins.predicted - pointer.x).argmin())
        predicted = f"{percent(bins.predicted[place])} on average"
        cases = bins.cases
        observed = bins.observed
    size = plural(math.ceil(cases[place] / found.unit), "case")
    return Readout(f"Predicted {predicted}: {percent(observed[place])} of {size}.")
