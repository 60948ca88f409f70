"""What the window must not import before its first paint. `benchmarks/start.py` has the time."""

import subprocess
import sys
from pathlib import Path

SLOW = {"matplotlib", "sklearn", "scipy", "duckdb", "sqlglot", "chardet"}
SLOW |= {"engine.data.readers.reading", "engine.storage.files", "engine.catalog.lessons.examples"}
START = """
import sys
from PySide6.QtWidgets import QApplication
from gui import app

application = QApplication([])
print(len(app.Window().docks.built), *sys.modules)
"""


def test_the_start_imports_no_reader_writer_or_learner(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    root = Path(__file__).parent.parent
    done = subprocess.run([sys.executable, "-c", START], cwd=root, capture_output=True, text=True, check=True)
    panels, *modules = done.stdout.split()
    assert (panels, SLOW & set(modules)) == ("4", set())
