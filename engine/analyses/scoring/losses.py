"""The Losses panel: five losses against the margin, over the margins that a model really has."""

import math
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.actions import ModelAction
from engine.analyses.common.analysis import Analysis
from engine.analyses.common.many_models import lazy_table
from engine.analyses.common.parts import on_test_rows
from engine.analyses.common.wording import bins_note, cases_in
from engine.analyses.scoring import loss_fits
from engine.analyses.scoring.margins import (
    LossInputs,
    LossResult,
    compute_losses,
    fits_by_loss,
    have_few_scores,
    loss_figures,
    loss_inputs,
)
from engine.analyses.scoring.score_types import as_margin, every_scale, model_cell, scale_for
from engine.analyses.scoring.selection import LOSS, MARGIN, CostliestRows
from engine.analyses.scoring.settings import LossSettings
from engine.cache import weak_lru_cache
from engine.charts import (
    Axis,
    Bars,
    Chart,
    LegendEntry,
    Line,
    Pointer,
    PointHandle,
    Readout,
    Viewport,
    VLineHandle,
)
from engine.data.options import Kind
from engine.evaluation.curve import Curve
from engine.evaluation.losses import Loss, cases_up_to
from engine.evaluation.score_scales import ScoreScale
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import format_number, percent, shortest, truncate
from engine.gestures import CellClick, Drag, Gesture, Nudge, Switch
from engine.learning.classification.learners import LOSS_OF
from engine.palette import MODEL_COLOURS, Ink, Tone
from engine.progress import Progress
from engine.project import edits
from engine.project.candidates import Candidate
from engine.project.project import Project
from engine.project.settings.decision import ScoreTypeSettings
from engine.ticks import ticks_of

# From the palette's end, which models reach last.
_INKS: dict[Loss, Ink] = {
    Loss.ZERO_ONE: Tone.TEXT,
    Loss.HINGE: 6,
    Loss.LOGISTIC: 5,
    Loss.EXPONENTIAL: 4,
    Loss.SQUARED: 3,
}
_TOP = 5.0
_TALLEST_BAR = 3.0
_LEAST_REACH = 3.0
_BARS = 48
_STEP = 0.1
_NO_BOUNDARY = "its scores have no declared boundary"


def present(project: Project, result: LossResult) -> Finding:
    """The losses over the current model's margins, or else the fits."""
    if project.settings(LossSettings).shows_fits:
        return loss_fits.present(project, result)
    model = project.current_model
    chart = _chart(project, result, None)
    tables = [means_table(project, result)] if model else []
    shown = Finding(charts=(chart,), tables=(*tables, _at_the_margin(project)))
    if model is None:
        return replace(
            shown,
            headline="Each loss is 1 at a margin of 0, and prices a wrong answer differently.",
            subhead="The margin z is the score, times −1 for a negative case.",
        )
    scale = scale_for(project, model)
    if not scale.has_margins:
        return replace(
            shown,
            headline=f"The losses of {truncate(model.name)} are undefined until you type its boundary.",
            subhead="That is the score at which it changes from negative to positive.",
        )
    found = result.means[model.curve, scale]
    wrong = found.means[Loss.ZERO_ONE]
    return replace(
        shown,
        headline=f"{truncate(model.name)} misclassifies {percent(wrong)} of cases: "
        f"a mean 0–1 loss of {format_number(wrong)}.",
        key_figures=loss_figures(found.means),
        notes=(*_notes(model.curve, scale, chart.x, found.infinite_margins), *bins_note(project)),
    )


def for_report(project: Project, progress: Progress) -> Finding:
    """What is on show, without the line that reads off the losses unless the user has moved it."""
    if not fits_by_loss(project):
        project = LossSettings.shows_fits.set(project, False)
    finding = ANALYSIS.run(project, progress)
    settings = project.settings(LossSettings)
    if settings.shows_fits or settings.margin != LossSettings.margin.default:
        return finding
    chart = finding.charts[0]
    legend = tuple(replace(entry, detail="") for entry in chart.legend)
    return replace(finding, charts=(replace(chart, handles=(), legend=legend),))


def other_views(project: Project, progress: Progress) -> Finding:
    """The tab that is not on show, if it has anything."""
    other = LossSettings.shows_fits.set(project, not project.settings(LossSettings).shows_fits)
    return for_report(other, progress) if fits_by_loss(project) else Finding()


def summary(project: Project) -> Finding:
    """The table of mean losses alone."""
    has_any = any(each.has_margins for each in every_scale(project).values())
    return Finding(tables=(means_table(project, ANALYSIS.result(project)),) if has_any else ())


