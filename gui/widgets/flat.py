"""Quieter headers and tabs. A style sheet would keep its old colours when the theme changes."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTabBar, QWidget

from engine.palette import Tone
from gui.theme import qcolour

PADDING = 6


class FlatHeader(QHeaderView):
    """A table's header, drawn without bevels."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.lines = 1
        self.padding = PADDING

    def sizeHint(self) -> QSize:
        return QSize(0, self.lines * self.fontMetrics().height() + 8)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), qcolour(Tone.PAPER))
            painter.setPen(qcolour(Tone.FAINT))
            painter.drawLine(0, self.height() - 1, self.width(), self.height() - 1)
            painter.setPen(qcolour(Tone.MUTED))
            last = self.logicalIndexAt(self.width() - 1)
            for section in range(max(self.logicalIndexAt(0), 0), self.count() if last < 0 else last + 1):
                if not self.isSectionHidden(section):
                    self._paint_title(painter, section)

    def _paint_title(self, painter: QPainter, section: int) -> None:
        room = QRect(
            self.sectionViewportPosition(section) + self.padding,
            0,
            self.sectionSize(section) - 2 * self.padding,
            self.height() - 1,
        )
        text, alignment = (
            self.model().headerData(section, self.orientation(), role)
            for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole)
        )
        is_sorted = self.isSortIndicatorShown() and self.sortIndicatorSection() == section
        arrow = (
            (" ▴" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ▾") if is_sorted else ""
        )
        metrics = self.fontMetrics()
        width = room.width() - metrics.horizontalAdvance(arrow)
        lines = [metrics.elidedText(line, Qt.TextElideMode.ElideRight, width) for line in self.lines_of(text)]
        painter.drawText(room, alignment, "\n".join(lines) + arrow)

    def lines_of(self, title: str) -> list[str]:
        """A title of two lines breaks before its `vs`."""
        first, joint, rest = title.partition(" vs ")
        return [first, f"vs {rest}"] if self.lines > 1 and joint else [title]


class ChoiceTabs(QTabBar):
    """Tabs for (text, value) pairs, which report the user's choice but never the program's own."""

    chosen = Signal(object)

    def __init__(self, name: str, options: Sequence[tuple[str, object]]) -> None:
        super().__init__(drawBase=False, expanding=False)
        self._values = [value for _, value in options]
        self.setAccessibleName(name)
        for text, _ in options:
            self.addTab(text)
        self.currentChanged.connect(self._report)

    def show_choice(self, value: object) -> None:
        """Shows a value's tab, without reporting it."""
        with QSignalBlocker(self):
            self.setCurrentIndex(self._values.index(value))

    def _report(self, position: int) -> None:
        self.chosen.emit(self._values[position])

    def tabSizeHint(self, index: int) -> QSize:
        metrics = self.fontMetrics()
        return QSize(metrics.horizontalAdvance(self.tabText(index)) + 2 * PADDING + 2, metrics.height() + 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            for index in range(self.count()):
                tab = self.tabRect(index)
                is_current = index == self.currentIndex()
                if is_current:
                    painter.fillRect(tab, qcolour(Tone.ACCENT, 0.18 if self.hasFocus() else 0.07))
                    painter.fillRect(tab.adjusted(0, tab.height() - 2, 0, 0), qcolour(Tone.ACCENT))
                painter.setPen(qcolour(Tone.TEXT if is_current else Tone.MUTED))
                painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, self.tabText(index))
