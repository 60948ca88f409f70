import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import main
from engine.analyses.decision.selection import OutcomeSelection
from engine.catalog.lessons.contents import LESSONS
from engine.data.dataset import Flag
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Role, Roles
from engine.data.values.classes import classes_in
from engine.data.values.dates import date_text, dates_in
from engine.evaluation.contingency import Contingency, Outcome
from engine.evaluation.criteria import Objective
from engine.progress import no_progress
from engine.project import edits
from engine.project.data import Data
from engine.project.models.multiclass import multiclass_set_of
from engine.project.project import Project
from engine.project.reloading import reread
from engine.project.settings.curves import CurveSettings, Space
from engine.project.settings.decision import (
    CostSettings,
    CriterionSettings,
    DecisionSettings,
    ManualThreshold,
    ResamplingSettings,
    TypedTable,
)
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.rows import RowSettings, Sorting
from engine.refusal import Refusal
from engine.storage.description import datasets_of
from engine.storage.files import load_project, save_project
from engine.storage.snapshots import Snapshots
from tests.helpers import contents, example, findings

VERSION_1 = Path(__file__).parents[2] / "fixtures" / "version-1.isoline"


def settings(project):
    return replace(project, data=replace(project.data, dataset=None, evaluation_set=None))


def inputs(project):
    """All that any finding is computed from."""
    cells = {key: repr(contents(each)) for key, each in datasets_of(project).items()}
    aucs = [each.curve.auc for each in project.evaluation_set.models] if project.evaluation_set else []
    return project.changed_settings, project.example, project.roles, project.data.trained, cells, aucs


def random_project(read, seed):
    random = np.random.default_rng(seed)

    def one_of(*options):
        return options[random.integers(len(options))]

    rows = [
        f"{'ab'[row % 2]},{random.normal()!r},{one_of('inf', '-0.0', '', '1e-300', 3)},"
        f"{one_of('NA', '007', '=1', 'é', '')},{row}\n"
        for row in range(int(random.integers(2, 30)))
    ]
    dataset = read("y,s,t,place,n\nb,1,1,x,1\na,2,2,x,1\n" + "".join(rows))
    roles = Roles("y", "a", (ModelColumn("s"), ModelColumn("t", Role.LOWER)), one_of(None, "n"))
    return Project(Data(dataset, evaluation_set=build_evaluation_set(dataset, roles))).with_settings(
        CostSettings(
            one_of(Fraction(1, 3), Fraction(10**100)), Fraction("0.1"), one_of(None, Fraction(1, 10**6))
        ),
        CriterionSettings(
            one_of(None, Objective.F1), max_fpr=one_of(None, Fraction(1, 3)), costs_given=one_of(True, False)
        ),
        ResamplingSettings(30, seed),
    )


@pytest.mark.parametrize("seed", range(15))
def test_a_saved_project_opens_whole_without_its_source(read, tmp_path, seed):
    project = random_project(read, seed)
    save_project(project, path := tmp_path / "work.isoline")
    project.dataset.source.path.unlink()
    opened = load_project(path)
    assert settings(opened) == settings(project)
    assert repr(contents(opened.dataset)) == repr(contents(project.dataset))
    assert inputs(opened) == inputs(project)
    assert seed > 2 or findings(opened) == findings(project)


@pytest.mark.parametrize("make", [Project, *(each.open for each in LESSONS)])
def test_the_empty_project_and_the_examples_can_be_saved(tmp_path, make):
    save_project(project := make(), path := tmp_path / "work.isoline")
    assert inputs(load_project(path)) == inputs(project)


def test_version_1_opens_whole():
    project = load_project(VERSION_1)
    assert project.settings(CostSettings) == CostSettings(Fraction(20), Fraction(1, 2), Fraction(1, 50))
    assert project.manual_threshold == ManualThreshold("risk", 0.35)
    assert project.settings(DecisionSettings).hidden_models == {"rule"}
    assert project.typed_tables == (TypedTable("Last year", Contingency(30, 20, 10, 40)),)
    ends = Fraction(4, 5), Fraction(1)
    assert project.settings(CurveSettings) == CurveSettings(
        Space.COVERAGE, False, True, True, Fraction(3, 10), False, True, ends, frozenset({"f1"})
    )
    assert project.settings(CriterionSettings) == CriterionSettings(
        Objective.YOUDEN, *(Fraction(n, 10) for n in (1, 2, 8, 9)), True, confidence=None
    )
    assert project.settings(ResamplingSettings) == ResamplingSettings(500, 7)
    assert project.settings(RowSettings) == RowSettings(
        OutcomeSelection(Outcome.FP), Sorting("risk", True), "n > 1", True
    )
    assert [model.role for model in project.evaluation_set.models] == [
        Role.HIGHER,
        Role.LOWER,
        Role.PREDICTION,
    ]
    assert contents(project.dataset)["id"] == ["007", "008", "NA", "010", "011"]
    assert project.decision.current.point.table == Contingency(3, 1, 2, 5)


def test_a_moved_folder_still_reloads_and_no_home_is_named(read, tmp_path):
    project = random_project(read, 0)
    save_project(project, tmp_path / "work.isoline")
    assert str(tmp_path).encode() not in zipfile.ZipFile(tmp_path / "work.isoline").read("project.json")
    moved = shutil.copytree(tmp_path, tmp_path.with_name(f"{tmp_path.name}-moved"))
    with (moved / "input.csv").open("a") as file:
        file.write("a,9,9,x,1\n")
    opened = load_project(moved / "work.isoline")
    reloaded = edits.revise_data(opened, *reread(opened, no_progress))
    assert reloaded.dataset.rows == project.dataset.rows + 1
    assert settings(reloaded) == settings(project)


