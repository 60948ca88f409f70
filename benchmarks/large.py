"""Every panel on 10M rows gives a finding, or says why not: python -m benchmarks.large [ROWS [USE...]]"""

import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow as pa

from benchmarks.common import finish, judge
from benchmarks.peaks import peak_gigabytes
from engine.analyses.analysis import Analysis
from engine.analyses.registry import ANALYSES
from engine.data.dataset import Column, Dataset, NumberColumn, Source, TextColumn
from engine.data.roles import ClassScore, ModelColumn, Roles
from engine.data.sample import sample_for
from engine.progress import unwatched
from engine.project import edits
from engine.project.project import Project, with_evidence
from engine.refusal import Refusal

_CLASSES = ("oak", "elm", "fir")
_CLASS_SCORES = tuple(ClassScore(f"p {name}", name, "p") for name in _CLASSES)

USES = {
    "scores": Roles("y", "1", (ModelColumn("score"),)),
    "searches": Roles("y", "1", (ModelColumn("score"),)),
    "classes": Roles("species", all_classes=True, class_scores=_CLASS_SCORES),
    "baskets": Roles(is_baskets=True, basket="basket", item="item"),
    "target": Roles(target="height"),
}
_OWN_PANELS = {
    "searches": {"failures", "subgroups"},
    "classes": {"class decision", "class table", "codes", "class regression"},
    "baskets": {"rules"},
    "target": {"regression", "variance"},
}


def table(rows: int) -> Dataset:
    """It has columns for each of the uses."""
    random = np.random.default_rng(0)
    a, b, species = random.normal(size=rows), random.normal(size=rows), np.arange(rows) % 3
    y = a + random.normal(size=rows) > 0.5
    odds = np.exp(random.normal(size=(3, rows)) + (species == np.arange(3)[:, None]))
    odds /= odds.sum(axis=0)
    numbers = {
        "y": y.astype(float),
        "score": 1 / (1 + np.exp(-a - b / 2)),
        "a": a + species,
        "b": b,
        "height": 2 * a - b + random.normal(size=rows),
        "basket": (np.arange(rows) // 4).astype(float),
        **{each.column: shares for each, shares in zip(_CLASS_SCORES, odds, strict=True)},
    }
    words = {
        "species": pa.array(_CLASSES).take(species),
        "item": pa.array([f"item {number}" for number in range(12)]).take(random.integers(0, 12, rows)),
    }
    columns: tuple[Column, ...] = (
        *(NumberColumn(name, values) for name, values in numbers.items()),
        *(TextColumn(name, pa.chunked_array([values])) for name, values in words.items()),
    )
    return Dataset(Source("made-up.csv"), columns, np.arange(2, rows + 2))


def opened(dataset: Dataset, roles: Roles) -> Project:
    project = edits.open_data(Project(), dataset, sample_for(dataset, roles, unwatched), roles)
    return with_evidence(replace(project, wants_failures=project.sample is not None))


def panels_for(use: str) -> list[Analysis]:
    everyone = {each.key for each in ANALYSES}
    keys = _OWN_PANELS.get(use) or everyone.difference(*_OWN_PANELS.values())
    return [each for each in ANALYSES if each.key in keys]


def _timed(work: Callable[[], str]) -> tuple[float, str]:
    start = time.perf_counter()
    try:
        outcome = work()
    except Refusal as refusal:
        outcome = f"refuses: {refusal}"
    return time.perf_counter() - start, outcome


def measure(rows: int, use: str) -> None:
    project = opened(table(rows), USES[use])
    print(f"     {use}: {rows:,} rows are open; peak {peak_gigabytes():.1f} GB", flush=True)
    for analysis in panels_for(use):

        def run(analysis: Analysis = analysis) -> str:
            analysis.prepare(project, unwatched)
            finding = analysis.run(project)
            if finding.need:
                return f"needs: {finding.need.text}"
            return f"{len(finding.charts)} plots, {len(finding.tables)} tables: {finding.headline[:70]}"

        is_background = analysis.is_slow(project) or analysis.groundwork(project) is not None
        seconds, outcome = _timed(run)
        judge(
            f"{analysis.title}, seconds in the {'background' if is_background else 'foreground'}",
            seconds,
            f"peak {peak_gigabytes():.1f} GB; {outcome}",
            most=60 if is_background else 1,
        )


if __name__ == "__main__":
    size, *uses = sys.argv[1:] or ["10000000"]
    if len(uses) != 1:
        # A process for each use, so that none inherits another's peak.
        command = [sys.executable, "-m", "benchmarks.large", size]
        misses = [subprocess.call([*command, use]) for use in uses or USES]
        sys.exit(any(misses))
    measure(int(size), uses[0])
    finish()
