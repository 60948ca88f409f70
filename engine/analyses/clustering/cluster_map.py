"""The clusters on a plane: the rows as dots, and for k-means its regions and centres."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.analyses.clustering.actions import Centre
from engine.analyses.clustering.feature_space import FeatureSpace
from engine.analyses.clustering.projection import MAX_DOTS, Projection
from engine.analyses.clustering.settings import MAX_CLUSTERS
from engine.analyses.common import polygons
from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.charts import Area, Axis, Chart, Dots, Mark, Pointer, PointHandle, Readout, Symbol
from engine.data.values.dates import date_text
from engine.formatting import format_number, join_words, percent, plural, truncate
from engine.learning.clustering.kmeans import nearest
from engine.palette import MODEL_COLOURS, Tone

_REACH = 12
"""In pixels, from the pointer to a dot."""
_SYMBOLS: tuple[Symbol, ...] = ("circle", "square", "diamond")


def symbol_of(cluster: int) -> Symbol:
    """It tells clusters apart once the colours repeat."""
    return _SYMBOLS[cluster // MODEL_COLOURS % len(_SYMBOLS)]


def regions_chart(space: FeatureSpace, plane: Projection, centres: Floats) -> Chart:
    """The map of k-means: the rows, each centre's region, and the centres to drag."""
    labels = nearest(space.sampled[:MAX_DOTS], centres)
    return Chart(
        "cluster-map",
        "The clusters and their regions",
        *_axes(space, plane),
        (*_regions(plane, _axes(space, plane), centres), *_dots(plane, labels)),
        _point_handles(plane, centres, can_move=True),
        hint="Drag a centre, or click a cluster for its rows.",
        readout=partial(_readout, plane, labels, centres),
        caption=_caption(space, len(centres)),
    )


def dots_chart(space: FeatureSpace, plane: Projection, labels: Ints, means: Floats) -> Chart:
    """With no regions, since a hierarchy says nothing of other rows. `labels` are the sample's."""
    labels = labels[:MAX_DOTS]
    return Chart(
        "cluster-map",
        "The clusters",
        *_axes(space, plane),
        _dots(plane, labels),
        _point_handles(plane, means, can_move=False),
        hint="Click a dot for its cluster's rows.",
        readout=partial(_readout, plane, labels, None),
        caption=_caption(space, len(means)),
    )


def cluster_under(plane: Projection, labels: Ints, centres: Floats | None, pointer: Pointer) -> int | None:
    """That of a dot within reach, or else of the region if there are regions."""
    offsets = (plane.dots - (pointer.x, pointer.y)) / (pointer.x_per_pixel, pointer.y_per_pixel)
    if (gaps := np.hypot(*offsets.T)).min() <= _REACH:
        return int(labels[gaps.argmin()])
    return None if centres is None else int(nearest(plane.point_at(pointer.x, pointer.y)[None], centres)[0])


def map_notes(space: FeatureSpace, plane: Projection, *, has_regions: bool) -> list[str]:
    """What the map leaves out or flattens."""
    notes = [f"The map shows {MAX_DOTS:,} points, drawn at random."] if len(space.points) > MAX_DOTS else []
    if len(space.names) > 2:
        notes.append(
            f"The map's two principal components hold {percent(plane.shares.sum())} of the variance."
        )
        if has_regions:
            notes.append("The shaded regions are a slice, so a dot may lie in another cluster's region.")
    return notes


def _caption(space: FeatureSpace, k: int) -> str:
    names = join_words([truncate(name, 30) for name in space.names])
    plane = f"by {names}" if len(space.names) <= 2 else "on the two directions in which they differ most"
    return f"The {space.noun}s {plane}, coloured by cluster, with {plural(k, 'numbered centre')}."


def _axes(space: FeatureSpace, plane: Projection) -> tuple[Axis, Axis]:
    if len(space.names) > 2:
        titles = [
            _component_title(space.names, *each)
            for each in zip((1, 2), plane.axes, plane.shares, strict=True)
        ]
    else:
        pairs = zip(space.names, space.is_logged, strict=True)
        titles = [f"log(1 + {name})" if is_logged else truncate(name) for name, is_logged in pairs]
        for place, first in plane.first_days.items():
            titles[place] += f", in days from {date_text(first)}"
    across = Axis(titles[0], *plane.ranges[0])
    if len(titles) == 1:
        return across, Axis("Spread out at random", *plane.ranges[1], zooms=False, names=("",))
    return across, Axis(titles[1], *plane.ranges[1])


def _component_title(names: Sequence[str], number: int, axis: Floats, share: float) -> str:
    leading = [place for place in np.argsort(-np.abs(axis), kind="stable")[:2] if abs(axis[place]) >= 0.3]
    parts = [f"{'−' if axis[place] < 0 else ''}{truncate(names[place], 22)}" for place in leading]
    return f"Component {number} ({percent(share)}){': ' if parts else ''}{join_words(parts)}"


def _dots(plane: Projection, labels: Ints) -> tuple[Mark, ...]:
    return tuple(
        _cluster_dots(plane, cluster, (labels == cluster).tobytes()) for cluster in np.unique(labels).tolist()
    )


# A mark that stays the same object is not redrawn, so a drag repaints only what it changes.
@weak_lru_cache(size=2 * MAX_CLUSTERS)
def _cluster_dots(plane: Projection, cluster: int, members: bytes) -> Dots:
    x, y = plane.dots[np.frombuffer(members, dtype=bool)].T
    return Dots(f"dots {cluster}", x, y, cluster, 7 if len(plane.dots) <= 100 else 5, symbol_of(cluster))


@weak_lru_cache(size=2 * MAX_CLUSTERS)
def _region(plane: Projection, cluster: int, corners: tuple[tuple[float, float], ...]) -> Area:
    x, y = (np.array(corners) * plane.stretch + plane.shift).T
    return Area(f"region {cluster}", x, y, cluster, 0.11)


def _point_handles(plane: Projection, centres: Floats, *, can_move: bool) -> tuple[PointHandle, ...]:
    """In the colour of text, which shows among any cluster's dots."""
    point_handles = []
    for place, (x, y) in enumerate(plane.shown(centres).tolist()):
        name = f"centre of cluster {place + 1}"
        hint = f"Drag to move the {name}. The arrow keys do it too." if can_move else ""
        point_handles.append(
            PointHandle(
                Centre(place),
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
    return tuple(point_handles)


def _regions(plane: Projection, axes: tuple[Axis, Axis], centres: Floats) -> list[Mark]:
    """Where the plane cuts each centre's region."""
    left, right = axes[0].limits
    bottom, top = axes[1].limits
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
            marks.append(_region(plane, cluster, tuple(corners)))
    return marks


def _readout(plane: Projection, labels: Ints, centres: Floats | None, pointer: Pointer) -> Readout:
    cluster = cluster_under(plane, labels, centres, pointer)
    place = f"At {format_number(pointer.x)}" + (
        f", {format_number(pointer.y)}" if len(plane.base) > 1 else ""
    )
    if cluster is None:
        return Readout(f"{place}.")
    return Readout(f"{place}: cluster {cluster + 1}. Click for its rows.", is_clickable=True)
