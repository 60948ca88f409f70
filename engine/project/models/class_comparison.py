"""Models of many classes side by side: their tables, and what they cost under the Bayes rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from engine.arrays import Floats, Ints
from engine.cache import weak_lru_cache
from engine.data.dataset import Dataset
from engine.data.multiclass_set import Classifier, MulticlassSet
from engine.evaluation import class_scores
from engine.evaluation.class_scores import Areas, choose
from engine.evaluation.confusion import Confusion
from engine.evaluation.score_scales import ScoreType
from engine.evaluation.uncertainty.means import Mean
from engine.learning.classification.code_checks import cascade_order
from engine.learning.classification.decoding import Decoding, DecodingRule
from engine.progress import Progress, no_progress, part
from engine.project.data import Data
from engine.project.models.class_rows import ClassRows, choosing_rows, judged_rows
from engine.project.models.class_standing import Standing, accuracy_of, cheapest, standing_of
from engine.project.models.multiclass import classifier_of, decoded_set, outputs_of
from engine.project.models.training_set import training_roles
from engine.project.project import Project
from engine.project.settings.multiclass import ClassCost, ClassSettings
from engine.project.trained_model import TrainedModel

_QUICK_CELLS = 200_000


@dataclass(frozen=True, eq=False)
class ClassifierMetrics:
    """A model's figures, each worked out when it is first asked for."""

    model: Classifier
    truth: class_scores.Codes
    counts: Ints | None
    unit: float = 1
    """The mass of one case in `counts`."""

    @cached_property
    def table(self) -> Confusion:
        table = self.model.choices.table(self.truth, self.counts)
        return table if self.unit == 1 else Confusion(table.counts / self.unit)

    @cached_property
    def ties(self) -> int:
        return round(self.model.choices.tied_cases(self.truth, self.counts) / self.unit)

    @property
    def areas(self) -> Areas | None:
        return _areas(self)

    @property
    def auc(self) -> float | None:
        return self.areas.hand_till if self.areas else None

    @property
    def errors(self) -> tuple[float | None, float | None]:
        """The squared error and the log loss. A least-squares fit may be negative, so it has no log."""
        return _errors(self)


@weak_lru_cache(size=1)
def _areas(own: ClassifierMetrics, *, progress: Progress = no_progress) -> Areas | None:
    scores = own.model.scores
    return class_scores.areas(scores, own.truth, own.counts, progress) if scores else None


@weak_lru_cache(size=1)
def _errors(own: ClassifierMetrics, *, progress: Progress = no_progress) -> tuple[float | None, float | None]:
    model = own.model
    if not (model.scores and model.has_posteriors):
        return None, None
    squared, log = class_scores.squared_error_and_log_loss(model.scores, own.truth, own.counts, progress)
    return squared, log if model.score_type is ScoreType.PROBABILITY else None


@dataclass(frozen=True)
class ComparisonInputs:
    """All that the figures of models of many classes depend on."""

    data: Data
    decoding: Decoding
    costs: tuple[ClassCost, ...]

    @property
    def is_quick(self) -> bool:
        """Whether the figures take less than a frame."""
        outputs = self.data.outputs
        columns = 4 + len(self.data.roles.class_scores) + (len(outputs.columns) if outputs else 0)
        return self.data.rows * columns <= _QUICK_CELLS


