"""The curse of dimensionality: the side of the cube that holds a share of the data."""

from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.stepped_axis import SteppedAxis
from engine.analyses.neighbours.computation import CubeResult
from engine.analyses.neighbours.settings import DIMENSIONS, NeighbourSettings
from engine.charts import (
    Axis,
    Chart,
    Dots,
    Label,
    LegendEntry,
    Line,
    Mark,
    Pointer,
    PointHandle,
    Readout,
    VLineHandle,
)
from engine.findings import Finding, Header, KeyFigure, Table, number_cell
from engine.formatting import fixed, percent, plural, truncate, typed_share
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.cubes import cube_side
from engine.palette import Tone
from engine.project.project import Project
from engine.refusal import Refusal

DIMENSION_AXIS = SteppedAxis(tuple(2**power for power in range(11)))
DIMENSION_STOPS = (*range(1, 11), 12, 15, 20, 30, 50, 100, 200, 500, 1000)
SHARE_STOPS = tuple(Fraction(each, 1000) for each in (1, 2, 5, 10, 20, 50, 100, 200, 300, 500, 700, 900))

_UNIFORM = 0
_OWN = 1
_USUAL_DIMENSIONS = 10
_LISTED = (1, 2, 5, 10, 100)


def present(project: Project, result: CubeResult) -> Finding:
    """The side of the cube against the number of dimensions, with the data's own marked."""
    share = project.settings(NeighbourSettings).share
    dimensions = dimensions_of(project, result)
    side = cube_side(float(share), dimensions)
    subhead = "The more dimensions there are, the further away even the nearest neighbours lie."
    figures = [KeyFigure(fixed(side), "side of the cube", "uniform data", "The share to the power 1/M")]
    notes = []
    hint = f"{plural(dimensions, 'dimension')}. Drag for more or fewer. The arrow keys do it too."
    place = DIMENSION_AXIS.place(dimensions)
    handles: list[VLineHandle | PointHandle] = [
        VLineHandle("dimensions", "dimensions", hint, place, Tone.MUTED),
        PointHandle("uniform", "", "", place, side, _UNIFORM, size=10),
    ]
    legend = [LegendEntry("Uniform data", _UNIFORM, "solid")]
    if isinstance(result.found, Refusal):
        notes.append(f"The data is not marked. {result.found}")
    elif project.dataset and result.found:
        cubes, on_rows = result.found
        name = truncate(project.dataset.source.name, 40)
        own = cubes.side(share)
        uniform = cube_side(float(share), cubes.dimensions)
        hint_of_own = (
            "The median side of a cube around one of its rows, with each feature scaled to its range"
        )
        figures.append(
            KeyFigure(fixed(own), "in your data", plural(cubes.dimensions, "dimension"), hint_of_own)
        )
        subhead = (
            f"{name} has {plural(cubes.dimensions, 'numeric feature')}. Around a typical row the cube "
            f"spans {percent(own)}, against {percent(uniform)} if it were uniform."
        )
        handles.append(
            PointHandle("own", "", "", DIMENSION_AXIS.place(cubes.dimensions), own, _OWN, "diamond")
        )
        legend.append(LegendEntry(name, _OWN, "diamond"))
        notes.append("Clustered rows, or correlated features, need a smaller cube.")
        notes += on_rows
    elif project.dataset:
        notes.append("The data is not marked: no numeric feature varies over its complete rows.")
    chart = Chart(
        "cube sides",
        f"The side of the cube that holds {typed_share(share)} of the data",
        DIMENSION_AXIS.axis("Dimensions, M"),
        Axis("Side of the cube", 0, 1, padding=0.05, zooms=False),
        _marks(share),
        tuple(handles),
        tuple(legend),
        hint="Drag the line to change the number of dimensions.",
        readout=partial(_readout, float(share)),
        caption=f"To hold {typed_share(share)} of uniform data, a cube needs a side of "
        f"{fixed(cube_side(float(share), 2))} in 2 dimensions and "
        f"{fixed(cube_side(float(share), 100))} in 100.",
    )
    rows = [
        [
            number_cell(each, strong=each == dimensions),
            number_cell(cube_side(float(share), each), fixed, strong=each == dimensions),
        ]
        for each in sorted({*_LISTED, dimensions})
    ]
    headers = [Header("Dimensions"), Header("Side", True, "The share to the power 1/M")]
    return Finding(
        f"In {plural(dimensions, 'dimension')}, a cube that holds {typed_share(share)} of uniform data "
        f"spans {percent(side)} of each feature's range.",
        (),
        tuple(notes),
        (chart,),
        (Table.of("sides", "The side of the cube, for uniform data", headers, rows),),
        key_figures=tuple(figures),
        subhead=subhead,
    )


def dimensions_of(project: Project, result: CubeResult) -> int:
    """The chosen number of dimensions, or else the data's."""
    found = result.found
    usual = min(found[0].dimensions, DIMENSIONS[-1]) if isinstance(found, tuple) else _USUAL_DIMENSIONS
    return project.settings(NeighbourSettings).dimensions or usual


def respond(project: Project, result: CubeResult, gesture: Gesture) -> Project:
    """The project after the number of dimensions is dragged, nudged or clicked."""
    match gesture:
        case Drag("dimensions", _, at) | Click(at):
            return NeighbourSettings.dimensions.set(project, DIMENSION_AXIS.between(at.x))
        case Nudge("dimensions", right, up):
            moved = dimensions_of(project, result) + right + up
            return NeighbourSettings.dimensions.set(project, min(max(moved, DIMENSIONS[0]), DIMENSIONS[-1]))
    return project


@lru_cache(maxsize=2)
def _marks(share: Fraction) -> tuple[Mark, ...]:
    powers = np.linspace(0, len(DIMENSION_AXIS.values) - 1, 201)
    sides = np.array([cube_side(float(share), each) for each in 2**powers])
    listed = {each: (DIMENSION_AXIS.place(each), cube_side(float(share), each)) for each in _LISTED}
    x, y = np.array([*listed.values()]).T
    return (
        Line("uniform", powers + 0.5, sides, _UNIFORM),
        Dots("listed", x, y, _UNIFORM, 7),
        *(
            Label(
                f"side {each}",
                at + 0.1,
                side - 0.035,
                f"{fixed(side)} at M = {each}",
                Tone.TEXT,
                "right",
                size=1.1,
            )
            for each, (at, side) in listed.items()
        ),
    )


def _readout(share: float, pointer: Pointer) -> Readout:
    dimensions = DIMENSION_AXIS.between(pointer.x)
    return Readout(
        f"In {plural(dimensions, 'dimension')}: {percent(cube_side(share, dimensions))}.", is_clickable=True
    )
