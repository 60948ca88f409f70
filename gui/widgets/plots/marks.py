"""Turns a chart's marks into pyqtgraph items, and keeps those that have not changed."""

from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from engine.charts import Area, Bars, Dots, Heat, Label, Line, Mark
from gui.theme import is_dark, pixels, qcolour, scaled
from gui.widgets.plots.drawing import pen

_SYMBOLS = {"circle": "o", "square": "s", "diamond": "d"}
_ANCHORS = {"above": (0.5, 1), "below": (0.5, 0), "left": (1, 0.5), "right": (0, 0.5)}


class _Scatter(pg.ScatterPlotItem):  # type: ignore[misc]
    def mouseClickEvent(self, event: object) -> None:
        """pyqtgraph would make an object of each dot, in a cycle through an array that is never collected."""


class MarkItems:
    """The items in a plot, by their marks' keys."""

    def __init__(self, view_box: pg.ViewBox, font: QFont) -> None:
        self._view_box = view_box
        self._font = font
        self._marks: Sequence[Mark] = ()
        self._items: dict[str, tuple[Mark, QGraphicsItem]] = {}

    def show(self, marks: Sequence[Mark]) -> None:
        """Shows these marks and no others."""
        if marks == self._marks:
            return
        self._marks = marks
        wanted = {mark.key: mark for mark in marks}
        for key, (mark, item) in list(self._items.items()):
            if wanted.get(key) is not mark:
                self._view_box.removeItem(item)
                del self._items[key]
        for layer, mark in enumerate(marks):
            if mark.key not in self._items:
                item = self._item(mark)
                self._view_box.addItem(item, ignoreBounds=True)
                self._items[mark.key] = mark, item
            self._items[mark.key][1].setZValue(layer)

    def _item(self, mark: Mark) -> QGraphicsItem:
        item: QGraphicsItem
        match mark:
            case Line():
                # A cosmetic pen ignores the zoom, but also the screen's scale.
                width = mark.width * self._view_box.getViewWidget().devicePixelRatioF()
                line_pen = pen(mark.ink, width, mark.dash, mark.opacity)
                line_pen.setCosmetic(True)
                item = pg.PlotCurveItem(mark.x, mark.y, pen=line_pen, antialias=True, skipFiniteCheck=True)
            case Dots():
                symbol = _SYMBOLS[mark.symbol]
                brush = qcolour(mark.ink)
                item = _Scatter(mark.x, mark.y, size=pixels(mark.size), symbol=symbol, pen=None, brush=brush)
            case Bars():
                widths = (mark.ends - mark.starts) * 0.92
                item = pg.BarGraphItem(
                    x0=mark.starts,
                    width=widths,
                    height=mark.heights,
                    pen=pg.mkPen(None),
                    brush=qcolour(mark.ink, mark.opacity),
                )
            case Area():
                area = QGraphicsPathItem(pg.arrayToQPath(mark.x, mark.y))
                area.setPen(pg.mkPen(None))
                area.setBrush(qcolour(mark.ink, mark.opacity))
                item = area
            case Heat():
                left, right, bottom, top = mark.extent
                image = pg.ImageItem(
                    mark.pixels(dark=is_dark())[::-1], axisOrder="row-major", levels=(0, 255)
                )
                image.setRect(QRectF(left, bottom, right - left, top - bottom))
                item = image
            case Label():
                label = pg.TextItem(mark.text, qcolour(mark.ink), anchor=_ANCHORS[mark.side])
                label.textItem.document().setDocumentMargin(3 if mark.side in ("left", "right") else 0)
                label.setFont(scaled(self._font, mark.size))
                label.setPos(mark.x, mark.y)
                item = label
        # Marks stand still during a drag, so each frame only copies their pixels.
        item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        return item
