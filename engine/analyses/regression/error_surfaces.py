"""The error over a model's two parameters, with a point to drag: a line's bowl, and a sine's hills."""

import math
from functools import cache

import numpy as np

from engine.analyses.regression.actions import SurfacePoint
from engine.analyses.regression.cases import RegressionCases
from engine.analyses.regression.charts import scatter
from engine.analyses.regression.equations import power
from engine.analyses.regression.settings import Place
from engine.cache import weak_lru_cache
from engine.charts import Axis, Chart, Dots, Heat, LegendEntry, Line, Mark, PointHandle, Symbol
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import format_number, truncate
from engine.gestures import CellClick, Click, Drag, Gesture, Nudge
from engine.learning.regression.surfaces import (
    FREQUENCIES,
    PHASES,
    Bowl,
    Slope,
    Stationary,
    Wave,
    example_wave,
)
from engine.palette import Ink, Tone

SURFACE_POINT = "parameters"
_SNAP_PIXELS = 7
_RINGS = 7
_WAVE_AXES = (
    Axis("Frequency", *FREQUENCIES, padding=0, zooms=False),
    Axis("Phase", *PHASES, padding=0, zooms=False),
)
_LOOKS: dict[Stationary, tuple[Ink, Symbol, float]] = {
    Stationary.GLOBAL_MINIMUM: (2, "diamond", 14),
    Stationary.LOCAL_MINIMUM: (2, "circle", 9),
    Stationary.SADDLE: (Tone.TEXT, "square", 7),
    Stationary.LOCAL_MAXIMUM: (1, "circle", 9),
    Stationary.GLOBAL_MAXIMUM: (1, "diamond", 14),
}
_ARROW = LegendEntry("downhill", Tone.ALERT, "solid")


def line_surface(cases: RegressionCases, chosen: Place | None) -> Finding:
    """The MSE over a line's intercept and slope, beside the line at the chosen point."""
    if (drawing := _bowl(cases)) is None:
        return Finding("A line has no unique fit unless x varies: its Hessian is singular.")
    bowl, axes, rings = drawing
    a, b = place = line_place(cases, chosen)
    slope = bowl.at(a, b)
    across, up, dots = scatter(cases)
    origin = cases.origin
    ends = np.array(across.limits)
    lines = [
        Line(
            key,
            ends,
            np.clip(intercept + rise * (ends - origin), -1e200, 1e200),
            ink,
            2,
            "solid" if key == "line" else "dashed",
        )
        for key, (intercept, rise), ink in (("least", bowl.lowest, 2), ("line", place, Tone.ACCENT))
    ]
    legend = (LegendEntry("minimum", 2, "diamond", f"MSE {format_number(bowl.least)}"), _ARROW)
    name = power(truncate(cases.x_name, 30), origin, 1)
    where = "This is the minimum: the gradient is zero" if place == bowl.lowest else _gradient(slope)
    return Finding(
        headline=(
            f"The line {format_number(a, 4)} {'−' if b < 0 else '+'} {format_number(abs(b), 4)} "
            f"{name} has an MSE of "
            f"{format_number(slope.value)}. {where}."
        ),
        subhead=f"The Hessian's eigenvalues, {_curvatures(slope)}, are positive everywhere, "
        "so there is one minimum.",
        key_figures=(
            KeyFigure(
                format_number(slope.value), "MSE", hint="The mean squared error of the line at the ring"
            ),
            KeyFigure(format_number(bowl.least), "minimum MSE", hint="That of the least-squares line"),
        ),
        charts=(
            _surface(
                "line surface",
                "The MSE of a line",
                axes,
                (*rings, *_arrow(place, slope, axes)),
                place,
                legend,
                f"The MSE is lowest, at {format_number(bowl.least)}, for an intercept of "
                f"{format_number(bowl.lowest[0])} and a slope of {format_number(bowl.lowest[1])}.",
            ),
            Chart(
                "line tried",
                "The line at that point",
                across,
                up,
                (dots, *lines),
                hint="Dashed: the least-squares line.",
                caption=f"The line at the ring, with an MSE of {format_number(slope.value)}, "
                "beside the dashed least-squares line.",
            ),
        ),
    )


