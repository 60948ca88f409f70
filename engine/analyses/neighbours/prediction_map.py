"""The map of what k-NN predicts over two features, with a query that lights its neighbours."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.common.stepped_axis import dropped, nudged
from engine.analyses.common.wording import named_classes
from engine.analyses.neighbours.computation import (
    MAP_COLUMNS,
    MAP_PADDING,
    MAP_ROWS,
    MapResult,
    PredictionMap,
)
from engine.analyses.neighbours.held_out import key_figures, verdict
from engine.analyses.neighbours.neighbour_data import MAX_SAMPLED, NeighbourData
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.arrays import Floats, Mask
from engine.cache import weak_lru_cache
from engine.charts import (
    Axis,
    Chart,
    Dots,
    Heat,
    LegendEntry,
    Line,
    Mark,
    Pointer,
    PointHandle,
    Readout,
    Symbol,
)
from engine.findings import Cell, EmptyState, Finding, Header, Table, number_cell
from engine.formatting import format_number, join_words, plural, shortest, trimmed, truncate
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.knn import Circle, Neighbours
from engine.palette import MODEL_COLOURS, Tone
from engine.project.project import Project
from engine.refusal import Refusal

MAX_LISTED = 7

_LOW = 0
_HIGH = 1
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond")
_MAX_LIT = 25
"""More are drawn as plain dots, which is quicker."""
_TURN = np.linspace(0, 2 * np.pi, 121)


@dataclass(frozen=True, eq=False)
class _Map:
    marks: tuple[Mark, ...]
    legend: tuple[LegendEntry, ...]
    has_ties: bool


def present(project: Project, result: MapResult) -> Finding:
    """The map, with the query's neighbours lit and listed."""
    found = result.found
    if isinstance(found, Refusal):
        return Finding(invitation=EmptyState(str(found), ()))
    settings = project.settings(NeighbourSettings)
    data = found.data
    model = found.model
    query = query_of(settings, data)
    drawn = _draw_map(found)
    circle = model.around(query, settings.k)
    k = min(settings.k, len(model))
    where = f"{data.names[0]} = {trimmed(query[0])} and {data.names[1]} = {trimmed(query[1])}"
    return Finding(
        f"At {where}, {k}-NN predicts {_prediction(data, model, circle)}.",
        (),
        tuple(_notes(project, found, circle, drawn)),
        (_chart(data, model, k, drawn, query, circle),),
        (_table(data, model, circle),),
        key_figures=key_figures(found),
        subhead=verdict(found, k, is_unchosen=project.dataset is not None and settings.pattern is None),
    )


def respond(project: Project, result: MapResult, gesture: Gesture) -> Project:
    """Moves the query."""
    if isinstance(result.found, Refusal):
        return project
    data = result.found.data
    settings = project.settings(NeighbourSettings)
    x, y = _axes(data)
    match gesture:
        case Drag("query", _, at) | Click(at):
            across, up = dropped(at, x, y)
        case Nudge("query", right, rise):
            before = query_of(settings, data).tolist()
            across = nudged(before[0], right, x)
            up = nudged(before[1], rise, y)
        case _:
            return project
    return project.with_settings(replace(settings, query_across=across, query_up=up))


def query_of(settings: NeighbourSettings, data: NeighbourData) -> Floats:
    """The query's place under these settings."""
    return query_at((settings.query_across, settings.query_up), data)


def query_at(typed: tuple[float | None, float | None], data: NeighbourData) -> Floats:
    """The query's place, with the median for a coordinate that was not given."""
    return np.array([usual if own is None else own for own, usual in zip(typed, _middle(data), strict=True)])


@weak_lru_cache(size=1)
def _middle(data: NeighbourData) -> tuple[float, float]:
    x, y = _axes(data)
    across, up = data.median
    return dropped(Pointer(across, up, (x.high - x.low) / 50, (y.high - y.low) / 50), x, y)


def _axes(data: NeighbourData) -> tuple[Axis, Axis]:
    x, y = (
        Axis(name, *ends, padding=MAP_PADDING) for name, ends in zip(data.names, data.ranges, strict=False)
    )
    return x, y


