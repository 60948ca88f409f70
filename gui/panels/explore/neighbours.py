"""k-NN on two features, on ever more data, and in ever more dimensions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.analyses.bias_variance.settings import NOISES, TRUTHS
from engine.analyses.common.analysis import first_rows
from engine.analyses.neighbours import analysis as neighbours
from engine.analyses.neighbours import curse as neighbour_curse
from engine.analyses.neighbours import growth as neighbour_growth
from engine.analyses.neighbours.computation import CubeResult, GrowthResult, MapResult, NeighbourResult
from engine.analyses.neighbours.edits import choose_features, choose_source, open_neighbours
from engine.analyses.neighbours.neighbour_data import ColumnChoice, source_of
from engine.analyses.neighbours.prediction_map import MAX_LISTED, query_of
from engine.analyses.neighbours.settings import DEGREES, NeighbourSettings, NeighbourTab
from engine.findings import Finding
from engine.formatting import shortest, typed_share
from engine.project.project import Project
from engine.refusal import Refusal
from engine.typed import parse_finite
from gui.runner import Runner
from gui.widgets.dial import Dial, line_up
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.sides import beside
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady

_KINDS = [("as a number", False), ("as classes", True)]
_SCALINGS = [("In standard deviations", True), ("In the features' own units", False)]


class NeighboursPanel(Panel[NeighbourResult]):
    """The Nearest neighbours panel."""

    analysis = neighbours.ANALYSIS

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.tabs = self.setting_tabs("View", NeighbourSettings.tab)
        self.headline = Prose(bold=True)
        self.verdict = Prose()
        self.notes = Prose(role=MUTED)
        self.source = Chooser("Predict")
        self.kind = Chooser("Take the target")
        self.across = Chooser("Feature across")
        self.up = Chooser("Feature up")
        self.scaling = Chooser("Distances")
        self.truth = Chooser("Truth")
        self.query = [
            Field(f"Query {side}", parse_finite, "The case whose neighbours are lit.", width=12)
            for side in ("across", "up")
        ]
        self.k = Dial(self, "Neighbours", NeighbourSettings.k, "How many rows have a say in each prediction.")
        self.points = Dial(self, "Sample size", NeighbourSettings.size, "The points that both learners see.")
        self.degree = Dial(
            self, "Degree", NeighbourSettings.degree, "Of the polynomial that k-NN is set against."
        )
        self.dimensions = Dial(self, "Dimensions", NeighbourSettings.dimensions, "The number of features.")
        self.noise = Dial(
            self, "Noise", NeighbourSettings.noise, "The standard deviation of y around the truth."
        )
        self.share = Dial(
            self, "Share", NeighbourSettings.share, "How much of the data the cube holds.", typed_share
        )
        self.table = self.wired(ShortTable())
        self.table_title = Prose(role=MUTED, bold=True)
        self.rows = button("Neighbours' rows", partial(self.send, "opening the neighbours", open_neighbours))
        self.charts = [self.wired(ChartView(least_height=200)) for _ in range(2)]
        self._arrange()

        for control, label, edit in (
            (self.source, "choosing what to predict", choose_source),
            (self.kind, "choosing how to take the target", NeighbourSettings.as_classes.set),
            (self.across, "choosing a feature", self._choose_across),
            (self.up, "choosing a feature", self._choose_up),
            (self.scaling, "choosing the distance", NeighbourSettings.scaled.set),
            (self.truth, "choosing the truth", NeighbourSettings.truth.set),
        ):
            self.bind_choice(control, label, edit)
        self.bind(self.query[0], NeighbourSettings.query_across.set)
        self.bind(self.query[1], NeighbourSettings.query_up.set)
        self._choice: ColumnChoice | None = None

    def _arrange(self) -> None:
        self._features = Row("From", self.across, "and", self.up)
        self._rows: dict[NeighbourTab, tuple[QWidget, ...]] = {
            NeighbourTab.MAP: (
                Row("Predict", self.source, self.kind),
                self._features,
                Row("Distances", self.scaling),
                self.k,
                Row("Query", self.query[0], "and", self.query[1], None, self.rows),
            ),
            NeighbourTab.GROWTH: (Row("Truth", self.truth), self.noise, self.points, self.degree),
            NeighbourTab.CURSE: (self.share, self.dimensions),
        }
        rows = [row for own in self._rows.values() for row in own]
        line_up(*rows)
        complaints = Complaints([*self.query, *(row.field for row in rows if isinstance(row, Dial))])
        self.column.setSpacing(4)
        self.stack(Row(self.tabs, None), Steady([self.headline], lines=1))
        beside(
            self.column,
            (*rows, complaints, self.verdict, self.table_title, self.table, self.notes),
            (*self.charts, self.invitation),
        )

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(NeighbourSettings)
        result = self.result
        self._choice = result.choice if isinstance(result, MapResult) else None
        has_features = self._choice is not None
        for tab, rows in self._rows.items():
            for row in rows:
                row.setVisible(has_features if row is self._features else tab is view.tab)
        match result:
            case MapResult():
                self._show_map_controls(project, result)
            case GrowthResult():
                self.truth.offer(TRUTHS, view.truth)
                self.noise.show_value(view.noise, NOISES)
                self.points.show_value(view.size, neighbour_growth.SIZE_AXIS.values)
                self.degree.show_value(view.degree, DEGREES)
            case CubeResult():
                self.share.show_value(view.share, neighbour_curse.SHARE_STOPS)
                self.dimensions.show_value(
                    neighbour_curse.dimensions_of(project, result), neighbour_curse.DIMENSION_STOPS
                )
        self.headline.say(finding.headline)
        self.verdict.say(" ".join(finding.sentences))
        self.notes.say(" ".join(finding.notes))
        table = first_rows(finding.tables[0], MAX_LISTED) if finding.tables else None
        self.table_title.say(table.title if table else "")
        self.table.show_table(table)
        for place, each in enumerate(self.charts):
            each.show_chart(finding.chart_at(place))

    def _show_map_controls(self, project: Project, result: MapResult) -> None:
        view = project.settings(NeighbourSettings)
        choice = result.choice
        found = result.found
        self.source.offer(neighbours.sources(project), source_of(project))
        self.kind.setVisible(choice is not None and choice.target in result.numbers)
        if choice:
            self.kind.offer(_KINDS, choice.as_classes)
            features = [(name, name) for name in result.numbers if name != choice.target]
            self.across.offer(features, choice.across)
            self.up.offer(features, choice.up)
        self.rows.setVisible(choice is not None and not isinstance(found, Refusal))
        self.scaling.offer(_SCALINGS, view.scaled)
        self.k.show_value(view.k, neighbours.K_STOPS)
        texts = ("", "") if isinstance(found, Refusal) else map(shortest, query_of(view, found.data).tolist())
        for field, text in zip(self.query, texts, strict=True):
            field.show_value(text)

    def _choose_across(self, project: Project, name: str) -> Project:
        return choose_features(project, self._choice, name, self._choice.up) if self._choice else project

    def _choose_up(self, project: Project, name: str) -> Project:
        return choose_features(project, self._choice, self._choice.across, name) if self._choice else project
