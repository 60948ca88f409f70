"""Views that share a panel's main area."""

from PySide6.QtWidgets import QBoxLayout, QSizePolicy, QWidget


class Box(QWidget):
    """Widgets side by side, or from the top down, each with its share of the spare room."""

    def __init__(self, shares: dict[QWidget, int], *, is_upright: bool = False) -> None:
        super().__init__()
        directions = QBoxLayout.Direction
        self._line = line = QBoxLayout(directions.TopToBottom if is_upright else directions.LeftToRight, self)
        line.setContentsMargins(0, 0, 0, 0)
        line.setSpacing(4 if is_upright else self.fontMetrics().height())
        for widget, share in shares.items():
            line.addWidget(widget, share)
        if is_upright:
            line.addStretch(0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def hold(self, widget: QWidget) -> None:
        """Takes a widget in, under its others."""
        if widget.parent() is not self:
            self._line.insertWidget(self._line.count() - 1, widget, 1)
