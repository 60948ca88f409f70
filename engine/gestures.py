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
    """A lever is held by a grip."""


@dataclass(frozen=True)
class Nudge:
    key: Hashable
    right: int
    up: int


@dataclass(frozen=True)
class Click:
    at: Pointer
    chart: str = ""
    """Its key, for a panel that has several."""


@dataclass(frozen=True)
class Switch:
    """A legend entry was hidden or shown."""

    key: Hashable


@dataclass(frozen=True)
class CellClick:
    action: Hashable


@dataclass(frozen=True)
class CellEdit:
    action: Hashable
    text: str


@dataclass(frozen=True)
class HeaderClick:
    text: str


Gesture = Drag | Nudge | Click | Switch | CellClick | CellEdit | HeaderClick
