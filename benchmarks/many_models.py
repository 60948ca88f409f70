"""100 models on 2,000 rows: the whole command, and a changed cost in the window.

The peer is a scikit-learn loop over the same resamples, timed on a few of them.
"""

import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv
from sklearn.metrics import roc_curve

from benchmarks.common import compile_sources, fastest, finish, judge
from benchmarks.window import open_window, press_ok, timed_until_idle, wait_until_idle
from engine.project import edits
from gui.document import Edit

_ROWS, _MODELS, _RESAMPLES, _TIMED = 2000, 100, 2000, 10
# By way of a small process, since a child starts with its parent's peak.
_PEAK = """
import resource, subprocess, sys
from benchmarks.peaks import peak_gigabytes
subprocess.run([sys.executable, "-m", "main", *sys.argv[1:]], check=True)
print(peak_gigabytes(resource.getrusage(resource.RUSAGE_CHILDREN)))
"""

if __name__ == "__main__":
    compile_sources()
    random = np.random.default_rng(3)
    positive = random.random(_ROWS) < 0.25
    margins = positive * np.linspace(0.7, 1.7, _MODELS)[:, None] + 0.6 * random.normal(size=_ROWS)
    scores = 1 / (1 + np.exp(1 - margins - 0.8 * random.normal(size=margins.shape)))
    draws = random.integers(_ROWS, size=(_TIMED, _ROWS))
    (loop,) = fastest(lambda: [roc_curve(positive[rows], own[rows]) for rows in draws for own in scores])
    loop *= _RESAMPLES / _TIMED
    with tempfile.TemporaryDirectory() as folder:
        columns = {"y": positive.astype(np.int8), **{f"score_{n}": own for n, own in enumerate(scores)}}
        csv.write_csv(pa.table(columns), path := Path(folder, "models.csv"))
        began = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _PEAK, "evaluate", path, "--json"])
        seconds = time.perf_counter() - began
        judge("the command, speed-up", loop / seconds, f"{seconds:.1f} s against {loop:.0f} s", least=20)
        judge("the command, peak GB", float(printed.split()[-1]), "", most=0.33)
        with open_window(1920, 1080) as window:
            window.opener.open_file(path)
            press_ok(window)
            wait_until_idle(window)
            edit = Edit("", lambda project: edits.set_miss_cost(project, Fraction(5)))
            seconds, pause = timed_until_idle(window, lambda: window.apply(edit))
            detail = f"{seconds:.1f} s, with a longest pause of {pause:.2f} s"
            judge("a changed cost settles, speed-up", loop / seconds, detail, least=20)
    finish()
