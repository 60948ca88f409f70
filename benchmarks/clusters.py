"""k-means against scikit-learn's, and the Clusters panel's drags at 1M rows against 1,000."""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.preprocessing import scale

from benchmarks.common import fastest, finish, judge
from benchmarks.drag import compare
from benchmarks.window import open_window
from engine.analyses.clustering.actions import Centre
from engine.analyses.clustering.computation import cluster_inputs, partition_rows
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab, Method
from engine.arrays import Floats
from engine.data.dataset import Dataset, NumberColumn, Source
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.project import Project

ROWS = 1_000_000


def clouds(rows: int, features: int, k: int, spread: float) -> Floats:
    """By feature and row. `spread` is that of the clouds' centres, in the clouds' own deviations."""
    random = np.random.default_rng(0)
    centres = random.normal(0, spread, (features, k))
    return np.take(centres, random.integers(0, k, rows), axis=1) + random.normal(size=(features, rows))


def project_of(values: Floats, view: ClusterSettings) -> Project:
    columns = tuple(NumberColumn(f"x{place}", own) for place, own in enumerate(values))
    return Project(Data(Dataset(Source("clouds"), columns, np.arange(2, values.shape[1] + 2)))).with_settings(
        view
    )


def against_scikit_learn(features: int, k: int, spread: float) -> None:
    """From the raw columns to every row's cluster. scikit-learn makes its default single start."""
    values = clouds(ROWS, features, k, spread)
    inertias = [0.0, 0.0]
    table = np.ascontiguousarray(values.T)

    def ours() -> None:
        inputs = cluster_inputs(project_of(values, ClusterSettings(k=k)))
        assert inputs is not None
        inertias[0] = partition_rows(inputs, no_progress)[1].inertia

    def theirs() -> None:
        inertias[1] = KMeans(k, random_state=0).fit(scale(table)).inertia_

    own, other = fastest(ours, theirs)
    detail = f"{own:.2f} s against {other:.2f} s, with {inertias[0] / inertias[1]:.4f} of its scatter"
    name = f"k-means over scikit-learn's, 1M × {features}, k = {k}, spread {spread:g}"
    judge(name, own / other, detail, most=1.2)


def drags() -> None:
    views = {
        ("centre", Centre(0)): ClusterSettings(k=5),
        ("cut", "cut"): ClusterSettings(Method.HIERARCHY, 5, tab=ClusterTab.DENDROGRAM),
    }
    with open_window(1920, 1080) as window:
        for (name, key), view in views.items():
            projects = [project_of(clouds(rows, 4, 5, 3), view) for rows in (1000, ROWS)]
            compare(window, name, projects, "clusters", key, most=2)


if __name__ == "__main__":
    for shape in ((2, 3, 10), (5, 5, 1), (10, 8, 3)):
        against_scikit_learn(*shape)
    drags()
    finish()
