"""What the menus hold."""

import sys
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from engine.catalog.lessons.contents import CHAPTERS
from engine.findings import Action
from engine.project import edits
from engine.project.summary import has_report
from engine.terms import MeasureNames
from gui import preferences
from gui.dialogs.help import add_to_desktop, show_about, show_keys
from gui.dialogs.manual import CONTENTS, Manual
from gui.document import SCORING, Edit
from gui.menus import Command, Entry, Shortcut, Submenu, key_sequences
from gui.registry import START, WORKSPACES, home_of
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.tables.table_view import TableView
from gui.widgets.text import menu_text

if TYPE_CHECKING:
    from gui.window import Window

Keys = QKeySequence.StandardKey


def menu_entries(window: "Window") -> dict[str, Sequence[Entry]]:
    """Each menu's entries, by its title."""
    opener = window.opener
    appearance = window.appearance
    history = window.document.history
    return {
        "&File": [
            Command("&New", opener.start_empty, (Keys.New,)),
            Command("&Open…", opener.ask_for_file, (Keys.Open,), "open", "Open"),
            Command("Open a fol&der…", opener.ask_for_folder),
            Command("Connec&t…", opener.connect_to),
            Submenu("Open &recent", partial(_recent_files, window)),
            Submenu("L&essons", partial(_lessons, window)),
            None,
            Command("&Save", window.saver.save, (Keys.Save,), "save", "Save"),
            Command("Save &as…", window.saver.save_as, (Keys.SaveAs, "Ctrl+Shift+S")),
            None,
            Command(
                "Re&load",
                lambda: opener.importer.reload(),
                (Keys.Refresh, "Ctrl+R"),
                applies=lambda project: bool(
                    project.data.source_paths or (project.dataset and project.dataset.remote)
                ),
            ),
            Command(
                "&Columns…",
                lambda: opener.importer.choose_columns(),
                ("Ctrl+L",),
                "columns",
                "Columns",
                lambda p: p.dataset is not None,
            ),
            Command(
                "Add col&umns from a file…",
                lambda: opener.importer.add_columns(),
                applies=lambda p: p.dataset is not None,
            ),
            None,
            Command(
                "Re&port…",
                window.exporter.export_report,
                ("Ctrl+P",),
                "report",
                "Report",
                has_report,
            ),
            Command(
                "Score a &file…",
                partial(window.annotate_a_file, SCORING),
                applies=lambda project: bool(project.roles.model_columns or project.data.multiclass_models),
            ),
            Command(
                "Check on ne&w data…",
                partial(window.take_action, Action.CHECK),
                applies=lambda project: project.evaluation_set is not None,
            ),
            Submenu("E&xport", partial(_exports, window)),
            None,
            Command("&Quit", window.close, (Keys.Quit, "Ctrl+Q")),
        ],
        "&Edit": [
            _history_action(history.createUndoAction(window, "&Undo"), "undo", Keys.Undo),
            _history_action(
                history.createRedoAction(window, "&Redo"), "redo", Keys.Redo, "Ctrl+Shift+Z", "Ctrl+Y"
            ),
            None,
            Command("&Copy", _copy, (Keys.Copy,)),
            Command("&Paste a table…", lambda: opener.importer.paste_table(), (Keys.Paste,)),
            None,
            Command(
                "&Back to the best",
                partial(window.apply, Edit("going back to the best", edits.back_to_best)),
                ("Ctrl+B",),
            ),
            Command("&Type a table", partial(window.take_action, Action.TYPE_TABLE), ("Ctrl+T",)),
        ],
        "&View": [
            *_panel_switches(window),
            Command("&Next panel", partial(window.docks.focus_next, 1), ("F6",)),
            Command("&Previous panel", partial(window.docks.focus_next, -1), ("Shift+F6",)),
            Command("&Reset layout", window.docks.reset),
            None,
            Command("&Full screen", appearance.switch_full_screen, ("F11",)),
            Command("&Larger text and plots", partial(appearance.step_scale, 1), (Keys.ZoomIn, "Ctrl+=")),
            Command("&Smaller text and plots", partial(appearance.step_scale, -1), (Keys.ZoomOut,)),
            Command("Normal si&ze", partial(appearance.choose_scale, 1.0)),
            Submenu("&Theme", partial(_themes, window)),
            Submenu("Names of &measures", partial(_measure_names, window)),
        ],
        "&Help": [
            Command("&Help on this panel", partial(_help, window), (Keys.HelpContents, "F1")),
            Command("Man&ual", partial(Manual, window, CONTENTS)),
            Command("&Mouse and keys", partial(show_keys, window)),
            *(
                [Command("Add to the &desktop's menu", partial(add_to_desktop, window))]
                if sys.platform == "linux"
                else []
            ),
            Command("&About Isoline", partial(show_about, window)),
        ],
    }


def workspace_commands(window: "Window") -> list[Command]:
    """A command for each workspace, which goes there."""
    return [
        Command(
            each.title,
            partial(window.navigator.enter, each),
            (f"Ctrl+{number}",),
            checked=each.title == window.docks.workspace.title,
        )
        for number, each in enumerate((START, *WORKSPACES))
    ]


def _panel_switches(window: "Window") -> Iterator[Entry]:
    for home in WORKSPACES:
        yield from (
            dock.toggleViewAction() for key, dock in window.docks.by_key.items() if home_of(key) is home
        )
        yield None


def _history_action(action: QAction, name: str, *shortcuts: Shortcut) -> QAction:
    action.setShortcuts(key_sequences(shortcuts))
    action.setIconText(name.capitalize())
    action.setProperty("icon_name", name)
    return action


def _recent_files(window: "Window") -> Iterator[Entry]:
    recent = preferences.recent_files()
    for path in recent:
        yield Command(menu_text(f"{path.name}  ({path.parent})"), partial(window.opener.open_file, path))
    if recent:
        yield None
        yield Command("&Clear this list", preferences.forget_files)


def _exports(window: "Window") -> Iterator[Entry]:
    for panel in map(window.docks.panel, filter(window.docks.is_open, window.docks.by_key)):
        finding = panel.latest_finding()
        titles = {chart.key: f"Plot: {chart.title}" for chart in finding.charts}
        titles |= {table.key: f"Table: {table.title}" for table in finding.tables}
        for key, title in titles.items():
            yield Command(menu_text(f"{title}…"), partial(window.exporter.export, panel, key))
        if titles:
            yield None


def _themes(window: "Window") -> Iterator[Entry]:
    for text, dark in (("As the &system", None), ("&Light", False), ("&Dark", True)):
        yield Command(
            text, partial(window.appearance.choose_theme, dark), checked=dark is preferences.dark_theme()
        )


def _lessons(window: "Window") -> Iterator[Entry]:
    for chapter in CHAPTERS.values():
        yield from (Command(each.title, partial(window.opener.open_example, each)) for each in chapter)
        yield None


def _measure_names(window: "Window") -> Iterator[Entry]:
    for text, names in (
        ("&Machine learning: recall, precision", MeasureNames.MACHINE_LEARNING),
        ("&Clinical: sensitivity, PPV", MeasureNames.CLINICAL),
    ):
        yield Command(
            text, partial(window.appearance.choose_names, names), checked=names is preferences.measure_names()
        )


def _copy() -> None:
    widget: QWidget | None = QApplication.focusWidget()
    while widget is not None and not isinstance(widget, ChartView | TableView | QLineEdit):
        widget = widget.parentWidget()
    if widget is not None:
        widget.copy()


def _help(window: "Window") -> None:
    key = window.docks.focused()
    Manual(window, window.docks.entries[key].help if key else CONTENTS)
