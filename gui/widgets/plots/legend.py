"""A chart's legend, beside the plot so that it never covers the data."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QCheckBox, QFrame, QScrollArea, QStyle, QStyleOptionButton, QVBoxLayout, QWidget

from engine.charts import LegendEntry
from engine.palette import Tone
from gui.theme import qcolour
from gui.widgets.plots.drawing import DASHES, draw_symbol, pen
from gui.widgets.text import tooltip

_BOX_WIDTH = 21
_GLYPH_WIDTH = 24
_ROW_GAP = 7


class LegendRow(QCheckBox):
    """One entry, which is a tick box if it can be switched."""

    def __init__(self, entry: LegendEntry) -> None:
        super().__init__()
        self.setFixedHeight(self.fontMetrics().height() + _ROW_GAP)
        self.entry = entry
        self.show_entry(entry)

    def show_entry(self, entry: LegendEntry) -> None:
        """Shows an entry."""
        self.entry = entry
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
        with QPainter(self) as painter:
            if entry.switch:
                option = QStyleOptionButton()
                self.initStyleOption(option)
                option.rect = QRect(1, int(middle) - 7, 14, 14)
                self.style().drawPrimitive(
                    QStyle.PrimitiveElement.PE_IndicatorCheckBox, option, painter, self
                )
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if entry.glyph in DASHES:
                painter.setPen(pen(entry.ink, 2, entry.glyph))
                painter.drawLine(QPointF(_BOX_WIDTH + 1, middle), QPointF(_BOX_WIDTH + 17, middle))
            elif entry.glyph in ("bar", "shade"):
                fill = qcolour(entry.ink, 1 if entry.glyph == "bar" else 0.3)
                painter.fillRect(QRectF(_BOX_WIDTH, middle - 4, 18, 8), fill)
            else:
                symbol = entry.glyph.removeprefix("hollow ")
                draw_symbol(
                    painter, QPointF(_BOX_WIDTH + 9, middle), symbol, 12, entry.ink, symbol != entry.glyph
                )
            room = self.rect().adjusted(_BOX_WIDTH + _GLYPH_WIDTH, 0, -2, 0)
            painter.setPen(qcolour(Tone.MUTED))
            painter.drawText(room, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, entry.detail)
            left = room.width() - metrics.horizontalAdvance(entry.detail) - 6 * bool(entry.detail)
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
        self._column.addStretch()
        self.setWidget(sheet)

    def height_for(self, rows: int) -> int:
        """The height of some rows, in pixels."""
        return rows * (self.fontMetrics().height() + _ROW_GAP)

    def show_entries(self, entries: Sequence[LegendEntry]) -> None:
        """Shows the entries, in the rows that are there where it can."""
        while len(self.rows) > len(entries):
            row = self.rows.pop()
            row.hide()
            self._column.removeWidget(row)
            row.deleteLater()
        for row, entry in zip(self.rows, entries, strict=False):
            if row.entry != entry:
                row.show_entry(entry)
        for entry in entries[len(self.rows) :]:
            row = LegendRow(entry)
            row.clicked.connect(self._report)
            self._column.insertWidget(len(self.rows), row)
            self.setTabOrder(next((each for each in self.rows[::-1] if each.entry.switch), self._plot), row)
            self.rows.append(row)

    def _report(self) -> None:
        if isinstance(row := self.sender(), LegendRow):
            self.switched.emit(row.entry.switch)
