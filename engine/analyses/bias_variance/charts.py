"""The fits to many samples, their dartboard, and the parts of the error against complexity."""

from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.stepped_axis import SteppedAxis, round_step
from engine.cache import weak_lru_cache
from engine.charts import (
    Area,
    Axis,
    Chart,
    Dots,
    Handle,
    Label,
    LegendEntry,
    Line,
    Mark,
    Pointer,
    PointHandle,
    Readout,
    RegionHandle,
    VLineHandle,
)
from engine.formatting import format_number, plural, shortest
from engine.learning.regression.curve_fits import Form
from engine.learning.regression.experiments import Errors, Experiment, Spot
from engine.palette import Ink, Tone

AT = "x"
COMPLEXITY = "complexity"
MAX_DRAWN = 25
_FITS = 0
_MEAN = 1
_BIAS = 3
_VARIANCE = 2
_RINGS = 4


def parts_of(experiment: Experiment, errors: Errors) -> list[tuple[str, Ink, float]]:
    """Each part's name, colour and size, and last their sum."""
    known = experiment.truth is not None
    return [
        ("Bias²" if known else "Bias² + noise", _BIAS, errors.squared_bias),
        ("Variance", _VARIANCE, errors.variance),
        *([("Noise", Tone.FAINT, errors.noise)] if known else []),
        ("Expected error", Tone.TEXT, errors.total),
    ]


def across(experiment: Experiment, label: str = "") -> Axis:
    """The axis of x, over the experiment's grid."""
    return Axis(label, float(experiment.grid[0]), float(experiment.grid[-1]), padding=0.01)


def fits_chart(experiment: Experiment, complexity: int, spot: Spot, x_name: str, y_name: str) -> Chart:
    """The fits to many samples and their mean, with a line to drag along x."""
    count = len(spot.predictions)
    known = experiment.truth is not None
    hint = f"{x_name} = {shortest(spot.x)}. Drag to split the error elsewhere. The arrow keys do it too."
    handles: list[Handle] = [
        *([] if spot.near is None else [RegionHandle("near", spot.near.min(), spot.near.max(), Tone.FAINT)]),
        VLineHandle(AT, "x", hint, spot.x, Tone.MUTED),
        PointHandle("expected", "", "", spot.x, spot.expected, Tone.TEXT, "diamond", size=10),
        PointHandle("mean", "", "", spot.x, float(spot.predictions.mean()), _MEAN, size=10),
    ]
    fits = f"{MAX_DRAWN} of {count} fits" if count > MAX_DRAWN else plural(count, "fit")
    legend = [
        LegendEntry("True function", Tone.TEXT, "dashed", format_number(spot.expected))
        if known
        else LegendEntry("Rows nearby", Tone.TEXT, "diamond", format_number(spot.expected)),
        LegendEntry("Mean fit", _MEAN, "solid", format_number(float(spot.predictions.mean()))),
        LegendEntry("± 1 SD", _MEAN, "shade"),
        LegendEntry(fits, _FITS, "solid"),
        LegendEntry("One sample" if known else "Rows", Tone.FAINT, "circle"),
    ]
    return Chart(
        "many fits",
        f"The fits of {experiment.form.named(complexity)} to {count} samples",
        across(experiment, x_name),
        _upward(experiment, y_name),
        _fit_marks(experiment, complexity),
        tuple(handles),
        tuple(legend),
        hint="Drag the line to split the error at another x.",
        caption=f"Each thin line is {experiment.form.named(complexity)} fitted to another "
        "sample: their spread is "
        "the variance, and the gap from their mean to "
        f"{'the true function' if known else 'the rows'} is the bias.",
    )


