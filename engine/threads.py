"""Work on all cores. NumPy and Arrow let go of the interpreter's lock, so threads suffice."""

import os
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, TypeVar

from engine.progress import Progress, no_progress

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = min(os.cpu_count() or 1, 8)


class _Blas:
    """Its own threads would compete with ours, and spin while they wait. The limit is the whole process's."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limits = ExitStack()

    @cached_property
    def _libraries(self) -> Any:
        from threadpoolctl import ThreadpoolController

        return ThreadpoolController().select(user_api="blas")

    @contextmanager
    def on_one_thread(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._limits.enter_context(self._libraries.limit(limits=1))
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._limits.close()


BLAS = _Blas()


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
    with BLAS.on_one_thread():
        try:
            for result in pool.map(work, items):
                results.append(result)
                progress(len(results) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results
