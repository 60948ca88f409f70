"""Random actions across all panels bring no exception, warning, hang or stale finding.

For a long run, which also checks memory:

    ISOLINE_STRESS_STEPS=3000 ISOLINE_STRESS_SEED=1 pytest --capture=tee-sys tests/gui/test_stress.py

With `-s`, Qt's warnings would go unseen.
"""

import ctypes
import faulthandler
import gc
import os
import platform
import sys
import time
import traceback
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest
from PySide6.QtWidgets import QApplication
from scipy import special

from engine.data.dataset import Dataset
from engine.project.settings.window import WindowSettings
from engine.storage.description import describe
from gui.registry import PANELS
from tests.gui.monkey import ROLES, Monkey
from tests.helpers import as_csv, class_columns, cold, findings, mixed_columns, plain
from tests.sources.conftest import as_if_large  # noqa: F401

STEPS_ON_A_PANEL = 5
SHORT = STEPS_ON_A_PANEL * len(PANELS)
STEPS = int(os.environ.get("ISOLINE_STRESS_STEPS", SHORT))
SEED = int(os.environ.get("ISOLINE_STRESS_SEED", "0"))
LONG = 1000
HANG_SECONDS = 90
MAX_GROWTH_MB = 25
MAX_DRIFT_MB = 150
BYTES_IN_A_BLOCK = 100
STATM = Path("/proc/self/statm")


def orders(size):
    """Two models, an amount, a date and a segment."""
    random = np.random.default_rng(size)
    x = random.normal(size=size)
    return {
        "y": (x + random.normal(size=size) > 0.7).astype(int),
        "score": special.expit(2 * x - 1).round(4),
        "old_score": special.expit(x + random.normal(size=size)).round(2),
        "amount": random.lognormal(3, 1, size).round(2),
        "date": (np.datetime64("2026-01-01") + np.sort(random.integers(0, 150, size))).astype(str),
        "kind": random.choice(["red", "green", "blue"], size),
    }


@pytest.fixture
def files(write, tmp_path):
    with duckdb.connect(database := tmp_path / "orders.duckdb") as connection:
        connection.register("rows", pa.table(orders(3000)))
        connection.execute("create table orders as from rows")
    split = {"split": np.resize(["train", "validation", "test"], 300)}
    group = {"patient_id": [f"P{row % 75}" for row in range(300)]}
    weight = {"sample_weight": np.resize([0.5, 1, 2.25, 8], 300)}
    columns = mixed_columns(0, 120)
    scored = {**columns, "score": 1 / (1 + np.exp(-columns["a"]))}
    contents = {
        "scores.csv": as_csv(scored),
        "orders by split.csv": as_csv(orders(300) | split),
        "orders by group.csv": as_csv(orders(300) | group),
        "orders with all.csv": as_csv(orders(300) | split | group | weight),
        "orders by weight.csv": as_csv(orders(300) | weight),
        "features.csv": as_csv(mixed_columns(1, 80)),
        "classes.csv": as_csv(class_columns(0, 60)),
        "heights.csv": as_csv({"a": columns["a"], "kind": columns["kind"], "target": columns["a"] ** 2}),
        "one row.csv": "y,score,a\n1,0.5,2\n",
        "one class.csv": as_csv({**scored, "y": [1] * 120}),
        "flat.csv": as_csv({"y": columns["y"], "score": [0.5] * 120, "a": [1] * 120, "b": [np.nan] * 120}),
        "shop.basket": "milk,bread\nmilk,eggs\nbread,eggs,milk\ntea\n",
        "ragged.csv": 'y,score\n1,0.5,3\n0\n"',
    }
    return [database, *(write(content, name) for name, content in contents.items())]


def check_nothing_is_stale(window, folder):
    project = cold(window.document.project, folder)
    for key, panel in window.docks.built.items():
        if not panel.visibleRegion().isEmpty() and not panel.lag.text().startswith("Cancelled"):
            assert panel.is_current, key
            assert not panel.lag.isVisible(), key
            assert plain(panel.finding) == plain(panel.analysis.run(project)), key


