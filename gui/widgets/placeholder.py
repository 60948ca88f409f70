"""What stands in for a panel, or for a part of one, that has nothing to show."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy, QVBoxLayout, QWidget

from engine.findings import Action, EmptyState
from gui.widgets.fields import button
from gui.widgets.text import MUTED, Prose


class Placeholder(QWidget):
    """Says what an empty panel needs, and offers the way there."""

    def __init__(self, take: Callable[[Action], object]) -> None:
        super().__init__()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.text = Prose(role=MUTED, centred=True)
        self.buttons: dict[Action, QPushButton] = {}
        self._take = take
        self._column = column = QVBoxLayout(self)
        column.addStretch()
        column.addWidget(self.text)
        column.addStretch()

    def show_empty_state(self, empty_state: EmptyState) -> None:
        """Shows the reason, and its buttons."""
        self.text.say(empty_state.text)
        for place, action in enumerate(empty_state.actions, start=2):
            if action not in self.buttons:
                self.buttons[action] = button(action.value, partial(self._take, action))
                self.buttons[action].setMinimumWidth(150)
            self._column.insertWidget(place, self.buttons[action], alignment=Qt.AlignmentFlag.AlignHCenter)
        for action, each in self.buttons.items():
            each.setVisible(action in empty_state.actions)
