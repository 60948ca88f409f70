"""The clusters on a plane: the rows as dots, and for k-means its regions and centres."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.common import polygons
from engine.arrays import Floats, Ints
from engine.cache import Shelf
from engine.charts import Area, Axis, Chart, Dots, Knob, Mark, Pointer, Readout, Scale, Symbol
from engine.data.values.dates import date_text
from engine.formatting import amount, clipped, listed, percent
from engine.learning.clustering.kmeans import nearest
from engine.palette import MODEL_COLOURS, Tone

CENTRE = "centre "
MOST_DOTS = 1200

_DAY = 86_400
_NUDGES_ACROSS = 100
_REACH = 12
"""In pixels, from the pointer to a dot."""
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond")


@dataclass(frozen=True, eq=False)
class Plane:
    """The features themselves if there are one or two, and otherwise their first principal components."""

    base: Floats
    axes: Floats
    """Two unit vectors. With one feature, the second is 0."""
    stretch: Floats
    shift: Floats
    """These two turn lengths along the axes into the chart's units."""
    x: Axis
    y: Axis
    dots: Floats
    """The first points of the sample, in the chart's units."""
    drawn: Shelf = field(default_factory=Shelf)

    def reused(self, mark: Area | Dots) -> Mark:
        """The mark as it was last drawn, if it is the same. A drag then redraws only what it changes."""
        return self.drawn.keep(mark.key, np.array([mark.x, mark.y]).tobytes(), lambda: mark, 1)

    def shown(self, points: Floats) -> Floats:
        return (points - self.base) @ self.axes.T * self.stretch + self.shift

    def point_at(self, x: float, y: float) -> Floats:
        return np.asarray(self.base + (np.array([x, y]) - self.shift) / self.stretch @ self.axes)

    def moved(self, point: Floats, x: float, y: float) -> Floats:
        """To a place on the chart, and as far off the plane as before."""
        x, y = (min(max(value, axis.low), axis.high) for value, axis in ((x, self.x), (y, self.y)))
        return point + self.point_at(x, y) - self.point_at(*self.shown(point))

    def nudged(self, point: Floats, right: int, up: int) -> Floats:
        spans = np.array([self.x.high - self.x.low, self.y.high - self.y.low])
        return self.moved(point, *(self.shown(point) + spans * (right, up) / _NUDGES_ACROSS))


def plane_of(space: FeatureSpace) -> Plane:
    return space.shelf.keep("plane", None, lambda: _plane(space))


