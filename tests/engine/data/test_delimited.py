import csv
import gzip
import io

import numpy as np
import pytest

from engine.data.options import Kind, ReadOptions
from engine.data.readers import clean_delimited, delimited, text_files
from engine.data.readers.reading import read_file
from engine.data.values import kinds, plain_columns
from engine.progress import Cancelled
from engine.refusal import Refusal
from tests.helpers import contents

CLEAN = "id,y,s\na,yes,0.9\nb,no,0.75\ncé,yes,1200.5\nd,no,-0.25\ne,no,\n"
EXPECTED = {
    "id": ["a", "b", "cé", "d", "e"],
    "y": ["yes", "no", "yes", "no", "no"],
    "s": [0.9, 0.75, 1200.5, -0.25, None],
}
GERMAN = CLEAN.replace(",", ";").replace(".", ",")

SAME_AS_CLEAN = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": GERMAN,
    "thousands points": GERMAN.replace("1200", "1.200"),
    "thousands spaces": GERMAN.replace("1200", "1\u00a0200"),
    "thousands commas": CLEAN.replace("1200.5", '"1,200.5"'),
    "percentages": CLEAN.replace("0.9", "90%")
    .replace("0.75", "75 %")
    .replace("1200.5", "120050%")
    .replace("-0.25", "-25%"),
    "an accountant's brackets": CLEAN.replace("-0.25", "(0.25)"),
    "a minus at the end": GERMAN.replace("-0,25", "0,25-"),
    "a dash for a minus": CLEAN.replace("-", "–"),
    "a true minus": CLEAN.replace("-", "−"),
    "Windows line ends": CLEAN.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip("\n"),
    "a byte-order mark": "\ufeff" + CLEAN,
    "UTF-16": CLEAN.encode("utf-16"),
    "big-endian UTF-16": ("\ufeff" + CLEAN).encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
    "a title": "Scores, as exported\n\n" + CLEAN,
    "a padded title": "Scores,,\n,,\n" + CLEAN,
    "export details": "Source,Warehouse,\nRows,5,\n,,\n" + CLEAN,
    "remarks": "# made by a, b, c\n" + CLEAN,
    "group names": "Case,Model,\n" + CLEAN,
    "Excel's separator line": "sep=;\n" + GERMAN,
    "empty rows": "\n\n" + CLEAN.replace("b,", ",,\n\n  \nb,") + ",,\n\n",
    "an empty column": CLEAN.replace(",", ",,").replace("\n", ",\n"),
    "a separator ending the rows": CLEAN.replace("\n", ",\n").replace("s,\n", "s\n"),
    "a separator ending one row": CLEAN.replace("0.75\n", "0.75,\n"),
    "a separator ending the header": CLEAN.replace("y,s", "y,s,"),
    "stray spaces": CLEAN.replace(",", " , "),
    "quotes after spaces": CLEAN.replace(",yes,", ', "yes",'),
    "units": CLEAN.replace("y,s\n", "y,s\n,(yes/no),mg/l\n"),
    "totals": CLEAN + "Total,,1201.9\n",
    **{
        f"{word} among numbers": CLEAN.replace("no,\n", f"no,{word}\n")
        for word in ("NA", "?", "#N/A", "nan", "#SPILL!", "#CALC!", "#WERT!", "#NAME?", "Err:502")
    },
}


@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_the_clean_one(read, form):
    assert contents(read(SAME_AS_CLEAN[form])) == EXPECTED


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("", "empty"),
        ("\n \n", "empty"),
        ("y,s\n", "no rows"),
        ("y,s", "no rows"),
        ("y,s\n1,0,9\n0,0.75\n1,0.5\n", "line 2 has 3 fields"),
        ("y,s\n1,0,9\n0,0,75\n1,0,5\n", "line 2 has 3 fields"),
        ("a,y,s\nx,1,0.9\n\nz,0\nw,1,0.2\n", "line 4 has 2 fields"),
        ('y,t\n1,"two\nlines"\n0,b\n0,b,c\n1,d\n', "line 5 has 3 fields"),
        ('y,t\n1,a\n0,"open\n1,b\n0,c\n', "line 3 is never closed"),
        ('t,y\na,1\nb,1\nc,0\n"open,0\nb,1\n', "line 5 is never closed"),
        (bytes(range(256)) * 9, "binary|not CP1252"),
        (gzip.compress(CLEAN.encode() * 50, mtime=0)[:-20], "cannot be read"),
    ],
)
def test_a_fault_is_named_with_its_line(read, content, words):
    with pytest.raises(Refusal, match=words):
        read(content)


def test_bad_rows_can_be_left_out_and_are_then_counted(read):
    dataset = read("y,s\n1,0.9\n0,0,75\n1,0.5\n0\n0,0.1\n", leave_out_bad_rows=True)
    assert dataset.places.tolist() == [2, 4, 6]
    assert dataset.rows_skipped == 2
    assert "line 3 and line 5" in dataset.notes[0]


