"""What a user did to a chart or a table. The analysis that drew it decides what that means."""

from collections.abc import Hashable
from dataclasses import dataclass

from engine.charts import Pointer


@dataclass(frozen=True)
class Drag:
    """A drag so far. It applies to the project as it stood when the drag began."""

    key: Hashable
    start: Pointer
    now: Pointer
    turns: bool = False
    """A line's handle is held by a grip."""


@dataclass(frozen=True)
class Nudge:
    """Arrow keys pressed on a handle, counted in steps."""

    key: Hashable
    right: int
    up: int


@dataclass(frozen=True)
class Click:
    """A click on a chart, away from its handles."""

    at: Pointer
    chart: str = ""
    """Its key, for a panel that has several."""


@dataclass(frozen=True)
class Switch:
    """A legend entry was hidden or shown."""

    key: Hashable


@dataclass(frozen=True)
class CellClick:
    """A click on a cell that has an action."""

    action: Hashable


@dataclass(frozen=True)
class CellEdit:
    """Text typed into a cell."""

    action: Hashable
    text: str


@dataclass(frozen=True)
class HeaderClick:
    """A click on a column's title."""

    text: str


Gesture = Drag | Nudge | Click | Switch | CellClick | CellEdit | HeaderClick
