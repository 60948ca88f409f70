"""A data set with roles that the user has yet to confirm: what the import dialog shows."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import partial

import numpy as np

from engine.data import vocabulary
from engine.data.baskets.suggestions import as_long_table, likely_item_list, suggest_baskets
from engine.data.baskets.transactions import transactions_in
from engine.data.class_columns import matched
from engine.data.dataset import Dataset, NumberColumn, normalize_name
from engine.data.feature_columns import numbers_of
from engine.data.options import ReadOptions, StepKind
from engine.data.predictions import holds_predictions
from engine.data.roles import ROW_ROLES, ModelColumn, Role, Roles, row_roles_text
from engine.data.rows.splits import split_of
from engine.data.shapes.pivots import pivoted_if_evident
from engine.data.suggestions.questions import Question, question_on, which_is_positive
from engine.data.suggestions.sample import sampled_columns
from engine.data.suggestions.suggest import Suggestion, suggest
from engine.data.values.classes import are_measurements, classes_in, conventional_positive
from engine.formatting import plural, quoted
from engine.progress import Progress, no_progress
from engine.refusal import Refusal, Remedy, attempt

_LOOKED_AT = 100_000


class Shape(Enum):
    """What a file's rows are: cases, or baskets in one of several forms."""

    CASES = "One row for each case"
    MODELS = "One row for each model and case"
    ROWS = "Baskets, one in each row"
    QUANTITIES = "Baskets, as a table of quantities"
    LONG = "Baskets, one item in each row"
    CELLS = "Baskets, as a list in one cell"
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
    question: Question | None = None
    reasons: dict[str, str] = field(default_factory=dict)
    """By column, for those that have the role that was suggested."""

    @property
    def shape(self) -> Shape:
        roles = self.roles
        if self.dataset.settled.lines:
            return Shape.LINES
        if not roles.is_baskets:
            return Shape.MODELS if self.dataset.options.step(StepKind.PIVOT) else Shape.CASES
        if roles.item_list:
            return Shape.CELLS
        return Shape.LONG if roles.basket else Shape.QUANTITIES if roles.has_quantities else Shape.ROWS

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
        """Of two classes that are no conventional pair, only the user knows which a model should flag."""
        needs_one = len(self.classes) == 2 or (self.has_models and not self.roles.all_classes)
        return needs_one and self.roles.positive is None

    @property
    def is_ready(self) -> bool:
        return not (self.problem or self.fault or self.question or self.lacks_positive)

    @property
    def size(self) -> str:
        dataset, remote = self.dataset, self.dataset.remote
        rows = remote.rows if remote else dataset.rows
        said = [f"{plural(rows, 'row')} and {plural(len(dataset.columns), 'column')}."]
        if remote and dataset.is_sample:
            said.append(f"{remote.engine.title} counts them all, and a random {dataset.rows:,} are on show.")
        return " ".join([*said, *dataset.notes])

    @property
    def summary(self) -> str:
        if self.shape is Shape.LINES:
            return " ".join([self.baskets, "Each line of the file is a basket.", *self.dataset.notes]).strip()
        if self.roles.is_baskets:
            advice = self.baskets
        elif self.question:
            advice = ""
        elif self.lacks_positive:
            advice = "Choose the positive class: the one that a model should flag."
        elif self.has_models:
            advice = f"{plural(len(self.roles.models) + len(self.roles.score_sets), 'model')} to judge."
        elif self.roles.predicted_numbers:
            advice = f"{plural(len(self.roles.predicted_numbers), 'model')} of a number to judge."
        elif self.roles.target is not None:
            advice = "The label is a number, so regression is next. If it holds classes, make it a category."
        elif self.roles.label is None:
            advice = "Choose a label to judge or train models. Clusters and rules need none."
        else:
            advice = "No column is a score, so the next step is to train models."
        return " ".join(filter(None, (self.size, advice, row_roles_text(self.roles))))

    @property
    def columns_in_order(self) -> list[str]:
        """The label, the models and the other roles; then those with a reason to have none."""
        roles = {name: self.roles.of(name) for name in self.dataset.names}

        def rank(name: str) -> tuple[bool, ...]:
            role = roles[name]
            return (
                role not in (Role.LABEL, Role.TARGET),
                role is Role.OTHER,
                role in ROW_ROLES,
                role is Role.OTHER and name not in self.reasons,
            )

        return sorted(roles, key=rank)

    @property
    def columns_before_pivot(self) -> list[str]:
        """The names as the file has them."""
        step = self.dataset.options.step(StepKind.PIVOT)
        was_called = {each.column: each.name for each in self.dataset.origins} if step else {}
        names = [was_called.get(name, name) for name in self.dataset.names]
        return list(dict.fromkeys([step.column, *names] if step else names))

    @property
    def needs_reading_options(self) -> bool:
        """Whether the reader had a choice that may be wrong, or the user has made one."""
        dataset = self.dataset
        is_changed = replace(dataset.options, steps=(), kinds=(), lines=None) != ReadOptions()
        is_unsure = (
            dataset.settled.encoding == "cp1252" or len(dataset.columns) == 1 or len(dataset.sheets) > 1
        )
        return is_changed or is_unsure or self.fault is not None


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


