"""The marks on the canvas that stand still during a drag. Each is made once, so none is redrawn."""

from fractions import Fraction
from functools import lru_cache

import numpy as np

from engine.analyses.common import polygons
from engine.analyses.curves.envelopes import EnvelopeFrame
from engine.analyses.curves.frames import NEAR_ORIGIN, Frame, RateFrame, RocFrame, rates_of
from engine.cache import weak_lru_cache
from engine.charts import Area, Dash, Dots, Label, Line, Mark, Viewport
from engine.evaluation.criteria import Bound
from engine.evaluation.curve import Curve, Point
from engine.evaluation.hull import Hull, joint_hull
from engine.evaluation.thinning import whole_outline
from engine.evaluation.uncertainty.bootstrap import Resampled
from engine.evaluation.uncertainty.picks import BAND_RATES
from engine.palette import MODEL_COLOURS, Tone

_MAX_DOTS = 30
_MAX_HULL_CORNERS = 3000
_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")
_TO_AN_END = np.concatenate(([0], np.geomspace(1e-9, 0.02, 40), np.linspace(0.03, 0.5, 20)))
_ALONG_AN_EDGE = np.concatenate((_TO_AN_END, 1 - _TO_AN_END[::-1]))


def dash_of(colour: int) -> Dash:
    """Models past the palette's end are told apart by their line."""
    return _DASHES[colour // MODEL_COLOURS % len(_DASHES)]


@weak_lru_cache(size=2)
def curve_marks(curve: Curve, colour: int, frame: Frame, viewport: Viewport | None) -> tuple[Mark, ...]:
    """A model's line, with dots if it has few points; or its one point."""
    x, y, _ = frame.stops(curve, viewport)
    if frame.shows_as_point(curve):
        return (Dots(f"point {colour}", x[1:2], y[1:2], colour, size=10, symbol="square"),)
    line = Line(f"curve {colour}", *frame.trace(curve, viewport), colour, dash=dash_of(colour))
    return (line, Dots(f"points {colour}", x[1:], y[1:], colour)) if len(x) <= _MAX_DOTS else (line,)


@lru_cache(maxsize=4)
def baselines(frame: Frame) -> tuple[Line, ...]:
    """The frame's baselines, each with a dash of its own."""
    return tuple(
        Line(name, *places, Tone.FAINT, width=1.2, dash=dash)
        for (name, places), dash in zip(frame.baselines().items(), _DASHES, strict=False)
    )


@lru_cache(maxsize=4)
def hull_mark(hulls: tuple[Hull, ...], frame: RateFrame | EnvelopeFrame) -> Line:
    """The joint hull, which over the cost ratio is the envelope of all the models."""
    corners = joint_hull(hulls)
    last = corners[-1]
    drawn = (*corners[: -1 : 1 + len(corners) // _MAX_HULL_CORNERS], last)
    fpr, tpr = np.array([(corner.fp / last.fp, corner.tp / last.tp) for corner in drawn]).T
    places = frame.along(fpr, tpr) if isinstance(frame, RateFrame) else frame.envelope(fpr, tpr, None)[:2]
    return Line("hull", *places, Tone.FAINT, width=6, opacity=0.45)


@weak_lru_cache(size=2)
def band_mark(resampled: Resampled, colour: int, frame: RateFrame) -> Area:
    """The bootstrap's band round a curve."""
    # Precision at no false alarms at all says nothing, so the other frames start one step on.
    shown = slice(0 if isinstance(frame, RocFrame) else 1, None)
    low, high = (end[shown] for end in resampled.band)
    fpr = BAND_RATES[shown]
    return Area("band", *frame.project(np.append(fpr, fpr[::-1]), np.append(low, high[::-1])), colour, 0.13)


@weak_lru_cache(size=2)
def stretch_mark(curve: Curve, first: Point, last: Point, frame: RateFrame) -> Line:
    """A broad stroke along a curve, between two of its points."""
    points = whole_outline(curve)
    flagged = points.tp + points.fp
    between = (flagged > first.table.flagged) & (flagged < last.table.flagged)
    fpr, tpr = (
        np.concatenate(([start], rates[between], [end]))
        for start, rates, end in zip(
            first.table.rates, rates_of(curve, points), last.table.rates, strict=True
        )
    )
    return Line("plateau", *frame.along(fpr, tpr), Tone.HIGHLIGHT, width=12, opacity=0.55)


@lru_cache(maxsize=4)
def region_mark(bounds: tuple[Bound, ...], frame: RateFrame) -> Area:
    """What meets the targets: the unit square of ROC space, cut by each bound, and bent into the frame."""
    zero = Fraction(0)
    one = Fraction(1)
    corners = [(zero, zero), (one, zero), (one, one), (zero, one)]
    for bound in (*bounds, Bound(-one, -one, -Fraction(NEAR_ORIGIN))):
        corners = polygons.cut(corners, bound.across, bound.up, bound.most)
    points = np.array(corners, dtype=np.float64).reshape(-1, 1, 2)
    edges = points + _ALONG_AN_EDGE[:, None] * (np.roll(points, -1, axis=0) - points)
    return Area("region", *frame.project(edges[..., 0].ravel(), edges[..., 1].ravel()), Tone.MUTED, 0.13)


@lru_cache(maxsize=8)
def isometrics(
    frame: RocFrame, positive_weight: float, dash: Dash, *, labels_at_top: bool
) -> tuple[Mark, ...]:
    """The lines on which w·tpr + (1−w)·(1−fpr) is 0.1, 0.2 and so on.

    That is accuracy where w is the share of positives, and average recall where w is ½.
    """
    weight = positive_weight
    marks = list[Mark]()
    for tenths in range(1, 10):
        level = tenths / 10
        fpr = np.clip([(1 - weight - level) / (1 - weight), (1 - level) / (1 - weight)], 0, 1)
        tpr = (level - (1 - weight) * (1 - fpr)) / weight
        x = fpr * frame.width
        y = tpr * frame.height
        key = f"{dash} {tenths}"
        marks.append(Line(key, x, y, Tone.FAINT, width=1, dash=dash))
        if labels_at_top:
            label = Label(
                f"{key} label", x[1], y[1], f"{level}", Tone.MUTED, "above" if fpr[1] < 1 else "right"
            )
        else:
            label = Label(
                f"{key} label", x[0], y[0], f"{level}", Tone.MUTED, "below" if fpr[0] > 0 else "left"
            )
        marks.append(label)
    return tuple(marks)