def dartboard(experiment: Experiment, spot: Spot, x_name: str) -> Chart:
    """A dart is two fits' errors over √2, one across and one up.

    The darts' centre is then the bias away from the bull, and their mean squared spread is the variance.
    """
    step = round_step(float(experiment.points.y.std()) / 6) if experiment.truth is None else 0.25
    step = max(step, round_step(experiment.noise / 2)) if experiment.noise else step
    errors = (spot.predictions - spot.expected) / 2**0.5
    darts = np.column_stack((np.append(errors, errors.mean()), np.append(np.roll(errors, 1), errors.mean())))
    rings = np.hypot(*darts.T) / step
    darts = darts / (step * np.maximum(rings / (_RINGS + 0.25), 1))[:, None]
    missed = int(np.count_nonzero(rings[:-1] > _RINGS + 0.25))
    side = Axis("", -_RINGS, _RINGS, padding=0.05, zooms=False)
    bull = "the truth" if experiment.truth else "the rows nearby"
    return Chart(
        "dartboard",
        f"The predictions at {x_name} = {shortest(spot.x)}, as darts thrown at {bull}",
        side,
        side,
        (*_board(step), Dots("darts", darts[:-1, 0], darts[:-1, 1], _FITS, 4)),
        (PointHandle("mean", "", "", darts[-1, 0], darts[-1, 1], _MEAN, size=8),),
        (
            LegendEntry(bull.capitalize(), Tone.TEXT, "diamond"),
            LegendEntry("Two fits' errors, across and up", _FITS, "circle"),
            LegendEntry("Their mean", _MEAN, "circle"),
        ),
        aspect=1,
        hint=f"{plural(missed, 'dart')} off the board, drawn at its rim."
        if missed
        else f"Off centre: {'bias' if experiment.truth else 'bias, noise'}. Scatter: variance.",
        readout=lambda pointer: Readout("A dart is two fits' errors, across and up."),
        has_axes=False,
        caption=f"At {x_name} = {shortest(spot.x)}, the predictions average "
        f"{format_number(float(spot.predictions.mean()))} against {format_number(spot.expected)} for {bull}, "
        f"with a variance of {format_number(float(spot.predictions.var()))}.",
    )


@weak_lru_cache(size=1)
def sweep(experiment: Experiment) -> dict[int, Errors]:
    """The parts of the error at every complexity."""
    return {complexity: experiment.overall(complexity) for complexity in experiment.complexities}


@weak_lru_cache(size=1)
def has_unsure_bias(experiment: Experiment) -> bool:
    """Whether, at any complexity, the bias is too small to tell from sampling error."""
    return any(map(experiment.bias_is_lost, experiment.complexities))


def best_complexity(experiment: Experiment) -> int:
    """Of equally good ones, the simplest."""
    errors = sweep(experiment)
    enough = min(each.total for each in errors.values()) * (1 + 1e-9) + 1e-24 * float(
        experiment.points.y.var()
    )
    simplest = max if experiment.form is Form.NEIGHBOURS else min
    return simplest(complexity for complexity, each in errors.items() if each.total <= enough)


def complexity_chart(experiment: Experiment, complexity: int) -> Chart:
    """The parts of the error against complexity, with a line to drag."""
    stepped_axis = SteppedAxis(experiment.complexities)
    form = experiment.form
    best = best_complexity(experiment)
    top, marks = _sweep_marks(experiment)
    hint = f"{form.named(complexity)}. Drag to change it. The arrow keys do it too."
    legend = [
        LegendEntry(name, ink, "solid")
        for name, ink, _ in parts_of(experiment, experiment.overall(complexity))
    ]
    return Chart(
        "error by complexity",
        "Bias and variance against complexity",
        stepped_axis.axis("Neighbours: more are simpler" if form is Form.NEIGHBOURS else form.setting),
        Axis("Mean squared error", 0, top, padding=0.03, zooms=False),
        marks,
        (
            VLineHandle(COMPLEXITY, "complexity", hint, stepped_axis.place(complexity), Tone.MUTED),
            PointHandle(
                "best",
                "",
                "",
                stepped_axis.place(best),
                sweep(experiment)[best].total,
                Tone.TEXT,
                "diamond",
                True,
                11,
            ),
        ),
        (*legend, LegendEntry(f"Lowest: {form.named(best)}", Tone.TEXT, "hollow diamond")),
        hint="Drag the line to change the complexity.",
        readout=partial(_readout, experiment),
        caption=f"The expected error is lowest for {form.named(best)}, "
        f"at {format_number(sweep(experiment)[best].total)}.",
    )


def _upward(experiment: Experiment, label: str = "") -> Axis:
    if experiment.truth:
        reach = 1.3 + 2 * experiment.noise
        return Axis(label, -reach, reach)
    low = float(experiment.points.y.min())
    high = float(experiment.points.y.max())
    return Axis(label, low, high, padding=0.1) if low < high else Axis(label, low - 1, low + 1)