def test_a_line_break_in_quotes_is_named_by_its_own_line(read):
    assert "line 5" in read('a,b\n1,2\n3\n4,5\n6,"x\ny"\n7,8\n', leave_out_bad_rows=True).notes[-1]
    with pytest.raises(Refusal, match="no rows"):
        read('a,b\n1,"x\ny",3\n', leave_out_bad_rows=True)


def test_text_survives_as_it_is(read):
    dataset = read("code,word,id\n007,NA,9007199254740993\n7,None,9007199254740992\n8,x,1\n")
    assert contents(dataset) == {
        "code": ["007", "7", "8"],
        "word": ["NA", "None", "x"],
        "id": ["9007199254740993", "9007199254740992", "1"],
    }


def test_names_are_made_unique_and_rs_row_names_get_one(read):
    assert read('"","s","s"\n"1",0.1,0.2\n').names == ["column 1", "s", "s (2)"]
    assert contents(read('"y"\t"s"\n"a"\t1\t0.5\n"b"\t0\t0.2\n'))["s"] == [0.5, 0.2]


def test_a_file_without_a_header_loses_no_row(read):
    assert contents(read("1,0.9\n0,0.2\n")) == {"column 1": [1, 0], "column 2": [0.9, 0.2]}
    assert read("0,1\n1,0.9\n0,0.2\n").names == ["0", "1"]


def test_a_first_row_with_a_word_or_a_gap_is_not_taken_for_the_header(read):
    for first in ("yes,high", "yes,NA", "yes,"):
        dataset = read(f"y,s\n{first}\nno,0.2\nyes,0.3\nno,0.1\n")
        assert (dataset.names, dataset.rows) == (["y", "s"], 4)


def test_a_case_called_total_stays(read):
    assert read("firm,y,s\nShell,no,0.2\nBP,no,0.3\nTotal,yes,0.9\n").rows == 3


def test_every_choice_can_be_overruled(read):
    content = "a:b\nx:y\n1,500:żółw\n2,250:-\n".encode("cp1250")
    options = {"encoding": "cp1250", "delimiter": ":", "decimal": ",", "header_row": 2, "missing": ("-",)}
    assert contents(read(content, **options)) == {"x": [1.5, 2.25], "y": ["żółw", None]}
    kinds = (("a", Kind.NUMBER), ("b", Kind.CATEGORY))
    assert contents(read("a,b\n007,1.50\n8,2\n", kinds=kinds)) == {"a": [7, 8], "b": ["1.50", "2"]}
    assert contents(read("a,b\n1,-999.0\n2,3\n", missing=("-999",)))["b"] == [None, 3]


def test_another_column_settles_what_1_234_means(read):
    assert contents(read("n;s\n1.234;0,5\n12;0,25\n"))["n"] == [1234, 12]
    assert contents(read('n,s\n"1,234",0.5\n12,0.25\n'))["n"] == [1234, 12]


