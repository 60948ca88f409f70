"""k-NN approaches E[y | x] as the sample grows, while a wrong parametric form does not."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.stepped_axis import SteppedAxis
from engine.analyses.neighbours.computation import GROWING_SIZES, GrowthResult
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.charts import Axis, Chart, Dots, LegendEntry, Line, Pointer, PointHandle, Readout, VLineHandle
from engine.findings import Cell, Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import Real, format_number, shortest
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.convergence import TIMED_QUERIES, LearnerComparison
from engine.learning.regression.truths import GRID
from engine.palette import Tone
from engine.project.project import Project

SIZE_AXIS = SteppedAxis(GROWING_SIZES)

_NEIGHBOURS = 0
_POLYNOMIAL = 1
_DISTANCE = "The root of the mean of (f̂(x) − E[y | x])², from 0 to 1"


def present(project: Project, result: GrowthResult) -> Finding:
    """Both learners at the chosen size, and their distances from the truth at every size."""
    settings = project.settings(NeighbourSettings)
    now = result.races[settings.size]
    form = f"degree {settings.degree}"
    least = result.least_distance
    headline = (
        f"With more data k-NN approaches the true function, while {form} stays {format_number(least)} away."
        if least
        else f"The true function is a polynomial of {form} or less, so both learners approach it."
    )
    setting = (
        f"{now.size:,} points from y = {settings.truth.formula}, with noise σ = {shortest(settings.noise)}. "
        "k is √N, so it grows while k/N falls."
    )
    figures = [
        (now.lazy.distance, f"{now.k}-NN", _DISTANCE),
        (now.polynomial.distance, form.capitalize(), _DISTANCE),
        (least, "Its limit", f"No polynomial of {form} comes nearer, however many points there are"),
    ]
    notes = [
        f"Times were measured on this computer; predicting is for {TIMED_QUERIES} values of x.",
        *([f"The first {len(now.x):,} points are drawn."] if len(now.x) < now.size else []),
    ]
    return Finding(
        headline,
        (),
        tuple(notes),
        (_fits_chart(settings, now), _sizes_chart(settings, result, now)),
        (_table(settings, now),),
        key_figures=tuple(
            KeyFigure(format_number(value), name, "from the truth", hint) for value, name, hint in figures
        ),
        subhead=setting,
    )


def respond(project: Project, gesture: Gesture) -> Project:
    """The project after the sample's size is dragged, nudged or clicked."""
    match gesture:
        case Drag("size", _, at) | Click(at, "distance by size"):
            return NeighbourSettings.size.set(project, SIZE_AXIS.nearest(at.x))
        case Nudge("size", right, up):
            return NeighbourSettings.size.set(
                project, SIZE_AXIS.step(project.settings(NeighbourSettings).size, right + up)
            )
    return project


def duration(seconds: Real) -> str:
    """
    >>> duration(0.0000123), duration(0.25)
    ('0.012 ms', '250 ms')
    """
    return f"{format_number(1000 * seconds, 2)} ms"


@lru_cache(maxsize=2)
def _fits_chart(settings: NeighbourSettings, now: LearnerComparison) -> Chart:
    reach = 1.3 + 2 * settings.noise
    return Chart(
        "growing sample",
        f"k-NN and a polynomial, fitted to {now.size:,} points",
        Axis("x", 0, 1, padding=0.01),
        Axis("y", -reach, reach),
        (
            Dots("sample", now.x, now.y, Tone.FAINT, 5 if now.size <= 500 else 3),
            Line("truth", GRID, settings.truth.at(GRID), Tone.TEXT, 2, "dashed"),
            Line("polynomial", GRID, np.clip(now.polynomial.curve, -4 * reach, 4 * reach), _POLYNOMIAL),
            Line("neighbours", GRID, now.lazy.curve, _NEIGHBOURS),
        ),
        legend=(
            LegendEntry("True function", Tone.TEXT, "dashed"),
            LegendEntry(f"{now.k}-NN", _NEIGHBOURS, "solid"),
            LegendEntry(f"Degree {settings.degree}", _POLYNOMIAL, "solid"),
        ),
        caption=f"On {now.size:,} points, {now.k}-NN is {format_number(now.lazy.distance)} "
        "from the true function, "
        f"and degree {settings.degree} is {format_number(now.polynomial.distance)} from it.",
    )


