"""k nearest neighbours among several numbers, for a target that is a number or a class.

Rows that tie for the last places share them equally, so the order of the rows never matters. A sampling
weight scales a row's vote, and the row still takes one of the k places.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Ints, Mask
from engine.progress import Progress, no_progress

_ROUNDING = 8 * np.finfo(np.float64).eps
"""0.1 and 0.3 are equally far from 0.2, though not as floats."""
_SPARE = 4
_CELLS_AT_ONCE = 200_000
_SAME_VOTE = 1e-9
_MANY_SITES = 5000
_FEW_LEVELS = 12


@dataclass(frozen=True, eq=False)
class Circle:
    """The sites around some queries: a row for each query, from the nearest out."""

    sites: Ints
    distances: Floats
    weights: Floats
    """Each one's part of the k votes. It is 0 beyond the last."""
    values: Floats
    """Each site's mean, or its class."""
    slack: Floats
    """Distances that differ by no more than this are equal."""


class _Index:
    """A k-d tree, or one for each value of a feature that has few.

    One tree cannot tell that the gaps between such values are empty, so a query in a gap visits most sites.
    """

    def __init__(self, places: Floats) -> None:
        from scipy.spatial import cKDTree

        groups = [np.arange(len(places))]
        for column in places.T if len(places) > _MANY_SITES else ():
            if len(levels := np.unique(column)) <= _FEW_LEVELS:
                groups = [np.flatnonzero(column == level) for level in levels]
        self._trees = [(own, cKDTree(places[own], balanced_tree=False)) for own in groups]

    def nearest(self, queries: Floats, count: int) -> tuple[Floats, Ints]:
        """Distances and sites, from the nearest out."""
        found = [(own, *tree.query(queries, range(1, min(count, len(own)) + 1))) for own, tree in self._trees]
        distances = np.hstack([each for _, each, _ in found])
        sites = np.hstack([own[each] for own, _, each in found])
        order = distances.argsort(axis=1, kind="stable")[:, :count]
        return np.take_along_axis(distances, order, 1), np.take_along_axis(sites, order, 1)