@dataclass(frozen=True, eq=False)
class ClassComparison:
    """Every model's figures, by its name."""

    multiclass_set: MulticlassSet
    costs: Floats
    plain: dict[str, ClassifierMetrics]
    """Each choosing the class that it favours."""
    bayes: dict[str, ClassifierMetrics]
    """Each choosing the class of least risk. A model without posteriors is absent."""
    cascade_accuracies: dict[str, float | None]
    """Of the models whose code has a cascade, unless they are decoded by it."""
    judged: ClassRows
    choosing: ClassRows | None
    """The rows that choose the best model, if test rows judge it."""
    held_out: "ClassComparison | None"
    """The same models on the training file, whose rows those are while a test file is on show."""
    typed_costs: tuple[ClassCost, ...]

    @property
    def has_costs(self) -> bool:
        """Whether any cost differs from 0 for right and 1 for wrong."""
        return not np.array_equal(self.costs, 1 - np.eye(len(self.costs)))

    def deciding(self, name: str) -> ClassifierMetrics:
        """A model as it would be used: by the Bayes rule if it has one."""
        return self.bayes.get(name) or self.plain[name]

    @cached_property
    def best(self) -> Classifier | None:
        """The model that costs least on the rows that choose."""
        if not self.plain:
            return None
        return self.multiclass_set.models[self._cheapest_of(tuple(self.plain), by_costs=True)]

    @cached_property
    def standing(self) -> Standing:
        """How the models compare, as they would be used. There must be one."""
        return self.standing_among(tuple(self.plain), by_costs=True)

    def standing_among(
        self, names: Sequence[str], *, by_costs: bool, progress: Progress = no_progress
    ) -> Standing:
        """How some of the models compare: as they would be used, or else by their accuracy."""
        chosen = self._cheapest_of(names, by_costs=by_costs) if self.choosing else None
        return _standing(self.judged, *self._rivals(names, by_costs=by_costs), chosen, progress=progress)

    def accuracy(self, name: str) -> Mean:
        """A model's accuracy, with its interval."""
        return accuracy_of(self.judged, self.plain[name].model)

    def _cheapest_of(self, names: Sequence[str], *, by_costs: bool) -> int:
        if self.held_out:
            return self.held_out._cheapest_of(names, by_costs=by_costs)
        return _cheapest(self.choosing or self.judged, *self._rivals(names, by_costs=by_costs))

    def _rivals(
        self, names: Sequence[str], *, by_costs: bool
    ) -> tuple[tuple[Classifier, ...], tuple[str, ...], tuple[ClassCost, ...]]:
        models = tuple((self.deciding(name) if by_costs else self.plain[name]).model for name in names)
        return models, self.multiclass_set.classes, self.typed_costs if by_costs else ()

    def current(self, chosen: str | None) -> Classifier | None:
        """The model of this name, or else the best."""
        return self.multiclass_set.model(chosen) or self.best


def cost_matrix(classes: tuple[str, ...], costs: tuple[ClassCost, ...]) -> Floats:
    """The costs by actual and by predicted class, with 0 for right and 1 for wrong unless given."""
    matrix = 1 - np.eye(len(classes))
    places = {name: place for place, name in enumerate(classes)}
    for each in costs:
        if each.actual in places and each.predicted in places:
            matrix[places[each.actual], places[each.predicted]] = each.cost
    return matrix


def comparison_inputs(project: Project) -> ComparisonInputs | None:
    """What the comparison of a project's models takes. None unless it has data of many classes."""
    if project.dataset is None or not project.roles.all_classes:
        return None
    return ComparisonInputs(
        project.data, project.settings(ClassSettings).decoding, project.settings(ClassSettings).costs
    )


def is_quick_comparison(inputs: ComparisonInputs | None) -> bool:
    """Whether there is nothing to compare, or little."""
    return inputs is None or inputs.is_quick


def comparison_of(project: Project, progress: Progress = no_progress) -> ClassComparison | None:
    """Compares a project's models at once, for work that is in the background already."""
    inputs = comparison_inputs(project)
    return compare_tables(inputs, progress) if inputs else None


def compare_tables(inputs: ComparisonInputs, progress: Progress) -> ClassComparison:
    """The comparison, with each figure left until it is asked for."""
    data = inputs.data
    multiclass_set = decoded_set(data, inputs.decoding, part(progress, 0, 0.5))
    assert multiclass_set is not None
    assert data.dataset is not None
    bayes = _bayes(multiclass_set, inputs.costs, progress=part(progress, 0.5, 1))
    plain = _judged(multiclass_set)
    held_out = _on_training_file(inputs, plain, part(progress, 1, 1))
    if held_out:
        choosing: ClassRows | None = held_out.choosing or held_out.judged
    else:
        choosing = choosing_rows(data.dataset, data.roles, multiclass_set)
    return ClassComparison(
        multiclass_set=multiclass_set,
        costs=cost_matrix(multiclass_set.classes, inputs.costs),
        plain=plain,
        bayes={model.name: bayes[model.name] for model in multiclass_set.models if model.has_posteriors},
        cascade_accuracies={},
        judged=judged_rows(data.dataset, data.roles, multiclass_set),
        choosing=choosing,
        held_out=held_out,
        typed_costs=inputs.costs,
    )


