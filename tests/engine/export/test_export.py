import base64
import csv
import gc
import re
import tempfile
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pypdf
import pytest

from engine import __version__
from engine.analyses.common import row_table
from engine.analyses.curves import analysis as curves
from engine.analyses.decision import contingency, decision
from engine.analyses.decision.selection import OutcomeSelection
from engine.analyses.rows import analysis as rows
from engine.atomic import replacing
from engine.data.labelled_rows import build_evaluation_set
from engine.data.roles import ModelColumn, Roles
from engine.evaluation.contingency import Outcome
from engine.export import files
from engine.export.fonts import printable
from engine.export.tables import as_cells
from engine.progress import Cancelled
from engine.project import edits
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import Refusal
from tests.helpers import example

NAMES = ["=1+1", "<b>x</b>", "$a_$", "_under", "#emph[x]", "<r>&</r>"]


@pytest.fixture
def marked_up(read):
    header = ",".join(["y", *NAMES])
    dataset = read(f"{header}\n@SUM(A1)," + "-0.5," * 5 + "2\n<script>," + "-1.5," * 5 + "1\n")
    return Project(
        Data(
            dataset,
            evaluation_set=build_evaluation_set(
                dataset, Roles("y", "@SUM(A1)", tuple(map(ModelColumn, NAMES)))
            ),
        )
    )


def pdf_text(path):
    return " ".join(" ".join(page.extract_text().split()) for page in pypdf.PdfReader(path).pages)


def test_the_pdf_opens_with_the_decision_and_its_source(tmp_path):
    project = example("biopsies")
    files.save_report(project, path := tmp_path / "report.pdf")
    text = pdf_text(path)
    order = [
        decision.ANALYSIS.run(project).headline,
        "ROC curves",
        "569 rows used",
        "A miss costs",
        f"Isoline {__version__}",
    ]
    assert [text.index(part) for part in order] == sorted(text.index(part) for part in order)
    assert "False alarm rate (benign)" in text, "the figures' text is text, so they are vectors"
    assert not any(page.images for page in pypdf.PdfReader(path).pages)


def test_the_html_is_self_contained_and_keeps_text_as_text(marked_up, tmp_path):
    files.save_report(marked_up, path := tmp_path / "report.HTML")
    page = path.read_text("utf-8")
    assert "<b>" not in page
    assert "<script>" not in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    sources = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert sources
    assert all(source.startswith("data:") for source in sources)
    drawn = "".join(ElementTree.fromstring(base64.b64decode(sources[0].split(",")[1])).itertext())
    assert all(name in drawn for name in NAMES)


def test_the_pdf_keeps_text_as_text(marked_up, tmp_path):
    files.save_report(marked_up, path := tmp_path / "report.pdf")
    assert all(name in pdf_text(path) for name in NAMES)


def test_a_character_that_no_font_has_is_spelled_out():
    assert printable("é\U0010fffd\x01") == "é[U+10FFFD][U+0001]"


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_a_figure_in_any_script_is_saved_in_each_format(read, tmp_path, suffix, start):
    dataset = read("y,模型\U0010fffd\n陽性,2\n陰性,1\n")
    project = Project(
        Data(
            dataset,
            evaluation_set=build_evaluation_set(
                dataset, Roles("y", "陽性", (ModelColumn(dataset.names[1]),))
            ),
        )
    )
    files.save_figure(project, curves.ANALYSIS.run(project).charts[0], path := tmp_path / f"plot.{suffix}")
    assert path.read_bytes().startswith(start)


def test_spreadsheets_get_no_formulas_and_keep_negative_numbers(marked_up, tmp_path):
    table = rows.ANALYSIS.run(marked_up).tables[0]
    files.save_table(marked_up, table, tmp_path / "rows.xlsx")
    header, first, _ = openpyxl.load_workbook(tmp_path / "rows.xlsx").active.iter_rows()
    assert [cell.value for cell in header[4:]] == NAMES
    assert [(cell.value, cell.data_type) for cell in first[3:5]] == [("@SUM(A1)", "s"), (-0.5, "n")]
    assert {cell.data_type for cell in header} == {"s"}

    files.save_table(marked_up, table, tmp_path / "rows.csv")
    header, first, _ = csv.reader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines())
    assert (header[4], first[3:5]) == ("'=1+1", ["'@SUM(A1)", "-0.5"])
    assert as_cells(table, range(1), range(3, 5), headed=True) == "y\t'=1+1\n'@SUM(A1)\t-0.5\n"


def test_selected_rows_export_whole_with_their_decisions(tmp_path, monkeypatch):
    monkeypatch.setattr(row_table, "_BATCH_ROWS", 7)
    project = edits.select_rows(example("biopsies"), OutcomeSelection(Outcome.FN))
    files.save_table(project, rows.ANALYSIS.run(project).tables[0], path := tmp_path / "missed.csv")
    saved = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert len(saved) == project.decision.best.point.table.fn
    assert {(row["Decision"], row["diagnosis"]) for row in saved} == {("not flagged", "malignant")}


def test_a_table_exports_its_unrounded_values(tmp_path):
    project = example("two-tables")
    files.save_table(
        project, contingency.ANALYSIS.run(project).table("measures"), path := tmp_path / "measures.csv"
    )
    assert ["F1", repr(2 / 3)] in [row[:2] for row in csv.reader(path.read_text("utf-8-sig").splitlines())]


def test_a_table_too_long_for_a_sheet_is_refused_and_not_cut(tmp_path):
    project = example("biopsies")
    with pytest.raises(Refusal, match="CSV"):
        files.save_table(
            project, replace(rows.ANALYSIS.run(project).tables[0], row_count=2**20), tmp_path / "rows.xlsx"
        )
    assert not list(tmp_path.iterdir())


def test_no_export_overwrites_the_source_even_through_a_link(marked_up, tmp_path):
    source = marked_up.dataset.source.path
    before = source.read_bytes()
    (link := tmp_path / "link.csv").symlink_to(source)
    for path in (source, link):
        with pytest.raises(Refusal, match="file that was read"):
            files.save_table(marked_up, rows.ANALYSIS.run(marked_up).tables[0], path)
    assert source.read_bytes() == before


def test_a_failed_write_leaves_the_old_file_whole(write):
    path = write("old")

    def fill_the_disk():
        with replacing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(Refusal, match="No space"):
        fill_the_disk()
    assert [each.read_text() for each in path.parent.iterdir()] == ["old"]


def test_the_report_has_the_recommended_counts_whatever_table_is_on_show(tmp_path):
    files.save_report(
        edits.add_table(replace(example("spam-tree"), example=None)), path := tmp_path / "report.html"
    )
    assert " for tree ≥ 1</caption>" in path.read_text("utf-8")


@pytest.mark.parametrize("share", [0.3, 0.85], ids=["among the rows", "while it is packed"])
def test_a_cancelled_workbook_leaves_no_file(share, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    project, reached = example("biopsies"), []

    def progress(done):
        reached.append(done >= share)
        if sum(reached) > 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        files.save_table(project, row_table.plain_table(project.dataset), tmp_path / "rows.xlsx", progress)
    gc.collect()  # An archive that was left half written would complain here.
    assert list(tmp_path.iterdir()) == []
