"""The dialogs that ask for a file."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from engine.atomic import check_is_no_input
from engine.formatting import quoted
from engine.refusal import Refusal
from gui import preferences
from gui.widgets.text import message_box

Chosen = Callable[[Path], object]


def ask_folder_to_open(parent: QWidget, chosen: Chosen) -> None:
    """Asks for a folder, and passes it to `chosen`."""
    dialog = _dialog(parent, "Open a folder of part files", (), chosen)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.open()


def ask_file_to_open(parent: QWidget, filters: Sequence[str], chosen: Chosen) -> None:
    """Asks for a file that exists, and passes it to `chosen`."""
    dialog = _dialog(parent, "Open", filters, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_table_to_open(parent: QWidget, chosen: Chosen) -> None:
    """Asks for a file in a format that Isoline reads."""
    ask_file_to_open(parent, (f"Tables ({_table_patterns()})", "All files (*)"), chosen)


def ask_table_or_project_to_open(parent: QWidget, chosen: Chosen) -> None:
    """Asks for such a file, or for a project."""
    from engine.storage.files import SUFFIX

    filters = (
        f"Tables and projects ({_table_patterns()} *{SUFFIX})",
        f"Projects (*{SUFFIX})",
        "All files (*)",
    )
    ask_file_to_open(parent, filters, chosen)


def _table_patterns() -> str:
    from engine.data.readers.reading import SUFFIXES  # The readers would slow the start.

    return " ".join(f"*.{suffix}" for suffix in SUFFIXES)


def ask_file_to_save(
    parent: QWidget,
    title: str,
    stem: str,
    formats: Mapping[str, str],
    chosen: Chosen,
    inputs: Sequence[Path] = (),
) -> None:
    """`formats` names each suffix, and the first is suggested. None of the `inputs` can be chosen."""
    safe_stem = re.sub(r"[^\w .-]+", "-", stem)
    _ask_name(parent, title, f"{safe_stem}.{next(iter(formats))}", formats, chosen, inputs)


def stem_of(name: str) -> str:
    """
    >>> stem_of("model v1.2.isoline"), stem_of("scores.csv.gz"), stem_of("pasted table")
    ('model v1.2', 'scores', 'pasted table')
    """
    return re.sub(r"(?i)(?<=.)(\.[a-z]+)?(\.gz)?$", "", name, count=1)


def path_to_write(typed: Path, suggested: str, selected: str, suffixes: Sequence[str]) -> Path:
    """The typed name with its suffix. GTK leaves the suggested one in place when another format is selected.

    >>> path_to_write(Path("model v1.2"), "pdf", "pdf", ["pdf", "html"]).name
    'model v1.2.pdf'
    >>> path_to_write(Path("report.pdf"), "pdf", "html", ["pdf", "html"]).name
    'report.html'
    """
    own = typed.suffix.lower().removeprefix(".")
    if own not in suffixes:
        return typed.with_name(f"{typed.name.removesuffix('.')}.{selected}")
    return typed.with_suffix(f".{selected}") if own == suggested != selected else typed


def _ask_name(
    parent: QWidget, title: str, name: str, formats: Mapping[str, str], chosen: Chosen, inputs: Sequence[Path]
) -> None:
    suggested = name.rpartition(".")[2].lower()
    filters = {suffix: f"{label} (*.{suffix})" for suffix, label in formats.items()}

    def named(typed: Path) -> None:
        selected = (suffix for suffix, text in filters.items() if text == dialog.selectedNameFilter())
        path = path_to_write(typed, suggested, next(selected, suggested), list(formats))
        if os.path.lexists(path):
            rename = partial(_ask_name, parent, title, path.name, formats, chosen, inputs)
            _confirm(parent, path, inputs, partial(chosen, path), rename)
        else:
            chosen(path)

    dialog = _dialog(parent, title, list(filters.values()), named)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # A system's own dialog would confirm the name as typed, which may not be the file that is written.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.selectNameFilter(filters[suggested])
    dialog.selectFile(name)
    dialog.open()


def _confirm(
    parent: QWidget,
    path: Path,
    inputs: Sequence[Path],
    replace: Callable[[], object],
    rename: Callable[[], object],
) -> None:
    box = message_box(parent, QMessageBox.Icon.Warning, f"{quoted(path.name)} already exists. Replace it?")
    box.setStandardButtons(QMessageBox.StandardButton.Cancel)
    try:
        check_is_no_input(path, inputs)
    except Refusal as refusal:
        box.setText(str(refusal))
    else:
        box.addButton("&Replace", QMessageBox.ButtonRole.DestructiveRole).clicked.connect(lambda: replace())
    another = box.addButton("Choose another &name…", QMessageBox.ButtonRole.AcceptRole)
    another.clicked.connect(lambda: rename())
    box.setDefaultButton(another)
    box.open()


def _dialog(parent: QWidget, title: str, filters: Sequence[str], chosen: Chosen) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences.last_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences.remember_folder(path.parent)
        chosen(path)

    dialog.accepted.connect(accepted)
    return dialog
