"""What the Data panel shows of a model of many classes: its predictions, and the rows of its errors."""

from dataclasses import dataclass

import numpy as np

from engine.analyses.common.analysis import AddedColumns
from engine.computation import Computation
from engine.data.conditions import Condition
from engine.data.dataset import NumberColumn, TextColumn
from engine.data.multiclass_set import Classifier
from engine.data.options import Kind
from engine.evaluation.score_scales import ScoreType
from engine.formatting import truncate
from engine.progress import Progress
from engine.project.data import Data
from engine.project.models.class_comparison import (
    ClassComparison,
    ComparisonInputs,
    compare_tables,
    comparison_inputs,
    is_quick_comparison,
)
from engine.project.models.class_confidence import every_mistake
from engine.project.models.predictions import BAYES_DECISION, PREDICTED, prediction_columns, score_name
from engine.project.project import Project
from engine.project.settings.multiclass import ClassSettings
from engine.project.settings.rows import RowSelection, SelectedRows
from engine.refusal import Refusal


class ModelSelection(RowSelection):
    """Rows that follow from what the current model predicts."""

    def computation(self, project: Project) -> Computation[SelectedRows | None]:
        """The pass over the rows that finds them."""
        inputs = comparison_inputs(project)
        chosen = project.settings(ClassSettings).model
        return Computation(_selected_rows, (inputs, chosen, self), is_quick_comparison(inputs))

    def rows_of(self, data: Data, comparison: ClassComparison, model: Classifier) -> SelectedRows | None:
        """None if it does not apply."""
        raise NotImplementedError


@dataclass(frozen=True)
class ClassCell(ModelSelection):
    """The rows of one class that the current model predicts as another."""

    KEY = "class_cell"
    actual: str
    predicted: str
    by_bayes: bool = False

    def rows_of(self, data: Data, comparison: ClassComparison, model: Classifier) -> SelectedRows | None:
        """None if it does not apply."""
        classes = comparison.multiclass_set.classes
        if {self.actual, self.predicted} - set(classes):
            return None
        bayes = comparison.bayes.get(model.name) if self.by_bayes else None
        is_predicted = (bayes.model if bayes else model).choices.rows_of(classes.index(self.predicted))
        how = f"{truncate(model.name)} with the Bayes rule" if bayes else truncate(model.name)
        return SelectedRows(
            np.flatnonzero(is_predicted & (comparison.multiclass_set.truth == classes.index(self.actual))),
            f"{confusion_name(self.actual, self.predicted)}, by {how}",
        )


@dataclass(frozen=True)
class ConfidentMistakes(ModelSelection):
    """The current model's mistakes: one row, and then the others from the most confident."""

    KEY = "confident_mistakes"
    first: int

    def survives(self, before: Data, after: Data) -> bool:
        """Only while the rows are the same."""
        return before.dataset is after.dataset

    def rows_of(self, data: Data, comparison: ClassComparison, model: Classifier) -> SelectedRows | None:
        """None if it does not apply."""
        if model.scores is None or model.score_type is not ScoreType.PROBABILITY:
            return None
        rows = every_mistake(comparison.judged, model.scores)
        ordered = np.concatenate((rows[rows == self.first], rows[rows != self.first]))
        return SelectedRows(ordered, f"the mistakes of {truncate(model.name)}, by confidence")


@dataclass(frozen=True)
class ErrorSubgroup(ModelSelection):
    """The judged rows of a weak spot, with the current model's mistakes first."""

    KEY = "class_weak_spot"
    name: str
    conditions: tuple[Condition, ...]

    def rows_of(self, data: Data, comparison: ClassComparison, model: Classifier) -> SelectedRows | None:
        """None if it does not apply."""
        assert data.dataset is not None
        rows = comparison.judged.rows
        try:
            for each in self.conditions:
                rows = rows[each.rows_in(data.dataset, data.roles.ignore_case)[rows]]
        except Refusal:
            return None  # The data lack what it names.
        is_right = model.choices.classes[rows] == comparison.multiclass_set.truth[rows]
        return SelectedRows(rows[np.argsort(is_right, kind="stable")], f"{self.name}, mistakes first")


def confusion_name(actual: str, predicted: str) -> str:
    """
    >>> confusion_name("9", "1")
    '9 predicted as 1'
    """
    return f"{truncate(actual)} predicted as {truncate(predicted)}"


def selected_cell(project: Project, *, by_bayes: bool) -> ClassCell | None:
    """The selected cell of the plain table, or of the one by the Bayes rule."""
    cell = project.selection
    return cell if isinstance(cell, ClassCell) and cell.by_bayes == by_bayes else None


def predictions(project: Project) -> Computation[AddedColumns] | None:
    """The work that gives what the current model says of each row."""
    if (inputs := comparison_inputs(project)) is None:
        return None
    return Computation(_predictions, (inputs, project.settings(ClassSettings).model), inputs.is_quick)


def prediction_names(project: Project) -> dict[str, Kind]:
    """The columns that the predictions of any model may add."""
    scores = {
        score_name(each.name, name): Kind.NUMBER
        for each in project.data.multiclass_models
        for name in each.classes
    }
    return {PREDICTED: Kind.CATEGORY, BAYES_DECISION: Kind.CATEGORY, **scores}


def _predictions(inputs: tuple[ComparisonInputs, str | None], progress: Progress) -> AddedColumns:
    compared, chosen = inputs
    comparison = compare_tables(compared, progress)
    data = compared.data
    if data.dataset is None or (model := comparison.current(chosen)) is None:
        return AddedColumns()
    columns = prediction_columns(
        model, comparison.multiclass_set.classes, compared.costs, data.roles, data.dataset
    )
    return AddedColumns(
        before=tuple(each for each in columns if isinstance(each, TextColumn)),
        after=tuple(each for each in columns if isinstance(each, NumberColumn)),
    )


def _selected_rows(
    inputs: tuple[ComparisonInputs | None, str | None, ModelSelection], progress: Progress
) -> SelectedRows | None:
    compared, chosen, selection = inputs
    if compared is None:
        return None
    comparison = compare_tables(compared, progress)
    model = comparison.current(chosen)
    return selection.rows_of(compared.data, comparison, model) if model else None
