"""How soon Cancel stops each learner, wherever it falls: python -m benchmarks.training_cancel [ROWS]"""

import sys
import threading
import time
from contextlib import suppress
from itertools import pairwise

from benchmarks.common import finish, judge
from benchmarks.training import dataset_of, table_of
from engine.data.roles import Roles
from engine.learning.classification.learners import OFFERED, Learner
from engine.progress import Cancelled
from engine.project.data import Data
from engine.project.models.training import train
from engine.project.project import Project

WATCHED = 4.0
"""Seconds of CPU time for each million rows, which is well into the first fit."""


def cancel(project: Project, learner: Learner, after: float) -> tuple[float, float]:
    """In CPU time: the longest wait for a chance to cancel, and the work that goes on once it is taken."""
    times = [time.process_time()]

    def progress(share: float) -> None:
        times.append(time.process_time())
        if times[-1] > times[0] + after:
            raise Cancelled

    before = set(threading.enumerate())
    with suppress(Cancelled):
        train(project, [learner], progress)
    for thread in set(threading.enumerate()) - before:
        thread.join()
    return max(b - a for a, b in pairwise(times)), time.process_time() - times[-1]


if __name__ == "__main__":
    rows = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
    opened = Project(Data(dataset_of(table_of(rows)), roles=Roles("y", "1")))
    for each in OFFERED:
        wait, rest = cancel(opened, each, WATCHED * rows / 1e6)
        judge(f"{each.value} on {rows:,} rows, longest wait", wait, "seconds", most=0.5)
        judge(f"{each.value} on {rows:,} rows, work after Cancel", rest, "seconds", most=0.5)
    finish()
