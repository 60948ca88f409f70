"""Reads a file in the background, previews it, and has the user confirm what its columns are."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from engine.analyses.common.row_table import preview
from engine.data.dataset import Dataset
from engine.data.import_preview import ImportPreview, Shape, make_preview, read_for_preview, roles_in_shape
from engine.data.labelled_rows import evaluation_set_for
from engine.data.options import Kind, ReadOptions
from engine.data.readers.likely_causes import with_likely_causes
from engine.data.roles import Role, Roles
from engine.formatting import join_words, plural, truncate
from engine.progress import Progress
from engine.refusal import Refusal
from gui.dialogs.column_list import ColumnList
from gui.dialogs.reading_options import ReadingOptions
from gui.jobs import Job, Jobs
from gui.widgets.fields import CASE_OPTIONS, Chooser, button
from gui.widgets.job_bar import JobBar
from gui.widgets.rows import Row
from gui.widgets.tables.long_table import LongTable
from gui.widgets.text import ALERT, Prose

Reader = Callable[[ReadOptions, Progress], Dataset]
Use = Callable[[Dataset, Progress], object]


class ImportDialog(QDialog):
    """Nothing in the project changes until `imported`."""

    imported = Signal(Dataset, object, Roles)
    """The data set, its Sample or None or what `use` made of it, and the roles."""

    def __init__(
        self, parent: QWidget, jobs: Jobs, title: str, reader: Reader | None, use: Use | None = None
    ) -> None:
        """Without a reader, only the roles can change. With a use, the columns need none."""
        super().__init__(parent)
        self.preview: ImportPreview | None = None
        self._jobs = jobs
        self._reader = reader
        self._job: Job | None = None
        self._options = ReadOptions()
        self._use = use
        self._asks_roles = asks_roles = use is None
        self._roles: Roles | None = None if asks_roles else Roles()
        self._models_are_suggested = asks_roles
        self._confirms_when_ready = False
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        self.reading = ReadingOptions()
        self.reading.setEnabled(reader is not None)
        self.shape = Chooser("Shape")
        self.basket = Chooser("Basket")
        self.item = Chooser("Item")
        self.quantity = Chooser("Quantity")
        self.quantity.setToolTip("Rows where it is 0 or less, such as returns, are left out")
        self.label = Chooser("Label", "Choose…")
        self.positive = Chooser("Positive class", "Choose…")
        self.choose_on = Chooser("Part that chooses the rule")
        self.confirm_on = Chooser("Part that confirms it")
        self.letter_case = Chooser("Letter case", "Letter case…")
        self.rest_negative = QCheckBox("Every other class is &negative")
        self.no_scores = button(
            "No scores: &train models", self._drop_models, "Use the columns as features instead."
        )
        self.columns = ColumnList(can_change_kinds=reader is not None)
        self.columns.setColumnHidden(2, not asks_roles)
        self.rows = LongTable(sortable=False)
        self.summary = Prose()
        self.problem = Prose(role=ALERT)
        self.progress = JobBar(jobs)
        self.progress.cancel.hide()
        self.buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        self.ok = self.buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._lay_out()

        self.reading.changed.connect(self.read)
        self.shape.offer([(each.value, each) for each in Shape], Shape.CASES)
        self.shape.chosen.connect(self._change_shape)
        self.basket.chosen.connect(partial(self._set, "basket"))
        self.item.chosen.connect(partial(self._set, "item"))
        self.quantity.chosen.connect(partial(self._set, "quantity"))
        self.label.chosen.connect(lambda name: self._assign(name, Role.LABEL))
        self.positive.chosen.connect(partial(self._set, "positive"))
        self.choose_on.chosen.connect(partial(self._set, "choose_on"))
        self.confirm_on.chosen.connect(partial(self._set, "confirm_on"))
        self.letter_case.chosen.connect(partial(self._set, "ignore_case"))
        self.rest_negative.clicked.connect(lambda: self._set("rest_negative", self.rest_negative.isChecked()))
        self.columns.role_chosen.connect(self._assign)
        self.columns.kind_chosen.connect(self._set_kind)
        self.buttons.accepted.connect(self.confirm)
        self.buttons.rejected.connect(self.reject)
        self.finished.connect(lambda: self._jobs.drop(self._job))
        self.resize(min(1140, parent.width() - 40), min(620, parent.height() - 60))

    def _lay_out(self) -> None:
        self._questions = Row(
            "Sh&ape",
            self.shape,
            "&Label",
            self.label,
            "&Positive class",
            self.positive,
            "Bas&ket",
            self.basket,
            "&Item",
            self.item,
            "&Quantity",
            self.quantity,
            self.rest_negative,
            self.letter_case,
            None,
            self.no_scores,
        )
        self.shape.setMinimumContentsLength(22)
        self.shape.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for chooser in (self.label, self.positive, self.basket, self.item, self.letter_case):
            chooser.setMinimumContentsLength(14)
        self.quantity.setMinimumContentsLength(9)
        self._questions.show_only_if(
            False, self.rest_negative, self.letter_case, self.basket, self.item, self.quantity
        )
        self.rows.setFrameShape(self.columns.frameShape())
        self._tables = QSplitter(childrenCollapsible=False)
        self._tables.addWidget(self.columns)
        self._tables.addWidget(self.rows)
        self._tables.setSizes([450, 570])
        closing = QHBoxLayout()
        closing.addWidget(self.progress)
        closing.addWidget(self.buttons)
        column = QVBoxLayout(self)
        column.setSpacing(10)
        column.addWidget(self._questions)
        self._questions.setVisible(self._asks_roles)
        self._parts = Row("Choose the &rule on", self.choose_on, "and confirm it o&n", self.confirm_on, None)
        for chooser in (self.choose_on, self.confirm_on):
            chooser.setMinimumContentsLength(18)
        column.addWidget(self._parts)
        self._parts.hide()
        column.addWidget(self._tables, 1)
        for each in (self.reading, self.summary, self.problem):
            column.addWidget(each)
        column.addLayout(closing)

    def read(self, options: ReadOptions) -> None:
        """Reads the file again, under other options."""
        if (reader := self._reader) is None:
            return
        self._options = options
        self.preview = None
        self.reading.show_options(options, options)
        roles = self._roles
        suggests = self._models_are_suggested

        def work(progress: Progress) -> ImportPreview:
            dataset, fault = read_for_preview(reader, options, progress)
            return replace(make_preview(dataset, roles, suggest_models=suggests), fault=fault)

        self._show_controls()
        self.summary.say("")
        self._start("Reading", work, self._show_preview)

    def revise(self, dataset: Dataset, roles: Roles | None) -> None:
        """Starts from data that is already open."""
        self._options = dataset.options
        self._roles = roles
        self._models_are_suggested = roles is None
        self._show_controls()
        self._preview_again(dataset)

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
        self.problem.say("")
        self._job = self._jobs.start(label, work, done, self._refuse)

    def _preview_again(self, dataset: Dataset) -> None:
        roles = self._roles
        suggests = self._models_are_suggested
        fault = self.preview.fault if self.preview else None
        self._start(
            "Looking at the columns",
            lambda _: replace(make_preview(dataset, roles, suggest_models=suggests), fault=fault),
            self._show_preview,
        )

    def _assign(self, column: str, role: Role) -> None:
        if (roles := self._roles or (self.preview.roles if self.preview else None)) is None:
            return
        self._models_are_suggested &= role is Role.LABEL
        self._roles = roles.assigned(column, role)
        if self.preview:
            self._preview_again(self.preview.dataset)
        else:
            self.read(self._options)

    def _change_shape(self, shape: Shape) -> None:
        if self.preview and Shape.LINES not in (shape, self.preview.shape):
            self._roles = roles_in_shape(self.preview.dataset, shape)
            self._preview_again(self.preview.dataset)
        elif self._reader:
            self._roles = Roles(is_baskets=True) if shape is Shape.ROWS else None
            self.read(
                ReadOptions(self._options.encoding, sheet=self._options.sheet, lines=shape is Shape.LINES)
            )

    def _drop_models(self) -> None:
        self._models_are_suggested = False
        if self.preview:
            self._roles = replace(self._roles or self.preview.roles, class_scores=())
        self._set("models", ())

    def _set(self, name: str, value: Any) -> None:
        if self.preview:
            self._roles = replace(self._roles or self.preview.roles, **{name: value})
            self._preview_again(self.preview.dataset)

    def _set_kind(self, column: str, kind: Kind) -> None:
        self.read(replace(self._options, kinds=tuple({**dict(self._options.kinds), column: kind}.items())))

    def _show_preview(self, shown: ImportPreview) -> None:
        is_new_data = self.preview is None or self.preview.dataset is not shown.dataset
        self.preview = shown
        roles = shown.roles
        if self._roles is not None:
            self._roles = roles
        self._options = shown.dataset.options
        names = [(name, name) for name in shown.dataset.names]
        for chooser, name in (
            (self.label, roles.label or roles.target),
            (self.basket, roles.basket),
            (self.item, roles.item),
        ):
            chooser.offer(names, name)
        self.quantity.offer([("None", None), *names], roles.quantity)
        self.shape.offer([(each.value, each) for each in Shape], shown.shape)
        self._questions.show_only_if(shown.shape is Shape.CASES, self.label)
        self._questions.show_only_if(shown.shape is Shape.CASES and roles.target is None, self.positive)
        self._questions.show_only_if(shown.shape is Shape.LONG, self.basket, self.item, self.quantity)
        self.columns.setColumnHidden(2, roles.is_baskets or not self._asks_roles)
        classes = [(f"{truncate(name)}  ({plural(size, 'row')})", name) for name, size in shown.classes]
        keep_all = [("None: keep all classes", None)] if len(classes) > 2 and not shown.lacks_positive else []
        self.positive.offer([*keep_all, *classes], roles.positive)
        self.rest_negative.setVisible(len(classes) > 2 and not roles.all_classes)
        self.rest_negative.setChecked(roles.rest_negative)
        self.letter_case.setVisible(shown.asks_about_case)
        self.letter_case.offer(CASE_OPTIONS, roles.ignore_case)
        self._parts.setVisible(bool(shown.parts) and self._asks_roles)
        chosen = roles.choose_on, roles.confirm_on
        for chooser, name, by_name in zip(
            (self.choose_on, self.confirm_on), chosen, shown.named_parts, strict=True
        ):
            usual = f"{join_words(by_name)}, by name" if by_name and name is None else "By name"
            chooser.offer([(truncate(usual), None), *((truncate(each), each) for each in shown.parts)], name)
        self.columns.show_preview(shown)
        self.summary.say(shown.summary if self._asks_roles else shown.size)
        self.problem.say(str(shown.fault or shown.problem or ""))
        self._show_controls()
        if is_new_data:
            self.reading.show_dataset(shown.dataset)
            self.rows.show_table(preview(shown.dataset))
            if not self.reading.isAncestorOf(self.focusWidget()) or self._options == ReadOptions():
                (self.positive if shown.wants_positive else self.ok).setFocus()
        if self._confirms_when_ready:
            self.confirm()

    def _show_controls(self) -> None:
        preview = self.preview
        for widget in (self.label, self.positive, self.rows):
            widget.setEnabled(preview is not None)
        self.no_scores.setVisible(preview is not None and preview.has_models)
        self.ok.setEnabled(preview is not None and preview.is_ready)

    def _refuse(self, refusal: Refusal) -> None:
        self.problem.say(str(with_likely_causes(refusal, [self.preview.dataset] if self.preview else [])))

    def _finish(self, preview: ImportPreview, worked: object) -> None:
        self.accept()
        self.imported.emit(preview.dataset, worked, preview.roles)
