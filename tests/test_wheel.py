"""The built wheel, installed in an environment of its own and run beside a user's packages."""

import json
import os
import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

from gui.registry import PANELS
from tests.helpers import workbook

ROOT = Path(__file__).parent.parent
PYTHON = """
import isoline, pandas
result = isoline.evaluate(pandas.read_csv("cases.csv"), label="y", scores="s")
result.report("report.pdf")
print(result.models["auc"][0], isoline.__file__)
"""
WINDOW = """
import sys
from importlib.metadata import entry_points
from isoline.gui import app, window
from isoline.gui.registry import PANELS
from isoline.resources import MANUAL
from PySide6.QtCore import QTimer

def look(shown):
    docks = shown.docks
    print(len([docks.panel(each.key) for each in PANELS]), (MANUAL / "window.md").exists())
    app.QApplication.quit()

show = window.Window.show
window.Window.show = lambda self: (show(self), QTimer.singleShot(0, lambda: look(self)))
(entry,) = entry_points(group="gui_scripts", name="isoline-window")
sys.exit(entry.load()())
"""


def test_the_wheel_installs_one_name_and_runs_beside_a_users_own_packages(tmp_path):
    def run(*words, folder=tmp_path / "work"):
        homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME"), str(tmp_path / "home"))
        variables = os.environ | homes | {"PYTHONPATH": str(folder)}
        done = subprocess.run(words, cwd=folder, env=variables, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", "-d", tmp_path, folder=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        names = {name.split("/")[0] for name in archive.namelist()}
    assert {name for name in names if not name.endswith(".dist-info")} == {"isoline"}

    for name in ("engine", "gui", "resources", "docs", "main"):
        (tmp_path / "work" / name).mkdir(parents=True)
        (tmp_path / "work" / name / "__init__.py").write_text("raise SystemExit('The user\\'s own package')")
    (tmp_path / "work" / "cases.csv").write_text("y,s\n1,0.9\n0,0.8\n1,0.7\n0,0.1\n")
    (tmp_path / "work" / "cases.xlsx").write_bytes(workbook(S=[["y", "s"], [1, 9], [0, 8], [1, 7], [0, 1]]))

    # It borrows the libraries of this environment, but not its editable install of the checkout.
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    paths = sysconfig.get_paths("venv", {"base": tmp_path / "venv", "platbase": tmp_path / "venv"})
    python = Path(paths["scripts"], "python")
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-deps",
        "--no-index",
        "--no-compile",
        wheel,
    )
    Path(paths["purelib"], "libraries.pth").write_text(sysconfig.get_path("purelib"))

    printed = run(
        Path(paths["scripts"], "isoline"), "evaluate", "cases.xlsx", "--label=y", "--score=s", "--json"
    )
    assert json.loads(printed)["models"][0]["auc"] == 0.75
    assert run(python, "-c", PYTHON).split() == [
        "0.75",
        str(Path(paths["purelib"], "isoline", "__init__.py")),
    ]
    assert run(python, "-c", WINDOW).split() == [str(len(PANELS)), "True"]
