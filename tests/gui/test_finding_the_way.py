"""The start page, the manual and the desktop entry."""

import configparser
import shlex
import subprocess

import pytest
from PySide6.QtWidgets import QLineEdit

from engine import __version__
from engine.analyses.clustering.settings import ClusterSettings, Method
from engine.catalog.lessons.contents import LESSONS
from engine.catalog.tasks import TASKS
from engine.export.desktop_entry import save_desktop_entry
from gui.dialogs.import_dialog import ImportDialog
from gui.dialogs.manual import Manual
from gui.registry import PANELS, START
from resources import MANUAL, picture_path
from tests.gui.user import headline_of, on_screen


def test_each_task_opens_only_its_panels_on_its_example(user):
    page, docks = user.window.start_page, user.window.docks
    for task in TASKS:
        user.shortcut("Ctrl+0")
        assert not any(dock.isVisible() for dock in docks.by_key.values())
        user.click(page.tasks[task.name])
        assert docks.is_in_sight(task.panels[0])
        assert set(filter(docks.is_open, docks.by_key)) == set(task.panels)
        assert docks.panel(task.panels[0]).finding.empty_state is None
        assert (page.isVisible(), user.project.example) == (False, task.example_key)
        assert (user.project.settings(ClusterSettings).method is Method.HIERARCHY) == (
            task.name == "Hierarchy"
        )


def test_a_task_is_for_the_open_file_and_a_recent_file_opens_again(user, write):
    path = write("size,price\n" + "".join(f"{n * n},{n * 1.5}\n" for n in range(20)), "R&D.csv")
    user.click(user.open_file(path).ok)
    page = user.window.start_page
    user.click(page.tasks["Clusters"])
    assert (user.project.dataset.source.path, user.window.docks.is_in_sight("clusters")) == (path, True)
    user.shortcut("Ctrl+0")
    user.click(page.lessons["blood-test"])
    user.answer("Discard")
    user.shortcut("Ctrl+0")
    assert page.recent[path].text() == "R&&D.csv"
    user.click(page.recent[path])
    assert user.dialog(ImportDialog).windowTitle() == "Open R&D.csv"


def test_a_file_opens_over_typed_costs_and_tables_with_no_question_and_keeps_them(open_window, write):
    user = open_window()
    user.shortcut("Ctrl+T")
    user.type(user.panel("decision").findChild(QLineEdit), "20")
    user.click(user.open_file(write("y,score\n1,0.9\n0,0.8\n1,0.7\n0,0.1\n")).ok)
    assert (user.project.decision.costs.miss, len(user.project.typed_tables)) == (20, 1)


def test_every_task_and_lesson_has_its_pictures():
    names = [*(each.picture for each in TASKS), *(each.key for each in LESSONS)]
    wanted = {picture_path(name, dark=dark) for name in names for dark in (False, True)}
    assert set(picture_path("", dark=False).parent.iterdir()) == wanted


def test_next_goes_through_the_lessons_and_a_whole_workspace_leaves_them(user):
    bar, docks = user.window.lesson_bar, user.window.docks
    user.menu("File", "Lessons", LESSONS[0].title)
    assert not bar.previous.isEnabled()
    for lesson in LESSONS:
        assert (user.project.example, bar.to_try.text(), bar.formula.text()) == (
            lesson.key,
            lesson.to_try,
            lesson.formula,
        )
        assert bar.to_try.isVisible()
        assert bar.formula.isVisible()
        assert set(filter(docks.is_open, docks.by_key)) == set(lesson.panels)
        assert docks.is_in_sight(lesson.panels[0])
        assert headline_of(docks.panel(lesson.panels[0]))
        assert all(any(on_screen(user.panel(key))) for key in lesson.panels)
        user.click(bar.next)
    assert not bar.next.isEnabled()
    user.shortcut("Ctrl+1")
    assert not bar.isVisible()


@pytest.mark.parametrize("is_narrowed", [False, True])
def test_a_project_reopens_where_it_was_saved(user, tmp_path, is_narrowed):
    docks = user.window.docks
    user.shortcut("Ctrl+2")
    if is_narrowed:
        user.window.navigator.open_only(("losses", "ranking"))
    user.panel("ranking")
    before = set(filter(docks.is_open, docks.by_key))
    user.shortcut("Ctrl+S")
    user.name_file(path := tmp_path / "work.isoline")
    user.shortcut("Ctrl+5")
    assert not user.window.isWindowModified()
    user.shortcut("Ctrl+O")
    user.name_file(path)
    assert (docks.workspace.title, docks.is_in_sight("ranking")) == ("Learn", True)
    assert set(filter(docks.is_open, docks.by_key)) == before


def test_a_file_with_no_label_opens_on_the_map_and_a_number_as_the_label_on_regression(user, write):
    path = write("size,price\n" + "".join(f"{n * n},{n * 1.5}\n" for n in range(20)))
    user.click(user.open_file(path).ok)
    assert user.window.docks.workspace is START
    assert "input.csv" in user.window.start_page.advice.text()
    user.shortcut("Ctrl+L")
    dialog = user.dialog(ImportDialog)
    user.choose(dialog.choosers.label, "price")
    user.click(dialog.ok)
    assert user.window.docks.panel("regression").isVisible()
    assert "price" in user.panel("regression").finding.headline


def test_help_opens_at_the_panel_that_has_the_keyboard(user):
    user.panel("scores").views[0].plot.setFocus()
    user.shortcut("F1")
    assert user.dialog(Manual).page.source().fileName() == "scores.md"


@pytest.mark.parametrize("entry", PANELS, ids=lambda entry: entry.key)
def test_every_panel_has_a_page_that_opens_with_its_picture(entry):
    blocks = (MANUAL / entry.help).read_text("utf-8").split("\n\n")
    picture = f"images/{entry.help.removesuffix('.md')}.png"
    assert f"]({picture})" in "".join(blocks[:3])
    assert (MANUAL / picture).exists()


def test_the_desktop_entry_starts_this_installation(tmp_path):
    entry = configparser.RawConfigParser()
    entry.read(save_desktop_entry(tmp_path))
    command = shlex.split(entry["Desktop Entry"]["Exec"].replace("%f", "--version"))
    assert (
        __version__
        in subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    )
