"""Draws a chart's marks and handles on matplotlib's axes. `em` is the font size, which all sizes follow."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Rectangle
from matplotlib.transforms import Bbox

from engine.charts import (
    Area,
    Bars,
    Card,
    Dots,
    Handle,
    Heat,
    Label,
    LegendEntry,
    Line,
    LineHandle,
    Mark,
    PointHandle,
    RegionHandle,
    Viewport,
    VLineHandle,
)
from engine.export.fonts import printable
from engine.export.lettering import elided, text_width
from engine.palette import Tone, colour

_MARKERS = {"circle": "o", "square": "s", "diamond": "D"}
_LABEL_SIDES = {
    "above": ((0, 2), "center", "bottom"),
    "below": ((0, -2), "center", "top"),
    "left": ((-2, 0), "right", "center"),
    "right": ((2, 0), "left", "center"),
}
_EMS_PER_PIXEL = 1 / 12
_MAX_VECTOR_DOTS = 5000
"""More are drawn as an image, or the file would be too slow to open."""
_CARD_TYPE = (0.92, 0.85, 0.78, 0.7, 0.62)


def draw_mark(axes: Axes, mark: Mark, layer: float, em: float) -> None:
    """Draws a mark. Higher layers lie on top."""
    style: dict[str, Any] = {"color": colour(mark.ink), "zorder": layer}
    pixel = _EMS_PER_PIXEL * em
    match mark:
        case Line():
            width = mark.width * pixel
            style["solid_capstyle"] = "round"
            axes.plot(mark.x, mark.y, linewidth=width, linestyle=mark.dash, alpha=mark.opacity, **style)
        case Dots():
            size = mark.size * pixel * (0.8 if mark.symbol == "diamond" else 1)
            style["rasterized"] = len(mark.x) > _MAX_VECTOR_DOTS
            axes.plot(mark.x, mark.y, _MARKERS[mark.symbol], markersize=size, markeredgewidth=0, **style)
        case Bars():
            gaps = (mark.ends - mark.starts) * 0.04
            corners = [
                [(start, 0), (start, height), (end, height), (end, 0)]
                for start, end, height in zip(mark.starts + gaps, mark.ends - gaps, mark.heights, strict=True)
            ]
            bars = PolyCollection(corners, linewidth=0, alpha=mark.opacity, **style)
            axes.add_collection(bars, autolim=False)
        case Area():
            axes.fill(mark.x, mark.y, alpha=mark.opacity, linewidth=0, **style)
        case Heat():
            # With no interpolation at all, a viewer would blur the cells.
            axes.imshow(
                mark.pixels(), extent=mark.extent, aspect="auto", interpolation="nearest", zorder=layer
            )
        case Label():
            offset, across, up = _LABEL_SIDES[mark.side]
            axes.annotate(
                printable(mark.text),
                (mark.x, mark.y),
                offset,
                textcoords="offset points",
                ha=across,
                va=up,
                size=0.85 * em,
                **style,
            )


def draw_handle(axes: Axes, handle: Handle, visible: Viewport, em: float) -> None:
    """Draws a handle, without its grips. Cards wait for `draw_cards`."""
    ink = colour(handle.ink)
    line: dict[str, Any] = {"color": ink, "linewidth": 0.12 * em, "zorder": 3}
    match handle:
        case PointHandle():
            _draw_point_handle(axes, handle, em)
        case VLineHandle():
            if handle.shades:
                edge = visible.x[handle.shades == "right"]
                axes.axvspan(handle.x, edge, color=ink, alpha=0.06, linewidth=0, zorder=0.8)
            axes.axvline(handle.x, **line)
        case RegionHandle():
            axes.axvspan(handle.x, handle.end, color=ink, alpha=0.16, linewidth=0, zorder=0.8)
        case LineHandle():
            second = (handle.x + handle.dx, handle.y + handle.dy)
            axes.axline((handle.x, handle.y), second, linestyle=handle.dash, **line)


def _draw_point_handle(axes: Axes, point: PointHandle, em: float) -> None:
    ink = colour(point.ink)
    size = point.size * _EMS_PER_PIXEL * em * (1 if point.text else 0.9)
    for x, y in point.whiskers:
        axes.plot(x, y, color=ink, linewidth=0.15 * em, zorder=3.5)
    axes.plot(point.x, point.y, zorder=4, **_symbol_style(point.symbol, ink, point.hollow, size))
    if point.text:
        axes.annotate(
            printable(point.text),
            (point.x, point.y),
            color=ink if point.hollow else colour(Tone.PAPER),
            size=min(0.85 * em, 0.65 * size),
            ha="center",
            va="center_baseline",
            zorder=5,
        )


def draw_cards(axes: Axes, cards: Sequence[Card], em: float) -> None:
    """On axes that have their final size. Smaller type comes before cutting, as it does on screen."""
    for count, group in groupby(cards, key=lambda card: len(card.lines)):
        boxes = [
            (card, Bbox([[card.x, card.y], [card.end_x, card.end_y]]).transformed(axes.transData))
            for card in group
        ]
        largest = min(
            min((abs(box.width) - 2) / max(_widest_line(card), 1), abs(box.height) / max(1.1 * count, 1))
            for card, box in boxes
        )
        size = em * next((each for each in _CARD_TYPE if each * em <= largest), _CARD_TYPE[-1])
        for card, box in boxes:
            _draw_card(axes, card, box, size)


def _widest_line(card: Card) -> float:
    """In font sizes."""
    lines = enumerate(map(printable, card.lines))
    return max((text_width(line, 1, bold=place == card.strong_line) for place, line in lines), default=0)


def _draw_card(axes: Axes, card: Card, box: Bbox, size: float) -> None:
    width = card.end_x - card.x
    height = card.end_y - card.y
    if card.frame != "none":
        is_selected = card.frame == "selected"
        for fill, opacity in ((Tone.PAPER, 1), (card.ink, card.tint)):
            patch = Rectangle((card.x, card.y), width, height, facecolor=(colour(fill), opacity), zorder=4)
            patch.set(
                edgecolor=colour(Tone.TEXT if is_selected else Tone.FAINT),
                linewidth=size * (0.2 if is_selected else 0.08),
            )
            axes.add_patch(patch)
    step = height * min(1.25 * size / abs(box.height or 1), 1 / max(len(card.lines), 1))
    for place, line in enumerate(card.lines):
        is_strong = place == card.strong_line
        axes.text(
            card.x + width / 2,
            card.y + height / 2 + step * ((len(card.lines) - 1) / 2 - place),
            elided(printable(line), size, abs(box.width) - 1, bold=is_strong),
            size=size,
            weight="bold" if is_strong else "normal",
            color=colour(Tone.MUTED if card.frame == "none" else Tone.TEXT),
            ha="center",
            va="center_baseline",
            zorder=5,
            clip_on=True,
            bbox={"facecolor": "white", "linewidth": 0, "pad": 0.5} if card.frame == "none" else None,
        )


def _symbol_style(symbol: str, ink: str, hollow: bool, size: float) -> dict[str, Any]:
    return {
        "marker": _MARKERS[symbol],
        "linestyle": "none",
        "markersize": size * (0.8 if symbol == "diamond" else 1),
        "markerfacecolor": "white" if hollow else ink,
        "markeredgecolor": ink if hollow else "white",
        "markeredgewidth": size * (0.15 if hollow else 0.1),
    }


def legend_key(entry: LegendEntry, em: float) -> Artist:
    """What stands before an entry's text."""
    ink = colour(entry.ink)
    symbol = entry.glyph.removeprefix("hollow ")
    if symbol in _MARKERS:
        return Line2D([], [], **_symbol_style(symbol, ink, symbol != entry.glyph, 0.85 * em))
    if entry.glyph in ("bar", "shade"):
        return Patch(color=ink, linewidth=0, alpha=1 if entry.glyph == "bar" else 0.25)
    style: dict[str, Any] = {"linestyle": entry.glyph}
    return Line2D([], [], color=ink, linewidth=2 * _EMS_PER_PIXEL * em, **style)
