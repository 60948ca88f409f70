"""A feature space laid on the plane that the map shows."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.clustering.feature_space import FeatureSpace
from engine.arrays import Floats
from engine.cache import weak_lru_cache
from engine.learning.clustering.distinct_points import principal_axes
from engine.progress import Progress

MAX_DOTS = 1200
_DAY = 86_400
_NUDGES_ACROSS = 100


@dataclass(frozen=True, eq=False)
class Projection:
    """The features themselves if there are one or two, and otherwise their first principal components."""

    base: Floats
    axes: Floats
    """Two unit vectors. With one feature, the second is 0."""
    shares: Floats
    """Of the variance, along each principal component."""
    stretch: Floats
    shift: Floats
    """These two turn lengths along the axes into the chart's units."""
    ranges: list[tuple[float, float]]
    """Across and up."""
    first_days: dict[int, float]
    """For an axis of dates, the moment from which it counts days."""
    dots: Floats
    """The first points of the sample, in the chart's units."""

    def shown(self, points: Floats) -> Floats:
        """Where points lie on the chart."""
        return (points - self.base) @ self.axes.T * self.stretch + self.shift

    def point_at(self, x: float, y: float) -> Floats:
        """The point of the plane that lies at a place on the chart."""
        return np.asarray(self.base + (np.array([x, y]) - self.shift) / self.stretch @ self.axes)

    def moved(self, point: Floats, x: float, y: float) -> Floats:
        """A point moved to a place on the chart, and as far off the plane as before."""
        x, y = (min(max(value, low), high) for value, (low, high) in zip((x, y), self.ranges, strict=True))
        return point + self.point_at(x, y) - self.point_at(*self.shown(point))

    def nudged(self, point: Floats, right: int, up: int) -> Floats:
        """A point moved by some hundredths of the chart."""
        spans = np.ptp(self.ranges, axis=1)
        return self.moved(point, *(self.shown(point) + spans * (right, up) / _NUDGES_ACROSS))


@weak_lru_cache(size=1)
def projection_of(space: FeatureSpace, *, progress: Progress) -> Projection:
    """Projects every point, to find the map's ranges."""
    size = len(space.names)
    stretch = np.ones(2)
    shift = np.zeros(2)
    first_days = {}
    shares = np.ones(2)
    if size > 2:
        base, axes, shares = principal_axes(space.points, space.weights, progress)
    else:
        base = np.zeros(size)
        axes = np.eye(2, size)
        stretch[:size] = space.units
        shift[:size] = space.origin
        for place in (place for place, name in enumerate(space.names) if name in space.dates):
            first_days[place] = (space.points[:, place].min() * stretch[place] + shift[place]) // _DAY * _DAY
            stretch[place] = stretch[place] / _DAY
            shift[place] = (shift[place] - first_days[place]) / _DAY
    places = (axes @ space.points.T - (axes @ base)[:, None]) * stretch[:, None] + shift[:, None]
    dots = places[:, space.sample[:MAX_DOTS]].T
    ranges = []
    for own in places[:size]:
        low = float(own.min())
        high = float(own.max())
        # What rounding leaves of a direction in which nothing varies is no range to show.
        is_flat = high - low <= 1e-12 * max(abs(low), np.ptp(places[0]) if size > 2 else 0)
        room = max(1, 1e-9 * abs(low)) if is_flat else 0
        ranges.append((low - room, high + room))
    if size == 1:
        dots[:, 1] = np.random.default_rng(0).uniform(-0.8, 0.8, len(dots))
        ranges.append((-1, 1))
    return Projection(base, axes, shares, stretch, shift, ranges, first_days, dots)
