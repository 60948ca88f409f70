"""Every panel on 10M rows comes up, and the window stays live: python -m benchmarks.large [ROWS [USE...]]"""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from benchmarks.common import finish, judge
from benchmarks.peaks import peak_gigabytes
from benchmarks.window import open_window, timed_until_idle, wait_until_idle
from engine.analyses.common.analysis import Analysis
from engine.analyses.registry import all_analyses
from engine.analyses.subgroups.settings import FailureSettings
from engine.catalog.opening import open_data
from engine.data.dataset import Column, Dataset, NumberColumn, Source, TextColumn
from engine.data.labelled_rows import evaluation_set_for
from engine.data.roles import ClassScore, ModelColumn, Roles
from engine.findings import Finding
from engine.gestures import CellClick, Gesture, Nudge
from engine.progress import no_progress
from engine.project.project import Project
from gui.document import Edit
from gui.widgets.panel import Panel
from gui.window import Window

_CLASSES = ("oak", "elm", "fir")
_CLASS_SCORES = tuple(ClassScore(f"p {name}", name, "p") for name in _CLASSES)

USES = {
    "scores": Roles("y", "1", (ModelColumn("score"),)),
    "searches": Roles("y", "1", (ModelColumn("score"),)),
    "periods": Roles("y", "1", (ModelColumn("score"),), time="basket"),
    "classes": Roles("species", all_classes=True, class_scores=_CLASS_SCORES),
    "baskets": Roles(is_baskets=True, basket="basket", item="item"),
    "target": Roles(target="height"),
}
_OWN_PANELS = {
    "searches": {"failures", "subgroups"},
    "classes": {"class decision", "class table", "codes", "class regression"},
    "baskets": {"rules"},
    "target": {"regression", "variance"},
    "periods": {"over time"},
    "a trained model": {"importance"},
}


def table(rows: int) -> Dataset:
    """It has columns for each of the uses."""
    random = np.random.default_rng(0)
    a = random.normal(size=rows)
    b = random.normal(size=rows)
    species = np.arange(rows) % 3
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
    project = open_data(Project(), dataset, evaluation_set_for(dataset, roles, no_progress), roles)
    return FailureSettings.is_wanted.set(project, project.evaluation_set is not None)


def panels_for(use: str) -> list[Analysis[Any, Any]]:
    everyone = {each.key for each in all_analyses()}
    keys = _OWN_PANELS.get(use) or everyone.difference(*_OWN_PANELS.values())
    return [each for each in all_analyses() if each.key in keys]


def _first_gestures(finding: Finding) -> Iterator[Gesture]:
    """A nudge of its first handle, and a click on its first cell that takes one."""
    yield from islice(
        (Nudge(each.key, 1, 0) for chart in finding.charts for each in chart.handles if each.hint), 1
    )
    cells = (
        cell for table in finding.tables if table.in_report for row in islice(table.rows(), 3) for cell in row
    )
    yield from islice((CellClick(each.action) for each in cells if each.action and not each.editable), 1)


def measure(window: Window, rows: int, use: str) -> None:
    project = opened(table(rows), USES[use])
    print(f"     {use}: {rows:,} rows are open; peak {peak_gigabytes():.1f} GB", flush=True)
    for analysis in panels_for(use):
        window.document.start_over(project)
        for dock in window.docks.by_key.values():
            dock.hide()
        wait_until_idle(window)
        seconds, pause = timed_until_idle(window, partial(window.docks.bring_forward, analysis.key))
        panel = window.docks.panel(analysis.key)
        finding = panel.finding
        for gesture in _first_gestures(finding):
            edit = Edit("a gesture", partial(_respond, panel, gesture))
            pause = max(pause, timed_until_idle(window, partial(window.apply, edit))[1])
        outcome = (
            f"needs: {empty_state.text}"
            if (empty_state := finding.empty_state or finding.invitation)
            else finding.headline
        )
        judge(
            f"{analysis.title}, seconds", seconds, f"peak {peak_gigabytes():.1f} GB; {outcome[:70]}", most=7
        )
        judge(
            f"{analysis.title}, longest pause",
            pause,
            "while it comes up, or after a nudge or a click",
            most=1,
        )
    judge(f"{use}, peak GB", peak_gigabytes(), "after all its panels", most=3)


def _respond(panel: Panel[Any], gesture: Gesture, project: Project) -> Project:
    return panel.analysis.respond(project, panel.result, gesture)


if __name__ == "__main__":
    size, *uses = sys.argv[1:] or ["10000000"]
    if len(uses) != 1:
        # A process for each use, so that none inherits another's peak.
        command = [sys.executable, "-m", "benchmarks.large", size]
        misses = [subprocess.call([*command, use]) for use in uses or USES]
        sys.exit(any(misses))
    with open_window(1920, 1080) as shown:
        measure(shown, int(size), uses[0])
    finish()
