"""A file that reports its progress as it is read, so that a library with no callback can be cancelled."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from engine.progress import Cancelled, Progress

_BLOCK = 2**16


class _ReportingFile(io.FileIO):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(path)
        self._size = max(1, path.stat().st_size)
        self._progress = progress
        self.stop: BaseException | None = None

    def readinto(self, buffer: Any) -> int | None:
        """A callback from C cannot raise, so the file just ends early."""
        try:
            self._progress(min(1, self.tell() / self._size))
        except (Cancelled, KeyboardInterrupt) as stop:
            self.stop = stop
        return 0 if self.stop else super().readinto(memoryview(buffer)[:_BLOCK])


@contextmanager
def reporting(path: Path, progress: Progress) -> Iterator[IO[bytes]]:
    """Opens a file for reading. Cancel takes the place of whatever error it causes."""
    raw = _ReportingFile(path, progress)
    try:
        with io.BufferedReader(raw, _BLOCK) as file:
            yield file
    finally:
        if raw.stop:
            raise raw.stop
