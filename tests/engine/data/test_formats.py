import gzip
import io
import pickle
import subprocess
import sys
import zipfile
from datetime import date
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

import main
from engine.data import limits
from engine.data.options import Kind, ReadOptions
from engine.data.readers.reading import read_file, read_pasted
from engine.data.suggestions.suggest import suggest
from engine.refusal import Refusal
from tests.helpers import contents, parquet, workbook


def zipped(**members):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def opendocument(rows):
    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    table = f'<table:table table:name="S">{rows}</table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    return zipped(
        **{
            "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
            "META-INF/manifest.xml": "<manifest/>",
            "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
        }
    )


def test_a_sheet_with_a_title_gaps_errors_and_totals(read):
    rows = [
        [],
        [None, "Scores"],
        [],
        [None, "y", "s", "code", "day"],
        [None, True, 0.1 + 0.7, "007", date(2024, 2, 1)],
    ]
    rows += [[], [None, False, "#N/A", 7], [None, False, " 0.25 ", "NA"], [None, "Total", 1.05]]
    dataset = read(workbook(Scores=rows))
    assert contents(dataset) == {
        "y": ["TRUE", "FALSE", "FALSE"],
        "s": [0.1 + 0.7, None, 0.25],
        "code": ["007", "7", "NA"],
        "day": ["2024-02-01", None, None],
    }
    assert [dataset.place(row) for row in range(3)] == ["row 5", "row 7", "row 8"]


@pytest.mark.parametrize(
    "save", [parquet, lambda table: workbook(S=[[*table], *zip(*table.values(), strict=True)])]
)
def test_numbers_that_are_made_a_category_keep_their_digits(read, save):
    content = save({"y": [1, 0, 1], "code": [12345678901, 2.5, None]})
    assert contents(read(content, kinds=(("code", Kind.CATEGORY),)))["code"] == ["12345678901", "2.5", None]


def test_nan_in_parquet_is_missing_in_a_category_too(read):
    assert (
        read(parquet({"code": [1.0, np.nan]}), kinds=(("code", Kind.CATEGORY),)).column("code").missing == 1
    )


def test_a_number_after_1500_blanks_makes_a_number_column(read):
    column = read(workbook(S=[["y", "late"], *([row % 2] for row in range(1500)), [1, 42.5]])).column("late")
    assert (column.kind, column.missing, column.values[-1]) == (Kind.NUMBER, 1500, 42.5)


def test_the_first_table_is_read_and_any_sheet_can_be_chosen(read):
    book = workbook(Cover=[["Read me"]], Train=[["a", "b"], [1, 2]], Test=[["c", "d"], [3, 4]])
    dataset = read(book)
    assert (dataset.settled.sheet, dataset.sheets) == ("Train", ("Cover", "Train", "Test"))
    assert "not from Cover or Test" in dataset.notes[0]
    assert read(book, sheet="test").names == read(book, sheet="3").names == ["c", "d"]
    with pytest.raises(Refusal, match='"Cover", "Train" and "Test"'):
        read(book, sheet="Other")


NUMBER = '<table:table-cell office:value-type="float" office:value="0.5" table:number-columns-repeated="{}"/>'


def test_opendocument(read):
    header = "".join(
        f'<table:table-cell office:value-type="string"><text:p>{n}</text:p></table:table-cell>' for n in "ab"
    )
    rows = f"<table:table-row>{header}</table:table-row>"
    rows += f'<table:table-row table:number-rows-repeated="2">{NUMBER.format(2)}</table:table-row>'
    assert contents(read(opendocument(rows))) == {"a": [0.5, 0.5], "b": [0.5, 0.5]}