def symbol_of(cluster: int) -> Symbol:
    """It tells clusters apart once the colours repeat."""
    return _SYMBOLS[cluster // MODEL_COLOURS % len(_SYMBOLS)]


def regions_chart(space: FeatureSpace, centres: Floats) -> Chart:
    plane, labels = plane_of(space), nearest(space.sampled[:MOST_DOTS], centres)
    return Chart(
        "cluster-map",
        "The clusters and their regions",
        plane.x,
        plane.y,
        (*_regions(plane, centres), *_dots(plane, labels)),
        _knobs(plane, centres, can_move=True),
        hint="Drag a centre, or click a cluster for its rows.",
        readout=partial(_readout, plane, labels, centres),
    )


def dots_chart(space: FeatureSpace, labels: Ints, means: Floats) -> Chart:
    """With no regions, since a hierarchy says nothing of other rows. `labels` are the sample's."""
    plane, labels = plane_of(space), labels[:MOST_DOTS]
    return Chart(
        "cluster-map",
        "The clusters",
        plane.x,
        plane.y,
        _dots(plane, labels),
        _knobs(plane, means, can_move=False),
        hint="Click a dot for its cluster's rows.",
        readout=partial(_readout, plane, labels, None),
    )


def cluster_under(plane: Plane, labels: Ints, centres: Floats | None, pointer: Pointer) -> int | None:
    """That of a dot within reach, or else of the region if there are regions."""
    offsets = (plane.dots - (pointer.x, pointer.y)) / (pointer.x_per_pixel, pointer.y_per_pixel)
    if (gaps := np.hypot(*offsets.T)).min() <= _REACH:
        return int(labels[gaps.argmin()])
    return None if centres is None else int(nearest(plane.point_at(pointer.x, pointer.y)[None], centres)[0])


def map_notes(space: FeatureSpace, *, has_regions: bool) -> list[str]:
    notes = [f"The map shows {MOST_DOTS:,} points, drawn at random."] * (len(space.points) > MOST_DOTS)
    if len(space.names) > 2:
        shares = space.components[2]
        notes.append(f"The map's two principal components hold {percent(shares.sum())} of the variance.")
        notes += ["Its regions are a slice, so a row off that plane may show in another's."] * has_regions
    return notes


def _plane(space: FeatureSpace) -> Plane:
    size, stretch, shift = len(space.names), np.ones(2), np.zeros(2)
    if size > 2:
        base, axes, shares = space.components
        titles = [_component_title(space.names, *each) for each in zip((1, 2), axes, shares, strict=True)]
    else:
        base, axes, titles = np.zeros(size), np.eye(2, size), [*map(clipped, space.names)]
        stretch[:size], shift[:size] = space.units, space.origin
        for place in (place for place, name in enumerate(space.names) if name in space.dates):
            first = (space.points[:, place].min() * stretch[place] + shift[place]) // _DAY * _DAY
            stretch[place], shift[place] = stretch[place] / _DAY, (shift[place] - first) / _DAY
            titles[place] += f", in days from {date_text(first)}"
    places = (axes @ space.points.T - (axes @ base)[:, None]) * stretch[:, None] + shift[:, None]
    dots, shown = places[:, space.sample[:MOST_DOTS]].T, []
    for title, own in zip(titles, places, strict=False):
        low, high = float(own.min()), float(own.max())
        # What rounding leaves of a direction in which nothing varies is no range to show.
        is_flat = high - low <= 1e-12 * max(abs(low), np.ptp(places[0]) * (size > 2))
        room = max(1, 1e-9 * abs(low)) * is_flat
        shown.append(Axis(title, low - room, high + room))
    if size == 1:
        dots[:, 1] = np.random.default_rng(0).uniform(-0.8, 0.8, len(dots))
        shown.append(Axis("Spread out at random", -1, 1, Scale.NUMBER, zooms=False, names=("",)))
    return Plane(base, axes, stretch, shift, shown[0], shown[1], dots)


def _component_title(names: Sequence[str], number: int, axis: Floats, share: float) -> str:
    leading = [place for place in np.argsort(-np.abs(axis), kind="stable")[:3] if abs(axis[place]) >= 0.3]
    parts = [f"{'−' * bool(axis[place] < 0)}{clipped(names[place], 16)}" for place in leading]
    return f"Component {number} ({percent(share)}){': ' * bool(parts)}{listed(parts)}"


def _dots(plane: Plane, labels: Ints) -> tuple[Mark, ...]:
    size, marks = 7 if len(labels) <= 100 else 5, list[Dots]()
    for cluster in np.unique(labels).tolist():
        x, y = plane.dots[labels == cluster].T
        marks.append(Dots(f"dots {cluster}", x, y, cluster, size, symbol_of(cluster)))
    return tuple(map(plane.reused, marks))


def _knobs(plane: Plane, centres: Floats, *, can_move: bool) -> tuple[Knob, ...]:
    """In the colour of text, which shows among any cluster's dots."""
    knobs = []
    for place, (x, y) in enumerate(plane.shown(centres).tolist()):
        name = f"centre of cluster {place + 1}"
        hint = f"Drag to move the {name}. The arrow keys do it too." * can_move
        knobs.append(
            Knob(
                f"{CENTRE}{place}",
                name,
                hint,
                x,
                y,
                Tone.TEXT,
                hollow=not can_move,
                size=18,
                text=str(place + 1),
            )
        )
    return tuple(knobs)


def _regions(plane: Plane, centres: Floats) -> list[Mark]:
    """Where the plane cuts each centre's region."""
    (left, right), (bottom, top) = plane.x.limits, plane.y.limits
    frame = (
        np.array([[left, bottom], [right, bottom], [right, top], [left, top]]) - plane.shift
    ) / plane.stretch
    marks = list[Mark]()
    for cluster, centre in enumerate(centres):
        # A point is nearer to this centre than to another on one side of the plane halfway between them.
        normals = centres - centre
        bounds = (normals * ((centres + centre) / 2 - plane.base)).sum(axis=1)
        corners: list[tuple[float, float]] = [(x, y) for x, y in frame.tolist()]
        for (across, up), bound in zip((normals @ plane.axes.T).tolist(), bounds.tolist(), strict=True):
            corners = polygons.cut(corners, across, up, bound)
        if corners and normals[:cluster].any(axis=1).all():
            x, y = (np.array(corners) * plane.stretch + plane.shift).T
            marks.append(plane.reused(Area(f"region {cluster}", x, y, cluster, 0.11)))
    return marks


def _readout(plane: Plane, labels: Ints, centres: Floats | None, pointer: Pointer) -> Readout:
    cluster = cluster_under(plane, labels, centres, pointer)
    place = f"At {amount(pointer.x)}" + f", {amount(pointer.y)}" * plane.y.zooms
    if cluster is None:
        return Readout(f"{place}.")
    return Readout(f"{place}: cluster {cluster + 1}. Click for its rows.", is_clickable=True)
