"""The confusion matrix of many classes, its measures, and the way to two of them."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QHeaderView

from engine.analyses.multiclass import (
    class_confidence,
    class_matrix,
    class_measures,
    class_table,
    class_verdict,
    weak_spots,
)
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.class_grids import MAX_IN_A_GRID, SHARE_NAMES
from engine.analyses.multiclass.class_table import MatrixResult
from engine.data.readers.grids import read_grid
from engine.data.readers.reading import read_pasted
from engine.findings import Action, Finding
from engine.project.data import BinaryView
from engine.project.models import binary_view
from engine.project.models.multiclass import classes_of
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings, MatrixTab
from engine.typed_lists import class_names_text, parse_class_names
from gui.document import Work
from gui.panels.classes.layout import limit_width, offer_tabs
from gui.runner import Runner
from gui.widgets.box import Box
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.tables.grid_view import GridTable
from gui.widgets.tables.long_table import LongTable
from gui.widgets.tables.matrix import Matrix
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.tables.titled import Titled


class ClassTablePanel(Panel[MatrixResult]):
    """The Confusion matrix panel."""

    analysis = class_table.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.tabs = ChoiceTabs("View", [(each.value, each) for each in MatrixTab])
        self.chooser = Chooser("Model", "No model yet")
        self.classes = Field(
            "Classes", parse_class_names, "Their number, or their names with commas between.", is_text=True
        )
        self.paste = button(
            "Paste", self._paste, "Take a square of counts from the clipboard, with or without names."
        )
        self.counts = self.wired(GridTable())
        self.map = self.wired(ChartView(has_legend=False))
        self.per_class = self.wired(GridTable())
        self.plots = [self.wired(ChartView(least_height=100)) for _ in range(2)]
        self.models = self.wired(ShortTable(picks_rows=True, most_rows=8, narrowest_name=120))
        self.mistakes = self.wired(LongTable(sortable=False, picks_rows=True))
        self.shares = Chooser("Show")
        self.positive = Chooser("Positive class")
        self.negative = Chooser("Negative class")
        self.decide = button(
            "Decide", self._open_binary_view, "Open these two sides in the Decide workspace."
        )
        self.overall = Titled(self.wired(ShortTable()))
        self.confusions = Titled(self.wired(ShortTable()))
        self.top_k = Titled(self.wired(ShortTable()))
        self.spots = Titled(self.wired(ShortTable(picks_rows=True, spare="Lift", narrowest_name=150)))
        self.all_counts = self.wired(GridTable())
        self._lay_out()

        self.bind_choice(self.tabs, "switching the view", ClassSettings.matrix_tab.set)
        self.bind_choice(self.chooser, "choosing a table", class_edits.choose_classifier)
        self.bind_choice(self.shares, "choosing “Show”", ClassSettings.shares.set)
        self.bind(self.classes, class_edits.name_table_classes)

    def _lay_out(self) -> None:
        limit_width(34, self.chooser, self.classes, self.shares)
        self._top = Row(self.tabs, None, "Classes", self.classes, self.paste, "Model", self.chooser)
        self._binary_view = Row(self.positive, "against", self.negative, self.decide)
        self._matrix = Matrix(self.counts, "Predicted", "Actual")
        self._per_class = Matrix(self.per_class, "", "Class")
        self._commonest = Titled(self.wired(ShortTable(spare="Of class")))
        self._errors = Box({self._commonest: 0}, is_upright=True)
        self._wide = Box({self.map: 5, self.plots[0]: 5, self.plots[1]: 5, self.mistakes: 3, self._errors: 2})
        self.mistakes.titles.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.mistakes.setContextMenuPolicy(Qt.ContextMenuPolicy.DefaultContextMenu)
        self.shares.setMinimumContentsLength(22)
        self.arrange(
            inputs=[self._top, Complaints([self.classes])],
            main=[self._matrix, self._per_class, self.models, self._wide, self.invitation],
            tools=[self.shares],
            more_inputs=[self._binary_view],
            more=[self.spots, self.overall, self.top_k, self.confusions, self.all_counts],
        )

    def present(self, project: Project, finding: Finding) -> None:
        settings = project.settings(ClassSettings)
        options, shown = class_table.table_options(project, self.result.comparison)
        self.chooser.offer(options, shown)
        self._top.show_only_if(self.result.comparison is not None, self.chooser)
        self._top.show_only_if(shown is None, self.classes, self.paste)
        self.classes.show_value(class_names_text(settings.table.classes))
        self.shares.offer([(name, each) for each, name in SHARE_NAMES.items()], settings.shares)
        tabs, tab = class_table.tabs_for(project, self.result)
        offer_tabs(self.tabs, tabs, tab)
        self._show_views(finding, tab, is_typed=shown is None)
        self.top_k.show_table(finding.table(class_confidence.TOP_K))
        self.spots.show_table(finding.table(weak_spots.TABLE))
        self.overall.show_table(finding.table(class_measures.OVERALL))
        self._binary_view.setVisible(bool(shown))
        classes = [(name, name) for name in classes_of(project)]
        self.positive.offer_keeping_choice(classes)
        self.negative.offer_keeping_choice([("the rest", None), *classes])

    def take_action(self, action: Action) -> None:
        """The two sides are chosen in Details."""
        if self.sheet:
            self.sheet.details.switch.setChecked(True)

    def _show_views(self, finding: Finding, tab: MatrixTab, *, is_typed: bool) -> None:
        """Past a screenful of classes, a map takes the place of the counts, unless they are being typed."""
        counts = finding.table(class_matrix.COUNTS) if tab is MatrixTab.MATRIX else None
        is_large = counts is not None and counts.row_count - 2 > MAX_IN_A_GRID and not is_typed
        confusions = finding.table(class_measures.CONFUSIONS)
        self._matrix.show_table(None if is_large else counts)
        self.map.show_chart(finding.chart_at(0) if is_large else None)
        is_per_class = tab is MatrixTab.CLASSES
        self._per_class.show_table(finding.table(class_measures.PER_CLASS) if is_per_class else None)
        has_plots = tab not in (MatrixTab.MATRIX, MatrixTab.CLASSES) and bool(finding.charts)
        for place, view in enumerate(self.plots):
            view.show_chart(finding.chart_at(place) if has_plots else None)
        self.models.show_table(finding.table(class_verdict.MODELS))
        self.mistakes.show_table(finding.table(class_confidence.MISTAKES))
        lists_errors = is_large or tab is MatrixTab.MISTAKES
        self._commonest.show_table(confusions if lists_errors else None)
        self.confusions.show_table(None if lists_errors else confusions)
        self._errors.setVisible(lists_errors)
        self._wide.setVisible(lists_errors or has_plots)
        self.all_counts.show_table(counts if is_large else None)
        self.shares.setVisible(counts is not None)

    def _paste(self) -> None:
        reader = partial(read_pasted, QGuiApplication.clipboard().text())
        self.send("pasting a table", lambda project: class_edits.paste_table(project, read_grid(reader)))

    def _open_binary_view(self) -> None:
        view = BinaryView(self.positive.value, self.negative.value)
        self.work_wanted.emit(
            Work("opening two sides", partial(binary_view.open_binary_view, view), leads_to="curves")
        )
