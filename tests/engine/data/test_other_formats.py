"""Each format reads as the same table does from CSV."""

import datetime
import gzip
import io
import json

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

import engine as isoline
from engine.data.readers.reading import read_file
from engine.refusal import Refusal, Remedy
from tests.helpers import contents

TABLE = {"y": [1, 0, 1, 0], "s": [0.9, 0.25, 0.7, None]}
ROWS = [dict(zip(TABLE, row, strict=True)) for row in zip(*TABLE.values(), strict=True)]
LINES = "\n".join(map(json.dumps, ROWS))


def npy(array, **settings):
    np.save(file := io.BytesIO(), array, **settings)
    return file.getvalue()


def parquet(table):
    pq.write_table(pa.table(table), file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").replace("null", "NaN"),
        LINES.replace(', "s": null', ""),
        LINES.encode("utf-8-sig"),
        LINES.encode("utf-16"),
        gzip.compress(LINES.encode()),
        json.dumps(ROWS, indent=2),
        "y s\n1 0.9\n0 0.25\n1 0.7\n0 NA\n",
        "  y      s\r\n  1   0.90\r\n\r\n  0   0.25 \r\n  1   0.70\r\n  0     NA",
        "y s\n1 0,9\n0 0,25\n1 0,7\n0 NA\n",
        "# y s\n1.0e+00 9.0e-01\n0.0e+00 2.5e-01\n1.0e+00 7.0e-01\n0.0e+00 nan\n",
        "Results\n\ny s\n1 0.9\n0 0.25\n1 0.7\n0 NA\n",
        npy(np.array([(1, 0.9), (0, 0.25), (1, 0.7), (0, np.nan)], dtype=[("y", ">i4"), ("s", "f4")])),
    ],
    ids=range(13),
)
def test_the_same_table(read, content):
    assert contents(read(content)) == TABLE


def test_rs_table_with_row_names_and_quoted_words(read):
    found = contents(read('"city" "s"\n"1" "New York" 0.5\n"2" "Rio, BR" 0.25\n"3" "Oslo" 1\n'))
    assert found == {"column 1": [1, 2, 3], "city": ["New York", "Rio, BR", "Oslo"], "s": [0.5, 0.25, 1]}


@pytest.mark.parametrize(
    "content", ["name\nAnn Lee\nBo Li\n", "amount\n1 234\n5 678\n2 000\n", "address\n12 Elm\n7 Oak\n"]
)
def test_one_column_with_spaces_in_it_stays_one(read, content):
    assert len(read(content).columns) == 1


def test_json_keeps_dates_as_spelled_and_opens_objects(read):
    rows = [{"day": "2024-03-01", "out": {"label": "a", "score": 0.5}, "items": ["tea", 'a "b"']}] * 2
    found = contents(read("\n".join(map(json.dumps, rows))))
    assert {name: own[0] for name, own in found.items()} == {
        "day": "2024-03-01",
        "out.label": "a",
        "out.score": 0.5,
        "items": json.dumps(["tea", 'a "b"']),
    }


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.jsonl", '{"y": 1}\n{"y": "?"}', '"y" is a JSON number in some rows'),
        ("a.jsonl", '{"y": 1}\n{"y": ', "not JSON Lines"),
        ("a.json", '{"y": {"0": 1, "1": 0}}', "one object"),
        ("a.npy", npy(np.array([{}, 1], dtype=object), allow_pickle=True), "pickle"),
        ("a.npy", npy(np.zeros(100))[:-9], "cut short"),
        ("a.npy", npy(np.zeros((2, 2, 2))), "shape"),
        ("a.sav", b"$FL2" + bytes(50), "SPSS"),
        ("a.dta", b"y,s\n1,2\n", "not a file of Stata"),
        ("a.feather", b"ARROW1\0\0\xff\xff", "Feather"),
        ("a.rds", gzip.compress(b"X\n\0\0\0\x03\0\x04\x03\x01\0\x03\x05\0\0\0\0\x05UTF-8" * 9), "binary"),
        ("a.bin", np.random.default_rng(0).bytes(5000), "binary"),
    ],
    ids=range(11),
)
def test_a_refusal_names_the_fault_and_offers_an_encoding_only_if_that_may_help(write, name, content, words):
    with pytest.raises(Refusal, match=words) as raised:
        read_file(write(content, name))
    assert (Remedy.ENCODING in raised.value.remedies) == (words == "binary")


