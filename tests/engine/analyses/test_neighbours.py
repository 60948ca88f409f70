from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

from engine.analyses.neighbours import analysis as neighbours
from engine.analyses.neighbours import neighbour_data
from engine.analyses.neighbours.edits import choose_features, choose_source
from engine.analyses.neighbours.growth import SIZE_AXIS
from engine.analyses.neighbours.neighbour_data import choice_of, map_source
from engine.analyses.neighbours.settings import NeighbourSettings, NeighbourTab, Pattern
from engine.catalog.set_aside import set_aside
from engine.charts import Label
from engine.data.roles import Roles
from engine.gestures import Nudge
from engine.progress import no_progress
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal
from engine.storage.codec import decode, encode
from tests.helpers import class_columns, example, features_project, respond, texts


def mapped(columns, **settings):
    return Project(Data(features_project(**columns).dataset)).with_settings(
        NeighbourSettings(target="y", **settings)
    )


def shown(project):
    found = neighbours.ANALYSIS.run(project)
    return found.headline, found.key_figures, found.notes


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_a_tied_vote_is_said_to_go_to_the_nearer(names):
    columns = {"y": [*names, "c"], "a": [3, 6, 90], "b": [0, 0, 1]}
    project = mapped(columns, k=2, across="a", scaled=False, query_across=4, query_up=0)
    assert shown(project)[0].endswith(
        f"predicts {names[0]}, with 1 of 2 votes: a tie, which goes to the nearer."
    )
    assert (
        "predicts a or b: each has 1 of 2 votes" in shown(NeighbourSettings.query_across.set(project, 4.5))[0]
    )


def test_the_lit_rows_are_the_nearest_and_their_mean_is_the_prediction():
    a, b, y = np.random.default_rng(0).normal(size=(3, 50)) * [[1], [100], [1]]
    found = neighbours.ANALYSIS.run(
        mapped({"y": y, "a": a, "b": b}, across="a", query_across=0.5, query_up=-20)
    )
    nearest = np.argsort(np.hypot((a - 0.5) / a.std(), (b + 20) / b.std()))[:5]
    assert [(point_handle.x, point_handle.y) for point_handle in found.charts[0].handles[:-1]] == list(
        zip(a[nearest], b[nearest], strict=True)
    )
    assert float(found.headline.split()[-1][:-1]) == pytest.approx(y[nearest].mean(), rel=0.01)


def test_the_map_lies_the_right_way_up():
    project = mapped({"y": [0, 0, 0, 9], "a": [0, 1, 0, 1], "b": [0, 0, 1, 1]}, k=1)
    values = neighbours.ANALYSIS.run(project).charts[0].marks[0].values
    assert (values[[0, 0, -1, -1], [0, -1, 0, -1]] > 0).tolist() == [False, True, False, False]


def test_a_large_file_gives_the_same_in_any_order_and_spelling():
    columns = {
        name: values if name == "y" else values.round() for name, values in class_columns(0, 2600).items()
    }
    turned = {name: values[::-1] for name, values in columns.items()}
    assert shown(mapped(columns)) == shown(mapped(turned))
    respelled = {**turned, "y": [name[::-1] for name in turned["y"]]}
    assert shown(mapped(columns))[1] == shown(mapped(respelled))[1]
    assert "Neighbours come from all 2,600 rows; a random 2,000 are drawn." in shown(mapped(columns))[2]
    assert shown(mapped(columns, tab=NeighbourTab.CURSE)) == shown(mapped(turned, tab=NeighbourTab.CURSE))


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({"y": [1], "a": [2], "b": [3]}, "has 1 such row"),
        ({"y": [1, 2], "a": [2, 2], "b": [3, 4]}, '"a" is the same in every row'),
        ({"y": ["x", "x"], "a": [1, 2], "b": [3, 4]}, '"y" is the same in every row'),
        ({"y": [1, 2], "a": [np.nan, np.inf], "b": [3, 4]}, '"a" has no values'),
        ({"y": [np.nan] * 2, "a": [1, 2], "b": [3, 4]}, '"y" has no values'),
        ({"y": [1, 2], "a": [1, 2]}, "two columns of numbers"),
        ({"y": [f"c{n}" for n in range(30)], "a": range(30), "b": range(30)}, "30 classes"),
    ],
)
def test_data_that_cannot_be_mapped_says_why(columns, words):
    project = mapped(columns)
    assert words in neighbours.ANALYSIS.run(project).invitation.text
    assert respond(neighbours.ANALYSIS, project, Nudge("query", 1, 0)) is project
    assert neighbours.ANALYSIS.run(NeighbourSettings.tab.set(project, NeighbourTab.CURSE)).charts
    assert neighbours.ANALYSIS.run(choose_source(project, Pattern.HILL)).charts


def test_a_k_past_the_rows_and_a_far_query_are_kept_and_stated():
    project = mapped({"y": [1, 2, 6], "a": [1, 2, 3], "b": [3, 1, 2]}, k=200, query_across=1e100)
    headline, _, notes = shown(project)
    assert headline.endswith("3-NN predicts y = 3.")
    assert notes == (
        "There are only 3 rows, so all are neighbours.",
        "The query is off the map, at 1e+100.",
    )