def line_place(cases: RegressionCases, chosen: Place | None) -> Place:
    """Until one is chosen, a point on the bowl's side whose line still crosses the points."""
    if chosen or (drawing := _bowl(cases)) is None:
        return chosen or (0, 0)
    bowl, (across, up), _ = drawing
    intercepts, slopes = bowl.contour(bowl.variance_y)
    place = len(slopes) // 6
    return _rounded(float(intercepts[place]), across), _rounded(float(slopes[place]), up)


def moved_line(cases: RegressionCases, chosen: Place | None, gesture: Gesture) -> Place | None:
    """The intercept and slope after a gesture on their surface."""
    drawing = _bowl(cases)
    return _moved(line_place(cases, chosen), gesture, drawing[1], [drawing[0].lowest]) if drawing else chosen


def wave_surface(place: Place) -> Finding:
    """The MSE over a sine's frequency and phase, with the descent from the chosen point."""
    wave, marks = _landscape()
    slope = wave.at(*place)
    path = wave.descent(*place)
    here = next((kind for *own, kind in wave.stationary if tuple(own) == place), None)
    signs = {2: "both positive", 1: "of mixed signs", 0: "both negative"}[
        sum(each > 0 for each in slope.curvatures)
    ]
    where = (
        f"The gradient is zero, and the Hessian's eigenvalues, {_curvatures(slope)}, are {signs}: "
        f"a {here.value}"
        if here
        else _gradient(slope)
    )
    x = np.linspace(wave.x[0], wave.x[-1], 200)
    moving = (
        ()
        if here
        else (
            Line("descent", path[:, 0], path[:, 1], Tone.ALERT, 2, "dotted"),
            *_arrow(place, slope, _WAVE_AXES),
        )
    )
    legend = [LegendEntry(kind.value, ink, symbol) for kind, (ink, symbol, _) in _LOOKS.items()]
    legend += [_ARROW, LegendEntry("gradient descent", Tone.ALERT, "dotted")]
    fitted = (
        Dots("points", wave.x, wave.y, Tone.MUTED, 6),
        Line("sine", x, np.sin(place[0] * x + place[1]), Tone.ACCENT),
    )
    return Finding(
        headline=(
            f"On made-up points, sin({format_number(place[0])} x {'−' if place[1] < 0 else '+'} "
            f"{format_number(abs(place[1]))}) has an MSE of {format_number(slope.value)}. {where}."
        ),
        subhead="A sine is not linear in its parameters, so where descent ends depends on where it starts.",
        charts=(
            _surface(
                "wave surface",
                "The MSE of a sine",
                _WAVE_AXES,
                (*marks, *moving),
                place,
                tuple(legend),
                f"The gradient is zero at {len(wave.stationary)} points, and only the global "
                "minimum is the best fit.",
            ),
            Chart(
                "wave tried",
                "The sine at that point",
                Axis("x", -3, 3),
                Axis("y", -1.4, 1.4),
                fitted,
                caption=f"The sine at the ring has an MSE of {format_number(slope.value)}.",
            ),
        ),
        tables=(_stationary_table(wave, place),),
    )


def moved_wave(place: Place, gesture: Gesture) -> Place:
    """The frequency and phase after a gesture on their surface or table."""
    places = [(a, b) for a, b, _ in _landscape()[0].stationary]
    if isinstance(gesture, CellClick) and isinstance(gesture.action, SurfacePoint):
        return gesture.action.place
    return _moved(place, gesture, _WAVE_AXES, places)


def _moved(place: Place, gesture: Gesture, axes: tuple[Axis, Axis], magnets: list[Place]) -> Place:
    if isinstance(gesture, Nudge):
        a, b = (
            now + steps * (axis.high - axis.low) / 100
            for now, steps, axis in zip(place, (gesture.right, gesture.up), axes, strict=True)
        )
    elif isinstance(gesture, Drag | Click):
        at = gesture.now if isinstance(gesture, Drag) else gesture.at
        for a, b in magnets:
            if math.hypot((a - at.x) / at.x_per_pixel, (b - at.y) / at.y_per_pixel) <= _SNAP_PIXELS:
                return a, b
        a = at.x
        b = at.y
    else:
        return place
    return _rounded(a, axes[0]), _rounded(b, axes[1])


def _rounded(value: float, axis: Axis) -> float:
    return round(min(max(value, axis.low), axis.high), 3 - math.floor(math.log10(axis.high - axis.low)))


