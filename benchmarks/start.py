"""From the start of the process to a painted window, against importing Qt's widgets and pyqtgraph."""

import os
import subprocess
import sys
import tempfile
import time

from benchmarks.common import finish, judge

_ROUNDS = 9
_PEER = "import PySide6.QtWidgets, pyqtgraph, os; os._exit(0)"
# The real entry point, whose event loop ends the process once everything has been painted.
_OWN = """
import os, main
from PySide6.QtWidgets import QApplication

def paint_and_leave(app):
    app.processEvents()
    app.processEvents()
    os._exit(not any(each.isVisible() for each in app.topLevelWidgets()))

QApplication.exec = paint_and_leave
main.main()
"""
_EARLIER = """
from PySide6.QtCore import QByteArray, QSettings
settings = QSettings("Isoline", "Isoline")
settings.setValue("geometry", QByteArray(b"none"))
settings.sync()
"""


def seconds(code: str, bytecode: str, *, is_first: bool = True) -> float:
    with tempfile.TemporaryDirectory() as folder:
        settings = {
            "QT_QPA_PLATFORM": "offscreen",
            **os.environ,
            "XDG_CONFIG_HOME": folder,
            "XDG_DATA_HOME": folder,
        }
        settings |= {"PYTHONPYCACHEPREFIX": bytecode, "PYTHONDONTWRITEBYTECODE": ""}  # As once installed.
        if not is_first:
            subprocess.run(
                [sys.executable, "-c", _EARLIER], env=settings, check=True, stderr=subprocess.DEVNULL
            )
        began = time.perf_counter()
        subprocess.run([sys.executable, "-c", code], env=settings, check=True, stderr=subprocess.DEVNULL)
        return time.perf_counter() - began


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as compiled:
        rounds = [
            (seconds(_OWN, compiled), seconds(_OWN, compiled, is_first=False), seconds(_PEER, compiled))
            for _ in range(_ROUNDS)
        ]
    first, later, peer = map(min, zip(*rounds, strict=True))
    for name, own in (("a first start", first), ("a later start", later)):
        judge(f"{name}, over the imports", own / peer, f"{own:.2f} s against {peer:.2f} s", most=2)
    finish()
