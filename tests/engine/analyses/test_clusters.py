import numpy as np
import pytest
from matplotlib.path import Path
from scipy import stats
from sklearn.cluster import KMeans
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import scale

from engine.analyses.clustering import analysis as clusters
from engine.analyses.clustering import edits as cluster_edits
from engine.analyses.clustering import feature_space
from engine.analyses.clustering.actions import Centre, Rename
from engine.analyses.clustering.selection import ClusterSelection
from engine.analyses.clustering.settings import ClusterSettings, ClusterTab, InitialCentres, Method
from engine.analyses.rows import analysis as rows
from engine.analyses.rules.settings import MiningSettings
from engine.catalog.set_aside import set_aside
from engine.charts import Area, Pointer
from engine.data.numeric_columns import finite_numbers
from engine.data.roles import Roles
from engine.data.rows.row_filters import matching_rows
from engine.gestures import CellClick, CellEdit, Drag, Nudge
from engine.learning.clustering.hierarchy import Linkage
from engine.progress import Cancelled
from engine.project.data import Data
from engine.project.edits import select_rows
from engine.project.settings.rows import RowSettings
from engine.refusal import Refusal
from engine.storage.codec import decode
from engine.storage.files import load_project, save_project
from engine.storage.version_2_clusters import keep_clusters
from tests.helpers import cold, example, features_project, respond, texts


def project_of(settings, **columns):
    size = len(next(iter(columns.values())))
    return features_project(y=np.arange(size) % 2, **columns).with_settings(settings)


def cloud(size, features, **settings):
    columns = np.random.default_rng(0).normal(size=(features, size)) * np.arange(1, features + 1)[:, None]
    return project_of(ClusterSettings(**settings), **{f"x{n}": own for n, own in enumerate(columns)})


def dragged(project, key, x, y):
    return respond(
        clusters.ANALYSIS, project, Drag(key, Pointer(0, 0, 0.01, 0.01), Pointer(x, y, 0.01, 0.01))
    )


def clustered(project):
    return clusters.ANALYSIS.result(project).found


def partition(project):
    return clustered(project).partition


@pytest.mark.parametrize("features", [1, 2, 4])
def test_each_region_holds_the_places_nearest_to_its_centre(features):
    project = cloud(60, features, k=4)
    chart, plane = clusters.ANALYSIS.run(project).charts[0], clustered(project).projection
    regions = {mark.ink: Path(np.c_[mark.x, mark.y]) for mark in chart.marks if isinstance(mark, Area)}
    for place in np.random.default_rng(1).uniform(
        (chart.x.low, chart.y.low), (chart.x.high, chart.y.high), (50, 2)
    ):
        nearest = np.linalg.norm(partition(project).centres - plane.point_at(*place), axis=1).argmin()
        assert [ink for ink, region in regions.items() if region.contains_point(place)] == [nearest]


@pytest.mark.parametrize("features", [2, 4])
def test_a_dragged_centre_follows_the_pointer_and_the_others_stay(features):
    project = cloud(60, features, k=3)
    moved = dragged(project, Centre(1), 0.5, -0.25)
    before, after = (
        [(point_handle.x, point_handle.y) for point_handle in clusters.ANALYSIS.run(each).charts[0].handles]
        for each in (project, moved)
    )
    assert np.array(after) == pytest.approx(np.array([before[0], (0.5, -0.25), before[2]]))
    stepped, settled = cluster_edits.take_steps(moved, 1), cluster_edits.take_steps(moved)
    assert partition(moved).inertia > partition(stepped).inertia >= partition(settled).inertia
    assert partition(settled).centres == pytest.approx(partition(settled).means)
    assert cluster_edits.set_k(moved, 2).settings(ClusterSettings).initial_centres is None


def test_a_typed_centre_sets_the_sizes_and_the_scatter():
    project = respond(
        clusters.ANALYSIS,
        project_of(ClusterSettings(k=2, scales=False), x=[0, 2, 1, 20, 22]),
        CellEdit(Centre(1, 0), "99"),
    )
    finding = clusters.ANALYSIS.report(project)
    assert finding.headline == "Your centres give 2 clusters."
    assert finding.sentences[0] == "The within-cluster sum of squares is 804."
    assert texts(finding.table("clusters"))[1][:4] == ["Cluster 2", "0", "0.0%", "empty"]


