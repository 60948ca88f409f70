"""The Curves panel: ROC and coverage space with the cost isometric, and the curve's relatives."""

from dataclasses import replace
from functools import partial

from engine.analyses.common import wording
from engine.analyses.common.analysis import Analysis, needs_scores
from engine.analyses.common.many_models import drawn_models
from engine.analyses.common.parts import naming_its_rows, part_name, plotted
from engine.analyses.curves import sentences
from engine.analyses.curves.envelopes import BenefitFrame, EnvelopeFrame
from engine.analyses.curves.frames import MAX_LOPSIDED, Frame, PrevalenceFrame, RocFrame
from engine.analyses.curves.gestures import respond
from engine.analyses.curves.layers import Layers, described
from engine.analyses.curves.measures import measures_chart
from engine.analyses.curves.settings import OverlaySettings
from engine.analyses.curves.spaces import frame_for, has_cost_line, plotted_decision
from engine.analyses.decision.decile_table import decile_table
from engine.analyses.decision.uncertainty import (
    RESAMPLING,
    Uncertainty,
    UncertaintyInputs,
    estimate_uncertainty,
    outdated,
    uncertainty_inputs,
)
from engine.charts import Chart, Pointer, PointHandle, Readout, Viewport
from engine.evaluation.measures import precision_at
from engine.findings import Action, EmptyState, Finding, Table
from engine.formatting import format_number, join_words, percent, truncate, typed_share
from engine.progress import Progress
from engine.project.decision import Decision
from engine.project.project import Project
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import CostSettings
from engine.terms import term

_HOVER_PIXELS = 10


def present(project: Project, uncertainty: Uncertainty) -> Finding:
    """The plot in the chosen space."""
    project = plotted(project)
    decision = plotted_decision(project)
    if decision is None:
        return needs_scores(project, "to see its place in ROC space", or_table=True)
    if not decision.totals.has_both_classes:
        text = "A curve needs cases of both classes, and these rows hold only one."
        return Finding(empty_state=EmptyState(text, (Action.CHOOSE_COLUMNS, Action.OPEN_FILE)))
    frame = frame_for(project, decision)
    headline = sentences.headline(project, decision, frame, uncertainty)
    if project.has_test_rows:
        headline = f"{part_name(project).capitalize()}: {headline}"
    if project.settings(CurveSettings).space is Space.MEASURES and decision.models and decision.current:
        return Finding(headline, charts=(measures_chart(project, decision, decision.current, None),))
    return Finding(
        headline,
        tables=_deciles(project, decision) if frame.space in (Space.GAIN, Space.LIFT) else (),
        notes=tuple(_notes(project, decision, frame)),
        charts=(_chart(project, decision, frame, uncertainty, None),),
    )


def other_views(project: Project, progress: Progress) -> Finding:
    """The other spaces. Typed tables have no curves to look at in other ways."""
    spaces = (
        [space for space in Space if space is not project.settings(CurveSettings).space]
        if project.evaluation_set
        else []
    )
    return Finding.joined(
        [ANALYSIS.run(CurveSettings.space.set(project, space), progress) for space in spaces]
    )


def _chart(
    project: Project, decision: Decision, frame: Frame, uncertainty: Uncertainty, viewport: Viewport | None
) -> Chart:
    layers = Layers(project, decision, frame, viewport, uncertainty)
    layers.add_targets()
    layers.add_band()
    layers.add_guides()
    layers.add_plateau()
    layers.add_selection()
    layers.add_curves()
    layers.add_partial_range()
    layers.add_costs()
    layers.add_typed_tables()
    layers.add_points()
    chart = Chart(
        frame.space.value.lower(),
        frame.title,
        *frame.axes(*wording.class_names(project.evaluation_set)),
        marks=tuple(layers.marks),
        handles=tuple(layers.handles),
        legend=(
            *layers.names,
            *layers.baselines,
            *(replace(each, is_overlay=True) for each in (*layers.options, *layers.results)),
        ),
        aspect=frame.aspect,
        hint=_hint(project, decision, frame),
        zoomed=partial(_chart, project, decision, frame, uncertainty),
        readout=partial(_readout, decision, frame),
        caption=sentences.caption(project, decision, frame),
    )
    return naming_its_rows(chart, project)


def _deciles(project: Project, decision: Decision) -> tuple[Table, ...]:
    model = decision.current.candidate if decision.current else None
    return (
        (decile_table(project, model, decision.costs.prevalence),)
        if model and wording.has_thresholds(model)
        else ()
    )


