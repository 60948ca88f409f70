"""A data set with roles that the user has yet to confirm: what the import dialog shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from engine.data import limits
from engine.data.baskets.suggestions import as_long_table, suggest_baskets
from engine.data.baskets.transactions import transactions_in
from engine.data.class_columns import matched
from engine.data.dataset import Column, Dataset, NumberColumn, normalize_name
from engine.data.options import ReadOptions
from engine.data.roles import ModelColumn, Role, Roles, row_roles_text
from engine.data.rows.splits import split_of
from engine.data.suggestions import suggest_roles, with_suggested_models
from engine.data.values.classes import classes_in, conventional_positive
from engine.formatting import plural
from engine.progress import Progress
from engine.refusal import Refusal, Remedy

_LOOKED_AT = 100_000
_FEW_CLASSES = 12


class Shape(Enum):
    """What a file's rows are: cases, or baskets in one of three forms."""

    CASES = "A table of cases"
    ROWS = "Baskets, one in each row"
    LONG = "Baskets, one item in each row"
    LINES = "Baskets, as lists of items"


@dataclass(frozen=True)
class ImportPreview:
    """A data set under roles, with whatever stands in the way of opening it."""

    dataset: Dataset
    roles: Roles
    classes: tuple[tuple[str, int], ...] = ()
    """The label's classes, with their numbers of rows."""
    problem: Refusal | None = None
    """With the label, or with the baskets."""
    fault: Refusal | None = None
    """With the file's rows."""
    baskets: str = ""
    """How many there are, in words."""
    merges_case: bool = False
    """Some items count as one though their letter case differs."""
    parts: tuple[str, ...] = ()
    """The values of the split."""
    named_parts: tuple[tuple[str, ...], ...] = ((), ())
    """Those that choose the rule, and those that confirm it."""

    @property
    def shape(self) -> Shape:
        if self.dataset.settled.lines:
            return Shape.LINES
        return Shape.CASES if not self.roles.is_baskets else Shape.LONG if self.roles.basket else Shape.ROWS

    @property
    def asks_about_case(self) -> bool:
        asks = self.problem is not None and Remedy.IGNORE_CASE in self.problem.remedies
        return asks or self.merges_case or self.roles.ignore_case is not None

    @property
    def has_models(self) -> bool:
        """Without a label and a model, the rows can still be opened and looked at."""
        return self.roles.label is not None and bool(self.roles.model_columns)

    @property
    def lacks_positive(self) -> bool:
        return self.has_models and self.roles.positive is None and not self.roles.all_classes

    @property
    def is_ready(self) -> bool:
        return not (self.problem or self.fault or self.lacks_positive)

    @property
    def wants_positive(self) -> bool:
        """It is needed for training, though not for opening the rows."""
        return self.lacks_positive or (len(self.classes) == 2 and self.roles.positive is None)

    @property
    def size(self) -> str:
        size = f"{plural(self.dataset.rows, 'row')} and {plural(len(self.dataset.columns), 'column')}."
        return " ".join([size, *self.dataset.notes])

    @property
    def summary(self) -> str:
        if self.shape is Shape.LINES:
            return " ".join([self.baskets, "Each line of the file is a basket.", *self.dataset.notes]).strip()
        if self.roles.is_baskets:
            advice = self.baskets
        elif self.wants_positive:
            advice = "Choose the positive class: the one that a model should flag."
        elif self.has_models:
            advice = f"{plural(len(self.roles.models) + len(self.roles.score_sets), 'model')} to judge."
        elif self.roles.target is not None:
            advice = "The label is a number, so regression is next. If it holds classes, make it a category."
        elif self.roles.label is None:
            advice = "Choose a label to judge or train models. Clusters and rules need none."
        else:
            advice = "No column is a score, so the next step is to train models."
        return f"{self.size} {advice} {row_roles_text(self.roles)}".strip()


def read_for_preview(
    reader: Callable[[ReadOptions, Progress], Dataset], options: ReadOptions, progress: Progress
) -> tuple[Dataset, Refusal | None]:
    """A file with bad rows is shown without them, beside the refusal that stands until they are left out."""
    try:
        return reader(options, progress), None
    except Refusal as refusal:
        if Remedy.LINES in refusal.remedies and options.lines is None:
            return reader(replace(options, lines=True), progress), None
        if Remedy.LEAVE_OUT not in refusal.remedies:
            raise
        dataset = reader(replace(options, leave_out_bad_rows=True), progress)
        return replace(dataset, options=options, notes=()), refusal


