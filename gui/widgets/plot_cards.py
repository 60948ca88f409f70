"""Paints a chart's cards: boxes whose text stays upright, and is cut to fit at any size or zoom."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter

from engine.charts import Card
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.drawing import pen

_PADDING = 2
_SIZES = (1, 0.9, 0.8, 0.72)


def paint_card(painter: QPainter, card: Card, box: QRectF) -> None:
    own_font, room = painter.font(), box.width() - 2 * _PADDING
    # Smaller type comes before cutting the text.
    for size in _SIZES:
        metrics = QFontMetricsF(scaled(own_font, size, bold=card.strong_line is not None))
        widest = max(map(metrics.horizontalAdvance, card.lines), default=0)
        if widest <= room and len(card.lines) * metrics.ascent() * 1.1 <= box.height():
            break
    if card.frame == "none":
        width = min(widest, room) + 2 * _PADDING
        backing = QRectF(box.center().x() - width / 2, box.top(), width, box.height())
        painter.fillRect(backing, qcolour(Tone.PAPER))
    else:
        is_selected = card.frame == "selected"
        painter.setPen(pen(Tone.TEXT, 2.2) if is_selected else pen(Tone.FAINT))
        for fill in (qcolour(Tone.PAPER), qcolour(card.ink, round(card.tint, 2))):
            painter.setBrush(fill)
            painter.drawRoundedRect(box, 3, 3)
    step = min(metrics.height(), box.height() / max(len(card.lines), 1))
    top = box.center().y() - step * len(card.lines) / 2
    painter.setPen(qcolour(Tone.MUTED if card.frame == "none" else Tone.TEXT))
    for place, line in enumerate(card.lines):
        painter.setFont(font := scaled(own_font, size, bold=place == card.strong_line))
        text = QFontMetricsF(font).elidedText(line, Qt.TextElideMode.ElideRight, room + 1)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(box.left(), top + place * step, box.width(), step), flags, text)
    painter.setFont(own_font)