def _hint(project: Project, decision: Decision, frame: Frame) -> str:
    if has_cost_line(project, decision) and isinstance(frame, RocFrame):
        return "Turn the cost line by a grip, slide it, or drag a point. Scroll to zoom."
    if has_cost_line(project, decision) and isinstance(frame, EnvelopeFrame):
        return "Drag the line to change the costs, or the point to change the threshold."
    return "Drag the point along its curve, or click another curve. Scroll to zoom."


def _readout(decision: Decision, frame: Frame, pointer: Pointer) -> Readout:
    if found := frame.model_under(decision, pointer, _HOVER_PIXELS):
        model, point = found
        place = frame.place(model.curve, point, decision.costs.slope or 0)
        text = f"{wording.rule(model, point)}: {described(decision, point.table)}"
        if frame.space is Space.PRECISION:
            precision = percent(precision_at(point.table, decision.costs.prevalence))
            recall = percent(point.table.rates[1])
            text = (
                f"{wording.rule(model, point)}: {term('recall')} {recall}, {term('precision')} {precision}."
            )
        return Readout(text, PointHandle("hover", "", "", *place, model.colour, hollow=True, size=9))
    if not isinstance(frame, RocFrame):
        across, up = frame.axes("positive", "negative")
        return Readout(f"Here: {across.reading(pointer.x)} across, {up.reading(pointer.y)} up.")
    fpr, tpr = (min(1.0, max(0.0, rate)) for rate in frame.rates(pointer))
    totals = decision.totals
    accuracy = (tpr * totals.pos + (1 - fpr) * totals.neg) / totals.total
    facts = [f"{term('recall')} {percent(tpr)}", f"{term('false alarm rate')} {percent(fpr)}"]
    facts += [] if any(frame.amounts) else [f"accuracy {percent(accuracy)}"]
    facts += [] if decision.has_amounts else [f"cost {format_number(decision.costs.cost_at(fpr, tpr))}"]
    return Readout(f"Here: {', '.join(facts)}.")


def _notes(project: Project, decision: Decision, frame: Frame) -> list[str]:
    notes = []
    drawn = drawn_models(decision) or decision.candidates
    if len(drawn) < len(decision.candidates):
        notes.append(
            f"{len(drawn)} of the {len(decision.candidates)} models are drawn: the best, the one that you "
            "look at, and those with the highest AUCs. All count in the hull and the verdict."
        )
    live = project.settings(CostSettings).prevalence
    if project.settings(CurveSettings).space is Space.MEASURES:
        notes.append("Measures against the threshold need a model on show, so this is ROC space.")
    if live and isinstance(frame, PrevalenceFrame | BenefitFrame):
        notes.append(
            f"{term('Precision')}, gain, "
            f"lift and net benefit hold at the live prevalence of {typed_share(live)}."
        )
    if isinstance(frame, BenefitFrame):
        others = [truncate(each.name) for each in drawn if not frame.is_probability(each.curve)]
        if frame.probabilities:
            corrected = (
                ", once their odds are brought to the live prevalence" if frame.odds_ratio != 1 else ""
            )
            notes.append(f"Probabilities flag from the threshold probability up{corrected}.")
        if frame.chosen_on:
            notes.append(
                "Not probabilities, and so at the thresholds that the validation rows choose: "
                f"{join_words(others)}."
            )
        elif others:
            notes.append(
                "Not probabilities, and so flattered by the best threshold at each point: "
                f"{join_words(others)}."
            )
    if isinstance(frame, RocFrame) and frame.space is Space.COVERAGE:
        if not frame.has_equal_scales:
            notes.append(
                f"One class is over {MAX_LOPSIDED} times the other, so the coverage axes differ in scale."
            )
        shown = [table for table in decision.tables if not table.hidden]
        if rescaled := [
            truncate(table.name) for table in shown if table.curve.nobody.table != decision.totals
        ]:
            notes.append(
                f"Drawn by their rates, since their totals differ from the plot's: {join_words(rescaled)}."
            )
    return notes


ANALYSIS: Analysis[UncertaintyInputs, Uncertainty] = Analysis(
    key="curves",
    title="Curves",
    takes_counts=True,
    inputs=uncertainty_inputs,
    compute=estimate_uncertainty,
    present=present,
    respond=respond,
    present_early=lambda project, last: present(project, outdated(project, last)),
    activity=RESAMPLING,
    settings=(OverlaySettings,),
    other_views=other_views,
)