def compare_classifiers(inputs: ComparisonInputs | None, progress: Progress) -> ClassComparison | None:
    """The comparison with every figure worked out, so that showing it takes no time."""
    if inputs is None:
        return None
    comparison = compare_tables(inputs, part(progress, 0, 0.1))
    multiclass_set = comparison.multiclass_set
    outputs = inputs.data.outputs
    if outputs is not None and inputs.decoding.rule is not DecodingRule.CASCADE:
        cascades = [each for each in inputs.data.multiclass_models if each.code and cascade_order(each.code)]
        accuracies = {each.name: _by_cascade(multiclass_set, outputs, each) for each in cascades}
        comparison = replace(comparison, cascade_accuracies=accuracies)
    count = len(comparison.plain)
    for done, (name, own) in enumerate(comparison.plain.items()):
        step = part(progress, 0.1 + 0.8 * done / count, 0.1 + 0.8 * (done + 1) / count)
        step(0)
        _ = own.table, own.ties, comparison.deciding(name).table
        _areas(own, progress=part(step, 0, 0.7))
        _errors(own, progress=part(step, 0.7, 0.9))
        accuracy_of(comparison.judged, own.model, progress=part(step, 0.9, 1))
    if count:
        comparison.standing_among(tuple(comparison.plain), by_costs=True, progress=part(progress, 0.9, 1))
        progress(1)
        _ = comparison.standing, comparison.best
    return comparison


def _on_training_file(
    inputs: ComparisonInputs, names: Collection[str], progress: Progress
) -> ClassComparison | None:
    """None unless a training file has held-out scores, or columns, for every model of the test file."""
    data = inputs.data
    source = data.training_file
    if source is None or not names:
        return None
    own = Data(source.dataset, training_roles(data), trained=data.trained, outputs=source.scores)
    comparison = compare_tables(replace(inputs, data=own), progress)
    return comparison if set(names) <= set(comparison.plain) else None


@weak_lru_cache(size=2)
def _cheapest(
    rows: ClassRows, models: tuple[Classifier, ...], classes: tuple[str, ...], costs: tuple[ClassCost, ...]
) -> int:
    return cheapest(rows, models, cost_matrix(classes, costs))


@weak_lru_cache(size=4)
def _standing(
    judged: ClassRows,
    models: tuple[Classifier, ...],
    classes: tuple[str, ...],
    costs: tuple[ClassCost, ...],
    chosen: int | None,
    *,
    progress: Progress,
) -> Standing:
    return standing_of(judged, models, cost_matrix(classes, costs), chosen, progress)


@weak_lru_cache(size=1)
def _judged(multiclass_set: MulticlassSet) -> dict[str, ClassifierMetrics]:
    return {
        model.name: ClassifierMetrics(model, multiclass_set.truth, multiclass_set.counts, multiclass_set.unit)
        for model in multiclass_set.models
    }


@weak_lru_cache(size=8)
def _by_cascade(multiclass_set: MulticlassSet, outputs: Dataset, trained: TrainedModel) -> float | None:
    model = classifier_of(
        trained, outputs_of(outputs, trained), multiclass_set.classes, Decoding(DecodingRule.CASCADE)
    )
    return model.choices.table(multiclass_set.truth, multiclass_set.counts).accuracy


@weak_lru_cache(size=2)
def _bayes(
    multiclass_set: MulticlassSet, costs: tuple[ClassCost, ...], *, progress: Progress
) -> dict[str, ClassifierMetrics]:
    matrix = cost_matrix(multiclass_set.classes, costs)
    plain = _judged(multiclass_set)
    if np.array_equal(matrix, 1 - np.eye(len(matrix))):
        return plain
    leaders = partial(class_scores.bayes_leaders, matrix)
    return {
        name: replace(
            each, model=replace(each.model, choices=choose(each.model.scores, len(matrix), leaders, progress))
        )
        for name, each in plain.items()
        if each.model.scores and each.model.has_posteriors
    }
