"""The Losses panel: five losses against the margin, over the margins that a model really has."""

import math
from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.analysis import Analysis, when_large
from engine.analyses.scoring import loss_fits
from engine.analyses.scoring.score_types import MODEL, as_margin, every_meaning, meaning_for, model_cell
from engine.analyses.scoring.settings import Costliest, LossView
from engine.analyses.training import edits as learn_edits
from engine.cache import kept_with_owner
from engine.charts import Axis, Bars, Chart, Knob, LegendEntry, Line, Pointer, Readout, Rule, Viewport
from engine.evaluation.curve import Curve
from engine.evaluation.losses import Loss, cases_up_to, margin_range, mean_losses
from engine.evaluation.score_scales import Meaning
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import amount, clipped, percent, plural, shortest
from engine.gestures import CellClick, Drag, Gesture, Nudge, Switch
from engine.learning.classification.learners import LOSS_OF
from engine.palette import MODEL_COLOURS, Ink, Tone
from engine.project import edits
from engine.project.project import Project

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
_TAIL = 0.005
_STEP = 0.1
_NO_BOUNDARY = "its scores have no declared boundary"


def analyse(project: Project) -> Finding:
    if project.losses.shows_fits:
        return loss_fits.analyse(project)
    model, chart = project.current_model, _chart(project, None)
    tables = [means_table(project)] if model else []
    meaning = meaning_for(project, model) if model else None
    notes = []
    if model is None or meaning is None:
        headline = "The margin z is the score, times −1 for a negative case. Each loss is 1 at z = 0."
    elif not meaning.has_margins:
        headline = f"The losses of {clipped(model.name)} are undefined until you type its boundary."
    else:
        found = mean_losses(model.curve, meaning)
        wrong = percent(found.means[Loss.ZERO_ONE])
        headline = f"{clipped(model.name)} has a margin of 0 or less on {wrong} of cases."
        notes = _notes(model.curve, meaning, chart.x)
    return Finding(headline, notes=tuple(notes), charts=(chart,), tables=(*tables, _at_the_margin(project)))


def other_views(project: Project) -> Finding:
    other = analyse(learn_edits.set_losses("shows_fits", project, not project.losses.shows_fits))
    return Finding() if other.invitation else other


def summary(project: Project) -> Finding:
    has_any = any(each.has_margins for each in every_meaning(project).values())
    return Finding(tables=(means_table(project),) if has_any else ())


def respond(project: Project, gesture: Gesture) -> Project:
    view = project.losses
    match gesture:
        case Drag():
            places = max(0, math.floor(-math.log10(gesture.now.x_per_pixel)))
            low, high = _axis(project).limits
            return learn_edits.set_losses(
                "margin", project, round(min(max(gesture.now.x, low), high), places) + 0.0
            )
        case Nudge():
            return learn_edits.set_losses(
                "margin", project, round(view.margin + _STEP * (gesture.right + gesture.up), 9) + 0.0
            )
        case Switch():
            return learn_edits.set_losses("hidden", project, view.hidden ^ {Loss(gesture.key)})
        case CellClick(action) if action.startswith(MODEL):
            return edits.choose_model(project, action.removeprefix(MODEL))
        case CellClick(action):
            loss, _, name = action.partition(":")
            wanted = Costliest(name, Loss(loss))
            return edits.select_rows(
                project, costliest=None if wanted == project.row_view.costliest else wanted
            )
    return project


def groundwork(project: Project) -> Hashable:
    return when_large(project, (project.sample, project.declared))


def means_table(project: Project) -> Table:
    rows = []
    for model, meaning in every_meaning(project).items():
        means = mean_losses(model.curve, meaning).means if meaning.has_margins else {}
        cells = [
            replace(
                number_cell(means[loss], hint="Click to see the costliest rows."),
                action=f"{loss.value}:{model.name}",
                selected=project.row_view.costliest == Costliest(model.name, loss),
            )
            if means
            else number_cell(None, undefined_when=_NO_BOUNDARY)
            for loss in Loss
        ]
        rows.append([model_cell(project, model), Cell(as_margin(meaning), muted=True), *cells])
    headers = [
        Header("Model"),
        Header("Margin from"),
        *(Header(_name(loss), True, loss.formula) for loss in Loss),
    ]
    return Table.of("mean losses", "Mean losses", headers, rows)


def _name(loss: Loss) -> str:
    return loss.value.capitalize()


def _at_the_margin(project: Project) -> Table:
    margin = project.losses.margin
    rows = [[Cell(_name(loss)), Cell(loss.formula), number_cell(_loss_at(loss, margin))] for loss in Loss]
    return Table.of(
        "losses at z",
        f"The losses at z = {shortest(margin)}",
        [Header("Loss"), Header("L(z)"), Header("Value", True)],
        rows,
    )


def _loss_at(loss: Loss, margin: float) -> float:
    return float(loss.at(np.array([margin]))[0])


def _with_margins(project: Project) -> tuple[Curve, Meaning] | None:
    model = project.current_model
    meaning = meaning_for(project, model) if model else None
    return (model.curve, meaning) if model and meaning and meaning.has_margins else None


