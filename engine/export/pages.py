"""Lays a report's outline out as plain data for a template: rows of columns of figures and tables."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

from engine.charts import Chart, Viewport
from engine.export.figure_layout import LINE_HEIGHT, POINTS_PER_INCH, text_lines
from engine.export.figure_style import MM_PER_INCH, FigureStyle
from engine.export.outline import Exhibit, Part
from engine.export.printed_tables import Page, PrintedTable
from engine.findings import Table

Draw = Callable[[Chart, Viewport | None, FigureStyle], bytes]
Row = list[list[Exhibit]]
"""One column or two, each from the top down."""

# In millimetres, on A4.
_WIDTH = 174
_HALF_WIDTH = 83
_HEIGHT_FOR_CONTENT = 190
"""On page one, less the title, the data and a caption."""
_LINE = 4.7
_LETTERS_IN_LINE = 105
_FONT_SIZE = 7.5


class Pages:
    """Numbers the figures and tables as they come, and keeps the drawings."""

    def __init__(self, draw: Draw, text: Callable[[str], str]) -> None:
        self._draw = draw
        self._text = text
        self._counts: Counter[str] = Counter()
        self._tables: dict[Table, PrintedTable] = {}
        self.figures: dict[str, bytes] = {}

    @property
    def laid_out(self) -> int:
        """How many figures and tables have a number."""
        return self._counts.total()

    def front(self, part: Part) -> Page:
        """Page one. Small tables stand beside a square plot, and others below."""
        exhibits = list(part.exhibits)
        charts = [each for each in exhibits if isinstance(each.shown, Chart)]
        tables = [each for each in exhibits if isinstance(each.shown, Table)]
        small = list(filter(self._is_narrow, tables))
        wide: list[Row] = [[[each]] for each in tables if each not in small]
        if len(charts) > 1:
            columns = [*([each] for each in charts), *([small] if small else [])]
            rows = [columns[start : start + 2] for start in range(0, len(columns), 2)]
            return self._part(part, [*rows, *wide], tallest=58, is_small=True)
        if charts and small and self._is_narrow(charts[0]):
            return self._part(part, [[charts, small], *wide], tallest=112)
        return self._part(part, [*self._paired([*charts, *small]), *wide], tallest=_room_for_plot(part))

    def section(self, part: Part) -> Page:
        """A section after page one."""
        return self._part(part, self._paired(part.exhibits), tallest=None)

    def _paired(self, exhibits: Sequence[Exhibit]) -> list[Row]:
        """Narrow neighbours share a row, and so do two plain plots."""
        rows: list[Row] = []
        for each in exhibits:
            pair = (rows[-1][0][0], each) if rows and len(rows[-1]) == 1 else ()
            if pair and (all(map(self._is_narrow, pair)) or all(map(_is_plain_plot, pair))):
                rows[-1].append([each])
            else:
                rows.append([[each]])
        return rows

    def _is_narrow(self, exhibit: Exhibit) -> bool:
        shown = exhibit.shown
        if isinstance(shown, Table):
            return shown.row_count <= 14 and self._printed(shown).natural_width <= 1.06 * _HALF_WIDTH
        return shown.has_axes and (shown.aspect or 0) >= 0.55 and len(shown.x.names) <= 12

    def _printed(self, table: Table) -> PrintedTable:
        if table not in self._tables:
            self._tables[table] = PrintedTable(table)
        return self._tables[table]

    def _part(self, part: Part, rows: list[Row], *, tallest: float | None, is_small: bool = False) -> Page:
        text = self._text
        return {
            "title": text(part.title),
            "headline": text(part.headline),
            "subhead": text(part.subhead),
            "key_figures": [
                {key: text(getattr(each, key)) for key in ("value", "name", "detail", "hint")}
                for each in part.key_figures
            ],
            "sentences": list(map(text, part.sentences)),
            "highlights": list(map(text, part.highlights)),
            "caveats": list(map(text, part.caveats)),
            "rows": [
                [
                    {
                        "width": width,
                        "exhibits": [self._exhibit(each, width, tallest, is_small) for each in column],
                    }
                    for column, width in zip(row, self._widths(row, is_small), strict=True)
                ]
                for row in rows
            ],
        }

    def _widths(self, row: Row, is_small: bool) -> list[float]:
        """A plot takes what the tables beside it can spare."""
        if len(row) == 1:
            return [_WIDTH]
        tables = [self._printed(each.shown) for each in row[1] if isinstance(each.shown, Table)]
        right: float = _HALF_WIDTH
        if tables and isinstance(row[0][0].shown, Chart) and not is_small:
            right = min(_HALF_WIDTH, max(66, *(each.natural_width for each in tables)))
        return [2 * _HALF_WIDTH - right, right]

    def _exhibit(self, exhibit: Exhibit, width: float, tallest: float | None, is_small: bool) -> Page:
        shown = exhibit.shown
        noun = "Table" if isinstance(shown, Table) else "Figure"
        self._counts[noun] += 1
        label = f"{noun} {self._counts[noun]}"
        if isinstance(shown, Table):
            return {**self._printed(shown).page(width, self._text), "label": label}
        font_size = _FONT_SIZE - 1 if is_small else _FONT_SIZE
        for_text = 14 + text_lines(shown) * LINE_HEIGHT * font_size * MM_PER_INCH / POINTS_PER_INCH
        height = max(tallest or _usual_height(shown, width), for_text)
        style = FigureStyle(width, height, dpi=220, font_size=font_size, title="", shrinks=True)
        self.figures[label] = self._draw(shown, exhibit.zoom, style)
        return {
            "is_figure": True,
            "label": label,
            "title": self._text(shown.title),
            "caption": self._text(exhibit.caption or shown.caption),
        }


def _is_plain_plot(exhibit: Exhibit) -> bool:
    """Whether it has no text inside that would need the whole width."""
    shown = exhibit.shown
    return isinstance(shown, Chart) and shown.has_axes and not (shown.x.names or text_lines(shown))


def _room_for_plot(part: Part) -> float:
    """Roughly, the height that page one has left. The template scales the page if that is too much."""
    texts = (part.headline * 2, part.subhead, *part.sentences, *part.highlights, *part.caveats)
    lines = sum(math.ceil(len(text) / _LETTERS_IN_LINE) for text in texts)
    lines += sum(each.shown.row_count + 4 for each in part.exhibits if isinstance(each.shown, Table))
    if part.key_figures:
        lines += 5
    room = _HEIGHT_FOR_CONTENT - _LINE * lines
    return min(max(5 * (room // 5), 60), 110)


def _usual_height(chart: Chart, width: float) -> float:
    """The most that a figure takes after page one."""
    if not chart.has_axes:
        return 120  # Its text needs the room.
    if width < _WIDTH:
        return 90  # Its legend lies below.
    return 70 if chart.aspect or len(chart.legend) > 10 else 54
