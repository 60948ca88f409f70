"""The top of every panel: its headline and its key figures, in a box whose height no text changes."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFont,
    QFontMetrics,
    QGuiApplication,
    QHelpEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from engine.findings import Finding, KeyFigure
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.text import context_menu, tooltip, unbroken

ONE_LINE = 1.15
"""The `headline_lines` of a panel whose plot needs all the room."""
_WRAPS = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignLeft
_SIZES = (1.3, 1.2, 1.1, 1.0, 0.92)
_FIGURE_SIZES = (1.55, 1.3, 1.1, 0.95)
_FIGURE_LINES = 3.5
_WIDE_LINES = 3.7
_WIDE_FROM = 88
"""In letters. From here on, the key figures stand beside the headline."""
_FIGURE_LETTERS = 14


class Headline(QWidget):
    """The answer, and a line under it, in the largest type that fits."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._text = ""
        self.subhead = ""
        self.is_stale = False

    def text(self) -> str:
        """The headline."""
        return self._text

    def say(self, text: str, subhead: str, *, is_stale: bool) -> None:
        """A stale subhead is faded."""
        if (text, subhead, is_stale) != (self._text, self.subhead, self.is_stale):
            self._text = text
            self.subhead = subhead
            self.is_stale = is_stale
            self.setAccessibleName(text)
            self.setAccessibleDescription(subhead)
            self.update()

    @property
    def is_cut_short(self) -> bool:
        """Whether even the smallest type does not fit. The tooltip then has the rest."""
        return self._fitted()[2] > self.height()

    def _fitted(self) -> tuple[QFont, int, int]:
        """The headline's font, its height, and the height of both texts."""
        below = self._height_of(self.subhead, self.font()) + 3 if self.subhead else 0
        line = self.fontMetrics().height()
        # Laying text out is slow, so no size is tried of which even one line is clearly too tall.
        sizes = [size for size in _SIZES if (size - 0.1) * line + below <= self.height()]
        for size in sizes or _SIZES[-1:]:
            font = scaled(self.font(), size, bold=True)
            if (height := self._height_of(self._text, font)) + below <= self.height():
                break
        return font, height, height + below

    def _height_of(self, text: str, font: QFont) -> int:
        return QFontMetrics(font).boundingRect(0, 0, self.width(), 0, _WRAPS, unbroken(text)).height()

    def paintEvent(self, event: QPaintEvent) -> None:
        font, height, whole = self._fitted()
        with QPainter(self) as painter:
            painter.setFont(font)
            painter.setPen(qcolour(Tone.TEXT))
            if height > self.height():
                painter.drawText(self.rect(), _WRAPS, _elided(self._text, font, self.size()))
                return
            painter.drawText(self.rect(), _WRAPS, unbroken(self._text))
            rest = self.rect().adjusted(0, height + 3, 0, 0)
            painter.setFont(self.font())
            painter.setPen(qcolour(Tone.FAINT if self.is_stale else Tone.MUTED))
            subhead = (
                unbroken(self.subhead)
                if whole <= self.height()
                else _elided(self.subhead, self.font(), rest.size())
            )
            painter.drawText(rest, _WRAPS, subhead)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip and self.is_cut_short:
            QToolTip.showText(event.globalPos(), tooltip(f"{self._text} {self.subhead}"), self)
            return True
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction(
            "&Copy", lambda: QGuiApplication.clipboard().setText(f"{self._text} {self.subhead}".strip())
        )
        menu.popup(event.globalPos())