def test_parquet_keeps_its_types_and_every_digit(read):
    dataset = read(
        parquet(
            {
                "single": pa.array([0.1, None], pa.float32()),
                "id": [2**53 + 1, 1],
                "code": pa.array(["007", "NA"]).dictionary_encode(),
                "flag": [True, None],
                "price": [Decimal("1.234"), None],
                "list": [[1], [2]],
            }
        )
    )
    assert contents(dataset) == {
        "single": [0.1, None],
        "id": ["9007199254740993", "1"],
        "code": ["007", "NA"],
        "flag": ["true", None],
        "price": [1.234, None],
    }
    assert "list" in dataset.notes[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_random_table_survives_parquet_and_excel(read, seed):
    random = np.random.default_rng(seed)
    table = {
        "x": [
            float(f"{value:.15g}") for value in random.normal(size=20) * 10.0 ** random.integers(-30, 30, 20)
        ],
        "word": ["plain", *random.choice(["NA", "007", "a,b", "<b>", "naïve", "None"], 19).tolist()],
        "n": [None, *random.integers(-999, 999, 19).tolist()],
    }
    assert contents(read(parquet(table))) == table
    assert contents(read(workbook(S=[list(table), *zip(*table.values(), strict=True)]))) == table


ARFF = """% A comment
@RELATION 'a test'
@attribute 'the size' NUMERIC % trailing
@attribute note string
@attribute day date "yyyy-MM-dd"
@attribute class { 0, 'it\\'s, so',
  yes}
@data
1.234, 'a % b', 2024-01-02, yes % why
?,'?',?,"it's, so"

{0 7, 3 yes}, {3}
{}
"""


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_arff_dense_and_sparse(read, pack, line_end):
    dataset = read(pack(ARFF.replace("\n", line_end).encode()))
    assert contents(dataset) == {
        "the size": [1.234, None, 7, 0],
        "note": ["a % b", "?", None, None],
        "day": ["2024-01-02", None, None, None],
        "class": ["yes", "it's, so", "yes", "0"],
        "row weight": [1, 1, 3, 1],
    }
    assert dataset.places.tolist() == [9, 10, 12, 13]
    assert suggest(dataset).roles.label == "class"


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("1,a,?", "3 fields"),
        ("1,a,?,no", '"no"'),
        ("x,a,?,yes", '"x"'),
        ("{9 1}", "position"),
        ("{0 1", "braces"),
    ],
)
def test_a_bad_arff_row_is_named_or_left_out(read, row, words):
    with pytest.raises(Refusal, match=f"line 14.*{words}"):
        read(f"{ARFF}{row}\n")
    assert read(f"{ARFF}{row}\n", leave_out_bad_rows=True).rows in (4, 5)


@pytest.mark.parametrize("header", ["grade\tage\tsex\nd\tc\tf m\nclass\t\tmeta\n", "cD#grade\tC#age\tsex\n"])
def test_oranges_header_sets_kinds_and_the_label(write, header):
    dataset = read_file(write(header + "1\t30\tf\n2\t?\t?\n", "people.TAB"))
    assert contents(dataset) == {"grade": ["1", "2"], "age": [30, None], "sex": ["f", None]}
    assert dataset.marked_label == "grade"


def test_an_ordinary_table_named_tab_loses_no_row(write):
    assert read_file(write("city\tname\nNew York\tAl Bo\nLeeds\tCy\nHull\tDi\n", "plain.tab")).rows == 3


def test_a_pasted_table():
    dataset = read_pasted("y\ts\r\nja\t0,5\r\nnein\t1.234,5\r\n", ReadOptions())
    assert contents(dataset) == {"y": ["ja", "nein"], "s": [0.5, 1234.5]}
    assert dataset.source.path is None


BOOK, COLUMNS = workbook(S=[["a", "b"], [1, 2]]), parquet({"a": [1, 2]})


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("cut.xlsx", BOOK[:-100], "cut short"),
        ("cut.parquet", COLUMNS[:-30], "cut short"),
        ("cut.csv.gz", gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], "cut short"),
        ("cut.arff", ARFF[:90].encode(), "@data|ARFF"),
        ("old.xls", b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        ("text.xlsx", b"a,b\n1,2\n", "not an Excel workbook"),
        ("text.parquet", b"a,b\n1,2\n", "not Parquet"),
        ("model.csv", pickle.dumps([1, 2]), "pickle"),
        ("page.xls", b"<html><table>", "web page"),
        ("rows.json", b'[{"a": 1, "b": 2}', "not whole JSON"),
        ("paper.csv", b"%PDF-1.7", "PDF"),
        ("files.zip", zipped(a="a,b"), "zip archive"),
        ("empty.xlsx", workbook(S=[]), "empty"),
        ("wide.csv", b"a," * limits.MAX_COLUMNS + b"a\n", "columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_cut_or_wrong_file_is_refused_for_its_real_fault(write, name, content, words):
    with pytest.raises(Refusal, match=words):
        read_file(write(content, name))


def far_corner():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


def one_long_text_in_every_row():
    column = pa.DictionaryArray.from_arrays(np.zeros(200_000, dtype=np.int32), ["x" * 10**6])
    return parquet({"a": column}, compression="zstd", dictionary_pagesize_limit=10**7, write_statistics=False)


BOMBS = {
    "long.csv.gz": lambda: gzip.compress(b"0123456789" * 10**6) * 2000,
    "rows.csv.gz": lambda: gzip.compress(b"1\n" * 5 * 10**6) * 2000,
    "corner.xlsx": far_corner,
    "repeats.ods": lambda: opendocument(
        f'<table:table-row table:number-rows-repeated="1000000">{NUMBER.format(16000)}</table:table-row>'
    ),
    "text.parquet": one_long_text_in_every_row,
    "line.csv": lambda: b'a,b\n1,"' + b"x" * (3 * limits.LONGEST_ROW),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are set with prlimit")
@pytest.mark.parametrize("name", BOMBS)
def test_input_past_a_limit_is_refused_under_a_cap_on_memory_and_time(write, name):
    caps = ["prlimit", f"--data={3 * 2**30}", "--cpu=30"]
    words = [*caps, sys.executable, main.__file__, "info", write(BOMBS[name](), name)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "limit" in done.stderr or "damaged" in done.stderr
