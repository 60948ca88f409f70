"""Controls that show a setting and report the user's changes, but never the program's own."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QStringListModel, Qt, QTimer, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QComboBox, QCompleter, QLineEdit, QMenu, QPushButton, QSizePolicy

from engine.refusal import Refusal
from gui.widgets.text import ALERT, Prose, tooltip

CASE_OPTIONS = [("Aa and aa are one value", True), ("Aa and aa are two values", False)]

_PAUSE_MS = 900


class Field(QLineEdit):
    """A typed value. Each valid keystroke applies at once, so a report never lags behind the screen."""

    typed = Signal(object, object)
    """The value, and a token shared by the keystrokes of one visit."""
    withdrawn = Signal(object)
    """The visit ended on text that is not valid."""
    complained = Signal(str)
    """What is wrong with the text, or nothing once it is right."""
    stepped = Signal(int)

    def __init__(
        self,
        name: str,
        parse: Callable[[str], object],
        hint: str,
        *,
        optional: bool = False,
        is_text: bool = False,
        width: int = 0,
    ) -> None:
        """`width` is in digits."""
        super().__init__()
        self._parse = parse
        self._optional = optional
        self._visit = object()
        self._shown = ""
        self._complaint = ""
        self._is_typing = self._was_clicked = False
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._complain)
        self.setAccessibleName(name)
        self.setAcceptDrops(False)  # A dropped file is for the window.
        self.setToolTip(tooltip(hint))
        if width:
            self.setFixedWidth(self.fontMetrics().horizontalAdvance("0" * width) + 12)
        if not is_text:
            self.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.textEdited.connect(self._read)
        self.editingFinished.connect(self._finish)

    def show_value(self, text: str) -> None:
        """Leaves the user's own spelling alone for as long as the setting does not change under it."""
        if text != self._shown and not self._is_typing:
            self._shown = text
            self.revert()
        self._shown = text

    def complete_from(self, words: QStringListModel) -> QCompleter:
        """Offers the words that begin with what is typed."""
        completer = QCompleter(words, self)
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setCompleter(completer)
        completer.activated.connect(self._read)
        return completer

    def revert(self) -> None:
        """Back to the setting that is in use."""
        self.setText(self._shown)
        if self.window().focusWidget() is self:
            self.selectAll()  # What is typed next replaces it, also once a dialog has closed.
        else:
            self.setCursorPosition(0)
        self._complaint = ""
        self._complain()

    def _read(self, text: str) -> None:
        try:
            value = None if self._optional and not text.strip() else self._parse(text)
        except Refusal as refusal:
            self._complaint = f"{self.accessibleName()}: {refusal}"
            self._pause.start()
            return
        self._complaint = ""
        self._complain()
        with self._typing():
            self.typed.emit(value, self._visit)

    @contextmanager
    def _typing(self) -> Iterator[None]:
        self._is_typing = True
        try:
            yield
        finally:
            self._is_typing = False

    def _finish(self) -> None:
        if self._complaint:
            # The 25 on the way to "25x" was never meant as a value.
            with self._typing():
                self.withdrawn.emit(self._visit)
        self._visit = object()
        if not self.text().strip():
            self.revert()
        self._complain()

    def _complain(self) -> None:
        self._pause.stop()
        in_use = f" Still using {self._shown}." if self._shown else ""
        self.complained.emit(self._complaint and self._complaint + in_use)

    def event(self, event: QEvent) -> bool:
        # Undo belongs to the project, not to this one line.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            keys = QKeySequence.StandardKey
            if event.matches(keys.Undo) or event.matches(keys.Redo):
                return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Up else -1)
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt selects the value only for Tab. After a dialog, typing 20 over a 1 would give 201."""
        super().focusInEvent(event)
        if event.reason() is Qt.FocusReason.ActiveWindowFocusReason and not self.isModified():
            self.selectAll()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._was_clicked = False

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """The first click selects the value, so that typing replaces it."""
        super().mouseReleaseEvent(event)
        if not self._was_clicked and not self.hasSelectedText():
            self.selectAll()
        self._was_clicked = True


class Complaints(Prose):
    """What is wrong in any of several fields."""

    def __init__(self, fields: Sequence[Field]) -> None:
        super().__init__(role=ALERT)
        self._texts: dict[int, str] = {}
        for position, field in enumerate(fields):
            field.complained.connect(partial(self._note, position))

    def _note(self, position: int, text: str) -> None:
        self._texts[position] = text
        self.say("\n".join(filter(None, self._texts.values())))


class Chooser(QComboBox):
    """A list of (text, value) pairs."""

    chosen = Signal(object)

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__()
        self._options: list[tuple[str, Any]] = []
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.activated.connect(self._report)

    def offer(self, options: Sequence[tuple[str, Any]], current: object) -> None:
        """Lists the options, and shows the current one."""
        if [value for _, value in options] != [value for _, value in self._options]:
            self.clear()
            self.addItems([text for text, _ in options])
        else:
            for position, (new, old) in enumerate(zip(options, self._options, strict=True)):
                if new[0] != old[0]:
                    self.setItemText(position, new[0])
        self._options = list(options)
        self.setCurrentIndex(
            next((place for place, (_, value) in enumerate(options) if value == current), -1)
        )

    def offer_keeping_choice(self, options: Sequence[tuple[str, Any]]) -> None:
        """For a choice that is no setting of the project."""
        values = [value for _, value in options]
        self.offer(options, self.value if self.currentIndex() >= 0 and self.value in values else values[0])

    @property
    def value(self) -> Any:
        return self._options[self.currentIndex()][1]

    def _report(self, position: int) -> None:
        self.chosen.emit(self._options[position][1])

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling past a list must not change it."""
        event.ignore()


def button(text: str, clicked: Callable[[], object], hint: str = "") -> QPushButton:
    """A button that calls a function."""
    widget = QPushButton(text)
    widget.setAutoDefault(False)
    widget.setToolTip(tooltip(hint))
    widget.clicked.connect(lambda: clicked())
    return widget


def toggle_button(text: str, hint: str) -> QPushButton:
    """A button that stays down."""
    widget = button(text, lambda: None, hint)
    widget.setCheckable(True)
    return widget


def menu_button(
    text: str, options: Sequence[tuple[str, Any]], chosen: Callable[[Any], object], hint: str
) -> QPushButton:
    """A button whose menu passes an option's value to `chosen`."""
    widget = button(text, lambda: None, hint)
    menu = QMenu(widget)
    for name, value in options:
        menu.addAction(name, partial(chosen, value))
    widget.setMenu(menu)
    return widget
