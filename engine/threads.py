"""Work on all cores. NumPy and Arrow let go of the interpreter's lock, so threads suffice."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from engine.progress import Progress, no_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 8)


def in_parallel(
    work: Callable[[Item], Result], items: Iterable[Item], progress: Progress = no_progress
) -> list[Result]:
    """The result for each item, in order. After an error or Cancel, no further item is begun.

    >>> in_parallel(abs, [-1, 2, -3])
    [1, 2, 3]
    """
    items = list(items)
    progress(0)
    if len(items) < 2:
        return [work(each) for each in items]
    results = []
    pool = ThreadPoolExecutor(CORES)
    try:
        for result in pool.map(work, items):
            results.append(result)
            progress(len(results) / len(items))
    finally:
        pool.shutdown(cancel_futures=True)
    return results