@weak_lru_cache(size=1)
def _draw_map(found: PredictionMap) -> _Map:
    data = found.data
    answers = found.answers
    x, y = _axes(data)
    marks, legend = (_class_marks if data.classes else _number_marks)(data, answers, (*x.limits, *y.limits))
    has_ties = bool(data.classes) and bool(np.any(np.count_nonzero(answers, axis=1) > 1))
    return _Map(tuple(marks), tuple(legend), has_ties)


def _dots(data: NeighbourData, key: str, own: Mask, ink: int, size: float, symbol: Symbol = "circle") -> Dots:
    x, y = data.places[data.sampled[own]].T
    return Dots(key, x, y, ink, size * (0.7 if len(data.sampled) > 600 else 1), symbol)


def _symbol(code: int) -> Symbol:
    return _SYMBOLS[code % len(_SYMBOLS)]


def _class_marks(
    data: NeighbourData, answers: Floats, corners: tuple[float, float, float, float]
) -> tuple[list[Mark], list[LegendEntry]]:
    alone = np.count_nonzero(answers, axis=1) == 1
    targets = data.targets[data.sampled]
    shades = (0.02 + 0.14 * answers**2) * (answers > 0) * alone[:, None]
    inks = range(min(len(data.classes), MODEL_COLOURS))
    marks: list[Mark] = [
        Heat(
            f"region {ink}",
            shades[:, ink::MODEL_COLOURS].sum(axis=1).reshape(MAP_ROWS, MAP_COLUMNS),
            ink,
            ink,
            corners,
        )
        for ink in inks
    ]
    marks += [
        _dots(data, f"class {code}", targets == code, code, 7, _symbol(code))
        for code in range(len(data.classes))
    ]
    return marks, [LegendEntry(name, code, _symbol(code)) for code, name in enumerate(data.classes)]


