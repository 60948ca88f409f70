"""k-NN on two features, on ever more data, and in ever more dimensions."""

from functools import partial

from PySide6.QtWidgets import QWidget

from engine.analyses.bias_variance.settings import MOST_NOISE, NOISES, TRUTHS
from engine.analyses.common.analysis import first_rows
from engine.analyses.neighbours import analysis as neighbours
from engine.analyses.neighbours import curse as neighbour_curse
from engine.analyses.neighbours import growth as neighbour_growth
from engine.analyses.neighbours.edits import choose_feature, choose_source, open_neighbours, set_neighbours
from engine.analyses.neighbours.neighbour_data import choice_of, source_of
from engine.analyses.neighbours.prediction_map import MOST_LISTED
from engine.analyses.neighbours.settings import DEGREES, DIMENSIONS, KS, SIZES, NeighbourTab
from engine.findings import Finding
from engine.formatting import shortest, typed_share
from engine.project.project import Project
from engine.typed import parse_between, parse_finite, parse_share, parse_whole
from gui.jobs import Jobs
from gui.widgets.dial import Dial, line_up
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.flat import ChoiceTabs
from gui.widgets.panel import Panel
from gui.widgets.plots.chart_view import ChartView
from gui.widgets.rows import Row
from gui.widgets.sides import beside
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady

_KINDS = [("as a number", False), ("as classes", True)]
_SCALINGS = [("In standard deviations", True), ("In the features' own units", False)]


class NeighboursPanel(Panel):
    analysis = neighbours.ANALYSIS

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self.tabs = ChoiceTabs("View", [(tab.value, tab) for tab in NeighbourTab])
        self.headline, self.verdict, self.notes = Prose(bold=True), Prose(), Prose(role=MUTED)
        self.source, self.kind = Chooser("Predict"), Chooser("Take the target")
        self.across, self.up = Chooser("Feature across"), Chooser("Feature up")
        self.scaling, self.truth = Chooser("Distances"), Chooser("Truth")
        self.query = [
            Field(f"Query {side}", parse_finite, "The case whose neighbours are lit.", width=12)
            for side in ("across", "up")
        ]
        self.k = self._whole("Neighbours", "k", KS, "How many rows have a say in each prediction.")
        self.points = self._whole("Sample size", "size", SIZES, "The points that both learners see.")
        self.degree = self._whole("Degree", "degree", DEGREES, "Of the polynomial that k-NN is set against.")
        self.dimensions = self._whole("Dimensions", "dimensions", DIMENSIONS, "The number of features.")
        parse_noise, hint = (
            partial(parse_between, 0, MOST_NOISE),
            "The standard deviation of y around the truth.",
        )
        self.noise = Dial(self, "Noise", parse_noise, partial(set_neighbours, "noise"), hint)
        hint = "How much of the data the cube holds."
        self.share = Dial(self, "Share", parse_share, partial(set_neighbours, "share"), hint, typed_share)
        self.table, self.table_title = self.wired(ShortTable()), Prose(role=MUTED, bold=True)
        self.rows = button("Neighbours' rows", partial(self.send, "opening the neighbours", open_neighbours))
        self.charts = [self.wired(ChartView(least_height=200)) for _ in range(2)]
        self._arrange()

        for control, label, edit in (
            (self.tabs, "switching the view", partial(set_neighbours, "tab")),
            (self.source, "choosing what to predict", choose_source),
            (self.kind, "choosing how to take the target", partial(set_neighbours, "as_classes")),
            (self.across, "choosing a feature", partial(choose_feature, "across")),
            (self.up, "choosing a feature", partial(choose_feature, "up")),
            (self.scaling, "choosing the distance", partial(set_neighbours, "scaled")),
            (self.truth, "choosing the truth", partial(set_neighbours, "truth")),
        ):
            self.bind_choice(control, label, edit)
        for field, name in zip(self.query, ("query_across", "query_up"), strict=True):
            self.bind(field, partial(set_neighbours, name))

    def _whole(self, name: str, setting: str, allowed: range, hint: str) -> Dial:
        parse = partial(parse_whole, allowed[0], allowed[-1])
        return Dial(self, name, parse, partial(set_neighbours, setting), hint)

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
        view = project.neighbours
        self.tabs.show_choice(view.tab)
        has_features = view.tab is NeighbourTab.MAP and choice_of(project) is not None
        for tab, rows in self._rows.items():
            for row in rows:
                row.setVisible(has_features if row is self._features else tab is view.tab)
        match view.tab:
            case NeighbourTab.MAP:
                self._show_map_controls(project, has_map=bool(finding.charts))
            case NeighbourTab.GROWTH:
                self.truth.offer(TRUTHS, view.truth)
                self.noise.show_value(view.noise, NOISES)
                self.points.show_value(view.size, neighbour_growth.RUNGS.values)
                self.degree.show_value(view.degree, DEGREES)
            case NeighbourTab.CURSE:
                self.share.show_value(view.share, neighbour_curse.SHARE_STOPS)
                self.dimensions.show_value(
                    neighbour_curse.dimensions_of(project), neighbour_curse.DIMENSION_STOPS
                )
        self.headline.say(finding.headline)
        self.verdict.say(" ".join(finding.sentences))
        self.notes.say(" ".join(finding.notes))
        table = first_rows(finding.tables[0], MOST_LISTED) if finding.tables else None
        self.table_title.say(table.title if table else "")
        self.table.show_table(table)
        for place, each in enumerate(self.charts):
            each.show_chart(finding.chart_at(place))

    def _show_map_controls(self, project: Project, *, has_map: bool) -> None:
        view, choice = project.neighbours, choice_of(project)
        self.source.offer(neighbours.sources(project), source_of(project))
        self.kind.setVisible(neighbours.is_number(project))
        if choice:
            self.kind.offer(_KINDS, choice.as_classes)
            features = [(name, name) for name in neighbours.features(project)]
            self.across.offer(features, choice.across)
            self.up.offer(features, choice.up)
        self.rows.setVisible(has_map and choice is not None)
        self.scaling.offer(_SCALINGS, view.scaled)
        self.k.show_value(view.k, neighbours.K_STOPS)
        texts = map(shortest, neighbours.query(project)) if has_map else ("", "")
        for field, text in zip(self.query, texts, strict=True):
            field.show_value(text)
