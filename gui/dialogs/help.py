"""The Help menu's boxes."""

from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from engine.export.desktop_entry import save_desktop_entry
from engine.refusal import Refusal
from engine.version import VERSION
from gui.theme import icon
from gui.widgets.text import message_box

_KEYS = {
    "Turn the cost line": "Drag a grip, or focus the line and press ← or →",
    "Slide the cost line": "Drag the line itself, or press ↑ or ↓",
    "Move the threshold": "Drag the point or the line in Scores, or press an arrow key",
    "Look at another model": "Click its curve, or its row in Decision",
    "Go back to the best": "Ctrl+B",
    "Take back a drag": "Esc while dragging, or Undo afterwards",
    "Go to the next panel": "F6, and Shift+F6 for the one before",
    "Reach each handle": "Tab. Shift with an arrow key takes ten steps",
    "Zoom and pan": "Scroll, or press + or −; drag the background; Home resets",
    "Filter the rows": "Type in Data, or right-click a cell",
    "Change the workspace": "Ctrl+1 to Ctrl+5. Ctrl+0 is the start page",
    "Show one panel alone": "Double-click its tab, or F11 for the full screen",
    "Larger or smaller text and plots": "Ctrl++ and Ctrl+−",
    "Copy, export or add to the report": "Right-click any plot or table",
}


def show_keys(parent: QWidget) -> None:
    """Lists what the mouse and the keys do."""
    rows = "".join(
        f"<tr><td><b>{what}</b></td><td><nobr>{how}</nobr></td></tr>" for what, how in _KEYS.items()
    )
    box = message_box(parent, QMessageBox.Icon.NoIcon, f"<table cellpadding='4'>{rows}</table>")
    box.setTextFormat(Qt.TextFormat.RichText)
    box.setWindowTitle("Mouse and keys")
    box.open()


def show_about(parent: QWidget) -> None:
    """Shows the version."""
    text = (
        f"Isoline {VERSION}\n\nWhich model, which threshold, and what it costs.\n\n"
        "Your data stays where it is: Isoline connects only to a database that you name."
    )
    box = message_box(parent, QMessageBox.Icon.NoIcon, text)
    box.setIconPixmap(icon("isoline").pixmap(64))
    box.setWindowTitle("About Isoline")
    box.open()


def add_to_desktop(parent: QWidget) -> None:
    """Adds Isoline to a Linux desktop's menu, and says whether that worked."""
    folder = Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.ApplicationsLocation))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        text = f"Isoline is among your applications. To undo that, delete {save_desktop_entry(folder)}."
    except (OSError, Refusal) as error:
        text = f"Isoline was not added. {error}"
    message_box(parent, QMessageBox.Icon.Information, text).open()