def tampered(tmp_path, change):
    with zipfile.ZipFile(VERSION_1) as original, zipfile.ZipFile(path := tmp_path / "x.isoline", "w") as copy:
        description = json.loads(original.read("project.json"))
        change(description)
        copy.writestr("project.json", json.dumps(description))
        copy.writestr("data.parquet", original.read("data.parquet"))
    return path


def test_a_newer_version_is_refused_by_name(tmp_path):
    with pytest.raises(Refusal, match=r"newer Isoline, in version 99.*Update"):
        load_project(tampered(tmp_path, lambda description: description.update(version=99, settings=None)))


@pytest.mark.parametrize(
    "change",
    [
        lambda d: d.pop("data"),
        lambda d: d.update(settings=[1], roles=3),
        lambda d: d["data"]["columns"].pop(),
        lambda d: d["data"]["columns"][0].update(kind="number"),
        lambda d: d["settings"]["stakes"].update(miss="1e999999999"),
        lambda d: d["settings"]["stakes"].update(prevalence="3/2"),
        lambda d: d["settings"]["tables"][0]["counts"].update(tp=-1),
        lambda d: d["settings"]["canvas"].update(space="os.system"),
        lambda d: d["settings"]["pick"].update(threshold=float("nan")),
    ],
)
def test_a_damaged_description_is_refused(tmp_path, change):
    with pytest.raises(Refusal, match=r"damaged|does not know"):
        load_project(tampered(tmp_path, change))


def test_a_cut_or_corrupted_file_is_refused_or_unharmed(write):
    whole, expected = VERSION_1.read_bytes(), findings(load_project(VERSION_1))
    for place in range(0, len(whole), 37):
        with pytest.raises(Refusal):
            load_project(write(whole[:place], "cut.isoline"))
        try:
            flipped = load_project(
                write(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :], "x.isoline")
            )
        except Refusal:
            continue
        assert findings(flipped) == expected


SAVE_AND_FAIL = """
import os, resource, signal, sys
from pathlib import Path
from engine.catalog.lessons.contents import FIRST, LESSONS
from engine.storage.files import save_project
project, kill = FIRST.open(), lambda *_: os.kill(os.getpid(), signal.SIGKILL)
if sys.argv[2] == "full disk":
    resource.setrlimit(resource.RLIMIT_FSIZE, (3000, 3000))
if sys.argv[2] == "killed at the end":
    os.fsync = kill
save_project(project, Path(sys.argv[1]), kill if sys.argv[2] == "killed part-way" else lambda share: None)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals")
@pytest.mark.parametrize("fate", ["killed part-way", "killed at the end", "full disk"])
def test_a_save_that_dies_leaves_the_old_file_whole(tmp_path, fate):
    path = Path(shutil.copy(VERSION_1, tmp_path / "work.isoline"))
    words = [sys.executable, "-B", "-c", SAVE_AND_FAIL, path, fate]
    done = subprocess.run(words, cwd=Path(main.__file__).parent, capture_output=True, text=True, check=False)
    assert (
        "cannot be written: File too large" in done.stderr if fate == "full disk" else done.returncode == -9
    )
    assert path.read_bytes() == VERSION_1.read_bytes()


def test_a_snapshot_writes_the_cells_once_and_drops_old_ones(tmp_path):
    snapshots, project = Snapshots(tmp_path / "own"), example("biopsies")
    snapshots.keep(example("spam-tree"), "first", None, None, no_progress)
    snapshots.keep(project, "second", None, None, no_progress)
    (cells,) = snapshots.folder.glob("*.parquet")
    changed = edits.set_miss_cost(project, Fraction(9))
    snapshots.keep(changed, "second", tmp_path / "work.isoline", (7, 8), no_progress)
    assert list(snapshots.folder.glob("*.parquet")) == [cells]
    recovered = Snapshots(snapshots.folder).recover(no_progress)
    assert (inputs(recovered.project), recovered.path) == (inputs(changed), tmp_path / "work.isoline")
    assert recovered.stamp == (7, 8)


def test_version_2_keeps_the_names_that_it_gave_to_classes_with_zeros_at_the_end():
    project = load_project(VERSION_1.with_name("version-2-codes.isoline"))
    assert multiclass_set_of(project).classes == ("1.5", "2.25", "V45")
    assert {(each.actual, each.predicted): each.cost for each in project.settings(ClassSettings).costs}[
        "1.5", "V45"
    ] == 7
    assert project.dataset.column("y").as_written(0, 3).to_pylist() == ["1.50", "2.250", "V45"]


def test_version_3_opens_whole():
    dataset = load_project(VERSION_1.with_name("version-3.isoline")).dataset
    written = {each.name: each.as_written(0, 3).to_pylist() for each in dataset.columns}
    assert written == {
        "amount": ["250.10", "0.5", None],
        "code": ["1", "1.0", "2"],
        "day": ["01.02.2024", "03.02.2024", None],
        "row weight": ["1", "3", "1"],
    }
    assert classes_in(dataset.column("code")).names == ("1", "1.0", "2")
    assert date_text(dates_in(dataset.column("day")).seconds[0]) == "2024-01-02"
    assert dataset.column("row weight").flag is Flag.WEIGHT