@weak_lru_cache(size=1)
def _still_marks(experiment: Experiment) -> tuple[Mark, ...]:
    dots = Dots(
        "rows",
        experiment.points.x,
        experiment.points.y,
        Tone.FAINT,
        5 if len(experiment.points.x) < 500 else 3,
    )
    if experiment.truth is None:
        return (dots,)
    return dots, Line("truth", experiment.grid, experiment.truth.at(experiment.grid), Tone.TEXT, 2, "dashed")


@weak_lru_cache(size=2)
def _fit_marks(experiment: Experiment, complexity: int) -> tuple[Mark, ...]:
    grid = experiment.grid
    curves = experiment.outcome(complexity).curves
    low, high = _upward(experiment).limits
    held = partial(np.clip, a_min=2 * low - high, a_max=2 * high - low)
    mean = curves.mean(axis=0)
    spread = curves.std(axis=0)
    # One line runs to and fro through the fits, and turns outside the plot. It draws far faster than many.
    beyond = (grid[-1] - grid[0]) * 0.02
    y = np.pad(held(curves[:MAX_DRAWN]), ((0, 0), (1, 1)), mode="edge")
    x = np.tile(np.concatenate(([grid[0] - beyond], grid, [grid[-1] + beyond])), (len(y), 1))
    x[1::2] = x[1::2, ::-1]
    y[1::2] = y[1::2, ::-1]
    band = held(np.concatenate((mean - spread, (mean + spread)[::-1])))
    dots, *truth = _still_marks(experiment)
    return (
        dots,
        Area("spread", np.concatenate((grid, grid[::-1])), band, _MEAN, 0.18),
        Line("fits", x.ravel(), y.ravel(), _FITS, 1, opacity=0.35),
        *truth,
        Line("mean", grid, held(mean), _MEAN, 2.5),
    )


@lru_cache(maxsize=2)
def _board(step: float) -> tuple[Mark, ...]:
    turn = np.linspace(0, 2 * np.pi, 91)
    x = np.cos(turn)
    y = np.sin(turn)
    rings = range(_RINGS, 0, -1)
    return (
        *(Area(f"ring {ring}", ring * x, ring * y, Tone.FAINT, 0.13) for ring in rings),
        *(
            Label(f"error {ring}", -0.71 * ring, 0.71 * ring, shortest(ring * step), Tone.MUTED, "right")
            for ring in (2, 4)
        ),
        Dots("bull", np.zeros(1), np.zeros(1), Tone.TEXT, 10, "diamond"),
    )


@weak_lru_cache(size=1)
def _sweep_marks(experiment: Experiment) -> tuple[float, tuple[Mark, ...]]:
    """The plot's top leaves room for the simplest fit. Wild ones run off it."""
    errors = list(sweep(experiment).values())
    places = SteppedAxis(experiment.complexities).places
    simplest = errors[-1 if experiment.form is Form.NEIGHBOURS else 0].total
    top = min(1.25 * simplest, 1.05 * max(each.total for each in errors)) or 1.0
    values = np.array([[value for _, _, value in parts_of(experiment, each)] for each in errors])
    bias, *others = np.minimum(values.T, 20 * top)
    _, *parts = parts_of(experiment, errors[0])
    marks: list[Mark] = [Line("unsure bias", places, bias, _BIAS, 1, "dotted")]
    is_sure = [not experiment.bias_is_lost(each) for each in experiment.complexities]
    for start, end in np.flatnonzero(np.diff([0, *is_sure, 0])).reshape(-1, 2):
        marks.append(Line(f"bias {start}", places[start:end], bias[start:end], _BIAS))
    marks += [Line(name, places, line, ink) for (name, ink, _), line in zip(parts, others, strict=True)]
    return top, tuple(marks)


def _readout(experiment: Experiment, pointer: Pointer) -> Readout:
    complexity = SteppedAxis(experiment.complexities).nearest(pointer.x)
    parts = parts_of(experiment, sweep(experiment)[complexity])
    values = ", ".join(f"{name.lower()} {format_number(value)}" for name, _, value in parts)
    return Readout(f"With {experiment.form.named(complexity)}: {values}.", is_clickable=True)
