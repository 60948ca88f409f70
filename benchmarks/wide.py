"""A CSV of 20,000 columns in the import dialog and in two commands, against a bare `pandas.read_csv`."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common import fastest, finish, judge, scores
from benchmarks.window import open_window, timed_until_idle
from engine.data.limits import MAX_COLUMNS
from engine.project.project import Project
from gui.dialogs.import_dialog import ImportDialog

ROWS = 300


def write_wide(path: Path, features: np.ndarray) -> None:
    """A label and a model's scores, before the features."""
    positive, models = scores(ROWS)
    names = ["y", "score", *(f"gene{place}" for place in range(features.shape[1]))]
    table = np.column_stack([positive, models["a"], features])
    np.savetxt(path, table, "%.6g", ",", header=",".join(names), comments="")


def measure(name: str, seconds: float, peer: float) -> None:
    judge(f"{name}, time over pandas", seconds / peer, f"{seconds:.2f} s against {peer:.2f} s", most=4)


if __name__ == "__main__":
    random = np.random.default_rng(1)
    shape = ROWS, MAX_COLUMNS - 2
    with tempfile.TemporaryDirectory() as folder, open_window(1600, 1000) as window:
        for kind, features in (
            ("fractions", random.normal(size=shape)),
            ("counts", random.poisson(3, shape)),
        ):
            write_wide(path := Path(folder, f"{kind}.csv"), features)
            (peer,) = fastest(partial(pd.read_csv, path), rounds=2)
            ready, _ = timed_until_idle(window, partial(window.opener.open_file, path))
            measure(f"{kind}: until the dialog is ready", ready, peer)
            dialog = window.findChildren(ImportDialog)[-1]
            measure(
                f"{kind}: from OK until the panels show", timed_until_idle(window, dialog.ok.click)[0], peer
            )
            assert window.document.project.evaluation_set
            window.document.start_over(Project())
            for command in ("info", "evaluate"):
                words = [sys.executable, "-m", "main", command, str(path)]
                (seconds,) = fastest(partial(subprocess.check_output, words), rounds=1)
                measure(f"{kind}: {command}", seconds, peer)
    finish()