def respond(project: Project, result: LossResult, gesture: Gesture) -> Project:
    """Moves the margin's line or the outliers, hides a loss, or selects a model or its costliest rows."""
    settings = project.settings(LossSettings)
    match gesture:
        case Drag((loss_fits.OUTLIERS, _)) | Nudge((loss_fits.OUTLIERS, _)):
            return loss_fits.move_outliers(project, result, gesture)
        case Drag():
            places = max(0, math.floor(-math.log10(gesture.now.x_per_pixel)))
            low, high = _axis(project, result).limits
            return LossSettings.margin.set(project, round(min(max(gesture.now.x, low), high), places) + 0.0)
        case Nudge():
            return LossSettings.margin.set(
                project, round(settings.margin + _STEP * (gesture.right + gesture.up), 9) + 0.0
            )
        case Switch(Loss() as loss):
            return LossSettings.hidden.set(project, settings.hidden ^ {loss})
        case CellClick(ModelAction(name)):
            return edits.choose_model(project, name)
        case CellClick(CostliestRows() as selection):
            return edits.switch_selection(project, selection)
    return project


def means_table(project: Project, result: LossResult) -> Table:
    """Each model's mean under each loss."""

    def row(model: Candidate) -> list[Cell]:
        scale = scale_for(project, model)
        means = result.means[model.curve, scale].means if scale.has_margins else {}
        cells = [
            replace(
                number_cell(means[loss], hint="Click to see the costliest rows."),
                action=CostliestRows(model.name, loss),
                selected=project.selection == CostliestRows(model.name, loss),
            )
            if means
            else number_cell(None, undefined_when=_NO_BOUNDARY)
            for loss in Loss
        ]
        return [model_cell(project, model), Cell(as_margin(scale), muted=True), *cells]

    headers = [
        Header("Model"),
        Header("Margin from"),
        *(Header(_name(loss), True, loss.formula) for loss in Loss),
    ]
    return lazy_table("mean losses", "Mean losses", headers, list(every_scale(project)), row)


def _name(loss: Loss) -> str:
    return loss.value.capitalize()


def _at_the_margin(project: Project) -> Table:
    margin = project.settings(LossSettings).margin
    rows = [[Cell(_name(loss)), Cell(loss.formula), number_cell(_loss_at(loss, margin))] for loss in Loss]
    table = Table.of(
        "losses at z",
        f"The losses at z = {shortest(margin)}",
        [Header("Loss"), Header("L(z)"), Header("Value", True)],
        rows,
    )
    return replace(table, in_report=False)


def _loss_at(loss: Loss, margin: float) -> float:
    return float(loss.at(np.array([margin]))[0])


def _with_margins(project: Project) -> tuple[Curve, ScoreScale] | None:
    model = project.current_model
    scale = scale_for(project, model) if model else None
    return (model.curve, scale) if model and scale and scale.has_margins else None


def _axis(project: Project, result: LossResult) -> Axis:
    shown = _with_margins(project)
    low, high = result.ranges.get(shown, (0.0, 0.0)) if shown else (0.0, 0.0)
    return Axis(
        "Margin z (below 0 is misclassified)",
        min(low, -_LEAST_REACH),
        max(high, _LEAST_REACH),
        padding=0.03,
    )


def _inks(project: Project) -> dict[Loss, Ink]:
    """A loss has the colour of its own fit, and never that of another loss's."""
    fitted: dict[Loss, Ink] = {
        LOSS_OF[trained.spec.learner]: model.colour % MODEL_COLOURS
        for model in reversed(project.decision.models if project.decision else ())
        if (trained := project.data.binary_model(model.name)) and trained.spec.learner in LOSS_OF
    }
    free = (ink for ink in _INKS.values() if ink not in fitted.values())
    return {loss: fitted[loss] if loss in fitted else next(free) for loss in _INKS}


def _chart(project: Project, result: LossResult, viewport: Viewport | None) -> Chart:
    settings = project.settings(LossSettings)
    x = _axis(project, result)
    shown = _with_margins(project)
    model = project.current_model
    span = viewport.x if viewport else x.limits
    drawn = [loss for loss in Loss if loss not in settings.hidden]
    inks = _inks(project)
    place = min(max(settings.margin, x.limits[0]), x.limits[1])
    values = {loss: _loss_at(loss, settings.margin) for loss in Loss}
    hint = f"z = {shortest(settings.margin)}. Drag to read off the losses. The arrow keys do it too."
    legend = [
        LegendEntry(_name(loss), inks[loss], "solid", format_number(values[loss]), loss, loss in drawn)
        for loss in Loss
    ]
    caption = "Each loss is 1 at a margin of 0, and grows in its own way for a wrong answer."
    if shown and model:
        share = percent(_share_up_to(*shown, settings.margin))
        legend.append(LegendEntry(f"Cases of {model.name}", model.colour, "shade", f"{share} ≤ z"))
        caption = (
            f"The bars count the margins of {truncate(model.name)}: {percent(_share_up_to(*shown, 0))} "
            "are 0 or less, and so errors. The curves show what each loss charges for a margin."
        )
    return Chart(
        "losses",
        f"Losses, over the margins of {truncate(model.name)}"
        if shown and model
        else "Losses against the margin",
        x,
        Axis("Loss", 0, _TOP, padding=0.02, zooms=False),
        marks=(
            *([_bars(*shown, model.colour, span)] if shown and model else []),
            *(_line(loss, inks[loss], span) for loss in drawn),
        ),
        handles=(
            VLineHandle("margin", "margin", hint, place, Tone.MUTED),
            *(
                PointHandle(loss.value, "", "", settings.margin, values[loss], inks[loss], size=9)
                for loss in drawn
                if values[loss] <= _TOP and place == settings.margin
            ),
        ),
        legend=tuple(legend),
        hint="Drag the line to read off each loss. Scroll to zoom.",
        caption=caption,
        zoomed=partial(_chart, project, result),
        readout=partial(_readout, drawn),
    )