def test_utf_16_without_a_mark_is_still_offered_an_encoding(read):
    with pytest.raises(Refusal) as raised:
        read("y,s\n1,0.5\n0,0.2\n".encode("utf-16-le") * 9)
    assert Remedy.ENCODING in raised.value.remedies


def test_arrays_in_two_files_and_in_one(write, tmp_path):
    y = np.array([1, 0, 1, 0])
    p = np.array([[0.2, 0.8], [0.7, 0.3], [0.6, 0.4], [0.5, 0.5]], dtype=np.float32)
    np.savez_compressed(tmp_path / "both.npz", y=y, proba=p)
    apart = isoline.evaluate(write(npy(y), "y.npy"), join=write(npy(p), "proba.npy"))
    for result in (apart, isoline.evaluate(tmp_path / "both.npz")):
        assert result.models[["name", "auc"]].to_numpy().tolist() == [["proba[1]", 0.75]]


STUDY = pd.DataFrame({"y": [1, 2, 2, 1, 9.0], "grade": [1, 3, 2, 2, 1.0], "dose": [0.7, 1.5, 99, 2.5, 3.5]})
LABELS = {"y": {1: "well", 2: "ill"}, "grade": {1: "low", 2: "mid", 3: "high"}, "dose": {99: "99 or more"}}


def test_spss_gives_value_labels_and_declared_missing_values(tmp_path):
    days = STUDY.assign(day=[datetime.date(2024, 3, 1)] * 5)
    pyreadstat.write_sav(days, tmp_path / "a.sav", variable_value_labels=LABELS, missing_ranges={"y": [9]})
    assert contents(read_file(tmp_path / "a.sav")) == {
        "y": ["well", "ill", "ill", "well", None],
        "grade": ["low", "high", "mid", "mid", "low"],
        "grade (code)": [1, 3, 2, 2, 1],
        "dose": [0.7, 1.5, 99, 2.5, 3.5],
        "day": ["2024-03-01"] * 5,
    }
    result = isoline.evaluate(tmp_path / "a.sav", label="y", positive="ill", scores="grade")
    assert result.models["auc"].tolist() == [0.875]


@pytest.mark.parametrize("version", [114, 117, 118])
def test_stata_as_pandas_writes_it(tmp_path, version):
    frame = pd.DataFrame({"y": pd.Categorical(["ill", "well"]), "s": np.float32([0.7, np.nan])})
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=version)
    assert contents(read_file(tmp_path / "a.dta")) == {"y": ["ill", "well"], "s": [0.7, None]}


@pytest.mark.parametrize(
    ("name", "write_file"), [("a.xpt", pyreadstat.write_xport), ("a.por", pyreadstat.write_por)]
)
def test_the_portable_formats_of_sas_and_spss(tmp_path, name, write_file):
    write_file(pd.DataFrame({"Y": [1.0, 0], "S": [0.5, 0.25]}), tmp_path / name)
    assert contents(read_file(tmp_path / name)) == {"Y": [1, 0], "S": [0.5, 0.25]}


SPARK = pa.struct(
    [
        ("type", pa.int8()),
        ("size", pa.int32()),
        ("indices", pa.list_(pa.int32())),
        ("values", pa.list_(pa.float64())),
    ]
)
PAIRS = [(0.25, 0.75), (1.0, 0.0)]


@pytest.mark.parametrize(
    ("cells", "keys"),
    [
        (pa.array([*PAIRS, None]), "01"),
        (pa.array([*PAIRS, None], pa.large_list(pa.float32())), "01"),
        (pa.array([*PAIRS, None], pa.list_(pa.float64(), 2)), "01"),
        (pa.array([(1, None, None, PAIRS[0]), (0, 2, [0], [1.0]), None], SPARK), "01"),
        (
            pa.array(
                [[("b", 0.75), ("a", 0.25)], [("a", 1.0), ("b", 0.0)], None],
                pa.map_(pa.string(), pa.float64()),
            ),
            "ab",
        ),
        (
            pa.array(
                [
                    [{"label": "b", "p": 0.75}, {"label": "a", "p": 0.25}],
                    [{"label": "a", "p": 1.0}, {"label": "b", "p": 0.0}],
                    None,
                ]
            ),
            "ab",
        ),
        (
            pa.array(
                [
                    {"classes": ["b", "a"], "scores": [0.75, 0.25]},
                    {"classes": ["a", "b"], "scores": [1.0, 0.0]},
                    None,
                ]
            ),
            "ab",
        ),
        (pa.array(["DenseVector([0.25, 0.75])", "DenseVector([1.0, 0.0])", None]), "01"),
        (pa.array(["array([0.25, 0.75], dtype=float32)", "[1. 0.]", None]), "01"),
        (pa.array(["{0.25,0.75}", "(1, 0)", None]), "01"),
        (pa.array(["{0: 0.25, 1: 0.75}", "{1: 0.0, 0: 1.0}", None]), "01"),
    ],
    ids=range(11),
)
def test_a_vector_gives_a_column_for_each_class(read, cells, keys):
    found = contents(read(parquet({"id": [1, 2, 3], "out": cells})))
    assert [found[f"out[{key}]"] for key in keys] == [[0.25, 1, None], [0.75, 0, None]]