def test_the_cut_sets_the_clusters_and_nudges_go_merge_by_merge():
    project = project_of(ClusterSettings(Method.HIERARCHY, 3, scales=False), x=[0, 1, 10, 13, 40])
    assert [partition(dragged(project, "cut", x, 0)).k for x in (-1, 2, 5, 20, 1e9)] == [5, 4, 3, 2, 1]
    assert [
        partition(respond(clusters.ANALYSIS, project, Nudge("cut", steps, 0))).k for steps in (-10, -1, 1, 10)
    ] == [
        5,
        4,
        2,
        1,
    ]


SHARES = (np.arange(600) + 0.5) / 600
BELL = stats.norm.ppf(SHARES)


@pytest.mark.parametrize(
    ("x", "k", "words"),
    [
        (SHARES, 2, "but there is no clear gap between clusters 1 and 2."),
        (SHARES, 5, "no clear gap"),
        (BELL, 2, "no clear gap"),
        (np.exp(BELL), 2, "no clear gap"),
        (np.arange(600) % 4, 2, "no clear gap"),
        (np.r_[SHARES, SHARES[::2] + 9], 3, "no clear gap"),
        (np.r_[BELL, BELL + 3.8], 2, "which are fairly well apart."),
        (np.r_[BELL, BELL + 10, BELL + 20], 3, "which are well apart."),
        (np.r_[BELL, BELL[10::20] + 15], 2, "which are well apart."),
    ],
)
def test_clusters_are_called_apart_only_if_they_come_from_separate_humps(x, k, words):
    assert (
        words in clusters.ANALYSIS.run(project_of(ClusterSettings(k=k, named=frozenset("x")), x=x)).headline
    )


def test_a_few_outliers_are_not_called_clusters_that_are_well_apart():
    settings = ClusterSettings(Method.HIERARCHY, 3, linkage=Linkage.SINGLE)
    sentence = clusters.ANALYSIS.run(project_of(settings, x=np.r_[BELL, 30, 31, -50])).headline
    assert sentence.endswith("all but 3 of the rows: the rest may be outliers.")


def test_a_cut_past_the_limit_says_so_in_the_headline():
    project = cloud(
        150, 2, method=Method.HIERARCHY, linkage=Linkage.AVERAGE, cut=0, tab=ClusterTab.DENDROGRAM
    )
    last = clusters.ANALYSIS.result(cluster_edits.set_k(project, 2))
    for finding in (clusters.ANALYSIS.run(project), clusters.sketch(project, last)):
        assert (
            "cut at 0, gives 150 clusters. The limit is 100, so they are merged into 100" in finding.headline
        )
        assert "leaves 150 clusters" in finding.charts[0].handles[0].hint


def test_a_long_hierarchy_leaves_the_rows_outside_its_sample_without_a_cluster():
    project = cloud(3100, 2, method=Method.HIERARCHY)
    assert (clustered(project).row_labels < 0).sum() == 100
    assert any("100 rows have no cluster" in note for note in clusters.ANALYSIS.run(project).notes)


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize(
    "columns",
    [
        {"a": [5]},
        {"a": [5, 5, 5], "b": [1, 2, 2]},
        {"a": [1, 2, 4], "b": [2, 4, 8], "c": [3, 6, 12]},
        {"a": ["2024-01-01", "2024-01-03", "2024-06-01"], "b": [1e90, -1e90, 0]},
        {"a": [1e-200, 2e-200, 1]},
        {"a": ["u", "u", "u"]},
        {"a": ["u", "v", None], "b": [1, 2, 4]},
    ],
)
def test_every_view_copes_with_odd_data(method, columns):
    project = project_of(ClusterSettings(method, named=frozenset(columns)), **columns)
    finding = clusters.with_tabs(project, project.settings(ClusterSettings).tabs)
    assert all(chart.caption for chart in finding.charts)
    assert all(axis.low < axis.high < np.inf for chart in finding.charts for axis in (chart.x, chart.y))
    assert "nan" not in str([finding.headline, finding.words, *map(texts, finding.tables)])


def test_a_description_is_short_to_read_and_its_figures_hold_for_what_it_says():
    project = cloud(200, 2, k=4)
    numbers = clustered(project).row_labels + 1
    for number, found in enumerate(clustered(project).descriptions, start=1):
        meets = matching_rows(" and ".join(each.as_typed for each in found.conditions), project.dataset)
        assert (found.recall, found.precision) == (
            meets[numbers == number].mean(),
            (numbers[meets] == number).mean(),
        )
        assert all(len(each.value) <= 6 for each in found.conditions)


