"""The threshold as a draggable line over a model's scores."""

import math

from engine.analyses.common import wording
from engine.charts import Axis, Handle, LegendEntry, Pointer, Readout, RegionHandle, VLineHandle
from engine.evaluation.curve import Curve, Point
from engine.evaluation.histogram import bulk
from engine.findings import Action, EmptyState, Finding
from engine.formatting import format_number, percent, truncate
from engine.gestures import Drag, Gesture, Nudge
from engine.palette import Tone
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project

SNAP_PIXELS = 6
NEARLY_AS_CHEAP = "Nearly as cheap"
ALL_HIDDEN = Finding(empty_state=EmptyState("Every model is hidden.", (Action.SHOW_MODELS,)))

_PADDING = 0.07


def score_axis(project: Project, model: Candidate) -> Axis:
    """An axis over the bulk of a model's scores, which says which way is positive."""
    positive, _ = wording.class_names(project.evaluation_set)
    meaning = f"{'higher' if model.curve.sign > 0 else 'lower'} means {positive}"
    meaning = meaning if wording.has_thresholds(model) else f"1 where it predicts {positive}"
    return Axis(f"{truncate(model.name)} ({meaning})", *bulk(model.curve), padding=_PADDING)


def handles(
    project: Project, decision: Decision, current: OperatingPoint
) -> tuple[tuple[Handle, ...], list[LegendEntry]]:
    """The line, and behind it the thresholds that cost nearly the least."""
    model = current.candidate
    manual = project.manual_threshold
    rule = wording.current_rule(project, current)
    is_typed = manual and manual.model == model.name and manual.threshold is not None
    line = VLineHandle(
        "threshold",
        "threshold",
        f"{rule}. Drag to move the threshold. The arrow keys do it too.",
        _line_at(model.curve, manual.threshold if manual and is_typed else current.point.threshold),
        Tone.TEXT,
        "right" if model.curve.sign > 0 else "left",
    )
    legend = [LegendEntry(rule, Tone.TEXT, "solid")]
    if not (decision.plateau and decision.best and decision.best.candidate == model):
        return (line,), legend
    ends = (
        _line_at(model.curve, end.threshold) for end in (decision.plateau.strictest, decision.plateau.loosest)
    )
    low, high = sorted(ends)
    return (RegionHandle("plateau", low, high, Tone.HIGHLIGHT), line), [
        *legend,
        LegendEntry(NEARLY_AS_CHEAP, Tone.HIGHLIGHT, "shade"),
    ]


def respond(project: Project, gesture: Gesture) -> Project:
    """The project after the threshold's line is dragged, nudged or clicked."""
    decision = project.decision
    if decision is None or decision.current is None:
        return project
    match gesture:
        case Drag():
            point = _point_at(decision, decision.current, gesture.now)
            return edits.show_table(edits.move_to(project, decision.current.candidate, point), None)
        case Nudge():
            return edits.raise_threshold(project, gesture.right + gesture.up)
    return project


def readout(decision: Decision, current: OperatingPoint, pointer: Pointer) -> Readout:
    """What a threshold under the pointer would catch and cost."""
    choice = decision.choice(current.candidate, _point_at(decision, current, pointer))
    table = choice.point.table
    caught, alarms = wording.flagged_counts(table)
    return Readout(
        f"{wording.rule(choice.candidate, choice.point)}: caught {caught}, false alarms {alarms}, "
        f"{percent(table.flagged / table.total)} flagged, cost {format_number(choice.cost)}."
    )


def _point_at(decision: Decision, current: OperatingPoint, pointer: Pointer) -> Point:
    """The operating point whose line would be drawn nearest to the pointer."""
    curve = current.candidate.curve
    own_best = decision.best_of(current.candidate)

    def pixels_to(point: Point) -> float:
        return abs(_line_at(curve, point.threshold) - pointer.x) / pointer.x_per_pixel

    if own_best and pixels_to(own_best.point) <= SNAP_PIXELS / 2:
        return own_best.point
    strict = curve.at(pointer.x)
    return min((strict, curve.looser(strict) or strict), key=pixels_to)


def _line_at(curve: Curve, threshold: float | None) -> float:
    """Where a threshold is drawn: at the plot's edge if it lies beyond it, or flags nobody."""
    low, high = Axis("", *bulk(curve), padding=_PADDING - 0.01).limits
    return min(max(curve.sign * math.inf if threshold is None else threshold, low), high)
