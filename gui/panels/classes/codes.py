"""The output-code matrix editor."""

from functools import partial

from PySide6.QtWidgets import QHeaderView

from engine.analyses.common.wording import training_outcome
from engine.analyses.multiclass import code_decoding, codes
from engine.analyses.multiclass import edits as class_edits
from engine.analyses.multiclass.code_columns import CodeResult
from engine.analyses.training import analysis as models
from engine.findings import Finding
from engine.project.models import class_training
from engine.project.models.multiclass import code_of, coded_classes
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings, CodeTab
from engine.typed_lists import class_names_text, parse_class_names
from gui.panels.classes.line_field import LineField
from gui.runner import Runner
from gui.widgets.fields import Chooser, Complaints, Field, button
from gui.widgets.panel import Panel
from gui.widgets.rows import Row
from gui.widgets.tables.grid_view import GridTable
from gui.widgets.tables.long_table import LongTable
from gui.widgets.tables.table_view import ShortTable
from gui.widgets.text import MUTED, Prose, Steady


class CodesPanel(Panel[CodeResult | None]):
    """The Output codes panel."""

    analysis = codes.ANALYSIS
    scrolls = True

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.scheme = Chooser("Scheme", "Edited code")
        self.classes = Field(
            "Classes", parse_class_names, "Their number, or their names with commas between.", is_text=True
        )
        self.learner = Chooser("Binary learner")
        self.train = button(
            "Train", self._train, "Train the columns that are new, on the features chosen in Models."
        )
        self.tabs = self.setting_tabs("View", ClassSettings.code_tab)
        self.headline = Prose(bold=True)
        self.grid = self.wired(GridTable(most_rows=14, keys=codes.SIGN_KEYS))
        self.distances = self.wired(GridTable(most_rows=14))
        self.columns = self.wired(LongTable(sortable=False))
        self.tables = {key: self.wired(ShortTable()) for key in ("decoded", "codes compared")}
        self.word = Field(
            "Outputs",
            lambda text: code_decoding.checked_word(self.project, text),
            "One for each column: + - + or 0.2 -1.5 0.4",
            optional=True,
            is_text=True,
        )
        self.line = LineField(self)
        self.decoding = Chooser("Decode by")
        self.notes = Prose(role=MUTED)
        self.add = button("Add column", self._add_column)
        self.remove = button("Remove", self._remove_column, "Remove the current cell's column.")
        self.up = button("Up", partial(self._move, -1), "Move the current cell's class up.")
        self.down = button("Down", partial(self._move, 1), "Move the current cell's class down.")
        self.load = button("Load…", partial(self.load_grid, "loading a code", class_edits.load_code))
        self.save = button("Save…", self.grid.export, "Save the code as CSV.")
        self._lay_out()

        self.bind_choice(self.scheme, "choosing a scheme", class_edits.use_scheme)
        self.bind_choice(self.learner, "choosing “Binary learner”", ClassSettings.code_learner.set)
        self.bind_choice(self.decoding, "choosing “Decode by”", ClassSettings.decoding.set)
        self.bind(self.classes, class_edits.name_code_classes)
        self.bind(self.word, class_edits.type_word)

    def _lay_out(self) -> None:
        self._top = Row(self.scheme, "Classes", self.classes, self.learner, self.train)
        self._editing = Row(self.add, self.remove, self.up, self.down, self.load, self.save)
        self._typing = Row("Outputs", self.word, "Line", self.line)
        self._decoding = Row("Decode by", self.decoding)
        for each in (self.remove, self.up, self.down, self.load, self.save):
            each.setMinimumWidth(40)
        self.columns.setMinimumHeight(150)
        self.column.setSpacing(5)
        self.stack(
            self._top,
            self.tabs,
            self._typing,
            self._decoding,
            Complaints([self.classes, self.word, self.line]),
        )
        self.stack(
            Steady([self.headline], lines=2),
            self.grid,
            self._editing,
            self.distances,
            *self.tables.values(),
            self.invitation,
        )
        self.stack(self.notes)
        self.stack(self.columns, stretch=100)
        self.column.addStretch(1)

    def present(self, project: Project, finding: Finding) -> None:
        view = project.settings(ClassSettings)
        code = code_of(project)
        has_data = coded_classes(project) is not None
        assert code is not None
        self.scheme.offer([(name, each) for each, name in codes.SCHEME_NAMES.items()], code.scheme)
        self.learner.offer([(each.title, each) for each in models.LEARNERS], view.code_learner)
        self.classes.show_value(class_names_text(code.classes))
        self._top.show_only_if(not has_data, self.classes)
        self._top.show_only_if(has_data, self.learner, self.train)
        self.headline.say(finding.headline)
        self.notes.say(" ".join(finding.notes))
        self._editing.setVisible(view.code_tab is CodeTab.CODE)
        self._typing.setVisible(view.code_tab is CodeTab.DECODE)
        self._typing.show_only_if(has_data, self.line)
        self._decoding.setVisible(view.code_tab in (CodeTab.DECODE, CodeTab.COMPARE))
        self.decoding.offer(code_decoding.options(code), view.decoding.for_code(code))
        self.word.show_value(
            code_decoding.shown_text(project, self.result, code) if view.code_tab is CodeTab.DECODE else ""
        )
        self.line.show_project(project)
        self.grid.show_table(finding.table(codes.GRID))
        self.distances.show_table(finding.table("distances"))
        self.columns.show_table(columns := finding.table("code columns"))
        if columns:
            # What a column separates grows with an edit, long after it was measured.
            self.columns.titles.setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        for key, each in self.tables.items():
            each.show_table(finding.table(key))

    def _train(self) -> None:
        self.work("training", class_training.train_code, training_outcome)

    def _add_column(self) -> None:
        self.send("adding a column", class_edits.add_column)
        self.grid.go_to(0, len(self.grid.table.headers))
        self.grid.setFocus()

    def _remove_column(self) -> None:
        _, column = self.grid.place or (0, len(self.grid.table.headers) - 2)
        self.send("removing a column", class_edits.remove_column, column)

    def _move(self, steps: int) -> None:
        row, column = self.grid.place or (0, 0)
        self.send("moving a class", class_edits.move_class, row, steps)
        self.grid.go_to(row + steps, column)
