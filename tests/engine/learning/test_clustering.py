from itertools import product

import numpy as np
import pytest
from scipy.cluster import hierarchy as peer
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA

from engine.learning.clustering import kmeans
from engine.learning.clustering.distinct_points import distinct_rows, principal_axes, sample_of
from engine.learning.clustering.hierarchy import Linkage, hierarchy_of
from engine.learning.clustering.scores import adjusted_rand, silhouettes
from engine.learning.row_samples import fingerprints


def weighted(seed, size, features=2):
    random = np.random.default_rng(seed)
    return random.normal(size=(size, features)), random.integers(1, 4, size).astype(float)


def scatter_of(points, weights, centres):
    return kmeans.inertias(points, weights, kmeans.nearest(points, centres), centres).sum()


@pytest.mark.parametrize("seed", range(6))
def test_a_small_file_reaches_the_least_scatter_of_all_partitions(seed):
    (points, weights), k = weighted(seed, 8), 2 + seed % 2
    members = (np.array(list(product(range(k), repeat=8)))[:, None] == np.arange(k)[:, None]) * weights
    explained = ((members @ points) ** 2).sum(axis=2) / np.maximum(members.sum(axis=2), 1)
    least = weights @ (points**2).sum(axis=1) - explained.sum(axis=1).max()
    assert scatter_of(points, weights, kmeans.best_centres(points, weights, k, 0)) == pytest.approx(least)


@pytest.mark.parametrize(("size", "steps"), [(300, 1), (300, 500), (25_000, 4)])
def test_lloyds_steps_are_scikit_learns(size, steps):
    points, weights = weighted(1, size, 3)
    centres, labels = kmeans.lloyd(points, weights, points[:5], steps=steps)
    expected = KMeans(5, init=points[:5], n_init=1, max_iter=steps, tol=0).fit(points, sample_weight=weights)
    assert centres == pytest.approx(expected.cluster_centers_)
    assert (labels == expected.labels_).all()


def test_centres_without_points_get_some():
    points = np.array([[0.0], [1], [10], [11], [30]])
    centres, _ = kmeans.lloyd(points, np.ones(5), np.array([[5.0], [500], [500]]))
    assert sorted(centres.ravel()) == [0.5, 10.5, 30]


@pytest.mark.parametrize("linkage", Linkage)
@pytest.mark.filterwarnings("ignore:The number of unique classes")  # From the peer, in scikit-learn 1.7.
def test_a_hierarchy_of_weighted_points_is_scipys_of_the_repeated_rows(linkage):
    points, weights = weighted(2, 40)
    rows = np.repeat(np.arange(40), weights.astype(int))
    tree, expected = hierarchy_of(points, weights, linkage), peer.linkage(points[rows], linkage.value)
    assert tree.heights == pytest.approx(expected[-39:, 2])
    for k in (1, 2, 7, 40):
        assert metrics.rand_score(tree.labels(k)[rows], peer.fcluster(expected, k, "maxclust")) == 1
        assert tree.clusters_at(sum(tree.gap(k)) / 2) == k


def test_the_worked_silhouettes():
    points, ones = np.array([[0.0], [2], [9]]), np.ones(3)
    found, undefined = silhouettes(points, ones, ones, [np.array([0, 0, 1]), np.array([1, 1, 1])])
    assert found == pytest.approx([7 / 9, 5 / 7, 0])
    assert undefined is None


def test_silhouettes_of_weighted_points_are_scikit_learns_even_far_from_zero():
    (points, weights), labels = weighted(3, 250), np.arange(250) % 3 * 2
    rows = np.repeat(np.arange(250), weights.astype(int))
    expected = metrics.silhouette_samples(points[rows], labels[rows])
    assert silhouettes(points + 1.7e9, weights, np.ones(250), [labels])[0][rows] == pytest.approx(
        expected, abs=1e-5
    )


def test_the_adjusted_rand_index_is_scikit_learns_and_does_not_overflow():
    first, second = np.random.default_rng(0).integers(0, 3, (2, 50))
    table = metrics.cluster.contingency_matrix(first, second)
    assert float(adjusted_rand(table)) == pytest.approx(metrics.adjusted_rand_score(first, second))
    assert adjusted_rand(np.eye(2, dtype=np.int64) * 10**12) == 1
    assert adjusted_rand(np.array([[5]])) is None


def test_principal_axes_are_scikit_learns():
    points, weights = weighted(4, 60, 4)
    _, axes, shares = principal_axes(points, weights)
    expected = PCA(2).fit(np.repeat(points, weights.astype(int), axis=0))
    assert np.abs(axes) == pytest.approx(np.abs(expected.components_))
    assert shares == pytest.approx(expected.explained_variance_ratio_)


def test_distinct_points_come_in_one_order_whatever_the_rows():
    random = np.random.default_rng(0)
    columns = random.integers(-9, 10, (3, 20_000)) * random.choice([-1.0, 1], (3, 20_000))
    columns = columns[:, np.arange(260_000) % 20_000]  # More than a block.

    def distinct(columns):
        ones = np.ones(columns.shape[1])
        found = distinct_rows(fingerprints(columns, len(ones)), ones, ones, 20_000, 0)
        return columns[:, found.firsts], found

    points, found = distinct(columns)
    assert (points[:, found.places] == columns).all()
    assert points.shape == np.unique(columns[:, :20_000] + 0.0, axis=1).shape
    assert found.weights.tolist() == found.cases.tolist() == np.bincount(found.places).tolist()
    assert (distinct(columns[:, ::-1])[0] == points).all()


def test_a_sample_keeps_a_point_that_holds_half_the_rows():
    places, weights = sample_of(np.append(10_000.0, np.ones(10_000)), 500, 0)
    assert (len(places), places[0]) == (500, 0)
    assert weights[0] / weights.sum() == pytest.approx(0.5, abs=0.05)
