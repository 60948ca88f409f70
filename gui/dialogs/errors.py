"""Shows an unexpected error, and lets the application carry on."""

import platform
import sys
import traceback
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QMainWindow, QPlainTextEdit, QVBoxLayout, QWidget

from engine.version import VERSION
from gui.widgets.fields import button
from gui.widgets.text import Prose


class ErrorDialog(QDialog):
    """An apology, with details to copy."""

    def __init__(self, parent: QWidget, details: str) -> None:
        super().__init__(parent)
        self.setWindowTitle("Unexpected error")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.details = QPlainTextEdit(readOnly=True)
        self.details.setPlainText(details)
        self.details.setAccessibleName("Details")
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("&Copy the details", lambda: QGuiApplication.clipboard().setText(details))
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.addButton(self.copy, QDialogButtonBox.ButtonRole.ActionRole)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(
            Prose(
                "Something went wrong inside Isoline. Your work is still open, and can be saved.", bold=True
            )
        )
        column.addWidget(self.details)
        column.addWidget(buttons)
        self.resize(720, 400)


class ErrorReporter(QObject):
    """Its `report` is a `sys.excepthook`."""

    _raised = Signal(str)

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._seen: set[str] = set()
        # Queued, since the error may come from a worker or from the middle of painting.
        self._raised.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """Prints an uncaught exception, and has it shown. It can be called on any thread."""
        details = "".join(traceback.format_exception(kind, error, trace))
        print(details, file=sys.stderr)
        self._raised.emit(
            f"Isoline {VERSION}, Python {platform.python_version()}, {platform.system()}\n\n{details}"
        )

    def _show(self, details: str) -> None:
        """An error that comes back with every frame must not bury the window in dialogs."""
        if details in self._seen or self._window.findChild(ErrorDialog):
            self._window.statusBar().showMessage("An unexpected error came up again.", 8000)
            return
        self._seen.add(details)
        ErrorDialog(self._window, details).open()
