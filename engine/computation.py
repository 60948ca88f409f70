"""A piece of work as a value, so that equal work is done once."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from engine.progress import Progress, no_progress

Result = TypeVar("Result", covariant=True)
QUICK_ROWS = 50_000
"""Up to here, a pass over the rows or a sort takes less than a frame."""


@dataclass(frozen=True)
class Computation(Generic[Result]):
    """A pure function, and the frozen inputs to call it with."""

    compute: Callable[[Any, Progress], Result]
    inputs: Hashable
    is_quick: bool = False
    """It fits in a frame, so it can follow a drag."""

    def run(self, progress: Progress = no_progress) -> Result:
        """Does the work, on the calling thread."""
        return self.compute(self.inputs, progress)


def has_few_rows(rows: int) -> bool:
    """Whether a pass over this many rows fits in a frame."""
    return rows <= QUICK_ROWS
