"""The curse of dimensionality: the side of the cube that holds a share of the data."""

from fractions import Fraction
from functools import lru_cache, partial

import numpy as np

from engine.analyses.common.stepped_axis import SteppedAxis
from engine.analyses.neighbours.computation import CubeResult
from engine.analyses.neighbours.settings import DIMENSIONS, NeighbourSettings
from engine.charts import Axis, Chart, LegendEntry, Line, Pointer, PointHandle, Readout, Scale, VLineHandle
from engine.findings import Finding, Header, Table, number_cell
from engine.formatting import fixed, percent, plural, truncate, typed_share
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.cubes import cube_side
from engine.palette import Tone
from engine.project.project import Project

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
    sentences = []
    notes = []
    hint = f"{plural(dimensions, 'dimension')}. Drag for more or fewer. The arrow keys do it too."
    place = DIMENSION_AXIS.place(dimensions)
    handles: list[VLineHandle | PointHandle] = [
        VLineHandle("dimensions", "dimensions", hint, place, Tone.MUTED),
        PointHandle("uniform", "", "", place, side, _UNIFORM, size=10),
    ]
    legend = [LegendEntry("Uniform data", _UNIFORM, "solid", percent(side))]
    if project.dataset and (found := result.found):
        cubes, complete = found
        name = truncate(project.dataset.source.name, 40)
        own = cubes.side(share)
        uniform = cube_side(float(share), cubes.dimensions)
        sentences.append(
            f"{name} has {plural(cubes.dimensions, 'feature')} with numbers. Around its typical row the cube "
            f"spans {percent(own)}, against {percent(uniform)} if it were uniform."
        )
        handles.append(
            PointHandle("own", "", "", DIMENSION_AXIS.place(cubes.dimensions), own, _OWN, "diamond")
        )
        legend.append(LegendEntry(name, _OWN, "diamond", percent(own)))
        notes.append("Rows that cluster, or features that go together, need a smaller cube.")
        if cubes.rows < complete:
            notes.append(f"It is measured on a random {cubes.rows:,} of the {complete:,} rows.")
        if missing := project.dataset.rows - complete:
            notes.append(f"Left out for a missing or infinite value: {plural(missing, 'row')}.")
    elif project.dataset:
        notes.append(
            "The data is not marked: it has no features with numbers that vary over its complete rows."
        )
    chart = Chart(
        "cube sides",
        f"The side of the cube that holds {typed_share(share)} of the data",
        DIMENSION_AXIS.axis("Dimensions, M"),
        Axis("Side of the cube", 0, 1, Scale.SHARE, 0.03, zooms=False),
        (_line(share),),
        tuple(handles),
        tuple(legend),
        hint="Drag the line to change the number of dimensions.",
        readout=partial(_readout, float(share)),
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
        tuple(sentences),
        ("The more dimensions, the less near the nearest neighbours are.", *notes),
        (chart,),
        (Table.of("sides", "The side of the cube, for uniform data", headers, rows),),
    )


def dimensions_of(project: Project, result: CubeResult) -> int:
    """The chosen number of dimensions, or else the data's."""
    found = result.found
    usual = min(found[0].dimensions, DIMENSIONS[-1]) if found else _USUAL_DIMENSIONS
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
def _line(share: Fraction) -> Line:
    powers = np.linspace(0, len(DIMENSION_AXIS.values) - 1, 201)
    return Line(
        "uniform", powers + 0.5, np.array([cube_side(float(share), each) for each in 2**powers]), _UNIFORM
    )


def _readout(share: float, pointer: Pointer) -> Readout:
    dimensions = DIMENSION_AXIS.between(pointer.x)
    return Readout(
        f"In {plural(dimensions, 'dimension')}: {percent(cube_side(share, dimensions))}.", is_clickable=True
    )
