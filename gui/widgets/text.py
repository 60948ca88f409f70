"""Labels that keep users' text as text. Left alone, Qt would read `<b>` as markup and `&` as a shortcut."""

import html
import re

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QGuiApplication,
    QPainter,
    QPaintEvent,
    QPalette,
    QResizeEvent,
    QShowEvent,
)
from PySide6.QtWidgets import QLayout, QMenu, QMessageBox, QSizePolicy, QWidget

from gui.theme import scaled

MUTED = QPalette.ColorRole.PlaceholderText
ALERT = QPalette.ColorRole.BrightText

_COMPARISON = re.compile(" ([≥≤=]) ")


def unbroken(text: str) -> str:
    """The text, with no place for a line to break beside a comparison."""
    return _COMPARISON.sub("\u00a0\\1\u00a0", text)


def tooltip(text: str) -> str:
    """Text for a tooltip, which wraps and is never read as HTML."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def menu_text(text: str) -> str:
    """Text for a menu, in which `&` and tabs mean nothing."""
    return text.replace("&", "&&").replace("\t", " ")


def context_menu(parent: QWidget) -> QMenu:
    """A menu that is deleted when it closes."""
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return menu


def message_box(parent: QWidget, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    """A box of plain text that is deleted when it closes."""
    box = QMessageBox(icon, "Isoline", text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


class Prose(QWidget):
    """Wrapping text that hides while empty. A QLabel would have its whole panel laid out at each change.

    It is slow to shrink, so nothing below it jumps during a drag.
    """

    def __init__(
        self,
        text: str = "",
        *,
        role: QPalette.ColorRole = QPalette.ColorRole.Text,
        size: float = 1,
        bold: bool = False,
        centred: bool = False,
    ) -> None:
        super().__init__()
        self._text = ""
        self._flags = Qt.TextFlag.TextWordWrap | (
            Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        )
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setForegroundRole(role)
        self.setFont(scaled(self.font(), size, bold=bold))
        self.say(text)

    def text(self) -> str:
        """The text on show."""
        return self._text

    def say(self, text: str) -> None:
        """Shows text. With none, the label hides."""
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            if self.isVisible():  # Text in closed Details would slow every drag.
                self._fit(at_least=self.minimumHeight() if text else 0)
                self.update()
        if self.parent() is not None or not text:
            self.setVisible(bool(text))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._flags, unbroken(self._text))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction("&Copy", lambda: QGuiApplication.clipboard().setText(self._text))
        menu.popup(event.globalPos())

    def showEvent(self, event: QShowEvent) -> None:
        self._fit(at_least=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._fit(at_least=0)

    def _fit(self, at_least: int) -> None:
        metrics = self.fontMetrics()
        needed = metrics.boundingRect(0, 0, self.width(), 0, self._flags, unbroken(self._text)).height() + 1
        # More than a line too tall is no longer a jitter but a gap.
        height = at_least if needed <= at_least <= needed + metrics.lineSpacing() + 1 else needed
        if height != self.maximumHeight():
            self.setFixedHeight(height)


class OneLine(QWidget):
    """A line of text that is cut short rather than asking for room."""

    def __init__(self, *, role: QPalette.ColorRole = MUTED, centred: bool = False) -> None:
        super().__init__()
        self._text = ""
        self._alignment = Qt.AlignmentFlag.AlignHCenter if centred else Qt.AlignmentFlag.AlignLeft
        self.setForegroundRole(role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        """The text on show."""
        return self._text

    def say(self, text: str) -> None:
        """Shows text, and all of it in the tooltip."""
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.setToolTip(tooltip(text))
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(40, self.fontMetrics().height() + 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self._alignment | Qt.AlignmentFlag.AlignVCenter, text)


def add_heading(layout: QLayout, text: str = "") -> Prose:
    """Adds a small heading to a layout."""
    heading = Prose(text, role=MUTED, bold=True)
    layout.addWidget(heading)
    return heading