def make_preview(
    dataset: Dataset, roles: Roles | None, *, suggest_models: bool = False, progress: Progress = no_progress
) -> ImportPreview:
    """Keeps whatever of `roles` fits this data set. With none that do, it suggests some."""
    kept = roles and fitted(roles, dataset)
    if kept is None:
        dataset, suggestion = _first_suggestion(dataset, progress)
    elif kept.is_baskets or not (kept.label or kept.target or suggest_models):
        suggestion = Suggestion(kept)
    else:
        suggestion = suggest(
            dataset, _as_it_is_valued(kept, dataset), finds_rows=suggest_models, progress=progress
        )
    own = suggestion.roles if kept is None or suggest_models else _as_it_is_valued(kept, dataset)
    preview = _basket_preview(dataset, own) if own.is_baskets else _case_preview(dataset, own)
    question = Question(suggestion.question) if suggestion.question else question_on(dataset, preview.roles)
    if question is None and preview.lacks_positive and len(preview.classes) == 2:
        question = which_is_positive(preview.roles, preview.classes)
    reasons = {
        name: why for name, why in suggestion.reasons.items() if own.of(name) is suggestion.roles.of(name)
    }
    return replace(preview, question=None if preview.problem else question, reasons=reasons)


def with_added_models(roles: Roles, before: Dataset, after: Dataset) -> Roles | None:
    """The roles, with whatever models the added columns hold. None if there is no label yet."""
    if not (roles.label or roles.target) or (kept := fitted(roles, after)) is None:
        return None
    found = suggest(after, kept, finds_rows=False).roles
    old = set(before.names)
    return replace(
        kept,
        models=(*kept.models, *(each for each in found.models if each.name not in old)),
        class_scores=(*kept.class_scores, *(each for each in found.class_scores if each.column not in old)),
        predicted_numbers=(
            *kept.predicted_numbers,
            *(each for each in found.predicted_numbers if each not in old),
        ),
    )


def suggested_baskets(dataset: Dataset) -> Roles | None:
    """A customer and a product beside a model's scores are no baskets."""
    baskets = suggest_baskets(dataset)
    if baskets is None or dataset.settled.lines:
        return baskets
    has_scores = any(
        each.is_named(vocabulary.OUTPUT) and each.is_probability for each in sampled_columns(dataset)
    )
    return None if has_scores and suggest(dataset).roles.model_columns else baskets


def _first_suggestion(dataset: Dataset, progress: Progress) -> tuple[Dataset, Suggestion]:
    if baskets := suggested_baskets(dataset):
        return dataset, Suggestion(baskets)
    dataset = pivoted_if_evident(dataset, progress)
    return dataset, suggest(dataset, progress=progress)


def _as_it_is_valued(roles: Roles, dataset: Dataset) -> Roles:
    """A measurement that is chosen as the label is a number to predict."""
    if roles.label is None or not isinstance(column := dataset.column(roles.label), NumberColumn):
        return roles
    values = np.unique(column.values[:_LOOKED_AT])
    return (
        roles.assigned(roles.label, Role.TARGET) if are_measurements(values[np.isfinite(values)]) else roles
    )


