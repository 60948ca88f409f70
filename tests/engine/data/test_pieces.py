"""Work that is cut into pieces gives what it would whole, and hears Cancel."""

import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

from engine.data.dataset import NumberColumn, TextColumn
from engine.data.options import ReadOptions
from engine.data.readers import json_records, text_files
from engine.data.readers.reading import read_file
from engine.data.shapes import ids
from engine.data.values import pieces
from engine.data.values.dates import dates_in
from engine.progress import Cancelled
from engine.refusal import Refusal
from tests.helpers import contents


@pytest.fixture(autouse=True)
def small_pieces(monkeypatch):
    for module in (pieces, ids):
        monkeypatch.setattr(module, "CELLS_AT_ONCE", 50)
    monkeypatch.setattr(ids, "_LOOKED_AT", 5)
    monkeypatch.setattr(ids, "_MAX_HASHED_AT_ONCE", 50)
    monkeypatch.setattr(json_records, "PIECE_BYTES", 200)
    monkeypatch.setattr(text_files.TextFile.blocks, "__defaults__", (100,))


@pytest.mark.parametrize("as_text", [True, False])
def test_ids_are_numbered_as_pandas_factorizes_them(as_text):
    random = np.random.default_rng(0)
    values = random.choice([*random.integers(0, 10**12, 200), np.nan], 1000)
    text = pa.chunked_array([[None if np.isnan(each) else f"é{each:.0f}" for each in values]])
    column = TextColumn("id", text) if as_text else NumberColumn("id", values)
    assert ids.id_codes(column).tolist() == pd.factorize(values)[0].tolist()


def test_dates_are_those_of_pandas():
    moments = pd.to_datetime(np.random.default_rng(0).integers(0, 2**31, 60).repeat(3), unit="s")
    cells = [*moments.strftime("%d %b %Y %I:%M:%S %p"), None, "NA"]
    seconds = dates_in(TextColumn("t", pa.chunked_array([cells]))).seconds
    assert np.array_equal(seconds, [*(each.timestamp() for each in moments), np.nan, np.nan], equal_nan=True)


@pytest.mark.parametrize("as_array", [True, False])
def test_json_may_gain_keys_and_fractions_in_later_rows(read, as_array):
    rows = [*[{"s": 1, "t": None}] * 60, {"s": 0.5, "t": "2024-03-01", "m": {"p": 0.25}}]
    content = json.dumps(rows, indent=1) if as_array else "\n".join(map(json.dumps, rows))
    gaps = [None] * 60
    assert contents(read(content)) == {
        "s": [*[1] * 60, 0.5],
        "t": [*gaps, "2024-03-01"],
        "m.p": [*gaps, 0.25],
    }


def test_json_that_changes_its_type_in_a_later_piece_is_refused(read):
    with pytest.raises(Refusal, match=r'"s" is .* in some rows'):
        read(json.dumps([*[{"s": 1}] * 26, *[{"s": "high"}] * 26]))


def test_a_json_array_on_one_line_may_be_longer_than_a_row(read, monkeypatch):
    monkeypatch.setattr(text_files.limits, "LONGEST_ROW", 100)
    assert read(json.dumps([{"y": 1, "s": 0.5}] * 50)).rows == 50


@pytest.mark.parametrize("name", ["a.dta", "a.npz"])
def test_cancel_is_heard_inside_a_library_that_has_no_callback(tmp_path, name):
    scores = np.random.default_rng(0).random(30_000)
    pd.DataFrame({"s": scores}).to_stata(tmp_path / "a.dta")
    np.savez(tmp_path / "a.npz", s=scores)

    def cancel(share):
        if 0.1 < share < 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_file(tmp_path / name, ReadOptions(), cancel)