class Neighbours:
    """Equal rows are kept as one site, so that a column with few values makes no long ties."""

    def __init__(
        self, places: Floats, targets: Floats, weights: Floats, classes: int = 0, *, scaled: bool = True
    ) -> None:
        """`places` has a row for each case. With `classes`, the targets are codes from 0."""
        self._targets = targets
        self._weights = weights
        order = np.lexsort((targets, *places.T[::-1]))
        places = places[order]
        targets = targets[order]
        weights = weights[order]
        self.classes = classes
        is_new = np.any(places[1:] != places[:-1], axis=1)
        is_first = np.append(True, is_new | (targets[1:] != targets[:-1]) if classes else is_new)
        starts = np.flatnonzero(is_first)
        self.places = places[starts]
        self.sizes = np.diff(starts, append=len(places))
        self.masses = np.add.reduceat(weights, starts)
        self.values = targets[starts] if classes else np.add.reduceat(targets * weights, starts) / self.masses
        self.site_of = np.empty(len(order), dtype=np.int64)
        self.site_of[order] = np.cumsum(is_first) - 1
        self._centre = np.median(places, axis=0)
        centred = places - self._centre
        centred -= np.average(centred, 0, weights)
        spreads = np.sqrt(np.average(centred**2, 0, weights))
        self.scales: Floats = np.where(spreads > 0, spreads, 1.0) if scaled else np.ones(len(spreads))
        self._index = _Index((self.places - self._centre) / self.scales)

    def __len__(self) -> int:
        return len(self.site_of)

    def around(self, query: Floats, k: int) -> Circle:
        """The k nearest neighbours of one point, with any that tie for the last place."""
        return next(circle for rows, circle in self._circles(query[None], k) if len(rows))

    def cases_around(self, query: Floats, k: int) -> tuple[Ints, Floats]:
        """Each case that has a say at the query, and its distance."""
        circle = self.around(query, k)
        used = circle.weights[0] > 0
        distances = np.full(len(self.places), np.nan)
        distances[circle.sites[0, used]] = circle.distances[0, used]
        cases = np.flatnonzero(~np.isnan(distances)[self.site_of])
        return cases, distances[self.site_of[cases]]

    def predict(self, queries: Floats, k: int, progress: Progress = no_progress) -> Floats:
        """A mean for each query, or a row with the share of the vote for each class that wins it."""
        return self._gathered(self._circles(queries, k), len(queries), progress)

    def held_out(self, rows: Ints, k: int, progress: Progress = no_progress) -> Floats:
        """The same for some of its own rows, each without itself. k must be less than the number of rows."""
        return self._gathered(self._circles(self.places[self.site_of[rows]], k, rows), len(rows), progress)

    def votes(self, circle: Circle) -> Floats:
        """A row for each query, and a column for each class."""
        count = len(circle.sites)
        cells = np.arange(count)[:, None] * self.classes + circle.values.astype(np.int64)
        sums = np.bincount(cells.ravel(), circle.weights.ravel(), count * self.classes)
        return np.asarray(sums, dtype=np.float64).reshape(count, self.classes)

    def winners(self, circle: Circle) -> Mask:
        """A tied vote goes to the class with the nearer rows. If those tie too, several classes win."""
        leaders = _highest(self.votes(circle))
        tied = np.flatnonzero(leaders.sum(axis=1) > 1)
        place = 0
        so_far = np.zeros(leaders.shape)
        width = circle.sites.shape[1]
        while len(tied) and place < width:
            so_far[tied, circle.values[tied, place].astype(np.int64)] += circle.weights[tied, place]
            gaps = circle.distances[tied, min(place + 1, width - 1)] - circle.distances[tied, place]
            judged = tied[(gaps > circle.slack[tied]) | (place == width - 1)]
            leaders[judged] = _highest(np.where(leaders[judged], so_far[judged], -1))
            tied = tied[leaders[tied].sum(axis=1) > 1]
            place += 1
        return leaders

    def answers(self, circle: Circle) -> Floats:
        """What each query's neighbours predict: a class or a mean."""
        totals = circle.weights.sum(axis=1)
        if self.classes:
            return np.asarray(self.votes(circle) * self.winners(circle) / totals[:, None])
        return np.asarray((circle.weights * circle.values).sum(axis=1) / totals)

    def _gathered(self, circles: Iterator[tuple[Ints, Circle]], count: int, progress: Progress) -> Floats:
        answers = np.empty((count, self.classes) if self.classes else count)
        done = 0
        for rows, circle in circles:
            answers[rows] = self.answers(circle)
            done += len(rows)
            progress(done / count)
        return answers

    def _circles(self, queries: Floats, k: int, own: Ints | None = None) -> Iterator[tuple[Ints, Circle]]:
        """In batches, without each query's `own` case. A query whose tie may go on is asked again."""
        k = min(k, len(self) - (own is not None))
        waiting = np.arange(len(queries))
        width = k + _SPARE
        while len(waiting):
            width = min(width, len(self.places))
            again = []
            for rows in np.array_split(
                waiting, min(len(waiting), 1 + len(waiting) * width // _CELLS_AT_ONCE)
            ):
                distances, sites = self._index.nearest((queries[rows] - self._centre) / self.scales, width)
                sizes = self.sizes[sites]
                masses = self.masses[sites]
                values = self.values[sites]
                if own is not None:
                    cases = own[rows, None]
                    is_own = sites == self.site_of[cases]
                    own_masses = is_own * self._weights[cases]
                    sizes = sizes - is_own
                    masses = masses - own_masses
                    values = values + own_masses * (values - self._targets[cases]) / np.where(
                        masses, masses, 1
                    )
                reach = distances[np.arange(len(rows)), (sizes.cumsum(axis=1) >= k).argmax(axis=1)]
                slack = _ROUNDING * (
                    ((np.abs(queries[rows]) + np.abs(self._centre)) / self.scales).sum(axis=1) + reach
                )
                inner = distances < (reach - slack)[:, None]
                edge = ~inner & (distances <= (reach + slack)[:, None])
                shares = (k - (sizes * inner).sum(axis=1)) / (sizes * edge).sum(axis=1)
                weights = masses * (inner + edge * shares[:, None])
                weights *= k / np.maximum(weights.sum(axis=1, keepdims=True), 1e-300)
                whole = ~edge[:, -1] | (width == len(self.places))
                again.append(rows[~whole])
                parts = sites, distances, weights, values, slack
                yield rows[whole], Circle(*(each[whole] for each in parts))
            waiting = np.concatenate(again)
            width = 2 * width


def _highest(votes: Floats) -> Mask:
    return np.asarray(votes >= votes.max(axis=1, keepdims=True) - _SAME_VOTE)


def judged(answers: Floats, rows: Ints, targets: Floats, weights: Floats) -> tuple[float, float]:
    """How held-out answers for some rows do, and how a prediction that ignores the features does.

    For classes these are the accuracy and the largest class's share. For a number they are two RMSEs.
    """
    own = targets[rows]
    shares = weights[rows] / weights[rows].sum()
    if answers.ndim == 1:
        others = np.maximum(1 - weights[rows] / weights.sum(), 1e-12)
        plain = (own - np.average(targets, weights=weights)) / others
        return float(np.sqrt(shares @ (answers - own) ** 2)), float(np.sqrt(shares @ plain**2))
    codes = own.astype(np.int64)
    winners = answers > 0
    right = winners[np.arange(len(rows)), codes] / winners.sum(axis=1)
    return float(shares @ right), float(np.bincount(codes, shares).max())