def _case_preview(dataset: Dataset, roles: Roles) -> ImportPreview:
    if roles.label is None:
        return ImportPreview(dataset, roles, problem=_problem_with_numbers(dataset, roles))
    try:
        classes = classes_in(dataset.column(roles.label), roles.ignore_case)
    except Refusal as refusal:
        return ImportPreview(dataset, replace(roles, positive=None), problem=refusal)
    conventional = conventional_positive(classes.names)
    found = None if roles.positive is None else classes.find(roles.positive)
    roles = replace(
        roles, positive=conventional if found is None else classes.names[found], predicted_numbers=()
    )
    offered = list(zip(classes.names, classes.sizes, strict=True))
    if conventional is not None and conventional not in classes.names:
        offered.append((conventional, 0))
    roles = for_the_classes(with_predicted_classes(roles, dataset), classes.names)
    preview = ImportPreview(dataset, roles, tuple(offered))
    if roles.split is None:
        return preview
    try:
        preview = replace(preview, parts=classes_in(dataset.column(roles.split), True).names)
        split = split_of(dataset, roles)
    except Refusal as refusal:
        return replace(preview, problem=refusal)
    return replace(preview, named_parts=split.names[1:] if split else ((), ()))


def _problem_with_numbers(dataset: Dataset, roles: Roles) -> Refusal | None:
    if roles.predicted_numbers and roles.target is None:
        return Refusal(f"Which number does {quoted(roles.predicted_numbers[0])} predict?", Remedy.TARGET)
    names = filter(None, (roles.target, *roles.predicted_numbers))
    found = (attempt(partial(numbers_of, dataset.column(name), dataset)) for name in names)
    return next((each for each in found if isinstance(each, Refusal)), None)


def with_predicted_classes(roles: Roles, dataset: Dataset) -> Roles:
    """A column that is made a confidence is that of the nearest column of predicted classes."""
    label = classes_in(dataset.column(roles.label or ""), True)

    def nearest(name: str) -> str | None:
        place = dataset.names.index(name)
        others = sorted(
            sampled_columns(dataset),
            key=lambda each: (not each.is_named(vocabulary.PREDICTION), abs(each.place - place + 0.25)),
        )
        return next(
            (
                each.name
                for each in others
                if each.name != roles.label and holds_predictions(each.column, label)
            ),
            None,
        )

    models = [
        replace(each, beside=nearest(each.name)) if each.role is Role.CONFIDENCE and not each.beside else each
        for each in roles.models
    ]
    return replace(roles, models=tuple(models))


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


def for_the_classes(roles: Roles, classes: tuple[str, ...]) -> Roles:
    """Many classes are kept as they are until one is made positive, or a plain score asks for that."""
    known = {each.model for each in roles.class_scores if each.class_name in classes}
    scores = tuple(
        each if each.model in known else matched(each.column, classes) for each in roles.class_scores
    )
    has_plain_scores = any(model.role is not Role.PREDICTION for model in roles.models)
    if len(classes) > 2 and roles.positive is None and not has_plain_scores:
        return replace(roles, all_classes=True, rest_negative=False, class_scores=scores)
    if roles.positive is None:
        return replace(roles, all_classes=False, class_scores=scores)
    own = [ModelColumn(each.column) for each in scores if each.class_name == roles.positive]
    return replace(roles, all_classes=False, models=(*roles.models, *own), class_scores=())


def roles_in_shape(dataset: Dataset, shape: Shape) -> Roles:
    """The suggested roles, for a file that is taken to have a shape."""
    if shape in (Shape.CASES, Shape.MODELS):
        return suggest(dataset, Roles(rows_are_cases=shape is Shape.CASES)).roles
    names = dataset.names
    if shape is Shape.CELLS:
        return Roles(is_baskets=True, item_list=likely_item_list(dataset) or names[-1])
    if shape is not Shape.LONG or len(names) < 2:
        return Roles(is_baskets=True, has_quantities=shape is Shape.QUANTITIES)
    long = as_long_table(dataset)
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
        for name in (roles.label, roles.target, roles.basket, roles.item, roles.item_list)
    ):
        return None
    return roles.renamed(here)
