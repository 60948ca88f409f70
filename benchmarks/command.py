"""`isoline evaluate` on a 5M-row CSV, whole process, against the script that it replaces."""

import json
import math
import subprocess
import sys
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from benchmarks.common import MODELS, compile_sources, fastest, finish, judge, scores, write_scores

PEER = """
import json, sys
import numpy as np, pandas as pd
from sklearn.metrics import roc_auc_score, roc_curve
table = pd.read_csv(sys.argv[1])
share, models = table.y.mean(), []
for name in sys.argv[2:]:
    fpr, tpr, thresholds = roc_curve(table.y, table[name])
    best = np.argmin(5 * share * (1 - tpr) + (1 - share) * fpr)
    models.append({"auc": roc_auc_score(table.y, table[name]), "threshold": thresholds[best]})
print(json.dumps({"models": models}))
"""
POLARS = """
import json, sys, polars, rapidstats
table = polars.read_csv(sys.argv[1])
models = [{"auc": rapidstats.metrics.roc_auc(table["y"], table[name])} for name in sys.argv[2:]]
print(json.dumps({"models": models}))
"""


def compare(path: Path, models: tuple[str, ...]) -> None:
    """The whole default answer, with its intervals. The peers give none."""
    aucs = []

    def run(*words: str) -> None:
        aucs.append(json.loads(subprocess.check_output([sys.executable, *words]))["models"][0]["auc"])

    peers = {"pandas and scikit-learn": (PEER, 6)}
    if find_spec("rapidstats"):
        peers["Polars and rapidstats"] = POLARS, 1
    options = ["--label=y", *(f"--score={name}" for name in models), "--cost-fn=5", "--json"]
    ours, *others = fastest(
        partial(run, "-m", "main", "evaluate", str(path), *options),
        *(partial(run, "-c", script, str(path), *models) for script, _ in peers.values()),
        rounds=2,
    )
    assert math.isclose(min(aucs), max(aucs))
    for (name, (_, least)), peer in zip(peers.items(), others, strict=True):
        detail = f"{ours:.2f} s against {peer:.2f} s"
        judge(f"evaluate, {len(models)} of 3 models, speed-up over {name}", peer / ours, detail, least=least)


def with_roles(path: Path) -> None:
    """The whole default answer, with groups and with weights, over that without."""
    words = [sys.executable, "-m", "main", "evaluate", str(path), "--label=y", "--json"]
    words += [f"--score={name}" for name in MODELS]
    options = ("--plain", "--group=g", "--weight=w")
    plain, *others = fastest(
        *(partial(subprocess.check_output, [*words, each]) for each in options), rounds=2
    )
    for option, seconds in zip(options[1:], others, strict=True):
        judge(
            f"evaluate {option}, over none",
            seconds / plain,
            f"{seconds:.2f} s against {plain:.2f} s",
            most=1.5,
        )


if __name__ == "__main__":
    compile_sources()
    with tempfile.TemporaryDirectory() as folder:
        write_scores(file := Path(folder, "scores.csv"), 5_000_000)
        compare(file, MODELS)
        positive, models = scores(5_000_000)
        random = np.random.default_rng(1)
        roles = {
            "g": random.integers(0, 500_000, len(positive)),
            "w": random.lognormal(0, 0.5, len(positive)),
        }
        csv.write_csv(pa.table({"y": positive.astype(np.int8), **models, **roles}), file)
        with_roles(file)
    finish()
