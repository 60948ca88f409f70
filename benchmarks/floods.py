"""Mining at a count of 1: peak memory, and how long Cancel waits. python -m benchmarks.floods [FOLDER]"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from fractions import Fraction
from pathlib import Path

import numpy as np

from benchmarks.common import finish, judge
from benchmarks.peaks import peak_gigabytes
from benchmarks.shops import SHOPS, write_baskets
from engine.analyses.rules.analysis import ANALYSIS
from engine.analyses.rules.settings import MiningSettings, RuleSettings, RuleTab, SortKey
from engine.data.baskets.lines import BASKET, ITEM
from engine.data.options import ReadOptions
from engine.data.readers.reading import read_file
from engine.data.roles import Roles
from engine.project.data import Data
from engine.project.project import Project
from engine.refusal import accepted


def peak_memory(path: Path) -> None:
    """Of the whole command, printing every rule. A child's peak includes its parent's, so this runs first."""
    options = ["--lines", "--min-count=1", "--min-confidence=0", "--all", "--json"]
    start = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "main", "rules", str(path), *options], stdout=subprocess.DEVNULL
    )
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    judge(
        f"GB at the peak for {path.name}",
        peak_gigabytes(usage),
        f"{time.perf_counter() - start:.0f} s",
        most=2,
    )


def longest_wait(path: Path) -> None:
    """Cancel is heard at each report of progress. Processor time leaves out what a busy machine adds."""
    dataset = read_file(path, ReadOptions(lines=True))
    project = Project(Data(dataset, Roles(is_baskets=True, basket=BASKET, item=ITEM))).with_settings(
        MiningSettings(min_count=1, min_confidence=Fraction(0)),
        RuleSettings(tab=RuleTab.ITEMSETS, shows_all=True, sorted_by=SortKey.P),
    )
    moments = [time.thread_time()]
    found = accepted(ANALYSIS.result(project, lambda _: moments.append(time.thread_time()))).associations
    waits = np.diff([*moments, time.thread_time()])
    detail = (
        f"{waits.sum():.1f} s for {len(found.screened.rules):,} rules, up to {found.complete_up_to} items"
    )
    judge(f"seconds that Cancel can wait for {path.name}", float(waits.max()), detail, most=0.5)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help=", ".join(each.file for each in SHOPS))
    folder = parser.parse_args().folder
    with tempfile.TemporaryDirectory() as scratch:
        files = [path for each in SHOPS if (path := each.path(folder, Path(scratch))).exists()]
        for size in (20, 40, 1990):
            write_baskets(path := Path(scratch, f"one-basket-of-{size}.dat"), [list(range(size))])
            files.append(path)
        for measure in (peak_memory, longest_wait):
            for path in files:
                measure(path)
    finish()
