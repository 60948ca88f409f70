"""The dialogs that ask for a file."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from gui import preferences


def ask_file_to_open(parent: QWidget, filters: Sequence[str], chosen: Callable[[Path], object]) -> None:
    dialog = _dialog(parent, "Open", filters, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.open()


def ask_file_to_save(
    parent: QWidget, title: str, stem: str, formats: Mapping[str, str], chosen: Callable[[Path], object]
) -> QFileDialog:
    suffixes = {f"{name} (*.{suffix})": suffix for suffix, name in formats.items()}
    dialog = _dialog(parent, title, list(suffixes), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    first = next(iter(formats))
    dialog.setDefaultSuffix(first)
    dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(suffixes[name]))
    safe_stem = re.sub(r"[^\w -]+", "-", stem)
    dialog.selectFile(f"{safe_stem}.{first}")
    dialog.open()
    return dialog


def _dialog(
    parent: QWidget, title: str, filters: Sequence[str], chosen: Callable[[Path], object]
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences.last_folder()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        preferences.remember_folder(path.parent)
        chosen(path)

    dialog.accepted.connect(accepted)
    return dialog