def test_a_cluster_opens_its_rows_with_their_column():
    project = respond(clusters.ANALYSIS, example("shoppers"), CellClick(ClusterSelection(4)))
    shown = rows.ANALYSIS.run(project).tables[0]
    assert shown.headers[1].text == "Cluster"
    assert [row[1] for row in texts(shown)] == ["4"] * partition(project).sizes[3]


def test_scores_and_the_label_are_no_features_and_it_joins_the_report_once_used():
    project = example("biopsies")
    assert not {"logistic", "forest", "bayes", "diagnosis"} & set(clustered(project).space.names)
    assert not clusters.ANALYSIS.in_report(project)
    assert clusters.ANALYSIS.in_report(cluster_edits.set_k(project, 2))


@pytest.mark.parametrize("method", Method)
def test_the_work_can_be_cancelled_and_taken_up_again(method):
    def cancel(share):
        if share > 0.2:
            raise Cancelled

    project = cloud(50, 2, method=method)
    with pytest.raises(Cancelled):
        clusters.ANALYSIS.result(project, cancel)
    assert clusters.sketch(project, None) is None
    assert (
        clusters.ANALYSIS.run(project).headline == clusters.ANALYSIS.run(cloud(50, 2, method=method)).headline
    )


def test_dragged_centres_are_saved(tmp_path):
    project = select_rows(dragged(example("shoppers"), Centre(0), 60, 60), ClusterSelection(2))
    save_project(project, tmp_path / "a.isoline")
    loaded = load_project(tmp_path / "a.isoline")
    assert (loaded.settings(ClusterSettings), loaded.settings(RowSettings)) == (
        project.settings(ClusterSettings),
        project.settings(RowSettings),
    )
    assert clusters.ANALYSIS.run(loaded).headline == clusters.ANALYSIS.run(project).headline
    with pytest.raises(Refusal, match="lacks a feature"):
        InitialCentres(("a",), ((1.0, 2.0),))


def test_a_dragged_cut_means_the_same_with_a_cold_and_a_warm_cache(tmp_path):
    project = cloud(300, 2, method=Method.HIERARCHY, k=4)
    result = clusters.ANALYSIS.result(project)
    height = float(np.mean(result.found.hierarchy.heights[-14:-12]))
    warm = dragged(project, "cut", height, 0)
    unseen = dragged(cold(project, tmp_path), "cut", height, 0)
    assert warm.settings(ClusterSettings) == unseen.settings(ClusterSettings)
    assert partition(warm).k == partition(cold(warm, tmp_path)).k == 14


def test_the_lesson_explains_the_variance_that_scikit_learn_does_and_no_basket_is_negative():
    project = example("shoppers")
    values = np.column_stack([finite_numbers(project.dataset, name) for name in ("visits", "basket")])
    explained = 1 - KMeans(4, n_init=10, random_state=0).fit(scale(values)).inertia_ / values.size
    assert clusters.ANALYSIS.run(project).subhead.startswith(
        f"The clusters explain {explained:.0%} of the variance."
    )
    assert values.min() > 0


