"""Loading a clean CSV, against a bare `pandas.read_csv` and against a tenth of the rows."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from benchmarks.common import fastest, finish, judge, scores, write_scores
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file

ROWS = 5_000_000

GROWTH = """
import sys
from pathlib import Path
from engine.data.readers.reading import read_file
from resources import RESOURCES
def peak(): return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
read_file(RESOURCES / "examples" / "biopsies.csv")
before = peak()
read_file(Path(sys.argv[1]))
print(peak() - before)
"""


def write_export(path: Path, rows: int) -> None:
    """As a warehouse would: an id, a label in words, and scores to six places."""
    positive, models = scores(rows)
    columns = {
        "id": np.char.add("c", np.arange(rows).astype(str)),
        "label": np.where(positive, "fraud", "genuine"),
        **{name: values.round(6) for name, values in models.items()},
    }
    csv.write_csv(pa.table(columns), path, csv.WriteOptions(quoting_style="none"))


def against_pandas(name: str, path: Path) -> None:
    with_text, values_alone, peer = fastest(
        lambda: read_file(path),
        lambda: read_file(path, ReadOptions(for_export=False)),
        lambda: pd.read_csv(path),
        rounds=7,
    )
    for way, ours in (("with their text", with_text), ("values alone", values_alone)):
        detail = f"{ours:.2f} s against {peer:.2f} s"
        judge(f"loading {name}, {way}, time over pandas", ours / peer, detail, most=1.5)


def against_a_tenth(whole: Path, tenth: Path) -> None:
    large, small = fastest(lambda: read_file(whole), lambda: read_file(tenth), rounds=5)
    judge("loading ten times the rows, time", large / small, f"{large:.2f} s against {small:.2f} s", most=12)
    if sys.platform == "linux":
        large, small = (
            int(subprocess.check_output([sys.executable, "-c", GROWTH, path])) / 1000
            for path in (whole, tenth)
        )
        judge(
            "loading ten times the rows, memory",
            large / small,
            f"{large:.0f} MB against {small:.0f} MB",
            most=12,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        numeric, export, short = (Path(folder, name) for name in ("numeric.csv", "export.csv", "short.csv"))
        write_scores(numeric, ROWS)
        write_export(export, ROWS)
        write_scores(short, ROWS // 10)
        against_pandas("numbers", numeric)
        against_pandas("ids, words and numbers", export)
        against_a_tenth(numeric, short)
    finish()
