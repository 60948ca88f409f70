"""A plot, described once. The window and the exported figures both draw from this."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from enum import Enum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats
from engine.formatting import format_number, percent
from engine.palette import Ink, colour

Dash = Literal["solid", "dashed", "dotted"]
Symbol = Literal["circle", "square", "diamond"]
Glyph = Dash | Symbol | Literal["bar", "shade", "hollow circle", "hollow square", "hollow diamond"]


class Scale(Enum):
    """How an axis writes its values."""

    NUMBER = "number"
    COUNT = "count"
    SHARE = "share"
    """Shown as a percentage, without its sign, so that bars can hang below the axis."""
    LOG_SHARE = "log share"
    """Places are the logarithms of shares."""
    LOG = "log"
    """Places are the logarithms of the values, to base 10."""
    LOGIT = "logit"
    """Places are the logarithms of the values' odds, to base 10."""

    def place_of(self, values: Floats | float) -> Floats:
        """Where values are drawn. One beyond the scale's reach is infinitely far."""
        own = np.asarray(values, dtype=np.float64)
        with np.errstate(divide="ignore"):
            if self is Scale.LOGIT:
                own = np.clip(own, 0, 1)
                own = own / (1 - own)
            return own if self.is_linear else np.log10(np.maximum(own, 0))

    def value_at(self, places: Floats | float) -> Floats:
        """The values that are drawn at places.

        >>> float(Scale.LOGIT.value_at(Scale.LOGIT.place_of(0.2)).round(12))
        0.2
        """
        own = np.asarray(places, dtype=np.float64)
        if self.is_linear:
            return own
        powers: Floats = 10.0 ** np.clip(own, -300, 300)
        return powers / (1 + powers) if self is Scale.LOGIT else powers

    @property
    def is_linear(self) -> bool:
        return self not in (Scale.LOG_SHARE, Scale.LOG, Scale.LOGIT)


@dataclass(frozen=True)
class Axis:
    """An axis: its label, its range and its scale."""

    label: str
    low: float
    high: float
    scale: Scale = Scale.NUMBER
    padding: float = 0.055
    zooms: bool = True
    names: tuple[str, ...] = ()
    """Of the steps from 0 up, in place of numbers."""
    name_length: int = 9
    """A longer name is cut. The plot makes room for those up its side."""

    @property
    def limits(self) -> tuple[float, float]:
        margin = (self.high - self.low) * self.padding
        return self.low - margin, self.high + margin

    def reading(self, value: float) -> str:
        """A value on this axis, as a read-out gives it."""
        if self.scale in (Scale.LOG, Scale.LOGIT):
            value = self.value_at(value)
        return percent(value) if self.scale is Scale.SHARE else format_number(value)

    def value_at(self, place: float) -> float:
        """The value that is drawn at a place."""
        return float(self.scale.value_at(place))


@dataclass(frozen=True)
class Viewport:
    """The visible part of a zoomed chart."""

    x: tuple[float, float]
    y: tuple[float, float]


@dataclass(frozen=True)
class Pointer:
    """A place on a chart, and how large a pixel is there."""

    x: float
    y: float
    x_per_pixel: float
    y_per_pixel: float
    viewport: Viewport | None = None


# Marks are compared by identity: a widget redraws only those that are new objects.


@dataclass(frozen=True, eq=False)
class Line:
    """Points joined in order."""

    key: str
    x: Floats
    y: Floats
    ink: Ink
    width: float = 2
    dash: Dash = "solid"
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Bars:
    """Upright bars, each over a stretch of x."""

    key: str
    starts: Floats
    ends: Floats
    heights: Floats
    ink: Ink
    opacity: float = 1


@dataclass(frozen=True, eq=False)
class Dots:
    """Points, each drawn as a symbol."""

    key: str
    x: Floats
    y: Floats
    ink: Ink
    size: float = 5
    symbol: Symbol = "circle"


@dataclass(frozen=True, eq=False)
class Label:
    """Text beside a point."""

    key: str
    x: float
    y: float
    text: str
    ink: Ink
    side: Literal["above", "below", "left", "right"]
    size: float = 0.8
    """On screen, as a multiple of the usual size of text."""


@dataclass(frozen=True, eq=False)
class Area:
    """A filled outline."""

    key: str
    x: Floats
    y: Floats
    ink: Ink
    opacity: float


