"""One rule's figures in each segment."""

from functools import partial

from engine.analyses.in_use import segments
from engine.analyses.in_use.segment_slices import Segments
from engine.analyses.in_use.settings import Figure, FigureSettings, SegmentSettings
from engine.data.evaluation_set import other_columns
from engine.findings import Finding
from engine.project.project import Project
from engine.terms import term
from gui.runner import Runner
from gui.widgets.fields import Chooser
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled


class SegmentsPanel(Panel[Segments | None]):
    """The Segments panel."""

    analysis = segments.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.columns = Chooser("Segments by", "a column"), Chooser("Crossed with")
        self.figure = self.setting_tabs(
            "Figure", FigureSettings.by_segment, {Figure.PRECISION: term("Precision")}
        )
        self.chart = self.wired(ChartView())
        self.table = Titled(self.wired(ShortTable(picks_rows=True)))
        self._shown: tuple[str, ...] = ()
        self.arrange(
            inputs=[Row(self.figure, None, "By", self.columns[0], "×", self.columns[1])],
            main=[self.chart],
            more=[self.table],
            headline_lines=3.6,
        )

        for place, chooser in enumerate(self.columns):
            self.bind_choice(chooser, "choosing the segments", partial(self._set_column, place))

    def _set_column(self, place: int, project: Project, name: str | None) -> Project:
        return segments.set_column(place, self._shown, project, name)

    def present(self, project: Project, finding: Finding) -> None:
        last, judged = self.last_result, project.data.evaluation_set
        self._shown = SegmentSettings.columns.get(project) or (
            last.columns if last and not last.asked else ()
        )
        names = [(name, name) for name in other_columns(judged)] if judged else []
        first, second = (*self._shown, None, None)[:2]
        self.columns[0].offer(names, first)
        self.columns[1].offer([("nothing", None), *names], second)
        self.chart.show_chart(finding.chart_at(0))
        self.table.show_table(finding.table("segments"))
