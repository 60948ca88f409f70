"""A wide panel's layout: controls and figures on the left, plots on the right."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QSizePolicy, QVBoxLayout, QWidget


def beside(
    column: QVBoxLayout,
    left: Sequence[QWidget],
    right: Sequence[QWidget],
    stretches: Mapping[QWidget, int] | None = None,
    left_share: float = 0.36,
) -> None:
    """The left side scrolls if it must."""
    sheet = QWidget()
    plots = QVBoxLayout()
    both = QHBoxLayout()
    controls = QVBoxLayout(sheet)
    controls.setContentsMargins(0, 0, 10, 0)
    controls.setSpacing(5)
    for widget in left:
        controls.addWidget(widget)
    controls.addStretch()
    for widget in right:
        expands = bool(widget.sizePolicy().expandingDirections() & Qt.Orientation.Vertical)
        plots.addWidget(widget, (stretches or {}).get(widget, int(expands)))
    area = scrolling(sheet)
    area.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
    area.setMinimumWidth(area.fontMetrics().horizontalAdvance("x" * 58))
    area.setMaximumWidth(area.fontMetrics().horizontalAdvance("x" * round(235 * left_share)))
    both.addWidget(area, round(100 * left_share))
    both.addLayout(plots, round(100 * (1 - left_share)))
    column.addLayout(both, 1)


def scrolling(sheet: QWidget) -> QScrollArea:
    """A frameless area in which a widget scrolls."""
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setBackgroundRole(QPalette.ColorRole.Base)
    area.setMinimumWidth(260)
    area.setWidgetResizable(True)
    area.setWidget(sheet)
    return area