@pytest.mark.parametrize("seed", range(25))
def test_what_the_csv_module_writes_is_read_back_exactly(read, seed):
    random = np.random.default_rng(seed)
    size = int(random.integers(3, 40))
    words = ["NA", "007", "a,b", "c;d", 'say "x"', "two\nlines", "=1+1", "<b>", "naïve", "陽性", "x|y"]
    table = {
        "x": (random.normal(size=size) * 10.0 ** random.integers(-12, 12, size)).tolist(),
        "word": ["plain", *random.choice(words, size - 1).tolist()],
        "n": random.integers(-999, 999, size).tolist(),
    }
    text = io.StringIO()
    writer = csv.writer(text, delimiter=random.choice(list(",;\t|")), quoting=int(random.choice([0, 1])))
    writer.writerows([list(table), *zip(*table.values(), strict=True)])
    assert contents(read(text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"])))) == table


@pytest.fixture
def small_pieces(monkeypatch):
    monkeypatch.setattr(clean_delimited, "PIECE_BYTES", 4096)


LONG = "id,y,s\n" + "".join(f"r{row},{row % 2},0.{row}1\n" for row in range(1500))
LAST_ROWS = [
    "z,1,NA",
    "z,,1e-3",
    "z,007,0.5",
    "z,1.5,0.5",
    "z,1,high",
    "z,1,5%",
    '"a\nb",1,0.5',
    " é ,1, 0.5",
]
LAST_ROWS += [",,", ",NA,NA", "\n\nz,1,0.5", "Total,750,", "z,1,9007199254740993", "z,0x1,0.5", "z,1,0.5,"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("last", LAST_ROWS)
@pytest.mark.usefixtures("small_pieces")
def test_the_quick_reader_agrees_with_the_careful_one(read, monkeypatch, last, encoding):
    content = f"{LONG}{last}\n".encode(encoding)
    quick = read(content)
    monkeypatch.setattr(delimited, "read_clean", lambda *_: None)
    careful = read(content)
    assert contents(quick) == contents(careful)
    assert quick.places.tolist() == careful.places.tolist()


ODD_CELLS = [
    "NA",
    "",
    "007",
    "1.5",
    "1.50",
    "1.234",
    '"1,234"',
    '"0,5"',
    "5%",
    "1e-3",
    " 4",
    "high",
    "inf",
    "9" * 17,
]


@pytest.mark.parametrize("delimiter", ",;")
@pytest.mark.parametrize("seed", range(4))
def test_columns_that_are_parsed_together_read_as_they_do_one_by_one(read, monkeypatch, seed, delimiter):
    random = np.random.default_rng(seed)
    spellings = ["{:.0f}", "{:.3f}", "{:.2f}", "{:.2e}", "w{:.0f}"][: 2 + seed]
    table = [[each.format(9 * random.random()) for _ in range(9)] for each in random.choice(spellings, 60)]
    for column in table[::2]:
        column[random.integers(9)] = random.choice(
            [each for each in ODD_CELLS if seed % 2 or "," not in each]
        )
    rows = [[f"c{place}" for place in range(60)], *zip(*table, strict=True)]
    content = "\n".join(map(delimiter.join, rows))
    monkeypatch.setattr(plain_columns, "_MAX_CELLS_LOOKED_AT", 60 * (9 if seed % 2 else 4))
    together = read(content)
    monkeypatch.setattr(kinds, "_MANY_COLUMNS", 60)
    one_by_one = read(content)
    assert contents(together) == contents(one_by_one)
    for own, other in zip(together.columns, one_by_one.columns, strict=True):
        assert own.as_written(0, 9).equals(other.as_written(0, 9))


@pytest.mark.parametrize("for_export", [True, False])
@pytest.mark.usefixtures("small_pieces")
def test_the_quick_reader_takes_rows_that_grow_shorter_and_late_gaps(read, monkeypatch, for_export):
    monkeypatch.delattr(delimited, "_read_with_care")
    monkeypatch.setattr(clean_delimited.limits, "MAX_CLASSES", 5)
    scores = [*np.random.default_rng(0).random(300).tolist(), *[0.5] * 5000, None]
    content = "y,s\n" + "".join(f"1,{each or 'NA'}\n" for each in scores)
    assert contents(read(content, for_export=for_export))["s"] == scores


@pytest.mark.usefixtures("small_pieces")
def test_a_clean_file_takes_the_quick_reader(read, monkeypatch):
    monkeypatch.delattr(delimited, "_read_with_care")
    assert read(LONG).rows == read(LONG.replace(",", ";").replace(".", ",")).rows == 1500


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("rows", [3_000, 30_000])
def test_an_accent_in_the_last_row_of_a_long_file_sets_the_encoding(read, monkeypatch, rows, encoding):
    monkeypatch.setattr(text_files, "_BLOCK", 2**13)
    monkeypatch.setattr(clean_delimited, "PIECE_BYTES", 2**15)
    content = "y,s\n" + "good,0.5\n" * rows + "bös,0.1\n"
    assert read(content.encode(encoding)).columns[0].text_at(rows) == "bös"


def test_reading_can_be_cancelled(write):
    def cancel(share):
        if share > 0.1:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_file(write(LONG), ReadOptions(), cancel)


@pytest.mark.parametrize(
    ("rows", "lines"),
    [
        (
            "A,1,0.9,40 / A,0,0.9,3 / A Total,1,0.9,43 / B,1,0.2,5 / B,0,0.2,90 / B Total,1,0.2,95",
            [2, 3, 5, 6],
        ),
        ("a,1,0.9,1 / b,0,0.2,1 / c,1,0.7,1 / Average,0.7,0.6,1 / Total,2,1.8,3", [2, 3, 4]),
        ("a,1,0.912,1 / b,0,0.223,0 / c,0,0.734,0 / d,0,0.145,0 / Total,1,2.0,1", [2, 3, 4, 5]),
        ("a,1,0.91,1 / b,0,0.22,0 / c,0,0.73,0 / d,0,0.15,0 / Total,1,0.5025,1", [2, 3, 4, 5]),
        ("Total,2,1.8,3 / a,1,0.9,1 / b,0,0.2,1 / c,1,0.7,1", [3, 4, 5]),
        ("a,1,0.9,1 / b,0,0.2,1 / c,1,0.7,1 / ,2,1.8,3", [2, 3, 4]),
        ("a,1,0.9,1 / b,0,0.2,1 / id,y,s,n / c,1,0.7,1 / (3 rows) / \x1a", [2, 3, 5]),
        (
            "Partial,1,0.2,1 / Partial,0,0.3,1 / Total,1,0.5,1 / Total,0,0.1,1 / Total hip,1,0.4,1",
            [2, 3, 4, 5, 6],
        ),
    ],
)
def test_totals_and_repeated_headers_are_not_cases(read, rows, lines):
    dataset = read("id,y,s,n\n" + rows.replace(" / ", "\n") + "\n")
    assert dataset.places.tolist() == lines
    assert dataset.column("s").kind is Kind.NUMBER


def test_a_name_found_below_the_header_points_to_the_header_row(read):
    with pytest.raises(Refusal, match=r"on line 2\. Choose the header row"):
        read("Model run,March\ny,s\n1,0.9\n0,0.2\n1,0.3\n").column("y")


def test_a_missing_file_and_an_empty_folder_are_refused(tmp_path):
    for path, words in ((tmp_path / "absent.csv", "cannot be read"), (tmp_path, "no part files")):
        with pytest.raises(Refusal, match=words):
            read_file(path)
