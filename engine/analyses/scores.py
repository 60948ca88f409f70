"""The Scores panel: each class's distribution of scores, with the threshold as a line."""

from functools import partial

import numpy as np

from engine.analyses import wording
from engine.analyses.analysis import Analysis, needs_scores
from engine.analyses.canvas_gestures import SNAP_PIXELS
from engine.charts import Axis, Bars, Chart, LegendEntry, Pointer, Readout, Rule, Scale, Viewport
from engine.evaluation.curve import Curve, Point
from engine.evaluation.histogram import bulk, cases_outside, histogram
from engine.findings import Finding, Need
from engine.formatting import amount, clipped, percent, plural
from engine.gestures import Drag, Gesture, Nudge
from engine.memo import kept_with_owner
from engine.palette import Tone
from engine.project import edits
from engine.project.decision import Choice, Decision
from engine.project.project import Project

THRESHOLD = "threshold"


def analyse(project: Project) -> Finding:
    decision = project.decision
    if decision is None or project.sample is None:
        return needs_scores(project, "to see how each class scores")
    if decision.current is None:
        return Finding(need=Need("Every model is hidden. Show one in the legend of the curves.", ()))
    chart = _chart(project, decision, decision.current, None)
    outside = cases_outside(decision.current.contender.curve, *chart.x.limits)
    notes = (f"Beyond the plot, but counted in every result: {plural(outside, 'case')}.",) if outside else ()
    return Finding(notes=notes, charts=(chart,))


def respond(project: Project, gesture: Gesture) -> Project:
    decision = project.decision
    if decision is None or decision.current is None:
        return project
    model = decision.current.contender
    match gesture:
        case Drag(now=pointer):
            point = _point_at(decision, decision.current, pointer)
            return edits.show_table(edits.move_to(project, model, point), None)
        case Nudge():
            return edits.raise_threshold(project, gesture.right + gesture.up)
    return project


def _point_at(decision: Decision, current: Choice, pointer: Pointer) -> Point:
    """The operating point whose line would be drawn nearest to the pointer."""
    curve = current.contender.curve
    own_best = decision.best_of(current.contender)
    if (
        own_best
        and abs(_line_at(curve, own_best.point.threshold) - pointer.x)
        <= SNAP_PIXELS / 2 * pointer.x_per_pixel
    ):
        return own_best.point
    strict = curve.at(pointer.x)
    near = (strict, curve.looser(strict) or strict)
    return min(near, key=lambda point: abs(_line_at(curve, point.threshold) - pointer.x))


def _x_axis(curve: Curve, label: str = "") -> Axis:
    return Axis(label, *bulk(curve), padding=0.07)


def _line_at(curve: Curve, threshold: float | None) -> float:
    """Where a threshold is drawn: at the plot's edge if it lies beyond it, or flags nobody."""
    low, high = _x_axis(curve).limits
    margin = (high - low) / 100
    return min(max(curve.sign * np.inf if threshold is None else threshold, low + margin), high - margin)


@kept_with_owner(size=3)
def _bars(curve: Curve, colour: int, span: tuple[float, float]) -> tuple[Bars, Bars]:
    bars = histogram(curve, *span)
    return (
        Bars("positives", bars.starts, bars.ends, bars.positives, colour),
        Bars("negatives", bars.starts, bars.ends, -bars.negatives, Tone.FAINT),
    )


def _chart(project: Project, decision: Decision, current: Choice, viewport: Viewport | None) -> Chart:
    model, curve = current.contender, current.contender.curve
    positive, negative = wording.class_names(project.sample)
    if wording.has_thresholds(model):
        meaning = f"{'higher' if curve.sign > 0 else 'lower'} means {positive}"
    else:
        meaning = f"1 where it predicts {positive}"
    x = _x_axis(curve, f"{clipped(model.name)} ({meaning})")
    above, below = _bars(curve, model.colour, viewport.x if viewport else x.limits)
    top, bottom = above.heights.max(initial=0), below.heights.min(initial=0)
    is_typed = project.pick and project.pick.model == model.name and project.pick.threshold is not None
    threshold = project.pick.threshold if project.pick and is_typed else current.point.threshold
    rule = wording.current_rule(project, current)
    line = Rule(
        THRESHOLD,
        "threshold",
        f"{rule}. Drag to move the threshold. The arrow keys do it too.",
        _line_at(curve, threshold),
        Tone.TEXT,
        "right" if curve.sign > 0 else "left",
    )
    return Chart(
        "scores",
        f"Scores of {clipped(model.name)}",
        x,
        Axis("Share of class", float(bottom), float(top or -bottom or 1), Scale.SHARE, zooms=False),
        marks=(above, below),
        handles=(line,),
        legend=(
            LegendEntry(positive, model.colour, "bar", f"{decision.totals.pos:,}"),
            LegendEntry(negative, Tone.FAINT, "bar", f"{decision.totals.neg:,}"),
            LegendEntry(rule, Tone.TEXT, "solid"),
        ),
        hint="Drag the line to move the threshold. The shaded side is flagged.",
        zoomed=partial(_chart, project, decision, current),
        readout=partial(_readout, decision, current),
    )


def _readout(decision: Decision, current: Choice, pointer: Pointer) -> Readout:
    choice = decision.choice(current.contender, _point_at(decision, current, pointer))
    table = choice.point.table
    return Readout(
        f"{wording.rule(choice.contender, choice.point)}: caught {table.tp:,}, false alarms {table.fp:,}, "
        f"{percent(table.flagged / table.total)} flagged, cost {amount(choice.cost)}."
    )


ANALYSIS = Analysis("scores", "Scores", analyse, respond)
