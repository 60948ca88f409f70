from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from engine.analyses.common import row_verdicts
from engine.analyses.neighbours.edits import open_neighbours
from engine.analyses.neighbours.settings import NeighbourSettings
from engine.analyses.rows import analysis as rows
from engine.analyses.rows import filtering as row_filter
from engine.analyses.rows import sorting
from engine.analyses.rows.edits import checked_filter, filter_rows
from engine.data.dataset import NumberColumn, TextColumn
from engine.data.roles import ModelColumn, Role, Roles
from engine.progress import no_progress
from engine.project import edits
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal
from engine.storage import files as storage
from tests.helpers import example, features_project, project_of, texts

FOUR = project_of([1, 0, 1, 0], s=[0.9, 0.8, 0.3, 0.1])


def lines(project):
    return [int(row[0]) for row in texts(rows.ANALYSIS.run(project).tables[0])]


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("Decision = flagged", [2, 3]),
        ("decision = not flagged and y = 1", [4]),
        ("result contains FP or result contains fn", [3, 4]),
        ("line >= 4", [4, 5]),
        ("FN", [4]),
        ("missed or false alarm", [3, 4]),
        ("not flagged and s < 0.2", [5]),
        ("result = FN", [4]),
        ("Result = missed", [4]),
        ('result = "missed (FN)"', [4]),
        ("result != tp", [3, 4, 5]),
        ("decision != result", [2, 3, 4, 5]),
        ("decision tree", []),
        ("3", []),
    ],
)
def test_a_filter_can_name_the_line_and_the_verdicts(text, kept):
    assert lines(filter_rows(edits.set_threshold(FOUR, 0.5), text)) == kept


def test_the_datas_own_column_keeps_its_name():
    project = project_of([1, 0, 1, 0], result=[0.9, 0.8, 0.3, 0.1])
    project = edits.set_threshold(project, 0.5)
    assert lines(filter_rows(project, "result < 0.2")) == [5]
    assert lines(filter_rows(project, "isoline result contains TP")) == [2]


@pytest.mark.parametrize("key", ["biopsies", "wines"])
def test_the_condition_of_any_added_cell_keeps_the_rows_like_it(key):
    table = rows.ANALYSIS.run(project := example(key)).tables[0]
    like = [int(row[0]) for row in texts(table) if row[1] == table.cell(0, 1).text]
    assert lines(filter_rows(project, table.condition_of(0, 1))) == like


def test_a_filter_on_a_column_that_has_gone_says_so_and_is_saved(tmp_path):
    project = filter_rows(FOUR, "cluster = 2")
    storage.save_project(project, path := tmp_path / "kept.isoline")
    found = rows.ANALYSIS.run(storage.load_project(path))
    assert found.headline.startswith("0 of 4 rows")
    assert 'no column "cluster"' in found.headline
    with pytest.raises(Refusal, match='Choose from "Line", "Decision", "Result", "y" and "s"'):
        checked_filter(FOUR, None, "clutter = 2")


@pytest.mark.parametrize("seed", range(5))
def test_the_neighbours_rows_are_the_nearest_with_their_ties(seed):
    random = np.random.default_rng(seed)
    a, b, y = random.integers(0, 6, (3, 40)).astype(float)
    a[random.random(40) < 0.2] = np.nan
    settings = NeighbourSettings(
        target="y", across="a", up="b", k=4, scaled=False, query_across=2, query_up=3
    )
    project = open_neighbours(Project(Data(features_project(y=y, a=a, b=b).dataset)).with_settings(settings))
    apart = np.hypot(a - 2, b - 3)
    assert lines(project) == [
        row + 2 for row in np.argsort(apart, kind="stable") if apart[row] <= np.sort(apart)[3]
    ]
    assert len(lines(project.with_settings(replace(settings, k=200)))) == np.count_nonzero(~np.isnan(a))


@pytest.mark.parametrize("names", [("oak", "elm", "fir"), ("1", "2", "3")])
def test_the_predicted_class_is_searched_and_compared_with_the_label(read, names):
    pairs = [(0, 0), (1, 2), (2, 2), (0, 1), (1, 1)]
    dataset = read("class,guess\n" + "".join(f"{names[a]},{names[b]}\n" for a, b in pairs))
    roles = Roles("class", models=(ModelColumn("guess", Role.PREDICTION),), all_classes=True)
    project = Project(Data(dataset, roles=roles))
    for text in ("predicted != class", "class != Predicted"):
        assert lines(filter_rows(project, text)) == [3, 5]
    assert lines(filter_rows(project, 'predicted = "class"')) == []
    with pytest.raises(Refusal, match='Choose from "Line", "Predicted", "class" and "guess"'):
        checked_filter(project, rows.ANALYSIS.result(project).dataset, "predcted = 1")


def test_a_bare_word_is_found_in_the_predicted_class():
    project = example("wines")
    table = rows.ANALYSIS.run(project).tables[0]
    word = table.cell(0, 1).text
    assert table.headers[1].text == "Predicted"
    holding = [int(row[0]) for row in texts(table) if any(word in cell for cell in row[1:])]
    assert lines(filter_rows(project, word)) == holding


def test_a_value_that_no_row_has_is_answered_with_those_there_are():
    project = features_project(y=[1, 0, 1, 0], town=["York", "Hull", "Hull", None])
    assert rows.ANALYSIS.run(filter_rows(project, "town = Leeds or y = 1")).headline.endswith(
        'No row has "Leeds" in "town". It holds "Hull" and "York".',
    )
    assert "No row has" not in rows.ANALYSIS.run(filter_rows(project, "town = york and y = 0")).headline
    assert '"missed (FN)"' in rows.ANALYSIS.run(filter_rows(FOUR, "result = wrong")).headline


@pytest.mark.parametrize("text", ["leeds", "s > 0.2"])
def test_a_filter_that_the_threshold_cannot_change_outlasts_a_drag(text, monkeypatch):
    def passing(threshold):
        judge = row_verdicts.judge_of(edits.set_threshold(FOUR, threshold))
        return row_filter.matching(
            text, FOUR.dataset, FOUR.dataset, judge, ["Line", "Decision", "Result"], no_progress
        )[0]

    first = passing(0.5)
    tested = []
    meeting = row_filter.meeting
    monkeypatch.setattr(
        row_filter, "meeting", lambda rows, test, *_: tested.append(test) or meeting(rows, test)
    )
    assert passing(0.2).tolist() == first.tolist()
    assert {each.column.name for each in tested} <= {"Decision", "Result"}


@pytest.mark.parametrize("descending", [False, True])
@pytest.mark.parametrize(
    "values", [[-np.inf, -0.0, 0.0, *range(1, 60)], ["a", "A", "b", "Ba", "é", "É", "z"]]
)
def test_a_sort_in_pieces_is_stable_with_missing_values_last(monkeypatch, values, descending):
    monkeypatch.setattr(sorting, "_PIECE_ROWS", 16)
    cells = [[*values, None][each] for each in np.random.default_rng(0).integers(len(values) + 1, size=300)]
    if isinstance(values[0], str):
        column, keys = TextColumn("c", pa.chunked_array([cells])), [each and each.lower() for each in cells]
    else:
        column, keys = NumberColumn("c", np.array(cells, dtype=float)), cells
    present, missing = ([row for row in range(300) if (cells[row] is None) == gap] for gap in (False, True))
    expected = sorted(present, key=keys.__getitem__, reverse=descending) + missing
    assert sorting.sorted_rows(column, 300, no_progress, descending=descending).tolist() == expected
