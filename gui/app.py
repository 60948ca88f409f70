"""Starts the application."""

import os
import signal
import sys
from functools import partial
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from engine.catalog.lessons.contents import FIRST
from engine.data.sources.address import address_of, is_server
from engine.project.project import Project
from engine.refusal import Refusal, attempt
from engine.storage.handing_over import STARTED, is_handed_over
from engine.version import VERSION
from gui import preferences
from gui.registry import START, WORKSPACES
from gui.window import Window

_PATIENCE_MS = 300


def configure(app: QApplication) -> None:
    """Gives the application its name and its style."""
    app.setOrganizationName("Isoline")
    app.setApplicationName("Isoline")
    app.setApplicationVersion(VERSION)
    app.setDesktopFileName("isoline")
    app.setStyle("Fusion")


def run_window(file: str | None, *, is_detached: bool = False) -> int:
    """Opens the window, on a file if one is given, and runs until it closes."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    app = QApplication(sys.argv[:1])
    configure(app)
    if is_detached:
        # Whoever started it reads its errors until they close.
        print(STARTED, file=sys.stderr, flush=True)
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    # Python's own collector may run in a worker, where deleting a widget freezes the window.
    collector = GarbageCollector(interval=1.0)
    is_first_start = preferences.stored_bytes("geometry").isEmpty()
    window = Window(workspace=WORKSPACES[0] if is_first_start else START)
    sys.excepthook = window.errors.report
    window.show()

    def begin() -> None:
        if file and is_handed_over(Path(file)):
            window.opener.open_handed_over(Path(file))
        elif file and is_server(file):
            address = attempt(partial(address_of, file))
            window.opener.connect_to(None if isinstance(address, Refusal) else address)
        elif file:
            window.opener.open_file(Path(file))
        elif is_first_start and window.document.project == Project():
            window.opener.open_example(FIRST)

    window.recovery.offer(begin)
    status = app.exec()
    collector.timer.stop()
    if not window.jobs.shut_down(_PATIENCE_MS):
        # It is inside a long call, and writes nothing. Python and Qt would both wait for it.
        QSettings().sync()
        os._exit(status)
    return status
