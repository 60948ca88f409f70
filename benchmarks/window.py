"""A real window to measure, with settings of its own."""

import gc
import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSettings, QSize
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from gui.app import configure
from gui.dialogs.import_dialog import ImportDialog
from gui.window import Window


def wait_until_idle(window: Window) -> None:
    QTest.qWait(50)
    while not window.is_idle:
        # Unlike qWait, sleep lets the workers have the interpreter.
        time.sleep(0.01)
        QApplication.processEvents()


def press_ok(window: Window) -> None:
    """Takes the suggestions of the import dialog that is open."""
    next(each for each in window.findChildren(ImportDialog) if each.isVisible()).confirm()


def timed_until_idle(window: Window, action: Callable[[], object]) -> tuple[float, float]:
    """How long the window takes to catch up, and the longest that it does not answer meanwhile."""
    began = time.perf_counter()
    action()
    QApplication.processEvents()
    longest = (last := time.perf_counter()) - began
    while not window.is_idle:
        time.sleep(0.002)
        QApplication.processEvents()
        longest = max(longest, time.perf_counter() - last)
        last = time.perf_counter()
    return last - began, longest


@contextmanager
def open_window(width: int, height: int) -> Iterator[Window]:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    app = QApplication([])
    configure(app)
    with tempfile.TemporaryDirectory() as folder:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
        os.environ["XDG_DATA_HOME"] = folder
        window = Window(QSize(width, height))
        window.show()
        app.processEvents()
        gc.disable()  # As in the application: the collector must not run in a worker.
        yield window
        window.jobs.shut_down()
        window.recovery.shut_down()
