"""A chart's legend, beside the plot so that it never covers the data."""

import re
from collections.abc import Hashable, Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QMenu,
    QPushButton,
    QScrollArea,
    QStyle,
    QStyleOptionButton,
    QVBoxLayout,
    QWidget,
)

from engine.charts import LegendEntry
from engine.palette import Tone
from gui.theme import pixels, qcolour
from gui.widgets.plots.drawing import DASHES, draw_symbol, pen
from gui.widgets.text import menu_text, tooltip

_BOX_WIDTH = 21
_GLYPH_WIDTH = 24
_ROW_GAP = 7


class LegendRow(QCheckBox):
    """One entry, which is a tick box if it can be switched."""

    def __init__(self, entry: LegendEntry) -> None:
        super().__init__()
        self.setFixedHeight(self.fontMetrics().height() + _ROW_GAP)
        self.has_room_for_box = True
        self.show_entry(entry)

    def show_entry(self, entry: LegendEntry) -> None:
        """Shows an entry."""
        self.entry = entry
        self.text_width = self.fontMetrics().horizontalAdvance(
            re.sub(r"\d", "0", f"{entry.text} 00 {entry.detail}")
        )
        self.setChecked(entry.shown)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if entry.switch else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName(f"{entry.text} {entry.detail}".strip())
        self.setToolTip(tooltip(self.accessibleName()))
        self.update()

    def hitButton(self, position: object) -> bool:
        return bool(self.entry.switch)

    def paintEvent(self, event: QPaintEvent) -> None:
        entry = self.entry
        middle = self.height() / 2
        metrics = self.fontMetrics()
        box = _BOX_WIDTH if self.has_room_for_box else 0
        with QPainter(self) as painter:
            if entry.switch:
                option = QStyleOptionButton()
                self.initStyleOption(option)
                option.rect = QRect(1, int(middle) - 7, 14, 14)
                self.style().drawPrimitive(
                    QStyle.PrimitiveElement.PE_IndicatorCheckBox, option, painter, self
                )
            _paint_glyph(painter, entry, QPointF(box + pixels(9), middle))
            room = self.rect().adjusted(box + round(pixels(_GLYPH_WIDTH)), 0, -2, 0)
            painter.setPen(qcolour(Tone.MUTED))
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, entry.detail)
            left = room.width() - metrics.horizontalAdvance(entry.detail) - (6 if entry.detail else 0)
            painter.setPen(qcolour(Tone.TEXT if entry.shown else Tone.MUTED))
            text = metrics.elidedText(entry.text, Qt.TextElideMode.ElideMiddle, left)
            painter.drawText(room, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, text)


class Legend(QScrollArea):
    """The list of entries."""

    switched = Signal(object)

    def __init__(self, parent: QWidget, plot: QWidget) -> None:
        super().__init__(parent)
        self._plot = plot
        self.rows: list[LegendRow] = []
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidgetResizable(True)
        self.setBackgroundRole(parent.backgroundRole())
        sheet = QWidget()
        self._column = QVBoxLayout(sheet)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        self.overlays = QPushButton("Overlays", flat=True)
        self.overlays.hide()
        self.overlays.setToolTip("What else the plot draws, and what it can.")
        self._overlay_entries: list[LegendEntry] = []
        self._menu = QMenu(self.overlays)
        self._menu.aboutToShow.connect(self._list_overlays)
        self.overlays.setMenu(self._menu)
        self._column.addWidget(self.overlays, alignment=Qt.AlignmentFlag.AlignLeft)
        self._column.addStretch()
        self.setWidget(sheet)

    @property
    def is_empty(self) -> bool:
        return not self.rows and not self._overlay_entries

    @property
    def wanted_width(self) -> int:
        """In pixels, with room for a number that grows during a drag."""
        text = max((row.text_width for row in self.rows), default=0)
        box = _BOX_WIDTH if any(row.entry.switch for row in self.rows) else 0
        button = self.overlays.sizeHint().width() if self._overlay_entries else 0
        return 0 if self.is_empty else max(text + box + round(pixels(_GLYPH_WIDTH)) + 8, button)

    def height_for(self, rows: int) -> int:
        """The height of some rows, in pixels."""
        return rows * (self.fontMetrics().height() + _ROW_GAP)

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        """Shows the entries, in the rows that are there where it can. Overlays go to the menu."""
        self._overlay_entries = [each for each in entries if each.is_overlay]
        self.overlays.setVisible(bool(self._overlay_entries))
        listed = [each for each in entries if not each.is_overlay]
        while len(self.rows) > len(listed):
            row = self.rows.pop()
            row.hide()
            self._column.removeWidget(row)
            row.deleteLater()
        for row, entry in zip(self.rows, listed, strict=False):
            if row.entry != entry:
                row.show_entry(entry)
        for entry in listed[len(self.rows) :]:
            row = LegendRow(entry)
            row.clicked.connect(self._report)
            self._column.insertWidget(len(self.rows), row)
            self.setTabOrder(next((each for each in self.rows[::-1] if each.entry.switch), self._plot), row)
            self.rows.append(row)
        has_boxes = any(each.switch for each in listed)
        for row in self.rows:
            row.has_room_for_box = has_boxes

    def _list_overlays(self) -> None:
        self._menu.clear()
        for entry in self._overlay_entries:
            action = self._menu.addAction(menu_text(f"{entry.text}  {entry.detail}".strip()))
            action.setCheckable(True)
            action.setChecked(entry.shown)
            action.setEnabled(bool(entry.switch))
            action.triggered.connect(partial(self._switch, entry.switch))

    def _switch(self, key: Hashable, *_: object) -> None:
        self.switched.emit(key)

    def _report(self) -> None:
        if isinstance(row := self.sender(), LegendRow):
            self.switched.emit(row.entry.switch)


def _paint_glyph(painter: QPainter, entry: LegendEntry, centre: QPointF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    across = QPointF(pixels(8), 0)
    if entry.glyph in DASHES:
        painter.setPen(pen(entry.ink, 2, entry.glyph))
        painter.drawLine(centre - across, centre + across)
    elif entry.glyph in ("bar", "shade"):
        corner = across + QPointF(0, pixels(4))
        fill = qcolour(entry.ink, 1 if entry.glyph == "bar" else 0.3)
        painter.fillRect(QRectF(centre - corner, centre + corner), fill)
    else:
        symbol = entry.glyph.removeprefix("hollow ")
        draw_symbol(painter, centre, symbol, 12, entry.ink, symbol != entry.glyph)