class KeyFigures(QWidget):
    """Up to four numbers side by side, each over its name, with its definition on hover."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.figures: Sequence[KeyFigure] = ()

    def show_figures(self, figures: Sequence[KeyFigure]) -> None:
        """Shows the figures."""
        if figures != self.figures:
            self.figures = figures
            self.setAccessibleName(", ".join(f"{each.name} {each.value}" for each in figures))
            self.update()

    def _columns(self) -> list[QRect]:
        """As wide as each name needs, with the spare room shared, so that a changing value moves nothing."""
        metrics = QFontMetrics(scaled(self.font(), 0.92))
        needs = [
            max(metrics.horizontalAdvance(each.name), metrics.horizontalAdvance("0" * 9)) + 8
            for each in self.figures
        ]
        most = metrics.horizontalAdvance("x" * (_FIGURE_LETTERS + 8)) * len(needs)
        stretch = min(self.width(), most) / max(sum(needs), 1)
        edges = [0, *accumulate(round(each * stretch) for each in needs)]
        return [QRect(left, 0, right - left - 6, self.height()) for left, right in pairwise(edges)]

    def paintEvent(self, event: QPaintEvent) -> None:
        columns = list(zip(self.figures, self._columns(), strict=True))
        fonts = (scaled(self.font(), size, bold=True) for size in _FIGURE_SIZES)
        large = next(
            (
                font
                for font in fonts
                if all(
                    QFontMetrics(font).horizontalAdvance(each.value) <= room.width() for each, room in columns
                )
            ),
            scaled(self.font(), _FIGURE_SIZES[-1], bold=True),
        )
        with QPainter(self) as painter:
            for figure, room in columns:
                top = (
                    QFontMetrics(scaled(self.font(), _FIGURE_SIZES[0])).height()
                    - QFontMetrics(large).height()
                )
                for text, font, tone in (
                    (figure.value, large, Tone.TEXT),
                    (figure.name, scaled(self.font(), 0.92), Tone.MUTED),
                    (figure.detail, scaled(self.font(), 0.82), Tone.MUTED),
                ):
                    metrics = QFontMetrics(font)
                    painter.setFont(font)
                    painter.setPen(qcolour(tone))
                    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width() + 4)
                    painter.drawText(room.left(), top + metrics.ascent(), shown)
                    top += metrics.height()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            for figure, room in zip(self.figures, self._columns(), strict=True):
                if room.contains(event.pos()):
                    text = f"{figure.name}: {figure.value} {figure.detail}".strip()
                    QToolTip.showText(event.globalPos(), tooltip(f"{text}. {figure.hint}"), self, room)
            return True
        return super().event(event)


class Summary(QWidget):
    """The headline over the key figures, or beside them in a wide panel."""

    def __init__(self, lines: float, *, has_figures: bool) -> None:
        """`lines` is the room for the headline and its subhead in a narrow panel."""
        super().__init__()
        self._lines = lines
        self._has_figures = has_figures
        self.headline = Headline(self)
        self.figures = KeyFigures(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_finding(self, finding: Finding) -> None:
        """Shows a finding's headline, subhead and key figures."""
        had = len(self.figures.figures)
        self.headline.say(finding.headline, finding.subhead, is_stale=finding.is_stale)
        self.figures.show_figures(finding.key_figures if self._has_figures else ())
        if len(self.figures.figures) != had:
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        line = self.fontMetrics().lineSpacing()
        letter = self.fontMetrics().horizontalAdvance("x")
        width = self.width()
        if not self._has_figures:
            height = round(
                line * (self._lines if width < _WIDE_FROM * letter else min(self._lines, _WIDE_LINES))
            )
            self.headline.setGeometry(0, 0, width, height)
        elif width >= _WIDE_FROM * letter:
            height = round(line * _WIDE_LINES)
            beside = min(len(self.figures.figures) * (_FIGURE_LETTERS + 3) * letter, width * 5 // 11)
            self.headline.setGeometry(0, 0, width - beside - 3 * letter if beside else width, height)
            self.figures.setGeometry(width - beside, 0, beside, height)
        else:
            above = round(line * self._lines)
            height = above + round(line * _FIGURE_LINES)
            self.headline.setGeometry(0, 0, width, above if self.figures.figures else height)
            self.figures.setGeometry(0, above, width, height - above)
        self.figures.setVisible(bool(self.figures.figures))
        self.setFixedHeight(height)


def _elided(text: str, font: QFont, room: QSize) -> str:
    """As many words as fit."""
    metrics = QFontMetrics(font)
    words = unbroken(text).split(" ")
    while (
        len(words) > 1
        and metrics.boundingRect(0, 0, room.width(), 0, _WRAPS, " ".join(words) + "…").height()
        > room.height()
    ):
        words.pop()
    return " ".join(words) + "…" if room.height() >= metrics.height() else ""