def check_reopening(monkey):
    monkey.leave_the_field()
    monkey.settle()
    before = monkey.window.document.project
    monkey.save_and_reopen()
    after = monkey.window.document.project
    nowhere = WindowSettings()
    assert (
        describe(after.with_settings(nowhere), Path())["settings"]
        == describe(before.with_settings(nowhere), Path())["settings"]
    )
    assert findings(after) == findings(before)


class HeapFigures(ctypes.Structure):
    """glibc's mallinfo2."""

    _fields_ = tuple(
        (name, ctypes.c_size_t) for name in ("a", "b", "c", "d", "mapped", "e", "f", "used", "g", "h")
    )


def megabytes():
    """In use, and resident. The second drifts by tens of megabytes, as threads keep their freed pages."""
    if platform.libc_ver()[0] != "glibc":
        return 0, 0
    (look := ctypes.CDLL(None).mallinfo2).restype = HeapFigures
    heap = look()
    used = heap.mapped + heap.used + pa.total_allocated_bytes() + BYTES_IN_A_BLOCK * sys.getallocatedblocks()
    return round(used / 1e6), round(int(STATM.read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6)


def held_when_empty(monkey):
    """Megabytes, widgets and data sets, once the project is closed."""
    monkey.shortcut("Ctrl+N")
    monkey.settle()
    gc.collect()
    datasets = sum(type(each) is Dataset for each in gc.get_objects())
    return *megabytes(), len(QApplication.allWidgets()), datasets


def test_random_actions(user, qtbot, qtlog, files, tmp_path):
    monkey = Monkey(user.window, qtbot, SEED, files, tmp_path)
    is_long, faults, held = STEPS >= LONG, {}, []

    def attempt(action, *arguments):
        """A fault does not end the run, so that one run finds many."""
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
        warned = len(qtlog.records)
        with qtbot.captureExceptions() as raised:
            try:
                action(*arguments)
            except Exception:
                raised.append(sys.exc_info())
        faulthandler.cancel_dump_traceback_later()
        found = ["".join(traceback.format_exception(*each, limit=-6)) for each in raised]
        found += [each.message for each in qtlog.records[warned:] if not each.ignored]
        for fault in found:
            if fault not in faults:
                faults[fault] = trail = "\n".join(monkey.trail)
                print(f"\nSeed {SEED}, after\n{trail}\n{fault[:2500]}", flush=True)

    start = time.monotonic()
    stay = STEPS_ON_A_PANEL * (3 if is_long else 1)
    for step in range(STEPS):
        if step % stay == 0:
            attempt(monkey.move_on)
        attempt(monkey.step)
        if step % STEPS_ON_A_PANEL == STEPS_ON_A_PANEL - 1:
            attempt(monkey.settle)
            attempt(check_nothing_is_stale, user.window, tmp_path)
        if (step + 1) % SHORT == 0:
            attempt(monkey.settle)
            attempt(check_reopening, monkey)
            gc.collect()
            print(f"{step + 1} actions in {time.monotonic() - start:.0f} s", flush=True)
        if is_long and (step + 1) % (STEPS // 5) == 0:
            attempt(monkey.settle)
            held.append(held_when_empty(monkey))
            print(
                f"After {step + 1} actions: {held[-1]} (MB in use, MB resident, widgets, data sets)",
                sorted(monkey.reached),
                flush=True,
            )

    assert not faults, f"Seed {SEED}:\n" + "\n".join(f"{trail}\n{fault}" for fault, trail in faults.items())
    if is_long:
        assert set(monkey.worked) >= {each.key for each in PANELS}
        assert monkey.reached == {*ROLES, "source"}
        # By the middle every panel is built and every library is loaded.
        used, resident, widgets, datasets = np.subtract(held[-1], held[2])
        assert used <= MAX_GROWTH_MB
        assert resident <= MAX_DRIFT_MB
        assert widgets <= 0.1 * held[2][2]
        assert datasets <= 3
