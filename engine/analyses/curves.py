"""The Curves panel: coverage and ROC space, with the cost isometric resting on the hull."""

import math
from functools import partial

from engine.analyses import canvas, canvas_marks, wording
from engine.analyses.analysis import Analysis, needs_scores
from engine.analyses.canvas import Frame
from engine.analyses.canvas_gestures import respond
from engine.charts import Chart, Handle, Knob, LegendEntry, Lever, Mark, Pointer, Readout, Viewport
from engine.evaluation.contingency import Contingency
from engine.findings import Finding, Need, Offer
from engine.formatting import amount, clipped, fixed, listed, percent
from engine.palette import Tone
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings import Space

_HINT = "Turn the cost line by a grip, slide it, or drag the point. Scroll to zoom."
_HOVER_PIXELS = 10

Layer = tuple[list[Mark], list[Handle], list[LegendEntry]]


def analyse(project: Project) -> Finding:
    decision = project.decision
    if decision is None:
        return needs_scores(project, "to see its place in ROC space", or_table=True)
    if not decision.totals.has_both_classes:
        text = "A curve needs cases of both classes, and these rows hold only one."
        return Finding(need=Need(text, (Offer.CHOOSE_COLUMNS, Offer.OPEN_FILE)))
    frame = Frame.of(project.canvas.space, decision.totals)
    return Finding(notes=tuple(_notes(decision, frame)), charts=(_chart(project, decision, frame, None),))


def _chart(project: Project, decision: Decision, frame: Frame, viewport: Viewport | None) -> Chart:
    guides, _, guide_legend = _guides(project, decision, frame)
    curves, _, curve_legend = _curves(decision, frame, viewport)
    _, levers, lever_legend = _cost_lines(project, decision, frame)
    _, tables, table_legend = _typed_tables(decision, frame)
    _, points, point_legend = _points(project, decision, frame)
    return Chart(
        "curves",
        "ROC curves" if frame.space is Space.ROC else "Coverage curves",
        *frame.axes(*wording.class_names(project.sample)),
        marks=(*guides, *curves),
        handles=(*levers, *tables, *points),
        legend=(*curve_legend, *table_legend, *guide_legend, *lever_legend, *point_legend),
        aspect=frame.aspect,
        hint=_HINT,
        zoomed=partial(_chart, project, decision, frame),
        readout=partial(_readout, decision, frame),
    )


def _guides(project: Project, decision: Decision, frame: Frame) -> Layer:
    shown, totals = project.canvas, decision.totals
    marks: list[Mark] = [canvas_marks.diagonal(frame)]
    if shown.accuracy_lines:
        marks += canvas_marks.isometrics(frame, totals.pos / totals.total, "dashed", labels_at_top=True)
    if shown.average_recall_lines:
        marks += canvas_marks.isometrics(frame, 0.5, "dotted", labels_at_top=False)
    if shown.hull and decision.rivals:
        marks.append(canvas_marks.hull_mark(tuple(rival.curve.hull for rival in decision.rivals), frame))
    legend = [
        LegendEntry("Convex hull", Tone.FAINT, "bar", switch="hull", shown=shown.hull),
        LegendEntry("Equal accuracy", Tone.FAINT, "dashed", switch="accuracy", shown=shown.accuracy_lines),
        LegendEntry(
            "Equal average recall", Tone.FAINT, "dotted", switch="recall", shown=shown.average_recall_lines
        ),
    ]
    return marks, [], legend


def _curves(decision: Decision, frame: Frame, viewport: Viewport | None) -> Layer:
    marks: list[Mark] = []
    legend = []
    for model in decision.models:
        if not model.hidden:
            marks += canvas_marks.curve_marks(model.curve, model.colour, frame, viewport)
        legend.append(
            LegendEntry(
                model.name,
                model.colour,
                "square" if canvas.has_one_point(model.curve) else canvas_marks.dash_of(model.colour),
                f"AUC {fixed(model.curve.auc)}",
                canvas.MODEL + model.name,
                not model.hidden,
            )
        )
    return marks, [], legend


