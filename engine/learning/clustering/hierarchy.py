"""Agglomerative clustering of weighted points. SciPy's `linkage` has neither weights nor a way to cancel."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

from engine.arrays import Floats, Ints
from engine.learning.clustering.kmeans import distance_blocks, squared_distances
from engine.progress import Progress, no_progress


class Linkage(Enum):
    """How the distance between two clusters is measured."""

    WARD = "ward"
    AVERAGE = "average"
    COMPLETE = "complete"
    SINGLE = "single"


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Nodes are numbered as in SciPy: the n points, and then the merges from the lowest up."""

    children: Ints
    heights: Floats
    """These two are by merge."""
    starts: Ints
    sizes: Ints
    """By node: its stretch in an order of the points in which no branches cross."""

    @property
    def points(self) -> int:
        return len(self.heights) + 1

    def branches(self, k: int) -> Ints:
        """The nodes that are left when the top k − 1 merges are undone, in their order."""
        first = 2 * self.points - k
        nodes = self.children[self.points - k :].ravel() if k > 1 else np.array([first - 1])
        nodes = nodes[nodes < first]
        return np.asarray(nodes[np.argsort(self.starts[nodes])])

    def labels(self, k: int) -> Ints:
        """Each point's cluster, when there are k."""
        return np.repeat(np.arange(k), self.sizes[self.branches(k)])[self.starts[: self.points]]

    def clusters_at(self, height: float) -> int:
        """How many clusters a cut at a height leaves."""
        return self.points - int(self.heights.searchsorted(height, side="right"))

    def gap(self, k: int) -> tuple[float, float]:
        """The heights between which a cut leaves k clusters."""
        edges = np.concatenate(([0], self.heights, 1.06 * self.heights[-1:], [1]))
        return float(edges[self.points - k]), float(edges[self.points - k + 1])


def hierarchy_of(
    points: Floats, weights: Floats, linkage: Linkage, progress: Progress = no_progress
) -> Hierarchy:
    """By the chain of nearest neighbours. A point of weight w counts as w equal points.

    >>> hierarchy_of(np.array([[0.0], [2], [9]]), np.ones(3), Linkage.AVERAGE).heights.tolist()
    [2.0, 8.0]
    """
    size = len(points)
    masses = weights.copy()
    gaps = np.empty((size, size))
    for block in distance_blocks(points):
        progress(0)
        squares = squared_distances(points[block], points)
        is_ward = linkage is Linkage.WARD
        gaps[block] = (
            squares / np.add.outer(0.5 / masses[block], 0.5 / masses) if is_ward else np.sqrt(squares)
        )
    np.fill_diagonal(gaps, np.inf)
    chain = list[int]()
    merges = list[tuple[float, int, int]]()
    reached = np.zeros(size)
    gone = np.zeros(size)
    while len(merges) < size - 1:
        chain = chain or [int(gone.argmin())]
        other = int((gaps[here := chain[-1]] + gone).argmin())
        if len(chain) < 2 or gaps[here, other] < gaps[here, chain[-2]]:
            chain.append(other)
            continue
        progress(len(merges) / size)
        a = chain.pop()
        b = chain.pop()
        # Rounding must not put a merge below those that it joins.
        reached[a] = max(gaps[a, b], reached[a], reached[b])
        merges.append((float(reached[a]), a, b))
        gaps[a] = gaps[:, a] = _joined(linkage, gaps, masses, a, b)
        gaps[a, a] = gone[b] = np.inf
        masses[a] += masses[b]
    merges.sort(key=lambda merge: merge[0])
    heights = np.array([height for height, _, _ in merges])
    return _numbered(merges, np.sqrt(heights) if linkage is Linkage.WARD else heights)


def _joined(linkage: Linkage, gaps: Floats, masses: Floats, a: int, b: int) -> Floats:
    """The Lance–Williams update. Ward's gaps are squared."""
    if linkage is Linkage.WARD:
        sums = (masses + masses[a]) * gaps[a] + (masses + masses[b]) * gaps[b] - masses * gaps[a, b]
        return np.asarray(sums / (masses + masses[a] + masses[b]))
    if linkage is Linkage.AVERAGE:
        return np.asarray((masses[a] * gaps[a] + masses[b] * gaps[b]) / (masses[a] + masses[b]))
    return np.asarray((np.maximum if linkage is Linkage.COMPLETE else np.minimum)(gaps[a], gaps[b]))


def _numbered(merges: list[tuple[float, int, int]], heights: Floats) -> Hierarchy:
    size = len(merges) + 1
    nodes = list(range(size))
    sizes = [1] * size
    children = []
    for _, a, b in merges:
        children.append(sorted((nodes[a], nodes[b]), key=lambda node: -sizes[node]))
        sizes.append(sizes[nodes[a]] + sizes[nodes[b]])
        nodes[a] = len(sizes) - 1
    starts = [0] * len(sizes)
    for node in range(len(sizes) - 1, size - 1, -1):
        first, second = children[node - size]
        starts[first], starts[second] = starts[node], starts[node] + sizes[first]
    pairs = np.array(children, dtype=np.int64).reshape(-1, 2)
    return Hierarchy(pairs, heights, np.array(starts), np.array(sizes))
