"""Data, timing and the verdict on a target."""

import compileall
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

from engine.arrays import Floats, Mask
from engine.data.roles import ModelColumn, Roles

MODELS = ("a", "b", "c")
ROLES = Roles("y", "1", tuple(map(ModelColumn, MODELS)))

_missed: list[str] = []


def scores(rows: int, prevalence: float = 0.3) -> tuple[Mask, dict[str, Floats]]:
    """Labels, and three models' probabilities whose curves cross. Nearly all are distinct."""
    random = np.random.default_rng(0)
    positive = random.random(rows) < prevalence
    shapes = zip(MODELS, ((1.3, 1.0), (1.6, 1.8), (1.0, 0.6)), strict=True)
    margins = {
        name: np.where(positive, shift, 0) + np.where(positive, spread, 1) * random.normal(size=rows)
        for name, (shift, spread) in shapes
    }
    return positive, {name: 1 / (1 + np.exp(-margin)) for name, margin in margins.items()}


def write_scores(path: Path, rows: int) -> None:
    positive, models = scores(rows)
    csv.write_csv(pa.table({"y": positive.astype(np.int8), **models}), path)


def compile_sources() -> None:
    """As an installed copy is, and as the peers are."""
    for folder in ("engine", "gui"):
        compileall.compile_dir(Path(__file__).parents[1] / folder, quiet=1)


def fastest(*works: Callable[[], object], rounds: int = 3) -> list[float]:
    """The least time of each, in seconds. They take turns, so a busy moment does not favour one."""
    best = [float("inf")] * len(works)
    for _ in range(rounds):
        for position, work in enumerate(works):
            start = time.perf_counter()
            work()
            best[position] = min(best[position], time.perf_counter() - start)
    return best


def judge(name: str, value: float, detail: str, *, least: float = 0, most: float = float("inf")) -> None:
    holds = least <= value <= most
    target = f"at least {least:g}" if least else f"at most {most:g}"
    print(f"{'ok  ' if holds else 'MISS'} {name}: {value:.2f} ({target}); {detail}", flush=True)
    if not holds:
        _missed.append(name)


def finish() -> None:
    sys.exit(bool(_missed))
