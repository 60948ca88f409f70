"""k-means against scikit-learn's, and the Clusters panel's drags at 1M rows against 1,000."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from benchmarks.common import fastest, finish, judge
from benchmarks.drag import compare
from benchmarks.window import open_window
from engine.analyses.clustering.computation import partition_of
from engine.analyses.clustering.feature_space import space_of
from engine.analyses.clustering.settings import ClusterTab, ClusterView, Method
from engine.arrays import Floats
from engine.data.dataset import Dataset, NumberColumn, Source
from engine.project.project import Project

ROWS = 1_000_000


def clouds(rows: int, features: int, k: int, spread: float) -> Floats:
    """By feature and row. `spread` is that of the clouds' centres, in the clouds' own deviations."""
    random = np.random.default_rng(0)
    centres = random.normal(0, spread, (features, k))
    return np.take(centres, random.integers(0, k, rows), axis=1) + random.normal(size=(features, rows))


def project_of(values: Floats, view: ClusterView) -> Project:
    columns = tuple(NumberColumn(f"x{place}", own) for place, own in enumerate(values))
    return Project(Dataset(Source("clouds"), columns, np.arange(2, values.shape[1] + 2)), clusters=view)


def against_scikit_learn(features: int, k: int, spread: float) -> None:
    """From the raw columns to every row's cluster. scikit-learn makes its default single start."""
    values, scatters = clouds(ROWS, features, k, spread), [0.0, 0.0]
    table = np.ascontiguousarray(values.T)

    def ours() -> None:
        project = project_of(values, ClusterView(k=k))
        scatters[0] = partition_of(space_of(project), project.clusters).scatter

    def theirs() -> None:
        scatters[1] = KMeans(k, random_state=0).fit(scale(table)).inertia_

    own, other = fastest(ours, theirs)
    detail = f"{own:.2f} s against {other:.2f} s, with {scatters[0] / scatters[1]:.4f} of its scatter"
    name = f"k-means over scikit-learn's, 1M × {features}, k = {k}, spread {spread:g}"
    judge(name, own / other, detail, most=1.2)


def drags() -> None:
    views = {"centre 0": ClusterView(k=5), "cut": ClusterView(Method.HIERARCHY, 5, tab=ClusterTab.DENDROGRAM)}
    with open_window(1920, 1080) as window:
        for key, view in views.items():
            projects = [project_of(clouds(rows, 4, 5, 3), view) for rows in (1000, ROWS)]
            compare(window, key.split()[0], projects, "clusters", key, most=2)


if __name__ == "__main__":
    for shape in ((2, 3, 10), (5, 5, 1), (10, 8, 3)):
        against_scikit_learn(*shape)
    drags()
    finish()
