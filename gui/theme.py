"""Light and dark, following the system."""

from functools import cache

from PySide6.QtCore import QByteArray, QEvent, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from engine.palette import Ink, Tone, colour
from resources import RESOURCES

Role = QPalette.ColorRole

_dark = False
_scale = 1.0


def apply_theme(dark: bool | None = None) -> None:
    """With None, the system decides."""
    global _dark
    _dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark if dark is None else dark
    qcolour.cache_clear()
    chrome = QColor("#272c33" if _dark else "#f1f3f5")
    palette = QPalette(QColor("#333a43" if _dark else "#f6f7f9"), chrome)
    for roles, shade in (
        ((Role.Base, Role.ToolTipBase), qcolour(Tone.PAPER)),
        ((Role.WindowText, Role.Text, Role.ButtonText, Role.ToolTipText), qcolour(Tone.TEXT)),
        ((Role.Highlight, Role.Accent, Role.Link), qcolour(Tone.ACCENT)),
        ((Role.HighlightedText,), qcolour(Tone.PAPER)),
        ((Role.PlaceholderText,), qcolour(Tone.MUTED)),
        ((Role.BrightText,), qcolour(Tone.ALERT)),
        ((Role.AlternateBase,), chrome),
    ):
        for role in roles:
            palette.setColor(role, shade)
    for role in (Role.WindowText, Role.Text, Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, qcolour(Tone.FAINT))
    QApplication.setPalette(palette)
    # On a dark panel, a field's outline alone cannot be seen.
    palette.setColor(Role.Base, palette.color(Role.Button) if _dark else qcolour(Tone.PAPER))
    for kind in ("QLineEdit", "QPlainTextEdit", "QCheckBox", "QRadioButton", "QListWidget"):
        QApplication.setPalette(palette, kind)  # type: ignore[arg-type]


def apply_scale(scale: float) -> None:
    """Sets the size of text and plots. Widgets that took their measure from the old font must be rebuilt."""
    global _scale
    if scale != _scale:
        font = QApplication.font()
        font.setPointSizeF(round(font.pointSizeF() / _scale * scale, 3))
        QApplication.setFont(font)
        # Windows take it only from their queue, and would hand the old font to new widgets.
        QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
        _scale = scale


def pixels(size: float) -> float:
    """A size in a plot, at the user's scale."""
    return size * _scale


def is_dark() -> bool:
    """Whether the dark theme is in use."""
    return _dark


@cache
def qcolour(ink: Ink, opacity: float = 1) -> QColor:
    """Shared, so never change it."""
    shade = QColor(colour(ink, dark=_dark))
    shade.setAlphaF(opacity)
    return shade


def scaled(font: QFont, factor: float = 1, *, bold: bool = False) -> QFont:
    """A larger or a smaller copy of a font."""
    changed = QFont(font)
    changed.setPointSizeF(font.pointSizeF() * factor)
    changed.setBold(bold)
    return changed


def icon(name: str) -> QIcon:
    """An icon from resources/icons, in the colour of the text."""
    drawing = (RESOURCES / "icons" / f"{name}.svg").read_bytes()
    renderer = QSvgRenderer(QByteArray(drawing.replace(b"currentColor", qcolour(Tone.TEXT).name().encode())))
    result = QIcon()
    for size in (18, 36, 128):
        pixmap = QPixmap(size, size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            renderer.render(painter)
        result.addPixmap(pixmap)
    return result
