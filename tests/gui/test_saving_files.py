"""Nothing on disk is replaced without a question."""

from fractions import Fraction

import pytest
from PySide6.QtWidgets import QFileDialog, QMessageBox

from engine.project import edits
from engine.project.settings.decision import CostSettings
from engine.storage.files import load_project, save_project
from gui.dialogs.report import ReportDialog
from tests.helpers import csv_columns


def save_as(user, path):
    user.shortcut("Ctrl+S")
    user.name_file(path)


@pytest.mark.parametrize("typed", ["thesis", "thesis.isoline"])
def test_the_file_that_would_really_be_written_is_confirmed(user, write, tmp_path, typed):
    path = write("precious", "thesis.isoline")
    save_as(user, tmp_path / typed)
    assert user.dialog(QMessageBox).text() == '"thesis.isoline" already exists. Replace it?'
    user.answer("Choose another name…")
    user.name_file(tmp_path / typed)
    user.answer("Cancel")
    assert path.read_text() == "precious"
    save_as(user, tmp_path / typed)
    user.answer("Replace")
    assert load_project(path).dataset.rows == 569


def test_a_name_with_a_point_gets_its_suffix_and_is_suggested_whole(user, tmp_path):
    save_as(user, tmp_path / "model v1.2")
    assert user.window.document.path == tmp_path / "model v1.2.isoline"
    user.menu("File", "Save as")
    assert user.dialog(QFileDialog).selectedFiles() == [str(tmp_path / "model v1.2.isoline")]


@pytest.mark.parametrize("typed", ["report", "report.pdf"])
def test_the_selected_format_is_written_even_if_the_dialog_leaves_the_suffix(user, tmp_path, typed):
    user.window.exporter.export_report()
    user.click(user.dialog(ReportDialog).save)
    dialog = user.dialog(QFileDialog)
    dialog.filterSelected.emit("")  # As GTK's dialog does when it opens.
    dialog.selectNameFilter("Web page (*.html)")
    user.name_file(tmp_path / typed)
    assert [path.name for path in tmp_path.glob("report*")] == ["report.html"]


@pytest.fixture
def changed_elsewhere(user, tmp_path):
    save_project(user.project, path := tmp_path / "shared.isoline")
    user.shortcut("Ctrl+O")
    user.name_file(path)
    user.type(user.panel("decision").miss, "3")
    user.shortcut("Ctrl+S")
    assert load_project(path).settings(CostSettings).miss == 3
    save_project(edits.set_miss_cost(user.project, Fraction(1000)), path)
    user.type(user.panel("decision").miss, "7")
    user.shortcut("Ctrl+S")
    assert "changed on disk" in user.dialog(QMessageBox).text()
    return path


@pytest.mark.parametrize(("answer", "cost"), [("Cancel", 1000), ("Replace", 7)])
def test_save_asks_before_it_replaces_a_project_that_changed_on_disk(user, changed_elsewhere, answer, cost):
    user.answer(answer)
    assert load_project(changed_elsewhere).settings(CostSettings).miss == cost
    assert user.window.isWindowModified() == (answer == "Cancel")


def test_both_versions_can_be_kept(user, changed_elsewhere, tmp_path):
    user.answer("Save as…")
    user.name_file(tmp_path / "mine")
    assert [
        load_project(each).settings(CostSettings).miss
        for each in (changed_elsewhere, tmp_path / "mine.isoline")
    ] == [
        1000,
        7,
    ]


def test_an_export_keeps_the_cells_and_never_replaces_a_file_that_was_read(user, write, tmp_path):
    source = write("account,code,y,s\n400000001000,250.10,1,0.90\n400000002000,250.1,0,0.10\n")
    user.shortcut("Ctrl+N")
    user.click(user.open_file(source).ok)
    costs = write("actual,a,b\na,0,1\nb,2,0\n", "costs.csv")
    user.window.opener.importer.ask_for_grid("reading the costs", lambda project, grid: project)
    user.name_file(costs)
    for path in (source, costs):
        user.window.exporter.export(user.panel("data"), "rows")
        user.name_file(path)
        assert "never replaced" in user.dialog(QMessageBox).text()
        user.answer("Cancel")
    user.window.exporter.export(user.panel("data"), "rows")
    user.name_file(tmp_path / "out")
    assert csv_columns(source).items() <= csv_columns(tmp_path / "out.csv").items()
