"""Reads a file in the background, previews it, and has the user confirm what its columns are."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from engine.analyses.common.row_table import preview
from engine.data.dataset import Dataset
from engine.data.import_preview import (
    ImportPreview,
    Shape,
    make_preview,
    read_for_preview,
    roles_in_shape,
    with_added_models,
)
from engine.data.labelled_rows import evaluation_set_for
from engine.data.options import Kind, ReadOptions, Step, StepKind
from engine.data.readers.likely_causes import with_likely_causes
from engine.data.readers.reading import options_for_joined, read_file, with_step
from engine.data.roles import Role, Roles
from engine.data.shapes.columns import renamed
from engine.data.shapes.joins import joined
from engine.progress import Progress, part
from engine.refusal import READING_REMEDIES, Refusal
from gui.dialogs.column_list import ColumnList
from gui.dialogs.files import ask_table_to_open
from gui.dialogs.join_row import JoinRow
from gui.dialogs.reading_options import ReadingOptions
from gui.dialogs.role_choosers import RoleChoosers
from gui.jobs import Job, Jobs
from gui.widgets.disclosure import Disclosure
from gui.widgets.fields import button
from gui.widgets.job_bar import JobBar
from gui.widgets.rows import Row
from gui.widgets.tables.long_table import LongTable
from gui.widgets.text import ALERT, Prose, menu_text

Reader = Callable[[ReadOptions, Progress], Dataset]
Use = Callable[[Dataset, Progress], object]


class ImportDialog(QDialog):
    """Nothing in the project changes until `imported`."""

    imported = Signal(Dataset, object, Roles)
    """The data set, its evaluation set or None or what `use` made of it, and the roles."""

    def __init__(
        self, parent: QWidget, jobs: Jobs, title: str, reader: Reader | None, use: Use | None = None
    ) -> None:
        """Without a reader, the file cannot be read in another way. With a use, the columns need no roles."""
        super().__init__(parent)
        self.preview: ImportPreview | None = None
        self._jobs = jobs
        self._reader = reader
        self._job: Job | None = None
        self._options = ReadOptions()
        self._use = use
        self._asks_roles = use is None
        self._roles: Roles | None = None if self._asks_roles else Roles()
        self._models_are_suggested = self._asks_roles
        self._confirms_when_ready = False
        self._dataset: Dataset | None = None
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.choosers = RoleChoosers()
        self.join = JoinRow()
        self.columns = ColumnList(can_change_kinds=reader is not None)
        self.rows = LongTable(sortable=False)
        self.summary = Prose()
        self.problem = Prose(role=ALERT)
        self.answers = [button("", partial(self._answer, place)) for place in range(2)]
        self.reading = ReadingOptions()
        self.reading.setEnabled(reader is not None)
        self.reading_switch = Disclosure("Reading &options", self.reading)
        self.add_columns = button(
            "Add &columns from a file…",
            lambda: ask_table_to_open(self, self.add_file),
            "Labels, scores or another model, joined by id.",
        )
        self.no_scores = button(
            "No scores: &train models", self._drop_models, "Use the columns as features instead."
        )
        self.progress = JobBar(jobs)
        self.progress.cancel.hide()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._lay_out()

        self.reading.changed.connect(self.read)
        self.choosers.shape.chosen.connect(self._change_shape)
        self.choosers.label.chosen.connect(self._choose_label)
        self.choosers.role_set.connect(self._set)
        self.choosers.pivot_chosen.connect(self._pivot)
        self.join.id_chosen.connect(self._join)
        self.join.removed.connect(self._undo_join)
        self.columns.role_chosen.connect(self._assign)
        self.columns.kind_chosen.connect(self._set_kind)
        self.columns.renamed.connect(self._rename)
        self.buttons.accepted.connect(self.confirm)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self._jobs.drop(self._job))
        self.resize(min(1140, parent.width() - 40), min(640, parent.height() - 60))

    def _lay_out(self) -> None:
        self.rows.setFrameShape(self.columns.frameShape())
        tables = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        tables.addWidget(self.columns)
        tables.addWidget(self.rows)
        tables.setSizes([280, 190])
        self._answers = Row(*self.answers, None)
        closing = QHBoxLayout()
        for each in (self.reading_switch, self.add_columns, self.no_scores, self.progress):
            closing.addWidget(each)
        closing.addWidget(self.buttons, 1)
        column = QVBoxLayout(self)
        column.setSpacing(8)
        for line in (self.choosers, self.join, self.problem, self._answers):
            column.addWidget(line)
        column.addWidget(tables, 1)
        column.addWidget(self.summary)
        column.addWidget(self.reading)
        column.addLayout(closing)
        self._answers.hide()
        self.choosers.setVisible(self._asks_roles)
        self.add_columns.setVisible(self._asks_roles)

    def read(self, options: ReadOptions) -> None:
        """Reads the file again, under other options."""
        if (reader := self._reader) is None:
            return
        self._options = options
        self.preview = None
        self.join.forget()
        self.reading.show_options(options, options)
        roles = self._roles
        suggests = self._models_are_suggested

        def work(progress: Progress) -> ImportPreview:
            dataset, fault = read_for_preview(reader, options, progress)
            shown = make_preview(dataset, roles, suggest_models=suggests, progress=part(progress, 1, 1))
            return replace(shown, fault=fault)

        self._show_controls()
        self.summary.say("")
        self._start("Reading", work, self._show_preview)

    def revise(self, dataset: Dataset, roles: Roles | None) -> None:
        """Starts from data that is already open."""
        self._options = dataset.options
        self._dataset = dataset
        self._roles = roles
        self._models_are_suggested = roles is None
        self._show_controls()
        self._preview_again()

    def add_file(self, path: Path) -> None:
        """Joins another file's columns, by the id that they seem to share."""
        if (dataset := self._dataset) is None:
            return

        def take(other: Dataset) -> None:
            self.join.show_tables(dataset, other)
            self._join(None)

        self._start(
            f"Reading {path.name}", partial(read_file, path, options_for_joined(dataset.options)), take
        )

    def confirm(self) -> None:
        """Takes the data under its roles, once any reading has finished."""
        self.reading.flush()
        preview = self.preview
        if self._job in self._jobs.running:
            self._confirms_when_ready = True
        elif preview is None or not preview.is_ready:
            return
        elif self._use:
            self._start(
                "Working through the rows",
                partial(self._use, preview.dataset),
                partial(self._finish, preview),
            )
        else:
            work = partial(evaluation_set_for, preview.dataset, preview.roles)
            self._start("Checking the columns", work, partial(self._finish, preview))

    def _start(self, label: str, work: Callable[[Progress], Any], done: Callable[[Any], object]) -> None:
        self._jobs.drop(self._job)
        self._confirms_when_ready = False
        self._job = self._jobs.start(label, work, done, self._refuse)

    def _preview_again(
        self,
        table: Callable[[Progress], Dataset] | None = None,
        roles_in: Callable[[Dataset], Roles | None] | None = None,
        *,
        keeps_order: bool = False,
    ) -> None:
        """`table` makes another table of the one on show, and `roles_in` gives the roles in that."""
        dataset = self._dataset
        roles = self._roles
        suggests = self._models_are_suggested
        fault = self.preview.fault if self.preview else None

        def work(progress: Progress) -> ImportPreview:
            waiting = part(progress, 0, 0)  # Its steps are too unlike to give a share.
            own = table(waiting) if table else dataset
            assert own is not None
            kept = roles_in(own) if roles_in else roles
            return replace(make_preview(own, kept, suggest_models=suggests, progress=waiting), fault=fault)

        self._start("Looking at the columns", work, partial(self._show_preview, keeps_order=keeps_order))

    @property
    def _shown_roles(self) -> Roles | None:
        return self._roles or (self.preview.roles if self.preview else None)

    def _choose_label(self, name: str) -> None:
        if (roles := self._shown_roles) is None:
            return
        self._models_are_suggested = bool(name) and (self._models_are_suggested or not roles.model_columns)
        self._roles = roles.assigned(name, Role.LABEL) if name else Roles()
        self._preview_again()

    def _assign(self, column: str, role: Role) -> None:
        if (roles := self._shown_roles) is None:
            return
        self._models_are_suggested &= role in (Role.LABEL, Role.TARGET)
        self._roles = roles.assigned(column, role)
        if self.preview:
            self._preview_again(keeps_order=True)
        else:
            self.read(self._options)

    def _set(self, name: str, value: Any) -> None:
        if self.preview and (roles := self._shown_roles):
            self._roles = replace(roles, **{name: value})
            self._preview_again()

    def _drop_models(self) -> None:
        self._models_are_suggested = False
        if roles := self._shown_roles:
            self._roles = replace(roles, models=(), class_scores=(), predicted_numbers=())
            self._preview_again()

    def _answer(self, place: int) -> None:
        if self.preview and self.preview.fault:
            self.read(replace(self._options, leave_out_bad_rows=True))
        if (shown := self.preview) is None or shown.question is None:
            return
        answer = shown.question.answers[place]
        self._roles = answer.roles or self._roles
        if answer.step and answer.step.kind is StepKind.PIVOT:
            self._models_are_suggested = True
        self._preview_again(partial(with_step, answer.step, shown.dataset) if answer.step else None)

    def _change_shape(self, shape: Shape) -> None:
        shown = self.preview
        if shown and shape is shown.shape:
            self.choosers.show_preview(shown)
        elif shown and shape is Shape.MODELS and shown.shape is not Shape.LINES:
            self.choosers.ask_for_model_column()
        elif shown and shown.shape is not Shape.MODELS and Shape.LINES not in (shape, shown.shape):
            self._models_are_suggested = shape is Shape.CASES
            self._roles = roles_in_shape(shown.dataset, shape)
            self._preview_again()
        elif self._reader:
            is_cases = shape in (Shape.CASES, Shape.MODELS)
            self._models_are_suggested = is_cases
            self._roles = (
                Roles(rows_are_cases=True)
                if is_cases
                else Roles(is_baskets=True)
                if shape is Shape.ROWS
                else None
            )
            if shown and shown.shape is Shape.MODELS and shape is not Shape.LINES:
                self.read(self._options.with_pivot(None))
            else:
                self.read(
                    ReadOptions(self._options.encoding, sheet=self._options.sheet, lines=shape is Shape.LINES)
                )
        elif shown:
            self.choosers.show_preview(shown)

    def _pivot(self, step: Step) -> None:
        self._roles = None
        self._models_are_suggested = True
        if self._options.step(StepKind.PIVOT):
            self.read(self._options.with_pivot(step))
        elif self._dataset:
            self._preview_again(partial(with_step, step, self._dataset))

    def _join(self, on: str | None) -> None:
        if self.join.tables is None:
            return
        dataset, other = self.join.tables
        roles = self._roles
        self._preview_again(
            partial(joined, dataset, other, on), partial(with_added_models, roles, dataset) if roles else None
        )

    def _undo_join(self) -> None:
        if tables := self.join.tables:
            self.join.forget()
            self._preview_again(lambda _: tables[0])

    def _rename(self, old: str, new: str) -> None:
        if (dataset := self._dataset) is None or (roles := self._shown_roles) is None:
            return
        self.join.forget()
        self._models_are_suggested = False

        def roles_in(changed: Dataset) -> Roles:
            return roles.renamed(dict(zip(dataset.names, changed.names, strict=True)).get)

        self._preview_again(lambda _: renamed(dataset, old, new), roles_in)

    def _set_kind(self, column: str, kind: Kind) -> None:
        # A kind is settled as the file is read, under the name that the column has there.
        was_called = {each.column: each.name for each in self._dataset.origins} if self._dataset else {}
        kinds = {**dict(self._options.kinds), was_called.get(column, column): kind}
        self.read(replace(self._options, kinds=tuple(kinds.items())))

    def _show_preview(self, shown: ImportPreview, *, keeps_order: bool = False) -> None:
        is_new_data = self.preview is None or self.preview.dataset is not shown.dataset
        self.preview = shown
        self._dataset = shown.dataset
        self._options = shown.dataset.options
        if self._roles is not None or not self._models_are_suggested:
            self._roles = shown.roles
        self.choosers.show_preview(shown)
        self.join.show_join(shown.dataset)
        self.columns.show_preview(
            shown, with_roles=self._asks_roles and not shown.roles.is_baskets, keeps_order=keeps_order
        )
        self.summary.say(shown.summary if self._asks_roles else shown.size)
        self._show_problem(shown)
        self._show_controls()
        if is_new_data:
            self.reading.show_dataset(shown.dataset)
            self.rows.show_table(preview(shown.dataset))
            if shown.needs_reading_options:
                self.reading_switch.setChecked(True)
            if not self.reading.isAncestorOf(self.focusWidget()) or self._options == ReadOptions():
                self._next_step(shown).setFocus()
        if self._confirms_when_ready:
            self.confirm()

    def _show_problem(self, shown: ImportPreview) -> None:
        question = shown.question
        if shown.fault:
            self._ask(str(shown.fault), ["Leave those rows out"])
        elif question and question.answers:
            self._ask(question.refusal.cause, [each.text for each in question.answers])
        else:
            self._ask(str(question.refusal if question else shown.problem or ""))

    def _ask(self, text: str, answers: Sequence[str] = ()) -> None:
        self.problem.say(text)
        self._answers.setVisible(bool(answers))
        for each, answer in zip(self.answers, chain(answers, repeat("")), strict=False):
            each.setVisible(bool(answer))
            each.setText(menu_text(answer))

    def _next_step(self, shown: ImportPreview) -> QWidget:
        if shown.fault or (shown.question and shown.question.answers):
            return self.answers[0]
        if shown.question:
            return self.choosers.label
        return self.choosers.positive if shown.lacks_positive else self.ok

    def _show_controls(self) -> None:
        preview = self.preview
        for widget in (self.choosers.label, self.choosers.positive, self.rows, self.add_columns):
            widget.setEnabled(preview is not None)
        self.no_scores.setVisible(preview is not None and preview.has_models)
        self.ok.setEnabled(preview is not None and preview.is_ready)
        if preview is None:
            self._ask("")

    def _refuse(self, refusal: Refusal) -> None:
        explained = with_likely_causes(refusal, [self.preview.dataset] if self.preview else [])
        self._ask(str(explained))
        if READING_REMEDIES & set(explained.remedies):
            self.reading_switch.setChecked(True)

    def _finish(self, preview: ImportPreview, worked: object) -> None:
        self.accept()
        self.imported.emit(preview.dataset, worked, preview.roles)
