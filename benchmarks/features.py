"""Every feature through the command, Python and the window: python -m benchmarks.features [FEATURE...]

It prints the manual's table. The command and the window start from a CSV file, and Python from a data frame.
"""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import peer_scripts
from benchmarks.common import compile_sources, fastest
from benchmarks.window import open_window, press_ok, timed_until_idle, wait_until_idle
from engine import api
from engine.commands.keywords import PLURALS
from engine.learning.classification.learners import Learner
from engine.project.project import Project
from engine.project.settings.training import TrainingSettings
from gui.document import Edit
from gui.panels.learn.models import ModelsPanel
from gui.window import Window

SIZES = 3000, 500_000
_NUMBERS = ["age", "income", "tenure", "visits"]
_FEATURES = [*_NUMBERS, "region", "plan"]
_SCORES = ["score_a", "score_b"]
_CLASSES = ["ash", "birch", "cedar", "elm", "fir"]


@dataclass(frozen=True)
class Feature:
    name: str
    """That of its peer script."""
    command: str
    columns: list[str]
    keywords: dict[str, Any]
    panel: str


FEATURES = (
    Feature("evaluate", "evaluate", ["label", *_SCORES], {"cost_fn": 5}, "decision"),
    Feature("segments", "evaluate", ["label", *_SCORES, "region", "date"], {"by": "region"}, "segments"),
    Feature("train", "train", ["label", *_FEATURES], {"learners": "logistic"}, "models"),
    Feature("classes", "classes", ["species", *(f"prob_{each}" for each in _CLASSES)], {}, "class table"),
    Feature("rules", "rules", ["order_id", "product"], {}, "rules"),
    Feature("subgroups", "subgroups", ["label", *_FEATURES], {}, "subgroups"),
    Feature("failures", "failures", ["label", "score_a", *_FEATURES], {"threshold": 0.5}, "failures"),
    Feature("regress", "regress", ["target", *_FEATURES], {"features": _FEATURES}, "regression"),
    Feature("cluster", "cluster", _NUMBERS, {"k": 4}, "clusters"),
)


def customers(rows: int) -> pd.DataFrame:
    """It has columns for every feature."""
    random = np.random.default_rng(rows)
    kind = random.integers(4, size=rows)
    frame = pd.DataFrame(
        {
            "age": (random.normal(30 + 9 * kind, 7)).round(),
            "income": random.lognormal(10 + 0.3 * (kind % 2), 0.4).round(2),
            "tenure": random.gamma(2 + kind, 6).round(1),
            "visits": random.poisson(3 + 4 * (kind > 1)),
            "region": random.choice(["north", "south", "east", "west", "islands"], rows),
            "plan": random.choice(["basic", "plus", "pro"], rows, p=[0.6, 0.3, 0.1]),
            "date": np.datetime64("2026-01-01") + random.integers(365, size=rows).astype("timedelta64[D]"),
        }
    )
    risk = 0.25 * frame["visits"] - 0.04 * frame["tenure"] + (frame["plan"] == "basic") - 2.5
    frame["label"] = (risk + random.logistic(size=rows) > 0).astype(int)
    frame["target"] = (20 * risk + 0.001 * frame["income"] + random.normal(0, 8, rows)).round(2)
    for name, noise in zip(_SCORES, (0.4, 0.7), strict=True):
        frame[name] = (1 / (1 + np.exp(-risk - random.normal(0, noise, rows)))).round(6)
    species = random.integers(len(_CLASSES), size=rows)
    frame["species"] = np.array(_CLASSES)[species]
    odds = np.exp(random.normal(size=(rows, len(_CLASSES))) + 2 * np.eye(len(_CLASSES))[species])
    frame[[f"prob_{each}" for each in _CLASSES]] = odds / odds.sum(axis=1, keepdims=True)
    frame["order_id"] = np.sort(random.integers(rows // 5, size=rows))
    taste = frame["order_id"] % 12 * 5 * (random.random(rows) < 0.5)
    frame["product"] = "item " + ((random.geometric(0.12, rows) + taste) % 80).astype(str)
    return frame


def in_window(window: Window, feature: Feature, path: Path) -> float:
    """From choosing the file until the panel has its answer, pressing OK on the suggestions."""
    window.document.start_over(Project())
    wait_until_idle(window)

    steps: list[Callable[[], object]] = [
        partial(window.opener.open_file, path),
        partial(press_ok, window),
        partial(window.navigator.visit, feature.panel),
    ]
    if isinstance(panel := window.docks.panel(feature.panel), ModelsPanel):
        logistic = Edit(
            "", lambda project: TrainingSettings.learners.set(project, frozenset({Learner.LOGISTIC}))
        )
        steps += [partial(window.apply, logistic), panel.train.click]
    seconds = sum(timed_until_idle(window, step)[0] for step in steps)
    assert window.docks.panel(feature.panel).finding.headline, feature.name
    return seconds


def row(window: Window, feature: Feature, table: pd.DataFrame, path: Path) -> str:
    frame = table[feature.columns].rename(columns={"species": "label"})
    frame.to_csv(path, index=False)
    names = {plural: name for name, plural in PLURALS.items()}
    options = [
        f"--{names.get(key, key).replace('_', '-')}={each}"
        for key, values in feature.keywords.items()
        for each in (values if isinstance(values, list) else [values])
    ]
    command, script = fastest(
        partial(subprocess.check_output, [sys.executable, "-m", "main", feature.command, path, *options]),
        partial(subprocess.check_output, [sys.executable, "-m", peer_scripts.__name__, feature.name, path]),
        rounds=1 if len(frame) == SIZES[-1] else 2,
    )
    call, peer = fastest(
        lambda: getattr(api, feature.command)(frame, **feature.keywords).to_dict(),
        partial(getattr(peer_scripts, feature.name), frame),
        rounds=1 if len(frame) == SIZES[-1] else 2,
    )
    cells = (
        f"{command:.2f} s, {script / command:.1f}×",
        f"{call:.2f} s, {peer / call:.2f}×",
        f"{in_window(window, feature, path):.2f} s",
    )
    return f"| {feature.name} | {len(frame):,} | {' | '.join(cells)} |"


if __name__ == "__main__":
    compile_sources()
    wanted = [each for each in FEATURES if each.name in sys.argv[1:] or not sys.argv[1:]]
    tables = list(map(customers, SIZES))
    with open_window(1920, 1080) as shown, TemporaryDirectory() as folder:
        for each in (own for own in wanted if own.name != "rules" or find_spec("mlxtend")):
            for rows in tables:
                print(row(shown, each, rows, Path(folder, "customers.csv")), flush=True)
