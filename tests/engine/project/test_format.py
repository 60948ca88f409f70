"""The project format's keys and names, which no change to the code may change by accident."""

import json
import zipfile
from dataclasses import dataclass, is_dataclass
from enum import Enum
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

from engine.data.rows.row_filters import matching_rows
from engine.project.settings.setting import Setting, Settings
from engine.refusal import Refusal
from engine.storage import codec, version_2_filters
from engine.storage.description import FORMAT_VERSION, StoredData, StoredModels
from engine.storage.files import load_project, save_project
from engine.storage.migrations import MIGRATIONS
from engine.version import VERSION
from tests.helpers import example, rewritten

GOLDEN = Path(__file__).parents[2] / "fixtures" / f"version-{FORMAT_VERSION}-keys.txt"


def lines_of(path, kind):
    """A line for each key below a path, with the names that an enumeration there can hold."""
    if isinstance(kind, type) and is_dataclass(kind):
        fields = codec.stored_fields(kind).items()
        return [line for key, field in fields for line in lines_of(f"{path}.{key}", field.kind)] or [path]
    if isinstance(kind, type) and issubclass(kind, Enum):
        return [f"{path}: {' '.join(sorted(map(codec.encode, kind)))}"]
    nested = [line for part in get_args(kind) for line in lines_of(path, part) if line != path]
    return nested or [path]


def test_the_keys_and_names_are_those_of_the_golden_file():
    """A new line is added to the file. A line that changes or goes needs `key=`, or a migration."""
    roots = {"data": StoredData, "models": StoredModels}
    roots |= {f"settings.{key}": kind for key, kind in codec.settings_classes().items()}
    roots |= {f"settings.rows.selection({key})": kind for key, kind in codec.selection_classes().items()}
    lines = {line for path, kind in roots.items() for line in lines_of(path, kind)}
    assert sorted(lines) == GOLDEN.read_text().splitlines()


def test_every_earlier_version_has_a_migration():
    assert list(MIGRATIONS) == list(range(1, FORMAT_VERSION))


@pytest.fixture
def saved(tmp_path):
    save_project(example("spam-tree"), path := tmp_path / "spam.isoline")
    return path


def test_the_header_names_the_format_and_the_program(saved):
    with zipfile.ZipFile(saved) as archive:
        description = json.loads(archive.read("project.json"))
    assert (description["version"], description["saved_by"]) == (FORMAT_VERSION, f"Isoline {VERSION}")


@pytest.mark.parametrize(
    "holder",
    [
        (),
        ("data",),
        ("data", "options"),
        ("models",),
        ("models", "roles"),
        ("settings",),
        ("settings", "costs"),
    ],
    ids=".".join,
)
def test_an_unknown_key_is_refused_by_name(saved, tmp_path, holder):
    def add_key(description):
        for key in holder:
            description = description[key]
        description["price"] = "20"

    with pytest.raises(Refusal, match='holds "price", which this Isoline does not know'):
        load_project(rewritten(saved, tmp_path, add_key))


def test_a_renamed_field_and_reworded_tab_keep_their_place_in_the_file():
    class Tab(Enum):
        MAP = "Any words at all"

    @dataclass(frozen=True)
    class Renamed(Settings):
        cost_of_a_miss: Setting[int] = Setting(1, key="miss")
        tab: Setting[Tab | None] = Setting(None)

    stored = {"miss": 20, "tab": "map"}
    assert codec.decode(Renamed, stored) == Renamed(20, Tab.MAP)
    assert codec.encode(Renamed(20, Tab.MAP)) == stored


@pytest.mark.parametrize(
    ("old", "rows"),
    [("not paid", [0]), ("(net) > 1", [1, 2]), ("(net) > 1 and note = paid or not paid", [0, 1]), ("(", [2])],
)
def test_a_row_filter_of_version_2_keeps_its_rows(read, old, rows):
    dataset = read("(net),note\n1,not paid\n2,paid\n3,late (twice)\n")
    assert np.flatnonzero(matching_rows(version_2_filters.row_filter(old), dataset)).tolist() == rows


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("then = tea or milk and lift > 2", "(then = tea or then = milk) and lift > 2"),
        ("then = tea, milk, or oil", "(then = tea or then = milk or then = oil)"),
        ("not tea, milk", "not (tea or milk)"),
        ("tea, milk", "tea, milk"),
        ("trick or treat", '"trick or treat"'),
        ("if contains trick or treat or tea", '(if contains "trick or treat" or if contains tea)'),
    ],
)
def test_a_rule_filter_of_version_2_is_spelled_out(old, new):
    assert version_2_filters.rule_filter(old, ["tea", "milk", "oil", "trick or treat"]) == new
