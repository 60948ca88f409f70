"""What the panels of many classes share in their layout."""

from collections.abc import Collection
from enum import Enum

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from gui.widgets.flat import ChoiceTabs


def limit_width(letters: int, *controls: QWidget) -> None:
    """Keeps lists and fields from stretching across a wide panel."""
    for control in controls:
        control.setMaximumWidth(control.fontMetrics().horizontalAdvance("x" * letters))


def offer_tabs(tabs: ChoiceTabs, offered: Collection[Enum], current: Enum) -> None:
    """Shows only those tabs of an enumeration that have something behind them."""
    with QSignalBlocker(tabs):
        for place, each in enumerate(type(current)):
            if tabs.isTabVisible(place) != (each in offered):
                tabs.setTabVisible(place, each in offered)
    tabs.show_choice(current)
    tabs.updateGeometry()
