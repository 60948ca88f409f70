"""How long work reports its progress, and how it is stopped."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Called with the share done, from 0 to 1. It cancels the work by raising `Cancelled`."""


class Cancelled(Exception):
    """The caller no longer wants the result."""


def no_progress(share: float) -> None:
    """The progress callback for work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """A callback for the step that takes the whole from `start` to `end`."""
    return lambda share: progress(start + (end - start) * share)
