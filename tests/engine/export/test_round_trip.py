"""The user's cells leave as they came, and Isoline's own CSV reads back to the same values."""

import csv
import io
import tempfile
from decimal import Decimal

import numpy as np
import openpyxl
import pyarrow as pa
import pytest

from engine.analyses.common import row_table
from engine.analyses.rows import analysis as rows
from engine.cli.run import run_command
from engine.data.options import Kind, ReadOptions
from engine.data.readers import clean_delimited, delimited
from engine.data.readers.reading import read_file, read_pasted
from engine.data.values import cell_text
from engine.data.values.classes import classes_in
from engine.export.files import save_table
from engine.export.tables import as_cells
from engine.project.data import Data
from engine.project.project import Project
from engine.project.settings.rows import RowSettings, Sorting
from engine.storage.files import load_project, save_project
from tests.helpers import contents, csv_columns, parquet, workbook

SPELLINGS = {
    "shortest": repr,
    "seventeen": lambda x: f"{x:.17g}",
    "numpy": lambda x: f"{x:.18e}",
    "fixed": lambda x: f"{x:.2f}",
    "tiny": lambda x: f"{x * 1e-7:.12f}",
    "account": lambda x: str(400_000_000_000 + int(abs(x)) * 1000),
    "phone": lambda x: f"+4477009{int(abs(x)):05d}",
    "padded": lambda x: f"{int(abs(x)):06d}",
    "long id": lambda x: str(2**63 + int(abs(x))),
    "flag": lambda x: str(int(x > 0)),
    "whole": lambda x: f"{round(x)}.0",
    "thousands": lambda x: f"{x * 100:,.2f}",
    "per cent": lambda x: f"{x:.1f}%",
    "brackets": lambda x: f"({-x:.2f})" if x < 0 else f"{x:.2f}",
    "money": lambda x: f"{'-' if x < 0 else ''}${abs(x):.2f}",
    "spaced": lambda x: f" {x:.1f} ",
    "words": lambda x: ["None", "a,b", 'say "x"', "two\nlines", "naïve ", "it's", "'5", "陽性"][int(x) % 8],
}
PROGRAMS = ["shortest", "seventeen", "numpy", "fixed", "tiny", "account", "flag", "whole"]


def random_table(seed, names, size):
    random = np.random.default_rng(seed)
    table = {"id": [f"r{row}" for row in range(size)]}
    for name in random.choice(names, 5, replace=False).tolist():
        cells = [SPELLINGS[name](x) for x in random.normal(0, 300, size).tolist()]
        for row in random.integers(3, size, random.integers(0, 4)):
            cells[row] = str(random.choice(["", "NA", "nan", "#N/A", "?", "-999"]))
        table[name] = cells
    return table


def as_file(table, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([list(table), *zip(*table.values(), strict=True)])
    return text.getvalue()


@pytest.fixture
def export(tmp_path):
    def export_rows(dataset, name="out.csv", sorting=None):
        project = RowSettings.sorting.set(Project(Data(dataset)), sorting)
        save_table(project, rows.ANALYSIS.run(project).tables[0], path := tmp_path / name)
        return path

    return export_rows


@pytest.fixture
def reopened(tmp_path):
    def save_and_open(dataset):
        save_project(Project(Data(dataset)), path := tmp_path / "work.isoline")
        return load_project(path).dataset

    return save_and_open


def own_columns(path):
    return {name: cells for name, cells in csv_columns(path).items() if name not in ("Line", "Row")}


def own_values(path):
    return {name: cells for name, cells in contents(read_file(path)).items() if name not in ("Line", "Row")}


@pytest.mark.parametrize("seed", range(40))
def test_any_table_keeps_the_text_of_its_cells(read, export, reopened, monkeypatch, seed):
    monkeypatch.setattr(row_table, "_BATCH_ROWS", 7)
    monkeypatch.setattr(cell_text, "MAX_BYTES_IN_MEMORY", 300 * (seed % 3))
    table = random_table(seed, list(SPELLINGS), 30)
    missing = ("-999", "None") if seed % 2 else ()
    dataset = read(as_file(table, ",;\t|"[seed % 4]) + "\n", missing=missing)
    assert own_columns(export(dataset)) == table
    assert own_columns(export(reopened(dataset))) == table
    assert own_columns(export(dataset, sorting=Sorting("Line", True))) == {
        n: c[::-1] for n, c in table.items()
    }
    if not missing:
        assert own_values(export(dataset)) == contents(dataset)


@pytest.mark.parametrize("seed", range(12))
def test_so_does_a_long_one_on_the_quick_reader(read, export, reopened, monkeypatch, seed):
    monkeypatch.setattr(clean_delimited, "PIECE_BYTES", 2**14)
    monkeypatch.setattr(cell_text, "MAX_BYTES_IN_MEMORY", 20_000)
    monkeypatch.delattr(delimited, "_read_with_care")
    table = random_table(seed, PROGRAMS, 1500) | {"n": ["1"] * 1500}
    dataset = read(as_file(table) + "Total,,,,,,1500\n")
    assert own_columns(export(dataset)) == own_columns(export(reopened(dataset))) == table


def test_the_text_stays_in_memory_where_no_temporary_file_can_be_made(read, export, monkeypatch, tmp_path):
    monkeypatch.setattr(cell_text, "MAX_BYTES_IN_MEMORY", 0)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))
    assert own_columns(export(read("a,b\n1.10,x\n2.0,y\n")))["a"] == ["1.10", "2.0"]


def test_an_export_does_not_depend_on_the_source_being_there(read, export, monkeypatch):
    monkeypatch.setattr(cell_text, "MAX_BYTES_IN_MEMORY", 0)
    dataset = read("a,b\n1.10,x\n2.0,y\n")
    dataset.source.path.write_text("a,b\n7,x\n8,y\n")
    assert own_columns(export(dataset))["a"] == ["1.10", "2.0"]