def test_embeddings_and_accountants_numbers_are_no_vectors(read):
    dataset = read(parquet({"loss": ["(2.5)", "(1)"], "embedding": [[0.3, 0.9], [0.1, 0.2]]}))
    assert dataset.names == ["loss"]
    assert "embedding" in dataset.notes[0]


def test_a_folder_of_parts_is_one_table(tmp_path):
    parts = {
        "split=test/part-10.csv": "y,s\n0,0.50\n",
        "split=test/part-2.csv": "s,y\n0.9,1\n",
        "split=train/part-0.csv": "y,s\n1,NA\n",
        "split=train/part-1.csv": "",
        "_SUCCESS": "",
        ".part-0.crc": "x",
    }
    for name, text in parts.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    assert contents(read_file(tmp_path)) == {
        "s": [0.9, 0.5, None],
        "y": [1, 0, 1],
        "split": ["test", "test", "train"],
    }
    assert "one of 2 part files" in read_file(tmp_path / "split=test/part-2.csv").notes[0]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"forest.csv": "s\n1\n", "glm.csv": "s\n2\n"}, "not named as a part"),
        ({"part-0.csv": "s\n1\n", "part-1.csv": "t\n2\n"}, "parts differ"),
        ({"part-0.csv": "s\n1\n", "_delta_log": ""}, "Delta"),
    ],
)
def test_other_folders_are_refused(tmp_path, files, words):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(Refusal, match=words):
        read_file(tmp_path)


def test_values_beyond_a_limit_rank_at_the_ends_and_leave_as_they_came(read):
    cells = ["<0,01", "0,01", "0,5", "10", "> 10", "≤0,01"]
    column = read("y;m\n" + "".join(f"1;{cell}\n" for cell in cells)).column("m")
    assert column.values[0] == column.values[5] < column.values[1] < column.values[3] < column.values[4]
    assert column.as_written(0, 6).to_pylist() == cells
    assert contents(read("children\n1\n2\n>3\n"))["children"] == ["1", "2", ">3"]


def test_a_probability_a_hair_outside_is_one_and_keeps_its_rank(write):
    path = write("y,p\n1,1.0000002\n0,1\n1,0.5\n0,-1e-9\n")
    model = isoline.evaluate(path).to_dict()["models"][0]
    assert (model["auc"], model["calibration"]["squared_error"]) == (0.75, 0.3125)


@pytest.mark.parametrize("row", ["1,high,none", "1,0.9,stolen card, twice"])
def test_leaving_rows_out_is_not_advised_where_it_loses_the_positives(write, row):
    clean = "y,s,remark\n" + "0,0.2,none\n0,0.4,none\n" * 30 + "1,0.7,none\n"
    with pytest.raises(Refusal, match=r'lose 9 of the 10 where y is "1"') as raised:
        isoline.evaluate(write(clean + f"{row}\n" * 9), label="y", scores="s")
    assert not {Remedy.LEAVE_OUT, Remedy.MISSING} & set(raised.value.remedies)
    with pytest.raises(Refusal, match="leave_out_bad_rows"):
        isoline.evaluate(write(clean + f"{row}\n"), label="y", scores="s")


@pytest.mark.parametrize(
    "content", ['```json\n{"s": 0.5}\n{"s": 1}\n```\n', '// run 7\n[{"s": 0.5}, {"s": 1}]']
)
def test_json_is_read_inside_a_code_fence_or_below_a_comment(read, content):
    assert contents(read(content)) == {"s": [0.5, 1]}
