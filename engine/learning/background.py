"""Hears Cancel during a library call that has no callback."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from engine.progress import Cancelled, Progress

Result = TypeVar("Result")

_SECONDS_BETWEEN_REPORTS = 0.05


def in_background(work: Callable[[Progress], Result], progress: Progress) -> Result:
    """Does the work on another thread, and reports for it. Cancel returns at once, and ends the work when
    that next reports.
    """
    share = 0.0
    is_wanted = True

    def report(done: float) -> None:
        nonlocal share
        if not is_wanted:
            raise Cancelled
        share = done

    progress(0)
    pool = ThreadPoolExecutor(1)
    try:
        future = pool.submit(work, report)
        while not wait([future], _SECONDS_BETWEEN_REPORTS).done:
            progress(share)
        return future.result()
    finally:
        is_wanted = False
        pool.shutdown(wait=False)