@dataclass(frozen=True, eq=False)
class Heat:
    """A grid of cells, with the first row on top. Values run from −1 to 1."""

    key: str
    values: Floats
    ink: Ink
    negative_ink: Ink
    corners: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top. None makes each cell 1 by 1, from the origin."""

    @property
    def extent(self) -> tuple[float, float, float, float]:
        return self.corners or (0, self.values.shape[1], 0, self.values.shape[0])

    def pixels(self, *, dark: bool = False) -> NDArray[np.uint8]:
        """Red, green, blue and opacity."""
        inks = [list(bytes.fromhex(colour(ink, dark=dark)[1:])) for ink in (self.ink, self.negative_ink)]
        shades = np.array(inks)[(self.values < 0).astype(int)]
        return np.dstack((shades, 255 * np.minimum(np.abs(self.values), 1) ** 0.7)).astype(np.uint8)


Mark = Line | Bars | Dots | Label | Area | Heat


@dataclass(frozen=True)
class PointHandle:
    """A point that can be dragged, unless it has no hint."""

    key: Hashable
    name: str
    hint: str
    x: float
    y: float
    ink: Ink
    symbol: Symbol = "circle"
    hollow: bool = False
    size: float = 13
    text: str = ""
    """One or two characters, written on it."""
    x_interval: tuple[float, float] | None = None
    y_interval: tuple[float, float] | None = None
    """Either is drawn as a line through it."""

    @property
    def whiskers(self) -> list[tuple[tuple[float, float], tuple[float, float]]]:
        """The x and the y of the two ends of each interval."""
        across = [(self.x_interval, (self.y, self.y))] if self.x_interval else []
        return [*across, ((self.x, self.x), self.y_interval)] if self.y_interval else across


@dataclass(frozen=True)
class VLineHandle:
    """An upright line that can be dragged."""

    key: Hashable
    name: str
    hint: str
    x: float
    ink: Ink
    shades: Literal["left", "right"] | None = None


@dataclass(frozen=True)
class RegionHandle:
    """An upright strip that follows a drag, but cannot be dragged itself."""

    key: Hashable
    x: float
    end: float
    ink: Ink
    name: str = ""
    hint: str = ""


@dataclass(frozen=True)
class LineHandle:
    """An endless line through a point. It slides, and turns by its grips if it has a hint for that."""

    key: Hashable
    name: str
    hint: str
    x: float
    y: float
    dx: float
    dy: float
    ink: Ink
    dash: Dash = "solid"
    turn_hint: str = ""


@dataclass(frozen=True)
class Card:
    """A box of text, from its lower left corner to its upper right. The text is cut to fit."""

    key: Hashable
    x: float
    y: float
    end_x: float
    end_y: float
    lines: tuple[str, ...]
    ink: Ink
    tint: float = 0
    """How strongly the ink fills it."""
    frame: Literal["none", "plain", "selected"] = "plain"
    strong_line: int | None = None
    name: str = ""
    hint: str = ""
    largest: float = 1
    """On screen its text grows with the room, up to this multiple of the usual size."""

    def holds(self, pointer: Pointer) -> bool:
        """Whether the pointer is inside it."""
        return self.x <= pointer.x <= self.end_x and self.y <= pointer.y <= self.end_y


Handle = PointHandle | VLineHandle | LineHandle | RegionHandle | Card


@dataclass(frozen=True)
class LegendEntry:
    """A line of the legend. With a `switch` it can be ticked."""

    text: str
    ink: Ink
    glyph: Glyph
    detail: str = ""
    switch: Hashable = None
    """The key that hides and shows it, if it can be hidden."""
    shown: bool = True
    is_overlay: bool = False
    """On screen it is switched in a menu, and takes no line of the legend."""


@dataclass(frozen=True)
class Readout:
    """What stands under a plot while the pointer is over it."""

    text: str
    spot: PointHandle | None = None
    is_clickable: bool = False


@dataclass(frozen=True, eq=False)
class Chart:
    """A plot: its axes, the marks that it draws, and the handles that can be dragged."""

    key: str
    title: str
    x: Axis
    y: Axis
    marks: tuple[Mark, ...]
    handles: tuple[Handle, ...] = ()
    """Drawn over the marks, in this order."""
    legend: tuple[LegendEntry, ...] = ()
    aspect: float | None = None
    """The plot's height over its width, if that is fixed."""
    hint: str = ""
    zoomed: Callable[[Viewport], "Chart"] | None = None
    """The same chart, with the detail that a closer view needs."""
    readout: Callable[[Pointer], Readout] | None = None
    has_axes: bool = True
    tallest: float | None = None
    """In lines of text, for a drawing that is made of text."""
    caption: str = ""
    """A sentence on what it shows, for a reader of the report."""

    def seen_through(self, viewport: Viewport | None) -> "Chart":
        """The chart for a zoomed view, which may hold more detail."""
        return self.zoomed(viewport) if viewport and self.zoomed else self

    def ranges(self, viewport: Viewport | None) -> Viewport:
        """What is visible: the zoom, on the axes that follow it."""
        return Viewport(
            viewport.x if viewport and self.x.zooms else self.x.limits,
            viewport.y if viewport and self.y.zooms else self.y.limits,
        )
