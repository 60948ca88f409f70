"""The map of what k-NN predicts over two features, with a query that lights its neighbours."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.analyses.common.stepped_axis import dropped, nudged
from engine.analyses.neighbours.neighbour_data import MOST_SAMPLED, Plane, neighbours_in, plane_of, source_of
from engine.analyses.neighbours.settings import NeighbourView, Pattern
from engine.arrays import Floats, Mask
from engine.cache import kept_with_owner, shelf_of
from engine.charts import Axis, Chart, Dots, Heat, Knob, LegendEntry, Line, Mark, Pointer, Readout, Symbol
from engine.findings import Cell, Finding, Header, Need, Table, number_cell
from engine.formatting import amount, clipped, listed, percent, plural, shortest, trimmed
from engine.gestures import Click, Drag, Gesture, Nudge
from engine.learning.neighbours.knn import Circle, Neighbours
from engine.palette import MODEL_COLOURS, Tone
from engine.progress import Progress, part, unwatched
from engine.project.project import Project
from engine.refusal import Refusal

MOST_LISTED = 7

_COLUMNS, _ROWS = 120, 80
_LOW, _HIGH = 0, 1
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond")
_MOST_LIT = 25
"""More are drawn as plain dots, which is quicker."""
_TURN = np.linspace(0, 2 * np.pi, 121)


@dataclass(frozen=True, eq=False)
class _Map:
    marks: tuple[Mark, ...]
    legend: tuple[LegendEntry, ...]
    verdict: str
    has_ties: bool


def analyse(project: Project) -> Finding:
    try:
        plane = plane_of(project)
    except Refusal as refusal:
        return Finding(invitation=Need(str(refusal), ()))
    view, query = project.neighbours, query_of(project.neighbours, plane)
    model, drawn = neighbours_in(plane, view.scaled), _map(plane, view.k, view.scaled)
    circle, k = model.around(query, view.k), min(view.k, len(model))
    where = f"{plane.names[0]} = {trimmed(query[0])} and {plane.names[1]} = {trimmed(query[1])}"
    return Finding(
        f"At {where}, {k}-NN predicts {_prediction(plane, model, circle)}.",
        (drawn.verdict,),
        tuple(_notes(project, plane, circle, drawn)),
        (_chart(plane, model, k, drawn, query, circle),),
        (_table(plane, model, circle),),
    )


def prepare(project: Project, progress: Progress) -> None:
    _map(plane_of(project), project.neighbours.k, project.neighbours.scaled, progress)


def respond(project: Project, gesture: Gesture) -> Project:
    try:
        plane = plane_of(project)
    except Refusal:
        return project
    (x, y), view = _axes(plane), project.neighbours
    match gesture:
        case Drag("query", _, at) | Click(at):
            across, up = dropped(at, x, y)
        case Nudge("query", right, rise):
            before = query_of(view, plane).tolist()
            across, up = nudged(before[0], right, x), nudged(before[1], rise, y)
        case _:
            return project
    return replace(project, neighbours=replace(view, query_across=across, query_up=up))


def query_of(view: NeighbourView, plane: Plane) -> Floats:
    typed = view.query_across, view.query_up
    return np.array([usual if own is None else own for own, usual in zip(typed, _middle(plane), strict=True)])


@kept_with_owner(size=1)
def _middle(plane: Plane) -> tuple[float, float]:
    (x, y), (across, up) = _axes(plane), np.median(plane.places, axis=0).tolist()
    return dropped(Pointer(across, up, (x.high - x.low) / 50, (y.high - y.low) / 50), x, y)


@kept_with_owner(size=1)
def _axes(plane: Plane) -> tuple[Axis, Axis]:
    x, y = (
        Axis(name, float(values.min()), float(values.max()), padding=0.03)
        for name, values in zip(plane.names, plane.places.T, strict=False)
    )
    return x, y


def _map(plane: Plane, k: int, scaled: bool, progress: Progress = unwatched) -> _Map:
    return shelf_of(plane).keep("map", (k, scaled), lambda: _draw_map(plane, k, scaled, progress), 4)


def _draw_map(plane: Plane, k: int, scaled: bool, progress: Progress) -> _Map:
    model, (x, y) = neighbours_in(plane, scaled), _axes(plane)
    across, up = np.meshgrid(
        np.linspace(*x.limits, 2 * _COLUMNS + 1)[1::2], np.linspace(*y.limits, 2 * _ROWS + 1)[-2::-2]
    )
    answers = model.predict(np.column_stack((across.ravel(), up.ravel())), k, part(progress, 0, 0.8))
    marks, legend = (_class_marks if plane.classes else _number_marks)(plane, answers, (*x.limits, *y.limits))
    has_ties = bool(plane.classes) and bool(np.any(np.count_nonzero(answers, axis=1) > 1))
    return _Map(tuple(marks), tuple(legend), _verdict(plane, model, k, part(progress, 0.8, 1)), has_ties)


def _dots(plane: Plane, key: str, own: Mask, ink: int, size: float, symbol: Symbol = "circle") -> Dots:
    x, y = plane.places[plane.sampled[own]].T
    return Dots(key, x, y, ink, size * (0.7 if len(plane.sampled) > 600 else 1), symbol)


def _symbol(code: int) -> Symbol:
    return _SYMBOLS[code % len(_SYMBOLS)]


def _class_marks(
    plane: Plane, answers: Floats, corners: tuple[float, float, float, float]
) -> tuple[list[Mark], list[LegendEntry]]:
    alone, targets = np.count_nonzero(answers, axis=1) == 1, plane.targets[plane.sampled]
    shades, inks = (
        (0.02 + 0.14 * answers**2) * (answers > 0) * alone[:, None],
        range(min(len(plane.classes), MODEL_COLOURS)),
    )
    marks: list[Mark] = [
        Heat(
            f"region {ink}",
            shades[:, ink::MODEL_COLOURS].sum(axis=1).reshape(_ROWS, _COLUMNS),
            ink,
            ink,
            corners,
        )
        for ink in inks
    ]
    marks += [
        _dots(plane, f"class {code}", targets == code, code, 7, _symbol(code))
        for code in range(len(plane.classes))
    ]
    return marks, [LegendEntry(name, code, _symbol(code)) for code, name in enumerate(plane.classes)]


def _number_marks(
    plane: Plane, answers: Floats, corners: tuple[float, float, float, float]
) -> tuple[list[Mark], list[LegendEntry]]:
    middle, name = _mean(plane), plane.names[2]
    reach, gaps = float(np.abs(answers - middle).max()) or 1.0, plane.targets[plane.sampled] - middle
    sizes = np.minimum(3 * np.abs(gaps) // reach, 2)
    marks: list[Mark] = [
        Heat("map", 0.4 * (answers.reshape(_ROWS, _COLUMNS) - middle) / reach, _HIGH, _LOW, corners)
    ]
    marks += [
        _dots(plane, f"rows {ink} {size}", ((gaps > 0) == ink) & (sizes == size), ink, 4 + 2 * size)
        for ink in (_LOW, _HIGH)
        for size in range(3)
    ]
    return marks, [
        LegendEntry("Highest prediction", _HIGH, "shade", amount(float(answers.max()))),
        LegendEntry("Lowest prediction", _LOW, "shade", amount(float(answers.min()))),
        LegendEntry(f"{name} above {amount(middle)}", _HIGH, "circle"),
        LegendEntry(f"{name} up to {amount(middle)}", _LOW, "circle"),
    ]


@kept_with_owner(size=1)
def _mean(plane: Plane) -> float:
    return float(plane.targets.mean())


def _verdict(plane: Plane, model: Neighbours, k: int, progress: Progress) -> str:
    rows, size = plane.sampled, len(model)
    if k >= size:
        return f"With only {size} rows, {k}-NN cannot be judged by leaving one out."
    targets = plane.targets[rows]
    answers = model.held_out(rows, targets, k, progress)
    start = f"With each of {'a random' if len(rows) < size else 'the'} {len(rows):,} rows left out in turn,"
    if not plane.classes:
        misses = (answers - targets, (targets - _mean(plane)) * size / (size - 1))
        own, plain = (amount(float(np.sqrt(np.mean(each**2)))) for each in misses)
        return f"{start} its RMSE is {own}. The mean of the other rows has {plain}."
    codes, winners = targets.astype(np.int64), answers > 0
    right = float(np.mean(winners[np.arange(len(rows)), codes] / winners.sum(axis=1)))
    largest = np.bincount(codes).max() / len(rows)
    return f"{start} it is right on {percent(right)}. The largest class has {percent(largest)}."


def _prediction(plane: Plane, model: Neighbours, circle: Circle) -> str:
    if not plane.classes:
        return f"{plane.names[2]} = {amount(model.answers(circle).item())}"
    (votes,), (codes,) = model.votes(circle), np.nonzero(model.winners(circle)[0])
    names, most = [clipped(plane.classes[code], 30) for code in codes], float(votes.max())
    score = f"{amount(round(most, 9))} of {plural(round(votes.sum()), 'vote')}"
    if len(names) > 1:
        return f"{listed(names, joint='or')}: each has {score}, from equally near"
    is_tied = np.count_nonzero(votes > most - 1e-9) > 1
    return f"{names[0]}, with {score}{': a tie, which goes to the nearer' * bool(is_tied)}"


def _chart(plane: Plane, model: Neighbours, k: int, drawn: _Map, query: Floats, circle: Circle) -> Chart:
    used, (x, y) = circle.weights[0] > 0, _axes(plane)
    places, values = model.places[circle.sites[0, used][:MOST_SAMPLED]], circle.values[0, used][:MOST_SAMPLED]
    reach = circle.distances[0, used].max() * model.scales
    spokes = np.stack((np.broadcast_to(query, places.shape), places), axis=1).reshape(-1, 2)
    ring = query + reach * np.column_stack((np.cos(_TURN), np.sin(_TURN)))
    spans = np.array([x.high - x.low, y.high - y.low])
    spokes, ring = (
        np.clip(each, (x.low, y.low) - 9 * spans, (x.high, y.high) + 9 * spans) for each in (spokes, ring)
    )
    inks = (values if plane.classes else values > _mean(plane)).astype(np.int64).tolist()
    marks: list[Mark] = [Line("reach", ring[:, 0], ring[:, 1], Tone.TEXT, 1)]
    lit = []
    if len(places) > _MOST_LIT:
        marks.append(Dots("lit", places[:, 0], places[:, 1], Tone.TEXT, 4))
    else:
        marks.append(Line("spokes", spokes[:, 0], spokes[:, 1], Tone.MUTED, 1))
        lit = [
            Knob(
                f"neighbour {n}",
                "",
                "",
                across,
                up,
                ink,
                _symbol(ink) if plane.classes else "circle",
                size=12,
            )
            for n, ((across, up), ink) in enumerate(zip(places.tolist(), inks, strict=True))
        ]
    hint = "Drag the query to see its neighbours. The arrow keys do it too."
    return Chart(
        "neighbour map",
        f"What {k}-NN predicts of {plane.names[2]}",
        x,
        y,
        (*drawn.marks, *marks),
        (*lit, Knob("query", "query", hint, float(query[0]), float(query[1]), Tone.TEXT, hollow=True)),
        (*drawn.legend, LegendEntry("The query", Tone.TEXT, "hollow circle")),
        hint="Drag the query, or click a place. "
        + (
            "A deeper shade is a clearer vote." if plane.classes else "Larger dots are further from the mean."
        ),
        readout=partial(_readout, plane, model, k),
    )


def _readout(plane: Plane, model: Neighbours, k: int, pointer: Pointer) -> Readout:
    circle = model.around(np.array([pointer.x, pointer.y]), k)
    return Readout(f"Here it predicts {_prediction(plane, model, circle)}.", is_clickable=True)


def _table(plane: Plane, model: Neighbours, circle: Circle) -> Table:
    used = np.flatnonzero(circle.weights[0] > 0)

    def cell(row: int, column: int) -> Cell:
        place = used[row]
        site, value = circle.sites[0, place], float(circle.values[0, place])
        if column == 0:
            return Cell(plane.classes[int(value)], swatch=int(value)) if plane.classes else number_cell(value)
        if column < 3:
            return number_cell(float(model.places[site, column - 1]), trimmed)
        return number_cell(
            float(circle.distances[0, place] if column == 3 else circle.weights[0, place].round(9))
        )

    headers = (
        Header(
            plane.names[2], not plane.classes, "" if plane.classes else "The mean, where rows lie on one spot"
        ),
        *(Header(name, True) for name in plane.names[:2]),
        Header("Distance", True, "In standard deviations if the features are scaled"),
        Header("Votes", True, "How many of the k places the rows on this spot take"),
    )
    return Table("neighbours", "The query's neighbours, from the nearest", headers, len(used), cell)


def _notes(project: Project, plane: Plane, circle: Circle, drawn: _Map) -> list[str]:
    view, size, notes = project.neighbours, len(plane.targets), []
    model, used = neighbours_in(plane, view.scaled), circle.weights[0] > 0
    if (sharing := int(model.sizes[circle.sites[0, used]].sum())) > view.k:
        notes.append(f"Rows tie for the last places, so {sharing:,} share the {view.k}.")
    if view.k > size:
        notes.append(f"There are only {size} rows, so all are neighbours.")
    if drawn.has_ties:
        notes.append("The map is blank where classes tie from equally near.")
    for axis, value in zip(_axes(plane), query_of(view, plane).tolist(), strict=True):
        if not axis.limits[0] <= value <= axis.limits[1]:
            notes.append(f"The query is off the map, at {shortest(value)}.")
    if len(plane.sampled) < size:
        notes.append(f"Neighbours come from all {size:,} rows; a random {len(plane.sampled):,} are drawn.")
    if plane.left_out:
        notes.append(f"Left out for a missing or infinite value: {plural(plane.left_out, 'row')}.")
    if isinstance(source_of(project), Pattern):
        is_unchosen = project.dataset is not None and view.pattern is None
        notes.append(
            "These points are generated." + " Choose a column to predict to map the data." * is_unchosen
        )
    elif project.roles.count:
        notes.append(f"A row is taken as often as {clipped(project.roles.count)} says.")
    scaling = "Distances are in " + ("standard deviations." if view.scaled else "the features' own units.")
    return [scaling, *notes]
