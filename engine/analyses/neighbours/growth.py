"""k-NN approaches E[y | x] as the sample grows, while a wrong parametric form does not."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.stepped_axis import Rungs
from engine.analyses.neighbours.edits import set_neighbours
from engine.analyses.neighbours.settings import NeighbourView
from engine.charts import Axis, Chart, Dots, Knob, LegendEntry, Line, Pointer, Readout, Rule
from engine.findings import Cell, Finding, Header, Table, number_cell
from engine.formatting import Real, amount, shortest
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.convergence import TIMED_QUERIES, Race, least_distance, race
from engine.learning.regression.truths import GRID
from engine.palette import Tone
from engine.progress import Progress
from engine.project.project import Project

RUNGS = Rungs((10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000, 200_000))

_NEIGHBOURS, _POLYNOMIAL = 0, 1


def analyse(project: Project) -> Finding:
    view, now = project.neighbours, _race(project, project.neighbours.size)
    form, least = f"degree {view.degree}", least_distance(view.truth, view.degree)
    outlook = (
        f"No polynomial of {form} comes nearer than {amount(least)}, however many points there are."
        if least
        else f"The truth is a polynomial of {form} or less, so here that form approaches it too."
    )
    notes = [
        f"y = {view.truth.formula}, with noise of standard deviation {shortest(view.noise)}. "
        "k is √N, so it grows while k/N falls.",
        f"Times were measured on this computer; predicting is for {TIMED_QUERIES} values of x.",
        *[f"The first {len(now.x):,} points are drawn."] * (len(now.x) < now.size),
    ]
    return Finding(
        f"With {now.size:,} generated points, {now.k}-NN is {amount(now.lazy.distance)} from E[y | x], "
        f"and {form} is {amount(now.polynomial.distance)} from it.",
        (outlook,),
        tuple(notes),
        (_fits_chart(view, now), _sizes_chart(project, now)),
        (_table(view, now),),
    )


def prepare(project: Project, progress: Progress) -> None:
    for done, size in enumerate(RUNGS.values):
        progress(done / len(RUNGS.values))
        _race(project, size)


def respond(project: Project, gesture: Gesture) -> Project:
    match gesture:
        case Drag("size", _, at) | Click(at, "distance by size"):
            return set_neighbours("size", project, RUNGS.nearest(at.x))
        case Nudge("size", right, up):
            return set_neighbours("size", project, RUNGS.step(project.neighbours.size, right + up))
    return project


def duration(seconds: Real) -> str:
    """
    >>> duration(0.0000123), duration(0.25)
    ('0.012 ms', '250 ms')
    """
    return f"{amount(1000 * seconds, 2)} ms"


def _race(project: Project, size: int) -> Race:
    view = project.neighbours
    return race(view.truth, view.noise, size, view.degree, project.resampling.seed)


@lru_cache(maxsize=2)
def _fits_chart(view: NeighbourView, now: Race) -> Chart:
    reach = 1.3 + 2 * view.noise
    return Chart(
        "growing sample",
        f"k-NN and a polynomial, fitted to {now.size:,} points",
        Axis("x", 0, 1, padding=0.01),
        Axis("y", -reach, reach),
        (
            Dots("sample", now.x, now.y, Tone.FAINT, 5 if now.size <= 500 else 3),
            Line("truth", GRID, view.truth.at(GRID), Tone.TEXT, 2, "dashed"),
            Line("polynomial", GRID, np.clip(now.polynomial.curve, -4 * reach, 4 * reach), _POLYNOMIAL),
            Line("neighbours", GRID, now.lazy.curve, _NEIGHBOURS),
        ),
        legend=(
            LegendEntry("E[y | x]", Tone.TEXT, "dashed"),
            LegendEntry(f"{now.k}-NN", _NEIGHBOURS, "solid"),
            LegendEntry(f"Degree {view.degree}", _POLYNOMIAL, "solid"),
        ),
    )


def _sizes_chart(project: Project, now: Race) -> Chart:
    view, races = project.neighbours, [_race(project, size) for size in RUNGS.values]
    near, formed = np.array([(each.lazy.distance, each.polynomial.distance) for each in races]).T
    least, place = least_distance(view.truth, view.degree), RUNGS.place(now.size)
    top = 1.15 * max(near.max(), min(formed.max(), 2 * max(least, near.max())))
    hint = f"{now.size:,} points. Drag for more or fewer. The arrow keys do it too."
    axis = RUNGS.axis("Points, N")
    return Chart(
        "distance by size",
        "The distance from E[y | x], against the size of the sample",
        replace(axis, names=tuple(name.replace(",000", "k") for name in axis.names)),
        Axis("Distance from E[y | x]", 0, top, padding=0.03, zooms=False),
        (
            Line("least", np.array(axis.limits), np.full(2, least), _POLYNOMIAL, 1, "dotted"),
            Line("polynomial", RUNGS.places, np.minimum(formed, 20 * top), _POLYNOMIAL),
            Line("neighbours", RUNGS.places, near, _NEIGHBOURS),
        ),
        (
            Rule("size", "sample size", hint, place, Tone.MUTED),
            Knob("polynomial", "", "", place, now.polynomial.distance, _POLYNOMIAL, size=9),
            Knob("neighbours", "", "", place, now.lazy.distance, _NEIGHBOURS, size=9),
        ),
        (
            LegendEntry("k-NN", _NEIGHBOURS, "solid", amount(now.lazy.distance)),
            LegendEntry(f"Degree {view.degree}", _POLYNOMIAL, "solid", amount(now.polynomial.distance)),
            LegendEntry("Its limit", _POLYNOMIAL, "dotted", amount(least)),
        ),
        hint="Drag the line to change the size of the sample.",
        readout=partial(_readout, dict(zip(RUNGS.values, races, strict=True))),
    )


def _readout(races: dict[int, Race], pointer: Pointer) -> Readout:
    there = races[RUNGS.nearest(pointer.x)]
    distances = f"k-NN {amount(there.lazy.distance)}, the polynomial {amount(there.polynomial.distance)}"
    return Readout(f"With {there.size:,} points: {distances}.", is_clickable=True)


def _table(view: NeighbourView, now: Race) -> Table:
    entrants = (
        (
            "k-NN, lazy",
            "It only keeps the points, and looks through them all when asked.",
            _NEIGHBOURS,
            now.lazy,
        ),
        ("k-NN, sorted", "It sorts the points first, and predicts the same.", _NEIGHBOURS, now.indexed),
        (
            f"Degree {view.degree}",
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
        for name, hint, ink, each in entrants
    ]
    headers = [
        Header("Learner"),
        Header("Distance", True, "The root of the mean of (f̂(x) − E[y | x])², from 0 to 1"),
        Header("Time to fit", True, "Exported in seconds"),
        Header("To predict", True, f"For {TIMED_QUERIES} values of x. Exported in seconds."),
    ]
    return Table.of("times", f"Distance and time with {now.size:,} points", headers, rows)
