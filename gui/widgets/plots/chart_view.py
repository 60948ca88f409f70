"""A plot with its legend beside it and its read-out below."""

from collections.abc import Hashable

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Signal
from PySide6.QtGui import QContextMenuEvent, QPalette, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from engine.charts import Chart
from engine.gestures import Switch
from gui.widgets.fields import button
from gui.widgets.plots.legend import Legend
from gui.widgets.plots.plot import Plot
from gui.widgets.text import OneLine, context_menu

_RESTYLES = QEvent.Type.PaletteChange, QEvent.Type.DevicePixelRatioChange


class ChartView(QWidget):
    """Shows one chart."""

    gestured = Signal(object, str, object)
    export_requested = Signal(str)
    copy_requested = Signal(str)
    report_requested = Signal(str, object)
    """Each carries the chart's key."""

    def __init__(self, *, least_height: int = 130, has_legend: bool = True) -> None:
        self.chart: Chart | None = None
        super().__init__()
        self._least_height = least_height
        self._has_legend = has_legend
        self._legend_width = 0
        self.setBackgroundRole(QPalette.ColorRole.Base)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.plot = Plot(self)
        self.legend = Legend(self, self.plot)
        self.readout = OneLine(centred=True)
        self.readout.setParent(self)
        self.reset_button = button("Reset zoom", self.plot.reset_zoom)
        self.reset_button.setParent(self)
        self.reset_button.hide()
        self.plot.gestured.connect(self.gestured)
        self.plot.read_out.connect(self._read_out)
        self.plot.zoomed.connect(self._arrange)
        self.legend.switched.connect(self._switch)
        self.hide()  # Or a panel that awaits its first finding takes room from the others for every plot.

    def read_out_in(self, line: OneLine) -> None:
        """Says its hints in a line elsewhere, which leaves the plot more room."""
        self.readout.hide()
        self.readout = line

    def show_chart(self, chart: Chart | None) -> None:
        """Shows a chart. None hides the view."""
        self.setVisible(chart is not None)
        if chart is None:
            self.let_go()
            self.readout.say("")
            return
        before = self.chart
        self.chart = chart
        self.plot.show_chart(chart)
        self.legend.show_entries(chart.legend if self._has_legend else ())
        if before is None or _shape(before) != _shape(chart) or self._has_outgrown_legend:
            self._read_out("")
            self._arrange()
            self.updateGeometry()

    @property
    def _has_outgrown_legend(self) -> bool:
        """The plot never moves under a drag."""
        return not self.plot.is_dragging and self.legend.wanted_width > self._legend_width

    def let_go(self) -> None:
        """A chart can keep a whole data set in memory."""
        self.chart = None
        self.plot.show_chart(None)

    def copy(self) -> None:
        """Asks for the chart to be copied."""
        if self.chart:
            self.copy_requested.emit(self.chart.key)

    def export(self) -> None:
        """Asks for the chart to be exported."""
        if self.chart:
            self.export_requested.emit(self.chart.key)

    def add_to_report(self) -> None:
        """Asks for the chart to be put in the report."""
        if self.chart:
            self.report_requested.emit(self.chart.key, None)

    def _read_out(self, text: str) -> None:
        self.readout.say(text or (self.chart.hint if self.chart else ""))

    def _switch(self, key: Hashable) -> None:
        self.gestured.emit(Switch(key), "hiding or showing", None)

    def _arrange(self) -> None:
        """Placed by hand, since no Qt layout keeps a plot's inner box at a fixed aspect."""
        has_own_line = self.readout.parent() is self
        line = self.readout.sizeHint().height() if has_own_line else 0
        surround = self.plot.surround
        self._legend_width = self.legend.wanted_width
        legend_width = min(
            self._legend_width, self.fontMetrics().horizontalAdvance("x" * 36), self.width() // 3
        )
        box = (
            QSize(self.width() - legend_width, self.height() - line)
            .shrunkBy(surround)
            .expandedTo(QSize(20, 20))
        )
        if self.chart and self.chart.aspect:
            width = min(box.width(), box.height() / self.chart.aspect)
            box = QSize(round(width), round(width * self.chart.aspect))
        if self.chart and self.chart.tallest:
            box.setHeight(min(box.height(), round(self.chart.tallest * self.fontMetrics().height())))
        size = box.grownBy(surround)
        spare = max(0, self.width() - size.width() - legend_width)
        legend_width += min(spare, self._legend_width - legend_width)
        left = (self.width() - size.width() - legend_width) // 2
        top = max(0, self.height() - line - size.height()) // 2
        self.plot.setGeometry(QRect(left, top, size.width(), size.height()))

        beside = QRect(left + size.width(), 0, legend_width, self.height() - line)
        entries_height = self.legend.height_for(len(self.legend.rows) + 4) if self.chart else 0
        beside.setTop(max(min(top, beside.height() - entries_height), 0) + surround.top() - 4)
        self.reset_button.setVisible(self.plot.zoom is not None)
        if self.plot.zoom is not None:
            self.reset_button.adjustSize()
            beside.setBottom(beside.bottom() - self.reset_button.height() - 4)
            corner = QPoint(self.width() - self.reset_button.width(), 0)
            self.reset_button.move(beside.bottomLeft() + QPoint(0, 2) if legend_width else corner)
        self.legend.setGeometry(beside)
        if has_own_line:
            self.readout.setGeometry(0, self.height() - line, self.width(), line)

    def minimumSizeHint(self) -> QSize:
        lines = 0.72 * (self.chart.tallest or 0) + 1.5 if self.chart else 0
        return QSize(
            300 if self._has_legend else 180,
            max(self._least_height, round(lines * self.fontMetrics().height())),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def event(self, event: QEvent) -> bool:
        if event.type() in _RESTYLES and self.chart:
            self.plot.restyle()
        return super().event(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = context_menu(self)
        menu.addAction("&Copy image", self.copy)
        menu.addAction("&Export figure…", self.export)
        menu.addAction("&Add to report", self.add_to_report)
        menu.addAction("&Reset zoom", self.plot.reset_zoom).setEnabled(self.plot.zoom is not None)
        menu.popup(event.globalPos())


def _shape(chart: Chart) -> tuple[object, ...]:
    return chart.key, chart.aspect, chart.tallest, chart.hint, bool(chart.legend), chart.y.names