def make_preview(dataset: Dataset, roles: Roles | None, *, suggest_models: bool = False) -> ImportPreview:
    """Keeps whatever of `roles` fits this data set. With none that do, it suggests some."""
    roles = (roles and fitted(roles, dataset)) or suggest_baskets(dataset) or suggest_roles(dataset)
    if roles.is_baskets:
        return _basket_preview(dataset, roles)
    if roles.label is None:
        return ImportPreview(dataset, roles)
    if _is_measured(dataset.column(roles.label)):
        return ImportPreview(dataset, replace(roles.of_rows(), target=roles.label))
    try:
        classes = classes_in(dataset.column(roles.label), roles.ignore_case)
    except Refusal as refusal:
        return ImportPreview(dataset, replace(roles, positive=None), problem=refusal)
    conventional = conventional_positive(classes.names)
    found = None if roles.positive is None else classes.find(roles.positive)
    roles = replace(roles, positive=conventional if found is None else classes.names[found])
    offered = list(zip(classes.names, classes.sizes, strict=True))
    if conventional is not None and conventional not in classes.names:
        offered.append((conventional, 0))
    roles = with_suggested_models(dataset, roles) if suggest_models else roles
    preview = ImportPreview(dataset, _for_the_classes(roles, classes.names), tuple(offered))
    if roles.split is None:
        return preview
    try:
        preview = replace(preview, parts=classes_in(dataset.column(roles.split), True).names)
        split = split_of(dataset, roles)
    except Refusal as refusal:
        return replace(preview, problem=refusal)
    return replace(preview, named_parts=split.names[1:] if split else ((), ()))


def _basket_preview(dataset: Dataset, roles: Roles) -> ImportPreview:
    try:
        transactions = transactions_in(dataset, roles)
    except Refusal as refusal:
        return ImportPreview(dataset, roles, problem=refusal)
    items = plural(int((transactions.baskets.sizes > 0).sum()), "different item")
    size = f"{plural(transactions.baskets.count, 'basket')}, with {items}."
    notes = [note for note in transactions.notes if note not in dataset.notes]
    return ImportPreview(
        dataset, roles, baskets=" ".join([size, *notes]), merges_case=transactions.merges_case
    )


def _is_measured(column: Column) -> bool:
    """The codes of classes are few, or whole numbers that lie close together."""
    if not isinstance(column, NumberColumn):
        return False
    values = np.unique(column.values[:_LOOKED_AT])
    values = values[np.isfinite(values)]
    if len(values) <= _FEW_CLASSES:
        return False
    return bool(np.any(values % 1) or np.ptp(values) > 2 * len(values) or len(values) > limits.MAX_CLASSES)


def _for_the_classes(roles: Roles, classes: tuple[str, ...]) -> Roles:
    """Many classes are kept as they are until one is made positive, or a plain score asks for that."""
    scores = tuple(matched(each.column, classes) for each in roles.class_scores)
    has_plain_scores = any(model.role is not Role.PREDICTION for model in roles.models)
    if len(classes) > 2 and roles.positive is None and not has_plain_scores:
        return replace(roles, all_classes=True, rest_negative=False, class_scores=scores)
    if roles.positive is None:
        return replace(roles, all_classes=False, class_scores=scores)
    own = [ModelColumn(each.column) for each in scores if each.class_name == roles.positive]
    return replace(roles, all_classes=False, models=(*roles.models, *own), class_scores=())


def roles_in_shape(dataset: Dataset, shape: Shape) -> Roles:
    """The suggested roles, for a file that is taken to have a shape."""
    if shape is Shape.CASES:
        return suggest_roles(dataset)
    long = as_long_table(dataset)
    names = dataset.names
    if shape is Shape.ROWS or len(names) < 2:
        return Roles(is_baskets=True)
    if len(names) == 2:
        long = replace(long, quantity=None)
    names = [name for name in names if name != long.quantity]
    item = long.item or next(name for name in reversed(names) if name != long.basket)
    return replace(long, basket=long.basket or next(name for name in names if name != item), item=item)


def fitted(roles: Roles, dataset: Dataset) -> Roles | None:
    """The roles of the columns that this data set has. None if it lacks the label."""
    spelled = {normalize_name(name): name for name in dataset.names} | {name: name for name in dataset.names}

    def here(name: str) -> str | None:
        return spelled.get(name, spelled.get(normalize_name(name)))

    if any(
        name is not None and here(name) is None
        for name in (roles.label, roles.target, roles.basket, roles.item)
    ):
        return None
    return roles.renamed(here)
