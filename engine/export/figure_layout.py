"""Shares a figure's room among its plot, its labels, its title and its legend.

matplotlib's own layouts cannot choose a height, a place for the legend or a number of ticks. While a figure
is laid out it has 72 dots to the inch, so every length here is in points.
"""

import math
from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from engine.charts import Axis, Chart, Label, Viewport
from engine.export.drawing import legend_key
from engine.export.figure_style import MM_PER_INCH, FigureStyle
from engine.export.fonts import printable
from engine.export.lettering import elided, text_width, wrapped
from engine.formatting import truncate
from engine.refusal import Refusal
from engine.ticks import ticks_of

POINTS_PER_INCH = 72
LINE_HEIGHT = 1.45
_KEY_WIDTH = 2.2
_COLUMN_GAP = 1.4
"""These three are in font sizes."""
_MAX_ENTRIES = 40


@dataclass(frozen=True)
class _Plan:
    """The plot's size, with the legend beside it or below."""

    width: float
    height: float
    legend: Legend | None = None
    is_beside: bool = False

    @property
    def area(self) -> float:
        return max(self.width, 0) * max(self.height, 0)


class Layout:
    """Gives a figure its size, and its axes their place, ticks and labels."""

    def __init__(
        self, figure: Figure, axes: Axes, chart: Chart, visible: Viewport, style: FigureStyle
    ) -> None:
        self._figure = figure
        self._axes = axes
        self._chart = chart
        self._visible = visible
        self._style = style
        self._em = style.font_size
        self._edge = 0.3 * self._em
        self._width = style.width * POINTS_PER_INCH / MM_PER_INCH - 2 * self._edge
        self._title = wrapped(printable(chart.title), 1.1 * self._em, self._width, bold=True)
        self._title_height = self._em * (0.5 + 1.35 * len(self._title.splitlines())) if self._title else 0
        self._height = math.inf
        if style.height is not None:
            self._height = style.height * POINTS_PER_INCH / MM_PER_INCH - 2 * self._edge - self._title_height
        self._left = 4.5 * self._em if chart.has_axes else 0
        self._bottom = 3.2 * self._em if chart.has_axes else 0
        self._right = self._top = 0.0

    def arrange(self) -> None:
        """Twice, since the ticks depend on the plot's size, and that on the room that they take."""
        legends = self._legends()
        for _ in range(2):
            plan = self._best_plan(legends)
            self._place(plan)
            self._letter(plan)
            self._measure_margins()
        plan = self._best_plan(legends)
        self._place(plan)
        self._cut_labels()
        for legend in legends:
            if legend is not plan.legend:
                legend.remove()
        if self._title:
            left, height = self._edge / self._figure.bbox.width, self._figure.bbox.height
            self._figure.text(
                left, 1 - self._edge / height, self._title, size=1.1 * self._em, weight="bold", va="top"
            )

    def _legends(self) -> list[Legend]:
        """One to stand beside the plot, and one to lie below it. None if no entry is switched on."""
        entries = [each for each in self._chart.legend if each.shown][:_MAX_ENTRIES]
        if not entries:
            return []
        size = 0.92 * self._em
        labels = [
            elided(
                printable(truncate(each.text) + (f" ({each.detail})" if each.detail else "")),
                size,
                self._width - _KEY_WIDTH * size,
            )
            for each in entries
        ]
        widths = [text_width(label, size) + (_KEY_WIDTH + _COLUMN_GAP) * size for label in labels]
        room = self._width + _COLUMN_GAP * size
        fitting = (count for count in range(len(labels), 1, -1) if _columns_width(widths, count) <= room)
        return [
            self._figure.legend(
                [legend_key(each, self._em) for each in entries],
                labels,
                loc="upper left",
                ncols=columns,
                fontsize=size,
                frameon=False,
                borderpad=0,
                borderaxespad=0,
                handlelength=_KEY_WIDTH - 0.6,
                handletextpad=0.6,
                columnspacing=_COLUMN_GAP,
            )
            for columns in (1, next(fitting, 1))
        ]

    def _best_plan(self, legends: list[Legend]) -> _Plan:
        width = self._width - self._left - self._right
        height = self._height - self._top - self._bottom
        plan = _Plan(*self._plot_size(width, height))
        if legends:
            side, foot = (each.get_window_extent() for each in legends)
            beside = _Plan(*self._plot_size(width - side.width - self._em, height), legends[0], True)
            plan = _Plan(*self._plot_size(width, height - foot.height - 0.8 * self._em), legends[1])
            fits = side.width <= 0.4 * self._width and side.height <= beside.height + self._bottom
            is_narrow = self._width < 45 * self._em
            if fits and beside.area >= (0.9 if is_narrow else 0.6) * plan.area:
                plan = beside
        if min(plan.width, plan.height) >= 2 * self._em:
            return plan
        if not self._style.shrinks:
            raise Refusal("The text leaves no room for the plot. Choose a larger size or a smaller font.")
        # Nobody chose this size, so the figure outgrows it.
        return _Plan(*self._plot_size(max(width, 8 * self._em), 12 * self._em), plan.legend)

    def _plot_size(self, width: float, room: float) -> tuple[float, float]:
        chart = self._chart
        fills = self._style.height is not None and not self._style.shrinks
        if chart.aspect:
            usual = max(0.55 * self._width, 34 * self._em, 1.2 * self._em * len(chart.y.names))
            height = min(width * chart.aspect, room if fills else min(room, usual))
            return height / chart.aspect, height
        if chart.tallest:
            line = (1.0 if chart.has_axes else LINE_HEIGHT) * self._em
            return width, min(room, line * chart.tallest, 1.2 * self._width)
        usual = max(0.5 * width, min(0.7 * width, 17 * self._em), LINE_HEIGHT * self._em * text_lines(chart))
        return width, room if fills else min(room, usual)

    def _place(self, plan: _Plan) -> None:
        width = self._left + plan.width + self._right
        height = self._top + plan.height + self._bottom
        box = plan.legend.get_window_extent() if plan.legend else None
        legend_width, legend_height = (box.width, box.height) if box else (0, 0)
        if plan.is_beside:
            width += self._em + legend_width
        elif box:
            height += 0.8 * self._em + legend_height
        whole_width, whole_height = self._width, self._height
        if self._style.shrinks:
            title = max(text_width(line, 1.1 * self._em, bold=True) for line in self._title.split("\n"))
            whole_width = max(width, legend_width, title)
        if self._style.shrinks or self._style.height is None:
            whole_height = height
        left = self._edge + (whole_width - width) / 2 + self._left
        top = self._edge + (whole_height + height) / 2 - self._top
        across = whole_width + 2 * self._edge
        up = whole_height + 2 * self._edge + self._title_height
        self._figure.set_size_inches(across / POINTS_PER_INCH, up / POINTS_PER_INCH)
        self._axes.set_position(
            (left / across, (top - plan.height) / up, plan.width / across, plan.height / up)
        )
        if plan.legend and plan.is_beside:
            plan.legend.set_bbox_to_anchor(((left + plan.width + self._right + self._em) / across, top / up))
        elif plan.legend:
            start = min(left, across - self._edge - legend_width)
            below = top - plan.height - self._bottom - 0.8 * self._em
            plan.legend.set_bbox_to_anchor((start / across, below / up))

    def _letter(self, plan: _Plan) -> None:
        if not self._chart.has_axes:
            return
        chart, axes, em = self._chart, self._axes, self._em
        across = _ticks(chart.x, self._visible.x, plan.width / em / (1.2 if chart.x.names else 3.4))
        up = _ticks(chart.y, self._visible.y, plan.height / em / (1.1 if chart.y.names else 2.6))
        widest = max((text_width(label, 0.92 * em) for label in across.values()), default=0)
        is_crowded = len(across) * (widest + 0.5 * em) > plan.width
        if is_crowded and not chart.x.names:
            across = _ticks(chart.x, self._visible.x, plan.width / (widest + 1.5 * em))
        for axis, ticks, label, room in (
            (axes.xaxis, across, chart.x.label, plan.width),
            (axes.yaxis, up, chart.y.label, plan.height),
        ):
            names = [elided(name, 0.92 * em, min(14 * em, self._width / 4)) for name in ticks.values()]
            axis.set_ticks(list(ticks), names, parse_math=False)
            axis.set_label_text(wrapped(printable(label), em, room + 2 * em))
        axes.tick_params(axis="x", labelrotation=90 if is_crowded and chart.x.names else 0)

    def _cut_labels(self) -> None:
        """Those that reach past the margins."""
        left = self._axes.bbox.x0 - self._left
        right = self._axes.bbox.x1 + self._right + self._edge
        for label in self._axes.texts:
            box = label.get_window_extent()
            if (excess := max(left - self._edge - box.x0, box.x1 - right)) > 0:
                room = box.width - excess * (2 if label.get_horizontalalignment() == "center" else 1)
                label.set_text(elided(label.get_text(), float(label.get_fontsize()), room))

    def _measure_margins(self) -> None:
        inner = self._axes.bbox
        outer = self._axes.get_tightbbox() or inner
        self._left = min(inner.x0 - outer.x0, max(self._width / 2, 12 * self._em))
        self._right = min(outer.x1 - inner.x1, self._width / 6)
        self._bottom, self._top = inner.y0 - outer.y0, outer.y1 - inner.y1


def text_lines(chart: Chart) -> int:
    """How many lines of text stand one above another in a plot, or along its side."""
    labels = {each.y for each in chart.marks if isinstance(each, Label)}
    return max(min(len(labels) * 6 // 5, 28), min(len(chart.y.names), 40))


def _ticks(axis: Axis, span: tuple[float, float], most: float) -> dict[float, str]:
    """Names are whole, since a figure has no hover."""
    ticks = ticks_of(axis, *span, max(2, int(most) if axis.names else min(int(most), 9)))
    labels = {place: axis.names[int(place)] if axis.names else label for place, label in ticks}
    return {place: printable(label) for place, label in labels.items() if label.strip()}


def _columns_width(widths: list[float], columns: int) -> float:
    """As matplotlib fills a legend: down each column, with the longer columns first.

    >>> _columns_width([1, 5, 2], 2)
    7
    """
    rows, longer = divmod(len(widths), columns)
    starts = [place * rows + min(place, longer) for place in range(columns + 1)]
    return sum(max(widths[starts[place] : starts[place + 1]]) for place in range(columns))
