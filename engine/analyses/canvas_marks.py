"""The marks on the canvas that stand still during a drag. Each is made once, so none is redrawn."""

from functools import lru_cache

import numpy as np

from engine.analyses.canvas import Frame, has_one_point
from engine.charts import Dash, Dots, Label, Line, Mark, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.hull import Hull, joint_hull
from engine.memo import kept_with_owner
from engine.palette import MODEL_COLOURS, Tone

_MOST_DOTS = 30
_MOST_HULL_CORNERS = 3000
_DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")


def dash_of(colour: int) -> Dash:
    """Models past the palette's end are told apart by their line."""
    return _DASHES[colour // MODEL_COLOURS % len(_DASHES)]


@kept_with_owner(size=2)
def curve_marks(curve: Curve, colour: int, frame: Frame, viewport: Viewport | None) -> tuple[Mark, ...]:
    x, y = frame.places(curve, frame.outline(curve, viewport))
    if has_one_point(curve):
        return (Dots(f"point {colour}", x[1:2], y[1:2], colour, size=10, symbol="square"),)
    line = Line(f"curve {colour}", x, y, colour, dash=dash_of(colour))
    return (line, Dots(f"points {colour}", x, y, colour)) if len(x) <= _MOST_DOTS else (line,)


@lru_cache(maxsize=4)
def diagonal(frame: Frame) -> Line:
    x, y = np.array([[0.0, frame.width], [0.0, frame.height]])
    return Line("chance", x, y, Tone.FAINT, width=1)


@lru_cache(maxsize=4)
def hull_mark(hulls: tuple[Hull, ...], frame: Frame) -> Line:
    corners = joint_hull(hulls)
    last = corners[-1]
    drawn = (*corners[:: 1 + len(corners) // _MOST_HULL_CORNERS], last)
    x, y = np.array(
        [(corner.fp / last.fp * frame.width, corner.tp / last.tp * frame.height) for corner in drawn]
    ).T
    return Line("hull", x, y, Tone.FAINT, width=6, opacity=0.45)


@lru_cache(maxsize=8)
def isometrics(frame: Frame, positive_weight: float, dash: Dash, *, labels_at_top: bool) -> tuple[Mark, ...]:
    """The lines on which w·tpr + (1−w)·(1−fpr) is 0.1, 0.2 and so on.

    That is accuracy where w is the share of positives, and average recall where w is ½.
    """
    weight, marks = positive_weight, list[Mark]()
    for tenths in range(1, 10):
        level = tenths / 10
        fpr = np.clip([(1 - weight - level) / (1 - weight), (1 - level) / (1 - weight)], 0, 1)
        tpr = (level - (1 - weight) * (1 - fpr)) / weight
        x, y, key = fpr * frame.width, tpr * frame.height, f"{dash} {tenths}"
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