@pytest.mark.parametrize("seed", range(10))
def test_text_that_a_spreadsheet_would_run_is_guarded_and_reads_back(read, export, seed):
    random = np.random.default_rng(seed)
    words = ["".join(random.choice(list("'=+-@a1"), random.integers(1, 5))) for _ in range(60)]
    name = f"={words[0]}"
    dataset = read(parquet({"n": range(61), name: ["word", *words]}))
    for cell in own_columns(path := export(dataset))[f"'{name}"]:
        assert len(cell) == 1 or cell[0] not in "=+-@" or cell[1:].replace("-", "").isdigit()
    assert own_values(path) == contents(dataset)
    table = rows.ANALYSIS.run(Project(Data(dataset))).tables[0]
    assert contents(read_pasted(as_cells(table, range(61), [1, 2], headed=True))) == contents(dataset)


def test_decimal_commas_leave_as_they_came_and_added_numbers_follow_them(read, write, tmp_path):
    lines = [f"{row % 2};1.{row:03d};{row % 2 + row / 64:.3f}".rsplit(".", 1) for row in range(40)]
    source = write("y;n;x\n" + "".join(f"{start},{end}\n" for start, end in lines))
    out = tmp_path / "out.csv"
    assert run_command(["train", str(source), "--label=y", "--learner=logistic", f"--out={out}"]) == 0
    assert csv_columns(out)["n"][:2] == ["1.000", "1.001"]
    assert csv_columns(out)["x"][:2] == ["0,000", "1,016"]
    again = contents(read_file(out))
    assert again["n"] == list(range(1000, 1040))
    assert all(0 < score < 1 for score in again["logistic"])


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (workbook(S=[["x", "typed"], [1.125, "0,5"], [12.625, "1,5"]]), {}),
        (workbook(S=[["x", "typed"], [1.125, "0,5"], ["NA", "1,5"], [12.625, "1,5"]]), {}),
        (workbook(S=[["x", "typed"], [1.125, "0,5"], ["2,5", "1,5"], [12.625, "1,5"]]), {}),
        (parquet({"x": [Decimal("1.500"), Decimal("2.250")], "typed": ["0,5", "1,5"]}), {}),
        ("x;n\n1.000;1\n12.500;2\n", {"decimal": ","}),
    ],
    ids=range(5),
)
def test_no_number_reads_back_a_thousand_times_out(read, export, content, options):
    dataset = read(content, **options)
    assert own_values(export(dataset))["x"] == contents(dataset)["x"]


@pytest.mark.parametrize("options", [{}, {"decimal": ","}, {"kinds": (("code", Kind.TEXT),)}])
def test_a_stored_number_among_codes_keeps_its_point(read, export, options):
    dataset = read(workbook(S=[["n", "code"], [1, 250.1], [2, "V45"], [3, "1,2"]]), **options)
    assert own_columns(export(dataset))["code"] == ["250.1", "V45", "1,2"]


def test_a_workbook_keeps_codes_apart_that_differ_by_a_zero(read, export):
    again = read_file(export(read("n,code\n1,1.1\n2,1.10\n3,2\n"), "out.xlsx"))
    assert classes_in(again.column("code")).names == ("1.1", "1.10", "2")


def test_parquet_leaves_with_the_digits_that_it_stored(read, export, reopened):
    table = {
        "account": [400_000_001_000, -999],
        "price": [Decimal("250.10"), Decimal("7.00")],
        "score": pa.array([0.7, 1 / 3], pa.float32()),
    }
    dataset = read(parquet(table), missing=("-999",))
    expected = {
        "account": ["400000001000", "-999"],
        "price": ["250.10", "7.00"],
        "score": ["0.7", "0.33333334"],
    }
    assert own_columns(export(dataset)) == own_columns(export(reopened(dataset))) == expected


def test_a_workbook_shows_each_number_as_it_came(read, export):
    cells = {
        "400000001000": (400000001000, "0"),
        "250.10": (250.1, "0.00"),
        "0.30000000000000004": (0.1 + 0.2, "General"),
        "+447700900110": ("+447700900110", "General"),
        "1234567890123456": ("1234567890123456", "General"),
        "12E3": ("12E3", "General"),
        "007": ("007", "General"),
        "NA": ("NA", "General"),
    }
    dataset = read("id,v\n" + "".join(f"r,{cell}\n" for cell in cells), kinds=(("v", Kind.NUMBER),))
    sheet = openpyxl.load_workbook(export(dataset, "out.xlsx")).active
    assert [(cell.value, cell.number_format) for cell in sheet["C"][1:]] == list(cells.values())


def test_the_data_panel_shows_and_copies_the_text(read):
    table = rows.ANALYSIS.run(Project(Data(read("a;b\n250,10;NA\n1.234,5;7\n")))).tables[0]
    assert as_cells(table, range(2), [1, 2], headed=False) == "250,10\tNA\n1.234,5\t7\n"
    assert (table.cell(1, 1).hint, table.cell(0, 2).hint) == ("Read as 1234.5", "Missing")


def test_a_read_that_exports_nothing_still_tells_classes_apart(write, monkeypatch):
    monkeypatch.setattr(clean_delimited, "PIECE_BYTES", 2**19)
    lines = "".join(f"{'1.1' if row else '1.10'},0.{row}1\n" for row in reversed(range(120_000)))
    dataset = read_file(write(f"y,s\n{lines}"), ReadOptions(for_export=False))
    assert classes_in(dataset.column("y")).names == ("1.1", "1.10")
    assert dataset.column("s").written is None