def test_the_features_that_tell_most_come_first_and_choosing_the_other_swaps_them():
    columns = class_columns(0)
    project = mapped({"noise": np.random.default_rng(1).normal(size=150), **columns})
    before = choice_of(map_source(project))
    assert {before.across, before.up} == {"a", "b"}
    assert choice_of(map_source(choose_features(project, before, before.across, before.across))) == replace(
        before, across=before.up, up=before.across
    )


def test_the_sides_of_the_cube_are_the_textbook_s():
    found = neighbours.ANALYSIS.run(example("curse"))
    sides = ["0.100", "0.316", "0.631", "0.794", "0.977"]
    assert [row[1] for row in texts(found.tables[0])] == sides
    assert [mark.text.split()[0] for mark in found.charts[0].marks if isinstance(mark, Label)] == sides


def test_times_are_measured_once_and_every_view_is_reported():
    project = Project().with_settings(NeighbourSettings(NeighbourTab.GROWTH, size=SIZE_AXIS.values[-1]))
    first, again = (neighbours.ANALYSIS.run(project).table("times") for _ in range(2))
    assert texts(first) == texts(again)
    assert all(cell.value > 0 for row in first.rows() for cell in row[1:])
    assert [chart.key for chart in neighbours.other_views(project, no_progress).charts] == [
        "neighbour map",
        "cube sides",
    ]
    assert neighbours.ANALYSIS.in_report(project)
    assert not neighbours.ANALYSIS.in_report(Project())
    assert decode(NeighbourSettings, encode(project.settings(NeighbourSettings))) == project.settings(
        NeighbourSettings
    )
    with pytest.raises(Refusal, match="out of range"):
        NeighbourSettings(k=0)


def test_the_lesson_has_x_across_and_y_up():
    chart = neighbours.ANALYSIS.run(example("neighbours")).charts[0]
    assert (chart.x.label, chart.y.label) == ("x", "y")


def test_a_row_s_own_group_has_no_vote_on_it():
    random = np.random.default_rng(0)
    groups = np.arange(120) // 6
    a, b, y = random.normal(size=(3, 20))[:, groups] + random.normal(0, 0.0001, (3, 120))
    project = mapped({"y": y, "a": a, "b": b, "patient": groups + 10}, across="a", up="b", scaled=False)
    grouped = replace(project, data=Data(project.dataset, Roles(group="patient")))
    peer = cross_val_predict(KNeighborsRegressor(), np.c_[a, b], y, cv=PredefinedSplit(groups % 5))
    leaky, honest = (neighbours.ANALYSIS.result(each).found.held_out[0] for each in (project, grouped))
    assert honest == pytest.approx(np.sqrt(np.mean((peer - y) ** 2)))
    assert leaky < honest / 10


def test_votes_the_accuracy_and_its_baseline_are_weighted():
    columns = {"y": [*"aabab"], "a": [0, 1, 2, 30, 31], "b": [0, 0, 0, 1, 1], "w": [1, 1, 8, 1, 9]}
    project = mapped(columns, k=3, across="a", up="b", scaled=False, query_across=0, query_up=0)
    headline, figures, _ = shown(replace(project, data=Data(project.dataset, Roles(weight="w"))))
    assert headline.endswith("predicts b, with 2.40 of 3 votes.")
    # Only the last row, of weight 9 in 20, is predicted rightly without itself.
    assert [each.value for each in figures] == ["45.0%", "85.0%"]


def test_a_column_that_is_set_aside_is_no_feature_unless_it_is_chosen():
    project = set_aside(mapped({"noise": np.random.default_rng(1).normal(size=150), **class_columns(0)}), "a")
    choice = choice_of(map_source(project))
    assert {choice.across, choice.up} == {"b", "noise"}
    assert choice_of(map_source(NeighbourSettings.across.set(project, "a"))).across == "a"
    cubes, _ = neighbours.ANALYSIS.result(NeighbourSettings.tab.set(project, NeighbourTab.CURSE)).found
    assert cubes.dimensions == 2


def test_a_long_file_says_that_its_neighbours_come_from_a_sample(monkeypatch):
    monkeypatch.setattr(neighbour_data, "MAX_SEARCHED", 100)
    found = neighbours.ANALYSIS.run(mapped(class_columns(0)))
    assert found.subhead.startswith("Neighbours come from a random 100 of the 150 rows.")


def test_a_report_on_data_has_no_generated_points():
    project = mapped(class_columns(0), tab=NeighbourTab.GROWTH, size=50)
    charts = (
        *neighbours.ANALYSIS.report(project).charts,
        *neighbours.other_views(project, no_progress).charts,
    )
    assert [chart.key for chart in charts if chart.caption] == ["neighbour map", "cube sides"]
    assert not neighbours.ANALYSIS.in_report(choose_source(project, Pattern.HILL))