def _surface(
    key: str,
    title: str,
    axes: tuple[Axis, Axis],
    marks: tuple[Mark, ...],
    place: Place,
    legend: tuple[LegendEntry, ...],
    caption: str,
) -> Chart:
    point_handle = PointHandle(
        SURFACE_POINT, "parameters", "Drag it over the surface.", *place, Tone.ACCENT, hollow=True
    )
    return Chart(
        key,
        title,
        *axes,
        marks,
        (point_handle,),
        legend,
        hint="Drag the ring. More blue is a larger error, and the arrow points downhill.",
        caption=caption,
    )


def _arrow(place: Place, slope: Slope, axes: tuple[Axis, Axis]) -> list[Mark]:
    """The steepest way down with each axis at its drawn scale."""
    widths = np.array([each.high - each.low for each in axes])
    way = -np.array(slope.gradient) * widths
    if not 1e-9 * slope.value < (length := float(np.hypot(*way))) < math.inf:
        return []
    way, side = way / length, np.array([-way[1], way[0]]) / length
    outline = np.array([0 * way, 12 * way, 10 * way + side, 12 * way, 10 * way - side]) * widths / 100 + place
    return [Line("downhill", outline[:, 0], outline[:, 1], Tone.ALERT)]


def _gradient(slope: Slope) -> str:
    return f"The gradient is ({format_number(slope.gradient[0])}, {format_number(slope.gradient[1])})"


def _curvatures(slope: Slope) -> str:
    return " and ".join(map(format_number, slope.curvatures))


@weak_lru_cache(size=1)
def _bowl(cases: RegressionCases) -> tuple[Bowl, tuple[Axis, Axis], tuple[Mark, ...]] | None:
    if (bowl := cases.bowl) is None:
        return None
    origin = cases.origin
    reach = max(4 * bowl.variance_y, 1e-12 * bowl.lowest[0] ** 2) or 1
    outer = bowl.contour(reach)
    labels = f"Intercept at {truncate(cases.x_name, 30)} = {origin:.15g}" if origin else "Intercept", "Slope"
    across, up = (
        Axis(label, float(own.min()), float(own.max()), padding=0, zooms=False)
        for label, own in zip(labels, outer, strict=True)
    )
    a = np.linspace(across.low, across.high, 360)
    b = np.linspace(up.high, up.low, 240)[:, None]
    bands = np.minimum(np.floor(_RINGS * np.sqrt(bowl.excess(a, b) / reach)), _RINGS + 3) / (_RINGS + 3)
    corners = across.low, across.high, up.low, up.high
    marks: list[Mark] = [Heat("errors", 0.35 * bands**1.4, Tone.ACCENT, Tone.ACCENT, corners)]
    marks.append(Dots("minimum", np.array(bowl.lowest[:1]), np.array(bowl.lowest[1:]), 2, 13, "diamond"))
    return bowl, (across, up), tuple(marks)


@cache
def _landscape() -> tuple[Wave, tuple[Mark, ...]]:
    wave = example_wave()
    values = wave.values(
        np.stack(np.meshgrid(np.linspace(*FREQUENCIES, 240), np.linspace(*PHASES[::-1], 160)), -1)
    )
    bands = np.round(18 * (values - values.min()) / np.ptp(values)) / 18
    marks: list[Mark] = [Heat("errors", 0.6 * bands**1.4, Tone.ACCENT, Tone.ACCENT, (*FREQUENCIES, *PHASES))]
    for kind, (ink, symbol, size) in _LOOKS.items():
        x, y = np.array([place for *place, own in wave.stationary if own is kind]).T
        marks.append(Dots(kind.value, x, y, ink, size, symbol))
    return wave, tuple(marks)


def _stationary_table(wave: Wave, place: Place) -> Table:
    rows = [
        [
            Cell(kind.value.capitalize(), action=SurfacePoint((a, b)), strong=(a, b) == place),
            *map(number_cell, (a, b, wave.at(a, b).value)),
            Cell(_curvatures(wave.at(a, b)).replace(" and", ",")),
        ]
        for a, b, kind in wave.stationary
    ]
    headers = [Header("Point"), *(Header(name, True) for name in ("Frequency", "Phase", "MSE"))]
    return Table.of(
        "stationary",
        "Where the gradient is zero",
        [*headers, Header("Eigenvalues", True, "Of the Hessian")],
        rows,
    )