def _cost_lines(project: Project, decision: Decision, frame: Frame) -> Layer:
    best, prices = decision.best, decision.prices
    if best is None or best.cost is None or prices.slope is None:
        return [], [], []
    angle = math.atan(prices.slope)
    across, up = math.cos(angle), math.sin(angle)
    direction = across * frame.width, up * frame.height
    slide = "Slide to see what a parallel line costs."
    turn = "Turn to change the cost ratio. The arrow keys do it too."
    x, y = frame.place(best.point.table)
    handles: list[Handle] = [
        Lever(canvas.COST_LINE, "cost line", slide, x, y, *direction, Tone.TEXT, turn_hint=turn)
    ]
    legend = [LegendEntry("Least cost", Tone.TEXT, "solid", amount(best.cost))]
    if (compared := project.canvas.compared_cost) is not None:
        distance = float(compared - best.cost) / math.hypot(prices.of_nobody, prices.of_everybody)
        distance = max(-2.0, min(2.0, distance))
        place = x + distance * up * frame.width, y - distance * across * frame.height
        handles.insert(
            0, Lever(canvas.COMPARED_LINE, "dashed line", slide, *place, *direction, Tone.MUTED, "dashed")
        )
        legend.append(LegendEntry("Compared cost", Tone.MUTED, "dashed", amount(compared)))
    return [], handles, legend


def _typed_tables(decision: Decision, frame: Frame) -> Layer:
    handles: list[Handle] = []
    legend = []
    for table in decision.tables:
        key, dominated = canvas.TABLE + table.name, bool(decision.dominators(table))
        if table.typed and not table.hidden:
            hint = f"{clipped(table.name)}: {_described(decision, table.typed)} Drag to change its counts."
            place = frame.place(table.typed)
            handles.append(
                Knob(key, "typed table", hint, *place, table.colour, "diamond", dominated, size=15)
            )
        legend.append(
            LegendEntry(
                table.name,
                table.colour,
                "hollow diamond" if dominated else "diamond",
                "dominated" if dominated else "",
                key,
                not table.hidden,
            )
        )
    return [], handles, legend


def _points(project: Project, decision: Decision, frame: Frame) -> Layer:
    best, current = decision.best, decision.current
    if best is None or current is None or not decision.models:
        return [], [], []
    rule, colour = wording.current_rule(project, current), current.contender.colour
    hint = f"{rule}: {_described(decision, current.point.table)} Drag it along the curve."
    point = Knob(canvas.OPERATING_POINT, "operating point", hint, *frame.place(current.point.table), colour)
    if decision.is_at_best:
        return [], [point], [LegendEntry(rule, colour, "circle", "best")]
    ring = Knob("best", "best point", "", *frame.place(best.point.table), best.contender.colour, hollow=True)
    more = (current.cost or 0) - (best.cost or 0)
    legend = [
        LegendEntry(wording.rule(best.contender, best.point), best.contender.colour, "hollow circle", "best"),
        LegendEntry(rule, colour, "circle", f"+{amount(more)}"),
    ]
    return [], [ring, point], legend


def _described(decision: Decision, table: Contingency) -> str:
    fpr, tpr = table.rates
    return (
        f"caught {table.tp:,} ({percent(tpr)}), false alarms {table.fp:,} ({percent(fpr)}), "
        f"cost {amount(decision.prices.cost(table))}."
    )


def _readout(decision: Decision, frame: Frame, pointer: Pointer) -> Readout:
    if found := frame.model_under(decision, pointer, _HOVER_PIXELS):
        model, point = found
        spot = Knob("hover", "", "", *frame.place(point.table), model.colour, hollow=True, size=9)
        return Readout(f"{wording.rule(model, point)}: {_described(decision, point.table)}", spot)
    fpr, tpr = (min(1.0, max(0.0, rate)) for rate in frame.rates(pointer))
    totals = decision.totals
    accuracy = (tpr * totals.pos + (1 - fpr) * totals.neg) / totals.total
    return Readout(
        f"Here: recall {percent(tpr)}, false alarm rate {percent(fpr)}, accuracy {percent(accuracy)}, "
        f"cost {amount(decision.prices.cost_at(fpr, tpr))}."
    )


def _notes(decision: Decision, frame: Frame) -> list[str]:
    if frame.space is Space.ROC:
        return []
    notes = []
    if not frame.has_equal_scales:
        notes.append(
            f"One class is over {canvas.MOST_LOPSIDED} times the other, so the axes are not on equal scales."
        )
    rescaled = [
        clipped(table.name)
        for table in decision.tables
        if not table.hidden and table.curve.nobody.table != decision.totals
    ]
    if rescaled:
        notes.append(f"Drawn by their rates, since their totals differ from the plot's: {listed(rescaled)}.")
    return notes


ANALYSIS = Analysis("curves", "Curves", analyse, respond)