@pytest.mark.parametrize("method", Method)
@pytest.mark.parametrize("k", [2, 3, 6])
def test_k_starts_at_the_number_of_clouds(method, k):
    random = np.random.default_rng(k)
    angles = 2 * np.pi * (np.arange(180) % k) / k + 0.5
    a, b = 12 * np.array([np.cos(angles), np.sin(angles)]) + random.normal(size=(2, 180))
    assert partition(project_of(ClusterSettings(method), a=a, b=b)).sizes.tolist() == [180 // k] * k


def test_traits_and_the_labels_rate_are_those_of_each_clusters_rows():
    is_old = np.arange(100) < 30
    columns = {"age": np.where(is_old, 70, 30), "job": np.where(is_old, "retired", "clerk")}
    y = (np.arange(100) % np.where(is_old, 2, 10) == 0).astype(int)
    finding = clusters.ANALYSIS.run(features_project(y=y, **columns))
    assert texts(finding.table("clusters"))[1][1:] == [
        "30",
        "30.0%",
        "high age (70 vs 42); job = retired (100% vs 30%)",
        "50.0%",
    ]
    assert finding.subhead.endswith("y = 1 runs from 10.0% in Cluster 1 to 50.0% in Cluster 2.")


def with_roles(project, **roles):
    return project.with_data(Data(project.dataset, Roles("y", **roles)))


@pytest.mark.parametrize("method", Method)
def test_whole_weights_cluster_as_counts_do_at_any_scale(method):
    a, b = np.random.default_rng(0).normal(size=(2, 90))
    weights = np.where(a > 0.5, 12, np.arange(90) % 3)

    def figures(scale, **roles):
        settings = ClusterSettings(method, 3, dropped=frozenset("w"))
        found = clustered(with_roles(project_of(settings, a=a, b=b, w=scale * weights), **roles))
        own = found.partition
        return [
            *found.space.values_at(own.centres).ravel(),
            *own.masses / own.masses.sum(),
            *found.rates.values,
        ]

    assert figures(1e-7, weight="w") == pytest.approx(figures(1, count="w"))
    assert figures(1, count="w") != pytest.approx(figures(1), rel=0.1)


def test_under_weights_sizes_are_rows_and_a_row_is_no_neighbour_of_itself():
    x, weights = np.array([0.0, 1, 3, 20, 22]), np.array([0.1, 0.2, 0.3, 5, 4.4])
    project = with_roles(project_of(ClusterSettings(k=2, scales=False), x=x, w=weights), weight="w")
    rows = texts(clusters.ANALYSIS.run(project).table("clusters"))
    assert [row[1:3] for row in rows] == [["2", "94.0%"], ["3", "6.0%"]]
    is_alike = (x > 9) == (x > 9)[:, None]
    within, between = (
        np.average(pairwise_distances(x[:, None]), 1, weights * own)
        for own in (is_alike - np.eye(5), ~is_alike)
    )
    found = clustered(project)
    assert found.silhouettes[found.space.places] == pytest.approx(1 - within / between)


def test_centres_that_are_fitted_to_a_sample_are_measured_on_every_row(monkeypatch):
    monkeypatch.setattr(feature_space, "MAX_FITTED", 200)
    values = np.random.default_rng(0).normal(size=(1000, 2)) + 9 * (np.arange(1000) % 5 < 2)[:, None]
    values[7, 0] = np.nan
    project = project_of(ClusterSettings(k=2), a=values[:, 0], b=values[:, 1])
    found = clustered(project)
    points = scale(np.delete(values, 7, axis=0))
    squares = pairwise_distances(points, found.partition.centres - found.space.mean, "sqeuclidean")
    assert found.row_labels.tolist() == np.insert(squares.argmin(axis=1), 7, -1).tolist()
    assert found.partition.sizes.tolist() == [599, 400]
    assert found.partition.inertia == pytest.approx(squares.min(axis=1).sum())
    assert any("fitted to 200 points" in note for note in clusters.ANALYSIS.run(project).notes)


def test_a_name_stays_with_its_cluster_and_waits_while_k_is_another(tmp_path):
    def names(project):
        return [row[0] for row in texts(clusters.ANALYSIS.run(project).table("clusters"))]

    named = respond(clusters.ANALYSIS, example("shoppers"), CellEdit(Rename(3), " Bulk "))
    assert names(cold(named, tmp_path)) == ["Cluster 1", "Cluster 2", "Cluster 3", "Bulk"]
    assert "Bulk" not in names(fewer := cluster_edits.set_k(named, 3))
    assert names(cluster_edits.set_k(fewer, 4)) == names(named)
    space = clustered(named).space
    backwards = cluster_edits.place_centres(named, space, space.values_at(partition(named).centres[::-1]))
    assert names(backwards)[0] == "Bulk"
    exported = texts(clusters.ANALYSIS.run(named).table("clustered"))
    assert {row[2] for row in exported if row[1] == "4"} == {"Bulk"}
    assert not respond(clusters.ANALYSIS, named, CellEdit(Rename(3), "")).settings(ClusterSettings).names


def test_setting_a_column_aside_elsewhere_puts_no_clusters_in_the_report():
    project = set_aside(example("blind-spot"), "age")
    assert {each.count("age") for each in MiningSettings.excluded.get(project)} == {1}
    assert "age" not in clustered(project).space.columns
    assert all("age" not in each.text for each in clustered(project).descriptions if each)
    assert not clusters.ANALYSIS.in_report(project)


def test_a_released_project_keeps_its_clusters_of_numbers_dates_and_small_ids():
    size = 40
    columns = {"x": np.sqrt(np.arange(size)), "store_id": np.arange(size) % 10, "kind": ["u", "v"] * 20}
    project = features_project(
        y=np.arange(size) % 2, day=[f"2024-01-0{1 + n % 7}" for n in range(size)], **columns
    )
    assert clustered(project).space.columns == ("x", "kind")
    settings = {"clusters": {"k": 2}}
    keep_clusters(settings, project.dataset, {"label": "y"})
    kept = project.with_settings(decode(ClusterSettings, settings["clusters"]))
    assert (clustered(kept).space.columns, partition(kept).k) == (("day", "x", "store_id"), 2)