def _axis(project: Project) -> Axis:
    shown = _with_margins(project)
    low, high = _reach(*shown) if shown else (0.0, 0.0)
    return Axis(
        "Margin z: wrong to the left of 0, right to the right",
        min(low, -_LEAST_REACH),
        max(high, _LEAST_REACH),
        padding=0.03,
    )


@kept_with_owner(size=1)
def _reach(curve: Curve, meaning: Meaning) -> tuple[float, float]:
    return margin_range(curve, meaning, _TAIL)


def _inks(project: Project) -> dict[Loss, Ink]:
    """A loss has the colour of its own fit, and never that of another loss's."""
    fitted: dict[Loss, Ink] = {
        LOSS_OF[made.recipe.learner]: model.colour % MODEL_COLOURS
        for model in reversed(project.decision.models if project.decision else ())
        if (made := project.made_as(model.name)) and made.recipe.learner in LOSS_OF
    }
    free = (ink for ink in _INKS.values() if ink not in fitted.values())
    return {loss: fitted[loss] if loss in fitted else next(free) for loss in _INKS}


def _chart(project: Project, viewport: Viewport | None) -> Chart:
    view, x, shown, model = project.losses, _axis(project), _with_margins(project), project.current_model
    span = viewport.x if viewport else x.limits
    drawn, inks = [loss for loss in Loss if loss not in view.hidden], _inks(project)
    place = min(max(view.margin, x.limits[0]), x.limits[1])
    values = {loss: _loss_at(loss, view.margin) for loss in Loss}
    hint = f"z = {shortest(view.margin)}. Drag to read off the losses. The arrow keys do it too."
    legend = [
        LegendEntry(_name(loss), inks[loss], "solid", amount(values[loss]), loss.value, loss in drawn)
        for loss in Loss
    ]
    legend.append(LegendEntry(f"z = {shortest(view.margin)}", Tone.MUTED, "solid"))
    if shown and model:
        legend.append(LegendEntry(model.name, model.colour, "shade", "margins"))
        legend.append(
            LegendEntry("Up to the line", model.colour, "shade", percent(_share_up_to(*shown, view.margin)))
        )
    return Chart(
        "losses",
        f"Losses, over the margins of {clipped(model.name)}"
        if shown and model
        else "Losses against the margin",
        x,
        Axis("Loss", 0, _TOP, padding=0.02, zooms=False),
        marks=(
            *([_bars(*shown, model.colour, span)] if shown and model else []),
            *(_line(loss, inks[loss], span) for loss in drawn),
        ),
        handles=(
            Rule("margin", "margin", hint, place, Tone.MUTED),
            *(
                Knob(loss.value, "", "", view.margin, values[loss], inks[loss], size=9)
                for loss in drawn
                if values[loss] <= _TOP and place == view.margin
            ),
        ),
        legend=tuple(legend),
        hint="Drag the line to read off each loss. Scroll to zoom.",
        zoomed=partial(_chart, project),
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


@kept_with_owner(size=2)
def _bars(curve: Curve, meaning: Meaning, colour: int, span: tuple[float, float]) -> Bars:
    """Each holds its right edge, so that the errors are exactly the bars left of 0."""
    ticks = [place for place, _ in Axis("", *span).ticks(*span, _BARS)]
    width = ticks[1] - ticks[0]
    edges = np.array([ticks[0] - width, *ticks, ticks[-1] + width])
    cases = np.diff(cases_up_to(curve, meaning, edges))
    return Bars("margins", edges[:-1], edges[1:], _TALLEST_BAR * cases / max(cases.max(), 1), colour, 0.3)


def _share_up_to(curve: Curve, meaning: Meaning, margin: float) -> float:
    return int(cases_up_to(curve, meaning, np.array([margin]))[0]) / curve.nobody.table.total


def _readout(drawn: list[Loss], pointer: Pointer) -> Readout:
    values = ", ".join(f"{loss.value} {amount(_loss_at(loss, pointer.x))}" for loss in drawn)
    return Readout(f"At z = {amount(pointer.x)}: {values}." if drawn else "")


def _notes(curve: Curve, meaning: Meaning, x: Axis) -> list[str]:
    low, high = cases_up_to(curve, meaning, np.array(x.limits)).tolist()
    beyond, infinite = curve.nobody.table.total - high + low, mean_losses(curve, meaning).infinite_margins
    notes = [f"Beyond the plot, but counted in every mean: {plural(beyond, 'case')}."] if beyond else []
    boundary = meaning.held_at(np.zeros(1))
    if ties := sum(
        int((side.at_least(boundary) - side.above(boundary))[0])
        for side in (curve.positives, curve.negatives)
    ):
        notes.append(f"Exactly on the boundary, and so counted as wrong: {plural(ties, 'case')}.")
    if infinite:
        notes.append(f"It is certain of {plural(infinite, 'case')}, so their margins are infinite.")
    return notes


def _is_reported(project: Project) -> bool:
    return any(each.has_margins for each in every_meaning(project).values()) or project.losses != LossView()


ANALYSIS = Analysis(
    "losses",
    "Losses",
    analyse,
    respond,
    groundwork=groundwork,
    in_report=_is_reported,
    suits_the_data=lambda project: project.sample is not None,
    uses_evidence=False,
    other_views=other_views,
)
