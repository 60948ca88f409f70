"""The threshold as a draggable line over a model's scores."""

import math
from dataclasses import replace

from engine.analyses.common import wording
from engine.analyses.decision.score_axis import PADDING, score_axis
from engine.charts import Axis, Handle, LegendEntry, Pointer, Readout, RegionHandle, VLineHandle
from engine.evaluation.curve import Curve, Point
from engine.evaluation.histogram import bulk
from engine.findings import Action, EmptyState, Finding
from engine.formatting import format_number, percent
from engine.gestures import Drag, Gesture, Nudge
from engine.palette import Tone
from engine.project import edits
from engine.project.decision import Decision, OperatingPoint
from engine.project.project import Project

SNAP_PIXELS = 6
NEARLY_AS_CHEAP = "Nearly as cheap"
ALL_HIDDEN = Finding(empty_state=EmptyState("Every model is hidden.", (Action.SHOW_MODELS,)))


def handles(
    project: Project, decision: Decision, current: OperatingPoint
) -> tuple[tuple[Handle, ...], list[LegendEntry]]:
    """The line on the score axis, and behind it the thresholds that cost nearly the least."""
    model = current.candidate
    axis = score_axis(project, model)
    rule = wording.current_rule(project, current)
    line = VLineHandle(
        "threshold",
        "threshold",
        f"{rule}. Drag to move the threshold. The arrow keys do it too.",
        line_at(axis, model.curve, as_typed_point(project, current).threshold),
        Tone.TEXT,
        "right" if model.curve.sign > 0 else "left",
    )
    legend = [legend_entry(project, current)]
    if not (decision.plateau and decision.best and decision.best.candidate == model):
        return (line,), legend
    low, high = sorted(
        line_at(axis, model.curve, end.threshold)
        for end in (decision.plateau.strictest, decision.plateau.loosest)
    )
    return (RegionHandle("plateau", low, high, Tone.HIGHLIGHT), line), [
        *legend,
        LegendEntry(NEARLY_AS_CHEAP, Tone.HIGHLIGHT, "shade"),
    ]


def legend_entry(project: Project, current: OperatingPoint) -> LegendEntry:
    """The threshold's line, with its value."""
    has_value = wording.has_thresholds(current.candidate)
    return LegendEntry(
        "Threshold", Tone.TEXT, "solid", wording.current_threshold_text(project, current) if has_value else ""
    )


def as_typed_point(project: Project, current: OperatingPoint) -> Point:
    """The operating point, at the threshold that the user typed and not at the last score that it flags."""
    typed = wording.typed_threshold(project, current)
    return current.point if typed is None else replace(current.point, threshold=typed)


def respond(project: Project, gesture: Gesture, *, is_on_score_axis: bool = False) -> Project:
    """The project after the threshold's line is dragged or nudged, on the score axis or else a linear one."""
    decision = project.decision
    if decision is None or (current := decision.current) is None:
        return project
    match gesture:
        case Drag():
            model = current.candidate
            axis = score_axis(project, model) if is_on_score_axis else Axis("", *bulk(model.curve))
            point = _point_at(axis, decision, current, gesture.now)
            return edits.show_table(edits.move_to(project, model, point), None)
        case Nudge():
            return edits.raise_threshold(project, gesture.right + gesture.up)
    return project


def readout(axis: Axis, decision: Decision, current: OperatingPoint, pointer: Pointer) -> Readout:
    """What a threshold under the pointer would catch and cost."""
    choice = decision.choice(current.candidate, _point_at(axis, decision, current, pointer))
    table = choice.point.table
    caught, alarms = wording.flagged_counts(table)
    return Readout(
        f"{wording.rule(choice.candidate, choice.point)}: caught {caught}, false alarms {alarms}, "
        f"{percent(table.flagged / table.total)} flagged, cost {format_number(choice.cost)}."
    )


def _point_at(axis: Axis, decision: Decision, current: OperatingPoint, pointer: Pointer) -> Point:
    own_best = decision.best_of(current.candidate)
    return point_under(axis, current.candidate.curve, pointer, own_best.point if own_best else None)


def point_under(axis: Axis, curve: Curve, pointer: Pointer, snaps_to: Point | None) -> Point:
    """The operating point whose line would be drawn nearest to the pointer."""

    def pixels_to(point: Point) -> float:
        return abs(line_at(axis, curve, point.threshold) - pointer.x) / pointer.x_per_pixel

    if snaps_to and pixels_to(snaps_to) <= SNAP_PIXELS / 2:
        return snaps_to
    strict = curve.at(axis.value_at(pointer.x))
    return min((strict, curve.looser(strict) or strict), key=pixels_to)


def line_at(axis: Axis, curve: Curve, threshold: float | None) -> float:
    """Where a threshold is drawn: at the plot's edge if it lies beyond it, or flags nobody."""
    low, high = replace(axis, padding=PADDING - 0.01).limits
    place = curve.sign * math.inf if threshold is None else float(axis.scale.place_of(threshold))
    return min(max(place, low), high)
