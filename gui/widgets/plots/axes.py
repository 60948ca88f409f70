"""A plot's grid, ticks and titles. pyqtgraph's own axes would read a column's name as HTML."""

from PySide6.QtCore import QMargins, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetrics, QPainter

from engine.charts import Axis, Chart
from engine.formatting import truncate
from engine.palette import Tone
from engine.ticks import ticks_of
from gui.theme import qcolour
from gui.widgets.plots.drawing import pen
from gui.widgets.plots.handles import Screen

_GAP = 5
_MAX_MEASURED = 100


def surround(metrics: QFontMetrics, up: Axis | None) -> QMargins:
    """The room around the plot's box, with any names up its side."""
    line = metrics.height()
    names = [truncate(name, up.name_length) for name in up.names[:_MAX_MEASURED]] if up else []
    widest = max(map(metrics.horizontalAdvance, ("000,000", *names)))
    return QMargins(line + widest + _GAP, 12, 16, 2 * line + _GAP + 2)


def paint_axes(painter: QPainter, chart: Chart, screen: Screen, whole: QRectF) -> None:
    """Paints the grid, the ticks and both titles."""
    box = screen.box
    metrics = painter.fontMetrics()
    line = metrics.height()
    across = ticks_of(chart.x, *screen.visible.x, max(2, int(box.width() / (3.2 * line))))
    while len(across) > 2 and sum(metrics.horizontalAdvance(text) + line for _, text in across) > box.width():
        across = across[::2]
    lines_apart = 0.9 if chart.y.names else 2.2 if chart.aspect or box.height() > 9 * line else 1.2
    up = ticks_of(chart.y, *screen.visible.y, max(3, int(box.height() / (lines_apart * line))))
    for value, text in across:
        x = round(screen.pixel(value, 0).x())
        painter.setPen(pen(Tone.GRID))
        painter.drawLine(QPointF(x, box.top()), QPointF(x, box.bottom()))
        painter.setPen(qcolour(Tone.MUTED))
        painter.drawText(QRectF(x - 100, box.bottom() + 3, 200, line), Qt.AlignmentFlag.AlignCenter, text)
    for value, text in up:
        y = round(screen.pixel(0, value).y())
        painter.setPen(pen(Tone.GRID))
        painter.drawLine(QPointF(box.left(), y), QPointF(box.right(), y))
        painter.setPen(qcolour(Tone.MUTED))
        painter.drawText(QRectF(0, y - line / 2, box.left() - _GAP, line), Qt.AlignmentFlag.AlignRight, text)
    painter.setPen(pen(Tone.FAINT))
    painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])

    def title(text: str, centre: QPointF, room: float, angle: int) -> None:
        painter.save()
        painter.translate(centre)
        painter.rotate(angle)
        shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, int(room))
        painter.drawText(QRectF(-room / 2, -line / 2, room, line), Qt.AlignmentFlag.AlignCenter, shown)
        painter.restore()

    painter.setPen(qcolour(Tone.TEXT))
    widest = max((metrics.horizontalAdvance(text) for _, text in up), default=0)
    title(
        chart.x.label,
        QPointF(
            _centre(box.center().x(), whole.width(), chart.x.label, metrics), whole.height() - line / 2 - 1
        ),
        whole.width(),
        0,
    )
    left = max(line / 2, box.left() - widest - 2 * _GAP - line / 2)
    title(
        chart.y.label,
        QPointF(left, _centre(box.center().y(), whole.height(), chart.y.label, metrics)),
        whole.height(),
        -90,
    )


def _centre(wanted: float, room: float, text: str, metrics: QFontMetrics) -> float:
    """The middle of the box, or as near to it as lets the whole title show."""
    half = min(metrics.horizontalAdvance(text), room) / 2
    return min(max(wanted, half), room - half)