def _sizes_chart(settings: NeighbourSettings, result: GrowthResult, now: LearnerComparison) -> Chart:
    races = [result.races[size] for size in SIZE_AXIS.values]
    near, formed = np.array([(each.lazy.distance, each.polynomial.distance) for each in races]).T
    least = result.least_distance
    place = SIZE_AXIS.place(now.size)
    top = 1.15 * max(near.max(), min(formed.max(), 2 * max(least, near.max())))
    hint = f"{now.size:,} points. Drag for more or fewer. The arrow keys do it too."
    axis = SIZE_AXIS.axis("Sample size, N")
    return Chart(
        "distance by size",
        "Distance from the true function, against sample size",
        replace(axis, names=tuple(name.replace(",000", "k") for name in axis.names)),
        Axis("RMS distance from the truth", 0, top, padding=0.03, zooms=False),
        (
            Line("least", np.array(axis.limits), np.full(2, least), _POLYNOMIAL, 1, "dotted"),
            Line("polynomial", SIZE_AXIS.places, np.minimum(formed, 20 * top), _POLYNOMIAL),
            Line("neighbours", SIZE_AXIS.places, near, _NEIGHBOURS),
        ),
        (
            VLineHandle("size", "sample size", hint, place, Tone.MUTED),
            PointHandle("polynomial", "", "", place, now.polynomial.distance, _POLYNOMIAL, size=9),
            PointHandle("neighbours", "", "", place, now.lazy.distance, _NEIGHBOURS, size=9),
        ),
        (
            LegendEntry("k-NN", _NEIGHBOURS, "solid", format_number(now.lazy.distance)),
            LegendEntry(
                f"Degree {settings.degree}", _POLYNOMIAL, "solid", format_number(now.polynomial.distance)
            ),
            LegendEntry("Its limit", _POLYNOMIAL, "dotted", format_number(least)),
        ),
        hint="Drag the line to change the size of the sample.",
        readout=partial(_readout, dict(zip(SIZE_AXIS.values, races, strict=True))),
        caption=f"With {races[-1].size:,} points, k-NN comes within "
        f"{format_number(near[-1])} of the true function, "
        f"and degree {settings.degree} within {format_number(formed[-1])}.",
    )


def _readout(races: dict[int, LearnerComparison], pointer: Pointer) -> Readout:
    there = races[SIZE_AXIS.nearest(pointer.x)]
    distances = (
        f"k-NN {format_number(there.lazy.distance)}, "
        f"the polynomial {format_number(there.polynomial.distance)}"
    )
    return Readout(f"With {there.size:,} points: {distances}.", is_clickable=True)


def _table(settings: NeighbourSettings, now: LearnerComparison) -> Table:
    models = (
        (
            "k-NN, lazy",
            "It only keeps the points, and looks through them all when asked.",
            _NEIGHBOURS,
            now.lazy,
        ),
        ("k-NN, sorted", "It sorts the points first, and predicts the same.", _NEIGHBOURS, now.indexed),
        (
            f"Degree {settings.degree}",
            "Least squares. It keeps only its parameters.",
            _POLYNOMIAL,
            now.polynomial,
        ),
    )
    rows = [
        [
            Cell(name, hint=hint, swatch=ink),
            number_cell(each.distance),
            number_cell(each.seconds_to_fit, duration),
            number_cell(each.seconds_to_predict, duration),
        ]
        for name, hint, ink, each in models
    ]
    headers = [
        Header("Learner"),
        Header("Distance", True, _DISTANCE),
        Header("Time to fit", True, "Exported in seconds"),
        Header("To predict", True, f"For {TIMED_QUERIES} values of x. Exported in seconds."),
    ]
    return Table.of("times", f"Distance and time with {now.size:,} points", headers, rows)