def _number_marks(
    data: NeighbourData, answers: Floats, corners: tuple[float, float, float, float]
) -> tuple[list[Mark], list[LegendEntry]]:
    middle = data.mean_target
    name = data.names[2]
    reach = float(np.abs(answers - middle).max()) or 1.0
    gaps = data.targets[data.sampled] - middle
    sizes = np.minimum(3 * np.abs(gaps) // reach, 2)
    marks: list[Mark] = [
        Heat("map", 0.4 * (answers.reshape(MAP_ROWS, MAP_COLUMNS) - middle) / reach, _HIGH, _LOW, corners)
    ]
    marks += [
        _dots(data, f"rows {ink} {size}", ((gaps > 0) == ink) & (sizes == size), ink, 4 + 2 * size)
        for ink in (_LOW, _HIGH)
        for size in range(3)
    ]
    return marks, [
        LegendEntry("Highest prediction", _HIGH, "shade", format_number(float(answers.max()))),
        LegendEntry("Lowest prediction", _LOW, "shade", format_number(float(answers.min()))),
        LegendEntry(f"{name} above {format_number(middle)}", _HIGH, "circle"),
        LegendEntry(f"{name} up to {format_number(middle)}", _LOW, "circle"),
    ]


def _prediction(data: NeighbourData, model: Neighbours, circle: Circle) -> str:
    if not data.classes:
        return f"{data.names[2]} = {format_number(model.answers(circle).item())}"
    (votes,) = model.votes(circle)
    (codes,) = np.nonzero(model.winners(circle)[0])
    names = [truncate(data.classes[code], 30) for code in codes]
    most = float(votes.max())
    score = f"{format_number(round(most, 9))} of {plural(round(votes.sum()), 'vote')}"
    if len(names) > 1:
        return f"{join_words(names, joint='or')}: each has {score}, at equal distances"
    is_tied = np.count_nonzero(votes > most - 1e-9) > 1
    winner = named_classes(data.names[2], names[0], ())[0]
    return f"{winner}, with {score}{': a tie, which goes to the nearer' if is_tied else ''}"


def _chart(
    data: NeighbourData, model: Neighbours, k: int, drawn: _Map, query: Floats, circle: Circle
) -> Chart:
    used = circle.weights[0] > 0
    x, y = _axes(data)
    places = model.places[circle.sites[0, used][:MAX_SAMPLED]]
    values = circle.values[0, used][:MAX_SAMPLED]
    reach = circle.distances[0, used].max() * model.scales
    spokes = np.stack((np.broadcast_to(query, places.shape), places), axis=1).reshape(-1, 2)
    ring = query + reach * np.column_stack((np.cos(_TURN), np.sin(_TURN)))
    spans = np.array([x.high - x.low, y.high - y.low])
    spokes, ring = (
        np.clip(each, (x.low, y.low) - 9 * spans, (x.high, y.high) + 9 * spans) for each in (spokes, ring)
    )
    inks = (values if data.classes else values > data.mean_target).astype(np.int64).tolist()
    marks: list[Mark] = [Line("reach", ring[:, 0], ring[:, 1], Tone.TEXT, 1)]
    lit = []
    if len(places) > _MAX_LIT:
        marks.append(Dots("lit", places[:, 0], places[:, 1], Tone.TEXT, 4))
    else:
        marks.append(Line("spokes", spokes[:, 0], spokes[:, 1], Tone.MUTED, 1))
        lit = [
            PointHandle(
                f"neighbour {n}",
                "",
                "",
                across,
                up,
                ink,
                _symbol(ink) if data.classes else "circle",
                size=12,
            )
            for n, ((across, up), ink) in enumerate(zip(places.tolist(), inks, strict=True))
        ]
    hint = "Drag the query to see its neighbours. The arrow keys do it too."
    return Chart(
        "neighbour map",
        f"What {k}-NN predicts of {data.names[2]}",
        x,
        y,
        (*drawn.marks, *marks),
        (*lit, PointHandle("query", "query", hint, float(query[0]), float(query[1]), Tone.TEXT, hollow=True)),
        (*drawn.legend, LegendEntry("Query", Tone.TEXT, "hollow circle")),
        hint="Drag the query, or click a place. "
        + ("A deeper shade is a clearer vote." if data.classes else "Larger dots are further from the mean."),
        readout=partial(_readout, data, model, k),
        caption=f"The shade is what {k}-NN predicts of {data.names[2]} from "
        f"{data.names[0]} and {data.names[1]}; "
        "the ring holds the query's neighbours.",
    )


def _readout(data: NeighbourData, model: Neighbours, k: int, pointer: Pointer) -> Readout:
    circle = model.around(np.array([pointer.x, pointer.y]), k)
    return Readout(f"Here it predicts {_prediction(data, model, circle)}.", is_clickable=True)


def _table(data: NeighbourData, model: Neighbours, circle: Circle) -> Table:
    used = np.flatnonzero(circle.weights[0] > 0)

    def cell(row: int, column: int) -> Cell:
        place = used[row]
        site = circle.sites[0, place]
        value = float(circle.values[0, place])
        if column == 0:
            return Cell(data.classes[int(value)], swatch=int(value)) if data.classes else number_cell(value)
        if column < 3:
            return number_cell(float(model.places[site, column - 1]), trimmed)
        return number_cell(
            float(circle.distances[0, place] if column == 3 else circle.weights[0, place].round(9))
        )

    headers = (
        Header(
            data.names[2], not data.classes, "" if data.classes else "The mean, where rows lie on one spot"
        ),
        *(Header(name, True) for name in data.names[:2]),
        Header("Distance", True, "In standard deviations if the features are scaled"),
        Header("Votes", True, "The part of the k votes that the rows on this spot cast"),
    )
    return Table("neighbours", "The query's nearest neighbours", headers, len(used), cell)


def _notes(project: Project, found: PredictionMap, circle: Circle, drawn: _Map) -> list[str]:
    data = found.data
    settings = project.settings(NeighbourSettings)
    size = len(data.targets)
    notes = []
    model = found.model
    used = circle.weights[0] > 0
    if (sharing := int(model.sizes[circle.sites[0, used]].sum())) > settings.k:
        notes.append(f"Some rows are equally far, so {sharing:,} rows share the {settings.k} votes.")
    if settings.k > size:
        notes.append(f"There are only {size} rows, so all are neighbours.")
    if drawn.has_ties:
        notes.append("The map is blank where classes tie at equal distances.")
    for axis, value in zip(_axes(data), query_of(settings, data).tolist(), strict=True):
        if not axis.limits[0] <= value <= axis.limits[1]:
            notes.append(f"The query is off the map, at {shortest(value)}.")
    if len(data.sampled) < size == data.available:
        notes.append(f"Neighbours come from all {size:,} rows; a random {len(data.sampled):,} are drawn.")
    elif len(data.sampled) < size:
        notes.append(f"A random {len(data.sampled):,} rows are drawn.")
    return [*notes, *data.notes]
