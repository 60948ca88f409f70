"""A grid that grows with its panel, under the names of its two axes."""

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.findings import Table
from engine.palette import Tone
from gui.theme import qcolour, scaled
from gui.widgets.tables.grid_view import GridTable


class Matrix(QWidget):
    """It centres the grid, whose cells and type take the room that there is."""

    def __init__(self, grid: GridTable, across: str, down: str) -> None:
        super().__init__(grid.parentWidget())
        self.grid = grid
        self._across = across
        self._down = down
        grid.setParent(self)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self.hide()

    def show_table(self, table: Table | None, across: str = "") -> None:
        """Shows a table, under another name for its columns if one is given. None hides it."""
        self._across = across or self._across
        self.setVisible(table is not None)
        self.grid.show_table(table)
        self._arrange()

    @property
    def _line(self) -> int:
        return self.fontMetrics().height() + 4

    def _arrange(self) -> None:
        if not self.grid.table.headers:
            return
        room = self.rect().adjusted(self._line, self._line, 0, 0)
        size = self.grid.grow_into(room.size())
        left = room.left() + (room.width() - size.width()) // 2
        self.grid.setGeometry(left, room.top(), size.width(), size.height())
        self.update()

    def minimumSizeHint(self) -> QSize:
        return QSize(6 * self._line, 7 * self._line)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def paintEvent(self, event: QPaintEvent) -> None:
        grid = self.grid.geometry()
        cells = self.grid.viewport().geometry().translated(grid.topLeft())
        centre = Qt.AlignmentFlag.AlignCenter
        with QPainter(self) as painter:
            painter.setFont(scaled(self.font(), bold=True))
            painter.setPen(qcolour(Tone.MUTED))
            painter.drawText(QRect(cells.left(), 0, cells.width(), self._line), centre, self._across)
            painter.translate(grid.left() - self._line, cells.bottom())
            painter.rotate(-90)
            painter.drawText(QRect(0, 0, cells.height(), self._line), centre, self._down)
