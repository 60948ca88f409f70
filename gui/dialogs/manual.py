"""The manual, in a window of its own."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QTextBrowser, QVBoxLayout, QWidget

from gui.widgets.fields import button
from gui.widgets.rows import Row
from resources import MANUAL

CONTENTS = "README.md"


class Manual(QDialog):
    """Shows the pages of `docs`."""

    def __init__(self, parent: QWidget, place: str) -> None:
        """`place` is a page, and perhaps one of its headings after #."""
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("The Isoline manual")
        self.resize(self.fontMetrics().horizontalAdvance("x" * 130), round(parent.height() * 0.9))
        self.page = _Page(self.width() - 70)
        back = button("&Back", self.page.backward)
        back.setEnabled(False)
        self.page.backwardAvailable.connect(back.setEnabled)
        column = QVBoxLayout(self)
        column.addWidget(
            Row(back, button("&Contents", lambda: self.turn_to(CONTENTS)), None, button("Close", self.close))
        )
        column.addWidget(self.page)
        self.page.setFocus()
        self.show()
        self.turn_to(place)

    def turn_to(self, place: str) -> None:
        """Shows a page, or a heading in it, such as `window.md#filters`."""
        name, _, heading = place.partition("#")
        url = QUrl.fromLocalFile(MANUAL / name)
        url.setFragment(heading)
        self.page.setSource(url)


class _Page(QTextBrowser):
    def __init__(self, widest: int) -> None:
        super().__init__()
        self._widest = widest
        self.setAccessibleName("Manual")
        self.document().setDocumentMargin(16)
        self.sourceChanged.connect(self._find_heading)

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        if kind != QTextDocument.ResourceType.ImageResource:
            return super().loadResource(kind, name)
        image = QImage(str(MANUAL / QUrl(name).path()))
        image.setDevicePixelRatio(max(1, image.width() / self._widest))
        return image

    def _find_heading(self, url: QUrl) -> None:
        """Qt gives Markdown's headings no anchors."""
        block = self.document().begin()
        while block.isValid():
            name = "".join(
                each for each in block.text().lower().replace(" ", "-") if each.isalnum() or each == "-"
            )
            if block.blockFormat().headingLevel() and name == url.fragment():
                self.setTextCursor(QTextCursor(block))
                top = self.document().documentLayout().blockBoundingRect(block).top()
                self.verticalScrollBar().setValue(round(top))
                return
            block = block.next()