@lru_cache(maxsize=16)
def _line(loss: Loss, ink: Ink, span: tuple[float, float]) -> Line:
    """Close points where the losses bend, however wide the plot."""
    bends = np.linspace(-8, 8, 641)
    z = np.unique(
        np.concatenate((np.linspace(*span, 300), bends[(bends > span[0]) & (bends < span[1])], [0, 1e-12]))
    )
    return Line(loss.value, z, np.minimum(loss.at(z), 2 * _TOP), ink, 2.2)


@weak_lru_cache(size=2)
def _bars(curve: Curve, scale: ScoreScale, colour: int, span: tuple[float, float]) -> Bars:
    """Each holds its right edge, so that the errors are exactly the bars left of 0."""
    ticks = [place for place, _ in ticks_of(Axis("", *span), *span, _BARS)]
    width = ticks[1] - ticks[0]
    edges = np.array([ticks[0] - width, *ticks, ticks[-1] + width])
    cases = np.diff(cases_up_to(curve, scale, edges))
    return Bars("margins", edges[:-1], edges[1:], _TALLEST_BAR * cases / max(cases.max(), 1), colour, 0.3)


def _share_up_to(curve: Curve, scale: ScoreScale, margin: float) -> float:
    return int(cases_up_to(curve, scale, np.array([margin]))[0]) / curve.nobody.table.total


def _readout(drawn: list[Loss], pointer: Pointer) -> Readout:
    values = ", ".join(f"{loss.value} {format_number(_loss_at(loss, pointer.x))}" for loss in drawn)
    return Readout(f"At z = {format_number(pointer.x)}: {values}." if drawn else "")


def _notes(curve: Curve, scale: ScoreScale, x: Axis, infinite: int) -> list[str]:
    low, high = cases_up_to(curve, scale, np.array(x.limits)).tolist()
    beyond = curve.nobody.table.total - high + low
    notes = [f"Beyond the plot, but counted in every mean: {cases_in(curve, beyond)}."] if beyond else []
    boundary = scale.held_at(np.zeros(1))
    if ties := sum(
        int((side.at_least(boundary) - side.above(boundary))[0])
        for side in (curve.positives, curve.negatives)
    ):
        notes.append(f"Exactly on the boundary, and so counted as wrong: {cases_in(curve, ties)}.")
    if infinite:
        notes.append(f"It is certain of {cases_in(curve, infinite)}, so their margins are infinite.")
    return notes


def _is_reported(project: Project) -> bool:
    """Only if the user has worked with the losses. Without margins there is only the textbook's plot."""
    has_margins = any(each.has_margins for each in every_scale(project).values())
    has_boundary = any(each.boundary is not None for each in project.settings(ScoreTypeSettings).declared)
    is_used = (
        replace(project.settings(LossSettings), shows_fits=False) != LossSettings.defaults()
        or isinstance(project.selection, CostliestRows)
        or bool(fits_by_loss(project))
        or (has_boundary and project.data.binary_view is None)
    )
    return is_used and (has_margins or project.dataset is None)


ANALYSIS: Analysis[LossInputs, LossResult] = on_test_rows(
    Analysis(
        key="losses",
        title="Losses",
        takes_counts=True,
        inputs=loss_inputs,
        compute=compute_losses,
        present=present,
        respond=respond,
        is_quick=lambda inputs: have_few_scores(curve for curve, _ in inputs.models),
        settings=(LossSettings,),
        selections=(CostliestRows,),
        added_names=lambda project: {LOSS: Kind.NUMBER, MARGIN: Kind.NUMBER},
        in_report=_is_reported,
        suits_the_data=lambda project: project.evaluation_set is not None,
        for_report=for_report,
        other_views=other_views,
    )
)
